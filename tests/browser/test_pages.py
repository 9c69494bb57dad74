"""Every page, loaded once and then resized."""

import re

import pytest

from tests.browser.visiting import CHAPTER, PAGES, by_address, language

RAW = re.compile(r"\\[A-Za-z]{2,}|\$\$|[_^]\{|<%|%>|<<|\*\*|[\ue000-\ue004]")
# Width and scheme take turns, so that axe sees each page once and each pairing many times.
VIEWS = [(360, "light"), (1280, "dark"), (360, "dark"), (1280, "light"), (360, "light")]

UNFOLD = """async () => {
    document.querySelectorAll("article details").forEach((fold) => (fold.open = true));
    for (const image of document.images) image.loading = "eager";
    await Promise.all([...document.images].map((image) => image.decode()));
    await document.fonts.ready;
}"""
OVERFLOW = """() => {
    const wide = (box) => box.scrollWidth > box.clientWidth + 1;
    const results = [...document.querySelectorAll(".equation:has(.number) .formula")];
    return [
        ...(wide(document.documentElement) ? ["the page"] : []),
        ...results.filter(wide).map((formula) => `equation ${formula.nextSibling.textContent}`),
    ];
}"""
SPLIT_WORDS = """() => [...document.querySelectorAll("article :is(td, th), article td a")]
    .flatMap((cell) => [...cell.childNodes].filter((node) => node instanceof Text))
    .flatMap((text) => [...text.data.matchAll(/[A-Za-z]+|[가-힣]+/g)].filter((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }))
    .map(([word]) => word)"""
WITHOUT_MATHML = """() => [...document.querySelectorAll("mjx-container")]
    .map((formula) => formula.querySelector("math"))
    .filter((math) => !math || math.closest("[aria-hidden=true]"))
    .length"""
PROSE = """() => {
    const copy = document.body.cloneNode(true);
    copy.querySelectorAll("pre, code, script, mjx-container").forEach((part) => part.remove());
    // A table of models marks p-values with stars.
    copy.querySelectorAll("[data-cell] td").forEach((cell) => {
        cell.textContent = cell.textContent.replace(/(?<=\\d)\\*{1,3}$/, "");
    });
    copy.querySelectorAll("[data-cell] small").forEach((notes) => {
        notes.textContent = notes.textContent.replace(/\\*{1,3} p </g, "p <");
    });
    const alts = [...document.images].map(({ alt }) => alt);
    return [document.title, copy.textContent, ...alts].join(" ");
}"""
# Glyphs are hidden from screen readers and most of axe's work. Their boxes keep their size.
DROP_GLYPHS = """() => [...document.querySelectorAll("mjx-math")]
    .map((glyphs) => [glyphs, glyphs.offsetWidth])
    .forEach(([glyphs, width]) => {
        glyphs.replaceChildren();
        glyphs.style.width = `${width}px`;
    })"""

SMALLEST_TEXT = 9  # px, on a phone
LAYOUT = "(figure) => [figure.offsetHeight, figure.querySelector('.picture').offsetHeight]"
TEXT_SIZES = """(svg) => [...svg.querySelectorAll("text")]
    .map((text) => parseFloat(getComputedStyle(text).fontSize) * svg.getScreenCTM().a)"""
CLIPPED_TEXT = """(svg) => [...svg.querySelectorAll("text:not([opacity='0'])")]
    .filter((text) => {
        const { left, right } = text.getBoundingClientRect();
        return left < 0 || right > innerWidth;
    })
    .map((text) => text.textContent)"""


@pytest.mark.parametrize(
    "address",
    [pytest.param(a, marks=() if a in ("", CHAPTER) else pytest.mark.slow) for a in PAGES],
    ids=by_address,
)
def test_page(turn_to, address):
    width, scheme = VIEWS[list(PAGES).index(address) % len(VIEWS)]
    reader = turn_to(address, width=360, color_scheme=scheme)
    page = reader.page
    page.evaluate(UNFOLD)
    assert page.evaluate(OVERFLOW) == []
    assert page.evaluate(SPLIT_WORDS) == []
    assert page.get_attribute("html", "lang") == language(address)
    assert RAW.findall(page.evaluate(PROSE)) == []
    assert page.evaluate(WITHOUT_MATHML) == 0
    assert page.locator("math").count() >= PAGES[address].count("$$") // 2
    for folder in ("/vega/", "/pyodide/", "/search/", "/assets/run/", "/webr/"):
        assert reader.fetched(folder) == []

    figures = page.locator("figure[data-chart]").all()
    assert len(figures) == PAGES[address].count("chart=")
    for figure, layout in [(figure, figure.evaluate(LAYOUT)) for figure in figures]:
        figure.evaluate("(figure) => { scrollBy(0, 1); figure.scrollIntoView(); }")
        check_chart(figure, language(address))
        assert figure.evaluate(LAYOUT) == layout

    for each in dict.fromkeys([1280, width]):
        page.set_viewport_size({"width": each, "height": 740})
        reader.settle()
        assert page.evaluate(OVERFLOW) == []
    page.evaluate(DROP_GLYPHS)
    assert reader.serious_findings() == []


def check_chart(figure, lang):
    svg = figure.locator(".live svg").element_handle()
    assert min(svg.evaluate(TEXT_SIZES)) >= SMALLEST_TEXT
    assert svg.evaluate(CLIPPED_TEXT) == []
    words = "".join(figure.locator(".live, .controls").all_text_contents())
    if re.search("[a-z]{3}|[가-힣]", words):  # symbols alone suit both languages
        assert bool(re.search("[가-힣]", words)) == (lang == "ko")

    controls = figure.locator(".controls :is(input, select)").all()
    assert controls
    for control in controls:
        drawn, value = svg.inner_html(), control.input_value()
        control.press("End")
        if control.input_value() == value:
            control.press("Home")
        figure.page.wait_for_function("([svg, drawn]) => svg.innerHTML !== drawn", arg=[svg, drawn])
        assert not re.search(r"NaN|undefined", svg.inner_html())
