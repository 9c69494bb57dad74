"""Running a notebook that is a whole page, as Jupyter would, with none of a lab's rules."""

import pickle
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager

from regnotes_site.common.files import BookError
from regnotes_site.examples.cells import Cell, Displayed, Job, Result, Run
from regnotes_site.examples.execute import Session
from regnotes_site.examples.notebook import Plan, executed, outputs_of

# A notebook names the Hangul font of its author's machine, which the build's may lack.
HANGUL_FONTS = ("Malgun Gothic", "AppleGothic", "NanumGothic", "NanumBarunGothic", "Noto Sans KR")
BACKEND = re.compile(r"(?m)^(\s*%matplotlib)\b.*")


class Observer:
    """Lives in the notebook's kernel, and leaves in the job's file how far the run has come."""

    def __init__(self, file: str, shell: Any) -> None:
        self.file, self.shell = Path(file), shell
        self.session = Session(pickle.loads(self.file.read_bytes()))
        self.waiting = iter(self.session.job.cells)
        self.file.write_bytes(pickle.dumps(self.session.run))
        matplotlib.rcdefaults()
        matplotlib.rcParams["font.family"] = ["DejaVu Sans", "Pretendard"]
        fonts = font_manager.fontManager.ttflist
        lacking = set(HANGUL_FONTS) - {font.name for font in fonts}
        ours = [font for font in fonts if font.name == "Pretendard"]
        fonts += [replace(font, name=name) for font in ours for name in sorted(lacking)]
        # By default a warning names a file of this machine.
        warnings.formatwarning = lambda message, category, *_: f"{category.__name__}: {message}\n"
        shell.events.register("pre_run_cell", self.starting)

    def starting(self, _: object) -> None:
        if cell := next(self.waiting, None):
            self.session.run.results[cell.name] = Result(cell)
        else:
            self.session.recorder.finish([cell.source for cell in self.session.job.cells])
        self.file.write_bytes(pickle.dumps(self.session.run))


def run_page(job: Job) -> Run:
    run, page, cause = executed(job, _plan)
    if cause:
        run.error = _fault(job, job.cells[max(len(run.results) - 1, 0)], cause)
        return run
    for name, result in run.results.items():
        for output in outputs_of(page, name):
            if glyph := re.search(r"Glyph \d+ .* missing from font.*", output.text):
                cause = f"{glyph[0]} For Hangul, add plt.rc('font', family='Pretendard')"
                run.error = _fault(job, result.cell, cause)
            result.displayed.append(_displayed(output))
    return run


def _plan(cells: list[Cell], file: Path) -> Plan:
    start = (
        f"import {__name__} as _page\n_page.Observer({str(file)!r}, get_ipython())\n"
        "%xmode Minimal\n%matplotlib inline\n%config InlineBackend.figure_format = 'retina'"
    )
    own = [
        (c.name, BACKEND.sub(r"\1 inline", c.source), ["raises-exception"] if c.expects else [])
        for c in cells
    ]
    return [("start", start, []), *own, ("end", "pass", [])]


def _displayed(output: Any) -> Displayed:
    media_type = output.get("data-mime-type", "")
    # scikit-learn draws an estimator with a style sheet of its own, and has this for other places.
    if plain := output.select_one(".sk-text-repr-fallback pre"):
        return Displayed(text=plain.text)
    if media_type in ("text/plain", "application/vnd.jupyter.stderr"):
        # A progress bar writes over its line.
        return Displayed(text=re.sub(r"[^\n]*\r(?!\n|\Z)", "", output.text).replace("\r", ""))
    return Displayed(html=output.decode_contents(), media_type=media_type)


def _fault(job: Job, cell: Cell, cause: str) -> BookError:
    first_line = cell.source.strip().partition("\n")[0][:40]
    return BookError(job.path, 0, f"in code cell {cell.name} ({first_line}): {cause}")
