"""Interleaved timing, and the rows of the results table."""

import gc
import statistics
import time
from collections.abc import Callable, Mapping
from typing import TypeAlias

Run: TypeAlias = Callable[[], float]  # does the work, and returns the seconds it took

HEADER = (
    "| work | ours | against | theirs | ratio | target | holds |\n|---|--:|---|--:|--:|--:|---|"
)


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> Run:
    """Time `work`. Quick work is repeated for 20 ms, and the mean is taken."""

    def run() -> float:
        calls, start = 0, clock()
        while (elapsed := clock() - start) < 0.02 or calls == 0:
            work()
            calls += 1
        return elapsed / calls

    return run


def medians(
    runs: Mapping[str, Run], rounds: int = 3, earlier: Mapping[str, float] | None = None
) -> dict[str, float]:
    """The median time of each run. They take turns, so a slow spell falls on them all alike.

    `earlier` holds the times of a round already taken, to be counted too.
    """
    times: dict[str, list[float]] = {name: [earlier[name]] if earlier else [] for name in runs}
    gc.freeze()  # or collections would spend their time on the libraries that were imported
    for _ in range(rounds):
        for name, run in runs.items():
            gc.collect()
            times[name].append(run())
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def duration(seconds: float) -> str:
    """A time to three digits, in a unit that suits it."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def verdict(holds: bool) -> str:
    """A cell of the last column."""
    return "yes" if holds else "**no**"


def row(work: str, ours: float, peer: str, theirs: float, target: float | None) -> str:
    """One Markdown row under `HEADER`. A row with no target is only reported."""
    ratio = theirs / ours
    goal = ["", ""] if target is None else [f"{target:g}x", verdict(ratio >= target)]
    cells = [work, duration(ours), peer, duration(theirs), f"{ratio:.2f}x", *goal]
    return f"| {' | '.join(cells)} |"
