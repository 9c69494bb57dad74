"""Making each page from its sources, unless one made from the very same sources is at hand."""

import multiprocessing
import os
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from regnotes_site.checks.translations import RECORD
from regnotes_site.common.cache import Cache, digest, digest_files
from regnotes_site.common.files import COMPANION_NAMES, PAGE_NAMES, BookError
from regnotes_site.common.paths import SITE_PACKAGE
from regnotes_site.common.settings import Settings
from regnotes_site.examples.cells import Run
from regnotes_site.examples.r_scripts import RCell
from regnotes_site.examples.reads import state
from regnotes_site.examples.runner import tools_digest
from regnotes_site.outputs import runnable
from regnotes_site.outputs.downloads import downloads, notebook_download
from regnotes_site.outputs.practice import Practice, practice
from regnotes_site.outputs.slides import make_deck
from regnotes_site.outputs.web import Page, make_page
from regnotes_site.pages.notebook_page import fill_notebook
from regnotes_site.pages.outline import Source, find_source
from regnotes_site.pages.problems import place_problems
from regnotes_site.pages.slides import SlideFunctions
from regnotes_site.pages.template import TAG, fill

WORTH_A_PROCESS = 12  # pages, for what it takes to start one
THIS_PROCESS = uuid.uuid4()
PLAIN_REFERENCE = re.compile(r'\b(?:ref|equation)\("([\w/-]*)(?:#([\w-]+))?"\s*[,)]')
STRING = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*\1""", re.DOTALL)


@dataclass(frozen=True)
class Book:
    """What every page may draw on."""

    sources: Sequence[Source]
    terms: list[list[str]]
    settings: Settings

    def in_language(self, lang: str) -> list[Source]:
        return [source for source in self.sources if source.lang == lang]


@dataclass(frozen=True)
class Inputs:
    """What one page alone draws on."""

    source: Source
    run: Run
    drawn: Run  # of its problems.py
    r: dict[str, RCell]


Task = tuple[Callable[[Inputs, Book], Any], Inputs]


def _page(given: Inputs, book: Book) -> Page:
    source, run, r, settings = given.source, given.run, given.r, book.settings
    if source.notebook:
        document, pictures = fill_notebook(source, run.results_in(source.lang))
        page = make_page(document, notebook_download(source), settings)
        page.files |= pictures
        return page
    pages = book.in_language(source.lang)
    problems = partial(place_problems, book=pages, drawn=given.drawn.variants)
    document = fill(source, pages, run, r, book.terms, more=problems)
    page = make_page(document, downloads(document, run, r, settings), settings)
    page.files |= runnable.r_inputs(document, r, settings)
    if slides := source.companion("slides"):
        deck = fill(slides, pages, run, r, book.terms, partial(SlideFunctions, chapter=document))
        page.deck = make_deck(deck, document, settings)
    return page


def _practice(given: Inputs, book: Book) -> Practice:
    pages = book.in_language(given.source.lang)
    return practice(given.source, pages, given.drawn.variants, book.settings)


def make_pages(wanted: Sequence[Inputs], book: Book, store: Cache) -> Iterator[Page | BookError]:
    """A page for each, or the fault that prevents it."""
    # Pages learn of each other from the outline alone, so that a new one in nav remakes few.
    book = replace(book, settings=replace(book.settings, contents=[]))
    settings, outline = book.settings, _outline(book)
    # An extension may read files that we know nothing of, so its pages last only for this process.
    lasting = settings.markdown_extensions.keys() <= {"toc", "tables"}
    shared = digest(_code_digest(), settings, lasting or THIS_PROCESS)
    tasks: dict[str, tuple[str, Task]] = {}
    for given in wanted:
        source = given.source
        files = _files_beside(source, settings), _public_data(given, settings)
        own = [given.run.id, given.drawn.id, given.r, files]
        tasks[f"page {source.path}"] = digest(shared, _uses(source, outline), own), (_page, given)
        if problems := source.companion("problems"):  # which a change to the page leaves alone
            key = digest(shared, _uses(problems, outline), given.drawn.id)
            tasks[f"practice {source.path}"] = key, (_practice, replace(given, run=given.drawn))
    made = {name: store.get(name, key) for name, (key, _) in tasks.items()}
    stale = [name for name in tasks if not made[name]]
    for name, result in zip(stale, _do([tasks[name][1] for name in stale], book), strict=True):
        made[name] = result
        if not isinstance(result, BookError):
            store.put(name, tasks[name][0], result)
    for given in wanted:
        page, variants = (
            made[f"page {given.source.path}"],
            made.get(f"practice {given.source.path}"),
        )
        if isinstance(page, Page) and not isinstance(variants, BookError):
            page.practice = variants
        yield variants if isinstance(variants, BookError) and isinstance(page, Page) else page


def _do(tasks: list[Task], book: Book) -> Iterator[Any]:
    workers = min(os.cpu_count() or 1, len(tasks) // WORTH_A_PROCESS)
    if workers < 2:
        yield from (_attempt(task, book) for task in tasks)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _keep, (book,)) as pool:
        yield from pool.map(_attempt, tasks)


_kept: list[Book] = []  # in a worker, which is sent the book once


def _keep(book: Book) -> None:
    _kept.append(book)


def _attempt(task: Task, book: Book | None = None) -> Any:
    try:
        return task[0](task[1], book or _kept[0])
    except BookError as error:
        return error


@dataclass(frozen=True)
class _Outline:
    """All that a page can learn about the others. Equal outlines answer alike."""

    whole: str
    book: Book = field(compare=False)


def _outline(book: Book) -> _Outline:
    pages = [
        (s.url, s.title, s.description, s.starred, s.landmarks, [c.kind for c in s.companions])
        for s in book.sources
    ]
    return _Outline(digest(book.terms, pages), book)


@lru_cache(maxsize=500)
def _uses(source: Source, outline: _Outline) -> str:
    """A digest of a file and of what it refers to, so that a new heading remakes few pages."""
    tags = [tag for s in (source, *source.companions) for tag in re.findall(TAG, s.text)]
    pages, found = outline.book.in_language(source.lang), []
    others = " ".join(STRING.sub("", PLAIN_REFERENCE.sub("", tag)) for tag in tags)
    if re.search(r"\b(?:book|terms|ref|equation)\b", others):
        return digest(source, outline.whole)
    for name, anchor in PLAIN_REFERENCE.findall(" ".join(tags)):
        try:
            page = find_source(pages, name or source.folder)
            found.append((page.url, page.chapter, page.title, anchor and page.landmark(anchor)))
        except LookupError:
            return digest(source, outline.whole)
    return digest(source, found)


def _files_beside(source: Source, settings: Settings) -> list[object]:
    """Downloads carry the files in a page's folder, and name only those that are published."""
    folder = f"{source.path.parent}{os.sep}"
    names = [name for name in _other_files(settings.files) if name.startswith(folder)]
    # The home page's folder holds all the others, and it has no downloads.
    return [(name, source.folder and state("status", name)) for name in names]


def _public_data(given: Inputs, settings: Settings) -> list[Path]:
    """NumPy cells are handed the columns of a file in any folder, but only if it is published."""
    results = given.run.results_in(given.source.lang).values()
    return [data.path for result in results for data in runnable.public_data(result, settings)]


@lru_cache(maxsize=1)
def _other_files(files: frozenset[Path]) -> list[str]:
    texts = {*PAGE_NAMES, *COMPANION_NAMES, RECORD}
    return sorted(str(path) for path in files if path.name not in texts)


@cache
def _code_digest() -> str:
    """The code that makes pages, as this process loaded it."""
    templates = (SITE_PACKAGE / "outputs" / "templates").iterdir()
    return digest(tools_digest(), digest_files([*SITE_PACKAGE.rglob("*.py"), *templates]))
