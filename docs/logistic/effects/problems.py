import numpy as np
from scipy.special import expit

from regnotes_site.problems import Answer, Choice, require


def average(rng):
    slope, sizes = round(rng.uniform(0.12, 0.45), 3), 10 * rng.integers(3, 21, 3)
    pi = rng.permutation([rng.integers(8, 28), rng.integers(35, 66), rng.integers(75, 94)]) / 100
    w = pi * (1 - pi)
    n, top, total = sizes.sum(), int(w.argmax()), sizes @ w
    effect, share = slope * total / n, sizes @ pi / n

    steepest = Choice(["first", "second", "third"][top])
    largest = Answer(slope * w[top], 3, no_complement=slope * pi[top], coefficient=slope)
    points = Answer(
        100 * effect,
        2,
        unweighted=100 * slope * w.mean(),
        mean_first=100 * slope * share * (1 - share),
        proportion=effect,
    )
    return locals()


def delta(rng):
    b0, b1 = round(rng.uniform(-1.2, -0.3), 2), round(rng.uniform(0.2, 0.4), 2)
    # The covariance matrix of a real design, so that the estimates and the matrix agree.
    months = rng.integers(0, 9, rng.integers(70, 140))
    design, chances = np.vander(months, 2, increasing=True), expit(b0 + b1 * months)
    (v00, v01), (_, v11) = np.linalg.inv((design.T * chances * (1 - chances)) @ design).round(4)
    x = int(rng.integers(5, 9))
    eta, variance = b0 + b1 * x, v00 + 2 * x * v01 + x**2 * v11
    pi, se = expit(eta), np.sqrt(variance)
    w, end = pi * (1 - pi), eta + 1.96 * se

    chance = Answer(pi, 3, logit=eta)
    logit_se = Answer(
        se,
        3,
        independent=np.sqrt(v00 + x**2 * v11),
        once=np.sqrt(variance - x * v01),
        variance=variance,
    )
    chance_se = Answer(w * se, 3, inside=np.sqrt(w * variance), no_complement=pi * se)
    upper = Answer(expit(end), 3, symmetric=pi + 1.96 * w * se, logit=end)
    return locals()


def two_scales(rng):
    b0, b1, b2, b3 = rng.uniform([-1.8, 0.6, 0.8, -0.35], [0.8, 1.2, 1.8, 0.45]).round(2)
    eta = b0 + np.array([0, b1, b2, b1 + b2 + b3])
    pi = expit(eta)
    gains = 100 * (pi[[1, 3]] - pi[[0, 2]])
    require(abs(b3) >= 0.1 and abs(gains[1] - gains[0]) > 1)

    ratio = Answer(np.exp(b1 + b3), 2, main=np.exp(b1), product=np.exp(b3))
    new = Answer(gains[0], 1, slope=100 * b1 * pi[0] * (1 - pi[0]), proportion=gains[0] / 100)
    returning = Answer(
        gains[1], 1, no_product=100 * (expit(eta[3] - b3) - pi[2]), proportion=gains[1] / 100
    )
    if gains[1] > gains[0]:
        verdict = Choice("both_larger" if b3 > 0 else "difference_larger")
    else:
        verdict = Choice("ratio_larger" if b3 > 0 else "both_smaller")
    return locals()
