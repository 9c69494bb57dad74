import numpy as np
import pytest
from scipy import stats

from tests.problems.marking import solves


@solves("linear-hypotheses")
def test_one_way(r, means, variances, q):
    df = 3 * (r - 1)
    assert stats.studentized_range.cdf(q, 3, df) == pytest.approx(0.95, abs=1e-4)
    shape = stats.zscore(np.arange(r), ddof=1)
    groups = np.array(means)[:, None] + np.outer(np.sqrt(variances), shape)
    within = r * groups.var(axis=1).sum()
    margin = q / np.sqrt(2) * np.sqrt(within / df * (1 / r + 1 / r))
    significant = np.count_nonzero(np.subtract.outer(means, means) > margin)
    return {
        "between": groups.size * groups.var() - within,
        "f": stats.f_oneway(*groups).statistic,
        "margin": margin,
        "pairs": ["none", "one", "two", "three"][significant],
    }


@solves("linear-hypotheses")
def test_two_way(a, b, r, ssa, ssb, sse, sst):
    n = a * b * r
    df_additive, df_cells = n - 1 - (a - 1) - (b - 1), n - a * b
    sse_additive, mse = sst - ssa - ssb, sse / df_cells
    f = (sse_additive - sse) / (df_additive - df_cells) / mse
    significant = stats.f.sf(f, df_additive - df_cells, df_cells) < 0.05
    return {
        "residual_df": df_cells,
        "f_ab": f,
        "f_b": ssb / mse / (b - 1),
        "verdict": "within" if significant else "main",
    }


@solves("linear-hypotheses")
def test_sequential(n, first, second, sse, alone):
    sst = first + second + sse
    without_first = sst - alone
    f = (without_first / sse - 1) * (n - 3)
    return {
        "overall": (sst / sse - 1) * (n - 3) / 2,
        "type_two": without_first - sse,
        "f": f,
        "verdict": "needed" if 2 * stats.t.sf(np.sqrt(f), n - 3) < 0.05 else "unclear",
    }
