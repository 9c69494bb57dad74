"""Coefficients as a paper's readers need them named, with no formula to look at."""

from collections.abc import Collection

from regnotes.design.matrix import Encoding
from regnotes.design.record import Design
from regnotes.messages import say


def coefficient_labels(design: Design) -> dict[str, str]:
    """By their names in `coef`: "sexmale:age" is "sex: male × age"."""
    labels = {"(Intercept)": say("compare.intercept")}
    if encoding := design.encoding:
        for name, pieces in zip(encoding.names, encoding.products, strict=True):
            if pieces:
                labels[name] = " × ".join(_label(encoding, *piece) for piece in pieces)
    return labels | {
        f"{outcome}:{name}": f"[{outcome}] {label}"
        for outcome in design.categories
        for name, label in labels.items()
    }


def baselines(design: Design, hidden: Collection[str]) -> list[str]:
    """The level that each category's rows are compared with, as in "sex = female"."""
    if (encoding := design.encoding) is None:
        return []
    shown = (j for term, columns in design.terms.items() if term not in hidden for j in columns)
    pieces = {piece for j in shown for piece in encoding.products[j]}
    compared = {i for i, _ in pieces if (i, 0) not in pieces}
    return [
        f"{encoding.variables[i].text} = {levels[0]}"
        for i, levels in enumerate(encoding.levels)
        if levels and i in compared
    ]


def _label(encoding: Encoding, variable: int, k: int) -> str:
    name, levels = encoding.variables[variable].text, encoding.levels[variable]
    if levels:
        return f"{name}: {levels[k]}"
    has_several_columns = any((variable, 1) in pieces for pieces in encoding.products)
    return f"{name}{k + 1}" if has_several_columns else name
