r"""Test each numbered equation by evaluating the TeX that the page prints.

For `\label{eq-slope}` in docs/linear/least-squares/index.en.md, write in
tests/math/test_least_squares.py:

    from tests.math.printed import line_data

    def test_eq_slope(eq):
        x, y = line_data()
        slope = np.polyfit(x, y, 1)[0]  # by another route than the printed formula
        eq.holds({r"\hat\beta_1": slope, "x_i": x, "y_i": y,
                  r"\bar x": x.mean(), r"\bar y": y.mean()})

test_printed.py has thirty worked examples.

Binding
    A key is any TeX fragment: `\sigma^2`, `\operatorname{Var}(\hat\beta_1)`, `P(Y_i=1\mid x_i)`,
    `\frac{\partial\ell}{\partial\beta}`. The longest match wins; spacing, redundant braces and
    the shape or size of brackets do not matter. What is inside a key is NOT checked, so bind
    names, and leave the algebra to be evaluated. Bind whole anything that holds \dots.
    - A vector is a column. An array whose key has i, j, k, t or g in a subscript is indexed by
      it: `"x_i": X` makes x_i the column vector of row i, `"h_{ii}"` takes a vector, `"x_{ij}"`
      a matrix, and `"y_{t-1}"` the shifted series. An index outside any sum is checked for
      every value. `Whole(array)` turns indexing off.
    - A callable is applied to what follows: `r"\rho_\tau": loss`, `"f": density` for f(y\mid x).
    - The left of \sim takes a `Law`: `Law("N", mean, variance)`, `Law("Bernoulli", p)`,
      `Law("t", n - 2)`, `Law("chi", df)`, `Law("F", q, n - p)`. In `T = ... \sim t_{n-2}`, bind T
      to `Law("t", n - 2, value=statistic)`. Where the left is algebra, bind its parts and pass
      that Law as `equals`.

Evaluated for you
    + - / \cdot \times, products, \frac, \binom, powers, \sqrt, e, \pi, \exp, \log, \min(a, b),
    \max, \det, tr, sign, logit, logistic, |a|, \lVert a\rVert, ^\top, ^{-1}, pmatrix, bmatrix,
    cases (exactly one must apply: try their borders), indicators `\mathbf{1}\{u<0\}`, (a)_+,
    `a \pm b` (the vector [a - b, a + b]), and \sum and \prod, which reach to the next + or - and
    whose limits are checked. a/bc is a/(bc).
    `\arg\min_{b_0,b_1}` and `\min_\beta` search from the values bound to their unknowns.
    Every link of every chain of = \approx \le \ge < > \ne \propto \sim is checked. Commas, \quad,
    \iff and rows separate statements; a row may continue a chain or a sum. Unbound \text{...},
    `i=1,\dots,n` and punctuation are passed over.

Options of `holds`
    rtol=1e-6      the relative tolerance of =
    approx=0.05    the relative tolerance of \approx, which has no default
    equals=value   what an expression printed with no relation must equal
    remarks=[tex]  fragments that claim nothing, such as `(j=0,1)`
    idle=[key]     keys that the equation truly does not depend on at some place (see below)

`eq.fails(bindings)` shows what the equation rules out, such as a line that is not the best.

Refused
    An unused key; a key that is a sum, such as `n-p`, or a Law's that is a fraction; two sides
    bound to one object; a test that never calls `holds`; a \le or \ge that none of its calls makes
    an equality, since a looser bound would pass too; a 0 that is merely small; and blind data.
    After a link passes, each occurrence of each bound value is disturbed in turn, and the link
    must then fail: a mean of 0, or a case never taken, would hide a misprint. Inequalities,
    searches and links to a bare 0 are exempt. Where a step's terms are all 0, check it again on
    data where they are not, with the later steps as `remarks`.

Helpers (see helpers.py): line_data, matrix_data, binary_data, least_squares, logistic_mle,
minimum, gradient, hessian, linear_covariance.
"""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from lark import Tree

from tests.math.evaluate import ORDERS, EquationError, Evaluator, parse, tidy
from tests.math.helpers import (
    binary_data,
    gradient,
    hessian,
    least_squares,
    line_data,
    linear_covariance,
    logistic_mle,
    matrix_data,
    minimum,
)
from tests.math.tokens import split, statements, tokenize, without_ranges

__all__ = [
    "Equation",
    "EquationError",
    "Law",
    "Whole",
    "binary_data",
    "gradient",
    "hessian",
    "least_squares",
    "line_data",
    "linear_covariance",
    "logistic_mle",
    "matrix_data",
    "minimum",
]

DOCS = Path(__file__).parents[2] / "docs"
DISPLAY = re.compile(r"^[ \t]*\$\$[ \t]*\n(.*?)^[ \t]*\$\$[ \t]*$", re.M | re.S)
LABEL = re.compile(r"\\label\{(eq-[^}]*)\}")
ZERO = 1e-6  # what counts as a printed 0: numerical derivatives are no better
ROUNDING = 1e-12


def pages(docs=DOCS):
    """Each English page, by the name of the test module that answers for it."""
    found = {}
    for page in sorted(docs.rglob("*.en.md")):
        slug = page.parent.name if page.name == "index.en.md" else page.name.removesuffix(".en.md")
        found.setdefault("test_" + slug.replace("-", "_"), []).append(page)
    return found


def equations(paths):
    """The TeX of each numbered equation on these pages, by the name of its test function."""
    found = {}
    for path in paths:
        text = path.read_text(encoding="utf-8")
        for label in LABEL.findall(text):
            name = "test_" + label.replace("-", "_")
            displays = [tex for tex in DISPLAY.findall(text) if LABEL.findall(tex) == [label]]
            if len(displays) != 1 or name in found:
                raise EquationError(f"{path}: {label} must be the one label of one $$ display.")
            found[name] = displays[0]
    return found


class Whole:
    """An array that the subscript of its key does not index."""

    def __init__(self, value):
        self.value = value


class Law:
    """A distribution, and the observed value where the same symbol also stands in an equality."""

    def __init__(self, family, *parameters, value=np.nan):
        self.family, self.parameters, self.value = family, parameters, value


class Equation:
    def __init__(self, tex):
        self.tex, self.evaluated = tex, False
        self.attained = {}  # for each \le and \ge, whether some call made it an equality

    def holds(self, bindings, *, rtol=1e-6, approx=None, equals=None, remarks=(), idle=()):
        self.evaluated = True
        check = Check(bindings, rtol, approx, idle)
        try:
            with np.errstate(all="ignore"):
                check.equation(self.tex, remarks, equals)
        except EquationError as error:
            message = re.sub(r"@\d+", lambda m: check.keys[m[0]], str(error))
            raise EquationError(f"{message}\nin\n{self.tex}") from None
        for link, attained in check.attained.items():
            link = re.sub(r"@\d+", lambda m: check.keys[m[0]], link)
            self.attained[link] = attained or self.attained.get(link, False)

    def fails(self, bindings, **options):
        with pytest.raises(EquationError, match="is false"):
            Equation(self.tex).holds(bindings, idle=bindings, **options)

    def finish(self):
        """What can be judged only after a test's last call."""
        if not self.evaluated:
            raise EquationError("The test takes `eq` but never calls eq.holds().")
        for link in (link for link, attained in self.attained.items() if not attained):
            raise EquationError(f"`{link}` is never an equality. Add data that attain the bound.")


def comparable(tokens):
    r"""\text{SSE} and \mathrm{SSE} print alike."""
    return [token.replace(r"\text{", r"\mathrm{") for token in tokens]


def index_letters(tokens, value):
    summed = {b[2] for a, b in itertools.pairwise(tokens) if a in (r"\sum", r"\prod") and b[2:]}
    words = [w for t in tokens for s in re.findall(r"_\{(.*)\}", t) for w in s.split()]
    letters = [w for w in dict.fromkeys(words) if w in set("ijktg") - summed]
    return letters[: np.ndim(value)]


class Check:
    """One call of `holds`. Each occurrence of a key becomes its own token: @0, @1, ..."""

    def __init__(self, bindings, rtol, approx, idle):
        self.bindings, self.rtol, self.approx, self.idle = bindings, rtol, approx, idle
        self.fragments = {key: comparable(tokenize(key)) for key in bindings}
        self.keys, self.values, self.indices, self.arrays = {}, {}, {}, {}
        self.attained = {}
        for key, fragment in self.fragments.items():
            if len(split(fragment, {"+", "-"}.__contains__)) > 1 and type(bindings[key]) is not Law:
                raise EquationError(f"Bind the terms of `{key}`, or missing brackets go unseen.")
            if fragment[0] == r"\frac" and type(bindings[key]) is Law:
                raise EquationError(f"Bind the parts of `{key}`, and pass its Law as equals=.")

    def occurrence(self, key):
        token, bound = f"@{len(self.keys)}", self.bindings[key]
        value = bound.value if isinstance(bound, Law | Whole) else bound
        self.keys[token] = key
        array = value if callable(value) else np.array(value, dtype=float)
        self.values[token] = self.arrays.setdefault(key, array)
        self.indices[token] = (
            [] if isinstance(bound, Whole) else index_letters(self.fragments[key], value)
        )
        return token

    def substitute(self, tokens):
        result, k, plain = [], 0, comparable(tokens)
        longest_first = sorted(self.fragments.items(), key=lambda item: -len(item[1]))
        while k < len(tokens):
            for key, fragment in longest_first:
                end = k + len(fragment)
                if plain[k:end] == fragment and not "".join(tokens[end : end + 1]).startswith("_"):
                    result.append(self.occurrence(key))
                    k = end
                    break
            else:
                token = tokens[k]
                if token.startswith("_") and result[-1:] in ([r"\min"], [r"\max"]):
                    token = "_{" + " ".join(self.substitute(subscript(token))) + "}"
                elif result[-1:] == [r"\sum"] and "=" in token:
                    letter, equals, *first = subscript(token)
                    token = "_{" + " ".join([letter, equals, *self.substitute(first)]) + "}"
                result.append(token)
                k += 1
        return result

    def equation(self, tex, remarks, equals):
        tokens = without_ranges(tokenize(tex))
        for remark in remarks:
            text, fragment = ("\0" + "\0".join(t) + "\0" for t in (tokens, tokenize(remark)))
            if fragment not in text:
                raise EquationError(f"The remark `{remark}` is not printed.")
            tokens = text.replace(fragment, "\0").strip("\0").split("\0")
        chains = statements(self.substitute(tokens))
        if not chains:
            raise EquationError("Nothing is left to check.")
        for chain in chains:
            if isinstance(equals, Law):
                self.bindings = self.bindings | {"equals": equals}
                self.fragments["equals"] = tokenize("equals")
                chain.insert(1, ("=", [self.occurrence("equals")]))
            if len(chain) == 1:
                if equals is None:
                    raise EquationError(f"`{' '.join(chain[0][1])}` has no relation: pass equals=.")
                self.bindings = self.bindings | {"equals": equals}
                self.fragments["equals"] = tokenize("equals_i" if self.rows(chain) else "equals")
                chain.append(("=", [self.occurrence("equals")]))
            for k, (relation, side) in enumerate(chain[1:]):
                if relation == r"\sim":
                    self.law([earlier for _, earlier in chain[: k + 1]], side)
                else:
                    self.link(chain[k][1], relation, side)
        if unused := [key for key in self.bindings if key not in self.keys.values()]:
            raise EquationError("Bound but not printed: " + ", ".join(unused))

    def rows(self, chain):
        return Evaluator(self.values, self.indices).free(self.parse(chain[0][1]))

    def parse(self, tokens):
        return parse(tokens, {token for token, value in self.values.items() if callable(value)})

    def compute(self, trees, values, indices=None):
        """Each tree's values, stacked over every setting of the free indices."""
        evaluate = Evaluator(values, indices or self.indices)
        free = evaluate.free(Tree("sides", trees))
        settings = [dict(zip(free, at, strict=True)) for at in np.ndindex(*free.values())]
        return [np.array([evaluate(tree, at) for at in settings]) for tree in trees]

    def agree(self, a, relation, b):
        if not (np.isfinite(a).all() and np.isfinite(b).all()):
            return False
        if relation == "=" and any(side.ndim == 1 and not side.any() for side in (a, b)):
            return max(abs(a).max(), abs(b).max()) <= ZERO
        if a.shape != b.shape:
            return False
        if relation == r"\propto":
            return np.size(a) > 1 and self.agree(a, "=", b * abs(a).sum() / abs(b).sum())
        if relation in ("=", r"\approx"):
            rtol = self.rtol if relation == "=" else self.approx
            # Small entries of an array are judged on the scale of the rest.
            scale = np.maximum(abs(b), 0.1 * abs(b).max())
            return (abs(a - b) <= rtol * scale + ROUNDING * (abs(b).max() < ROUNDING)).all()
        slack = {r"\le": 1, r"\ge": -1, "<": -1, ">": 1}.get(relation, 0) * ROUNDING * (1 + abs(b))
        return ORDERS[relation](a, b + slack).all()

    def link(self, left, relation, right):
        text = " ".join([*left, relation, *right])
        if relation == r"\approx" and self.approx is None:
            raise EquationError(r"State the tolerance of \approx: approx=0.01, say.")
        if not left or not right:
            raise EquationError(rf"A side of `{text}` is empty. Is a \text{{...}} unbound?")
        both = [self.bindings[self.keys[t]] for t in left + right if t in self.keys]
        if len(left + right) == len(both) == 2 and both[0] is both[1]:
            raise EquationError(f"`{text}` is vacuous: both sides are bound to one object.")
        trees = [self.parse(left), self.parse(right)]
        a, b = self.compute(trees, self.values)
        if not self.agree(a, relation, b):
            raise EquationError(
                f"`{text}` is false.\nleft {a.shape[1:]}: {a.squeeze()}\n"
                f"right {b.shape[1:]}: {b.squeeze()}"
            )
        if relation in (r"\le", r"\ge"):
            self.attained[text] = np.isclose(a, b, self.rtol, ROUNDING).any()
        exempt = any(side in (["0"], [r"\mathbf{0}"]) for side in (left, right))
        if exempt and relation == "=" and not self.cancels(trees, a - b):
            raise EquationError(f"`{text}` is false: it is small, but nothing in it cancels.")
        exempt |= any(any(tree.find_data("best")) for tree in trees)
        if relation in ("=", r"\approx") and not exempt:
            for token in left + right:
                if token in self.keys and not self.matters(token, trees, relation):
                    raise EquationError(
                        f"`{text}` still holds when one `{token}` in it is wrong. Choose less "
                        "special data, or list it in idle= if it truly drops out."
                    )

    def cancels(self, trees, difference):
        """Whether a 0 is far smaller than what nearby values give, as a small product is not."""
        rng = np.random.default_rng(0)
        nearby = {
            token: value if callable(value) else value * rng.uniform(0.8, 1.2, value.shape)
            for token, value in self.values.items()
        }
        return abs(difference).max() <= 1e-4 * abs(np.subtract(*self.compute(trees, nearby))).max()

    def matters(self, token, trees, relation):
        value = self.values[token]
        if callable(value) or self.keys[token] in self.idle:
            return True
        indices = self.indices
        rows = [self.values[t] for t, letters in indices.items() if letters[:1] == ["i"]]
        if rows and value.ndim == 0:
            # Row by row, because any constant would do for one mean in a sum of centred products.
            value, indices = np.full(len(rows[0]), value), indices | {token: ["i"]}
        noise = np.random.default_rng(0).uniform(0.5, 1.5, value.shape)
        for factor in (1.7, -3, 30):
            try:
                wrong = {token: (value + 0.1) * factor * noise}
                a, b = self.compute(trees, self.values | wrong, indices)
            except (EquationError, ValueError):
                return True
            if not self.agree(a, relation, b):
                return True
        return False

    def law(self, earlier, side):
        bound = [
            self.bindings[self.keys[s[0]]] for s in earlier if s[1:] == [] and s[0] in self.keys
        ]
        law = next((value for value in bound if isinstance(value, Law)), None)
        if law is None:
            raise EquationError(r"Bind the whole left side of \sim to a Law.")
        name, *rest = side
        if rest and rest[0].startswith("_") and rest[1:2] != ["("]:
            inside, rest = self.substitute(subscript(rest[0])), rest[1:]
        elif "(" in rest and rest[-1] == ")":
            inside, rest = rest[rest.index("(") + 1 : -1], rest[: rest.index("(")]
            rest = [token for token in rest if not token.startswith("_")]
        else:
            raise EquationError(f"`{' '.join(side)}` is not a family with its parameters.")
        family = re.findall(r"[A-Za-z]+", self.keys.get(name, name))[-1]
        if family != law.family or rest != (["^", "{", "2", "}"] if family == "chi" else []):
            raise EquationError(f"`{' '.join(side)}` is not of the family {law.family}.")
        printed = [part for _, part in split(inside, ",".__eq__)]
        if len(printed) != len(law.parameters):
            raise EquationError(f"{family} is printed with {len(printed)} parameters.")
        for part, expected in zip(printed, law.parameters, strict=True):
            [values] = self.compute([self.parse(part)], self.values)
            a, b = tidy(values.squeeze()), tidy(expected)
            a, b = np.broadcast_arrays(a, b) if np.ndim(a) == 0 or np.ndim(b) == 0 else (a, b)
            if not self.agree(np.ravel(a), "=", np.ravel(b)):
                raise EquationError(f"The parameter `{' '.join(part)}` is {a}, not {b}.")


def subscript(token):
    """The tokens inside a subscript."""
    return tokenize(token[2:-1])
