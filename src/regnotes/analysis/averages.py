"""A fit's prediction, or its slope, averaged over rows.

Each average has a row for each thing predicted: its value, then its gradient in the coefficients,
for the delta method. The difference of two averages is one too.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from regnotes.arrays import Array, blocks
from regnotes.design.predictors import Part
from regnotes.design.record import Design
from regnotes.models.categorical import CategoricalFit
from regnotes.models.fit import LinearPredictor
from regnotes.solvers.links import Logit


class MeanAverages:
    """For a model whose prediction is μ(η), with η = x'β + offset."""

    prefixes: tuple[str, ...] = ("",)

    def __init__(self, fit: LinearPredictor, x: Array, offset: Array | None) -> None:
        self.fit, self.x, self.offset, self.shares = fit, x, offset, _shares(fit.design)

    def slope(self, derivative: Part) -> Array:
        """The average of μ′(η) dη, whose gradient in β is that of μ″(η) dη x + μ′(η) dx."""
        first, second = self._derivatives
        change = _combine(derivative, self.fit._coef)  # one number for a term by itself
        gradient = (second * change) @ self.x if change.ndim else change * self._second_by_column
        for j, column in derivative.columns.items():
            gradient[j] += _total(first, column)
        return self._with_gradient(_total(first, change), gradient)

    def predictions(self, parts: Iterator[Part | None]) -> Iterator[Array]:
        """The average of μ(η) with each of `parts` in place; its gradient is that of μ′(η) x."""
        kept, coef = None, self.fit._coef
        for part in parts:
            if part is None:
                yield np.full((1, 1 + len(coef)), np.nan)
                continue
            if kept is None:  # every part replaces the same columns
                kept = [j for j in range(len(coef)) if j not in part.columns]
                x = self.x[:, kept]
                rest = x @ coef[kept]
            eta = rest + _combine(part, coef)
            first, gradient = self.shares * self.fit._slope(eta), np.empty(len(coef))
            gradient[kept] = first @ x
            for j, column in part.columns.items():
                gradient[j] = _total(first, column)
            yield self._with_gradient(self.shares.dot(self.fit._mean(eta)), gradient)

    def _with_gradient(self, value: float, gradient: Array) -> Array:
        return np.concatenate([[value], gradient])[None]

    @cached_property
    def _derivatives(self) -> tuple[Array, Array]:
        """μ′ and μ″ in each row, times the row's share."""
        eta = self.x @ self.fit._coef + (0 if self.offset is None else self.offset)
        step = 2.0**-17
        above, below = self.fit._slope(eta + step), self.fit._slope(eta - step)
        return (above + below) * self.shares / 2, (above - below) * self.shares / (2 * step)

    @cached_property
    def _second_by_column(self) -> Array:
        return self._derivatives[1] @ self.x


class LevelAverages(ABC):
    """For a model that predicts the probability of each level."""

    def __init__(self, fit: CategoricalFit, x: Array, offset: Array | None) -> None:
        self.fit, self.x, self.offset, self.shares = fit, x, offset, _shares(fit.design)
        self.prefixes = tuple(f"{level}:" for level in fit.design.categories)

    @abstractmethod
    def slope(self, derivative: Part) -> Array:
        """The average slope of each level's probability."""

    def predictions(self, parts: Iterator[Part | None]) -> Iterator[Array]:
        """The average probabilities with each of `parts` in place."""
        x = self.x.copy(order="F")  # every part replaces the same columns
        for part in parts:
            if part is None:
                yield np.full((len(self.prefixes), 1 + len(self.fit._coef)), np.nan)
                continue
            for j, column in part.columns.items():
                x[:, j] = column
            yield self._prediction(x, part.offset)

    @abstractmethod
    def _prediction(self, x: Array, offset: Array | None) -> Array:
        """The average probabilities of these rows."""


class MultinomialAverages(LevelAverages):
    """The derivative of pₖ in level m's linear predictor is pₖ(δₖₘ − pₘ)."""

    def slope(self, derivative: Part) -> Array:
        """The average of qₖ = pₖ(dηₖ − Σ p dη), whose derivative is δₖₘqₖ − pₖqₘ − qₖpₘ."""
        p, coef = self._fitted, self.fit._by_column(self.fit._coef)[..., None]
        change = _combine(derivative, coef)  # of each level but the baseline, whose η stays 0
        q = p * -(p[1:] * change).sum(axis=0)
        q[1:] += p[1:] * change
        q *= self.shares
        pairs = _pair_totals(p, q, self.x)
        pairs = pairs + pairs.transpose(1, 0, 2)
        for j, column in derivative.columns.items():
            pairs[..., j] += (p * (self.shares * column)) @ p.T
        return self._with_gradient(q.sum(axis=1), pairs)

    def _prediction(self, x: Array, offset: Array | None) -> Array:
        p = self._probabilities(x, offset)
        return self._with_gradient(p @ self.shares, _pair_totals(p, p * self.shares, x))

    def _with_gradient(self, values: Array, pairs: Array) -> Array:
        """`pairs` is minus the gradient where k ≠ m. Moving every η alike changes nothing."""
        own = pairs.reshape(len(values) ** 2, -1)[:: len(values) + 1]
        own[:] = 0
        own -= pairs.sum(axis=1)
        gradient = -pairs[:, 1:].reshape(len(values), -1)
        return np.concatenate([values[:, None], gradient], axis=1)

    def _probabilities(self, x: Array, offset: Array | None) -> Array:
        return self.fit._likelihood_of(x, offset).probabilities(self.fit._coef)

    @cached_property
    def _fitted(self) -> Array:
        return self._probabilities(self.x, self.offset)


class OrdinalAverages(LevelAverages):
    """A level's probability is the difference of F(η − ζ) at the cut points below and above it."""

    def slope(self, derivative: Part) -> Array:
        """From the average of F′ dη, whose derivative in η is F′(1 − 2F) dη."""
        above, density = self._fitted
        change = density * _combine(derivative, self.fit._by_column(self.fit._coef))
        second = change * (1 - 2 * above)
        by_column = second @ self.x
        for j, column in derivative.columns.items():
            by_column[:, j] += (density * column).sum(axis=1)
        return self._by_level(0, change.sum(axis=1), by_column)

    def _prediction(self, x: Array, offset: Array | None) -> Array:
        above, density = self._curves(x, offset)
        return self._by_level(1, above @ self.shares, density @ x)

    def _by_level(self, total: float, values: Array, by_column: Array) -> Array:
        """From values at the cut points, and their gradients as if −ζ were an intercept."""
        gradient = np.hstack([by_column[:, 1:], -np.diag(by_column[:, 0])])
        ends = np.zeros((len(values) + 2, 1 + gradient.shape[1]))
        ends[0, 0], ends[1:-1, 0], ends[1:-1, 1:] = total, values, gradient
        return ends[:-1] - ends[1:]

    def _curves(self, x: Array, offset: Array | None) -> tuple[Array, Array]:
        """F at each cut point, and F′ times the row's share."""
        slopes, cuts = np.split(self.fit._coef, [x.shape[1] - 1])
        eta = x[:, 1:] @ slopes + (0 if offset is None else offset) - cuts[:, None]
        return Logit().mean(eta), Logit().slope(eta) * self.shares

    @cached_property
    def _fitted(self) -> tuple[Array, Array]:
        return self._curves(self.x, self.offset)


def level_probabilities(
    fit: CategoricalFit, x: Array, offset: Array | None, summarise: Callable[[Array], Array]
) -> Array:
    """A function of the levels × rows probabilities; along a last axis, its value and its error."""
    likelihood, best, step = fit._likelihood_of(fit._basis.to_z(x), offset), fit._maximum, 1e-3

    def at(change: Array | float) -> Array:
        return summarise(likelihood.probabilities(best.gamma + change))

    errors = ((at(step * each) - at(-step * each)) / (2 * step) for each in fit._root.T)
    return np.stack([at(0), *errors], axis=-1)


def _shares(design: Design) -> Array:
    n, weights = len(design.y), design.weights
    return np.full(n, 1 / n) if weights is None else weights / weights.sum()


def _combine(part: Part, coef: Array) -> Array:
    """What a part adds to the linear predictor."""
    terms = (coef[j] * column for j, column in part.columns.items() if column.ndim or column)
    return np.asarray(sum(terms, 0.0 if part.offset is None else part.offset))


def _pair_totals(a: Array, b: Array, x: Array) -> Array:
    """Σ aₖbₘx over the rows, for each k and m."""
    total = np.zeros((len(a) ** 2, x.shape[1]))
    for rows in blocks(len(x), len(total)):
        total += (a[:, None, rows] * b[:, rows]).reshape(len(total), -1) @ x[rows]
    return total.reshape(len(a), len(a), -1)


def _total(weights: Array, values: Array) -> float:
    if values.ndim:
        return float(weights @ values)
    return float(values * weights.sum()) if values else 0.0
