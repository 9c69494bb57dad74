"""Whether a passage has changed in one language alone, since the author last confirmed both."""

import shlex
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from regnotes_site.common.cache import digest
from regnotes_site.common.files import BookError, read_rows, shown_path
from regnotes_site.pages.outline import Source

RECORD = "translation.tsv"
COLUMNS = ["passage (format 1)", "ko", "en"]
VARIABLE = "TRANSLATED"  # in an example: {name: {"ko": text, "en": text}}, for text that it holds
COMMAND = "python -m regnotes_site.confirm"
NAMES = {"ko": "Korean", "en": "English"}


class Passage(NamedTuple):
    digest: str
    path: Path
    line: int


Pairs = dict[str, dict[str, Passage]]  # by name, then by language


def passages(sources: list[Source], example: Path, values: dict[str, Any]) -> Pairs:
    """A page's opening, sections and exercises, then the texts that its example declares."""
    pairs: Pairs = {}
    for source in [*sources, *(other for page in sources for other in page.companions)]:
        for name, passage in _sections(source):
            pairs.setdefault(name, {})[source.lang] = passage
    declared = values.get(VARIABLE)
    for name, texts in declared.items() if isinstance(declared, dict) else []:
        if isinstance(texts, dict) and texts.keys() == NAMES.keys():
            key = " ".join(str(name).split())
            pairs[key] = {lang: Passage(_digest(str(texts[lang])), example, 0) for lang in NAMES}
    return {name: pair for name, pair in pairs.items() if len(pair) == len(NAMES)}


def _sections(source: Source) -> Iterator[tuple[str, Passage]]:
    marks = [mark for mark in source.landmarks if mark.kind in ("section", "exercise") and mark.id]
    prefix = "" if source.kind == "index" else source.kind
    starts = [("top", 1), *((mark.id, mark.line) for mark in marks)]
    lines = source.text.split("\n")
    for (id, start), (_, end) in pairwise([*starts, ("", len(lines) + 1)]):
        text = " ".join(
            [source.description if prefix + id == "top" else "", *lines[start - 1 : end - 1]]
        )
        yield f"{prefix}#{' '.join(id.split())}", Passage(_digest(text), source.path, start)


@lru_cache(maxsize=10_000)
def _digest(text: str) -> str:
    """The same however the lines are wrapped."""
    return digest(text.split())[:12]


def compare(pairs: Pairs, record: Path) -> tuple[list[BookError], list[str]]:
    """The passages that changed in one language, and the names of those new or changed in both."""
    try:
        rows = read_rows(record, COLUMNS)
    except BookError as error:  # as after a conflict in Git
        cause = f"{error.cause}. If the languages agree, run: {confirm_command(record.parent)}"
        raise BookError(record, error.line, cause) from None
    confirmed = {name: {"ko": ko, "en": en} for _, (name, ko, en) in rows}
    one_sided, unconfirmed = [], []
    for name, pair in pairs.items():
        changed = [lang for lang in NAMES if pair[lang].digest != confirmed.get(name, {}).get(lang)]
        if len(changed) == len(NAMES):
            unconfirmed.append(name)
        elif changed:
            [lang], [other] = changed, NAMES.keys() - changed
            cause = (
                f"the {NAMES[lang]} of {name} has changed and the {NAMES[other]} has not. "
                f"When they agree, run: {confirm_command(record.parent)}"
            )
            one_sided.append(BookError(pair[other].path, pair[other].line, cause))
    return one_sided, unconfirmed


def confirm_command(folder: Path) -> str:
    return f"{COMMAND} {shlex.quote(shown_path(folder))}"


def record_text(pairs: Pairs) -> str:
    """A blank line between the rows lets Git merge changes to neighbouring passages."""
    rows = [[name, pair["ko"].digest, pair["en"].digest] for name, pair in pairs.items()]
    return "\n".join("\t".join(row) + "\n" for row in [COLUMNS, *rows])
