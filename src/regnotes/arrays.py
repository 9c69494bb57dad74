"""The array types that every layer shares, and how a long array is cut into blocks."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Positions: TypeAlias = NDArray[np.intp]

BLOCK = 32_768  # numbers worked on at a time: few enough to stay in the processor's cache


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Split the rows of a matrix into cache-sized runs."""
    size = max(BLOCK // max(columns, 1), min(columns, 512), 1)
    return (slice(start, start + size) for start in range(0, rows, size))


def take_rows(x: Array, rows: Positions) -> Array:
    """`x[rows]`, copied column by column as it is stored."""
    return x.T.take(rows, axis=1).T


def weigh(values: Array, weights: Array | None) -> Array:
    """Multiply by the weights, if there are any."""
    return values if weights is None else values * weights
