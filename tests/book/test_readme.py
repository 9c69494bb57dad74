import re
import subprocess
import sys

import pytest

from tests.paths import ROOT
from tests.readme import example


@pytest.mark.parametrize("name", ["README.md", "README.ko.md"])
def test_the_readme_s_example_prints_what_it_shows(name):
    code, shown = example(name)
    assert (
        subprocess.check_output([sys.executable, "-Xutf8", "-c", code], encoding="utf-8") == shown
    )


def anchors(path):
    """As GitHub makes them."""
    text = re.sub(r"(?s)```.*?```", "", path.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", text)
    made = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
    return made | set(re.findall(r'<a id="(.*?)"', text))


@pytest.mark.parametrize("path", sorted(ROOT.glob("*.md")), ids=lambda path: path.name)
def test_every_link_in_the_repository_s_guides_leads_somewhere(path):
    text = re.sub(r"(?s)```.*?```|`.*?`", "", path.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = ROOT / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_contributing_keeps_the_anchors_of_the_first_edition():
    first = "architecture add-a-chapter the-example the-pages a-lab your-own-notes publishing"
    assert set(first.split()) <= anchors(ROOT / "CONTRIBUTING.md")
