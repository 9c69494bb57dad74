"""Lists, dicts, masked arrays and the columns of polars and Arrow, as NumPy or pandas arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from regnotes.errors import RegnotesError
from regnotes.inputs.columns import as_numbers, read_column
from regnotes.inputs.rows import Rows, pair, rows_of
from regnotes.messages import say


def is_foreign(values: Any) -> bool:
    """Whether this is a table or column of another library, such as polars or Arrow."""
    return type(values) is not np.ndarray and hasattr(type(values), "to_pandas")


def as_array(values: Any, name: str) -> Any:
    """A Series, which keeps its labels, a pandas array, or a NumPy array of 0 to 2 dimensions."""
    if type(values) is np.ndarray and values.dtype.kind == "f" and values.ndim <= 2:
        return values
    if isinstance(values, pd.Series | pd.api.extensions.ExtensionArray):
        return values
    if isinstance(values, Mapping):
        return pd.Series(values)
    if isinstance(values, pd.Index):
        return values.array
    if is_foreign(values):
        return _from_foreign(values)
    try:
        masked = isinstance(values, list | tuple) and any(map(np.ma.isMaskedArray, values))
        if masked:  # np.ma.asarray would read a masked scalar as 0 or warn
            values = [np.ma.asarray(row).tolist() for row in values]
        elif isinstance(values, np.ma.MaskedArray):
            blank = np.nan if values.dtype.kind in "iuf" else np.array(None)
            values = np.where(np.ma.getmaskarray(values), blank, values.data)
        array = np.asarray(values)
        if array.dtype.kind in "US":  # NumPy would turn a NaN among labels into "nan"
            array = np.asarray(values, dtype=object)
    except ValueError:
        raise RegnotesError(say("input.ragged", name=name)) from None
    if array.ndim > 2 or (array.ndim == 0 and not pd.api.types.is_scalar(array.item())):
        raise RegnotesError(say("input.not_array", name=name))
    return array


def _from_foreign(values: Any) -> Any:
    import narwhals as nw  # only those who bring such data pay for the import

    column = nw.from_native(values, allow_series=True, pass_through=True)
    if not (isinstance(column, nw.Series) and column.implementation.is_polars()):
        return values.to_pandas().values
    # polars needs Arrow for to_pandas, and may be installed without it.
    if isinstance(column.dtype, nw.Enum):
        return pd.Categorical(column.to_numpy(), column.dtype.categories, ordered=True)
    return column.to_numpy()


def without_index(values: Any) -> Any:
    """The array inside a Series. One that pandas keeps in Arrow's form is read as Arrow's."""
    if isinstance(values, np.ndarray):
        return values
    if isinstance(values, pd.Series):
        if isinstance(values.dtype, np.dtype):
            return values.values
        values = values.array
    if isinstance(values.dtype, pd.ArrowDtype):
        return values.__arrow_array__().to_pandas().values
    return values


def in_row_order(values: Any, name: str, rows: Rows) -> Any:
    """An array with one value for each of `rows`."""
    values = as_array(values, name)
    if values.ndim != 1:
        raise RegnotesError(say("input.shape", name=name, rows=len(rows), shape=values.shape))
    if isinstance(values, np.ndarray) and len(values) == len(rows.index):
        return values
    positions = pair(rows_of(values), rows, name)
    values = without_index(values)
    return values if positions is None else values.take(positions)


def as_matrix(values: Any, name: str) -> Any:
    """A NumPy array of real numbers, not yet converted to float64."""
    array = without_index(as_array(values, name))
    if isinstance(array, np.ndarray) and (array.dtype.kind in "iufb" or array.size == 0):
        return array
    if isinstance(array, pd.Categorical):
        raise RegnotesError(say("input.bare_categories", name=name))
    if array.ndim < 2:
        return as_numbers(read_column(array.reshape(1) if array.ndim == 0 else array, name), name)
    columns = {f"x{j + 1}": column for j, column in enumerate(array.T)}
    return np.array([as_numbers(read_column(c, label), label) for label, c in columns.items()]).T
