import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("causal-claims")
def test_like_with_like(took, skipped, n_took, n_skipped):
    # One row for each student, with both potential outcomes
    sizes = np.r_[n_took, n_skipped]
    high, x = np.repeat([0, 1, 0, 1], sizes), np.repeat([1, 1, 0, 0], sizes)
    y1, y0 = np.take(took, high), np.take(skipped, high)
    return {
        "crude": stats.linregress(x, np.where(x, y1, y0)).slope,
        "att": (y1 - y0)[x == 1].mean(),
        "bias": stats.linregress(x, y0).slope,
        "ate": (y1 - y0).mean(),
    }


@solves("causal-claims")
def test_which_slope(story, b0, adjusted, b, a0, a, hours):
    # Data on which least squares gives exactly the two equations
    x = np.array([0, 0, 1, 1])
    z = a0 + a * x + np.array([1, -1, 1, -1])
    y = b0 + adjusted * x + b * z
    alone = stats.linregress(x, y).slope
    controls = [z] if story == "confounder" else []
    coef = np.linalg.lstsq(np.column_stack([x, np.ones(4), *controls]), y)[0]
    return {"simple": alone, "role": story, "effect": hours * coef[0]}


@solves("causal-claims")
def test_moderation(b1, se1, b3, se3, cov, age):
    weights = np.array([1, age - 50])
    root = np.linalg.cholesky([[se1**2, cov], [cov, se3**2]])
    return {
        "slope": weights @ [b1, b3],
        "se": np.linalg.norm(weights @ root),
        "verdict": "varies" if 2 * stats.norm.sf(abs(b3) / se3) < 0.05 else "unclear",
    }
