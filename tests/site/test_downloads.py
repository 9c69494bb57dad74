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


def test_an_opening_figure_comes_first_though_the_data_is_shown_later(book):
    book.add_code(PLOT)
    for lang in ("ko", "en"):
        book.replace(f"docs/lines/index.{lang}.md", "<< cell", f"{FIGURE}\n\nNow fit.\n\n<< cell")
    fit, plot, caption, prose, listing = notebook(book)[3:]
    assert "rn.lm" in fit and plot.endswith("slope]);") and caption == "**Figure\xa01.1** A line."
    assert prose == "Now fit." and "already run" in listing and fit in listing


def test_code_out_of_the_page_s_order_still_runs_and_is_pointed_out(book, caplog):
    book.add_code(f"# %% more\nprint(1)\n{PLOT}")
    book.add_text(f'{FIGURE}\n\nNow print.\n\n<< cell("more") >>')
    caplog.set_level("INFO")
    pointer, prose, more, plot, _ = notebook(book)[4:]
    assert "Figure\xa01.1 comes further down" in pointer and prose == "Now print."
    assert more == "print(1)" and "plt.plot" in plot
    assert "example.py:10: the page places 'more' after 'plot'" in caplog.text


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_script_run_alone_shows_its_tables_and_figures_and_goes_on_past_an_error(
    book, capsys, monkeypatch, tmp_path
):
    wrong = '# %% wrong raises="ZeroDivisionError"\n1 / 0'
    book.add_code(f"{wrong}\n# %% frame\npoints.tail(1)\n{PLOT}")
    book.article()
    shown = []
    monkeypatch.chdir(tmp_path)  # with no points.csv
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gcf()))
    with mpl.rc_context({"backend": "agg"}), pd.option_context("display.max_columns", 5):
        exec((book.site / "en/lines/lines.py").read_text(encoding="utf-8"), {})
        plt.close("all")
    assert capsys.readouterr().out.split() == "2.200 division by zero 키 y 3 4 8".split()  # noqa: SIM905
    assert [figure.get_constrained_layout() for figure in shown] == [True]
