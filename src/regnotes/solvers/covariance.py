"""Sandwich covariances and Wald statistics.

A sandwich is B M B. The bread B = root root' is the classical covariance without its σ², and the
meat M estimates the variance of the summed scores, where row i has the score sᵢzᵢ.
"""

import numpy as np

from regnotes.arrays import BLOCK, Array, Positions, blocks
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.runs import run_totals


def sandwich(root: Array, meat: Array) -> Array:
    """A root of B M B."""
    sizes, directions = np.linalg.eigh(root.T @ meat @ root)
    result: Array = root @ directions * np.sqrt(np.maximum(sizes, 0))
    return result


def independent_meat(z: Array, scores: Array) -> Array:
    """Σ sᵢ² zᵢzᵢ': the rows are independent, with any variances (White)."""
    return gram(z, scores**2)


def clustered_meat(z: Array, scores: Array, cluster: Positions) -> Array:
    """The same for each cluster's total score: only the clusters are independent."""
    totals = np.zeros((z.shape[1], cluster.max() + 1))
    for total, column in zip(totals, z.T, strict=True):
        for rows in blocks(len(z), 1):
            np.add.at(total, cluster[rows], scores[rows] * column[rows])
    return gram(totals.T)


def serial_meat(z: Array, scores: Array, lag: int) -> Array:
    """Rows j apart count with weight 1 − j/(lag + 1) (Newey and West).

    That is the share of the runs of lag + 1 rows that hold both, so the sum is one over runs.
    """
    (n, p), meat = z.shape, np.zeros((z.shape[1], z.shape[1]))
    size = max(BLOCK // p, lag, 512)
    for first in range(-lag, n, size):  # where this block's first run begins
        count = min(size, n - first)
        rows = slice(max(first, 0), min(first + count + lag, n))
        columns = np.zeros(p * (count + lag) + lag)  # end to end, with room for each one's runs
        padded = columns[: len(columns) - lag].reshape(p, -1)
        np.multiply(z[rows].T, scores[rows], out=padded[:, rows.start - first : rows.stop - first])
        meat += gram(run_totals(columns, lag + 1).reshape(p, -1)[:, :count].T)
    return meat / (lag + 1)


def wald(estimate: Array, root: Array) -> float:
    """b'V⁻¹b, where V = root root' is the covariance of b. NaN if V has no inverse."""
    if len(estimate) == 1:  # the usual case, and several times faster
        return float((estimate[0] / (np.hypot.reduce(root[0], initial=0) or np.nan)) ** 2)
    lengths = np.linalg.norm(root, axis=1)
    if not (lengths > 0).all():
        return np.nan
    r = np.linalg.qr(root.T / lengths).R
    return float(np.sum(np.linalg.solve(r.T, estimate / lengths) ** 2))
