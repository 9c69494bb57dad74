"""Least squares on subsets of the columns, without going back to the rows."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack

from regnotes.arrays import Array, Mask, Positions
from regnotes.errors import RegnotesError
from regnotes.messages import say
from regnotes.solvers.basis import triangular_factor

Bits: TypeAlias = NDArray[np.int64]  # bit j is set if column j is in the model
MAX_VISITS = 30_000_000
BATCH = 1_000  # models stepped at a time, which bounds the memory used
FEW = 60  # models that cost less to step than to sift
GUESSES = 4  # models of each size that an inexact pass follows


class Compressed:
    """R in √W [X y] = QR. Any regression among its columns is that among the data's."""

    def __init__(self, x: Array, y: Array, weights: Array | None, intercept: bool) -> None:
        both = np.empty((len(x), x.shape[1] + 1), order="F")
        both[:, :-1], both[:, -1] = x, y
        if intercept:
            both[:, 1:] -= both[:, 1:].mean(axis=0)
        r = triangular_factor(both, weights)
        lengths = np.linalg.norm(r, axis=0)
        self._columns = (r / np.where(lengths > 0, lengths, 1)).T.copy()
        self._total = float(lengths[-1]) ** 2

    def rss(self, columns: list[int]) -> float | None:
        """The residual sum of squares; None if the columns, or y too, are close to dependent."""
        r = lapack.dgeqrf(self._columns.take([*columns, -1], axis=0).T, overwrite_a=True)[0]
        left = r.diagonal().tolist()
        return self._total * left[-1] ** 2 if min(map(abs, left)) > 1e-6 else None


class Rule(NamedTuple):
    """A column may stay only with the earlier ones it `needs`. If `tied`, it then must."""

    needs: int
    tied: bool


class _Models(NamedTuple):
    """Models that are settled up to some column, and hold all the later ones.

    Each `state[:, :, i]` is [[V, b], [b', −rss]] for those later columns: b is their coefficients
    and V their block of (X'X)⁻¹. Dropping a column is then one step of Gaussian elimination.
    """

    state: Array
    kept: Bits

    def take(self, which: Positions) -> "_Models":
        return _Models(self.state.take(which, axis=2), self.kept[which])

    @property
    def rss(self) -> Array:
        return np.asarray(-self.state[-1, -1])

    @property
    def size(self) -> Positions:
        return np.asarray(np.bitwise_count(self.kept), np.intp)


def elimination_order(state: Array) -> list[int]:
    """The columns in the order in which backward elimination drops them."""
    state, order = state.copy(order="F"), []
    slopes, variances = state[:-1, -1], state.diagonal()[:-1]
    for _ in range(len(slopes)):
        order.append(j := int((slopes * slopes / variances).argmin()))
        edge = state[j].copy()
        blas.dger(-1 / edge[j], edge, edge, a=state, overwrite_a=True)
        slopes[j], state[j, j] = np.inf, 1  # so that it is never the cheapest again
    return order


def best_subsets(
    state: Array, rules: Sequence[Rule], sizes: Sequence[int]
) -> dict[int, tuple[int, float]]:
    """The columns and the rss of the best model of each size, by branch and bound.

    Dropping columns never lowers the rss (Furnival and Wilson, 1974), so most models need no visit.
    The search is quickest with the columns that matter most in front.
    """
    winners, best = _first_columns(state, rules), np.full(len(state), -np.inf)
    best[list(sizes)] = [winners[size][1] if size in winners else np.inf for size in sizes]
    waiting = [(_Models(state[:, :, None], np.zeros(1, np.int64)), True)]
    visits, guessed = 0, False
    while waiting:
        models, exact = waiting.pop()
        if (visits := visits + len(models.kept)) > MAX_VISITS:
            raise RegnotesError(say("selection.subsets_too_close", limit=MAX_VISITS))
        if (j := len(state) - len(models.state)) == len(rules):
            top = _leaders(models, 1)
            found = zip(top.size.tolist(), top.kept.tolist(), top.rss.tolist(), strict=True)
            for size, kept, rss in found:
                if rss < best[size]:
                    best[size], winners[size] = rss, (kept, rss)
            continue
        models = _branch(models, j, rules[j])
        if not exact:
            models = _leaders(models, GUESSES)
        elif len(models.kept) > FEW:
            models = models.take(_hopeful(models, best, state[j + 1 : -1, j + 1 : -1]).nonzero()[0])
        for start in range(0, len(models.kept), BATCH):
            some = slice(start, start + BATCH)
            waiting.append((_Models(models.state[:, :, some], models.kept[some]), exact))
        if not guessed and len(models.kept) > 300:  # a hard search: first set better marks to beat
            waiting.append((models, False))
            guessed = True
    return dict(sorted(winners.items()))


def _first_columns(state: Array, rules: Sequence[Rule]) -> dict[int, tuple[int, float]]:
    """By size, the columns and the rss of each model that stops at the end of a term."""
    root = lapack.dpotrf(state[-2::-1, -2::-1], lower=True)[0]
    costs = blas.dtrsv(root, state[-1, -2::-1], lower=True) ** 2  # of dropping, last column first
    rss = [*accumulate(costs.tolist(), initial=-float(state[-1, -1]))][::-1]
    ends = [size for size in range(1, len(rules)) if not rules[size].tied] + [len(rules)]
    return {size: ((1 << size) - 1, rss[size]) for size in ends}


def _branch(models: _Models, j: int, rule: Rule) -> _Models:
    """Each model with column j, and without it."""
    state, kept = models
    edge, rest = state[0, 1:], state[1:, 1:]
    without = rest - edge[:, None] * (edge / state[0, 0])
    both = _Models(np.concatenate([rest, without], axis=2), np.concatenate([kept | 1 << j, kept]))
    if not rule.needs:
        return both
    may_stay = kept & rule.needs == rule.needs
    return both.take(np.concatenate([may_stay, ~(may_stay & rule.tied)]).nonzero()[0])


def _leaders(models: _Models, count: int) -> _Models:
    """The best few of each size."""
    order = np.lexsort((models.rss, sizes := models.size))
    sizes = sizes[order]
    return models.take(order[np.arange(len(order)) - sizes.searchsorted(sizes) < count])


def _hopeful(models: _Models, best: Array, original: Array) -> Mask:
    """Whether some part of each model could still be the best of its size.

    Dropping k more columns costs at least the k-th smallest cost of dropping one. It also costs at
    least the k smallest b², summed, over the largest eigenvalue of the `original` block of V.
    """
    squares = models.state[-1] ** 2
    squares[-1] = 0
    costs = squares / np.abs(models.state.diagonal().T)
    costs.sort(axis=0)
    if len(models.kept) > 200 and len(original):  # only then is the second bound worth working out
        squares.sort(axis=0)
        costs = np.maximum(costs, squares.cumsum(axis=0) / np.linalg.eigvalsh(original)[-1])
    sizes = models.size + np.arange(len(costs))[::-1, None]
    return np.asarray((models.rss + costs < best[sizes]).any(axis=0))
