"""An ordinary Jupyter notebook, one for each language, is a page as it stands."""

import base64
import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_output

from tests.small_book import SmallBook

DOT = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
PROSE = r"""
Contents: [what fits](#What-is-$R^2$?), [the top](#Lines-and-*planes*), [below](#mine).
Shift with x << 2, write {{ name }} or <% this %>; it costs $5, or $10 with \$2 tax.
Things:
- one, with $ a_i * b_i * c $
  - nested ~~wrong~~

| a | b |
|---|---|
| $\|x\|$ | `$HOME` |

```python
# not a heading, and $not$ a formula
```

$\newcommand{\E}{\mathbb{E}}$
$$
\E y = {\color{red} \beta} x % a comment

\label{eq:line}
$$

\begin{align}
a &= b \\
c &= d \tag{7}
\end{align}

> See \eqref{eq:line}:
> $$ u
> = v $$

<a name="mine"></a><script>alert(1)</script>
"""
PLOTS = """\
plt.rc("font", family="Malgun Gothic")
for power in (1, 2):
    plt.figure(figsize=(8, 3))
    plt.plot(points["키"] ** power)
    plt.title("키")
    plt.tight_layout()
    plt.show()
    print("after", power)"""


def write(book, cells, languages=("ko", "en"), **metadata):
    for lang in languages:
        (book.chapter / f"index.{lang}.md").unlink(missing_ok=True)
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
        book.write(f"docs/lines/index.{lang}.ipynb", json.dumps(notebook))
    (book.chapter / "example.py").unlink(missing_ok=True)


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    book = SmallBook(tmp_path_factory.mktemp("notes"))
    stale = [new_output("stream", text="stored long ago")]
    pictures = {"my dot.png": {"image/gif": DOT}}
    cells = [
        text("[![Open in Colab](https://example.org/badge.svg)](https://example.org/open)"),
        text("# Lines &lt;and&gt; \\*planes\\*\n\nA first lecture."),
        text(PROSE),
        text("# What is $R^2$?\n![A dot](attachment:my%20dot.png)", attachments=pictures),
        code("%matplotlib widget\nimport matplotlib.pyplot as plt\nimport pandas as pd"),
        code('points = pd.read_csv("points.csv")\npoints', outputs=stale),
        code(""),
        text("## 그림 그리기\n## 그림 그리기"),
        code(PLOTS),
        code('%%capture\nprint("unseen")'),
        code('import warnings\nwarnings.warn("careful")\nprint("<b>{{ 1 << 2 }}</b>")'),
        code('from IPython.display import Math\nMath(r"\\sqrt{2}")'),
        code('import regnotes as rn\nprint(rn.lm("y ~ 키", points).summary())'),
        code("1 / 0", metadata={"tags": ["raises-exception"]}),
    ]
    write(book, cells)
    assert book.problems() == ""
    return book


def article(book, lang="en"):
    return BeautifulSoup(book.html(lang), "html.parser").article


def test_its_markdown_reads_as_in_jupyter(lecture):
    page = article(lecture)
    assert page.select_one(".eyebrow").text == "Chapter\u00a01"
    assert [h.text.rstrip("#") for h in page("h1")] == ["Lines <and> *planes*"]
    ids = [(h.name, h["id"]) for h in page(["h2", "h3"])]
    assert ids == [("h2", "What-is-R2"), ("h3", "그림-그리기"), ("h3", "그림-그리기-2")]
    assert "x << 2, write {{ name }} or <% this %>; it costs $5, or $10 with $2 tax." in page.text
    assert page.select_one("li li del").text == "wrong"
    assert page.select_one("td code").text == "$HOME"
    assert "# not a heading, and $not$ a formula" in page.text
    assert page.select_one('a[href="https://example.org/open"]').text == "Open in Colab"
    assert not page.script
    dot = lecture.site / "en/lines" / page.select_one('img[alt="A dot"]')["src"]
    assert dot.read_bytes() == base64.b64decode(DOT)


def test_its_formulas_are_set_and_numbered(lecture):
    page = article(lecture)
    formulas = ["".join(math.text.split()) for math in page("math")]
    assert {"ai∗bi∗c", "𝔼y=βx", "a=bc=d", "u=v", "2"} <= {f.replace("E", "𝔼") for f in formulas}
    assert [number.text for number in page.select(".equation .number")] == ["(1.1)", "(7)"]
    assert page.select_one('blockquote a[href="#eqline"]').text == "(1.1)"


def test_its_output_is_fresh_in_order_and_in_its_language(lecture):
    page = article(lecture)
    assert [cell.text for cell in page.select(".displayed tbody td")][:2] == ["1", "2"]
    plots = page.select('[data-cell="code-3"] :is(img, .output)')
    assert [each.text or each.name for each in plots] == ["img", "after 1", "img", "after 2"]
    printed = "\n".join(output.text for output in page.select(".output"))
    for expected in ("UserWarning: careful", "<b>{{ 1 << 2 }}</b>", "ZeroDivisionError"):
        assert expected in printed
    for unwanted in ("stored long ago", "unseen", "ipykernel", "findfont"):
        assert unwanted not in printed
    assert "Estimate" in printed and "Estimate" not in article(lecture, "ko").text


def test_it_can_be_searched_and_downloaded(lecture):
    assert "그림 그리기" in (lecture.site / "search/ko.json").read_text(encoding="utf-8")
    assert "A first lecture." in (lecture.site / "search/ko.text.json").read_text(encoding="utf-8")
    download = (lecture.site / "en/lines/lines.ipynb").read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(download, 4))
    assert "A first lecture." in download and "stored long ago" not in download


def test_it_runs_again_only_when_its_code_or_data_changes(book):
    read = code('import time\nprint(open("points.csv").read()[-4:-1], time.time_ns())')
    hidden = code("secret = 1", metadata={"tags": ["remove_cell"]})

    def printed(*cells):
        write(book, [text("# Lines"), *cells, hidden, read], ["en"])
        return book.article().select_one(".output").text

    write(book, [text("# 직선")], ["ko"])
    first = printed()
    assert printed(text("A new paragraph.")) == first
    assert "secret" not in book.html() and not (book.site / "en/lines/lines.ipynb").exists()
    book.replace("docs/lines/points.csv", "4,8", "4,9")
    assert printed().startswith("4,9")


@pytest.mark.parametrize(
    ("cells", "metadata", "message"),
    [
        ([text("No title")], {}, "index.en.ipynb: a page needs a title"),
        ([text("# A\n$\\nonsense$")], {}, "index.en.ipynb: bad TeX"),
        ([text("# A\n![](attachment:a.png)")], {}, "unknown attachment 'a.png'"),
        ([text("# A\n\\eqref{gone}")], {}, "unknown label 'gone'"),
        (
            [text("# A")],
            {"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}},
            "in R",
        ),
        ([text("# A"), code("a = 1"), code("a + b")], {}, "code cell 2 (a + b): NameError"),
    ],
)
def test_a_fault_names_its_cause(book, cells, metadata, message):
    write(book, [text("# 직선")], ["ko"])
    write(book, cells, ["en"], **metadata)
    assert message in book.problems()


def test_it_needs_both_languages_and_can_be_hidden(book):
    write(book, [text("# Unreleased")])
    book.replace("mkdocs.yml", "nav:", "exclude_docs: lines/index.ko.ipynb\nnav:")
    assert book.problems() == ""
    assert not (book.site / "en/lines").exists()
    book.replace("mkdocs.yml", "lines/index.ko.ipynb", "nothing")
    (book.chapter / "index.ko.ipynb").unlink()
    assert "index.ko.ipynb: missing translation" in book.problems()


def test_markdown_pages_come_before_notebooks_of_the_same_name(book):
    book.write("docs/lines/index.en.ipynb", "{}")
    book.replace("mkdocs.yml", "nav:", "exclude_docs: '*.ipynb'\nnav:")
    assert "The slope is" in book.article().text
