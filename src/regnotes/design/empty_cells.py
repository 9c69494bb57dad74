"""Leaving out the columns of an interaction that its coding alone makes redundant.

A cell is a combination of levels. A column is redundant if its cell has no rows, or if earlier
columns already give its cell a mean of its own, as the intercept does for the last cell of `g:h`.
Only the pattern of cells is looked at, so a dependence among the values stays an error.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regnotes.arrays import Mask
from regnotes.errors import RegnotesError
from regnotes.formula.nodes import Node
from regnotes.inputs.columns import Column, Factor
from regnotes.messages import say

Piece: TypeAlias = tuple[int, int]  # a variable's number, and one of its levels or columns
Product: TypeAlias = tuple[Piece, ...]
Codes: TypeAlias = dict[int, NDArray[Any]]  # by the variable's number


@dataclass(frozen=True)
class Cells:
    """The combinations of some factors' levels that have rows."""

    factors: tuple[int, ...]
    seen: frozenset[tuple[int, ...]]

    def check(self, values: list[Any], variables: tuple[Node, ...]) -> None:
        """Refuse new rows in any other combination."""
        for cell in zip(*_distinct(values, self.factors).values(), strict=True):
            if cell not in self.seen:
                levels = zip(self.factors, cell, strict=True)
                text = ", ".join(
                    f"{variables[i].text} = {values[i].levels[k]!r}" for i, k in levels
                )
                raise RegnotesError(say("design.empty_cell", cell=text))


def leave_out_redundant(
    by_term: list[list[Product]], values: list[Column], intercept: bool
) -> tuple[list[Product], tuple[Cells, ...]]:
    """Remove such columns from `by_term`, later ones first as R does, and return them."""
    is_factor = [isinstance(column, Factor) for column in values]
    if not any(len(term[0]) > 1 and any(is_factor[i] for i, _ in term[0]) for term in by_term):
        return [], ()
    # Columns can be redundant only among those that multiply the same numbers.
    earlier: dict[Product, list[Product]] = defaultdict(list, {(): [()] if intercept else []})
    left_out, cells = [], []
    for term in by_term:
        factors = tuple(i for i, _ in term[0] if is_factor[i])
        groups: dict[Product, dict[Product, Product]] = defaultdict(dict)
        for pieces in term:
            numeric = tuple(piece for piece in pieces if not is_factor[piece[0]])
            groups[numeric][tuple(piece for piece in pieces if is_factor[piece[0]])] = pieces
        redundant = set()
        for numeric, group in groups.items():
            if factors and len(term[0]) > 1:
                found = _redundant(list(group), earlier[numeric], values, factors)
                redundant |= {group.pop(levels) for levels in found}
            earlier[numeric] += group
        if redundant:
            left_out += [pieces for pieces in term if pieces in redundant]
            term[:] = [pieces for pieces in term if pieces not in redundant]
            seen = zip(*_distinct(values, factors).values(), strict=True)
            cells.append(Cells(factors, frozenset(seen)))
    return left_out, tuple(cells)


def _redundant(
    own: list[Product], earlier: list[Product], values: list[Any], factors: tuple[int, ...]
) -> list[Product]:
    """First in the term's own cells, where an earlier column counts for the factors it shares."""
    if all(k > 0 for levels in own for _, k in levels) and _all_have_rows(values, factors):
        return []  # the usual case
    cells = _distinct(values, factors)
    shared = list({tuple(piece for piece in levels if piece[0] in factors) for levels in earlier})
    suspect = _dependent([*shared, *own], cells)[len(shared) :]
    if not suspect.any():
        return []
    # Then in the cells of all these factors, since sharing a factor need not make it so.
    everything = tuple({i: None for levels in [*earlier, *own] for i, _ in levels})
    certain = _dependent([*earlier, *own], _distinct(values, everything))[len(earlier) :]
    return [levels for levels, drop in zip(own, suspect & certain, strict=True) if drop]


def _all_have_rows(values: list[Any], factors: tuple[int, ...]) -> bool:
    shape, codes = [len(values[i].levels) for i in factors], [values[i].codes for i in factors]
    if len(factors) == 1 or math.prod(shape) > len(codes[0]):
        return len(factors) == 1
    return bool(np.bincount(np.ravel_multi_index(codes, shape), minlength=math.prod(shape)).all())


def _distinct(values: list[Any], factors: tuple[int, ...]) -> Codes:
    """Each factor's level in each cell that has rows."""
    cell = np.zeros(len(values[factors[0]].codes), np.intp)
    for i in factors:
        cell, found = pd.factorize(cell * len(values[i].levels) + values[i].codes)
    one_row = np.empty(len(found), np.intp)
    one_row[cell] = np.arange(len(cell))
    return {i: values[i].codes[one_row] for i in factors}


def _dependent(columns: list[Product], cells: Codes) -> Mask:
    """Which indicator columns are combinations of those before them, by Cholesky's method."""
    indicators = np.ones((len(columns), len(next(iter(cells.values())))))
    for row, levels in zip(indicators, columns, strict=True):
        for i, k in levels:
            row *= cells[i] == k
    counts = indicators @ indicators.T
    factor = np.zeros_like(counts)
    for j in range(len(columns)):
        left = counts[j:, j] - factor[j:, :j] @ factor[j, :j]
        if left[0] > 1e-9 * counts[j, j]:
            factor[j:, j] = left / np.sqrt(left[0])
    return np.asarray(factor.diagonal() == 0)
