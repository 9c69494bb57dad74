import numpy as np
from scipy import optimize, stats

from tests.problems.marking import solves


@solves("why-least-squares")
def test_rival(x, variance, first, last, divisor):
    design = np.column_stack([np.ones(4), x])
    own = variance * np.linalg.inv(design.T @ design)[1, 1]
    other = variance * np.sum(np.linalg.inv(design[[first, last]])[1] ** 2)
    unbiased = np.allclose(np.array([-1, -1, 1, 1]) / divisor @ design, [0, 1])
    return {
        "least_squares": own,
        "two_points": other,
        "efficiency": own / other,
        "verdict": "unbiased" if unbiased else "biased",
    }


@solves("why-least-squares")
def test_information(n, total, usual):
    def loglik(rate):
        return stats.poisson.logpmf(total, n * rate)

    mle = optimize.minimize_scalar(lambda rate: -loglik(rate), bounds=(0.1, 20)).x
    step = 1e-3
    curvature = (2 * loglik(mle) - loglik(mle - step) - loglik(mle + step)) / step**2
    return {
        "estimate": mle,
        "se": curvature**-0.5,
        "wald": (mle - usual) * curvature**0.5,
        "ratio": 2 * (loglik(mle) - loglik(usual)),
    }


@solves("why-least-squares")
def test_three_tests(n, sse, sst):
    x, noise = np.linalg.qr(np.vander(np.linspace(-1, 1, n), 3, increasing=True))[0].T[1:]
    residuals = noise * np.sqrt(sse)
    y = x * np.sqrt(sst - sse) + residuals
    fit = stats.linregress(x, y)
    wald = fit.slope / residuals.std()
    line, flat = (stats.norm.logpdf(e, 0, e.std()).sum() for e in (residuals, y))
    ratio = 2 * (line - flat)
    p_values = [2 * stats.norm.sf(wald), stats.chi2.sf(ratio, 1), fit.pvalue]
    rejecting = "".join(name for name, p in zip("WLt", p_values, strict=True) if p < 0.05)
    verdict = {"": "none", "W": "wald", "WL": "two", "WLt": "all"}[rejecting]
    return {"t": fit.slope / fit.stderr, "wald": wald, "ratio": ratio, "verdict": verdict}
