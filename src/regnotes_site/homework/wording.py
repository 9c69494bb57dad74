"""How the titles, totals and notes of a class list are worded."""

import re

# What no person is called. 이상, 김총명, Larry Page and Sum Lee are people.
NOTE = re.compile(
    r"""
    \d\ ?명(?![가-힣]) | ^\W*총\W*\d | 이하\ ?여백 | ^\W*※ | ^\W*(계|끝|평균|인원|전체)[\W\d]*$
    | \b([합총소누]계|총합계?|총원|(총|수강|전체)\ ?인원|총?(학생|수강생)\ ?수)(?![가-힣])
    | \b(수강생?|수강자|학생)?(명단|명렬표|출석부)\W*(\(.*\))?$
    | ^\W*(담당\ ?교[수원]|교?과목명?|강좌명|(출력|작성|인쇄)\ ?일[시자]?)\b
    | \b(sub)?totals?\b | \d\ (students?|participants|records|rows)\b | \bpage\ \d
    | ^\W*(count|sum|mean|(overall\ |class\ )?average|points\ possible|end\ of\ \w+)[\W\d]*$
    | \b(class\ list|roster|number\ of\ students)\b | ^(instructor|course|printed|generated)\b
    | ^[-=_*.\ ]+$
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What a note is likely to hold, and a name hardly ever.
HINT = re.compile(
    r"""
    [:：] | ^[*\#\[] | 니다 | ^\W*(이상|비고)\W*$
    | \d\ ?[-./년]\ ?\d\d?(?!\d) | \b(19|20)\d\d\b(?!-\d{3})  # a date, unlike 2027-12345
    | \d학[기년] | 학[과부]\b | \b(강의|조교|인원)\b
    | 명단|수강|출석|대학|분반|교수|과목|회귀|분석|통계|합계|평균|페이지
    | \b(class|course|section|semester|students|list|university|department|professor|notes?)\b
    | regression|statistics
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_note(text: str) -> bool:
    return bool(NOTE.search(_closed_up(text)))


def may_be_note(text: str) -> bool:
    # A remark after a name, as in 김철수(통계학과), tells namesakes apart.
    return bool(HINT.search(_closed_up(re.sub(r"(?<=.)\(.*\)", "", text))))


def _closed_up(text: str) -> str:
    """A form spaces a word out to fill its cell: 합 계."""
    return re.sub(r"(?<=\b[가-힣]) (?=[가-힣]\b)", "", text)
