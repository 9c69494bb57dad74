"""Executing an example's cells, in a process of its own, and keeping what each one gives."""

import ast
import io
import json
import random
import re
import textwrap
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from regnotes_site.common.cache import digest
from regnotes_site.common.files import BookError, inside
from regnotes_site.examples import charts, columns, figures, values
from regnotes_site.examples.cells import GENERATORS, Cell, Displayed, Job, Result, Run
from regnotes_site.examples.labels import Translator
from regnotes_site.examples.reads import Recorder

JUPYTER_NAMES = ("In", "Out")
BARE_ASSERT = "a claim that the text relies on is no longer true"
PHONE_COLUMNS = 42
LONGEST_OUTPUT = 20_000  # characters from one cell


class Session:
    def __init__(self, job: Job) -> None:
        self.job, self.path, self.in_lab = job, job.path, job.path.suffix == ".ipynb"
        self.translator = Translator(job.catalogue)
        self.run = Run(job.path, labels_used=self.translator.used)
        self.namespace: dict[str, Any] = {"__name__": "__main__", "__file__": str(job.path)}
        self.seen: dict[str, Any] = {}
        self.frames: dict[str, list[pd.DataFrame]] = {}  # as each runnable cell found them
        self.folder = ExitStack()  # never closed: the process ends with the example
        self.folder.enter_context(inside(job.path.parent))
        figures.use_book_style()
        pd.set_option("display.width", 80, "display.max_columns", 20)
        _fix_seeds()
        self.recorder = Recorder(self.run.reads)

    def execute(self, cell: Cell) -> None:
        result = Result(cell)
        with self.blamed_on(cell):
            if cell.runnable and not self.in_lab:
                result.inputs = values.browser_inputs(cell, self.path, self.namespace)
                result.revision = digest(self.job.english.get(cell.name, result).cell.source)[:8]
                self.frames[cell.name] = columns.numeric_frames(self.namespace.values())
            output = io.StringIO()
            with redirect_stdout(output), redirect_stderr(output), _expecting(cell.expects):
                self._show(self._evaluate(cell.source_in_place), result)
            if output.tell() > LONGEST_OUTPUT and not self.in_lab:
                raise ValueError(f"the cell prints more than {LONGEST_OUTPUT:,} characters")
            result.output = output.getvalue()
            if result.inputs:
                self._check_alone(cell, result)
            self.keep(result)

    def keep(self, result: Result) -> None:
        """Record a cell that has just run, with its figure and the variables that it set."""
        if len(plt.get_fignums()) > 1:
            raise ValueError("a cell may draw one figure: split it, or use subplots")
        computed: list[Any] = [result.table]
        if plt.get_fignums():
            computed += [axes.dataLim.get_points() for axes in plt.gcf().axes]
            if self.job.english:
                english = self.job.english[result.cell.name]
                figures.keep_korean(plt.gcf(), result, english, self.translator)
            else:
                figures.keep_english(plt.gcf(), result, self.translator)
            plt.close()
        for name, value in self.namespace.items():
            if name not in self.seen or not _same(self.seen[name], value):
                computed += [value] if _is_public(name) else []
                if name in self.seen:
                    self.run.reassigned.add(name)
            self.seen[name] = value
        # A lab's output is known only once its kernel has ended.
        printed = sorted(re.findall(r"\d+\.\d+", "" if self.in_lab else result.output))
        result.numbers = digest(printed, list(values.checksums(computed)))
        self.run.results[result.cell.name] = result

    def finish(self) -> Run:
        self.recorder.finish([cell.source for cell in self.job.cells])
        if self.frames and not self.run.error:
            self._add_data()
        for name, value in self.namespace.items():
            if _is_public(name) and name not in self.run.reassigned:
                try:
                    self.run.values[name] = values.plain(value)
                except TypeError:
                    self.run.unquotable.add(name)
        return self.run

    def _add_data(self) -> None:
        data = columns.read_data(self.run.reads.files)
        for name, frames in self.frames.items():
            result = self.run.results[name]
            result.data = columns.data_sets(data, frames, result.inputs)

    @contextmanager
    def blamed_on(self, cell: Cell) -> Iterator[None]:
        """Report any error or warning at the example's line that caused it."""
        try:
            with warnings.catch_warnings(action="error"):
                # On a desktop, plt.show() warns that it has no window to open.
                warnings.filterwarnings("ignore", "FigureCanvas.* is non-interactive")
                yield
        except (Exception, SystemExit) as error:
            last_read = [self.path, *self.run.reads.files][-1]  # before the traceback opens more
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f.lineno for f in frames if f.filename == str(self.path)]
            if isinstance(error, SyntaxError) and error.filename == str(self.path):
                lines.append(error.lineno)
            message = str(error) or BARE_ASSERT
            if isinstance(error, UnicodeDecodeError):
                message = f"{last_read.name} is not UTF-8; save it again as UTF-8"
            place = "" if self.path.name == GENERATORS else f"in cell {cell.name!r}: "
            cause = f"{place}{type(error).__name__}: {message}"
            raise BookError(self.path, (lines or [0])[-1] or cell.line, cause) from None

    def _evaluate(self, source: str) -> Any:
        """Run the code and, as a notebook does, give the value of a closing expression."""
        statements, namespace = ast.parse(source, self.path).body, self.namespace
        last = statements[-1] if statements else None
        body = statements[:-1] if isinstance(last, ast.Expr) else statements
        exec(compile(ast.Module(body, []), self.path, "exec"), namespace)
        if isinstance(last, ast.Expr):
            return eval(compile(ast.Expression(last.value), self.path, "eval"), namespace)
        return None

    def _show(self, value: Any, result: Result) -> None:
        if type(value).__module__.startswith("altair"):
            if not self.job.english:
                result.chart, result.controls = charts.chart_specs(value, self.translator)
        elif isinstance(value, pd.DataFrame) and not self.in_lab:
            result.table, result.shows_value = values.table_rows(value), True
        elif value is not None and not isinstance(value, Artist) and not plt.get_fignums():
            result.shows_value = True
            if self.in_lab and (html := getattr(value, "_repr_html_", str)()):
                result.displayed = [Displayed.from_html(html)]
            else:
                print(repr(value))

    def _check_alone(self, cell: Cell, result: Result) -> None:
        """Run the cell as the browser will, with nothing but its inputs."""
        alone: dict[str, Any] = {
            name: np.array(value) if isinstance(value, list) else value
            for name, value in json.loads(result.inputs).items()
        }
        code = compile(cell.source_in_place, self.path, "exec")
        with redirect_stdout(io.StringIO()) as output:
            try:
                exec(code, alone | {"np": np})
            except NameError as error:
                error.args = (f"a runnable cell is handed only np, numbers and arrays: {error}",)
                raise
        if not result.output or output.getvalue() != result.output:
            raise ValueError("a runnable cell must print(), and print the same when run alone")


def _is_public(name: str) -> bool:
    return not name.startswith("_") and name not in JUPYTER_NAMES


@contextmanager
def _expecting(name: str) -> Iterator[None]:
    """Print the error or warning that a cell declares. It has to occur."""
    if not name:
        yield
        return
    problems: list[BaseException | str] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            yield
        except Exception as error:
            problems.append(error)
    problems[:0] = [warning.message for warning in caught]
    if not problems:
        raise ValueError(f"the cell declares {name}, which did not occur")
    for problem in problems:
        assert isinstance(problem, BaseException)
        if name not in (kind.__name__ for kind in type(problem).__mro__):
            raise problem
        message = f"{type(problem).__name__}: {problem}"
        columns = len(message) + len(re.findall("[가-힣]", message))  # Hangul takes two
        print(textwrap.fill(message, PHONE_COLUMNS * len(message) // columns))


def _same(old: Any, new: Any) -> bool:
    return old is new or (
        isinstance(old, int | float | str) and type(old) is type(new) and old == new
    )


def _fix_seeds() -> None:
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    seeds, default_rng = np.random.SeedSequence(0), np.random.default_rng
    np.random.default_rng = lambda seed=None: default_rng(
        seeds.spawn(1)[0] if seed is None else seed
    )
