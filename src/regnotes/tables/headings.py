"""pandas objects whose own labels print in the language in force. Code uses the English names."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from regnotes.messages import language, say, topic


def heading(name: Any) -> Any:
    """How one of the package's labels prints."""
    return say(f"heading.{name}") if name in topic("heading") else name


class HeadedTable(pd.DataFrame):
    """It prints as pandas would, but for the package's own labels. So do tables made from it."""

    _metadata = ["_own_columns", "_own_rows"]  # noqa: RUF012
    _own_columns: Collection[str] = ()
    _own_rows: Collection[str] = ()

    @property
    def _constructor(self) -> Any:
        return type(self)

    def __repr__(self) -> str:
        with _hangul_aligned():
            return repr(self._translated())

    def _repr_html_(self) -> str:
        return self._translated()._repr_html_()  # type: ignore[operator, no-any-return]

    def __getitem__(self, key: Any) -> Any:
        try:
            return super().__getitem__(key)
        except KeyError:
            printed = {heading(name): name for name in self._own_columns if name in self.columns}
            for each in key if isinstance(key, list) else [key]:
                if isinstance(each, str) and each in printed and each not in self.columns:
                    hint = say("input.printed_heading", heading=each, name=printed[each])
                    raise KeyError(hint) from None
            raise

    def _translated(self) -> pd.DataFrame:
        rows, columns = (
            {n: heading(n) for n in own} for own in (self._own_rows, self._own_columns)
        )
        if set(self.columns).isdisjoint(columns) and self.index.isin(list(columns)).all():
            rows, columns = columns, rows  # it has been transposed
        plain = pd.DataFrame(self).rename(columns=columns)
        return plain.rename(index=rows) if rows else plain


class HeadedSeries(pd.Series):
    """The same for a Series, all of whose labels are the package's."""

    @property
    def _constructor(self) -> Any:
        return HeadedSeries

    def __repr__(self) -> str:
        with _hangul_aligned():
            return repr(pd.Series(self).rename(index=heading))


def headed(*contents: Any, **options: Any) -> HeadedTable:
    """A DataFrame, from the same arguments, all of whose columns the package has named."""
    table = HeadedTable(*contents, **options)
    table._own_columns = table.columns
    return table


def _hangul_aligned() -> Any:
    """pandas takes a syllable to be one column wide unless it is told otherwise."""
    option = "display.unicode.east_asian_width"
    return pd.option_context(option, language() == "ko" or pd.get_option(option))
