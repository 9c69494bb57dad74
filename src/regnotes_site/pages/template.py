"""Filling a page: its Markdown is a strict Jinja template, with delimiters that TeX never uses."""

import re
import traceback
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import jinja2

from regnotes_site.common.files import BookError, unknown
from regnotes_site.examples.cells import Run
from regnotes_site.examples.r_scripts import RCell
from regnotes_site.pages import numbers
from regnotes_site.pages.blocks import Document, Filled, Text
from regnotes_site.pages.functions import PageFunctions
from regnotes_site.pages.outline import CODE, Source
from regnotes_site.pages.typeset import DISPLAY, INLINE
from regnotes_site.problems import Answer

USAGE = {
    "cell": '<< cell("name") >>',
    "ref": '<< ref("chapter#id") >>',
    "figure": '<% call figure("cell", alt="What it shows.") %>',
    "table": '<% call table("cell", digits=2) %>',
    "exercise": '<% call exercise("name") %>',
    "web_only": "<% call web_only() %>",
    "problems": "<< problems() >>",
    "solution": "<% call solution() %>",
    **{name: f'<% call {name}("name") %>' for name in ("ask", "option", "hint")},
    **{box: f'<% call {box}("Title") %>' for box in ("fold", "note", "mistake")},
}
SLIDE_USAGE = {
    **{name: f'<< {name}("name") >>' for name in ("figure", "table", "exercise")},
    **{name: f'<< {name}("cell", lines=(1, 5)) >>' for name in ("code", "output")},
    **{name: f'<< {name}("#section", 1) >>' for name in ("mistake", "note", "equation")},
}
# Habits from other tools, which Markdown would print as they stand or quietly swallow.
FOREIGN_SYNTAX = {
    r"\{\{|\{%": "means nothing here: write << value >> and <% call … %>",
    r"\\[(\[]|\\begin\b": r"starts no formula here: write $…$, or $$…$$ around \begin{aligned}",
    r"\$\$|\$(?= ?[A-Za-z])|\\[A-Za-z]{2,}": "stands outside a formula: look for a missing $, "
    r"a space just inside one, or a blank line inside $$ (a plain dollar is \$)",
    r"(?<=[\w)\] ])(?:>>|%>)": "closes nothing: look for a missing << or <%",
    r"^```": "opens a block of code that is never closed",
}
TAG = r"<%(?s:.*?)%>|<<(?s:.*?)>>"
FOREIGN = r"(?P<dollar>\\\$)|\\\\|" + "|".join(
    f"(?P<foreign{i}>{s})" for i, s in enumerate(FOREIGN_SYNTAX)
)
TOKENS = re.compile("|".join([CODE, TAG, DISPLAY, INLINE, FOREIGN]), re.MULTILINE)
DOCUMENT = "<document>"  # in a template's context, under a name that no page can write


def fill(
    source: Source,
    book: list[Source],
    run: Run,
    r: dict[str, RCell],
    terms: list[list[str]],
    kind: Callable[..., PageFunctions] = PageFunctions,
    more: Callable[[Document], dict[str, Any]] = lambda _: {},
) -> Document:
    """A page or its companion, with the example's values, the functions of `kind`, and `more`."""
    document = Document(source)
    names = {
        **{name: jinja2.StrictUndefined(_not_a_value(name)) for name in run.unquotable},
        **{name: jinja2.StrictUndefined(_set_twice(name)) for name in run.reassigned},
        **{"book": book, "terms": terms},
        **run.values,
        **more(document),
    }
    template = Template(kind(document, book, run.results_in(source.lang), r))
    document.text = document.with_particles(template.render(names))
    return document


class Template:
    """The text of `functions.source`, compiled once. Each rendering adds to their document."""

    def __init__(self, functions: PageFunctions) -> None:
        self.functions, self.source = functions, functions.source
        public = (name for name in dir(type(functions)) if not name.startswith("_"))
        self.names = {"lang": self.source.lang} | {n: getattr(functions, n) for n in public}
        with self._blamed({}):
            self.template = _compiled(_mark_formulas(self.source, functions))

    def render(self, values: dict[str, Any]) -> str:
        with self._blamed(values):
            return self.template.render(values | self.names | {DOCUMENT: self.functions.document})

    @contextmanager
    def _blamed(self, values: dict[str, Any]) -> Iterator[None]:
        """Report any error at the line of the author's that caused it."""
        source = self.source
        try:
            yield
        except BookError:
            raise
        except jinja2.TemplateSyntaxError as error:
            cause = f"bad template: {error.message}{_usage(source, error.lineno)}"
            raise BookError(source.path, error.lineno, cause) from None
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = [0, *(f.lineno or 0 for f in frames if f.filename == "<template>")][-1]
            cause = re.sub(r"^\w+(?:Functions|\.<locals>)\.", "", str(error))
            if missing := re.fullmatch("'(.*)' is undefined", cause):
                cause = unknown("value", missing[1], values | self.names)
                if source.kind == "index" and missing[1] == "problems":
                    cause += " (no problems.en.md and problems.ko.md are published with this page)"
                elif source.kind == "index" and not self.functions.results:
                    cause += " (there is no example.py beside this page)"
            if missing or isinstance(error, TypeError | AttributeError):
                cause += _usage(source, line, missing[1] if missing else "")
            raise BookError(source.path, line, cause) from None


@lru_cache(maxsize=100)  # a saved sentence seldom changes the page's problems or slides
def _compiled(text: str) -> jinja2.Template:
    environment = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        undefined=jinja2.StrictUndefined,
        optimized=False,  # a page is rendered too seldom to repay it
        # With the context passed, Jinja cannot fold a constant into a block at compile time.
        finalize=jinja2.pass_context(lambda context, value: _quote(context[DOCUMENT], value)),
    )  # fmt: skip
    environment.filters |= numbers.FILTERS | {"markdown": Filled}
    return environment.from_string(text)


def _usage(source: Source, line: int, argument: str = "") -> str:
    """How to write the function that a faulty line tries to call, with this argument if given."""
    text, usage = source.text, USAGE | SLIDE_USAGE if source.kind == "slides" else USAGE
    call = r"<[<%] *(?:call +)?(\w+)"
    if argument:
        call += rf" *\((?:(?![>%]>).)*\b{re.escape(argument)}\b"
    called = re.search(call, "".join(text.split("\n")[line - 1 : line]))
    return f"; the form is {usage[called[1]]}" if called and called[1] in usage else ""


def _not_a_value(name: str) -> str:
    return f"{name!r} cannot be quoted: in the example, give the number a variable of its own"


def _set_twice(name: str) -> str:
    return f"{name!r} is set in more than one cell, so it cannot be quoted: give it two names"


def _mark_formulas(source: Source, functions: PageFunctions) -> str:
    path, text = source.path, source.text
    line_starts = [found.start() for found in re.finditer("(?m)^", text)]
    open_calls: list[int] = []  # Jinja would blame the page's last line for an unclosed one

    def mark(token: re.Match[str]) -> str:
        line = bisect(line_starts, token.start())
        for index, cause in enumerate(FOREIGN_SYNTAX.values()):
            if token[f"foreign{index}"]:
                raise BookError(path, line, f"{token[0]} {cause}")
        if re.match(r"<%-? *call\b", token[0]):
            open_calls.append(line)
        elif re.match(r"<%-? *end(?!for|if|set|macro|raw|with|filter)", token[0]):
            if not open_calls or "endcall" not in token[0]:
                raise BookError(path, line, "each <% call … %> ends with one <% endcall %>")
            open_calls.pop()
        if tex := token["display"] or token["inline"]:
            display = bool(token["display"])
            if re.search("<[<%#]", tex):
                return f"<% call math({line}, {display}) %>{tex}<% endcall %>"
            # Jinja is slow to compile a call. The comment keeps the lines below at their numbers.
            lines = "\n" * tex.count("\n")
            return functions.math(line, display, caller=lambda: tex) + (lines and f"<#{lines}#>")
        return '<< "$" >>' if token["dollar"] else token[0]

    marked = TOKENS.sub(mark, text)
    if open_calls:
        raise BookError(path, open_calls[-1], "this call has no <% endcall %>")
    return marked


def _quote(document: Document, value: Any) -> str:
    if isinstance(value, Filled):
        return value
    if isinstance(value, Answer):
        value = numbers.fixed(value.value, value.digits)
    if type(value) is int:
        value = numbers.fixed(value)
    if isinstance(value, numbers.Number):
        return document.add(Text(value, value.tex, value if value.rounded else ""))
    if isinstance(value, str | jinja2.Undefined):
        return document.add(Text(str(value)))
    if isinstance(value, float):
        raise ValueError(f"say how many decimals {value:g} should show, as in << value|f(2) >>")
    raise TypeError(f"only a number or a string can be quoted, not a {type(value).__name__}")
