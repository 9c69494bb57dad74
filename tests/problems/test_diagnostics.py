import numpy as np
from scipy import stats

from tests.problems.marking import solves


def refit_without_first(design, e, sse):
    """The first row's leverage and deleted residual, the other rows' variance estimate, and the
    squared move of the fitted values, in data whose first residual is e and whose SSE is sse."""
    n, p = design.shape
    leftover = np.eye(n) - design @ np.linalg.pinv(design)
    own = leftover[0] / leftover[0, 0]
    other = leftover[1] - leftover[1, 0] * own
    y = e * own + other * np.sqrt((sse - e**2 * (own @ own)) / (other @ other))
    coef, (rest,), *_ = np.linalg.lstsq(design[1:], y[1:])
    moves = design @ coef
    return 1 - leftover[0, 0], y[0] - moves[0], rest / (n - 1 - p), moves @ moves


def column_with(n, first, sum_of_squares):
    """Values with mean zero and this first value and sum of squares."""
    base = np.append(first, np.full(n - 1, -first / (n - 1)))
    spread = np.append(0, np.linspace(-1, 1, n - 1))
    return base + spread * np.sqrt((sum_of_squares - base @ base) / (spread @ spread))


@solves("diagnostics")
def test_one_point(n, x_mean, sxx, s, x, e):
    design = np.column_stack([np.ones(n), x_mean + column_with(n, x - x_mean, sxx)])
    h, d, _, moved = refit_without_first(design, e, (n - 2) * s**2)
    r = d * np.sqrt(1 - h) / s
    names = {(True, True): "both", (True, False): "leverage", (False, True): "outlier"}
    flags = names.get((h > 4 / n, abs(r) > 2), "neither")
    return {"h": h, "r": r, "cook": moved / (2 * s**2), "flags": flags}


@solves("diagnostics")
def test_deletion(n, k, sse, e, h):
    line = np.column_stack([np.ones(n), column_with(n, np.sqrt(h - 1 / n), 1)])
    _, d, variance, _ = refit_without_first(line, e, sse)
    df = n - k - 2
    variance *= (n - 3) / df  # the line has the same leverage, but fewer columns
    t = d / np.sqrt(variance / (1 - h))
    verdict = "outlier" if 2 * n * stats.t.sf(t, df) < 0.05 else "unclear"
    return {"deleted": d, "s2": variance, "t": t, "verdict": verdict}


@solves("diagnostics")
def test_assumptions(n, k, r2_squares, sse, steps, dw_critical):
    lagged_products = (2 * sse - steps) / 2
    rho = lagged_products / sse
    rejected = stats.chi2.sf(n * r2_squares, k) < 0.05, rho > 1 - dw_critical / 2
    names = {(True, True): "both", (True, False): "variance", (False, True): "independence"}
    verdict = names.get(rejected, "neither")
    return {"bp": n * r2_squares, "dw": 2 * (1 - rho), "rho": rho, "verdict": verdict}
