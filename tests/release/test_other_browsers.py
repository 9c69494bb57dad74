"""What a reader does on a page, in Firefox and in WebKit, which is every iPhone's engine."""

import pytest

from tests.release.webdriver import ENTER, firefox, webkit

CHAPTER = "linear/least-squares/"


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as browser:
        browser.send("SetWindowRect", width=500, height=900)
        yield browser


@pytest.fixture
def page(browser, base_url):
    browser.send("Navigate", url=base_url + CHAPTER)
    browser.find(".toolbar.progress")  # the scripts have run
    return browser


def test_formulas_are_set_in_their_own_fonts(page):
    page.wait("document.fonts.status === 'loaded'")
    fonts = page.evaluate("[...document.fonts].map((font) => font.family + ' ' + font.status)")
    assert any("MJX-TEX-N" in font and font.endswith(" loaded") for font in fonts)
    assert not [font for font in fonts if font.endswith("error")]
    box = "document.querySelector('#eq-slope mjx-frac {}').getBoundingClientRect().toJSON()"
    above, below = (page.evaluate(box.format(part)) for part in ("mjx-num", "mjx-den"))
    assert above["width"] > 10 and above["bottom"] <= below["top"] + 1
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_figure_shows_and_moves(page):
    page.evaluate("document.querySelector('#fig-squares').scrollIntoView()")
    page.wait("document.querySelector('#fig-squares img').naturalWidth")
    drawing = "document.querySelector('#fig-squares .live svg')?.innerHTML"
    before = page.wait(drawing)
    page.type("#fig-squares input", "\ue014" * 3)  # the right arrow
    page.wait(f"{drawing} !== arguments[0]", before)


def test_search(page):
    page.click(".md-header__button[for=__search]")
    page.wait("document.activeElement.name === 'query'")
    page.type("[name=query]", "odds ratio")
    page.find(".md-search-result__list[data-query='odds ratio'] a")
    assert "odds-and-logit" in page.evaluate("document.querySelector('.md-search-result a').href")


def test_a_problem_marks_itself_and_remembers(page, base_url):
    answer = "document.querySelector('#pr-sums .question').dataset.answer"
    first = page.evaluate(answer)
    page.click("#pr-sums .fresh")
    page.wait(f"{answer} !== arguments[0]", first)
    page.type("#pr-sums input", f"{float(page.evaluate(answer)):.3f}{ENTER}")
    assert "맞았다" in page.text("#pr-sums .verdict")
    page.send("Navigate", url=f"{base_url}en/{CHAPTER}")
    assert "Right" in page.text("#pr-sums .verdict")


@pytest.mark.parametrize(
    ("cell", "tab", "code"),
    [
        ("[data-cell=by-hand]", "by-hand_1", "\nprint(len(x) * 1000 + 7)"),
        ("[data-r-cell=fit]", "fit_2", "\nplot(fit, 1); nobs(fit) * 1000 + 7"),
    ],
    ids=["Python", "R"],
)
def test_a_cell_can_be_edited_and_run(page, cell, tab, code):
    page.evaluate("document.getElementById(arguments[0])?.click()", f"__tabbed_{tab}")
    recorded = page.text(f"{cell} samp").split()
    page.click(f"{cell} .edit")
    editor = page.find(f"{cell} .cm-content")
    page.evaluate("getSelection().collapse(arguments[0], arguments[0].children.length)", editor)
    page.type(f"{cell} .cm-content", code.replace("\n", ENTER))
    page.click(f"{cell} .run")
    page.wait(
        "document.querySelector(arguments[0])?.textContent.includes('365007')", f"{cell} .result"
    )
    assert page.text(f"{cell} .result samp").split()[: len(recorded)] == recorded
    if "plot" in code:
        page.find(f"{cell} .result canvas")
