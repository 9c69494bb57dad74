"""The renderer that turns a deck's blocks into slides for reveal.js.

It says only what is on each slide. theme/assets/slides.js then chooses the layout and the sizes.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from regnotes_site.common import vendor
from regnotes_site.common.files import LANGUAGES, BookError
from regnotes_site.common.settings import Settings
from regnotes_site.common.ui_text import WORDS, in_language
from regnotes_site.outputs.html import DECK, HtmlRenderer, templates
from regnotes_site.outputs.web import Page, whole_html
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import PLACEHOLDER, Block, Document
from regnotes_site.pages.outline import Landmark, Source, address
from regnotes_site.pages.slides import split_at_headings, summary_slides
from regnotes_site.pages.typeset import Formula, Typeset

EXHIBITS = (blocks.Figure, blocks.Table, blocks.Cell)
ALIGNED = re.compile(r"(?s)\\begin\{aligned\}((?:(?!\\begin).)*)\\end\{aligned\}([.,]?)")
INDENT, OPERATOR = r"(?:\s*\\q?quad\b)", r"(?:[+-]|\\(?:times|cdot|pm)\b)"
# A row that goes on from the last: it starts with a relation, or is indented before an operator.
CONTINUED = re.compile(
    rf"(?s)&(?:{INDENT}*\s*(?=[=<>]|\\(?:approx|sim|[lg]eq?)\b)|{INDENT}+\s*(?={OPERATOR}))(.*)"
)


def _macros() -> Any:
    return templates().get_template("slide_blocks.html").module


def make_deck(document: Document, chapter: Document, settings: Settings) -> Page:
    return Page(document, SlideRenderer(document, chapter, settings).render())


class SlideRenderer(HtmlRenderer):
    """The deck is served beside its chapter, so the two share their addresses and their files."""

    interactive = False  # so its headings have no links

    def __init__(self, document: Document, chapter: Document, settings: Settings) -> None:
        super().__init__(document, settings)
        self.chapter = chapter

    def render(self) -> str:
        written = [(head["heading"], text) for head, text in split_at_headings(self.document.text)]
        slides = [*written, *summary_slides(self.chapter)]
        text = "".join(self._slide(*slide, number) for number, slide in enumerate(slides, 2))
        html = self._finished(
            self._tied(self._converted(self.document.expand(text, self.block))[0])
        )
        return re.sub(r'(<h2) id="[^"]*"', r"\1", html)

    def _slide(self, point: str, text: str, number: int) -> str:
        """Its point, its exhibits, and the lines that stand before and after them."""
        found = [p for p in PLACEHOLDER.finditer(text) if isinstance(self._at(p), EXHIBITS)]
        before = text[: found[0].start()] if found else ""
        after = text[len(before) :]
        for placeholder in found:
            after = after.replace(placeholder[0], "\n\n")
        exhibits = [self._at(placeholder) for placeholder in found]
        if len(exhibits) == 1 and not (before + after).strip():
            after = getattr(exhibits[0], "caption", "")
        parts = [
            self.around(f'<div class="{name}">', part, "</div>") if part.strip() else ""
            for name, part in [
                ("exhibits", "".join(placeholder[0] for placeholder in found)),
                ("lines before", before),
                ("lines", after),
            ]
        ]
        if words := parts[1] + parts[2]:
            words = self.around('<div class="words">', words, "</div>")
        body = self.around('<div class="body">', parts[0] + words, "</div>")
        closing = _macros().foot(self.source, number)
        return self.around('<section><div class="slide">', f"## {point}{body}", closing)

    def _at(self, placeholder: re.Match[str]) -> Block:
        return self.document.blocks[int(placeholder[1])]

    def block(self, block: Block) -> str | None:
        match block:
            case blocks.Equation(math, number, url, anchor):
                href = self._href(url, anchor)
                return self.alone(_macros().equation(self._widths(math), href, number))
            case blocks.Figure(mark=mark):
                return self.alone(_macros().figure(block, self.label(mark), self.words))
            case blocks.Table(mark=mark):
                return self.alone(_macros().table(block, self.label(mark)))
            case blocks.Cell(result, r):
                return self.alone(_macros().cell(result, "r" if r else "python", self.words))
            case blocks.Exercise(mark, body):
                opening = _macros().exercise(self.label(mark))
                return self.around(opening, body, "</div>")
            case blocks.Box("question", _, body):
                return self.around('<div class="question">', body, "</div>")
            case blocks.Fold(title, body):
                return super().block(blocks.Box("note", title, body))
            case blocks.WebOnly(body) if "\n\n" not in body.strip():
                return self.hold('<span class="web-only">') + body + self.hold("</span>")
        return super().block(block)

    def _widths(self, math: str) -> list[str]:
        """A display as the chapter has it, and before that on fewer lines, if it can be."""
        [index] = PLACEHOLDER.findall(math)
        block = self.document.blocks[int(index)]
        assert isinstance(block, blocks.Math)
        if (tex := unbroken(block.formula.tex)) == block.formula.tex:
            return [math]
        return [self.document.add(replace(block, formula=Formula(tex, True))), math]

    def label(self, mark: Landmark) -> str:
        return Markup(_macros().label(mark, self.words))

    def _href(self, url: str, anchor: str) -> str:
        return self.source.url_of(url) + (anchor and f"#{anchor}")


def unbroken(tex: str) -> str:
    """A display without the line breaks that only a phone needs. A derivation keeps its steps."""
    if not (aligned := ALIGNED.fullmatch(tex)):
        return tex
    rows = [row.strip() for row in aligned[1].split(r"\\") if row.strip()]
    if any(row.count("&") != 1 or row.startswith("[") for row in rows):
        return tex
    if len(rows) == 2 or (len(rows) == 3 and rows[0].startswith("&")):
        rest = [CONTINUED.match(row) for row in rows[1:]]
        if all(rest):
            steps = [rows[0].replace("&", ""), *(found[1] for found in rest if found)]
            return " ".join(steps) + aligned[2]
    return re.sub(rf"\\\\\s*&{INDENT}+\s*(?={OPERATOR})", " ", tex)


def own_formulas(pages: Sequence[Page]) -> list[tuple[Source, blocks.Math]]:
    """The formulas that the decks add to their chapters'."""
    return [
        (page.deck.source, block)
        for page in pages
        if page.deck
        for block in page.deck.document.blocks[len(page.document.blocks) :]
        if isinstance(block, blocks.Math)
    ]


def deck_files(
    pages: Sequence[Page], math: Typeset, settings: Settings, errors: Sequence[BookError]
) -> dict[str, bytes | Path]:
    """Each deck as a whole web page, by its address, and the libraries if there is any."""
    decks = [page.deck for page in pages if page.deck]
    about = settings.title, settings.author, settings.copyright, settings.site_url
    notice = "\n\n".join(dict.fromkeys(map(str, errors)))  # only a served book is built with any
    files: dict[str, bytes | Path] = {
        deck.source.url + DECK: _whole(deck, math, about, notice) for deck in decks
    }
    if decks:
        for name in ("reveal.js", "reveal.css"):
            files[f"assets/reveal/{name}"] = vendor.package_file(f"reveal.js/dist/{name}")
        for weight in ("Regular", "Bold"):
            font = f"pretendard/dist/web/static/woff2-subset/Pretendard-{weight}.subset.woff2"
            files[f"assets/reveal/Pretendard-{weight}.woff2"] = vendor.package_file(font)
    return files


@lru_cache(maxsize=200)
def _whole(deck: Page, math: Typeset, about: tuple[str, ...], errors: str) -> bytes:
    source = deck.source
    book, author, copyright = (in_language(text, source.lang) for text in about[:3])
    addresses = {lang: address(source.folder, lang) + DECK for lang in LANGUAGES}
    [other] = set(LANGUAGES) - {source.lang}
    html = templates().get_template("slides.html").render(
        source=source,
        words=WORDS[source.lang],
        book=book,
        author=author,
        copyright=copyright,
        site_url=about[3],
        addresses=addresses,
        other=other,
        slides=Markup(whole_html(deck, math)),
        errors=errors,
    )  # fmt: skip
    return html.encode()
