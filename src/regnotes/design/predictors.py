"""How the design matrix responds when a column of the data changes, through every term it is in."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from regnotes.arrays import Array
from regnotes.design.matrix import Encoding, like_fitted, piece
from regnotes.design.record import Design
from regnotes.errors import RegnotesError
from regnotes.formula.arguments import Memory
from regnotes.formula.derivatives import derivative, evaluate, smooth_names
from regnotes.formula.nodes import Node
from regnotes.inputs.columns import Column, Factor, as_factor, take
from regnotes.inputs.names import level_name, listing, suggestion
from regnotes.messages import say


class Part(NamedTuple):
    """Values for some columns of the design matrix, and for the offset. One may serve every row."""

    columns: dict[int, Array]
    offset: Array | None = None


class Slope(NamedTuple):
    """The derivative of the design in one variable."""

    name: str
    derivative: Part


class Levels(NamedTuple):
    """The design with every row at each level in turn; None where a cell is empty."""

    name: str
    levels: tuple[str, ...]
    parts: Iterator[Part | None]


class Predictors:
    """The data's `columns` that a design was made from, on the rows that it used."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._encoding = encoding = design.encoding or _plain_encoding(design)
        self._nodes = (*encoding.variables, *encoding.offsets)
        self.columns = _read_columns(design, encoding)
        self._observed = dict(self.columns)
        self._values: dict[int, Column] = {}
        self._uses: dict[str, list[int]] = {name: [] for name in self.columns}
        for i, node in enumerate(self._nodes):
            for name in self._uses.keys() & node.names():
                self._uses[name].append(i)
        self._products_of: list[list[int]] = [[] for _ in self._nodes]
        for j, pieces in enumerate(encoding.products):
            for i, _ in pieces:
                self._products_of[i].append(j)
        self._factored = {name for node in self._nodes for name in _factored(node)}

    def find(self, name: str) -> str:
        """A user's name for one of the `columns`."""
        if (name := level_name(name).strip("`")) not in self.columns:
            problem = say("effects.no_variable", name=name)
            raise RegnotesError(f"{problem} {suggestion(name, self.columns)}")
        return name

    def is_category(self, name: str) -> bool:
        """Whether a column holds categories, or numbers that the formula passes to `factor`."""
        return isinstance(self.columns[name], Factor) or name in self._factored

    def levels(self, name: str) -> list[str]:
        """The values that a column takes."""
        return as_factor(self._observed[name], name).present()

    def constant(self, name: str, value: object, n: int) -> Column:
        """A column with one value in each of `n` rows."""
        column, level = self._observed[name], level_name(value)
        if self.is_category(name):
            if level not in (levels := self.levels(name)):
                fields = {"unseen": listing([level]), "levels": listing(levels)}
                raise RegnotesError(say("formula.new_level", name=name, **fields))
            if isinstance(column, Factor):
                return replace(column, codes=np.full(n, column.levels.index(level), np.int16))
            return np.full(n, float(level))
        if not isinstance(value, int | float | np.integer | np.floating) or not np.isfinite(value):
            raise RegnotesError(say("effects.not_a_number", name=name, value=value))
        return np.full(n, float(value))

    def fix(self, at: Mapping[str, object] | None) -> dict[str, object]:
        """Give every row these values, and return them under the columns' names."""
        if not isinstance(at, Mapping | None):
            raise RegnotesError(say("effects.at"))
        fixed = {self.find(name): value for name, value in (at or {}).items()}
        for name, value in fixed.items():
            self.columns[name] = self.constant(name, value, len(self.design.y))
        self._values.clear()
        return fixed

    def own_columns(self, name: str) -> list[int]:
        """The columns of the design that depend on this column of the data, and on no other."""
        columns = sorted({j for i in self._uses[name] for j in self._products_of[i]})
        for j in columns:
            nodes = (self._nodes[i] for i, _ in self._encoding.products[j])
            if any(self.columns.keys() & node.names() != {name} for node in nodes):
                raise RegnotesError(say("effects.interacts", name=name, term=self.design.names[j]))
        return columns

    def variables(self) -> Iterator[Slope | Levels]:
        """Each thing that can be changed, in the formula's order."""
        done: set[str] = set()
        for i, node in enumerate(self._encoding.variables):
            names = [name for name in dict.fromkeys(node.names()) if name in self.columns]
            categories = [name for name in names if self.is_category(name)]
            levels, smooth = self._encoding.levels[i], smooth_names(node)
            if levels and all(self._uses[name] == [i] for name in categories):
                yield Levels(node.text, levels, self._at_each_level(i, levels))
                continue
            changing = [name for name in names if name in categories or name in smooth]
            if not changing:  # a step such as floor(x) is a variable of its own
                yield Slope(node.text, self._derivative({i: np.array(1.0)}))
            for name in [name for name in changing if name not in done]:
                done.add(name)
                yield self._levels_of(name) if name in categories else self._slope_of(name)

    def _value(self, i: int) -> Column:
        if i not in self._values:
            self._values[i] = self._compute(i, self.columns)
        return self._values[i]

    def _compute(self, i: int, columns: dict[str, Column]) -> Column:
        node, levels = self._nodes[i], self._encoding.levels
        value = evaluate(node, columns, self._encoding.memory)
        return like_fitted(value, levels[i] if i < len(levels) else None, node.text)

    def _product(self, j: int, changed: Mapping[int, Column]) -> Array:
        pieces = self._encoding.products[j]
        parts = (piece(changed[i] if i in changed else self._value(i), k) for i, k in pieces)
        return np.asarray(reduce(np.multiply, parts), float)

    def _slope_of(self, name: str) -> Slope:
        observed, memory = self._observed[name], self._encoding.memory
        assert not isinstance(observed, Factor)
        nodes = {i: self._nodes[i] for i in self._uses[name]}
        inner = {
            i: derivative(node, name, self.columns, memory, observed)
            for i, node in nodes.items()
            if name in smooth_names(node)
        }
        return Slope(name, self._derivative(inner))

    def _derivative(self, inner: dict[int, Array]) -> Part:
        """The product rule, given the derivatives of the formula's variables."""
        columns: dict[int, Array] = {}
        for i, slope in inner.items():
            for j in self._products_of[i]:
                product = self._product(j, {i: slope})
                columns[j] = columns[j] + product if j in columns else product
        offsets = [slope for i, slope in inner.items() if i >= len(self._encoding.variables)]
        return Part(columns, reduce(np.add, offsets) if offsets else None)

    def _at_each_level(self, i: int, levels: tuple[str, ...]) -> Iterator[Part | None]:
        return (self._with({i: Factor(np.array(k), levels)}) for k in range(len(levels)))

    def _levels_of(self, name: str) -> Levels:
        levels, n = tuple(self.levels(name)), len(self.design.y)
        tables = (self.columns | {name: self.constant(name, level, n)} for level in levels)
        parts = (self._with({i: self._compute(i, t) for i in self._uses[name]}) for t in tables)
        return Levels(name, levels, parts)

    def _with(self, changed: dict[int, Column]) -> Part | None:
        encoding, n = self._encoding, len(self.design.y)
        for cells in encoding.cells:
            values = [changed.get(i, self._value(i)) for i in range(len(encoding.variables))]
            try:
                cells.check([_in_each_row(value, n) for value in values], encoding.variables)
            except RegnotesError:
                return None
        columns = {j: self._product(j, changed) for i in changed for j in self._products_of[i]}
        numbers = range(len(encoding.variables), len(self._nodes))
        offsets = [piece(changed.get(i, self._value(i)), 0) for i in numbers]
        return Part(columns, reduce(np.add, offsets) if offsets else None)


def _in_each_row(value: Column, n: int) -> Column:
    if isinstance(value, Factor):
        return replace(value, codes=np.broadcast_to(value.codes, n))
    return value


def _factored(node: Node) -> list[str]:
    if node.value in ("factor", "as.factor") and node.args and node.args[0].kind == "name":
        return [node.args[0].text]
    return [name for arg in node.args for name in _factored(arg)]


def _plain_encoding(design: Design) -> Encoding:
    """For a fit to a bare array, each of whose columns is a variable."""
    nodes = tuple(Node("name", name) for name in design.terms)
    own = tuple(((i, 0),) for i in range(len(nodes)))
    products, levels = ((), *own) if design.intercept else own, (None,) * len(nodes)
    return Encoding(nodes, levels, products, design.names, design.terms, (), Memory(), (), (), ())


def _read_columns(design: Design, encoding: Encoding) -> dict[str, Column]:
    if design.source is not None:
        table = design.source.table
        names = (name for node in (*encoding.variables, *encoding.offsets) for name in node.names())
        wanted = (name for name in dict.fromkeys(names) if name in table.keys)
        return {name: take(table.read(name), design.used) for name in wanted}
    columns: dict[str, Column] = {}  # a fit to arrays keeps its data only as the design matrix
    for node, levels in zip(encoding.variables, encoding.levels, strict=True):
        own = design.terms[node.text]
        if levels is None:
            columns[node.text] = design.x[:, own[0]]
        else:
            codes = design.x[:, own] @ [encoding.products[j][0][1] for j in own]
            columns[node.text] = Factor(codes.astype(np.int16), levels)
    return columns
