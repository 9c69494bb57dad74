"""What the formula language refuses, its limits, and fuzzing."""

import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regnotes import formula as language
from regnotes.design.build import build_design
from regnotes.errors import RegnotesError
from regnotes.formula import grammar
from regnotes.formula.functions import FUNCTIONS
from regnotes.formula.parse import parse_formula

DATA = pd.DataFrame(
    {
        "y": [1.0, 0, 0, 1, 1, 0, 1, 0],
        "x": [0.0, -2, 3, 4, np.nan, 6, 7, 1e200],
        "z": [1, 2, 3, 5, 8, 13, 21, 34],
        "g": ["a", "b", "c", "a", "b", None, "a", "c"],
        "flag": [True, False] * 4,
        "a b": [3.0, 1, 4, 1, 5, 9, 2, 6],
        "a_b": [2.0, 7, 1, 8, 2, 8, 1, 8],
    }
)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ z^2", r"I\(z\^2\)"),
        ("y ~ 2 * z", r"inside I\(\)"),
        ("y ~ z > 3", r"inside I\(\)"),
        ("y ~ z + (1 | g)", "not a term"),
        ("y ~ z + y", "both sides"),
        ("y ~ 0", "no terms"),
        ("y ~ z +", "ends too soon"),
        ("y = z", "looks like"),
        ("~ z", "looks like"),
        ("y ~ a b", "backticks"),
        ("y ~ log('z')", "backticks"),
        ("y ~ Flag", "Did you mean 'flag'"),
        ("y ~ . - flga", "Did you mean 'flag'"),
        ("y ~ np.log(z)", "Did you mean 'log'"),
        ("y ~ C(g)", r"factor\(\)"),
        ("y ~ offset(z):g", "term by itself"),
        ("y ~ cut(z, c(1, 8, 40))", "holds 1, outside.*include.lowest"),
        ("y ~ cut(z, c(0, 8, 8, 40))", "all differ"),
        ("y ~ ns(z, knots = 99)", "strictly between"),
        ("y ~ bs(z, df = 2)", "from 3 to 100"),
        ("y ~ factor(g, labels = c('p', 'q'))", "each of the 3 levels"),
        ("y ~ ifelse(flag, z, 'z')", "both be numbers"),
        ("y ~ ifelse(flag, log(x), 0)", "undefined"),
        ("g ~ z", "rn.multinom"),
        ("ifelse(flag, 'yes', 'no') ~ z", 'family="binomial"'),
        ("y ~ log(g)", "'g' must be numeric"),
        ("y ~ log(z, 2, 3)", "too many"),
        ("y ~ sqrt(x)", r"sqrt\(x\).*position 1"),
        ("y ~ I(sqrt(x) > 1)", "undefined"),
        ("y ~ factor(sqrt(x))", "undefined"),
        ("y ~ I(1 / x)", "position 0"),
        ("y ~ x:I(x + 1)", "too large"),
        ("y ~ scale(z - z)", "undefined"),
        ("y ~ mean(z)", "single value"),
        ("y ~ poly(z, 8)", "distinct"),
        ("y ~ poly(z, 1.5)", "whole number"),
        ("y ~ log(poly(z, 2))", "by itself"),
        ("y ~ I(g == 'd')", "no level 'd'"),
        ("y ~ relevel(g, ref = 'd')", "no level 'd'"),
        ("y ~ relevel(factor(z), ref = 13)", 'ref = "13"'),
        ("y ~ factor(g, levels = c('a', 'b'))", "also holds 'c'"),
        ("cbind(y, z) ~ flag", "Only glm"),
    ],
)
def test_mistakes_are_explained(formula, message):
    with pytest.raises(RegnotesError, match=message):
        build_design(formula, DATA)


@pytest.mark.parametrize(
    "term", ["open('{}', 'w')", "I(z.to_csv('{}'))", "eval(\"open('{}', 'w')\")", "{{open('{}')}}"]
)
def test_python_is_not_run(term, tmp_path):
    with pytest.raises(RegnotesError):
        build_design("y ~ " + term.format(tmp_path / "made"), DATA)
    assert not list(tmp_path.iterdir())


def test_similar_names_stay_apart():
    design = build_design("y ~ `a b` + a_b", DATA)
    assert design.names[1:] == ("a b", "a_b")
    np.testing.assert_array_equal(design.x[:, 1:], DATA[["a b", "a_b"]])


def test_a_column_called_pi_wins_over_the_constant():
    data = DATA.assign(pi=DATA.z)
    np.testing.assert_array_equal(build_design("y ~ I(2 * pi)", data).x[:, 1], 2 * data.z)
    assert build_design("y ~ I(z * pi)", DATA).matrix({"z": 1, "pi": 5})[0, 1] == np.pi


def test_every_function_is_documented():
    assert [name for name in FUNCTIONS if f"`{name}" not in language.__doc__] == []


@pytest.mark.parametrize("term", ["I(x^{})", "poly(x, {}, raw = TRUE)"])
@pytest.mark.parametrize("exponent", [2, 3, 7, 10, 25])
def test_whole_powers_are_correctly_rounded(term, exponent):
    x = np.random.default_rng(exponent).uniform(-9, 9, 300)
    design = build_design("y ~ " + term.format(exponent), {"y": x, "x": x})
    assert design.x[:, -1].tolist() == [float(Fraction(value) ** exponent) for value in x]


WIDE = pd.DataFrame(np.ones((3, 1000))).add_prefix("v").assign(y=1.0)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ v0" + " + v0" * 2000, "10,000 characters"),
        ("y ~ " + "(" * 4000 + "v0" + ")" * 4000, "40 levels"),
        ("y ~ I(" + "-" * 5000 + "v0)", "40 levels"),
        ("y ~ I(v0" + "^1" * 3000 + ")", "40 levels"),
        ("y ~ " + "*".join(f"v{j}" for j in range(40)), "1,000 terms"),
        ("y ~ .^1000", "1,000 terms"),
        ("y ~ ." + "+." * 4000, "1,000 terms"),
        ("y ~ .", "1,000 columns"),
        ("y ~ poly(v0, 1e9, raw = TRUE)", "1 to 25"),
    ],
    ids=lambda text: text[:20],
)
def test_limits(formula, message):
    with pytest.raises(RegnotesError, match=message):
        build_design(formula, WIDE)


def test_a_long_sum_is_not_deep():
    formula = "y ~ " + " + ".join(WIDE.columns[:999])
    assert len(build_design(formula, WIDE).names) == 1000


def survives(formula, response="numeric"):
    """Whether the formula is accepted. If so its matrix is finite and can be made again."""
    try:
        design = build_design(formula, DATA, response=response)
    except RegnotesError:
        return False
    assert design.x.shape == (len(design.y), len(design.names)), formula
    assert np.isfinite(design.x).all() and np.isfinite(design.y).all(), formula
    np.testing.assert_allclose(design.matrix(DATA.loc[design.index]), design.x, err_msg=formula)
    return True


ATOMS = ["x", "z", "z", "g", "flag", "`a b`", ".", "pi", "0", "1", "2", "1e999", "'a'", "TRUE"]
OPERATORS = [*"++-*/:^<&|", "==", "%%", "%in%"]


def expression(rng, depth):
    kind = rng.randrange(6) if depth else 0
    if kind == 0:
        return rng.choice(ATOMS)
    first, second = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    if kind == 1:
        return rng.choice(["({})", "-{}", "(!{})"]).format(first)
    if kind <= 3:
        return f"{first} {rng.choice(OPERATORS)} {second}"
    rest = rng.choice(["", "", "", ", {}", ", {}, z", ", ref = {}", ", raw = {}", ", self = {}"])
    function = rng.choice([*FUNCTIONS, *list(FUNCTIONS)[-17:] * 2, "cbind"])
    return f"{function}({first}{rest.format(second)})"


def test_random_formulas_fail_only_with_our_error():
    rng, accepted = random.Random(0), 0
    for _ in range(3000):
        left = "y" if rng.random() < 0.8 else expression(rng, 2)
        right = expression(rng, rng.randint(1, 3))
        accepted += survives(f"{left} ~ {right}", rng.choice(["numeric", "binary"]))
    assert accepted > 300


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text() | st.text("xzg1.~+-*:^()`'%=, 키").map("y ~ {}".format))
def test_any_text_fails_only_with_our_error(text):
    survives(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(["a", "키", "x.1", "_b", "T", "TRUE", "1", "1e5", ".", ".x", "", "a b"]),
        min_size=2,
        max_size=4,
    ),
    st.sampled_from(["", " ", "\n", "\u3000"]),
    st.integers(1, 3),
)
def test_a_plain_sum_is_read_as_the_grammar_reads_it(names, space, left):
    text = "~".join(f"{space}+{space}".join(side) for side in (names[:left], names[left:])) + space
    try:
        expected = grammar.read(text, "formula")
    except RegnotesError:
        with pytest.raises(RegnotesError):
            parse_formula(text)
    else:
        assert parse_formula(text) == expected
