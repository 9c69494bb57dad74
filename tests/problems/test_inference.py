import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("inference")
def test_slope_test(n, sxx, sse, b1, claimed):
    se = np.sqrt(sse / ((n - 2) * sxx))
    low, high = stats.t.interval(0.95, n - 2, b1, se)
    return {
        "mse": se**2 * sxx,
        "se": se,
        "t": (b1 - claimed) / se,
        "verdict": "keep" if low < claimed < high else "reject",
    }


@solves("inference")
def test_anova(n, mse, sst):
    r = -np.sqrt(1 - mse * (n - 2) / sst)
    t = r * np.sqrt((n - 2) / (1 - r**2))
    verdict = "reject" if 2 * stats.t.cdf(t, n - 2) < 0.05 else "keep"
    return {"ssr": r**2 * sst, "f": t**2, "t": t, "verdict": verdict}


@solves("inference")
def test_intervals(n, x_mean, sxx, s, b0, b1, se1, x0, star, one_day):
    assert abs(stats.t.sf(star, n - 2) - 0.025) < 1e-4
    moments = [[n, n * x_mean], [n * x_mean, sxx + n * x_mean**2]]
    row = np.array([1, x0])
    variance = s**2 * row @ np.linalg.solve(moments, row)
    return {
        "lower": b1 - star * se1,
        "mean_upper": row @ [b0, b1] + star * np.sqrt(variance),
        "day_upper": row @ [b0, b1] + star * np.sqrt(variance + s**2),
        "which": "prediction" if one_day else "confidence",
    }
