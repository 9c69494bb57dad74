"""Python, R and the editor for the browser. A site carries each only if a page uses it."""

import gzip
import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from filelock import FileLock

from regnotes_site.common import vendor
from regnotes_site.common.cache import digest_files
from regnotes_site.common.paths import SITE_PACKAGE

SOURCES = SITE_PACKAGE / "runtimes"
# Not every host compresses these, so the site holds them compressed and r-worker.js unpacks them.
R_BINARIES = ("R.wasm", "libRblas.so", "libRlapack.so")
R_SCRIPTS = ("webr.js", "R.js")
# Of the files that R fetches when it first wants them: no help, translations, fonts or maps.
R_ON_DEMAND = (
    "library/translations/DESCRIPTION",
    *(
        f"{name}.{kind}"
        for name in ("share", "library/parallel")
        for kind in ("data.gz", "js.metadata")
    ),
)
BUNDLE = """
import { build, stop } from "esbuild";
const contents = await new Response(Deno.stdin.readable).text();
const options = { bundle: true, minify: true, format: "esm", write: false };
const { outputFiles } = await build({ stdin: { contents, resolveDir: Deno.cwd() }, ...options });
console.log(outputFiles[0].text);
await stop();
"""

Files = dict[str, Path | bytes]


def runtime_files(pages: Iterable[str]) -> Files:
    """By address, what pages with this HTML need."""
    html, files = list(pages), Files()
    for language, runtime in {"python": _python, "r": _r}.items():
        if any(f'data-run="{language}"' in page for page in html):
            files |= runtime() | {"assets/run/editor.js": _editor()}
    return files


@cache
def r_megabytes() -> int:
    """What the first run downloads."""
    return round(_size(_r_binaries().values()) / 1e6)


def _size(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _python() -> Files:
    fetched = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]
    python = {name: vendor.package_file(f"pyodide/{name}") for name in fetched}
    python["numpy.whl"] = next(vendor.installed().glob("numpy-*.whl"))
    python |= {path.name: path for path in (SITE_PACKAGE / "theme" / "python").glob("*.py")}
    size = _size(python.values())  # for the progress bar
    for name in ("pyodide.mjs", "pyodide.asm.mjs"):
        python[name] = vendor.package_file(f"pyodide/{name}")
    return {
        "assets/pyodide/size.json": str(size).encode(),
        **{f"assets/pyodide/{name}": path for name, path in python.items()},
    }


def _r() -> Files:
    webr = vendor.package_file("webr")
    version = json.loads((webr / "package.json").read_bytes())["version"]
    notice = (SOURCES / "r_notice.txt").read_text(encoding="utf-8").format(version=version)
    names = [*R_SCRIPTS, *(f"vfs/usr/lib/R/{name}" for name in R_ON_DEMAND)]
    files: Files = {
        **_r_binaries(),
        **{name: webr / "dist" / name for name in names},
        # webR starts the worker of this name, and ours starts webR's own.
        "webr-worker.js": SOURCES / "r-worker.js",
        "worker.js": webr / "dist" / "webr-worker.js",
        "cell.R": SOURCES / "cell.R",
        "size.json": str(_size(_r_binaries().values())).encode(),
        "LICENSE.txt": notice.encode() + (webr / "LICENSE.md").read_bytes(),
    }
    return {f"assets/webr/{name}": content for name, content in files.items()}


@cache
def _r_binaries() -> dict[str, Path]:
    def packed(name: str) -> Path:
        binary = vendor.package_file(f"webr/dist/{name}")
        return _made_once(f"{name}.gzip", lambda: gzip.compress(binary.read_bytes(), 6, mtime=0))

    return {f"{name}.gzip": packed(name) for name in R_BINARIES}


def _editor() -> Path:
    source = SOURCES / "editor.js"

    def bundled() -> bytes:
        licence = vendor.package_file("@codemirror/view/LICENSE").read_text(encoding="utf-8")
        code = vendor.deno(vendor.installed(), "eval", BUNDLE, stdin=source.read_text("utf-8"))
        return f"/*! Includes CodeMirror and Lezer.\n\n{licence}*/\n{code}".encode()

    return _made_once(f"editor-{digest_files([source])[:16]}.js", bundled)


def _made_once(name: str, make: Callable[[], bytes]) -> Path:
    """A file kept beside the libraries that it is made from, for all checkouts."""
    path = vendor.installed() / name
    if not path.exists():
        with FileLock(path.with_name("lock")):
            (unfinished := path.with_name("unfinished")).write_bytes(make())
            unfinished.replace(path)
    return path
