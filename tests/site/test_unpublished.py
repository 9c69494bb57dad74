"""Nothing that exclude_docs or draft_docs names reaches the site, by any route."""

import unicodedata

import pytest

SECRET = "98765"


def leaks(book, setting):
    book.replace("mkdocs.yml", "theme:", f"{setting}\ntheme:")
    assert book.problems() == ""
    files = [p for p in book.site.rglob("*") if p.is_file() and "assets" not in p.parts]
    return [p for p in files if SECRET.encode() in p.read_bytes() or "exam" in p.parts]


@pytest.mark.parametrize(
    "setting", ["draft_docs: exam/", "exclude_docs: /exam/", "draft_docs: /exam/index.en.md"]
)
def test_a_page_goes_with_its_files_its_part_and_its_terms(book, setting):
    for name in ("index.ko.md", "index.en.md", "data/key.csv"):
        book.write(f"docs/exam/{name}", f"# {SECRET}")
    book.write("docs/exam/example.py", "# %% unfinished\n1 / 0")
    book.write("docs/terms.tsv", f"en\tko\tvariants\tchapter\n{SECRET}\t답\t\texam\n")
    book.replace("mkdocs.yml", "  - lines", f"  - Part {SECRET}:\n      - exam\n  - lines")
    assert leaks(book, setting) == []
    assert "Chapter\xa01" in book.html()


def test_a_file_that_python_and_r_read(book):
    book.write("docs/lines/grades.csv", f"score\n{SECRET}\n")
    book.write(unicodedata.normalize("NFD", "docs/lines/성적.csv"), SECRET)
    (book.chapter / "copy.csv").symlink_to("grades.csv")
    book.add_code("pd.read_csv('grades.csv').size")
    book.write("docs/lines/example.R", '# %% fit\nread.csv("grades.csv")')
    book.replace("mkdocs.yml", "theme:", "exclude_docs: |\n  /lines/grades.csv\n  성적.csv\ntheme:")
    assert book.problems().count("\n") == 0  # only that R has not been recorded
    files = [p for p in book.site.rglob("*") if p.is_file() and "assets" not in p.parts]
    assert [p for p in files if SECRET.encode() in p.read_bytes()] == []
    assert (book.site / "en/lines/points.csv").exists()
    assert "same folder: grades.csv" in (book.site / "en/lines/lines.py").read_text("utf-8")


def test_an_example_gives_only_the_cells_that_its_page_places(book):
    book.add_code(f"# %% key\nanswer = {SECRET}")
    assert leaks(book, "exclude_docs: '*.py'") == []
    assert "2.200" in book.html()


def test_a_link_to_a_file_of_a_hidden_page(book):
    for name in ("index.ko.md", "index.en.md", "key.csv"):
        book.write(f"docs/exam/{name}", f"# {SECRET}")
    (book.chapter / "copy.csv").symlink_to("../exam/key.csv")
    assert leaks(book, "draft_docs: /exam/*.md") == []


def test_every_reference_to_a_page_that_is_left_out_is_named_at_once(book):
    for lang in ("ko", "en"):
        book.write(f"docs/exam/index.{lang}.md", "# Exam")
    book.add_text('<< ref("exam") >>\n\n<< ref("lines") >>\n\n<< ref("exam#first") >>')
    book.replace("mkdocs.yml", "theme:", "exclude_docs: /exam/\ntheme:")
    faults = book.problems()
    assert faults.count("refers to 'exam', which exclude_docs") == 4  # two in each language
    assert "unknown page" not in faults
