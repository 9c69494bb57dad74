import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def partial_f(rng):
    n, k, levels = int(rng.integers(25, 61)), int(rng.integers(2, 4)), int(rng.integers(3, 6))
    q, p = levels - 1, k + levels
    full = int(rng.integers(30, 90)) * 10
    reduced = round(full * (1 + rng.uniform(0.8, 6) * q / (n - p)))
    ratio = (reduced - full) / q / (full / (n - p))
    critical = round(stats.f.ppf(0.95, q, n - p), 2)
    require(abs(ratio - critical) > 0.1)

    numerator = Answer(q, 0, every_level=levels, one=1)
    denominator = Answer(n - p, 0, reduced=n - p + q, every_level=n - p - 1)
    f = Answer(ratio, 2, no_q=q * ratio, reduced=(reduced - full) / q / (reduced / (n - p + q)))
    verdict = Choice("needed" if ratio > critical else "unclear")
    return locals()


def criteria(rng):
    n = int(rng.integers(30, 91))
    sizes = np.cumsum([2, rng.integers(1, 3), rng.integers(2, 4)])
    gains = np.diff(sizes) * rng.uniform(0.5, 7, 2)
    sse = np.round(rng.uniform(500, 900) * np.exp(-np.cumsum([0, *gains]) / n)).astype(int)
    added, fits = sizes[1:] - sizes[0], n * np.log(sse[1:] / sse[0])
    aics, bics = np.append(0, fits + 2 * added), np.append(0, fits + np.log(n) * added)
    require(np.diff(np.sort([aics, bics])).min() > 0.2)

    aic = Answer(aics[2], 2, base_ten=fits[1] / np.log(10) + 2 * added[1], no_penalty=fits[1])
    bic = Answer(bics[2], 2, aic=aics[2], one=fits[1] + np.log(n))
    by_aic, by_bic = Choice("abc"[aics.argmin()]), Choice("abc"[bics.argmin()])
    return locals()


def inflation(rng):
    n = int(rng.integers(20, 41))
    r2, r2_other = round(rng.uniform(0.6, 0.8), 2), round(rng.uniform(0.75, 0.96), 2)
    sjj, s = 10 * round(n * rng.uniform(5, 12)), round(rng.uniform(3, 4.5), 1)
    error = s / np.sqrt(sjj * (1 - r2_other))
    b = round(error * rng.uniform(0.9, 3.2), 2)
    critical = round(stats.t.ppf(0.975, n - 4), 3)
    apart = b / (s / np.sqrt(sjj))
    require(abs(b / error - critical) > 0.05 and apart > critical + 0.05)
    factor = 1 / (1 - r2_other)

    vif = Answer(factor, 2, response=1 / (1 - r2), squared=1 / (1 - r2_other**2))
    se = Answer(error, 3, uninflated=s / np.sqrt(sjj), no_root=s / np.sqrt(sjj) * factor)
    t_apart = Answer(apart, 2, actual=b / error, no_root=b / error * factor)
    verdict = Choice("significant" if b / error > critical else "hidden")
    return locals()
