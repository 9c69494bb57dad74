import numpy as np
from scipy import stats

import regnotes as rn
from tests.problems.marking import solves


@solves("conditional-density")
def test_smoother(x, y, at, h, parcel):
    near, flat = (rn.conditional_density(x=x, y=y, at=[at], bandwidth=b) for b in (h, 1e7))
    return {
        "weight": stats.norm.pdf(x[parcel], at, h) / stats.norm.pdf(0, 0, h),
        "estimate": near.probability[0],
        "limit": flat.probability[0],
    }


@solves("conditional-density")
def test_bayes(n, n1, s, q1, q3, f1, f0, rare):
    """The logit at x is the overall logit plus the logarithm of the densities' ratio."""
    chance, elsewhere = stats.logistic.cdf(stats.logistic.ppf([n1 / n, rare]) + np.log(f1 / f0))
    bandwidth = min(0.9 * s, 0.9 * (q3 - q1) / 1.34) / n ** (1 / 5)
    return {"bandwidth": bandwidth, "chance": chance, "elsewhere": elsewhere}


@solves("conditional-density")
def test_small_trial(a, b, c, d):
    x, y = np.repeat([0, 0, 1, 1], [a, b, c, d]), np.repeat([1, 0, 1, 0], [a, b, c, d])
    gap = x[y == 1].min() - x[y == 0].max()
    firth = rn.glm(x=x, y=y, family="binomial", method="firth")
    return {
        "kind": {-1: "none", 0: "quasi", 1: "complete"}[gap],
        "chance": firth.fitted.iloc[-1],
        "slope": firth.coef.iloc[1],
    }
