"""What an example's results depend on besides its code, so that the cache never gives old ones.

Python reports each file that it opens and each folder that it lists. What a compiled library,
another process or a server reads cannot be seen, so an example that uses one is not cached.
"""

import ast
import inspect
import os
import site
import stat
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import FrameType
from typing import Any

from regnotes_site.common.cache import digest, digest_files
from regnotes_site.common.paths import DATA, PACKAGE, SITE_PACKAGE

# Compiled libraries that leave the opening of files to Python, and the exceptions among them.
VISIBLE = {
    *sys.stdlib_module_names,
    *("numpy", "scipy", "pandas", "matplotlib", "contourpy", "kiwisolver", "PIL", "fontTools"),
    *("sklearn", "statsmodels", "markupsafe", "rpds", "yaml", "charset_normalizer"),
}
INVISIBLE = ("scipy.io", "_dbm", "_gdbm", "multiprocessing.popen_spawn")
INVISIBLE_EVENTS = {
    "sqlite3.connect": "SQLite",
    "socket.connect": "the network",
    "ctypes.dlopen": "ctypes",
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"),
        "another process",
    ),
}
# These look at the machine's fonts, its BLAS and whether cffi is installed, not at data.
HOUSEKEEPING = ("matplotlib.font_manager", "threadpoolctl", "scipy._lib._ccallback")
# Python raises no event for these functions of `os`, on which `exists()` and `resolve()` rest.
LOOKUPS = {"stat": "status", "lstat": "status", "access": "status", "readlink": "link"}


def state(kind: str, name: str) -> object:
    """What an example would find if it looked now."""
    try:
        if kind == "variable":
            return digest(os.environ.get(name))
        if kind == "listing":
            return sorted(p.name for p in Path(name).iterdir() if p.name != "__pycache__")
        if kind == "content":
            return digest_files([Path(name)])
        if kind == "link":
            return str(Path(name).readlink())
        found = Path(name).stat()
        return "folder" if stat.S_ISDIR(found.st_mode) else (found.st_size, found.st_mtime_ns)
    except (OSError, ValueError):
        return None


@dataclass
class Reads:
    found: dict[tuple[str, str], object] = field(default_factory=dict)  # by kind and name
    invisible: str = ""  # what the example used whose reading cannot be seen

    @property
    def files(self) -> list[Path]:
        return [Path(name) for kind, name in self.found if kind == "content"]

    @property
    def paths(self) -> set[str]:
        """Those that can change what it finds: a folder that it only saw to be there cannot."""
        looked = self.found.items()
        return {name for (kind, name), then in looked if kind != "variable" and then != "folder"}

    def unchanged(self) -> bool:
        return all(state(*key) == then for key, then in self.found.items())


class Recorder:
    """Fills a Reads for the rest of this process's life."""

    def __init__(self, reads: Reads) -> None:
        self.reads, self.loaded_before = reads, set(sys.modules)
        libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
        libraries += [*site.getsitepackages(), site.getusersitepackages()]
        # The cache's key covers these.
        self.covered = _prefixes([*libraries, PACKAGE, SITE_PACKAGE])
        self.data = _prefixes([DATA])
        self.written: tuple[str, ...] = ()
        self.thread = threading.local()
        sys.addaudithook(self._on_event)
        self._report_lookups()

    def _report_lookups(self) -> None:
        recorder = self

        def reported(plain: Callable[..., Any], kind: str) -> Callable[..., Any]:
            def look_up(path: Any, *arguments: Any, **options: Any) -> Any:
                recorder._note(kind, path)
                return plain(path, *arguments, **options)

            return look_up

        class ReportedEnviron(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                asker = next(f for f in _callers() if f.f_globals.get("__name__") not in BY_PROXY)
                if not asker.f_code.co_filename.startswith(recorder.covered):
                    recorder._note("variable", name)
                return super().__getitem__(name)

        os.environ.__class__ = ReportedEnviron
        for name, kind in LOOKUPS.items():
            setattr(os, name, reported(getattr(os, name), kind))

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            replaces = arguments[2] & (os.O_TRUNC | os.O_EXCL)
            self._note("written" if replaces else "content", arguments[0])
        elif event == "tempfile.mkdtemp":
            self._note("written", arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self._note("listing", arguments[0] or ".")
        elif event == "import" and arguments[0] == "_cffi_backend":
            if any(frame.f_globals.get("__name__") in HOUSEKEEPING for frame in _callers()):
                self.loaded_before.add("_cffi_backend")
        elif event in INVISIBLE_EVENTS and not _is_housekeeping():
            self.reads.invisible = INVISIBLE_EVENTS[event]

    def _note(self, kind: str, name: Any) -> None:
        if getattr(self.thread, "busy", False) or not isinstance(name, str | bytes | os.PathLike):
            return
        self.thread.busy = True  # looking at the file raises events too
        try:
            name = os.fsdecode(name)
            if kind != "variable":
                name = str(Path.cwd() / name)  # links stay in it: they may come to lead elsewhere
                if not self._matters(kind, name):
                    return
                if Path(name).match("__pycache__/*.pyc") and _is_importing():
                    raise FileNotFoundError(name)  # so Python reads the source, which may be newer
            if kind == "written":
                self.written += _prefixes([name])
            elif (kind, name) not in self.reads.found:
                self.reads.found[kind, name] = state(kind, name)
        finally:
            self.thread.busy = False

    def _matters(self, kind: str, name: str) -> bool:
        [real] = _prefixes([name])
        covered = real.startswith(self.covered) and not real.startswith(self.data)
        if covered or real.startswith(self.written):
            return False
        return not _is_housekeeping() and (kind == "content" or not _is_importing())

    def finish(self, sources: list[str]) -> None:
        """Note the compiled libraries in use, and the files that the code names outright."""
        compiled: set[str] = set()
        for name, module in list(sys.modules.items()):
            spec, new = getattr(module, "__spec__", None), name not in self.loaded_before
            origin, package = str(getattr(spec, "origin", "")), getattr(spec, "name", name)
            if origin.endswith(tuple(EXTENSION_SUFFIXES)) and not _is_visible(package):
                compiled.add(_top(package))
                if new:
                    self.reads.invisible = _top(package)
            if new and name.startswith(INVISIBLE):
                self.reads.invisible = name
        modules = [p for p in self.reads.files if p.suffix == ".py" and p.is_file()]
        for node in _nodes([*sources, *(path.read_bytes() for path in modules)]):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                for name in compiled.intersection(map(_top, names)):  # pandas loads pyarrow
                    self.reads.invisible = name
            elif isinstance(node, ast.Constant) and _top(str(node.value)) in compiled:
                self.reads.invisible = _top(str(node.value))  # as in import_module("pyarrow")
        if self.reads.invisible:  # so that `mkdocs serve` knows at least these files to watch
            for node in _nodes(sources):
                with suppress(OSError, ValueError):
                    if isinstance(node, ast.Constant) and Path(str(node.value)).is_file():
                        self._note("status", node.value)


BY_PROXY = ("os", "collections.abc", __name__)  # `os.getenv` and `environ.get` ask for another


def _nodes(sources: Iterable[str | bytes]) -> Iterator[ast.AST]:
    for source in sources:
        with suppress(SyntaxError):  # a lab may use Jupyter's own commands
            yield from ast.walk(ast.parse(source))


def _is_visible(module: str) -> bool:
    return _top(module) in VISIBLE or module.endswith("__mypyc")  # which is compiled Python


def _top(module: str) -> str:
    return module.partition(".")[0]


def _prefixes(folders: Iterable[str | Path]) -> tuple[str, ...]:
    return tuple(os.path.realpath(folder) + os.sep for folder in folders)


def _callers() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield frame


def _calling_modules() -> list[object]:
    return [name for f in _callers() if (name := f.f_globals.get("__name__")) != __name__]


def _is_housekeeping() -> bool:
    return any(name in HOUSEKEEPING for name in _calling_modules())


def _is_importing() -> bool:
    return _calling_modules()[:1] == ["importlib._bootstrap_external"]
