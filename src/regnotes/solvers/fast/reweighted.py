"""Many refits at once, each of which counts every row some number of times.

A fold of cross-validation counts a row 0 or 1 times, and a bootstrap sample any number of times.
The columns `q` are those in which the original fit's information is the identity. A refit that is
not plainly well determined comes back as NaN, for the caller to fit with full care.
"""

from functools import cached_property

import numpy as np

from regnotes.arrays import Array, Positions, weigh
from regnotes.solvers.families import Family
from regnotes.solvers.fast.blocks import gram, nudged

CELLS = 100_000  # refits times rows, worked on at a time
PRODUCTS = 2_000_000  # numbers that may be kept, to make every Q'WQ in one matrix product
STEPS = 14
TOLERANCE = 1e-6  # on the change in η; the step that meets it leaves an error of its square


def batches(count: int, rows: int, columns: int) -> list[range]:
    """Split the refits into runs that are small enough to work on together."""
    size = max(1, min(CELLS // rows, 10 * CELLS // columns**2))
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


class Reweighted:
    """So many `refits` of one model, which come a batch at a time: a row of `counts` each."""

    def __init__(self, q: Array, refits: int) -> None:
        n, p = q.shape
        self.q, self._keeps_products = q, 2 * refits > p and n * p * p < 2 * PRODUCTS

    def least_squares(self, residuals: Array, weights: Array | None, counts: Array) -> Array:
        """How far the coefficients of `q` move from the original fit."""
        counts = weigh(counts, weights)
        return self._solve(counts, counts * residuals)

    def likelihood(self, eta: Array, family: Family, counts: Array) -> Array:
        """The same for a GLM whose linear predictor was `eta`, by Newton's method."""
        q, active = self.q, np.arange(len(counts))
        shifts = np.full((len(counts), q.shape[1]), np.nan)
        shift = (counts * family.rough_slope(eta)) @ q  # a first step, on the original information
        for _ in range(STEPS):
            slope, curvature = family.derivatives(shift @ q.T + eta)
            step = self._solve(counts * curvature, counts * slope)
            size = self._reach * np.linalg.norm(step, axis=1)
            shift += step / np.maximum(size / 4, 1)[:, None]
            shifts[active[size < TOLERANCE]] = shift[size < TOLERANCE]
            if not (going := size >= TOLERANCE).all():
                active, shift, counts = active[going], shift[going], counts[going]
            if not len(active):
                break
        return shifts

    def grams(self, weights: Array) -> Array:
        """Q'WQ for each row of `weights`, nudged. Keeping products makes it beat `many_grams`."""
        if self._keeps_products:
            products, places = self._products
            matrices = (weights @ products.T).take(places, axis=1)
        else:
            matrices = np.array([gram(self.q, each) for each in weights])
        return nudged(matrices)

    def _solve(self, weights: Array, slopes: Array) -> Array:
        inverses = np.linalg.inv(self.grams(weights) + 1e-13 * np.eye(self.q.shape[1]))
        inverses[~(np.abs(inverses).max(axis=(1, 2)) < 1e4)] = np.nan
        return np.asarray(np.einsum("rjk,rk->rj", inverses, slopes @ self.q))

    @cached_property
    def _reach(self) -> float:
        return float(np.sqrt(np.einsum("ij,ij->i", self.q, self.q).max()))

    @cached_property
    def _products(self) -> tuple[Array, Positions]:
        """The product of each pair of columns, as a row; and for each pair, which row that is."""
        n, p = self.q.shape
        products, places, start = np.empty((p * (p + 1) // 2, n)), np.empty((p, p), np.intp), 0
        for j, column in enumerate(self.q.T):
            np.multiply(self.q.T[j:], column, out=products[start : start + p - j])
            places[j, j:] = places[j:, j] = np.arange(start, start + p - j)
            start += p - j
        return products, places
