import numpy as np
from scipy.special import stdtrit

from regnotes_site.problems import Answer, Choice, require


def rival(rng):
    x, variance = np.sort(rng.choice(np.arange(1, 13), 4, replace=False)), int(rng.integers(2, 10))
    first, last = [(0, 3), (0, 2), (1, 3)][rng.integers(3)]
    run, x_mean = x[last] - x[first], x.mean()
    sxx = np.sum((x - x_mean) ** 2)
    own, other = variance / sxx, 2 * variance / run**2
    contrast = x[2] + x[3] - x[0] - x[1]
    unbiased = bool(rng.integers(2))
    divisor = contrast if unbiased else contrast + int(rng.choice([-2, 2, 3]))

    least_squares = Answer(own, 4, uncentred=variance / (x @ x), of_a_mean=variance / 4)
    two_points = Answer(other, 4, one_error=other / 2, not_squared=2 * variance / run)
    efficiency = Answer(own / other, 2, inverted=other / own, by_sd=np.sqrt(own / other))
    verdict = Choice("unbiased" if unbiased else "biased")
    return locals()


def information(rng):
    n, usual = int(rng.integers(12, 41)), round(rng.uniform(2, 6), 1)
    total = int(rng.poisson(n * usual * rng.choice([0.8, 1.25])))
    mle = total / n
    info, null_se = n / mle, np.sqrt(usual / n)
    error = info**-0.5
    fall = total * np.log(mle / usual) - n * (mle - usual)
    z = (mle - usual) / error
    require(1 < abs(z) < 4 and (abs(z) - 1.96) * (2 * fall - 3.84) > 0.01)

    require(0.8 < 2 * fall / z**2 < 1.25)  # the solution says that the two are close
    estimate = Answer(mle, 3, inverted=n / total)
    se = Answer(error, 3, information=info, variance=1 / info, one_day=np.sqrt(mle))
    wald = Answer(z, 2, against_zero=mle / error, at_null=(mle - usual) / null_se)
    ratio = Answer(2 * fall, 2, not_doubled=fall)
    return locals()


def three_tests(rng):
    n, sse = int(rng.integers(6, 13)), int(rng.integers(40, 200))
    ssr = int(sse * rng.uniform(1.5, 8) / (n - 2))
    sst, star = sse + ssr, round(stdtrit(n - 2, 0.975), 3)
    t_value, z, twice = np.sqrt(ssr * (n - 2) / sse), np.sqrt(ssr * n / sse), n * np.log(sst / sse)
    margins = np.array([z - 1.96, twice - 3.84, t_value - star])
    require(abs(margins).min() > 0.03)
    rejections = int(np.count_nonzero(margins > 0))

    t = Answer(t_value, 2, f=t_value**2, by_n=z)
    wald = Answer(z, 2, unbiased=t_value, squared=z**2)
    ratio = Answer(twice, 2, not_doubled=twice / 2, base_ten=twice / np.log(10))
    verdict = Choice(["none", "wald", "two", "all"][rejections])
    return locals()
