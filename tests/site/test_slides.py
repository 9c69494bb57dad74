"""A deck shows its chapter's own blocks."""

import pytest
from bs4 import BeautifulSoup

from regnotes_site import making
from regnotes_site.outputs.slides import unbroken

CHAPTER = """\
$$
c = 1
$$

<% call fold("More") %>
$$
d = 2
$$
<% endcall %>

<% call mistake("Dividing by y") %>
Do not. Divide by x.
<% endcall %>

## Summary {#summary}

- First point.
- Second point.

Next comes another chapter.
"""
DECK = """\
## The slope is << slope|f(1) >>

<< equation("#eq-slope") >>

<< equation("#slope", 2) >>

## Only the output

<< output("fit") >>

## Only two lines

<< code("fit", lines=(6, 7)) >>

## A slip

<< mistake("#slope") >>

<< question() >>
"""


@pytest.fixture
def book(book):
    book.add_text(CHAPTER)
    for lang, title in {"en": "Lines", "ko": "직선"}.items():
        opening = f"# {title}\n\nIn Washington, D.C. it rains. How much? We will see.\n"
        book.replace(f"docs/lines/index.{lang}.md", f"# {title}\n", opening)
        book.write(f"docs/lines/slides.{lang}.md", DECK)
    return book


def test_each_slide_shows_what_it_names(book):
    assert book.article().select_one(".eyebrow a")["href"] == "slides.html"
    html = (book.site / "en/lines/slides.html").read_text(encoding="utf-8")
    title, slope, output, code, slip, summary = BeautifulSoup(html, "html.parser")("section")
    assert (title.p.text, title.h1.text) == ("Chapter\u00a01", "Lines")
    assert slope.h2.text == "The slope is 2.2"
    assert [math.text for math in slope("math")] == ["b=Sxy/Sxx", "d=2"]
    assert [(a.text, a["href"]) for a in slope.select(".number")] == [("(1.1)", "./#eq-slope")]
    assert [pre.text for pre in output("pre")] == ["2.200"]
    assert code.pre.text == 'fit = rn.lm("y ~ 키", points)\nslope = fit.coef["키"]'
    assert [p.text for p in slip.select(".box p")][1:] == ["Do not.", "Divide by x."]
    asked = [p.text for p in slip.select(".question p")]
    assert asked == ["In Washington, D.C. it rains.", "How much?"]
    assert summary.select_one(".body").text.split() == ["First", "point.", "Second", "point."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"#slope", 2', '"#slope", 3', ":5: #slope has no unnumbered equation number 3: it has 2"),
        ('output("fit")', 'output("fat")', ":9: unknown cell 'fat'; did you mean 'fit'?"),
        ('output("fit")', 'code("fit")', "differ in slides: slide 3 with output"),
        ("(6, 7)", "(6, 70)", ":13: lines is a first and a last line, as in lines=(1, 8)"),
        ("## A slip", "## A slip\n\n## Another", "differ in slides: slide 5"),
        ("## A slip", "# A slip", ":15: each slide starts with '## '"),
        ("## A slip", "## A slip $\\nonsense$", "slides.en.md:15: bad TeX"),
        ("## A slip", "## [A slip](../gone/)", "slides.en.md:15: dead link"),
    ],
)
def test_a_fault_names_its_line(book, old, new, message):
    book.replace("docs/lines/slides.en.md", old, new)
    assert message in book.problems()


@pytest.mark.parametrize("option", ["exclude_docs", "draft_docs"])
def test_hiding_one_language_hides_the_deck_and_its_libraries(book, option):
    book.replace("mkdocs.yml", "nav:", f"{option}: slides.ko.md\nnav:")
    assert not book.article().select(".eyebrow a")
    assert [*book.site.rglob("slides.html"), *book.site.rglob("reveal")] == []


def test_a_save_renders_only_its_own_deck(book, monkeypatch):
    assert book.problems() == ""
    rendered, make_deck = [], making.make_deck
    monkeypatch.setattr(
        making, "make_deck", lambda d, *rest: rendered.append(d.source.path) or make_deck(d, *rest)
    )
    book.replace("docs/lines/slides.en.md", "A slip", "A new point")
    book.write("docs/index.en.md", "# Lecture notes\n\nA new sentence.\n")
    assert book.problems() == ""
    assert rendered == [book.chapter / "slides.en.md"]
    assert "A new point" in (book.site / "en/lines/slides.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rows", "joined"),
    [
        (r"&f(x) \\ &\quad = a \\ &\qquad + b", "f(x) = a + b"),
        (r"b &= S / T \\ &= 2", "b = S / T = 2"),
        (r"a &= 1 \\ b &= 2", None),
        (r"a &= b \\ &= c \\ &= d", None),  # a derivation keeps its steps
        (r"&a = 1 \\ &-b = 2", None),  # two equations, not a subtraction
        (r"a &= 1 && \text{why} \\ &= 2 && \text{why}", None),
    ],
)
def test_only_a_phones_line_breaks_are_joined(rows, joined):
    tex = rf"\begin{{aligned}} {rows} \end{{aligned}}"
    assert unbroken(tex) == (joined or tex)
