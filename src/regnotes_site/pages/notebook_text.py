"""A notebook's Markdown as Jupyter reads it: GitHub's dialect, with MathJax's formulas."""

import re
from functools import cache, lru_cache
from pathlib import Path
from textwrap import shorten
from typing import Any

from regnotes_site.common.files import BookError
from regnotes_site.examples.notebook_file import NotebookCell

CODE = r"^[ \t>]*(?P<fence>```|~~~)(?s:.*?)(?P=fence)|(?P<ticks>`+)[^\n]*?(?P=ticks)"
PARAGRAPH = r"(?:[^$\\\n]|\\.|\\?\n(?![ \t]*\n))"  # one character of it that is no dollar
PRICE = r"\d[\d,.]*(?:\s+[A-Za-z]{2}|\s*[가-힣])"  # a number, and then a word
FORMULA = re.compile(
    rf"{CODE}|(?P<dollar>\\{{1,2}}\$)"
    r"|\$\$(?P<display>(?s:.+?))\$\$|\\\\\[(?P<bracketed>(?s:.+?))\\\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}(?s:.*?)\\end\{(?P=name)\})"
    # A price opens no formula that would close on another price, or on the start of a real one.
    rf"|\$(?!\d{PARAGRAPH}*(?:\$\d|[\s(]\$[A-Za-z\\])|{PRICE}{PARAGRAPH}*\s\$)(?P<inline>{PARAGRAPH}+)\$"
    r"|\\\\\((?P<bracketed_inline>.+?)\\\\\)|(?P<reference>\\(?:eq)?ref\{[^}]*\})",
    re.MULTILINE,
)
HELD = re.compile("\ue009(\\d+)\ue00a")
Formulas = list[re.Match[str]]


def hold_formulas(text: str, held: Formulas) -> str:
    """Set the formulas aside, so that Markdown does not read their _ and * as emphasis."""

    def hold(found: re.Match[str]) -> str:
        if found["fence"] or found["ticks"]:
            return found[0]
        held.append(found)
        return f"\ue009{len(held) - 1}\ue00a"

    return FORMULA.sub(hold, text)


def as_written(text: str, held: Formulas) -> str:
    text = re.sub(r"%EE%80%89(\d+)%EE%80%8A", "\ue009\\1\ue00a", text)  # as quoted in an address
    return HELD.sub(lambda token: held[int(token[1])][0], text)


def parse_html(html: str) -> Any:
    from bs4 import BeautifulSoup  # only notes with a notebook need it

    return BeautifulSoup(html, "html.parser")


def parse_markdown(text: str, held: Formulas) -> Any:
    return parse_html(_converter()(hold_formulas(text, held)))


@cache
def _converter() -> Any:
    import mistune

    plugins = ["strikethrough", "table", "url", "task_lists"]
    # Its short list of protocols lacks attachment:. The page drops what could run.
    renderer = mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True)
    return mistune.create_markdown(renderer=renderer, plugins=plugins)


def shown(cells: tuple[NotebookCell, ...]) -> list[NotebookCell]:
    return [cell for cell in cells if "remove-cell" not in cell.tags]


@lru_cache(maxsize=100)
def title_and_description(path: Path, cells: tuple[NotebookCell, ...]) -> tuple[str, str]:
    """The first top-level heading, and the start of the first paragraph."""
    held: Formulas = []
    parts = [parse_markdown(cell.source, held) for cell in shown(cells) if cell.kind == "markdown"]

    def first(tag: str) -> str:
        texts = (" ".join(found.text.split()) for part in parts for found in part.find_all(tag))
        return as_written(next(filter(None, texts), ""), held)

    if not (title := first("h1")):
        raise BookError(path, 0, "a page needs a title: a Markdown cell with a line '# Title'")
    return title, shorten(first("p"), 160, placeholder="…")
