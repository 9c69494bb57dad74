"""The words that the build itself writes into a page."""

_WORDS = {
    "chapter": ("{}장", "Chapter\u00a0{}"),
    "equation": ("식\u00a0({})", "equation\u00a0({})"),
    "figure": ("그림\u00a0{}", "Figure\u00a0{}"),
    "table": ("표\u00a0{}", "Table\u00a0{}"),
    "exercise": ("연습문제\u00a0{}", "Exercise\u00a0{}"),
    "drill": ("기본 연습", "Drill"),
    "derivation": ("유도", "Derivation"),
    "analysis": ("자료 분석", "Data analysis"),
    "level1": ("난이도 하", "easy"),
    "level2": ("난이도 중", "medium"),
    "level3": ("난이도 상", "hard"),
    "problem": ("문제\u00a0{}", "Problem\u00a0{}"),
    "digits0": ("정수로", "a whole number"),
    **{
        f"digits{n}": (f"소수 {ordinal}째 자리까지", f"{n} decimal{'s' if n > 1 else ''}")
        for n, ordinal in enumerate(["첫", "둘", "셋", "넷", "다섯", "여섯"], 1)
    },
    "check": ("채점", "Check"),
    "fresh": ("다른 숫자로", "New numbers"),
    "right": ("맞았다.", "Right."),
    "wrong": ("틀렸다.", "Not right."),
    "near": (
        "거의 맞았다. 계산 도중에는 반올림하지 말고, 요구한 자리까지 답하라.",
        "Close. Round only at the end, and give as many decimals as asked.",
    ),
    "sign": ("틀렸다. 부호를 확인하라.", "Not right. Check the sign."),
    "hundredfold": (
        "틀렸다. 비율과 퍼센트를 혼동하지 않았는지 확인하라.",
        "Not right. Did you mix up a proportion and a percentage?",
    ),
    "blank": ("아직 답하지 않았다.", "Not answered yet."),
    "not_a_number": (
        "수로 읽을 수 없다. 단위 없이 1,200이나 −0.5, 3/4처럼 수만 적어라.",
        "Write the number alone, with no unit, like 1,200 or −0.5 or 3/4.",
    ),
    "solved": ("풀이를 보지 않고 맞힌 횟수: {}", "Solved without the solution: {}"),
    "clear_page": ("이 장의 기록 지우기", "Clear this chapter's progress"),
    "clear_book": ("책 전체의 기록 지우기", "Clear the whole book's"),
    "clear_sure": ("모든 장의 답과 기록을 지울까?", "Clear your answers in every chapter?"),
    "cleared": ("기록을 지웠다.", "Progress cleared."),
    "practice": (
        "답을 적으면 바로 채점한다. 반올림은 마지막 답에서만 한다. 기록은 이 브라우저에만 남는다.",
        "Type an answer and it is marked at once. Round only at the end. "
        "Your progress stays in this browser.",
    ),
    "homework": ("과제", "Homework"),
    "key": ("정답과 풀이", "Key"),
    "sheet_number": ("문제지 번호", "Sheet"),
    "student_id": ("학번", "Student ID"),
    "name": ("이름", "Name"),
    "in_book": ("교재의 문제 {}", "Problem {} in the book"),
    "sheet_advice": (
        "문제지마다 숫자가 다르다. 풀이 과정을 쓰고 답은 칸에 적어라. "
        "반올림은 마지막 답에서만 한다.",
        "Each sheet has its own numbers. Show your work, and write each answer in its box. "
        "Round only at the end.",
    ),
    "solution": ("풀이", "Solution"),
    "mistake": ("흔한 실수", "Common mistake"),
    "link": ("이곳으로 가는 링크", "Link to this place"),
    "copied": ("링크를 복사했다", "Link copied"),
    "svg": ("SVG로 내려받기", "Download as SVG"),
    "play": ("직접 움직여 보기", "Make it move"),
    "run": ("실행", "Run"),
    "edit": ("고치기", "Edit"),
    "runs_here": ("바로 실행", "runs here"),
    "r_size": ("처음 실행할 때 R을 내려받는다({} MB).", "The first run downloads R ({} MB)."),
    "r_needs": (
        "추가 패키지({})가 필요해서 여기서는 실행할 수 없다. 내 컴퓨터의 R에서 실행한다.",
        "This cannot run in the page, which has no add-on packages: it needs {}. Use your own R.",
    ),
    "names": ("이 셀에서 쓸 수 있는 이름", "Names that this cell has"),
    "rows": ("{} 자료({}행)", "{} data, {} rows"),
    "colab": ("Colab에서 열기", "Open in Colab"),
    "failed": ("내려받지 못했다. 다시 눌러 보라.", "The download failed. Try again."),
    "output": ("출력", "Output"),
    "r_data": ("R의 작업 폴더에 저장할 자료:", "Save in R's working directory:"),
    "r_plot": ("R이 그린 그림", "The plot that R draws"),
    "r_stale": (
        "이 출력은 지금의 코드와 맞지 않는다. make record로 다시 기록하라.",
        "This output is out of date. Record it again with make record.",
    ),
    "download": ("내려받기:", "Download:"),
    "ipynb": ("노트북", "notebook"),
    "py": ("파이썬 코드", "Python"),
    "R": ("R 코드", "R"),
    "pdf": ("책 전체 PDF", "the book as PDF"),
    "install": (
        "이 코드에는 `regnotes` 패키지가 필요하다. PyPI에는 없으므로 `pip install {}` 명령으로 "
        "설치한다(노트북의 셀에서는 `pip` 대신 `%pip`).",
        "This code needs the package `regnotes`, which is not on PyPI. Install it with "
        "`pip install {}` (in a notebook's cell, `%pip` for `pip`).",
    ),
    "installs": (
        "아래의 첫 셀은 이 책을 계산한 `regnotes` 패키지를 설치한다.",
        "The first cell installs `regnotes`, the package that computed this book.",
    ),
    "install_file": (
        "이 코드에는 `regnotes` 패키지가 필요하다. PyPI에는 없으므로 웹 페이지 맨 아래에서 "
        "`{0}` 파일을 내려받아 `pip install {0}` 명령으로 설치한다"
        "(노트북의 셀에서는 `pip` 대신 `%pip`).",
        "This code needs the package `regnotes`, which is not on PyPI. Download `{0}` from the "
        "foot of the web page, and run `pip install {0}` (in a notebook's cell, `%pip` for `pip`).",
    ),
    "save_beside": ("같은 폴더에 있어야 하는 파일: {}", "It also needs, in the same folder: {}"),
    "setup": ("준비: 책과 같은 설정으로 맞춘다.", "Set-up: the same settings as the book's."),
    "cite": ("이 페이지 인용하기", "Cite this page"),
    "cited_page": ("「{}」", "{}"),
    "cited_book": ("『{}』", "In {}"),
    "edition": ("{}판", "edition {}"),
    "further_down": (
        "*({}: 필요한 코드를 실행한 뒤에 아래에서 나온다.)*",
        "*({} comes further down, after the code that it needs.)*",
    ),
    "further_up": (
        "*(이 코드는 위에서 이미 실행했다.)*",
        "*(This code has already run, further up.)*",
    ),
    "slides": ("슬라이드", "Slides"),
    "to_chapter": ("본문으로", "Back to the text"),
    "overview": ("한눈에 보기", "Overview"),
    "full_screen": ("전체 화면", "Full screen"),
    "print": ("인쇄·PDF", "Print or PDF"),
    "contents": ("차례", "Contents"),
    "solutions": ("연습문제 풀이", "Solutions to the exercises"),
    "search": ("검색", "Search"),
    "search_hint": ("한국어나 영어로 찾는다", "Search in English or Korean"),
    "search_loading": ("색인을 내려받는 중", "Loading the index"),
    "search_failed": ("색인을 내려받지 못했다", "The index could not be loaded"),
    "search_found": ("찾은 절 {}개", "Sections found: {}"),
    "search_partial": ("검색어의 일부만 일치한다", "Only part of the query matches"),
    "search_missing": ("이 절에 없는 말: {}", "Not in this section: {}"),
    "search_corrected": ("고쳐서 찾은 말: {}", "Spelling read as: {}"),
    "search_none": ("찾은 내용이 없다", "Nothing found"),
    "other_language": ("English", "한국어"),
    "scheme": ("밝은 화면과 어두운 화면 전환", "Switch between light and dark"),
}
WORDS = {
    "ko": {key: korean for key, (korean, _) in _WORDS.items()},
    "en": {key: english for key, (_, english) in _WORDS.items()},
}


def in_language(text: str, lang: str) -> str:
    """One half of a title written as "한국어 | English". With no bar, it serves both."""
    korean, _, english = text.partition(" | ")
    return korean if lang == "ko" else english or korean
