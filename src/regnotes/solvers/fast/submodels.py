"""The deviance of a smaller model, for the tests that fit one for every term."""

import numpy as np

from regnotes.arrays import Array, Mask
from regnotes.solvers.basis import keeping_small_values, make_basis
from regnotes.solvers.families import Family
from regnotes.solvers.fast.blocks import largest
from regnotes.solvers.fast.reweighted import Reweighted
from regnotes.solvers.fast.warm_start import MANY_ROWS
from regnotes.solvers.least_squares import normal_equations
from regnotes.solvers.maximum_likelihood import maximum_likelihood
from regnotes.solvers.newton import Likelihood, newton


def submodel_deviance(x: Array, family: Family, offset: Array | None, full: Array) -> float:
    """The deviance of the fit to the columns `x`, given η of a `full` model that holds them."""
    if x.shape[1] == 0:
        eta = np.zeros(len(x)) if offset is None else offset
    elif x.shape[1] == 1 and offset is None and np.ptp(x) == 0:  # every mean is the mean of y
        eta = family.link(np.average(family.y, weights=family.weights, keepdims=True))
    else:
        basis = keeping_small_values(x, make_basis(x))
        likelihood = Likelihood(basis.z, family, offset)
        if len(x) < MANY_ROWS and largest(full) < 8:
            # No mean is extreme, so the full fit is a good start. The error left in the
            # deviance is about the fourth power of the last step.
            start = normal_equations(basis, full if offset is None else full - offset, None)[0]
            eta = likelihood.eta(newton(likelihood, start, tolerance=1e-3).gamma)
        else:
            eta = likelihood.eta(maximum_likelihood(basis, family, offset).gamma)
    return float(family.deviances(eta).sum())


def submodel_deviances(
    x: Array, family: Family, offset: Array | None, eta: Array, kept: Mask
) -> Array:
    """The deviance with the columns that each row of `kept` marks, starting from a nearby `eta`.

    All are fitted at once, which pays on few rows. The columns must have length one. A model that
    is not plainly well determined gives NaN.
    """
    p, shift = x.shape[1], 0 if offset is None else offset
    deviances, active, idle = np.full(len(kept), np.nan), np.arange(len(kept)), np.eye(p)
    refits = Reweighted(x, 3 * len(kept))  # each takes about three steps
    etas = eta[None]  # the first step is from one η, so all share its X'WX
    for _ in range(8):
        slope, curvature = family.derivatives(etas)
        pairs = kept[:, :, None] & kept[:, None, :]
        inverses = np.linalg.inv(np.where(pairs, refits.grams(curvature), idle))
        right = np.where(kept, (curvature * (etas - shift) + slope) @ x, 0)
        before, etas = etas, (inverses @ right[:, :, None])[:, :, 0] @ x.T + shift
        # The error left in a deviance is about the fourth power of the last step.
        if (settled := np.abs(etas - before).max(axis=1) < 1e-3).any():
            sound = settled & (np.abs(inverses).max(axis=(1, 2)) * curvature.mean(axis=1) < 1e4)
            deviances[active[sound]] = family.deviances(etas[sound]).sum(axis=1)
            active, kept, etas = active[~settled], kept[~settled], etas[~settled]
        if not len(active):
            break
        etas = etas.clip(-30, 30)
    return deviances
