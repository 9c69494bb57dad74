"""Fits on shapes and data between the main ones, with AVX-512 on and off."""

import os
import subprocess
import sys
import time
from functools import partial

import numpy as np
import statsmodels.api as sm

from benchmarks import counts
from benchmarks.contest import Contest, Sections, Work
from benchmarks.core import TOLERANCE, estimates, our_fit, python_peers, r_fits, simulate

SHAPES = [(10_000, 3), (12_000, 4), (16_000, 2), (17_000, 6), (20_000, 8), (23_000, 3)]
SWITCH = "NPY_DISABLE_CPU_FEATURES"


def between(contest: Contest, rows: float) -> None:
    """A logistic fit on each shape, and the other kinds on every other one."""
    state = ", no AVX-512" if os.environ.get(SWITCH) else ""
    shapes = [shape for shape in SHAPES if shape[0] <= rows]

    def race(model: str, n: int, p: int, year: bool = False) -> None:
        x, y, w = simulate(model, n, p)
        if year:  # far from zero, so nearly a multiple of the intercept's column
            x[:, 0] = np.round(2010 + 5 * x[:, 0])
        contest.r.assign(X=x, y=y)
        peers = r_fits(model, "y ~ X", n) | ({} if model == "rq" else python_peers(model, x, y, w))
        label = f"`{model}`{' with a year' if year else ''}, n = {n:,}, p = {p}{state}"
        ours = partial(our_fit, model, x=x, y=y)
        contest.race(label, ours, peers, 2 if year else 3, TOLERANCE[model], may_be_wrong=year)

    for n, p in shapes:
        race("glm", n, p)
    for n, p in shapes[::2]:
        race("lm", n, p)
        race("rq", n, p)
        counts.race("poisson", contest, n, p, state)
    for n, p in shapes[3:4]:
        race("lm", n, p, year=True)
        race("glm", n, p, year=True)
        probit(contest, n, p, state)


def probit(contest: Contest, n: int, p: int, state: str) -> None:
    """statsmodels takes its errors from the observed information, so they differ a little."""
    x, y, _ = simulate("glm", n, p)
    full = sm.add_constant(x)
    contest.r.assign(X=x, y=y)
    peers: dict[str, Work] = {
        "statsmodels": lambda: estimates(sm.Probit(y, full).fit(disp=False)),
        "R glm": 'estimates(glm(y ~ X, family = binomial("probit")))',
    }
    ours = partial(our_fit, "glm", x=x, y=y, link="probit")
    contest.race(f"probit `glm`, n = {n:,}, p = {p}{state}", ours, peers, 2, 1e-2)


def without_avx512(contest: Contest, rows: float) -> None:
    """The same in a new process, because NumPy and OpenBLAS choose their paths as they load."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    if features := [name for name in found if name == "X86_V4" or name.startswith("AVX512")]:
        command = [sys.executable, "-m", "benchmarks.fits", "between", f"--rows={rows}"]
        command += ["--cpu"] if contest.clock is time.process_time else []
        env = os.environ | {SWITCH: " ".join(features), "OPENBLAS_CORETYPE": "Haswell"}
        lines = subprocess.check_output(command, env=env, encoding="utf-8").splitlines()
        print(*(line for line in lines if "no AVX-512" in line), sep="\n", flush=True)


SECTIONS: Sections = {"between": between, "without-avx512": without_avx512}
FLOORS: Sections = {}
