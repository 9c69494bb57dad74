"""Race regnotes against its peers, in Python and in R, after checking that the answers agree."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from benchmarks.timing import Run, medians, row, timed, verdict

Array: TypeAlias = NDArray[np.float64]
Work: TypeAlias = Callable[[], Any] | str  # a Python call, or an R expression

COMPARED = 200  # how many of the numbers returned are compared; peer.R sends as many


class R:
    """One R process that keeps its data between requests and times itself."""

    def __init__(self, cpu: bool) -> None:
        command = ["Rscript", str(Path(__file__).with_name("peer.R")), *(["--cpu"] if cpu else [])]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def __call__(self, expression: str) -> tuple[float, Array]:
        assert self.process.stdin and self.process.stdout
        print(expression, file=self.process.stdin, flush=True)
        seconds, *values = map(float, self.process.stdout.readline().split())
        return seconds, np.array(values)

    def assign(self, **arrays: Array) -> None:
        """Copy vectors and matrices into R."""
        with tempfile.TemporaryDirectory() as folder:
            for name, values in arrays.items():
                path = Path(folder, name)
                values.T.astype(np.float64).ravel().tofile(path)
                shape = f"{len(values)}, {values.size // len(values)}"
                self(f'{{{name} <- drop(read_matrix("{path.as_posix()}", {shape})); 0}}')


@dataclass
class Contest:
    """Prints a row of the table for each race."""

    r: R
    clock: Callable[[], float] = time.perf_counter
    every_peer: bool = False
    ratios: list[float] = field(default_factory=list)

    def race(
        self,
        label: str,
        ours: Work,
        peers: Mapping[str, Work],
        target: float | None,
        tolerance: float = 1e-6,
        may_be_wrong: bool = False,
    ) -> float:
        """Our time, printed beside the fastest peer's.

        A first run of everyone checks the answers, to `tolerance` of each number or of their
        median size. A wrong peer stops the benchmark, unless peers `may_be_wrong`: then it is left
        out. Peers that took 0.3 seconds and 1.5 times the best are not run again, and none is
        if the best took 2 seconds.
        """
        mine, answer = self._answer(ours)
        allowed = tolerance * np.maximum(np.abs(answer), np.median(np.abs(answer)))
        first = {}
        for name, work in peers.items():
            seconds, theirs = self._answer(work)
            if np.all(np.abs(theirs - answer) <= allowed):
                first[name] = seconds
            elif not may_be_wrong:
                worst = np.max(np.abs(theirs - answer) / allowed) * tolerance
                raise AssertionError(f"{label}: {name} disagrees with regnotes by {worst:.2g}")
        best = min(first.values())
        rivals = {name: peers[name] for name in first if first[name] < max(1.5 * best, 0.3)}
        runs = {name: self._run(work) for name, work in {"ours": ours, **rivals}.items()}
        if best > 2:  # too slow to run again
            times = first | medians({"ours": runs["ours"]})
        elif best < 1:
            times = medians(runs, rounds=7 if best < 0.1 else 3)
        else:  # slow enough to need no warming up, so the first run is one of the three
            times = medians(runs, rounds=2, earlier={"ours": mine, **first})
        mine, fastest = times.pop("ours"), min(times, key=times.__getitem__)
        self.ratios.append(times[fastest] / mine)
        print(row(label, mine, fastest, times[fastest], target), flush=True)
        return mine

    def geometric_mean(self, label: str, target: float) -> None:
        """Print the mean of the ratios since `ratios` was last cleared."""
        mean = statistics.geometric_mean(self.ratios)
        cells = f"{mean:.2f}x | {target:g}x | {verdict(mean >= target)}"
        print(f"| {label}, geometric mean | | | | {cells} |", flush=True)

    def _answer(self, work: Work) -> tuple[float, Array]:
        if isinstance(work, str):
            return self.r(work)
        start = self.clock()
        values = work()
        return self.clock() - start, np.asarray(values, np.float64).ravel()[:COMPARED]

    def _run(self, work: Work) -> Run:
        return (lambda: self.r(work)[0]) if isinstance(work, str) else timed(work, self.clock)


# By its name on the command line, a function of the contest and of the most rows to try.
Sections: TypeAlias = dict[str, Callable[[Contest, float], None]]
