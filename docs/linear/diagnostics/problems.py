import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def one_point(rng):
    n = int(rng.choice([16, 20, 25]))
    x_mean, sxx = int(rng.integers(12, 20)), 50 * int(rng.integers(6, 13))
    x = x_mean + int(rng.integers(4, 15))
    s = round(rng.uniform(2, 5), 1)
    e = round(rng.choice([-1, 1]) * s * rng.uniform(0.7, 2.8), 1)
    share = (x - x_mean) ** 2 / sxx
    hat = 1 / n + share
    require(hat < 0.5)
    scaled = e / (s * np.sqrt(1 - hat))
    require(abs(hat - 4 / n) > 0.01 and abs(abs(scaled) - 2) > 0.05 and abs(scaled) < 3.2)
    high, large = bool(hat > 4 / n), bool(abs(scaled) > 2)

    h = Answer(hat, 3, no_constant=share)
    r = Answer(scaled, 2, no_leverage=e / s, no_root=e / (s * (1 - hat)))
    distance = scaled**2 / 2 * hat / (1 - hat)
    cook = Answer(distance, 2, no_p=2 * distance, unsquared=abs(scaled) / 2 * hat / (1 - hat))
    flags = Choice(("both" if large else "leverage") if high else "outlier" if large else "neither")
    return locals()


def deletion(rng):
    n, k = int(rng.integers(18, 36)), int(rng.integers(2, 5))
    df = n - k - 1
    sse = int(rng.integers(20, 70)) * 10
    h = round(rng.uniform(0.1, 0.4), 2)
    e = round(rng.uniform(2.2, 3.4) * np.sqrt(sse / df * (1 - h)), 1)
    d = e / (1 - h)
    rest = sse - e * d
    require(rest > 0.35 * sse)
    variance = rest / (df - 1)
    statistic = e / np.sqrt(variance * (1 - h))
    single, adjusted = np.round(stats.t.isf([0.025, 0.025 / n], df - 1), 2)
    require(statistic > single and abs(statistic - adjusted) > 0.05)

    deleted = Answer(d, 2, root=e / np.sqrt(1 - h), multiplied=e * (1 - h))
    s2 = Answer(variance, 2, df=rest / df, squared=(sse - e**2) / (df - 1))
    t = Answer(statistic, 2, internal=e / np.sqrt(sse / df * (1 - h)), no_h=e / np.sqrt(variance))
    verdict = Choice("outlier" if statistic > adjusted else "unclear")
    return locals()


def assumptions(rng):
    n, k = int(rng.integers(48, 101)), int(rng.integers(2, 5))
    r2, r2_squares = round(rng.uniform(0.55, 0.85), 3), round(rng.uniform(2, 15) / n, 3)
    sse = int(rng.integers(300, 900))
    steps = round(sse * rng.uniform(1, 2.1))
    chi = round(stats.chi2.ppf(0.95, k), 2)
    # The exact value depends on X. This normal approximation is typical of real designs.
    dw_critical = round(2 - stats.norm.ppf(0.95) * 2 / np.sqrt(n), 2)
    require(abs(n * r2_squares - chi) > 0.2 and abs(steps / sse - dw_critical) > 0.03)
    unequal, linked = bool(n * r2_squares > chi), bool(steps / sse < dw_critical)

    bp = Answer(n * r2_squares, 2, original=n * r2, df=(n - k - 1) * r2_squares)
    dw = Answer(steps / sse, 2, inverted=sse / steps)
    rho = Answer(1 - steps / sse / 2, 2, no_half=2 - steps / sse, half=steps / sse / 2)
    verdict = Choice(
        ("both" if linked else "variance") if unequal else "independence" if linked else "neither"
    )
    return locals()
