"""Every R cell with a Run button gives, in the browser, what the book recorded from R itself."""

import re

import pytest

from regnotes_site.examples.r_scripts import read_record
from regnotes_site.outputs.r_needs import BASE_FUNCTIONS, BASE_PACKAGES
from tests.paths import DOCS, by_folder

NUMBER = re.compile(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]\d+)?")
# What depends on R's version: the quartiles in a glm's summary, and the wording of a warning
# or of a byte that is not text.
BY_VERSION = re.compile(
    r"(?s:Deviance Residuals:.*?(?=Coefficients:))|Warning message:\n.*|<[0-9a-f]{2}>"
)
RUN_EVERY_CELL = """async (base) => {
    const { cellOf } = await import(`${base}assets/run/page.js`);
    const outcomes = {};
    for (const element of document.querySelectorAll("[data-r-cell]")) {
        const { state, error, output, plots } = await cellOf(element, "").run();
        outcomes[element.dataset.rCell] = { state, error, output, plots: plots?.length };
    }
    return outcomes;
}"""
RUN = """async ([base, job]) => {
    const { session } = await import(`${base}assets/run/r.js`);
    let printed = "";
    const listener = (event, text) => event === "printed" && (printed += text);
    const { error } = await session.run(job, listener);
    return error ?? printed;
}"""


def last_digit(number):
    digits, _, exponent = number.partition("e")
    return 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))


def differences(printed, recorded):
    """A count has to be the same. A decimal may round the other way, and noise about 0 is 0."""
    ours, theirs = (NUMBER.findall(BY_VERSION.sub("", text)) for text in (printed, recorded))
    if len(ours) != len(theirs):
        return [(printed, recorded)]
    return [
        (a, b)
        for a, b in zip(ours, theirs, strict=True)
        if abs(float(a) - float(b))
        > (0 if b.lstrip("-").isdigit() else 1.01 * last_digit(b)) + 1e-10
    ]


def test_a_difference_is_noticed():
    assert differences("0.51 3 1e-16", "0.52 3 -2e-15") == []
    assert differences("0.50 4 -1.0", "0.52 3 1.0") == [
        ("0.50", "0.52"),
        ("4", "3"),
        ("-1.0", "1.0"),
    ]
    assert differences("1", "1 2")


@pytest.mark.parametrize("script", sorted(DOCS.rglob("example.R")), ids=by_folder)
def test_each_cell_gives_its_record(visit, base_url, script):
    page = visit(f"en/{script.parent.relative_to(DOCS).as_posix()}/", width=1280).page
    outcomes, record = page.evaluate(RUN_EVERY_CELL, base_url), read_record(script)
    needing = page.locator(".tabbed-block .needs").count()
    assert page.locator("[data-r-cell]").count() + needing == page.locator(".tabbed-set").count()
    faults = {}
    for name, outcome in outcomes.items():
        recorded = record["cells"][name]
        if outcome["state"] != "finished" or outcome["error"]:
            faults[name] = outcome
        elif bool(outcome["plots"]) != bool(recorded["plot"]):
            faults[name] = "only one of the two drew"
        elif wrong := differences(outcome["output"], "\n".join(recorded["output"])):
            faults[name] = wrong
    assert faults == {}


def test_the_build_knows_the_functions_of_base_r(visit, base_url):
    """After an upgrade of webR, add to the file the names that this prints."""
    page, known = visit("").page, BASE_FUNCTIONS.read_text(encoding="utf-8")
    code = f"""
        exported <- unlist(lapply(c{tuple(BASE_PACKAGES - {"datasets"})}, getNamespaceExports))
        plain <- grep("^[A-Za-z][A-Za-z0-9_.]*$", exported, value = TRUE)
        cat("missing:", setdiff(plain, scan("known", "", quiet = TRUE)))"""
    job = {"code": code, "files": {"known": known}}
    assert page.evaluate(RUN, [base_url, job]).split() == ["missing:"]
