from itertools import combinations

import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def _slope(x, y):
    require(np.ptp(x) > 0)
    return (x - x.mean()) @ y / np.sum((x - x.mean()) ** 2)


def resample(rng):
    x = np.sort(rng.choice(np.arange(1, 10), 5, replace=False))
    y = np.round(rng.uniform(8, 15) + rng.uniform(2, 4) * x + rng.normal(0, 4, 5)).astype(int)
    estimate = round(_slope(x, y), 2)
    *draws, drawn = np.sort(rng.integers(5, size=(4, 5)))
    others, cases = [round(_slope(x[i], y[i]), 2) for i in draws], drawn + 1
    distinct = np.unique(drawn)
    require(len(distinct) in (3, 4) and y.min() > 5 and min(others) > 0)
    x_mean, y_mean = x[drawn].mean(), y[drawn].mean()
    sxx, sxy = np.sum((x[drawn] - x_mean) ** 2), (x[drawn] - x_mean) @ y[drawn]
    slopes = np.array([*others, sxy / sxx])
    centre, sd = slopes.mean(), slopes.std(ddof=1)
    squares = 3 * sd**2
    dx, dy = x[drawn] - x.mean(), y[drawn] - y.mean()
    require(sxy > 0 and sd > 0.2 and len(set(others)) == 3)

    slope = Answer(
        sxy / sxx, 3, once=_slope(x[distinct], y[distinct]), old_means=dx @ dy / (dx @ dx)
    )
    bias = Answer(centre - estimate, 2, backwards=estimate - centre)
    se = Answer(sd, 2, of_mean=sd / 2, by_b=slopes.std(), variance=sd**2)
    return locals()


def three_intervals(rng):
    B, level = int(rng.choice([999, 1999, 3999])), int(rng.choice([90, 95]))
    shares = np.array([0.025, 0.05, 0.1, 0.9, 0.95, 0.975])
    positions = np.round((B + 1) * shares).astype(int)
    row = 0 if level == 95 else 1
    share = shares[row]
    z = round(stats.norm.isf(share), 3)
    estimate, se = round(rng.uniform(2.5, 5), 2), round(rng.uniform(0.4, 0.9), 2)
    skew = rng.choice([-1, 1]) * rng.uniform(0.5, 1)
    values = np.round(stats.pearson3.ppf(shares, skew, estimate, se), 2)
    low, high = values[row], values[5 - row]

    normal = Answer(estimate - z * se, 2, of_mean=estimate - z * se / np.sqrt(B))
    percentile = Answer(low, 2, one_tail=values[row + 1])
    basic = Answer(2 * estimate - high, 2, same_side=2 * estimate - low, undoubled=estimate - high)
    tail = Choice("right" if skew > 0 else "left")
    return locals()


def permutation(rng):
    growth = np.sort(rng.choice(np.arange(8, 30), 6, replace=False))
    chosen = np.sort(rng.choice(6, 3, replace=False, p=np.arange(1, 7) ** 2 / 91))
    treated, control = growth[chosen], np.delete(growth, chosen)
    total, rest = treated.sum(), control.sum()
    extreme = [group for group in combinations(growth.tolist(), 3) if sum(group) >= total]
    count, beyond = len(extreme), len([group for group in extreme if sum(group) > total])
    require(total > rest and count <= 4)
    B = int(rng.choice([199, 399, 499, 999]))
    k = int(rng.integers(1, B // 10))
    require(20 * (k + 1) != B + 1)

    slope = Answer((total - rest) / 3, 2, totals=total - rest)
    exact = Answer(count / 10, 2, one_sided=count / 20, strictly=beyond / 10)
    sampled = Answer((k + 1) / (B + 1), 4, uncounted=k / B, doubled=2 * (k + 1) / (B + 1))
    return locals()
