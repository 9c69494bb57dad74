import json

import numpy as np
from scipy.signal import lfilter

from tests.math.printed import gradient, least_squares, line_data, linear_covariance, matrix_data
from tests.paths import ROOT

X, y = matrix_data()
n, p = X.shape


def fitted(response):
    return X @ least_squares(X, response)


e = y - fitted(y)
s = np.sqrt(e @ e / (n - p))
h = np.diag(gradient(fitted, y))
unit_variances = np.diag(linear_covariance(lambda v: v - fitted(v), np.ones(n)))
r = e / np.sqrt(s**2 * unit_variances)
beta = least_squares(X, y)
beta_without = np.array([least_squares(np.delete(X, i, 0), np.delete(y, i)) for i in range(n)])
without = beta_without @ X.T
d = y - np.diag(without)
s_without = np.sqrt((((y - without) ** 2).sum(axis=1) - d**2) / (n - 1 - p))
t = d * np.sqrt(unit_variances) / s_without


def test_eq_leverage(eq):
    x, response = line_data()
    pull = np.diag(gradient(lambda v: np.polyval(np.polyfit(x, v, 1), x), response))
    eq.holds({"h_i": pull, "n": len(x), "x_i": x, r"\bar x": x.mean(), "S_{xx}": len(x) * x.var()})


def test_eq_range(eq):
    eq.holds({"h_i": h, "n": n, "p": p})
    # One row at the mean of x, and one with a column to itself.
    for column in ([0, 1, 2, 3, 4], [0, 0, 0, 0, 1]):
        design = np.vander(column, 2)
        eq.holds({"h_i": np.diag(design @ np.linalg.pinv(design)), "n": 5, "p": 2})


def test_eq_residual_variance(eq):
    eq.holds({r"\operatorname{Var}(e_i)": 1.7 * unit_variances, r"\sigma^2": 1.7, "h_i": h})


def test_eq_standardised(eq):
    eq.holds({"r_i": r, "e_i": e, "s": s, "h_i": h})


def test_eq_deleted(eq):
    eq.holds({"d_i": d, "e_i": e, "h_i": h})


def test_eq_shift(eq):
    eq.holds({r"\hat\beta": beta, r"\hat\beta_{(i)}": beta_without, "X": X, "x_i": X, "d_i": d})


def test_eq_deleted_variance(eq):
    eq.holds({"s_{(i)}": s_without, r"\mathrm{SSE}": e @ e, "e_i": e, "d_i": d, "n": n, "p": p})


def test_eq_studentised(eq):
    eq.holds({"t_i": t, "e_i": e, "s_{(i)}": s_without, "h_i": h})


def test_eq_dffits(eq):
    dffits = (fitted(y) - np.diag(without)) / (s_without * np.sqrt(h))
    eq.holds({r"\mathrm{DFFITS}_i": dffits, "h_i": h, "d_i": d, "s_{(i)}": s_without, "t_i": t})


def test_eq_dfbetas(eq):
    c = np.diag(linear_covariance(lambda v: least_squares(X, v), np.ones(n)))
    dfbetas = np.linalg.pinv(X).T * (d / s_without)[:, None] / np.sqrt(c)
    known = {r"\hat\beta_j": beta, r"\hat\beta_{j(i)}": beta_without.T, "c_{jj}": c}
    eq.holds(known | {r"\mathrm{DFBETAS}_{ij}": dfbetas, "s_{(i)}": s_without})


def test_eq_cook(eq):
    cook = np.sum((fitted(y) - without) ** 2, axis=1) / (p * s**2)
    fits = {r"\hat y": fitted(y), r"\hat y_{(i)}": without}
    eq.holds(fits | {"D_i": cook, "p": p, "s": s, "r_i": r, "h_i": h})


def test_eq_ar(eq):
    phi = np.array([0.5, -0.3, 0.2])
    shocks = np.random.default_rng(0).normal(size=30)
    series = lfilter([1], [1, *-phi], shocks)
    past = np.column_stack([series[2:-1], series[1:-2], series[:-3]])
    errors = {r"\epsilon_t": series[3:], r"\epsilon_{t-k}": past}
    eq.holds(errors | {r"\phi_k": phi, "u_t": shocks[3:], "m": 3})


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    for name, key in {"h": "hat", "r": "rstandard", "cook": "cooks_distance"}.items():
        np.testing.assert_allclose(values[name], reference["stackloss"][key])
    np.testing.assert_allclose(values["rides_coef"], list(reference["bike_full"]["coef"].values()))
