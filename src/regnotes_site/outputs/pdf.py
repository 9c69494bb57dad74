"""The whole book as one PDF a language, printed by Chromium from the pages' blocks."""

import io
from pathlib import Path
from typing import Any

from pypdf import PdfReader

from regnotes_site.common import vendor
from regnotes_site.common.files import LANGUAGES
from regnotes_site.common.settings import Settings
from regnotes_site.common.ui_text import WORDS, in_language
from regnotes_site.outputs.chromium import chromium
from regnotes_site.outputs.glyphs import check_glyphs
from regnotes_site.outputs.html import templates
from regnotes_site.outputs.paper import PrintRenderer, print_id
from regnotes_site.outputs.web import Page
from regnotes_site.pages.typeset import Typeset

# A short block moves whole to the next page. A long one would leave a gap, so it may break.
KEEP_WHOLE = """
document.querySelectorAll(".cell, .highlight, .output, .box, details, .scrolls, .table").forEach(
  block => { if (block.offsetHeight < 260) block.style.breakInside = "avoid" })
"""


def print_books(book: list[Page], math: Typeset, settings: Settings, folder: Path) -> None:
    """Add the PDFs to the built site."""
    sheet = folder / "print.html"
    with chromium() as browser:
        tab = browser.new_page()
        tab.set_default_timeout(300_000)
        for lang in LANGUAGES:
            sheet.write_text(_book_html(book, math, settings, folder, lang), encoding="utf-8")
            tab.goto(sheet.as_uri())
            tab.emulate_media(media="print")
            tab.evaluate("document.fonts.ready.then(() => {})")
            sheet.unlink()
            check_glyphs(tab, [page for page in book if page.source.lang == lang])
            tab.evaluate(KEEP_WHOLE)
            # CSS cannot ask Chromium for a page number, so print once to find them out.
            draft = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
            numbers = {
                name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
                for name, place in draft.named_destinations.items()
            }
            tab.evaluate(
                "numbers => document.querySelectorAll('.contents a, .to-solution').forEach("
                "link => link.lastElementChild.textContent = numbers[link.hash.slice(1)])",
                numbers,
            )
            options: Any = dict.fromkeys(["prefer_css_page_size", "outline", "tagged"], True)
            tab.pdf(path=folder / settings.pdf_name(lang), print_background=True, **options)


def _book_html(book: list[Page], math: Typeset, settings: Settings, folder: Path, lang: str) -> str:
    pages = {page.source.folder: page for page in book if page.source.lang == lang}
    parts = [PrintRenderer(page, settings).article_and_solutions(math) for page in pages.values()]
    return (
        templates()
        .get_template("print.html")
        .render(
            lang=lang,
            words=WORDS[lang],
            book=settings,
            in_language=in_language,
            styles=[
                path.relative_to(folder).as_posix() for path in folder.glob("assets/*/main.*.css")
            ],
            fonts=vendor.print_fonts(),
            sources={name: page.source for name, page in pages.items()},
            place=print_id,
            articles=[article for article, _ in parts],
            solutions=[
                (page.source, found)
                for page, (_, found) in zip(pages.values(), parts, strict=True)
                if found
            ],
        )
    )
