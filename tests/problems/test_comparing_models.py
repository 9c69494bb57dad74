import numpy as np
import pytest
from scipy import stats

from tests.problems.marking import solves


@solves("comparing-models")
def test_partial_f(n, k, levels, reduced, full, critical):
    df_reduced, df_full = n - 1 - k, n - 1 - k - (levels - 1)
    q = df_reduced - df_full
    assert stats.f.sf(critical, q, df_full) == pytest.approx(0.05, abs=0.001)
    share = 1 - full / reduced
    return {
        "numerator": q,
        "denominator": df_full,
        "f": share / (1 - share) * df_full / q,
        "verdict": "needed" if stats.beta.sf(share, q / 2, df_full / 2) < 0.05 else "unclear",
    }


@solves("comparing-models")
def test_criteria(n, sizes, sse):
    sigma = np.sqrt(np.array(sse) / n)
    deviance = -2 * n * stats.norm.logpdf(sigma, scale=sigma)  # every residual has size sigma
    aic, bic = (deviance + penalty * (np.array(sizes) + 1) for penalty in (2, np.log(n)))
    return {
        "aic": aic[2] - aic[0],
        "bic": bic[2] - bic[0],
        "by_aic": "abc"[aic.argmin()],
        "by_bic": "abc"[bic.argmin()],
    }


@solves("comparing-models")
def test_inflation(n, b, s, sjj, r2_other):
    r = np.sqrt(r2_other / 2)  # with each of two uncorrelated variables
    inverse = np.linalg.inv(sjj * np.array([[1, r, r], [r, 1, 0], [r, 0, 1]]))
    vif, se = sjj * inverse[0, 0], s * np.sqrt(inverse[0, 0])
    verdict = "significant" if 2 * stats.t.sf(b / se, n - 4) < 0.05 else "hidden"
    return {"vif": vif, "se": se, "t_apart": b / se * np.sqrt(vif), "verdict": verdict}
