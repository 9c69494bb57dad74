from itertools import combinations

import numpy as np

from regnotes_site.problems import Answer, Choice, require


def _fit(columns, y):
    """The residuals and leverages of a model with an intercept."""
    q = np.linalg.qr(np.column_stack([np.ones(len(y)), *columns]))[0]
    return y - q @ (q.T @ y), np.sum(q**2, axis=1)


def search(rng):
    n = int(rng.integers(18, 36))
    x = rng.normal(size=(3, n)) + 0.6 * rng.normal(size=n)
    y = rng.permutation([5, rng.uniform(0, 4), rng.uniform(0, 3)]) @ x + rng.normal(0, 4, n)
    names = ["".join(subset) for size in range(4) for subset in combinations("123", size)]
    sse = {name: round(np.sum(_fit([x[int(j) - 1] for j in name], y)[0] ** 2)) for name in names}
    require(len(set(sse.values())) == len(sse))

    def partial(small, large, p):
        return (sse[small] - sse[large]) / (sse[large] / (n - p))

    one, pairs = min("123", key=sse.get), sorted(names[4:7], key=sse.get)
    two = next(pair for pair in pairs if one in pair)
    entered, added = int(one), int(two.replace(one, ""))
    dropped = next(int(j) for j in "123" if j not in pairs[0])
    f1, f2, third = partial("", one, 2), partial(one, two, 3), partial(two, "123", 4)
    f_out = partial(pairs[0], "123", 4)
    require(f1 > 5 and min(abs(f - 4) for f in (f2, third, f_out)) > 0.2)

    first = Answer(
        f1, 1, no_intercept=partial("", one, 1), smaller_model=(1 - sse[one] / sse[""]) * (n - 1)
    )
    second = Answer(f2, 2, from_empty=partial("", two, 3), old_df=partial(one, two, 2))
    weakest = Answer(
        f_out, 2, largest=partial(pairs[2], "123", 4), no_intercept=partial(pairs[0], "123", 3)
    )
    size = Choice("one" if f2 < 4 else "two" if third < 4 else "three")
    return locals()


def scores(rng):
    n, counts = int(rng.integers(25, 61)), rng.integers(1, 3, 3).cumsum()
    p, full = counts + 1, rng.uniform(150, 400)
    gains = np.diff(p) * rng.uniform(0.4, 7, 2) * full / (n - p[2])
    sse = np.round([full + gains.sum(), full + gains[1], full]).astype(int)
    sst, s2 = round(sse[0] * rng.uniform(2, 5)), sse[2] / (n - p[2])
    bic = n * np.log(sse / n) + p * np.log(n)
    require(np.diff(np.sort(bic)).min() > 0.3)
    winner = "ABC"[bic.argmin()]
    fit, penalty = n * np.log(sse[1] / sse[0]), 2 * (p[1] - p[0])
    mallows, unexplained = sse[0] / s2 - n + 2 * p[0], sse[1] / sst

    cp = Answer(mallows, 1, own_mse=p[0], no_intercept=mallows - 2)
    adjusted = Answer(
        1 - unexplained * (n - 1) / (n - p[1]),
        3,
        plain=1 - unexplained,
        no_intercept=1 - unexplained * (n - 1) / (n - counts[1]),
    )
    aic = Answer(
        fit + penalty,
        2,
        no_penalty=fit,
        base_ten=fit / np.log(10) + penalty,
        backwards=-fit - penalty,
    )
    by_bic = Choice(winner.lower())
    return locals()


def press(rng):
    x = np.sort(rng.choice(np.arange(3, 29), 5, replace=False))
    y = 15 + rng.uniform(0.6, 1) * x - rng.uniform(0, 0.06) * (x - 15) ** 2 + rng.normal(0, 1.2, 5)
    e, h = _fit([x], y)
    e, h, sst = e.round(1), h.round(2), round(5 * y.var(), 1)
    curved_e, curved_h = _fit([x, x**2], y)
    rival = round(np.sum((curved_e / (1 - curved_h)) ** 2), 1)
    require(h.max() < 0.8 and curved_e @ curved_e < e @ e)
    d, row = e / (1 - h), int(rng.integers(5))
    require(5 < d @ d < 0.7 * sst and 1 < abs(d @ d - rival) < 100)
    r2 = 1 - e @ e / sst

    left_out = Answer(
        d[row], 2, rooted=e[row] / np.sqrt(1 - h[row]), multiplied=e[row] * (1 - h[row])
    )
    total = Answer(d @ d, 1, sse=e @ e, half_squared=e @ d)
    predicted = Answer(1 - d @ d / sst, 2, plain=r2, share=d @ d / sst)
    better = Choice("line" if d @ d < rival else "parabola")
    return locals()
