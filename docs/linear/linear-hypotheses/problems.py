import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require

# The studentised range's upper 5% points for three groups, by group size. SciPy finds them slowly.
RANGES = {4: 3.948, 5: 3.773, 6: 3.673, 7: 3.609}


def one_way(rng):
    r = int(rng.choice(list(RANGES)))
    means, variances = rng.choice(np.arange(20, 33), 3, replace=False), rng.integers(5, 17, 3)
    q, df = RANGES[r], 3 * (r - 1)
    grand, mse = means.mean(), variances.mean()
    squares = np.sum((means - grand) ** 2)
    gaps = abs(means - np.roll(means, -1))
    limit = q * np.sqrt(mse / r)
    require(abs(gaps - limit).min() > 0.1)

    between = Answer(r * squares, 1, unweighted=squares, n=3 * r * squares)
    f = Answer(r * squares / 2 / mse, 2, sums=r * squares / (df * mse), k=r * squares / 3 / mse)
    margin = Answer(limit, 2, root_two=limit * np.sqrt(2), n=limit / np.sqrt(3))
    pairs = Choice(["none", "one", "two", "three"][np.count_nonzero(gaps > limit)])
    return locals()


def two_way(rng):
    a, b = int(rng.integers(2, 4)), int(rng.integers(3, 5))
    r = int(rng.integers(3, 6))  # with r = 2, the two slips of f_ab would give the same number
    df_ab, df = (a - 1) * (b - 1), a * b * (r - 1)
    mse = int(rng.integers(3, 13))
    sse = mse * df
    ssa, ssb = (round(mse * (levels - 1) * rng.uniform(2, 12)) for levels in (a, b))
    ssab = round(mse * df_ab * rng.uniform(0.5, 6.5))
    sst = ssa + ssb + ssab + sse
    ratio = ssab / df_ab / mse
    critical = round(stats.f.ppf(0.95, df_ab, df), 2)
    require(abs(ratio - critical) > 0.1)

    residual_df = Answer(df, 0, additive=df + df_ab, total=a * b * r - 1)
    f_ab = Answer(ratio, 2, cells=ssab / (a * b) / mse, sums=ssab / sse)
    f_b = Answer(ssb / (b - 1) / mse, 2, levels=ssb / b / mse, sums=ssb / sse)
    verdict = Choice("within" if ratio > critical else "main")
    return locals()


def sequential(rng):
    n = int(rng.integers(18, 41))
    mse = int(rng.integers(10, 40))
    sse = mse * (n - 3)
    first, second = round(mse * rng.uniform(12, 30)), round(mse * rng.uniform(6, 20))
    alone = first + second - round(mse * rng.uniform(0.5, 8))
    partial = first + second - alone
    critical = round(stats.f.ppf(0.95, 1, n - 3), 2)
    require(abs(partial / mse - critical) > 0.1)

    overall = Answer((first + second) / 2 / mse, 2, no_df=(first + second) / mse)
    type_two = Answer(partial, 0, sequential=first, other=second)
    f = Answer(
        partial / mse, 2, sequential=first / mse, reduced=partial * (n - 2) / (sse + partial)
    )
    verdict = Choice("needed" if partial / mse > critical else "unclear")
    return locals()
