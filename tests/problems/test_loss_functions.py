import numpy as np
from scipy import optimize

from tests.problems.marking import solves


@solves("loss-functions")
def test_one_number(y, tau):
    grid = np.arange(min(y), max(y) + 1)
    u = y - grid[:, None]
    sad, pinball = abs(u).sum(axis=1), np.maximum(tau * u, (tau - 1) * u).sum(axis=1)
    assert np.isclose(pinball, pinball.min()).sum() == 1
    return {
        "squared": optimize.minimize_scalar(lambda m: ((y - m) ** 2).sum()).x,
        "absolute": grid[sad.argmin()],
        "sad": sad.min(),
        "quantile": grid[pinball.argmin()],
    }


@solves("loss-functions")
def test_score_a_line(x, y, b0, b1, k, other_sse, other_sad):
    sizes = abs(y - np.polyval([b1, b0], x))
    sse, sad = np.linalg.norm(sizes) ** 2, np.linalg.norm(sizes, 1)
    capped = np.minimum(sizes, k)
    return {
        "sse": sse,
        "sad": sad,
        "total": (capped * (sizes - capped / 2)).sum(),
        "winners": ("a" if sse < other_sse else "b") + ("a" if sad < other_sad else "b"),
    }


@solves("loss-functions")
def test_bakery(short, spare, taus, intercepts, slopes, orders, days):
    # With demand uniform from 0 to 1, the best amount to bake is its own quantile level.
    taus = np.array(taus)
    expected_cost = short * (1 - taus) ** 2 / 2 + spare * taus**2 / 2
    best = expected_cost.argmin()
    assert np.isclose(short * (1 - taus[best]), spare * taus[best])
    return {
        "tau": taus[best],
        "bake": intercepts[best] + slopes[best] * orders,
        "sold_out": days - days * taus[best],
    }
