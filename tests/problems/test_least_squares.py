import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("least-squares")
def test_line(x, y, shop):
    fit = stats.linregress(x, y)
    residual = y[shop] - fit.intercept - fit.slope * x[shop]
    return {"slope": fit.slope, "intercept": fit.intercept, "residual": residual}


@solves("least-squares")
def test_sums(n, sum_x, sum_y, sum_xx, sum_xy, sum_yy):
    coef = np.linalg.solve([[n, sum_x], [sum_x, sum_xx]], [sum_y, sum_xy])
    sse = sum_yy - coef @ [sum_y, sum_xy]
    r = (n * sum_xy - sum_x * sum_y) / np.sqrt((n * sum_xx - sum_x**2) * (n * sum_yy - sum_y**2))
    return {"slope": coef[1], "sse": sse, "r2": r**2, "r": r}


@solves("least-squares")
def test_read_the_line(b0, b1, sst, sse, low, high, x_mean, gap, new):
    line = np.polynomial.Polynomial([b0, b1])
    return {
        "y_mean": line(x_mean),
        "difference": line(low + gap) - line(low),
        "r2": (sst - sse) / sst,
        "trust": "inside" if low <= new <= high else "outside",
    }
