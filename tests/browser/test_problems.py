"""A problem with fresh numbers, as a student works it."""

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import CHAPTER

PROBLEM = f"en/{CHAPTER}#pr-sums"
READ = {
    "1,200": [1200],
    "−0.5": [-0.5],
    " - .5 ": [-0.5],
    "3 / 4": [0.75],
    "¾": [0.75],
    "+2.": [2],
    "１２．５": [12.5],
    "1.5E-3": [0.0015],
    "(−2)": [-2],
    "35%": [35, 0.35],
    "ㅡ0.5": [-0.5],
    **{text: [1.78] for text in ["약 1.78", "=1.78", "≈ 1.78", "≒1.78"]},
    **{text: [] for text in ["0,5", "0,125", "1,20", "1 200", "1½", "3²", "1/0", "0x10", "1.2.3"]},
    **{text: [] for text in ["", ".", "-", "Infinity", "1e999", "cm"]},
    **{text: [9786] for text in ["9,786대", "약 9786 명", "9,786 won", "9786 days"]},
    **{text: [3.2] for text in ["3.2 cm", "3.2㎝", "3.2 m²", "3.2℃", "3.2 km/h", "3.2제곱미터"]},
    **{text: [12.5, 0.125] for text in ["12.5 %", "12.5%p", "12.5퍼센트", "12.5 percent"]},
    **{text: [] for text in ["3만", "3천 원", "2k", "2M", "2pi", "2e"]},
    **{text: [] for text in ["3제곱", "3분의 1", "1분 30초"]},
}
# What is typed; the answer, its digits and its slips; and the verdict.
JUDGED = [
    ("1.23", 1.2338, 2, [], "right"),
    ("1.2338", 1.2338, 2, [], "right"),
    ("1.2", 1.2, 2, [], "right"),
    ("1.24", 1.2338, 2, [], "near"),
    ("1.2", 1.2338, 2, [], "near"),
    ("-1.23", 1.2338, 2, [], "sign"),
    ("35.2", 0.3521, 3, [], "hundredfold"),
    ("35.2%", 0.3521, 3, [], "right"),
    ("0.352", 35.21, 1, [], "hundredfold"),
    ("9,786대", 9786.2, 0, [], "right"),
    ("9,876대", 9786.2, 0, [9876], "wrong [0]"),
    ("0", 0.02, 2, [], "wrong"),
    ("8", 8, 0, [9], "right"),
    ("8.3", 8, 0, [9], "wrong"),
    ("9", 8, 0, [10, 9], "wrong [1]"),
    ("9", 8, 0, [9, 9], "wrong [0, 1]"),
    ("2.5", 1.2338, 2, [2.5113], "wrong [0]"),
]


def marking(visit, function, cases):
    script = f"async (cases) => {{ const m = await import('../../../assets/marking.js'); return cases.map((c) => m.{function}(...c)) }}"  # noqa: E501
    return visit.page.evaluate(script, cases)


def test_numbers_are_read_as_people_type_them(turn_to):
    assert marking(turn_to(PROBLEM), "readNumber", [[text] for text in READ]) == [*READ.values()]


def test_verdicts(turn_to):
    results = marking(turn_to(PROBLEM), "judge", [list(case[:4]) for case in JUDGED])
    assert [" ".join(map(str, result.values())) for result in results] == [c[4] for c in JUDGED]


def open_problem(visit, **options):
    tab = visit(PROBLEM, **options)
    tab.page.wait_for_selector(".toolbar.progress")
    return tab, tab.page.locator("#pr-sums")


def answers(form):
    return [float(q.get_attribute("data-answer")) for q in form.locator(".question").all()]


def test_by_keyboard_alone(visit):
    tab, form = open_problem(visit, width=1280)
    keyboard, verdicts = tab.page.keyboard, form.locator(".verdict")
    form.get_by_role("textbox", name="Find the slope").focus()
    keyboard.type(f"{float(form.locator('[data-slip]').first.get_attribute('data-slip')):.3f}\n")
    expect(verdicts.first).to_contain_text("subtract")
    expect(verdicts.nth(1)).to_be_empty()
    for answer in (before := answers(form)):
        keyboard.press("Control+a")
        keyboard.type(f"{answer:.3f}".replace("-", "−"))
        keyboard.press("Tab")
    expect(verdicts).to_have_text(["✓ Right."] * 4)
    expect(form.locator(".toolbar")).to_contain_text("without the solution: 1")
    assert tab.serious_findings("#pr-sums") == []
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(form.locator(".problem-title")).to_be_focused()
    expect(verdicts).to_have_text([""] * 4)
    assert answers(form) != before
    assert not tab.fetched("pyodide")


def test_progress_survives_a_reload_and_a_language_switch_and_can_be_cleared(visit):
    tab, form = open_problem(visit)
    first = answers(form)
    form.locator(".fresh").tap()
    expect(form.locator(".problem-title")).to_be_focused()
    second = answers(form)
    form.locator("input").first.fill(f"{second[0]:.3f}")
    form.locator(".check").tap()
    for leave, verdict in [
        (tab.page.reload, "Right"),
        (tab.page.locator(".language").tap, "맞았다"),
    ]:
        leave()
        expect(form.locator(".verdict").first).to_contain_text(verdict)
        assert answers(form) == second != first
    tab.page.get_by_role("button", name="이 장의 기록 지우기").tap()
    expect(form.locator("input").first).to_have_value("")
    assert answers(form) == first
    assert tab.page.evaluate("Object.keys(localStorage).filter((k) => k.includes('problem'))") == []


@pytest.mark.slow
def test_answers_copied_from_the_solution_do_not_count(visit):
    _, form = open_problem(visit)
    form.locator("summary").tap()
    for box, answer in zip(form.locator("input").all(), answers(form), strict=True):
        box.fill(f"{answer:.3f}")
    form.locator(".check").tap()
    expect(form.locator(".right")).to_have_count(4)
    expect(form.locator(".toolbar [role=status]")).to_be_empty()


def test_a_click_on_an_option_lands_though_a_verdict_appears_above_it(visit):
    page = open_problem(visit, width=1280)[0].page
    form = page.locator("#pr-read-the-line")
    form.locator(".answer input").last.fill("7")
    form.get_by_role("radio").last.click(delay=50)
    expect(form.locator(".verdict").last).to_contain_text("however badly")
    expect(form.locator(".verdict").nth(2)).to_contain_text("Not right")


@pytest.mark.slow
def test_stored_progress_that_no_longer_fits_is_set_aside(visit):
    tab, form = open_problem(visit)
    key = "regnotes.problem.1/regression-notes/linear/least-squares#pr-sums"
    stale = '{"variant": 0, "answers": "1,2", "typed": ["5"], "solved": ["1,2"]}'
    for stored, count in [(stale, "Solved without the solution: 1"), ("{", ""), ("[]", "")]:
        tab.page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, stored])
        tab.page.reload()
        tab.page.wait_for_selector(".toolbar.progress")
        expect(form.locator(".toolbar [role=status]")).to_have_text(count)
        expect(form.locator("input").first).to_have_value("")
