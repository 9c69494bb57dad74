"""What the home page promises of every chapter."""

import re

import pytest
from bs4 import BeautifulSoup

from tests.paths import CHAPTERS, DOCS, ROOT

FIRST_COURSE = [f for f in CHAPTERS if "starred: true" in (f / "index.en.md").read_text("utf-8")]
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


@pytest.mark.parametrize("folder", FIRST_COURSE, ids=lambda folder: folder.name)
def test_the_first_course_shows_code_that_fits_a_phone(site, folder):
    html = (site / "en" / folder.relative_to(DOCS) / "index.html").read_text(encoding="utf-8")
    listings = BeautifulSoup(html, "html.parser").select(".cell pre > code")
    lines = [line for listing in listings for line in listing.text.splitlines()]
    assert lines
    # The data's address is as long as the site's.
    assert [line for line in lines if len(line) > PHONE_COLUMNS and "read.csv" not in line] == []


def test_the_build_has_no_advice(site):
    """Cells are in the page's order, and each passage with a record is confirmed."""
    log = site.with_suffix(".log").read_text(encoding="utf-8")
    assert "Documentation built" in log
    assert [line for line in log.splitlines() if " docs" in line] == []
