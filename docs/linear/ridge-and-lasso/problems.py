import numpy as np

from regnotes_site.problems import Answer, require


def one_variable(rng):
    n, y_mean = int(rng.integers(15, 41)), int(rng.integers(280, 420))
    x_mean, sd = round(rng.uniform(4, 7), 1), round(rng.uniform(1.5, 3), 1)
    b, ridge_penalty = round(rng.uniform(12, 28), 1), int(rng.integers(3, 17)) / 20
    c, slope = b * sd, b / (1 + ridge_penalty)
    lasso_penalty = round(c * rng.uniform(0.15, 1.2))
    require(abs(c - lasso_penalty) > 1)

    per_sd = Answer(c, 2, divided=b / sd)
    ridge = Answer(slope, 2, standardised=slope * sd, subtracted=b * (1 - ridge_penalty))
    intercept = Answer(
        y_mean - slope * x_mean,
        1,
        unchanged=y_mean - b * x_mean,
        shrunk=(y_mean - b * x_mean) / (1 + ridge_penalty),
    )
    lasso = Answer(
        max(c - lasso_penalty, 0) / sd,
        2,
        unstandardised=b - lasso_penalty,
        like_ridge=b / (1 + lasso_penalty),
    )
    return locals()


def two_directions(rng):
    r, penalty = round(rng.uniform(0.8, 0.95), 2), round(rng.uniform(0.05, 0.3), 2)
    b1, b2 = round(rng.uniform(6, 9.5), 1), round(rng.uniform(-3.5, -0.5), 1)
    f1, f2 = (variance / (variance + penalty) for variance in (1 + r, 1 - r))
    both, apart = f1 * (b1 + b2), f2 * (b1 - b2)
    hip = (both - apart) / 2

    factor = Answer(f2, 3, first=f1, removed=1 - f2, uncorrelated=1 / (1 + penalty))
    df = Answer(f1 + f2, 2, with_intercept=f1 + f2 + 1)
    waist = Answer((both + apart) / 2, 2, separately=f1 * b1, unhalved=both + apart)
    return locals()


def choose_penalty(rng):
    penalties = np.round(int(rng.integers(1, 6)) / 10 * 2 ** np.arange(7), 1)
    steps = np.arange(7) - rng.uniform(0.6, 3)
    rise = np.where(steps < 0, 0.015, rng.uniform(0.012, 0.05)) * steps**2
    errors = np.round(rng.uniform(900, 2500) * (1 + rise)).astype(int)
    ses = np.round(errors * rng.uniform(0.07, 0.1, 7)).astype(int)
    kept = rng.integers(2, 6, 7).cumsum()[::-1]
    best = int(errors.argmin())
    bound = errors[best] + ses[best]
    simple = int(np.flatnonzero(errors <= bound).max())
    require(best < simple < 6 and bound not in errors and len(set(errors)) == 7)
    gap = errors[simple] - errors[best]

    limit = Answer(bound, 0, subtracted=errors[best] - ses[best], doubled=bound + ses[best])
    chosen = Answer(
        penalties[simple], 1, smallest_error=penalties[best], too_far=penalties[simple + 1]
    )
    cost = Answer(
        np.sqrt(errors[simple]) - np.sqrt(errors[best]), 2, squared=gap, root_of_gap=np.sqrt(gap)
    )
    return locals()
