"""What surrounds the text: tabs, the scheme switch, links, the drawer and boxes that scroll."""

import io

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from regnotes_site.common.ui_text import WORDS
from tests.browser.visiting import CHAPTER


def test_the_choice_of_r_holds_across_cells_and_pages(visit):
    page = visit(CHAPTER).page
    page.locator(".tabbed-labels label", has_text="R").first.click()
    for address in (None, "en/" + CHAPTER):
        if address:
            page.goto(address)
        page.locator(".solution:has(.tabbed-set)").last.evaluate("(fold) => (fold.open = true)")
        last = page.locator(".tabbed-set").last.locator(".tabbed-block")
        expect(last.nth(1)).to_be_visible()
        expect(last.nth(0)).to_be_hidden()


def test_links_copy(visit, base_url):
    page = visit(CHAPTER, permissions=["clipboard-read", "clipboard-write"]).page
    for id in ("residuals", "eq-slope", "fig-line", "ex-origin"):
        page.locator(f"#{id} a[href$='#{id}']").first.click()
        expect(page.locator(".md-dialog")).to_have_text(WORDS["ko"]["copied"])
        assert page.evaluate("navigator.clipboard.readText()") == f"{base_url}{CHAPTER}#{id}"


def test_the_scheme_follows_the_device_until_the_reader_chooses(visit):
    page = visit("", color_scheme="dark").page
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.click(".scheme")
    page.goto("en/")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")


def test_the_scheme_that_edition_1_stored_is_honoured(visit):
    page = visit("").page
    page.evaluate("localStorage.setItem('scheme', 'slate')")
    page.goto("en/")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


@pytest.mark.parametrize(("scheme", "key"), [("light", "Enter"), ("dark", "Space")])
def test_the_drawer_opens_by_keyboard_and_leads_to_a_chapter(visit, base_url, scheme, key):
    reader = visit("en/", color_scheme=scheme)
    page = reader.page
    menu = page.locator(".md-header [for=__drawer]")
    menu.press(key)
    expect(menu).to_have_attribute("aria-expanded", "true")
    assert page.evaluate("scrollY") == 0
    part = (
        page.locator(".md-sidebar--primary").get_by_text("Part I. Simple linear regression").first
    )
    expect(part).to_be_in_viewport()
    assert reader.serious_findings(".md-sidebar--primary") == []
    page.click(f".md-sidebar--primary a[href$='{CHAPTER}']")
    expect(page).to_have_url(f"{base_url}en/{CHAPTER}")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_box_shows_on_which_side_it_runs_on(visit, scheme):
    reader = visit("en/linear/inference/", color_scheme=scheme)

    def shaded(box):
        reader.settle()
        row = imread(io.BytesIO(box.screenshot()))[3]
        return [abs(row[edge] - row[len(row) // 2]).max() > 0.15 for edge in (1, -2)]

    for selector in ("pre > code", "pre.output", ".scrolls", ".formula"):
        box = reader.page.locator(f"article {selector}:visible").first
        box.evaluate("""(box) => {
            box.innerHTML = "<div style='width: 900px; height: 300px'></div>";
            box.scrollIntoView({ block: "center" });
        }""")
        assert shaded(box) == [False, True], selector
        box.evaluate("(box) => (box.scrollLeft = 1000)")
        assert shaded(box) == [True, False], selector
        box.evaluate("(box) => (box.firstChild.style = 'width: 200px; height: 99px')")
        assert shaded(box) == [False, False], selector


@pytest.mark.parametrize("address", ["reference/glossary/", "en/reference/glossary/"])
def test_the_glossary_fits_a_phone(turn_to, address):
    table = turn_to(address).page.locator(".scrolls").first
    assert table.evaluate("(box) => box.scrollWidth - box.clientWidth") == 0


def test_45_columns_of_code_fit_a_phone_also_in_a_solution(visit):
    page = visit(CHAPTER).page
    page.evaluate("document.querySelectorAll('.solution').forEach((fold) => (fold.open = true))")
    for selector in (".cell", ".solution .cell"):
        code = page.locator(f"{selector} pre > code:visible").first
        code.evaluate("(code) => (code.textContent = 'x'.repeat(45))")
        assert code.evaluate("(code) => code.scrollWidth - code.clientWidth") == 0, selector
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_menu_stars_the_chapters_of_the_first_course(visit):
    page, paths = visit("").page, []
    for address in ("./", "en/"):
        page.goto(address)
        menu = page.locator(".md-nav--primary a", has_text="★").all_text_contents()
        listed = page.locator("#chapters ~ p", has_text="★").all_text_contents()
        assert menu == [entry.partition("★")[0] + "★" for entry in listed]
        paths.append([entry.partition(".")[0] for entry in menu])
    assert paths[0] == paths[1] and paths[0][0] == "1"
