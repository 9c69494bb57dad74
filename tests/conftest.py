import os
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest
from filelock import FileLock

from regnotes_site.common.cache import Cache
from regnotes_site.examples.r_scripts import INSTALL_HINT
from regnotes_site.examples.runner import run_examples
from tests.paths import DOCS, ROOT


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("REGNOTES_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"may not skip here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def no_open_figures():
    """Before as well as after, since the package's doctests leave theirs open."""
    plt.close("all")
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def needs_r():
    if not shutil.which("Rscript"):
        pytest.skip(INSTALL_HINT)


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or pytest.skip("install Chromium: apt-get install chromium")


@pytest.fixture
def no_korean_font(tmp_path, monkeypatch):
    """Hides the machine's fonts, but for one of Latin letters, from the programs a test starts."""
    fonts = tmp_path / "fonts"
    fonts.mkdir()
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/cmr10.ttf"), fonts)
    settings = f"<fontconfig><dir>{fonts}</dir><cachedir>{fonts}</cachedir></fontconfig>"
    (fonts / "fonts.conf").write_text(settings, encoding="utf-8")
    monkeypatch.setenv("FONTCONFIG_FILE", str(fonts / "fonts.conf"))


@pytest.fixture(scope="session")
def run_example():
    """Runs an example with the build's own runner and cache."""
    cache = Cache(ROOT / ".cache" / "regnotes")

    def run(path):
        outcome = run_examples([path], DOCS, cache)[path]
        if outcome.error:
            raise outcome.error
        return outcome

    return run


@pytest.fixture
def values(request, run_example):
    """The variables of the example whose chapter the test's file is named after."""
    slug = request.path.stem.removeprefix("test_").replace("_", "-")
    [path] = DOCS.glob(f"*/{slug}/example.py")
    return run_example(path).values


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The whole book, built once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "book"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", folder]
            done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
            folder.with_suffix(".log").write_text(done.stderr, encoding="utf-8")
            assert done.returncode == 0, done.stderr
    return folder
