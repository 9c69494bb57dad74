"""The renderer that turns a page's blocks into a Jupyter notebook, without the solutions."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, assert_never
from urllib.parse import urljoin

from regnotes_site.common.ui_text import WORDS
from regnotes_site.examples.cells import Result
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import PLACEHOLDER, Block, Document
from regnotes_site.pages.outline import CODE, Landmark

Placed = blocks.Cell | blocks.Figure | blocks.Table
# What only the site understands: a heading's id, and a link that does not name its host.
SITE_MARKUP = re.compile(
    CODE + r"|(?P<id> *\{#[\w-]+\} *$)"
    r"|(?P<image>!?)\[(?P<label>[^\]\n]+)\]\((?!\w+:)(?P<target>[^)\s]*)\)",
    re.MULTILINE,
)


class NotebookRenderer:
    def __init__(self, document: Document, site_url: str) -> None:
        self.document, self.site_url = document, site_url
        self.words = WORDS[document.source.lang]
        pieces = PLACEHOLDER.split(self._markdown(document.text))
        self.prose = pieces[::2]  # before, between and after the placed cells
        found = (document.blocks[int(index)] for index in pieces[1::2])
        self.placed = [block for block in found if isinstance(block, Placed)]

    def render(self, notice: str, install: str, setup: str, code: list[tuple[Result, str]]) -> str:
        """The notebook's JSON. The notice, the installing and the set-up follow the title."""
        title, *rest = re.split(r"(?m)(?<=\n)\n*(?=\S)", self.prose[0].lstrip() + "\n", maxsplit=1)
        cells = [
            _prose_cell(f"{title}\n{notice}"),
            _code_cell(install, folded=False),
            _code_cell(setup, folded=True),
            _prose_cell("".join(rest)),
            *self._in_order(code),
        ]
        return notebook_json([cell for cell in cells if cell["source"]])

    def block(self, block: Block) -> str | None:
        """The Markdown for a block. What becomes a code cell keeps its placeholder."""
        match block:
            case blocks.Cell() | blocks.Figure() | blocks.Table():
                return None
            case blocks.Html(html):
                return html
            case blocks.Text(text):
                return re.sub(r"[\\`*_\[\]<>|$]", r"\\\g<0>", text)
            case blocks.Math(formula):
                return formula.tex if formula.display else f"${formula.tex}$"
            case blocks.Reference(label, url, anchor):
                link = f"[{label}]({self.site_url}{url}{anchor and f'#{anchor}'})"
                return link if self.site_url else label
            case blocks.Equation(math, number):
                tag = number and rf" \tag{{{number}}}"
                return f"$$\n{math}{tag}\n$$"
            case blocks.Listing(source, language):
                return f"\n\n```{language}\n{source}\n```\n\n"
            case blocks.Exercise(mark, body, grade):
                heading = f"**{self._label(mark)}**{grade and f' ({grade})'}"
                return f"\n\n{heading} {self._portable(body)}\n\n"
            case blocks.Problem(mark, title):
                asked = self._portable(block.on_paper(self.words))
                return f"\n\n**{self._label(mark)} {title}**\n\n{asked}\n\n"
            case blocks.Box("mistake", title, body):
                return f"\n\n**{self.words['mistake']}: {title}**\n\n{self._portable(body)}\n\n"
            case blocks.Fold(title, body) | blocks.Box(_, title, body):
                return f"\n\n**{title}**\n\n{self._portable(body)}\n\n"
            case blocks.Solution() | blocks.WebOnly():
                return ""
        assert_never(block)

    def _markdown(self, text: str) -> str:
        return self.document.expand(self._portable(text), self.block)

    def _portable(self, text: str) -> str:
        def replacement(found: re.Match[str]) -> str:
            if not found["label"]:
                return "" if found["id"] else found[0]
            url = urljoin(self.site_url + self.document.source.url, found["target"])
            link = f"{found['image']}[{found['label']}]({url})"
            return link if self.site_url else found["label"]

        return SITE_MARKUP.sub(replacement, text)

    def _label(self, mark: Landmark) -> str:
        return self.words[mark.kind].format(mark.number)

    def _in_order(self, code: list[tuple[Result, str]]) -> Iterator[dict[str, Any]]:
        """Prose in the page's order, and code in the example's: a cell may need any above it.

        The first cell, which loads the data, runs as soon as anything needs it. Otherwise, where
        the two orders differ, shown code stays with its prose and a figure that needs it waits.
        """
        waiting = {result.cell.name: (result, source) for result, source in code}
        shown = {b.result.cell.name for b in self.placed if isinstance(b, blocks.Cell)}
        captions = {
            b.result.cell.name: f"**{self._label(b.mark)}** {self._markdown(b.caption)}"
            for b in self.placed
            if not isinstance(b, blocks.Cell)
        }
        first, due = next(iter(waiting), None), set()
        for block, prose in zip(self.placed, self.prose[1:], strict=True):
            name, names = block.result.cell.name, list(waiting)
            is_code = isinstance(block, blocks.Cell)
            if is_code and name not in names and name not in due and not block.result.chart:
                listing = f"```python\n{block.result.cell.source}\n```"
                yield _prose_cell(f"{self.words['further_up']}\n\n{listing}")
            due.add(name)
            start = names.index(name) if name in names and is_code else 0
            ready = waiting.keys() - (shown - due - {first})
            free = [*names[:start], *takewhile(ready.__contains__, names[start:])]
            while due & set(free):
                result, source = waiting.pop(current := free.pop(0))
                # Without the semicolon, Jupyter prints what the last plotting call returns.
                source += ";" if result.figure else ""
                folded = current not in shown | captions.keys()
                yield _code_cell(source, folded, raises=bool(result.cell.expects))
                yield _prose_cell(captions.get(current, ""))
            if name in waiting and not isinstance(block, blocks.Cell):
                yield _prose_cell(self.words["further_down"].format(self._label(block.mark)))
            yield _prose_cell(prose)


def _prose_cell(text: str) -> dict[str, Any]:
    prose = re.sub(r"\n{3,}", "\n\n", text).strip()
    return {"cell_type": "markdown", "metadata": {}, "source": prose}


def _code_cell(source: str, folded: bool, raises: bool = False) -> dict[str, Any]:
    tags = ["raises-exception"] if raises else []
    return {
        "cell_type": "code",
        "metadata": {"tags": tags, "jupyter": {"source_hidden": folded}},
        "source": source,
        "execution_count": None,
        "outputs": [],
    }


def notebook_json(cells: list[dict[str, Any]]) -> str:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"
