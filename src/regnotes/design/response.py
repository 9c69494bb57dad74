"""Choosing the rows to fit, and coding their response and weights."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from regnotes.arrays import Array, Mask, Positions, blocks
from regnotes.design.event import Levels, event_last
from regnotes.errors import RegnotesError
from regnotes.formula.evaluate import defined
from regnotes.formula.nodes import Node
from regnotes.inputs.columns import Column, Factor, as_factor, as_numbers
from regnotes.inputs.names import LOGICAL, level_name, listing
from regnotes.messages import say

# A "share" is a binary response that may also hold proportions with no numbers of trials.
Kind: TypeAlias = Literal["numeric", "binary", "share", "count", "nominal", "ordinal"]
Variable: TypeAlias = tuple[Node, Column]


class Response(NamedTuple):
    """The response and weights of the rows at `positions` (None is all). See `Design`."""

    kind: Kind
    positions: Positions | None
    y: Array
    weights: Array | None
    n_dropped: int
    n_zero_weight: int
    levels: Levels | None = None
    categories: tuple[str, ...] = ()
    grouped: bool = False


def read_response(
    name: str,
    columns: list[Variable],
    weighting: Variable | None,
    missing: Mask,
    kind: Kind,
    event: object = None,
) -> Response:
    """Leave out the rows that are missing or have no weight, and code the others."""
    n_dropped = int(np.count_nonzero(missing))
    rows = np.flatnonzero(~missing) if n_dropped else None
    grouped, shares = len(columns) > 1, kind == "share" or weighting is not None
    kind = "binary" if kind == "share" else kind
    if grouped and (kind != "binary" or len(columns) > 2 or weighting or event is not None):
        raise RegnotesError(say("design.several_responses", name=name))
    weights: Array | None = None
    if grouped:
        weights = _counts(columns[0], rows) + _counts(columns[1], rows)
    elif weighting:
        weights = numbers(weighting, rows)
    if weights is not None and np.count_nonzero(weights <= 0):
        if weighting and (lightest := weights.min()) < 0:
            raise RegnotesError(say("design.negative", name=weighting[0].text, value=lightest))
        positive = np.flatnonzero(weights)
        rows, weights = positive if rows is None else rows[positive], weights[positive]
    n_zero_weight = 0 if rows is None else len(missing) - n_dropped - len(rows)
    if n_dropped + n_zero_weight == len(missing):
        counts = {"total": len(missing), "dropped": n_dropped, "zero": n_zero_weight}
        raise RegnotesError(say("design.no_rows", **counts))

    first, levels = columns[0], None
    categories: tuple[str, ...] = ()
    if grouped and weights is not None:
        y, levels = numbers(first, rows) / weights, (columns[1][0].text, first[0].text)
    elif kind == "binary":
        y, levels = _binary(_single(first, rows), name, event, shares)
    elif kind in ("nominal", "ordinal"):
        factor = _categories(_single(first, rows), name, kind)
        y, categories = factor.codes.astype(np.float64), factor.levels
    else:
        _check_not_labels(first[1], name)
        y = _counts(first, rows) if kind == "count" else numbers(first, rows)
    y = y.copy() if rows is None else y  # it may still be the user's own array
    return Response(kind, rows, y, weights, n_dropped, n_zero_weight, levels, categories, grouped)


def _single(variable: Variable, rows: Positions | None) -> Column:
    node, column = variable
    if not isinstance(column, Factor) and column.ndim > 1:
        raise RegnotesError(say("design.single_column", name=node.text))
    return defined(column, rows, node)


def numbers(variable: Variable, rows: Positions | None) -> Array:
    """Some rows of a variable that must be one column of numbers."""
    return as_numbers(_single(variable, rows), variable[0].text)


def _counts(variable: Variable, rows: Positions | None) -> Array:
    counts = numbers(variable, rows)
    for part in (counts[run] for run in blocks(len(counts), 2)):
        if (wrong := (part < 0) | (np.abs(part - np.rint(part)) > 1e-7)).any():
            raise RegnotesError(say("design.counts", name=variable[0].text, value=part[wrong][0]))
    return counts


def _check_not_labels(column: Column, name: str) -> None:
    """A response of labels was given to a model for numbers: name the model that takes it."""
    if isinstance(column, Factor) and column.levels != LOGICAL and not column.objection:
        levels = column.present()
        key = "design.needs_glm" if len(levels) <= 2 else "design.needs_multinom"
        raise RegnotesError(say(key, name=name, levels=listing(levels)))


def _categories(column: Column, name: str, kind: Kind) -> Factor:
    factor = as_factor(column, name)
    levels = factor.present()
    if len(levels) < 2:
        raise RegnotesError(say("design.constant_response", name=name, value=listing(levels)))
    if kind == "ordinal" and factor.order != "ranked":
        raise RegnotesError(say("design.no_order", name=name, levels=listing(levels)))
    return factor.recode(levels)


def _binary(column: Column, name: str, event: object, shares: bool) -> tuple[Array, Levels | None]:
    """Zeros and ones with their two levels; or proportions, where allowed, and no levels."""
    if not isinstance(column, Factor):
        zeros_and_ones = np.count_nonzero(column == 1) == np.count_nonzero(column != 0)
        if event is None:
            if not zeros_and_ones:
                _check_shares(column, name, shares)
            return column, ("0", "1") if zeros_and_ones else None
        if len(np.unique(column)) > 2:
            raise RegnotesError(say("design.event_of_many", name=name))
        column = as_factor(column, name)
        column = column.recode(["0", "1"]) if zeros_and_ones else column
    levels = event_last(column, name, event)
    return column.recode(levels).codes.astype(np.float64), levels


def _check_shares(y: Array, name: str, shares: bool) -> None:
    values = np.unique(y)[:9] if y.min() < 0 or y.max() > 1 else y[:0]
    if len(values) == 2:
        low, high = map(level_name, values)
        raise RegnotesError(say("design.two_numbers", name=name, low=low, high=high))
    if len(values):
        raise RegnotesError(say("design.not_binary", name=name, values=listing(values)))
    if not shares:
        raise RegnotesError(say("design.proportions", name=name))
