"""Which cells of an R script need an add-on package, themselves or through what they use.

The build has no R, so this reads the code: statement by statement, it follows each variable that
an add-on package went into.
"""

import re
from collections.abc import Iterator
from functools import cache

from regnotes_site.common.paths import SITE_PACKAGE

BASE_PACKAGES = {
    *("base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel"),
    *("splines", "stats", "stats4", "tools", "utils"),
}
BASE_FUNCTIONS = SITE_PACKAGE / "runtimes" / "r_functions.txt"
TOKEN = re.compile(
    r"""#.*|(`[^`]*`|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'"""
    r"|[\w.]+|%[^%\n]*%|<<?-|->>?|:::?|[<>=!]=|\n|\S)"
)
NAME = re.compile(r"(?!\.?\d)[\w.]+|`.*`")
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")
FUNCTION = ("function", "\\")
HEADED = ("if", "for", "while", *FUNCTION)  # a body follows their brackets


@cache
def _base_functions() -> set[str]:
    return set(BASE_FUNCTIONS.read_text(encoding="utf-8").split())


def packages_needed(cells: dict[str, str]) -> dict[str, tuple[str, ...]]:
    """For each cell, in the script's order, the add-on packages without which it cannot run."""
    variables: dict[str, set[str]] = {}  # the packages that went into each
    attached: set[str] = set()
    needed = {}
    for name, source in cells.items():
        statements = list(_statements(source))
        here = {package for tokens in statements for package in _attached(tokens)} - BASE_PACKAGES
        attached |= here
        packages = set(here)
        for tokens in statements:
            needs = set(_named(tokens)) - BASE_PACKAGES
            for used, is_call in _used(tokens):
                if is_call and used in _base_functions():
                    continue  # R looks past a variable of that name, such as `t` or `sd`
                if used in variables:
                    needs |= variables[used]
                elif is_call:
                    needs |= here or attached
            variables |= dict.fromkeys(_assigned(tokens), needs)
            packages |= needs
        needed[name] = tuple(sorted(packages, key=str.lower))
    return needed


def _statements(source: str) -> Iterator[list[str]]:
    """The tokens of each top-level statement. A line break ends one only if it is complete."""
    tokens: list[str] = []
    before_brackets: list[str] = []
    complete = False
    for token in filter(None, TOKEN.findall(source + "\n")):
        if token in ("\n", ";") and complete and not before_brackets:
            yield tokens
            tokens, complete = [], False
        elif token in CLOSING:
            before = before_brackets.pop() if before_brackets else ""
            complete = before not in HEADED
            tokens.append(token)
        elif token != "\n":
            if token in OPENING:
                before_brackets.append(tokens[-1] if tokens else "")
            complete = bool(re.match(r"""[\w.`"']""", token)) and token not in ("else", "repeat")
            tokens.append(token)
        elif before_brackets:
            tokens.append(";")


def _windows(tokens: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)


def _attached(tokens: list[str]) -> list[str]:
    return re.findall(r"""(?<!\S)(?:library|require) \( ["']?([\w.]+)""", " ".join(tokens))


def _named(tokens: list[str]) -> list[str]:
    """The packages of `MASS::rlm` and of `data(Boston, package = "MASS")`."""
    named = [token for _, token, after in _windows(tokens) if after in ("::", ":::")]
    return named + re.findall(r"""^data \(.* package = ["']([\w.]+)""", " ".join(tokens))


def _used(tokens: list[str]) -> Iterator[tuple[str, bool]]:
    """Each name that the statement takes from outside itself, and whether it calls it."""
    own = set(_parameters(tokens))
    assigning: set[str] = set()  # in `a <- f(a)`, the second `a` is still the old one
    for before, token, after in _windows(tokens):
        if token in (";", "{"):
            own |= assigning
        elif not NAME.fullmatch(token) or before in ("$", "@", "::", ":::"):
            continue
        elif after in ("<-", "<<-", "in") or before in ("->", "->>"):
            (own if after == "in" else assigning).add(token.strip("`"))
        elif after not in ("=", "::", ":::") and token.strip("`") not in own:
            yield token.strip("`"), after == "(" and token not in ("in", "else", "repeat")


def _parameters(tokens: list[str]) -> Iterator[str]:
    before_brackets: list[str] = []
    for before, token, _ in _windows([token for token in tokens if token != ";"]):
        if token in OPENING:
            before_brackets.append(before)
        elif token in CLOSING:
            del before_brackets[-1:]
        elif before in ("(", ",") and before_brackets and before_brackets[-1] in FUNCTION:
            yield token


def _assigned(tokens: list[str]) -> Iterator[str]:
    """The global variables that the statement sets or changes."""
    if tokens[:2] == ["data", "("] and len(tokens) > 2:
        yield tokens[2].strip("\"'")
    if len(tokens) > 2 and tokens[-2] in ("->", "->>"):
        yield tokens[-1].strip("`")
    depth = 0
    for place, token in enumerate(tokens):
        if token in FUNCTION:
            return  # what follows is the function's own
        depth += 1 if token in OPENING else -1 if token in CLOSING else 0
        if token in ("<-", "<<-") or (token == "=" and not depth):
            yield _target(tokens[:place])


def _target(tokens: list[str]) -> str:
    """The variable that these tokens end by changing: `x` in `x`, `x$a[i]` or `names(x)[2]`."""
    while len(tokens) > 1 and (tokens[-1] in CLOSING or tokens[-2] in ("$", "@")):
        if tokens[-1] not in CLOSING:
            tokens = tokens[:-2]
            continue
        start, depth = len(tokens) - 1, 1
        while depth and start:
            start -= 1
            depth += 1 if tokens[start] in CLOSING else -1 if tokens[start] in OPENING else 0
        if tokens[start] == "(":
            return tokens[start + 1].strip("`")
        tokens = tokens[:start]
    return "".join(tokens[-1:]).strip("`")
