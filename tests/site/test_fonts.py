"""Hangul and signs on a machine with no font for them, as in the publishing job."""

import re
import subprocess

import pytest
from pypdf import PdfReader

from regnotes_site.examples.r_scripts import run_r
from tests.small_book import FIRST_ADDED_PAGE_LINE

pytestmark = pytest.mark.usefixtures("no_korean_font")


def print_book(book, text):
    book.replace("mkdocs.yml", "- regnotes", "- regnotes:\n      pdf: true")
    book.add_text(text)
    build = book.start("build", "--strict", stderr=subprocess.PIPE, encoding="utf-8")
    log = build.communicate()[1]
    return build.returncode, log


@pytest.mark.slow
def test_the_pdfs_bring_their_own_fonts(book, chromium):
    book.add_code('print("출력 χ² ≤ ∞")')
    status, log = print_book(book, r"`변수` **굵게** ∂ $\text{평균} + 합_1$")
    assert status == 0, log
    for path in [book.site / f"lecture-notes-{lang}.pdf" for lang in ("ko", "en")]:
        text = "".join("".join(page.extract_text().split()) for page in PdfReader(path).pages)
        assert not re.search("\0|/g0", text)  # how pypdf reads an empty box
        for words in ("y~키", "출력χ²≤∞", "변수", "굵게∂", "평균", "합"):
            assert words in text


@pytest.mark.slow
def test_a_character_that_no_font_has_fails_the_build(book, chromium):
    status, log = print_book(book, "回 `🦖`")
    assert status != 0 and "Traceback" not in log
    assert f"index.ko.md:{FIRST_ADDED_PAGE_LINE}: the PDF has no font for 回 (U+56DE), 🦖" in log


@pytest.mark.slow
def test_r_draws_hangul(tmp_path, needs_r):
    """A missing letter is drawn as a box around its four hexadecimal digits."""
    script = tmp_path / "example.R"
    script.write_text('# %% plot\nplot.new()\ntitle("키")\n', encoding="utf-8")
    assert run_r(script)["cells"]["plot"]["plot"].count("<use") == 1
