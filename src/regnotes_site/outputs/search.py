"""The search index: one JSON file a language, which theme/assets/match.js reads."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from html.parser import HTMLParser
from typing import Any
from xml.etree import ElementTree

from regnotes_site.common.files import LANGUAGES
from regnotes_site.outputs.web import Page
from regnotes_site.pages.typeset import Formula, Typeset

# What is on the page but is not its text, by class.
NOT_INDEXED = {
    *("headerlink", "eyebrow", "label", "save", "equation", "take-away"),
    *("controls", "toolbar", "tabbed-labels", "output", "data", "names", "needs"),
}
BREAKS = dict.fromkeys(("p", "li", "tr", "dt", "div", "summary", "figcaption"), "\n")
BREAKS |= dict.fromkeys(("td", "th", "dd", "br", "small"), " ")
VOID_TAGS = {"br", "hr", "img", "input", "wbr"}
LONGEST_TERM = 45  # longer bold text is a sentence, stressed and not defined

SCRIPTS = {
    "msub": dict(zip("0123456789ijknptx+−", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₚₜₓ₊₋", strict=True)),
    "msup": dict(zip("0123456789n⊤+−′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵀ⁺⁻′*", strict=True)),
}
ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303"}


@dataclass
class Section:
    id: str
    heading: str = ""
    text: str = ""
    code: str = ""
    bold: list[str] = field(default_factory=list)


def index_files(pages: Sequence[Page], math: Typeset, rows: list[list[str]]) -> dict[str, bytes]:
    """Each language's index by its address."""
    sections = {(p.source.folder, p.source.lang): read_sections(_html(p, math)) for p in pages}
    names = [[en, ko, *filter(None, map(str.strip, more.split(",")))] for en, ko, more, _ in rows]
    taught = [{"names": each, "slug": row[3]} for each, row in zip(names, rows, strict=True)]
    files = {}
    for lang, other in zip(LANGUAGES, reversed(LANGUAGES), strict=True):
        entries = [
            _entry(page, sections[folder, lang], sections.get((folder, other), []))
            for page in pages
            for folder in [page.source.folder]
            if page.source.lang == lang
        ]
        index = {"terms": taught, "pages": entries}
        text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
        files[f"search/{lang}.json"] = text.encode()
    return files


def _entry(page: Page, sections: list[Section], translated: list[Section]) -> dict[str, Any]:
    """Ids are shared, so a section is also found by its heading and terms in the other language."""
    twins = {section.id: section for section in translated}
    return {
        "url": page.source.url,
        "slug": page.source.slug,
        "title": page.source.title,
        "chapter": page.source.chapter,
        "sections": [
            {
                "id": section.id,
                "headings": [section.heading, twin.heading],
                "defines": list(dict.fromkeys(section.bold + twin.bold)),
                "text": section.text,
                "code": section.code,
            }
            for section in sections
            for twin in [twins.get(section.id, Section(""))]
        ],
    }


@lru_cache(maxsize=500)
def _html(page: Page, math: Typeset) -> str:
    def as_text(formula: Formula) -> str:
        return "" if formula.display else escape(formula_text(math.html.get(formula, "")))

    return page.with_formulas(page.body, as_text)


@lru_cache(maxsize=10_000)
def formula_text(html: str) -> str:
    """A typeset formula as plain text, or an ellipsis if it cannot be written on a line."""
    mathml = re.search("(?s)<math.*</math>", html)
    try:
        return _spell(ElementTree.fromstring(mathml[0])) if mathml else "…"
    except (KeyError, ElementTree.ParseError):
        return "…"


def _spell(node: ElementTree.Element) -> str:
    tag, parts = node.tag.rpartition("}")[2], [_spell(child) for child in node]
    if tag in SCRIPTS:
        return parts[0] + "".join(SCRIPTS[tag][symbol] for symbol in parts[1])
    if tag == "mover":
        return parts[0] + ACCENTS[parts[1]]
    if tag in ("math", "mrow", "mstyle", "mspace"):
        return "".join(parts)
    if parts:
        raise KeyError(tag)
    return re.sub("[\u2061-\u2064]", " ", node.text or "")


@lru_cache(maxsize=500)  # so that a rebuild reads only the pages that changed
def read_sections(html: str) -> list[Section]:
    reader = _Reader()
    reader.feed(html)
    for section in reader.sections:
        section.heading, section.text = _tidy(section.heading), _tidy(section.text)
        section.code = " ".join(dict.fromkeys(re.findall(r"[^\W\d][\w.]+", section.code)))
        bold = map(_tidy, section.bold)
        section.bold = [t for t in bold if len(t) <= LONGEST_TERM and not t.endswith((".", "?"))]
    return [section for section in reader.sections if section.heading or section.text]


def _tidy(text: str) -> str:
    """One line for each paragraph or row."""
    return "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())


class _Reader(HTMLParser):
    """Cuts a page at its headings."""

    def __init__(self) -> None:
        super().__init__()
        self.sections = [Section("")]
        self.open: list[str] = []  # the part that each open element plays

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes, part = dict(attrs), tag
        if tag in ("script", "style") or NOT_INDEXED & set((attributes.get("class") or "").split()):
            part = "skipped"
        elif re.fullmatch("h[1-6]", tag) and "skipped" not in self.open:
            part = "heading"
            self.sections.append(Section("" if tag == "h1" else attributes.get("id") or ""))
        elif tag == "strong" and "skipped" not in self.open:
            self.sections[-1].bold.append("")
        self._write(BREAKS.get(tag, ""))
        if tag not in VOID_TAGS:
            self.open.append(part)

    def handle_endtag(self, tag: str) -> None:
        if tag not in VOID_TAGS:
            del self.open[-1:]

    def handle_data(self, data: str) -> None:
        self._write(data.replace("\n", " "))

    def _write(self, data: str) -> None:
        section = self.sections[-1]
        if "skipped" in self.open:
            return
        if "heading" in self.open:
            section.heading += data
        elif "pre" in self.open:
            section.code += data
        else:
            section.text += data
            if "strong" in self.open and section.bold:
                section.bold[-1] += data
