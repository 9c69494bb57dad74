"""The table of several models says what each fit says, in every format."""

import shutil
import subprocess
import sys

import docx
import markdown
import numpy as np
import pytest
from bs4 import BeautifulSoup

import regnotes as rn
from regnotes.data import load
from regnotes.tables.layout import width

BIRTHS = load("birthwt")
AWKWARD = r"[a]_1 *b* <i>&amp; $5 $6 | 10% #{x}~^ \end `c` -- θ"


@pytest.fixture(scope="module")
def logit():
    return rn.glm("low ~ smoke + lwt + factor(race)", BIRTHS, "binomial")


@pytest.fixture(scope="module")
def awkward(logit):
    return rn.compare(
        {AWKWARD: logit, "1.": rn.lm("bwt ~ lwt", BIRTHS)}, rename={"lwt": AWKWARD}, title=AWKWARD
    )


def texts(rows):
    return [[cell.text + cell.stars for cell in row] for row in rows]


def test_cells_are_each_fit_s_own():
    engel = load("engel")
    plain, robust = (rn.lm("foodexp ~ income", engel, vcov=kind) for kind in (None, "HC3"))
    table = rn.compare({"A": plain, "B": robust})
    assert texts(table.estimates) == [
        ["(Intercept)", "147.475***", "147.475*"],
        ["", "(15.957)", "(59.955)"],
        ["income", "0.485***", "0.485***"],
        ["", "(0.014)", "(0.066)"],
    ]
    assert texts(table.measures)[:2] == [["Observations", "235", "235"], ["R²", "0.830", "0.830"]]
    assert "[B] Standard errors: robust (HC3)" in table.notes
    assert "*" not in str(rn.compare([plain], stars=False))


def test_ratios_and_rows(logit):
    options = {"omit": ["factor(race)", "(Intercept)"], "order": "lwt", "rename": {"smoke": "S"}}
    table = rn.compare([logit], exponentiate=True, digits=2, stars=False, level=0.9, **options)
    ratio, lower, upper = logit.odds_ratios(0.9).loc["smoke"]
    assert texts(table.estimates)[2:] == [
        ["S", f"{ratio:.2f}"],
        ["", f"[{lower:.2f}, {upper:.2f}]"],
    ]
    assert {"Event: low = 1 (against 0)", "Not shown: factor(race), (Intercept)"} < {*table.notes}


def test_levels_are_set_off_and_baselines_named():
    penguins = load("penguins")
    fit = rn.lm("body_mass ~ species + sex * bill_length", penguins)
    table = rn.compare([fit])
    assert {"species: Gentoo", "sex: male × bill_length"} < {row[0].text for row in table.estimates}
    assert "Baseline: species = Adelie, sex = female" in table.notes
    assert "Baseline: sex = female" in rn.compare([fit], omit="species").notes
    assert "Baseline" not in str(rn.compare([rn.lm("body_mass ~ 0 + species", penguins)]))


def test_a_small_coefficient_is_not_shown_as_zero():
    fit = rn.lm("lwt ~ I(1000 * bwt)", BIRTHS)
    assert float(rn.compare(fit).estimates[2][1].text) == pytest.approx(fit.coef.iloc[1], rel=0.05)


def test_every_kind_of_fit(logit):
    fits = {name: rn.glm("ftv ~ lwt", BIRTHS, name) for name in ("quasipoisson", "negbin")}
    for model in rn.rq, rn.rlm, rn.gls, rn.polr:
        fits[model.__name__] = model("pmin(ftv, 2) ~ lwt", BIRTHS)
    fits |= {"lda": rn.lda("low ~ lwt", BIRTHS[1:]), "multinom": rn.multinom("race ~ lwt", BIRTHS)}
    table = rn.compare(fits, exponentiate=True, show="se")
    rows = {row[0]: dict(zip(fits, row[1:], strict=True)) for row in texts(table.measures)}
    assert [name for name, cell in rows["Dispersion"].items() if cell] == ["quasipoisson"]
    assert rows["AIC"]["quasipoisson"] == "" != rows["AIC"]["negbin"]
    assert "0|1" not in str(table) and "0|1" in str(rn.compare(fits))
    assert {"[lda] No standard errors or tests", "[polr, multinom] Estimates are odds ratios"} < {
        *table.notes
    }
    assert "The models were not all fitted to the same rows" in table.notes


def test_selected_and_penalised_fits(logit):
    lasso = rn.lasso("low ~ smoke + lwt", BIRTHS, 0.01, "binomial")
    table = rn.compare({"step": rn.step(logit), "lasso": lasso}, exponentiate=True, order="smoke")
    assert [row[2] for row in texts(table.estimates)[:2]] == [
        f"{np.exp(lasso.coef['smoke']):.3f}",
        "",
    ]
    assert ["Penalty", "", "0.010"] in texts(table.measures)
    assert "[step] P-values and intervals ignore this selection" in str(table)


def test_korean_text_is_aligned(logit):
    table = rn.compare({"모형 1": logit}, rename={"smoke": "흡연"}, lang="ko", stars=False)
    lines = [line for line in str(table).splitlines() if line.startswith(("흡연", "lwt", "관측값"))]
    assert len(lines) == 3 and len({*map(width, lines)}) == 1


def test_names_stay_text(awkward, tmp_path):
    expected = [list(awkward.header), *texts(awkward.estimates), *texts(awkward.measures)]
    for page in awkward.to_html(), markdown.markdown(awkward.to_markdown(), extensions=["tables"]):
        soup = BeautifulSoup(page, "html.parser")
        assert [[cell.text for cell in row(["th", "td"])] for row in soup("tr")] == expected
        assert all(note in soup.text for note in awkward.notes)
    awkward.to_docx(tmp_path / "table.docx")
    document = docx.Document(str(tmp_path / "table.docx"))
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == expected
    assert [p.text for p in document.paragraphs] == [AWKWARD, *awkward.notes]


def test_latex_is_escaped(awkward):
    text = awkward.to_latex()
    assert r"{[}a{]}\_1 {*}b{*} \textless{}i\textgreater{}\&amp; \$5" in text and text.isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(awkward, tmp_path):
    awkward.to_latex(tmp_path / "table.tex")
    page = r"\documentclass{article}\usepackage{booktabs}"
    page += r"\begin{document}\input{table}\end{document}"
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", page]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


def test_refusals(logit, monkeypatch, tmp_path):
    for models, options, message in [
        ({}, {}, "needs fits"),
        ({"A": logit.tidy()}, {}, "needs fits"),
        ([logit], {"omit": ["smok"]}, "'smoke'"),
        ([logit], {"measures": ["r3"]}, "'r2'"),
        ([rn.lm("bwt ~ lwt", BIRTHS)], {"exponentiate": True}, "logit or a log link"),
    ]:
        with pytest.raises(rn.RegnotesError, match=message):
            rn.compare(models, **options)
    monkeypatch.setitem(sys.modules, "docx", None)
    with pytest.raises(rn.RegnotesError, match="pip install python-docx"):
        rn.compare([logit]).to_docx(tmp_path / "table.docx")
