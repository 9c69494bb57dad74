"""Choosing the problems, and drawing and filling each student's variants of them."""

import json
import re
import runpy
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from regnotes_site.common.cache import Cache
from regnotes_site.common.files import BookError, inside, unknown
from regnotes_site.common.settings import Settings
from regnotes_site.examples.cells import GENERATORS
from regnotes_site.examples.variants import Generator, answers, draw, generators, site_variants
from regnotes_site.homework.roster import Student
from regnotes_site.outputs.html import HtmlRenderer
from regnotes_site.outputs.practice import ALL_DIGITS, Pieces, WithStandIns, in_pieces, set_pieces
from regnotes_site.pages.blocks import OPTION_SIGNS, Document, Math, Problem
from regnotes_site.pages.outline import Landmark, Source
from regnotes_site.pages.problems import problem_templates
from regnotes_site.pages.typeset import Typeset, for_paper, typeset

Chosen = list[tuple[Source, Landmark]]


@dataclass
class Filled:
    """One problem on one student's sheet."""

    source: Source
    problem: Problem
    pieces: dict[str, Pieces]  # the title, what is asked, and the solution
    html: dict[str, str] = field(default_factory=dict)


def choose(book: Sequence[Source], wanted: Sequence[str]) -> Chosen:
    """The problems that chapter numbers, ranges, folder names and problem numbers stand for."""
    every = [(page, mark) for page in book for mark in page.landmarks if mark.kind == "problem"]
    chosen: Chosen = []
    for word in re.findall(r"[^\s,]+", " ".join(wanted)):
        span = re.fullmatch(r"(\d{1,4})(?:[-–~](\d{1,4}))?", word)
        chapters = range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)
        found = [
            (page, mark)
            for page, mark in every
            if page.chapter in chapters or word in (page.slug, page.folder, mark.number)
        ]
        if not found or (chapters and chapters[-1] > max(page.chapter for page in book)):
            cause = unknown("chapter or problem", word, (page.slug for page, _ in every))
            having = ", ".join(dict.fromkeys(str(page.chapter) for page, _ in every)) or "none"
            raise ValueError(f"{cause} (the chapters that have problems: {having})")
        chosen += [pair for pair in found if pair not in chosen]
    if not chosen:
        raise ValueError("name at least one chapter or problem")
    return chosen


def fill_sheets(
    chosen: Chosen,
    students: Sequence[Student],
    secret: Sequence[str],
    book: Sequence[Source],
    settings: Settings,
) -> list[list[Filled]]:
    """A list for each student. No two share a problem's answers, with each other or the site."""
    # The same problem gets other numbers in another assignment, so one key gives no other away.
    assignment = [*secret, *(f"{page.folder}#{mark.id}" for page, mark in chosen)]
    identities = _identities(students)
    filled: dict[tuple[Source, Landmark], list[Filled]] = {}
    for page in dict.fromkeys(page for page, _ in chosen):
        with inside(page.path.parent):
            found = generators(runpy.run_path(str(page.path.with_name(GENERATORS))))
            for mark in (mark for its_page, mark in chosen if its_page == page):
                seeds = [repr([assignment, mark.id, page.folder, who]) for who in identities]
                filled[page, mark] = list(_fill(page, mark, found, seeds, book, settings))
    return [list(sheet) for sheet in zip(*(filled[problem] for problem in chosen), strict=True)]


def _fill(
    page: Source,
    mark: Landmark,
    found: dict[str, Generator],
    seeds: list[str],
    book: Sequence[Source],
    settings: Settings,
) -> Iterator[Filled]:
    """One problem, with a variant for each seed."""
    document = Document(page)
    templates = problem_templates(document, book, list(found), WithStandIns)
    template = next(template for template in templates if template.mark == mark)
    generator, renderer = found[template.name], HtmlRenderer(document, settings)
    used = {answers(variant) for variant in site_variants(template.name, generator)}
    for seed in seeds:
        try:
            problem = template.fill(next(draw(generator, unicodedata.normalize("NFC", seed), used)))
        except ValueError as error:
            raise BookError(page.path.with_name(GENERATORS), 0, str(error)) from None
        parts = {
            "title": problem.title,
            "asked": problem.on_paper(renderer.words),
            "solution": problem.solution,
        }
        yield Filled(page, problem, {key: in_pieces(renderer, text) for key, text in parts.items()})


def _identities(students: Sequence[Student]) -> list[str]:
    """Not the place in the list: a late student must not change the others' numbers."""
    seen: Counter[str] = Counter()
    identities = []
    for student in students:
        seen[key := student.id or student.name] += 1
        identities.append(json.dumps([key, seen[key]]))
    return identities


def set_formulas(sheets: list[list[Filled]], cache: Cache) -> Typeset:
    filled = [each for sheet in sheets for each in sheet]
    found = {
        piece.formula: (each.source, piece)
        for each in filled
        for pieces in each.pieces.values()
        for piece in pieces
        if isinstance(piece, Math)
    }
    math = typeset([ALL_DIGITS, *found], cache)
    for formula, error in math.errors.items():
        page, piece = found[formula]
        raise BookError((page.companion("problems") or page).path, piece.line, f"bad TeX: {error}")
    for each in filled:
        for key, pieces in each.pieces.items():
            html = "".join(set_pieces(pieces, math, each.source))
            if key == "asked":
                html = re.sub(f"<p>(?=[{OPTION_SIGNS}])", '<p class="option">', html)
            # A link would lead into the folder that the sheet was printed from.
            each.html[key] = re.sub(r"</?a\b[^>]*>", "", for_paper(html))
    return math
