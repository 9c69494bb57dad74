"""With one start of R. tests/release/test_try_it_files.py tries many more files."""

import unicodedata

import numpy as np
import pytest
from playwright.sync_api import expect

import regnotes as rn
from regnotes.design import event
from regnotes.inputs.columns import from_labels
from tests.browser.trying import TryIt, clean_table, estimates, saved

MARKUP = '<img src=x onerror="alert(1)">\\`'
# R's runtime opens a database, which has to stay empty.
STORED = """async () => {
    const done = (call) => new Promise((resolve) => (call.onsuccess = () => resolve(call.result)));
    let records = 0;
    for (const { name } of await indexedDB.databases()) {
        const database = await done(indexedDB.open(name));
        for (const store of database.objectStoreNames)
            records += await done(database.transaction(store).objectStore(store).count());
    }
    const kept = [{ ...localStorage }, { ...sessionStorage }, document.cookie, location.href];
    return [records, await caches.keys(), ...kept];
}"""


def messy_file(table):
    rows = [["번호", "혈압(mmHg) ", "걸음 수", MARKUP, "집단", "검사", "", ""]]
    for i, row in enumerate(table.itertuples()):
        steps = {3: "모름", 4: ""}.get(i, f"{row.steps:,}")
        group = {"가": "가", "나": "나" + " " * (i % 2), "똠": f"똠{MARKUP}"}[row.group]
        rows.append([i + 1, row.y, steps, f"{row.weight}kg", group, 2 - row.sick, "", ""])
    return saved([*rows, [""] * 8, [""] * 8], "cp949")


@pytest.mark.slow
def test_a_messy_file_is_mended_fitted_and_kept_private(visit, needs_r, tmp_path):
    reader = visit("labs/try-it/")
    page, table, requests = TryIt(reader.page), clean_table(), []
    reader.page.wait_for_load_state("networkidle")
    assert [url.rpartition("/")[2] for url in reader.fetched("assets/try-it/")] == ["start.js"]
    assert not reader.fetched("webr") + reader.fetched("assets/run/")
    reader.page.context.on("request", lambda request: requests.append(request))
    reader.page.on("websocket", lambda socket: reader.faults.append(socket.url))
    before = reader.page.evaluate(STORED)

    assert "CP949" in page.open(messy_file(table), '검진 "1" <b>\'.csv')
    weight = "img_src_x_onerror_alert_1"
    assert page.names == ["번호", "혈압_mmHg", "걸음_수", weight, "집단", "검사"]
    page.choose("혈압_mmHg", "번호", "걸음_수", weight, "집단")
    assert page.fit() is None
    expect(page.open_points).to_have_count(4)
    expect(page.open_points.first).to_be_focused()
    reader.page.keyboard.press("Tab")
    reader.page.keyboard.press("Tab")
    reader.page.keyboard.press("Enter")  # leaves out the ID
    for _ in range(2):  # the focus moves on to the next question, and stays in it when answered
        reader.page.keyboard.press("Tab")
        reader.page.keyboard.press("Space")
    expect(page.open_points).to_have_count(1)
    assert reader.serious_findings(".try-it") == []
    page.answer("alike:집단", "merge")

    fit = rn.lm("y ~ steps + weight + group", table.drop([3, 4]))
    assert estimates(page.fit()) == pytest.approx(list(fit.coef), rel=1e-3)
    expect(page.results.locator("canvas")).to_have_count(4)
    expect(page.results.locator(".rows")).to_contain_text("60개 가운데 58개")
    expect(page.results.locator(".rows li").first).to_have_text(
        "걸음_수: 결측 2개(빈칸 또는 NA, “모름”). 파일의 행 번호: 5, 6"
    )
    for script in ("analysis.R", "analysis.py"):
        assert page.on_a_desktop(script, tmp_path) == pytest.approx([58, *fit.coef], rel=1e-9)
    assert reader.serious_findings(".try-it") == []
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.box.locator("img, b")).to_have_count(0)

    page.choose("검사", weight)
    assert page.fit() is None
    expect(page.open_points).to_contain_text("어느 쪽이 사건인지 알 수 없다")
    page.answer("event:검사", "1")
    fit = rn.glm("sick ~ weight", table, family="binomial")
    output = page.fit()
    assert estimates(output) == pytest.approx(list(fit.coef), rel=1e-3)
    ratios = [float(number) for number in output.split()[-3:]]
    assert ratios == pytest.approx(list(fit.odds_ratios().iloc[1]), rel=1e-3)

    # R fits this without a warning, though all of one group have the same outcome.
    rows = [
        ["y", "g"],
        *[["yes", "a"], ["no", "a"], ["no", unicodedata.normalize("NFD", "나")]] * 5,
    ]
    page.open(saved(rows))
    page.choose("y", "g")
    assert page.fit() is None
    expect(page.open_points).to_contain_text("준완전분리")

    # Every request is for a file of the site, by its plain address.
    web = [request for request in requests if not request.url.startswith("blob:")]
    assert len(web) > 10
    for request in web:
        assert request.method in ("GET", "HEAD")
        assert request.post_data_buffer is None
        assert request.url.startswith(f"{reader.base_url}assets/")
        assert "?" not in request.url
    assert reader.page.evaluate(STORED) == before


def test_a_file_that_cannot_be_used_is_refused_before_r_loads(visit):
    reader = visit("en/labs/try-it/")
    page = TryIt(reader.page)
    for content, words in [
        (b"PK\x03\x04...", "Save As"),
        (b"\x89PNG\r\n\x1a\n\0\0", "cannot be read as text"),
        (b"", "no rows"),
        (b"x\n1\n2\n", "only one column"),
        (b'a,b\n"x, y",1\n5\'10",2\n', "quote in row 3"),
        (b"a,b\n" + b"1,2\n" * 100_001, "too large"),
        (b"a," * 1000 + b"a\n", "too large"),
    ]:
        assert words in page.open(content)
    assert not reader.fetched("webr")


def test_the_event_is_the_one_that_the_package_takes(turn_to, base_url):
    sure = [[yes, "no"] for yes in event.YES.split()] + [["yes", no] for no in event.NO.split()]
    sure += [
        ["가입", "미가입"],
        ["Smoker", "non-smoker"],
        ["1. 예", "2. 아니오"],
        ["TRUE", "FALSE"],
    ]
    doubtful = [["1", "2"], ["이상", "정상"], ["남", "여"], ["M", "F"], ["died", "survived"]]
    found = turn_to("labs/try-it/").page.evaluate(
        """async ([base, pairs]) => {
            const { yesOf } = await import(`${base}assets/try-it/labels.js`);
            const words = JSON.parse(document.querySelector(".try-it").dataset.yesNo);
            return pairs.map((pair) => yesOf(pair, words) ?? null);
        }""",
        [base_url, sure + doubtful],
    )
    factors = (from_labels(np.arange(2), pair, pair, "alphabetical") for pair in sure)
    assert found == [event.event_last(f, "y", None)[1] for f in factors] + [None] * len(doubtful)
