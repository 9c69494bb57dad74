"""Whether a page's two languages have the same sections, equations, cells and values."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

from regnotes_site.common.files import BookError, line_at
from regnotes_site.pages.outline import Source
from regnotes_site.pages.slides import split_at_headings

Items = list[tuple[str, int]]  # each with its line
PLACED = re.compile(r"(?:<<|<% *call) *((?:cell|figure|table|equation)\(.*?\)) *[>%]>", re.DOTALL)
SHOWN = re.compile(r"(?:<<|<% *call) *((?!ref\(|url_of\()\w+\(.*?\)) *[>%]>", re.DOTALL)
QUOTED = re.compile(r"<<(?!\s*(?:ref|cell|equation|url_of)\()(.*?)>>", re.DOTALL)


@lru_cache(maxsize=250)
def compare_languages(korean: Source, english: Source) -> list[BookError]:
    return list(_differences(korean, english))


def _differences(korean: Source, english: Source) -> Iterator[BookError]:
    """Sections, equations and cells match in order; a sentence may reorder its values."""
    pair = korean, english
    for kind, items in [
        ("slides", _slides) if korean.kind == "slides" else ("sections", _sections),
        ("display equations", _equations),
        ("cells", _cells),
    ]:
        for left, right in zip_longest(items(korean), items(english), fillvalue=("nothing", 0)):
            if left[0] != right[0]:
                (here, ours), (there, theirs) = sorted(
                    zip(pair, (left, right), strict=True), key=lambda side: not side[1][1]
                )
                where = there.path.name + (f":{theirs[1]}" if theirs[1] else "")
                cause = f"the languages differ in {kind}: {ours[0]} here, {theirs[0]} in {where}"
                yield BookError(here.path, ours[1], cause)
                break
    for here, there in (pair, pair[::-1]):
        theirs_quoted = _quoted(there)
        for value, line in _quoted(here).items():
            if value not in theirs_quoted:
                cause = f"the languages differ in quoted values: {there.path.name} lacks {value}"
                yield BookError(here.path, line, cause)


def _sections(source: Source) -> Items:
    return [(f"#{m.id}", m.line) for m in source.landmarks if m.kind in ("section", "exercise")]


def _slides(source: Source) -> Items:
    """Each slide, with the blocks that it shows."""
    items = []
    for number, (heading, text) in enumerate(split_at_headings(source.text), 2):
        shown = ", ".join("".join(call.split()).replace("'", '"') for call in SHOWN.findall(text))
        line = line_at(source.text, heading.start())
        items.append((f"slide {number} with {shown or 'lines alone'}", line))
    return items


def _equations(source: Source) -> Items:
    """Each display without its words, spacing and closing punctuation."""
    return [
        (
            re.sub(r"(?<=\\text\{)[^{}]*|\s+", "", m.text).rstrip(".,") + (m.id and f" #{m.id}"),
            m.line,
        )
        for m in source.landmarks
        if m.kind == "equation"
    ]


def _cells(source: Source) -> Items:
    alt = r"""\s*,\s*alt=(?:"[^"]*"|'[^']*')|\s+"""
    return [
        (re.sub(alt, "", call[1]), line_at(source.text, call.start()))
        for call in PLACED.finditer(source.text)
    ]


def _quoted(source: Source) -> dict[str, int]:
    found = QUOTED.finditer(source.text)
    return {"".join(tag[1].split()): line_at(source.text, tag.start()) for tag in found}
