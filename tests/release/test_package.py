"""With the package alone, a student can run the README and every download."""

import functools
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from bs4 import BeautifulSoup

from regnotes_site.outputs.wheel import wheel_name
from tests.paths import CHAPTERS, DOCS, LABS, ROOT
from tests.readme import example
from tests.small_book import SmallBook

PAGES = sorted(
    folder.relative_to(DOCS).as_posix()
    for folder in [*CHAPTERS, *LABS, DOCS / "reference" / "speed"]
)
# In place of a window: count each figure that is shown, and fail on a letter with no font.
SHOWING = """
import runpy, sys, warnings
import matplotlib.pyplot as plt

def show():
    plt.gcf().canvas.draw()
    print("[figure]")
    plt.close()

plt.show = show
warnings.filterwarnings("error", "Glyph|constrained_layout")
runpy.run_path(sys.argv[1], run_name="__main__")
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_readme_runs_without_mkdocs(install, wheel, source):
    student = install(wheel if source == "wheel" else f"regnotes @ git+{ROOT.as_uri()}")
    code, shown = example("README.md")
    assert student.run("python", "-c", code) == shown
    probe = "import importlib.util as u; print(u.find_spec('mkdocs'))"
    assert student.run("python", "-c", probe) == "None\n"
    assert list(student.folder.glob("env/lib/*/site-packages/regnotes/py.typed"))


def test_a_notebook_installs_the_package_from_its_site(install, tmp_path):
    book, student = SmallBook(tmp_path / "notes"), install("pip", "ipykernel", "nbclient")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=book.site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        book.replace("mkdocs.yml", "theme:", f"site_url: {address}\ntheme:")
        assert book.problems() == ""
        notebook = student.folder / "lines.ipynb"
        notebook.write_bytes((book.site / "en/lines/lines.ipynb").read_bytes())
        student.run("jupyter", "execute", "--inplace", notebook)
        server.shutdown()
    assert "2.200" in notebook.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def jupyter(install, site):
    """The package as the downloads say to install it."""
    return install(site / wheel_name(), "ipykernel", "nbclient")


@pytest.mark.parametrize("language", ["", "en"], ids=["ko", "en"])
@pytest.mark.parametrize("page", PAGES)
def test_a_page_s_downloads_run_and_give_what_it_shows(jupyter, site, page, language, tmp_path):
    folder, name = site / language / page, page.rpartition("/")[2]
    notebook = tmp_path / f"{name}.ipynb"
    notebook.write_bytes((folder / notebook.name).read_bytes())
    jupyter.run("jupyter", "execute", notebook, cwd=tmp_path)
    script = folder / f"{name}.py"
    printed = jupyter.run("python", "-c", SHOWING, script, cwd=tmp_path, MPLBACKEND="agg")
    shown = BeautifulSoup((folder / "index.html").read_text(encoding="utf-8"), "html.parser")
    assert printed.count("[figure]") >= len(shown.select("figure > .picture"))
    for output in shown.select("[data-cell] samp"):
        text = re.sub(r"^\w+(Error|Warning): .*", "", output.text, flags=re.DOTALL)
        assert "".join(text.split()) in "".join(printed.split())
