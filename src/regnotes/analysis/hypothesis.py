"""Tests of linear hypotheses about the coefficients, written as text."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from regnotes.analysis.reference import referred, wald_remarks, with_errors
from regnotes.arrays import Array
from regnotes.errors import FormulaError, RegnotesError, check_choice
from regnotes.formula.nodes import Node
from regnotes.formula.parse import MAX_LENGTH, parse_expression
from regnotes.inputs.names import suggestion
from regnotes.messages import say
from regnotes.models.inference import Inference
from regnotes.tables.results import Remark, result_series

_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def linear_hypothesis(
    fit: Inference, *hypotheses: str, test: str | None = None
) -> "pd.Series[float]":
    """Test equations about the coefficients, all at once, with the fit's standard errors.

    The result has the `statistic`, its `df` (the number of equations) and the `pvalue`. This is
    Wald's test. For `lm` with classical errors it equals the F test against the restricted model.

    Args:
        fit: The fit whose coefficients are tested.
        *hypotheses: Equations such as `"x1 = x2"` or `"(Intercept) + 2 * groupB = 5"`, with the
            names that `coef` has. A side with no `=` is set to zero. Where a name itself holds a
            `-` or a `+`, put spaces around the operators.
        test: `"F"`, the default for `lm`, or `"Chisq"`, the default for `glm`.

    >>> import regnotes as rn
    >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
    >>> rn.linear_hypothesis(fit, "water_temp = 2 * air_flow", "acid_conc = 0").round(3).to_dict()
    {'statistic': 0.477, 'df': 2.0, 'pvalue': 0.629}
    """
    fit = with_errors(fit, "linear_hypothesis")
    has_f = fit._df_test < np.inf
    check_choice("test", test, ("F", "Chisq", None) if has_f else ("Chisq", None))
    test = test or ("F" if has_f and fit.model != "glm" else "Chisq")
    if not hypotheses or not all(isinstance(text, str) for text in hypotheses):
        raise RegnotesError(say("hypothesis.text"))
    spellings = {name: _spelling(name) for name in fit._coef_names}
    rows = np.array([row for text in hypotheses for row in _equations(text, spellings)])
    _check_distinct(rows)
    wald = fit._wald(rows[:, :-1], -rows[:, -1])
    result = referred(wald, len(rows), test, fit._df_test)
    stated: Remark = "hypothesis.null", {"text": "; ".join(hypotheses)}
    return result_series(
        {
            "statistic": float(result["statistic"]),
            "df": len(rows),
            "pvalue": float(result["pvalue"]),
        },
        [stated, *wald_remarks(fit, test, wald)],
    )


def _spelling(name: str) -> re.Pattern[str]:
    """A name, with or without its spaces, and with any backticks that R would print."""
    letters = "`?".join(r"\s*" if each.isspace() else re.escape(each) for each in _squeezed(name))
    # A name that is a number needs its backticks.
    return re.compile(f"`{letters}`" if _NUMBER.fullmatch(name) else rf"`*{letters}`*(?![\w.:`])")


def _squeezed(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))


def _tokens(text: str, spellings: dict[str, re.Pattern[str]]) -> Iterator[str]:
    """Numbers, operators and, for coefficient j, the name bj. The longest name wins."""
    rest, after_number = _squeezed(text), False
    while rest := rest.lstrip():
        names = [
            (found.end(), found[0].replace("`", "") == name, j)
            for j, (name, spelling) in enumerate(spellings.items())
            if (found := spelling.match(rest))
        ]
        number = None if names else _NUMBER.match(rest)
        if names:
            end, _, j = max(names)
            yield f"* b{j}" if after_number else f"b{j}"
        elif number or rest[0] in "+-−*/()=,":
            end = number.end() if number else 2 if rest.startswith("==") else 1
            yield number[0] if number else rest[0].replace("−", "-")
        elif word := re.match(r"[\w`][^-+*/=]*", rest):
            problem = say("hypothesis.no_name", name=word[0].strip()[:100])
            raise RegnotesError(f"{problem} {suggestion(word[0].strip(), spellings)}")
        else:
            raise RegnotesError(say("hypothesis.unreadable", text=text[:200]))
        rest, after_number = rest[end:], number is not None


def _equations(text: str, spellings: dict[str, re.Pattern[str]]) -> Iterator[Array]:
    """For each equation, a and c in a'β + c = 0."""
    if len(text) > MAX_LENGTH:
        raise RegnotesError(say("hypothesis.too_long", limit=MAX_LENGTH))
    for equation in " ".join(_tokens(text, spellings)).split(","):
        sides = equation.split("=") if "=" in equation else [equation, "0"]
        try:
            with np.errstate(all="ignore"):
                values = [_linear(parse_expression(side), len(spellings)) for side in sides]
                rows = [left - right for left, right in pairwise(values)]
        except FormulaError:
            raise RegnotesError(say("hypothesis.unreadable", text=text[:200])) from None
        if not np.isfinite(rows).all():
            raise RegnotesError(say("hypothesis.unreadable", text=text[:200]))
        yield from rows


def _linear(node: Node, p: int) -> Array:
    """The multiple of each coefficient, then the constant. NaN if the expression is not linear."""
    total = np.zeros(p + 1)
    if node.kind == "name":
        total[int(node.text[1:])] = 1
    elif node.kind == "constant":
        total[-1] = node.value
    elif node.kind == "call":
        total[:] = np.nan
    else:
        total = _linear(node.args[0], p) * (-1 if node.value == "-" else 1)
        for operator, arg in zip(node.words, node.args[1:], strict=True):
            total = _combine(total, operator, _linear(arg, p))
    return total


def _combine(left: Array, operator: str, right: Array) -> Array:
    if operator in "+-":
        return left + right if operator == "+" else left - right
    if not right[:-1].any():
        return np.asarray(left * right[-1] if operator == "*" else left / right[-1])
    return right * (left[-1] if operator == "*" and not left[:-1].any() else np.nan)


def _check_distinct(rows: Array) -> None:
    def rank(matrix: Array) -> int:
        for axis in 0, 1:  # so that a large multiple hides no small one
            sizes = np.abs(matrix).max(axis=axis, keepdims=True)
            matrix = matrix / np.where(sizes > 0, sizes, 1)
        return int(np.linalg.matrix_rank(matrix, tol=1e-12))

    if (found := rank(rows[:, :-1])) < len(rows):
        key = "hypothesis.contradictory" if rank(rows) > found else "hypothesis.redundant"
        raise RegnotesError(say(key))
