import json

import numpy as np
import pytest
from scipy import special, stats

from tests.math.printed import gradient, line_data, minimum
from tests.paths import ROOT

x, y = line_data()
residuals = y - np.polyval([1.7, 0.4], x)
SAD = {r"\mathrm{SAD}(\beta_0, \beta_1)": np.linalg.norm(residuals, 1)}
RESIDUALS = [-3, -1.3, -1.2, -0.4, 0, 0.7, 1.2, 1.3, 2.5]  # on and beside the borders, 0 and ±1.3
m = np.sort(y)[3:5].mean()  # between two values, and away from the median
COUNTS = {"n_{-}": 4, "n_{+}": len(y) - 4}


def pinball(u, tau):
    return (abs(u) + (2 * tau - 1) * u) / 2


def test_eq_sad(eq):
    eq.holds(SAD | {"x_i": x, "y_i": y, r"\beta_0": 0.4, r"\beta_1": 1.7})


def test_eq_mean(eq):
    rate = gradient(lambda at: ((y - at) ** 2).sum(), m)
    derivative = {r"\frac{d}{dm} \sum_i (y_i - m)^2": rate}
    eq.holds(derivative | {"n": len(y), r"\bar y": y.mean(), "m": m})


def test_eq_population_median(eq):
    law = stats.gamma(3, scale=0.7)

    def expected_loss(at):
        return law.expect(lambda v: at - v, ub=at) + law.expect(lambda v: v - at, lb=at)

    derivative = {
        r"\frac{d}{dm} \operatorname{E}(|Y - m|)": gradient(expected_loss, 1.2, step=1e-4)
    }
    eq.holds(derivative | {"P(Y < m)": law.cdf(1.2), "P(Y > m)": law.sf(1.2)}, rtol=1e-5)


def test_eq_median(eq):
    rate = gradient(lambda at: abs(y - at).sum(), m, step=1e-5)
    eq.holds(COUNTS | {r"\frac{d\,\mathrm{SAD}}{dm}": rate})


def test_eq_laplace(eq):
    eq.holds({"f(u)": stats.laplace.pdf(-0.8, scale=1.3), "u": -0.8, "b": 1.3})


def test_eq_laplace_loglik(eq):
    eq.holds(
        SAD | {r"\ell": stats.laplace.logpdf(residuals, scale=1.3).sum(), "n": len(y), "b": 1.3}
    )


@pytest.mark.parametrize("u", RESIDUALS)
def test_eq_huber(eq, u):
    # One residual takes one branch, so the other branch is idle; together they take both.
    eq.holds({r"\rho(u)": special.huber(1.3, u), "u": u, "k": 1.3}, idle=["u", "k"])


@pytest.mark.parametrize("u", RESIDUALS)
def test_eq_huber_derivative(eq, u):
    rate = gradient(lambda at: special.huber(1.3, at), u, step=1e-7)
    eq.holds({r"\rho'(u)": rate, "u": u, "k": 1.3}, idle=["u", "k"])


def test_eq_huber_efficiency(eq, values):
    k = 1.345
    samples = np.random.default_rng(0).normal(size=(20_000, 100))
    centres = np.zeros((len(samples), 1))
    for _ in range(12):
        centres += np.clip(samples - centres, -k, k).mean(axis=1, keepdims=True)
    simulated = {
        r"\operatorname{Var}(\bar Y)": samples.mean(axis=1).var(),
        r"\operatorname{Var}(\hat m)": centres.var(),
    }
    inside = stats.norm.cdf(k) - stats.norm.cdf(-k)
    square = stats.norm.expect(lambda error: min(error**2, k**2))
    moments = {r"P(|\epsilon| \le k)": inside, r"\operatorname{E}[\min(\epsilon^2, k^2)]": square}
    eq.holds(simulated | moments, approx=0.01)
    assert values["huber_efficiency"] == pytest.approx(inside**2 / square)


def test_eq_balance(eq):
    line = minimum(lambda b: special.pseudo_huber(1, y - np.polyval(b, x)).sum(), [0, 0])
    derivative = {r"\rho'": lambda u: u / np.hypot(1, u)}
    eq.holds(derivative | {"e_i": y - np.polyval(line, x), "x_i": x})


@pytest.mark.parametrize("u", RESIDUALS)
def test_eq_quantile_loss(eq, u):
    eq.holds({r"\rho_\tau(u)": pinball(u, 0.3), "u": u, r"\tau": 0.3}, idle=["u", r"\tau"])


def test_eq_quantile(eq):
    rate = gradient(lambda at: pinball(y - at, 0.8).sum(), m, step=1e-5)
    derivative = {r"\frac{d}{dm} \sum_i \rho_\tau(y_i - m)": rate}
    eq.holds(COUNTS | derivative | {r"\tau": 0.8, "n": len(y)})


def test_the_five_points_have_no_better_line_than_the_table_s(values):
    hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
    intercepts, slopes = np.meshgrid(np.arange(-8, 10, 0.25), np.arange(0, 7, 0.25))
    sad = abs(score - intercepts[..., None] - slopes[..., None] * hours).sum(axis=-1)
    best = slopes[sad == sad.min()]
    assert values["steep"][1:] == pytest.approx([best.max(), sad.min()])
    assert values["shallow"][1:] == pytest.approx([best.min(), sad.min()])


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    entries = {
        "squared_coef": "engel",
        "low_coef": "engel_rq_10",
        "lad_coef": "engel_rq_50",
        "high_coef": "engel_rq_90",
    }
    for name, entry in entries.items():
        assert values[name] == pytest.approx(list(reference[entry]["coef"].values()))
    assert values["lad_sad"] == pytest.approx(2 * reference["engel_rq_50"]["objective"])
