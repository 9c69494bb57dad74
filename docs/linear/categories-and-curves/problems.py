import numpy as np

from regnotes_site.problems import Answer, require


def dummies(rng):
    sizes = rng.choice(np.arange(6, 21), 3, replace=False)
    means = np.round(rng.uniform(24, 42, 3), 1)
    s = round(rng.uniform(3, 7), 1)
    gap, spread = means[2] - means[1], np.sqrt(1 / sizes[1] + 1 / sizes[2])
    require(abs(gap) > 1)

    coefficient = Answer(means[2] - means[0], 1, mean=means[2], backwards=means[0] - means[2])
    rebased = Answer(gap, 1, same=means[2] - means[0], backwards=-gap)
    se = Answer(s * spread, 2, one_group=s / np.sqrt(sizes[2]), pooled=s / np.sqrt(sizes[1:].sum()))
    t = Answer(gap / (s * spread), 2, s=gap / s)
    return locals()


def interaction(rng):
    b0, b1 = round(rng.uniform(28, 38), 1), round(rng.uniform(0.8, 1.6), 2)
    b2, b3 = -round(rng.uniform(2, 7), 1), round(rng.uniform(0.4, 1.1), 2)
    years, centre = int(rng.integers(3, 9)), int(rng.integers(10, 16))
    require(-b2 / b3 < 15)

    slope = Answer(b1 + b3, 2, difference=b3, reference=b1)
    fitted = Answer(
        b0 + b2 + (b1 + b3) * years,
        2,
        no_product=b0 + b2 + b1 * years,
        no_dummy=b0 + (b1 + b3) * years,
    )
    centred = Answer(b2 + b3 * centre, 2, same=b2, subtracted=b2 - b3 * centre)
    crossing = Answer(-b2 / b3, 1, whole_slope=-b2 / (b1 + b3), sign=b2 / b3)
    return locals()


def logs_and_squares(rng):
    b0, b2 = round(rng.uniform(6, 8), 2), -round(rng.uniform(0.001, 0.003), 4)
    b1 = round(-2 * b2 * rng.uniform(19, 27), 3)
    b3, b4 = -round(rng.uniform(0.5, 1.4), 2), round(rng.uniform(0.25, 0.7), 2)
    rise = int(rng.choice([20, 25, 30, 40, 50]))
    factor = 1 + rise / 100

    weekend = Answer(100 * np.expm1(b4), 1, approximate=100 * b4, ratio=100 * np.exp(b4))
    price = Answer(100 * (1 - factor**b3), 1, approximate=-b3 * rise, ratio=100 * factor**b3)
    peak = Answer(-b1 / (2 * b2), 1, no_two=-b1 / b2, sign=b1 / (2 * b2))
    return locals()
