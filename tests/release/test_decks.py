"""Every deck, in both languages, is fit to project and prints one slide to a page."""

import io

import pytest
from pypdf import PdfReader

from regnotes_site.check_slides import faults
from regnotes_site.common.files import LANGUAGES
from regnotes_site.pages.outline import address
from tests.paths import CHAPTERS, DOCS


@pytest.fixture(scope="module")
def tab(browser):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        yield page


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda folder: folder.name)
def test_a_deck_fits_and_prints(site, tab, chapter, lang):
    deck = site / address(chapter.relative_to(DOCS).as_posix(), lang) / "slides.html"
    assert faults(tab, deck.as_uri()) == []
    pdf = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
    assert len(pdf.pages) == tab.locator(".slide").count()
