"""A table of named columns, from pandas, polars, Arrow or a dict."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from regnotes.arrays import Mask, Positions
from regnotes.errors import FormulaError, RegnotesError
from regnotes.inputs.columns import Column, Factor, missing_rows, read_column
from regnotes.inputs.containers import as_array, in_row_order, is_foreign, without_index
from regnotes.inputs.names import in_formula, level_name, suggestion
from regnotes.inputs.rows import Rows, rows_of, unlabelled
from regnotes.messages import say

_COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3


class Table:
    """Columns by name, each read once, when it is first needed. It never changes."""

    def __init__(
        self, source: Any, keys: Sequence[Any], rows: Rows, subset: Positions | None = None
    ) -> None:
        self.rows = rows
        self.names = tuple(map(level_name, keys))
        self.keys = dict(zip(self.names, keys, strict=True))
        self.missing: dict[str, Mask | None] = {}  # for each column read so far
        self._source, self._subset = source, subset
        self._columns: dict[str, Column] = {}

    @classmethod
    def of(cls, columns: Mapping[str, Column]) -> "Table":
        """A table of columns that have been read already. No row counts as missing."""
        first = next(iter(columns.values()))
        n = len(first.codes if isinstance(first, Factor) else first)
        table = cls(columns, list(columns), unlabelled(n))
        table._columns, table.missing = dict(columns), dict.fromkeys(columns)
        return table

    def require(self, name: str, advice: Callable[[], str] = str) -> None:
        """Raise unless exactly one column has this name."""
        if name not in self.keys:
            hint = suggestion(name, map(in_formula, self.names))
            raise FormulaError(f"{say('input.no_column', name=name)} {hint} {advice()}".strip())
        if len(self.keys) < len(self.names) and self.names.count(name) > 1:
            raise RegnotesError(say("input.same_name", name=name))

    def array(self, name: str) -> Any:
        """A column as a NumPy or pandas array."""
        self.require(name)
        values = without_index(as_array(self._source[self.keys[name]], name))
        if values.ndim != 1:
            raise RegnotesError(say("input.nested", name=name))
        return values if self._subset is None else values.take(self._subset)

    def read(self, name: str) -> Column:
        """A column as numbers or categories."""
        if name not in self._columns:
            column = read_column(self.array(name), name)
            self.missing[name], self._columns[name] = missing_rows(column, name), column
        return self._columns[name]

    def relabel(self, rows: Rows) -> "Table":
        """The same columns under other labels."""
        return Table(self._source, [self.keys[name] for name in self.names], rows, self._subset)

    def take(self, positions: Positions) -> "Table":
        """Some of the rows, in any order and any number of times."""
        subset = positions if self._subset is None else self._subset[positions]
        keys = [self.keys[name] for name in self.names]
        return Table(self._source, keys, self.rows.take(positions), subset)


def is_table(data: Any) -> bool:
    """Whether the columns of `data` have names."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data, pd.DataFrame | Mapping | Table) or hasattr(type(data), "schema")


def read_table(data: Any, kept: bool = True) -> Table:
    """A `Table` that later changes to `data` do not reach, unless it is not to be `kept`."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        frame = data.copy(deep=not _COPIES_ON_WRITE) if kept else data
        return Table(frame, list(frame.columns.array), rows_of(frame))
    if isinstance(data, Mapping):
        return _from_columns(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _from_columns({name: data[name] for name in data.dtype.names})
    if not is_table(data):
        raise RegnotesError(say("input.not_table", kind=type(data).__name__))
    import narwhals as nw

    try:
        foreign = nw.from_native(data, pass_through=True)
    except nw.exceptions.DuplicateError:  # Arrow allows it
        twice = Counter(data.schema.names).most_common(1)[0][0]
        raise RegnotesError(say("input.same_name", name=twice)) from None
    if isinstance(foreign, nw.LazyFrame):
        foreign = foreign.collect()
    if isinstance(foreign, nw.DataFrame):
        columns = {column.name: column.to_native() for column in foreign.clone().iter_columns()}
    elif is_foreign(data):  # such as an Arrow record batch
        columns = dict(data.to_pandas().items())
    else:
        raise RegnotesError(say("input.not_table", kind=type(data).__name__))
    return Table(columns, list(columns), unlabelled(len(foreign)))


def _from_columns(data: Mapping[Any, Any]) -> Table:
    """Series and dicts pair by label, other columns by position, and a single value repeats."""
    arrays = {key: as_array(values, level_name(key)) for key, values in data.items()}
    found = {key: rows_of(values) for key, values in arrays.items() if values.ndim}
    labelled = {key: arrays[key] for key, rows in found.items() if rows.labelled}
    rows = found[next(iter(labelled or found))] if found else unlabelled(1)
    if any(not series.index.equals(rows.index) for series in labelled.values()):
        if len(labelled) < len(found) or not all(s.index.is_unique for s in labelled.values()):
            raise RegnotesError(say("input.mixed_orders"))
        return read_table(pd.DataFrame(arrays))
    columns = {
        key: in_row_order(values, level_name(key), rows).copy()
        if values.ndim
        else values.repeat(len(rows))
        for key, values in arrays.items()
    }
    return Table(columns, list(columns), rows)


def as_columns(values: Any, name: str) -> dict[str, Any]:
    """The one or more columns of an argument such as `y`, each under its own name if it has one."""
    if type(values) is np.ndarray and values.ndim == 1 and not values.dtype.names:
        return {name: values}
    if isinstance(values, pd.DataFrame):
        return {level_name(key): column for key, column in values.items()}
    if is_table(values) and not isinstance(values, Mapping):
        table = read_table(values)
        return {key: table.array(key) for key in table.names}
    own_name, array = getattr(values, "name", None), as_array(values, name)
    if array.ndim < 2:
        return {name if own_name in (None, "") else level_name(own_name): array}
    return {f"{name}{j + 1}": column for j, column in enumerate(array.T)}
