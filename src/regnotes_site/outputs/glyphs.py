"""Finding the characters that Chromium would print as empty boxes, which it does in silence."""

from playwright.sync_api import Page as Tab

from regnotes_site.common.files import BookError, line_at
from regnotes_site.outputs.web import Page

NO_FONT = "the PDF has no font for "
# A character is missing if its fonts draw it just as they draw one that Unicode never assigns.
MISSING = r"""() => {
    const canvas = new OffscreenCanvas(40, 40).getContext("2d", { willReadFrequently: true });
    const drawing = (character) => {
        canvas.clearRect(0, 0, 40, 40);
        canvas.fillText(character, 8, 28);
        return new Uint32Array(canvas.getImageData(0, 0, 40, 40).data.buffer).join();
    };
    const byFont = new Map();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { data, parentElement } = texts.currentNode;
        const characters = data.match(/[^\0-~\s\p{Default_Ignorable_Code_Point}]/gu);
        if (!characters || parentElement.closest("mjx-c")) continue;
        const font = getComputedStyle(parentElement).fontFamily;
        if (!byFont.has(font)) byFont.set(font, new Set());
        characters.forEach((character) => byFont.get(font).add(character));
    }
    return [...byFont].flatMap(([font, characters]) => {
        canvas.font = `24px ${font}`;
        const box = drawing("\u{10FFFF}");
        return [...characters].filter((character) => drawing(character) === box);
    });
}"""


def missing_glyphs(tab: Tab) -> str:
    """A message about the characters of the open page that no font can draw, if there are any."""
    missing = list(dict.fromkeys(tab.evaluate(MISSING)))[:10]
    named = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing)
    return named and f"{NO_FONT}{named}: write it another way, or install a font that has it"


def check_glyphs(tab: Tab, pages: list[Page]) -> None:
    """Fail at the first character of the open book that no font can draw."""
    if not (cause := missing_glyphs(tab)):
        return
    first = cause[len(NO_FONT)]
    sources = [source for page in pages for source in (page.source, *page.source.companions)]
    written = (source for source in sources if first in source.text)
    printed = (page.source for page in pages if first in page.body)
    source = next(written, next(printed, sources[0]))
    raise BookError(source.path, line_at(source.text, source.text.find(first)), cause)
