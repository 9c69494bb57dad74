"""The grammar of formulas, and the `Node` that each of its rules makes."""

from typing import Any

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from regnotes.errors import FormulaError
from regnotes.formula.nodes import Node, branch
from regnotes.messages import say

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
        return branch("group", None, (inner,))

    def unary(self, sign: Token, inner: Node) -> Node:
        return branch("unary", str(sign), (inner,))

    def argument(self, keyword: Token | None, value: Node) -> tuple[str, Node]:
        return str(keyword or ""), value

    def call(self, function: Token, *arguments: tuple[str, Node]) -> Node:
        keywords, args = zip(*arguments, strict=True)
        return branch("call", str(function), args, keywords)

    def chain(self, *parts: Any) -> Node:
        operators = tuple(str(token).replace("**", "^") for token in parts[1::2])
        return branch("chain", None, parts[::2], operators)

    either = both = comparison = sum = product = special = colon = power = chain


_PARSER = Lark(GRAMMAR, start=["formula", "either"], parser="lalr", transformer=_Builder())


def read(text: str, start: str) -> Any:
    """What the rule `start` makes of the text."""
    try:
        return _PARSER.parse(text, start=start)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise FormulaError(say("formula.ends_early", text=text[:200])) from None
        where = text[error.pos_in_stream :][:20]
        raise FormulaError(say("formula.unreadable", text=text[:200], where=where)) from None
