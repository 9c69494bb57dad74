import numpy as np
from scipy import stats

from tests.problems.marking import solves

CURVE = stats.logistic


@solves("effects")
def test_average(slope, sizes, pi):
    """Give every customer a slightly larger discount, and see how far the probability moves."""
    rates = (CURVE.cdf(CURVE.ppf(pi) + slope * 1e-6) - pi) / 1e-6
    return {
        "steepest": ["first", "second", "third"][rates.argmax()],
        "largest": rates.max(),
        "points": 100 * np.repeat(rates, sizes).mean(),
    }


@solves("effects")
def test_delta(b0, b1, v00, v01, v11, x):
    row, beta, covariance = np.array([1, x]), np.array([b0, b1]), np.array([[v00, v01], [v01, v11]])
    chance, logit_se = CURVE.cdf(row @ beta), np.linalg.norm(row @ np.linalg.cholesky(covariance))
    gradient = (CURVE.cdf((beta + 1e-7 * np.eye(2)) @ row) - chance) / 1e-7
    return {
        "chance": chance,
        "logit_se": logit_se,
        "chance_se": np.sqrt(gradient @ covariance @ gradient),
        "upper": CURVE.cdf(stats.norm.ppf(0.975, row @ beta, logit_se)),
    }


@solves("effects")
def test_two_scales(b0, b1, b2, b3):
    z, x = np.indices((2, 2))
    chances = CURVE.cdf(b0 + b1 * x + b2 * z + b3 * x * z)
    odds = chances / (1 - chances)
    ratios, (new, returning) = odds[:, 1] / odds[:, 0], 100 * np.diff(chances).ravel()
    verdicts = {
        (True, True): "both_larger",
        (True, False): "ratio_larger",
        (False, True): "difference_larger",
        (False, False): "both_smaller",
    }
    verdict = verdicts[ratios[1] > ratios[0], returning > new]
    return {"ratio": ratios[1], "new": new, "returning": returning, "verdict": verdict}
