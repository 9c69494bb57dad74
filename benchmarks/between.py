"""`glm` on shapes between the main ones, with NumPy's AVX-512 paths on and off."""

import os
import subprocess
import sys
import time
from functools import partial

import numpy as np

from benchmarks import counts
from benchmarks.contest import Contest, Sections
from benchmarks.core import TOLERANCE, our_fit, python_peers, r_fits, simulate

SHAPES = [(10_000, 3), (12_000, 4), (16_000, 2), (17_000, 6), (20_000, 8), (23_000, 3)]
SWITCH = "NPY_DISABLE_CPU_FEATURES"


def between(contest: Contest, rows: float) -> None:
    """A logistic fit on each shape, and a Poisson fit on every other one."""
    state = ", no AVX-512" if os.environ.get(SWITCH) else ""
    for n, p in [shape for shape in SHAPES if shape[0] <= rows]:
        x, y, w = simulate("glm", n, p)
        contest.r.assign(X=x, y=y)
        peers = python_peers("glm", x, y, w) | r_fits("glm", "y ~ X", n)
        label = f"`glm`, n = {n:,}, p = {p}{state}"
        contest.race(label, partial(our_fit, "glm", x=x, y=y), peers, 3, TOLERANCE["glm"])
    for n, p in [shape for shape in SHAPES[::2] if shape[0] <= rows]:
        counts.race("poisson", contest, n, p, state)


def without_avx512(contest: Contest, rows: float) -> None:
    """The same in a new process, because NumPy chooses its paths as it is imported."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    if features := [name for name in found if name == "X86_V4" or name.startswith("AVX512")]:
        command = [sys.executable, "-m", "benchmarks.fits", "between", f"--rows={rows}"]
        command += ["--cpu"] if contest.clock is time.process_time else []
        env = os.environ | {SWITCH: " ".join(features)}
        lines = subprocess.check_output(command, env=env, encoding="utf-8").splitlines()
        print(*(line for line in lines if "no AVX-512" in line), sep="\n", flush=True)


SECTIONS: Sections = {"between": between, "without-avx512": without_avx512}
FLOORS: Sections = {}
