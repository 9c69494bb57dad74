"""Linear regression by least squares."""

import math
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from regnotes.arrays import Array, weigh
from regnotes.design.build import build_design
from regnotes.design.record import Design
from regnotes.errors import RegnotesError, check_choice
from regnotes.inputs.columns import as_numbers, read_column
from regnotes.inputs.containers import in_row_order
from regnotes.inputs.rows import Rows
from regnotes.messages import say
from regnotes.models.base import Data, Seed, Weights, checked_basis
from regnotes.models.likelihood_fit import LikelihoodFit
from regnotes.models.refits import Refits, checked_responses, draw_shape, generator
from regnotes.models.standard_errors import StandardErrors, choose_errors
from regnotes.models.submodel import Submodel
from regnotes.slips import explains_r_arguments
from regnotes.solvers.covariance import wald
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.least_squares import least_squares
from regnotes.tables import numbers


@explains_r_arguments
def lm(
    formula: str | None = None,
    data: Data = None,
    weights: Weights = None,
    *,
    vcov: str | None = None,
    cluster: Weights = None,
    lag: int | None = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    intercept: bool = True,
) -> "LinearFit":
    """Fit a linear model: find the coefficients with the smallest sum of squared residuals.

    The summary, intervals, predictions, tests and effects all use the standard errors chosen here.

    Args:
        formula: The model, as in `"y ~ x + g"`.
        data: The table that holds the formula's columns.
        weights: Precisions, as a column name, an expression, a Series or an array. A row of
            weight 2 has half the error variance of a row of weight 1.
        vcov: The standard errors. `"classical"` assumes independent errors of equal variance.
            `"HC0"` to `"HC3"` allow unequal variances; `"HC3"` is the usual choice. `"NW"`
            (Newey–West) also allows correlation between rows that are close in the data's order.
        cluster: A column name, or a value for each row. Errors may then be correlated within each
            cluster, as in R's `sandwich::vcovCL`, and t has one df fewer than there are clusters.
        lag: For `"NW"`, how many rows apart errors may still be correlated.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.
        intercept: Whether to add an intercept to `x`.

    >>> import regnotes as rn
    >>> rn.lm("child ~ parent", rn.data.load("galton"))
    lm(child ~ parent), 928 rows
    (Intercept)    23.941530
    parent          0.646291
    >>> rn.lm(x=[0, 1, 2], y=[1, 4, 4]).coef.round(6).tolist()
    [1.5, 1.5]
    """
    design = build_design(
        formula, data, x=x, y=y, intercept=intercept, weights=weights, cluster=cluster
    )
    errors = choose_errors(design, vcov, lag, clustered_as="HC1")
    with one_thread(design.x):
        return LinearFit(design, errors)


def less_offset(design: Design, y: Array | None = None) -> Array:
    """The part of the response that the coefficients have to explain."""
    y = design.y if y is None else y
    return y if design.offset is None else y - design.offset


def normal_loglik(rss: float, design: Design) -> float:
    """The log-likelihood of normal errors, with σ² at its maximum, rss/n."""
    n = len(design.y)
    precision = 0 if design.weights is None else float(np.log(design.weights).sum())
    return (precision - n * (math.log(2 * math.pi * rss / n) + 1)) / 2 if rss else math.inf


class LinearFit(LikelihoodFit):
    """What `lm` returns.

    `rss` is the (weighted) sum of squared residuals, the book's SSE, and `sigma` the estimate of
    the errors' standard deviation, √(rss / df_resid).

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> round(fit.rss), round(fit.sigma, 3)
    (4640, 2.239)
    """

    model = "lm"
    _tests = ("F", "Chisq")
    _loss_names = ("rss", "sum_sq")

    def __init__(self, design: Design, errors: StandardErrors) -> None:
        basis = checked_basis(design, design.weights)
        self._solution = least_squares(design.x, less_offset(design), design.weights, basis)
        super().__init__(design, basis, self._solution.gamma)
        self._coef = self._solution.coef
        self.rss = self._solution.rss
        self.sigma = math.sqrt(self.rss / self.df_resid)
        self._use(errors)

    @property
    def r2(self) -> float:
        """The share of the variation in y that the model explains; NaN if y does not vary.

        Variation is measured about the mean, or about zero in a model with no intercept. An
        offset is taken from y first.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> round(fit.r2, 4)
        0.2105
        """
        total = self._explained + self.rss
        return self._explained / total if total else math.nan

    @property
    def adj_r2(self) -> float:
        """R² with a charge for each coefficient.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> round(fit.adj_r2, 4)
        0.2096
        """
        return 1 - (1 - self.r2) * (self.df_model + self.df_resid) / self.df_resid

    @property
    def df_model(self) -> int:
        """The number of coefficients besides the intercept.

        >>> import regnotes as rn
        >>> fit = rn.lm("body_mass ~ species", rn.data.load("penguins"))
        >>> fit.df_model
        2
        """
        return len(self._coef) - 1 if self.design.intercept else len(self._coef)

    @property
    def f_statistic(self) -> float:
        """The F statistic for the hypothesis that every coefficient but the intercept is zero.

        With robust standard errors it is a Wald test.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> round(fit.f_statistic, 1)
        246.8
        """
        if self._errors.robust and self.df_model:
            slopes = np.eye(len(self._coef))[-self.df_model :]
            return self._wald(slopes) / self.df_model
        noise = self.df_model * self.sigma**2
        return self._explained / noise if noise else math.nan

    @property
    def f_pvalue(self) -> float:
        """The p-value of `f_statistic`.

        >>> import regnotes as rn
        >>> round(rn.lm(x=[1, 2, 3, 4], y=[1, 3, 2, 4]).f_pvalue, 2)
        0.2
        """
        return float(special.fdtrc(self.df_model, self._df_test, self.f_statistic))

    @property
    def loglik(self) -> float:
        """The log-likelihood of normal errors at its maximum.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> round(fit.loglik, 1)
        -2063.6
        """
        return normal_loglik(self.rss, self.design)

    @property
    def press(self) -> float:
        """The sum of squared errors in predicting each row from a fit to the other rows.

        It is NaN if a row has leverage 1, since the other rows then cannot predict it.

        >>> import regnotes as rn
        >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
        >>> round(fit.press, 1)
        291.9
        """
        return float(np.sum((self._scaled_residuals / self._leverage()[1]) ** 2))

    @property
    def standardized_coef(self) -> "pd.Series[float]":
        """Each slope in standard deviations of y for one standard deviation of its column.

        These are SPSS's "Beta". A weighted fit uses weighted standard deviations.

        >>> import regnotes as rn
        >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.standardized_coef.round(2).to_dict()
        {'air_flow': 0.65, 'water_temp': 0.4, 'acid_conc': -0.08}
        """
        if not self.design.intercept:
            raise RegnotesError(say("model.needs_intercept", name="standardized_coef"))
        weights = self.design.weights
        y_sd, *x_sd = (
            math.sqrt(np.cov(column, aweights=weights))
            for column in (less_offset(self.design), *self.design.x.T[1:])
        )
        return self.coef.iloc[1:] * np.array(x_sd) / (y_sd or math.nan)

    def predict(
        self,
        newdata: Data = None,
        interval: str | None = None,
        level: float = 0.95,
        *,
        weights: ArrayLike | None = None,
        se_fit: bool = False,
    ) -> "pd.Series[float] | pd.DataFrame":
        """One prediction for each row of `newdata`, in order; NaN where a value is missing.

        Args:
            newdata: The rows to predict. None means those of the fit.
            interval: `"confidence"` adds limits for the mean response, and `"prediction"` the
                wider limits for one new response, whose error is taken to have variance σ².
            level: The confidence level.
            weights: The new rows' weights, for a prediction interval after a weighted fit.
            se_fit: Whether to give the standard error of the mean, in a column `se`.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> fit.predict({"parent": [70]}, interval="prediction").round(1)
            fit  lower  upper
        0  69.2   64.8   73.6
        """
        check_choice("interval", interval, (None, "confidence", "prediction"))
        new, noise = self._new_rows(newdata), np.zeros(1)
        if interval == "prediction":
            own = self.design.weights if newdata is None else None
            noise = self.sigma**2 / self._new_weights(own if weights is None else weights, new.rows)
        return self._predict(new, interval, level, se_fit, noise=noise)

    def simulate(self, replicates: int, seed: Seed = None) -> Array:
        """Draw new responses from the fitted model, with normal errors: one replicate a row.

        Args:
            replicates: How many to draw.
            seed: A whole number that makes the draws repeatable.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> fit.simulate(5, seed=1).shape
        (5, 928)
        """
        noise = generator(seed).normal(0, self.sigma, draw_shape(replicates, self.nobs))
        return self._eta + (
            noise if self.design.weights is None else noise / np.sqrt(self.design.weights)
        )

    def refit(self, responses: ArrayLike) -> Refits:
        """Fit the same model to each row of `responses`, all at once.

        Args:
            responses: One replicate in each row, as `simulate` gives them.

        >>> import regnotes as rn
        >>> fit = rn.lm(x=[0, 1, 2], y=[1, 4, 4])
        >>> fit.refit([[1, 4, 4], [2, 8, 8]]).coef.round(6).to_numpy().tolist()
        [[1.5, 1.5], [3.0, 3.0]]
        """
        from regnotes.solvers.fast.replicates import many_least_squares  # loads the GLM solvers

        values = checked_responses(responses, self.nobs)
        if self._errors.robust:
            return self._refit_singly(values)
        values = less_offset(self.design, values)
        coef, rss = many_least_squares(self.design.x, values, self.design.weights, self._basis)
        sigma = np.sqrt(rss / self.df_resid)
        se = sigma[:, None] * np.hypot.reduce(
            self._basis.to_x(self._unscaled_root), axis=1, initial=0
        )
        return Refits(
            pd.DataFrame(coef.T, columns=self._names),
            pd.DataFrame(se, columns=self._names),
            self.df_resid,
            sigma=pd.Series(sigma),
        )

    def _new_weights(self, weights: ArrayLike | None, rows: Rows) -> Array:
        if weights is None:
            if self.design.weights is not None:
                raise RegnotesError(say("model.new_weights_needed"))
            return np.ones(1)
        given = (
            np.array([weights]) if np.isscalar(weights) else in_row_order(weights, "weights", rows)
        )
        values = as_numbers(read_column(given, "weights"), "weights")
        if not np.all(np.isfinite(values) & (values > 0)):
            raise RegnotesError(say("model.new_weights"))
        return values

    def _fit_to(self, design: Design) -> Self:
        return type(self)(design, self._errors)

    def _title(self) -> str:
        return say("model.lm" if self.design.weights is None else "model.weighted_lm")

    def _footer(self) -> list[str]:
        lines = [say("model.sigma", sigma=numbers.number(self.sigma), df=self.df_resid)]
        if self.df_model:
            r2, adjusted = numbers.share(self.r2), numbers.share(self.adj_r2)
            f, p = numbers.number(self.f_statistic), numbers.pvalue(self.f_pvalue)
            lines.append(say("model.r2", r2=r2, adjusted=adjusted))
            lines.append(say("model.f", f=f, df1=self.df_model, df2=self._df_test, p=p))
        return [*lines, *super()._footer()]

    @cached_property
    def _effects(self) -> Array:
        """The coordinates of y on the columns made orthonormal one after another."""
        y, weights = less_offset(self.design), self.design.weights
        centred = y - y[0] if self.design.intercept else y  # so a large mean costs no digits
        return self._basis.root.T @ (weigh(centred, weights) @ self._basis.z)

    @property
    def _explained(self) -> float:
        return float(np.sum(self._effects[1 if self.design.intercept else 0 :] ** 2))

    @property
    def _loss(self) -> float:
        return self.rss

    @property
    def _scale(self) -> float:
        return self.sigma**2

    def _rise(self, model: Submodel) -> tuple[int, float]:
        rows = model.restrictions
        return model.df, wald(rows @ self._coef, rows @ self._basis.to_x(self._unscaled_root))

    @property
    def _residuals(self) -> Array:
        return self._solution.residuals

    @property
    def _unscaled_root(self) -> Array:
        return self._basis.root

    @property
    def _classical_root(self) -> Array:
        return self.sigma * self._basis.root

    @property
    def _parameters(self) -> int:
        return len(self._coef) + 1

    @property
    def _working_weights(self) -> Array | None:
        return self.design.weights

    @property
    def _scores(self) -> Array:
        return weigh(self._residuals, self.design.weights)

    def _standardize(
        self, residuals: Array, free: Array, sigma_without: Array
    ) -> tuple[Array, Array, Array]:
        standard = residuals / (self.sigma or math.nan)
        return standard, residuals / sigma_without, standard
