"""The least-squares lasso, followed from one bend of its path to the next.

Between bends the coefficients are straight lines in λ (Efron, Hastie, Johnstone and Tibshirani,
2004). At a bend one column enters or leaves, which is one sweep of Z'Z.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas

from regnotes.arrays import Array

ROUNDING = 1e-9  # in a column's slope, as a share of the penalty
DEPENDENT = 1e-7  # a column with less of its variance left is a mix of those that are in


def lasso_by_bends(z: Array, y: Array, penalties: Array) -> Array:
    """The rows of the lasso's path, up to the first that is not plainly the only minimum."""
    path, done, ahead = np.zeros((len(penalties), z.shape[1])), 0, [*penalties.tolist(), -1]
    with np.errstate(all="ignore"):  # whatever is not finite fails the check below
        for end, level, rate, signs in _lines(z, y):
            while ahead[done] * (1 + ROUNDING / 2) >= end:
                inside = signs.nonzero()[0]
                path[done][inside] = level[inside] - ahead[done] * rate[inside]
                done += 1
            if done == len(path):
                break
        slopes = (y - path @ z.T) / penalties[:, None] @ z
    # A column that is in must have its slope at the penalty, and any other must be below it. One
    # that is out and at the penalty is tied with another, unless it is the first of all to enter.
    used = path != 0
    slopes[used] = (slopes[used] - np.sign(path[used])) / ROUNDING
    holds = np.abs(slopes, out=slopes).max(axis=1) < 1 + np.where(used.any(1), -ROUNDING, ROUNDING)
    return path[: np.append(holds[:done], False).argmin()]


def _lines(z: Array, y: Array) -> Iterator[tuple[float, Array, Array, Array]]:
    """Each straight piece: the λ at which it ends, its `level` and `rate`, and the signs of b.

    level − λ rate is the coefficient of a column that is in, and the slope of one that is out.
    A sweep takes vv'/pivot from the matrix. Only each v is kept, since few columns are ever read.
    """
    n, p = z.shape
    matrix, limit = z.T @ z if p < 4 * n else None, 3 * min(n, p) + 20
    sweeps, pivots = np.empty((limit, p)), np.empty(limit)
    level, rate, signs, out = y @ z, np.zeros(p), np.zeros(p), np.ones(p)
    for count in range(limit):
        bends = level / (rate + np.copysign(out, level))
        np.putmask(bends, signs * level > 0, 0)  # a coefficient that is not heading for zero
        j = bends.argmax()
        yield max(bends[j], 0), level, rate, signs
        earlier, leaving = sweeps[:count], signs[j]
        swept = (earlier[:, j] / pivots[:count]).dot(earlier)
        v = np.subtract(z[:, j] @ z if matrix is None else matrix[j], swept, out=sweeps[count])
        if leaving:
            pivot, signs[j], out[j] = v[j] - 2, 0, 1  # its sweep left the diagonal 2 too high
        elif (pivot := v[j]) > DEPENDENT:
            signs[j], out[j] = 1 if level[j] > 0 else -1, 0
            rate[j] += signs[j]
        else:
            return
        v[j] -= 1
        pivots[count] = pivot
        level = blas.daxpy(v, level, p, -level[j] / pivot)
        rate = blas.daxpy(v, rate, p, -rate[j] / pivot)
        rate[j] -= leaving
