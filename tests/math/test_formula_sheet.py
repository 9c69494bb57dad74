"""The formula sheet quotes numbered equations by their labels. These are the ones that it types."""

import re

import numpy as np
import pytest
from scipy import stats

from tests.math.printed import DOCS, Equation, Law, Whole, line_data
from tests.math.tokens import RELATIONS, statements, tokenize

x, y = line_data()
n, line = len(x), stats.linregress(x, y)
_, [sse], *_ = np.polyfit(x, y, 1, full=True)
c, c_jj = np.polyfit(x, np.eye(n), 1)[0], np.polyfit(x, y, 1, cov="unscaled")[1][0, 0]
s = line.stderr * np.sqrt(n * x.var())
ends = (np.eye(n)[-1] - np.eye(n)[0]) / (x[-1] - x[0])  # the slope through two points

# What no chapter prints in the same form is evaluated.
OWN = {
    r"s^2 = \mathrm{MSE} = \mathrm{SSE}/(n - 2)": (
        {"s": s, r"\mathrm{MSE}": sse / 10, r"\mathrm{SSE}": sse, "n": n}
    ),
    r"F \sim F_{1,\,n-2}": {"F": Law("F", 1, 10), "n": n},
    r"\tilde\beta_1 = \hat\beta_1 + \sum_i d_i Y_i": (
        {r"\tilde\beta_1": ends @ y, r"\hat\beta_1": line.slope, "d_i": ends - c, "Y_i": y}
    ),
    r"\operatorname{se}(\hat\beta_j) = s\sqrt{c_{jj}}": (
        {r"\operatorname{se}(\hat\beta_j)": line.stderr, "s": s, "c_{jj}": c_jj}
    ),
    r"u_+ = \max(u, 0)": {"u_+": 1.3, "u": 1.3},
    r"a_k = \sum_t v_t v_{t-k}": (
        {"a_k": Whole(np.correlate(y, y, "full")[n + 1]), "v_t": y[2:], "v_{t-k}": y[:-2]}
    ),
}
CONDITIONS = [r"\zeta_0 = -\infty", r"\zeta_K = \infty", r"\beta_j = b", r"0 \log 0 = 0"]
CONDITIONS += [r"0 < \tau < 1", "2 < k < n"]


def formulas(path):
    found = re.findall(r"\$\$?(.+?)\$\$?", path.read_text(encoding="utf-8"), re.DOTALL)
    return {tex for tex in found if "<<" not in tex and RELATIONS & set(tokenize(tex))}


def links(tex):
    """Each side with its relation to each earlier one, however the chain is laid out."""
    return {
        (tuple(left), relation, tuple(right))
        for chain in statements(tokenize(tex))
        for k, (relation, right) in enumerate(chain)
        for _, left in chain[:k]
    }


@pytest.fixture(scope="module")
def in_chapters():
    chapters = [*DOCS.glob("linear/*/index.en.md"), *DOCS.glob("logistic/*/index.en.md")]
    return {link for page in chapters for tex in formulas(page) for link in links(tex)}


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_each_typed_formula_is_a_chapters_or_is_evaluated_here(lang, in_chapters):
    typed = formulas(DOCS / f"reference/formulas/index.{lang}.md")
    assert {tex for tex in typed if not links(tex) <= in_chapters} == {*OWN, *CONDITIONS}


@pytest.mark.parametrize("tex", OWN)
def test_the_sheets_own_formulas(tex):
    Equation(tex).holds(OWN[tex])
