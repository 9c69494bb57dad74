import numpy as np
import pytest
from scipy import stats

import regnotes as rn
from tests.problems.marking import solves


@solves("deviance")
def test_two_groups(n0, n1, k0, k1):
    table = [k0, n0 - k0, k1, n1 - k1]
    x, y = np.repeat([0, 0, 1, 1], table), np.repeat([1, 0, 1, 0], table)
    fit = rn.glm(x=x, y=y, family="binomial")
    test = stats.chi2_contingency(np.reshape(table, (2, 2)), False, "log-likelihood")
    return {
        "null": fit.null_deviance,
        "residual": fit.deviance,
        "statistic": test.statistic,
        "verdict": "reject" if test.pvalue < 0.05 else "retain",
    }


@solves("deviance")
def test_nested(n, levels, null, first, last):
    coefficients = 1 + 1 + (levels - 1)
    smaller_aic, aic = null - first + 2 * 2, last + 2 * coefficients
    fall = null - last - first
    adds = bool(stats.chi2.sf(fall, levels - 1) < 0.05), bool(aic < smaller_aic)
    verdicts = {(True, True): "both", (False, True): "aic", (False, False): "neither"}
    return {"df": n - coefficients, "fall": fall, "aic": aic, "verdict": verdicts[adds]}


@solves("deviance")
def test_goodness(m, dead, pi, parts, blank):
    dead = np.array(dead)
    gaps = 2 * (stats.binom.logpmf(dead, m, dead / m) - stats.binom.logpmf(dead, m, pi))
    assert parts == pytest.approx(gaps, abs=0.0051)
    total = gaps[blank] + sum(part for i, part in enumerate(parts) if i != blank)
    return {
        "expected": stats.binom.mean(m, pi[blank]),
        "part": gaps[blank],
        "deviance": total,
        "verdict": "fails" if stats.chi2.sf(total, 2) < 0.05 else "fits",
    }
