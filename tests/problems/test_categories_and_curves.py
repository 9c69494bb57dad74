import numpy as np
from scipy import optimize

from tests.problems.marking import solves


@solves("categories-and-curves")
def test_dummies(sizes, means, s):
    firm = np.repeat([0, 1, 2], sizes)
    times = np.repeat(means, sizes)
    from_a, from_b = (np.column_stack([firm >= 0, firm == k, firm == 2]) for k in (1, 0))
    weights = np.linalg.pinv(from_b.astype(float))[2]
    se = s * np.linalg.norm(weights)
    return {
        "coefficient": np.linalg.lstsq(from_a.astype(float), times)[0][2],
        "rebased": weights @ times,
        "se": se,
        "t": weights @ times / se,
    }


@solves("categories-and-curves")
def test_interaction(b0, b1, b2, b3, years, centre):
    def salary(x, d):
        return b0 + b1 * x + b2 * d + b3 * x * d

    x, d = np.array([0, 9, 0, 9]), np.array([0, 0, 1, 1])
    centred = np.column_stack([np.ones(4), x - centre, d, (x - centre) * d])
    return {
        "slope": salary(1, 1) - salary(0, 1),
        "fitted": salary(years, 1),
        "centred": np.linalg.solve(centred, salary(x, d))[2],
        "crossing": optimize.brentq(lambda x: salary(x, 1) - salary(x, 0), 0, 40),
    }


@solves("categories-and-curves")
def test_logs_and_squares(b0, b1, b2, b3, b4, rise):
    def visitors(x=15, z=5, d=0):
        return np.exp(b0 + b1 * x + b2 * x**2 + b3 * np.log(z) + b4 * d)

    return {
        "weekend": 100 * visitors(d=1) / visitors() - 100,
        "price": 100 - 100 * visitors(z=5 + 5 * rise / 100) / visitors(),
        "peak": optimize.minimize_scalar(lambda x: -visitors(x), bounds=(0, 40)).x,
    }
