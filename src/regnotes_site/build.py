"""The build, step by step: run, fill, render, typeset, check. It knows nothing of MkDocs."""

import contextlib
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from regnotes_site.checks import translations
from regnotes_site.checks.languages import compare_languages
from regnotes_site.checks.links import check_links, references_to_hidden
from regnotes_site.checks.order import out_of_order
from regnotes_site.common import vendor
from regnotes_site.common.cache import Cache
from regnotes_site.common.files import (
    COMPANION_NAMES,
    LANGUAGES,
    NOTEBOOK_NAMES,
    PAGE_NAMES,
    BookError,
    line_at,
    page_files,
    read_terms,
)
from regnotes_site.common.paths import DATA
from regnotes_site.common.settings import Settings
from regnotes_site.examples import r_scripts
from regnotes_site.examples.cells import GENERATORS, Run
from regnotes_site.examples.reads import state
from regnotes_site.examples.runner import run_examples
from regnotes_site.making import Book, Inputs, make_pages
from regnotes_site.outputs import runnable, search
from regnotes_site.outputs.practice import practice_files
from regnotes_site.outputs.runtimes import runtime_files
from regnotes_site.outputs.slides import deck_files, own_formulas
from regnotes_site.outputs.web import Page
from regnotes_site.outputs.wheel import wheel, wheel_name
from regnotes_site.pages import outline
from regnotes_site.pages.blocks import Document, Math
from regnotes_site.pages.outline import Source
from regnotes_site.pages.typeset import Typeset, math_files, plain_formulas, typeset

EXAMPLES = ("example.py", "lab.ipynb")


@dataclass
class Site:
    pages: list[Page] = field(default_factory=list)
    files: dict[str, bytes | Path] = field(default_factory=dict)  # all else, by address
    math: Typeset = field(default_factory=Typeset)
    errors: list[BookError] = field(default_factory=list)
    warnings: list[BookError] = field(default_factory=list)  # these fail only a strict build
    advice: list[BookError] = field(default_factory=list)

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        """Note a fault and go on, so that one build reports them all."""
        try:
            yield
        except BookError as error:
            self.errors.append(error)


class Builder:
    """Kept alive by `mkdocs serve`, so that a rebuild fills only the pages that changed."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.made: dict[Path, Page] = {}
        self.drawn: dict[str, Run] = {}  # each page's run of problems.py
        self.ran: set[str] = set()  # the ids of the last build's runs
        self.read: set[str] = set()  # every file and folder that an example has looked at
        self.edit: tuple[str, object] = ("", None)  # a name, and the state that docs/ was left in

    def build(self, settings: Settings, list_files: Callable[[], frozenset[Path]]) -> Site:
        """`list_files` gives `settings.files` anew, since an example may have written some."""
        site = Site()
        terms: list[list[str]] = []
        runs: dict[str, Run] = {}
        with site.collecting():
            sources = read_sources(settings, site)
            with site.collecting():
                terms = _terms(settings)
            # Formulas that quote no value need not wait for the examples.
            texts = [] if self.made else [s.text for p in sources for s in (p, *p.companions)]
            early = [formula for text in texts for formula in plain_formulas(text)]
            vendor.installed()
            known = self.ran
            with ThreadPoolExecutor() as background, site.collecting():
                background.submit(typeset, early, self.cache)
                runs = self._run(settings, site)
            if self.ran != known:
                settings = replace(settings, files=list_files())
            self.edit = self.edit[0], self._state(settings)
            self._fill(sources, runs, terms, settings, site)
            self._collect_pages(sources, settings, site)
            self._typeset(site)
            self._collect_files(terms, settings, site)
            pdfs = [settings.pdf_name(lang) for lang in LANGUAGES if settings.pdf]  # printed last
            site.errors += check_links(site.pages, {*site.files, *pdfs})
        return site

    def _run(self, settings: Settings, site: Site) -> dict[str, Run]:
        """Each page's run, which is empty where it has no example."""
        paths = {
            folder: path
            for folder in settings.folders
            for name in EXAMPLES
            if (path := settings.docs / folder / name).exists()
        }
        generators = {
            folder: path
            for folder in settings.folders
            if (path := settings.docs / folder / GENERATORS).exists()
            and settings.publishes(path.with_name("problems.en.md"))
        }
        # An example that writes a file in docs/ sets off a rebuild, which must not run it again.
        edit = self.edit[0] if self.edit[1] == self._state(settings) else uuid.uuid4().hex
        self.edit = edit, None
        pages = {folder: page_files(settings.docs / folder) for folder in settings.folders}
        notebooks = {f: pair for f, pair in pages.items() if pair["en"].name in NOTEBOOK_NAMES}
        scripts = [*paths.values(), *generators.values()]
        scripts += [path for pair in notebooks.values() for path in pair.values() if path.exists()]
        runs = run_examples(scripts, settings.docs, self.cache, settings.time_limit, edit)
        self.ran = {run.id for run in runs.values()}
        for path, run in runs.items():
            self.read = self.read | run.reads.paths
            site.errors += [run.error] if run.error else []
            site.advice += _advice(path, run)
        self.drawn = {folder: runs[path] for folder, path in generators.items()}
        return {
            folder: runs[paths[folder]] if folder in paths else Run(settings.docs / folder)
            for folder in settings.folders
        } | {folder: _as_one(pair, runs) for folder, pair in notebooks.items()}

    def _state(self, settings: Settings) -> object:
        return {name: state("status", name) for name in {*map(str, settings.files), *self.read}}

    def _fill(
        self,
        sources: list[Source],
        runs: dict[str, Run],
        terms: list[list[str]],
        settings: Settings,
        site: Site,
    ) -> None:
        wanted = []
        for folder, run in runs.items():
            pair = [source for source in sources if source.folder == folder]
            with site.collecting():
                _compare(pair, run, site)
            drawn = self.drawn.get(folder, Run(run.path))
            if run.error or drawn.error:
                continue
            r: dict[str, r_scripts.RCell] = {}
            with site.collecting():
                r = _r_cells(folder, run, settings, site)
            wanted += [Inputs(source, run, drawn, r) for source in pair]
        pages = make_pages(wanted, Book(sources, terms, settings), self.cache)
        for given, page in zip(wanted, pages, strict=True):
            if isinstance(page, BookError):
                site.errors += references_to_hidden(page, settings) or [page]
            elif page is not self.made.get(given.source.path):
                self.made[given.source.path] = page
                if not given.source.notebook:
                    site.advice += out_of_order(page.document, given.run)

    def _collect_pages(self, sources: list[Source], settings: Settings, site: Site) -> None:
        """A page with a fault stays as it last was, so that a served book keeps its place."""
        pages = {source.path: Page(Document(source)) for source in sources}
        pages |= self.made
        paths = [
            path
            for folder in settings.folders
            for path in page_files(settings.docs / folder).values()
        ]
        site.pages = [pages[path] for path in dict.fromkeys(paths) if path in pages]

    def _typeset(self, site: Site) -> None:
        found = [(p.source, b) for p in site.pages for b in p.document.blocks if type(b) is Math]
        for made in filter(None, (page.practice for page in site.pages)):
            found += [(made.source, math) for math in made.formulas.values()]
        found += own_formulas(site.pages)
        site.math = typeset((math.formula for _, math in found), self.cache)
        for source, math in found:
            if error := site.math.errors.get(math.formula):
                line = math.line or line_at(source.text, source.text.find(math.formula.tex))
                cause = f"bad TeX: {error}, in {math.formula.tex}"
                site.errors.append(BookError(source.path, line, cause))

    def _collect_files(self, terms: list[list[str]], settings: Settings, site: Site) -> None:
        site.files |= {f"data/{path.name}": path for path in DATA.glob("*.csv")}
        for path in filter(settings.serves, settings.files):  # the authors' pictures and data
            name = path.relative_to(settings.docs).as_posix()
            site.files |= {outline.address("", lang) + name: path for lang in LANGUAGES}
        site.files |= vendor.browser_files(name for page in site.pages for name in page.files)
        site.files |= runtime_files(page.body for page in site.pages)
        site.files |= math_files(site.math, self.cache)
        site.files |= deck_files(site.pages, site.math, settings, site.errors)
        synonyms = terms if settings.publishes(settings.docs / "terms.tsv") else []
        site.files |= search.index_files(site.pages, site.math, synonyms)
        for page in site.pages:
            site.files |= {page.source.url + name: data for name, data in page.files.items()}
            with site.collecting():
                variants = practice_files(page.practice, site.math) if page.practice else {}
                site.files |= {page.source.url + name: data for name, data in variants.items()}
        if any(name.endswith(".ipynb") for page in site.pages for name in page.files):
            site.files[wheel_name()] = wheel(self.cache)


def read_sources(settings: Settings, site: Site) -> list[Source]:
    docs, sources, chapters = settings.docs, [], 0
    in_nav = {docs / folder for folder in settings.folders}
    for path in sorted(
        path for path in settings.files if path.suffix == ".md" or path.name in NOTEBOOK_NAMES
    ):
        if path.name not in PAGE_NAMES + NOTEBOOK_NAMES + COMPANION_NAMES:
            cause = "a page is a folder that holds index.ko.md and index.en.md"
            site.errors.append(BookError(path, 0, cause))
        elif path.parent not in in_nav:
            cause = f"add '- {path.parent.relative_to(docs).as_posix()}' to nav in mkdocs.yml"
            cause += ", or leave the page out with exclude_docs"
            site.errors.append(BookError(path.parent, 0, cause))
    for folder in settings.folders:
        numbered = folder and folder.split("/")[0] not in settings.unnumbered
        if numbered:
            chapters += 1
        for lang in LANGUAGES:
            with site.collecting():
                chapter = chapters if numbered else 0
                sources.append(outline.read_source(docs, folder, lang, chapter, settings.files))
    return sources


def _as_one(pair: dict[str, Path], runs: dict[Path, Run]) -> Run:
    """The runs of a page's two notebooks, in the form of an example's run in both languages."""
    korean, english = (runs.get(path, Run(path)) for path in pair.values())
    error = english.error or korean.error
    return replace(english, id=english.id + korean.id, korean=korean.results, error=error)


def _terms(settings: Settings) -> list[list[str]]:
    """The terms, less those of pages that are not published."""
    hidden = settings.hidden_names
    return [row for row in read_terms(settings.docs / "terms.tsv") if row[3] not in hidden]


def _advice(path: Path, run: Run) -> Iterator[BookError]:
    if run.reads.invisible:
        cause = f"runs in every build, since what it reads through {run.reads.invisible} is unknown"
        yield BookError(path, 0, cause)
    if fault := run.english_only:
        cause = f"the Korean page shows English output, since in Korean it fails {fault.cause}"
        yield BookError(path, fault.line, cause)


def _compare(pair: list[Source], run: Run, site: Site) -> None:
    if len(pair) < len(LANGUAGES):
        return
    for korean, english in [pair, *zip(*(source.companions for source in pair), strict=False)]:
        site.errors += compare_languages(korean, english)
    folder = pair[0].path.parent
    if not (folder / translations.RECORD).exists():
        return
    pairs = translations.passages(pair, run.path, run.values)
    one_sided, unconfirmed = translations.compare(pairs, folder / translations.RECORD)
    site.warnings += one_sided
    if unconfirmed:
        command = translations.confirm_command(folder)
        cause = f"{', '.join(unconfirmed)} changed in both languages. If they agree, run: {command}"
        site.advice.append(BookError(folder, 0, cause))


def _r_cells(folder: str, run: Run, settings: Settings, site: Site) -> dict[str, r_scripts.RCell]:
    script, addresses = settings.docs / folder / "example.R", {}
    if not script.exists():
        return {}
    for name, path in r_scripts.data_files(script).items():
        if path.parent == DATA:
            addresses[name] = f"data/{name}"
        elif settings.serves(path):
            addresses[name] = outline.address(folder, "ko") + name  # another page may use the name
            site.files[f"data/{name}"] = path
    cells = r_scripts.recorded_cells(script, addresses)
    for name in cells.keys() - run.results.keys():
        raise BookError(script, 0, f"the cell {name!r} has no Python cell of the same name")
    if any(cell.stale for cell in cells.values()):
        cause = (
            "its recorded output is stale: run `make record` (python -m regnotes_site.r_records)"
        )
        site.warnings.append(BookError(script, 0, cause))
    return runnable.with_needs(cells, script, settings)
