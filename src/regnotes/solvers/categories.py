"""Maximum likelihood for a response of several categories, or the reason there is no maximum."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, Self

import numpy as np

from regnotes.arrays import Array, Positions, blocks
from regnotes.errors import ConvergenceError
from regnotes.messages import say
from regnotes.solvers.basis import inverse_root
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.precision import stabilised
from regnotes.solvers.fast.warm_start import MANY_ROWS, quasi_newton
from regnotes.solvers.newton import Maximum, newton
from regnotes.solvers.plateau import WIDEST, plateau_step
from regnotes.solvers.profile import Profile, profile_along
from regnotes.solvers.separation import BATCH, ROUNDING, Separated, separating_direction

LOSS = 1e12  # variance inflation past this leaves a standard error fewer than four digits
PLATEAU_CELLS = 50_000_000  # the terms of a likelihood that is flat must fit in memory


@dataclass(frozen=True)
class Categories(ABC):
    """A concave log-likelihood of the levels `y`, numbered from 0. Weights are frequencies."""

    z: Array
    y: Positions
    levels: int
    weights: Array | None = None
    offset: Array | None = None
    on_plateau: bool = False  # whether to take the slow steps that no rounding can mislead

    held: ClassVar[bool] = False
    safe_change: ClassVar[float] = 0.5

    def __getitem__(self, rows: slice | Positions) -> Self:
        weights, offset = (None if v is None else v[rows] for v in (self.weights, self.offset))
        return replace(self, z=self.z[rows], y=self.y[rows], weights=weights, offset=offset)

    @abstractmethod
    def start(self) -> Array:
        """A first guess at the parameters γ."""

    @abstractmethod
    def probabilities(self, gamma: Array) -> Array:
        """A row for each level and a column for each row of `z`. This does not look at `y`."""

    @abstractmethod
    def value(self, gamma: Array) -> float:
        """ℓ(γ)."""

    @abstractmethod
    def score(self, gamma: Array) -> Array:
        """The gradient of ℓ."""

    @abstractmethod
    def row_scores(self, gamma: Array) -> Array:
        """Each row's part of the score, as a column."""

    def meat(self, gamma: Array, cluster: Positions | None) -> Array:
        """Σ ss' over the scores s of the rows, or of whole clusters: the middle of a sandwich."""
        parts = ((rows, self[rows].row_scores(gamma).T) for rows in blocks(len(self.y), len(gamma)))
        if cluster is None:
            return np.asarray(sum(gram(scores) for _, scores in parts))
        totals = np.zeros((cluster.max() + 1, len(gamma)))
        for rows, scores in parts:
            np.add.at(totals, cluster[rows], scores)
        return gram(totals)

    def rough_score(self, gamma: Array) -> Array:
        """The score, which may trade its last digits for speed."""
        return self.score(gamma)

    @abstractmethod
    def derivatives(self, gamma: Array) -> tuple[Array, Array]:
        """The score, and minus the Hessian."""

    @abstractmethod
    def change(self, gamma: Array, step: Array) -> float:
        """The most that a step moves any log-odds."""

    @abstractmethod
    def constraints(self) -> Array:
        """Rows a such that no observed level loses probability along b if every a'b ≥ 0."""

    @abstractmethod
    def terms(self) -> Array:
        """Rows a such that the score is Σ gᵢaᵢ and the curvature Σ hᵢaᵢaᵢ'."""

    @abstractmethod
    def log_pulls(self, gamma: Array) -> tuple[Array, Array]:
        """log g and log h."""

    def step(self, gamma: Array) -> tuple[Array, Array, Array]:
        """Newton's step, the score, and a root of the inverse of the curvature."""
        if self.on_plateau:
            step, flat_root = plateau_step(self, gamma)
            return step, self.score(gamma), flat_root
        score, curvature = self.derivatives(gamma)
        root = inverse_root(curvature, LOSS)
        root = stabilised(curvature) if root is None else root
        return root @ (score @ root), score, root

    def settled(self, gamma: Array, step: Array, root: Array, tolerance: float) -> bool:
        """Whether a late step that gains nothing is small enough to be put down to rounding."""
        # The last digits of a slope can move a huge predictor's log-odds by any amount.
        real = np.where(np.abs(step) < 1e-11 * np.abs(gamma), 0, step)
        return self.change(gamma, real) < 100 * tolerance

    def totals(self) -> Array:
        """The frequency of each level."""
        return np.bincount(self.y, self.weights, self.levels).astype(np.float64)


def maximise(likelihood: Categories) -> Maximum:
    """Newton's method. Only a fit that is slow or fails pays for the test of separation."""

    @cache
    def check_existence() -> None:
        if (direction := unbounded_direction(likelihood)) is not None:
            raise Separated(direction)

    with suppress(ConvergenceError), np.errstate(over="ignore", invalid="ignore"):
        found = newton(likelihood, _head_start(likelihood), when_slow=lambda *_: check_existence())
        inverse = np.linalg.inv(found.root)
        variances = np.sum(found.root**2, axis=1)
        if variances @ np.sum(inverse**2, axis=0) < LOSS and variances.max() < WIDEST:
            return found
    check_existence()
    raise ConvergenceError(say("categories.near_separation"))


def maximise_on_plateau(likelihood: Categories) -> Maximum:
    """For a maximum that exists, but that `maximise` cannot find."""
    start = likelihood.start()
    if len(likelihood[:1].terms()) * len(likelihood.y) * len(start) <= PLATEAU_CELLS:
        with suppress(ConvergenceError), np.errstate(all="ignore"):
            return newton(replace(likelihood, on_plateau=True), start)
    raise ConvergenceError(say("categories.near_separation"))


def _head_start(likelihood: Categories) -> Array:
    """With many rows, fit a sample, and go on by steps that need only the score."""
    start, n = likelihood.start(), len(likelihood.y)
    if n < max(MANY_ROWS, 100 * len(start)):
        return start
    sample = likelihood[:: max(int(np.sqrt(n / len(start)) / 2.5), 2)]
    if sample.totals().all():
        with suppress(ConvergenceError):  # the sample may be separated
            found = newton(replace(sample, z=np.asfortranarray(sample.z)), start, 1, 8)
            total = likelihood.totals().sum()
            inverse = found.root @ found.root.T * (sample.totals().sum() / total)
            gamma = quasi_newton(
                likelihood, found.gamma, inverse, 1e-19 * total, likelihood.rough_score
            )
            # A dummy that the sample lacks can send those steps anywhere.
            if likelihood.change(found.gamma, gamma - found.gamma) < 5:
                return gamma
    return start


def unbounded_direction(likelihood: Categories) -> Array | None:
    """A direction in which the likelihood rises for ever, if there is one.

    All the constraints would not fit in memory. Start with some rows, and add those that each
    answer violates. The mean of all constraints is one too, so no direction is overlooked.
    """
    z, n = likelihood.z, len(likelihood.y)
    parts = [*blocks(n, z.shape[1] * likelihood.levels)]
    mean = sum(likelihood[rows].constraints().sum(axis=0) for rows in parts) / np.float64(n)
    used = np.zeros(n, dtype=bool)
    used[:: n * likelihood.levels // BATCH + 1] = True
    used[[np.abs(column).argmax() for column in z.T]] = True
    used[np.unique(likelihood.y, return_index=True)[1]] = True
    while True:
        signed = np.vstack([likelihood[np.flatnonzero(used)].constraints(), mean])
        every = np.ones(len(signed), dtype=bool)
        if (direction := separating_direction(signed, every, ~every)) is None:
            return None
        margins = np.concatenate([_margins(likelihood[rows], direction) for rows in parts])
        violated = np.flatnonzero((margins < -ROUNDING) & ~used)
        if len(violated) == 0:
            return direction
        used[violated[np.argsort(margins[violated])[: BATCH // likelihood.levels + 1]]] = True


def _margins(likelihood: Categories, direction: Array) -> Array:
    """Each row's worst constraint, relative to the size of its terms."""
    signed = likelihood.constraints()
    margins = signed @ direction / (np.abs(signed) @ np.abs(direction)).clip(min=1e-300)
    return np.asarray(margins.reshape(len(likelihood.y), -1).min(axis=1))


@dataclass(frozen=True)
class _Held:
    """A likelihood in coordinates u, with γ = axes u, whose first Newton's method leaves alone."""

    free: Categories
    axes: Array

    held: ClassVar[bool] = True
    safe_change: ClassVar[float] = Categories.safe_change

    def value(self, point: Array) -> float:
        return self.free.value(self.axes @ point)

    def score(self, point: Array) -> Array:
        return self.free.score(self.axes @ point) @ self.axes

    def change(self, point: Array, step: Array) -> float:
        return self.free.change(self.axes @ point, self.axes @ step)

    def derivatives(self, point: Array) -> tuple[Array, Array]:
        score, curvature = self.free.derivatives(self.axes @ point)
        return score @ self.axes, self.axes.T @ curvature @ self.axes

    def step(self, point: Array) -> tuple[Array, Array, Array]:
        score, curvature = self.derivatives(point)
        root = np.vstack([np.zeros(len(point) - 1), stabilised(curvature[1:, 1:])])
        # A cut point in a wide gap would creep on for ever, with nothing to gain.
        idle = (curvature.diagonal() < 1e-30) & (score**2 <= 1e-30 * curvature.diagonal())
        return np.where(idle, 0, root @ (score @ root)), score, root

    def settled(self, point: Array, step: Array, root: Array, tolerance: float) -> bool:
        return self.change(point, step) < tolerance


def category_profile(likelihood: Categories, found: Maximum, row: Array) -> Profile[_Held]:
    """The profile of the coefficient `row @ γ`."""
    return profile_along(row, found, lambda axes: _Held(likelihood, axes))
