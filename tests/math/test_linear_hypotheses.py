import numpy as np
import pandas as pd
from scipy import linalg, stats

import regnotes as rn
from tests.math.printed import Law, Whole, least_squares, linear_covariance, matrix_data

X, y = matrix_data(n=14, p=4)
n, p = X.shape
L, c = np.array([[0, 1, -1, 0], [1, 0, 2, 1]]), np.array([0.3, 1.5])
d = L @ least_squares(X, y) - c
V = linear_covariance(lambda response: L @ least_squares(X, response), np.ones(n))

# Four groups of three, in columns, at the values `doses` of x
groups = np.random.default_rng(1).normal([2, 5, 4, 9], 1, (3, 4))
doses, means = np.array([1, 2, 4, 7]), groups.mean(axis=0)
data = pd.DataFrame({"y": groups.T.ravel(), "x": np.repeat(doses, 3)})
free, line = rn.lm("y ~ factor(x)", data), rn.lm("y ~ x", data)
uneven = rn.lm("y ~ factor(x)", data.iloc[1:])
pair = {r"\bar y_j": groups[1:, 0].mean(), r"\bar y_l": means[1], "n_j": 2, "n_l": 3}
pair = {key: Whole(value) for key, value in pair.items()} | {"s": uneven.sigma}


def sse(design, response):
    return np.linalg.lstsq(design, response)[1].squeeze()


def restricted_sse(response, target):
    """Substitute the general solution of Lb = target into the model."""
    return sse(X @ linalg.null_space(L), (response.T - X @ np.linalg.pinv(L) @ target).T)


def test_eq_v(eq):
    eq.holds({"V": V, "L": L, "X": X})


def test_eq_f(eq):
    mse = sse(X, y) / (n - p)
    f = Law("F", 2, n - p, value=(restricted_sse(y, c) - sse(X, y)) / 2 / mse)
    eq.holds({"F": f, "d": d, "V": V, "q": 2, "s^2": mse, "n": n, "p": p})
    noise = np.random.default_rng(0).normal(size=(n, 20_000))
    null = (restricted_sse(noise, 0 * c) / sse(X, noise) - 1) * (n - p) / 2
    assert stats.kstest(null, stats.f(2, n - p).cdf).pvalue > 0.01


def test_eq_extra(eq):
    sums = {r"\mathrm{SSE}_0": restricted_sse(y, c), r"\mathrm{SSE}_1": sse(X, y)}
    eq.holds(sums | {"d": d, "V": V})


def test_eq_one_way(eq):
    sums = {r"\mathrm{SSR}": 12 * groups.var() - free.rss, r"\mathrm{SSE}": free.rss}
    sizes = {"n_j": np.full(4, 3), "y_{ij}": groups}
    eq.holds(sums | sizes | {r"\bar y_j": means, r"\bar y": groups.mean()})


def test_eq_pair(eq):
    eq.holds(pair | {"t": -uneven.statistic.iloc[1]})


def test_eq_bonferroni(eq):
    rng = np.random.default_rng(0)
    alarms = rng.normal(size=(5000, 1)) + rng.normal(size=(5000, 4)) > 2
    disjoint = alarms & (alarms.cumsum(axis=1) == 1)
    for events in (alarms, disjoint):
        union = {r"P(A_1 \cup \dots \cup A_m)": events.any(axis=1).mean()}
        eq.holds(union | {"P(A_j)": events.mean(axis=0), "m": 4})


def test_eq_range(eq):
    q = stats.studentized_range.isf(stats.tukey_hsd(*groups.T[1:3]).pvalue[0, 1], 2, 4)
    s = np.sqrt(groups[:, 1:3].var(axis=0, ddof=1).mean())
    ends = {r"\bar y_{\max}": means[1:3].max(), r"\bar y_{\min}": means[1:3].min()}
    eq.holds(ends | {"Q": q, "s": s, "r": 3})


def test_eq_tukey(eq):
    interval = stats.tukey_hsd(groups[1:, 0], *groups.T[1:]).confidence_interval()
    q = stats.studentized_range.ppf(0.95, 4, 7)
    eq.holds(pair | {"Q^*": q}, equals=[interval.low[0, 1], interval.high[0, 1]])


def test_eq_sequential(eq):
    columns = {"a": X[:, 1], "b": X[:, 2], "y": y}
    ab, ba = (rn.anova(rn.lm(f, columns))["sum_sq"] for f in ("y ~ a + b", "y ~ b + a"))
    eq.holds(
        {
            r"\mathrm{SSR}(A, B)": n * y.var() - sse(X[:, :3], y),
            r"\mathrm{SSR}(A)": ab["a"],
            r"\mathrm{SSR}(B \mid A)": ab["b"],
            r"\mathrm{SSR}(B)": ba["b"],
            r"\mathrm{SSR}(A \mid B)": ba["a"],
        }
    )


def test_eq_adjusted(eq):
    x = X[:12, 1] + 3
    fit = rn.lm("y ~ u + factor(x)", data.assign(u=x))
    eq.holds(
        {
            r"\bar y_j^{\mathrm{adj}}": fit.predict({"u": [x.mean()] * 4, "x": doses}).to_numpy(),
            r"\bar y_j": means,
            r"\hat\beta_1": fit.coef["u"],
            r"\bar x_j": x.reshape(4, 3).mean(axis=1),
            r"\bar x": x.mean(),
        }
    )


def test_eq_lack(eq):
    heights = {r"\bar y_j": means, r"\hat y_j": line.predict({"x": doses}).to_numpy()}
    eq.holds(heights | {r"\mathrm{SSE}": line.rss, "y_{ij}": groups, "n_j": np.full(4, 3)})


def test_eq_lack_f(eq):
    f = Law("F", 2, 8, value=rn.anova(line, free)["statistic"].iloc[1])
    sums = {r"\mathrm{SSLF}": np.sum((free.fitted - line.fitted) ** 2), r"\mathrm{SSPE}": free.rss}
    eq.holds(sums | {"F": f, "k": 4, "n": 12})
