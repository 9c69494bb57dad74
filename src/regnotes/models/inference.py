"""What follows from the coefficients' covariance: standard errors, tests and intervals."""

import math
from abc import abstractmethod

import numpy as np
import pandas as pd
from scipy import special

from regnotes.arrays import Array
from regnotes.errors import RegnotesError, check_choice, check_fraction
from regnotes.messages import say
from regnotes.models.base import Model
from regnotes.models.standard_errors import StandardErrors
from regnotes.models.submodel import Submodel
from regnotes.solvers.covariance import wald
from regnotes.tables import numbers
from regnotes.tables.results import result_table

VANISHED = 1e-6  # a robust standard error below this share of the classical one is rounding


def two_sided_pvalues(statistic: Array, df: float) -> Array:
    """From the t distribution; with infinite `df`, from the normal."""
    return np.asarray(2 * special.stdtr(df, -np.abs(statistic)))


def critical_value(level: float, df: float) -> float:
    """How many standard errors a two-sided interval reaches on each side."""
    check_fraction("level", level)
    return -float(special.stdtrit(df, (1 - level) / 2))


def ratio(top: Array, bottom: Array) -> Array:
    """`top / bottom`, and NaN where the bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


class Inference(Model):
    """A model whose coefficients have standard errors."""

    _errors = StandardErrors()
    _tests: tuple[str, ...] = ("Chisq", "LRT")  # that `anova` may use; the first is the default
    _loss_names = ("resid_deviance", "deviance")  # of `_loss` and of a change in it
    _losses_compare = False  # whether `anova` compares two fits by `_loss`, or else by `loglik`

    @property
    @abstractmethod
    def _coef_root(self) -> Array:
        """A matrix A with AA' the covariance of the coefficients."""

    @property
    @abstractmethod
    def loglik(self) -> float:
        """The log-likelihood at the estimate, as R's `logLik` gives it.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> round(fit.loglik, 2)
        -114.9
        """

    @property
    def df_resid(self) -> int:
        """Residual degrees of freedom: rows minus coefficients.

        >>> import regnotes as rn
        >>> rn.lm("child ~ parent", rn.data.load("galton")).df_resid
        926
        """
        return self.nobs - len(self._coef)

    @property
    def se(self) -> "pd.Series[float]":
        """The standard error of each coefficient.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> print(fit.se["parent"].round(4))
        0.0411
        """
        return self._by_name(self._se)

    @property
    def statistic(self) -> "pd.Series[float]":
        """Each coefficient over its standard error: t or z, as the summary says.

        A perfect fit leaves no noise to test against, and gives NaN.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> print(fit.statistic["parent"].round(2))
        15.71
        """
        return self._by_name(ratio(self._coef, self._se))

    @property
    def pvalues(self) -> "pd.Series[float]":
        """Two-sided p-values for the hypotheses that each coefficient is zero.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> print(fit.pvalues["smoke"].round(4))
        0.0276
        """
        return self._by_name(two_sided_pvalues(ratio(self._coef, self._se), self._df_test))

    @property
    def aic(self) -> float:
        """Akaike's criterion, −2ℓ + 2k for k parameters (σ counts as one). Smaller is better.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> round(fit.aic, 1)
        233.8
        """
        return -2 * self.loglik + 2 * self._parameters

    @property
    def bic(self) -> float:
        """Schwarz's criterion, −2ℓ + k log n, which charges more than AIC for a parameter.

        >>> import regnotes as rn
        >>> fit = rn.glm("low ~ smoke", rn.data.load("birthwt"), family="binomial")
        >>> round(fit.bic, 1)
        240.3
        """
        return -2 * self.loglik + math.log(self.nobs) * self._parameters

    def vcov(self, kind: str = "classical") -> pd.DataFrame:
        """The covariance matrix of the coefficients; its diagonal holds the squared `se`.

        Args:
            kind: Only a model that takes `vcov=` has kinds other than "classical".

        >>> import regnotes as rn
        >>> fit = rn.rq("foodexp ~ income", rn.data.load("engel"))
        >>> fit.vcov().shape
        (2, 2)
        """
        check_choice("kind", kind, ("classical",))
        return self._covariance(self._coef_root)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals for the coefficients, in columns `lower` and `upper`.

        Args:
            level: The confidence level.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> fit.confint().round(3)
                      lower   upper
        (Intercept)  18.425  29.458
        parent        0.566   0.727
        """
        reach = critical_value(level, self._df_test) * self._se
        return self._table({"lower": self._coef - reach, "upper": self._coef + reach})

    def tidy(self) -> pd.DataFrame:
        """The coefficient table: `estimate`, `se`, `statistic` and `pvalue` for each name.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> fit.tidy().round(3)
                     estimate     se  statistic  pvalue
        (Intercept)    23.942  2.811      8.517     0.0
        parent          0.646  0.041     15.711     0.0
        """
        return self._table(
            {
                "estimate": self.coef,
                "se": self.se,
                "statistic": self.statistic,
                "pvalue": self.pvalues,
            }
        )

    def _columns(self) -> dict[str, list[str]]:
        ratios = ratio(self._coef, self._se).tolist()
        return super()._columns() | {
            say("model.se"): numbers.column(self._se.tolist()),
            say("model.t" if self._df_test < np.inf else "model.z"): [
                *map(numbers.statistic, ratios)
            ],
            say("model.p"): [*map(numbers.pvalue, self.pvalues.tolist())],
        }

    def _footer(self) -> list[str]:
        errors = [self._errors.describe(self.design)] if self._errors.robust else []
        return errors if (self._se > 0).all() else [*errors, say("model.no_se")]

    def _covariance(self, root: Array) -> pd.DataFrame:
        frame = pd.DataFrame(root @ root.T, self._names, self._names)
        return result_table(frame, own_columns=False)

    @property
    def _se(self) -> Array:
        return self._se_from(self._coef_root)

    @property
    def _classical_coef_root(self) -> Array:
        """What `_coef_root` would be without robust standard errors."""
        return self._coef_root

    @property
    def _df_test(self) -> float:
        """Of the t distribution behind tests and intervals; infinite for the normal."""
        return self.df_resid

    @property
    def _parameters(self) -> int:
        return len(self._coef)

    @property
    def _assumptions(self) -> tuple[str, ...]:
        """What two fits of this model must share to be nested."""
        return ()

    @property
    def _loss(self) -> float:
        """What the fit minimises."""
        return -2 * self.loglik

    @property
    def _scale(self) -> float:
        """A change in `_loss`, over this, is about χ²."""
        return 1.0

    def _rise(self, model: Submodel) -> tuple[int, float]:
        """How many fewer parameters a submodel has, and how much more `_loss`."""
        if not model.kept:
            raise RegnotesError(say("model.needs_intercept", name="anova"))
        smaller = self._fit_to(model.design)
        return self._parameters - smaller._parameters, smaller._loss - self._loss

    def _se_of(self, combinations: Array) -> Array:
        """The standard errors of `combinations @ coef`."""
        return self._se_from(combinations @ self._coef_root, combinations)

    def _se_from(self, root: Array, combinations: Array | None = None) -> Array:
        """Zero where a sandwich has nothing to go on, as for the mean of a single cluster."""
        se: Array = np.hypot.reduce(root, axis=1, initial=0)
        if self._errors.robust:
            classical = self._classical_coef_root
            classical = classical if combinations is None else combinations @ classical
            se[se < VANISHED * np.hypot.reduce(classical, axis=1, initial=0)] = 0
        return se

    def _wald(self, restrictions: Array, values: Array | float = 0) -> float:
        """The χ² statistic for `restrictions @ coef = values`. NaN for a singular covariance."""
        root = restrictions @ self._coef_root
        # Few clusters, or a level with one row, can make a robust covariance singular.
        if self._errors.robust and len(restrictions):
            classical = np.linalg.qr((restrictions @ self._classical_coef_root).T).R
            if not (np.abs(classical.diagonal()) > 0).all():
                return np.nan
            if np.linalg.svd(np.linalg.solve(classical.T, root), compute_uv=False)[-1] < VANISHED:
                return np.nan
        return wald(restrictions @ self._coef - values, root)

    def _wald_of_columns(self, restrictions: Array, values: Array | float = 0) -> tuple[int, float]:
        """The df and the χ² statistic of restrictions on the columns of the design."""
        return len(restrictions), self._wald(restrictions, values)
