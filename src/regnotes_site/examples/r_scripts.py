"""R's output for each example.R, recorded so that the site builds without R."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from regnotes_site.common import vendor
from regnotes_site.common.cache import digest, digest_files
from regnotes_site.common.files import BookError, read_text
from regnotes_site.common.paths import DATA
from regnotes_site.examples.cells import Cell, read_cells
from regnotes_site.examples.runner import TIME_LIMIT

READ_CSV = re.compile(r"""(?<=read\.csv\(["'])[\w.-]+(?=["'])""")
STRING = re.compile(r"""(["'])([^"'\n]{1,255})\1""")
INSTALL_HINT = "install R with MASS, quantreg, sandwich and jsonlite (see CONTRIBUTING.md)"


@dataclass(frozen=True)
class RCell:
    source: str
    output: str
    plot: str
    stale: bool
    data: dict[str, str]  # the address of each published CSV file that it reads
    runs: bool = False  # in the browser
    needs: tuple[str, ...] = ()  # the add-on packages that keep it from running there


def record_path(script: Path) -> Path:
    return script.with_suffix(".R.json")


def data_files(script: Path) -> dict[str, Path]:
    """The CSV files that a script reads: its neighbours, or else the package's."""
    names = sorted(set(READ_CSV.findall(read_text(script))))
    files = {n: script.with_name(n) if script.with_name(n).exists() else DATA / n for n in names}
    for name, path in files.items():
        if not path.exists():
            raise BookError(script, 0, f"{name} is neither beside the script nor in regnotes.data")
    return files


def with_data_urls(cell: RCell, site_url: str) -> str:
    """Where the site's address is known, pasted code fetches its data from there."""
    urls = {name: site_url + quote(address) for name, address in cell.data.items() if site_url}
    return READ_CSV.sub(lambda csv: urls.get(csv[0], csv[0]), cell.source)


def _hash(script: Path, cells: list[Cell]) -> str:
    data = [read_text(path) for path in data_files(script).values()]
    others = [digest_files([path]) for path in other_files(script)]
    return digest([(c.name, c.source) for c in cells], data + others)


def other_files(script: Path) -> list[Path]:
    """R starts in an empty folder, so a path is given in full, or from a folder that is."""
    names = [name for _, name in STRING.findall(read_text(script))]
    paths = [Path(name).expanduser() for name in names if re.match("(~|[A-Z]:)?/.", name)]
    below = [name for name in dict.fromkeys(names) if re.match(r"(\./)?\w", name)]
    visited = set()
    for path in paths:  # which grows, as in setwd("/notes") and file.path("data", "a.txt")
        # Unlike Path's, these tests take a name of any length.
        if os.path.isdir(path) and path.resolve() not in visited:  # noqa: PTH112
            visited.add(path.resolve())
            paths += [path / name for name in below]
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113


def read_record(script: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(read_text(record_path(script))))
    except (FileNotFoundError, json.JSONDecodeError):
        return {"hash": "", "cells": {}}


def recorded_cells(script: Path, addresses: dict[str, str]) -> dict[str, RCell]:
    """Each cell with its recorded output. `addresses` says where the CSV files are published."""
    cells, record = read_cells(script), read_record(script)
    stale, recorded = record["hash"] != _hash(script, cells), {}
    for cell in cells:
        old = record["cells"].get(cell.name, {"output": [], "plot": ""})
        data = {csv: addresses[csv] for csv in READ_CSV.findall(cell.source) if csv in addresses}
        output = "\n".join(old["output"]).strip("\n")
        recorded[cell.name] = RCell(cell.source, output, old["plot"], stale, data)
    return recorded


def run_r(script: Path) -> dict[str, Any]:
    """Run the script as a reader would: in an empty folder that holds only the CSV files."""
    if not shutil.which("Rscript"):
        raise BookError(script, 0, f"Rscript was not found: {INSTALL_HINT}")
    cells = read_cells(script)
    with tempfile.TemporaryDirectory() as folder:
        for name, path in data_files(script).items():
            Path(folder, name).write_text(read_text(path), encoding="utf-8")
        fonts = vendor.fontconfig_file(Path(folder))  # or Hangul in a plot is recorded as boxes
        try:
            done = subprocess.run(
                ["Rscript", "--vanilla", str(Path(__file__).with_name("record.R"))],
                cwd=folder,
                env=os.environ | {"LANGUAGE": "en", "LC_ALL": "C.UTF-8", "FONTCONFIG_FILE": fonts},
                input=json.dumps({cell.name: cell.source_in_place for cell in cells}),
                capture_output=True,
                encoding="utf-8",
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            raise BookError(script, 0, f"R was stopped at the limit of {TIME_LIMIT} s") from None
    if done.returncode:
        fault = re.search(r"<text>:(\d+):(?:\d+:)? (.*?)(?:\nCalls: |\Z)", done.stderr, re.DOTALL)
        line, cause = (int(fault[1]), fault[2]) if fault else (0, done.stderr)
        raise BookError(script, line, f"R failed: {cause.strip()}")
    return {"hash": _hash(script, cells), **json.loads(done.stdout)}
