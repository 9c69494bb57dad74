"""Multinomial logistic regression, for a response of several categories in no order."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regnotes.arrays import Array
from regnotes.design.build import build_design
from regnotes.errors import RegnotesError
from regnotes.inputs.names import listing
from regnotes.messages import say
from regnotes.models.base import Data, Weights
from regnotes.models.categorical import CategoricalFit, errors_for
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.multinomial import Multinomial
from regnotes.tables.results import labels, result_table


def multinom(
    formula: str | None = None,
    data: Data = None,
    weights: Weights = None,
    *,
    vcov: str | None = None,
    cluster: Weights = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    intercept: bool = True,
) -> "MultinomialFit":
    """Fit a multinomial logistic regression, as R's `nnet::multinom` does.

    Each level has its own log-odds against the first, the baseline; `relevel(y, ref = "b") ~ x`
    chooses another. The limits are 50 levels and 2,000 coefficients. Where the likelihood has no
    maximum, as when a group never shows one of the levels, `SeparationError` names the cause.

    Args:
        formula: The model, as in `"y ~ x + g"`. Only a response of two levels takes an offset.
        data: The table that holds the formula's columns.
        weights: Frequencies: how many identical cases each row stands for.
        vcov: The standard errors: `"classical"`, `"HC0"` or `"HC1"`. As in `glm`, with any but the
            first, intervals and tests are Wald's, and `weights` count as sampling weights.
        cluster: A column name, or a value for each row, for clustered standard errors.
        x: The predictors as an array or a table, in place of a formula.
        y: The response that goes with `x`.
        intercept: Whether to add an intercept to `x`.

    >>> import regnotes as rn
    >>> fit = rn.multinom("work ~ husband_income + children", rn.data.load("women_work"))
    >>> print(fit.coef["none:husband_income"].round(3))
    0.097
    >>> fit.predict({"husband_income": [15], "children": ["absent"]}).round(2)
       full_time  none  part_time
    0       0.57  0.34       0.09
    """
    design = build_design(
        formula,
        data,
        x=x,
        y=y,
        intercept=intercept,
        weights=weights,
        cluster=cluster,
        response="nominal",
    )
    with one_thread(design.x):
        return MultinomialFit(design, errors_for(design, vcov))


class MultinomialFit(CategoricalFit):
    """What `multinom` returns. A coefficient is named "level:column", level by level.

    >>> import regnotes as rn
    >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
    >>> fit.coef.index[:2].tolist()
    ['none:(Intercept)', 'none:childrenpresent']
    """

    model = "multinom"
    _max_levels = 50
    _interval = "wald"

    @property
    def coef_matrix(self) -> pd.DataFrame:
        """The coefficients as R prints them: a row for each level but the baseline.

        >>> import regnotes as rn
        >>> fit = rn.multinom("work ~ children", rn.data.load("women_work"))
        >>> fit.coef_matrix.round(2)
                   (Intercept)  childrenpresent
        none             -0.57             2.43
        part_time        -1.88             2.44
        """
        levels, names = labels(self.design.categories[1:]), labels(self.design.names)
        frame = pd.DataFrame(self._by_column(self._coef).T, levels, names, copy=True)
        return result_table(frame, own_columns=False)

    def _likelihood_of(self, z: Array, offset: Array | None) -> Multinomial:
        design, levels = self.design, len(self.design.categories)
        if offset is not None and levels > 2:
            raise RegnotesError(say("categories.offset"))
        return Multinomial(z, design.y.astype(np.intp), levels, design.weights, offset)

    @property
    def _coef_names(self) -> tuple[str, ...]:
        design = self.design
        return tuple(f"{level}:{name}" for level in design.categories[1:] for name in design.names)

    @property
    def _coefficient_rows(self) -> Array:
        """A Kronecker product, for which `np.kron` takes five times as long."""
        one_level = self._basis.to_x(np.eye(len(self.design.names)))
        each = np.eye(len(self.design.categories) - 1)
        return (each[:, None, :, None] * one_level[:, None]).reshape(len(each) * len(one_level), -1)

    def _by_column(self, coef: Array) -> Array:
        return coef.reshape(-1, len(self.design.names)).T

    def _lacks(self, group: str, seen: set[int]) -> str | None:
        absent = [level for k, level in enumerate(self.design.categories) if k not in seen]
        return say("categories.absent", group=group, levels=listing(absent)) if absent else None

    def _title(self) -> str:
        return say("categories.multinom")

    def _footer(self) -> list[str]:
        return [say("categories.baseline", level=self.design.categories[0]), *super()._footer()]
