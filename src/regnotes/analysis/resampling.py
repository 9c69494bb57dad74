"""What cross-validation and the bootstrap share: refitting a model to some of its own rows."""

from collections.abc import Callable
from copy import copy

import numpy as np

from regnotes.arrays import Array
from regnotes.errors import RegnotesError
from regnotes.messages import say
from regnotes.models.base import Model
from regnotes.models.folds import is_frequency_table
from regnotes.models.glm_fit import GLMFit
from regnotes.models.inference import Inference
from regnotes.models.linear import LinearFit
from regnotes.models.standard_errors import StandardErrors
from regnotes.solvers.fast.reweighted import Reweighted


def check_fit(fit: object, function: str) -> None:
    """Refuse anything but a fitted model."""
    if not isinstance(fit, Model):
        raise RegnotesError(say("selection.not_a_fit", name=function, kind=type(fit).__name__))


def is_serial(fit: Model) -> bool:
    """Whether the fit takes neighbouring rows to be correlated."""
    return fit.model == "gls" or (isinstance(fit, Inference) and fit._errors.kind == "NW")


def is_counted(fit: Model) -> bool:
    """Whether the weights count cases. Robust errors mark them as sampling weights instead."""
    return is_frequency_table(fit.design) and not (
        isinstance(fit, Inference) and fit._errors.robust
    )


def for_estimates(fit: Model) -> Model:
    """A copy whose refits skip robust standard errors, which may not exist on fewer rows."""
    plain = copy(fit)
    if isinstance(plain, Inference):
        plain._errors = StandardErrors()
    return plain


def quick_refits(fit: Model, count: int) -> Callable[[Array], Array] | None:
    """From counts of the rows to the coefficients of the basis, if the model has a quick way.

    Each of the `count` refits is a row of both. It is NaN where the model's solver must decide.
    """
    if not isinstance(fit, LinearFit | GLMFit):
        return None
    if isinstance(fit, GLMFit) and (fit.method != "ml" or fit.family == "negbin"):
        return None
    root, eta = fit._unscaled_root, fit._eta
    refits = Reweighted((root.T @ fit._basis.z.T).T, count)

    def refit(counts: Array) -> Array:
        if isinstance(fit, GLMFit):
            shifts = refits.likelihood(eta, fit._family, counts)
        else:
            shifts = refits.least_squares(fit._residuals, fit.design.weights, counts)
        return np.asarray(fit._gamma + shifts @ root.T)

    return refit
