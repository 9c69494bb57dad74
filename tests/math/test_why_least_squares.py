import json
from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

from tests.math.printed import Law, gradient, hessian, line_data, linear_covariance
from tests.paths import ROOT

x, y = line_data()
n = len(x)
SXX = n * x.var()


def slope(values):
    return np.polyfit(x, values, 1)[0]


def end_points(values):
    return (values[x.argmax()] - values[x.argmin()]) / np.ptp(x)


c, a = (gradient(estimator, y) for estimator in (slope, end_points))


def test_eq_mean(eq):
    law = stats.gamma(3, scale=0.7)
    risk = {r"\operatorname{E}[(Y - m)^2]": law.expect(lambda value: (value - 0.4) ** 2)}
    eq.holds(risk | {r"\operatorname{Var}(Y)": law.var(), r"\mu": law.mean(), "m": 0.4})


def test_eq_linear(eq):
    names = {r"\hat\beta_1": slope(y), r"\bar x": x.mean(), "S_{xx}": SXX}
    eq.holds(names | {"c_i": c, "x_i": x, "Y_i": y})


def test_eq_three_sums(eq):
    eq.holds({"c_i": c, "x_i": x, r"\bar x": x.mean(), "S_{xx}": SXX})


def test_eq_normal(eq):
    law = Law("N", slope(0.4 + 1.7 * x), linear_covariance(slope, np.full(n, 3)))
    eq.holds({r"\hat\beta_1": law, r"\beta_1": 1.7, r"\sigma^2": 3, "S_{xx}": SXX})


def test_eq_unbiased(eq):
    for weights in (a, c):
        eq.holds({"a_i": weights, "x_i": x})


def test_eq_cross_term(eq):
    names = {"c_i": c, "d_i": a - c, "x_i": x, r"\bar x": x.mean(), "S_{xx}": SXX}
    eq.holds(names, idle=[r"\bar x", "S_{xx}"])
    # The first step holds for any d, and with this one nothing drops out.
    eq.holds(names | {"d_i": y}, remarks=["= 0"])


def test_eq_gauss_markov(eq):
    variances = {
        r"\operatorname{Var}(\tilde\beta_1)": linear_covariance(end_points, np.full(n, 3)),
        r"\operatorname{Var}(\hat\beta_1)": linear_covariance(slope, np.full(n, 3)),
    }
    eq.holds(variances | {r"\sigma^2": 3, "d_i": a - c})


def test_eq_information(eq):
    # Twelve tosses of a coin: every outcome can be listed.
    probability = stats.binom.pmf(range(13), 12, 0.3)
    logs = [partial(stats.binom.logpmf, heads, 12) for heads in range(13)]
    score, curvature = (np.ravel([d(log, 0.3) for log in logs]) for d in (gradient, hessian))
    assert probability @ score == pytest.approx(0, abs=1e-5)
    moments = {
        r"\operatorname{Var}(U)": np.cov(score, aweights=probability, ddof=0),
        r"\operatorname{E}(-\ell'')": -probability @ curvature,
    }
    eq.holds(moments | {"I": 12 / (0.3 * 0.7)}, rtol=1e-4)


def test_eq_cramer_rao(eq):
    def loglik(b):
        return stats.norm.logpdf(y, b * (x - x.mean()), 3**0.5).sum()

    information = -hessian(loglik, 1.7, step=1.0)  # of a parabola, so a long step is exact
    for estimator in (slope, end_points):  # least squares attains the bound
        variance = linear_covariance(estimator, np.full(n, 3))
        eq.holds({r"\operatorname{Var}(T)": variance, "I": information})


def test_eq_slope_score(eq):
    def loglik(b):
        return stats.norm.logpdf(y, 0.4 + b * (x - x.mean()), 3**0.5).sum()

    derivatives = {"U": gradient(loglik, 1.7), r"\ell''": hessian(loglik, 1.7)}
    data = {"x_i": x, r"\bar x": x.mean(), r"\epsilon_i": y - 0.4 - 1.7 * (x - x.mean())}
    eq.holds(derivatives | data | {r"\sigma^2": 3, "S_{xx}": SXX})


def test_eq_asymptotic(eq):
    # The MLE of an exponential rate is exactly inverse gamma.
    size, rate = 10_000, 1.7
    exact = stats.invgamma(size, scale=size * rate)
    information = -size * hessian(lambda r: stats.expon.logpdf(1 / rate, scale=1 / r), rate)
    law = Law("N", exact.mean(), exact.var())
    eq.holds({r"\hat\theta": law, r"\theta": rate, "I": information}, rtol=1e-3)


def test_eq_variance_information(eq):
    def term(error):
        score = gradient(lambda variance: stats.norm.logpdf(error, 0, variance**0.5), 1.3**2)
        return score**2 * stats.norm.pdf(error, 0, 1.3)

    information = n * integrate.fixed_quad(term, -12, 12, n=80)[0]
    eq.holds({r"I(\sigma^2)": information, "n": n, r"\sigma": 1.3})


def test_eq_laplace_information(eq):
    # The squared score of a row is the same for every error, so one sample gives its mean.
    law = stats.laplace(scale=1.3)
    scores = gradient(lambda tilt: law.logpdf(y - tilt * (x - x.mean())), 0.4, step=1e-5)
    eq.holds({r"I(\beta_1)": scores @ scores, "S_{xx}": SXX, "b": 1.3, r"\sigma^2": law.var()})


def test_eq_likelihood_ratio(eq):
    grid = np.linspace(0, 10, 500)
    values = 0.05 * grid + np.random.default_rng(0).normal(size=len(grid))
    line = np.polyfit(grid, values, 1)
    free, flat = values - np.polyval(line, grid), values - values.mean()
    peak, restricted = (stats.norm.logpdf(e, 0, e.std()).sum() for e in (free, flat))
    z = line[0] / (free.std() / np.sqrt(len(grid) * grid.var()))
    eq.holds({r"\ell(\hat\theta)": peak, r"\ell(\theta_0)": restricted, "z": z}, approx=0.03)


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    slopes = [reference[entry]["coef"]["income"] for entry in ("engel", "engel_rq_50")]
    assert values["engel_slopes"] == pytest.approx(slopes)
