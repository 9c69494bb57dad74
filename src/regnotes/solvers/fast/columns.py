"""The three products of Z that a penalised path needs, in float64 or, twice as fast, in float32."""

from functools import cached_property, reduce
from typing import Any, ClassVar, Self

import numpy as np

from regnotes.arrays import BLOCK, Array, Positions, blocks
from regnotes.solvers.fast.blocks import gram

MANY, NARROW = 50_000, 14  # cells, and columns: with fewer, converting costs more than it saves
RUN = 2048  # rows that are added up in float32


class Columns:
    """Z, stored column by column."""

    dtype: ClassVar[type] = np.float64

    def __init__(self, z: Array) -> None:
        self.z: Any = z.astype(self.dtype, order="F", copy=False)

    def take(self, which: Positions) -> Self:
        """Some of the columns."""
        return type(self)(self.z.T.take(which, axis=0).T)

    def times(self, b: Array) -> Array:
        """Zb."""
        product: Array = self.z.dot(b)
        return product

    def sums(self, values: Array) -> Array:
        """Z'values."""
        product: Array = values.dot(self.z)
        return product

    def gram(self, weights: Array) -> Array:
        """Z'WZ."""
        return gram(self.z, weights)

    @cached_property
    def reach(self) -> Array:
        """The largest magnitude in each column."""
        return np.asarray(np.maximum(self.z.max(axis=0), -self.z.min(axis=0)))


class RoughColumns(Columns):
    """A float32 Z, whose columns are standardised. Its products are good to about seven digits."""

    dtype = np.float32

    def times(self, b: Array) -> Array:
        product: Array = self.z.dot(b.astype(np.float32)).astype(np.float64)
        return product

    def sums(self, values: Array) -> Array:
        product: Array = values.astype(np.float32).dot(self.z).astype(np.float64)
        return product

    def gram(self, weights: Array) -> Array:
        """Z'WZ, with its diagonal raised past the rounding. That only shortens Newton's steps."""
        if len(weights) > RUN:
            runs = blocks(len(weights), BLOCK // RUN)
            return reduce(np.add, (RoughColumns(self.z[run]).gram(weights[run]) for run in runs))
        part = self.z.T * np.sqrt(weights, dtype=np.float32)
        matrix: Array = part.dot(part.T).astype(np.float64)
        diagonal = matrix.ravel()[:: len(matrix) + 1]
        diagonal *= 1 + 1e-7 * len(matrix)
        return matrix


def suits_float32(z: Array) -> bool:
    """Whether Z is large and has no copy of a column: rounding would share their slope unevenly."""
    if z.size < MANY or z.shape[1] < NARROW:
        return False
    marks = np.sort(np.abs(np.random.default_rng(0).random(len(z)) @ z))
    marks = marks[marks > 0]  # a constant column never enters
    return bool((np.diff(marks) > 1e-9 * marks[1:]).all())
