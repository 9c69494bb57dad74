import nbformat
import pytest

from tests.small_book import EXAMPLE


def make_lab(book, *cells):
    (book.chapter / "example.py").unlink()
    cells = [nbformat.v4.new_code_cell(source) for source in (EXAMPLE, *cells)]
    book.write("docs/lines/lab.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells)))


def test_a_notebook_is_executed_for_both_languages(book):
    make_lab(book, '# %% both\nprint(fit.summary(lang="en"))\n', "# %% frame\npoints")
    book.add_text('<< cell("both") >>\n<< cell("frame") >>')
    korean = book.article("ko")
    assert "기울기는 2.2로" in korean.text
    assert "표준오차" in korean.text and "표준오차" not in book.html("en")
    assert [cell.text for cell in korean.select("tbody td")][-2:] == ["4", "8"]


@pytest.mark.slow
def test_a_notebook_with_jupyter_s_own_commands_runs_in_korean(book):
    make_lab(book, "# %% both\n%precision 2\ndisplay(points)\nprint(fit.summary())")
    book.add_text('<< cell("both") >>')
    cell = book.article("ko").select_one("[data-cell=both]")
    assert cell.table and "표준오차" in cell.text


def test_a_notebook_that_warns_fails(book):
    make_lab(book, "# %% noisy\nimport numpy as np\nnp.log(0)")
    assert "lab.ipynb: in cell 'noisy': RuntimeWarning" in book.problems()


def test_a_table_keeps_its_notes_and_the_package_s_labels_need_no_row(book):
    effect = '# %% effect\nrn.plots.effect(fit, "키")'
    make_lab(book, "# %% shown\nfit.summary()", effect)
    book.add_text('<< cell("shown") >>\n<% call figure("effect", alt="A curve.") %>.<% endcall %>')
    for lang, words in ("en", ["Rows: 4 used", "adjusted"]), ("ko", ["4개 사용", "수정결정계수"]):
        text = book.article(lang).select_one("[data-cell=shown]").text
        assert [word for word in words if word not in text] == []


def test_text_that_the_kernel_sends_in_pieces_is_one_output(book):
    make_lab(book, "# %% slow\nprint(1, flush=True)\nprint(2, flush=True)\nprint(3)")
    book.add_text('<< cell("slow") >>')
    outputs = book.article("en").select("[data-cell=slow] pre.output")
    assert [output.text.split() for output in outputs] == [["1", "2", "3"]]
