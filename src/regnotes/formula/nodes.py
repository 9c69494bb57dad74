"""The tree that a formula is read into, and how its pieces print."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from regnotes.errors import RegnotesError
from regnotes.inputs.names import in_formula
from regnotes.messages import say

MAX_DEPTH = 40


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
            args = [branch("group", None, (arg,)) if arg is dot else arg for arg in args]
        return branch(self.kind, self.value, tuple(args), self.words)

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


def branch(kind: Any, value: Any, args: tuple[Node, ...], words: tuple[str, ...] = ()) -> Node:
    """A piece made of other pieces."""
    depth = 1 + max(arg.depth for arg in args)
    if depth > MAX_DEPTH:
        raise RegnotesError(say("formula.too_deep", limit=MAX_DEPTH))
    text = _write(kind, value, words, [arg.text for arg in args])
    return Node(kind, text, value, args, words, depth)
