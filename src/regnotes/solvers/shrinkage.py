"""Ridge and lasso estimates on a falling sequence of penalties. The columns are already scaled."""

import math

import numpy as np
from scipy.linalg import lapack

from regnotes.arrays import Array, Positions
from regnotes.errors import ConvergenceError
from regnotes.messages import say
from regnotes.solvers.families import Family
from regnotes.solvers.fast.blocks import gram, largest
from regnotes.solvers.fast.columns import Columns
from regnotes.solvers.fast.forecast import forecast
from regnotes.solvers.fast.homotopy import lasso_by_bends
from regnotes.solvers.fast.shifted import shifted_solutions

NUDGE = 1e-12  # on the diagonal, so that dependent columns still give one answer
SLACK = 1 + 1e-9  # a column enters only if its slope beats the penalty by more than rounding
MAX_STEPS = 5_000
DRIFT = 0.3  # in η: past it, the curvature is worked out again
FEW = 10  # penalties that cost less to solve one by one than to follow the whole path


def ridge_least_squares(z: Array, y: Array, penalties: Array, new: Array | None = None) -> Array:
    """For each penalty λ, a row b that minimises ½‖y − Zb‖² + ½λ‖b‖²; or its fit to `new` rows."""
    if z.shape[1] > len(z):  # b = Z'(ZZ' + λI)⁻¹y needs a smaller matrix
        return _ridge(z @ z.T, y, penalties) @ (z if new is None else z @ new.T)
    path = _ridge(gram(z), y @ z, penalties)
    return path if new is None else path @ new.T


def _ridge(matrix: Array, right: Array, penalties: Array) -> Array:
    if len(matrix) > 40 and penalties[-1] > 1e-8 * matrix.trace():
        return shifted_solutions(matrix, right, penalties)
    values, vectors = np.linalg.eigh(matrix)
    real = values > 1e-15 * len(values) * values[-1]
    values, vectors = values[real], vectors[:, real]
    return np.asarray(right @ vectors / (values + penalties[:, None]) @ vectors.T)


def lasso_least_squares(z: Array, y: Array, penalties: Array) -> Array:
    """For each penalty λ, a row b that minimises ½‖y − Zb‖² + λ‖b‖₁."""
    path = np.zeros((len(penalties), z.shape[1]))
    known = lasso_by_bends(z, y, penalties) if len(penalties) > FEW else path[:0]
    path[: len(known)] = known
    if len(known) == len(path):
        return path
    wide, columns = z.shape[1] > len(z), np.arange(z.shape[1])
    if wide:  # work only on the columns that are near to entering
        slopes = np.abs((y - z @ path[len(known) - 1]) @ z)
        columns = columns[slopes >= 0.8 * slopes.max()]
    part = z[:, columns] if wide else z
    matrix, right = _nudged(gram(part)), y @ part
    for k, penalty in enumerate(penalties[len(known) :], len(known)):
        b = forecast(path, penalties, k)
        while True:
            b[columns] = own = _lasso(matrix, right, penalty, b[columns])
            if not wide or (wider := _widened(columns, (y - part @ own) @ z, penalty, b)) is None:
                break
            columns, part = wider, z[:, wider]
            matrix, right = _nudged(part.T @ part), y @ part
        path[k] = b
    return path


def _nudged(matrix: Array) -> Array:
    diagonal = np.einsum("ii->i", matrix)
    diagonal += NUDGE
    return matrix


def _widened(columns: Positions, slopes: Array, penalty: float, b: Array) -> Positions | None:
    """The columns to work on next, or None if none outside `columns` should enter."""
    slopes = np.abs(slopes)
    near = slopes > 0.8 * penalty
    slopes[columns] = 0
    if slopes.max() <= penalty * SLACK:
        return None
    return np.flatnonzero(near | (b != 0))


def _lasso(matrix: Array, right: Array, penalty: float, start: Array, free: int = 0) -> Array:
    """Minimise ½b'Mb − right'b + penalty‖b‖₁, with no penalty on the first `free` of b.

    Given the signs of b this is a linear system. Move toward its solution, and drop a coefficient
    that reaches zero on the way. At the start and on arriving, let in those whose slope is above
    the penalty: only the steepest, if some are far above it.
    """
    b, signs, slopes = start.copy(), np.sign(start), right - matrix.dot(start)
    signs[:free], arrived = 1, False
    for _ in range(MAX_STEPS):
        excess = np.abs(slopes)
        excess[signs.nonzero()] = 0
        if (worst := excess[excess.argmax()] - penalty * SLACK) > 0:
            if arrived and worst < 10 * NUDGE * np.abs(b).max():
                return b
            entering = excess > penalty * SLACK + (worst / 4 if worst > penalty / 10 else 0)
            signs[entering] = np.sign(slopes[entering])
        elif arrived:
            return b
        while True:
            active = signs.nonzero()[0]
            rows, own = matrix.take(active, axis=0), signs[active]
            own[:free] = 0
            square = rows if len(active) == len(b) else rows.take(active, axis=1)
            target = _solve(square, right[active] - penalty * own)
            if not len(wrong := (target * own < 0).nonzero()[0]):
                break
            now = b[active]
            shares = now[wrong] / (now[wrong] - target[wrong])
            share = shares.min()
            b[active] = now + share * (target - now)
            leaving = active[wrong[shares == share]]
            b[leaving] = signs[leaving] = 0
        b[active], slopes, arrived = target, right - target.dot(rows), True
    raise ConvergenceError(say("selection.no_convergence", penalty=penalty))


def _solve(matrix: Array, right: Array) -> Array:
    """Solve a symmetric system."""
    if not len(right):
        return right
    _, solution, failed = lapack.dposv(matrix.T, right, True)
    return np.asarray(np.linalg.lstsq(matrix, right)[0] if failed else solution)


def _close(size: float, drift: float, penalty: float, tolerance: float) -> bool:
    """The error is about the step's `size`, times how far the curvature has changed over it.

    Both hardly count rows that are nearly separated, whose weight is only about the penalty.
    """
    return size * (size + drift) < tolerance and size * size < penalty / 100 + 1e-9


class PenalisedLikelihood:
    """−ℓ plus a penalty on all but the first `free` coefficients, by Newton's method.

    Each step minimises the penalty plus a parabola that stands for −ℓ. Neighbouring penalties have
    close answers, so the rows are read again only when the parabola is no longer good enough.
    """

    def __init__(self, z: Columns, family: Family, offset: Array | None, free: int, lasso: bool):
        self.z, self.family, self.offset, self.free, self.lasso = z, family, offset, free, lasso

    def extend(self, path: Array, penalties: Array, rows: range, tolerance: float) -> None:
        """Fill in these `rows` of the path, with about this error in η. Row 0 holds a start."""
        last = path[max(rows.start - 1, 0)].copy()
        if self.lasso and 4 * len(last) > len(self.family.y):
            slopes = self._slopes(self._eta(last))
            for k in rows:
                path[k] = forecast(path, penalties, k)
                slopes = self._minimise_wide(float(penalties[k]), path[k], slopes, tolerance)
            return
        self._touch(last, curve=True)
        for k in rows:
            penalty, b = float(penalties[k]), forecast(path, penalties, k, self.lasso)
            size, drift = self._distances(b)
            if not _close(size, drift, penalty, tolerance):
                self._touch(b, curve=self._is_stale(b, drift))
            path[k] = self._minimise(penalty, b, tolerance)

    def _minimise_wide(self, penalty: float, b: Array, slopes: Array, tolerance: float) -> Array:
        """Move b on the columns that are in the model or steep enough; return the new slopes."""
        # After a long fall in the penalty most columns are steep, until the steepest are fitted.
        chosen = (slopes > max(penalty, 0.7 * slopes[slopes.argmax()])) | (b != 0)
        chosen[0] = True  # it may be the intercept
        while True:
            z = self.z.take(columns := chosen.nonzero()[0])
            part = PenalisedLikelihood(z, self.family, self.offset, self.free, lasso=True)
            part._touch(own := b[columns], curve=True)
            b[columns] = own = part._minimise(penalty, own, tolerance)
            slopes = self._slopes(part._eta(own))
            chosen |= slopes > penalty * SLACK
            if np.count_nonzero(chosen) == len(columns):
                return slopes

    def _slopes(self, eta: Array) -> Array:
        return np.abs(self.z.sums(self.family.rough_slope(eta)))

    def _touch(self, b: Array, curve: bool) -> None:
        """Give the parabola the slope of −ℓ at b and, if asked, its curvature too."""
        if curve:
            slope, weights = self.family.derivatives(self._eta(b))
            self._curved_at, self._matrix = b, _nudged(self.z.gram(weights))
            self._total = float(weights.sum()) + NUDGE
        else:
            slope = self.family.rough_slope(self._eta(b))
        self._at, self._right = b, self.z.sums(slope) + self._matrix.dot(b)

    def _minimise(self, penalty: float, b: Array, tolerance: float) -> Array:
        for count in range(MAX_STEPS):
            if self.lasso:
                b = _lasso(self._matrix, self._right, penalty, b, self.free)
            else:
                matrix = self._matrix.copy()
                matrix.flat[self.free * (len(b) + 1) :: len(b) + 1] += penalty
                b = _solve(matrix, self._right)
            size, drift = self._distances(b)
            if _close(size, drift, penalty, tolerance):
                return b
            step = b - self._at
            if np.abs(step) @ self.z.reach > 1 and (change := largest(self.z.times(step))) > 1:
                before = self._value(penalty, self._at)  # halve the step until the value falls
                while change > 1 and self._value(penalty, b) > before:
                    b, change = (b + self._at) / 2, change / 2
            self._touch(b, curve=count > 1 or self._is_stale(b, drift))
        raise ConvergenceError(say("selection.no_convergence", penalty=penalty))

    def _distances(self, b: Array) -> tuple[float, float]:
        """How far b is from where the parabola got its slope, and from where its curvature."""
        size = self._typical_change(b - self._at)
        same = self._at is self._curved_at
        return size, size if same else self._typical_change(b - self._curved_at)

    def _is_stale(self, b: Array, drift: float) -> bool:
        """Whether the curvature has changed much: in most rows, or in a rare dummy's few."""
        return drift > DRIFT or float((np.abs(b - self._curved_at) * self.z.reach).max()) > 1

    def _typical_change(self, step: Array) -> float:
        """The root mean square of the change in η."""
        return math.sqrt(abs(step.dot(self._matrix.dot(step))) / self._total)

    def _eta(self, b: Array) -> Array:
        eta = self.z.times(b)
        return eta if self.offset is None else eta + self.offset

    def _value(self, penalty: float, b: Array) -> float:
        slopes = b[self.free :]
        size = np.abs(slopes).sum() if self.lasso else slopes @ slopes / 2
        return float(penalty * size - self.family.kernel(self._eta(b)).sum())
