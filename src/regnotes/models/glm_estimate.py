"""The estimate of a generalised linear model, of any family."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from regnotes.arrays import Array
from regnotes.design.record import Design
from regnotes.errors import RegnotesError, SeparationError
from regnotes.messages import say
from regnotes.models.base import checked_basis
from regnotes.models.likelihood_fit import LikelihoodFit
from regnotes.models.pseudo_r2 import pseudo_r2
from regnotes.models.separation_report import explain_separation
from regnotes.models.standard_errors import StandardErrors
from regnotes.models.submodel import Submodel, with_columns
from regnotes.solvers.basis import Basis, keeping_small_values
from regnotes.solvers.families import Family
from regnotes.solvers.fast.screening import screened_basis
from regnotes.solvers.fast.submodels import submodel_deviance
from regnotes.solvers.maximum_likelihood import maximum_likelihood
from regnotes.solvers.newton import Likelihood, Maximum
from regnotes.solvers.separation import Separated
from regnotes.tables import numbers


class GLMEstimate(LikelihoodFit):
    """The estimate, its deviance and its residuals. `GLMFit` adds what is worked out from them."""

    model = "glm"
    method = "ml"
    _spare_rows = 0
    _eta_label = "plot.linear_predictor"

    def __init__(self, design: Design, name: str, family: Family, errors: StandardErrors) -> None:
        self.design, self.family, self.link = design, name, family.link.name
        self._family = self._given_family = family  # the first may gain an estimated parameter
        self._offset = design.offset
        self._check_range(design.y, design.response)
        basis = checked_basis(design, None, self._spare_rows, screened_basis)
        basis = keeping_small_values(design.x, basis)
        try:
            self._maximum = self._maximise(basis)
        except Separated as found:
            direction = basis.to_x(found.direction)
            raise SeparationError(explain_separation(design, family, direction, name)) from None
        super().__init__(design, basis, self._maximum.gamma)
        self._use(errors)

    @cached_property
    def dispersion(self) -> float:
        """The factor on the family's variance: 1, except that a quasi family estimates it.

        >>> import regnotes as rn
        >>> fit = rn.glm("breaks ~ wool", rn.data.load("warpbreaks"), family="poisson")
        >>> fit.dispersion
        1.0
        """
        return 1.0

    @cached_property
    def deviance(self) -> float:
        """Twice the log-likelihood lost against a model that fits every row perfectly.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> round(fit.deviance, 2)
        229.8
        """
        return float(self._family.deviances(self._eta).sum())

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with only the intercept and the offset, whichever of them there are.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> round(fit.null_deviance, 2), fit.df_null
        (234.67, 188)
        """
        return self._deviance_of([0] if self.design.intercept else [])

    @property
    def df_null(self) -> int:
        """The degrees of freedom of `null_deviance`.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> fit.df_null
        188
        """
        return self.nobs - 1 if self.design.intercept else self.nobs

    @property
    def loglik(self) -> float:
        """The log-likelihood at the estimate, without Firth's penalty.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> round(fit.loglik, 2)
        -114.9
        """
        return float(self._family.log_likelihood(self._eta).sum())

    @property
    def pseudo_r2(self) -> "pd.Series[float]":
        """`mcfadden`, `cox_snell` and `nagelkerke`: the gain over an intercept and any offset.

        Grouped or weighted rows give what the same data give with one row for each case.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> fit.pseudo_r2.round(3).to_dict()
        {'mcfadden': 0.021, 'cox_snell': 0.025, 'nagelkerke': 0.036}
        """
        design = with_columns(self.design, np.ones((self.nobs, 1)), intercept=True)
        null = type(self)(design, self.family, self._given_family, StandardErrors())
        return pseudo_r2(self._case_loglik, null._case_loglik, design)

    @property
    def residuals(self) -> "pd.Series[float]":
        """Deviance residuals: their squares add up to the deviance.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> print((fit.residuals**2).sum().round(2))
        229.8
        """
        return super().residuals

    @property
    def pearson_residuals(self) -> "pd.Series[float]":
        """Observed minus fitted, over the standard deviation that the family gives that row.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> print((fit.pearson_residuals**2).sum().round(2))
        189.0
        """
        return self._by_row(self._pearson)

    @property
    def iterations(self) -> int:
        """How many Newton steps were taken on all the rows.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> fit.iterations
        5
        """
        return len(self._maximum.path) - 1

    @property
    def steps(self) -> pd.DataFrame:
        """The coefficients and the `deviance` at the start (step 0) and after each Newton step.

        A binomial fit starts from zero. With 4,000 rows or more, cheaper steps come close to the
        answer first, and Firth's method starts again if it finds a higher peak.

        >>> import regnotes as rn
        >>> fit = rn.glm("failure ~ temperature", rn.data.load("challenger"), family="binomial")
        >>> fit.steps["deviance"].round(2).tolist()[:4]
        [31.88, 21.19, 20.36, 20.32]
        """
        path = self._maximum.path
        deviance = [self._family.deviances(self._likelihood.eta(gamma)).sum() for gamma in path]
        values = np.column_stack([self._basis.to_x(path.T).T, deviance])
        steps = pd.RangeIndex(len(path), name="step")
        return pd.DataFrame(values, steps, [*self.design.names, "deviance"])

    def _maximise(self, basis: Basis) -> Maximum:
        return maximum_likelihood(basis, self._family, self._offset)

    def _deviance_of(self, columns: list[int]) -> float:
        """The deviance of the model with only these columns of the design, and the offset."""
        if len(columns) == len(self._coef):
            return self.deviance
        return submodel_deviance(self.design.x[:, columns], self._family, self._offset, self._eta)

    def _rise(self, model: Submodel) -> tuple[int, float]:
        deviance = submodel_deviance(model.x, self._family, self.design.offset, self._eta)
        return model.df, deviance - self.deviance

    @property
    def _assumptions(self) -> tuple[str, ...]:
        return self.family, self.link

    @property
    def _loss(self) -> float:
        return self.deviance

    @property
    def _scale(self) -> float:
        return self.dispersion

    @property
    def _case_loglik(self) -> float:
        """`loglik` if the data had one row for each case."""
        return self.loglik

    def _check_range(self, values: Array, name: str) -> None:
        low, high = self._family.bounds
        if values.min(initial=low) < low or values.max(initial=low) > high:
            raise RegnotesError(say(f"glm.range_{self._family.kind}", name=name))

    def _mean(self, eta: Array) -> Array:
        return self._family.link.mean(eta)

    def _slope(self, eta: Array) -> Array:
        return self._family.link.slope(eta)

    def _fit_to(self, design: Design) -> Self:
        family = replace(self._given_family, y=design.y, weights=design.weights)
        return type(self)(design, self.family, family, self._errors)

    def _title(self) -> str:
        return say(f"glm.title_{self._family.name}")

    def _footer(self) -> list[str]:
        null, deviance = numbers.number(self.null_deviance), numbers.number(self.deviance)
        return [
            say("glm.null_deviance", deviance=null, df=self.df_null),
            say("glm.deviance", deviance=deviance, df=self.df_resid),
            *self._measures(),
            *super()._footer(),
        ]

    def _measures(self) -> list[str]:
        return [say("glm.aic", aic=numbers.number(self.aic))]

    @property
    def _likelihood(self) -> Likelihood:
        return Likelihood(self._basis.z, self._family, self._offset)

    @property
    def _unscaled_root(self) -> Array:
        return self._maximum.root

    @property
    def _classical_root(self) -> Array:
        return math.sqrt(self.dispersion) * self._maximum.root

    @property
    def _df_test(self) -> float:
        return np.inf

    @property
    def _working_weights(self) -> Array:
        return self._family.information(self._eta)

    @property
    def _scores(self) -> Array:
        return self._family.derivatives(self._eta)[0]

    @property
    def _residuals(self) -> Array:
        return np.copysign(np.sqrt(self._family.deviances(self._eta)), self._scores)

    @property
    def _scaled_residuals(self) -> Array:
        return self._residuals

    @property
    def _residual_label(self) -> str:
        return "plot.deviance_residual"

    @property
    def _pearson(self) -> Array:
        return self._family.pearson(self._eta)

    def _standardize(
        self, residuals: Array, free: Array, sigma_without: Array
    ) -> tuple[Array, Array, Array]:
        pearson = self._pearson / np.sqrt(free)
        student = np.copysign(np.sqrt(free * residuals**2 + (1 - free) * pearson**2), residuals)
        return residuals, student, pearson
