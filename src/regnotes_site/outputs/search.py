"""The search index, which theme/assets/match.js reads.

Each language has a small outline, enough for the first results, and then the text of its sections.
"""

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
    *("numeric", "answer", "option", "grade"),
}
# Parts of a chapter that return to a topic and do not teach it, by how their heading's id starts.
KINDS = {
    "exercises": "exercises",
    "practice": "exercises",
    "pencil": "example",
    "summary": "summary",
    "reading": "reading",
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
    kind: str = ""  # one of KINDS, or "name" under a heading that is a name in code
    heading: str = ""
    text: str = ""
    unquoted: str = ""  # code and solutions: their words are found, but never shown in a result
    bold: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # the titles of boxes and folds


def index_files(pages: Sequence[Page], math: Typeset, rows: list[list[str]]) -> dict[str, bytes]:
    """The index's files by their addresses."""
    sections = {(p.source.folder, p.source.lang): read_sections(_html(p, math)) for p in pages}
    names = [[en, ko, *filter(None, map(str.strip, more.split(",")))] for en, ko, more, _ in rows]
    taught = [{"names": each, "slug": row[3]} for each, row in zip(names, rows, strict=True)]
    files = {}
    for lang, other in zip(LANGUAGES, reversed(LANGUAGES), strict=True):
        own = [(page, page.source.folder) for page in pages if page.source.lang == lang]
        entries = [_entry(p, sections[at, lang], sections.get((at, other), [])) for p, at in own]
        texts = [[each.text, each.unquoted] for _, at in own for each in sections[at, lang]]
        files[f"search/{lang}.json"] = _json({"terms": taught, "pages": entries})
        files[f"search/{lang}.text.json"] = _json(texts)
    return files


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _entry(page: Page, sections: list[Section], translated: list[Section]) -> dict[str, Any]:
    """Ids are shared, so a section is also found by its heading and terms in the other language."""
    source, twins = page.source, {section.id: section for section in translated}
    entries, defined = [], {""}
    for section in sections:
        twin = twins.get(section.id, Section(""))
        # Outside the chapters, bold type marks an entry in a list, not the place that teaches it.
        bold = section.bold + twin.bold if source.chapter else []
        fields = {
            "kind": section.kind,
            "headings": list(dict.fromkeys(filter(None, [section.heading, twin.heading]))),
            "defines": [term for term in dict.fromkeys(bold) if term.lower() not in defined],
            "asides": section.asides,
        }
        defined |= {term.lower() for term in bold}
        entries.append({"id": section.id} | {key: value for key, value in fields.items() if value})
    return {
        "url": source.url,
        "slug": source.slug,
        "title": source.title,
        "chapter": source.chapter,
        "sections": entries,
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
        return parts[0] + _script(tag, parts[1])
    if tag == "msubsup":
        return parts[0] + _script("msub", parts[1]) + _script("msup", parts[2])
    if tag == "mover":
        return parts[0] + ACCENTS[parts[1]]
    if tag in ("math", "mrow", "mstyle", "mspace"):
        return "".join(parts)
    if parts:
        raise KeyError(tag)
    return re.sub("[\u2061-\u2064]", " ", node.text or "")


def _script(tag: str, symbols: str) -> str:
    if tag == "msub" and symbols.isalpha() and not set(symbols) <= set(SCRIPTS[tag]):
        return symbols  # Unicode has no small y, and readers type Sxy
    return "".join(SCRIPTS[tag][symbol] for symbol in symbols)


@lru_cache(maxsize=500)  # so that a rebuild reads only the pages that changed
def read_sections(html: str) -> list[Section]:
    reader = _Reader()
    reader.feed(html)
    for section in reader.sections:
        section.heading, section.text = _tidy(section.heading), _tidy(section.text)
    prose = "\n".join(section.text for section in reader.sections)
    for section in reader.sections:
        words = dict.fromkeys(re.findall(r"[^\W\d][\w.]*\w", section.unquoted))
        if section.kind == "exercises":  # solutions are long, and say few words that are new
            words = dict.fromkeys(word for word in words if word not in prose)
        section.unquoted = " ".join(words)
        section.asides = [title for title in map(_tidy, section.asides) if title]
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
        self.kind = ""  # of the last h2, which the headings below it share

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes, part = dict(attrs), tag
        classes, section = set((attributes.get("class") or "").split()), self.sections[-1]
        unseen = tag in ("script", "style") or "hidden" in attributes or NOT_INDEXED & classes
        if unseen or "skipped" in self.open:
            part = "skipped"
        elif tag == "strong":
            section.bold.append("")
        elif tag == "pre" or "solution" in classes or "unquoted" in self.open:
            part = "unquoted"
        elif re.fullmatch("h[1-6]", tag):
            part, id = "heading", "" if tag == "h1" else attributes.get("id") or ""
            self.kind = KINDS.get(id.partition("-")[0], "") if tag <= "h2" else self.kind
            self.sections.append(Section(id, self.kind))
        elif tag == "code" and "heading" in self.open and not section.heading:
            section.kind = "name"
        elif tag == "summary" or "box-title" in classes:
            part = "aside"
            section.asides.append("")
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
        if "strong" in self.open and section.bold:
            section.bold[-1] += data
        if "heading" in self.open:
            section.heading += data
        elif "unquoted" in self.open:
            section.unquoted += data
        elif "aside" in self.open and section.asides:
            section.asides[-1] += data
        else:
            section.text += data
