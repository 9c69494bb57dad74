"""What the home page promises of every chapter."""

import re
from unicodedata import east_asian_width

import pytest
from bs4 import BeautifulSoup

from tests.paths import CHAPTERS, DOCS, LABS, ROOT

PHONE_COLUMNS = 48  # of code, at 360 px


@pytest.mark.parametrize("folder", CHAPTERS, ids=lambda folder: folder.name)
def test_a_chapter_has_all_its_parts(site, folder):
    html = (site / folder.relative_to(DOCS) / "index.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    for part in ["#summary", "#reading", "#cite", "[data-chart]", "[data-inputs]", ".tabbed-set"]:
        assert page.select_one(part), part
    assert (site / folder.relative_to(DOCS) / "slides.html").exists(), "slides"
    assert 10 <= len(page.select(".exercise")) == len(page.select(".exercise + .solution"))
    grades = [grade.text.split(" · ") for grade in page.select(".exercise .grade")]
    assert len(grades) == len(page.select(".exercise"))
    assert [len(set(column)) for column in zip(*grades, strict=True)] == [3, 3]
    problems = [form["id"].removeprefix("pr-") for form in page.select("#practice ~ .problem")]
    assert len(problems) >= 3
    tests = ROOT / "tests/problems" / f"test_{folder.name.replace('-', '_')}.py"
    solved = re.findall(r"@solves.*\ndef test_(\w+)", tests.read_text(encoding="utf-8"))
    assert {name.replace("_", "-") for name in solved} == set(problems)


def columns(line):
    """A Hangul syllable is 1 em wide, and a Latin letter of code 0.6 em."""
    return sum(5 / 3 if east_asian_width(letter) == "W" else 1 for letter in line)


@pytest.mark.parametrize("folder", CHAPTERS + LABS, ids=lambda folder: folder.name)
def test_a_chapter_or_lab_shows_code_that_fits_a_phone(site, folder):
    html = (site / "en" / folder.relative_to(DOCS) / "index.html").read_text(encoding="utf-8")
    listings = BeautifulSoup(html, "html.parser").select(".cell pre > code")
    lines = [line for listing in listings for line in listing.text.splitlines()]
    assert lines
    # The data's address is as long as the site's.
    too_long = [line for line in lines if columns(line) > PHONE_COLUMNS]
    assert [line for line in too_long if "read.csv" not in line] == []


def test_the_build_has_no_advice(site):
    """Cells are in the page's order, and each passage with a record is confirmed."""
    log = site.with_suffix(".log").read_text(encoding="utf-8")
    assert "Documentation built" in log
    assert [line for line in log.splitlines() if " docs" in line] == []
