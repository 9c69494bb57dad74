"""One deck, as a lecturer uses it. tests/release/test_decks.py measures them all."""

import io

import pytest
from pypdf import PdfReader

from regnotes_site.check_slides import FAULTS, faults
from tests.browser.visiting import CHAPTER

DECK = CHAPTER + "slides.html"


def open_deck(visit, address):
    deck = visit(address, 1280)
    deck.page.wait_for_selector(".reveal.ready")
    return deck


@pytest.mark.parametrize("address", [DECK, "en/" + DECK])
@pytest.mark.slow
def test_every_slide_fits_and_prints_on_a_page_of_its_own(visit, base_url, address):
    page = visit(address, 1280).page
    assert faults(page, base_url + address) == []
    pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == page.locator(".slide").count()
    assert {(p.mediabox.width, p.mediabox.height) for p in pages} == {(960, 540)}
    title = page.locator("footer a").first.text_content()
    for number, printed in enumerate(pages[1:], 2):
        assert str(number) in printed.extract_text().replace(title, " ").split()
    page.emulate_media(media="print")
    assert page.locator("[data-chart] img").is_visible()
    assert not page.locator(".live").is_visible()


def test_the_check_sees_overflow_and_small_type(visit):
    page = open_deck(visit, "en/" + DECK).page
    page.evaluate("""() => {
        const slides = document.querySelectorAll(".slide");
        slides[2].style.setProperty("--text", "70px");
        slides[4].style.setProperty("--text", "20px");
    }""")
    large, small = page.evaluate(FAULTS)
    assert large.startswith("slide 3 ") and "overflows" in large
    assert small.startswith("slide 5 ") and "too small" in small


def test_a_chart_moves_and_the_clicker_still_turns_the_slide(visit):
    deck = open_deck(visit, f"en/{DECK}#/4")
    page, chart = deck.page, deck.page.locator(".present .live")
    before = chart.inner_html()
    page.locator(".present input").first.click(position={"x": 10, "y": 10})
    page.wait_for_function("was => document.querySelector('.live').innerHTML != was", arg=before)
    assert deck.serious_findings(".present") == []
    page.keyboard.press("PageDown")
    page.wait_for_url("**/slides.html#/5")
    page.locator(".tools .language").click()
    page.wait_for_url(f"{deck.base_url}{DECK}#/5")


def test_a_chapter_links_to_its_deck_and_loads_none_of_it(visit):
    chapter = visit("en/" + CHAPTER, 1280)
    assert chapter.fetched("slides") + chapter.fetched("reveal") == []
    chapter.page.locator(".eyebrow a").click()
    chapter.page.get_by_role("link", name="Back to the text").click()
    chapter.page.wait_for_url(f"{chapter.base_url}en/{CHAPTER}")
