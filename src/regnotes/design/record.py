"""What a fit keeps of its data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regnotes.arrays import Array, Positions
from regnotes.design.event import Levels
from regnotes.design.matrix import Encoding, copy_predictors
from regnotes.design.response import Kind
from regnotes.errors import RegnotesError
from regnotes.formula.terms import Terms
from regnotes.inputs.columns import Column
from regnotes.inputs.containers import as_array, as_matrix
from regnotes.inputs.names import LOGICAL
from regnotes.inputs.rows import Result, Rows, rows_of
from regnotes.inputs.table import Table, is_table, read_table
from regnotes.messages import say

EVENT = "regnotes_event"  # a key of `attrs`


@dataclass(frozen=True)
class Source:
    """All that a formula's design was made from, so that another can be made like it."""

    table: Table
    terms: Terms
    weights: str | Column | None  # an expression, or a value for each row of the table
    cluster: Positions | None  # numbered as they first appear; −1 is missing
    kind: Kind


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """The numbers a model is fitted to, and where they came from. Every fit has one as `design`.

    Attributes:
        x: The design matrix, with the intercept's column first if there is one.
        y: The response. A binary one is 1 for the event; for `cbind` it is the proportion; for
            categories it is the position of the level, from 0.
        weights: Positive weights, or None. For `cbind` they are the numbers of trials.
        offset: The sum of the formula's `offset()` terms, or None.
        cluster: The number of each row's cluster, from 0, or None.
        names: The name of each column of `x`.
        intercept: Whether the model has an intercept.
        terms: The columns of `x` that belong to each term, the intercept aside.
        n_dropped: How many rows were dropped for a missing value.
        n_zero_weight: How many other rows were left out for a weight of zero.
        formula: The formula, or None for a fit to arrays.
        response: The name of the response.
        levels: The non-event and the event of a binary response, as text; otherwise None.
        categories: The levels of the response of `multinom` or `polr`.
        grouped: Whether the response was two columns of counts.

    >>> import regnotes as rn
    >>> data = {"y": [1, 2, None, 4], "g": ["a", "b", "b", "a"]}
    >>> design = rn.lm("y ~ g", data).design
    >>> design.names, design.n_dropped
    (('(Intercept)', 'gb'), 1)
    >>> design.x.tolist()
    [[1.0, 0.0], [1.0, 1.0], [1.0, 0.0]]
    """

    x: Array
    y: Array
    weights: Array | None
    offset: Array | None
    cluster: Positions | None
    names: tuple[str, ...]
    intercept: bool
    terms: dict[str, tuple[int, ...]]
    n_dropped: int
    n_zero_weight: int
    formula: str | None
    response: str
    levels: Levels | None
    categories: tuple[str, ...]
    grouped: bool
    kind: Kind
    rows: Rows
    used: Positions | None  # None if every row is
    encoding: Encoding | None  # None for a fit to a bare array
    source: Source | None  # None without a formula

    @property
    def index(self) -> "pd.Index[Any]":
        """The labels of the rows used.

        >>> import regnotes as rn
        >>> fit = rn.lm(x=[1, 2, None, 4], y=[1, 3, 2, 4])
        >>> fit.design.index.tolist()
        [0, 1, 3]
        """
        return self.rows.index.view()

    @property
    def positions(self) -> Positions:
        """Where the rows used stand in the data, counting from 0, as `iloc` takes them.

        >>> import regnotes as rn
        >>> fit = rn.lm("body_mass ~ sex", rn.data.load("penguins"))
        >>> fit.design.positions[:4].tolist()
        [0, 1, 2, 4]
        """
        return np.arange(len(self.y)) if self.used is None else self.used

    @property
    def event(self) -> str | None:
        """The level of a binary response that is coded 1.

        >>> import regnotes as rn
        >>> fit = rn.glm("y ~ 1", {"y": ["O", "X"]}, family="binomial")
        >>> fit.design.event
        'O'
        """
        return self.levels[1] if self.levels else None

    @property
    def left_out(self) -> tuple[str, ...]:
        """The columns of an interaction that were left out, as for a cell with no rows.

        >>> import regnotes as rn
        >>> data = {"y": [1, 2, 2, 4, 5, 9], "g": list("aaaabb"), "h": list("uvuvuu")}
        >>> rn.lm("y ~ g * h", data).design.left_out
        ('gb:hv',)
        """
        return self.encoding.left_out if self.encoding else ()

    def matrix(self, newdata: Any) -> Array:
        """The design matrix of new rows. A row with a missing value is NaN throughout.

        Args:
            newdata: A table with the predictors' columns or, after a fit to arrays, an array.

        >>> import regnotes as rn
        >>> fit = rn.lm("y ~ center(x)", {"y": [1, 2, 4], "x": [1, 2, 3]})
        >>> design = fit.design
        >>> design.matrix({"x": [10, None]}).tolist()
        [[1.0, 8.0], [nan, nan]]
        """
        return encode(self, newdata)[0]

    def __repr__(self) -> str:
        return say("design.repr", rows=len(self.y), names=", ".join(self.names))


def has_named_event(design: Design) -> bool:
    """Whether the event is something other than a plain 1, TRUE or count."""
    return design.levels not in (None, ("0", "1"), LOGICAL) and not design.grouped


def note_event(design: Design, probabilities: Result) -> Result:
    """Let predictions say which label they are the probability of, for `auc` and its kin."""
    if has_named_event(design):
        probabilities.attrs[EVENT] = design.event
    return probabilities


def encode(design: Design, newdata: Any) -> tuple[Array, Array | None, Rows]:
    """The design matrix, the offset and the rows of new data; None means those of the fit."""
    if newdata is None:
        return design.x, design.offset, design.rows
    names = list(design.terms)
    if isinstance(newdata, pd.Series) and (len(names) != 1 or design.formula is not None):
        raise RegnotesError(say("design.series_as_row"))
    if is_table(newdata) or design.formula is not None:
        table = read_table(newdata, kept=False)
        if design.encoding is not None:
            return *design.encoding.encode(table), table.rows
        # The fit's columns had no names. A table that uses ours is read by them, others in order.
        order = names if set(names) <= set(table.names) else table.names
        values = np.array([as_matrix(table.array(name), name) for name in order]).T
        rows = table.rows
    else:
        given = as_array(newdata, "newdata")
        if design.encoding is not None and given.ndim == 1 and len(names) == 1:
            return encode(design, {names[0]: given})
        values = as_matrix(given, "newdata")
        if values.ndim < 2:  # one predictor's values, or else one row
            values = values.reshape((-1, 1) if len(names) == 1 else (1, -1))
        rows = rows_of(given if isinstance(given, pd.Series) else values)
    if values.shape[-1] != len(names):
        raise RegnotesError(say("design.width", found=values.shape[-1], wanted=len(names)))
    if design.encoding is not None:
        return encode(design, dict(zip(names, values.T, strict=True)))
    x, missing = copy_predictors(values, design.intercept, names)
    x[missing] = np.nan
    return x, None, rows
