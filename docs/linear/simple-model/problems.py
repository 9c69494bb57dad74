import numpy as np
from scipy.special import ndtr

from regnotes_site.problems import Answer, require


def delivery(rng):
    b0, b1 = int(rng.integers(12, 22)), round(rng.uniform(2.1, 4.9), 1)
    km, sigma = int(rng.integers(2, 10)), int(rng.integers(2, 6))
    variance = sigma**2
    zs = np.array([0.5, 1, 1.5, 2, 2.5])
    areas = ndtr(zs).round(4)
    column, side = rng.integers(5), rng.choice([-1, 1])
    z, area = side * zs[column], areas[column]
    centre = b0 + b1 * km
    promised = round(centre + z * sigma, 1)
    over = 1 - area if z > 0 else area

    mean = Answer(centre, 1, no_intercept=b1 * km)
    upper = Answer(
        centre + 1.96 * sigma, 2, variance=centre + 1.96 * variance, lower=centre - 1.96 * sigma
    )
    late = Answer(over, 4, other_tail=1 - over)
    return locals()


def two_lines(rng):
    true0, true1 = int(rng.integers(8, 16)), round(rng.uniform(1.5, 3), 1)
    x = np.sort(rng.choice(np.arange(1, 10), 4, replace=False))
    b0, b1 = round(true0 + rng.normal(0, 2), 1), round(true1 + rng.normal(0, 0.4), 1)
    # Residuals that obey both normal equations, so that this really is the fitted line.
    e = np.zeros(4)
    for i in 0, 1:
        left, middle, right = x[i : i + 3]
        e[i : i + 3] += rng.integers(-6, 7) * np.array(
            [right - middle, left - right, middle - left]
        )
    e = e / 10
    require(abs(e).min() > 0 and abs(e).max() < 5)
    true_means, fitted = true0 + true1 * x, b0 + b1 * x
    y = (fitted + e).round(1)
    errors = y - true_means
    require(abs(abs(errors[0]) - abs(e[0])) > 0.05)  # or two different slips give one number

    error = Answer(errors[0], 1, fitted_line=e[0], backwards=-errors[0])
    residual = Answer(e[0], 1, true_line=errors[0], backwards=-e[0])
    last_residual = Answer(e[3], 1, sign=-e[3])
    last_error = Answer(errors[3], 1, sum_zero=-errors[:3].sum(), residual=e[3])
    return locals()


def tutoring(rng):
    first_mean, second_mean = (int(m) for m in rng.integers(60, 73, 2))
    first_sd, second_sd = (int(s) for s in rng.choice(np.arange(10, 16), 2, replace=False))
    b1 = round(rng.uniform(0.45, 0.75) * second_sd / first_sd, 1)
    b0 = round(second_mean - b1 * first_mean, 1)
    before = first_mean - int(rng.integers(15, 28))
    line = b0 + b1 * before
    after = round(line + rng.uniform(-2, 5), 1)
    require(min(after, line) > before + 3 and abs(after - line) > 0.25)
    first_z = (before - first_mean) / first_sd

    expected = Answer(line, 1, unchanged=before, no_intercept=b1 * before)
    second_z = Answer(
        (line - second_mean) / second_sd,
        2,
        first_exam=first_z,
        wrong_sd=(line - second_mean) / first_sd,
    )
    beyond = Answer(after - line, 1, whole_gain=after - before, backwards=line - after)
    return locals()
