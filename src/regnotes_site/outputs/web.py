"""One finished web page: its HTML, the files beside it, and its foot of downloads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from regnotes_site.common.settings import Settings
from regnotes_site.common.ui_text import WORDS
from regnotes_site.outputs.cite import bibtex, plain_citation
from regnotes_site.outputs.downloads import Downloads
from regnotes_site.outputs.html import HtmlRenderer, macros
from regnotes_site.outputs.practice import Practice
from regnotes_site.pages.blocks import Document, Math
from regnotes_site.pages.outline import Source
from regnotes_site.pages.typeset import Formula, Typeset


@dataclass(eq=False)  # hashable, so that a rebuild can remember what it did with each
class Page:
    document: Document
    body: str = ""  # here and in `toc`, the formulas are still placeholders
    toc: list[dict[str, Any]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    practice: Practice | None = None
    deck: "Page | None" = None  # its slides, whose blocks start with the page's own

    @property
    def source(self) -> Source:
        return self.document.source

    def with_formulas(self, html: str, render: Callable[[Formula], str | None]) -> str:
        return self.document.expand(
            html, lambda block: render(block.formula) or "" if isinstance(block, Math) else None
        )


@lru_cache(maxsize=500)
def whole_html(page: Page, typeset: Typeset) -> str:
    return page.with_formulas(page.body, typeset.html.get)


def make_page(document: Document, downloads: Downloads, settings: Settings) -> Page:
    renderer, source = HtmlRenderer(document, settings), document.source
    body, words = renderer.render(), WORDS[source.lang]
    links = {name: words[name.rpartition(".")[2]] for name in downloads.files}
    links |= {source.url_of(url): name for name, url in downloads.needs.items()}
    if settings.pdf:
        links[source.url_of(settings.pdf_name(source.lang))] = words["pdf"]
    citation = source.chapter and plain_citation(source, settings)
    if links or citation:
        foot = macros().take_away(links, citation, bibtex(source, settings), words, downloads.colab)
        body += f"\n{foot}"
    return Page(document, body, renderer.toc, renderer.files | downloads.files)
