"""Filling a deck: each heading is a slide, and each function names one of the chapter's blocks."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regnotes_site.common.files import BookError, line_at, unknown
from regnotes_site.examples.cells import Result
from regnotes_site.examples.r_scripts import RCell
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import Block, Document, Filled
from regnotes_site.pages.functions import Body, PageFunctions
from regnotes_site.pages.outline import CODE, HEADING, Source

HEADINGS = re.compile(f"{CODE}|{HEADING}", re.MULTILINE)
SENTENCE_END = re.compile(r"(?<![A-Z]\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.?!])\s+(?![a-z])")
SUMMARY_POINTS = 3  # on one slide
Lines = Sequence[int] | None


class SlideFunctions(PageFunctions):
    """In a deck, these functions take no caption or body: they show what the chapter has."""

    def __init__(
        self,
        document: Document,
        book: Sequence[Source],
        results: dict[str, Result],
        r: dict[str, RCell],
        *,
        chapter: Document,
    ) -> None:
        super().__init__(document, book, results, r)
        _check_outline(self.source)
        self.chapter = chapter
        document.blocks += chapter.blocks  # first, so that the chapter's placeholders hold here

    def figure(self, name: str) -> Filled:  # type: ignore[override]
        return self._marked(blocks.Figure, self.page.landmark(f"fig-{name}").id)

    def table(self, name: str) -> Filled:  # type: ignore[override]
        return self._marked(blocks.Table, self.page.landmark(f"tab-{name}").id)

    def exercise(self, name: str) -> Filled:  # type: ignore[override]
        return self._marked(blocks.Exercise, self.page.landmark(f"ex-{name}").id)

    def equation(self, target: str, nth: int = 1) -> Filled:
        """A numbered equation by its label, or the nth unnumbered one of a section."""
        page, mark = self._find(target)
        if page is not self.page or not mark:
            return super().equation(target)
        if mark.kind == "equation":
            shown = (b for b in self.chapter.blocks if isinstance(b, blocks.Equation))
            return self.add(next(b for b in shown if b.anchor == mark.id and not b.repeated))
        found = [b for b in self._within(target) if isinstance(b, blocks.Equation) and not b.number]
        return self.add(_nth(found, nth, "unnumbered equation", target))

    def mistake(self, section: str, nth: int = 1, *, caller: Body | None = None) -> Filled:
        """A section's box, a sentence to a line. As a `call`, its title over the caller's lines."""
        return self._box("mistake", section, nth, caller)

    def note(self, section: str, nth: int = 1, *, caller: Body | None = None) -> Filled:
        return self._box("note", section, nth, caller)

    def question(self) -> Filled:
        """The chapter's opening, as far as the end of its first run of questions."""
        for paragraph in re.split(r"\n\s*\n", sections(self.chapter)[""][1]):
            sentences = SENTENCE_END.split(paragraph.strip())
            asks = "".join("?" if sentence.endswith("?") else "." for sentence in sentences)
            if run := re.search(r"\?+", asks):
                setting, asked = sentences[: run.start()], sentences[run.start() : run.end()]
                body = f"{' '.join(setting)}\n\n{' '.join(asked)}"
                return self.add(blocks.Box("question", "", body))
        raise LookupError("the chapter asks no question before its first section")

    def cell(self, name: str, language: str = "python") -> Filled:
        """A cell's code and output."""
        return self._cell(name, language, *self._texts(name, language))

    def code(self, name: str, lines: Lines = None, language: str = "python") -> Filled:  # type: ignore[override]
        return self._cell(name, language, _cut(self._texts(name, language)[0], lines), None)

    def output(self, name: str, lines: Lines = None, language: str = "python") -> Filled:
        printed = self._texts(name, language)[1]
        if not printed and not self._result(name).displayed:
            raise LookupError(f"the cell {name!r} prints nothing")
        return self._cell(name, language, "", _cut(printed, lines))

    def _texts(self, name: str, language: str) -> tuple[str, str]:
        result = self._result(name)
        if language == "python":
            return result.cell.source, result.output
        if language != "r":
            raise ValueError('language is "python" or "r"')
        if name not in self.r:
            raise LookupError(unknown("cell of example.R", name, self.r))
        return self.r[name].source, self.r[name].output

    def _cell(self, name: str, language: str, code: str, output: str | None) -> Filled:
        """A Cell that holds only what the slide shows. Its `r` is set if that is in R."""
        result, r = self._result(name), self.r[name] if language == "r" else None
        if code and not r and result.untranslated:
            raise LookupError(f"in a comment of the cell {name!r}: {result.untranslated}")
        displayed = [] if r or output is None else result.displayed
        shown = Result(replace(result.cell, source=code), output or "", displayed)
        return self.add(blocks.Cell(shown, r))

    def _marked(self, kind: Any, id: str) -> Filled:
        of_kind: list[Any] = [block for block in self.chapter.blocks if type(block) is kind]
        return self.add(next(block for block in of_kind if block.mark.id == id))

    def _box(self, kind: str, section: str, nth: int, caller: Body | None) -> Filled:
        found = [b for b in self._within(section) if isinstance(b, blocks.Box) and b.kind == kind]
        box = _nth(found, nth, f"{kind} box", section)
        body = self._body(caller) if caller else SENTENCE_END.sub("\n\n", box.body)
        return self.add(replace(box, body=body))

    def _within(self, section: str) -> list[Block]:
        """The blocks from a heading to the next, with those inside its folds and boxes."""
        texts = {f"#{id or 'top'}": text for id, (_, text) in sections(self.chapter).items()}
        if section not in texts:
            raise LookupError(unknown("section", section, texts) + f" ({', '.join(texts)})")
        found: list[Block] = []

        def visit(block: Block) -> str:
            found.append(block)
            return getattr(block, "body", "")

        self.chapter.expand(texts[section], visit)
        return found


def split_at_headings(text: str) -> list[tuple[re.Match[str], str]]:
    """Each heading, and the text from it to the next."""
    headings = [found for found in HEADINGS.finditer(text) if found["level"]]
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    return [(head, text[head.end() : end]) for head, end in zip(headings, ends, strict=False)]


def sections(chapter: Document) -> dict[str, tuple[str, str]]:
    """The heading and text of each section by its id. The opening's id is empty."""
    return {
        "" if heading["level"] == "#" else heading["id"]: (heading["heading"], text)
        for heading, text in split_at_headings(chapter.text)
    }


def summary_slides(chapter: Document) -> list[tuple[str, str]]:
    """The heading and text of as few slides as hold the chapter's summary, evenly filled."""
    if not (summary := sections(chapter).get("summary")):
        return []
    heading, text = summary
    points = re.findall(r"(?m)^(?:[-*+]|\d+\.) .*(?:\n(?![-*+] |\d+\. ).+)*", text)
    points = points or re.split(r"\n\s*\n", text.strip())
    count = math.ceil(len(points) / SUMMARY_POINTS)
    slides = defaultdict(list)
    for index, point in enumerate(points):
        slides[index * count // len(points) + 1].append(point)
    return [
        (f"{heading} ({number}/{count})" if count > 1 else heading, "\n\n".join(shown))
        for number, shown in slides.items()
    ]


def _check_outline(source: Source) -> None:
    slides = split_at_headings(source.text)
    before = source.text[: slides[0][0].start()] if slides else source.text
    if not slides or re.sub(r"(?s)<#.*?#>|<%-? *(?:set|for|if)\b.*?%>", "", before).strip():
        raise BookError(source.path, 1, "a deck starts with its first slide: '## Its point'")
    for heading, _ in slides:
        if heading["level"] != "##":
            cause = "each slide starts with '## '; the title slide comes from the chapter"
            raise BookError(source.path, line_at(source.text, heading.start()), cause)


def _nth(found: list[Any], nth: int, kind: str, section: str) -> Any:
    if not 1 <= nth <= len(found):
        raise LookupError(f"{section} has no {kind} number {nth}: it has {len(found)}")
    return found[nth - 1]


def _cut(text: str, lines: Lines) -> str:
    """The lines from the first number to the second, counted from 1."""
    if lines is None:
        return text
    rows = text.strip("\n").split("\n")
    if len(lines) != 2 or not all(type(n) is int and 1 <= n <= len(rows) for n in lines):
        raise ValueError(f"lines is a first and a last line, as in lines=(1, {len(rows)})")
    if lines[0] > lines[1]:
        raise ValueError("in lines, the first line comes before the last")
    return "\n".join(rows[lines[0] - 1 : lines[1]])
