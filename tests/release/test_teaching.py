"""The commands on the page for teachers, pasted into a shell as they are printed."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from regnotes_site.common.files import LANGUAGES
from regnotes_site.common.ui_text import WORDS
from regnotes_site.pages.outline import address
from tests.paths import ROOT

STUDENTS = [["2027001", "김민준"], ["2027002", "이서연"]]
SECRET = 'a "phrase" of one\'s own, with $signs and 한글'


@pytest.fixture
def clone(tmp_path):
    """A copy of the book with a class list. Its .venv is the tests' own, to spare an install."""
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    for file in filter(os.path.isfile, ROOT.iterdir()):
        shutil.copy(file, tmp_path)
    python = tmp_path / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n', encoding="utf-8")
    python.chmod(0o755)
    for name in ("pyvenv.cfg", "site.done", "pdf.done"):
        (tmp_path / ".venv" / name).touch()
    rows = "\n".join(map(",".join, [["학번", "이름"], *STUDENTS]))
    (tmp_path / "class.csv").write_text(rows, encoding="utf-8")
    return tmp_path


def page_texts(path):
    return ["".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("section", ["homework", "midterm", "final"])
def test_a_printed_command_makes_sheets_and_keys(site, clone, chromium, section, lang):
    page = site / address("reference/teaching", lang) / "index.html"
    heading = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").find(id=section)
    command = heading.find_next("pre").get_text()
    typed = f"{SECRET}\n".encode()
    subprocess.run(["bash", "-c", f"read SECRET\n{command}"], input=typed, cwd=clone, check=True)

    [folder] = (clone / "homework").iterdir()
    with (folder / "keys/answers.csv").open(encoding="utf-8-sig") as file:
        columns, *rows = csv.reader(file)
    assert [row[1:3] for row in rows] == STUDENTS
    assert rows[0][3:] != rows[1][3:]
    problems = {column.rpartition(" ")[0] for column in columns[3:]}
    if section != "homework":
        assert len(problems) == len(heading.find_next("ol").find_all("li"))

    title = re.search(r'TITLE="(.*)"', command)
    title = title[1] if title else WORDS[lang]["homework"]
    for row, path in zip(rows, sorted(folder.glob("sheets/*")), strict=True):
        sheet = page_texts(path)
        assert title.replace(" ", "") in sheet[0]
        for text in sheet:  # a loose page finds its owner, and none is left over from the last
            assert row[1] in text and row[2] in text
            assert any(f"{problem.replace(' ', '')}." in text for problem in problems)
        key = "".join(page_texts(folder / "keys" / path.name)).replace("−", "-")
        for column, answer in zip(columns[3:], row[3:], strict=True):
            assert column.rpartition(" ")[2] + answer in key
