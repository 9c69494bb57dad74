"""What a page's template can call. Each function adds a block, and returns its placeholder."""

import re
from collections.abc import Callable, Sequence

from pygments.lexers import get_lexer_by_name

from regnotes_site.common.files import unknown
from regnotes_site.common.ui_text import WORDS
from regnotes_site.examples.cells import Result
from regnotes_site.examples.r_scripts import RCell
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import PLACEHOLDER, Block, Document, Filled
from regnotes_site.pages.numbers import Digits, Number, format_table
from regnotes_site.pages.outline import PREFIXES, Landmark, Source, find_source
from regnotes_site.pages.typeset import INLINE, LABEL, Formula

Body = Callable[[], str]


class PageFunctions:
    """Each public method is a function of the same name in the templates.

    `source` is the file being filled: the `page` itself, or one of its companions.
    """

    def __init__(
        self,
        document: Document,
        book: Sequence[Source],
        results: dict[str, Result],
        r: dict[str, RCell],
    ) -> None:
        self.document, self.book, self.results, self.r = document, book, results, r
        self.source, self.add = document.source, document.add
        self.page = next(page for page in book if page.folder == self.source.folder)
        self.last_exercise: Landmark | None = None

    def cell(self, name: str) -> Filled:
        """A cell's code and output, with R's in a second tab if example.R has the same cell."""
        result = self._result(name)
        if result.untranslated:
            raise LookupError(f"in a comment of the cell {name!r}: {result.untranslated}")
        for kind in ("figure", "table"):
            placed = PREFIXES[kind] + name in (mark.id for mark in self.source.landmarks)
            if getattr(result, kind) and not placed:
                raise LookupError(
                    f'cell() shows no {kind}: place it too, with <% call {kind}("{name}", …) %>'
                )
        return self.add(blocks.Cell(result, self.r.get(name)))

    def code(self, source: str, language: str = "python") -> Filled:
        """Code that an example holds as a string."""
        get_lexer_by_name(language)  # so that an unknown language is reported at its line
        return self.add(blocks.Listing(str(source), language))

    def figure(self, name: str, *, alt: str, chart: str = "", caller: Body) -> Filled:
        """The figure that a cell drew. `chart` names the cell of its interactive twin."""
        result, mark = self._result(name, "figure"), self._mark("figure", name)
        if not alt.strip():
            raise ValueError("a figure needs alt text that says what it shows")
        live = self._result(chart, "chart") if chart else None
        return self.add(blocks.Figure(result, mark, self._body(caller).strip(), alt, live))

    def table(self, name: str, digits: Digits | list[Digits] = 2, *, caller: Body) -> Filled:
        """The DataFrame that a cell ends with."""
        result, mark = self._result(name, "table"), self._mark("table", name)
        rows = format_table(result.table, digits)
        numeric = [any(isinstance(v, Number) for v in column) for column in zip(*rows, strict=True)]
        # In a table a formula stands clear of its neighbours, so "cost($) or tax($)" is text.
        entries = [[self._inline(v, r"(?<!\S)" + INLINE) for v in row] for row in rows]
        return self.add(blocks.Table(result, mark, self._body(caller).strip(), entries, numeric))

    def exercise(self, name: str, *, kind: str = "", level: int = 0, caller: Body) -> Filled:
        if kind not in ("", "drill", "derivation", "analysis") or level not in range(4):
            raise ValueError('kind is "drill", "derivation" or "analysis", and level is 1, 2 or 3')
        words = WORDS[self.source.lang]
        grade = " · ".join(filter(None, [words.get(kind), words.get(f"level{level}")]))
        mark = self.last_exercise = self._mark("exercise", name)
        return self.add(blocks.Exercise(mark, self._body(caller).strip(), grade))

    def solution(self, *, caller: Body) -> Filled:
        if not self.last_exercise:
            raise ValueError("a solution has to follow an exercise")
        exercise, self.last_exercise = self.last_exercise, None
        return self.add(blocks.Solution(exercise, self._body(caller)))

    def fold(self, title: str, *, caller: Body) -> Filled:
        """Long algebra, or code that a first reading can skip."""
        return self.add(blocks.Fold(self._inline(title), self._body(caller)))

    def note(self, title: str, *, caller: Body) -> Filled:
        return self.add(blocks.Box("note", self._inline(title), self._body(caller)))

    def mistake(self, title: str, *, caller: Body) -> Filled:
        return self.add(blocks.Box("mistake", self._inline(title), self._body(caller)))

    def web_only(self, *, caller: Body) -> Filled:
        """Words about a slider, a button or a tab, which a notebook and a PDF leave out."""
        return self.add(blocks.WebOnly(self._body(caller)))

    def ref(self, target: str) -> Filled:
        """A link to "slug", "slug#id" or "#id", worded as "Chapter 2" or "Figure 2.1"."""
        (page, mark), words = self._find(target), WORDS[self.source.lang]
        if mark:
            text = mark.text if mark.kind == "section" else words[mark.kind].format(mark.number)
        else:
            text = words["chapter"].format(page.chapter) if page.chapter else page.title
        anchor = mark.id if mark else ""
        return self.add(blocks.Reference(self._inline(text), page.url, anchor, text))

    def equation(self, target: str) -> Filled:
        """Another page's numbered equation, printed again with a link to it."""
        page, mark = self._find(target)
        if not mark or mark.kind != "equation":
            raise ValueError(f"{target!r} is not an equation")
        math = self.add(blocks.Math(Formula(mark.text, True)))
        return self.add(blocks.Equation(math, mark.number, page.url, mark.id, repeated=True))

    def math(self, line: int, display: bool, *, caller: Body) -> Filled:
        """Dollars in a page become calls of this, so that each formula knows its line."""
        body = caller().strip()
        tex = self.document.expand(body, _tex)
        quoted = (self.document.blocks[int(index)] for index in PLACEHOLDER.findall(body))
        rounded = max((block.rounded for block in quoted if type(block) is blocks.Text), default="")
        if not display:
            last = re.search(PLACEHOLDER.pattern + "$", body)
            spoken = self.document.spoken(last[1]) if last else ""
            return self.add(blocks.Math(Formula(tex, False), line, spoken, rounded))
        formula = Formula(LABEL.sub("", tex, count=1).strip(), True)
        math = self.add(blocks.Math(formula, line, rounded=rounded))
        if not (label := LABEL.search(tex)):
            return self.add(blocks.Equation(math))
        mark = self.source.landmark(label[1])
        return self.add(blocks.Equation(math, mark.number, self.source.url, mark.id))

    def url_of(self, address: str) -> str:
        return self.source.url_of(address)

    def _find(self, target: str) -> tuple[Source, Landmark | None]:
        name, _, id = target.partition("#")
        if name.startswith(("eq-", *PREFIXES.values())):
            raise LookupError(f'an id follows a #, as in ref("#{name}")')
        page = find_source(self.book, name) if name else self.page
        return page, page.landmark(id) if id else None

    def _result(self, name: str, must_have: str = "cell") -> Result:
        if name not in self.results:
            raise LookupError(unknown("cell", name, self.results))
        if not getattr(self.results[name], must_have):
            raise LookupError(f"the cell {name!r} gives no {must_have}")
        return self.results[name]

    def _mark(self, kind: str, name: str) -> Landmark:
        return self.source.landmark(PREFIXES[kind] + name)

    def _body(self, caller: Body) -> str:
        return self.document.with_particles(caller()).strip("\n")

    def _inline(self, text: str, pattern: str = INLINE) -> str:
        """Plain text in which only formulas have a meaning."""
        if re.search("[\a\b\f\r\t\v]", text):
            raise ValueError(rf"inside quotes, double each backslash (\\beta): {text!r}")
        return "".join(
            self.add(blocks.Math(Formula(part, False)) if index % 2 else blocks.Text(part))
            for index, part in enumerate(re.split(pattern, text))
            if part
        )


def _tex(block: Block) -> str:
    if not isinstance(block, blocks.Text) or block.tex is None:
        raise ValueError("only a number can be quoted inside a formula")
    return block.tex
