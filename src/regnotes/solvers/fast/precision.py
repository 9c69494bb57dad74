"""How large rounding errors are, and arithmetic more precise than float64 for when they matter."""

import numpy as np
from scipy.linalg import lapack

from regnotes.arrays import Array, blocks
from regnotes.solvers.fast.blocks import median

EPS = float(np.finfo(np.float64).eps)
LARGE = 20_000  # cells: from here on, extra precision takes a time that matters


def tolerated_loss(x: Array) -> float:
    """How much rounding may be magnified before we pay for more precision.

    Small problems keep 13 of float64's 16 digits, because that costs next to nothing; large
    ones keep 10 in the standard errors, and refinement restores the coefficients.
    """
    return 1e3 if x.size < LARGE else 1e6


def rounding_of(y: Array) -> float:
    """A residual this small is zero but for rounding. Outliers in `y` do not affect it."""
    sample = np.abs(y[:: len(y) // 1000 + 1])
    sample = sample[sample > 0]
    return 16 * EPS * median(sample if len(sample) else np.abs(y).max(keepdims=True))


def relative_rounding(x: Array) -> Array:
    """How much of each column of the user's data may be rounding error, relative to its size.

    A difference of large numbers, or a float32, is blurred at its last binary digit, which can be
    far above float64's. Whole numbers and short binary fractions are exact, however large.
    """
    values = np.abs(x[:: len(x) // 2000 + 1])
    mantissa, exponent = np.frexp(values)
    digits = np.ldexp(mantissa, 53).astype(np.int64)
    last = np.ldexp((digits & -digits).astype(np.float64), exponent - 53)
    rounded = (last < 2.0**-14) & (last < 1e-6 * values)
    # Scaling a blurred value fills its last digits again, so some blur is always allowed for.
    error = np.where(rounded, np.maximum(last, np.minimum(1e-12 * values, 1e-9)), 0)
    share: Array = np.sqrt((error**2).sum(axis=0) / (values**2).sum(axis=0).clip(min=1e-300))
    return share


def rounding_in_eta(z: Array, gamma: Array, slope: Array, root: Array) -> Array:
    """The error in each η from rounding Zγ, and from rounding the score Z'slope at a maximum."""
    sizes = np.abs(z)
    error: Array = np.abs(z @ root @ root.T) @ (np.abs(slope) @ sizes) * EPS
    error += 1e-13 * (sizes @ np.abs(gamma))
    return error


def stabilised(curvature: Array) -> Array:
    """A root of the inverse of Z'WZ, with just enough added to its diagonal that there is one."""
    ridge = 1e-14
    while ridge < 1e3:
        factor, failed = lapack.dpotrf(curvature + np.diag(ridge * curvature.diagonal() + 1e-200))
        if not failed:
            break
        ridge *= 100
    root: Array = lapack.dtrtri(factor)[0]
    return root


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """`a + b` as float64 rounds it, and exactly what the rounding lost (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def binade(values: Array, axis: int) -> Array:
    """A power of two just above the largest magnitude along an axis; dividing by it is exact."""
    largest = np.fmax(np.fmax.reduce(values, axis), -np.fmin.reduce(values, axis))
    power: Array = np.ldexp(1.0, np.frexp(largest)[1])
    return power


def split(values: Array, unit: Array | float) -> tuple[Array, Array]:
    """Split numbers exactly into whole multiples of `unit`, a power of two, and the rest."""
    shift = unit * (1.5 * 2.0**52)  # adding this pushes every smaller bit off the end
    head = values + shift
    head -= shift
    return head, values - head


def precise_product(x: Array, t: Array) -> Array:
    """`x @ t`, keeping about seven more digits than float64 would where terms cancel.

    The leading bits of `x` and `t` multiply and add with no rounding at all, so only the small
    remainder is rounded (Ozaki's splitting).
    """
    product = np.empty((len(x), t.shape[1]), order="F")
    unit = 2.0 ** -((52 - x.shape[1].bit_length()) // 2)
    for rows in blocks(*x.shape):
        size = binade(x[rows], 0)[:, None]
        x_head, x_tail = split(x[rows].T, unit * size)
        t_head, t_tail = split(t, unit * binade(t * size, 0) / size)
        product[rows] = (t_head.T @ x_head + (t_tail.T @ x_head + t.T @ x_tail)).T
    return product


def precise_residuals(
    x: Array, y: Array, weights: Array | None, coef: Array
) -> tuple[Array, Array]:
    """e = y − Xβ, and two rows that add up to X'We, worked to about 27 digits.

    Each factor is cut into three slices, the first two so short that their products are exact.
    """
    residuals = np.empty_like(y)
    score, score_error = np.zeros_like(coef), np.zeros_like(coef)
    for rows in blocks(*x.shape):
        size = binade(x[rows], 0)
        unit = 2.0 ** -((52 - max(x[rows].shape).bit_length()) // 2)
        slices = _slices(x[rows].T / size[:, None], unit)
        high, low = _subtract_product(y[rows], coef * size, slices, unit)
        residuals[rows] = high
        if weights is not None:
            high, low = high * weights[rows], low * weights[rows]
        score, error = _subtract_product(score / size, -high, [s.T for s in slices], unit)
        score *= size
        score_error += error * size + low @ x[rows]
    return residuals, np.array([score, score_error])


def _slices(values: Array, unit: float) -> list[Array]:
    """Cut numbers no larger than one into multiples of `unit`, of its square, and the rest."""
    first, rest = split(values, unit)
    return [first, *split(rest, unit * unit)]


def _subtract_product(
    start: Array, vector: Array, slices: list[Array], unit: float
) -> tuple[Array, Array]:
    """`start - vector @ sum(slices)`, as a rounded value and its rounding error."""
    size = binade(vector, 0)
    parts = np.array(_slices(vector / size, unit)) * -size
    first, second = parts @ slices[0], parts @ slices[1]
    high, error = two_sum(start, first[0])
    high, more = two_sum(high, first[1] + second[0])
    return two_sum(high, error + more + (first[2] + second[1] + second[2] - vector @ slices[2]))
