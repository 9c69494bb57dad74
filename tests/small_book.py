"""A teacher's one-chapter site, to be built, broken and mended."""

import logging
import subprocess
import sys

from bs4 import BeautifulSoup
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

CONFIG = """\
site_name: 강의 노트 | Lecture notes
theme:
  name: material
plugins:
  - regnotes
nav:
  - .
  - lines
"""
EXAMPLE = """\
# %% fit
import pandas as pd

import regnotes as rn

points = pd.read_csv("points.csv")
fit = rn.lm("y ~ 키", points)
slope = fit.coef["키"]
print(f"{slope:.3f}")
"""
PAGE = """\
# {title}

## {heading} {{#slope}}

{sentence}

$$
b = S_{{xy}} / S_{{xx}} \\label{{eq-slope}}
$$

<< cell("fit") >>
"""
FILES = {
    "mkdocs.yml": CONFIG,
    "docs/index.ko.md": "# 강의 노트\n",
    "docs/index.en.md": "# Lecture notes\n",
    "docs/labels.tsv": "en\tko\nHeight\t키\n",
    "docs/lines/points.csv": "키,y\n1,2\n2,3\n3,7\n4,8\n",
    "docs/lines/example.py": EXAMPLE,
    "docs/lines/index.ko.md": PAGE.format(
        title="직선", heading="기울기", sentence="기울기는 << slope|f(1) >>으로 추정된다."
    ),
    "docs/lines/index.en.md": PAGE.format(
        title="Lines", heading="The slope", sentence="The slope is << slope|f(1) >>."
    ),
}
GENERATOR = """\
from regnotes_site.problems import Answer, Choice


def ratio(rng):
    top, bottom = int(rng.integers(-9000, 9000)), int(rng.integers(3, 99))
    slope = Answer(top / bottom, 2, inverted=bottom / top)
    sign = Choice("up" if top > 0 else "down")
    return locals()
"""
PROBLEM = """\
## A ratio {#ratio}

Given $S_{xy} = << top >>$ and << bottom >>을 쓴다.

<% call ask("slope") %>Slope?<% endcall %>
<% call hint("inverted") %>Upside down.<% endcall %>
<% call ask("sign") %>Direction?<% endcall %>
<% call option("up") %>Up<% endcall %>
<% call option("down") %>Down<% endcall %>
<% call solution() %>Worked: $\\frac{<< top >>}{<< bottom >>} = << slope >>$<% endcall %>
"""
FIRST_ADDED_PAGE_LINE = PAGE.count("\n") + 2
FIRST_ADDED_CODE_LINE = EXAMPLE.count("\n") + 1


class SmallBook:
    def __init__(self, root):
        self.root, self.chapter, self.site = root, root / "docs" / "lines", root / "site"
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def replace(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def add_code(self, code):
        self.write("docs/lines/example.py", f"{EXAMPLE}{code}\n")

    def add_text(self, text, languages=("ko", "en")):
        for name in (f"docs/lines/index.{lang}.md" for lang in languages):
            self.write(name, f"{FILES[name]}\n{text}\n")

    def add_problem(self, text=PROBLEM, generator=GENERATOR):
        self.add_text("<< problems() >>")
        self.write("docs/lines/problems.py", generator)
        for lang in ("ko", "en"):
            self.write(f"docs/lines/problems.{lang}.md", text)

    def problems(self):
        """What a strict build complains of: nothing exactly when it passes."""
        messages = []
        handler = logging.Handler(logging.WARNING)
        handler.emit = lambda record: messages.append(record.getMessage())
        logging.getLogger("mkdocs").addHandler(handler)
        try:
            config = load_config(str(self.root / "mkdocs.yml"), strict=True)
            build(config)
        except Abort:
            assert messages
        else:
            assert not messages
        finally:
            logging.getLogger("mkdocs").removeHandler(handler)
        return "\n".join(messages)

    def article(self, lang="en"):
        assert self.problems() == ""
        return BeautifulSoup(self.html(lang), "html.parser").article

    def html(self, lang="en"):
        page = self.site / ("en" if lang == "en" else "") / "lines" / "index.html"
        return page.read_text(encoding="utf-8")

    def start(self, *arguments, **options):
        """MkDocs in a process of its own."""
        command = [sys.executable, "-m", "mkdocs", *arguments]
        return subprocess.Popen(command, cwd=self.root, **options)
