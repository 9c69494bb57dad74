"""Reading what authors save, and saying where it is wrong."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from difflib import get_close_matches
from pathlib import Path

LANGUAGES = ("ko", "en")
PAGE_NAMES = [f"index.{lang}.md" for lang in LANGUAGES]
NOTEBOOK_NAMES = [f"index.{lang}.ipynb" for lang in LANGUAGES]  # the other way to write a page
COMPANIONS = ("problems", "slides")  # a page may have these beside it, as in slides.ko.md
COMPANION_NAMES = [f"{kind}.{lang}.md" for kind in COMPANIONS for lang in LANGUAGES]


class BookError(Exception):
    """A fault in one of the book's files. Line 0 means the file as a whole."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        return f"{shown_path(self.path)}{f':{self.line}' if self.line else ''}: {self.cause}"


def page_files(folder: Path) -> dict[str, Path]:
    """Where each language of a folder's page is, or should be. Markdown comes before notebooks."""
    kinds = (PAGE_NAMES, NOTEBOOK_NAMES)
    names = next((k for k in kinds if any((folder / name).exists() for name in k)), PAGE_NAMES)
    return {lang: folder / name for lang, name in zip(LANGUAGES, names, strict=True)}


def shown_path(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    """Let an author's code read and import what lies beside it, and leave no bytecode there."""
    before = sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        with chdir(folder):
            yield
    finally:
        sys.path[:], sys.dont_write_bytecode = before
        for name, module in list(sys.modules.items()):  # another chapter may use the same name
            if (getattr(module, "__file__", None) or "").startswith(f"{folder}{os.sep}"):
                del sys.modules[name]


def read_text(path: Path) -> str:
    """The file's text, the same with or without a BOM, CRLF or decomposed Hangul."""
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BookError(path, line, "the file is not UTF-8; save it again as UTF-8") from None


def _read_tsv(path: Path) -> list[tuple[int, list[str]]]:
    """The line number and fields of each row, if the file exists.

    The csv module would drop the quotes of a typed `"Bad" points`. Only a spreadsheet's go here:
    it puts them round a field that holds a comma or a quote, or else round every field.
    """
    text = read_text(path) if path.exists() else ""
    quoted = '(?:[^"]|"")*' if text.startswith('"') else '[^",]*(?:,|"")(?:[^"]|"")*'

    def plain(field: str) -> str:
        return field[1:-1].replace('""', '"') if re.fullmatch(f'"{quoted}"', field) else field

    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [(number, [plain(f).strip() for f in line.split("\t")]) for number, line in lines]


def read_rows(path: Path, columns: list[str] | None = None) -> list[tuple[int, list[str]]]:
    """The line number and fields of each row below the header of an optional TSV file."""
    rows = _read_tsv(path)
    header = [name.lower() for name in rows[0][1] if name] if rows else []
    if rows and columns and header != columns:
        names = ", a tab, ".join(columns)
        raise BookError(path, rows[0][0], f"the first row names the columns: {names}")
    for number, fields in rows:
        # Spreadsheets pad rows with empty fields.
        if len(fields) < len(header) or any(fields[len(header) :]):
            raise BookError(path, number, f"expected {len(header)} fields separated by tabs")
    return [(number, fields[: len(header)]) for number, fields in rows[1:]]


def read_terms(path: Path) -> list[list[str]]:
    """English, Korean, variants and chapter. An editor may have trimmed the last two if empty."""
    terms = []
    for number, fields in _read_tsv(path):
        terms.append([*fields, "", "", ""][:4])
        if not all(terms[-1][:2]):
            raise BookError(path, number, "expected en, ko, variants and chapter, between tabs")
    return terms[1:]


def line_at(text: str, position: int) -> int:
    """The line that holds a position in the text, or 0 for the -1 of a failed search."""
    return text.count("\n", 0, position) + 1 if position >= 0 else 0


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that does not exist, with the nearest one that does."""
    nearest = get_close_matches(name, list(known), n=1)
    return f"unknown {kind} {name!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")
