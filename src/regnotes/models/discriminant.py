"""Linear discriminant analysis for two classes."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from regnotes.arrays import Array
from regnotes.design.build import build_design
from regnotes.design.record import Design
from regnotes.errors import RegnotesError, check_fraction
from regnotes.inputs.names import listing
from regnotes.messages import say
from regnotes.models.base import Data, checked_basis
from regnotes.models.fit import LinearPredictor
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.least_squares import least_squares
from regnotes.solvers.links import Logit
from regnotes.tables import numbers


def lda(
    formula: str | None = None,
    data: Data = None,
    *,
    prior: float | None = None,
    event: object = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    intercept: bool = True,
) -> "DiscriminantFit":
    """Model the predictors as normal in each of two classes, with one covariance matrix.

    Bayes' rule then makes the log-odds of the event linear in the predictors: `coef` holds that
    line, to compare with `glm`, and `predict` gives the posterior probability of the event.

    Args:
        formula: The model, as in `"y ~ x + g"`.
        data: The table that holds the formula's columns.
        prior: The event's probability before the predictors are seen; by default, its share
            of the rows.
        event: The class whose probability is predicted.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.
        intercept: Whether to add an intercept to `x`.

    >>> import regnotes as rn
    >>> fit = rn.lda("diabetes ~ glu", rn.data.load("pima"))
    >>> fit.predict({"glu": [100, 180]}).round(2).tolist()
    [0.13, 0.85]
    """
    if prior is not None:
        check_fraction("prior", prior)
    design = build_design(
        formula, data, x=x, y=y, intercept=intercept, response="binary", event=event
    )
    with one_thread(design.x):
        return DiscriminantFit(design, prior)


class DiscriminantFit(LinearPredictor):
    """What `lda` returns.

    >>> import regnotes as rn
    >>> fit = rn.lda("diabetes ~ glu", rn.data.load("pima"))
    >>> fit.coef.round(3).to_dict()
    {'(Intercept)': -6.526, 'glu': 0.046}
    """

    model = "lda"

    def __init__(self, design: Design, prior: float | None) -> None:
        y, n = design.y, len(design.y)
        if not design.intercept or design.x.shape[1] < 2 or design.offset is not None:
            raise RegnotesError(say("model.lda_terms"))
        basis = checked_basis(design, None)
        if design.weights is not None or np.any(y * (1 - y)) or y.min() == y.max():
            raise RegnotesError(say("model.lda_rows", response=design.response))
        # Regressing the 0/1 class on x gives Fisher's direction; only its length must be set.
        line = least_squares(design.x, y, None, basis)
        share = float(y.mean())
        total = n * share * (1 - share)
        if line.rss < 1e-14 * total:
            fields = {"names": listing(design.names[1:], 40), "response": design.response}
            raise RegnotesError(say("model.lda_singular", **fields))
        self._given_prior, self._prior = prior, share if prior is None else prior
        r2, stretch = 1 - line.rss / total, (n - 2) / line.rss
        self._distance = float(np.sqrt(stretch * max(r2, 0)))  # Mahalanobis, between the means
        midpoint = share + r2 * (0.5 - share)  # the line's value halfway between them
        shift = special.logit(self._prior) - stretch * midpoint
        super().__init__(
            design, basis, stretch * line.gamma + shift * basis.solve(basis.z.sum(axis=0))
        )

    @property
    def priors(self) -> "pd.Series[float]":
        """The prior probability of each class; the event comes second.

        >>> import regnotes as rn
        >>> fit = rn.lda("diabetes ~ glu", rn.data.load("pima"))
        >>> fit.priors.round(2).tolist()
        [0.67, 0.33]
        """
        return pd.Series([1 - self._prior, self._prior], self._classes)

    @property
    def means(self) -> pd.DataFrame:
        """The mean of each predictor in each class.

        >>> import regnotes as rn
        >>> fit = rn.lda("diabetes ~ glu", rn.data.load("pima"))
        >>> fit.means["glu"].round().tolist()
        [110.0, 143.0]
        """
        members = np.array([1 - self.design.y, self.design.y])
        means = members @ self.design.x[:, 1:] / members.sum(axis=1)[:, None]
        return pd.DataFrame(means, self._classes, self._names[1:])

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance matrix of the predictors within a class, pooled over both.

        >>> import regnotes as rn
        >>> fit = rn.lda("diabetes ~ glu + bmi", rn.data.load("pima"))
        >>> fit.covariance.shape
        (2, 2)
        """
        within = self.design.x[:, 1:] - self.means.to_numpy()[self.design.y.astype(int)]
        return pd.DataFrame(within.T @ within / (self.nobs - 2), self._names[1:], self._names[1:])

    @property
    def scaling(self) -> "pd.Series[float]":
        """Fisher's discriminant, R's LD1: it has variance 1 within a class, and rises to the event.

        >>> import regnotes as rn
        >>> fit = rn.lda("diabetes ~ glu", rn.data.load("pima"))
        >>> fit.scaling.round(4).to_dict()
        {'glu': 0.0373}
        """
        return self.coef.iloc[1:] / (self._distance or np.nan)

    def _fit_to(self, design: Design) -> Self:
        return type(self)(design, self._given_prior)

    def _title(self) -> str:
        return say("model.lda")

    def _columns(self) -> dict[str, list[str]]:
        columns = {say("model.log_odds"): numbers.column(self._coef.tolist())}
        for level, means in zip(self._classes, self.means.to_numpy().tolist(), strict=True):
            columns[say("model.class_mean", level=level)] = ["", *numbers.column(means)]
        return columns

    def _footer(self) -> list[str]:
        shares = (f"{numbers.number(prior)} ({level})" for level, prior in self.priors.items())
        return [say("model.priors", shares=", ".join(shares))]

    @property
    def _classes(self) -> list[str]:
        return list(self.design.levels or ("0", "1"))

    def _mean(self, eta: Array) -> Array:
        return special.expit(eta)

    def _slope(self, eta: Array) -> Array:
        return Logit().slope(eta)
