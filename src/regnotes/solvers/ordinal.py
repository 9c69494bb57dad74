"""The proportional-odds model: P(y ≤ k) = F(ζₖ − η), with F the logistic function.

A level between the cut points a < b has probability F(b − η) − F(a − η), which is also

    F(b − η) · (1 − F(a − η)) · (1 − exp(a − b)).

So ℓ is that of two logistic regressions, plus a term in the distances between the cut points.
"""

from dataclasses import dataclass

import numpy as np

from regnotes.arrays import Array, weigh
from regnotes.solvers.categories import Categories
from regnotes.solvers.fast.blocks import gram, largest, summed_over_blocks


@dataclass(frozen=True)
class Ordinal(Categories):
    """γ holds the slopes, then the cut points. `z` has no constant column."""

    def start(self) -> Array:
        """No slopes, and cut points that give each level its share."""
        totals = self.totals()
        cuts = np.log(totals.cumsum()[:-1] / totals[::-1].cumsum()[-2::-1])
        shift = 0 if self.offset is None else np.average(self.offset, weights=self.weights)
        return np.concatenate([np.zeros(self.z.shape[1]), cuts + shift])

    def probabilities(self, gamma: Array) -> Array:
        """By the product above, which keeps its digits in both tails."""
        eta, cuts = self._split(gamma)
        p = _logistic(cuts[1:, None] - eta)
        p *= _logistic(eta - cuts[:-1, None])
        p *= -np.expm1(-np.diff(cuts))[:, None]
        return p

    @summed_over_blocks
    def value(self, gamma: Array) -> float:
        """Σ w log p, for the level observed in each row; −∞ if the cut points are out of order."""
        eta, cuts = self._split(gamma)
        if not (np.diff(cuts) > 0).all():
            return -np.inf
        logs = np.logaddexp(0, eta - cuts[1:][self.y]) + np.logaddexp(0, cuts[self.y] - eta)
        widths = np.log(-np.expm1(-np.diff(cuts)))
        return float(self.totals() @ widths - weigh(logs, self.weights).sum())

    @summed_over_blocks
    def score(self, gamma: Array) -> Array:
        """The gradient of ℓ."""
        return self._score(gamma, *self._tails(gamma))

    def row_scores(self, gamma: Array) -> Array:
        """A row pulls on the slopes, and on the cut points below and above its level."""
        (below, above), pull = self._tails(gamma), self._pull(gamma)[self.y]
        cuts = self._at_cuts(-below - pull, above + pull)
        return weigh(np.vstack([(below - above) * self.z.T, cuts]), self.weights)

    @summed_over_blocks
    def derivatives(self, gamma: Array) -> tuple[Array, Array]:
        """The score, and the observed information."""
        tails, p = self._tails(gamma), self.z.shape[1]
        lower, upper = (weigh(tail * (1 - tail), self.weights) for tail in tails)
        at_cut, pull = self._at_cuts(lower, upper), self._pull(gamma)
        differences = np.diff(np.eye(self.levels - 1), axis=0)
        curvature = np.empty((len(gamma), len(gamma)))
        curvature[:p, :p] = gram(self.z, lower + upper)
        curvature[p:, :p] = -(at_cut @ self.z)
        curvature[:p, p:] = curvature[p:, :p].T
        curvature[p:, p:] = np.diag(at_cut.sum(axis=1))
        curvature[p:, p:] += gram(differences, (self.totals() * pull * (1 + pull))[1:-1])
        return self._score(gamma, *tails), curvature

    def change(self, gamma: Array, step: Array) -> float:
        """Also counts the relative change in a distance between cut points, lest they cross."""
        p = self.z.shape[1]
        narrowing = np.abs(np.diff(step[p:]) / np.diff(gamma[p:])).max(initial=0)
        return largest(self.z @ step[:p]) + largest(step[p:]) + float(narrowing)

    def constraints(self) -> Array:
        """The cut point below may not rise towards η, nor the one above fall. The ends have one."""
        sides = np.column_stack([self.y - 1, self.y]).clip(0, self.levels - 2)
        signs = np.where(sides < self.y[:, None], 1.0, -1.0).reshape(-1, 1)
        unit = np.eye(self.levels - 1)[sides.ravel()]
        return np.asarray(signs * np.hstack([self.z.repeat(2, axis=0), -unit]))

    def terms(self) -> Array:
        """Each row's distance from the cut points below and above, then the levels' widths."""
        p = self.z.shape[1]
        return np.vstack([self.constraints(), np.diff(np.eye(p + self.levels - 1)[p:], axis=0)])

    def log_pulls(self, gamma: Array) -> tuple[Array, Array]:
        """Of the terms log F(distance) and log(1 − exp(−width))."""
        eta, cuts = self._split(gamma)
        distances = np.column_stack([eta - cuts[self.y], cuts[1:][self.y] - eta]).ravel()
        rows = -np.logaddexp(0, distances)
        rows += 0 if self.weights is None else np.log(self.weights).repeat(2)
        widths = np.diff(cuts[1:-1])
        inside = np.log(-np.expm1(-widths))
        log_g = np.append(rows, np.log(self.totals()[1:-1]) - widths - inside)
        return log_g, log_g - np.append(np.logaddexp(0, -distances), inside)

    def _split(self, gamma: Array) -> tuple[Array, Array]:
        """η, and the cut points with −∞ and ∞ at their ends."""
        p = self.z.shape[1]
        eta = self.z @ gamma[:p]
        cuts = np.concatenate([[-np.inf], gamma[p:], [np.inf]])
        return eta if self.offset is None else eta + self.offset, cuts

    def _tails(self, gamma: Array) -> tuple[Array, Array]:
        """The probabilities of a level below the observed one, and of one above."""
        eta, cuts = self._split(gamma)
        return _logistic(cuts[self.y] - eta), _logistic(eta - cuts[1:][self.y])

    def _at_cuts(self, lower: Array, upper: Array) -> Array:
        """A column for each row, with these at the cut points below and above its level."""
        at_cut, rows = np.zeros((self.levels + 1, len(self.y))), np.arange(len(self.y))
        at_cut[self.y, rows], at_cut[self.y + 1, rows] = lower, upper
        return at_cut[1:-1]

    def _pull(self, gamma: Array) -> Array:
        """The derivative of log(1 − exp(−d)) at each level's width d."""
        widths = np.diff(gamma[self.z.shape[1] :])
        return np.concatenate([[0], np.exp(-widths) / -np.expm1(-widths), [0]])

    def _score(self, gamma: Array, below: Array, above: Array) -> Array:
        below, above = weigh(below, self.weights), weigh(above, self.weights)
        pull = self.totals() * self._pull(gamma)
        down, up = (np.bincount(self.y, tail, self.levels) + pull for tail in (below, above))
        return np.concatenate([(below - above) @ self.z, up[:-1] - down[1:]])


def _logistic(values: Array) -> Array:
    """F, written over its argument. SciPy's `expit` takes several times as long."""
    with np.errstate(over="ignore"):
        np.exp(np.negative(values, out=values), out=values)
    values += 1
    return np.reciprocal(values, out=values)
