"""How numbers are rounded for print."""

import math
from collections.abc import Iterable


def number(value: float) -> str:
    """Four significant digits.

    >>> number(2.23854), number(4640.3), number(3e-9)
    ('2.239', '4640', '3.000e-09')
    """
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else f"{value}".title()
    if value == 0 or 1e-4 <= abs(value) < 1e9:
        return f"{value + 0.0:.{_decimals(value)}f}"
    return f"{value:.3e}"


def column(numbers: Iterable[float]) -> list[str]:
    """Numbers to four digits or more, with their points in line if that keeps them short."""
    values = list(numbers)
    decimals = max((_decimals(value) for value in values if math.isfinite(value)), default=0)
    texts = [f"{v + 0.0:.{decimals}f}" if math.isfinite(v) else number(v) for v in values]
    return texts if all(len(text) <= 10 for text in texts) else [*map(number, values)]


def beside_errors(numbers: Iterable[float], errors: Iterable[float]) -> list[str]:
    """Numbers to the decimals that give the smallest standard error two digits, and at least 4."""
    sizes = [_decimals(se) - 2 for se in errors if math.isfinite(se)]
    if (decimals := max([4, *sizes])) > 8:
        return column(numbers)
    return [f"{round(value, decimals) + 0.0:.{decimals}f}" for value in numbers]


def ratio(value: float) -> str:
    """An odds ratio or the like: four digits, or enough to show how it differs from 1."""
    if not 1e-4 <= value < 1e9:
        return "<0.0001" if value < 1e-4 else number(value)
    return f"{value:.{max(_decimals(value), min(_decimals(value - 1) - 2, 8))}f}"


def statistic(value: float) -> str:
    """Two decimals."""
    return f"{round(value, 2) + 0.0:.2f}" if abs(value) < 1e5 else number(value)


def share(value: float) -> str:
    """Four decimals."""
    return "NaN" if math.isnan(value) else f"{value:.4f}"


def pvalue(p: float) -> str:
    """Four decimals, and never zero."""
    return "<0.0001" if p < 1e-4 else share(p)


def _decimals(value: float) -> int:
    return max(0, 3 - math.floor(math.log10(abs(value)))) if value else 0
