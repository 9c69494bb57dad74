import itertools

import numpy as np
import pytest
from scipy import linalg, stats

from tests.math.printed import Law, least_squares, linear_covariance, matrix_data

X, y = matrix_data(8, 3)
n, p = X.shape
rng = np.random.default_rng(1)
beta, sigma = np.array([0.7, -1.2, 2.1]), 1.4
variances = np.full(n, sigma**2)
Q = linalg.qr(X)[0]
SIZES = {"n": n, "p": p}

# A random vector with eight equally likely values has moments that can be averaged exactly.
mu, root = rng.normal(size=3), rng.normal(size=(3, 3))
outcomes = mu + np.array(list(itertools.product([-1, 1], repeat=3))) @ root.T
Sigma = np.cov(outcomes.T, bias=True)
A, B = rng.normal(size=(2, 3, 3))

errors = rng.normal(0, sigma, (n, 20_000))


def sse(design, responses):
    return np.linalg.lstsq(design, responses)[1]


def assert_follows(sample, law):
    assert stats.kstest(sample, law.cdf).pvalue > 0.01


def test_eq_covariance(eq):
    joint = np.cov(A @ outcomes.T, B @ outcomes.T, bias=True)
    eq.holds({r"\operatorname{Cov}(AY, BY)": joint[:3, 3:], "A": A, "B": B, r"\Sigma": Sigma})


def test_eq_quadratic_mean(eq):
    mean = np.mean([outcome @ A @ outcome for outcome in outcomes])
    eq.holds({r"\operatorname{E}(Y^\top A Y)": mean, "A": A, r"\Sigma": Sigma, r"\mu": mu})


def test_eq_gauss_markov(eq):
    weights = rng.uniform(0.2, 5, n)
    rival = np.column_stack([least_squares(X, unit, weights) for unit in np.eye(n)])
    eq.holds(
        {
            r"\operatorname{Var}(\tilde\beta)": linear_covariance(lambda v: rival @ v, variances),
            r"\operatorname{Var}(\hat\beta)": sigma**2 * np.linalg.inv(X.T @ X),
            "A": np.linalg.pinv(X),
            "C": rival - np.linalg.pinv(X),
            r"\sigma": sigma,
        }
    )


def test_eq_density(eq):
    point = outcomes[2]
    density = stats.multivariate_normal(mu, Sigma).pdf(point)
    eq.holds({"f(y)": density, "d": point - mu, r"\Sigma": Sigma, "n": 3})


def test_eq_coefficients(eq):
    spread = linear_covariance(lambda response: least_squares(X, response), variances)
    law = Law("N", least_squares(X, X @ beta), spread)
    eq.holds({r"\hat\beta": law, r"\beta": beta, r"\sigma": sigma, "X": X})


def test_eq_rotated(eq):
    def coordinates(response):
        return np.linalg.solve(Q, response)

    law = Law("N", coordinates(X @ beta), linear_covariance(coordinates, variances))
    eq.holds({"W": law, "Q": Q, "X": X, r"\beta": beta, r"\sigma": sigma, "I": np.eye(n)})


def test_eq_coordinates(eq):
    eq.holds(SIZES | {r"\mathrm{SSE}": sse(X, y)[0], "W_k": (Q.T @ y)[p:]})


def test_eq_chi_squared(eq):
    draws = ((Q.T @ errors / sigma)[p:] ** 2).sum(axis=0)
    assert_follows(draws, stats.chi2(5))
    parts = {r"\mathrm{SSE}": sse(X, X @ beta + errors[:, 0])[0], r"\sigma": sigma}
    eq.holds(SIZES | parts, equals=Law("chi", 5, value=draws[0]))


def test_eq_t(eq):
    a, responses = np.array([1, 0.5, -2]), (X @ beta)[:, None] + errors
    h = linear_covariance(lambda response: a @ least_squares(X, response), np.ones(n))
    estimates, s = np.linalg.lstsq(X, responses)[0], np.sqrt(sse(X, responses) / 5)
    draws = (a @ estimates - a @ beta) / np.sqrt(h) / s
    assert_follows(draws, stats.t(5))
    parts = {"a": a, r"\hat\beta": estimates[:, 0], r"\beta": beta, "s": s[0], "h": h}
    eq.holds(SIZES | parts, equals=Law("t", 5, value=draws[0]))


def test_eq_f(eq):
    def ratio(responses):
        squares = (Q.T @ responses) ** 2
        return squares[1:p].mean(axis=0) / squares[p:].mean(axis=0)

    assert_follows(ratio(beta[0] + errors), stats.f(2, 5))
    sums = {r"\mathrm{SSE}_0": sse(X[:, :1], y)[0], r"\mathrm{SSE}": sse(X, y)[0]}
    eq.holds(SIZES | sums | {"F": Law("F", 2, 5, value=ratio(y)), "m": 2})


def test_eq_projection(eq):
    projection = X @ np.linalg.pinv(X)
    draws = ((projection @ errors / sigma) ** 2).sum(axis=0)
    assert_follows(draws, stats.chi2(3))
    parts = {r"\epsilon": errors[:, 0], "P": projection, r"\sigma": sigma}
    eq.holds(parts | {"r": np.trace(projection)}, equals=Law("chi", 3, value=draws[0]))


def test_the_new_axes_give_the_five_students_anova_table(values):
    found = [values["squares"][1], values["five_sse"], values["five_f"]]
    assert found == pytest.approx([90, 30, 9])
