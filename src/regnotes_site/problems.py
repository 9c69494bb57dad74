"""What a chapter's problems.py imports, to write problems with fresh numbers.

A generator is a function that takes a NumPy random generator and returns `locals()`.
"""

import math
from dataclasses import dataclass
from typing import Any

# In units of an answer's last digit. Any nearer to a half, and careful students could round apart.
ROUNDING_MARGIN = 0.1

Variant = dict[str, Any]  # a generator's variables after one draw


class Unsuitable(Exception):
    """This draw would make a poor problem, so another is made."""


def require(condition: object, otherwise: str = "a condition of require() fails") -> None:
    """Throw the draw away unless the condition holds."""
    if not condition:
        raise Unsuitable(otherwise)


class Answer:
    """A number to be typed to `digits` decimals. Each keyword is the result of a usual slip."""

    def __init__(self, value: float, digits: int = -1, /, **slips: float) -> None:
        if digits not in range(7):
            raise ValueError("give 0 to 6 decimals, without a keyword, as in Answer(slope, 2)")
        self.value, self.digits = float(value), digits
        self.slips = {name: float(slip) for name, slip in slips.items()}
        numbers = [self.value, *self.slips.values()]
        require(all(map(math.isfinite, numbers)), "an answer or a slip is not finite")
        units = abs(self.value) * 10**digits
        require(abs(units % 1 - 0.5) >= ROUNDING_MARGIN, "an answer is too near a rounding tie")
        require(units > 0.5 or units < 1e-9, "an answer rounds to zero")
        for name, slip in self.slips.items():
            apart = abs(slip - self.value) * 10**digits
            require(apart > 0.999, f"the slip {name!r} gives the right answer")

    def __str__(self) -> str:
        return f"{self.value:z.{self.digits}f}"


@dataclass(frozen=True)
class Choice:
    """A question with options, of which the one named `value` is right."""

    value: str

    def __post_init__(self) -> None:
        if not isinstance(self.value, str):
            raise TypeError('a Choice takes the right option\'s name, as in Choice("reject")')

    def __str__(self) -> str:
        return self.value
