"""Holding a problem's answers, over many seeds, to an independent calculation.

A test in this folder is a function with a generator's name, after `test_`, under
`@solves("least-squares")`. Its parameters are the values that the student is given, and only
those: one that the statement and the questions do not quote is refused. It returns a dict of each
answer by name: a number or an option.
"""

import inspect
import os
import re
import runpy
from collections import Counter
from functools import cache
from itertools import islice

import pytest

from regnotes_site.common.files import unknown
from regnotes_site.examples.variants import draw, generators
from regnotes_site.problems import Answer, Choice
from tests.paths import CHAPTERS

SEEDS = int(os.environ.get("REGNOTES_SEEDS", "25"))  # the release tests ask for many more
FOLDERS = {folder.name: folder for folder in CHAPTERS}


@cache
def generators_of(chapter):
    return generators(runpy.run_path(str(FOLDERS[chapter] / "problems.py")))


def given(chapter, name, lang):
    """The names that a student sees quoted before answering."""
    text = (FOLDERS[chapter] / f"problems.{lang}.md").read_text(encoding="utf-8")
    text = re.search(rf"(?s)\{{#{name}\}}(.*?)<% call solution", text)[1]
    text = re.sub(r"(?s)<% call hint.*?<% endcall %>|<% call (?:ask|option)\(.*?%>", "", text)
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?s)<[<%](.*?)[>%]>", text))))


def solves(chapter):
    def as_test(solve):
        name = solve.__name__.removeprefix("test_").replace("_", "-")
        needs = inspect.signature(solve).parameters

        def test():
            assert chapter in FOLDERS, unknown("chapter", chapter, FOLDERS)
            assert name in generators_of(chapter), unknown("problem", name, generators_of(chapter))
            for lang in ("ko", "en"):
                unseen = needs.keys() - given(chapter, name, lang)
                assert not unseen, f"problems.{lang}.md does not give the student {unseen}"
            seen = Counter()
            for variant in islice(draw(generators_of(chapter)[name], "test", set()), SEEDS):
                ours = {k: v for k, v in variant.items() if isinstance(v, Answer | Choice)}
                theirs = solve(**{key: variant[key] for key in needs})
                assert theirs.keys() == ours.keys(), f"return {list(ours)}, not {list(theirs)}"
                for key, answer in ours.items():
                    expected = answer.value
                    if isinstance(answer, Answer):
                        expected = pytest.approx(expected, rel=0, abs=0.02 * 10**-answer.digits)
                    assert theirs[key] == expected, (key, {k: variant[k] for k in needs})
                    seen[key, str(answer)] += 1
            constant = [key for (key, _), count in seen.items() if count == SEEDS]
            assert not constant, f"new numbers have to give a new answer to {constant}"

        return test

    return as_test
