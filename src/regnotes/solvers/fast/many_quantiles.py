"""Quantile fits to many short responses at once, where one at a time the cost would be Python's."""

from itertools import pairwise

import numpy as np
from scipy import linalg

from regnotes.arrays import BLOCK, Array
from regnotes.solvers.basis import Basis

MARGIN = 1e-7  # a slope this close to zero may be a tie
TRIAL = 16  # responses that show whether ties are too common for this to pay


def many_quantiles(basis: Basis, responses: Array, tau: float) -> Array:
    """Coefficients of Z for each row of `responses`, or NaN for the caller to fit singly.

    Only a corner from which every edge plainly rises is kept: that is the only minimum.
    """
    (n, p), count = basis.z.shape, len(responses)
    gamma = np.full((count, p), np.nan)
    if n <= 250 and p <= 10 and count >= 5 * TRIAL:
        for start, stop in pairwise([0, *range(TRIAL, count, BLOCK // n), count]):
            found = gamma[start:stop]
            with np.errstate(all="ignore"):
                _pivot_together(basis.z @ basis.root, responses[start:stop], tau, found)
            if 2 * np.count_nonzero(np.isnan(found)) > found.size:
                break
    return np.asarray(gamma @ basis.root.T)


def _pivot_together(z: Array, y: Array, tau: float, found: Array) -> None:
    """The moves of `simplex`, from one first corner and with no care for ties."""
    p, active = z.shape[1], np.arange(len(y))
    corner = np.tile(linalg.qr(z.T, mode="r", pivoting=True)[1][:p], (len(y), 1))
    for _ in range(6 + 6 * p):
        each, edges = np.arange(len(y)), np.linalg.inv(z[corner])
        gamma = np.einsum("rjk,rk->rj", edges, y[each[:, None], corner])
        residuals = y - gamma @ z.T
        sides = np.copysign(1, residuals)
        sides[each[:, None], corner] = 0
        descent = np.einsum("rj,rjk->rk", sides.clip(tau - 1, tau) @ z, edges)
        gains = np.abs(descent + (tau - 0.5)) - 0.5
        done = gains.max(axis=1) < -MARGIN
        found[active[done]] = gamma[done]

        j = (gains / np.linalg.norm(edges, axis=1)).argmax(axis=1)
        edge = edges[each, :, j] * np.sign(descent[each, j, None])
        speeds = np.maximum(edge @ z.T * sides, 0)
        order = (np.abs(residuals) / speeds).argsort(axis=1)
        crossed = np.take_along_axis(speeds, order, axis=1).cumsum(axis=1) >= gains[each, j, None]
        corner[each, j] = stop = order[each, crossed.argmax(axis=1)]
        going = (gains[each, j] > MARGIN) & (speeds[each, stop] > 1e-4 * speeds.max(axis=1))
        if not going.any():
            return
        active, y, corner = active[going], y[going], corner[going]
