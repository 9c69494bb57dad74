import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def durbin_watson(rng):
    d_lower, d_upper = 0.76, 1.33  # eight observations, one explanatory variable
    walk = rng.normal(0, 3, 8).cumsum() + rng.normal(0, 1, 8)
    e = np.round(walk - walk.mean()).astype(int)
    e[rng.integers(8)] -= e.sum()  # residuals add up to zero
    steps = np.diff(e)
    changes, sse = steps @ steps, e @ e
    require(sse > 30 and abs(e).max() < 10)
    ratio = changes / sse
    require(ratio < 1.9 and min(abs(ratio - d_lower), abs(ratio - d_upper)) > 0.03)

    dw = Answer(
        ratio,
        3,
        inverted=1 / ratio,
        products=e[1:] @ e[:-1] / sse,
        short_sum=changes / (e[1:] @ e[1:]),
    )
    rho = Answer(1 - ratio / 2, 2, unhalved=1 - ratio, half=ratio / 2)
    verdict = Choice("reject" if ratio < d_lower else "inconclusive" if ratio < d_upper else "keep")
    return locals()


def cochrane_orcutt(rng):
    rho, x = float(rng.choice([0.3, 0.4, 0.6, 0.7])), rng.integers(1, 10, 5)
    errors = rng.normal(0, 2, 5).cumsum()
    y = np.round(rng.uniform(25, 45) + rng.uniform(1.5, 4) * x + errors).astype(int)
    xs, ys = (np.round(z[1:] - rho * z[:-1], 1) for z in (x, y))
    x_mean, y_mean = xs.mean(), ys.mean()
    sxx, sxy = np.sum((xs - x_mean) ** 2), (xs - x_mean) @ ys
    require(sxx > 8 and sxy > sxx and x_mean > 0)
    b1 = sxy / sxx
    b0_star = y_mean - b1 * x_mean

    blank = Answer(ys[3], 1, starred=y[4] - rho * ys[2], whole=y[4] - y[3])
    slope = Answer(b1, 2, untransformed=np.polyfit(x, y, 1)[0], uncentred=xs @ ys / (xs @ xs))
    intercept = Answer(b0_star / (1 - rho), 1, starred=b0_star, multiplied=b0_star * (1 - rho))
    return locals()


def design_effect(rng):
    classes, size = 2 * int(rng.integers(12, 26)), int(rng.integers(18, 31))
    n, icc = classes * size, round(rng.uniform(0.05, 0.25), 2)
    factor = 1 + (size - 1) * icc
    se = round(2 * rng.uniform(10, 16) / np.sqrt(n), 2)
    b = round(se * np.sqrt(factor) * rng.uniform(1.1, 3), 2)
    t, critical = b / (se * np.sqrt(factor)), round(stats.t.ppf(0.975, classes - 1), 3)
    require(b / se > critical and abs(t - critical) > 0.1)

    deff = Answer(factor, 2, by_classes=1 + (classes - 1) * icc, whole_size=1 + size * icc)
    worth = Answer(n / factor, 0, rooted=n / np.sqrt(factor))
    corrected = Answer(se * np.sqrt(factor), 2, unrooted=se * factor, divided=se / np.sqrt(factor))
    verdict = Choice("significant" if t > critical else "unclear")
    return locals()
