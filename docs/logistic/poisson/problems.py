import numpy as np

from regnotes_site.problems import Answer, Choice, require


def two_shifts(rng):
    t0, t1 = (50 * rng.integers([24, 8], [60, 20])).tolist()
    y0, y1 = rng.poisson([0.025 * t0, 0.025 * rng.uniform(1.2, 2) * t1]).tolist()
    require(min(y0, y1) >= 10)
    rr, se = y1 / t1 / (y0 / t0), np.sqrt(1 / y0 + 1 / y1)
    b = np.log(rr)
    low, upper = np.exp([b - 1.96 * se, b + 1.96 * se])
    require(rr > 1.1 and abs(low - 1) > 0.02)

    ratio = Answer(rr, 2, counts=y1 / y0, inverted=1 / rr)
    error = Answer(se, 3, variance=se**2, exposure=np.sqrt(1 / t0 + 1 / t1))
    lower = Answer(low, 2, direct=rr - 1.96 * se, log_scale=np.log(low))
    verdict = Choice("higher" if low > 1 else "unclear")
    return locals()


def claims(rng):
    b0, b2 = np.round(rng.uniform([-2.2, 0.2], [-1.5, 0.7]), 2)
    b1 = round(rng.uniform(-0.06, -0.02), 3)
    x, t = int(rng.integers(3, 16)), 10 * int(rng.integers(8, 31))
    eta, urban = b0 + b1 * x + b2, np.exp(b2)
    mu = t * np.exp(eta)
    y = int(rng.poisson(mu * rng.uniform(0.7, 1.3)))
    require(y > 0)

    percent = Answer(100 * (urban - 1), 1, linear=100 * b2, whole=100 * urban)
    mean = Answer(mu, 1, rate=mu / t, rural=mu / urban)
    residual = Answer(
        (y - mu) / np.sqrt(mu), 2, variance=(y - mu) / mu, observed=(y - mu) / np.sqrt(y)
    )
    return locals()


def too_variable(rng):
    n, slopes = int(rng.integers(30, 81)), int(rng.integers(2, 6))
    pearson = round((n - slopes - 1) * rng.uniform(2.5, 6))
    z, theta = round(rng.uniform(2.5, 7), 2), round(rng.uniform(2, 7), 1)
    phi = pearson / (n - slopes - 1)
    crossing = (phi - 1) * theta
    mu = round(crossing * 2 ** rng.uniform(-1.3, 1.3))
    variance = mu + mu**2 / theta
    require(mu > 1 and abs(variance - phi * mu) > 1)

    dispersion = Answer(phi, 2, by_n=pearson / n, no_intercept=pearson / (n - slopes))
    statistic = Answer(z / np.sqrt(phi), 2, no_root=z / phi, multiplied=z * np.sqrt(phi))
    spread = Answer(np.sqrt(variance), 2, variance=variance, no_poisson=mu / np.sqrt(theta))
    wider = Choice("negbin" if mu > crossing else "quasi")
    return locals()
