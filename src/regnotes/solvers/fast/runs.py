"""Moving sums."""

from regnotes.arrays import Array


def run_totals(values: Array, length: int) -> Array:
    """The sum of each run of `length` neighbours, built by doubling shorter runs.

    In `np.cumsum` each addition waits for the last, which takes several times as long.
    """
    totals, width = values, 1
    for digit in f"{length:b}"[1:]:
        totals, width = totals[:-width] + totals[width:], 2 * width
        if digit == "1":
            totals = totals[:-1]
            totals += values[width:]
            width += 1
    return totals
