import numpy as np
from scipy import stats

from regnotes_site.problems import Answer, Choice, require


def compare_powers(rng):
    n, g = int(rng.integers(10, 21)) * 2, round(rng.uniform(11, 20), 1)
    powers = np.array([0, 0.5, 1])
    rise = 1 + rng.uniform(0.5, 1.2) * (powers - rng.uniform(-0.2, 1.2)) ** 2
    sse = np.round(n * rng.uniform(6, 12) * rise * g ** (2 * powers - 2), 2)
    scaled = sse * g ** (2 - 2 * powers)
    require(np.diff(np.sort(scaled)).min() > 5)
    winner = powers[scaled.argmin()]
    difference = n / 2 * np.log(scaled[2] / scaled[0])

    for_log = Answer(scaled[0], 1, divided=sse[0] / g**2, unsquared=sse[0] * g)
    for_root = Answer(scaled[1], 1, same_factor=sse[1] * g**2, unsquared=sse[1] * g**0.5)
    best = Choice(["log", "root", "plain"][scaled.argmin()])
    gain = Answer(
        difference,
        1,
        backwards=-difference,
        doubled=2 * difference,
        base_ten=difference / np.log(10),
    )
    return locals()


def back_from_logs(rng):
    b0, b1 = round(rng.uniform(2.6, 3.4), 2), round(rng.uniform(0.025, 0.045), 3)
    s, speed = round(rng.uniform(0.4, 0.8), 2), int(rng.integers(15, 46))
    df = int(rng.choice([30, 40, 60]))
    se, t = round(s * np.sqrt(1 + 2 / (df + 2)), 2), round(stats.t.ppf(0.975, df), 3)
    z, factor = b0 + b1 * speed, np.exp(s**2 / 2)
    top, lower = z + t * se, np.exp(z - t * se)

    median = Answer(np.exp(z), 1, on_logs=z, corrected=np.exp(z) * factor)
    mean = Answer(
        np.exp(z) * factor,
        1,
        uncorrected=np.exp(z),
        unhalved=np.exp(z + s**2),
        unsquared=np.exp(z + s / 2),
    )
    upper = Answer(np.exp(top), 0, added_after=np.exp(z) + t * se, corrected=np.exp(top) * factor)
    return locals()


def bend(rng):
    n, knot = int(rng.choice([18, 24, 27, 30])), int(rng.integers(7, 12))
    x = np.repeat(np.linspace(0, 2 * knot, n // 3), 3)
    design = np.column_stack([np.ones(n), x, np.maximum(x - knot, 0)])
    unscaled = np.sqrt(np.linalg.inv(design.T @ design).diagonal())
    se0, se1, se2 = np.round(rng.uniform(25, 40) * unscaled, 2)
    se0, b0 = round(se0, 1), round(rng.uniform(330, 400), 1)
    b1, b2 = round(rng.uniform(11, 18), 2), round(-se2 * rng.uniform(0.9, 3.6), 2)
    new, critical = knot + int(rng.integers(2, 7)), round(stats.t.ppf(0.975, n - 3), 3)
    require(abs(abs(b2 / se2) - critical) > 0.1)
    bends = bool(abs(b2 / se2) > critical)

    later = Answer(b1 + b2, 2, change_only=b2)
    fitted = Answer(
        b0 + b1 * new + b2 * (new - knot), 2, whole_x=b0 + (b1 + b2) * new, no_bend=b0 + b1 * new
    )
    t = Answer(b2 / se2, 2, later_slope=(b1 + b2) / se2, unsigned=-b2 / se2)
    verdict = Choice("bends" if bends else "unclear")
    return locals()
