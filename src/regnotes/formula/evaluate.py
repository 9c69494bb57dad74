"""Computing the variables of a formula, such as `log(x)` or `poly(x, 2)`, from a table."""

import inspect
from functools import cache
from typing import Any

import numpy as np

from regnotes.arrays import Mask, Positions
from regnotes.errors import FormulaError, RegnotesError
from regnotes.formula.arguments import Argument, Memory, Value
from regnotes.formula.functions import FUNCTIONS
from regnotes.formula.nodes import Node
from regnotes.formula.operators import OPERATORS, unary
from regnotes.inputs.columns import Column, Factor, logical, take
from regnotes.inputs.names import suggestion
from regnotes.inputs.table import Table
from regnotes.messages import say

# A column of the same name comes first.
CONSTANTS = {"pi": np.pi, "Inf": np.inf, "NA": np.nan, "T": True, "F": False}

_signature = cache(inspect.signature)

_INSTEAD = {  # advice on functions that formulas elsewhere have
    "C": "formula.not_c",
    **dict.fromkeys(("ordered", "as.ordered"), "formula.not_ordered"),
    **dict.fromkeys(("s", "lo"), "formula.not_smoother"),
}


class Evaluator:
    """Computes variables on one table, and notes the rows in which any of them is missing."""

    def __init__(self, table: Table, memory: Memory | None = None) -> None:
        self.table = table
        self.memory = memory or Memory()
        self.missing = np.zeros(len(table.rows), bool)

    def variable(self, node: Node) -> Column:
        """A whole variable: one value for each row, or several for a basis such as `poly`."""
        if node.kind == "name":
            column = self.table.read(node.text)
            if (missing := self.table.missing[node.text]) is not None:
                self.missing |= missing
            return column
        with np.errstate(all="ignore"):  # `defined` reports the values that are not finite
            result = self._argument(node)
        if result.single and isinstance(result.value, Factor) and result.value.objection:
            raise FormulaError(result.value.objection)
        value = result.per_row().value
        if isinstance(value, tuple):
            raise RegnotesError(say("formula.list_alone", text=node.text))
        # A row with no result is missing if an input is. Otherwise it is an error, such as log(-1).
        for name in node.names():
            if not self._is_constant(name) and (missing := self.table.missing[name]) is not None:
                self.missing |= missing & _has_no_value(value)
            elif name == "NA" and self._is_constant(name):
                self.missing |= _has_no_value(value)
        return value

    def _is_constant(self, name: str) -> bool:
        return name in CONSTANTS and bool(
            self.memory.learned.setdefault(name, name not in self.table.keys)
        )

    def _argument(self, node: Node) -> Argument:
        return Argument(node.text, self._value(node), self.memory)

    def _value(self, node: Node) -> Value:
        if node.kind == "name":
            if self._is_constant(node.text):
                return _constant(CONSTANTS[node.text], node.text)
            return self.table.read(node.text)
        if node.kind == "constant":
            return _constant(node.value, node.text)
        if node.kind == "group":
            return self._value(node.args[0])
        if node.kind == "unary":
            return unary(node.value, self._argument(node.args[0]))
        return self._call(node) if node.kind == "call" else self._chain(node)

    def _chain(self, node: Node) -> Value:
        result = self._argument(node.args[0])
        for operator, arg in zip(node.words, node.args[1:], strict=True):
            if operator in ("==", "!="):
                self._check_level_is_quoted(arg)
            value = OPERATORS[operator](result, self._argument(arg))
            result = Argument(node.text, value, self.memory)
        return result.value

    def _check_level_is_quoted(self, node: Node) -> None:
        if node.kind == "name" and not self._is_constant(node.text):
            self.table.require(node.text, lambda: say("formula.quote_level", level=node.text))

    def _call(self, node: Node) -> Value:
        if node.value not in FUNCTIONS:
            if node.value == "cbind":
                raise RegnotesError(say("formula.cbind", text=node.text))
            key = _INSTEAD.get(node.value)
            hint = say(key) if key else suggestion(node.value, FUNCTIONS)
            raise FormulaError(f"{say('formula.no_function', name=node.value)} {hint}")
        function, pairs = FUNCTIONS[node.value], list(zip(node.words, node.args, strict=True))
        unnamed = [arg for word, arg in pairs if not word]
        named = {word.replace(".", "_"): arg for word, arg in pairs if word}
        try:
            _signature(function).bind(*unnamed, **named)
            fits = len(unnamed) + len(named) == len(pairs)
        except TypeError:
            fits = False
        if not fits:
            usage = f"{node.value}({', '.join(_signature(function).parameters)})".replace("_", ".")
            raise RegnotesError(say("formula.arguments", text=node.text, usage=usage))
        if "ref" in named:
            self._check_level_is_quoted(named["ref"])
        keywords = {word: self._argument(arg) for word, arg in named.items()}
        return function(*map(self._argument, unnamed), **keywords)


def _constant(value: Any, text: str) -> Value:
    if isinstance(value, str):
        return Factor(np.array(0, np.int16), (value,), objection=say("formula.text", text=text))
    return logical(np.array(value)) if isinstance(value, bool) else np.array(value)


def _has_no_value(column: Column) -> Mask:
    if isinstance(column, Factor):
        return column.codes < 0
    return np.isnan(column if column.ndim == 1 else column[:, 0])


def defined(column: Column, rows: Positions | None, node: Node) -> Column:
    """Some rows of a variable. None of them is missing, so a gap is a value that has no result."""
    column = take(column, rows)
    if node.kind != "name":
        valid = column.codes >= 0 if isinstance(column, Factor) else np.isfinite(column)
        if not valid.all():
            first = np.nonzero(~valid)[0][0]
            position = first if rows is None else rows[first]
            raise RegnotesError(say("formula.undefined", text=node.text, position=position))
    return column
