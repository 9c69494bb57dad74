import json

import numpy as np
import pytest
from scipy import stats

from tests.math.printed import Law, line_data
from tests.paths import ROOT

x, y = line_data()
b0, b1, sigma = 0.4, 1.7, 1.3
line = np.polyval([b1, b0], x)
TRUTH = {r"\beta_0": b0, r"\beta_1": b1, "x_i": x}

# Gauss-Hermite quadrature gives the moments of "line plus error" exactly.
nodes, weights = np.polynomial.hermite_e.hermegauss(9)
responses = line[:, None] + sigma * nodes
means = np.average(responses, axis=1, weights=weights)
variance = np.average((responses[0] - means[0]) ** 2, weights=weights)


def test_eq_model(eq):
    errors = Law("N", 0, variance, value=y - line)
    eq.holds(TRUTH | {"Y_i": y, r"\epsilon_i": errors, r"\sigma": sigma})


def test_eq_mean(eq):
    error_mean = stats.norm(0, sigma).mean()
    moments = {
        r"\operatorname{E}(Y_i \mid x_i)": means,
        r"\operatorname{E}(\epsilon_i)": error_mean,
    }
    eq.holds(TRUTH | moments)
    # The first step holds for errors of any mean, and 0 would hide its sign.
    shifted = {key: mean + 0.6 for key, mean in moments.items()}
    eq.holds(TRUTH | shifted, remarks=[r"\\ &= \beta_0 + \beta_1 x_i"])


def test_eq_variance(eq):
    variances = {
        r"\operatorname{Var}(Y_i \mid x_i)": variance,
        r"\operatorname{Var}(\epsilon_i)": stats.norm(0, sigma).var(),
    }
    eq.holds(variances | {r"\sigma": sigma})


def test_eq_distribution(eq):
    eq.holds(TRUTH | {r"Y_i \mid x_i": Law("N", means, variance), r"\sigma": sigma})


def test_eq_error_residual(eq):
    slope, intercept = np.polyfit(x, y, 1)
    gaps = {r"\epsilon_i": y - line, "e_i": y - np.polyval([slope, intercept], x)}
    eq.holds(TRUTH | gaps | {"y_i": y, r"\hat\beta_0": intercept, r"\hat\beta_1": slope})


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    galton = reference["galton"]
    assert [values["b0"], values["b1"]] == pytest.approx(list(galton["coef"].values()))
    assert values["s"] == pytest.approx(galton["sigma"])
