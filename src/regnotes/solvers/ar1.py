"""Maximum likelihood for a regression whose errors have correlation ρᵍ when g steps apart.

For a given ρ the coefficients minimise e₁² + Σ (eᵢ − r eᵢ₋₁)² / (1 − r²), where r = ρᵍ. With
t = (1 − r) / (1 + r), that sum is also

    (e₁² + eₙ²) / 2 + Σ [t (eᵢ + eᵢ₋₁)² + (eᵢ − eᵢ₋₁)² / t] / 4,

in which nothing cancels as ρ nears ±1. So one pass over the rows, for the cross-products of their
sums and differences, serves every ρ. The search is over θ, where ρ = tanh θ.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from regnotes.arrays import BLOCK, Array, Positions, blocks
from regnotes.errors import ConvergenceError
from regnotes.messages import say
from regnotes.solvers.basis import Basis
from regnotes.solvers.fast.blocks import gram

# The likelihood can have several peaks. The ends leave ρ within 2e-9 of ±1; zero is not a point.
GRID = np.sinh(np.linspace(-1, 1, 60) * np.arcsinh(10.5))


class Solution(NamedTuple):
    """What to add to the least-squares coefficients, and the other results at the maximum."""

    rho: float
    correction: Array
    root: Array  # of (Z'V⁻¹Z)⁻¹, where V holds the errors' correlations
    rss: float  # e'V⁻¹e
    log_det: float  # of V


@dataclass(frozen=True)
class _Products:
    """Cross-products of the columns [Z, e]: of the two ends, and of neighbours at each gap."""

    rows: int
    ends: Array
    gaps: Positions
    counts: Positions
    sums: Array
    differences: Array

    def deviance(self, theta: Array) -> Array:
        """−2ℓ at the best coefficients and σ for each θ, up to a constant."""
        r: Array = np.tanh(theta)[:, None] ** self.gaps
        rss = np.linalg.cholesky(self._matrix((1 - r) / (1 + r)))[:, -1, -1] ** 2
        return np.asarray(self.rows * np.log(rss) + self._log_det(r))

    def solve(self, theta: float) -> Solution:
        """Generalised least squares at one θ."""
        rho = math.tanh(theta)
        r = np.asarray(rho**self.gaps, np.float64)
        inverse = self._inverse_factor((1 - r) / (1 + r))
        last = inverse[-1, -1]
        return Solution(
            rho, -inverse[:-1, -1] / last, inverse[:-1, :-1], last**-2, float(self._log_det(r))
        )

    def slope(self, theta: float) -> float:
        """A positive multiple of the derivative of `deviance`."""
        rho = math.tanh(theta)
        r = rho**self.gaps
        below, above = 1 - r, 1 + r
        t = below / above
        best = self._inverse_factor(t)[:, -1]  # the columns' combination that is e / √rss
        squares = (best[:, None] * best).ravel()
        change = self.differences.dot(squares) / t - self.sums.dot(squares) * t
        rate = self.gaps * rho ** (self.gaps - 1) / (below * above)
        return float(rate.dot(self.rows * change - self.counts * r))

    def _matrix(self, t: Array) -> Array:
        """[Z, e]'V⁻¹[Z, e], given t at each gap. Several rows of t give a matrix each."""
        neighbours: Array = t.dot(self.sums) + (1 / t).dot(self.differences)
        return self.ends + neighbours.reshape(t.shape[:-1] + self.ends.shape)

    def _inverse_factor(self, t: Array) -> Array:
        factor, failed = lapack.dpotrf(self._matrix(t))
        if failed:
            raise ConvergenceError(say("gls.no_maximum"))
        return np.asarray(lapack.dtrtri(factor)[0])

    def _log_det(self, r: Array) -> Array:
        return np.asarray(np.log((1 - r) * (1 + r)) @ self.counts)


def _counted(gaps: Positions) -> tuple[Positions, Positions]:
    """The gaps that occur, and how often."""
    if gaps.max() == 1:
        return gaps[:1], np.array([len(gaps)])
    counts = np.bincount(gaps)
    return np.flatnonzero(counts), counts[counts > 0]


def _products(basis: Basis, residuals: Array, weights: Array | None, gaps: Positions) -> _Products:
    def columns(rows: slice | Positions) -> Array:
        """Orthonormal columns, so that only V can make their cross-products ill-conditioned."""
        errors = residuals[rows]
        part = np.empty((size, len(errors)))
        np.matmul(basis.root.T, basis.z[rows].T, out=part[:-1])
        part[-1] = errors
        return part if weights is None else part * np.sqrt(weights[rows])

    (distinct, counts), size = _counted(gaps), basis.z.shape[1] + 1
    sums, differences = np.zeros((2, len(distinct), size * size))
    for rows in blocks(len(gaps), size):
        part = columns(slice(rows.start, rows.stop + 1))
        pairs = (sums, part[:, 1:] + part[:, :-1]), (differences, part[:, 1:] - part[:, :-1])
        for k in np.searchsorted(distinct, _counted(gaps[rows])[0]) if len(distinct) > 1 else [0]:
            for total, values in pairs:
                chosen = values if len(distinct) == 1 else values[:, gaps[rows] == distinct[k]]
                total[k] += gram(chosen.T).ravel() / 4
    ends = columns(np.array([0, -1]))
    return _Products(len(residuals), ends @ ends.T / 2, distinct, counts, sums, differences)


def fit_ar1(basis: Basis, residuals: Array, weights: Array | None, gaps: Positions) -> Solution:
    """From least squares' `basis` and `residuals`, and the steps from each row to the next."""
    from scipy.optimize import brentq  # slow to import

    products = _products(basis, residuals, weights, gaps)
    size = max(BLOCK // products.ends.size, 1)
    pieces = (GRID[first : first + size] for first in range(0, len(GRID), size))
    try:
        deviance = np.concatenate([products.deviance(piece) for piece in pieces])
    except np.linalg.LinAlgError:
        raise ConvergenceError(say("gls.no_maximum")) from None
    if min(deviance[0], deviance[-1]) <= deviance.min():
        raise ConvergenceError(say("gls.no_maximum"))
    dips = np.flatnonzero((deviance[1:-1] <= deviance[:-2]) & (deviance[1:-1] <= deviance[2:]))
    candidates, slope = GRID[dips + 1], cache(lambda theta: products.slope(theta))
    for k, dip in enumerate(dips):
        middle = GRID[dip + 1]
        side = GRID[dip] if slope(middle) > 0 else GRID[dip + 2]
        if (side - middle) * slope(side) > 0:  # unless ℓ is flat but for rounding
            candidates[k] = brentq(slope, middle, side, xtol=1e-12)
    theta = candidates[products.deviance(candidates).argmin() if len(dips) > 1 else 0]
    # With only even gaps, ρ and −ρ fit alike.
    found = products.solve(theta if (products.gaps % 2).any() else abs(theta))
    return found._replace(correction=basis.root @ found.correction, root=basis.root @ found.root)
