"""A chapter as the browser prints it."""

from playwright.sync_api import expect


def test_only_opened_solutions_are_printed_and_none_counts_as_seen(visit):
    page = visit("en/logistic/odds-and-logit/", width=1280).page
    solutions = page.locator("details.solution")
    expect(page.locator(".problem .check").first).to_be_enabled()
    solutions.first.locator("> summary").click()
    stored = page.evaluate("JSON.stringify(localStorage)")

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator("details.solution:visible")).to_have_count(1)
    expect(solutions.first).to_be_visible()
    expect(page.locator("details.fold").first).to_have_attribute("open", "")
    expect(page.locator("form.problem p:has(+ .scrolls)").first).to_have_css("break-after", "avoid")

    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("details.solution[open]")).to_have_count(1)
    assert page.evaluate("JSON.stringify(localStorage)") == stored
