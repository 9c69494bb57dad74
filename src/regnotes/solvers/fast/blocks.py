"""Work on tall matrices a block of rows at a time, which keeps it in the processor's cache."""

from collections.abc import Callable, Iterator
from functools import reduce, wraps
from typing import Any, TypeVar

import numpy as np

from regnotes.arrays import BLOCK, Array, blocks, weigh

Rows = TypeVar("Rows")
Total = TypeVar("Total")

NARROW = 14  # columns: for fewer, BLAS is faster a column at a time than with the whole product


def summed_over_blocks(function: Callable[[Rows, Array], Total]) -> Callable[[Rows, Array], Total]:
    """For a function of a likelihood that is a sum over its rows, or a tuple of such sums."""

    @wraps(function)
    def summed(likelihood: Any, gamma: Array) -> Any:
        if len(likelihood.z) <= 0.75 * BLOCK:  # or a second block would be too short to pay
            return function(likelihood, gamma)
        parts = (function(likelihood[rows], gamma) for rows in blocks(len(likelihood.z), 2))
        return reduce(_add, parts)

    return summed


def _add(a: Any, b: Any) -> Any:
    return tuple(map(np.add, a, b)) if isinstance(a, tuple) else a + b


def _long_blocks(x: Array) -> Iterator[slice]:
    """Runs of rows of up to about 1 MB, for work that makes few arrays besides."""
    return blocks(len(x), min(max(x.shape[1] // 3, 2), 64))


def largest(values: Array) -> float:
    """The largest magnitude."""
    return float(max(values.max(), -values.min()))


def gram(x: Array, weights: Array | None = None) -> Array:
    """X'WX, without ever holding a weighted copy of a large X."""
    n, p = x.shape
    narrow = p < NARROW and n > 4000 and x.strides[0] == x.itemsize
    if x.size <= BLOCK and p < 64 and not narrow:
        return weigh(x.T, weights) @ x
    total = np.zeros((p, p))
    for rows in _long_blocks(x):
        part, own = x[rows].T, None if weights is None else weights[rows]
        if narrow:
            for j in range(p):
                total[j, : j + 1] += part[: j + 1] @ weigh(part[j], own)
                total[:j, j] = total[j, :j]
        elif own is not None and p < 8:
            total += (part * own) @ part.T
        else:  # BLAS halves the work when both factors are the same array
            part = weigh(part, None if own is None else np.sqrt(own))
            total += part @ part.T
    return total


def many_grams(z: Array, weights: Array) -> Array:
    """Z'WZ for each row of `weights`, nudged."""
    p = z.shape[1]
    total = np.zeros((len(weights), p * p))
    for rows in blocks(len(z), p * min(p, len(weights))):
        part = z[rows]
        if len(weights) > p:  # whichever intermediate array is the smaller
            total += weights[:, rows] @ (part[:, :, None] * part[:, None, :]).reshape(-1, p * p)
        else:
            weighted = (weights[:, None, rows] * part.T).reshape(-1, len(part))
            total += (weighted @ part).reshape(-1, p * p)
    return nudged(total.reshape(-1, p, p))


def nudged(matrices: Array) -> Array:
    """Raise the diagonals in place, so that no singular matrix can stop the others."""
    diagonals = np.einsum("rjj->rj", matrices)
    diagonals[:] = diagonals * (1 + 1e-14) + 1e-100
    return matrices


def cross_products(x: Array, y: Array, weights: Array | None) -> tuple[Array, float]:
    """X'Wy and y'Wy, without ever holding a weighted copy of a long y."""
    if len(y) <= BLOCK:
        weighted = weigh(y, weights)
        return weighted.dot(x), float(weighted.dot(y))
    products, squares = np.zeros(x.shape[1]), 0.0
    for rows in blocks(len(y), 1):
        weighted = weigh(y[rows], None if weights is None else weights[rows])
        products, squares = products + weighted @ x[rows], squares + float(weighted @ y[rows])
    return products, squares


def residual_products(
    x: Array, y: Array, weights: Array | None, coef: Array
) -> tuple[Array, Array, float]:
    """e = y − Xβ, X'We and e'We, reading X from memory once."""
    if 2 * len(y) <= BLOCK:
        residuals = y - x.dot(coef)
        return residuals, *cross_products(x, residuals, weights)
    residuals, products, squares = np.empty(len(y)), np.zeros(len(coef)), 0.0
    for rows in _long_blocks(x):
        part = np.subtract(y[rows], x[rows] @ coef, out=residuals[rows])
        weighted = weigh(part, None if weights is None else weights[rows])
        products, squares = products + weighted @ x[rows], squares + float(weighted @ part)
    return residuals, products, squares


def squared_lengths(x: Array, transform: Array) -> Array:
    """The squared length of each row of `x @ transform`."""
    lengths = np.empty(len(x))
    for rows in blocks(*x.shape):
        part = transform.T @ x[rows].T
        lengths[rows] = np.einsum("ji,ji->i", part, part)
    return lengths


def median(values: Array) -> float:
    """The median, without the checks that make NumPy's slow in a loop."""
    half = len(values) // 2
    ordered = values.copy()
    ordered.partition(half)
    return float(ordered[half] if len(values) % 2 else (ordered[:half].max() + ordered[half]) / 2)
