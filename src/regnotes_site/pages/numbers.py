"""Computed numbers as they stand in a sentence, and the Korean particles that follow them."""

import math
import re
from typing import Any

from jinja2 import Undefined

from regnotes_site.problems import Answer

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
AFTER_CONSONANT = {"는": "은", "가": "이", "를": "을", "와": "과", "로": "으로", "였": "이었"}
AFTER_CONSONANT |= {form: f"이{form}" for form in ("라고", "라는", "라면", "나")}
AFTER_VOWEL = {consonant: vowel for vowel, consonant in AFTER_CONSONANT.items()}
PARTICLE = (
    r"였|이었|이?(?:라[고는면]|나)(?![가-힣])|"
    r"(?:[은는이가을를]|[과와](?=[는도의만]?(?![가-힣]))|으?로(?=(?:[는도서써의만]|부터)?(?![가-힣])))"
    r"(?:(?<=[과와로])|(?![가-힣]))"
)


class Number(str):
    """A number that has been given its digits."""

    rounded = False

    @property
    def tex(self) -> str:
        power = re.sub(
            "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+",
            lambda raised: (
                "^{" + raised[0].translate({v: k for k, v in SUPERSCRIPTS.items()}) + "}"
            ),
            self,
        )
        power = re.sub("^([+−])\u00a0", r"\1", power)  # TeX spaces a sign by itself
        return power.translate({0x2212: "-", ord(","): "{,}", ord("%"): r"\%", 0xD7: r"\times "})


def _finite(value: Any) -> float:
    if isinstance(value, Undefined):
        str(value)  # raises, with the name
    if isinstance(value, Answer):
        return value.value
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f"{value!r} is not a finite number")
    return value


def fixed(value: Any, digits: int = 0) -> Number:
    """`1234.5|f(1)` is 1,234.5; negative digits round to tens, hundreds and so on."""
    number = round(_finite(value), digits)
    shown = Number(f"{number:z,.{max(digits, 0)}f}".replace("-", "−"))
    shown.rounded = not math.isclose(number, _finite(value), abs_tol=1e-12)
    return shown


def percent(value: Any, digits: int = 0) -> Number:
    """`0.594|pct` is 59%."""
    return _around(fixed(100 * _finite(value), digits), "{}%")


def signed(value: Any, digits: int = 0) -> Number:
    """`$3 << b|signed(1) >> x$` is 3 + 1.5x or 3 − 1.5x."""
    number = fixed(abs(_finite(value)), digits)
    return _around(number, "−\u00a0{}" if _finite(value) < 0 else "+\u00a0{}")


def bracketed(value: Any, digits: int = 0) -> Number:
    """`$3 \\times << b|paren(1) >>$` is 3 × 1.5 or 3 × (−1.5)."""
    number = fixed(value, digits)
    return _around(number, "({})" if number.startswith("−") else "{}")


def _around(number: Number, form: str) -> Number:
    shown = Number(form.format(number))
    shown.rounded = number.rounded
    return shown


def scientific(value: Any, digits: int = 1) -> Number:
    """`0.00012|sci` is 1.2 × 10⁻⁴."""
    mantissa, exponent = f"{_finite(value):.{digits}e}".split("e")
    power = str(int(exponent)).translate(SUPERSCRIPTS)
    return Number(f"{mantissa.replace('-', '−')}\u00a0×\u00a010{power}")


def p_value(value: Any) -> Number:
    """`$p << value|p >>$` is p = 0.032 or p < 0.001: a p-value is never zero."""
    return Number("<\u00a00.001" if _finite(value) < 0.001 else f"=\u00a0{fixed(value, 3)}")


FILTERS = {"f": fixed, "pct": percent, "sci": scientific, "p": p_value}
FILTERS |= {"signed": signed, "paren": bracketed}
Digits = int | str  # decimal places, or the name of a filter such as "p" or "pct"


def format_table(rows: list[list[Any]], digits: Digits | list[Digits]) -> list[list[str]]:
    """Give digits to the floats: one choice for all, or a list with one for each float column."""
    columns = [j for j in range(len(rows[0])) if any(type(row[j]) is float for row in rows)]
    choices = digits if isinstance(digits, list) else [digits] * len(columns)
    if len(choices) != len(columns):
        raise ValueError(f"digits has {len(choices)} entries for {len(columns)} columns of floats")
    by_column = dict(zip(columns, choices, strict=True))
    return [[_entry(value, by_column.get(j, 0)) for j, value in enumerate(row)] for row in rows]


def _entry(value: Any, digits: Digits) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(digits, int):
        return fixed(value, digits)
    formatter: Any = FILTERS[digits]
    return Number(formatter(value).removeprefix("=\u00a0"))


def choose_particle(spoken: str, particle: str) -> str:
    """The form of the particle that follows a number or a Korean word, as read aloud."""
    last = spoken.rstrip(")")[-1:]
    if last in tuple("0123456789"):
        last = "영일이삼사오육칠팔구"[int(last)]  # 십, 백, 천 and 만 end in a consonant, like 영
    elif last == "%":
        last = "트"
    elif last and ord(last) in SUPERSCRIPTS.values():
        last = "승"
    if not "가" <= last <= "힣":
        return particle
    final = (ord(last) - ord("가")) % 28  # Unicode orders syllables by their final consonant
    vowel_form = AFTER_VOWEL.get(particle, particle)
    rieul = final == 8
    return (
        vowel_form if not final or (rieul and vowel_form == "로") else AFTER_CONSONANT[vowel_form]
    )
