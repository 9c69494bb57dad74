"""A table of texts, laid out for a terminal or as HTML. Names in it stay text."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence

WIDTH = 70
INDENT = "  "  # before the name of a row that is under a heading

Grid = Sequence[Sequence[str]]  # the headings, then the rows; each starts with the row's name


def as_text(grid: Grid, limit: int = WIDTH) -> list[str]:
    """Aligned lines. Columns that do not fit go on below, as in R."""
    columns = [[*map(printable, column)] for column in zip(*grid, strict=True)]
    names = columns[0]
    parts: list[list[list[str]]] = [[]]
    least = min(12, _widest(names))
    for column in columns[1:]:
        if parts[-1] and least + sum(_widest(c) + 2 for c in [*parts[-1], column]) > WIDTH + 10:
            parts.append([])
        parts[-1].append(column)
    return [line for part in parts for line in ["", *_aligned(names, part, limit)]][1:]


def _aligned(names: list[str], columns: list[list[str]], limit: int) -> list[str]:
    widths = [_widest(column) + 2 for column in columns]
    rows = [*zip(names, *columns, strict=True)]
    beside = [name for name, *cells in rows if any(cells)]  # a heading has its line to itself
    room = min(_widest(["", *beside]), max(12, limit - sum(widths)))
    lines = []
    for name, *cells in rows:
        if width(name) > room:  # a long name goes above its numbers
            lines += wrap([name])
            name = ""
            if not any(cells):
                continue
        padded = (" " * (w - width(cell)) + cell for cell, w in zip(cells, widths, strict=True))
        lines.append((name + " " * (room - width(name)) + "".join(padded)).rstrip())
    return lines


def as_html(grid: Grid, lang: str, above: Iterable[str] = (), below: Iterable[str] = ()) -> str:
    """A table with lines of text above and below it."""

    def cells(tag: str, attributes: str, texts: Iterable[str]) -> str:
        return "".join(f"<{tag} {attributes}>{escape(text)}</{tag}>" for text in texts)

    def paragraph(lines: Iterable[str]) -> str:
        text = "<br>".join(map(escape, lines))
        return text and f"<p>{text}</p>"

    right, left = 'style="text-align:right"', 'scope="row" style="text-align:left"'
    head = f"<td>{escape(grid[0][0])}</td>" + cells("th", f'scope="col" {right}', grid[0][1:])
    body = "".join(
        f"<tr>{cells('th', left, row[:1])}{cells('td', right, row[1:])}</tr>" for row in grid[1:]
    ).replace(f"{left}>{INDENT}", f"{left}>&emsp;")
    # The classes stop a notebook from reading two dollar signs as mathematics.
    return (
        f'<div class="regnotes-summary tex2jax_ignore mathjax_ignore" lang="{lang}">'
        f"{paragraph(above)}<table><thead><tr>{head}</tr></thead>"
        f"<tbody>{body}</tbody></table>{paragraph(below)}</div>"
    )


def printable(text: str) -> str:
    """Text in which a newline or a terminal's escape code is spelt out, not obeyed."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def width(text: str) -> int:
    """The columns of a terminal that the text fills: two for a Hangul syllable."""
    if text.isascii():
        return len(text)
    letters = (c for c in text if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in letters)


def wrap(lines: Iterable[str]) -> list[str]:
    """Break long lines between words. (`textwrap` counts characters, not their widths.)"""
    wrapped = []
    for line in lines:
        wrapped.append("")
        for word in re.findall(r"[^ +:]{1,32}[ +:]?|.", printable(line)):
            if width(wrapped[-1] + word.rstrip()) > WIDTH:
                wrapped.append("    ")
            wrapped[-1] += word
    return [line.rstrip() for line in wrapped]


def _widest(texts: list[str]) -> int:
    return max(map(width, texts))


def escape(text: str) -> str:
    """Text as HTML shows it, unchanged."""
    return html.escape(printable(text))
