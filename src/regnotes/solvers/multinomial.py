"""The multinomial logit: log(pₖ / p₀) = z'γₖ for each level k but the first."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from regnotes.arrays import Array, Positions, blocks, weigh
from regnotes.solvers.categories import Categories
from regnotes.solvers.fast.blocks import many_grams, summed_over_blocks

SAFE_ETA = 80  # even float32 holds the sum of 50 such odds


@dataclass(frozen=True)
class Multinomial(Categories):
    """γ holds the coefficients of level 1, then those of level 2, and so on."""

    def start(self) -> Array:
        """Every level equally likely."""
        return np.zeros((self.levels - 1) * self.z.shape[1])

    def probabilities(self, gamma: Array) -> Array:
        """The softmax of the linear predictors."""
        return _softmax(self._eta(gamma))

    @summed_over_blocks
    def value(self, gamma: Array) -> float:
        """Σ w log p, for the level observed in each row."""
        eta = _less_largest(self._eta(gamma))
        logs = eta[self.y, np.arange(len(self.y))] - np.log(np.exp(eta).sum(axis=0))
        return float(weigh(logs, self.weights).sum())

    @summed_over_blocks
    def score(self, gamma: Array) -> Array:
        """For each level, Z'(observed − fitted)."""
        return self._score(self.probabilities(gamma))

    def row_scores(self, gamma: Array) -> Array:
        """For each level, (observed − fitted) z."""
        return -(self._excess(self.probabilities(gamma))[:, None] * self.z.T).reshape(
            len(gamma), -1
        )

    def rough_score(self, gamma: Array) -> Array:
        """Z'observed − Z'fitted, of which only the second changes."""
        return self._observed - self._rough_fitted(gamma)

    @summed_over_blocks
    def derivatives(self, gamma: Array) -> tuple[Array, Array]:
        """Each pair of levels j, k adds Z' diag(pⱼpₖ) Z to the curvature of γⱼ − γₖ."""
        p, width = self.probabilities(gamma), self.z.shape[1]
        first, second = _pairs(self.levels)
        curvature = np.zeros((self.levels, width, self.levels, width))
        for rows in blocks(len(self.y), len(first) // 8):
            weights = None if self.weights is None else self.weights[rows]
            products = weigh(p[first, rows] * p[second, rows], weights)
            curvature[first, :, second] -= many_grams(self.z[rows], products)
        curvature[second, :, first] = curvature[first, :, second]
        each = np.arange(self.levels)
        curvature[each, :, each] = -curvature.sum(axis=2)
        return self._score(p), curvature[1:, :, 1:].reshape(len(gamma), len(gamma))

    def change(self, gamma: Array, step: Array) -> float:
        """At least the most that the log-odds of one level against another move."""
        moves = step.reshape(self.levels - 1, -1) @ self.z.T
        return float(moves.max(initial=0) - moves.min(initial=0))

    def constraints(self) -> Array:
        """The η of the observed level may not fall behind that of any other."""
        unit = np.eye(self.levels)[:, 1:]
        others = (self.y[:, None] + np.arange(1, self.levels)) % self.levels
        signed = (unit[self.y, None] - unit[others])[..., None] * self.z[:, None, None]
        return np.asarray(signed.reshape(others.size, -1))

    def terms(self) -> Array:
        """For each pair of levels and each row, their log-odds, with any observed one on top."""
        unit, (first, second) = np.eye(self.levels)[:, 1:], _pairs(self.levels)
        signed = np.where(self.y == second[:, None], -1.0, 1.0)[..., None] * self.z
        terms = np.einsum("ak,aij->aikj", unit[first] - unit[second], signed)
        return np.asarray(terms.reshape(len(first) * len(self.y), -1))

    def log_pulls(self, gamma: Array) -> tuple[Array, Array]:
        """g is the probability of the observed level's rival, and h the product of the pair's."""
        eta, (first, second) = _less_largest(self._eta(gamma)), _pairs(self.levels)
        logs = eta - np.log(np.exp(eta).sum(axis=0))
        observed = [self.y == first[:, None], self.y == second[:, None]]
        pulls = (
            np.select(observed, [logs[second], logs[first]], -np.inf),
            logs[first] + logs[second],
        )
        weights = 0 if self.weights is None else np.log(self.weights)
        return (pulls[0] + weights).ravel(), (pulls[1] + weights).ravel()

    @cached_property
    def _observed(self) -> Array:
        return self._totals_of(self.y == np.arange(1, self.levels)[:, None])

    @summed_over_blocks
    def _rough_fitted(self, gamma: Array) -> Array:
        """In float32: without AVX-512, NumPy's exp is fast only for that type."""
        single: Any = self._eta(gamma).astype(np.float32)
        return self._totals_of(_softmax(single)[1:])

    def _totals_of(self, shares: Any) -> Array:
        return (weigh(shares.astype(np.float64), self.weights) @ self.z).ravel()

    def _eta(self, gamma: Array) -> Array:
        """The linear predictors, of which the first is 0."""
        eta = np.zeros((self.levels, len(self.z)))
        np.matmul(gamma.reshape(self.levels - 1, -1), self.z.T, out=eta[1:])
        if self.offset is not None:
            eta[1:] += self.offset
        return eta

    def _score(self, p: Array) -> Array:
        return -(self._excess(p) @ self.z).ravel()

    def _excess(self, p: Array) -> Array:
        """Weight × (fitted − observed), for each level but the first. This writes over `p`."""
        observed, cells = self.y * len(self.y) + np.arange(len(self.y)), p.reshape(-1)
        cells[observed] = 0
        cells[observed] = -p.sum(axis=0)  # p − 1, with all its digits when p is near 1
        return weigh(p[1:], self.weights)


def _less_largest(eta: Array) -> Array:
    """The same log-odds, with none that can overflow."""
    eta -= eta.max(axis=0)
    return eta


def _softmax(eta: Array) -> Array:
    """This writes over `eta`."""
    if eta[1:].max(initial=0) < SAFE_ETA:  # the usual case, with one exp fewer in each row
        eta[0] = 1
        np.exp(eta[1:], out=eta[1:])
    else:
        np.exp(_less_largest(eta), out=eta)
    eta *= 1 / eta.sum(axis=0)
    return eta


@cache
def _pairs(levels: int) -> tuple[Positions, Positions]:
    first, second = np.triu_indices(levels, 1)
    return first, second
