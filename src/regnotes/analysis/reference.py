"""What the tests share: which fits they take, and the distribution that a statistic is held to."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from regnotes.arrays import Array
from regnotes.errors import RegnotesError
from regnotes.messages import say
from regnotes.models.inference import Inference, ratio
from regnotes.models.linear import LinearFit
from regnotes.solvers.least_squares import least_squares
from regnotes.tables.results import Remark


def referred(
    chi_squared: ArrayLike, df: ArrayLike, test: str, df_test: ArrayLike
) -> dict[str, Array]:
    """The `statistic` and `pvalue` of an F or a χ² test. With no df there is nothing to test."""
    df = np.asarray(df, float)
    statistic = np.where(df > 0, np.maximum(chi_squared, 0), np.nan)
    if test != "F":
        return {"statistic": statistic, "pvalue": special.chdtrc(df, statistic)}
    f = ratio(statistic, df)
    return {"statistic": f, "pvalue": np.asarray(special.fdtrc(df, np.asarray(df_test, float), f))}


def remarks_on(fit: Inference, *own: Remark) -> list[Remark]:
    """A test's own remarks, then any robust errors, then what the fit says of itself."""
    errors = [fit._errors.remark(fit.design)] if fit._errors.robust else []
    return [*own, *errors, *fit._remarks]


def wald_remarks(fit: Inference, test: str, statistics: ArrayLike) -> list[Remark]:
    """Which Wald test it is, and why a statistic is blank."""
    name = ("anova.wald_f", {"df": fit._df_test}) if test == "F" else ("anova.wald_chisq", {})
    singular = fit._errors.robust and np.isnan(statistics).any()
    return remarks_on(fit, name, *([("anova.singular", {})] if singular else []))


def with_errors(fit: object, name: str) -> Inference:
    """Refuse anything but a fit that has standard errors."""
    if not isinstance(fit, Inference):
        raise RegnotesError(say("anova.needs_fit", name=name, kind=type(fit).__name__))
    return fit


def linear(fit: object, name: str) -> LinearFit:
    """Refuse anything but a fit from `lm`."""
    if not isinstance(fit, LinearFit):
        raise RegnotesError(say("anova.needs_lm", name=name))
    return fit


def check_independent(fit: Inference, name: str) -> None:
    """Refuse a method for independent rows if the fit's errors say that they are not."""
    if fit._errors.clustered or fit._errors.lag:
        raise RegnotesError(say("anova.needs_independence", name=name))


def check_residuals(fit: LinearFit, name: str) -> None:
    """Refuse a fit whose residuals have no pattern of their own to examine."""
    if fit.df_resid < 2 or not fit.rss:
        raise RegnotesError(say("checks.no_residuals", name=name))


def spans_constant(fit: LinearFit) -> bool:
    """Whether the model has an intercept, or columns that add up to one, as a factor's do."""
    design, ones = fit.design, np.ones(fit.nobs)
    if design.intercept:
        return True
    left = least_squares(design.x, ones, design.weights, fit._basis).residuals
    return bool(np.abs(left).max() < 1e-10)
