import numpy as np
from scipy.special import chdtri, expit

import regnotes as rn
from regnotes_site.problems import Answer, Choice, require


def _null_deviance(k, n):
    return -2 * (k * np.log(k / n) + (n - k) * np.log(1 - k / n))


def two_groups(rng):
    n0, n1 = rng.integers(30, 71, 2)
    k0, k1 = (round(n0 * rng.uniform(0.4, 0.6)), round(n1 * rng.uniform(0.6, 0.8)))
    n, k = n0 + n1, k0 + k1
    parts = [_null_deviance(k0, n0), _null_deviance(k1, n1)]
    d1, d2 = _null_deviance(k, n), sum(parts)
    require(d1 - d2 > 0.8 and abs(d1 - d2 - 3.84) > 0.4)

    null = Answer(d1, 2, no_two=d1 / 2, half=2 * n * np.log(2), events=-2 * k * np.log(k / n))
    residual = Answer(d2, 2, no_two=d2 / 2, grouped=0)
    statistic = Answer(d1 - d2, 2, doubled=2 * (d1 - d2), backwards=d2 - d1)
    require(np.isclose(round(d1, 2) - round(d2, 2), round(d1 - d2, 2)))
    verdict = Choice("reject" if d1 - d2 > 3.84 else "retain")
    return locals()


def nested(rng):
    n, levels = int(rng.integers(250, 600)), int(rng.integers(3, 6))
    q = levels - 1
    critical = chdtri([q, levels], 0.05).round(2)
    low, high = [(1, 2 * q), (2 * q, critical[0]), (critical[0], 20)][rng.integers(3)]
    null = round(_null_deviance(round(n * rng.uniform(0.15, 0.3)), n), 2)
    first, second = round(rng.uniform(10, 35), 2), round(rng.uniform(low + 0.2, high - 0.2), 2)
    middle = round(null - first, 2)
    last = round(middle - second, 2)

    df = Answer(n - 2 - q, 0, one=n - 3, all_levels=n - 2 - levels)
    fall = Answer(second, 2, from_null=null - last)
    aic = Answer(
        last + 2 * (q + 2), 2, no_intercept=last + 2 * (q + 1), variance=last + 2 * (q + 3)
    )
    verdict = Choice("both" if second > critical[0] else "aic" if second > 2 * q else "neither")
    return locals()


def goodness(rng):
    m, dose = 10 * int(rng.integers(5, 11)), np.arange(1, 5)
    bend = rng.uniform(-0.5, 0.5) * np.array([1, -1, -1, 1])
    dead = rng.binomial(m, expit(0.8 * (dose - 2.5) + bend))
    require((np.diff(dead) > 0).all() and dead[0] > 0 and dead[3] < m)
    fit = rn.glm(x=dose, y=dead / m, weights=[m] * 4, family="binomial")
    pi = fit.fitted.to_numpy().round(3)
    of_dead = 2 * dead * np.log(dead / (m * pi))
    of_alive = 2 * (m - dead) * np.log((m - dead) / (m * (1 - pi)))
    parts, blank = (of_dead + of_alive).round(2), int(rng.integers(4))
    hat, missing = m * pi[blank], of_dead[blank] + of_alive[blank]
    total = np.delete(parts, blank).sum() + missing
    require(m * np.minimum(pi, 1 - pi).min() > 5 and missing > 0.3 and abs(total - 5.99) > 0.4)

    expected = Answer(hat, 2, survivors=m - hat)
    part = Answer(missing, 2, deaths=of_dead[blank], no_two=missing / 2)
    deviance = Answer(total, 2, squared=parts @ parts)
    verdict = Choice("fails" if total > 5.99 else "fits")
    return locals()
