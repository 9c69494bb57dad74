"""The grammar of formulas: text in, a tree of `Node`s out. Nothing is evaluated here."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from regnotes.errors import FormulaError, RegnotesError
from regnotes.inputs.names import in_formula
from regnotes.messages import say

MAX_LENGTH = 10_000
MAX_DEPTH = 40

# R's operators, from the loosest to the tightest.
GRAMMAR = r"""
formula: either "~" either
?either: both (OR both)*
?both: negation (AND negation)*
?negation: NOT negation -> unary | comparison
?comparison: sum (COMPARE sum)?
?sum: product (SIGN product)*
?product: special (TIMES special)*
?special: colon (SPECIAL colon)*
?colon: signed (COLON signed)*
?signed: SIGN signed -> unary | power
?power: atom (POWER signed)?
?atom: NUMBER -> number | STRING -> string | NAME -> name | QUOTED -> quoted
     | "(" either ")" -> group
     | NAME "(" argument ("," argument)* ")" -> call
argument: [NAME "="] either

OR: "|"
AND: "&"
NOT: "!"
COMPARE: /[<>]=?|[=!]=/
SIGN: "+" | "-"
TIMES: "*" | "/"
SPECIAL: "%%" | "%in%"
COLON: ":"
POWER.2: "^" | "**"
NUMBER.2: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"[^"]*"|'[^']*'/
NAME: /([^\W\d]|\.)[\w.]*/
QUOTED: /`[^`]+`/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Node:
    """One piece of a formula. `text` is how R would print it, without backticks.

    `words` holds a chain's operators (one between each pair of `args`), or a call's
    argument names ("" for a positional one).
    """

    kind: Literal["name", "constant", "unary", "group", "chain", "call"]
    text: str
    value: Any = None
    args: tuple["Node", ...] = ()
    words: tuple[str, ...] = ()
    depth: int = 0

    def __hash__(self) -> int:
        return hash(self.text)  # not the whole tree again at each look-up

    def calls(self, function: str) -> bool:
        """Whether this piece is a call of that function."""
        return self.kind == "call" and self.value == function

    @property
    def code(self) -> str:
        """The text with its backticks, so that it can stand in another formula."""
        if self.kind == "name":
            return self.text if self.text == "." else in_formula(self.text)
        if self.kind == "constant":
            return f"'{self.value}'" if '"' in self.text[1:-1] else self.text
        return _write(self.kind, self.value, self.words, [arg.code for arg in self.args])

    def substitute(self, dot: "Node") -> "Node":
        """This piece with `dot` in place of each `.`."""
        if self.kind == "name" and self.text == ".":
            return dot
        if not self.args:
            return self
        args = [arg.substitute(dot) for arg in self.args]
        if self.kind in ("chain", "unary") and dot.kind == "chain":  # keep its operators together
            args = [_branch("group", None, (arg,)) if arg is dot else arg for arg in args]
        return _branch(self.kind, self.value, tuple(args), self.words)

    def names(self) -> list[str]:
        """The names this piece mentions, other than those of functions."""
        if self.kind == "name":
            return [self.text]
        return [name for arg in self.args for name in arg.names()]


@lru_cache(maxsize=256)
def named(name: str) -> Node:
    """The piece that stands for a column."""
    return Node("name", name)


def _write(kind: str, value: Any, words: tuple[str, ...], parts: list[str]) -> str:
    """A piece as R prints it, given the text of its arguments."""
    if kind == "call":
        pairs = zip(words, parts, strict=True)
        return f"{value}({', '.join(f'{word} = {part}' if word else part for word, part in pairs)})"
    if kind == "chain":
        spaced = [word if word in ("^", "/", ":", "%%") else f" {word} " for word in words]
        return "".join(word + part for word, part in zip(["", *spaced], parts, strict=True))
    return f"({parts[0]})" if kind == "group" else value + parts[0]


def _branch(kind: Any, value: Any, args: tuple[Node, ...], words: tuple[str, ...] = ()) -> Node:
    depth = 1 + max(arg.depth for arg in args)
    if depth > MAX_DEPTH:
        raise RegnotesError(say("formula.too_deep", limit=MAX_DEPTH))
    text = _write(kind, value, words, [arg.text for arg in args])
    return Node(kind, text, value, args, words, depth)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def formula(self, response: Node, predictors: Node) -> tuple[Node, Node]:
        return response, predictors

    def number(self, token: Token) -> Node:
        value = float(token)
        fixed = np.format_float_positional(value, precision=15, fractional=False, trim="-")
        scientific = np.format_float_scientific(value, precision=14, trim="-")
        return Node("constant", min(fixed, scientific, key=len), value)

    def string(self, token: Token) -> Node:
        return Node("constant", f'"{token[1:-1]}"', token[1:-1])

    def name(self, token: Token) -> Node:
        if token in ("TRUE", "FALSE"):
            return Node("constant", str(token), token == "TRUE")
        return Node("name", str(token))

    def quoted(self, token: Token) -> Node:
        return Node("name", token[1:-1])

    def group(self, inner: Node) -> Node:
        return _branch("group", None, (inner,))

    def unary(self, sign: Token, inner: Node) -> Node:
        return _branch("unary", str(sign), (inner,))

    def argument(self, keyword: Token | None, value: Node) -> tuple[str, Node]:
        return str(keyword or ""), value

    def call(self, function: Token, *arguments: tuple[str, Node]) -> Node:
        keywords, args = zip(*arguments, strict=True)
        return _branch("call", str(function), args, keywords)

    def chain(self, *parts: Any) -> Node:
        operators = tuple(str(token).replace("**", "^") for token in parts[1::2])
        return _branch("chain", None, parts[::2], operators)

    either = both = comparison = sum = product = special = colon = power = chain


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start=["formula", "either"], parser="lalr", transformer=_Builder())


@lru_cache(maxsize=256)
def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise RegnotesError(say("formula.too_long", limit=MAX_LENGTH))
    text = unicodedata.normalize("NFC", text)
    try:
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise FormulaError(say("formula.ends_early", text=text[:200])) from None
        where = text[error.pos_in_stream :][:20]
        raise FormulaError(say("formula.unreadable", text=text[:200], where=where)) from None


def parse_formula(text: str) -> tuple[Node, Node]:
    """The two sides of a formula.

    >>> [side.text for side in parse_formula("log(y)~a+I(`b c`**2)")]
    ['log(y)', 'a + I(b c^2)']
    """
    if not isinstance(text, str):
        raise RegnotesError(say("formula.not_text", kind=type(text).__name__))
    sides: tuple[Node, Node] = _parse(text, "formula")
    return sides


def parse_expression(text: str) -> Node:
    """One expression, with no `~`.

    >>> parse_expression("1 / income ^ 2").text
    '1/income^2'
    """
    node: Node = _parse(text, "either")
    return node
