"""A page is kept from build to build, but never once anything that it shows has changed."""

import pytest

from regnotes_site import making


@pytest.fixture
def made(monkeypatch):
    """The folders whose pages have been made since this list was last cleared."""
    folders, page = [], making._page
    monkeypatch.setattr(
        making,
        "_page",
        lambda given, book: folders.append(given.source.folder) or page(given, book),
    )
    return folders


def home(book):
    assert book.problems() == ""
    return (book.site / "en/index.html").read_text(encoding="utf-8")


def write_home(book, text):
    for lang in ("ko", "en"):
        book.write(f"docs/index.{lang}.md", f"# Notes\n\n{text}\n")


def edit_chapter(book, old, new):
    for lang in ("ko", "en"):
        book.replace(f"docs/lines/index.{lang}.md", old, new)


@pytest.mark.parametrize(
    "reference",
    [
        'ref("lines#eq-slope")',
        "ref('lines#eq-slope')",
        'ref("lines#" ~ "eq-slope")',
        """'5"' >>, << ref('lines#eq-slope') >> and << '6"'""",
    ],
)
def test_a_reference_follows_the_number_of_its_target(book, reference):
    write_home(book, f"See << {reference} >>.")
    assert "(1.1)" in home(book)
    edit_chapter(book, "{#slope}\n", "{#slope}\n\n$$\na = 1 \\label{eq-first}\n$$\n")
    assert "(1.2)" in home(book)
    edit_chapter(book, "eq-slope", "eq-gone")
    assert "unknown anchor" in book.problems()


def test_only_the_pages_that_changed_are_made_again(book, made):
    write_home(book, 'See << ref("lines#eq-slope") >>.')
    home(book)
    made.clear()
    home(book)
    assert made == []
    book.add_text("## More {#more}")
    home(book)
    assert made == ["lines", "lines"]


def test_a_new_chapter_remakes_only_those_that_it_renumbers(book, made):
    home(book)
    made.clear()
    for lang in ("ko", "en"):
        book.write(f"docs/extra/index.{lang}.md", "# Extra")
    book.replace("mkdocs.yml", "  - lines", "  - lines\n  - extra")
    home(book)
    assert made == ["extra", "extra"]
    book.replace("mkdocs.yml", "  - lines\n  - extra", "  - extra\n  - lines")
    home(book)
    assert "(2.1)" in book.article().text


def test_a_list_of_pages_follows_their_stars(book):
    write_home(book, "<% for page in book if page.starred %>Star: << page.title >><% endfor %>")
    assert "Star:" not in home(book)
    book.replace("docs/lines/index.en.md", "# Lines", "---\nstarred: true\n---\n# Lines")
    assert "Star: Lines" in home(book)


def test_a_list_of_pages_follows_their_titles(book):
    write_home(book, "<% for page in book %>Title: << page.title >><% endfor %>")
    assert "Title: Lines" in home(book)
    book.replace("docs/lines/index.en.md", "# Lines", "# Curves")
    assert "Title: Curves" in home(book)


def test_a_file_that_an_extension_includes_is_read_again(book):
    extension = f"markdown_extensions:\n  - pymdownx.snippets:\n      base_path: ['{book.root}']\n"
    book.replace("mkdocs.yml", "nav:", f"{extension}nav:")
    write_home(book, '--8<-- "part.txt"')
    for word in ("first", "second"):
        book.write("part.txt", f"The {word} version")
        assert book.start("build", "-q").wait() == 0
        assert f"The {word} version" in (book.site / "index.html").read_text(encoding="utf-8")


def test_data_from_another_folder_leaves_a_cell_once_it_is_excluded(book):
    book.write("docs/data/grades.csv", "mark\n98765\n")
    book.add_code('pd.read_csv("../data/grades.csv").size\n# %% sum tags=["run"]\nprint(1)')
    book.add_text('<< cell("sum") >>')
    inputs = book.site / "en/lines/sum.inputs.json"
    assert "mark" in book.article().select_one(".names").text
    assert b"98765" in inputs.read_bytes()
    book.replace("mkdocs.yml", "theme:", "exclude_docs: grades.csv\ntheme:")
    assert "mark" not in book.article().select_one(".names").text
    assert b"98765" not in inputs.read_bytes()
