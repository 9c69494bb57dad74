"""The editor, and the edits that it stores. Neither needs Python or R."""

import pytest
from playwright.sync_api import expect

from tests.browser.cells import ReadersCell
from tests.browser.visiting import CHAPTER

CELLS = pytest.mark.parametrize("which", [("by-hand", "python"), ("fit", "r")], ids=["python", "r"])
BLOCKED = """for (const name of ["localStorage", "sessionStorage"]) {
    const get = () => { throw new DOMException("denied", "SecurityError"); };
    Object.defineProperty(window, name, { get, configurable: true });
}"""
FULL = """for (const storage of [localStorage, sessionStorage]) {
    for (let size = 2 ** 22, i = 0; size >= 1; size /= 2) {
        try { for (;;) storage.setItem(i++, "x".repeat(size)); } catch {}
    }
}"""
CHANGE_STORED = """(change) => Object.keys(localStorage).filter((key) => key.startsWith("edit:"))
    .forEach((key) => {
        localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), ...change });
    })"""


def switch_language(page):
    with page.expect_navigation():
        page.locator(".language").click()


@CELLS
@pytest.mark.slow
def test_an_edit_outlives_a_reload_and_the_language_switch_until_it_is_reset(visit, which):
    page = visit(CHAPTER).page
    cell = ReadersCell(page, *which)
    cell.write("print('<b>')\n# 둘째 줄")
    page.reload()
    switch_language(page)
    expect(cell.editor).to_have_text("print('<b>')# 둘째 줄")
    cell.button("reset").tap()
    expect(cell.editor).not_to_contain_text("<b>")
    page.go_back(wait_until="commit")  # to a page that was kept whole, edit and all
    page.wait_for_function("document.documentElement.lang === 'ko'")
    expect(cell.box).not_to_contain_text("<b>")
    page.reload()
    expect(cell.button("edit")).to_be_visible()
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "edit" in key]


@CELLS
@pytest.mark.slow
def test_undo_after_reset_brings_back_the_edit_alone(visit, which):
    page = visit(CHAPTER, width=1280).page
    cell = ReadersCell(page, *which)
    cell.edit()
    original = cell.code
    page.keyboard.type(" # mine")
    cell.button("reset").click()
    expect(cell.editor).not_to_contain_text("mine")
    cell.editor.press("Control+z")
    assert cell.code == f"{original} # mine"
    cell.editor.press("Control+z")
    assert cell.code == original


@pytest.mark.slow
def test_an_edit_does_not_mask_a_cell_that_the_book_has_changed(visit):
    page = visit("en/" + CHAPTER).page
    cell = ReadersCell(page, "by-hand")
    cell.write("print('mine')")
    page.evaluate(CHANGE_STORED, {"revision": "older"})
    page.reload()
    expect(cell.box).to_contain_text("The book has changed this cell")
    expect(cell.box.locator("code")).to_contain_text("slope")
    cell.button("recover").tap()
    expect(cell.editor).to_have_text("print('mine')")

    page.evaluate(CHANGE_STORED, {"version": 2})  # a format that this edition does not know
    page.reload()
    cell.edit()
    assert "slope" in cell.code


@pytest.mark.parametrize("trouble", [BLOCKED, FULL], ids=["blocked", "full"])
@pytest.mark.slow
def test_storage_that_is_blocked_or_full_breaks_nothing(visit, trouble):
    page = visit("en/").page
    page.add_init_script(trouble)
    page.goto("en/" + CHAPTER)
    page.locator(".scheme").tap()
    cell = ReadersCell(page, "fit", "r")
    cell.write("1 + 1")
    expect(cell.status).to_have_text("This browser could not save your edit.")
    cell.button("reset").tap()
    expect(cell.editor).to_contain_text("lm(")
    switch_language(page)


@pytest.mark.slow
def test_the_keyboard_reaches_the_editor_types_in_it_and_leaves_it(visit):
    reader = visit("en/" + CHAPTER, width=1280, permissions=["clipboard-read", "clipboard-write"])
    page, cell = reader.page, ReadersCell(reader.page, "by-hand")
    cell.button("edit").press("Enter")
    expect(cell.editor).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("for n in (1, 2):\nprint(n / s)")  # n, p, s and / are shortcuts elsewhere
    assert cell.code == "for n in (1, 2):\n    print(n / s)"
    page.keyboard.press("Tab")
    expect(cell.button("run")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(cell.editor).to_be_focused()
    assert reader.serious_findings("[data-cell=by-hand]") == []
    cell.box.locator(".md-code__button").click()
    assert page.evaluate("navigator.clipboard.readText()") == cell.code


@CELLS
@pytest.mark.slow
def test_hangul_is_composed_in_place(visit, which):
    page = visit(CHAPTER).page
    cell = ReadersCell(page, *which)
    cell.write("a = ")
    keyboard = page.context.new_cdp_session(page)
    for *steps, syllable in [["ㅎ", "하", "한"], ["ㄱ", "그", "글"]]:
        for text in [*steps, syllable]:
            keyboard.send(
                "Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1}
            )
        keyboard.send("Input.insertText", {"text": syllable})
    expect(cell.editor).to_have_text("a = 한글")
    page.reload()
    expect(cell.editor).to_have_text("a = 한글")


@pytest.mark.slow
def test_a_tap_puts_the_caret_where_it_fell(visit):
    page = visit("en/" + CHAPTER).page
    cell = ReadersCell(page, "by-hand")
    cell.box.locator("code .nb").first.tap(position={"x": 1, "y": 5})  # the first print
    expect(cell.editor).to_be_focused()
    page.keyboard.type("#")
    assert "\n#print(" in cell.code
