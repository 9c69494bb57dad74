"""A filled page: Markdown, in which a placeholder stands for each block that the build adds.

Markdown never sees a value, a table or printed output, so none of them can turn into markup.
A block's `title`, `label`, `caption` or `body` may hold placeholders in turn. Each output has one
renderer, which says what every kind of block becomes.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from regnotes_site.examples.cells import Result
from regnotes_site.examples.r_scripts import RCell
from regnotes_site.pages.numbers import PARTICLE, choose_particle
from regnotes_site.pages.outline import Landmark, Source
from regnotes_site.pages.typeset import Formula
from regnotes_site.problems import Answer, Choice

PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")
OPTION_SIGNS = "①②③④⑤⑥⑦⑧⑨"


class Filled(str):
    """Markdown with placeholders in it, to be written as it is."""


@dataclass(frozen=True)
class Text:
    text: str
    tex: str | None = None  # only a number has this, and so may stand inside a formula
    rounded: str = ""  # the text again, if it is a number that has lost digits


@dataclass(frozen=True)
class Math:
    formula: Formula
    line: int = 0
    text: str = ""  # the number that it ends with, if any, for a particle to agree with
    rounded: str = ""  # a number in it that has lost digits
    numbers: tuple[str, ...] = ()  # what its stand-ins stand for, in a variant of a problem


@dataclass(frozen=True)
class Reference:
    label: str
    url: str  # the page's address from the edition's root
    anchor: str
    text: str


@dataclass(frozen=True)
class Equation:
    math: str  # the placeholder of its formula
    number: str = ""
    url: str = ""  # with the anchor, where a numbered equation first stands
    anchor: str = ""
    repeated: bool = False


@dataclass(frozen=True)
class Cell:
    result: Result
    r: RCell | None


@dataclass(frozen=True)
class Listing:
    source: str
    language: str


@dataclass(frozen=True)
class Figure:
    result: Result
    mark: Landmark
    caption: str
    alt: str
    chart: Result | None


@dataclass(frozen=True)
class Table:
    result: Result
    mark: Landmark
    caption: str
    rows: list[list[str]]  # the first is the header
    numeric: list[bool]


@dataclass(frozen=True)
class Exercise:
    mark: Landmark
    body: str
    grade: str = ""  # its kind and difficulty, in words


@dataclass(frozen=True)
class Solution:
    exercise: Landmark
    body: str


@dataclass(frozen=True)
class Question:
    name: str
    answer: Answer | Choice
    body: str
    options: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)  # for a slip or an option

    @property
    def key(self) -> str:
        """The answer as a student writes it on paper."""
        if isinstance(self.answer, Choice):
            return OPTION_SIGNS[list(self.options).index(self.answer.value)]
        return str(self.answer)


@dataclass(frozen=True)
class Problem:
    """One variant of a problem with fresh numbers."""

    mark: Landmark
    title: str
    statement: str
    questions: tuple[Question, ...]
    solution: str

    def on_paper(self, words: dict[str, str]) -> str:
        """The statement and the questions as Markdown, for where nothing can be typed."""
        paragraphs = [self.statement]
        for number, question in enumerate(self.questions, 1):
            answer = question.answer
            digits = f" ({words[f'digits{answer.digits}']})" if isinstance(answer, Answer) else ""
            paragraphs.append(f"({number}) {question.body}{digits}")
            paragraphs += map("{} {}".format, OPTION_SIGNS, question.options.values())
        return "\n\n".join(paragraphs)


@dataclass(frozen=True)
class Fold:
    title: str
    body: str


@dataclass(frozen=True)
class Box:
    kind: str  # "note" or "mistake"
    title: str
    body: str


@dataclass(frozen=True)
class WebOnly:
    body: str


@dataclass(frozen=True)
class Html:
    """What a notebook's Markdown has become."""

    html: str
    inline: bool = False


Inline = Text | Math | Reference
Task = Exercise | Solution | Problem
Block = Inline | Equation | Cell | Listing | Figure | Table | Task | Fold | Box | WebOnly | Html


@dataclass
class Document:
    source: Source
    text: str = ""
    blocks: list[Block] = field(default_factory=list)

    def add(self, block: Block) -> Filled:
        self.blocks.append(block)
        return Filled(f"\ue000{len(self.blocks) - 1}\ue001")

    def expand(self, text: str, render: Callable[[Block], str | None]) -> str:
        """Replace each placeholder by what `render` makes of its block. None leaves it there."""

        def replacement(found: re.Match[str]) -> str:
            rendered = render(self.blocks[int(found[1])])
            return found[0] if rendered is None else self.expand(rendered, render)

        return PLACEHOLDER.sub(replacement, text)

    def spoken(self, index: str) -> str:
        """The words that a placeholder stands for in a sentence."""
        block = self.blocks[int(index)]
        return block.text if isinstance(block, Inline) else ""

    def with_particles(self, text: str) -> str:
        """Give each computed number or reference the particle that its last sound calls for."""

        def agreed(found: re.Match[str]) -> str:
            # After a gloss, as in 평균(9), the word before the bracket decides.
            before = text[: found.start()].rpartition("(")[0]
            if ")" in found[1] and re.search(r"[\w*]\Z", before[-1:]):
                return found[0]
            return found[1] + choose_particle(self.spoken(found[2]), found[3])

        return re.sub(rf"({PLACEHOLDER.pattern}[)*]*)({PARTICLE})", agreed, text)
