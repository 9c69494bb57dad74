"""The derivative of a formula's variable, such as `ns(log(x), df = 3)`, in a column of the data."""

import numpy as np

from regnotes.arrays import Array
from regnotes.formula.arguments import Memory, Value
from regnotes.formula.evaluate import Evaluator
from regnotes.formula.nodes import Node
from regnotes.inputs.columns import Column, as_numbers, take
from regnotes.inputs.table import Table

FIRST_STEP = 2.0**-12  # in standard deviations
SHRINK, TRIES = 32, 12
_ARITHMETIC = {"+", "-", "*", "/", "^", "%%"}
_FLAT = {
    *("factor", "as.factor", "relevel", "cut", "is.na", "floor", "ceiling", "sign"),
    *("mean", "median", "min", "max", "sd", "quantile"),
}


def is_flat(node: Node) -> bool:
    """Whether it can only jump, as a comparison does, or is the same in every row."""
    if node.kind == "chain":
        return not _ARITHMETIC.issuperset(node.words)
    return (
        node.value == "!" if node.kind == "unary" else node.kind == "call" and node.value in _FLAT
    )


def smooth_names(node: Node) -> set[str]:
    """The columns in which it has a slope."""
    if node.kind == "name":
        return {node.text}
    if is_flat(node) or (
        node.calls("ifelse") and node.args[1].kind == "constant" == node.args[2].kind
    ):
        return set()
    return set().union(*map(smooth_names, node.args))


def evaluate(node: Node, columns: dict[str, Column], memory: Memory) -> Column:
    """Its values on these columns, with NaN where it has none."""
    if node.kind == "name":
        return columns[node.text]
    return Evaluator(Table.of(columns), memory).variable(node)


class _Moved(Evaluator):
    """Computes on changed columns, except that whatever can only jump stays as it was."""

    def __init__(self, before: Evaluator, columns: dict[str, Column]) -> None:
        super().__init__(Table.of(columns), before.memory)
        self._before = before

    def _value(self, node: Node) -> Value:
        return self._before._value(node) if is_flat(node) else super()._value(node)


def derivative(
    node: Node, name: str, columns: dict[str, Column], memory: Memory, observed: Array
) -> Array:
    """For each row, to about ten digits; NaN where there is none, as for `sqrt(x)` at 0.

    Central differences over one step and over two are combined to cancel their leading error.
    Rows in which the two disagree, such as those near zero under `log`, try a shorter step.
    """
    if node.kind == "name":
        return np.array(1.0)
    spread = float(np.nanstd(observed) or np.nanmax(np.abs(observed)) or 1)
    own = {key: columns[key] for key in node.names() if key in columns}
    step, rows = spread * FIRST_STEP, np.arange(len(observed))
    values = as_numbers(evaluate(node, own, memory), node.text)
    typical, slopes = values.std(axis=0) / spread, np.full_like(values, np.nan)
    for _ in range(TRIES):
        with np.errstate(all="ignore"):
            near, far = (_difference(node, name, own, memory, h) for h in (step, 2 * step))
            rounding = 1e-15 * np.abs(values) / step
            close = np.abs(near - far) <= 1e-5 * (np.abs(near) + typical) + rounding
            slopes[rows] = np.where(close, near + (near - far) / 3, np.nan)
        again = np.flatnonzero(~close.reshape(len(rows), -1).all(axis=1))
        if not len(again):
            break
        own = {key: take(column, again) for key, column in own.items()}
        step, rows, values = step / SHRINK, rows[again], values[again]
    return slopes


def _difference(
    node: Node, name: str, columns: dict[str, Column], memory: Memory, h: float
) -> Array:
    x, before = as_numbers(columns[name], name), Evaluator(Table.of(columns), memory)
    up, down = x + h, x - h
    high, low = (
        as_numbers(_Moved(before, columns | {name: each}).variable(node), name)
        for each in (up, down)
    )
    width = np.where(np.isnan(x), 1, up - down)  # a missing x is in a branch that is not taken
    return np.asarray(((high - low).T / width).T)
