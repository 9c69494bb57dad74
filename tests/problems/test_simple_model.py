import numpy as np
from scipy import optimize, stats

from tests.problems.marking import solves


@solves("simple-model")
def test_delivery(b0, b1, variance, km, promised):
    time = stats.norm(b0 + b1 * km, np.sqrt(variance))
    return {
        "mean": time.mean(),
        "upper": time.mean() + time.std() * round(stats.norm.ppf(0.975), 2),
        "late": round(time.sf(promised), 4),
    }


@solves("simple-model")
def test_two_lines(true0, true1, b0, b1, x, y):
    def residuals(last):
        heights = np.append(y[:3], last)
        return heights - np.polyval([b1, b0], x)

    last = optimize.brentq(lambda height: residuals(height).sum(), 0, 100)
    assert np.allclose(np.polyfit(x, np.append(y[:3], last), 1), [b1, b0])
    return {
        "error": y[0] - true0 - true1 * x[0],
        "residual": residuals(last)[0],
        "last_residual": residuals(last)[3],
        "last_error": last - true0 - true1 * x[3],
    }


@solves("simple-model")
def test_tutoring(b1, first_mean, second_mean, first_sd, second_sd, before, after):
    r = b1 * first_sd / second_sd
    assert 0 < r < 1
    z = r * (before - first_mean) / first_sd
    expected = second_mean + z * second_sd
    return {"expected": expected, "second_z": z, "beyond": after - expected}
