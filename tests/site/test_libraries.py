"""What a site takes from MathJax, Pyodide and Vega."""

from bs4 import BeautifulSoup

from regnotes_site.common.cache import Cache
from regnotes_site.pages.typeset import Formula, typeset

TEXTS = {
    r"\text{95\% CI}": "95% CI",
    r"\mbox{a\_b \& \#1 \$5 \{x\}}": "a_b & #1 $5 {x}",
    r"\textbf{5\%} \text{ or \textit{so}\ldots}": "5% or so…",
    r"\text{1{,}234\,kg}": "1,234kg",
    r"\text{log_income, R^2, Q&A #1}": "log_income, R^2, Q&A #1",
    r"\text{Fig.~1: y ~ x, 1~3 }\texttt{y~x}": "Fig. 1: y ~ x, 1~3 y~x",
}


def test_commands_in_text_are_obeyed_or_refused(tmp_path):
    unknown = Formula(r"\text{\nonsense}", display=False)
    formulas = [Formula(tex, display=False) for tex in TEXTS]
    done = typeset([*formulas, unknown], Cache(tmp_path))
    assert list(done.errors) == [unknown]
    for formula in formulas:
        shown = BeautifulSoup(done.html[formula], "html.parser").math.get_text()
        assert shown.replace("\u00a0", " ") == TEXTS[formula.tex]


def test_a_site_ships_only_the_libraries_that_its_pages_use(book):
    def shipped():
        assert book.problems() == ""
        names = ("pyodide", "vega", "webr", "run/editor.js")
        return [name for name in names if (book.site / "assets" / name).exists()]

    assert shipped() == []
    book.add_code('# %% sum tags=["run"]\nprint(1 + 1)')
    book.add_text('<< cell("sum") >>')
    assert shipped() == ["pyodide", "run/editor.js"]
