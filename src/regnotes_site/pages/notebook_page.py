"""Turning a notebook's cells and their fresh output into a page's blocks. It is no template."""

import base64
import mimetypes
import re
from dataclasses import replace
from html import escape
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from regnotes_site.common.cache import digest
from regnotes_site.common.files import BookError, unknown
from regnotes_site.examples.cells import Cell, Displayed, Result
from regnotes_site.examples.notebook_file import NotebookCell
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import Document
from regnotes_site.pages.notebook_text import (
    HELD,
    Formulas,
    as_written,
    hold_formulas,
    parse_html,
    parse_markdown,
    shown,
)
from regnotes_site.pages.outline import Source
from regnotes_site.pages.typeset import LABEL, Formula

HEADINGS = re.compile("^h[1-6]$")
BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\s*\{?(\\[A-Za-z]+)\}?"
    rf"(?:\[[^\]]*\]|#\d|\s)*{BRACED}"
)
TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
REFERENCE = re.compile(r"\\(eq)?ref\{([^}]*)\}")
PAGE_FILE = re.compile(r"^((?:[^:#]*/)?)index\.(?:ko|en)\.(?:md|ipynb)")


def fill_notebook(source: Source, results: dict[str, Result]) -> tuple[Document, dict[str, bytes]]:
    """The page, and its pictures by name."""
    page = NotebookPage(source, results)
    return page.document, page.files


class NotebookPage:
    def __init__(self, source: Source, results: dict[str, Result]) -> None:
        self.source, self.document = source, Document(source)
        self.add = self.document.add
        self.files: dict[str, bytes] = {}
        self.held: Formulas = []
        self.definitions: dict[str, str] = {}
        self.ids = {"top"}
        cells = shown(source.notebook)
        prose = {
            index: parse_markdown(cell.source, self.held)
            for index, cell in enumerate(cells)
            if cell.kind == "markdown"
        }
        self.numbers = self._equation_numbers()
        title, *others = [h for part in prose.values() for h in part("h1") if h.text.strip()]
        self.title_id = _slug(as_written(title.text, self.held))
        for anchor in title.select("a[id], a[name]"):
            title.insert_before(anchor)
        title.decompose()
        self.deeper = 1 if others else 0  # a page has one top-level heading
        pieces = [
            self._prose(prose[index], cell) if index in prose else self._code(cell, results)
            for index, cell in enumerate(cells)
        ]
        self.document.text = "\n\n".join(["# title", *pieces])

    def _prose(self, part: Any, cell: NotebookCell) -> str:
        """Headings become the page's own, for its contents and its search. The rest stays HTML."""
        self._clean(part, cell)
        for table in part("table"):
            table["class"] = "written"
        for code in part.select("pre > code"):
            language = "".join(code.get("class", [])).removeprefix("language-").lower()
            language = language if language in ("python", "r") else "text"
            text = as_written(code.text, self.held).rstrip("\n")
            code.parent.replace_with(self.add(blocks.Listing(text, language)))
        pieces, html = [], ""
        for heading in part(HEADINGS):
            heading["id"] = self._id(heading.get("id") or as_written(heading.text, self.held))
            heading.name = f"h{min(6, int(heading.name[1]) + self.deeper)}"
        for node in part.contents:
            if HEADINGS.match(node.name or ""):
                words = self.add(blocks.Html(self._finished(node.decode_contents()), inline=True))
                marks = "#" * int(node.name[1])
                pieces += [self._html(html), f"{marks} {words} {{#{node['id']}}}"]
                html = ""
            else:
                html += node.decode() if node.name else node.output_ready()
        return "\n\n".join([*pieces, self._html(html)])

    def _html(self, html: str) -> str:
        return self.add(blocks.Html(self._finished(html))) if html.strip() else ""

    def _code(self, cell: NotebookCell, results: dict[str, Result]) -> str:
        ran = cell.name in results and "remove-output" not in cell.tags
        outputs = [self._output(each, cell) for each in results[cell.name].displayed] if ran else []
        code = "" if "remove-input" in cell.tags else cell.source
        result = Result(Cell(f"code-{cell.name}", 0, code), displayed=outputs)
        return self.add(blocks.Cell(result, None)) if code or outputs else ""

    def _output(self, output: Displayed, cell: NotebookCell) -> Displayed:
        if not output.html:
            return output
        part = parse_html(output.html)
        scripted = part.script and part.div and not part.find(["table", "img", "svg"])
        if output.media_type in ("text/latex", "text/markdown"):
            for text in part.find_all(string=True):
                text.replace_with(hold_formulas(text, self.held))
        for element in part.select("[id]:not([id^=T_], svg *)"):  # pandas styles a table by its id
            del element["id"]
        for link in part.select("a.anchor-link"):
            link.decompose()
        self._clean(part, cell)
        if scripted and not part.text.strip():
            cause = (
                f"code cell {cell.name} draws with a script, which a page does not run: "
                "show a static picture, or give the cell the tag remove-output"
            )
            raise BookError(self.source.path, 0, cause)
        empty = not part.text.strip() and not part.find(["img", "svg", "video", "audio"])
        return replace(output, html="" if empty else self._finished(part.decode()))

    def _clean(self, part: Any, cell: NotebookCell) -> None:
        """Leave nothing that runs, restyles the site or loads from another host."""
        for element in part(["script", "style", "link", "meta", "base"]):
            if element.name != "style" or not element.text.lstrip().startswith("#T_"):
                element.decompose()
        for comment in part.find_all(string=lambda text: text.PREFIX):
            comment.extract()
        for code in part.select(":not(pre) > code"):
            code.string = as_written(code.text, self.held)
        for element in part.find_all():
            element.attrs = {
                name: as_written(value, self.held) if isinstance(value, str) else value
                for name, value in element.attrs.items()
                if not name.startswith("on") and not str(value).lower().startswith("javascript:")
            }
        for anchor in part.select("a[id], a[name]"):
            name = anchor.attrs.pop("name", "")
            anchor["id"] = self._id(anchor.get("id") or name)
        for link in part.select("a[href]"):
            page, mark, id = PAGE_FILE.sub(lambda f: f[1] or "./", link["href"]).partition("#")
            id = id if urlsplit(page).scheme else _slug(unquote(id))
            link["href"] = page + mark + ("top" if not page and id == self.title_id else id)
        for element in part.select("[src]"):
            self._embed(element, cell, part)
        for table in part("table"):
            table.wrap(part.new_tag("div", attrs={"class": "scrolls"}))
            table.attrs.pop("border", None)
            table.attrs.setdefault("class", "dataframe")  # or Material would restyle it
        for alert in part.select("div.alert"):
            alert["class"] = "box"

    def _embed(self, element: Any, cell: NotebookCell, part: Any) -> None:
        """A picture that the notebook holds becomes a file; one on another host, a link."""
        address = element["src"]
        if element.get("alt", "").startswith("No description has been provided"):
            element["alt"] = ""
        if address.startswith("attachment:"):
            name = unquote(address.removeprefix("attachment:"))
            held = {name: f"data:{kind};base64,{data}" for name, kind, data in cell.attachments}
            if name not in held:
                raise BookError(self.source.path, 0, unknown("attachment", name, held))
            address = held[name]
        if found := re.fullmatch(r"(?s)data:([^;,]*)([^,]*),(.*)", address):
            data = unquote_to_bytes(found[3])
            if "base64" in found[2] and not data.lstrip().startswith(b"<"):
                data = base64.b64decode(data)
            element["src"] = digest(data)[:12] + (mimetypes.guess_extension(found[1]) or "")
            self.files[element["src"]] = data
        elif urlsplit(address).netloc:
            words = element.get("alt") or element.get("title") or address
            link = part.new_tag("a", href=address, string=words)
            element.replace_with(words if element.find_parent("a") else link)

    def _id(self, words: str) -> str:
        slug = id = _slug(words) or "section"
        for count in range(2, len(self.ids) + 2):
            id = f"{slug}-{count}" if id in self.ids else id
        self.ids.add(id)
        return id

    def _equation_numbers(self) -> dict[str, str]:
        """Each label's number: its own tag, or else the next of the chapter's."""
        numbers: dict[str, str] = {}
        count = 0
        prefix = f"{self.source.chapter}." if self.source.chapter else ""
        for found in self.held:
            if labels := LABEL.findall(found[0]):
                tag = TAG.search(found[0])
                count += 0 if tag else 1
                numbers |= dict.fromkeys(labels, tag[1] if tag else f"{prefix}{count}")
        return numbers

    def _finished(self, html: str) -> str:
        return HELD.sub(lambda token: self._formula(self.held[int(token[1])]), html)

    def _formula(self, found: re.Match[str]) -> str:
        if found["dollar"]:
            return "$"
        display = found["display"] or found["bracketed"] or found["environment"]
        tex = display or found["inline"] or found["bracketed_inline"] or found["reference"]
        if found.string[: found.start()].rpartition("\n")[2].lstrip().startswith(">"):
            tex = re.sub(r"\n[ \t]*>", "\n", tex)  # the marks of the quotation that it stands in
        tex = re.sub(r"(?<!\\)%.*", "", tex)
        self.definitions |= {each[1]: each[0] for each in DEFINITION.finditer(tex)}
        if not (tex := DEFINITION.sub("", tex).strip()):
            return ""
        if reference := REFERENCE.fullmatch(tex):
            return f'<a href="#{_slug(reference[2])}">{escape(self._number(reference))}</a>'
        labels, tags = LABEL.findall(tex), TAG.findall(tex)
        tex = LABEL.sub("", REFERENCE.sub(lambda each: rf"\text{{{self._number(each)}}}", tex))
        number = self.numbers.get(labels[0], "") if labels else "".join(tags)
        if len(tags) > 1 or (tags and not display):
            tex, number = TAG.sub(r"\\qquad\\text{(\1)}", tex), ""
        if any(name in tex for name in self.definitions):
            tex = "".join(self.definitions.values()) + tex
        math = self.add(blocks.Math(Formula(TAG.sub("", tex).strip(), bool(display))))
        if not display:
            return math
        anchors = [self._id(name) for name in labels or ([f"eq-{number}"] if number else [])]
        more = "".join(f'<span id="{id}"></span>' for id in anchors[1:])
        return more + self.add(blocks.Equation(math, number, self.source.url, "".join(anchors[:1])))

    def _number(self, reference: re.Match[str]) -> str:
        if reference[2] not in self.numbers:
            raise BookError(self.source.path, 0, unknown("label", reference[2], self.numbers))
        return ("({})" if reference[1] else "{}").format(self.numbers[reference[2]])


def _slug(words: str) -> str:
    """Jupyter's id for a heading, less the punctuation. Links to it lose theirs too."""
    return re.sub(r"[^\w-]", "", "-".join(words.split()))
