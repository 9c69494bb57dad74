"""The Breusch–Pagan test for a variance that changes with the predictors."""

import numpy as np
import pandas as pd
from scipy import special

from regnotes.analysis.reference import check_independent, check_residuals, linear, spans_constant
from regnotes.errors import RegnotesError
from regnotes.messages import say
from regnotes.models.linear import LinearFit
from regnotes.solvers.basis import make_basis
from regnotes.solvers.least_squares import least_squares
from regnotes.tables.results import Remark, result_series


def breusch_pagan(fit: LinearFit, studentize: bool = True) -> "pd.Series[float]":
    """Test for equal variances, by regressing the squared residuals on the predictors.

    The result has the χ² `statistic`, its `df` and the `pvalue`, as in R's `lmtest::bptest`. Unlike
    there, that regression always has an intercept, and a weighted fit is tested on √w times its
    residuals: the test asks whether the weights have made the variances equal.

    Args:
        fit: A fit from `lm`.
        studentize: True gives Koenker's nR². False gives the original, which needs normal errors.

    >>> import regnotes as rn
    >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
    >>> rn.breusch_pagan(fit).round(3).to_dict()
    {'statistic': 4.89, 'df': 3.0, 'pvalue': 0.18}
    """
    fit = linear(fit, "breusch_pagan")
    check_independent(fit, "breusch_pagan")
    check_residuals(fit, "breusch_pagan")
    x = fit.design.x if spans_constant(fit) else np.column_stack([np.ones(fit.nobs), fit.design.x])
    if (df := x.shape[1] - 1) == 0:
        raise RegnotesError(say("checks.no_predictor", name="breusch_pagan"))
    squares = fit._scaled_residuals**2
    excess = squares / squares.mean() - 1
    explained = np.sum((excess - least_squares(x, excess, None, make_basis(x)).residuals) ** 2)
    # Residuals that all have one size leave only rounding to explain.
    statistic = explained / (max(np.mean(excess**2), 1e-16) if studentize else 2)
    remarks: list[Remark] = [("checks.bp_studentized" if studentize else "checks.bp", {})]
    if fit.design.weights is not None:
        remarks.append(("checks.weighted", {}))
    pvalue = special.chdtrc(df, statistic)
    return result_series({"statistic": statistic, "df": df, "pvalue": pvalue}, remarks)
