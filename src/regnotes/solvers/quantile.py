"""Quantile regression, solved exactly by the simplex method.

The loss Σ ρ(eᵢ), with ρ(e) = τe above zero and (τ − 1)e below, is convex and piecewise linear.
So it has a minimum at a corner: a fit that passes through p of the rows.
"""

import math

import numpy as np
from scipy import special
from scipy.linalg import blas, lapack

from regnotes.arrays import Array, take_rows
from regnotes.errors import ConvergenceError, RegnotesError
from regnotes.messages import say
from regnotes.solvers.basis import Basis, inverse_root, make_basis
from regnotes.solvers.fast.blocks import gram, median, squared_lengths
from regnotes.solvers.fast.precision import EPS, rounding_of


def check_loss(residuals: Array, tau: float) -> float:
    """Σ ρ(eᵢ)."""
    return float(residuals @ _slopes(residuals, tau))


def _slopes(residuals: Array, tau: float) -> Array:
    """ρ'(eᵢ): τ above zero, τ − 1 below, and either at zero. `np.where` is slower at this."""
    slopes = np.copysign(0.5, residuals)
    slopes += tau - 0.5
    return slopes


def simplex(z: Array, y: Array, tau: float, gamma: Array, linear: Array) -> Array | None:
    """Minimise Σ ρ(eᵢ) − linear'γ by moving from corner to corner; None if it is unbounded.

    Column j of `edges` raises the fit by one at row `corner[j]` and keeps it on the corner's other
    rows. The first p moves start from plain axes (marked −1) and find the first corner.
    """
    n, p = z.shape
    corner, edges = np.full(p, -1), np.eye(p)
    residuals = y - z @ gamma
    # Ties would let the method cycle. They are broken as if y had an infinitely small jitter.
    jitter = np.sin(np.arange(1.0, n + 1) ** 2) * 1e-200
    rounding = 16 * EPS * (np.abs(y) + np.abs(z) @ np.abs(gamma)) + rounding_of(y)
    # With few rows the cost is in the number of NumPy's calls, and scalars make a call slower.
    free, lowest, highest = np.ones(n), np.full(n, tau - 1), np.full(n, tau)
    for count in range(1000 + 200 * p):
        np.putmask(residuals, np.abs(residuals) <= rounding, 0.0)
        gaps = residuals + jitter
        sides = np.copysign(free, gaps)  # zero in the corner's rows
        slopes = np.minimum(np.maximum(sides, lowest), highest)
        descent = (slopes.dot(z) + linear).dot(edges)
        if count < p:
            j, gain = count, abs(descent.item(count))
        else:  # leaving a row costs τ on one side and 1 − τ on the other; take the steepest edge
            gains = np.abs(descent + (tau - 0.5)) - 0.5
            j = int((gains / np.hypot.reduce(edges, initial=0)).argmax())
            gain = gains.item(j)
            if gain < 1e-9 and gains.max() < 1e-9:
                *_, solution, singular = lapack.dgesv(z[corner], y[corner])
                return None if singular else solution

        edge = edges[:, j] if descent.item(j) > 0 else -edges[:, j]
        rise = z.dot(edge)
        stop = _line_search(gaps, rise * sides, gain)
        if stop is None and count < p and gain < 1e-9:  # a flat edge: either way will do
            stop = _line_search(gaps, -rise * sides, 0.0)
        if stop is None:
            return None
        rise *= free
        if count >= p:
            rise[corner[j]], free[corner[j]] = 1 if descent.item(j) > 0 else -1, 1
        edge = edge / rise.item(stop)
        rise /= rise.item(stop)
        residuals = blas.daxpy(rise, residuals, n, -residuals.item(stop))
        jitter = blas.daxpy(rise, jitter, n, -jitter.item(stop))
        edges = blas.dger(-1.0, edge, z[stop].dot(edges), a=edges)
        edges[:, j], corner[j], free[stop] = edge, stop, 0
    raise ConvergenceError(say("solvers.simplex"))


def _line_search(gaps: Array, towards: Array, gain: float) -> int | None:
    """The row at which the loss stops falling, as the fit moves so fast `towards` each row.

    Each row crossed takes its speed off the gain.
    """
    ahead = (towards > 1e-11 * math.sqrt(towards.dot(towards))).nonzero()[0]
    speeds = towards[ahead]
    order = (np.abs(gaps[ahead]) / speeds).argsort()
    crossed = np.add.accumulate(speeds[order]).searchsorted(gain - 1e-10)
    return ahead.item(order[crossed]) if crossed < len(order) else None


def quantile_fit(
    z: Array, y: Array, tau: float, root: Array, gamma: Array, share: float = 1
) -> Array:
    """The exact minimiser, from a starting point `gamma`; root root' is (Z'Z)⁻¹.

    The better the start, the smaller the `share` of rows expected to change sides.

    A row far from the fit matters only through its sign. So the simplex sees the near rows, and
    the rest as one linear term; if a far row then changes sign, the band is widened
    (Portnoy and Koenker, 1997).
    """
    n, size = len(z), _band_size(z)
    if n > 2 * size:
        gamma = _approach(z, y, tau, root, gamma, share)
    reach: Array | float = 1.0
    whiten = lapack.dtrtri(root)[0]  # the simplex works where Z'Z is the identity
    while True:
        residuals = y - z.dot(gamma)
        distance = np.abs(residuals) / reach
        near = (distance <= _smallest(distance, size)).nonzero()[0]
        slopes = _slopes(residuals, tau)
        slopes[near] = 0
        band = root.T.dot(take_rows(z, near).T).T
        start = whiten.dot(gamma)
        found = simplex(band, y[near], tau, start, slopes.dot(z).dot(root))
        if found is not None:
            gamma = root @ found
            if max(map(abs, start.tolist())) > 1e3 * max(map(abs, found.tolist())) > 0:
                continue  # an outlier put the start far off, which cost digits: solve again
            if len(near) == n or not np.any(slopes * (y - z @ gamma) < 0):
                return gamma
        if len(near) == n:
            raise ConvergenceError(say("solvers.simplex_rounding"))
        size = 3 * len(near)
        reach = np.sqrt(squared_lengths(z, root)) + EPS  # rows of high leverage move furthest


def _band_size(z: Array) -> int:
    return 200 + 40 * len(z.T)


def _smallest(values: Array, count: int) -> float:
    """Roughly the `count`-th smallest value."""
    if 2 * count >= len(values):
        return np.inf
    stride = count // 200 | 1
    return float(np.partition(values[::stride], count // stride)[count // stride])


def _approach(z: Array, y: Array, tau: float, root: Array, gamma: Array, share: float) -> Array:
    """Come close cheaply: Newton steps on a loss whose kink is rounded over a shrinking band."""
    linear, size = np.zeros(len(gamma)), _band_size(z)
    prior = np.linalg.inv(root @ root.T) / len(y)  # one average row, so no direction is flat
    residuals = y - z @ gamma
    count, close = int(share * len(y) * min(tau, 1 - tau)), share < 1
    while True:
        count = max(count // 4, size // 2)
        distance = np.abs(residuals)
        width = _smallest(distance, count)
        if not 0 < width < np.inf:
            return gamma
        near = np.flatnonzero(distance < 5 * width)
        if close and 4 * size < len(near) < len(z) / 2:  # set the far rows aside
            slopes = _slopes(residuals, tau)
            slopes[near] = 0
            linear, z, residuals = linear + slopes @ z, take_rows(z, near), residuals[near]
        for _ in range(8):
            slopes = (residuals / (2 * width) + (tau - 0.5)).clip(tau - 1, tau)
            inside = take_rows(z, np.flatnonzero(np.abs(residuals) < width))
            hessian_root = inverse_root((gram(inside) + prior) / (2 * width), np.inf)
            if hessian_root is None:
                return gamma
            step = hessian_root @ (hessian_root.T @ (slopes @ z + linear))
            change = z @ step
            largest = 3 * np.sqrt(change @ change / len(change)) / width
            damping = max(largest / 4, 1)
            gamma = gamma + step / damping
            residuals -= change / damping
            if close := largest < 0.5:
                break
        if count == size // 2:
            return gamma


def hall_sheather(tau: float, n: int) -> float:
    """How far either side of τ to look when estimating the density of y at its quantile."""
    score = float(special.ndtri(tau))
    density = math.exp(-(score**2) / 2) / math.sqrt(2 * math.pi)
    width = (special.ndtri(0.975) ** 2 * 1.5 * density**2 / (2 * score**2 + 1) / n) ** (1 / 3)
    while width >= min(tau, 1 - tau):
        width /= 2
    return float(width)


def quantile_regression(basis: Basis, y: Array, tau: float) -> Array:
    """Coefficients of Z at the τ-quantile."""
    z, root = basis.z, basis.root
    if len(z) * min(tau, 1 - tau) > 15 * _band_size(z):  # start from the fit to a sample
        sample = np.asfortranarray(z[::15])
        if (sample_root := inverse_root(gram(sample), 1e7)) is not None:
            gamma = quantile_regression(Basis(sample, sample_root), y[::15], tau)
            return quantile_fit(
                z,
                y,
                tau,
                root,
                gamma,
                share=min(0.9, 100 * np.sqrt(z.shape[1] / (len(z) * min(tau, 1 - tau)))),
            )
    gamma = basis.solve(y @ z)  # or else from least squares, moved to the quantile
    rank = int(tau * len(y))
    gamma += np.partition(y - z @ gamma, rank)[rank] * basis.solve(z.sum(axis=0))
    return quantile_fit(z, y, tau, root, gamma)


def sandwich_root(basis: Basis, y: Array, tau: float, gamma: Array) -> Array:
    """A root of the covariance τ(1 − τ)(Z'FZ)⁻¹Z'Z(Z'FZ)⁻¹ (Hendricks and Koenker; R's "nid").

    F holds each row's density at its quantile: the closer two neighbouring quantile fits are
    there, the higher it is. If they coincide in too many rows, the result is NaN.
    """
    z, width = basis.z, hall_sheather(tau, len(y))
    share = min(1.0, 16 * width / min(tau, 1 - tau))
    above, below = (quantile_fit(z, y, tau + h, basis.root, gamma, share) for h in (width, -width))
    spread = z @ (above - below)
    rounding = 1e-9 * median(np.abs(spread)) + 100 * rounding_of(y)
    density = 2 * width / np.where(spread > rounding, spread, np.inf)
    try:
        inner = make_basis(z, density)
    except RegnotesError:
        return np.full_like(basis.root, np.nan)
    root = inner.to_x(inner.root)
    outer: Array = np.sqrt(tau * (1 - tau)) * root @ (root.T @ lapack.dtrtri(basis.root)[0].T)
    return outer
