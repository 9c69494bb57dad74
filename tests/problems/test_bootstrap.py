import statistics

import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("bootstrap")
def test_resample(x, y, estimate, others, cases):
    assert abs(np.polyfit(x, y, 1)[0] - estimate) < 0.00501
    slope = np.polyfit(x, y, 1, w=np.sqrt(np.bincount(cases, minlength=6)[1:]))[0]
    slopes = [float(value) for value in [*others, slope]]
    return {
        "slope": slope,
        "bias": statistics.mean(slopes) - estimate,
        "se": statistics.stdev(slopes),
    }


@solves("bootstrap")
def test_three_intervals(estimate, B, se, level, z, positions, values):
    assert abs(2 * stats.norm.cdf(z) - 1 - level / 100) < 1e-4
    at = dict(zip(positions, values, strict=True))
    outside = (B + 1) * (100 - level) // 200
    errors = np.array([at[outside], at[B + 1 - outside]]) - estimate
    return {
        "normal": estimate - z * se,
        "percentile": at[outside],
        "basic": min(estimate - errors),
        "tail": "right" if errors.sum() > 0 else "left",
    }


@solves("bootstrap")
def test_permutation(treated, control, B, k):
    test = stats.permutation_test(
        (treated, control), lambda a, b, axis: a.sum(axis) - b.sum(axis), n_resamples=np.inf
    )
    observed_and_shuffles = np.r_[1, np.ones(k), np.zeros(B - k)]
    return {
        "slope": stats.linregress([1, 1, 1, 0, 0, 0], np.r_[treated, control]).slope,
        "exact": test.pvalue,
        "sampled": observed_and_shuffles.mean(),
    }
