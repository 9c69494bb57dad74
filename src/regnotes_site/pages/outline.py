"""The book's pages in order, and the number of everything that can be referred to."""

import posixpath
import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import yaml

from regnotes_site.common.files import (
    COMPANIONS,
    LANGUAGES,
    NOTEBOOK_NAMES,
    BookError,
    line_at,
    page_files,
    read_text,
    unknown,
)
from regnotes_site.examples.notebook_file import NotebookCell, read_notebook
from regnotes_site.pages.notebook_text import title_and_description
from regnotes_site.pages.typeset import DISPLAY, LABEL

CODE = r"^```(?s:.*?)^```|(?<!`)(?P<ticks>`+)(?!`)[^\n]*?(?P=ticks)|<#(?s:.*?)#>"
HEADING = r"^(?P<level>#{1,6}) +(?P<heading>.*?)(?: *\{#(?P<id>[^}]*)\})? *$"
BLOCK = r"""<% *call +(?P<block>figure|table|exercise)\(\s*["'](?P<name>[^"']*)"""
LANDMARKS = re.compile("|".join([CODE, HEADING, BLOCK, DISPLAY]), re.MULTILINE)
PREFIXES = {"figure": "fig-", "table": "tab-", "exercise": "ex-", "problem": "pr-"}
ID = re.compile(r"[a-z0-9][a-z0-9_-]*")


@dataclass(frozen=True)
class Landmark:
    """A section, equation, figure, table or exercise. An equation with no label has no id."""

    kind: str
    id: str
    line: int = field(compare=False, repr=False)
    number: str = ""
    text: str = ""  # a section's heading or an equation's TeX


@dataclass(frozen=True)
class Source:
    """One page in one language, as its author wrote it."""

    folder: str  # below docs/; empty for the home page
    lang: str
    path: Path
    text: str  # the front matter is blanked, so line numbers hold
    description: str
    chapter: int  # 0 where the page is not a chapter
    title: str
    landmarks: tuple[Landmark, ...]
    companions: tuple["Source", ...] = ()  # each is as this one, but for its file and landmarks
    notebook: tuple[NotebookCell, ...] = ()  # a page that is one has these, and no text
    starred: bool = False  # on the short path through the book

    @property
    def kind(self) -> str:
        return self.path.name.partition(".")[0]

    def companion(self, kind: str) -> "Source | None":
        return next((source for source in self.companions if source.kind == kind), None)

    @property
    def slug(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def url(self) -> str:
        return address(self.folder, self.lang)

    @property
    def numbered_title(self) -> str:
        return f"{self.chapter}. {self.title}" if self.chapter else self.title

    def url_of(self, address: str) -> str:
        """An address from the edition's root, as seen from this page."""
        relative = posixpath.relpath("/" + address, "/" + self.url)
        return relative + "/" if not address or address.endswith("/") else relative

    def landmark(self, id: str) -> Landmark:
        known = {landmark.id: landmark for landmark in self.landmarks if landmark.id}
        if id not in known:
            raise LookupError(unknown(f"anchor in {self.folder or 'the home page'}:", id, known))
        return known[id]


def address(folder: str, lang: str) -> str:
    """A page's address from the edition's root."""
    return "".join(f"{part}/" for part in ("" if lang == "ko" else lang, folder) if part)


def find_folders(docs: Path) -> list[str]:
    """Every folder that holds a page, the home page first."""
    pages = (path for name in ("index.*.md", *NOTEBOOK_NAMES) for path in docs.rglob(name))
    folders = {path.parent.relative_to(docs) for path in pages}
    return sorted("/".join(folder.parts) for folder in folders)


def read_source(
    docs: Path, folder: str, lang: str, chapter: int, published: Container[Path] = ()
) -> Source:
    """A page, with those of its companions that are `published`."""
    path = page_files(docs / folder)[lang]
    if not path.parent.is_dir():
        cause = f"nav in mkdocs.yml names the {unknown('folder', folder, find_folders(docs))}"
        raise BookError(path.parent, 0, cause)
    if not path.exists():
        raise BookError(path, 0, f"missing translation: every page needs {' and '.join(LANGUAGES)}")
    if path.name in NOTEBOOK_NAMES:
        cells = read_notebook(path)
        title, description = title_and_description(path, cells)
        return Source(folder, lang, path, "", description, chapter, title, (), notebook=cells)
    text, meta = read_text(path), None
    if front := re.match(r"\s*--- *\n(.*?\n)--- *\n", text, re.DOTALL):
        try:
            meta = _front_matter(front[1])
        except yaml.YAMLError as error:
            raise BookError(
                path, 2, f"bad front matter (quote a value with ': '): {error}"
            ) from None
        text = "\n" * front[0].count("\n") + text[front.end() :]
    meta = meta if isinstance(meta, dict) else {}
    description, starred = meta.get("description", ""), meta.get("starred") == "true"
    titles, landmarks = _scan(path, text, f"{chapter}." if chapter else "")
    if len(titles) != 1:
        raise BookError(path, 0, "a page needs exactly one title, a line that starts with '# '")
    page = Source(
        folder, lang, path, text, description, chapter, titles[0], landmarks, starred=starred
    )
    companions = [
        _read_companion(page, kind)
        for kind in COMPANIONS
        if _is_published([path.with_name(f"{kind}.{each}.md") for each in LANGUAGES], published)
    ]
    problems = [
        replace(mark, kind="problem", id=PREFIXES["problem"] + mark.id)
        for source in companions
        for mark in source.landmarks
        if source.kind == "problems" and mark.kind == "section"
    ]
    return replace(page, landmarks=(*landmarks, *problems), companions=tuple(companions))


@lru_cache(maxsize=500)
def _front_matter(text: str) -> object:
    return yaml.load(text, yaml.BaseLoader)


def _is_published(pair: list[Path], published: Container[Path]) -> bool:
    """Hiding either language of a companion hides both."""
    written = [path for path in pair if path.exists()]
    return bool(written) and all(path in published for path in written)


def _read_companion(page: Source, kind: str) -> Source:
    path = page.path.with_name(f"{kind}.{page.lang}.md")
    if not path.exists():
        raise BookError(path, 0, f"missing translation: the {kind} need {' and '.join(LANGUAGES)}")
    text = read_text(path)
    # A slide's heading is its point, and needs no id.
    scanned = _scan(path, text, f"{page.chapter}." if page.chapter else "", kind != "slides")
    return replace(page, path=path, text=text, landmarks=scanned[1])


@lru_cache(maxsize=500)  # so that a rebuild reads only the pages that changed
def _scan(
    path: Path, text: str, prefix: str, needs_ids: bool = True
) -> tuple[list[str], tuple[Landmark, ...]]:
    titles: list[str] = []
    landmarks: list[Landmark] = []
    counts: Counter[str] = Counter()
    for match in LANDMARKS.finditer(text):
        line, words = line_at(text, match.start()), match["heading"] or ""
        if match["level"] == "#":
            titles.append(words)
            continue
        if match["level"]:
            kind, id = "section", match["id"] or ""
        elif match["block"]:
            kind, id = match["block"], PREFIXES[match["block"]] + match["name"]
        elif match["display"]:
            label = LABEL.search(match["display"])
            kind, id = "equation", label[1] if label else ""
            words = LABEL.sub("", match["display"], count=1).strip()
            if not label:
                landmarks.append(Landmark(kind, "", line, text=words))
                continue
        else:
            continue
        # A heading inside a loop computes its id; the finished page's ids are checked too.
        if (id or needs_ids) and not ID.fullmatch(id) and "<<" not in id:
            example = "## Heading {#an-id}" if kind == "section" else "lower-case-words"
            raise BookError(path, line, f"this {kind} needs an ASCII id, as in {example}")
        if kind == "equation" and not id.startswith("eq-"):
            raise BookError(path, line, "an equation's label starts with 'eq-'")
        if id and any(id == landmark.id for landmark in landmarks):
            raise BookError(path, line, f"the id {id!r} is used twice")
        counts[kind] += 1
        landmarks.append(Landmark(kind, id, line, f"{prefix}{counts[kind]}", words))
    return titles, tuple(landmarks)


def find_source(sources: Sequence[Source], name: str) -> Source:
    """The page with this slug or folder."""
    found = [source for source in sources if name in (source.slug, source.folder)]
    if len(found) > 1:
        raise LookupError(f"{name!r} is ambiguous: write {' or '.join(s.folder for s in found)}")
    if not found:
        raise LookupError(unknown("page", name, (source.slug for source in sources)))
    return found[0]
