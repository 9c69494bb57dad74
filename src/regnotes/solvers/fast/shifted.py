"""One symmetric system, solved with many different numbers added to its diagonal."""

import numpy as np
from scipy.linalg import lapack

from regnotes.arrays import Array


def shifted_solutions(matrix: Array, right: Array, shifts: Array) -> Array:
    """A row (M + λI)⁻¹ right for each λ in `shifts`, which must lift M well clear of singular.

    M = QTQ' with T tridiagonal. That takes a fifth of the time that M's eigenvectors would.
    """
    size = len(right)
    packed, diagonal, beside, tau, _ = lapack.dsytrd(matrix.T, lower=True, lwork=32 * size)
    reflectors = np.asfortranarray(packed[1:, :-1])

    def turned(rows: Array, transpose: str) -> Array:
        rest = lapack.dormqr("R", transpose, reflectors, tau, rows[:, 1:], 64 * (len(rows) + 65))[0]
        return np.column_stack([rows[:, 0], rest])

    # All the systems T + λI are blocks of one long tridiagonal system.
    solutions = lapack.dptsv(
        (diagonal + shifts[:, None]).ravel(),
        np.tile(np.append(beside, 0), len(shifts))[:-1],
        np.tile(turned(right[None], "N")[0], len(shifts)),
    )[2]
    return turned(solutions.reshape(-1, size), "T")
