"""`polr` and `multinom` on extreme data: the maximum is found, or else there is none."""

from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from tests.package.test_multinom_polr import has_no_maximum, sample


def extreme(seed):
    """Strong effects of long-tailed, badly scaled columns, with rare levels and a rare group."""
    rng = np.random.default_rng(seed)
    n, p = rng.choice([25, 80]), rng.integers(1, 3)
    x = rng.standard_cauchy((n, p)) ** 3 if seed % 2 else np.exp(4 * rng.normal(size=(n, p)))
    latent = x @ rng.normal(size=p) * rng.choice([0.3, 2, 8]) + rng.logistic(size=n)
    y = np.digitize(latent, np.quantile(latent, np.sort(rng.uniform(0.02, 0.98, 3))))
    group = [np.arange(n) >= 4] if seed % 3 == 0 else []
    weights = np.exp(2 * rng.normal(size=n)) if seed % 5 == 0 else np.ones(n)
    return np.column_stack([x * 10.0 ** rng.integers(-5, 6, p), *group]), y, weights


def imbalance(fit):
    """For each parameter of `polr`, its score over the sum of the sizes of that score's terms.

    It is worked out in decimals, which do not underflow.
    """
    decimals, design = np.vectorize(Decimal, otypes=[object]), fit.design
    x, coef = decimals(design.x[:, 1:]), decimals(fit.coef.to_numpy())
    p, terms = x.shape[1], [[] for _ in coef]
    cuts = [Decimal("-inf"), *coef[p:], Decimal("inf")]
    with localcontext(Emin=MIN_EMIN, Emax=MAX_EMAX):
        for row, k, w in zip(x, design.y.astype(int), decimals(design.weights), strict=True):
            eta, inside = row @ coef[:p], w / ((cuts[k + 1] - cuts[k]).exp() - 1)
            below, above = w / (1 + (eta - cuts[k]).exp()), w / (1 + (cuts[k + 1] - eta).exp())
            for j, value in enumerate(row):
                terms[j] += [value * below, -value * above]
            if k > 0:
                terms[p + k - 1] += [-below, -inside]
            if p + k < len(coef):
                terms[p + k] += [above, inside]
        return [float(abs(sum(each)) / sum(map(abs, each))) for each in terms]


def test_polr_finds_every_maximum_and_names_every_separation():
    flat = separated = 0
    for seed in range(60):
        x, y, weights = extreme(seed)
        try:
            fit = rn.polr(x=x, y=y, weights=weights)
        except rn.SeparationError:
            assert has_no_maximum(rn.polr, x / np.median(np.abs(x), axis=0), y), seed
            separated += 1
        else:
            assert max(imbalance(fit)) < 1e-5, seed
            flat += 1 if fit.se.max() > 1e50 else 0
    assert flat >= 3
    assert separated >= 3


@pytest.mark.parametrize("far", [300, 3000, 1e7])
@pytest.mark.parametrize("shift", [0, 1e5])
def test_a_cut_point_in_a_wide_gap(far, shift):
    data = sample(2, 60)
    x, y = data.x.to_numpy() + shift, data.y.to_numpy()
    rest, fit = rn.polr(x=x, y=y), rn.polr(x=[*x, shift + far], y=[*y, 5])
    assert_allclose(fit.tidy()[:-1], rest.tidy(), rtol=1e-5, atol=1e-9)
    # The pulls from below, A exp(−ζ), and from above, exp(ζ − η), are equal.
    slope, cut = rest.coef.iloc[0], rest.coef.iloc[-1]
    log_a = np.logaddexp.reduce(np.logaddexp(slope * x[y == 4], cut))
    eta = slope * (shift + far)
    assert fit.coef.iloc[-1] == pytest.approx((log_a + eta) / 2, rel=1e-7)
    log_se = (eta - log_a) / 4 - np.log(2) / 2
    assert np.log(fit.se.iloc[-1]) == pytest.approx(log_se if log_se < 200 else np.inf, rel=1e-6)
    assert "4|5" in str(fit.summary())
    assert_allclose(rn.effects(fit).iloc[:4, :2] * 61 / 60, rn.effects(rest).iloc[:, :2], 1e-5)
    limits = fit.confint()
    assert_allclose(limits[:-1], rest.confint(), rtol=1e-4)
    lower, upper = limits.iloc[-1]
    assert limits.lower.iloc[-2] < lower < fit.coef.iloc[-1] < eta < upper


@pytest.mark.parametrize(("model", "top"), [(rn.polr, 4), (rn.multinom, 2)])
def test_a_baseline_group_that_is_predicted_almost_perfectly(model, top):
    data = sample(2, 60).assign(g="common", y=lambda d: d.y.clip(upper=top))
    rest = model("y ~ x", data).tidy()
    data.loc[60, ["x", "y", "g"]], data.loc[61, ["x", "y", "g"]] = (-900, 1, "a"), (700, top, "a")
    slope = rest.index[rest.index.str.endswith("x")]
    assert_allclose(model("y ~ x + g", data).tidy().loc[slope], rest.loc[slope], rtol=1e-6)


def test_weights_are_frequencies_where_a_multinomial_is_flat():
    data = sample(2, 60).assign(g="common", y=lambda d: d.y.clip(upper=2))
    data.loc[60, ["x", "y", "g"]], data.loc[61, ["x", "y", "g"]] = (-900, 1, "a"), (700, 2, "a")
    counts = 1 + np.arange(62) % 3
    fit = rn.multinom("y ~ x + g", data, counts)
    assert fit._on_plateau
    assert_allclose(fit.coef, rn.multinom("y ~ x + g", data.iloc[data.index.repeat(counts)]).coef)
