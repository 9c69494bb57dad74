"""What a page hands to the cells that run in the browser."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from regnotes_site.common.paths import DATA
from regnotes_site.common.settings import Settings
from regnotes_site.examples import r_scripts
from regnotes_site.examples.cells import DataSet, Result
from regnotes_site.examples.r_scripts import RCell
from regnotes_site.outputs.r_needs import packages_needed
from regnotes_site.pages import blocks
from regnotes_site.pages.blocks import Document

R_INPUTS = "example.R.inputs.json"


def public_data(result: Result, settings: Settings) -> list[DataSet]:
    """Of a NumPy cell's data sets, those whose files the site serves anyway."""

    def served(path: Path) -> bool:
        docs = settings.docs.resolve()
        return path.is_relative_to(docs) and settings.serves(settings.docs / path.relative_to(docs))

    return [each for each in result.data if each.path.parent == DATA or served(each.path.resolve())]


def python_inputs(result: Result, data: list[DataSet]) -> bytes:
    columns = {name: values for data_set in data for name, values in data_set.columns.items()}
    inputs = json.loads(result.inputs) | columns
    return json.dumps(inputs, ensure_ascii=False, separators=(",", ":")).encode()


def with_needs(cells: dict[str, RCell], script: Path, settings: Settings) -> dict[str, RCell]:
    """Say of each R cell whether it runs. None does if a reader cannot have the script or data."""
    served = {name for cell in cells.values() for name in cell.data}
    private = r_scripts.data_files(script).keys() - served or r_scripts.other_files(script)
    if private or not settings.publishes(script):
        return cells
    needs = _needs(tuple((name, cell.source) for name, cell in cells.items()))
    return {
        name: replace(cell, runs=not needs[name], needs=needs[name]) for name, cell in cells.items()
    }


@lru_cache(maxsize=200)
def _needs(cells: tuple[tuple[str, str], ...]) -> dict[str, tuple[str, ...]]:
    return packages_needed(dict(cells))


def r_inputs(document: Document, r: dict[str, RCell], settings: Settings) -> dict[str, bytes]:
    """The script as far as the page's last cell that runs, and where its data is to be had."""
    placed = [block for block in document.blocks if isinstance(block, blocks.Cell)]
    running = {block.result.cell.name for block in placed if block.r and block.r.runs}
    if not running:
        return {}
    names = list(r)[: max(map(list(r).index, running)) + 1]
    own = {csv: address for name in names for csv, address in r[name].data.items()}
    addresses = {path.name: f"data/{path.name}" for path in sorted(DATA.glob("*.csv"))} | own
    inputs = {
        "cells": [[name, r[name].source] for name in names],
        "data": {csv: document.source.url_of(quote(url)) for csv, url in addresses.items()},
        # The page shows these addresses in place of the names. A preview has nothing there yet.
        "shown": {
            settings.site_url + quote(url): csv for csv, url in own.items() if settings.site_url
        },
    }
    return {R_INPUTS: json.dumps(inputs, ensure_ascii=False).encode()}
