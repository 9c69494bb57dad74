"""The table of symbols, the formula sheet and the glossary keep up with the chapters."""

import re
from collections import Counter

import pytest

from regnotes_site.common.files import LANGUAGES, read_rows, read_text
from tests.paths import CHAPTERS, DOCS, ROOT

NAV = re.findall(r"^ +- \w+/([\w-]+)$", read_text(ROOT / "mkdocs.yml"), re.MULTILINE)
TEXTS = {
    folder.name: read_text(folder / "index.en.md")
    for folder in sorted(CHAPTERS, key=lambda folder: NAV.index(folder.name))
}
LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega ell"
)
NAMED = re.compile(
    rf"\\(?:mathrm|operatorname)\{{(\w+)\}}|\\((?:var)?(?i:{LETTERS.replace(' ', '|')}))(?![a-z])"
)
FORMULA = re.compile(r"\$\$?(.+?)\$\$?", re.DOTALL)


def reference_page(name, lang):
    return read_text(DOCS / "reference" / name / f"index.{lang}.md")


def listed_symbols(lang):
    """Each symbol in the tables, with the chapter that is said to introduce it."""
    rows = re.findall(
        r'^\| (.+?) \| .+ \| << ref\("([\w-]+)"\) >> \|$',
        reference_page("notation", lang),
        re.MULTILINE,
    )
    return [(symbol, chapter) for cell, chapter in rows for symbol in FORMULA.findall(cell)]


def tokens(tex):
    """Spaced, so that a search finds whole commands and names, and no N inside TN."""
    found = re.findall(r"\\(?:mathrm|operatorname|text)\{[^}]*\}|\\[a-zA-Z]+|\\.|[^\s{}&]", tex)
    return " ".join(["", *(token for token in found if token != r"\,"), ""])


def names(tex):
    return {name or letter for name, letter in NAMED.findall(tex)}


def absent(symbols, texts):
    """The symbols that their chapter does not use."""
    used = {slug: tokens(";".join(FORMULA.findall(text))) for slug, text in texts.items()}
    return [(symbol, slug) for symbol, slug in symbols if tokens(symbol) not in used[slug]]


def unlisted(symbols, texts):
    """The Greek letters and names in numbered equations that are not listed by that chapter."""
    known, missing = set(), set()
    for slug, text in texts.items():
        known |= names(" ".join(symbol for symbol, chapter in symbols if chapter == slug))
        numbered = " ".join(tex for tex in FORMULA.findall(text) if r"\label" in tex)
        missing |= {(name, slug) for name in names(numbered) - known}
    return sorted(missing)


def test_both_languages_list_the_same_symbols():
    assert listed_symbols("ko") == listed_symbols("en")


def test_each_symbol_occurs_in_the_chapter_named():
    assert absent(listed_symbols("en"), TEXTS) == []


def test_each_greek_letter_and_name_is_listed_by_the_time_an_equation_uses_it():
    assert unlisted(listed_symbols("en"), TEXTS) == []


def test_a_wrong_a_missing_and_a_late_symbol_are_noticed():
    texts = {
        "first": r"Just so: $$I = \tau \mathrm{TN} \label{eq-a}$$",
        "second": r"$$\tau = \Omega \label{eq-b}$$",
    }
    symbols = [("I", "first"), ("J", "first"), ("N", "first"), (r"\tau", "second")]
    assert absent(symbols, texts) == [("J", "first"), ("N", "first")]
    assert unlisted(symbols, texts) == [("Omega", "second"), ("TN", "first"), ("tau", "first")]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_formula_sheet_has_every_chapter_in_order(lang):
    quoted = re.findall(r'equation\("([\w-]+)#', reference_page("formulas", lang))
    assert set(quoted) == set(TEXTS), "docs/reference/formulas needs an equation of each chapter"
    assert quoted == sorted(quoted, key=NAV.index)


def test_no_name_in_the_glossary_belongs_to_two_terms():
    counts = Counter(
        name
        for _, (english, korean, variants, _) in read_rows(DOCS / "terms.tsv")
        for name in {english, korean, *variants.split(",")} - {""}
    )
    # Korean has one word for a test's critical value and a classifier's threshold.
    assert [name for name, count in counts.items() if count > 1] == ["임계값"]
