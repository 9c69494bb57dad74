"""The one runner of examples, for the build and for pytest alike."""

import compileall
import multiprocessing
import os
import py_compile
import re
import sys
import sysconfig
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from threading import Lock
from typing import Any

from regnotes_site.common import vendor
from regnotes_site.common.cache import Cache, digest, digest_files
from regnotes_site.common.files import NOTEBOOK_NAMES, BookError
from regnotes_site.common.paths import PACKAGE, SITE_PACKAGE, STYLE
from regnotes_site.examples import korean
from regnotes_site.examples.cells import GENERATORS, Cell, Job, Result, Run, read_cells
from regnotes_site.examples.labels import Translator, read_catalogue
from regnotes_site.examples.preload import package_digest

TIME_LIMIT = 120  # seconds for one example
JUPYTER_ONLY = re.compile(r"(?m)(?:^|=)\s*[%!]|\bdisplay\(|[Ii][Pp]ython|\bawait\b|;\s*\Z")
WORKER_ENV = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}


def run_examples(
    paths: Sequence[Path], docs: Path, cache: Cache, time_limit: float = TIME_LIMIT, edit: str = ""
) -> dict[Path, Run]:
    """Run each example that the cache cannot answer for, side by side.

    A run whose reading could not be seen is reused only within one `edit` of a served book.
    """
    catalogue, package = read_catalogue(docs), package_digest()
    edit = edit or uuid.uuid4().hex
    vendor.installed()
    turns = {path.parent: Lock() for path in paths}  # a page's notebooks may write the same file

    def run_one(path: Path) -> Run:
        name = path.relative_to(docs).as_posix()
        try:
            cells = read_cells(path)
        except BookError as error:
            return Run(path, error=error)
        if not cells and path.name in NOTEBOOK_NAMES:
            return Run(path)  # with no code, it needs no kernel
        key = digest(package, tools_digest(), path, path.resolve(), cells)
        known: Run | None = cache.get(name, key) or cache.get(name, key + edit)
        if known and known.reads.unchanged() and _same_labels(known, catalogue):
            return known
        _compile_package(package)
        job = Job(path, cells, catalogue, time_limit, package)
        if path.name in NOTEBOOK_NAMES:
            with turns[path.parent]:
                run = _in_own_process(replace(job, lang=path.suffixes[0][1:], jupyter=True))
        else:
            run = _in_both_languages(job)
        run.id = uuid.uuid4().hex
        if not run.error and package == package_digest():  # not edited meanwhile
            cache.put(name, key + edit if run.reads.invisible else key, run)
        return run

    paths = sorted(paths, key=lambda path: path.suffix != ".ipynb")  # the slowest first
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(paths, pool.map(run_one, paths), strict=True))


@cache
def _compile_package(version: str) -> None:
    """Spare each run the compiling. A hash, unlike a time stamp, tells every edit apart."""
    if not PACKAGE.is_relative_to(sysconfig.get_path("purelib")):  # which pip has compiled
        checked = py_compile.PycInvalidationMode.CHECKED_HASH
        compileall.compile_dir(PACKAGE, quiet=2, force=True, invalidation_mode=checked)


def _same_labels(run: Run, catalogue: dict[str, str]) -> bool:
    return all(catalogue.get(english) == then for english, then in run.labels_used.items())


@cache
def tools_digest() -> str:
    """The code that runs examples and every installed library, as this process loaded them."""
    libraries = sorted(path.name for d in distributions() if (path := getattr(d, "_path", None)))
    # The layers contract keeps the examples' stage from importing any other.
    own = [
        path for stage in ("common", "examples") for path in (SITE_PACKAGE / stage).rglob("*.py")
    ]
    own += [STYLE, SITE_PACKAGE / GENERATORS]
    return digest(sys.version, libraries, digest_files(own), vendor.installed().name)


def _in_both_languages(job: Job) -> Run:
    """The English run, with the results of the first Korean version that works."""
    is_lab = job.path.suffix == ".ipynb"
    run = _in_own_process(replace(job, jupyter=is_lab))
    if run.error or job.path.name == GENERATORS:
        return run
    translator, reason = Translator(job.catalogue), None
    # A second kernel is slow, so a lab gets one only if it uses what Jupyter alone has.
    jupyter = is_lab and any(JUPYTER_ONLY.search(cell.source) for cell in job.cells)
    job = replace(job, english=run.results, jupyter=jupyter)
    for attempt, must_agree in _korean_versions(job, run, translator):
        second = _in_own_process(attempt)
        run.reads.found = second.reads.found | run.reads.found
        run.reads.invisible = run.reads.invisible or second.reads.invisible
        if second.error:
            reason = second.error
        elif not must_agree or _numbers(second) == _numbers(run):
            run.english_only = reason if attempt.lang == "en" else None
            for name, result in second.results.items():
                run.korean[name] = _completed(result, run.results[name], translator)
            break
    else:
        run.error = reason
    run.labels_used |= translator.used
    return run


def _korean_versions(job: Job, run: Run, translator: Translator) -> Iterator[tuple[Job, bool]]:
    """From the most Korean to the least, each with whether its numbers have to be checked."""
    every_string = korean.in_korean(job.cells, translator, korean.data_words(run.reads.files))
    only_labels = korean.in_korean(job.cells, translator, None)
    if every_string != only_labels:
        yield replace(job, cells=every_string, lang="ko"), True
    yield replace(job, cells=only_labels, lang="ko"), False
    yield replace(job, cells=[korean.with_korean_summary(cell) for cell in job.cells]), False


def _numbers(run: Run) -> list[str]:
    return [result.numbers for result in run.results.values()]


def _completed(result: Result, english: Result, translator: Translator) -> Result:
    """A Korean result, with what is translated without being run: comments, tables and charts."""
    try:
        result.cell = replace(result.cell, source=translator.comments(result.cell.source))
    except LookupError as error:
        result.untranslated = english.untranslated = str(error)
    for row, english_row in zip(result.table, english.table, strict=False):
        for column, entry in enumerate(english_row[: len(row)]):
            if isinstance(entry, str):
                row[column] = translator.known(entry) or row[column]
    result.chart, result.controls = english.chart, english.controls
    return result


def _work(*arguments: Any) -> None:
    # Slow to import, and the build itself has no use for it.
    from regnotes_site.examples.process import work

    work(*arguments)


def _in_own_process(job: Job) -> Run:
    os.environ.update(WORKER_ENV)
    context: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
    context.set_forkserver_preload(["regnotes_site.examples.process", __name__])
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(sender, job))
    process.start()
    sender.close()
    started, cell = time.monotonic(), Cell("", 0, "")
    try:
        while isinstance(message := receiver.recv(), Cell):
            cell = message
        assert isinstance(message, Run)
        return message
    except EOFError:
        late = time.monotonic() - started >= job.time_limit
        cause = f"was stopped at the limit of {job.time_limit:g} s" if late else "crashed Python"
        in_cell = cell.name and job.path.name != GENERATORS
        cause = f"in cell {cell.name!r}: the example {cause}" if in_cell else f"it {cause}"
        return Run(job.path, error=BookError(job.path, cell.line, cause))
    finally:
        receiver.close()
        process.kill()  # it may have left threads behind
        process.join()
