"""The homework command, and the class lists that teachers bring."""

import csv
import re
import subprocess
import sys
import unicodedata

import pandas as pd
import pytest
from pypdf import PdfReader

from regnotes_site.build import Site, read_sources
from regnotes_site.common.files import BookError
from regnotes_site.examples.variants import ON_THE_SITE
from regnotes_site.homework.__main__ import arguments, main
from regnotes_site.homework.roster import Student, read_class
from regnotes_site.homework.sheets import choose, fill_sheets
from regnotes_site.plugin import load_settings
from tests.small_book import GENERATOR

CLASS = "학번,이름\r\n007,김철수\r\n008,이영희\r\n"
STUDENTS = [Student(1, "김철수", "007"), Student(2, "이영희", "008")]
ODD_NAMES = ['=HYPERLINK("x")', "<b>$x$</b> {{ 7*7 }}", "../../up", "김철수", "김철수"]


@pytest.mark.parametrize(
    "saved",
    [
        CLASS.encode(),
        CLASS.encode("utf-8-sig"),
        CLASS.encode("cp949"),
        CLASS.replace(",", "\t").encode("utf-16"),
        CLASS.replace(",", ";").replace("\r\n", "\r").encode(),
        unicodedata.normalize("NFD", CLASS).encode(),
        "명단,,\n,,\n성 명,학과,학번\n 김철수 ,통계,007\n이영희,,008\n,,\n".encode(),
        "Last name,First name,ID number\n김,철수,007\n이,영희,008".encode(),
    ],
)
def test_a_class_list_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "class.csv").write_bytes(saved)
    assert read_class(tmp_path / "class.csv") == STUDENTS


def test_a_workbook_and_a_bare_column_of_names(tmp_path):
    table = pd.DataFrame({"Student ID": [20270001, "007"], "Name": ["Lee, Ann", "NA"]})
    table.to_excel(tmp_path / "class.xlsx", index=False)
    found = [(student.id, student.name) for student in read_class(tmp_path / "class.xlsx")]
    assert found == [("20270001", "Lee, Ann"), ("007", "NA")]
    (tmp_path / "names.csv").write_text('김철수\n"Lee, Ann"\n', encoding="utf-8")
    assert read_class(tmp_path / "names.csv") == [Student(1, "김철수"), Student(2, "Lee, Ann")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.csv", "", "lists 0 students"),
        ("c.csv", "name\n" + "Ann\n" * 501, "lists 501 students"),
        ("c.csv", "name\n" + "Ann\n" * 1000, "has 1,001 rows"),
        ("c.csv", "Ann,010-0000-0000\n", "head the column of names"),
        ("c.csv", 'name\n"Ann\nBob\n', "cannot be read as a table"),
        ("c.csv", "name,year\n,3\n", "c.csv:2: this row has neither"),
        ("c.csv", "수강생\n번호,이름\n1,Ann\n", "c.csv:2: this is a second row of headings"),
        ("c.xlsx", "name\nAnn\n", "cannot be read as a table"),
        ("c.xls", "name\nAnn\n", "save the class list as CSV"),
    ],
)
def test_a_bad_class_list_is_refused_with_its_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(BookError, match=message):
        read_class(tmp_path / name)


def read(tmp_path, text):
    (tmp_path / "c.csv").write_text(text, encoding="utf-8")
    return read_class(tmp_path / "c.csv")


NOTES = (
    "총 40명|총40명|합계|합 계|계|계: 40|소계 20|통계학과 소계|총 인 원|수강인원: 40|총 40건|"
    "이상 40명|남 21명 / 여 19명|평균|- 이하 여백 -|※ 휴학생 제외|출력일: 2027-03-02|"
    "담당교수 홍길동 (인)|2027학년도 1학기 회귀분석 수강생 명단|출 석 부|Total: 40|TOTAL|"
    "Grand total|40 students|Count: 40|Points Possible|Overall average|Page 1 of 2|"
    "STAT 301 class list|-----"
)


@pytest.mark.parametrize("note", NOTES.split("|"))
def test_a_title_or_a_total_is_left_out_with_a_notice_wherever_it_stands(tmp_path, capsys, note):
    table = "번호,학번,이름\n{}1,007,김철수\n{}2,008,이영희\n{}"
    for row in (f",,{note}\n", f",{note},\n", f"{note},,\n"):
        assert read(tmp_path, row + table.format(row, row, row)) == STUDENTS
        assert capsys.readouterr().out.count(f"left out: '{note}'") == 4
    for heading in ("", "이름\n"):
        found = read(tmp_path, f"{note}\n{heading}김철수\n이영희\n{note}\n")
        assert found == [Student(1, "김철수"), Student(2, "이영희")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (CLASS, []),
        (CLASS + "합계,2", [4]),
        (CLASS + "2,합계", [4]),
        (CLASS + "2027-03-02,출력일", [4]),
        ("수강생\n담당,성명,홍길동\n" + CLASS, [1, 2]),
        ("학번,이름\n007,김철수\n\n학번,이름\n008,이영희", [4]),
        ("No,학번,이름,역할,비고\n1,007,김철수,학생,총 2명\n2,008,이영희,학생,\n계,,2,,", [4]),
    ],
)
def test_a_total_in_two_cells_and_repeated_headings_are_left_out(tmp_path, capsys, text, lines):
    assert read(tmp_path, text) == STUDENTS
    assert [int(n) for n in re.findall(r"c\.csv:(\d+): not a", capsys.readouterr().out)] == lines


def test_a_workbooks_title_and_total_are_left_out(tmp_path):
    rows = [line.split(",") for line in f"회귀분석 01분반,\n,\n{CLASS},\n합계,2".splitlines()]
    pd.DataFrame(rows).to_excel(tmp_path / "c.xlsx", index=False, header=False)
    assert read_class(tmp_path / "c.xlsx") == STUDENTS


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("회귀분석\n김철수\n이영희", 1),
        ("Spring 2027\nAnn\nBob", 1),
        ("Biometry\n\nAnn\nBob", 1),
        ("김철수\n이영희\n이상", 3),
        ("김철수\n이영희\n2", 3),
        ("김철수\n이영희\n청강: 박민수", 3),
        (CLASS + ",Checked by the office", 4),
        (CLASS + "확인,", 4),
        (CLASS + "2,", 4),
    ],
)
def test_a_row_that_may_or_may_not_be_a_student_is_an_error(tmp_path, text, line):
    with pytest.raises(BookError, match=f"c.csv:{line}: is '.*' a student"):
        read(tmp_path, text)


def test_a_name_that_resembles_a_note_is_a_student(tmp_path, capsys):
    names = ["김총명", "이상명", "계은숙", "명지수", "황인원", "강의찬", "김 계 원", "김철수2"]
    names += ["김철수(통계학과)", "응우옌 티 흐엉", "Larry Page", "Sum Lee", "Student 1"]
    names += ODD_NAMES
    assert [student.name for student in read(tmp_path, "\n".join(names))] == names
    more = read(tmp_path, CLASS + "009,이상\n20270010,Sum\n20270011,\n,박민수")[2:]
    assert [student.name for student in more] == ["이상", "Sum", "", "박민수"]
    for text in ("학번\n1\n2", "20270001\n2027-12345", "Ann\n\nBob\n", "id,name\nann,A\nbob2,B"):
        assert len(read(tmp_path, text)) == 2
    assert capsys.readouterr().out == ""


@pytest.fixture
def notes(book, monkeypatch):
    book.add_problem()
    monkeypatch.chdir(book.root)
    return book


def keys(students, secret=("seed", "")):
    settings, _ = load_settings()
    pages = [source for source in read_sources(settings, Site()) if source.lang == "en"]
    sheets = fill_sheets(choose(pages, ["1"]), students, secret, pages, settings)
    return [sheet[0].problem.questions[0].key for sheet in sheets]


def test_numbers_follow_the_student_the_seed_and_the_assignment(notes):
    ours = keys(STUDENTS)
    assert keys([Student(1, "늦은 학생", "001"), *STUDENTS])[1:] == ours
    assert not {*ours} & {*keys(STUDENTS, ("other", "")), *keys(STUDENTS, ("seed", "Midterm"))}


def test_problems_keep_the_order_asked_for_and_their_file_runs_once(notes, capsys):
    notes.add_problem(generator='print("loaded")\n' + GENERATOR + "\nagain = ratio\n")
    for lang in ("en", "ko"):
        path = notes.chapter / f"problems.{lang}.md"
        text = path.read_text(encoding="utf-8")
        path.write_text(text + "\n" + text.replace("{#ratio}", "{#again}"), encoding="utf-8")
    settings, _ = load_settings()
    pages = [source for source in read_sources(settings, Site()) if source.lang == "en"]
    sheets = fill_sheets(choose(pages, ["1.2", "1.1"]), STUDENTS, ["seed"], pages, settings)
    order = [[each.problem.mark.id for each in sheet] for sheet in sheets]
    assert order == [["pr-again", "pr-ratio"]] * 2
    assert capsys.readouterr().out == "loaded\n"


def test_no_sheet_has_the_answers_of_the_site_or_of_another(notes):
    few = re.sub("top, bottom = .*", "top, bottom = int(rng.integers(3, 33)), 1", GENERATOR)
    notes.add_problem(generator=few)
    assert notes.problems() == ""
    published = (notes.site / "lines/pr-ratio.json").read_text(encoding="utf-8")
    sheets = keys([Student(number) for number in range(30 - ON_THE_SITE)])
    assert len(set(sheets)) == len(sheets)
    assert not [key for key in sheets if f'"{float(key)}"' in published]
    assert all(f'"{n}.0"' in published for n in range(3, 33) if f"{n}.00" not in sheets)
    with pytest.raises(BookError, match="those of an earlier variant"):
        keys([Student(number) for number in range(11)])


def test_a_generator_finds_the_files_beside_it_as_in_a_build(notes):
    beside = "from sizes import MOST\nimport pandas as pd\n" + GENERATOR
    rows = 'top, bottom = int(rng.integers(1, MOST)), len(pd.read_csv("points.csv"))'
    notes.add_problem(generator=re.sub("top, bottom = .*", rows, beside))
    for most in (100, 1_000_000):  # as if two chapters each had a module of this name
        notes.write("docs/lines/sizes.py", f"MOST = {most}")
        largest = max(map(float, keys(STUDENTS)))
        assert most / 1000 < largest < most / 4
    assert not list(notes.chapter.rglob("*.pyc"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("2 --seed s --count 1", "unknown chapter or problem '2'.*problems: 1"),
        ("1-9 --seed s --count 1", "unknown chapter or problem '1-9'"),
        ("line --seed s --count 1", "did you mean 'lines'"),
        ("1 --seed= --count 1", "the seed is empty"),
        ("1 --seed s --count 0", "from 1 to 500"),
        ("1 --seed s --class none.csv", "no such file"),
        ("1 --seed s --count 1 --out docs/keys", "would be published"),
        ("1 --seed s --count 1 --out site/keys", "would be published"),
        ("1 --seed s --count 1 --out .", "not empty"),
    ],
)
def test_a_bad_command_writes_nothing(notes, words, message):
    before = sorted(notes.root.rglob("*"))
    with pytest.raises((BookError, ValueError), match=message):
        main(arguments().parse_args(words.split()))
    assert sorted(notes.root.rglob("*")) == before


@pytest.mark.slow
def test_sheets_keys_and_answers(notes, chromium, no_korean_font):
    with (notes.root / "class.csv").open("w", encoding="cp949", newline="") as file:
        csv.writer(file).writerows([["이름"], *([name] for name in ODD_NAMES)])
    command = [sys.executable, "-m", "regnotes_site.homework", "lines", "--class", "class.csv"]
    for _ in range(2):
        subprocess.run([*command, "--seed", "a secret phrase"], check=True)
    first, second = (notes.root / "homework" / name for name in ("lines-ko", "lines-ko-2"))
    files = sorted(path.relative_to(first) for path in first.rglob("*") if path.is_file())
    assert [f for f in files if (first / f).read_bytes() != (second / f).read_bytes()] == []

    with (first / "keys/answers.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[2] for row in rows] == ["'" + ODD_NAMES[0], *ODD_NAMES[1:]]
    for row, name, path in zip(rows, ODD_NAMES, sorted(first.glob("sheets/*")), strict=True):
        assert re.fullmatch(r"00\d[\w-]+\.pdf", path.name)
        sheet, key = (
            "".join(PdfReader(pdf).pages[0].extract_text().split()).replace("−", "-")
            for pdf in (path, first / "keys" / path.name)
        )
        assert name.replace(" ", "") in sheet and name.replace(" ", "") in key
        top, bottom = re.search(r"𝑦=(-?[\d,]+)", sheet)[1], re.search(r"and(\d+)", sheet)[1]
        assert row[3] == f"{int(top.replace(',', '')) / int(bottom):.2f}"
        assert row[3] in key and "Worked" in key
        assert row[3] not in sheet and "Worked" not in sheet and "secret" not in sheet
    assert len(PdfReader(first / "all-sheets.pdf").pages) == len(ODD_NAMES)
    assert notes.problems() == ""
    assert not list(notes.site.rglob("*.pdf"))
