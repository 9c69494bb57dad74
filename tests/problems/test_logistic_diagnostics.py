import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("logistic-diagnostics")
def test_hosmer(g, size, observed, expected, which):
    cells = [np.r_[events, size - np.array(events)] for events in (observed, expected)]
    test = stats.chisquare(*cells)
    outcomes = np.repeat([1, 0], [observed[which], size - observed[which]])
    return {
        "residual": np.mean(outcomes - expected[which] / size),
        "statistic": test.statistic,
        "verdict": "reject" if stats.chi2.sf(test.statistic, g - 2) < 0.05 else "keep",
    }


@solves("logistic-diagnostics")
def test_one_borrower(b0, b1, x, y, hat):
    outcome = stats.bernoulli(stats.logistic.cdf(b0 + b1 * x))
    pearson = (y - outcome.mean()) / outcome.std()
    standardised = pearson / np.sqrt(1 - hat)
    return {
        "pearson": pearson,
        "deviance": np.copysign(np.sqrt(-2 * outcome.logpmf(y)), pearson),
        "cook": standardised**2 * hat / (2 * (1 - hat)),
    }


@solves("logistic-diagnostics")
def test_tanks(n, slope, se, pearson):
    variance = se**2 * pearson / (n - 2)
    pvalue = stats.f.sf(slope**2 / variance, 1, n - 2)
    return {
        "dispersion": variance / se**2,
        "corrected": np.sqrt(variance),
        "verdict": "reject" if pvalue < 0.05 else "keep",
    }
