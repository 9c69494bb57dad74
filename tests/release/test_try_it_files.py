"""The page "Try it on your data" on files as people save them, and on faulty models."""

import json
import subprocess
import unicodedata

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import regnotes as rn
from regnotes.solvers.separation import separating_direction
from tests.browser.cells import STARTING
from tests.browser.trying import TryIt, clean_table, estimates, saved
from tests.browser.visiting import Visit
from tests.paths import ROOT

TABLE = clean_table()
HEADINGS = ["y", "steps", "weight", "group"]
ROWS = TABLE[HEADINGS].astype(object).to_numpy().tolist()
SHEET = [HEADINGS, *ROWS]


def rewritten(**changes):
    columns = [changes.get(name, str) for name in HEADINGS]
    return [HEADINGS, *([f(value) for f, value in zip(columns, row, strict=True)] for row in ROWS)]


def comma(number):
    return str(number).replace(".", ",")


def labelled(*labels):
    return rewritten(group=dict(zip("가나똠", labels, strict=True)).get)


def with_notes(note):
    return [[*HEADINGS, "note"], *([*row, note] for row in ROWS)]


HALF_DECOMPOSED = SHEET[:30] + [[*r[:3], unicodedata.normalize("NFD", r[3])] for r in SHEET[30:]]
# Each file, and the answers that it needs.
FILES = {
    "bom": (saved(SHEET, "utf-8-sig", quoting=1), {}),
    "cp949": (saved(SHEET, "cp949"), {}),
    "sheets": (saved(with_notes('a, "b"\nc\\')).rstrip(), {}),
    "sheets-tabs": ("\r\n".join("\t".join(map(str, r)) for r in with_notes("5'10\"")).encode(), {}),
    "unicode-text": (saved(SHEET, "utf-16", delimiter="\t"), {}),
    "old-mac": (saved(SHEET, lineterminator="\r"), {}),
    "doubled-cr": (saved(SHEET, lineterminator="\r\r\n"), {}),
    "empty-lines": (b"\r\n" + saved(SHEET) + b"  \r\n\r\n", {}),
    "lost-reference": (saved([*SHEET, [1, "", 50, "A"]]), {}),
    "decomposed": (saved(HALF_DECOMPOSED), {}),
    "western": (saved(labelled("a°C", "bé", "c€"), "cp1252"), {}),
    "awkward-labels": (saved(labelled('a"\\', "b\r\n`{x}`", "c$1 #😀")), {}),
    "no-headings": (saved(ROWS), {}),
    "headings": (saved([["if", "a\\`b`\n(c)", "a\\`b`\n(c)", ""], *ROWS]), {}),
    "title-and-total": (
        saved([["Survey"], [], *SHEET[:9], [], *SHEET[9:], [1, 2, 3, "합계"], [""] * 4, []]),
        {"totals": "drop"},
    ),
    "semicolons": (
        saved(
            rewritten(y=comma, weight=comma, steps=lambda n: f"{n:,}".replace(",", ".")),
            delimiter=";",
        ),
        {"read:y": ",", "read:steps": ",", "read:weight": ","},
    ),
    "marks": (
        saved(rewritten(y="{}%".format, steps="\\{:,} ".format, weight="{} ㎏".format), "cp949"),
        {"read:y": ".", "read:steps": ".", "read:weight": "."},
    ),
    "no-answer": (
        saved([*SHEET, [1, "-", 50, "가"], [1, 900, 999, "가"], [1, 900, 50, "N/A"], [" ", 900]]),
        {"read:steps": ".", "code:weight": "missing", "blank:group": "missing"},
    ),
}


@pytest.fixture(scope="module")
def page(browser, base_url):
    with browser.new_page(base_url=base_url, color_scheme="dark") as tab:
        visit = Visit(tab, base_url)
        visit.page.goto("en/labs/try-it/")
        page = TryIt(visit.page)
        page.visit = visit
        yield page
    assert visit.faults == []


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_what_the_clean_table_does(page, needs_r, tmp_path, name):
    content, answers = FILES[name]
    assert page.open(content).startswith("Read")
    page.choose(*page.names[:4])
    for question, value in answers.items():
        assert page.open_points.count()
        page.answer(question, value)
    fit = rn.lm("y ~ steps + weight + group", TABLE)
    assert estimates(page.fit())[:3] == pytest.approx(list(fit.coef)[:3], rel=1e-3)
    expect(page.results.locator(".rows p")).to_contain_text("60")
    for script in ("analysis.R", "analysis.py"):
        assert page.on_a_desktop(script, tmp_path) == pytest.approx([60, *fit.coef], rel=1e-9)


def open_table(page, table):
    page.open(table.to_csv(index=False).encode())


def test_a_logit_takes_the_yes_and_codes_become_categories(page, needs_r, tmp_path):
    births = rn.data.load("birthwt")
    open_table(page, births.assign(low=births["low"].map({1: "양성", 0: "음성"})))
    page.choose("low", "lwt", "race")
    page.answer("kind:race", "labels")
    page.box.locator("[name='reference:race']").select_option("3")
    fit = rn.glm("low ~ lwt + factor(race, c(3, 1, 2))", births, family="binomial")
    assert estimates(page.fit()) == pytest.approx(list(fit.coef), rel=1e-3)
    expect(page.results.locator("canvas")).to_have_count(2)
    for script in ("analysis.R", "analysis.py"):
        assert page.on_a_desktop(script, tmp_path) == pytest.approx([189, *fit.coef], rel=1e-6)
    assert page.visit.serious_findings() == []

    editor = page.results.locator(".cm-content")
    code = page.results.locator("code").first.text_content()
    editor.fill(code.partition("summary")[0].replace("~ lwt", "~ I(lwt > 230) + lwt"))
    page.results.locator(".run").click()
    expect(page.open_points).to_contain_text("Quasi-complete", timeout=STARTING)


def test_a_level_and_a_column_do_not_share_a_name(page):
    table = pd.DataFrame({"y": TABLE.y, "Q1": [1, 2, 3] * 20, "Q12": TABLE.weight})
    open_table(page, table)
    page.choose("y", "Q1", "Q12")
    page.answer("kind:Q1", "labels")
    limits = [float(number) for number in page.fit().split()[-2:]]
    fit = rn.lm("y ~ factor(Q1) + Q12", table)
    assert limits == pytest.approx(list(fit.confint().loc["Q12"]), rel=1e-5)


def test_separation_is_named_and_python_gets_firth_s_method(page, tmp_path):
    patients = rn.data.load("endometrial")
    open_table(page, patients)
    *predictors, response = page.names
    page.choose(response, *predictors)
    assert page.fit() is None
    expect(page.open_points).to_contain_text(f"Enough to cause it alone: {predictors[0]}.")
    page.answer("separation", "fit")
    assert "Coefficients" in page.fit()
    expect(page.results).to_contain_text("Do not report")
    fit = rn.glm(f"{response} ~ .", patients, family="binomial", method="firth")
    assert page.on_a_desktop("analysis.py", tmp_path) == pytest.approx([79, *fit.coef], rel=1e-6)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"x": TABLE.steps + 2 * TABLE.weight},
            "x is aliased: it repeats what is in steps, weight",
        ),
        ({"x": 7}, "x has the same value"),
        ({"x": [f"P{i}" for i in range(60)]}, "as an ID"),
        ({"x": pd.date_range("2024-01-01", periods=60)}, "a date"),
        ({"x": ["12kg", "500g", "13kg"] * 20}, "different units"),
        ({"x": ["35%", "0.4", "20%"] * 20}, "different units"),
        ({"x": ["Seoul", "seoul", "Busan"] * 20}, "spaces or case"),
        ({"x": [1.5, 2.5, 3.1] + [None] * 57}, "Too few rows: 3 complete, for 4"),
        ({"x": TABLE.y, "y": TABLE.group}, "multinomial"),
        ({"x": TABLE.y, "y": TABLE.y - TABLE.weight / 2 > 110}, "Complete separation"),
    ],
)
def test_a_fault_is_named_and_not_fitted(page, changes, words):
    open_table(page, TABLE.assign(**changes))
    page.choose("y", "steps", "weight", "x")
    assert page.fit() is None
    expect(page.open_points).to_contain_text(words)


def test_the_verdict_on_separation_is_that_of_the_package_s_linear_programme(needs_r, tmp_path):
    rng, tables, verdicts = np.random.default_rng(1), [], []
    while len(tables) < 600:
        n, p = rng.integers(8, 80), rng.integers(1, 7)
        x = rng.integers(0, 3, (n, p)) if len(tables) % 2 else rng.lognormal(0, 2, (n, p))
        y = (x - np.median(x, axis=0)) @ rng.integers(-3, 4, p) + rng.logistic(0, 0.5, n) > 0
        design = np.column_stack([np.ones(n), x])
        if 0 < y.sum() < n and np.linalg.matrix_rank(design) > p:
            verdicts.append(separating_direction(design, y, ~y) is not None)
            rescaled = (x + rng.choice([0, 2000], p)) * 10.0 ** rng.integers(-3, 6, p)
            table = pd.DataFrame(rescaled).assign(y=np.where(y, "b", "a"))
            tables.append(table.to_csv(tmp_path / f"{len(tables)}.csv", index=False))
    tasks = json.dumps(str(ROOT / "src/regnotes_site/theme/assets/try-it/tasks.R"))
    code = f"""faults <- source({tasks})$value$faults
        for (i in 0:599) {{
          data <- read.csv(paste0(i, ".csv"), stringsAsFactors = TRUE)
          cat(any(c("complete", "quasi") %in% unlist(faults(model.frame(y ~ ., data)))), "")
        }}"""
    printed = subprocess.check_output(["Rscript", "-"], input=code, cwd=tmp_path, text=True)
    assert 150 < sum(verdicts) < 450
    assert [word == "TRUE" for word in printed.split()] == verdicts


def test_a_file_at_the_limit_is_fitted_and_one_past_it_is_refused(page, tmp_path):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(50, 10, (100_000, 52)).round(2)).add_prefix("x")
    table["x0"] += table["x1"]
    table.to_csv(path := tmp_path / "data.csv", index=False)
    assert 29 < path.stat().st_size / 2**20 <= 30
    assert page.open(path).startswith("Read")
    page.choose(*page.names[:11])
    assert estimates(page.fit()) == pytest.approx(
        list(rn.lm("x0 ~ .", table.iloc[:, :11]).coef), rel=1e-3, abs=1e-4
    )
    path.write_bytes(path.read_bytes() + b" " * 2**20)
    assert "too large" in page.open(path)
