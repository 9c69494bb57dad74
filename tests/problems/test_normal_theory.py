import numpy as np
import pytest
from scipy import optimize, stats

from tests.problems.marking import solves


@solves("normal-theory")
def test_rotation(y):
    line = stats.linregress([1, 2, 3, 4], y)
    sst = 4 * np.var(y)
    return {
        "ssr": line.rvalue**2 * sst,
        "sse": (1 - line.rvalue**2) * sst,
        "f": (line.slope / line.stderr) ** 2,
        "verdict": "reject" if line.pvalue < 0.05 else "keep",
    }


@solves("normal-theory")
def test_variance_interval(n, k, sse, low, high, claim):
    law = stats.chi2(n - k - 1)
    assert (low, high) == pytest.approx(law.interval(0.95), abs=0.005)
    lower, upper = (optimize.brentq(lambda s, q: sse / s**2 - q, 0.1, 99, q) for q in (high, low))
    return {
        "s2": sse / law.mean(),
        "lower": lower,
        "upper": upper,
        "verdict": "keep" if 0.025 < law.cdf(sse / claim**2) < 0.975 else "reject",
    }


@solves("normal-theory")
def test_two_coefficients(n, b1, b2, v1, v2, cov):
    a = np.array([1, -1])
    se = np.linalg.norm(a @ np.linalg.cholesky([[v1, cov], [cov, v2]]))
    t = a @ [b1, b2] / se
    verdict = "reject" if stats.f.sf(t**2, 1, n - 3) < 0.05 else "keep"
    return {"se": se, "t": t, "df": n - 3, "verdict": verdict}
