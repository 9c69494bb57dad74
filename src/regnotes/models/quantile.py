"""Quantile regression, of which least absolute deviations is the middle case."""

import math
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regnotes.arrays import Array, weigh
from regnotes.design.build import build_design
from regnotes.design.record import Design
from regnotes.errors import check_fraction
from regnotes.messages import say
from regnotes.models.base import Data, Weights, checked_basis
from regnotes.models.fit import Fit
from regnotes.models.linear import less_offset
from regnotes.models.refits import Refits, checked_responses
from regnotes.solvers.fast.many_quantiles import many_quantiles
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.quantile import check_loss, quantile_regression, sandwich_root
from regnotes.tables import numbers


def rq(
    formula: str | None = None,
    data: Data = None,
    tau: float = 0.5,
    weights: Weights = None,
    *,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    intercept: bool = True,
) -> "QuantileFit":
    """Fit the `tau` quantile of the response. The default, the median, minimises Σ|residual|.

    The answer is exact, and passes through as many rows as it has coefficients. When several
    answers are equally good, as can happen with ties, this is one of them.

    Args:
        formula: The model, as in `"y ~ x + g"`.
        data: The table that holds the formula's columns.
        tau: The quantile, between 0 and 1.
        weights: What each row's loss is multiplied by.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.
        intercept: Whether to add an intercept to `x`.

    >>> import regnotes as rn
    >>> engel = rn.data.load("engel")
    >>> [float(rn.rq("foodexp ~ income", engel, tau).coef["income"].round(2)) for tau in (0.1, 0.9)]
    [0.4, 0.69]
    """
    check_fraction("tau", tau)
    design = build_design(formula, data, x=x, y=y, intercept=intercept, weights=weights)
    with one_thread(design.x):
        return QuantileFit(design, float(tau))


class QuantileFit(Fit):
    """What `rq` returns.

    Standard errors are those of R's `summary(fit, se="nid")`, which compares the fits at two
    neighbouring quantiles. With few rows or many ties those can coincide, and then `se` is NaN.

    >>> import regnotes as rn
    >>> fit = rn.rq("foodexp ~ income", rn.data.load("engel"))
    >>> fit.tau, fit.se.round(3).tolist()
    (0.5, [19.251, 0.028])
    """

    model = "rq"
    _tests = ()

    def __init__(self, design: Design, tau: float) -> None:
        self.tau = tau
        weights = design.weights
        with np.errstate(over="ignore"):  # checked_basis refuses what overflows
            squares = None if weights is None else weights**2
        basis = checked_basis(design, squares)
        self._scaled = basis.scale_rows(weights)  # w ρ(e) = ρ(we)
        gamma = quantile_regression(self._scaled, weigh(less_offset(design), weights), tau)
        super().__init__(design, basis, gamma)

    @property
    def objective(self) -> float:
        """The minimised loss: τ·|e| for rows above the fit, (1 − τ)·|e| for those below.

        For the median this is half the sum of absolute residuals.

        >>> import regnotes as rn
        >>> fit = rn.rq(x=[0, 1, 2, 3, 4], y=[0, 1, 12, 3, 4])
        >>> round(fit.objective, 6)
        5.0
        """
        return check_loss(weigh(self._residuals, self.design.weights), self.tau)

    @property
    def loglik(self) -> float:
        """The log-likelihood of asymmetric Laplace errors, which this fit maximises.

        A row's errors have a scale in proportion to 1 / weight. R's `logLik` ignores the weights.

        >>> import regnotes as rn
        >>> fit = rn.rq("foodexp ~ income", rn.data.load("engel"))
        >>> round(fit.loglik, 1)
        -1411.6
        """
        n, loss = self.nobs, self.objective
        if not loss:
            return math.inf
        precision = 0 if self.design.weights is None else float(np.log(self.design.weights).sum())
        return precision + n * (math.log(self.tau * (1 - self.tau) * n / loss) - 1)

    def refit(self, responses: ArrayLike, se: bool = False) -> Refits:
        """Fit the same model to each row of `responses`.

        Args:
            responses: One replicate in each row.
            se: Whether to find standard errors too, which takes several times as long.

        >>> import regnotes as rn
        >>> fit = rn.rq(x=[0, 1, 2, 3, 4], y=[0, 1, 12, 3, 4])
        >>> fit.refit([[1, 3, 5, 7, 90]]).coef.round(6).to_numpy().tolist()
        [[1.0, 2.0]]
        """
        values = less_offset(self.design, checked_responses(responses, self.nobs))
        values = weigh(values, self.design.weights)
        gamma = many_quantiles(self._scaled, values, self.tau)
        for i in np.flatnonzero(np.isnan(gamma).any(axis=1)).tolist():
            gamma[i] = quantile_regression(self._scaled, values[i], self.tau)
        errors = np.full_like(gamma, np.nan)
        if se:
            for i, y in enumerate(values):
                root = self._basis.to_x(sandwich_root(self._scaled, y, self.tau, gamma[i]))
                errors[i] = np.linalg.norm(root, axis=1)
        coef, names = self._basis.to_x(gamma.T).T, self._names
        return Refits(
            pd.DataFrame(coef, columns=names), pd.DataFrame(errors, columns=names), self.df_resid
        )

    def _fit_to(self, design: Design) -> Self:
        return type(self)(design, self.tau)

    def _title(self) -> str:
        return say("model.rq", tau=self.tau)

    def _footer(self) -> list[str]:
        return [say("model.quantile_loss", loss=numbers.number(self.objective)), *super()._footer()]

    @cached_property
    def _root(self) -> Array:
        y = weigh(less_offset(self.design), self.design.weights)
        with one_thread(self.design.x):
            return sandwich_root(self._scaled, y, self.tau, self._gamma)
