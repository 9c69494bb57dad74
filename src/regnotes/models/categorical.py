"""What `multinom` and `polr` share: a response of several categories, and frequency weights."""

import math
from abc import abstractmethod
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from regnotes.arrays import Array
from regnotes.design.record import Design, encode
from regnotes.errors import ConvergenceError, RegnotesError, SeparationError, check_choice
from regnotes.messages import say
from regnotes.models.base import Data, checked_basis
from regnotes.models.inference import Inference, critical_value
from regnotes.models.pseudo_r2 import pseudo_r2
from regnotes.models.separation_report import NAMED, find_cause, level_rows
from regnotes.models.standard_errors import WITHOUT_LEVERAGE, StandardErrors, choose_errors
from regnotes.solvers.basis import Basis, keeping_small_values, make_basis
from regnotes.solvers.categories import (
    Categories,
    category_profile,
    maximise,
    maximise_on_plateau,
    unbounded_direction,
)
from regnotes.solvers.covariance import sandwich
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.plateau import WIDEST
from regnotes.solvers.separation import Separated
from regnotes.tables import numbers
from regnotes.tables.results import labels, result_table

MAX_COEFFICIENTS = 2000


def errors_for(design: Design, vcov: str | None) -> StandardErrors:
    """As in `glm`, but a row has several linear predictors or cut points, and so no leverage."""
    check_choice("vcov", vcov, (None, *WITHOUT_LEVERAGE))
    return choose_errors(design, vcov, None, clustered_as="HC0")


class CategoricalFit(Inference):
    """A model that gives each row a probability for each of `design.categories`."""

    _losses_compare = True
    _on_plateau = False
    _max_levels: ClassVar[int]
    _interval: ClassVar[str]  # the default method of `confint`

    def __init__(self, design: Design, errors: StandardErrors) -> None:
        self.design, self._errors = design, errors
        levels = len(design.categories)
        if levels > self._max_levels or (design.weights is None and levels == self.nobs > 2):
            fields = {"name": design.response, "count": levels, "limit": self._max_levels}
            raise RegnotesError(say("categories.many_levels", model=self.model, **fields))
        if (size := len(self._coef_names)) > MAX_COEFFICIENTS:
            raise RegnotesError(say("categories.too_large", count=size, limit=MAX_COEFFICIENTS))
        self._basis = keeping_small_values(design.x, checked_basis(design, None, spare_rows=0))
        self._likelihood = self._likelihood_of(self._basis.z, design.offset)
        if not (totals := self._likelihood.totals()).all():  # a resample can lose a level
            raise SeparationError(say("categories.lost", level=design.categories[totals.argmin()]))
        try:
            self._maximum = maximise(self._likelihood)
        except Separated as found:
            raise SeparationError(self._explain(found.direction)) from None
        except ConvergenceError:  # in other coordinates, one vast standard error would spoil all
            self._basis = Basis(design.x, self._basis.to_x(self._basis.root))
            self._likelihood = self._likelihood_of(design.x, design.offset)
            self._maximum, self._on_plateau = maximise_on_plateau(self._likelihood), True
        self._coef = self._coefficient_rows @ self._maximum.gamma
        self._root = self._root_for(errors)  # of the covariance of the likelihood's parameters

    @cached_property
    def loglik(self) -> float:
        """The log-likelihood at the estimate: Σ weight × log(probability of the observed level).

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> round(fit.loglik, 2)
        -219.02
        """
        return self._likelihood.value(self._maximum.gamma)

    @property
    def deviance(self) -> float:
        """−2 `loglik`, as R gives it for these models. Only its differences are tests.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> round(fit.deviance, 2)
        438.04
        """
        return -2 * self.loglik

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with only the intercepts or cut points, and the offset.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> round(fit.null_deviance, 2)
        500.49
        """
        return self._deviance_of([0] if self.design.intercept else [])

    @property
    def pseudo_r2(self) -> "pd.Series[float]":
        """Stand-ins for R² that compare `deviance` with `null_deviance`.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.pseudo_r2.round(3).to_dict()
        {'mcfadden': 0.125, 'cox_snell': 0.211, 'nagelkerke': 0.248}
        """
        return pseudo_r2(self.loglik, -self.null_deviance / 2, self.design)

    @property
    def df_resid(self) -> int:
        """Cases minus coefficients. A row counts as many cases as its weight says.

        >>> import regnotes as rn
        >>> fit = rn.multinom("satisfaction ~ contact", rn.data.load("housing"), "count")
        >>> fit.df_resid
        1677
        """
        return round(self._cases) - len(self._coef)

    @property
    def bic(self) -> float:
        """Schwarz's criterion, −2ℓ + k log n, where n is the number of cases: the total weight.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> round(fit.bic, 1)
        460.3
        """
        return self.deviance + math.log(self._cases) * self._parameters

    @property
    def fitted(self) -> pd.DataFrame:
        """The probability of each level, in a column of its name, for each row used.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.fitted.head(1).round(2)
           full_time  none  part_time
        0       0.11   0.7       0.19
        """
        probabilities = self._likelihood.probabilities(self._maximum.gamma)
        return self.design.rows.frame(probabilities.T, labels(self.design.categories))

    def predict(
        self, newdata: Data = None, *, type: str = "probs"
    ) -> "pd.Series[float] | pd.DataFrame":
        """The probability of each level, in a column of its name; NaN where a value is missing.

        Args:
            newdata: The rows to predict. None means those of the fit.
            type: `"probs"`, or `"class"` for the most probable level (of equals, the first).

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.predict({"children": ["absent", "present"]}, type="class").tolist()
        ['full_time', 'none']
        """
        check_choice("type", type, ("probs", "class"))
        x, offset, rows = encode(self.design, newdata)
        likelihood = self._likelihood_of(self._basis.to_z(x), offset)
        probabilities = likelihood.probabilities(self._maximum.gamma)
        if type == "probs":
            return rows.frame(probabilities.T, labels(self.design.categories))
        codes = np.where(np.isnan(probabilities[0]), -1, probabilities.argmax(axis=0))
        levels = pd.CategoricalDtype([*self.design.categories], self.design.kind == "ordinal")
        return rows.series(pd.Categorical.from_codes(codes, dtype=levels))  # type: ignore[arg-type]

    def vcov(self, kind: str | None = None) -> pd.DataFrame:
        """The covariance matrix of the coefficients; its diagonal holds the squared `se`.

        Args:
            kind: By default, the one chosen at the fit. Or `"classical"`, `"HC0"` or `"HC1"`.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.vcov("HC0").shape
        (4, 4)
        """
        check_choice("kind", kind, (None, *WITHOUT_LEVERAGE))
        root = self._root if kind is None else self._root_for(StandardErrors(kind))
        return self._covariance(self._coefficient_rows @ root)

    def confint(self, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
        """Confidence intervals for the coefficients, in columns `lower` and `upper`.

        Args:
            level: The confidence level.
            method: `"wald"` gives estimate ± z·se, and `"profile"` the values that a
                likelihood-ratio test does not reject. As in R, the default is Wald's for
                `multinom` and the profile for `polr`. Robust standard errors allow only Wald's.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.confint().loc["none:childrenpresent"].round(2).tolist()
        [1.76, 3.11]
        """
        check_choice("method", method, (None, "profile", "wald"))
        if self._errors.robust and method == "profile":
            raise RegnotesError(say("glm.robust_profile"))
        if self._errors.robust or (method or self._interval) == "wald":
            return super().confint(level)
        cutoff, rows = critical_value(level, np.inf), self._coefficient_rows
        with one_thread(self.design.x):
            profiles = (category_profile(self._likelihood, self._maximum, row) for row in rows)
            lower, upper = np.array([profile.limits(cutoff) for profile in profiles]).T
        return self._table({"lower": lower, "upper": upper})

    def odds_ratios(self, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
        """exp(coefficient) and its interval, in columns `odds_ratio`, `lower` and `upper`.

        When its predictor rises by one, each multiplies the odds of its level against the baseline
        (`multinom`), or the odds of being above any cut point (`polr`). An intercept's row is the
        odds when every predictor is zero; cut points have no row.

        Args:
            level: The confidence level.
            method: `"wald"` or `"profile"`, as in `confint`.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.odds_ratios().loc["none:childrenpresent"].round(1).to_dict()
        {'odds_ratio': 11.4, 'lower': 5.8, 'upper': 22.4}
        """
        table = self.confint(level, method)
        table.insert(0, "odds_ratio", self._coef)
        with np.errstate(over="ignore"):
            ratios = np.exp(table.iloc[: self._log_odds_ratios])
        return result_table(ratios, remarks=self._remarks)

    @abstractmethod
    def _likelihood_of(self, z: Array, offset: Array | None) -> Categories:
        """The likelihood of the response, given columns that stand for those of a design."""

    @property
    @abstractmethod
    def _coefficient_rows(self) -> Array:
        """Row j, times the likelihood's parameters, is coefficient j."""

    @abstractmethod
    def _by_column(self, coef: Array) -> Array:
        """The coefficients with a row for each column of the design."""

    @abstractmethod
    def _lacks(self, group: str, seen: set[int]) -> str | None:
        """Why a group of rows with only the levels `seen` has no finite coefficient, if so."""

    @property
    def _log_odds_ratios(self) -> int:
        """How many of the coefficients, from the first, `odds_ratios` shows."""
        return len(self._coef)

    def _root_for(self, errors: StandardErrors) -> Array:
        if not errors.robust:
            return self._maximum.root
        factor = errors.factor(self.design, len(self._coef))
        cluster = self.design.cluster if errors.clustered else None
        meat = self._likelihood.meat(self._maximum.gamma, cluster)
        return sandwich(self._maximum.root, factor * meat)

    def _wald_of_columns(self, restrictions: Array, values: Array | float = 0) -> tuple[int, float]:
        """A restriction holds for each level's coefficients. Only two levels have `values`."""
        units = np.eye(len(self._coef))
        rows = np.array([(restrictions @ self._by_column(unit)).ravel() for unit in units]).T
        return len(rows), self._wald(rows, values if len(rows) == len(restrictions) else 0)

    def _deviance_of(self, columns: list[int]) -> float:
        """The deviance of the model with only these columns of the design, and the offset."""
        if len(columns) == len(self.design.names):
            return self.deviance
        likelihood = self._submodel(columns)
        try:
            gamma = maximise(likelihood).gamma if columns else np.zeros(0)
        except ConvergenceError:
            likelihood = self._likelihood_of(self.design.x[:, columns], self.design.offset)
            gamma = maximise_on_plateau(likelihood).gamma
        return -2 * likelihood.value(gamma)

    def _submodel(self, columns: list[int]) -> Categories:
        x = self.design.x[:, columns]
        z = keeping_small_values(x, make_basis(x)).z if columns else x
        return self._likelihood_of(z, self.design.offset)

    def _explain(self, direction: Array) -> str:
        design = self.design

        def separates(terms: list[str]) -> bool:
            columns = [j for term in terms for j in design.terms[term]]
            likelihood = self._submodel([0, *columns] if design.intercept else columns)
            return bool(columns) and unbounded_direction(likelihood) is not None

        named, cause = find_cause(
            design, self._by_column(self._coefficient_rows @ direction), separates
        )
        lacking = (
            self._lacks(group, set(np.unique(self._likelihood.y[rows]).tolist()))
            for group, rows in level_rows(design, named[:NAMED]).items()
        )
        finding = say("categories.separated", response=design.response, cause=cause)
        return " ".join([finding, *[*filter(None, lacking)][:3], say("categories.remedy")])

    def _fit_to(self, design: Design) -> Self:
        return type(self)(design, self._errors)

    def _footer(self) -> list[str]:
        null, deviance = numbers.number(self.null_deviance), numbers.number(self.deviance)
        lines = [
            say("categories.deviance", deviance=deviance, null=null),
            say("glm.aic", aic=numbers.number(self.aic)),
        ]
        if self.design.weights is not None:
            lines.insert(0, say("categories.cases", count=self._cases))
        return [*lines, *super()._footer()]

    @property
    def _cases(self) -> float:
        return self.nobs if self.design.weights is None else float(self.design.weights.sum())

    @cached_property
    def _coef_root(self) -> Array:
        return self._coefficient_rows @ self._root

    @property
    def _classical_coef_root(self) -> Array:
        return self._coefficient_rows @ self._maximum.root

    @property
    def _se(self) -> Array:
        se = super()._se
        return np.where((se > 0) & (se < WIDEST / 1e10), se, np.inf) if self._on_plateau else se

    @property
    def _df_test(self) -> float:
        return np.inf
