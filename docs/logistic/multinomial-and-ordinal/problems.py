import numpy as np
from scipy import special

from regnotes_site.problems import Answer, Choice, require


def from_counts(rng):
    a, b = rng.integers([35, 18, 10], [60, 35, 22]), rng.integers([15, 22, 25], [35, 40, 50])
    great, step = b[2] / b[0] / (a[2] / a[0]), b[2] / b[1] / (a[2] / a[1])
    lower = b[1:].sum() / b[0] / (a[1:].sum() / a[0])
    upper = b[2] / b[:2].sum() / (a[2] / a[:2].sum())
    risk = b[1:].sum() / b.sum() / (a[1:].sum() / a.sum())

    slope = Answer(np.log(great), 2, ratio=great, the_rest=np.log(upper))
    pair = Answer(step, 2, baseline=great, inverted=1 / step)
    cumulative = Answer(lower, 2, upper=upper, risk=risk)
    return locals()


def three_plans(rng):
    a2, a3 = np.round(rng.uniform([-1.6, -4], [-0.5, -2.5]), 1)
    b2, b3 = np.round(rng.uniform([0.06, 0.16], [0.13, 0.26]), 2)
    x, gap = int(rng.integers(6, 25)), int(rng.choice([3, 4, 5, 8, 10]))
    eta = np.array([0, a2 + b2 * x, a3 + b3 * x])
    odds = np.exp(eta)
    levels = int(rng.integers(3, 7))
    dfs = (levels - 1) * np.arange(1, 4)
    points = np.round(special.chdtri(dfs, 0.05), 2)
    deviance, fall = round(rng.uniform(500, 900), 1), round(rng.uniform(points[0], points[2]), 1)
    larger = round(deviance - fall, 1)
    require(abs(fall - points).min() > 0.2)

    standard = Answer(
        odds[1] / odds.sum(), 3, binary=special.expit(eta[1]), no_baseline=odds[1] / odds[1:].sum()
    )
    ratio = Answer(np.exp(gap * (b3 - b2)), 2, baseline=np.exp(gap * b3), one_unit=np.exp(b3 - b2))
    verdict = Choice("reject" if fall > points[1] else "keep")
    return locals()


def ratings(rng):
    slope = round(rng.uniform(-0.09, -0.03), 3)
    cuts = np.round(rng.uniform([-3.2, -1.3], [-2, -0.3]), 2)
    x, gap = int(rng.integers(8, 36)), int(rng.choice([5, 10, 15, 20]))
    logits = cuts - slope * x
    below = special.expit(logits)

    poor = Answer(below[0], 3, plus=special.expit(cuts[0] + slope * x), above=1 - below[0])
    fair = Answer(below[1] - below[0], 3, cumulative=below[1])
    ratio = Answer(np.exp(slope * gap), 3, inverted=np.exp(-slope * gap), one_unit=np.exp(slope))
    return locals()
