"""Proving from a sample that many rows need no change of basis.

A likelihood's solver forms Z'WZ with weights of its own, so it would have no other use for X'X.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from regnotes.arrays import Array
from regnotes.solvers.basis import Basis, covariance_root, in_range, inverse_root, make_basis
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.precision import tolerated_loss


class _Unchanged(Basis):
    """Z = X, with a root that is worked out only if it is asked for."""

    def __init__(self, x: Array) -> None:
        object.__setattr__(self, "z", x)

    @cached_property
    def root(self) -> Array:
        return covariance_root(self.z, None)


def screened_basis(x: Array, weights: Array | None, names: Sequence[str]) -> Basis:
    """What `make_basis` gives. More rows can only lower (X'X)⁻¹, so a sample's bounds it."""
    n, p = x.shape
    if weights is None and p >= 8 and n > 20_000 + 1000 * p:
        with np.errstate(over="ignore", invalid="ignore"):
            squares, root = np.vecdot(x.T, x.T), inverse_root(gram(x[::64].copy("F")), np.inf)
            bound = np.inf if root is None else squares @ (root**2).sum(axis=1)
        if in_range(squares.tolist()) and bound <= tolerated_loss(x):
            return _Unchanged(x)
    return make_basis(x, weights, names)
