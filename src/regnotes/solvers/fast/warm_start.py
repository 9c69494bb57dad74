"""A head start for Newton's method on many rows. It only saves time: Newton's steps end the fit.

Most of the cost of a Newton step is Z'WZ. These quasi-Newton (BFGS) steps need only the score,
and learn the curvature from how the score changes.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regnotes.arrays import Array, weigh
from regnotes.errors import ConvergenceError, RegnotesError
from regnotes.solvers.basis import Basis
from regnotes.solvers.families import Poisson
from regnotes.solvers.fast.blocks import summed_over_blocks
from regnotes.solvers.newton import Likelihood, Maximum, Objective, newton

MANY_ROWS = 4000
STEPS = 30


def from_warm_start(
    likelihood: Likelihood, basis: Basis, start: Callable[[Likelihood], Array]
) -> Maximum | None:
    """Newton's last steps, after cheap ones; None if the data are too hard for this short cut."""
    with suppress(ConvergenceError), np.errstate(all="ignore"):
        gamma, inverse = _fit_to_sample(likelihood, start) or _rough_start(likelihood, basis)
        enough = 1.6e-17 * len(basis.z) * _typical_weight(likelihood, gamma)
        if not 0 < enough < np.inf:
            return None
        gamma = quasi_newton(likelihood, gamma, inverse, enough, partial(_single_score, likelihood))
        found = newton(likelihood, gamma, max_steps=6)
        # Where some information has all but vanished, a small step does not prove a maximum.
        if (np.hypot.reduce(found.root, axis=1) < 1e4 * np.sqrt(inverse.diagonal())).all():
            return found
    return None


def _fit_to_sample(
    likelihood: Likelihood, start: Callable[[Likelihood], Array]
) -> tuple[Array, Array] | None:
    n, p = likelihood.z.shape
    if n > 20_000 + 1000 * p:
        sample = likelihood[:: int(np.sqrt(n / p) / 6)]
        sample = replace(sample, z=np.asfortranarray(sample.z))
        with suppress(RegnotesError):  # the sample may be separated, or miss a rare dummy
            found = newton(sample, start(sample), 0.1, 8)
            return found.gamma, found.root @ found.root.T * (len(sample.z) / n)
    return None


def _rough_start(likelihood: Likelihood, basis: Basis) -> tuple[Array, Array]:
    """Add the same to every η, so that the means average about what y does.

    Z'WZ is then about a multiple of Z'Z, which gives a first guess at its inverse.
    """
    z, family, offset = likelihood.z, likelihood.family, likelihood.offset
    link = family.link
    level = link(family.y.sum(keepdims=True) / len(z))
    if offset is not None:
        some = offset[:: len(z) // 2000]
        level -= some.mean() + link(link.mean(some - some.mean()).mean(keepdims=True))
    constant = basis.solve(z.sum(axis=0))
    gamma = constant * level
    inverse = basis.root.dot(basis.root.T) / _typical_weight(likelihood, gamma)
    if isinstance(family, Poisson) and family.canonical:
        # At the maximum Z'μ = Z'y, which is also the curvature along the constant. The mean of the
        # steps with and without that knowledge is right for normal predictors.
        final = _learn(inverse, constant, weigh(family.y, family.weights).dot(z))
        closer = gamma + (inverse + final).dot(_single_score(likelihood, gamma)) / 2
        if likelihood.eta(closer).max() < link(2 * family.y.max()):  # skewed ones make it overshoot
            return closer, final
    return gamma, inverse


def _typical_weight(likelihood: Likelihood, gamma: Array) -> float:
    some = likelihood[:: len(likelihood.z) // 500]
    return float(some.family.derivatives(some.eta(gamma))[1].sum()) / len(some.z)


def quasi_newton(
    likelihood: Objective,
    gamma: Array,
    inverse: Array,
    enough: float,
    rough: Callable[[Array], Array] | None = None,
) -> Array:
    """Step from `gamma` until the gain is below `enough`, where η moves by about 5e-9.

    A cheaper, `rough` score may serve until the steps are small.
    """
    score_at, exact = rough or likelihood.score, rough is None
    score, reach, before = score_at(gamma), 1.0, np.inf
    for _ in range(STEPS):
        step: Array = inverse.dot(score)
        gain = float(step.dot(score))
        # If the gains go on falling as they just did, the next will be far below `enough`.
        if exact and (gain < enough or gain * max(gain / before, 5e-3) < enough / 10):
            return gamma + step
        if not exact and gain < 5e5 * enough:  # a fall from rough to exact would teach only noise
            score_at, exact, gamma, before = likelihood.score, True, gamma + step, gain + enough
            score = score_at(gamma)
            continue
        step *= reach
        fall = score - score_at(gamma + step)
        curvature = float(step.dot(fall))
        if curvature <= 0:
            break
        if not curvature < 3 * reach * gain:  # far past the maximum, or overflow
            reach *= 0.3
            continue
        gamma, score, reach, before = gamma + step, score - fall, 1.0, gain
        inverse = _learn(inverse, step, fall)
    return gamma


def _learn(inverse: Array, step: Array, fall: Array) -> Array:
    """The BFGS update: the nearest inverse curvature by which `step` lowers the score by `fall`."""
    curvature = step.dot(fall)
    bent = inverse.dot(fall) / curvature
    update = step[:, None] * ((1 + fall.dot(bent)) / (2 * curvature) * step - bent)
    learned: Array = inverse + update + update.T
    return learned


@summed_over_blocks
def _single_score(likelihood: Likelihood, gamma: Array) -> Array:
    """The score from η in float32: without AVX-512, NumPy's exp is fast only for that type."""
    single: Any = likelihood.eta(gamma).astype(np.float32)
    return likelihood.family.rough_slope(single) @ likelihood.z
