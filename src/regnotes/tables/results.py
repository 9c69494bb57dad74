"""DataFrames and Series that print for reading: whole, rounded, and in the language in force.

Only the printing differs. A choice of a table's rows or columns prints in the same way. Anything
computed from one, such as `.round(8)`, prints as pandas would, under the same headings.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from regnotes.messages import language, say
from regnotes.tables import numbers
from regnotes.tables.headings import HeadedSeries, HeadedTable, heading
from regnotes.tables.layout import INDENT, WIDTH, Grid, as_html, as_text, wrap

Remark = tuple[str, Mapping[str, object]]  # a message's key and fields, worded when it is printed

_RATIOS = ("odds_ratio", "rate_ratio")
_SAME_DECIMALS = {"sum_sq": "mean_sq", "mean_sq": "sum_sq", "lower": "upper", "upper": "lower"}
_SUMS = ("sum_sq", "mean_sq", "deviance")  # all in one unit, so rounding error can be told


@dataclass(frozen=True)
class _Made:
    """What `result_table` was given."""

    columns: Any
    index: Any
    remarks: Sequence[Remark]
    corner: str
    groups: Mapping[str, tuple[str, str]] | None


class ResultTable(HeadedTable):
    """A table of results. Its column names are the same in both languages."""

    _metadata = [*HeadedTable._metadata, "_made"]  # noqa: RUF012
    _made: _Made | None = None

    def __repr__(self) -> str:
        if (made := self._unchanged()) is None:
            return super().__repr__()
        lines = as_text(self._grid(made), WIDTH + 10 if made.groups else WIDTH)
        return "\n".join([*lines, *wrap(_worded(made.remarks))])

    def _repr_html_(self) -> str:
        if (made := self._unchanged()) is None:
            return super()._repr_html_()
        return as_html(self._grid(made), language(), below=_worded(made.remarks))

    def _unchanged(self) -> _Made | None:
        """How it was made, if its cells are still those: a rounded p-value of 0 is not <0.0001."""
        if self._made is None:
            return None
        original = pd.DataFrame(self._made.columns, self._made.index)
        same = original.reindex(index=self.index, columns=self.columns).equals(pd.DataFrame(self))
        return self._made if same else None

    def _grid(self, made: _Made) -> Grid:
        if made.groups:
            return self._grouped_grid(made.groups)
        names = [_heading(row) if row in self._own_rows else _text(row) for row in self.index]
        columns = [[say(made.corner) if made.corner else _heading(self.index.name or ""), *names]]
        ratios = any(name in _RATIOS for name in self.columns if name in self._own_columns)
        for name, values in self.items():
            if name in self._own_columns:
                role = "odds_ratio" if ratios and name in ("lower", "upper") else name
                beside: Any = self.get(_SAME_DECIMALS.get(str(name)), [])
                cells = _cells(role, [*values, *beside])[: len(values)]
                columns.append([_heading(name), *cells])
            else:
                columns.append([_text(name), *_cells(None, values)])
        return list(zip(*columns, strict=True))

    def _grouped_grid(self, groups: Mapping[str, tuple[str, str]]) -> Grid:
        """Each run of rows under its heading. All but the p-values have the same decimals."""
        errors: Any = self.get("se", [])
        columns = [_cells(name, values, errors) for name, values in self.items()]
        grid = [["", *map(_heading, self.columns)]]
        places = (groups.get(label, ("", _text(label))) for label in self.index)
        for title, run in groupby(zip(places, *columns, strict=True), lambda row: row[0][0]):
            grid.append([title, *[""] * len(columns)])
            grid += [[INDENT + name, *cells] for (_, name), *cells in run]
        return grid


class ResultSeries(HeadedSeries):
    """A few named results, such as a test's statistic and p-value."""

    _metadata = ["_name", "_remarks"]  # noqa: RUF012
    _remarks: Sequence[Remark] = ()

    def __repr__(self) -> str:
        return "\n".join([*wrap(_worded(self._remarks)), *as_text(self._grid())])

    def _repr_html_(self) -> str:
        return as_html(self._grid(), language(), above=_worded(self._remarks))

    def _grid(self) -> Grid:
        cells = (_cells(name, [value])[0] for name, value in self.items())
        return [["", *map(_heading, self.index)], ["", *cells]]


def result_table(
    columns: Any,
    index: Any = None,
    own_rows: Sequence[str] = (),
    remarks: Sequence[Remark] = (),
    own_columns: bool = True,
    corner: str = "",
    groups: Mapping[str, tuple[str, str]] | None = None,
) -> ResultTable:
    """`own_rows` and `own_columns` say which labels are ours to translate, and not the user's.

    `corner` is the key of a message to print above the rows' names. `groups` gives, for each row's
    label, the heading that it prints under and its name there.
    """
    table = ResultTable(columns, labels(tuple(index)) if type(index) is list else index)
    table._made = _Made(columns, index, remarks, corner, groups)
    table._own_rows, table._own_columns = own_rows, table.columns if own_columns else ()
    return table


@lru_cache(maxsize=64)
def _index(names: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(names, dtype=object)


def labels(names: tuple[str, ...]) -> "pd.Index[str]":
    """An Index of these names. Building one anew takes a fifth of the time of a small fit."""
    return _index(names).view()


def result_series(values: Mapping[str, float], remarks: Sequence[Remark] = ()) -> ResultSeries:
    """`remarks` are printed above the numbers: the name of a test, say."""
    series = ResultSeries(values, dtype=float)
    series._remarks = remarks
    return series


def _worded(remarks: Sequence[Remark]) -> list[str]:
    return [say(key, **fields) for key, fields in remarks]


def _text(label: object) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _heading(name: object) -> str:
    return _text(heading(name))


def _cells(name: object, column: Iterable[Any], errors: Sequence[float] = ()) -> list[str]:
    """A cell that does not apply is NaN, and prints blank."""
    values = np.asarray(column)
    if values.dtype.kind != "f":
        return [*map(_text, values.tolist())]
    finite = values[np.isfinite(values)]
    if name in _SUMS:
        values = np.where(np.abs(values) < 1e-13 * np.abs(finite).max(initial=0), 0, values)
    if name in _RATIOS:
        texts = [*map(numbers.ratio, values)]
    elif name == "pvalue":
        texts = [*map(numbers.pvalue, values)]
    elif name == "statistic":
        texts = [*map(numbers.statistic, values)]
    elif len(errors):
        texts = numbers.beside_errors(values.tolist(), errors)
    elif (finite % 1 == 0).all() and (np.abs(finite) < 1e9).all():
        texts = [f"{value + 0.0:.0f}".title() for value in values]
    else:
        texts = numbers.column(values.tolist())
    return ["" if np.isnan(value) else text for value, text in zip(values, texts, strict=True)]
