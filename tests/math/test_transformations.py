import numpy as np
import pytest
from scipy import special, stats

import regnotes as rn
from tests.math.printed import least_squares, line_data

x, noise = line_data()
n, power = len(x), 0.4
y = np.exp(1 + stats.zscore(noise) / 2)
X = np.column_stack([np.ones(n), x])
z = special.boxcox(y, power)
e = z - X @ least_squares(X, z)
loglik = np.sum(stats.norm.logpdf(e, scale=e.std()) + np.log(y ** (power - 1)))
narrow = stats.norm(7, 0.05)


def variance(f):
    limits = {"lb": 6.5, "ub": 7.5}
    mean = narrow.expect(f, **limits)
    return narrow.expect(lambda u: (f(u) - mean) ** 2, **limits)


@pytest.mark.parametrize("k", [power, 0])
def test_eq_power(eq, k):
    bindings = {r"y^{(\lambda)}": special.boxcox(3.2, k), "y": 3.2, r"\lambda": k}
    eq.holds(bindings, idle=["y", r"\lambda"])  # each case leaves the other's symbols unused


def test_eq_delta(eq):
    spreads = {r"\operatorname{Var}[f(Y)]": variance(np.log), r"\operatorname{Var}(Y)": 0.05**2}
    eq.holds(spreads | {r"f'(\mu)": 1 / 7}, approx=0.001)


def test_eq_stable(eq):
    sd = np.sqrt(variance(lambda u: special.boxcox(u, power)))
    symbols = {r"\mu": 7, r"\lambda": power, "a": 1.3, "c": 0.05 / 7**1.3}
    eq.holds(symbols | {r"\operatorname{sd}(Y^{(\lambda)})": sd}, approx=0.001)


def test_eq_profile(eq):
    sums = {r"\ell(\lambda)": loglik, r"\mathrm{SSE}_\lambda": e @ e}
    eq.holds(sums | {"n": n, r"\lambda": power, "y_i": y})
    profile = rn.boxcox(rn.lm(x=x, y=y)).profile
    assert np.isclose(np.interp(power, profile["power"], profile["loglik"]), loglik)


def test_eq_scaled(eq):
    g = stats.gmean(y)
    sums = {r"S_\lambda": rn.lm(x=x, y=z / g ** (power - 1)).rss, r"\mathrm{SSE}_\lambda": e @ e}
    eq.holds(sums | {r"\ell(\lambda)": loglik, "n": n, r"\lambda": power, "g": g})


def test_eq_mean(eq):
    row, beta = np.array([1, 2.5]), np.array([0.3, 0.7])
    mean = stats.lognorm(0.8, scale=np.exp(row @ beta)).mean()
    factor = stats.norm(0, 0.8).expect(np.exp, lb=-10, ub=10)
    means = {r"\operatorname{E}(Y)": mean, r"\operatorname{E}(e^\epsilon)": factor}
    eq.holds(means | {"x": row, r"\beta": beta})
    assert np.isclose(factor, np.exp(0.8**2 / 2))


def test_eq_smear(eq):
    fit = rn.lm(x=x, y=np.log(y))
    fitted = fit.fitted.to_numpy()
    moved = y * np.exp(fitted[0] - fitted)  # each response, carried to the first x
    symbols = {r"\hat z": fitted[0], "e_i": fit.residuals.to_numpy(), "n": n}
    eq.holds(symbols | {r"\hat\mu": moved.mean()})


def test_eq_spline(eq):
    u = np.linspace(0, 4, 30)
    data, knots, at = {"u": u, "y": np.sin(2 * u) + u}, np.array([1, 2.5]), 1.9  # between the knots
    columns = np.column_stack([np.vander(u, 4, True), np.maximum(u[:, None] - knots, 0) ** 3])
    coef = least_squares(columns, data["y"])
    height = rn.lm("y ~ bs(u, knots = c(1, 2.5))", data).predict({"u": [at]}).iloc[0]
    betas = {rf"\beta_{j}": coef[j] for j in range(4)}
    bends = {r"\theta_k": coef[4:], r"\xi_k": knots, "K": 2}
    eq.holds(betas | bends | {"f(x)": height, "x": at})
