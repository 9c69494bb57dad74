"""One column of a user's data, as numbers or as categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regnotes.arrays import Array, Mask, Positions
from regnotes.errors import RegnotesError
from regnotes.inputs.names import LOGICAL, in_formula, level_name, listing
from regnotes.inputs.text_checks import check_spaces, why_not_categories
from regnotes.messages import say

MAX_LEVELS = 1_000
_OBJECT_KINDS = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "integer-na", "decimal"], "f"),
    "boolean": "b",
    "complex": "c",
}

# The levels are in alphabetical order, in an order that the user chose, or from low to high.
Order: TypeAlias = Literal["alphabetical", "chosen", "ranked"]


@dataclass(frozen=True)
class Factor:
    """A column of categories: `codes` are positions in `levels`, and -1 is missing.

    `objection` is the error to raise if the column is used without `factor()` around it.
    """

    codes: NDArray[np.signedinteger[Any]]
    levels: tuple[str, ...]
    order: Order = "alphabetical"
    objection: str = ""

    def recode(self, levels: Sequence[str]) -> "Factor":
        """The same values against other levels; a value not among them becomes missing."""
        if tuple(levels) == self.levels:
            return self
        return from_labels(self.codes, self.levels, levels, self.order)

    def present(self) -> list[str]:
        """The levels that occur, in order."""
        seen = np.zeros(len(self.levels) + 1, bool)
        seen[self.codes] = True
        return [level for level, occurs in zip(self.levels, seen, strict=False) if occurs]


Column: TypeAlias = Array | Factor


def from_labels(
    codes: NDArray[Any], labels: Sequence[str], levels: Sequence[str], order: Order
) -> Factor:
    """The factor whose values are `labels[codes]`. Equal labels become one level."""
    position = {level: code for code, level in enumerate(dict.fromkeys(levels))}
    table = np.array([position.get(label, -1) for label in labels] + [-1], np.int16)
    return Factor(table.take(codes), tuple(position), order)


def logical(values: NDArray[Any]) -> Factor:
    """Zeros, ones and NaNs as FALSE, TRUE and missing."""
    return Factor(np.where(np.isnan(values), -1, values).astype(np.int16), LOGICAL, "ranked")


def as_factor(column: Column, name: str) -> Factor:
    """Any column as categories. Numbers are ordered as numbers."""
    if isinstance(column, Factor):
        return replace(column, objection="") if column.objection else column
    codes, values = pd.factorize(column)
    _check_count(len(values), name)
    if any(2**53 < abs(value) <= 2**64 for value in values):  # float64 merges such integers
        raise RegnotesError(say("input.long_codes", name=name))
    labels, levels = [*map(level_name, values)], [*map(level_name, np.sort(values))]
    return from_labels(codes, labels, levels, "ranked")


def as_numbers(column: Column, name: str) -> Array:
    """Any column as numbers. TRUE is 1 and FALSE is 0; other categories are refused."""
    if not isinstance(column, Factor):
        return column
    if column.levels != LOGICAL:
        raise RegnotesError(
            column.objection or say("input.not_numeric", name=name, levels=listing(column.levels))
        )
    return np.array([0.0, 1.0, np.nan]).take(column.codes)


def take(column: Column, rows: Positions | None) -> Column:
    """Some rows of a column; None is all of them."""
    if rows is None:
        return column
    if isinstance(column, Factor):
        return replace(column, codes=column.codes.take(rows))
    return column.take(rows, axis=0)


def all_finite(values: Array) -> bool:
    """Whether there is no NaN and no infinity. On a short array, `all` would be slower."""
    return bool(np.count_nonzero(np.isfinite(values)) == values.size)


def missing_rows(column: Column, name: str) -> Mask | None:
    """Which rows are missing, or None if none is. An infinity is an error."""
    if isinstance(column, Factor):
        missing = column.codes < 0
        return missing if missing.any() else None
    if all_finite(column):
        return None
    if np.isinf(column).any():
        raise RegnotesError(say("input.infinite", name=name, position=np.isinf(column).argmax()))
    return np.isnan(column)


def read_column(values: Any, name: str) -> Column:
    """A NumPy or pandas array as a `Factor`, or as float64 with NaN for missing and no copy."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iufb":
        if values.dtype.kind == "b":
            return logical(values)
        return values.astype(np.float64, copy=False)
    if isinstance(values, pd.Categorical):
        if len(values.categories) > MAX_LEVELS:
            values = values.remove_unused_categories()
        _check_count(len(values.categories), name)
        labels = [*map(level_name, values.categories.tolist())]
        return from_labels(values.codes, labels, labels, "ranked" if values.ordered else "chosen")
    array: Any = pd.Series(values, copy=False).array if isinstance(values, np.ndarray) else values
    kind: str = array.dtype.kind
    if kind == "O" and not isinstance(array.dtype, pd.StringDtype):
        kind = _OBJECT_KINDS.get(pd.api.types.infer_dtype(np.asarray(array)), "O")
    if kind == "c":
        raise RegnotesError(say("input.complex", name=name))
    if kind in "iufb":
        numbers = pd.Series(array, copy=False).to_numpy(float, na_value=np.nan)
        return logical(numbers) if kind == "b" else numbers
    return _read_text(array, name)


def _read_text(array: Any, name: str) -> Column:
    try:
        codes, distinct = array.factorize()
    except (TypeError, NotImplementedError):
        raise RegnotesError(say("input.nested", name=name)) from None
    if len(distinct) == 0:
        return np.full(len(array), np.nan)
    if isinstance(distinct.dtype, pd.StringDtype):  # Arrow is slow to give them one at a time
        distinct = np.asarray(distinct)
    values = list(distinct[:MAX_LEVELS])
    objection = why_not_categories(values, name)
    if objection and len(distinct) > MAX_LEVELS:
        raise RegnotesError(objection)
    _check_count(len(distinct), name)
    labels = [*map(level_name, values)]
    factor = from_labels(codes, labels, sorted(labels), "alphabetical")
    if objection:
        advice = say("input.use_factor", name=in_formula(name))
        return replace(factor, objection=f"{objection} {advice}")
    check_spaces(set(labels), name)
    return factor


def _check_count(count: int, name: str) -> None:
    if count > MAX_LEVELS:
        raise RegnotesError(say("input.many_levels", name=name, count=count, limit=MAX_LEVELS))
