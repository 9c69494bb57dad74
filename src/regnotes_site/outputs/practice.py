"""The variants of a page's problems, as the files from which the browser takes new numbers.

Variants differ in little but digits. So a formula is set once, with stand-ins for its numbers,
and a file holds each piece of HTML once, and each variant as a list of pieces.
"""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from regnotes_site.common.files import BookError
from regnotes_site.common.settings import Settings
from regnotes_site.outputs.html import HtmlRenderer
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import PLACEHOLDER, Document, Filled, Math
from regnotes_site.pages.functions import Body
from regnotes_site.pages.outline import Source
from regnotes_site.pages.problems import ProblemFunctions, problem_templates
from regnotes_site.pages.typeset import Formula, Typeset
from regnotes_site.problems import Variant

ALL_DIGITS = Formula("0.123456789{,}", False)  # so that the style sheet and the font have them
DIGITS = re.compile(r"(?<![\d^{])\d(?:[\d.]|\{,\})*")
GLYPH = r"<mjx-c [^>]*>(?:{})</mjx-c>"
STAND_IN = re.compile(
    "".join(map(GLYPH.format, ["9", "7", r"(\d)", r"(\d)", "7", "9"])) + r"|97(\d\d)79"
)
NUMBERS = re.compile(r"(\d[\d.,]+)")

Pieces = list[str | Math]  # HTML, and formulas that are yet to be set


class WithStandIns(ProblemFunctions):
    def math(self, line: int, display: bool, *, caller: Body) -> Filled:
        numbers: list[str] = []

        def stand_in(digits: re.Match[str]) -> str:
            numbers.append(digits[0].replace("{,}", ","))
            return f"97{len(numbers) - 1:02}79"

        def replaced(found: re.Match[str]) -> str:
            block = self.document.blocks[int(found[1])]
            if not isinstance(block, blocks.Text) or block.tex is None:
                return found[0]
            return self.add(replace(block, tex=DIGITS.sub(stand_in, block.tex, count=1)))

        body = PLACEHOLDER.sub(replaced, caller())
        placeholder = super().math(line, display, caller=lambda: body)
        index = len(self.document.blocks) - (2 if display else 1)
        math = self.document.blocks[index]
        assert isinstance(math, Math)
        self.document.blocks[index] = replace(math, numbers=tuple(numbers))
        return placeholder


@dataclass(eq=False)
class Practice:
    """For each file, its variants."""

    source: Source
    variants: dict[str, list[Pieces]] = field(default_factory=dict)
    formulas: dict[Formula, Math] = field(default_factory=dict)


def practice(
    page: Source, book: list[Source], drawn: dict[str, list[Variant]], settings: Settings
) -> Practice:
    document, made = Document(page), Practice(page.companion("problems") or page)
    made.formulas[ALL_DIGITS] = Math(ALL_DIGITS)
    for template in problem_templates(document, book, list(drawn), WithStandIns):
        renderer = HtmlRenderer(document, settings)
        filled = map(template.fill, drawn[template.name])
        variants = [in_pieces(renderer, renderer.problem(problem)) for problem in filled]
        made.variants[f"{template.mark.id}.json"] = variants
        made.formulas |= {p.formula: p for pieces in variants for p in pieces if type(p) is Math}
    return made


def in_pieces(renderer: HtmlRenderer, text: str) -> Pieces:
    parts = PLACEHOLDER.split(renderer.fragment(text))
    pieces: Pieces = [*NUMBERS.split(parts[0])]
    for index, html in zip(parts[1::2], parts[2::2], strict=True):
        math = renderer.document.blocks[int(index)]
        assert isinstance(math, Math)
        pieces += [math, *NUMBERS.split(html)]
    return pieces


@lru_cache(maxsize=200)
def practice_files(made: Practice, math: Typeset) -> dict[str, bytes]:
    files = {}
    for name, variants in made.variants.items():
        pool: dict[str, int] = {}
        lists = [
            [
                pool.setdefault(html, len(pool))
                for html in set_pieces(pieces, math, made.source)
                if html
            ]
            for pieces in variants
        ]
        data = {"pieces": list(pool), "variants": lists}
        files[name] = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()
    return files


def set_pieces(pieces: Pieces, math: Typeset, source: Source) -> list[str]:
    """The HTML of the pieces, with each formula's own numbers in place of the stand-ins."""
    html: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            html.append(piece)
        elif not piece.numbers:
            html.append(math.html.get(piece.formula, ""))
        elif piece.formula in math.html:
            between, places = _split(math.html[piece.formula])
            if len(places) != 2 * len(piece.numbers):  # each is both drawn and spoken
                cause = "a quoted number cannot be set in another font, such as bold"
                raise BookError(source.path, piece.line, cause)
            html.append(between[0])
            for (index, drawn), after in zip(places, between[1:], strict=True):
                html += [_glyphs(piece.numbers[index]) if drawn else piece.numbers[index], after]
    return html


@cache
def _split(html: str) -> tuple[list[str], list[tuple[int, bool]]]:
    """The HTML between the stand-ins; and the number of each, and whether it is drawn as glyphs."""
    html = re.sub("(<mjx-mtable[^>]*?)min-width: [^;]*;", r"\1", html)  # it fitted the stand-ins
    places = [(int(m[3] or m[1] + m[2]), not m[3]) for m in STAND_IN.finditer(html)]
    return STAND_IN.split(html)[::4], places


@cache
def _glyphs(number: str) -> str:
    """As MathJax's CommonHTML output writes a number."""
    return "".join(f'<mjx-c class="mjx-c{ord(digit):X}">{digit}</mjx-c>' for digit in number)
