import json

import numpy as np
import pytest

from tests.math.printed import gradient, line_data
from tests.paths import ROOT

x, y = line_data()
slope, intercept = np.polyfit(x, y, 1)
fitted = intercept + slope * x
candidate = np.array([0.4, 1.7])
DATA = {"x_i": x, "y_i": y}
CANDIDATE = {r"\beta_0": candidate[0], r"\beta_1": candidate[1]}
BEST = {r"\hat\beta_0": intercept, r"\hat\beta_1": slope}
SXX, SXY, _, SST = (len(x) - 1) * np.cov(x, y).ravel()
r = np.corrcoef(x, y)[0, 1]
SPREADS = {"r": r, "s_x": x.std(ddof=1), "s_y": y.std(ddof=1)}


def sse(line):
    return np.linalg.norm(y - np.polyval(line[::-1], x)) ** 2


SSE = sse([intercept, slope])
SSR = len(x) * fitted.var()


def test_eq_sse(eq):
    eq.holds(DATA | CANDIDATE | {r"\mathrm{SSE}(\beta_0, \beta_1)": sse(candidate)})


def test_eq_gradient(eq):
    by_intercept, by_slope = gradient(sse, candidate)
    derivatives = {
        r"\frac{\partial\,\mathrm{SSE}}{\partial \beta_0}": by_intercept,
        r"\frac{\partial\,\mathrm{SSE}}{\partial \beta_1}": by_slope,
    }
    eq.holds(DATA | CANDIDATE | derivatives)


def test_eq_normal(eq):
    eq.holds(DATA | BEST)
    # Each of these lines obeys one equation alone.
    eq.fails(DATA | {r"\hat\beta_0": y.mean(), r"\hat\beta_1": 0})
    eq.fails(DATA | {r"\hat\beta_0": 0, r"\hat\beta_1": x @ y / (x @ x)})


def test_eq_intercept(eq):
    eq.holds(BEST | {r"\bar x": x.mean(), r"\bar y": y.mean()})


def test_eq_slope(eq):
    names = {r"\hat\beta_1": slope, "S_{xy}": SXY, "S_{xx}": SXX}
    means = {r"\bar x": x.mean(), r"\bar y": y.mean()}
    # Centring one factor of the numerator is enough, so either mean can move there.
    eq.holds(DATA | names | means, idle=list(means))


def test_eq_minimum(eq):
    a, b = candidate
    scores = {
        r"\mathrm{SSE}(\hat\beta_0 + a, \hat\beta_1 + b)": sse([intercept + a, slope + b]),
        r"\mathrm{SSE}(\hat\beta_0, \hat\beta_1)": SSE,
    }
    eq.holds(scores | {"a": a, "b": b, "x_i": x})


def test_eq_residuals(eq):
    eq.holds({"e_i": y - fitted, "x_i": x})


def test_eq_split(eq):
    eq.holds({r"\mathrm{SST}": SST, r"\mathrm{SSE}": SSE, r"\mathrm{SSR}": SSR})


def test_eq_ssr(eq):
    eq.holds({r"\mathrm{SSR}": SSR, r"\hat\beta_1": slope, "S_{xx}": SXX, "S_{xy}": SXY})


def test_eq_r_squared(eq):
    sums = {r"\mathrm{SST}": SST, r"\mathrm{SSE}": SSE, "S_{xy}": SXY, "S_{xx}": SXX}
    eq.holds(sums | {r"\mathrm{SSR}": SSR, "R^2": fitted.var() / y.var(), "r": r})


def test_eq_slope_correlation(eq):
    eq.holds(SPREADS | {r"\hat\beta_1": slope, r"\mathrm{SST}": SST, "S_{xx}": SXX})


def test_eq_standardised(eq):
    eq.holds(SPREADS | {r"\hat y_i": fitted, "x_i": x, r"\bar x": x.mean(), r"\bar y": y.mean()})


def test_the_five_students_give_the_line_that_later_chapters_use(values):
    names = ["quiz_b0", "quiz_b1", "quiz_sse", "quiz_ssr"]
    assert [values[name] for name in names] == pytest.approx([2, 3, 30, 90])


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    bike = reference["bike_simple"]
    assert [values["intercept"], values["slope"]] == pytest.approx(list(bike["coef"].values()))
    assert values["n"] == bike["nobs"]
    assert values["r2"] == pytest.approx(bike["r2"])
    assert values["sse"] == pytest.approx(reference["anova_bike"]["rss"][0])
