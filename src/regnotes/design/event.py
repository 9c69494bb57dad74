"""Which of a binary response's two labels is the event."""

import re
import unicodedata
from typing import TypeAlias

from regnotes.errors import RegnotesError
from regnotes.inputs.columns import Factor
from regnotes.inputs.names import level_name, listing
from regnotes.messages import say

Levels: TypeAlias = tuple[str, str]  # the non-event, then the event

YES = """yes y true t positive pos + o ○ ◯ ⭕ present success pass passed agree
    예 네 유 여 있음 있다 양성 참 그렇다 맞음 맞다 성공 찬성 有 是"""
NO = """no n false f negative neg - − x × ✕ ❌ absent none failure fail failed disagree
    아니오 아니요 아뇨 아니다 아님 무 부 없음 없다 음성 거짓 그렇지않다
    틀림 틀리다 실패 반대 無 否"""
NEGATIONS = ("no", "not", "non", "비", "미", "불")
_SAME = {"TRUE": "1", "FALSE": "0", "1": "TRUE", "0": "FALSE"}


def event_last(factor: Factor, name: str, event: object) -> Levels:
    """The two levels in order. One that does not occur, and has no name, is ""."""
    levels = factor.present()
    if len(levels) == 1 and len(factor.levels) == 2:
        levels = list(factor.levels)
    chosen = None if event is None else level_name(event)
    if chosen is not None and chosen not in levels and _SAME.get(chosen) in levels:
        chosen = _SAME[chosen]
    if len(levels) == 1:
        [only] = levels
        if only == chosen or (chosen is None and _word(only) in YES.split()):
            return "", only
        if _word(only) in NO.split():
            return only, chosen or ""
    if len(levels) != 2:
        fields = {"count": len(levels), "levels": listing(levels)}
        raise RegnotesError(say("design.two_values", name=name, **fields))
    first, second = levels
    if chosen is None:
        backwards = factor.order == "alphabetical" and _mean_yes_and_no(first, second)
    elif chosen in levels:
        backwards = chosen == first
    else:
        raise RegnotesError(say("design.no_event", event=event, name=name, levels=listing(levels)))
    return (second, first) if backwards else (first, second)


def _mean_yes_and_no(first: str, second: str) -> bool:
    yes, no = _word(first), _word(second)
    negated = re.sub("[-_]", "", no) in (prefix + re.sub("[-_]", "", yes) for prefix in NEGATIONS)
    return negated or (yes in YES.split() and no in NO.split())


def _word(label: str) -> str:
    """A label without its case, spaces, or a questionnaire's number, as in "1. Yes"."""
    text = unicodedata.normalize("NFKC", label).casefold()
    return re.sub(r"^\W*\d+[\s.):=_-]*|\s|[.!]$", "", text)
