import re

import pytest
from pypdf import PdfReader


@pytest.mark.slow
def test_bookmarks_are_numbered_and_an_exercise_gives_its_solution_s_page(book, chromium):
    book.replace("mkdocs.yml", "- regnotes", "- regnotes:\n      pdf: true")
    book.add_text(
        '<% call exercise("one") %>Find it.<% call web_only() %> Slide it.<% endcall %>'
        "<% endcall %>\n"
        "<% call solution() %>A secret.<% endcall %>"
    )
    assert book.start("build", "--strict").wait() == 0
    pdf = PdfReader(book.site / "lecture-notes-en.pdf")
    marks = [mark.title for mark in pdf.outline if not isinstance(mark, list)]
    assert marks == ["Contents", "Lecture notes", "1. Lines", "Solutions to the exercises"]
    texts = ["".join(page.extract_text().split()) for page in pdf.pages]
    assert "Slide it." in book.html() and "Findit.Solution" in "".join(texts)
    [page] = re.findall(r"Solution,p\.(\d+)", "".join(texts))
    assert "Asecret" in texts[int(page) - 1]
