"""Splitting a script into named cells, and what a run keeps of each."""

import json
import re
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from typing import Any

from regnotes_site.common.files import NOTEBOOK_NAMES, BookError, line_at, read_text
from regnotes_site.examples.notebook_file import read_notebook
from regnotes_site.examples.reads import Reads

GENERATORS = "problems.py"
HEADER = re.compile(r"^# ?%%(.*)\n?", re.MULTILINE)
PARAGRAPH = re.compile("(?s)<p\\b[^>]*>(.*?)</p>")
OPTIONS = re.compile(
    r'(?P<name>[a-z0-9][a-z0-9_-]*)(?P<run> +tags=\["run"\])?'
    r'(?: +(?:raises|warns)="(?P<expects>\w+)")?'
)


@dataclass(frozen=True)
class Cell:
    name: str
    line: int  # of the header; the source starts on the next
    source: str
    runnable: bool = False
    expects: str = ""  # the class of the error or warning that the cell teaches

    @property
    def source_in_place(self) -> str:
        """With blank lines first, so that an error counts lines as the file does."""
        return "\n" * self.line + self.source


@dataclass(frozen=True)
class Displayed:
    """One output of a notebook's cell: text, the inside of a table and its notes, or any HTML."""

    text: str = ""
    table: str = ""
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    html: str = ""
    media_type: str = ""  # what Jupyter made the HTML from

    @classmethod
    def from_html(cls, html: str) -> "Displayed":
        if not (table := re.search("(?s)<table[^>]*>(.*)</table>", html)):
            return cls(text=_plain(html))
        above, below = (
            tuple(_plain(line) for p in PARAGRAPH.findall(part) for line in re.split("<br/?>", p))
            for part in (html[: table.start()], html[table.end() :])
        )
        return cls("", table[1].replace("<th></th>", "<td></td>"), above, below)


def _plain(html: str) -> str:
    return unescape(re.sub("<[^>]*>", "", html))


@dataclass(frozen=True)
class DataSet:
    path: Path
    rows: int
    columns: dict[str, list[float]]


@dataclass
class Result:
    """What one cell gave in one language."""

    cell: Cell
    output: str = ""
    displayed: list[Displayed] = field(default_factory=list)  # a lab's output
    shows_value: bool = False  # the cell ends with an expression, which a notebook shows
    figure: bytes = b""
    figure_size: tuple[int, int] = (0, 0)
    labels: list[tuple[str, str]] = field(default_factory=list)  # the figure's, with their Korean
    renamed: dict[str, str] = field(default_factory=dict)  # those that the code left in English
    table: list[list[Any]] = field(default_factory=list)  # the first row is the header
    chart: dict[str, str] = field(default_factory=dict)  # for each language
    controls: int = 0
    untranslated: str = ""  # a comment's complaint, which matters only if a page shows the code
    inputs: str = ""  # what a runnable cell is handed, as JSON
    data: list[DataSet] = field(default_factory=list)  # and what a reader's edit may use besides
    revision: str = ""  # of a runnable cell's code, the same in both languages
    numbers: str = ""  # a digest of what it computed, which no translation may change


@dataclass(frozen=True)
class Job:
    """One example, to be run in one language."""

    path: Path
    cells: list[Cell]
    catalogue: dict[str, str]
    time_limit: float
    package: str = ""  # the digest of regnotes, as it is on disk
    lang: str = "en"
    jupyter: bool = False
    english: dict[str, Result] = field(default_factory=dict)  # given if this is for a Korean page


@dataclass
class Run:
    """What one example gave, and what it depended on besides its own source and the package."""

    path: Path
    id: str = ""  # new for each run, so that a page can tell whether it was made from this one
    error: BookError | None = None
    results: dict[str, Result] = field(default_factory=dict)
    korean: dict[str, Result] = field(default_factory=dict)
    english_only: BookError | None = None  # why it fails when the package speaks Korean
    values: dict[str, Any] = field(default_factory=dict)
    reassigned: set[str] = field(default_factory=set)
    unquotable: set[str] = field(default_factory=set)  # fits, modules and the like
    reads: Reads = field(default_factory=Reads)
    variants: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # of a problems.py
    labels_used: dict[str, str | None] = field(default_factory=dict)

    def results_in(self, lang: str) -> dict[str, Result]:
        return self.korean if lang == "ko" else self.results


def read_cells(path: Path) -> list[Cell]:
    """The cells of a Python or R script in the percent format, or of a notebook headed alike."""
    if path.name in NOTEBOOK_NAMES:
        return [
            Cell(c.name, 0, c.source, expects="Exception" if "raises-exception" in c.tags else "")
            for c in read_notebook(path)
            if c.kind == "code" and "skip-execution" not in c.tags
        ]
    text = read_text(path)
    if path.suffix == ".ipynb":
        try:
            code = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        except json.JSONDecodeError as error:
            raise BookError(path, error.lineno, f"not a notebook: {error.msg}") from None
        if any(cell["outputs"] for cell in code):
            raise BookError(path, 0, "store the notebook without output: clear all outputs")
        text = "\n".join("".join(cell["source"]) for cell in code)
    if path.name == GENERATORS:
        return [Cell("problems", 0, text)]
    headers = list(HEADER.finditer(text))
    starts = [header.start() for header in headers] + [len(text)]
    if stray := re.search(r"^[ \t]*[^#\s]", text[: starts[0]], re.MULTILINE):
        raise BookError(path, line_at(text, stray.start()), "put '# %% name' above this code")
    cells: dict[str, Cell] = {}
    for header, end in zip(headers, starts[1:], strict=True):
        line = line_at(text, header.start())
        options = OPTIONS.fullmatch(header[1].strip())
        if not options:
            raise BookError(
                path,
                line,
                "a cell starts with '# %% lower-case-name', which may be followed by "
                'tags=["run"], raises="SomeError" or warns="SomeWarning"',
            )
        name, source = options["name"], text[header.end() : end].rstrip()
        if name in cells:
            raise BookError(path, line, f"a second cell named {name!r}")
        cells[name] = Cell(name, line, source, bool(options["run"]), options["expects"] or "")
    return list(cells.values())
