import numpy as np

from regnotes_site.problems import Answer, require


def two_lines(rng):
    x, variance = np.arange(1, 5), int(rng.integers(2, 7))
    a0, a1 = int(rng.integers(10, 20)), int(rng.integers(2, 6))
    b0, b1 = (a0 - 2, a1 + 1) if rng.integers(2) else (a0 + 3, a1 - 1)
    require(b1 > 1)
    y = np.round((a0 + b0 + (a1 + b1) * x) / 2 + rng.normal(0, np.sqrt(variance), 4)).astype(int)
    miss_a, miss_b = y - a0 - a1 * x, y - b0 - b1 * x
    sse_a, sse_b = miss_a @ miss_a, miss_b @ miss_b
    constant, gap = -2 * np.log(2 * np.pi * variance), (sse_a - sse_b) / (2 * variance)
    require(0.2 < abs(gap) < 3)

    sse = Answer(sse_a, 0, absolute=abs(miss_a).sum())
    loglik = Answer(
        constant - sse_a / (2 * variance),
        2,
        one_constant=constant / 4 - sse_a / (2 * variance),
        no_two=constant - sse_a / variance,
        base_ten=constant / np.log(10) - sse_a / (2 * variance),
    )
    ratio = Answer(np.exp(gap), 2, logarithm=gap, inverted=np.exp(-gap))
    return locals()


def from_summary(rng):
    n, s, r2 = (
        int(rng.integers(8, 25)),
        round(rng.uniform(2, 6), 2),
        round(rng.uniform(0.3, 0.85), 2),
    )
    sse = (n - 2) * s**2
    mle = sse / n
    top = -n / 2 * (np.log(2 * np.pi * mle) + 1)
    flat_mle = mle / (1 - r2)

    variance = Answer(mle, 2, unbiased=s**2, not_squared=(n - 2) * s / n)
    loglik = Answer(top, 1, unbiased=-n / 2 * (np.log(2 * np.pi * s**2) + 1), no_one=top + n / 2)
    gain = Answer(-n / 2 * np.log(1 - r2), 2, twice=-n * np.log(1 - r2), r2=-n / 2 * np.log(r2))
    return locals()


def too_small(rng):
    n, sigma = int(rng.integers(5, 16)), round(rng.uniform(1.5, 6), 1)
    percent = int(rng.choice([3, 6, 7, 9, 11, 12]))
    variance, bound = sigma**2, 200 / percent

    sse = Answer((n - 2) * variance, 2, errors=n * variance, not_squared=(n - 2) * sigma)
    bias = Answer(-2 * variance / n, 3, mean=(n - 2) * variance / n, sign=2 * variance / n)
    needed = Answer(np.ceil(bound), 0, rounded_down=np.floor(bound), one=np.ceil(bound / 2))
    return locals()
