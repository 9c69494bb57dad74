"""From a design's own columns to ridge and lasso paths, and their loss on rows left out."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np
from scipy.linalg import blas

from regnotes.arrays import Array, Positions, take_rows
from regnotes.solvers.families import Family
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.columns import Columns, RoughColumns, suits_float32
from regnotes.solvers.newton import Likelihood, newton
from regnotes.solvers.shrinkage import (
    PenalisedLikelihood,
    lasso_least_squares,
    ridge_least_squares,
)

GRID = 100
FOLD_TOLERANCE = 2e-4  # in η: far below the standard error of a cross-validated loss
ROUGH = 1e-3  # a larger penalty dwarfs float32's rounding, if the columns are centred
CONSTANT = 1e-13  # a variance below this share of the mean square is only rounding


class Problem(ABC):
    """One data set, as the columns [1, X] with X centred. A path has a coefficient for each.

    Without an intercept nothing is centred, and the first coefficient stays zero.
    """

    def __init__(self, x: Array, weights: Array | None, intercept: bool, lasso: bool) -> None:
        self.intercept, self.lasso = intercept, lasso
        self.weights = np.ones(len(x)) if weights is None else weights / weights.mean()
        self.centres = self.weights @ x / len(x) if intercept else np.zeros(x.shape[1])
        self._wide = len(x) <= x.shape[1]

    def penalties(self) -> Array:
        """The lasso's start where every slope is zero, as glmnet's. Ridge's span 1000 to 0.0001."""
        if not self.lasso:
            return np.geomspace(1e3, 1e-4, GRID)
        return (self._largest_slope() or 1) * np.geomspace(1, 1e-2 if self._wide else 1e-4, GRID)

    def coefficients(self, penalties: Array, tolerance: float) -> Array:
        """A row for each penalty, on the scale of the design. Least squares needs no tolerance."""
        path = self._path(penalties, tolerance)
        path[:, 0] -= path[:, 1:] @ self.centres
        return path if self.intercept else path[:, 1:]

    @abstractmethod
    def fold_losses(self, penalties: Array, members: list[Positions]) -> Array:
        """For each penalty and fold, the fold's weighted loss under the fit to the other folds."""

    @abstractmethod
    def _path(self, penalties: Array, tolerance: float) -> Array: ...

    @abstractmethod
    def _largest_slope(self) -> float: ...

    def _scaling(self, means: Array, squares: Array) -> tuple[Array, Array]:
        """What to take from each column, and then multiply it by: zero for a constant column."""
        variances = squares - means**2
        spread = np.sqrt(np.where(variances > CONSTANT * squares, variances, np.inf))
        return means if self.intercept else np.zeros(len(means)), 1 / spread


def _unscaled(constants: Array, slopes: Array, means: Array, factors: Array) -> Array:
    slopes = slopes * factors
    return np.column_stack([constants - slopes @ means, slopes])


class Squares(Problem):
    """Least squares. It needs only the cross-products of √W [1, X, y], so rows can be merged."""

    def __init__(self, x: Array, y: Array, weights: Array | None, intercept: bool, lasso: bool):
        super().__init__(x, weights, intercept, lasso)
        self._level = float(self.weights @ y) / len(y) if intercept else 0.0
        self._rows = np.empty((len(x), x.shape[1] + 2), order="F")
        self._rows[:, 0], self._rows[:, -1] = 1, y - self._level
        np.subtract(x, self.centres, out=self._rows[:, 1:-1])
        if weights is not None:
            self._rows *= np.sqrt(self.weights)[:, None]
        self._all = _merged(self._rows)

    def fold_losses(self, penalties: Array, members: list[Positions]) -> Array:
        parts = [_merged(take_rows(self._rows, rows)) for rows in members]
        stacked, owner = np.vstack(parts), np.repeat(range(len(parts)), [*map(len, parts)])
        losses = np.empty((len(penalties), len(parts)))
        for k, part in enumerate(parts):
            others = take_rows(stacked, np.flatnonzero(owner != k))
            z, y, means, factors = self._standardised(others)
            new = part[:, 1:] - part[:, :1] * means
            new_z = new[:, :-1] * factors
            if self.lasso:
                predicted = lasso_least_squares(z, y, penalties) @ new_z.T
            else:
                predicted = ridge_least_squares(z, y, penalties, new_z)
            losses[:, k] = ((new[:, -1] - predicted) ** 2).sum(axis=1)
        return losses

    def _path(self, penalties: Array, tolerance: float) -> Array:
        z, y, means, factors = self._standardised(self._all)
        slopes = (lasso_least_squares if self.lasso else ridge_least_squares)(z, y, penalties)
        return _unscaled(means[-1] + self._level, slopes, means[:-1], factors)

    def _largest_slope(self) -> float:
        z, y, _, _ = self._standardised(self._all)
        return float(np.abs(y @ z).max())

    def _standardised(self, rows: Array) -> tuple[Array, Array, Array, Array]:
        ones, rest = rows[:, 0], rows[:, 1:]
        total = ones @ ones
        squares = np.einsum("ij,ij->j", rest, rest) / total
        means, factors = self._scaling(ones @ rest / total, squares)
        scaled = blas.dger(-1, ones, means, a=rest)  # a copy, less the means
        scaled *= np.append(factors[:-1], 1) / np.sqrt(total)
        return scaled[:, :-1], scaled[:, -1], means, factors[:-1]


def _merged(rows: Array) -> Array:
    """Fewer rows with the same cross-products."""
    if len(rows) < 8 * rows.shape[1]:
        return rows
    matrix = gram(rows)
    lengths = np.sqrt(matrix.diagonal())
    safe = np.where(lengths > 0, lengths, 1)
    values, vectors = np.linalg.eigh(matrix / safe / safe[:, None])
    return np.asarray(np.sqrt(values.clip(min=0))[:, None] * vectors.T * lengths)


class Deviance(Problem):
    """The likelihood of a family. Its loss is the deviance."""

    def __init__(
        self, x: Array, family: Family, offset: Array | None, intercept: bool, lasso: bool
    ) -> None:
        super().__init__(x, family.weights, intercept, lasso)
        self._x, self._offset = x, offset
        self._family = replace(family, weights=self.weights)

    def fold_losses(self, penalties: Array, members: list[Positions]) -> Array:
        losses = np.empty((len(penalties), len(members)))
        for k, rows in enumerate(members):
            path = self._solve(np.delete(np.arange(len(self._x)), rows), penalties, FOLD_TOLERANCE)
            (family, offset), x = self._part(rows), (take_rows(self._x, rows) - self.centres).T
            for some in np.array_split(np.arange(len(path)), min(len(rows) // 500 + 1, len(path))):
                eta = path[some, :1] + path[some, 1:] @ x + (0 if offset is None else offset)
                losses[some, k] = family.deviances(eta).sum(axis=1)
        return losses

    def _path(self, penalties: Array, tolerance: float) -> Array:
        return self._solve(np.arange(len(self._x)), penalties, tolerance)

    def _largest_slope(self) -> float:
        null, start, _, _ = self._standardised(np.arange(len(self._x)))
        return float(np.abs(null.score(start)[1:]).max())

    def _part(self, rows: Positions) -> tuple[Family, Array | None]:
        family = replace(self._family, y=self._family.y[rows], weights=self.weights[rows])
        return family, None if self._offset is None else self._offset[rows]

    def _standardised(self, rows: Positions) -> tuple[Likelihood, Array, Array, Array]:
        """The likelihood of the scaled columns, and its maximum with every slope at zero."""
        family, offset = self._part(rows)
        shares = self.weights[rows] / self.weights[rows].sum()
        z = np.empty((len(rows), self._x.shape[1] + 1), order="F")
        z[:, 0], x = 1, z[:, 1:]
        self._x.T.take(rows, axis=1, out=x.T, mode="clip")
        x -= self.centres
        means, factors = self._scaling(shares @ x, np.einsum("i,ij,ij->j", shares, x, x))
        x -= means
        x *= factors
        family, start = replace(family, weights=shares), np.zeros(z.shape[1])
        if self.intercept:
            start[0] = family.link(shares @ family.y)
            if offset is not None:
                start[:1] = newton(
                    Likelihood(z[:, :1], family, offset), start[:1] - shares @ offset
                ).gamma
        return Likelihood(z, family, offset), start, means, factors

    def _solve(self, rows: Positions, penalties: Array, tolerance: float) -> Array:
        null, start, means, factors = self._standardised(rows)
        free, x, turn = 1 if self.intercept else 0, null.z[:, 1:], None
        z = null.z[:, 1 - free :]
        if not self.lasso and x.shape[1] > len(x):  # ridge's answer lies in the span of the rows
            turn, r = np.linalg.qr(x.T)
            z = np.column_stack([z[:, :free], r.T])
        path = np.tile(start[: z.shape[1]], (len(penalties), 1))
        safe = tolerance >= FOLD_TOLERANCE and self.intercept and suits_float32(z)
        rough = int(np.count_nonzero(penalties > ROUGH)) if safe else 0
        for kind, some in (RoughColumns, range(rough)), (Columns, range(rough, len(path))):
            if some:
                solver = PenalisedLikelihood(kind(z), null.family, null.offset, free, self.lasso)
                solver.extend(path, penalties, some, tolerance)
        slopes = path[:, free:] if turn is None else path[:, free:] @ turn.T
        return _unscaled(path[:, :free].sum(axis=1), slopes, means, factors)
