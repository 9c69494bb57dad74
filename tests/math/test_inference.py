import json

import numpy as np
import pytest
from scipy import stats

from tests.math.printed import Law, line_data, linear_covariance
from tests.paths import ROOT

x, y = line_data()
n = len(x)
b0, b1, sigma, x0 = 0.4, 1.7, 1.3, x.max() + 1
errors = y - b0 - b1 * x
line = stats.linregress(x, y)
SXX, _, _, SST = (n - 1) * np.cov(x, y).ravel()
SSE = np.polyfit(x, y, 1, full=True)[1].item()
s = np.sqrt(SSE / (n - 2))
t_star = stats.t.ppf(0.975, n - 2)
SE = r"\operatorname{se}(\hat\beta_1)"

# Fitting each unit vector in turn reveals the weight that a fit gives to each response.
weights, intercept_weights = np.polyfit(x, np.eye(n), 1)
ANY_WEIGHTS = np.linspace(-1, 2.5, n)
h0 = np.linalg.norm(intercept_weights + x0 * weights) ** 2
COVARIANCE = sigma**2 * np.polyfit(x, y, 1, cov="unscaled")[1]  # slope first
DESIGN = {"n": n, r"\bar x": x.mean(), "S_{xx}": SXX}


def test_eq_weighted_sum(eq):
    data = {"x_i": x, "Y_i": y, r"\bar x": x.mean(), "S_{xx}": SXX}
    eq.holds(data | {r"\hat\beta_1": line.slope, "c_i": weights})


def test_eq_truth_plus_noise(eq):
    truth = {r"\beta_0": b0, r"\beta_1": b1, "x_i": x, r"\epsilon_i": errors}
    # The weights sum to zero, so the intercept drops out.
    eq.holds(truth | {r"\hat\beta_1": line.slope, "c_i": weights}, idle=[r"\beta_0"])
    # The first step holds for any weights, and with these nothing drops out.
    last = [r"= \beta_1 + \sum_i c_i \epsilon_i"]
    eq.holds(truth | {r"\hat\beta_1": ANY_WEIGHTS @ y, "c_i": ANY_WEIGHTS}, remarks=last)


def test_eq_sampling(eq):
    law = Law("N", weights @ (b0 + b1 * x), np.linalg.norm(sigma * weights) ** 2)
    eq.holds({r"\hat\beta_1": law, r"\beta_1": b1, r"\sigma": sigma, "S_{xx}": SXX})


def test_eq_uncorrelated(eq):
    # The height of the fitted line at the mean of x is the mean response.
    covariance = [x.mean(), 1] @ COVARIANCE @ [1, 0]
    names = {"c_i": weights, "n": n, r"\sigma": sigma}
    # The weights sum to zero, and so do any multiples of them.
    eq.holds(
        names | {r"\operatorname{Cov}(\bar Y, \hat\beta_1)": covariance}, idle=["n", r"\sigma"]
    )
    both = linear_covariance(lambda v: np.array([v.mean(), ANY_WEIGHTS @ v]), np.full(n, sigma**2))
    general = {r"\operatorname{Cov}(\bar Y, \hat\beta_1)": both[0, 1], "c_i": ANY_WEIGHTS}
    eq.holds(names | general, remarks=["= 0"])


def test_eq_intercept_variance(eq):
    variances = {
        r"\operatorname{Var}(\hat\beta_0)": COVARIANCE[1, 1],
        r"\operatorname{Var}(\hat\beta_1)": COVARIANCE[0, 0],
        r"\operatorname{Var}(\bar Y)": [x.mean(), 1] @ COVARIANCE @ [x.mean(), 1],
    }
    eq.holds(variances | DESIGN | {r"\sigma": sigma})


def test_eq_error_split(eq):
    sums = {r"\mathrm{SSE}": SSE, "S_{xx}": SXX, "n": n}
    slopes = {r"\hat\beta_1": line.slope, r"\beta_1": b1}
    eq.holds(sums | slopes | {r"\epsilon_i": errors, r"\bar\epsilon": errors.mean()})


def test_eq_expected_sse(eq):
    # SSE is a quadratic form in the errors, so its mean adds up one error at a time.
    expected = np.polyfit(x, sigma * np.eye(n), 1, full=True)[1].sum()
    eq.holds({r"\operatorname{E}(\mathrm{SSE})": expected, "n": n, r"\sigma": sigma})


def test_eq_se(eq):
    standard_errors = {SE: line.stderr, r"\operatorname{se}(\hat\beta_0)": line.intercept_stderr}
    eq.holds(standard_errors | DESIGN | {"s": s})


def test_eq_t(eq):
    # Five points, so that the simulation can tell neighbouring degrees of freedom apart.
    few = x[:5]
    draws = np.random.default_rng(0).normal(b0 + b1 * few, sigma, (100_000, 5))
    (slopes, _), covariance = np.polyfit(few, draws.T, 1, cov=True)
    ratios = (slopes - b1) / np.sqrt(covariance[0, 0])
    [df] = [df for df in range(1, 6) if stats.kstest(ratios, "t", (df,)).pvalue > 0.001]
    last = stats.linregress(few, draws[-1])
    parts = {r"\hat\beta_1": last.slope, r"\beta_1": b1, SE: last.stderr, "n": len(few)}
    eq.holds(parts, equals=Law("t", df, value=ratios[-1]))


def test_eq_statistic(eq):
    # A slope of b1 in y is a slope of 0 in y - b1 x, which linregress tests.
    shifted = stats.linregress(x, y - b1 * x)
    t = np.sign(shifted.slope) * stats.t.isf(shifted.pvalue / 2, n - 2)
    eq.holds({"t": t, r"\hat\beta_1": line.slope, "b": b1, SE: line.stderr})


def test_eq_expected_msr(eq):
    # SSR is a quadratic form, so its mean is that of the line plus that of each error in turn.
    parts = np.column_stack([b0 + b1 * x, sigma * np.eye(n)])
    expected = n * (np.vander(x, 2) @ np.polyfit(x, parts, 1)).var(axis=0).sum()
    names = {r"\sigma": sigma, r"\beta_1": b1, "S_{xx}": SXX}
    eq.holds(names | {r"\operatorname{E}(\mathrm{MSR})": expected})


def test_eq_f(eq):
    sums = {r"\mathrm{MSR}": SST - SSE, r"\mathrm{MSE}": SSE / (n - 2), "s": s, "S_{xx}": SXX}
    t = stats.t.isf(line.pvalue / 2, n - 2)
    f = (n - 2) * line.rvalue**2 / (1 - line.rvalue**2)
    eq.holds(sums | {"F": f, "t": t, r"\hat\beta_1": line.slope, SE: line.stderr})


def test_eq_interval(eq):
    limits = stats.t.interval(0.95, n - 2, line.slope, line.stderr)
    eq.holds({r"\hat\beta_1": line.slope, "t^*": t_star, SE: line.stderr}, equals=np.array(limits))


def test_eq_mean_variance(eq):
    variance = {r"\operatorname{Var}(\hat y_0)": [x0, 1] @ COVARIANCE @ [x0, 1], "h_0": h0}
    eq.holds(variance | {r"\sigma": sigma, "n": n, "x_0": x0, r"\bar x": x.mean(), "S_{xx}": SXX})


def test_eq_mean_interval(eq):
    # The mean response at x0 is the intercept once x is measured from x0.
    moved = stats.linregress(x - x0, y)
    limits = stats.t.interval(0.95, n - 2, moved.intercept, moved.intercept_stderr)
    names = {r"\hat y_0": moved.intercept, "t^*": t_star, "s": s, "h_0": h0}
    eq.holds(names, equals=np.array(limits))


def test_eq_prediction(eq):
    guess = line.intercept + line.slope * x0
    miss = np.append(-(intercept_weights + x0 * weights), 1)  # weights on the n + 1 responses
    limits = stats.t.interval(0.95, n - 2, guess, s * np.linalg.norm(miss))
    eq.holds({r"\hat y_0": guess, "t^*": t_star, "s": s, "h_0": h0}, equals=np.array(limits))


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    galton = reference["galton"]
    assert values["s"] == pytest.approx(galton["sigma"])
    assert values["se"] == pytest.approx(galton["se"]["parent"])
    assert values["t_value"] == pytest.approx(galton["t"]["parent"])
    assert list(values["slope_limits"]) == pytest.approx(galton["confint"]["parent"])
