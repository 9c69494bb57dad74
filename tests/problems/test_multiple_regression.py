import numpy as np
import pytest
from scipy import optimize, stats

from tests.problems.marking import solves


@solves("multiple-regression")
def test_normal_equations(n, a, b, c, total, u, v, sse):
    inverse = np.linalg.inv([[n, 0, 0], [0, a, c], [0, c, b]])
    _, first, second = inverse @ [total, u, v]
    return {"first": first, "second": second, "se": np.sqrt(sse / (n - 3) * inverse[1, 1])}


@solves("multiple-regression")
def test_anova_table(n, k, mse, sst, critical):
    df = n - k - 1
    assert critical == pytest.approx(stats.f.isf(0.05, k, df), abs=0.005)
    r2 = 1 - mse * df / sst
    f = r2 / (1 - r2) * df / k
    return {
        "ssr": r2 * sst,
        "f": f,
        "adjusted": 1 - (1 - r2) * (n - 1) / df,
        "verdict": "some" if stats.f.sf(f, k, df) < 0.05 else "unclear",
    }


@solves("multiple-regression")
def test_read_the_plane(n, b0, b1, b2, se1, s, t, h0, area, age, delta):
    assert stats.t.cdf(t, n - 3) == pytest.approx(0.975, abs=1e-4)
    areas = np.array([50.0, 70, 90])
    ages = 3 + delta * areas + [1, -2, 1]
    return {
        "lower": optimize.brentq(lambda b: (b1 - b) / se1 - t, -5, 5),
        "upper": np.dot([b0, b1, b2], [1, area, age]) + t * np.hypot(s, s * np.sqrt(h0)),
        "alone": stats.linregress(areas, b0 + b1 * areas + b2 * ages).slope,
    }
