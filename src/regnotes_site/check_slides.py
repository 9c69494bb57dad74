"""`python -m regnotes_site.check_slides [folder ...]` checks the built decks in Chromium.

It names each slide that is too full for a lecture room. For each deck that is named by its folder,
it also saves a picture of all the slides in .cache/slides/.
"""

import sys
from pathlib import Path

from playwright.sync_api import Page as Tab

from regnotes_site.common.files import LANGUAGES
from regnotes_site.outputs.chromium import chromium
from regnotes_site.outputs.html import DECK
from regnotes_site.pages.outline import address

SITE, SHEETS = Path("site"), Path(".cache/slides")
SIDE_BY_SIDE = """
html, body, .reveal { height: auto !important; overflow: visible !important; }
html body .reveal .slides { position: static !important; display: grid; gap: 6px;
  grid-template-columns: repeat(4, 480px); width: auto !important; height: auto !important;
  transform: none !important; zoom: 1 !important; background: gray; }
html body .reveal .slides > section { position: static; display: block !important; zoom: 0.375;
  width: 1280px; opacity: 1 !important; transform: none; }
.tools, .reveal > :not(.slides) { display: none !important; }
"""
# Measured from what is drawn, not from what slides.js believes. On a slide 13⅓ inches wide,
# 24 px is 18 pt, and 19 px (code, tables, labels) is 14 pt.
FAULTS = """() => [...document.querySelectorAll(".slide")].flatMap((slide, index) => {
    Reveal.slide(index);
    const faults = new Set();
    const frame = slide.getBoundingClientRect(), zoom = frame.width / 1280;
    const heading = slide.querySelector("h1, h2");
    const floor = slide.querySelector("footer").getBoundingClientRect().top;
    const drawn = [...slide.querySelectorAll(".picture, .controls-of-chart, .lines img")]
        .map((element) => [element, element.getBoundingClientRect()]);
    const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { data, parentElement } = texts.currentNode;
        if (!data.trim() || parentElement.closest("footer, mjx-assistive-mml, .figure")) continue;
        const range = new Range();
        range.selectNode(texts.currentNode);
        const formula = parentElement.closest("mjx-container");
        const box = (formula?.firstElementChild ?? range).getBoundingClientRect();
        if (!box.width) continue;
        drawn.push([parentElement, box]);
        const size = parseFloat(getComputedStyle(formula ?? parentElement).fontSize);
        const least = parentElement.closest("pre, code, table, figcaption, .number") ? 19 : 24;
        if (size < least) faults.add("it is too full, so its text is too small");
    }
    const pictures = drawn.filter(([element]) => element.matches(".picture"));
    for (const [picture, box] of pictures) {
        const points = picture.querySelector("img").getAttribute("width");
        if (box.width / zoom / points < 1.29) faults.add("its figure is too small");
    }
    for (const [element, box] of drawn) {
        const sides = box.left < frame.left + 30 * zoom || box.right > frame.right - 30 * zoom;
        if (sides || box.top < frame.top || box.bottom > floor + 1) faults.add("it overflows");
        const covers = ([picture, other]) => picture !== element
            && Math.min(box.right, other.right) - Math.max(box.left, other.left) > 2
            && Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 2;
        if (pictures.some(covers)) faults.add("something covers its figure");
    }
    if (slide.matches(".long-heading")) faults.add("its heading is too long");
    const words = heading.textContent.replace(/\\s+/g, " ").slice(0, 50);
    return faults.size ? [`slide ${index + 1} (${words}): ${[...faults].join("; ")}`] : [];
})"""


def faults(tab: Tab, url: str) -> list[str]:
    """Open a deck, and say what is wrong with each slide that is not fit to project."""
    tab.goto(url)
    tab.wait_for_selector(".reveal.ready")
    found: list[str] = tab.evaluate(FAULTS)
    return found


def main(folders: list[str]) -> int:
    names = ["/".join(Path(folder).parts).removeprefix("docs").lstrip("/") for folder in folders]
    sheets = {
        SITE / address(name, lang) / DECK: SHEETS / f"{Path(name).name or 'home'}.{lang}.png"
        for name in names
        for lang in LANGUAGES
    }
    decks = [*sheets] or sorted(SITE.rglob(DECK))
    for deck in decks or [SITE / DECK]:
        if not deck.exists():
            sys.exit(f"{deck} is not built: run mkdocs build, and name a folder as in docs/lines")
    status = 0
    with chromium() as browser:
        for deck in decks:
            tab = browser.new_page(viewport={"width": 1280, "height": 720})
            found = faults(tab, deck.resolve().as_uri())
            count = tab.locator(".slide").count()
            print(f"{deck}: {count} slides, {len(found)} to mend", *found, sep="\n  ")
            status = 1 if found else status
            if sheet := sheets.get(deck):
                tab.add_style_tag(content=SIDE_BY_SIDE)
                tab.set_viewport_size({"width": 4 * 486 - 6, "height": 270})
                tab.screenshot(path=sheet, full_page=True)
                print(f"  see {sheet}")
            tab.close()
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
