"""From a model's terms to the columns of its design matrix, by R's rules."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regnotes.arrays import BLOCK, Array, Mask, blocks
from regnotes.design.empty_cells import Cells, Piece, leave_out_redundant
from regnotes.errors import RegnotesError
from regnotes.formula.arguments import Memory
from regnotes.formula.categories import as_fitted
from regnotes.formula.evaluate import Evaluator, defined
from regnotes.formula.nodes import Node
from regnotes.formula.terms import Terms, label
from regnotes.inputs.columns import (
    Column,
    Factor,
    all_finite,
    as_factor,
    as_numbers,
    missing_rows,
)
from regnotes.inputs.names import listing
from regnotes.inputs.table import Table
from regnotes.messages import say

MAX_COLUMNS = 1_000
MAX_CELLS = 250_000_000


def check_size(rows: int, columns: int, widest: tuple[int, str] = (0, "")) -> None:
    """Refuse a design matrix that is past the limits, before it is allocated."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        limits = {"max_columns": MAX_COLUMNS, "max_cells": MAX_CELLS}
        problem = say("design.too_large", rows=rows, columns=columns, **limits)
        cause = say("design.widest", width=widest[0], term=widest[1]) if widest[0] > 1 else ""
        raise RegnotesError(f"{problem} {cause}".strip())


def copy_predictors(values: Any, intercept: bool, names: list[str]) -> tuple[Array, Mask]:
    """An array as a design matrix, and its incomplete rows, in one pass over memory."""
    n, width = values.shape
    first = 1 if intercept else 0
    check_size(n, first + width)
    x = np.empty((n, first + width), order="F")
    x[:, :first].fill(1)
    finite = True
    # Short runs would scatter the writes.
    for rows in blocks(n, min(width, 128)) if values.size > BLOCK else [slice(None)]:
        part = values[rows]
        finite &= all_finite(part)  # first: reading in order is the quick way into the cache
        x[rows, first:] = part
    missing = np.zeros(n, bool)
    if not finite:
        for column, name in zip(x.T[first:], names, strict=True):
            if (gaps := missing_rows(column, name)) is not None:
                missing |= gaps
    return x, missing


@dataclass(frozen=True)
class Encoding:
    """How each column of a design matrix is made: as a product of pieces of variables."""

    variables: tuple[Node, ...]
    levels: tuple[tuple[str, ...] | None, ...]  # None for a numeric variable
    products: tuple[tuple[Piece, ...], ...]  # the intercept is the empty product
    names: tuple[str, ...]
    terms: dict[str, tuple[int, ...]]
    offsets: tuple[Node, ...]
    memory: Memory
    left_out: tuple[str, ...]  # the columns that an interaction's coding made redundant
    left_out_products: tuple[tuple[Piece, ...], ...]
    cells: tuple[Cells, ...]  # for each such interaction, the combinations that have rows

    def fill(self, values: list[Column], n: int) -> Array:
        """The matrix for these values of the variables."""
        x = np.empty((n, len(self.products)), order="F")
        for out, pieces in zip(x.T, self.products, strict=True):
            parts = [piece(values[variable], k) for variable, k in pieces]
            out[:] = parts[0] if parts else 1.0
            for part in parts[1:]:
                with np.errstate(over="ignore", invalid="ignore"):
                    out *= part
            if len(parts) > 1 and not np.isfinite(out).all():
                name = label(tuple(self.variables[variable] for variable, _ in pieces))
                raise RegnotesError(say("design.overflow", name=name))
        return x

    def encode(self, table: Table) -> tuple[Array, Array | None]:
        """The matrix and offset of new rows, with NaN throughout a row that has a missing value."""
        evaluator = Evaluator(table, self.memory)
        whole = [evaluator.variable(node) for node in self.variables]
        offsets = [(node, evaluator.variable(node)) for node in self.offsets]
        n, missing = len(table.rows), evaluator.missing
        rows = np.flatnonzero(~missing) if missing.any() else None
        values = [
            like_fitted(defined(column, rows, node), levels, node.text)
            for column, node, levels in zip(whole, self.variables, self.levels, strict=True)
        ]
        for cells in self.cells:
            cells.check(values, self.variables)
        check_size(n, len(self.names))
        offset = None
        for node, column in offsets:
            defined(column, rows, node)
            offset = as_numbers(column, node.text) + (0.0 if offset is None else offset)
        if rows is None:
            return self.fill(values, n), offset
        x = np.full((n, len(self.names)), np.nan, order="F")
        x[rows] = self.fill(values, len(rows))
        return x, offset


def piece(column: Column, k: int) -> NDArray[Any]:
    """The indicator of a factor's level k, or column k of a numeric variable."""
    if isinstance(column, Factor):
        return np.asarray(column.codes == k)
    return column if column.ndim < 2 else column[:, k]


def like_fitted(column: Column, levels: tuple[str, ...] | None, name: str) -> Column:
    """New values as numbers, or against the levels of the fit."""
    if levels is None:
        return as_numbers(column, name)
    return as_fitted(as_factor(column, name), levels, name)


def observed(column: Column, name: str) -> Column:
    """A predictor ready to encode: a factor keeps only the levels that occur."""
    if not isinstance(column, Factor):
        return column
    if column.objection:
        raise RegnotesError(column.objection)
    levels = column.present()
    if len(levels) < 2:
        raise RegnotesError(say("design.one_level", name=name, level=listing(levels)))
    return column.recode(levels)


def plan(model: Terms, values: dict[Node, Column], n: int, memory: Memory) -> Encoding:
    """Choose and name the columns."""
    nodes, columns = tuple(values), list(values.values())
    suffixes = [_suffixes(column) for column in columns]
    choices = _pieces_by_term(model, values, [*map(len, suffixes)])
    labels = [label(term) for term in model.terms]
    widths = [math.prod(map(len, choice)) for choice in choices]
    constant: list[tuple[Piece, ...]] = [()] if model.intercept else []
    widest = max(zip(widths, labels, strict=True), default=(0, ""))
    check_size(n, len(constant) + sum(widths), widest)

    def name(pieces: tuple[Piece, ...]) -> str:
        return ":".join(nodes[i].text + suffixes[i][k] for i, k in pieces) or "(Intercept)"

    # The first variable of a term varies fastest.
    by_term = [[pieces[::-1] for pieces in product(*choice[::-1])] for choice in choices]
    left_out, cells = leave_out_redundant(by_term, columns, model.intercept)
    products, terms = list(constant), {}
    for term, kept in zip(labels, by_term, strict=True):
        if kept:
            terms[term] = tuple(range(len(products), len(products) + len(kept)))
        products += kept
    names = tuple(map(name, products))
    for each in names, labels:
        if len(set(each)) < len(each):
            raise RegnotesError(say("design.same_name", name=Counter(each).most_common(1)[0][0]))
    levels = tuple(column.levels if isinstance(column, Factor) else None for column in columns)
    memory = Memory(memory.learned, fitting=False)
    absent = tuple(map(name, left_out)), tuple(left_out)
    return Encoding(
        nodes, levels, tuple(products), names, terms, model.offsets, memory, *absent, cells
    )


def _pieces_by_term(
    model: Terms, values: dict[Node, Column], widths: list[int]
) -> list[list[list[Piece]]]:
    """For each variable of each term, the levels or columns that it contributes.

    A factor loses its first level where the rest of its term lies within an earlier term,
    which already spans that column. Without an intercept, the first factor keeps all levels.
    """
    number, columns = {node: i for i, node in enumerate(values)}, list(values.values())
    constant_spanned = model.intercept
    earlier: list[set[int]] = [set()]
    choices: list[list[list[Piece]]] = []
    for term in model.terms:
        members = [number[node] for node in term]
        choices.append([])
        for i in members:
            first = 0
            if isinstance(columns[i], Factor):
                rest = set(members) - {i}
                first = 1 if constant_spanned and any(rest <= other for other in earlier) else 0
                constant_spanned = True
            choices[-1].append([(i, k) for k in range(first, widths[i])])
        earlier.append(set(members))
    return choices


def _suffixes(column: Column) -> tuple[str, ...]:
    if isinstance(column, Factor):
        return column.levels
    if column.ndim == 1 or column.shape[1] == 1:
        return ("",)
    return tuple(str(k + 1) for k in range(column.shape[1]))
