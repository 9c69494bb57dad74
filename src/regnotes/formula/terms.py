"""Multiplying a formula out into its terms, by R's rules."""

from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from regnotes.errors import FormulaError, RegnotesError
from regnotes.formula.nodes import Node
from regnotes.formula.parse import parse_formula
from regnotes.messages import say

MAX_TERMS = 1_000
MAX_STEPS = 1_000_000  # pairs of terms combined, so that no expansion takes long

Term = tuple[Node, ...]  # the variables that are multiplied together


class Terms(NamedTuple):
    """A formula with its operators multiplied out."""

    response: Node
    terms: tuple[Term, ...]
    intercept: bool
    offsets: tuple[Node, ...] = ()
    removed: tuple[Node, ...] = ()  # variables that are mentioned but end up in no term

    def formula(self) -> str:
        """These terms written out again."""
        parts = [":".join(node.code for node in term) for term in self.terms]
        right = " + ".join([*parts, *(node.code for node in self.offsets)]) or "1"
        return f"{self.response.code} ~ {right}{'' if self.intercept else ' - 1'}"


class _Expansion:
    """R's algebra of terms. A term is a set of variables, held as the bits of an integer."""

    def __init__(self, dot: list[str]) -> None:
        self.dot = [Node("name", name) for name in dot]
        self.bits: dict[Node, int] = {}
        self.intercept = True
        self.steps = 0

    def terms(self, node: Node, adding: bool | None = True) -> list[int]:
        """`adding` is False after a minus sign, and None inside a product."""
        if node.kind == "name" and node.text == ".":
            self.count(len(self.dot), len(self.dot))
            return [self.variable(column) for column in self.dot]
        if node.kind in ("name", "call"):
            return [self.variable(node)]
        if node.kind == "group":
            return self.terms(node.args[0], adding)
        if node.kind == "constant" and node.text in ("0", "1") and adding is not None:
            self.intercept = (node.text == "1") == adding
            return []
        if node.kind == "unary" and node.value in "+-":
            return self.combine([], node.value, node.args[0], adding)
        if node.kind == "chain" and node.words[0] in ("+", "-", "*", "/", ":", "%in%", "^"):
            terms = self.terms(node.args[0], adding if node.words[0] in "+-" else None)
            for operator, arg in zip(node.words, node.args[1:], strict=True):
                if operator == "^" and (len(terms) < 2 or not arg.text.isdecimal()):
                    raise FormulaError(say("formula.power", code=node.code))
                terms = self.combine(terms, operator, arg, adding)
            return terms
        raise FormulaError(say("formula.not_a_term", text=node.text))

    def combine(self, left: list[int], operator: str, node: Node, adding: bool | None) -> list[int]:
        if operator == "+":
            return self.distinct(left + self.terms(node, adding))
        if operator == "-":
            unwanted = set(self.terms(node, None if adding is None else not adding))
            return self.distinct([term for term in left if term not in unwanted])
        if operator == "^":
            return self.power(left, node)
        right = self.terms(node, None)
        if not left or not right:
            raise RegnotesError(say("formula.empty_side", operator=operator))
        if operator == "*":
            return self.distinct(left + right + self.cross(left, right))
        if operator == "/":
            return self.distinct(left + self.cross([reduce(or_, left)], right))
        return self.cross(left, [reduce(or_, right)] if operator == "%in%" else right)

    def power(self, base: list[int], exponent: Node) -> list[int]:
        if exponent.kind != "constant" or exponent.value < 1:
            raise RegnotesError(say("formula.order"))
        terms = base
        for _ in range(min(int(exponent.value), len(base)) - 1):
            terms = self.cross(base, terms)
        return terms

    def variable(self, node: Node) -> int:
        return self.bits.setdefault(node, 1 << len(self.bits))

    def cross(self, left: list[int], right: list[int]) -> list[int]:
        self.count(len(left) * len(right), 0)
        return self.distinct([a | b for a in left for b in right])

    def distinct(self, terms: list[int]) -> list[int]:
        terms = list(dict.fromkeys(terms))
        self.count(len(terms), len(terms))
        return terms

    def count(self, steps: int, terms: int) -> None:
        self.steps += steps
        if terms > MAX_TERMS or self.steps > MAX_STEPS:
            raise RegnotesError(say("formula.many_terms", limit=MAX_TERMS))


def expand(formula: str, columns: tuple[str, ...] = ()) -> Terms:
    """Multiply a formula out, with main effects first; `columns` is what `.` may stand for.

    >>> [label(term) for term in expand("y ~ a * b + c").terms]
    ['a', 'b', 'c', 'a:b']
    """
    return _expand(*parse_formula(formula), columns)


@lru_cache(maxsize=256)
def _expand(response: Node, predictors: Node, columns: tuple[str, ...]) -> Terms:
    in_response = set(response.names())
    expansion = _Expansion([name for name in columns if name not in in_response])
    masks = sorted(expansion.terms(predictors), key=int.bit_count)
    variables = expansion.bits.items()
    terms = tuple(tuple(node for node, bit in variables if mask & bit) for mask in masks)
    if (response,) in terms:
        raise RegnotesError(say("formula.both_sides", text=response.text))
    used = reduce(or_, masks, 0)
    removed = tuple(node for node, bit in variables if not used & bit)
    with_offset = [term for term in terms if any(node.calls("offset") for node in term)]
    if any(len(term) > 1 for term in with_offset):
        raise RegnotesError(say("formula.offset_in_interaction"))
    terms = tuple(term for term in terms if term not in with_offset)
    offsets = tuple(term[0] for term in with_offset)
    return Terms(response, terms, expansion.intercept, offsets, removed)


def revise(old: Terms, change: str) -> str:
    """A formula in which `.` stands for the same side of `old`, as in R's `update`.

    >>> revise(expand("y ~ a * b"), "log(.) ~ . - a:b + c")
    'log(y) ~ a + b + c'
    """
    if isinstance(change, str) and change.lstrip().startswith("~"):
        change = "." + change
    sides = zip(parse_formula(change), parse_formula(old.formula()), strict=True)
    left, right = (new.substitute(side) for new, side in sides)
    revised = _expand(left, right, ())
    # A slip such as "- agee" would otherwise give back the old model in silence.
    known = {node for term in old.terms for node in term} | {*old.offsets}
    if unknown := [node for node in revised.removed if node not in known]:
        raise FormulaError(say("formula.not_in_model", text=unknown[0].text))
    return revised.formula()


def label(term: Term) -> str:
    """A term's name, as R prints it.

    >>> label(expand("y ~ a:log(b)").terms[0])
    'a:log(b)'
    """
    return ":".join(variable.text for variable in term)
