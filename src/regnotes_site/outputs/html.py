"""The renderer that turns a page's blocks into HTML. Their markup is in templates/blocks.html."""

import json
import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, assert_never

import jinja2
import markdown
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from regnotes_site.common.cache import digest
from regnotes_site.common.settings import Settings
from regnotes_site.common.ui_text import WORDS
from regnotes_site.examples.r_scripts import with_data_urls
from regnotes_site.outputs import runnable
from regnotes_site.outputs.runtimes import r_megabytes
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import OPTION_SIGNS, PLACEHOLDER, Block, Document
from regnotes_site.pages.numbers import PARTICLE
from regnotes_site.pages.outline import Landmark

DECK = "slides.html"  # beside its chapter
EXTENSIONS = ["attr_list", "md_in_html", "smarty", "tables", "toc", "pymdownx.superfences"]
# HTML waits in a list while Markdown runs. What stands alone sheds the <p> that Markdown gives it.
HELD = re.compile("<p>\ue004\ue002(\\d+)\ue003</p>|\ue004?\ue002(\\d+)\ue003")
VARYING = re.compile(f"\ue002\\d+\ue003|{PLACEHOLDER.pattern}(?:[)]*(?:{PARTICLE}))?")


@cache
def templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True)
    environment.filters |= {"highlighted": _highlighted, "monospaced": _monospaced}
    environment.globals |= {"digest": digest, "r_megabytes": r_megabytes, "parsed": json.loads}
    return environment


@cache
def macros() -> Any:
    return templates().get_template("blocks.html").module


@cache
def _highlighted(source: str, language: str) -> Markup:
    html = highlight(source, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return Markup(re.sub(r'<span class="[npw]">([^<]*)</span>', r"\1", html).rstrip("\n"))


def _monospaced(text: str) -> Markup:
    """Hangul takes two columns in a terminal; a browser has to be told so."""
    return Markup(
        re.sub(
            "[가-힣]+",
            lambda run: f'<span class="wide" style="width:{2 * len(run[0])}ch">{run[0]}</span>',
            escape(text.strip("\n")),
        )
    )


class HtmlRenderer:
    """Renders one page. Formulas keep their placeholders: the whole book's are set at once."""

    interactive = True

    def __init__(self, document: Document, settings: Settings) -> None:
        self.document, self.settings = document, settings
        self.source, self.words = document.source, WORDS[document.source.lang]
        self.files: dict[str, bytes] = {}  # to be served beside the page
        self.toc: list[dict[str, Any]] = []
        self.held: list[str] = []
        self.shapes: dict[str, str] = {}

    def render(self) -> str:
        text = re.sub(r"(?m)^# .*", lambda _: self.title(), self.document.text, count=1)
        html, toc = self._converted(self.document.expand(text, self.block))
        self.toc = self._finished_toc(toc)
        return self._finished(self._tied(html))

    def fragment(self, text: str) -> str:
        """The HTML of what a method of this class has just given, apart from the page."""
        text = self.document.expand(text, self.block)
        # Variants of a problem differ only in what their placeholders stand for, and in particles.
        held = [found[0] for found in VARYING.finditer(text)]
        counter = iter(range(len(held)))
        shape = VARYING.sub(lambda _: f"\ue007{next(counter)}\ue008", text)
        if shape not in self.shapes:
            self.shapes[shape] = self._converted(shape)[0]
        html = re.sub("\ue007(\\d+)\ue008", lambda found: held[int(found[1])], self.shapes[shape])
        return self._finished(self._tied(html))

    def _converted(self, text: str) -> tuple[str, list[dict[str, Any]]]:
        extensions = self.settings.markdown_extensions
        toc = {"permalink": "#", "permalink_title": self.words["link"], "toc_depth": 2}
        toc = toc | extensions.get("toc", {}) if self.interactive else {}
        converter: Any = markdown.Markdown(
            extensions=list(dict.fromkeys([*EXTENSIONS, *extensions])),
            extension_configs=extensions | {"toc": toc},
        )
        html = converter.convert(text)
        # MkDocs authors link to a page's file; here its folder is its address.
        html = re.sub(
            r'(<a [^<>]*?href=")((?:[^":#]*/)?)index(?:\.ko|\.en)?\.md',
            lambda link: link[1] + (link[2] or "./"),
            html,
        )
        html = html.replace("<table>", '<div class="scrolls"><table class="written">')
        return html.replace("</table>", "</table></div>"), converter.toc_tokens

    def title(self) -> str:
        chapter = self.source.chapter and self.words["chapter"].format(self.source.chapter)
        deck = self.source.companion("slides") and f'<a href="{DECK}">{self.words["slides"]}</a>'
        above = f"{chapter or ''}{deck or ''}"
        eyebrow = above and self.alone(f'<p class="eyebrow">{above}</p>')
        return f"{eyebrow}# {self.heading(self.source.title)} {{#top}}"

    def heading(self, title: str) -> str:
        """A page's title as Markdown. A notebook's has been through Markdown already."""
        return self.hold(escape(title)) if self.source.notebook else title

    def block(self, block: Block) -> str | None:
        """The Markdown for a block. What stands inside a sentence waits until Markdown has run."""
        match block:
            case blocks.Text() | blocks.Math() | blocks.Reference():
                return None
            case blocks.Equation(math, number, url, anchor, repeated):
                id = "" if repeated else anchor
                return self.hold(macros().equation(math, id, self._href(url, anchor), number))
            case blocks.Cell():
                return self.alone(self._cell(block))
            case blocks.Listing(source, language):
                return self.alone(macros().listing(source, language))
            case blocks.Figure():
                return self._figure(block)
            case blocks.Table(_, mark, caption, rows, numeric):
                opening = f'<figure class="table" id="{mark.id}"><figcaption>'
                closing = macros().table(rows[0], rows[1:], numeric)
                return self.around(opening, f"{self.label(mark)} {caption}", closing)
            case blocks.Exercise(mark, body, grade):
                opening = f'<div class="exercise" id="{mark.id}">'
                tag = grade and self.hold(f' <small class="grade">{grade}</small>')
                return self.around(opening, f"{self.label(mark)}{tag} {body}", "</div>")
            case blocks.Solution(exercise, body):
                return self.around(macros().solution(exercise, self.words), body, "</details>")
            case blocks.Problem(mark, title):
                heading = macros().problem(mark, title, self.settings.key, self.source, self.words)
                return self.around(heading, self.problem(block), "</div></form>")
            case blocks.Fold(title, body):
                return self.around(macros().fold(title, self.interactive), body, "</details>")
            case blocks.Box(kind, title, body):
                return self.around(macros().box(kind, title, self.words), body, "</div>")
            case blocks.Html(html, inline):
                return (self.hold if inline else self.alone)(self._from_notebook(html))
            case blocks.WebOnly(body):
                return body
        assert_never(block)

    def problem(self, problem: blocks.Problem) -> str:
        """What new numbers replace: the statement, the questions and the solution."""
        parts = [problem.statement]
        for number, question in enumerate(problem.questions, 1):
            id = f"{problem.mark.id}--{number}"
            parts.append(self.alone(macros().question(question, id)))
            parts += [self.hold(f'<b class="part">({number})</b>'), " ", question.body]
            parts.append(self.alone(macros().answer(question, id, self.words)))
            for sign, (name, body) in zip(OPTION_SIGNS, question.options.items(), strict=False):
                parts.append(self.around(macros().option(id, name, sign), body, "</span></label>"))
            parts.append(self.alone(f'<div class="verdict" id="{id}-verdict" role="status"></div>'))
            for name, body in question.hints.items():
                parts.append(self.around(macros().hint(question, name), body, "</div>"))
            parts.append(self.alone("</div>"))
        parts.append(self.alone(macros().problem_buttons(self.words)))
        return "".join(parts) + str(self.block(blocks.Solution(problem.mark, problem.solution)))

    def _from_notebook(self, html: str) -> str:
        return self._finished(self._tied(self.document.expand(html, self.block)))

    def _cell(self, block: blocks.Cell) -> str:
        result, r, name = block.result, block.r, block.result.cell.name
        columns = runnable.public_data(result, self.settings)
        if result.inputs:
            self.files[f"{name}.inputs.json"] = runnable.python_inputs(result, columns)
        python: str = macros().python(result, self.interactive, self.words, columns)
        if not r:
            return self._finished(self.document.expand(python, self.block))  # it may print formulas
        if r.plot:
            self.files[f"{name}.r.svg"] = r.plot.encode()
        code = with_data_urls(r, self.settings.site_url)
        data = {
            csv: self.source.url_of(url) if url == f"data/{csv}" else csv  # or beside the page
            for csv, url in r.data.items()
            if not self.settings.site_url
        }
        tab = macros().r(name, r, code, data, self.interactive, self.words)
        runs_here = self.words["runs_here"] if r.runs else ""
        return str(macros().tabs(name, python, tab, self.interactive, runs_here))

    def _figure(self, figure: blocks.Figure) -> str:
        name = figure.result.cell.name
        self.files[f"{name}.svg"] = figure.result.figure
        if figure.chart:
            self.files[f"{name}.json"] = figure.chart.chart[self.source.lang].encode()
        caption = f"{self.label(figure.mark)} {figure.caption}"
        if self.interactive:
            caption += " " + self.hold(macros().figure_download(name, self.words))
        opening = macros().figure(figure, self.interactive, self.words)
        return self.around(opening, caption, "</figcaption></figure>")

    def _inline(self, block: Block) -> str | None:
        if isinstance(block, blocks.Reference):
            return f'<a href="{self._href(block.url, block.anchor)}">{block.label}</a>'
        return escape(block.text) if isinstance(block, blocks.Text) else None

    def _href(self, url: str, anchor: str) -> str:
        if not anchor:
            return self.source.url_of(url)
        return f"{'' if url == self.source.url else self.source.url_of(url)}#{anchor}"

    def label(self, mark: Landmark) -> str:
        return self.hold(macros().label(mark, self.words))

    def hold(self, html: str) -> str:
        self.held.append(str(html))
        return f"\ue002{len(self.held) - 1}\ue003"

    def alone(self, html: str) -> str:
        return f"\n\n\ue004{self.hold(html)}\n\n"

    def around(self, opening: str, body: str, closing: str) -> str:
        return self.alone(opening) + body + self.alone(closing)

    def _finished(self, html: str) -> str:
        html = HELD.sub(lambda held: self.held[int(held[1] or held[2])], html)
        return self.document.expand(html, self._inline)

    def _finished_toc(self, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [
            e | {"name": self._finished(e["name"]), "children": self._finished_toc(e["children"])}
            for e in entries
        ]

    def _tied(self, html: str) -> str:
        """Keep a particle or punctuation on one line with the formula, code or sign before it."""

        def tied(found: re.Match[str]) -> str:
            words = self.document.spoken(found[2])
            formula = isinstance(self.document.blocks[int(found[2])], blocks.Math)
            breakable = formula or (words.endswith(("%", ")")) and len(words) < 20)
            touched = breakable and (found[1] or found[3])
            return f'<span class="tied">{found[0]}</span>' if touched else found[0]

        html = re.sub(rf"([(“]*){PLACEHOLDER.pattern}([가-힣]{{0,6}}[.,:;?)”-]*)", tied, html)
        html = re.sub("<code>[^<]{1,16}</code>[가-힣]", r'<span class="tied">\g<0></span>', html)
        return re.sub(
            "(?:[)%”]|&rdquo;)[가-힣](?![^<]*>)", r'<span class="tied">\g<0></span>', html
        )
