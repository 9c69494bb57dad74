"""What a reader takes away."""

import json
import zipfile

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import pytest

from regnotes_site.outputs.wheel import wheel_name

PLOT = "# %% plot\nimport matplotlib.pyplot as plt\nplt.plot([0, slope])"
FIGURE = '<% call figure("plot", alt="A") %>A line.<% endcall %>'


def notebook(book, folder="en/lines"):
    assert book.problems() == ""
    text = (book.site / folder / "lines.ipynb").read_text(encoding="utf-8")
    return [cell["source"] for cell in json.loads(text)["cells"]]


def test_a_notebook_has_exercises_but_no_solutions_nor_words_for_the_web(book):
    book.add_text(
        '<% call exercise("one") %>Find $b$.<% call web_only() %> Slide.<% endcall %>'
        "<% endcall %>\n<% call solution() %>It is a secret.<% endcall %>"
    )
    _, _, prose, code, exercise = notebook(book, "lines")
    assert "2.2로" in prose and r"\tag{1.1}" in prose and "rn.lm" in code
    assert exercise == "**연습문제\xa01.1** Find $b$."
    assert "Slide." in book.html()


def test_a_download_says_how_to_install_the_package_and_carries_its_licence(book):
    settings = "site_url: https://example.org/\ncopyright: 자유 | Free to copy.\ntheme:"
    book.replace("mkdocs.yml", "theme:", settings)
    notice, first_cell, *_ = notebook(book)
    script = (book.site / "en/lines/lines.py").read_text("utf-8")
    assert first_cell == f"%pip install -q https://example.org/{wheel_name()}"
    assert f"pip install https://example.org/{wheel_name()}" in script
    assert "Free to copy." in notice and "Free to copy." in script
    assert "regnotes/data/galton.csv" in zipfile.ZipFile(book.site / wheel_name()).namelist()


@pytest.mark.parametrize(
    ("repository", "edition", "folder"),
    [
        ("https://github.com/kim/notes.git", "1.0", "kim/notes/blob/gh-pages/1.0"),
        ("https://github.com/kim/notes/", "", "kim/notes/blob/gh-pages"),
        ("https://gitlab.com/kim/notes", "1.0", None),
    ],
)
def test_colab_is_offered_a_notebook_that_is_on_github(
    book, monkeypatch, repository, edition, folder
):
    book.replace("mkdocs.yml", "theme:", f"repo_url: {repository}\ntheme:")
    monkeypatch.setenv("MIKE_DOCS_VERSION", edition)
    links = [link["href"] for link in book.article().select("a[href*=colab]")]
    colab = f"https://colab.research.google.com/github/{folder}/en/lines/lines.ipynb"
    assert links == ([colab] if folder else [])
