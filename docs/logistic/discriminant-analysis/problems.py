import numpy as np
from scipy import special

from regnotes_site.problems import Answer, Choice, require


def two_varieties(rng):
    n0, n1 = rng.permutation([rng.integers(10, 17), rng.integers(22, 41)]).tolist()
    m0 = round(rng.uniform(10, 14), 1)
    m1, x = np.round(m0 + rng.uniform([2, 0], [4, 3.5]), 1)
    s0, s1 = np.round(rng.uniform(1.3, 1.9, 2), 1)
    squares = (n0 - 1) * s0**2 + (n1 - 1) * s1**2
    s2, middle, prior = squares / (n0 + n1 - 2), (m0 + m1) / 2, np.log(n1 / n0)
    b1 = (m1 - m0) / s2
    eta = prior + b1 * (x - middle)

    pooled = Answer(s2, 2, unweighted=(s0**2 + s1**2) / 2, by_n=squares / (n0 + n1))
    slope = Answer(b1, 2, by_sd=(m1 - m0) / np.sqrt(s2))
    boundary = Answer(middle - prior / b1, 2, midpoint=middle, wrong_way=middle + prior / b1)
    posterior = Answer(
        special.expit(eta), 2, no_prior=special.expit(eta - prior), other=special.expit(-eta)
    )
    return locals()


def two_scores(rng):
    v1, v2, c = (5 * rng.integers([8, 8, 3], [17, 17, 8])).tolist()
    d1, d2 = int(rng.integers(8, 15)), int(rng.integers(2, 10))
    m0 = rng.integers(50, 66, 2)
    m1 = m0 + np.array([d1, d2])
    x, middle = m0 + rng.integers(-3, 16, 2), (m0 + m1) / 2
    det = v1 * v2 - c**2
    b = np.array([v2 * d1 - c * d2, v1 * d2 - c * d1]) / det
    eta = b @ (x - middle)
    require(abs(b).min() > 0.01)

    first = Answer(b[0], 3, alone=d1 / v1, sign=(v2 * d1 + c * d2) / det)
    second = Answer(b[1], 3, alone=d2 / v2, sign=(v1 * d2 + c * d1) / det)
    posterior = Answer(special.expit(eta), 2, logit=eta, other=special.expit(-eta))
    return locals()


def new_prior(rng):
    n0, n1 = (10 * rng.integers([11, 4], [21, 11])).tolist()
    percent, b1 = int(rng.integers(2, 13)), round(rng.uniform(0.1, 0.3), 2)
    b0 = round(-b1 * rng.uniform(35, 60), 2)
    before, after = np.log(n1 / n0), special.logit(percent / 100)
    moved = b0 - before + after
    low, high = -b0 / b1, -moved / b1
    x = round(low + (high - low) * rng.uniform(-0.7, 1.7))
    require(min(abs(x - low), abs(x - high)) > 0.5 and before - after > 0.7)

    intercept = Answer(
        moved, 2, kept=b0 + after, shares=b0 + np.log(percent / 100 * (n0 + n1) / n1)
    )
    boundary = Answer(high, 1, old=low)
    verdict = Choice("both" if x > high else "old" if x > low else "neither")
    return locals()
