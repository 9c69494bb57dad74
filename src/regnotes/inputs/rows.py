"""Which row is which: the one rule for pairing two inputs, and for labelling a result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import pandas as pd

from regnotes.arrays import Array, Positions
from regnotes.errors import RegnotesError
from regnotes.messages import say

# A pandas result must have an index. Where we made it up, this key in `attrs` says so, and holds
# the number of rows that it counts.
_NUMBERED = "regnotes_numbered_rows"

LABELLED = (pd.Series, pd.DataFrame)

Result = TypeVar("Result", "pd.Series[Any]", pd.DataFrame)


@dataclass(frozen=True, eq=False)
class Rows:
    """An index. If `total` is None it holds the user's labels; else positions below `total`."""

    index: "pd.Index[Any]"
    total: int | None = None
    bare: bool = False  # of an array or the like, which has no index at all

    def __len__(self) -> int:
        return len(self.index)

    @property
    def labelled(self) -> bool:
        """Whether the user gave the labels."""
        return self.total is None

    def take(self, positions: Positions | None) -> "Rows":
        """Some of the rows, or all for None, under an index whose name the user cannot change."""
        if positions is not None:
            return Rows(self.index.take(positions), self.total)
        return Rows(self.index if self.bare else self.index.view(), self.total)

    def series(self, values: Array) -> "pd.Series[float]":
        """A result with a value for each row."""
        return self._marked(pd.Series(values, self.index.view(), copy=False))

    def frame(
        self,
        values: Array,
        columns: "pd.Index[Any]",
        make: Callable[..., pd.DataFrame] = pd.DataFrame,
    ) -> pd.DataFrame:
        """A result with several values for each row."""
        return self._marked(make(values, self.index.view(), columns, copy=False))

    def _marked(self, result: Result) -> Result:
        if self.total is not None:
            result.attrs[_NUMBERED] = self.total
        return result


@lru_cache(maxsize=16)  # making an index takes a tenth of the time of a small fit
def unlabelled(count: int) -> Rows:
    """The rows of an input that has no index."""
    return Rows(pd.RangeIndex(count), count, bare=True)


def rows_of(values: Any) -> Rows:
    """The rows of a Series, a DataFrame or an array."""
    if not isinstance(values, LABELLED):
        return unlabelled(len(values))
    index, total = values.index, values.attrs.get(_NUMBERED)
    ours = total is not None and index.dtype.kind == "i" and not (index >= total).any()
    return Rows(index, total if ours else None)


def pair(source: Rows, rows: Rows, name: str) -> Positions | None:
    """Where each of `rows` stands in the input `name`; None if they are in step.

    Rows pair by label if the user labelled both sides, and otherwise by position.
    """
    if len(source) == len(rows) and (source.bare or rows.bare):
        return None
    if source.index.equals(rows.index):
        return None
    if source.labelled and rows.labelled:
        return _look_up(source.index, rows.index, name)
    in_order = all(side.labelled or side.index.is_monotonic_increasing for side in (source, rows))
    if in_order and len(source) == len(rows):
        return None
    if len(source) != len(rows) and (source.total or len(source)) != (rows.total or len(rows)):
        raise RegnotesError(say("input.length", name=name, rows=len(rows), found=len(source)))
    # One side is a result of ours from which rows were dropped, or that has been put out of order.
    have, want = (pd.RangeIndex(len(s)) if s.labelled else s.index for s in (source, rows))
    if not in_order and not (have.equals(source.index) and want.equals(rows.index)):
        raise RegnotesError(say("input.index", name=name))
    return _look_up(have, want, name)


def _look_up(have: "pd.Index[Any]", want: "pd.Index[Any]", name: str) -> Positions:
    if have.is_unique and ((positions := have.get_indexer(want)) >= 0).all():
        return positions
    raise RegnotesError(say("input.index", name=name))
