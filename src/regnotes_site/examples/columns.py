"""The numeric columns of an example's data, for a reader who edits a runnable cell."""

import builtins
import json
import keyword
import math
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from regnotes_site.examples.cells import DataSet

LARGEST_DATA_SET = 200_000  # numbers; a phone has to download them
LARGEST_FILE = 20_000_000  # bytes; a larger one is not even read


def numeric_frames(values: Iterable[Any]) -> list[pd.DataFrame]:
    """Copies of the numeric part of each data frame, as it stands now."""
    frames = [v.select_dtypes(["number", "bool"]) for v in values if isinstance(v, pd.DataFrame)]
    return [f.copy() for f in frames if 0 < f.size <= LARGEST_DATA_SET and f.columns.is_unique]


def read_data(files: Iterable[Path]) -> dict[Path, pd.DataFrame]:
    """The numeric part of each plain CSV file."""
    found = {}
    for path in files:
        if path.suffix != ".csv" or not path.is_file() or path.stat().st_size > LARGEST_FILE:
            continue
        try:
            frame = pd.read_csv(path, low_memory=False)
        except ValueError:  # the example reads it with options of its own
            continue
        frame.columns = [unicodedata.normalize("NFC", name) for name in frame.columns]
        if numbers := numeric_frames([frame]):
            found[path] = numbers[0]
    return found


def data_sets(
    data: dict[Path, pd.DataFrame], frames: list[pd.DataFrame], inputs: str
) -> list[DataSet]:
    """Each file's columns, under names that hide neither the cell's `inputs` nor each other.

    They have the rows of the frame that the cell's arrays came from, but only the file's values:
    whatever else went into a frame may not be published.
    """
    taken: dict[str, Any] = json.loads(inputs)
    arrays = [value for value in taken.values() if isinstance(value, list)]

    def fit(frame: pd.DataFrame) -> tuple[int, bool]:
        equal = [array for array in arrays for name in frame if frame[name].tolist() == array]
        return len(equal), len(frame) in map(len, arrays)

    def best_rows(whole: pd.DataFrame) -> tuple[tuple[int, bool], pd.DataFrame]:
        found = [(fit(f), rows) for f in frames if (rows := _same_rows(whole, f)) is not None]
        return max([*found, (fit(whole), whole)], key=lambda pair: pair[0])

    chosen = [(*best_rows(whole), path) for path, whole in data.items()]
    sets = []
    for _, frame, path in sorted(chosen, key=lambda each: each[0], reverse=True):
        columns = {}
        for header in frame:
            column = frame[header]
            values = (column.astype(float) if column.hasnans else column).tolist()
            name = _identifier(str(header))
            if taken.get(name, values) != values:
                name = _identifier(f"{path.stem} {header}")
            while taken.get(name, values) != values:
                name += "_"
            taken[name] = columns[name] = values
        sets.append(DataSet(path, len(frame), columns))
    return sets


def _same_rows(whole: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame | None:
    """The rows of a file that a frame holds, in the frame's order, if it was made from the file."""
    shared = [name for name in whole if name in frame]
    if shared and pd.api.types.is_integer_dtype(frame.index):
        if len(shared) == whole.shape[1] and _rows(frame[shared]) <= _rows(whole):
            return frame[shared]
        rows = whole.reindex(frame.index)
        same = sum(rows[name].equals(frame[name]) for name in shared)
        if 2 * same >= len(shared):  # the example may have rescaled some
            return rows
    return None


def _rows(frame: pd.DataFrame) -> set[bytes]:
    return {row.tobytes() for row in frame.to_numpy(float, na_value=math.inf)}


def _identifier(header: str) -> str:
    """Python reads names in the NFKC form."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", header)).strip("_")
    name = name if name.isidentifier() else f"x_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name in {"np", *vars(builtins)} else name
