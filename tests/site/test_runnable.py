"""What the build hands to the cells that run in the browser, and what it keeps from them."""

import json

import pytest

from regnotes_site.examples import r_scripts
from regnotes_site.examples.cells import read_cells
from regnotes_site.outputs.r_needs import packages_needed
from regnotes_site.outputs.runnable import R_INPUTS

NUMPY = '# %% sum tags=["run"]\nprint(y.sum())'
R = """\
# %% data
points <- read.csv("points.csv")
# %% robust
robust <- MASS::rlm(y ~ ., points)
# %% fit
lm(y ~ ., points)
# %% key
answer <- 42
"""


@pytest.mark.parametrize(
    ("earlier", "later", "needs"),
    [
        ("a <- MASS::rlm(y ~ x)", "coef(a)", "MASS"),
        ("a <- MASS::rlm(y ~ x)\nb <- 1", "b", ""),
        ("a <- MASS::rlm(y ~ x); b = coef(a)", "b", "MASS"),
        ("MASS::rlm(y ~ x) -> a", "a <- update(a)", "MASS"),
        ("a <- MASS::rlm(y ~ x)", "a <- lm(y ~ x)\na", ""),
        ("a <- 1 +\n  MASS::f()", "a", "MASS"),
        ("a <- MASS::f()", "b$a + g(a = 1) # a\n'a'", ""),
        ("a <- MASS::f()", "sapply(1:2, \\(a) a)\nfor (a in 1:2) print(a)", ""),
        ("a <- MASS::f()", "g <- function(b,\n  d) {\n  a <- 1\n  a\n}", ""),
        ("t <- MASS::f()", "t(x)", ""),
        ("d$a[1] <- MASS::f()", "d", "MASS"),
        ("names(d)[1] <- MASS::f()", "d", "MASS"),
        ("for (i in 1:2)\n  d[[i]] <- MASS::f()", "d", "MASS"),
        ("f <- function(m)\n  sandwich::vcovHC(m)\ng <- function() f(1)", "g()", "sandwich"),
        ("f <- function() { a <- MASS::f() }", "a", ""),
        ("library(MASS)", "lda(y ~ x)", "MASS"),
        ('require("MASS")\nf <- function() 1', "if (f()) glm(y ~ x) else (2)", ""),
        ("library(MASS)\n결과 <- lda(y ~ x)", "predict(`결과`)", "MASS"),
        ("library(splines)", "ns(x); stats::lm(y ~ x)", ""),
        ('data(Boston, package = "MASS")', "nrow(Boston)", "MASS"),
        ("# library(MASS)\nprint('car::vif')", "f()", ""),
    ],
)
def test_an_r_cell_needs_the_packages_that_went_into_what_it_uses(earlier, later, needs):
    assert " ".join(packages_needed({"earlier": earlier, "later": later})["later"]) == needs


@pytest.fixture
def with_r(book):
    """With a record in the form that edition 1.0 wrote, which says nothing of packages."""
    book.add_code("# %% data\n# %% robust\nprint(1)\n# %% key")
    book.add_text('<< cell("robust") >>')
    book.write("docs/lines/example.R", R)
    script = book.chapter / "example.R"
    cells = {cell.name: {"output": ["[1] 1"], "plot": ""} for cell in read_cells(script)}
    record = {"hash": r_scripts._hash(script, read_cells(script)), "r": "R", "cells": cells}
    book.write("docs/lines/example.R.json", json.dumps(record | {"values": {}}))
    return book


def test_an_r_cell_runs_with_its_hidden_cells_or_names_the_package_that_it_needs(with_r):
    article = with_r.article()
    assert [cell["data-r-cell"] for cell in article.select("[data-run=r]:has(.run)")] == ["fit"]
    assert "it needs MASS" in article.select_one(".cell:not(:has(.run)) .needs").text
    inputs = json.loads((with_r.site / "en/lines" / R_INPUTS).read_bytes())
    assert [name for name, _ in inputs["cells"]] == ["data", "robust", "fit"]
    assert (with_r.site / "en/lines" / inputs["data"]["points.csv"]).exists()
    shipped = {path.name: path.stat().st_size for path in with_r.site.glob("assets/webr/**/*.*")}
    assert sum(shipped.values()) < 16e6 and not any("help" in name for name in shipped)
    assert not (with_r.site / "assets/pyodide").exists()


@pytest.mark.parametrize("name", ["example.R", "points.csv"])
def test_r_does_not_run_where_its_script_or_data_is_unpublished(with_r, name):
    with_r.replace("mkdocs.yml", "theme:", f"exclude_docs: {name}\ntheme:")
    assert not with_r.article().select("[data-run]")
    assert not [*with_r.site.rglob(R_INPUTS), *with_r.site.glob("assets/webr")]


def numpy_inputs(book, code):
    book.add_code(f"{code}\n{NUMPY}")
    book.add_text('<< cell("sum") >>')
    names = ", ".join(each.text for each in book.article().select(".names var")).split(", ")
    inputs = json.loads((book.site / "en/lines/sum.inputs.json").read_bytes())
    assert set(names) == {"np", *inputs}
    return inputs


@pytest.mark.parametrize("then", ["", ".reset_index(drop=True)", '[["y"]]'])
def test_a_numpy_cell_has_each_numeric_column_in_the_rows_of_its_arrays(book, then):
    book.write(
        "docs/lines/points.csv", "키,y,무게 (kg),sum,kind\n1,2,5,0,a\n2,3,6,1,b\n3,7,8,0,a\n"
    )
    code = f'kept = points[:0:-1]{then}\ny = kept["y"].to_numpy()'
    expected = {"y": [7, 3], "키": [3, 2], "무게_kg": [8, 6], "sum_": [0, 1]}
    assert numpy_inputs(book, code) == expected


def test_a_numpy_cell_has_no_column_that_is_not_published(book):
    book.write("docs/lines/key.csv", "키,y,mark\n1,91,5\n2,92,6\n3,93,7\n4,94,8\n")
    book.replace("mkdocs.yml", "theme:", "exclude_docs: key.csv\ntheme:")
    code = 'key = pd.read_csv("key.csv")\npoints["mark"] = key["mark"]\ny = key["키"].to_numpy()'
    expected = {"y": [1, 2, 3, 4], "키": [1, 2, 3, 4], "points_y": [2, 3, 7, 8]}
    assert numpy_inputs(book, code) == expected


def test_a_cell_s_revision_is_the_same_in_both_languages_and_changes_with_it(book):
    def revisions(code):
        book.add_code(f'# %% sum tags=["run"]\n{code}')
        pages = [book.article(lang) for lang in ("ko", "en")]
        return {page.select_one("[data-run]")["data-revision"] for page in pages}

    book.add_text('<< cell("sum") >>')
    [first], [second] = revisions('print("Height")'), revisions('print("Height", 1)')
    assert first != second
