"""Reading a formula: text in, a tree of `Node`s out. Nothing is evaluated here."""

import unicodedata
from functools import lru_cache
from typing import Any

from regnotes.errors import RegnotesError
from regnotes.formula.nodes import Node, branch, named
from regnotes.inputs.names import in_formula
from regnotes.messages import say

MAX_LENGTH = 10_000


@lru_cache(maxsize=256)
def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise RegnotesError(say("formula.too_long", limit=MAX_LENGTH))
    text = unicodedata.normalize("NFC", text)
    sides = [_sum_of_names(side) for side in text.split("~")]
    if start == "formula" and len(sides) == 2 and all(sides):
        return tuple(sides)
    from regnotes.formula import grammar  # slow to import, and `y ~ a + b` has no need of it

    return grammar.read(text, start)


def _sum_of_names(text: str) -> Node | None:
    names = [name.strip() for name in text.split("+")]
    if any(in_formula(name) != name for name in names):
        return None
    args = tuple(map(named, names))
    return branch("chain", None, args, ("+",) * (len(args) - 1)) if args[1:] else args[0]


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
