"""Write a problem sheet for each student, and apart from them the worked keys and the answers."""

import argparse
import os
import re
import sys
import tempfile
from itertools import count
from pathlib import Path

from regnotes_site.build import Site, read_sources
from regnotes_site.common.cache import Cache
from regnotes_site.common.files import LANGUAGES, BookError, shown_path
from regnotes_site.common.ui_text import WORDS, in_language
from regnotes_site.homework.printing import print_sheets, write_answers
from regnotes_site.homework.roster import MOST_STUDENTS, Student, read_class
from regnotes_site.homework.sheets import choose, fill_sheets, set_formulas
from regnotes_site.plugin import load_settings

SHORTEST_SAFE_SEED = 12  # characters


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m regnotes_site.homework", description=__doc__)
    add = parser.add_argument
    add("chapters", nargs="+", help="chapters (2, 4-6, least-squares) and single problems (3.1)")
    add("--lang", choices=LANGUAGES, default=LANGUAGES[0])
    add("--seed", required=True, help="a secret phrase, from which the numbers are drawn")
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--count", type=int, help="how many sheets, with a blank for the name")
    who.add_argument("--class", dest="roster", type=Path, help="a class list: CSV or .xlsx")
    add("--title", default="", help="the heading of each sheet")
    add("--out", type=Path, help="a new folder; by default one in homework/")
    return parser


def main(given: argparse.Namespace) -> Path:
    if not given.seed.strip():
        raise ValueError("the seed is empty: give a phrase that students cannot guess")
    if given.roster is None and not 0 < given.count <= MOST_STUDENTS:
        raise ValueError(f"the count has to be from 1 to {MOST_STUDENTS}")
    numbered = (Student(number + 1) for number in range(given.count or 0))
    students = read_class(given.roster.expanduser()) if given.roster else list(numbered)
    (settings, published), site = load_settings(), Site()
    book = [source for source in read_sources(settings, site) if source.lang == given.lang]
    if site.errors:
        raise site.errors[0]
    chosen, words = choose(book, given.chapters), WORDS[given.lang]
    folder = _new_folder(given, published)
    sheets = fill_sheets(chosen, students, [given.seed, given.title], book, settings)
    heading = {
        "title": given.title or words["homework"],
        "book": in_language(settings.title, given.lang),
        "lang": given.lang,
        "words": words,
    }
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Written aside and renamed, so that a failed run leaves no half of an assignment.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as name:
        scratch, made = Path(name), Path(name, "made")
        for part in ("sheets", "keys"):
            (made / part).mkdir(parents=True)
        (made / ".gitignore").write_text("*\n", encoding="utf-8")
        # The book's own cache decides what the site's style sheet holds, so it is left alone.
        math = set_formulas(sheets, Cache(scratch))
        print_sheets(students, sheets, math, heading, made, scratch)
        write_answers(students, sheets, words, made / "keys" / "answers.csv")
        if folder.exists():
            folder.rmdir()
        made.rename(folder)
    return folder


def _new_folder(given: argparse.Namespace, published: list[Path]) -> Path:
    """Never one that holds anything: a teacher may have entered marks in an earlier one."""
    words = re.findall(r"[^\W_]+", given.title or " ".join(given.chapters))
    name = "-".join([*words, given.lang])[-60:]
    names = (Path("homework", name + (f"-{n}" if n > 1 else "")) for n in count(1))
    folder = Path(given.out or next(p for p in names if not p.exists())).expanduser().resolve()
    if any(folder.is_relative_to(place.resolve()) for place in published):
        raise BookError(folder, 0, "the keys would be published from there: name another folder")
    if folder.exists() and (not folder.is_dir() or os.listdir(folder)):  # noqa: PTH208
        raise BookError(folder, 0, "it is not empty: name a new folder")
    return folder


if __name__ == "__main__":
    options = arguments().parse_args()
    try:
        written = shown_path(main(options))
    except (BookError, ValueError, OSError) as error:
        sys.exit(str(error))
    print(f"For students: {written}/sheets/, or {written}/all-sheets.pdf to print")
    print(f"For you alone: {written}/keys/, with answers.csv")
    if len(options.seed) < SHORTEST_SAFE_SEED:
        print("A seed this short can be found by trying: for marked work, use a longer phrase.")
