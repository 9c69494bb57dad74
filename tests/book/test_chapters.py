"""What the home page promises of every chapter."""

import re

import pytest
from bs4 import BeautifulSoup

from tests.paths import CHAPTERS, DOCS, ROOT


@pytest.mark.parametrize("folder", CHAPTERS, ids=lambda folder: folder.name)
def test_a_chapter_has_all_its_parts(site, folder):
    html = (site / folder.relative_to(DOCS) / "index.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    for part in ["#summary", "#reading", "#cite", "[data-chart]", "[data-inputs]", ".tabbed-set"]:
        assert page.select_one(part), part
    assert 10 <= len(page.select(".exercise")) == len(page.select(".exercise + .solution"))
    grades = [grade.text.split(" · ") for grade in page.select(".exercise .grade")]
    assert len(grades) == len(page.select(".exercise"))
    assert [len(set(column)) for column in zip(*grades, strict=True)] == [3, 3]
    problems = [form["id"].removeprefix("pr-") for form in page.select("#practice ~ .problem")]
    assert len(problems) >= 3
    tests = ROOT / "tests/problems" / f"test_{folder.name.replace('-', '_')}.py"
    solved = re.findall(r"@solves.*\ndef test_(\w+)", tests.read_text(encoding="utf-8"))
    assert {name.replace("_", "-") for name in solved} == set(problems)


def test_the_build_has_no_advice(site):
    """Cells are in the page's order, and each passage with a record is confirmed."""
    log = site.with_suffix(".log").read_text(encoding="utf-8")
    assert "Documentation built" in log
    assert [line for line in log.splitlines() if " docs" in line] == []
