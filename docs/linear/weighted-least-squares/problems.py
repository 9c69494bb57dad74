import numpy as np

from regnotes_site.problems import Answer, Choice, require


def group_means(rng):
    x = np.sort(rng.choice(np.arange(1, 9), 4, replace=False))
    w = rng.multinomial(6, [0.25] * 4) + 1
    y = np.round(rng.uniform(20, 35) + rng.uniform(2, 5) * x + rng.normal(0, 5 / np.sqrt(w)))
    y, total = y.astype(int), w.sum()
    x_w, y_w = w @ x / total, w @ y / total
    sum_wx, sum_wy = w @ x, w @ y
    xx, xy = w * (x - x_w) ** 2, w * (x - x_w) * (y - y_w)
    sxx, sxy = xx.sum(), xy.sum()
    b1 = sxy / sxx
    require(b1 > 1)
    dx = x - x.mean()

    mean = Answer(x_w, 1, unweighted=x.mean(), by_rows=sum_wx / 4)
    slope = Answer(b1, 3, unweighted=dx @ y / (dx @ dx))
    intercept = Answer(y_w - b1 * x_w, 2, plain_means=y.mean() - b1 * x.mean())
    return locals()


def three_labs(rng):
    sds = rng.choice([1, 2, 3, 4, 5], 3, replace=False)
    readings = np.round(rng.uniform(30, 60) + rng.normal(0, sds), 1)
    w = 1 / sds**2
    total, weighted_sum, variance_sum = w.sum(), w @ readings, sds @ sds
    plain_sd, best_sd = np.sqrt(variance_sum) / 3, sds.min()

    estimate = Answer(
        weighted_sum / total, 2, plain=readings.mean(), by_sd=np.average(readings, weights=1 / sds)
    )
    sd = Answer(total**-0.5, 3, variance=1 / total)
    plain = Answer(plain_sd, 3, mean_sd=sds.mean(), by_three=np.sqrt(variance_sum / 3))
    return locals()


def which_error(rng):
    rows = int(rng.integers(8, 16))
    total = rows * int(rng.integers(4, 9)) + int(rng.integers(rows))
    sxx, sse = int(total * rng.uniform(3, 8)), int(total * rng.uniform(10, 30))
    story = str(rng.choice(["precision", "frequency", "sampling"]))
    by_rows, by_total = sse / (rows - 2), sse / (total - 2)
    precision_se, frequency_se = np.sqrt(by_rows / sxx), np.sqrt(by_total / sxx)

    as_precision = Answer(precision_se, 3, counts=frequency_se, variance=by_rows / sxx)
    as_frequency = Answer(frequency_se, 3, rows=precision_se, variance=by_total / sxx)
    kind = Choice(story)
    return locals()
