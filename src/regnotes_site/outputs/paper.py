"""The renderer that turns a page's blocks into its part of the printed book."""

import re
from html import escape, unescape
from urllib.parse import urljoin

from regnotes_site.common.settings import Settings
from regnotes_site.outputs.html import HtmlRenderer, macros
from regnotes_site.outputs.web import Page
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import Block
from regnotes_site.pages.outline import address
from regnotes_site.pages.typeset import Typeset, for_paper

SOLUTION = re.compile("(?s)\ue005(.*?)\ue006")
ADDRESSES = re.compile(r'(?P<name>\s(?:id|href|src))="(?P<value>[^"]*)"(?=[^<>]*>)')


def print_id(url: str, id: str = "") -> str:
    """An id for the one long page, where every chapter's "summary" has to differ."""
    return f"{url.replace('/', '--')}{id or 'top'}"


class PrintRenderer(HtmlRenderer):
    """As on the web, but with nothing to press or unfold, and with the solutions set apart."""

    interactive = False

    def __init__(self, page: Page, settings: Settings) -> None:
        super().__init__(page.document, settings)
        self.page = page
        self.urls = {address(folder, self.source.lang) for folder in settings.folders}

    def article_and_solutions(self, math: Typeset) -> tuple[str, list[str]]:
        html = ADDRESSES.sub(self._in_the_book, self.render())
        html = re.sub('(?s)<a href=""[^>]*>(.*?)</a>', r"\1", html)
        html = for_paper(self.page.with_formulas(html, math.html.get))
        return SOLUTION.sub("", html), SOLUTION.findall(html)

    def title(self) -> str:
        return f"# {self.heading(self.source.numbered_title)} {{#top}}"

    def block(self, block: Block) -> str | None:
        match block:
            case blocks.WebOnly():
                return ""
            case blocks.Exercise(mark, body, grade) if self._has_solution(block):
                gap = "\n\n" if re.search(r"(?m)^(?:```|\||\ue000\d+\ue001$).*\Z", body) else " "
                link = self.hold(macros().to_solution(mark, self.words))
                return super().block(blocks.Exercise(mark, body + gap + link, grade))
            case blocks.Problem(mark, title, solution=solution):
                link = self.hold(macros().to_solution(mark, self.words))
                heading = f"{self.label(mark)} **{title}** {link}\n\n"
                opening = f'<div class="problem" id="{mark.id}">'
                asked = self.around(opening, heading + block.on_paper(self.words), "</div>")
                return f"{asked}{self.block(blocks.Solution(mark, solution))}"
            case blocks.Solution(exercise, body):
                opening = macros().printed_solution(exercise, self.words)
                return self.around(f"\ue005{opening}", body, "</details>\ue006")
        return super().block(block)

    def _has_solution(self, exercise: blocks.Exercise) -> bool:
        solutions = (b for b in self.document.blocks if isinstance(b, blocks.Solution))
        return any(solution.exercise == exercise.mark for solution in solutions)

    def _in_the_book(self, attribute: re.Match[str]) -> str:
        """An id, link or picture, whether the build's or the author's, for the one long page."""
        name, value, here = attribute["name"], unescape(attribute["value"]), self.source.url
        if name.endswith("id"):
            value = print_id(here, value)
        elif not re.match(r"\w+:", value):
            url, _, id = urljoin(f"/{here}", value)[1:].partition("#")
            if name.endswith("src"):
                value = url
            elif url in self.urls:
                value = "#" + print_id(url, id)
            else:
                value = self.settings.site_url and self.settings.site_url + url
        return f'{name}="{escape(value)}"'
