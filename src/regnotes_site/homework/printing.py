"""Writing an assignment's folder: the sheets, and apart from them the keys and the answers."""

import csv
import io
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Page as Tab
from pypdf import PdfReader, PdfWriter

from regnotes_site.common import vendor
from regnotes_site.homework.roster import Student
from regnotes_site.homework.sheets import Filled
from regnotes_site.outputs.chromium import chromium
from regnotes_site.outputs.glyphs import missing_glyphs
from regnotes_site.outputs.html import templates
from regnotes_site.pages.typeset import Typeset

SHOW = """async (html) => {
    document.body.innerHTML = html;
    document.body.offsetHeight; // laying it out is what asks for the fonts
    await document.fonts.ready;
    shareOutPages();
}"""


def print_sheets(
    students: Sequence[Student],
    sheets: list[list[Filled]],
    math: Typeset,
    heading: dict[str, Any],
    folder: Path,
    scratch: Path,
) -> None:
    (scratch / "math").mkdir()
    for font in vendor.math_fonts().values():
        shutil.copy(font, scratch / "math")
    values = heading | {"fonts": vendor.print_fonts(), "math_css": "\n".join(math.css_rules)}
    frame: Any = templates().get_template("homework.html").make_module(values)
    (scratch / "frame.html").write_text(str(frame), encoding="utf-8")
    printed = []
    with chromium() as browser:
        tab = browser.new_page()
        tab.goto((scratch / "frame.html").as_uri())
        tab.evaluate(SHOW, str(frame.everyone(students, sheets[0])))
        if missing := missing_glyphs(tab):
            raise ValueError(missing)
        for student, sheet in zip(students, sheets, strict=True):
            printed.append(_pdf(tab, frame.sheet(student, sheet)))
            (folder / "sheets" / student.file_name).write_bytes(printed[-1])
            (folder / "keys" / student.file_name).write_bytes(_pdf(tab, frame.key(student, sheet)))
    _join(printed).write(folder / "all-sheets.pdf")


def _pdf(tab: Tab, html: str) -> bytes:
    tab.evaluate(SHOW, str(html))
    pdf = tab.pdf(prefer_css_page_size=True, print_background=True)
    # The date alone would differ from run to run. Its length stays, and so do the offsets.
    return re.sub(rb"(/(?:Creation|Mod)Date \(D:)\d{14}", rb"\g<1>19700101000000", pdf)


def _join(pdfs: list[bytes]) -> PdfWriter:
    """One file to print. Unless each sheet is one page, each starts a new leaf when two-sided."""
    readers, joined = [PdfReader(io.BytesIO(pdf)) for pdf in pdfs], PdfWriter()
    two_sided = any(len(reader.pages) > 1 for reader in readers)
    for reader in readers:
        joined.append(reader)
        if two_sided and len(reader.pages) % 2:
            joined.add_blank_page()
    return joined


def write_answers(
    students: Sequence[Student], sheets: list[list[Filled]], words: dict[str, str], path: Path
) -> None:
    """A row for each student and a column for each question. Excel needs the BOM for Hangul."""
    questions = [
        f"{words['problem'].format(number)} ({part})".replace("\u00a0", " ")
        for number, each in enumerate(sheets[0], 1)
        for part in range(1, len(each.problem.questions) + 1)
    ]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([words["sheet_number"], words["student_id"], words["name"], *questions])
        for student, sheet in zip(students, sheets, strict=True):
            keys = [question.key for each in sheet for question in each.problem.questions]
            writer.writerow([student.number, _as_text(student.id), _as_text(student.name), *keys])


def _as_text(entry: str) -> str:
    """A spreadsheet would run what starts like a formula."""
    return f"'{entry}" if entry.startswith((*"=+-@", *"＝＋－＠")) else entry
