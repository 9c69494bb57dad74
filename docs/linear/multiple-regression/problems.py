import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def normal_equations(rng):
    n = int(rng.integers(10, 21))
    a, b = 10 * int(rng.integers(3, 9)), 10 * int(rng.integers(3, 9))
    c = 5 * int(rng.integers(2, 7))
    require(c**2 < 0.5 * a * b)
    total = n * int(rng.integers(30, 50))  # under 1,000: its comma would split the vector's entry
    u, v = (round(sum_xy) for sum_xy in np.array([[a, c], [c, b]]) @ rng.uniform(0.8, 3, 2))
    sse = int(rng.integers(40, 140))
    det, s2 = a * b - c**2, sse / (n - 3)

    first = Answer((b * u - c * v) / det, 2, alone=u / a, sign=(b * u + c * v) / det)
    second = Answer((a * v - c * u) / det, 2, alone=v / b, unswapped=(b * v - c * u) / det)
    se = Answer(
        np.sqrt(s2 * b / det),
        3,
        df=np.sqrt(sse / (n - 2) * b / det),
        reciprocal=np.sqrt(s2 / a),
        variance=s2 * b / det,
    )
    return locals()


def anova_table(rng):
    n, k = int(rng.integers(15, 36)), int(rng.integers(2, 6))
    df = n - k - 1
    mse = int(rng.integers(8, 40))
    residual_ss = mse * df
    sst = round(residual_ss + k * mse * rng.uniform(1.3, 6))
    critical = round(stats.f.ppf(0.95, k, df), 2)
    explained = sst - residual_ss
    ratio = explained / k / mse
    require(abs(ratio - critical) > 0.1)

    ssr = Answer(explained, 0, df=sst - mse * (n - k), mean_square=sst - mse)
    f = Answer(ratio, 2, sums=explained / residual_ss, df=explained / (k + 1) / mse)
    adjusted = Answer(1 - mse / (sst / (n - 1)), 3, plain=explained / sst)
    verdict = Choice("some" if ratio > critical else "unclear")
    return locals()


def read_the_plane(rng):
    n = int(rng.integers(20, 41))
    b0, b1 = round(rng.uniform(8, 20), 1), round(rng.uniform(0.4, 0.9), 2)
    b2 = -round(rng.uniform(0.5, 1.2), 2)
    se0, se1 = round(rng.uniform(4, 8), 2), round(rng.uniform(0.05, 0.1), 3)
    se2 = round(rng.uniform(0.12, 0.22), 3)
    s, h0 = round(rng.uniform(4, 7), 1), round(rng.uniform(0.06, 0.2), 2)
    t = round(stats.t.ppf(0.975, n - 3), 3)
    delta = round(rng.uniform(0.1, 0.3), 2)
    require(delta * se2 / se1 < 0.7)  # the correlation of area and age that these values imply
    area, age = int(rng.integers(60, 100)), int(rng.integers(5, 20))
    fitted, margin = b0 + b1 * area + b2 * age, t * s * np.sqrt(1 + h0)

    lower = Answer(b1 - t * se1, 3, no_t=b1 - se1, upper=b1 + t * se1)
    upper = Answer(
        fitted + margin, 1, mean=fitted + t * s * np.sqrt(h0), no_root=fitted + t * s * (1 + h0)
    )
    alone = Answer(b1 + b2 * delta, 3, same=b1, subtracted=b1 - b2 * delta)
    return locals()
