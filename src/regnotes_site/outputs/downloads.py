"""A page to take away: a notebook, and Python and R scripts, which run with the package alone."""

import ast
import inspect
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from regnotes_site.common.paths import DATA, STYLE
from regnotes_site.common.settings import Settings
from regnotes_site.common.ui_text import WORDS, in_language
from regnotes_site.examples.cells import Result, Run
from regnotes_site.examples.r_scripts import RCell, with_data_urls
from regnotes_site.examples.relabel import relabel
from regnotes_site.outputs.cite import plain_citation
from regnotes_site.outputs.notebook import NotebookRenderer, Placed, notebook_json
from regnotes_site.outputs.wheel import wheel_name
from regnotes_site.pages.blocks import Document
from regnotes_site.pages.outline import Source

COLAB = "https://colab.research.google.com/github/"
LARGEST_INCLUDED = 50_000  # bytes of a data file that a download carries inside it
# The book's style, less its own font and what concerns only saving.
STYLE_ROW = re.compile(r"^(?!font\.family|savefig|svg)([\w.]+): (.*)", re.MULTILINE)
KOREAN_FONT = """\
fonts = ["Pretendard", "Malgun Gothic", "Apple SD Gothic Neo", "AppleGothic"]
fonts += ["NanumGothic", "Noto Sans KR", "Noto Sans CJK KR", "Noto Sans CJK JP"]
fonts = [name for name in fonts if name in font_manager.get_font_names()]
if not fonts:  # matplotlib은 나중에 설치한 글꼴을 스스로 찾지 못한다.
    for font_file in font_manager.findSystemFonts():
        if font_file.endswith("NanumGothic.ttf"):
            font_manager.fontManager.addfont(font_file)
            fonts = ["NanumGothic"]
if not fonts:
    print("그림에 쓸 한글 글꼴이 없다. 나눔고딕을 설치하고 다시 실행하라.")
    print("우분투와 Colab에서는: apt-get install fonts-nanum")
plt.rcParams["font.family"] = [*fonts[:1], "DejaVu Sans"]"""


@dataclass
class Downloads:
    files: dict[str, bytes] = field(default_factory=dict)
    needs: dict[str, str] = field(default_factory=dict)  # the address of each file that they use
    colab: str = ""  # the address that opens the notebook there


def downloads(document: Document, run: Run, r: dict[str, RCell], settings: Settings) -> Downloads:
    """A page that places no cell has none, and a script that is not published is left out."""
    source, made = document.source, Downloads()
    if not source.folder or not any(isinstance(block, Placed) for block in document.blocks):
        return made
    texts, credit = {}, _credit(source, settings)
    if settings.publishes(run.path):
        read = [p for p in run.reads.files if p.is_file() and not p.samefile(run.path)]
        own = {
            path.relative_to(run.path.parent.resolve()).as_posix(): path
            for path in read
            if path.is_relative_to(run.path.parent.resolve()) and ".." not in path.parts
        }
        public = [name for name in own if settings.serves(run.path.parent / name)]
        included = _small_texts({name: own[name] for name in public})
        made.needs = {wheel_name(): wheel_name()}
        made.needs |= {p.name: f"data/{p.name}" for p in read if p.match(str(DATA / "*.csv"))}
        made.needs |= {name: source.url + name for name in public}
        words, address = WORDS[source.lang], settings.site_url and settings.site_url + wheel_name()
        how = words["install" if address else "install_file"].format(address or wheel_name())
        notice = [*_save_beside(sorted(own.keys() - included.keys()), source.lang), *credit]
        # Charts need Altair, which a reader who installed only the package does not have.
        results = [result for result in run.results_in(source.lang).values() if not result.chart]
        setup = _setup(results, source.lang == "ko" and not run.english_only, included, source.lang)
        texts["ipynb"] = NotebookRenderer(document, settings.site_url).render(
            "\n\n".join([words["installs"] if address else how, *notice]),
            address and f"%pip install -q {address}",
            setup,
            [(result, _with_labels(result)) for result in results],
        )
        if settings.on_github:
            made.colab = COLAB + quote(f"{settings.on_github}{source.url}{source.slug}.ipynb")
        cells = {result.cell.name: _for_script(result) for result in results}
        texts["py"] = _script(
            [line.replace("`", "") for line in [how, *notice]], {"": setup} | cells
        )
    if r and settings.publishes(source.path.with_name("example.R")):
        cells = {name: with_data_urls(cell, settings.site_url) for name, cell in r.items()}
        texts["R"] = _script(credit, cells)
    made.files = {f"{source.slug}.{kind}": text.encode() for kind, text in texts.items()}
    return made


def notebook_download(source: Source) -> Downloads:
    """A page's own notebook, less its stored output, unless it keeps something from the reader."""
    if any(tag.startswith("remove-") for cell in source.notebook for tag in cell.tags):
        return Downloads()
    cells: list[dict[str, object]] = []
    for cell in source.notebook:
        pictures = {name: {kind: data} for name, kind, data in cell.attachments}
        own: dict[str, object] = {"attachments": pictures}
        if cell.kind == "code":
            own = {"outputs": [], "execution_count": None}
        common = {"cell_type": cell.kind, "source": cell.source}
        cells.append(common | {"metadata": {"tags": sorted(cell.tags)}} | own)
    return Downloads({f"{source.slug or 'index'}.ipynb": notebook_json(cells).encode()})


def _small_texts(files: dict[str, Path]) -> dict[str, str]:
    texts = {}
    for name, path in files.items():
        with suppress(UnicodeDecodeError):
            if path.stat().st_size <= LARGEST_INCLUDED and "/" not in name:
                texts[name] = path.read_bytes().decode()
    return texts


def _save_beside(names: list[str], lang: str) -> list[str]:
    listed = ", ".join(f"`{name}`" for name in names)
    return [WORDS[lang]["save_beside"].format(listed)] if names else []


def _credit(source: Source, settings: Settings) -> list[str]:
    licence = in_language(settings.copyright, source.lang)
    return [f"{plain_citation(source, settings)} {licence}".strip()]


def _setup(results: list[Result], in_korean: bool, included: dict[str, str], lang: str) -> str:
    """The code that gives a reader's Python the language, style and files that the build had."""
    imports = ["import pandas as pd"]
    steps = ['pd.set_option("display.width", 80, "display.max_columns", 20)']
    if in_korean:
        imports.append("import regnotes as rn")
        steps.append('rn.set_language("ko")')
    if any(result.figure for result in results):
        imports.insert(0, "import matplotlib.pyplot as plt")
        rows = STYLE_ROW.findall(STYLE.read_text(encoding="utf-8"))
        style = "".join(f"    {key!r}: {value.strip(chr(34))!r},\n" for key, value in rows)
        steps.append(f"plt.rcParams.update({{\n{style}}})")
        if lang == "ko":
            imports.insert(1, "from matplotlib import font_manager")
            steps.append(KOREAN_FONT)
    if included:
        imports.insert(0, "from pathlib import Path")
    for name, text in included.items():
        lines = "".join(f"        {line!r}\n" for line in text.splitlines(keepends=True) or [""])
        write = f'Path({name!r}).write_text(\n{lines}        , "utf-8", newline="")'
        steps.append(f"if not Path({name!r}).exists():\n    {write}")
    if any(result.renamed for result in results):
        steps.append(inspect.getsource(relabel).replace(": Any", "").strip())
    return f"# {WORDS[lang]['setup']}\n" + "\n\n".join(["\n".join(imports), *steps])


def _with_labels(result: Result) -> str:
    """A cell's code, and then Korean for those words of its figure that came from the data."""
    if not result.renamed:
        return result.cell.source
    source = result.cell.source.removesuffix("\nplt.show()")
    return f"{source}\nrelabel(plt.gcf(), {result.renamed})"


def _for_script(result: Result) -> str:
    """A script has to ask for what a notebook shows unasked, and to go on past a taught error."""
    code = _with_labels(result)
    if result.shows_value:
        with suppress(SyntaxError):  # a lab may use Jupyter's own commands
            value = ast.get_source_segment(code, ast.parse(code).body[-1]) or ""
            before, _, after = code.rpartition(value)
            code = f"{before}print({value}){after}"
    if result.figure:
        code += "" if code.endswith("plt.show()") else "\nplt.show()"
    if result.cell.expects:
        body = textwrap.indent(code, "    ")
        code = f"try:\n{body}\nexcept Exception as error:\n    print(error)"
    return code


def _script(notice: list[str], cells: dict[str, str]) -> str:
    header = "".join(f"# {line}\n" for line in "\n".join(notice).splitlines())
    return "\n".join([header, *(f"# %% {name}".strip() + f"\n{c}\n" for name, c in cells.items())])
