"""Ridge and lasso regression, which shrink the coefficients toward zero."""

from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from regnotes.arrays import Array, Positions
from regnotes.design.build import build_design
from regnotes.design.parts import with_counts
from regnotes.design.record import Design
from regnotes.design.response import Kind
from regnotes.errors import RegnotesError, check_choice
from regnotes.inputs.containers import as_matrix
from regnotes.messages import say
from regnotes.models.base import Data, Seed, Weights, checked_basis
from regnotes.models.fit import LinearPredictor
from regnotes.models.folds import (
    Folds,
    assign_folds,
    check_fold_count,
    deal_cases,
    folds_for,
    is_frequency_table,
    is_labelled,
    mean_and_se,
)
from regnotes.models.linear import less_offset
from regnotes.slips import no_inference
from regnotes.solvers.basis import Basis, check_magnitude, in_range
from regnotes.solvers.families import Binomial
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.links import Logit
from regnotes.solvers.maximum_likelihood import maximum_likelihood
from regnotes.solvers.penalty_paths import Deviance, Problem, Squares
from regnotes.tables import numbers
from regnotes.tables.headings import headed

Penalty: TypeAlias = float | str | ArrayLike | None


def ridge(
    formula: str | None = None,
    data: Data = None,
    penalty: Penalty = None,
    family: str = "gaussian",
    weights: Weights = None,
    *,
    folds: Folds = 10,
    seed: Seed = 1,
    cluster: Weights = None,
    event: object = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    intercept: bool = True,
) -> "PenalisedFit":
    """Fit a ridge regression, which shrinks all the slopes and steadies correlated ones.

    It minimises SSE/2n (for a binary response, −ℓ/n) plus `penalty` times ½Σβ², with each column
    scaled to variance 1 (divisor n) and the intercept free. `coef` is on the original scale.
    R's glmnet agrees, except that for least squares its `lambda` is `penalty` times the sd of y.

    Args:
        formula: The model, as in `"y ~ ."`. There may be more columns than rows, up to 1,000.
        data: The table that holds the formula's columns.
        penalty: λ. By default, the one of 100 values with the smallest cross-validated loss.
            `"1se"` takes the largest whose loss is within one standard error of that. A list
            gives the values to choose among.
        family: `"gaussian"` for least squares, or `"binomial"` for logistic regression.
        weights: As in `lm` and `glm`. At a given penalty only their ratios matter. In choosing
            it, a frequency table's cases are dealt into folds, as in `cv`.
        folds: For choosing the penalty: a number, `"loo"` or each row's fold, as in `cv`.
        seed: A whole number that fixes the random folds.
        cluster: A column name, or a value for each row. Each cluster stays within one fold.
        event: The value of a binary response whose probability is modelled.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.
        intercept: Whether to add an intercept to `x`.

    >>> import regnotes as rn
    >>> fit = rn.ridge("stack_loss ~ .", rn.data.load("stackloss"), penalty=0.5)
    >>> fit.coef.round(2).tolist()
    [-40.32, 0.46, 1.15, 0.07]
    """
    given: dict[str, Any] = {"x": x, "y": y, "intercept": intercept, "cluster": cluster}
    kind = _kind(family, event)
    design = build_design(formula, data, weights=weights, response=kind, event=event, **given)
    return PenalisedFit(design, "ridge", _checked(penalty), folds, seed)


def lasso(
    formula: str | None = None,
    data: Data = None,
    penalty: Penalty = None,
    family: str = "gaussian",
    weights: Weights = None,
    *,
    folds: Folds = 10,
    seed: Seed = 1,
    cluster: Weights = None,
    event: object = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    intercept: bool = True,
) -> "PenalisedFit":
    """Fit a lasso regression, which shrinks the slopes and sets some to exactly zero.

    It minimises SSE/2n (for a binary response, −ℓ/n) plus `penalty` times Σ|β|, with each column
    scaled to variance 1 (divisor n) and the intercept free, as R's glmnet does. `coef` is on the
    original scale. Each column of a factor is penalised by itself, so the reference level matters.

    Args:
        formula: The model, as in `"y ~ ."`. There may be more columns than rows, up to 1,000.
        data: The table that holds the formula's columns.
        penalty: λ. By default, the one of 100 values with the smallest cross-validated loss.
            `"1se"` takes the largest whose loss is within one standard error of that. A list
            gives the values to choose among.
        family: `"gaussian"` for least squares, or `"binomial"` for logistic regression.
        weights: As in `lm` and `glm`. At a given penalty only their ratios matter. In choosing
            it, a frequency table's cases are dealt into folds, as in `cv`.
        folds: For choosing the penalty: a number, `"loo"` or each row's fold, as in `cv`.
        seed: A whole number that fixes the random folds.
        cluster: A column name, or a value for each row. Each cluster stays within one fold.
        event: The value of a binary response whose probability is modelled.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.
        intercept: Whether to add an intercept to `x`.

    >>> import regnotes as rn
    >>> fit = rn.lasso("stack_loss ~ .", rn.data.load("stackloss"), penalty=1)
    >>> fit.coef.round(2).tolist()
    [-42.73, 0.61, 1.11, 0.0]
    """
    given: dict[str, Any] = {"x": x, "y": y, "intercept": intercept, "cluster": cluster}
    kind = _kind(family, event)
    design = build_design(formula, data, weights=weights, response=kind, event=event, **given)
    return PenalisedFit(design, "lasso", _checked(penalty), folds, seed)


def _kind(family: str, event: object) -> Kind:
    check_choice("family", family, ("gaussian", "binomial"))
    if family == "gaussian" and event is not None:
        raise RegnotesError(say("selection.event"))
    return "binary" if family == "binomial" else "numeric"


def _checked(penalty: Penalty) -> Array | str | None:
    """Numbers come back distinct and in falling order."""
    if penalty is None or (isinstance(penalty, str) and penalty == "1se"):
        return penalty
    if not isinstance(penalty, str | bool):
        values = np.unique(as_matrix(penalty, "penalty")).astype(np.float64)[::-1]
        if 0 < len(values) <= 1_000 and np.isfinite(values).all() and values[-1] >= 0:
            return values
    raise RegnotesError(say("selection.penalty"))


class PenalisedFit(LinearPredictor):
    """What `ridge` and `lasso` return. `penalty` is the λ of its `coef` and its predictions.

    It has no standard errors or p-values: the penalty biases the coefficients on purpose.

    >>> import regnotes as rn
    >>> fit = rn.lasso("stack_loss ~ .", rn.data.load("stackloss"))
    >>> fit.family, fit.penalty == fit.penalty_min
    ('gaussian', True)
    """

    def __init__(
        self, design: Design, model: str, penalty: Array | str | None, folds: Folds, seed: Seed
    ) -> None:
        self.design, self.model = design, model
        self.family = "binomial" if design.kind == "binary" else "gaussian"
        self.link = "logit" if self.family == "binomial" else "identity"
        self._asked, self._folds, self._seed = penalty, copy(folds), seed
        self._given = isinstance(penalty, np.ndarray) and len(penalty) == 1
        with self._threads():
            problem = self._problem(design)
            listed = isinstance(penalty, np.ndarray) and not self._given
            self._grid = np.asarray(penalty) if listed else problem.penalties()
            if self._given:
                self.penalty = float(np.asarray(penalty)[0])
            else:
                self._scores = self._cross_validate(problem)
                self.penalty = self.penalty_1se if isinstance(penalty, str) else self.penalty_min
            on_the_way = self._grid[self._grid > 1.1 * self.penalty][::25]
            coef = problem.coefficients(np.append(on_the_way, self.penalty), 1e-12)[-1]
        super().__init__(design, Basis(design.x, np.empty((0, 0))), coef)

    @property
    def path(self) -> pd.DataFrame:
        """The coefficients at each penalty, one row for each, from the largest penalty down.

        >>> import regnotes as rn
        >>> fit = rn.lasso("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.path.iloc[0].round(1).tolist()
        [17.5, 0.0, 0.0, 0.0]
        """
        return pd.DataFrame(
            self._path, pd.Index(self._grid, name="penalty"), self._names, copy=True
        )

    @property
    def cv(self) -> pd.DataFrame:
        """By penalty: the cross-validated `loss`, its `se`, and how many slopes are `nonzero`.

        The loss is the mean squared error, or the mean deviance. Each fold is scaled anew. The
        smallest loss flatters the fit that it chose: `rn.cv(fit)` gives a fair figure.

        >>> import regnotes as rn
        >>> fit = rn.lasso("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.cv.columns.tolist()
        ['loss', 'se', 'nonzero']
        """
        nonzero = np.count_nonzero(self._path[:, self._slopes], axis=1)
        columns = {"loss": self._scores[0], "se": self._scores[1], "nonzero": nonzero}
        return headed(columns, pd.Index(self._grid, name="penalty"))

    @property
    def penalty_min(self) -> float:
        """The penalty with the smallest cross-validated loss.

        >>> import regnotes as rn
        >>> fit = rn.ridge("stack_loss ~ .", rn.data.load("stackloss"))
        >>> bool(fit.penalty_min == fit.cv["loss"].idxmin())
        True
        """
        return float(self._grid[self._scores[0].argmin()])

    @property
    def penalty_1se(self) -> float:
        """The largest penalty whose loss is within one standard error of the smallest.

        >>> import regnotes as rn
        >>> fit = rn.ridge("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.penalty_1se > fit.penalty_min
        True
        """
        loss, se = self._scores
        return float(self._grid[loss <= (loss + se)[loss.argmin()]][0])

    @property
    def residuals(self) -> "pd.Series[float]":
        """Observed minus fitted, for each row used.

        >>> import regnotes as rn
        >>> fit = rn.ridge(x=[0, 1, 2], y=[1, 4, 4], penalty=1)
        >>> fit.residuals.round(2).tolist()
        [-1.25, 1.0, 0.25]
        """
        return self._by_row(self.design.y - self._mean(self._eta))

    def predict(
        self, newdata: Data = None, *, type: str = "response"
    ) -> "pd.Series[float] | pd.DataFrame":
        """The mean, or the probability of the event, for each row; NaN where a value is missing.

        Args:
            newdata: The rows to predict. None means those of the fit.
            type: `"response"`, or `"link"` for the log-odds of a binomial fit.

        >>> import regnotes as rn
        >>> fit = rn.ridge(x=[0, 1, 2], y=[1, 4, 4], penalty=1)
        >>> fit.predict([3]).round(2).tolist()
        [4.5]
        """
        check_choice("type", type, ("response", "link"))
        new = self._new_rows(newdata)
        return new.rows.series(new.eta) if type == "link" else self._predictions(new)

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name: str) -> Any:
            return no_inference(self, name)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), self._footer()[0]])

    @property
    def _slopes(self) -> slice:
        return slice(1 if self.design.intercept else 0, None)

    @cached_property
    def _path(self) -> Array:
        with self._threads():
            return self._problem(self.design).coefficients(self._grid, 1e-9)

    @cached_property
    def _scores(self) -> tuple[Array, Array]:
        with self._threads():
            return self._cross_validate(self._problem(self.design))

    @cached_property
    def _dealt(self) -> tuple[Design, Positions]:
        """The rows to cross-validate on, and the fold of each."""
        if is_frequency_table(self.design) and not is_labelled(self._folds):
            cell, sizes, fold, _ = deal_cases(self.design, self._folds, self._seed)
            return with_counts(self.design, cell, sizes), fold
        return self.design, assign_folds(self.design, self._folds, self._seed)[0]

    def _threads(self) -> AbstractContextManager[None]:
        n, p = self.design.x.shape
        return one_thread(self.design.x, small_steps=n < 4 * p)

    def _problem(self, design: Design) -> Problem:
        lasso = self.model == "lasso"
        x, family = design.x[:, self._slopes], Binomial(design.y, design.weights, Logit())
        if not x.shape[1] or len(x) < 2:
            raise RegnotesError(say("selection.nothing_to_shrink", model=self.model))
        squares = np.einsum("ij,ij->j", x, x).tolist()
        if not in_range(squares):
            for name, column, size in zip(design.names[self._slopes], x.T, squares, strict=True):
                if column.any():
                    check_magnitude(size, name)
        if isinstance(self._asked, np.ndarray) and self._asked[-1] == 0:  # is there an estimate?
            basis = checked_basis(design, None, spare_rows=0)
            if self.family == "binomial":
                maximum_likelihood(basis, family, design.offset)
        if self.family == "gaussian":
            return Squares(x, less_offset(design), design.weights, design.intercept, lasso)
        self._check_both_outcomes(design.y, "selection.one_outcome")
        return Deviance(x, family, design.offset, design.intercept, lasso)

    def _cross_validate(self, problem: Problem) -> tuple[Array, Array]:
        design, fold = self._dealt
        problem = problem if design is self.design else self._problem(design)
        sizes = np.bincount(fold, problem.weights).astype(np.float64)
        check_fold_count(len(sizes))
        members = [np.flatnonzero(fold == k) for k in range(len(sizes))]
        if self.family == "binomial":
            for rows in members:
                self._check_both_outcomes(np.delete(design.y, rows), "selection.fold_outcome")
        return mean_and_se(problem.fold_losses(self._grid, members), sizes)

    def _check_both_outcomes(self, y: Array, message: str) -> None:
        if y.max() == 0 or y.min() == 1:
            raise RegnotesError(say(message, name=self.design.response))

    def _as_tuned(self) -> Self:
        """A copy whose refits keep the penalty."""
        held = copy(self)
        held._asked, held._given = np.array([self.penalty]), True
        return held

    def _fit_to(self, design: Design) -> Self:
        folds = folds_for(design, self.design, self._folds, self._seed)
        return type(self)(design, self.model, self._asked, folds, self._seed)

    def _mean(self, eta: Array) -> Array:
        return special.expit(eta) if self.family == "binomial" else eta

    def _slope(self, eta: Array) -> Array:
        return Logit().slope(eta) if self.family == "binomial" else np.ones_like(eta)

    def _title(self) -> str:
        return say(f"selection.{self.model}_{self.family}")

    def _footer(self) -> list[str]:
        penalty, slopes = numbers.number(self.penalty), self._coef[self._slopes]
        if self._given:
            lines = [say("selection.penalty_given", penalty=penalty)]
        else:
            key = (
                "selection.penalty_1se" if isinstance(self._asked, str) else "selection.penalty_min"
            )
            lines = [say(key, penalty=penalty, folds=self._dealt[1].max() + 1)]
            if self.penalty == self._grid[-1]:
                lines.append(say("selection.grid_end"))
        if self.model == "lasso":
            lines.append(
                say("selection.nonzero", count=np.count_nonzero(slopes), total=len(slopes))
            )
        return [*lines, say("selection.biased")]
