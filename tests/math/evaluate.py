"""Parse one side of an equation, its bound fragments already replaced, and compute it."""

import operator
import re
from functools import cache, reduce

import numpy as np
from lark import Lark, Tree, UnexpectedInput
from scipy import linalg, optimize, special

from tests.math.tokens import OPERATORS, RELATIONS, is_remark

GRAMMAR = r"""
?start: sum
?test: sum | sum (RELATION sum)+ -> condition
?sum: ratio | "-" ratio -> negative | "+" ratio
    | sum "+" ratio -> add | sum "-" ratio -> subtract | sum "\\pm" ratio -> interval
?ratio: term | ratio "//" term -> divide
?term: product | term "*" product -> multiply | term "/" product -> divide
?product: factor | factor product -> multiply | big
?factor: power | FUNCTION bare -> call | FUNCTION big -> call | FUNCTION applied -> call
applied: FUNCTION "(" test ("," test)* ")" -> call
?bare: plain | plain bare -> multiply
?plain: atom | plain "^" braced -> power | plain "TRANSPOSE" -> transpose
?power: atom | "(" test ")" | applied
    | power "^" braced -> power | power "TRANSPOSE" -> transpose | power "POSITIVE" -> positive
big: BIG [braced] term | BEST "{" VALUE ("," VALUE)* "}" term -> best
?braced: "{" sum "}"
?atom: NUMBER -> number | VALUE -> value | SYMBOL -> symbol
    | "\\frac" braced braced -> divide | "\\binom" braced braced -> choose
    | "\\sqrt" braced -> root | "OPEN|" sum "CLOSE|" -> absolute | "OPEN\\|" sum "CLOSE\\|" -> norm
    | "\\begin{pmatrix}" row ("\\\\" row)* "\\end{pmatrix}" -> matrix
    | "\\begin{cases}" case ("\\\\" case)* "\\end{cases}" -> cases
row: sum ("&" sum)*
case: sum ","? "&" [test] ","?
RELATION: /[=<>]|\\(le|ge|ne)\b/
NUMBER: /\d+(\.\d+)?/
VALUE: /@\d+/
FUNCTION: /F:\S+/
SYMBOL: /S:\S+/
BIG: /B:\S+/
BEST: /M:\S+/
%ignore " "
"""
PARSER = Lark(GRAMMAR, parser="lalr")
SYNTAX = OPERATORS | RELATIONS | set("(){}^,&") | {r"\\", r"\frac", r"\binom", r"\sqrt"}
CONSTANTS = {"e": np.e, r"\pi": np.pi, r"\mathbf{0}": 0.0, r"\mathbf{1}": 1.0, r"\mathbb{1}": 1.0}
FUNCTIONS = {
    r"\log": np.log,
    r"\exp": np.exp,
    r"\min": min,
    r"\max": max,
    r"\det": np.linalg.det,
    r"\mathrm{tr}": np.trace,
    r"\mathrm{sign}": np.sign,
    r"\mathrm{logit}": special.logit,
    r"\mathrm{logistic}": special.expit,
}
ORDERS = {"<": operator.lt, ">": operator.gt, r"\le": operator.le, r"\ge": operator.ge}
ORDERS |= {"=": operator.eq, r"\ne": operator.ne}


class EquationError(AssertionError):
    """The printed equation is wrong, or its test does not really check it."""


def parse(tokens, functions):
    """`functions` holds the tokens that stand for the author's callables."""
    words, bars = [], []
    rest = [t for t in reversed(tokens) if not is_remark(t) and t not in (r"\quad", ".")]
    while rest:
        token = rest.pop()
        subscript = rest.pop() if rest and rest[-1].startswith("_") else ""
        if token in (r"\sum", r"\prod"):
            words.append("B:" + (token + subscript).replace(" ", ""))
            if rest[-1:] == ["^"]:
                rest.pop()
        elif token in (r"\min", r"\max") and subscript:
            argument = words[-1:] == [r"S:\arg"]
            words[len(words) - argument :] = ["M:" + "arg" * argument + token]
            words += ["{", subscript[2:-1], "}"]
        elif token == "^" and rest[-3:] in (["}", r"\top", "{"], ["}", r"\mathsf{T}", "{"]):
            del rest[-3:]
            words.append("TRANSPOSE")
        elif token in ("|", r"\|"):
            closes = bars[-1:] == [token] and words[-1] not in OPERATORS | {"(", "{"}
            bars = bars[:-1] if closes else [*bars, token]
            words.append(("CLOSE" if closes else "OPEN") + token)
            if subscript not in ("", "_{2}"):
                raise EquationError(f"Bind the norm with the subscript {subscript} whole.")
        elif token == ")" and subscript == "_{+}":
            words += [")", "POSITIVE"]
        elif token in FUNCTIONS or token in functions:
            words.append("F:" + token + subscript.replace(" ", ""))
        elif token == "/" and rest[-1:] == [r"\sum"]:
            words.append("//")  # a ratio of sums: the first sum ends here
        elif token in (r"\mid", ";"):
            words.append(",")
        elif not subscript and (token in SYNTAX or re.match(r"[@\d]|\\begin|\\end", token)):
            words.append(token)
        else:
            words.append("S:" + (token + subscript).replace(" ", ""))
    try:
        return parse_words(" ".join(words))
    except UnexpectedInput as error:
        unbound = ", ".join(word[2:] for word in words if word.startswith("S:")) or "none"
        raise EquationError(
            f"Cannot read `{' '.join(tokens)}` (unbound symbols: {unbound}). "
            "Bind the part that is not plain arithmetic whole."
        ) from error


parse_words = cache(PARSER.parse)


def tidy(value):
    """A scalar, or a matrix: a vector is a column."""
    value = np.asarray(value, dtype=float)
    if value.size == 1:
        return value.ravel()[0]
    return value[:, None] if value.ndim == 1 else value


def add(a, b):
    if np.shape(a) != np.shape(b):
        raise EquationError(f"Cannot add shapes {np.shape(a)} and {np.shape(b)}.")
    return a + b


def multiply(a, b):
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return a * b
    if a.shape[1] != b.shape[0]:
        raise EquationError(f"Cannot multiply shapes {a.shape} and {b.shape}.")
    return a @ b


def divide(a, b):
    if np.ndim(b):
        raise EquationError(f"Cannot divide by shape {b.shape}; rows need a subscript, as in x_i.")
    return a / b


def power(base, exponent):
    if np.ndim(base) == 0:
        return base**exponent
    if base.shape[0] != base.shape[1]:
        raise EquationError(f"No power of shape {base.shape}; rows need a subscript, as in x_i.")
    return np.real(linalg.fractional_matrix_power(base, exponent))


ARITHMETIC = {
    "add": add,
    "subtract": lambda a, b: add(a, -b),
    "negative": operator.neg,
    "interval": lambda a, b: [a - b, a + b],
    "divide": divide,
    "power": power,
    "transpose": np.transpose,
    "positive": lambda a: np.maximum(a, 0),
    "choose": special.comb,
    "root": lambda a: power(a, 0.5),
    "absolute": lambda a: np.linalg.det(a) if np.ndim(a) and len(a) == a.shape[1] else abs(a),
    "norm": np.linalg.norm,
}


def index_of(big):
    """The letter and the first value of a sum's index, as 1 or p+1; the value may be unstated."""
    match = re.fullmatch(r"B:\\\w+?(?:_\{([a-z])(?:=((?:@\d+\+)?\d))?\})?", big)
    if not match:
        raise EquationError(f"Cannot read the range of {big[2:]}; bind that sum whole.")
    return match[1] or "i", match[2]


class Evaluator:
    """`values` and `indices` give each token "@3" its value and the letters that index it."""

    def __init__(self, values, indices):
        self.values, self.indices = values, indices

    def free(self, node):
        """The length of each index that no sum inside the node uses up."""
        if not isinstance(node, Tree):
            name = str(node).removeprefix("F:")
            letters = self.indices.get(name)
            return dict(zip(letters, np.shape(self.values[name]), strict=False)) if letters else {}
        lengths = {}
        for child in node.children:
            for letter, length in self.free(child).items():
                if lengths.setdefault(letter, length) != length:
                    raise EquationError(f"Arrays indexed by {letter} differ in length.")
        if node.data == "big":
            lengths.pop(index_of(node.children[0])[0], None)
        return lengths

    def __call__(self, node, at):
        if node.data in ARITHMETIC:
            return tidy(ARITHMETIC[node.data](*(self(child, at) for child in node.children)))
        return tidy(getattr(self, node.data)(at, *node.children))

    def multiply(self, at, left, right):
        factors = [self(left, at)]
        while right.data == "multiply":
            left, right = right.children
            factors.append(self(left, at))
        # A row times a column becomes a scalar at once, wherever it stands.
        stack = []
        for factor in [*factors, self(right, at)]:
            while stack and (np.ndim(stack[-1]) == 0 or np.ndim(factor) == 0):
                factor = stack.pop() * factor
            stack.append(tidy(multiply(stack.pop(), factor)) if stack else factor)
        return stack[0]

    def number(self, at, token):
        return float(token)

    def value(self, at, token):
        return np.asarray(self.values[token])[tuple(at[letter] for letter in self.indices[token])]

    def symbol(self, at, token):
        if token[2:] not in CONSTANTS:
            raise EquationError(f"`{token[2:]}` is not bound.")
        return CONSTANTS[token[2:]]

    def call(self, at, token, *arguments):
        function = (FUNCTIONS | self.values).get(token[2:])
        if function is None:
            raise EquationError(f"`{token[2:]}` is not bound.")
        return function(*(np.squeeze(self(argument, at))[()] for argument in arguments))

    def condition(self, at, *chain):
        sides = [self(side, at) for side in chain[::2]]
        return all(ORDERS[r](a, b) for r, a, b in zip(chain[1::2], sides, sides[1:], strict=False))

    def cases(self, at, *cases):
        rows = [case.children for case in cases]
        met = [result for result, condition in rows if condition and self(condition, at)]
        met = met or [result for result, condition in rows if condition is None]
        if len(met) != 1:
            raise EquationError(f"That exactly one case applies is false: {len(met)} do.")
        return self(met[0], at)

    def matrix(self, at, *rows):
        return np.block([[np.atleast_2d(self(cell, at)) for cell in row.children] for row in rows])

    def big(self, at, token, last, body):
        letter, first = index_of(token)
        length = self.free(body).get(letter)
        if length is None:
            self(body, dict.fromkeys(self.free(body), 0))  # an unbound symbol is the likely cause
            raise EquationError(f"Nothing under {token[2:]} is an array indexed by {letter}.")
        all_rows = first is None if last is None else (last.children == ["S:n"] and first == "1")
        start = self(parse_words((first or "1").replace("+", " + ")), at)
        if not all_rows and (last is None or self(last, at | {letter: 0}) - start + 1 != length):
            raise EquationError(f"The limits of {token[2:]} do not span its {length} terms.")
        terms = [self(body, at | {letter: k}) for k in range(length)]
        return reduce(add if token.startswith(r"B:\sum") else multiply, terms)

    def best(self, at, token, *children):
        *unknowns, body = children
        starts = [np.atleast_1d(self.values[unknown]) for unknown in unknowns]
        cuts = np.cumsum([len(start) for start in starts])[:-1]
        sign = 1 if token.endswith("min") else -1

        def objective(point):
            trial = {
                occurrence: part
                for unknown, part in zip(unknowns, np.split(point, cuts), strict=True)
                for occurrence, value in self.values.items()
                if value is self.values[unknown]
            }
            return sign * Evaluator(self.values | trial, self.indices)(body, at)

        options = {"xatol": 1e-9, "fatol": 1e-12, "maxiter": 5000}
        found = optimize.minimize(objective, np.hstack(starts), (), "Nelder-Mead", options=options)
        return found.x if "arg" in token else sign * found.fun
