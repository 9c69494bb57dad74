import numpy as np

from regnotes_site.problems import Answer, Choice, require


def line(rng):
    x = np.sort(rng.choice(np.arange(1, 10), 5, replace=False))
    y = np.round(rng.uniform(8, 20) + rng.uniform(1.5, 4) * x + rng.normal(0, 3, 5)).astype(int)
    x_mean, y_mean = x.mean(), y.mean()
    sxx, sxy = np.sum((x - x_mean) ** 2), np.sum((x - x_mean) * (y - y_mean))
    b1 = sxy / sxx
    b0 = y_mean - b1 * x_mean
    require(b1 > 1 and b0 > 1)
    shop = int(rng.integers(5))
    fitted = b0 + b1 * x[shop]

    slope = Answer(b1, 2, uncentred=x @ y / (x @ x), inverted=sxx / sxy)
    intercept = Answer(b0, 2, added=y_mean + b1 * x_mean, swapped=x_mean - b1 * y_mean)
    residual = Answer(y[shop] - fitted, 2, backwards=fitted - y[shop], from_mean=y[shop] - y_mean)
    return locals()


def sums(rng):
    n = int(rng.choice([10, 20, 25]))
    x = rng.integers(1, 11, n)
    y = np.round(rng.uniform(28, 36) - rng.uniform(1.2, 2.2) * x + rng.normal(0, 3, n)).astype(int)
    require(y.min() > 0)
    sum_x, sum_y, sum_xx, sum_xy, sum_yy = x.sum(), y.sum(), x @ x, x @ y, y @ y
    sxx, sxy, sst = sum_xx - sum_x**2 / n, sum_xy - sum_x * sum_y / n, sum_yy - sum_y**2 / n
    ssr = sxy**2 / sxx
    require(0.4 < ssr / sst < 0.9)

    slope = Answer(sxy / sxx, 3, uncentred=sum_xy / sum_xx)
    sse = Answer(sst - ssr, 1, explained=ssr, uncentred=sum_yy - ssr)
    r2 = Answer(ssr / sst, 3, unexplained=1 - ssr / sst)
    r = Answer(-np.sqrt(ssr / sst), 3, positive=np.sqrt(ssr / sst))
    return locals()


def read_the_line(rng):
    low, high = int(rng.integers(40, 60)), int(rng.integers(120, 160))
    x_mean = int(rng.integers(75, 100))
    b0, b1 = int(rng.integers(8, 30)), round(rng.uniform(0.45, 0.95), 2)
    gap = int(rng.choice([10, 15, 20, 25, 30]))
    sst = int(rng.integers(150, 250)) * 100
    sse = round(sst * rng.uniform(0.2, 0.45), -2)
    inside = bool(rng.integers(2))
    new = int(rng.integers(low + 5, high - 5) if inside else rng.integers(230, 300))

    y_mean = Answer(b0 + b1 * x_mean, 2, no_intercept=b1 * x_mean)
    difference = Answer(b1 * gap, 2, with_intercept=b0 + b1 * gap)
    r2 = Answer(1 - sse / sst, 3, unexplained=sse / sst)
    trust = Choice("inside" if inside else "outside")
    return locals()
