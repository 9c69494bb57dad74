"""NumPy cells. Python takes seconds to start, so each test does much with one start."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect

import regnotes as rn
from tests.browser.cells import STARTING, ReadersCell
from tests.browser.visiting import CHAPTER, PAGES

RUN_JOBS = """async ([base, jobs]) => {
    const { session } = await import(`${base}assets/run/python.js`);
    const outputs = [];
    for (const job of jobs) {
        let printed = "";
        const listener = (event, text) => event === "printed" && (printed += text);
        const { error } = await session.run(job, listener);
        outputs.push(printed + error);
    }
    return outputs;
}"""


@pytest.mark.slow
def test_integers_have_64_bits_as_in_the_build(visit, base_url, capsys):
    lines = Path(__file__).with_name("integers.txt").read_text("utf-8").splitlines()[1:]
    codes = [f"print(({line}))" for line in lines]
    codes.append("n = 0\nfor _ in range(3): n += pay > 0\nm = n\nn *= 2**30\nprint(repr(m))")
    jobs = [{"code": code, "inputs": json.dumps({"pay": [30000, 40000, 50000]})} for code in codes]
    ran = visit(CHAPTER).page.evaluate(RUN_JOBS, [base_url, jobs])
    assert ran[1] == "5000000000\n"
    for code, printed in zip(codes, ran, strict=True):
        exec(code, {"np": np, "pay": np.array([30000, 40000, 50000])})
        assert printed == capsys.readouterr().out, code


@pytest.mark.slow
def test_every_cell_prints_what_the_build_printed(visit, site, base_url):
    jobs, built = [], {}
    for address in PAGES:
        if any((site / address).glob("*.inputs.json")):
            html = (site / address / "index.html").read_text("utf-8")
            cells = SoupStrainer(attrs={"data-run": "python"})
            for cell in BeautifulSoup(html, "html.parser", parse_only=cells).select("[data-run]"):
                inputs = (site / address / cell["data-inputs"]).read_text("utf-8")
                jobs.append({"code": cell.code.text, "inputs": inputs})
                built[address + cell["data-cell"]] = cell.samp.text
    assert len(built) > len(PAGES) / 2
    ran = visit("").page.evaluate(RUN_JOBS, [base_url, jobs])
    assert {cell: text.strip("\n") for cell, text in zip(built, ran, strict=True)} == built


@pytest.mark.slow
def test_a_reader_edits_runs_stops_and_resets(visit):
    reader = visit("en/" + CHAPTER)
    page, cell = reader.page, ReadersCell(reader.page, "by-hand")
    run, recorded = cell.run, cell.box.locator("samp").text_content()

    cell.write("x[:] = 0\nprint(len(y), '한글', x.sum())")
    assert not reader.fetched("pyodide")
    cell.watch_status()
    cell.button("run").dblclick()  # the second click must not find Stop
    cell.wait()
    expect(cell.result).to_have_text("365 한글 0.0")
    assert len(set(re.findall(r"[\d.]+ / [\d.]+ MB", " ".join(page.evaluate("statuses"))))) > 2
    assert run("print(x.sum() > 0, end='')") == "True"  # each run starts afresh

    bike = rn.data.load("bike_daily").select_dtypes("number")
    assert run("x.mean()") == str(bike["temperature"].to_numpy().mean())
    assert run("y[:2]") == repr(bike["rentals"].to_numpy()[:2])
    cell.box.locator(".names summary").tap()
    for name in bike:
        expect(cell.box.locator(".names p")).to_contain_text(name, use_inner_text=True)
    assert run(f"[c.max().item() for c in ({', '.join(bike)})]") == str(
        [bike[name].max().item() for name in bike]
    )
    assert re.search("NameError.*\nThis cell is given: np, x, y, .*humidity", run("humid"))

    markup = "<script>alert(1)</script><img src=x>"
    assert run(f"print({markup!r})") == markup
    traceback = run("print('before')\n1 / 0")
    assert re.match(r'(?s)before\nTraceback.*"cell", line 2.*1 / 0.*ZeroDivisionError', traceback)
    assert traceback.count("File") == 1
    assert run("np.dot([1], [1, 2])").count("File") == 1
    assert run("pass\nnp.mean([])").startswith("cell:2: RuntimeWarning: Mean of empty slice")
    assert "SyntaxError" in run("print(")
    assert "No module named 'pandas'" in run("import pandas")
    assert "EOFError" in run("input()")

    assert len(run("for i in range(10**4): print(i)\n1 / 0")) < 21_000
    expect(cell.result.locator(".error")).to_contain_text("ZeroDivisionError")
    assert cell.result.bounding_box()["height"] < 800  # so the error is within a screen
    assert reader.serious_findings("[data-cell=by-hand]") == []

    assert run("np.mean = None") == ""
    assert "TypeError" in run("np.mean(x)")
    cell.button("reset").tap()
    expect(cell.box.locator("samp")).to_have_text(recorded)
    assert run("np.mean([1, 2])") == "1.5"

    cell.write("while True: print('looping')")
    page.keyboard.press("Control+Enter")
    expect(cell.result).to_contain_text("left out", timeout=STARTING)
    assert cell.box.bounding_box()["height"] < 900
    cell.button("stop").tap()
    expect(cell.status).to_have_text("Stopped")


def test_a_failed_download_says_so_and_keeps_the_output(visit):
    reader = visit("en/" + CHAPTER)
    reader.page.context.route(re.compile(r"/pyodide/|\.gzip$"), lambda route: route.abort())
    for name, language in [("by-hand", "python"), ("fit", "r")]:
        cell = ReadersCell(reader.page, name, language)
        cell.run()
        expect(cell.status).to_have_text("The download failed. Try again.")
        expect(cell.box.locator("samp")).to_be_visible()
    reader.faults[:] = [fault for fault in reader.faults if "ERR_FAILED" not in fault]
