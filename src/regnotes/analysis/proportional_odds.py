"""Brant's (1990) test of the assumption that one slope serves every cut point."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy import special

from regnotes.analysis.reference import check_independent, referred
from regnotes.arrays import Array, weigh
from regnotes.errors import RegnotesError, SeparationError
from regnotes.messages import say
from regnotes.models.polr import OrdinalFit
from regnotes.solvers.families import Binomial
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.links import Logit
from regnotes.solvers.maximum_likelihood import maximum_likelihood
from regnotes.tables.results import result_table


def brant(fit: OrdinalFit) -> pd.DataFrame:
    """Test proportional odds: fit a logit at each cut point, and ask whether their slopes differ.

    Each term has a row with `df`, the χ² `statistic` and its `pvalue`; the row `total` tests all
    terms at once. R's `car::poTest` ignores weights, and differs a little with several slopes
    because it does not transpose the covariance between two logits.

    Args:
        fit: A fit from `polr`, with a predictor and at least three levels.

    >>> import regnotes as rn
    >>> formula = 'factor(work, levels = c("none", "part_time", "full_time")) ~ children'
    >>> fit = rn.polr(formula, rn.data.load("women_work"))
    >>> rn.brant(fit).round(3)
              df  statistic  pvalue
    children   1     12.605     0.0
    total      1     12.605     0.0
    """
    if not isinstance(fit, OrdinalFit) or len(fit.design.categories) < 3 or not fit.design.terms:
        raise RegnotesError(say("categories.brant_needs"))
    check_independent(fit, "brant")
    design = fit.design
    with one_thread(design.x):
        coef, covariance = _logits(fit)
    steps = np.diff(np.eye(len(design.categories) - 1), axis=0)
    df, statistics = [], []
    for columns in (*design.terms.values(), range(1, len(design.names))):
        chosen = np.linalg.qr(fit._basis.to_x(np.eye(len(design.names)))[list(columns)].T).Q
        contrasts = np.kron(steps, chosen.T)
        try:
            root = np.linalg.cholesky(contrasts @ covariance @ contrasts.T)
        except np.linalg.LinAlgError:
            raise RegnotesError(say("categories.brant_crossing")) from None
        df.append(len(contrasts))
        statistics.append(np.sum(np.linalg.solve(root, contrasts @ coef) ** 2))
    table = {"df": df} | referred(statistics, df, "Chisq", np.inf)
    return result_table(table, [*design.terms, "total"], ["total"], [("categories.brant", {})])


def _logits(fit: OrdinalFit) -> tuple[Array, Array]:
    """The coefficients of the basis in each logit of y > k, end to end, and their covariance."""
    design, z = fit.design, fit._basis.z
    offset = 0 if design.offset is None else design.offset
    coef, inverses, fitted = [], [], []
    for k, level in enumerate(design.categories[:-1]):
        family = Binomial((design.y > k).astype(np.float64), design.weights, Logit())
        try:
            found = maximum_likelihood(fit._basis, family, design.offset)
        except SeparationError:
            raise SeparationError(say("categories.brant_separated", level=level)) from None
        coef.append(found.gamma)
        inverses.append(found.root @ found.root.T)
        fitted.append(special.expit(z @ found.gamma + offset))
    covariance = np.empty((len(coef), z.shape[1]) * 2)
    for j, k in combinations_with_replacement(range(len(coef)), 2):
        shared = gram(z, weigh(fitted[k] * (1 - fitted[j]), design.weights))
        covariance[j, :, k] = inverses[j] @ shared @ inverses[k]
        covariance[k, :, j] = covariance[j, :, k].T
    return np.concatenate(coef), covariance.reshape(len(coef) * z.shape[1], -1)
