"""Fits to many responses at once, for simulation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from regnotes.arrays import Array, blocks, weigh
from regnotes.errors import ConvergenceError, SeparationError
from regnotes.solvers.basis import Basis
from regnotes.solvers.families import Family
from regnotes.solvers.fast.blocks import many_grams
from regnotes.solvers.fast.precision import EPS
from regnotes.solvers.least_squares import least_squares
from regnotes.solvers.maximum_likelihood import maximum_likelihood
from regnotes.solvers.newton import TOLERANCE, Likelihood, Maximum
from regnotes.solvers.separation import ROUNDING

STEPS = 40


def many_least_squares(
    x: Array, responses: Array, weights: Array | None, basis: Basis
) -> tuple[Array, Array]:
    """For each row of `responses`, a column of coefficients and a residual sum of squares."""
    gamma = np.empty((x.shape[1], len(responses)))
    rss, explained = np.empty((2, len(responses)))
    for rows in blocks(*responses.shape):
        right = basis.z.T @ weigh(responses[rows], weights).T
        gamma[:, rows] = basis.solve(right)
        residuals = responses[rows] - gamma[:, rows].T @ basis.z.T
        rss[rows] = np.einsum("ij,ij->i", weigh(residuals, weights), residuals)
        explained[rows] = np.einsum("ij,ij->j", gamma[:, rows], right)
    coef = basis.to_x(gamma)
    for row in np.flatnonzero(rss < EPS * explained):  # so close a fit that rounding would show
        careful = least_squares(x, responses[row], weights, basis)
        coef[:, row], rss[row] = careful.coef, careful.rss
    return coef, rss


def many_likelihoods(
    basis: Basis, family: Family, offset: Array | None, original: Maximum
) -> tuple[Array, Array, Array]:
    """The estimate, its covariance and the deviance for each row of `family.y`, or NaN."""
    z, root, count = basis.z, original.root, len(family.y)
    q = z @ root  # in these coordinates every Hessian is near the identity
    start, p = np.linalg.solve(root, original.gamma).astype(np.float64), len(root)
    gamma, covariance = np.full((count, p), np.nan), np.full((count, p, p), np.nan)
    deviance, eta = np.empty(count), Likelihood(z, family, offset).eta
    for rows in blocks(count, len(z) // 4):
        part = replace(family, y=family.y[rows])
        left = _together(Likelihood(q, part, offset), start, gamma[rows], covariance[rows])
        gamma[rows], covariance[rows] = gamma[rows] @ root.T, root @ covariance[rows] @ root.T
        for i in left:
            with suppress(SeparationError, ConvergenceError):  # or too nearly so for float64
                found = maximum_likelihood(basis, replace(part, y=part.y[i]), offset)
                gamma[rows][i], covariance[rows][i] = found.gamma, found.root @ found.root.T
        deviance[rows] = part.deviances(eta(gamma[rows])).sum(axis=1)
    return gamma, covariance, deviance


def stacked(
    likelihood: Likelihood, fits: Sequence[tuple[Family, Maximum] | None]
) -> tuple[Array, Array, Array]:
    """The estimates, covariances and deviances of separate fits, with NaN for each None."""
    count, p = len(fits), likelihood.z.shape[1]
    gamma, covariance = np.full((count, p), np.nan), np.full((count, p, p), np.nan)
    deviance = np.full(count, np.nan)
    for i, fit in enumerate(fits):
        if fit is not None:
            family, found = fit
            gamma[i], covariance[i] = found.gamma, found.root @ found.root.T
            deviance[i] = family.deviances(likelihood.eta(found.gamma)).sum()
    return gamma, covariance, deviance


def _together(
    likelihood: Likelihood, start: Array, estimate: Array, covariance: Array
) -> list[int]:
    """Step all replicates at once and fill in the results; return those that need more care."""
    z, family = likelihood.z, likelihood.family
    reach = np.sqrt((z * z).sum(axis=1).max())
    active, settled = np.arange(len(estimate)), np.zeros(len(estimate), dtype=bool)
    # At `start` every replicate has the same information, the identity, so step one is cheap.
    gamma = start + family.rough_slope(likelihood.eta(start)) @ z
    for count in range(STEPS):
        slope, weights = family.derivatives(likelihood.eta(gamma))
        hessian = many_grams(z, weights)
        step = _solve_each(hessian, slope @ z)
        size = reach * np.sqrt(np.einsum("ij,ij->i", step, step))  # no η moves further than this
        gamma += step / np.maximum(size / (4 + count), 1)[:, None]

        done = size < TOLERANCE
        estimate[active[done]], covariance[active[done]] = gamma[done], hessian[done]
        if count > 4:  # a step that helps some rows and harms none proves separation
            change, (below, above) = step @ z.T, family.limited()
            harm = np.maximum(np.where(below, -change, 0), np.where(above, change, 0)).max(axis=1)
            settled[active] = (size > 0.01) & (harm <= ROUNDING * size)
            done |= settled[active]
        if done.all():
            break
        if done.any():
            active, gamma = active[~done], gamma[~done]
            family = replace(family, y=family.y[~done])

    found = ~np.isnan(estimate[:, 0])
    if not family.canonical:
        covariance[found] = many_grams(z, family.information(likelihood.eta(estimate[found])))
    covariance[found] = np.linalg.inv(covariance[found])
    # Where the likelihood is almost flat, a small step does not prove a maximum.
    settled |= np.abs(covariance).max(axis=(1, 2)) < 1e5
    estimate[~settled] = covariance[~settled] = np.nan
    return np.flatnonzero(~settled).tolist()


def _solve_each(matrices: Array, right: Array) -> Array:
    """Solve positive definite systems. Tiny ones are quicker eliminated side by side."""
    count, p = right.shape
    if p > 6 or count < 25 * p:
        return np.asarray(np.linalg.solve(matrices, right[..., None])[..., 0], np.float64)
    rows = np.empty((p, p + 1, count))
    rows[:, :p], rows[:, p] = matrices.T, right.T
    for j in range(p):
        pivot_row = rows[j, j + 1 :] / rows[j, j]
        rows[:, j + 1 :] -= rows[:, j, None] * pivot_row
        rows[j, j + 1 :] = pivot_row
    return rows[:, p].T
