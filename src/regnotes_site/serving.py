"""What keeps `mkdocs serve` up to date, and quick."""

import os
import socket
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from regnotes_site.examples.reads import state

HIDDEN = ".kept-"  # MkDocs empties its folder before each build, but for names with a dot


class KeptFiles:
    """The served files that a save leaves as they were. Writing them anew would slow each one."""

    def __init__(self) -> None:
        self.written: dict[str, object] = {}  # by address, what the last whole build wrote
        self.wanted: dict[str, object] = {}

    def hide(self, site: Path) -> None:
        for entry in list(site.glob("[!.]*")):
            with suppress(PermissionError):  # in use on Windows, so it will be written anew
                entry.rename(site / (HIDDEN + entry.name))

    def restore(self, site: Path, files: Mapping[str, bytes | Path]) -> set[str]:
        """Bring back those of `files` that are unchanged, and give their addresses."""
        for entry in list(site.glob(f"{HIDDEN}*")):
            entry.rename(site / entry.name.removeprefix(HIDDEN))
        written, self.written, kept = self.written, {}, set()
        self.wanted = {
            address: (content, state("status", str(content)))
            if isinstance(content, Path)
            else content
            for address, content in files.items()
        }
        for folder, _, names in os.walk(site, topdown=False):
            place = Path(folder).relative_to(site).as_posix()
            for name in names:
                address = f"{place}/{name}".removeprefix("./")
                if address in written and written[address] == self.wanted.get(address):
                    kept.add(address)
                else:
                    Path(folder, name).unlink()
            if place != "." and not any(Path(folder).iterdir()):
                Path(folder).rmdir()
        return kept

    def finish(self) -> None:
        self.written = self.wanted


def why_not_served(host: str, port: int) -> str:
    """What would stop the server. MkDocs finds out only after the first build, with a traceback."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family):
            return ""
    except OSError as error:
        other = f"mkdocs serve -a localhost:{port + 1}"
        return f"cannot serve: {error.strerror}. Choose another address, as in `{other}`"


def watch(names: Callable[[], Iterable[str]], signal: Path) -> None:
    """Touch `signal` when one of these changes. MkDocs can watch only a file that stays there."""
    before: dict[str, int | None] = {}
    while True:
        now = {name: _modified(name) for name in names()}
        if any(before.get(name, then) != then for name, then in now.items()):
            signal.touch()
        before = now
        time.sleep(0.3)


def _modified(name: str) -> int | None:
    try:
        return Path(name).stat().st_mtime_ns
    except OSError:
        return None
