"""The students of a class list, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from regnotes_site.common.files import BookError, shown_path
from regnotes_site.homework import wording

MOST_STUDENTS = 500
LARGEST_FILE = 2_000_000  # bytes
LONGEST_ENTRY = 100  # characters
HEADINGS = {
    "name": "이름|성명|학생|학생명|학생이름|수강생|"
    "name|names|student|students|studentname|fullname",
    "first": "firstname|givenname",
    "last": "성|lastname|surname|familyname",
    "id": "학번|수험번호|id|studentid|studentno|studentnumber|idnumber",
}
ALSO_VALUES = ("학생", "수강생", "student", "성")  # a role in an LMS, and a surname
ANY_ID = re.compile(r"\S*\d\S*|[a-z_.@-]+")  # a number or a login
LONG_NUMBER = re.compile(r"[\w-]*\d{5}[\w-]*", re.ASCII)  # so neither a count nor a year

Rows = dict[int, list[str]]  # by line, without the blank ones


@dataclass(frozen=True)
class Student:
    number: int  # the place in the list, which the sheet and its key both show
    name: str = ""
    id: str = ""

    @property
    def file_name(self) -> str:
        """Safe on any system, and within 255 bytes. The number keeps namesakes apart."""
        words = re.findall(r"[^\W_]+", f"{self.id} {self.name}")
        return "-".join([f"{self.number:03}", *words])[:60] + ".pdf"


def read_class(path: Path) -> list[Student]:
    """One column of names, or any table whose heading row has a name or a student number.

    Titles, totals and notes are left out, and each is printed. A row in doubt is an error.
    """
    rows = {line: row for line, row in enumerate(_rows(path), 1) if any(row)}
    if len(rows) > 2 * MOST_STUDENTS:  # too many to be worth sorting out
        raise BookError(path, 0, f"it has {len(rows):,} rows; up to {MOST_STUDENTS} students fit")
    heading, columns = _heading(path, rows)
    listed: dict[int, Student] = {}
    for line, row in rows.items():
        entry = {key: "".join(row[j : j + 1]) for key, j in columns.items()}
        student = Student(len(listed) + 1, _whole_name(entry), entry.get("id", ""))
        if line > heading and _columns(row) != columns and not _is_note(student, row):
            listed[line] = student
    if not 0 < len(listed) <= MOST_STUDENTS:
        cause = f"it lists {len(listed):,} students; 1 to {MOST_STUDENTS} will do"
        raise BookError(path, 0, cause)
    unlike = _unlike_the_rest(listed, rows)
    for line, student in listed.items():
        if cause := _fault(student, rows[line], stands_out=line in unlike):
            raise BookError(path, line, cause)
    for line in sorted(rows.keys() - listed.keys() - {heading}):
        print(f"{shown_path(path)}:{line}: not a student, so left out: {_text(rows[line])!r}")
    return list(listed.values())


def _heading(path: Path, rows: Rows) -> tuple[int, dict[str, int]]:
    """The line of the headings, or 0 for a bare column of names, and what each column holds."""
    # Not the first with a heading's word: a title block may give the lecturer's 성명.
    line = max(rows, key=lambda line: len(_columns(rows[line])), default=0)
    if line and (columns := _columns(rows[line])):
        return line, columns
    names = [row for row in rows.values() if not wording.is_note(_text(row))]
    filled = {j for row in names for j, entry in enumerate(row) if entry}
    if len(filled) > 1:
        cause = "head the column of names 이름 or name, and that of student numbers 학번 or id"
        raise BookError(path, line, cause)
    return 0, {"name": min(filled, default=0)}


def _is_note(student: Student, row: list[str]) -> bool:
    if LONG_NUMBER.fullmatch(student.id):
        return False
    # Beside a name, other cells may say anything. With none, 합계 may stand in any column.
    named = any(character.isalpha() for character in student.name)
    return wording.is_note(_text([student.name, student.id] if named else row))


def _fault(student: Student, row: list[str], *, stands_out: bool) -> str:
    """Why the row cannot safely be taken for a student, if it cannot."""
    if not student.name and not student.id:
        return "this row has neither a name nor a student number: delete a total or a note"
    if max(len(student.name), len(student.id)) > LONGEST_ENTRY:
        return f"a name or number is over {LONGEST_ENTRY} characters"
    if LONG_NUMBER.fullmatch(student.id):
        return ""
    if _columns([entry for entry in row if entry.lower() not in ALSO_VALUES]):
        return "this is a second row of headings: keep one table, and delete what is above it"
    if student.name and ANY_ID.fullmatch(student.id):
        return ""
    text = _text([student.name, student.id])
    if stands_out or wording.may_be_note(text):
        return (
            f"is {text!r} a student? If not, delete the row; "
            "if so, give it a student number, in a column headed 학번 or id"
        )
    return ""


def _unlike_the_rest(listed: dict[int, Student], rows: Rows) -> set[int]:
    """The lines that differ in form from at least half of the list, whatever their words."""
    alone = {line for line in listed if not rows.keys() & {line - 1, line + 1}}
    nameless = {line for line, s in listed.items() if not re.search(r"[^\W\d]", s.name)}
    unnumbered = {line for line, s in listed.items() if not ANY_ID.fullmatch(s.id)}
    # Three syllables are nearly always a name, and an auditor may have no number.
    auditors = {line for line, s in listed.items() if re.fullmatch("[가-힣]{3}", s.name)}

    def if_few(lines: set[int]) -> set[int]:
        return lines if 2 * len(lines) <= len(listed) else set()

    return if_few(alone) | if_few(nameless) | (if_few(unnumbered) - auditors)


def _text(row: list[str]) -> str:
    return " ".join(filter(None, row))


def _rows(path: Path) -> list[list[str]]:
    if not path.is_file():
        raise BookError(path, 0, "there is no such file")
    if path.stat().st_size > LARGEST_FILE:
        raise BookError(path, 0, f"a class list may be up to {LARGEST_FILE // 10**6} MB")
    if path.suffix.lower() not in ("", ".csv", ".tsv", ".txt", ".xlsx"):
        raise BookError(path, 0, "save the class list as CSV or .xlsx")
    try:
        rows = _workbook(path) if path.suffix.lower() == ".xlsx" else _delimited(path)
    except (csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise BookError(path, 0, f"it cannot be read as a table: {error}") from None
    return [[unicodedata.normalize("NFC", " ".join(v.split())) for v in row] for row in rows]


def _workbook(path: Path) -> list[list[str]]:
    import pandas as pd  # slow to import

    sheet = pd.read_excel(path, header=None, dtype=str, na_filter=False, engine="openpyxl")
    return [list(row) for row in sheet.itertuples(index=False)]


def _delimited(path: Path) -> list[list[str]]:
    # Korean Excel saves "CSV" as CP949, and "Unicode text" as UTF-16 with tabs.
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp949"]).unicode_markup or ""
    unquoted = re.sub('"[^"]*"', "", text)
    delimiter = "\t" if "\t" in unquoted else max(",;", key=unquoted.count)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))


def _columns(row: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, entry in enumerate(row):
        word = re.sub(r"\(.*\)|[\W_]", "", entry).lower()
        for key in (key for key, words in HEADINGS.items() if word in words.split("|")):
            columns.setdefault(key, index)
    return columns


def _whole_name(entry: dict[str, str]) -> str:
    first, last = entry.get("first") or entry.get("name", ""), entry.get("last", "")
    if "first" in entry and entry.get("name"):
        return entry["name"]
    korean = re.fullmatch("[가-힣]+", first + last)
    return last + first if korean else f"{first} {last}".strip()
