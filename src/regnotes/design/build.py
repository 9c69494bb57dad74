"""From a formula and data, or from arrays, to the numbers that a model is fitted to."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regnotes.arrays import Mask, Positions, take_rows
from regnotes.design.matrix import copy_predictors, observed, plan
from regnotes.design.record import Design, Source, has_named_event
from regnotes.design.response import Kind, Response, Variable, numbers, read_response
from regnotes.errors import FormulaError, RegnotesError
from regnotes.formula.evaluate import Evaluator, defined
from regnotes.formula.nodes import named
from regnotes.formula.parse import parse_expression, parse_formula
from regnotes.formula.terms import Terms, expand
from regnotes.inputs.columns import Column, Factor, missing_rows, read_column, take
from regnotes.inputs.containers import as_matrix, in_row_order, is_foreign
from regnotes.inputs.names import in_formula, level_name
from regnotes.inputs.rows import LABELLED, Rows, rows_of
from regnotes.inputs.table import Table, as_columns, is_table, read_table
from regnotes.inputs.text_checks import check_spaces
from regnotes.messages import say


def build_design(
    formula: str | None = None,
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    intercept: bool = True,
    weights: Any = None,
    cluster: Any = None,
    response: Kind = "numeric",
    event: object = None,
) -> Design:
    """Turn a formula and data, or the arrays `x` and `y`, into a `Design`.

    >>> build_design(x=[[1, 5], [2, 3], [3, 4]], y=[2, 4, 5])
    <Design: 3 rows; columns (Intercept), x1, x2>
    """
    if formula is None and data is None and x is not None and y is not None:
        return _from_arrays(x, y, bool(intercept), weights, cluster, response, event)
    if formula is None or data is None or x is not None or y is not None:
        raise RegnotesError(say("design.call"))
    if not intercept:
        raise RegnotesError(say("design.intercept"))
    if not isinstance(formula, str):
        parse_formula(formula)  # its error explains lm(X, y) better than one about the data
    table = read_table(data)
    try:
        source = Source(
            table,
            expand(formula, table.names),
            own_weights(weights, table.rows),
            _read_clusters(cluster, table.rows, table),
            response,
        )
        return _from_source(source, formula, event)
    except FormulaError as error:
        text = level_name(formula)
        bare = [in_formula(n) for n in table.names if n in text and in_formula(n) not in text]
        hint = say("formula.backticks", names=", ".join(bare[:8])) if bare else ""
        raise FormulaError(f"{error} {hint}".strip()) from None


def rebuild_design(
    design: Design, formula: str | None = None, positions: Positions | None = None
) -> Design:
    """The design of another formula, or of some rows of the same data, with the same options."""
    source = original = source_of(design)
    if formula is not None:
        source = replace(source, terms=expand(formula, source.table.names))
    if positions is not None:
        weights, cluster = source.weights, source.cluster
        source = replace(
            source,
            table=source.table.take(positions),
            weights=weights if isinstance(weights, str | None) else take(weights, positions),
            cluster=None if cluster is None else _renumbered(cluster[positions]),
        )
    same_response = source.terms.response == original.terms.response
    event = design.event if same_response and has_named_event(design) else None
    return _from_source(source, formula or str(design.formula), event)


def source_of(design: Design) -> Source:
    """What a design was made from, for work that needs its formula and data."""
    if design.source is None:
        raise RegnotesError(say("design.needs_formula"))
    return design.source


def response_in(terms: Terms, evaluator: Evaluator) -> list[Variable]:
    """The one or two columns of a formula's response."""
    parts = terms.response.args if terms.response.calls("cbind") else (terms.response,)
    return [(part, evaluator.variable(part)) for part in parts]


def response_from(y: Any, rows: Rows, missing: Mask) -> list[Variable]:
    """The one or two columns of an argument `y`. Their gaps are added to `missing`."""
    columns = as_columns(y, "y") or {"y": np.empty((0, 0))}
    return [
        _tracked(name, read_column(in_row_order(values, name, rows), name), missing)
        for name, values in columns.items()
    ]


def weights_in(
    weights: str | Column | None, evaluator: Evaluator | None, missing: Mask
) -> Variable | None:
    """The weights, from their values or their expression. Their gaps are added to `missing`."""
    if not isinstance(weights, str):
        return None if weights is None else _tracked("weights", weights, missing)
    if evaluator is None:
        raise RegnotesError(say("design.no_names", argument="weights", name=weights))
    name = level_name(weights)
    plain = name in evaluator.table.keys or not set(name) & set("(/*^+-<>=`")
    node = named(name) if plain else parse_expression(name)
    return node, evaluator.variable(node)


def own_weights(weights: Any, rows: Rows) -> str | Column | None:
    """An expression as it is, or a copy of the values."""
    if weights is None or isinstance(weights, str):
        return weights
    return read_column(in_row_order(weights, "weights", rows).copy(), "weights")


def _tracked(name: str, column: Column, missing: Mask) -> Variable:
    if (gaps := missing_rows(column, name)) is not None:
        missing |= gaps
    return named(name), column


def _read_clusters(cluster: Any, rows: Rows, table: Table | None) -> Positions | None:
    """A number for each row's cluster, or −1. Any values will do, and any number of them."""
    if cluster is None:
        return None
    name = level_name(cluster).strip("`") if isinstance(cluster, str) else "cluster"
    if not isinstance(cluster, str):
        values = in_row_order(cluster, name, rows)
    elif table is None:
        raise RegnotesError(say("design.no_names", argument="cluster", name=cluster))
    else:
        values = table.array(name)
    try:
        # The default table, with room for every row, takes longer to clear than to fill.
        codes, distinct = pd.factorize(values, size_hint=len(values) // 16 + 1)
    except TypeError:
        raise RegnotesError(say("input.nested", name=name)) from None
    if values.dtype.kind == "O":  # Hangul's two encodings are one cluster
        names = pd.Index([*map(level_name, distinct)])
        check_spaces(set(names), name)
        codes = np.append(pd.factorize(names)[0], -1)[codes]
    return np.asarray(codes)


def _renumbered(cluster: Positions) -> Positions:
    """Close the gaps that lost rows leave in the numbers of the clusters."""
    codes, known = np.full(len(cluster), -1, np.intp), cluster >= 0
    codes[known] = pd.factorize(cluster[known])[0]
    return codes


def _from_source(source: Source, formula: str, event: object) -> Design:
    for node in source.terms.removed:
        for name in node.names():
            source.table.require(name)
    evaluator = Evaluator(source.table)
    columns = response_in(source.terms, evaluator)
    return _from_table(source, evaluator, columns, event, formula)


def _from_table(
    source: Source,
    evaluator: Evaluator,
    columns: list[Variable],
    event: object,
    formula: str | None,
) -> Design:
    terms, missing = source.terms, evaluator.missing
    whole = {node: evaluator.variable(node) for term in terms.terms for node in term}
    offsets = [(node, evaluator.variable(node)) for node in terms.offsets]
    weighting = weights_in(source.weights, evaluator, missing)
    if len(missing) and missing.all():
        for name in [name for node in [*whole, terms.response] for name in node.names()]:
            if (gaps := source.table.missing.get(name)) is not None and gaps.all():
                raise RegnotesError(say("design.empty_column", name=name))
    name = terms.response.text
    response = _respond(name, columns, weighting, source.cluster, missing, source.kind, event)
    rows, n = response.positions, len(response.y)
    values = {node: observed(defined(whole.pop(node), rows, node), node.text) for node in [*whole]}
    # A count or a proportion can have a parameter of its own, but a single measurement cannot.
    saturable = source.kind == "count" or (source.kind == "binary" and response.weights is not None)
    for node, column in values.items():
        if isinstance(column, Factor) and len(column.levels) == n and not saturable:
            raise RegnotesError(say("design.identifier", name=node.text, rows=n))
    encoding = plan(terms, values, n, evaluator.memory)
    return Design(
        x=encoding.fill(list(values.values()), n),
        offset=np.sum([numbers(each, rows) for each in offsets], axis=0) if offsets else None,
        names=encoding.names,
        terms=encoding.terms,
        formula=formula,
        encoding=encoding,
        source=None if formula is None else source,
        **_shared(
            name, response, source.table.rows, source.cluster, terms.intercept, encoding.names
        ),
    )


def _from_arrays(
    x: Any, y: Any, intercept: bool, weights: Any, cluster: Any, kind: Kind, event: object
) -> Design:
    if isinstance(x, pd.Series) or (is_foreign(x) and not is_table(x)):
        x = as_columns(x, "x")
    table = read_table(x) if is_table(x) else None
    values = None if table else np.array(as_matrix(x, "x"), copy=None, ndmin=1)
    rows = table.rows if table else rows_of(values)
    if rows.bare and isinstance(y, LABELLED) and len(y) == len(rows):
        rows = rows_of(y)
    weights, cluster = own_weights(weights, rows), _read_clusters(cluster, rows, table)
    if table is not None:
        evaluator = Evaluator(table.relabel(rows))
        columns = response_from(y, rows, evaluator.missing)
        each = tuple((named(column),) for column in table.names)
        terms = Terms(columns[0][0] if len(columns) == 1 else named("y"), each, intercept)
        source = Source(evaluator.table, terms, weights, cluster, kind)
        return _from_table(source, evaluator, columns, event, None)

    assert values is not None
    names = ["x"] if values.ndim == 1 else [f"x{j + 1}" for j in range(values.shape[1])]
    matrix, missing = copy_predictors(values.reshape(len(values), len(names)), intercept, names)
    columns = response_from(y, rows, missing)
    name = columns[0][0].text if len(columns) == 1 else "y"
    weighting = weights_in(weights, None, missing)
    response = _respond(name, columns, weighting, cluster, missing, kind, event)
    all_names = ("(Intercept)", *names) if intercept else tuple(names)
    return Design(
        x=matrix if response.positions is None else take_rows(matrix, response.positions),
        offset=None,
        names=all_names,
        terms={column: (j,) for j, column in enumerate(names, 1 if intercept else 0)},
        formula=None,
        encoding=None,
        source=None,
        **_shared(name, response, rows, cluster, intercept, all_names),
    )


def _respond(
    name: str,
    columns: list[Variable],
    weighting: Variable | None,
    cluster: Positions | None,
    missing: Mask,
    kind: Kind,
    event: object,
) -> Response:
    if cluster is not None:
        missing |= cluster < 0
    response = read_response(name, columns, weighting, missing, kind, event)
    if response.levels and not response.grouped and response.y.min() == response.y.max():
        value = repr(response.levels[int(response.y[0])])
        raise RegnotesError(say("design.constant_response", name=name, value=value))
    return response


def _shared(
    name: str,
    response: Response,
    rows: Rows,
    cluster: Positions | None,
    intercept: bool,
    names: tuple[str, ...],
) -> dict[str, Any]:
    """The fields of a `Design` that are made alike from a table and from an array."""
    if not names:
        raise RegnotesError(say("design.no_terms"))
    fields = response._asdict()
    used = fields.pop("positions")
    if cluster is not None and used is not None:
        cluster = _renumbered(cluster[used])
    fields.update(
        response=name, intercept=intercept, rows=rows.take(used), used=used, cluster=cluster
    )
    return fields
