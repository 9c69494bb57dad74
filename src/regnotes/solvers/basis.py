"""Coordinates in which the normal equations are safe.

Forming X'X squares the condition number of X. That is harmless when the columns are far from
dependent, and then X is used as it is. Otherwise a QR decomposition gives Z = XT, with the same
column space and nearly orthonormal columns; on many rows, centring is tried first. Every solver
works on Z and maps its answer back by T.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from regnotes.arrays import Array, blocks, weigh
from regnotes.errors import DependentColumnsError, RegnotesError
from regnotes.messages import say
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.precision import (
    LARGE,
    precise_product,
    relative_rounding,
    tolerated_loss,
)

DEPENDENT = 1e-14  # columns that agree this closely differ only by rounding
DISTINCT = 1e-5  # columns that differ by more than this do not owe it to rounding
MAGNITUDE = 1e140  # squares of larger numbers, or of smaller than its inverse, leave float64
_quiet_gram = np.errstate(over="ignore", invalid="ignore")(gram)  # `make_basis` reports overflow


@dataclass(frozen=True)
class Basis:
    """Z = XT, and a triangular `root` with root root' = (Z'WZ)⁻¹. No `transform` means Z = X."""

    z: Array
    root: Array
    transform: Array | None = None

    def solve(self, right: Array) -> Array:
        """Solve (Z'WZ) g = right."""
        solution: Array = self.root.dot(self.root.T.dot(right))  # on tiny arrays, faster than @
        return solution

    def to_x(self, gamma: Array) -> Array:
        """Turn coefficients of Z into coefficients of X."""
        return gamma if self.transform is None else self.transform @ gamma

    def to_z(self, x: Array) -> Array:
        """Turn new rows of X into rows of Z."""
        return x if self.transform is None else precise_product(x, self.transform)

    def scale_rows(self, factors: Array | None) -> "Basis":
        """Multiply the rows of Z. Factors √w turn a weighted problem into a plain one."""
        return self if factors is None else replace(self, z=self.z * factors[:, None])


def inverse_root(matrix: Array, limit: float) -> Array | None:
    """R⁻¹ from the Cholesky factor R'R; None if the variance inflation factors sum past `limit`."""
    factor, failed = lapack.dpotrf(matrix)
    if failed:
        return None
    root: Array = lapack.dtrtri(factor)[0]
    return root if np.vdot(root.T * matrix.diagonal(), root.T) <= limit else None


def make_basis(x: Array, weights: Array | None = None, names: Sequence[str] = ()) -> Basis:
    """Choose safe coordinates for `x`, or say which of its columns are dependent.

    Columns with `names` are the user's data, and are dependent also if only their own rounding
    keeps them apart.
    """
    matrix = _quiet_gram(x, weights)
    squares = matrix.diagonal().tolist()
    if in_range(squares) and (root := inverse_root(matrix, tolerated_loss(x))) is not None:
        return Basis(x, root)

    labels = names or [f"x{j + 1}" for j in range(x.shape[1])]
    for j, name in enumerate(labels):
        if squares[j] == 0 and not x[:, j].any():
            raise DependentColumnsError(say("solvers.zero_column", name=name))
        check_magnitude(squares[j], name)
    if x.size >= LARGE and (basis := _centred(x, weights, matrix)):
        return basis
    lengths = np.sqrt(squares)
    r = triangular_factor(x, weights) / lengths
    smallest = np.linalg.svd(r, compute_uv=False)[-1]
    if names and DEPENDENT < smallest < DISTINCT:  # measure each column against its own rounding
        blurred = r * DEPENDENT / np.maximum(relative_rounding(x), DEPENDENT)
        smallest = np.linalg.svd(blurred, compute_uv=False)[-1]
    if smallest > DEPENDENT:
        transform = lapack.dtrtri(r)[0] / lengths[:, None]
        z = precise_product(x, transform)
        # Rounding in a long QR can hide a dependence, but then Z is far from orthonormal.
        if (root := inverse_root(gram(z, weights), 100 * len(r))) is not None:
            return Basis(z, root, transform)
    involved = ", ".join(f"'{labels[j]}'" for j in dependent_columns(r))
    raise DependentColumnsError(say("solvers.dependent", names=involved))


def _centred(x: Array, weights: Array | None, matrix: Array) -> Basis | None:
    """Z with columns such as a year taken about their means, if X'WX shows that this is enough."""
    if inverse_root(matrix, DISTINCT**-2) is None or not (x[:, 0] == 1).all():
        return None
    means = matrix[0] / matrix[0, 0]
    shifts = np.where(means * matrix[0] > 0.9 * matrix.diagonal(), means, 0)
    shifts[0] = 0
    transform, limit = np.eye(len(shifts)), 100 * len(shifts)
    transform[0] -= shifts
    if inverse_root(transform.T @ matrix @ transform, limit) is None:
        return None
    z = x - shifts
    root = inverse_root(gram(z, weights), limit)
    return None if root is None else Basis(z, root, transform)


def covariance_root(x: Array, weights: Array | None) -> Array:
    """A triangular root of (X'WX)⁻¹."""
    basis = make_basis(x, weights)
    return basis.to_x(basis.root)


def keeping_small_values(x: Array, basis: Basis) -> Basis:
    """X itself, if a column has values so huge that XT would round its other values away.

    Least squares is decided by the huge values. In a likelihood, their rows can lose all weight.
    """
    if basis.transform is None:
        return basis
    sample = np.abs(x[:: len(x) // 1000 + 1])
    typical = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    huge = np.maximum(x.max(axis=0), -x.min(axis=0)) > 1e7 * np.maximum(typical, 1)
    return Basis(x, basis.to_x(basis.root)) if huge.any() else basis


def in_range(squares: list[float]) -> bool:
    """Whether float64 can hold each of the columns' sums of squares."""
    return min(squares) > MAGNITUDE**-2 and sum(squares) < MAGNITUDE**2


def check_magnitude(sum_of_squares: float, name: str) -> None:
    """Refuse a column whose squares float64 cannot hold."""
    if not MAGNITUDE**-2 < sum_of_squares < MAGNITUDE**2:
        raise RegnotesError(say("solvers.magnitude", name=name, low=1 / MAGNITUDE, high=MAGNITUDE))


def triangular_factor(x: Array, weights: Array | None) -> Array:
    """R in the Householder decomposition √W X = QR, taken a block of rows at a time."""
    r = np.zeros((x.shape[1], x.shape[1]), order="F")
    for rows in blocks(*x.shape):
        part = weigh(x[rows].T, None if weights is None else np.sqrt(weights[rows])).T
        r = lapack.dtpqrt(0, min(len(r), 4), r, part)[0]
    return r


def dependent_columns(r: Array) -> list[int]:
    """The columns that take part in a dependence, given R with columns of length one."""
    _, sizes, directions = np.linalg.svd(r)
    null = sizes <= max(DEPENDENT, 10 * sizes[-1])
    share = np.linalg.norm(directions[null], axis=0)
    # How far rounding in R could have moved each column's share from zero.
    drift = np.linalg.norm(directions[~null] / sizes[~null, None], axis=0)
    noise = 10 * max(DEPENDENT, sizes[-1]) * drift
    return np.flatnonzero(share > noise.clip(max=0.01)).tolist()
