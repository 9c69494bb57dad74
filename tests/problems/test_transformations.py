import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("transformations")
def test_compare_powers(n, g, sse):
    # The likelihood with its Jacobian, and the sums of squares recovered from it
    powers, sse = np.array([0, 0.5, 1]), np.array(sse)
    loglik = -n * stats.norm(scale=np.sqrt(sse / n)).entropy() + (powers - 1) * n * np.log(g)
    scaled = sse[2] * np.exp(2 * (loglik[2] - loglik) / n)
    return {
        "for_log": scaled[0],
        "for_root": scaled[1],
        "best": ["log", "root", "plain"][loglik.argmax()],
        "gain": loglik[0] - loglik[2],
    }


@solves("transformations")
def test_back_from_logs(b0, b1, s, speed, se, t, df):
    assert abs(stats.t.sf(t, df) - 0.025) < 1e-4
    bill = stats.lognorm(s, scale=np.exp(b0) * np.exp(b1) ** speed)
    return {"median": bill.median(), "mean": bill.mean(), "upper": bill.median() * np.exp(se) ** t}


@solves("transformations")
def test_bend(n, knot, b0, b1, b2, se2, new):
    second_piece = np.polynomial.Polynomial([b0 - b2 * knot, b1 + b2])
    return {
        "later": second_piece(new + 1) - second_piece(new),
        "fitted": second_piece(new),
        "t": b2 / se2,
        "verdict": "bends" if stats.f.sf((b2 / se2) ** 2, 1, n - 3) < 0.05 else "unclear",
    }
