"""New environments outside the checkout, which see only what was installed into them."""

import os
import subprocess
import sys

import pytest

from tests.browser.conftest import base_url, browser, visit  # noqa: F401
from tests.paths import ROOT

UV = [sys.executable, "-m", "uv", "-q"]
PINNED = ["-c", "constraints.txt"]


class Environment:
    def __init__(self, folder, *requirements, versions=PINNED):
        self.folder = folder
        subprocess.run([*UV, "venv", "-p", sys.executable, folder / "env"], check=True)
        self.add(*versions, *requirements)

    def add(self, *arguments):
        install = [*UV, "pip", "install", "-p", self.folder / "env", "--compile-bytecode"]
        subprocess.run([*install, *arguments], cwd=ROOT, check=True)

    def run(self, *command, cwd=None, **variables):
        outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        path = os.pathsep.join([str(self.folder / "env" / "bin"), outside["PATH"]])
        done = subprocess.run(
            command,
            cwd=cwd or self.folder,
            env=outside | {"PATH": path} | variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    def new_environment(*requirements, **options):
        return Environment(tmp_path_factory.mktemp("outside"), *requirements, **options)

    return new_environment


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([*UV, "build", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))
