"""Problems with fresh numbers, as an author writes them."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from regnotes_site.pages.numbers import choose_particle
from regnotes_site.problems import Answer, Unsuitable
from tests.small_book import GENERATOR, PROBLEM


def variants(book):
    file = json.loads((book.site / "lines/pr-ratio.json").read_text(encoding="utf-8"))
    joined = ("".join(file["pieces"][i] for i in variant) for variant in file["variants"])
    return [BeautifulSoup(html, "html.parser") for html in joined]


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def test_each_variant_draws_speaks_and_marks_its_own_numbers(book):
    book.add_problem()
    first = book.article("ko").select_one("#pr-ratio .variant")
    every = variants(book)
    assert every[0].text.split() == first.text.split()
    assert len({variant.text for variant in every}) == 20
    for variant in every:
        for formula in variant.select("mjx-container"):
            drawn = [mn.text for mn in formula.select("mjx-mn")]
            assert drawn == [mn.text for mn in formula.select("mn")]
        top = number(variant.select_one("math").text.partition("=")[2])
        bottom, particle = re.search(r"and (\d+)(.) 쓴다", variant.text).groups()
        assert particle == choose_particle(bottom, "을")
        slope, sign = variant.select(".question")
        assert float(slope["data-answer"]) == top / int(bottom)
        assert float(slope.select_one("[data-slip]")["data-slip"]) == int(bottom) / top
        assert sign["data-answer"] == ("up" if top > 0 else "down")
        worked = variant.select_one(".solution math").text.partition("=")[2]
        assert number(worked) == round(top / int(bottom), 2)


def test_a_notebook_has_the_problem_and_not_its_solution(book):
    book.add_problem()
    assert book.problems() == ""
    notebook = next(book.site.glob("en/lines/*.ipynb")).read_text(encoding="utf-8")
    assert "Slope? (2 decimals)" in notebook
    assert "Worked" not in notebook and "Upside" not in notebook


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "<< bottom >>을",
            "<< (bottom / 7)|f(1) >>",
            "problems.en.md:1: in 'ratio': the student is",
        ),
        (
            'ask("slope")',
            'ask("slop")',
            "problems.en.md:5: unknown Answer or Choice 'slop'; did you",
        ),
        ('<% call hint("inverted") %>Upside down.<% endcall %>', "", "no hint for 'inverted'"),
        ('<% call option("up") %>Up<% endcall %>', "", "'sign' has no option 'up'"),
        ("{#ratio}", "{#other}", "'other' needs both a heading here and a function"),
        ("= << slope >>$", r"= \mathbf{<< slope >>}$", "problems.en.md:10: a quoted number cannot"),
        ("S_{xy}", r"\nonesuch", "problems.en.md:3: bad TeX"),
    ],
)
def test_a_fault_in_the_words_is_named_at_its_line(book, old, new, message):
    assert old in PROBLEM
    book.add_problem(PROBLEM.replace(old, new))
    assert message in book.problems()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("top / bottom", "top / nothing", "problems.py:6: NameError"),
        ("bottom / top", "top / bottom", "the slip 'inverted' gives the right answer"),
        ("    return locals()", "    Choice(top > 1)", "takes the right option's name"),
        ("    return locals()", "    Answer(top, digits=2)", "without a keyword"),
        ("    return locals()\n", "", "problems.py:4: TypeError: a generator ends with `return"),
    ],
)
def test_a_fault_in_the_generator_is_named(book, old, new, message):
    book.add_problem(generator=GENERATOR.replace(old, new))
    assert message in book.problems()


def test_problems_have_to_be_placed_and_can_be_hidden(book):
    book.add_problem()
    book.add_text("")
    assert "place the page's problems" in book.problems()
    book.replace("mkdocs.yml", "nav:", "exclude_docs: problems.*\nnav:")
    assert book.problems() == ""
    assert not list(book.site.rglob("pr-*"))


def test_placing_problems_before_writing_them_names_their_files(book):
    book.add_text("<< problems() >>")
    faults = book.problems()
    assert "no problems.en.md and problems.ko.md" in faults and "the form is" not in faults


def test_an_unknown_value_is_not_blamed_on_another_call_of_its_line(book):
    book.add_problem(PROBLEM.replace("Upside down.", "It is << nonesuch >>."))
    faults = book.problems()
    assert "unknown value 'nonesuch'" in faults and "the form is" not in faults


def test_an_example_may_still_have_a_variable_named_problems(book):
    book.add_code("problems = 7")
    book.add_text("Count: << problems >>")
    assert "Count: 7" in book.article().text


@pytest.mark.parametrize("value", [1.235, -1.2345, 0.004, float("nan"), float("inf")])
def test_an_answer_that_students_could_round_apart_is_never_used(value):
    with pytest.raises(Unsuitable):
        Answer(value, 2)
