"""Proportional-odds logistic regression, for a response of ordered categories."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from regnotes.arrays import Array
from regnotes.design.build import build_design
from regnotes.errors import RegnotesError
from regnotes.messages import say
from regnotes.models.base import Data, Weights
from regnotes.models.categorical import CategoricalFit, errors_for
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.ordinal import Ordinal


def polr(
    formula: str | None = None,
    data: Data = None,
    weights: Weights = None,
    *,
    vcov: str | None = None,
    cluster: Weights = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> "OrdinalFit":
    """Fit an ordinal logistic regression with proportional odds, as R's `MASS::polr` does.

    The model is logit P(y ≤ k) = ζₖ − x'β, so a positive slope moves the response to higher levels.
    The cut points ζ take the place of an intercept. The limits are 200 levels and 2,000
    coefficients. Where the likelihood has no maximum, `SeparationError` names the cause. A cut
    point in a wide gap between two levels has an estimate, but a vast standard error (infinite,
    past 10⁹⁰); `confint` gives the range that the data allow.

    Args:
        formula: The model, as in `"y ~ x + g"`. The response needs an order: it may be numbers,
            an ordered Categorical, or `factor(y, levels = c("low", "medium", "high"))`.
        data: The table that holds the formula's columns.
        weights: Frequencies: how many identical cases each row stands for.
        vcov: The standard errors: `"classical"`, `"HC0"` or `"HC1"`. As in `glm`, with any but the
            first, intervals and tests are Wald's, and `weights` count as sampling weights.
        cluster: A column name, or a value for each row, for clustered standard errors.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.

    >>> import regnotes as rn
    >>> formula = 'factor(satisfaction, levels = c("low", "medium", "high")) ~ type'
    >>> fit = rn.polr(formula, rn.data.load("housing"), weights="count")
    >>> fit.coef.round(2).tail(3).to_dict()
    {'typetower': 0.47, 'low|medium': -0.65, 'medium|high': 0.47}
    """
    design = build_design(
        formula, data, x=x, y=y, weights=weights, cluster=cluster, response="ordinal"
    )
    with one_thread(design.x):
        return OrdinalFit(design, errors_for(design, vcov))


class OrdinalFit(CategoricalFit):
    """What `polr` returns. `coef` holds the slopes, then the cut points, named "lower|higher".

    >>> import regnotes as rn
    >>> fit = rn.polr(x=[1, 2, 3, 4, 5, 6], y=[1, 2, 1, 3, 2, 3])
    >>> fit.coef.index.tolist()
    ['x', '1|2', '2|3']
    """

    model = "polr"
    _max_levels = 200
    _interval = "profile"

    def _likelihood_of(self, z: Array, offset: Array | None) -> Ordinal:
        design, levels = self.design, len(self.design.categories)
        if not design.intercept:
            raise RegnotesError(say("categories.intercept"))
        return Ordinal(z[:, 1:], design.y.astype(np.intp), levels, design.weights, offset)

    @property
    def _coef_names(self) -> tuple[str, ...]:
        return (*self.design.names[1:], *map("|".join, pairwise(self.design.categories)))

    @property
    def _coefficient_rows(self) -> Array:
        """The basis may have centred the columns, which shifts every cut point."""
        p = self._log_odds_ratios
        transform, rows = self._basis.to_x(np.eye(p + 1)), np.eye(len(self._coef_names))
        rows[:p, :p], rows[p:, :p] = transform[1:, 1:], -transform[0, 1:]
        return rows

    @property
    def _log_odds_ratios(self) -> int:
        return len(self.design.names) - 1

    def _by_column(self, coef: Array) -> Array:
        return np.append(0, coef[: self._log_odds_ratios])

    def _lacks(self, group: str, seen: set[int]) -> str | None:
        levels = self.design.categories
        if seen not in ({0}, {len(levels) - 1}):
            return None
        return say("categories.extreme", group=group, level=levels[min(seen)])

    def _title(self) -> str:
        return say("categories.polr")

    def _footer(self) -> list[str]:
        order = " < ".join(self.design.categories)
        return [say("categories.order", order=order), say("categories.signs"), *super()._footer()]
