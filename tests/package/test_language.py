"""The catalogue is complete, and everything follows the language in force."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pandas as pd
import pytest

import regnotes as rn
from regnotes import messages
from regnotes.language import in_language
from regnotes.tables.layout import width

PACKAGE = Path(rn.__file__).parent
TOPICS = [path.stem for path in (PACKAGE / "messages").glob("*.toml")]
CATALOGUE = {f"{t}.{key}": entry for t in TOPICS for key, entry in messages.topic(t).items()}
NODES = [
    node
    for path in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]
HANGUL = re.compile("[가-힣]")


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def calls(pattern):
    named = (node for node in NODES if isinstance(node, ast.Call))
    return [node for node in named if re.fullmatch(pattern, getattr(node.func, "id", ""))]


def test_each_message_has_both_languages_and_the_same_fields():
    assert [key for key, entry in CATALOGUE.items() if set(entry) != {"en", "ko"}] == []
    assert [key for key, e in CATALOGUE.items() if fields(e["en"]) != fields(e["ko"])] == []
    sentences = (key for key, entry in CATALOGUE.items() if re.search("[a-z] [a-z]", entry["en"]))
    assert [key for key in sentences if not HANGUL.search(CATALOGUE[key]["ko"])] == []


def test_no_korean_particle_depends_on_a_field():
    particle = r"""\}['"]?(?:은|는|이|가|을|를|과|와|으로|로)(?![가-힣])"""
    assert [key for key, entry in CATALOGUE.items() if re.search(particle, entry["ko"])] == []


def test_each_key_in_the_source_exists_and_each_entry_is_used():
    key_like = re.compile(rf"(?:{'|'.join(TOPICS)})\.\w+")
    made = [node for node in NODES if isinstance(node, ast.JoinedStr)]
    parts = {id(part) for node in made for part in node.values}
    constants = (n.value for n in NODES if isinstance(n, ast.Constant) and id(n) not in parts)
    keys = {text for text in constants if isinstance(text, str) and key_like.fullmatch(text)}
    assert keys - CATALOGUE.keys() == set()
    starts = [getattr(node.values[0], "value", None) for node in made if node.values]
    prefixes = tuple(s for s in starts if isinstance(s, str) and key_like.fullmatch(s + "x"))
    assert [key for key in CATALOGUE if key not in keys and not key.startswith(prefixes)] == []


def test_each_call_gives_the_fields_of_its_message():
    for call in calls("say"):
        given = {keyword.arg for keyword in call.keywords}
        if isinstance(key := call.args[0], ast.Constant) and None not in given:
            assert given == fields(CATALOGUE[key.value]["en"]), key.value


def test_no_error_is_worded_outside_the_catalogue():
    for call in calls(r"(?!Attribute)\w+Error"):
        for part in (part for arg in call.args for part in getattr(arg, "values", [arg])):
            if isinstance(part, ast.Constant):
                assert not re.search("[A-Za-z]", part.value), part.value


@pytest.fixture
def korean():
    rn.set_language("ko")
    yield
    rn.set_language("en")


def tables():
    data = rn.data.load("penguins").rename(columns={"bill_depth": "부리 두께"})
    linear = rn.lm("body_mass ~ `부리 두께` * species + flipper_length + island", data)
    logistic = rn.glm("sex ~ `부리 두께` + species", data, family="binomial")
    for fit in linear, logistic:
        yield from (rn.anova(fit), rn.drop1(fit), fit.confint(), fit.tidy())
        yield rn.anova(
            fit.update("~ . - species:`부리 두께`" if fit is linear else "~ . - species"), fit
        )
    yield from (logistic.odds_ratios(), rn.calibration(logistic), rn.confusion_matrix(logistic))


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_tables_print_whole_and_aligned(lang):
    for table in tables():
        with messages.using(lang), pd.option_context("display.max_columns", 2, "display.width", 20):
            text = str(table)
            assert str(table[list(table.columns)]) == text and "<table>" in table._repr_html_()
        assert not re.search(r"\.\.\.|e-\d|NaN", text), text
        heading, *rows = text.splitlines()
        assert max(map(width, rows)) == width(heading) <= 80, text
        assert bool(HANGUL.search(heading)) == (lang == "ko")
        assert isinstance(table, pd.DataFrame)


def test_a_selection_prints_as_the_table_and_a_calculation_as_pandas_would(korean):
    table = rn.lm("body_mass ~ island + year", rn.data.load("penguins")).tidy()
    for part in table.drop("(Intercept)"), table.iloc[1:, :1], table[table.pvalue < 0.01]:
        assert "추정값" in str(part) and "추정값" in part._repr_html_()
    for changed in table.round(2), table.T, 2 * table, table.assign(a=1), table.describe():
        with in_language("en"):
            assert str(changed) == str(pd.DataFrame(changed))
            assert changed._repr_html_() == pd.DataFrame(changed)._repr_html_()
    for changed in table.round(2), table.T, 2 * table, table.assign(a=1):
        assert "추정값" in str(changed) and "<0.0001" not in str(changed)


def test_a_wide_table_goes_on_below():
    fit = rn.lm("rentals ~ . - date", rn.data.load("bike_daily"))
    text = str(fit.vcov())
    assert max(map(len, text.splitlines())) <= 80 and text.count("temperature") > 2


def test_the_language_in_force_and_an_override(korean):
    fit = rn.lm("child ~ parent", rn.data.load("galton"))
    assert (fit.summary().lang, fit.summary(lang="en").lang) == ("ko", "en")
    assert list(fit.tidy()) == ["estimate", "se", "statistic", "pvalue"]
    assert HANGUL.search(rn.data.info("galton").title)
    assert rn.plots.qq(fit, lang="en").get_xlabel() == "Normal quantile"
    with pytest.raises(rn.RegnotesError, match="'kid' 열이 없다"):
        rn.lm("kid ~ parent", rn.data.load("galton"))
    with pytest.raises(rn.RegnotesError, match="'en' 또는 'ko'"):
        rn.set_language("kr")


def test_the_environment_variable():
    code = "import regnotes as rn; print(rn.lm(x=[0, 1, 2], y=[1, 4, 4]).summary().lang)"
    environment = os.environ | {"REGNOTES_LANG": "ko"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"ko"


def test_a_sum_of_squares_on_one_degree_of_freedom_prints_as_its_mean_square():
    row = str(rn.anova_table(rn.lm("child ~ parent", rn.data.load("galton")))).splitlines()[1]
    assert row.split()[2] == row.split()[3]
