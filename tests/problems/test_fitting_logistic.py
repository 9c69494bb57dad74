import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("fitting-logistic")
def test_likelihood(x, y, b0, b1, intact):
    outcomes = stats.bernoulli.pmf(y, stats.logistic.cdf(b0 + b1 * np.array(x)))
    return {
        "observed": outcomes[intact],
        "loglik": np.log(outcomes.prod()),
        "loss": -np.log(stats.gmean(outcomes)),
        "better": "guess" if outcomes.prod() > 1 / 16 else "zero",
    }


@solves("fitting-logistic")
def test_newton_step(seeds, sprouted):
    """Differentiate the likelihood numerically. The first step is least squares on 4y - 2."""
    x, h = np.repeat([0, 1, 2], seeds), 1e-3
    y = np.concatenate([np.arange(m) < k for m, k in zip(seeds, sprouted, strict=True)])
    chances = stats.logistic.cdf(np.outer([-h, 0, h], x))
    left, middle, right = stats.bernoulli.logpmf(y, chances).sum(axis=1)
    return {
        "score": (right - left) / (2 * h),
        "information": (2 * middle - left - right) / h**2,
        "slope": np.polyfit(x, 4 * y - 2, 1)[0],
    }


@solves("fitting-logistic")
def test_wald(b1, se1, more):
    ratio = stats.lognorm(more * se1, scale=np.exp(b1) ** more)
    return {
        "z": stats.norm.isf(ratio.cdf(1)),
        "ratio": ratio.median(),
        "lower": ratio.ppf(0.025),
        "verdict": "reject" if ratio.cdf(1) < 0.025 else "retain",
    }
