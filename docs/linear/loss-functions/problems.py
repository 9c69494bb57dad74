import numpy as np
from scipy.special import huber

from regnotes_site.problems import Answer, Choice, require


def one_number(rng):
    y = rng.permutation([*rng.choice(np.arange(10, 45), 6, replace=False), rng.integers(70, 130)])
    ordered, tau = np.sort(y), float(rng.choice([0.2, 0.25, 0.75, 0.8]))
    mean, median, rank = y.mean(), ordered[3], int(np.ceil(7 * tau))
    distances = abs(ordered - median)

    squared = Answer(mean, 2, median=median)
    absolute = Answer(median, 0, unsorted=y[3])
    sad = Answer(distances.sum(), 0, signed=(y - median).sum())
    quantile = Answer(ordered[rank - 1], 0, other_end=ordered[7 - rank])
    return locals()


def score_a_line(rng):
    x, k = np.arange(1, 6), int(rng.integers(2, 6))
    b0, b1 = int(rng.integers(25, 45)), int(rng.integers(2, 7))
    e = rng.integers(-k, k + 1, 5)
    e[rng.integers(5)] = rng.choice([-1, 1]) * rng.integers(9, 21)
    y = b0 + b1 * x + e
    other = e - rng.integers(-3, 4) - rng.integers(-1, 2) * (x - 3)
    own_sse, own_sad = e @ e, abs(e).sum()
    other_sse, other_sad = other @ other, abs(other).sum()
    require(own_sse != other_sse and own_sad != other_sad)
    by_squares = "A" if own_sse < other_sse else "B"
    by_sizes = "A" if own_sad < other_sad else "B"
    losses = huber(k, e)

    sse = Answer(own_sse, 0, squared_sum=e.sum() ** 2)
    sad = Answer(own_sad, 0, signed=e.sum())
    total = Answer(losses.sum(), 1, all_squared=own_sse / 2, no_constant=losses.sum() + k**2 / 2)
    winners = Choice(f"{by_squares}{by_sizes}".lower())
    return locals()


def bakery(rng):
    taus = np.array([0.1, 0.25, 0.5, 0.75, 0.9])
    row, unit = int(rng.choice([0, 1, 3, 4])), int(rng.integers(2, 6)) * 500
    short, spare = (unit * part for part in [(1, 9), (1, 3), (1, 1), (3, 1), (9, 1)][row])
    steps = np.array([-2, -1, 0, 1, 2])
    intercepts = rng.integers(30, 60) + steps * rng.integers(3, 7)
    slopes = (rng.integers(15, 30) + steps * rng.integers(1, 4)) / 10
    orders, days = int(rng.integers(3, 9)) * 10, int(rng.integers(10, 20)) * 20
    lines = intercepts + slopes * orders
    share = taus[row]

    tau = Answer(share, 2, reversed=1 - share)
    bake = Answer(lines[row], 0, median=lines[2], reversed=lines[4 - row])
    sold_out = Answer(days * (1 - share), 0, below=days * share, half=days / 2)
    return locals()
