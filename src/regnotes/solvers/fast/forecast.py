"""A head start at each penalty of a path. It only saves time: the solver's steps end the fit."""

import numpy as np

from regnotes.arrays import Array


def forecast(path: Array, penalties: Array, k: int, lasso: bool = True) -> Array:
    """A guess at row k, from the rows before it if the penalties fall in small, even ratios."""
    last: Array = path[max(k - 1, 0)]
    if k < 3:
        return last.copy()
    first, second, third, fourth = penalties[k - 3 : k + 1].tolist()
    ratio = fourth / third
    if ratio < 0.5 or abs(third / second - ratio) + abs(second / first - ratio) > 0.01:
        return last.copy()
    change: Array = last - path[k - 2]
    if not lasso:  # a parabola in log λ
        earliest: Array = path[k - 3]
        return earliest + 3 * change
    guess: Array = last + ratio * change  # a line in λ, which stops at zero
    np.putmask(guess, guess * last <= 0, 0)
    return guess
