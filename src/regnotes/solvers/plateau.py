"""Newton's step where a likelihood has a maximum, but is flat to every digit in some direction.

That happens when a parameter depends only on rows that are predicted almost perfectly, as a cut
point does in a wide gap between two levels. Their pull on it, say e⁻¹⁰⁰⁰, underflows or is lost in
the rounding of the other rows. So we work with the logarithms of the pulls, along directions that
leave the heavier rows exactly where they are.
"""

from contextlib import suppress
from typing import Protocol

import numpy as np

from regnotes.arrays import Array
from regnotes.errors import ConvergenceError
from regnotes.messages import say
from regnotes.solvers.fast.blocks import largest
from regnotes.solvers.fast.precision import stabilised

CANCELLED = 1e-13  # a difference this small, relative to its terms, is zero but for rounding
LONGEST = 30  # in log-odds: how far a direction's own score may send Newton's step
WIDEST = 1e100  # a root is cut off here, so that it can be squared; a fit reports it as infinite


class Terms(Protocol):
    """A likelihood with score Σ gᵢaᵢ and curvature Σ hᵢaᵢaᵢ', where no g or h is negative."""

    def value(self, gamma: Array) -> float:
        """ℓ(γ), which is negative."""

    def terms(self) -> Array:
        """The rows a, which do not depend on γ."""

    def log_pulls(self, gamma: Array) -> tuple[Array, Array]:
        """log g and log h."""


def plateau_step(likelihood: Terms, gamma: Array) -> tuple[Array, Array]:
    """The step, and a root of the inverse of the curvature.

    In the tails Newton's method moves a log-odds by only 1 a step, so a search goes first.
    """
    terms, start = likelihood.terms(), gamma
    moves, directions, _ = _eliminate(terms, likelihood.log_pulls(gamma)[1])
    for move, direction in zip(moves, directions, strict=True):
        gamma = _balanced(likelihood, gamma, move, direction)

    log_g, log_h = likelihood.log_pulls(gamma)
    moves, directions, scales = _eliminate(terms, log_h)
    signs, sizes = np.sign(moves), np.log(np.abs(moves)) - scales[:, None]
    score = (signs * np.exp(sizes + log_g)).sum(axis=1)  # each equation is over its own scale
    curvature = (signs * np.exp(sizes + log_h)) @ moves.T
    weighted = signs * np.exp(sizes + (log_h + scales[:, None]) / 2)
    shift = np.full_like(gamma, np.nan)
    with suppress(np.linalg.LinAlgError):
        shift = np.linalg.solve(curvature, score)
    if np.isfinite(shift).all():  # ℓ cannot tell when a step is too long in a flat direction
        step = shift @ directions / max(largest(score) / LONGEST, 1)
    elif gamma is not start:
        step = np.zeros_like(gamma)
    else:
        raise ConvergenceError(say("categories.near_separation"))
    lowest = likelihood.value(gamma) * (1 + 1e-12) - 1e-12  # a smaller fall is rounding
    while not likelihood.value(gamma + step) >= lowest and step.any():
        step /= 2
    spreads = np.minimum(np.exp(-scales / 2), WIDEST / np.abs(directions).max(axis=1))
    return gamma - start + step, directions.T * spreads @ stabilised(weighted @ weighted.T)


def _eliminate(terms: Array, log_h: Array) -> tuple[Array, Array, Array]:
    """Gaussian elimination: each direction moves its heaviest term by 1, and no later one moves it.

    Returns how far each direction moves each term, the directions, and log h of those heaviest.
    """
    count, width = terms.shape
    table = np.hstack([terms.T, np.eye(width)])
    bounds, scales = np.abs(table), np.empty(width)
    for j in range(width):
        pivot = (2 * np.log(np.abs(table[j, :count])) + log_h).argmax()
        scales[j], size = log_h[pivot], table[j, pivot]
        table[j] /= size
        bounds[j] /= abs(size)
        for k in j + 1 + np.flatnonzero(table[j + 1 :, pivot]):
            bounds[k] += bounds[k, pivot] * np.abs(table[j]) + abs(table[k, pivot]) * bounds[j]
            table[k] -= table[k, pivot] * table[j]
            table[k, np.abs(table[k]) < CANCELLED * bounds[k]] = 0
    return table[:, :count], table[:, count:], scales


def _balanced(likelihood: Terms, gamma: Array, move: Array, direction: Array) -> Array:
    """Go along a direction until the pulls forwards and back differ by less than a factor of e."""
    sizes = np.log(np.abs(move))

    def excess(distance: float) -> float:
        pulls = likelihood.log_pulls(gamma + distance * direction)[0] + sizes
        forwards, back = (np.logaddexp.reduce(pulls[side]) for side in (move > 0, move < 0))
        return float(forwards - back)

    if not 1 < abs(first := excess(0)) < np.inf:
        return gamma
    side, short, far = np.sign(first), 0.0, np.inf
    for _ in range(200):
        distance = 2 * short + 1 if far == np.inf else (short + far) / 2
        if (left := side * excess(side * distance)) >= 0:
            short = distance
        else:  # or NaN, where cut points have crossed
            far = distance
        if 0 <= left <= 1:
            break
    return np.asarray(gamma + side * short * direction)
