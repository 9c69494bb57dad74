"""The reader's place and choices, across the language switch, Back and a reload."""

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import CHAPTER

# The section at the middle of the screen, and how far through it that is.
READING = """() => {
    const marks = [...document.querySelectorAll("article h2, .md-footer")];
    const tops = marks.map((mark) => mark.getBoundingClientRect().top - innerHeight / 2);
    const i = tops.findLastIndex((top) => top <= 0);
    return { id: marks[i].id, done: -tops[i], length: tops[i + 1] - tops[i] };
}"""
SCROLL_INTO = """([id, share]) => {
    const marks = [...document.querySelectorAll("article h2")];
    const i = marks.findIndex((mark) => mark.id === id);
    const [start, end] = [i, i + 1].map((j) => marks[j].getBoundingClientRect().top);
    scrollBy(0, start + share * (end - start) - innerHeight / 2);
}"""
OPEN_FOLDS = "[...document.querySelectorAll('article details')].map((fold) => fold.open)"


def switch_language(reader):
    # Playwright's own tap would first scroll the page, to bring the sticky header into view.
    box = reader.page.locator(".language").bounding_box()
    with reader.page.expect_navigation():
        reader.page.touchscreen.tap(box["x"] + 10, box["y"] + 10)
    reader.settle()


def open_the_solutions(reader):
    for summary in reader.page.locator("details.solution > summary").all()[:2]:
        summary.tap()
    reader.page.evaluate("document.getElementById('reading').scrollIntoView({ block: 'center' })")
    return reader.page.evaluate(OPEN_FOLDS), pytest.approx(reader.top("#reading"), abs=2)


@pytest.mark.slow
def test_the_language_switch_keeps_a_cited_anchor(visit, base_url):
    reader = visit(CHAPTER + "#eq-slope")
    before = reader.top("#eq-slope")
    switch_language(reader)
    assert reader.page.url == f"{base_url}en/{CHAPTER}#eq-slope"
    assert reader.top("#eq-slope") == pytest.approx(before, abs=2)


@pytest.mark.slow
def test_the_language_switch_keeps_the_place_within_a_section(visit):
    reader = visit(CHAPTER)
    for id, share in [("normal-equations", 0.6), ("residuals", 0.02), ("r-squared", 0.8)]:
        reader.page.evaluate(SCROLL_INTO, [id, share])
        switch_language(reader)
        now = reader.page.evaluate(READING)
        assert now["id"] == id
        assert now["done"] == pytest.approx(share * now["length"], abs=250)  # a third of a screen


@pytest.mark.slow
def test_the_language_switch_keeps_the_top_and_the_open_solutions(visit, base_url):
    reader = visit(CHAPTER)
    switch_language(reader)
    assert (reader.page.url, reader.page.evaluate("scrollY")) == (f"{base_url}en/{CHAPTER}", 0)
    folds, _ = open_the_solutions(reader)
    switch_language(reader)
    assert reader.page.evaluate(OPEN_FOLDS) == folds


@pytest.mark.slow
def test_back_to_a_cached_page_keeps_the_choices_made_since(visit):
    page = visit(CHAPTER).page
    page.evaluate("window.cached = true")
    page.goto("linear/inference/")
    page.tap(".scheme")
    page.locator(".tabbed-labels label", has_text="R").first.tap()
    # Playwright loses track of a page that comes from the cache, so ask Chromium itself.
    devtools = page.context.new_cdp_session(page)
    page.evaluate("history.back()")
    probe = """window.cached && [document.body.dataset.mdColorScheme,
        [...document.querySelectorAll(".tabbed-set > [id$=_2]")].every((r) => r.checked)]"""
    for _ in range(50):
        page.wait_for_timeout(100)
        reply = devtools.send("Runtime.evaluate", {"expression": probe, "returnByValue": True})
        if (found := reply["result"].get("value")) == ["slate", True]:
            break
    assert found == ["slate", True]


@pytest.mark.slow
def test_a_page_that_loads_again_keeps_its_open_solutions_and_its_place(visit):
    reader = visit(CHAPTER + "#residuals")
    page = reader.page
    before = open_the_solutions(reader)
    page.reload()
    assert (page.evaluate(OPEN_FOLDS), reader.top("#reading")) == before

    page.evaluate("addEventListener('unload', () => {}); window.cached = true")
    page.evaluate("navigator.locks.request('held', () => new Promise(() => {})), 0")  # not cached
    page.goto("en/")
    page.go_back()
    assert not page.evaluate("window.cached")
    assert (page.evaluate(OPEN_FOLDS), reader.top("#reading")) == before

    page.goto("en/")
    page.goto(CHAPTER)  # a new visit starts with the solutions folded
    expect(page.locator("details[open]")).to_have_count(0)
