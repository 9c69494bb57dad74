"""With the site extra, the plugin builds the book anywhere, and a teacher's own site too."""

import filecmp
import json
import re
import shutil

import pytest
import yaml
from bs4 import BeautifulSoup
from pypdf import PdfReader

from regnotes_site.pages.outline import address
from tests.paths import DOCS, ROOT
from tests.small_book import SmallBook

ADDRESSES = "site_url: https://example.org/notes/\nrepo_url: https://github.com/kim/notes\n"


@pytest.fixture(scope="module")
def teacher(install, wheel):
    return install(f"regnotes[site,pdf] @ {wheel.as_uri()}")


@pytest.fixture(scope="module")
def copies(teacher):
    """Two clean builds in different places."""
    folders = [teacher.folder / "회귀분석 노트", teacher.folder / "another"]
    for folder in folders:
        shutil.copytree(DOCS, folder / "docs")
        shutil.copy(ROOT / "mkdocs.yml", folder)
        teacher.run("mkdocs", "build", "--strict", cwd=folder)
    return folders


def test_two_clean_builds_are_the_same_bytes(copies):
    first, second = (folder / "site" for folder in copies)
    names = {p.relative_to(s) for s in (first, second) for p in s.rglob("*") if p.is_file()}
    same, *different = filecmp.cmpfiles(first, second, names, shallow=False)
    assert same and different == [[], []]


def some_words(article, kind):
    """The start of the longest plain text that opens the first fold or solution, unspaced."""
    texts = article.select_one(f"details.{kind} > p").find_all(string=True, recursive=False)
    return "".join(max(texts, key=len).split())[:24]


def test_the_pdfs(teacher, copies, chromium, no_korean_font):
    teacher.run("mkdocs", "build", "--strict", "-d", "printed", cwd=copies[0], REGNOTES_PDF="true")
    site = copies[0] / "printed"
    for lang in ("ko", "en"):
        html = (site / address("linear/least-squares", lang) / "index.html").read_text("utf-8")
        article = BeautifulSoup(html, "html.parser").article
        title = "".join(article.h1.find(string=True).split())
        fold, solution = (some_words(article, kind) for kind in ("fold", "solution"))
        name = f"regression-notes-{lang}.pdf"
        assert name in (site / ("en" if lang == "en" else "") / "index.html").read_text("utf-8")
        pdf = PdfReader(site / name)
        texts = ["".join(page.extract_text().split()) for page in pdf.pages]
        assert not re.search("\0|/g0", "".join(texts))  # how pypdf reads an empty box
        marks = {"".join(m.title.split()): m for m in pdf.outline if not isinstance(m, list)}
        [numbered] = [mark for mark in marks if re.fullmatch(rf"\d+\.{re.escape(title)}", mark)]
        start = pdf.get_destination_page_number(marks[numbered])
        back = pdf.get_destination_page_number([*marks.values()][-1])
        assert f"{numbered}{start + 1}" in "".join(texts[1:3])  # the contents give the right page
        assert fold in "".join(texts[start:back])
        assert solution in "".join(texts[back:]) and solution not in "".join(texts[:back])
        printed = re.findall(r"(?:풀이|Solution,p\.)(\d+)", "".join(texts[start:back]))
        assert solution in "".join(texts[int(printed[0]) - 1 : int(printed[0]) + 1])
        assert all(int(page) > back for page in printed)
        links = [note.get_object() for page in pdf.pages for note in page.get("/Annots", [])]
        assert {link["/Dest"] for link in links if "/Dest" in link} <= set(pdf.named_destinations)
        assert all(link["/A"]["/URI"].startswith("http") for link in links if "/A" in link)


def test_editions_of_a_teacher_s_site_stand_side_by_side(teacher):
    book = SmallBook(teacher.folder / "own")
    book.replace("mkdocs.yml", "theme:", f"{ADDRESSES}theme:")
    setup = "git init -q -b main && git config user.name t && git config user.email t@example.org"
    teacher.run("sh", "-c", f"{setup} && git add . && git commit -qm book", cwd=book.root)
    publish = ["bash", ROOT / ".ci" / "publish"]
    teacher.run(*publish, "v1.0", cwd=book.root)
    book.replace("docs/lines/points.csv", "4,8", "4,9")
    teacher.run(*publish, "main", cwd=book.root)
    with pytest.raises(AssertionError, match="never changes"):
        teacher.run(*publish, "v1.0", cwd=book.root)

    def published(path):
        return teacher.run("git", "show", f"gh-pages:{path}", cwd=book.root)

    assert {entry["version"] for entry in json.loads(published("versions.json"))} == {
        "1.0",
        "draft",
    }
    for edition, slope in [("1.0", "2.2"), ("draft", "2.5")]:
        page = published(f"{edition}/en/lines/index.html")
        assert f"The slope is {slope}." in page
        assert f"url = {{https://example.org/notes/{edition}/en/lines/}}" in page
        [path] = re.findall(
            'colab.research.google.com/github/kim/notes/blob/gh-pages/([^"]+)', page
        )
        install = json.loads(published(path))["cells"][1]["source"]
        wheel = install.removeprefix("%pip install -q https://example.org/notes/")
        assert path.startswith(edition) and wheel.startswith(edition)
        teacher.run("git", "cat-file", "-e", f"gh-pages:{wheel}", cwd=book.root)
    assert re.search("url=latest/", published("index.html"))
    assert "404" in published("404.html")

    for tag, latest in [("v1.10", "1.10"), ("v1.9", "1.10"), ("v2.0rc1", "1.10"), ("v2.0", "2.0")]:
        teacher.run(*publish, tag, cwd=book.root)
        assert f"/{latest}/en/lines/" in published("latest/en/lines/index.html")
        assert f"/notes/{latest}/" in published("404.html")


def test_no_push_cancels_or_overtakes_another():
    workflow = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_text("utf-8"))
    assert workflow["concurrency"]["queue"] == "max"  # by default only one run may wait
    assert not workflow["concurrency"].get("cancel-in-progress")
    assert not any("concurrency" in job for job in workflow["jobs"].values())
