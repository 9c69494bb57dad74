"""Quantile refits that are made together give what separate fits do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from regnotes.solvers.fast.many_quantiles import many_quantiles

RNG = np.random.default_rng(0)
N = 41
DESIGNS = {
    "grid": np.arange(N),
    "powers": RNG.uniform(100, 101, (N, 1)) ** [1, 2],
    "dummies": np.eye(3)[np.arange(N) % 3, 1:],
    "skewed": RNG.lognormal(0, 3, (N, 4)),
}
RESPONSES = np.vstack(
    [
        RNG.standard_cauchy((56, N)),
        RNG.integers(3, size=(16, N)),
        RNG.normal(size=(6, N)) + np.where(np.arange(N) % 40, 0, 1e12),
        RNG.normal(size=(3, N)) * 1e-100,
        np.ones(N),
    ]
)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("tau", "weights"), [(0.5, None), (0.1, RNG.exponential(size=N))])
def test_refits_are_separate_fits_with_ties_and_outliers_too(design, tau, weights):
    fits = [rn.rq(x=DESIGNS[design], y=y, tau=tau, weights=weights) for y in RESPONSES]
    for coef, fit in zip(fits[0].refit(RESPONSES).coef.to_numpy(), fits, strict=True):
        assert_allclose(coef, fit.coef, atol=1e-9 * (fit.coef.abs().max() or 1))


def test_responses_without_ties_are_all_fitted_together():
    x, responses = np.random.default_rng(1).normal(size=(2, 90, 90))
    assert np.isfinite(many_quantiles(rn.rq(x=x[:, :2], y=x[0])._basis, responses, 0.3)).all()
