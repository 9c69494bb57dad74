"""What every fitted model has: its design, its coefficients and its summary."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regnotes.arrays import Array
from regnotes.design.build import rebuild_design, source_of
from regnotes.design.record import Design, has_named_event
from regnotes.errors import TooFewRowsError
from regnotes.formula.terms import revise
from regnotes.language import in_language
from regnotes.messages import language, say
from regnotes.solvers.basis import Basis, check_magnitude, make_basis
from regnotes.solvers.fast.threads import one_thread
from regnotes.tables import numbers
from regnotes.tables.results import Remark, labels, result_table
from regnotes.tables.summary import Summary

Data: TypeAlias = Any  # a pandas, polars or Arrow table, or a dict of columns
Weights: TypeAlias = str | ArrayLike | None
Seed: TypeAlias = int | np.random.Generator | None


class Model(ABC):
    """Anything fitted to data. `design` holds the rows and columns that were used."""

    model: str  # the name of the function that made the fit
    design: Design
    _coef: Array
    _remarks: tuple[Remark, ...] = ()  # what its summary must also say

    @property
    def coef(self) -> "pd.Series[float]":
        """The estimated coefficients, by name.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> fit.coef.round(3).to_dict()
        {'(Intercept)': 23.942, 'parent': 0.646}
        """
        return self._by_name(self._coef)

    @property
    def nobs(self) -> int:
        """The number of rows used: those with no missing value and a weight above zero.

        >>> import regnotes as rn
        >>> fit = rn.lm("body_mass ~ flipper_length", rn.data.load("penguins"))
        >>> fit.nobs
        342
        """
        return len(self.design.y)

    @abstractmethod
    def predict(self, newdata: Data = None) -> "pd.Series[float] | pd.DataFrame":
        """One prediction for each row of `newdata`."""

    def update(self, formula: str) -> Self:
        """Fit a changed formula to the same data, with the same weights and options.

        Args:
            formula: The new formula, in which `.` stands for the same side of the old one.

        >>> import regnotes as rn
        >>> fit = rn.lm("stack_loss ~ air_flow + acid_conc", rn.data.load("stackloss"))
        >>> fit.update("~ . + water_temp - acid_conc").design.formula
        'stack_loss ~ air_flow + water_temp'
        """
        design = rebuild_design(self.design, revise(source_of(self.design).terms, formula))
        with one_thread(design.x):
            return self._fit_to(design)

    def summary(self, lang: str | None = None) -> Summary:
        """A report of the fit. It prints as text, and as HTML in a notebook.

        Args:
            lang: "en" or "ko". By default, the language that `set_language` chose.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> fit.summary().footer[1]
        'R²: 0.2105, adjusted: 0.2096'
        """
        with in_language(lang):
            formula = " ".join((self.design.formula or self.design.response).split())
            header = (f"{self._title()}: {formula}", *_describe(self.design))
            columns = self._columns()
            table = (("", *columns), *zip(self._names, *columns.values(), strict=True))
            remarks = (say(key, **fields) for key, fields in self._remarks)
            return Summary(header, table, (*self._footer(), *remarks), language())

    def __repr__(self) -> str:
        call = f"{self.model}({self.design.formula or say('model.arrays')})"
        key = "model.repr" if self.design.event is None else "model.repr_event"
        heading = say(key, call=call, rows=self.nobs, event=self.design.event)
        return f"{heading}\n{self.coef.to_string()}"

    @abstractmethod
    def _fit_to(self, design: Design) -> Self:
        """The same model, with the same options, fitted to another design."""

    @abstractmethod
    def _title(self) -> str:
        """The model's name in its summary."""

    def _columns(self) -> dict[str, list[str]]:
        """The summary's table, by heading."""
        return {say("model.estimate"): numbers.column(self._coef.tolist())}

    @abstractmethod
    def _footer(self) -> list[str]:
        """The lines below that table."""

    @property
    def _coef_names(self) -> tuple[str, ...]:
        return self.design.names

    @property
    def _names(self) -> "pd.Index[str]":
        return labels(self._coef_names)

    def _by_name(self, values: Array) -> "pd.Series[float]":
        return pd.Series(values.copy(), self._names, copy=False)

    def _by_row(self, values: Array) -> "pd.Series[float]":
        return self.design.rows.series(values.copy())

    def _table(self, columns: Mapping[str, ArrayLike]) -> pd.DataFrame:
        """A row for each coefficient. Their signs depend on the event, so a label is named."""
        names, design = self._names, self.design
        if has_named_event(design):
            names = names.rename(f"{design.response} = {design.event}")
        return result_table(dict(columns), names, remarks=self._remarks)


def _describe(design: Design) -> list[str]:
    rows = [say("model.rows", count=len(design.y))]
    if design.n_dropped:
        rows.append(say("model.dropped", count=design.n_dropped))
    if design.n_zero_weight:
        rows.append(say("model.zero_weight", count=design.n_zero_weight))
    return [", ".join(rows), *describe_coding(design)]


def describe_coding(design: Design) -> list[str]:
    """What a reader needs to make sense of the coefficients: the event, and any left out."""
    lines = []
    if design.levels:
        event = design.event if design.grouped else f"{design.response} = {design.event}"
        lines.append(say("model.event", event=event, other=design.levels[0]))
    elif design.kind == "binary":
        lines.append(say("model.proportion", response=design.response))
    if design.left_out:
        lines.append(say("model.left_out", names=", ".join(design.left_out)))
    return lines


def checked_basis(
    design: Design,
    weights: Array | None,
    spare_rows: int = 1,
    make: Callable[[Array, Array | None, Sequence[str]], Basis] = make_basis,
) -> Basis:
    """Safe coordinates for a design that has enough rows and independent columns."""
    n, p = design.x.shape
    if n < p + spare_rows:
        problem = say("model.few_rows", coefficients=p, needed=p + spare_rows, rows=n)
        cause = say("model.few_rows_dropped", count=design.n_dropped) if design.n_dropped else ""
        raise TooFewRowsError(f"{problem} {cause}".strip())
    squares = float(np.vdot(design.y, design.y))
    if squares or design.y.any():
        check_magnitude(squares, design.response)
    return make(design.x, weights, design.names)
