"""A lab is a notebook. mkdocs-jupyter executes and renders it.

Only each cell's output is kept from its page, which leaves out 700 KB of styles and a MathJax
from another host. Hidden cells between the real ones save the figures and values.
"""

import json
import os
import pickle
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from regnotes_site.common.files import BookError
from regnotes_site.examples.cells import Cell, Displayed, Job, Result, Run
from regnotes_site.examples.execute import BARE_ASSERT, Session

Plan = list[tuple[str, str, list[str]]]  # the id, source and tags of each cell to execute


class Observer:
    """Lives in the notebook's kernel, and leaves what it has seen in the job's file."""

    def __init__(self, file: str, namespace: dict[str, Any]) -> None:
        self.file = Path(file)
        self.session = Session(pickle.loads(self.file.read_bytes()))
        self.session.namespace = namespace
        self.file.write_bytes(pickle.dumps(self.session.run))
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", module="ipykernel|jupyter_client")  # not the lab's

    def keep(self, index: int) -> None:
        cells = self.session.job.cells
        self.session.keep(Result(cells[index]))
        if index == len(cells) - 1:
            warnings.simplefilter("ignore")  # what the kernel says as it stops is not the lab's
            self.session.finish()
        self.file.write_bytes(pickle.dumps(self.session.run))


def executed(job: Job, plan: Callable[[list[Cell], Path], Plan]) -> tuple[Run, Any, str]:
    """The run that the kernel left in the job's file, then the page or else what stopped it."""
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    page, cause = None, ""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "job")
        file.write_bytes(pickle.dumps(job))
        try:
            page = _rendered(plan(job.cells, file), Path(folder))
        except CellExecutionError as error:
            cause = f"{error.ename}: {error.evalue or BARE_ASSERT}"
        except DeadKernelError:
            cause = "it crashed Python"
        run = pickle.loads(file.read_bytes())
    if not isinstance(run, Run):
        raise RuntimeError(f"Jupyter's kernel could not start the run: {cause}")
    return run, page, cause


def _rendered(plan: Plan, folder: Path) -> Any:
    """mkdocs-jupyter's page, parsed."""
    # Imported here because they take a second, and only notebooks need them.
    import nbformat
    from bs4 import BeautifulSoup
    from mkdocs_jupyter.convert import nb2html

    notebook = folder / "lab.ipynb"
    # Our own Jupyter settings, in place of the author's.
    settings = {
        "KernelManager": {"transport_encryption": "auto"},
        # Timing splits printed text into pieces. By default they are joined before the run.
        "Exporter": {
            "default_preprocessors": [
                "nbconvert.preprocessors.ExecutePreprocessor",
                "nbconvert.preprocessors.CoalesceStreamsPreprocessor",
            ]
        },
        "CoalesceStreamsPreprocessor": {"enabled": True},
    }
    (folder / "jupyter_nbconvert_config.json").write_text(json.dumps(settings))
    os.environ["JUPYTER_CONFIG_DIR"] = str(folder)
    v4: Any = nbformat.v4
    planned = [
        v4.new_code_cell(source, id=id, metadata={"tags": tags}) for id, source, tags in plan
    ]
    notebook.write_text(v4.writes(v4.new_notebook(cells=planned)), encoding="utf-8")
    html = nb2html(str(notebook), execute=True, kernel_name="python3", allow_errors=False)
    return BeautifulSoup(html[html.index('<div class="jupyter-wrapper">') :], "html.parser")


def outputs_of(page: Any, id: str) -> list[Any]:
    cell = page.find(id=f"cell-id={id}")
    return cell.find_all(class_="jp-OutputArea-output") if cell else []


def run_notebook(job: Job) -> Run:
    run, page, cause = executed(job, _plan)
    if cause:
        run.error = BookError(job.path, 0, f"in cell {job.cells[len(run.results)].name!r}: {cause}")
        return run
    for element in page(["style", "script"]):
        element.decompose()
    for index, result in enumerate(run.results.values()):
        outputs = outputs_of(page, str(index))
        if result.cell.expects and not any(result.cell.expects in o.text for o in outputs):
            cause = f"the cell {result.cell.name!r} declares {result.cell.expects} in vain"
            run.error = BookError(job.path, 0, cause)
        if not result.figure:
            result.displayed = [Displayed.from_html(str(output)) for output in outputs]
            result.shows_value = any("jp-OutputArea-executeResult" in o["class"] for o in outputs)
    return run


def _plan(cells: list[Cell], file: Path) -> Plan:
    start = (
        f"%xmode Minimal\nimport {__name__} as _labs\n_lab = _labs.Observer({str(file)!r}, vars())"
    )
    plan: Plan = [("start", start, [])]
    for index, cell in enumerate(cells):
        plan.append((str(index), cell.source, ["raises-exception"] if cell.expects else []))
        plan.append((f"keep-{index}", f"_lab.keep({index})", []))
    return plan
