"""MathJax, fonts and browser libraries: fetched once, at pinned versions, for all checkouts."""

import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.metadata import distribution
from pathlib import Path

from deno import find_deno_bin
from filelock import FileLock
from platformdirs import user_cache_path

from regnotes_site.common.cache import digest, digest_files
from regnotes_site.common.files import BookError
from regnotes_site.common.paths import SITE_PACKAGE

PINS = SITE_PACKAGE / "npm"
BROWSER_NUMPY = [
    "numpy==2.6.0",
    "--platform=pyemscripten_2026_0_wasm32",
    "--python-version=3.14",
    "--only-binary=:all:",
    "--no-deps",
]
DENO_ENV = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}

log = logging.getLogger("mkdocs.plugins.regnotes")


def deno(folder: Path, *arguments: str, stdin: str = "") -> str:
    return _call(folder, [find_deno_bin(), *arguments], stdin)


def _call(folder: Path, command: list[str], stdin: str = "") -> str:
    done = subprocess.run(
        command,
        cwd=folder,
        env=DENO_ENV | dict(os.environ),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise BookError(PINS / "package.json", 0, f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


@cache
def installed() -> Path:
    """The folder that holds the libraries. Only the first call on a machine uses the network."""
    pins = [PINS / "package.json", PINS / "deno.lock"]
    folder = user_cache_path("regnotes") / digest(digest_files(pins), BROWSER_NUMPY)[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            log.info(
                "Fetching MathJax, fonts, Vega, Pyodide and webR (needed once on this machine)"
            )
            for pin in pins:
                shutil.copy(pin, folder)
            deno(folder, "install", "--frozen")
            _call(folder, [sys.executable, "-m", "pip", "download", *BROWSER_NUMPY])
            (folder / "complete").touch()
    return folder


def package_file(path: str) -> Path:
    return installed() / "node_modules" / path


def font_file(weight: str = "Regular") -> Path:
    return package_file(f"pretendard/dist/public/static/alternative/Pretendard-{weight}.ttf")


def print_fonts() -> list[tuple[str, int, Path]]:
    """Family, weight and file of the fonts that the PDFs bring, so as to need none installed."""
    dejavu = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
    return [
        ("Book", 400, font_file()),
        ("Book", 700, font_file("Bold")),
        ("Code", 400, dejavu / "DejaVuSansMono.ttf"),
        ("Signs", 400, dejavu / "DejaVuSans.ttf"),
    ]


def fontconfig_file(folder: Path) -> str:
    """Write the settings with which a program finds the book's font after the machine's own."""
    machine = escape(os.environ.get("FONTCONFIG_FILE", "fonts.conf"))
    path = folder / ".fonts.conf"
    path.write_text(
        f'<fontconfig><include ignore_missing="yes">{machine}</include>'
        f"<dir>{escape(str(font_file().parent))}</dir>"
        '<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>',
        encoding="utf-8",
    )
    return str(path)


def math_fonts() -> dict[str, Path]:
    folder = package_file("@mathjax/mathjax-tex-font/chtml/woff2")
    return {f"assets/math/{font.name}": font for font in folder.iterdir()}


def browser_files(page_files: Iterable[str]) -> dict[str, Path | bytes]:
    """The libraries, by address, that a site needs whose pages have files of these names."""
    files: dict[str, Path | bytes] = {**math_fonts()}
    if any(name.endswith(".json") and not name.endswith(".inputs.json") for name in page_files):
        for name in ("vega", "vega-lite"):
            files[f"assets/vega/{name}.min.js"] = package_file(f"{name}/build/{name}.min.js")
    return files
