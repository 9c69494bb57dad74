import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("weighted-least-squares")
def test_group_means(x, y, w):
    fit = stats.linregress(np.repeat(x, w), np.repeat(y, w))
    return {"mean": np.repeat(x, w).mean(), "slope": fit.slope, "intercept": fit.intercept}


@solves("weighted-least-squares")
def test_three_labs(readings, sds):
    sds = np.array(sds)
    constants = np.linalg.pinv(1 / sds[:, None])[0] / sds
    return {
        "estimate": constants @ readings,
        "sd": np.linalg.norm(constants * sds),
        "plain": np.linalg.norm(sds / 3),
    }


@solves("weighted-least-squares")
def test_which_error(rows, total, sxx, sse, story):
    def slope_se(n):
        """From n unweighted points with these sums of squares."""
        x, noise = np.linalg.qr(np.vander(np.linspace(-1, 1, n), 3, increasing=True))[0].T[1:]
        return stats.linregress(x * np.sqrt(sxx), noise * np.sqrt(sse)).stderr

    return {"as_precision": slope_se(rows), "as_frequency": slope_se(total), "kind": story}
