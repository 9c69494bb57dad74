"""R cells, with few starts of R. tests/release/test_r_in_the_browser.py runs them all."""

import re

import pytest
from playwright.sync_api import expect

import regnotes as rn
from tests.browser.cells import STARTING, ReadersCell

INKED = """(canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.filter((value, i) => i % 4 === 3 && value).length"""
RUN_JOBS = """async ([base, jobs]) => {
    const { Cell } = await import(`${base}assets/run/cell.js`);
    const shown = [];
    for (const job of jobs) {
        const options = { code: job.code, language: "r", job: () => job };
        const cell = Cell.create(document.querySelector("article"), options);
        await cell.run();
        shown.push([...cell.element.querySelectorAll("samp")].map((part) => part.textContent));
    }
    return shown;
}"""


@pytest.mark.slow
def test_a_student_adds_a_predictor_and_sees_the_new_fit_and_its_plot(visit, base_url):
    reader = visit("en/linear/multiple-regression/")
    page = reader.page
    tab = page.locator("[data-tabs^='fit:'] label").last  # seen from the Python tab
    assert "runs here" in tab.evaluate("(label) => getComputedStyle(label, '::after').content")
    fit, anova = ReadersCell(page, "fit", "r"), ReadersCell(page, "anova", "r")
    expect(fit.status).to_have_text(re.compile(r"The first run downloads R \(1\d MB\)"))

    fit.box.locator("code").tap()
    fit.editor.wait_for()
    edit = fit.code.replace("+ flipper_length", "+ flipper_length + body_mass")
    fit.write(f'{edit}\nplot(fit, 1, main = "잔차")')
    assert not reader.fetched("webr")
    fit.watch_status()
    printed = fit.run()
    assert len(set(re.findall(r"[\d.]+ / 1\d\.\d MB", " ".join(page.evaluate("statuses"))))) > 2
    ours = rn.lm("bill_depth ~ bill_length + flipper_length + body_mass", rn.data.load("penguins"))
    slope = float(re.search(r"\nbody_mass +(\S+)", printed)[1])
    assert slope == pytest.approx(ours.coef["body_mass"], rel=1e-3)
    assert fit.result.get_by_role("img").evaluate(INKED) > 10_000
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert reader.serious_findings("[data-r-cell=fit]") == []
    licence = page.request.get(fit.result.get_by_role("link").get_attribute("href")).text()
    assert "GNU GENERAL PUBLIC LICENSE" in licence and "r-wasm/webr/tree/v" in licence

    assert "body_mass" in anova.run()  # a later cell follows the edit, and says so
    expect(anova.result).to_contain_text("Your edits to earlier cells ran first")
    fit.write("fit <- lm(")
    assert "unexpected end of input" in anova.run()

    assert fit.run('message("a"); x <- log(-1); cat("b"); stop("c"); 1') == (
        "a\nWarning message:\nNaNs produced\nb\nError: c"
    )
    assert fit.run("for (i in 1:1e4) print(i); stop('late')").endswith("\nError: late")
    assert fit.result.bounding_box()["height"] < 800
    assert "only 12 plots" in fit.run("repeat plot(1)")
    assert fit.run("rm(list = ls()); c <- print <- stop; options(digits = 2); pi") == "[1] 3.1"
    assert fit.run("c(pi, nrow(penguins))") == "[1]   3.141593 342.000000"
    assert fit.run('nrow(read.csv("galton.csv"))') == "[1] 928"
    assert "no help pages" in fit.run("?lm")
    check_earlier_cells(page, base_url)

    fit.write("repeat print(1)")
    fit.button("run").tap()
    expect(fit.result).to_contain_text("left out", timeout=STARTING)
    fit.button("stop").tap()
    expect(fit.status).to_have_text("Stopped")
    fit.button("reset").tap()
    printed = anova.run()
    assert "flipper_length" in printed and "body_mass" not in printed


def check_earlier_cells(page, base_url):
    """One that lacks its package holds no other up, and leaves no older value in its place."""
    earlier = ["a <- 1; b <- 2; print('unseen'); plot(1)", "a <- MASS::rlm(); d <- a; b <- 3"]
    jobs = [{"code": code, "earlier": earlier} for code in ["b <- b + 1; b", "b", "d"]]
    jobs += [{"code": "b", "earlier": earlier[:1]}]
    reading = {"code": "b", "earlier": ["b <- readLines('자료')"]}
    jobs += [reading | {"files": {"자료": text}} for text in ("가\n", "나\n")]
    assert page.evaluate(RUN_JOBS, [base_url, jobs]) == [
        ["[1] 4"],
        ["[1] 3"],
        [
            "Error: object 'd' not found",
            "Error in loadNamespace(x): there is no package called 'MASS'",
        ],
        ["[1] 2"],
        ['[1] "가"'],
        ['[1] "나"'],
    ]
