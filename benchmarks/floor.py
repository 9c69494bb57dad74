"""The second table: time against the least the machine could need, growth with n, and memory."""

import tracemalloc
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from benchmarks.contest import Array, Contest
from benchmarks.timing import duration, medians, timed, verdict


def header(n: int) -> str:
    """The two lines above the rows."""
    return (
        f"| n = {n:,} | time | passes over X | Gram products | time over that of n/10 "
        "| memory beyond the inputs' copy | allowed | holds |\n|---|--:|--:|--:|--:|--:|--:|---|"
    )


def floor_row(
    contest: Contest,
    label: str,
    fit: Callable[..., object],
    arrays: Mapping[str, Array],
    copies: int = 2,
    vectors: int = 8,
) -> None:
    """Print the row of `fit(**arrays)`, where `arrays["x"]` has no column of ones.

    Beyond one copy of its inputs, the fit is allowed `copies` of X and `vectors` of length n.
    """
    n = len(arrays["x"])
    full = np.asfortranarray(np.column_stack([np.ones(n), arrays["x"]]))
    work: dict[str, Callable[[], object]] = {
        "fit": partial(fit, **arrays),
        "tenth": partial(fit, **{name: values[: n // 10] for name, values in arrays.items()}),
        "pass": partial(np.matmul, full, np.ones(full.shape[1])),
        "gram": partial(np.matmul, full.T, full),
    }
    times = medians({name: timed(call, contest.clock) for name, call in work.items()})
    inputs = sum(values.nbytes for values in {**arrays, "x": full}.values())
    tracemalloc.start()
    work["fit"]()
    extra = tracemalloc.get_traced_memory()[1] - inputs
    tracemalloc.stop()
    allowed = copies * full.nbytes + vectors * n * full.itemsize
    ratios = " | ".join(f"{times['fit'] / times[name]:.1f}" for name in ("pass", "gram", "tenth"))
    memory = f"{extra / 1e6:.0f} MB | {allowed / 1e6:.0f} MB | {verdict(extra <= allowed)}"
    print(f"| {label} | {duration(times['fit'])} | {ratios} | {memory} |", flush=True)
