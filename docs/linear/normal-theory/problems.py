import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def rotation(rng):
    y = np.round(rng.uniform(30, 50) + rng.uniform(4, 14) * np.arange(4) + rng.normal(0, 5, 4))
    y = y.astype(int)
    a, b, c = np.array([[-3, -1, 1, 3], [1, -1, -1, 1], [-1, 3, -3, 1]]) @ y
    explained, left = a**2 / 20, b**2 / 4 + c**2 / 20
    critical = round(stats.f.ppf(0.95, 1, 2), 2)
    ratio = explained / (left / 2)
    require(a > 0 and 3 < ratio < 100 and abs(ratio - critical) > 0.5)

    ssr = Answer(explained, 2, unscaled=a**2, length=a**2 / np.sqrt(20))
    sse = Answer(left, 2, unscaled=b**2 + c**2, total=left + explained)
    f = Answer(ratio, 2, sums=explained / left, df=explained / (left / 3))
    verdict = Choice("reject" if ratio > critical else "keep")
    return locals()


def variance_interval(rng):
    n, k = int(rng.integers(14, 31)), int(rng.integers(2, 5))
    df = n - k - 1
    sse = round(df * rng.uniform(2, 5) ** 2)
    low, high = np.round(stats.chi2.ppf([0.025, 0.975], df), 2)
    limits = np.sqrt([sse / high, sse / low])
    claim = round(np.sqrt(sse / df) * rng.uniform(0.5, 1.1), 1)
    require(abs(limits - claim).min() > 0.1)

    s2 = Answer(sse / df, 2, no_intercept=sse / (n - k), n=sse / n)
    lower = Answer(limits[0], 2, variance=sse / high, swapped=limits[1])
    upper = Answer(limits[1], 2, variance=sse / low, mean_square=np.sqrt(sse / df / low))
    verdict = Choice("keep" if limits[0] < claim < limits[1] else "reject")
    return locals()


def two_coefficients(rng):
    n = int(rng.integers(15, 35))
    b2 = round(rng.uniform(1, 3), 2)
    b1 = round(b2 + rng.uniform(0.4, 2.2), 2)
    v1, v2 = np.round(rng.uniform(0.08, 0.25, 2), 3)
    cov = round(-rng.uniform(0.2, 0.7) * np.sqrt(v1 * v2), 3)
    variance = v1 + v2 - 2 * cov
    statistic = (b1 - b2) / np.sqrt(variance)
    critical = round(stats.t.ppf(0.975, n - 3), 3)
    require(abs(statistic - critical) > 0.05)

    se = Answer(
        np.sqrt(variance),
        3,
        independent=np.sqrt(v1 + v2),
        sign=np.sqrt(v1 + v2 + 2 * cov),
        once=np.sqrt(v1 + v2 - cov),
    )
    t = Answer(statistic, 2, variance=(b1 - b2) / variance)
    df = Answer(n - 3, 0, line=n - 2)
    verdict = Choice("reject" if statistic > critical else "keep")
    return locals()
