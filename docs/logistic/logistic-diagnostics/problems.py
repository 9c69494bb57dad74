import numpy as np
from scipy import special

from regnotes_site.problems import Answer, Choice, require


def hosmer(rng):
    g, size = int(rng.integers(4, 6)), int(rng.choice([40, 50, 60, 80]))
    chances = np.linspace(rng.uniform(0.15, 0.25), rng.uniform(0.6, 0.8), g)
    observed = rng.binomial(size, special.expit(special.logit(chances) + rng.normal(0, 0.3, g)))
    # With an intercept, the expected counts add up to the observed total.
    expected = np.round(chances * observed.sum() / chances.sum(), 1)
    expected[-1] = round(observed.sum() - expected[:-1].sum(), 1)
    require(expected.min() >= 5 and expected.max() <= size - 5)
    which = int(rng.integers(g))
    gaps = observed - expected
    terms = gaps**2 / (expected * (1 - expected / size))
    points = np.round(special.chdtri([2, 3, 4, 5], 0.05), 2)
    critical = points[g - 4]
    require(abs(terms.sum() - critical) > 0.2)

    residual = Answer(gaps[which] / size, 3, backwards=-gaps[which] / size, total=gaps[which])
    statistic = Answer(terms.sum(), 2, no_factor=np.sum(gaps**2 / expected))
    verdict = Choice("reject" if terms.sum() > critical else "keep")
    return locals()


def one_borrower(rng):
    b0, b1 = round(rng.uniform(-4.5, -2.5), 1), round(rng.uniform(0.05, 0.11), 2)
    x, hat = int(rng.integers(10, 71)), round(rng.uniform(0.04, 0.2), 2)
    eta = b0 + b1 * x
    require(0.5 < abs(eta) < 2.2)
    y, pi = (1 if eta < 0 else 0), special.expit(eta)
    sd, chance = np.sqrt(pi * (1 - pi)), (pi if y == 1 else 1 - pi)
    r, sign = (y - pi) / sd, np.sign(y - pi)
    d, distance = sign * np.sqrt(-2 * np.log(chance)), r**2 / 2 * hat / (1 - hat) ** 2

    pearson = Answer(r, 2, raw=y - pi, no_root=r / sd)
    deviance = Answer(d, 2, sign=-d, other=sign * np.sqrt(-2 * np.log(1 - chance)))
    cook = Answer(distance, 3, no_p=2 * distance, no_square=distance * (1 - hat))
    return locals()


def tanks(rng):
    n = int(rng.integers(16, 41))
    pearson = round((n - 2) * rng.uniform(2, 4.5), 1)
    se = round(rng.uniform(0.08, 0.25), 3)
    slope = round(se * rng.uniform(2.3, 5), 2)
    phi, critical = pearson / (n - 2), round(special.stdtrit(n - 2, 0.975), 3)
    t = slope / (se * np.sqrt(phi))
    require(abs(t - critical) > 0.1)

    dispersion = Answer(phi, 2, by_n=pearson / n, one_coefficient=pearson / (n - 1))
    corrected = Answer(se * np.sqrt(phi), 3, no_root=se * phi, divided=se / np.sqrt(phi))
    verdict = Choice("reject" if t > critical else "keep")
    return locals()
