"""The students of a class list, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from regnotes_site.common.files import BookError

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
    """One column of names, or any table whose heading row has a name or a student number."""
    rows = [(line, row) for line, row in enumerate(_rows(path), 1) if any(row)]
    for index, (_, row) in enumerate(rows):
        if columns := _columns(row):
            rows = rows[index + 1 :]  # a registrar's list has a title above its headings
            break
    else:
        filled = {j for _, row in rows for j, entry in enumerate(row) if entry}
        if len(filled) > 1:
            cause = "head the column of names 이름 or name, and that of student numbers 학번 or id"
            raise BookError(path, rows[0][0], cause)
        columns = {"name": min(filled, default=0)}
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise BookError(path, 0, f"it lists {len(rows):,} students; 1 to {MOST_STUDENTS} will do")
    students: list[Student] = []
    for line, row in rows:
        entry = {key: "".join(row[j : j + 1]) for key, j in columns.items()}
        student = Student(len(students) + 1, _whole_name(entry), entry.get("id", ""))
        if not student.name and not student.id:
            cause = "this row has neither a name nor a student number: delete a total or a note"
            raise BookError(path, line, cause)
        if max(len(student.name), len(student.id)) > LONGEST_ENTRY:
            raise BookError(path, line, f"a name or number is over {LONGEST_ENTRY} characters")
        students.append(student)
    return students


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
