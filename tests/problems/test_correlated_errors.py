from functools import cache

import numpy as np
from scipy import linalg, stats

from tests.problems.marking import solves

DIFFERENCES = np.diff(np.eye(8), axis=0)


@cache
def simulated_bounds():
    """The 5% points of DW for the two extreme designs with an intercept and one variable."""
    roots = np.linalg.eigvalsh(DIFFERENCES.T @ DIFFERENCES)[1:]
    shares = np.random.default_rng(1).dirichlet(np.full(6, 0.5), 200_000)
    return [np.quantile(shares @ kept, 0.05) for kept in (roots[:-1], roots[1:])]


@solves("correlated-errors")
def test_durbin_watson(e, d_lower, d_upper):
    assert sum(e) == 0 and np.allclose([d_lower, d_upper], simulated_bounds(), atol=0.01)
    dw = (np.linalg.norm(DIFFERENCES @ e) / np.linalg.norm(e)) ** 2
    verdict = ["reject", "inconclusive", "keep"][np.searchsorted([d_lower, d_upper], dw)]
    return {"dw": dw, "rho": (2 - dw) / 2, "verdict": verdict}


@solves("correlated-errors")
def test_cochrane_orcutt(rho, x, y):
    star = (np.eye(5) - rho * np.eye(5, k=-1))[1:]
    coef = np.linalg.lstsq(star @ np.column_stack([np.ones(5), x]), star @ y)[0]
    return {"blank": star[-1] @ y, "slope": coef[1], "intercept": coef[0]}


@solves("correlated-errors")
def test_design_effect(classes, size, b, se, icc):
    # One class from each arm has the design effect of the whole balanced study.
    within = np.full((size, size), icc) + (1 - icc) * np.eye(size)
    contrast = np.repeat([1, -1], size)
    deff = contrast @ linalg.block_diag(within, within) @ contrast / (contrast @ contrast)
    corrected = np.sqrt(deff * se**2)
    significant = 2 * stats.t.sf(b / corrected, classes - 1) < 0.05
    return {
        "deff": deff,
        "worth": classes * size / deff,
        "corrected": corrected,
        "verdict": "significant" if significant else "unclear",
    }
