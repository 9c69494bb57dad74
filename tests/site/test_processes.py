"""MkDocs as authors run it: served, killed, and run twice at once."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

import pytest

from regnotes_site.common.cache import Cache
from regnotes_site.common.paths import PACKAGE


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def serving(book, **options):
    """Gives a function that says whether a served page has a text."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def shows(text, page="en/lines/"):
        with suppress(OSError), urlopen(f"http://{address}/{page}", timeout=60) as response:
            return text in response.read().decode()

    with book.start("serve", "-a", address, **options) as server:
        try:
            yield shows
        finally:
            server.kill()


@pytest.mark.slow
def test_serve_keeps_a_broken_page_shows_drafts_and_follows_a_file_elsewhere(book, tmp_path):
    outside = tmp_path / "count.txt"
    outside.write_text("one apple")
    # It cannot be cached and it writes in docs/, which must not set off rebuilds for ever.
    book.add_code(
        "import pathlib, sqlite3, time\nsqlite3.connect(':memory:').close()\n"
        "pathlib.Path('ran.txt').write_text(str(time.time()))\n"
        f"print(pathlib.Path({str(outside)!r}).read_text())\n"
        '# %% sum tags=["run"]\nprint(1)'
    )
    book.add_text('<< cell("sum") >>')
    book.replace("mkdocs.yml", "theme:", "draft_docs: lines/\ntheme:")
    with serving(book) as shows:
        eventually(lambda: shows("one apple"))
        book.add_text("$$x \\label{eq-slope}$$")
        eventually(lambda: shows("is used twice"))
        assert shows("The slope is 2.2.")
        eventually(lambda: shows("loadPyodide", "assets/pyodide/pyodide.mjs"))
        book.add_text("Mended.")
        eventually(lambda: shows("Mended."))
        outside.write_text("two apples")
        eventually(lambda: shows("two apples"))
        ran = (book.chapter / "ran.txt").read_text()
        time.sleep(2)
        assert shows("two apples") and (book.chapter / "ran.txt").read_text() == ran


@pytest.mark.slow
def test_serve_survives_errors_and_follows_the_package_and_its_data(book, tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "src" / "regnotes")
    path = os.pathsep.join([str(package.parent), os.environ.get("PYTHONPATH", "")])
    book.add_code("1 / 0")
    with serving(book, env=os.environ | {"PYTHONPATH": path}) as shows:
        eventually(lambda: shows("example.py:10: in cell &#x27;fit&#x27;: ZeroDivisionError"))
        book.add_code("print(len(rn.data.load('challenger')), 'rows', hasattr(rn, 'edited'))")
        eventually(lambda: shows("23 rows False"))
        with (package / "data" / "challenger.csv").open("a") as file:
            file.write("31,1\n")
        eventually(lambda: shows("24 rows False"))
        with (package / "__init__.py").open("a") as file:
            file.write("edited = True\n")
        eventually(lambda: shows("24 rows True"))
        whole = (package / "language.py").read_text(encoding="utf-8")
        (package / "language.py").write_text("def broken(")
        eventually(lambda: shows("SyntaxError"))
        (package / "language.py").write_text(whole, encoding="utf-8")
        eventually(lambda: shows("24 rows True") and not shows("SyntaxError"))


@pytest.mark.slow
def test_serve_keeps_unchanged_files_but_no_old_or_newly_hidden_one(book):
    for name in ("same", "edited", "hidden", "deleted"):
        (book.chapter / f"{name}.txt").write_text("first")
    with serving(book) as shows:
        eventually(lambda: shows("first", "lines/deleted.txt"))
        (book.chapter / "edited.txt").write_text("again")
        (book.chapter / "deleted.txt").unlink()
        book.replace("mkdocs.yml", "theme:", "exclude_docs: hidden.txt\ntheme:")
        book.add_text("Saved.")
        eventually(lambda: shows("Saved."))
        assert shows("first", "lines/same.txt") and shows("again", "lines/edited.txt")
        assert not shows("", "lines/hidden.txt") and not shows("", "lines/deleted.txt")


@pytest.mark.slow
def test_serve_names_a_busy_port_before_it_runs_any_example(book):
    book.add_code("open('../../started', 'w').close()")
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with book.start("serve", "-a", f"127.0.0.1:{port}", stderr=subprocess.PIPE) as server:
            said = server.communicate(timeout=120)[1].decode()
    assert server.returncode and "cannot serve" in said and str(port) in said
    assert "Traceback" not in said and not (book.root / "started").exists()


@pytest.mark.slow
def test_two_builds_at_once_after_a_killed_one(book):
    book.add_code("open('../../started', 'w').close(); import time; time.sleep(0.5)")
    with book.start("build") as killed:
        eventually((book.root / "started").exists)
        killed.kill()
    book.replace("docs/lines/points.csv", "4,8", "4,9")
    with book.start("build", "--strict") as first, book.start("build", "--strict") as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert "The slope is 2.5." in book.html()


@pytest.mark.slow
def test_a_cache_entry_damaged_anywhere_is_a_miss_or_unharmed(tmp_path):
    Cache(tmp_path).put("name", "key", [1.5, "slope"])
    [entry] = tmp_path.iterdir()
    whole = entry.read_bytes()
    assert Cache(tmp_path).get("name", "key") == [1.5, "slope"]
    assert Cache(tmp_path).get("name", "another key") is None
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            entry.write_bytes(damaged)
            assert Cache(tmp_path).get("name", "key") in (None, [1.5, "slope"])
