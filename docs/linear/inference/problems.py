import numpy as np
from scipy.special import fdtri, stdtrit

from regnotes_site.problems import Answer, Choice, require


def slope_test(rng):
    n, sxx = int(rng.integers(8, 23)), int(rng.integers(8, 30)) * 5
    sse = int((n - 2) * rng.uniform(3, 12))
    claimed = round(rng.uniform(2, 4), 1)
    s2 = sse / (n - 2)
    slope_se = np.sqrt(s2 / sxx)
    b1 = round(claimed + rng.choice([-1, 1]) * rng.uniform(0.8, 3.8) * slope_se, 2)
    ratio, star = (b1 - claimed) / slope_se, round(stdtrit(n - 2, 0.975), 3)
    require(b1 > 0.5 and abs(abs(ratio) - star) > 0.1)
    rejected = bool(abs(ratio) > star)

    mse = Answer(s2, 3, by_n=sse / n, by_n_minus_1=sse / (n - 1))
    se = Answer(slope_se, 3, variance=s2 / sxx, of_a_mean=np.sqrt(s2 / n))
    t = Answer(ratio, 2, against_zero=b1 / slope_se, backwards=-ratio)
    verdict = Choice("reject" if rejected else "keep")
    return locals()


def anova(rng):
    n, mse = int(rng.integers(10, 31)), int(rng.integers(8, 40))
    sse = (n - 2) * mse
    explained = int(mse * rng.uniform(1, 9))
    sst, star = explained + sse, round(fdtri(1, n - 2, 0.95), 2)
    ratio = explained / mse
    require(abs(ratio - star) > 0.1)
    rejected = bool(ratio > star)

    ssr = Answer(explained, 0, mean_square=sst - mse, wrong_df=sst - (n - 1) * mse)
    f = Answer(ratio, 2, sums=explained / sse, inverted=1 / ratio)
    t = Answer(-np.sqrt(ratio), 2, positive=np.sqrt(ratio))
    verdict = Choice("reject" if rejected else "keep")
    return locals()


def intervals(rng):
    n, x_mean = int(rng.integers(10, 26)), int(rng.integers(22, 27))
    sxx, s = int(n * rng.uniform(8, 16)), round(rng.uniform(6, 14), 1)
    b0, b1 = round(rng.uniform(10, 40), 1), round(rng.uniform(3, 6), 2)
    se0, se1 = round(s * np.sqrt(1 / n + x_mean**2 / sxx), 3), round(s / np.sqrt(sxx), 3)
    x0 = x_mean + int(rng.choice([-4, -3, -2, 2, 3, 4]))
    star, one_day = round(stdtrit(n - 2, 0.975), 3), bool(rng.integers(2))
    fitted, h0 = b0 + b1 * x0, 1 / n + (x0 - x_mean) ** 2 / sxx
    for_mean, for_day = star * s * np.sqrt(h0), star * s * np.sqrt(1 + h0)

    lower = Answer(b1 - star * se1, 2, normal=b1 - 1.96 * se1, one_se=b1 - se1)
    mean_upper = Answer(
        fitted + for_mean, 1, one_day=fitted + for_day, at_centre=fitted + star * s / np.sqrt(n)
    )
    day_upper = Answer(fitted + for_day, 1, mean=fitted + for_mean, known_line=fitted + star * s)
    which = Choice("prediction" if one_day else "confidence")
    return locals()
