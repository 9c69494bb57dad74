"""Search, through the box that a reader uses."""

import re
import unicodedata
from pathlib import Path

import pytest
from playwright.sync_api import expect

from regnotes_site.common.files import LANGUAGES, read_rows
from regnotes_site.common.ui_text import WORDS
from regnotes_site.pages.outline import address
from tests.browser.visiting import CHAPTER, language
from tests.paths import DOCS

LINKS = ".md-search-result__list .md-search-result__link"
STATUS = ".md-search-result__meta"
ASK = """async ([base, lang, queries]) => {
    const read = async (name) => (await fetch(`${base}search/${lang}${name}.json`)).json();
    const { searcher } = await import(`${base}assets/match.js`);
    const search = searcher(await read(""), await read(".text"));
    return queries.map(search).map(({ results, partial }) => ({
        partial,
        found: results.map(({ page, section }) => [page.slug, section.id]),
    }));
}"""


def cases(name, lang):
    """Each query, and the chapters or sections that answer it."""
    rows = [fields for _, fields in read_rows(Path(__file__).with_name(name))]
    return {query: answers.split() for each, query, answers in rows if each == lang}


@pytest.fixture
def ask(turn_to, base_url):
    """Many queries at once, without the box."""

    def answers(lang, queries):
        found = turn_to("").page.evaluate(ASK, [base_url, lang, list(queries)])
        return dict(zip(queries, found, strict=True))

    return answers


def is_right(answer, sections, within):
    if sections == ["-"]:  # the book lacks the topic
        return answer["partial"] or not answer["found"]
    return any("#".join(each) in sections for each in answer["found"][:within])


def search(page, query):
    """The addresses found, best first."""
    page.fill("input[name=query]", query)
    expect(page.locator(".md-search-result__list")).to_have_attribute("data-query", query.strip())
    return page.locator(LINKS).evaluate_all(
        "(links) => links.map((link) => link.pathname.replace('/notes/', '') + link.hash)"
    )


def slug(found):
    return found.split("/")[-2]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_cases(turn_to, lang):
    page, missed = turn_to(address("", lang), width=1280).page, {}
    for query, chapters in cases("search.tsv", lang).items():
        found = search(page, query)
        assert {language(each) for each in found} <= {lang}
        assert not re.search(r"\\[a-z]|[_^]\{|\$\$", page.inner_text(".md-search-result"))
        if not {slug(each) for each in found[:3] if "/" in each} & set(chapters):
            missed[query] = found[:3]
    assert missed == {}


@pytest.mark.parametrize(
    ("name", "floors"), [("tuning", (90, 95)), ("held_out", (86, 92)), ("independent", (67, 73))]
)
def test_learners_queries_find_their_sections(ask, name, floors):
    """The floors leave room for edits to the prose. `pytest -s` prints the rates."""
    first = three = total = 0
    for lang in LANGUAGES:
        wanted = cases(f"search_{name}.tsv", lang)
        total += len(wanted)
        for query, answer in ask(lang, wanted).items():
            first += 1 if is_right(answer, wanted[query], 1) else 0
            three += 1 if is_right(answer, wanted[query], 3) else 0
    print(f"{name}: first {first}, in the first three {three}, of {total}")
    assert first >= floors[0]
    assert three >= floors[1]


def test_exercises_come_first_only_when_asked_for(ask):
    practice = {"exercises", "practice"}
    for lang, topics, asking in [
        ("ko", ["분산분석", "오즈비", "다중공선성 진단"], ["연습문제", "오즈비 문제 풀이"]),
        ("en", ["anova", "leverage", "odds ratio"], ["practice problems anova", "ch 8 homework"]),
    ]:
        answers = ask(lang, topics + asking)
        assert [q for q, answer in answers.items() if answer["found"][0][1] in practice] == asking


def test_words_that_meet_by_chance_are_a_partial_match(ask):
    lacking = ["factor analysis", "difference in differences", "요인분석", "이동평균"]
    taught = ["lasso penalty", "residual variance", "잔차 분산"]
    for lang, queries in [("en", lacking[:2] + taught[:2]), ("ko", lacking[2:] + taught[2:])]:
        partial = {query: answer["partial"] for query, answer in ask(lang, queries).items()}
        assert partial == {query: query in lacking for query in queries}


def test_a_page_shows_each_section_that_fits(ask):
    found = ask("en", ["bootstrap interval"])["bootstrap interval"]["found"]
    assert 1 < [page for page, _ in found].count("bootstrap") < len(found)


def test_a_function_finds_its_entry(ask):
    wanted = {"predict()": "fit-predict", "rn.glm": "glm", "lm(y ~ x)": "lm", "anova()": "anova"}
    firsts = {query: answer["found"][0] for query, answer in ask("en", wanted).items()}
    assert firsts == {query: ["api", entry] for query, entry in wanted.items()}


def test_the_status_says_what_was_changed_or_left_out(turn_to):
    page, words = turn_to("en/", width=1280).page, WORDS["en"]
    assert search(page, "anvoa") == search(page, "anova")
    expect(page.locator(STATUS)).not_to_contain_text(words["search_corrected"].format(""))
    search(page, "anvoa")
    expect(page.locator(STATUS)).to_contain_text(words["search_corrected"].format("anova"))
    assert 0 < len(search(page, "quantile zzqxv regression residual")) <= 5
    expect(page.locator(STATUS)).to_have_text(words["search_partial"])
    expect(page.locator(LINKS).first).to_contain_text(words["search_missing"].format("zzqxv"))


def test_results_come_before_the_text_and_keep_the_focus_after_it(visit):
    page, held = visit("en/", width=1280).page, []
    page.route("**/en.text.json", lambda route: held.append(route))
    with page.expect_request("**/en.text.json"):
        page.fill("input[name=query]", "normal equations")
    first = page.locator(LINKS).first
    expect(first).to_have_attribute("href", re.compile("#normal-equations$"))
    page.keyboard.press("ArrowDown")
    held[0].continue_()
    expect(first.locator("p mark").first).to_be_visible()
    expect(first).to_be_focused()


def test_enter_opens_an_early_result(visit, base_url):
    page = visit("en/", width=1280).page
    page.evaluate("""() => {
        const real = fetch;
        fetch = (url) => (`${url}`.endsWith("text.json") ? new Promise(() => {}) : real(url));
    }""")
    page.fill("input[name=query]", "normal equations")
    expect(page.locator(LINKS).first).to_be_visible()
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{base_url}en/{CHAPTER}#normal-equations")


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.slow
def test_every_name_of_a_term_finds_its_chapter_first(ask, lang):
    rows = [fields for _, fields in read_rows(DOCS / "terms.tsv")]
    chapters = {}  # one name may belong to several terms
    for english, korean, variants, chapter in rows:
        for name in filter(None, [english, korean, korean + "에서는", *variants.split(",")]):
            chapters.setdefault(name, set()).add(chapter)
    queries = [name for name in chapters if "" not in chapters[name]]
    assert len(queries) > len(rows)
    firsts = {query: answer["found"][0][0] for query, answer in ask(lang, queries).items()}
    assert {query: hit for query, hit in firsts.items() if hit not in chapters[query]} == {}


def test_forms_of_one_query_find_the_same_section(turn_to):
    page = turn_to("", width=1280).page
    forms = [
        "정규방정식",
        "정규 방정식",
        "정규방정식에서는",
        "정규방정식이란 무엇인가?",
        "표준방정식을",
    ]
    forms += [
        unicodedata.normalize("NFD", "정규방정식"),
        "정규방정ㅅ",
        "정규방정시",
        "Normal Equations",
    ]
    assert {search(page, form)[0] for form in forms} == {CHAPTER + "#normal-equations"}


def test_odd_queries_are_only_text(turn_to):
    page = turn_to("en/", width=1280).page
    odd = ["<img src=x onerror=alert(1)>", "([*+\\", "__proto__", "😀", "ㅋㅋ", "a " * 500]
    for query in [*odd, "회귀" * 9 + "뷁뷁", "회귀" * 50, "anv'oa", "chapter 0"]:
        search(page, query)
        expect(page.locator(".md-search-result :is(img, script)")).to_have_count(0)
    assert search(page, "zzqxv") == search(page, "김치찌개") == []
    expect(page.locator(STATUS)).to_have_text(WORDS["en"]["search_none"])


def test_a_half_typed_syllable_keeps_the_results(visit):
    page = visit("", width=1280).page
    first = search(page, "최소제")[0]
    page.fill("input[name=query]", "최소")
    keyboard = page.context.new_cdp_session(page)
    for typed in ("제", "젝", "제고", "제곱"):
        keyboard.send(
            "Input.imeSetComposition", {"text": typed, "selectionStart": 1, "selectionEnd": 1}
        )
        expect(page.locator(".md-search-result__list")).to_have_attribute(
            "data-query", "최소" + typed
        )
        expect(page.locator(LINKS).first).to_have_attribute("href", re.compile(first))


def test_by_keyboard(visit, base_url):
    reader = visit("en/", width=1280, color_scheme="dark")
    page, links = reader.page, reader.page.locator(LINKS)
    assert not reader.fetched("/search/")
    page.keyboard.press("/")
    page.keyboard.type("normal equations")
    expect(page.locator(".md-search-result__list")).to_have_attribute(
        "data-query", "normal equations"
    )
    assert reader.fetched("/search/") == [f"{base_url}search/en{n}.json" for n in ("", ".text")]
    page.keyboard.press("ArrowDown")
    expect(links.first).to_be_focused()
    assert reader.serious_findings(".md-search") == []
    page.keyboard.press("Escape")
    expect(links.first).not_to_be_in_viewport()
    page.keyboard.press("/")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{base_url}en/{CHAPTER}#normal-equations")


def open_on_a_phone(page):
    page.tap(".md-header__button[for=__search]")
    expect(page.locator("input[name=query]")).to_be_focused()
    page.wait_for_selector("body[data-md-scrolllock]", state="attached")  # Material, after a delay


def expect_closed(page):
    expect(page.locator("#__search")).not_to_be_checked()
    page.wait_for_selector("body:not([data-md-scrolllock])", state="attached")
    assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [360, 360]


@pytest.mark.parametrize(
    ("start", "query"),
    [("linear/inference/", "예측구간"), (CHAPTER, "결정계수"), ("en/" + CHAPTER, "leverage")],
)
@pytest.mark.slow
def test_on_a_phone_a_result_lands_on_its_section(visit, base_url, start, query):
    reader = visit(start)
    page = reader.page
    open_on_a_phone(page)
    found = search(page, query)[0]
    expect(page.locator(f"{LINKS} mark").first).to_be_visible()
    assert reader.serious_findings(".md-search") == []
    page.locator(LINKS).first.tap()
    page.wait_for_url(base_url + found)
    expect_closed(page)
    assert 48 <= reader.top("#" + found.partition("#")[2]) < 100


@pytest.mark.slow
def test_on_a_phone_closing_the_box_leaves_the_page_as_it_was(visit):
    reader = visit("linear/inference/#summary")
    before = reader.top("#summary")
    open_on_a_phone(reader.page)
    reader.page.tap(".md-search__icon[for=__search]")
    expect_closed(reader.page)
    assert reader.top("#summary") == pytest.approx(before, abs=2)
