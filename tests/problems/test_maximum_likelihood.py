import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("maximum-likelihood")
def test_two_lines(x, y, a0, a1, b0, b1, variance):
    x, y = np.array([x, y])
    a, b = (stats.norm(c0 + c1 * x, np.sqrt(variance)).pdf(y) for c0, c1 in [(a0, a1), (b0, b1)])
    return {
        "sse": np.linalg.norm(y - a0 - a1 * x) ** 2,
        "loglik": np.log(a.prod()),
        "ratio": b.prod() / a.prod(),
    }


@solves("maximum-likelihood")
def test_from_summary(n, s, r2):
    def best(total):
        """The variance and log-likelihood of n residuals with this sum of squares."""
        residuals = np.full(n, np.sqrt(total / n))
        _, scale = stats.norm.fit(residuals, floc=0)
        return scale**2, stats.norm.logpdf(residuals, 0, scale).sum()

    sse = s**2 * (n - 2)
    variance, loglik = best(sse)
    return {"variance": variance, "loglik": loglik, "gain": loglik - best(sse / (1 - r2))[1]}


@solves("maximum-likelihood")
def test_too_small(n, sigma, percent):
    sizes = np.arange(3, 200)
    close = stats.chi2.mean(sizes - 2) / sizes >= 1 - percent / 100
    sse = stats.chi2.mean(n - 2, scale=sigma**2)
    return {"sse": sse, "bias": sse / n - sigma**2, "needed": sizes[close][0]}
