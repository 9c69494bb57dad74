"""Filling a problem's statement, questions and solution with the numbers of one variant."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from regnotes_site.common.files import BookError, unknown
from regnotes_site.common.ui_text import WORDS
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import Document, Filled
from regnotes_site.pages.functions import Body, PageFunctions
from regnotes_site.pages.outline import PREFIXES, Landmark, Source
from regnotes_site.pages.template import Template
from regnotes_site.problems import Answer, Choice, Variant


class ProblemFunctions(PageFunctions):
    """What problems.<lang>.md can call, besides a page's `ref`, `equation` and `note`."""

    variant: Variant
    questions: list[blocks.Question]
    worked: str

    def ask(self, name: str, *, caller: Body) -> Filled:
        """The question whose answer is the generator's variable of this name."""
        answers = {k: v for k, v in self.variant.items() if isinstance(v, Answer | Choice)}
        if name not in answers:
            raise LookupError(unknown("Answer or Choice", name, answers))
        self.questions.append(blocks.Question(name, answers[name], self._body(caller).strip()))
        return Filled()

    def option(self, name: str, *, caller: Body) -> Filled:
        """One of the options of the last question."""
        if not self.questions or not isinstance(self.questions[-1].answer, Choice):
            raise ValueError("an option has to follow the ask() of a Choice")
        self.questions[-1].options[name] = self._body(caller).strip()
        return Filled()

    def hint(self, name: str, *, caller: Body) -> Filled:
        """What to say if the last question is answered with this slip or option."""
        if not self.questions:
            raise ValueError("a hint has to follow an ask()")
        question = self.questions[-1]
        known = question.answer.slips if isinstance(question.answer, Answer) else question.options
        if name not in known:
            raise LookupError(unknown(f"slip or option of {question.name!r}:", name, known))
        question.hints[name] = self._body(caller).strip()
        return Filled()

    def solution(self, *, caller: Body) -> Filled:
        self.worked = self._body(caller)
        return Filled()

    def output(self, text: str) -> Filled:
        """Text as a program prints it."""
        return self.add(blocks.Listing(str(text).strip("\n"), "text"))


class ProblemTemplate:
    """One problem in one language, to be filled for any number of variants."""

    def __init__(self, functions: ProblemFunctions, mark: Landmark) -> None:
        self.functions, self.mark = functions, mark
        self.name = mark.id.removeprefix(PREFIXES["problem"])
        self.title = functions._inline(mark.text)
        self.template = Template(functions)

    def fill(self, variant: Variant) -> blocks.Problem:
        functions = self.functions
        functions.variant, functions.questions, functions.worked = variant, [], ""
        statement = functions._body(lambda: self.template.render(variant)).strip()
        problem = blocks.Problem(
            self.mark, self.title, statement, tuple(functions.questions), functions.worked
        )
        for cause in _faults(problem, variant, functions.document):
            raise BookError(functions.source.path, self.mark.line, f"in {self.name!r}: {cause}")
        return problem


def problem_templates(
    document: Document,
    book: Sequence[Source],
    names: Sequence[str],
    kind: type[ProblemFunctions] = ProblemFunctions,
) -> Iterator[ProblemTemplate]:
    """The problems of the document's page, whose generators have these names. They add to it."""
    page = document.source
    if not (source := page.companion("problems")):
        return
    marks = [mark for mark in page.landmarks if mark.kind == "problem"]
    written = {mark.id.removeprefix(PREFIXES["problem"]): mark.line for mark in marks}
    for name in sorted(written.keys() ^ set(names)):
        cause = f"{name!r} needs both a heading here and a function in problems.py"
        cause += " (a heading's id has - for the function's _)"
        raise BookError(source.path, written.get(name, 0), cause)
    lines = source.text.split("\n")
    spans = pairwise([*(mark.line for mark in marks), len(lines) + 1])
    for mark, (start, end) in zip(marks, spans, strict=True):
        functions = kind(document, book, {}, {})
        # Blank lines first, so that an error counts lines as the file does.
        functions.source = replace(source, text="\n" * start + "\n".join(lines[start : end - 1]))
        yield ProblemTemplate(functions, mark)


def place_problems(
    document: Document, book: Sequence[Source], drawn: dict[str, list[Variant]]
) -> dict[str, Callable[[], Filled]]:
    """The page's function `problems`, which places the first variant of each, if it has any."""

    def problems() -> Filled:
        templates = problem_templates(document, book, list(drawn))
        advice = document.add(blocks.WebOnly(WORDS[document.source.lang]["practice"]))
        placed = [document.add(t.fill(drawn[t.name][0])) for t in templates]
        return Filled("\n\n".join([advice, *placed]))

    page = document.source
    if not page.companion("problems"):
        return {}
    if not re.search(r"<<\s*problems\(", page.text):
        raise BookError(page.path, 0, "place the page's problems, with << problems() >>")
    return {"problems": problems}


def _faults(problem: blocks.Problem, variant: Variant, document: Document) -> Iterator[str]:
    asked = [question.name for question in problem.questions]
    for name, value in variant.items():
        if isinstance(value, Answer | Choice) and asked.count(name) != 1:
            yield f'{name!r} has to be asked once, with <% call ask("{name}") %>'
    given = [problem.statement]
    for question in problem.questions:
        answer = question.answer
        given += [question.body, *question.options.values()]
        if isinstance(answer, Choice) and answer.value not in question.options:
            yield f"{question.name!r} has no option {answer.value!r}"
        if isinstance(answer, Answer) and (missing := answer.slips.keys() - question.hints.keys()):
            yield f"{question.name!r} has no hint for {min(missing)!r}"
    if not problem.solution.strip():
        yield "there is no <% call solution() %>"
    for index in re.findall(blocks.PLACEHOLDER, " ".join(given)):
        block = document.blocks[int(index)]
        block = document.blocks[int(block.math[1:-1])] if type(block) is blocks.Equation else block
        if isinstance(block, blocks.Text | blocks.Math) and block.rounded:
            yield (
                f"the student is given {block.rounded}, which is rounded, while the answers use "
                "more digits: round it in the generator before computing with it"
            )
