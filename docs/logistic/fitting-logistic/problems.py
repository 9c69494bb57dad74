import numpy as np
from scipy.special import expit

from regnotes_site.problems import Answer, Choice, require


def likelihood(rng):
    x = np.sort(rng.choice(np.arange(1, 11), 4, replace=False))
    y = rng.permutation([0, 0, 1, 1])
    b0, b1 = round(rng.uniform(-2.6, -1.2), 1), round(rng.uniform(0.25, 0.5), 2)
    eta = b0 + b1 * x
    pi = expit(eta)
    chances = np.where(y == 1, pi, 1 - pi)
    logs = np.log(chances)
    total, even = logs.sum(), 4 * np.log(0.5)
    intact = int(rng.choice(np.flatnonzero(y == 0)))
    require(0.15 < abs(total - even) < 1.6)

    observed = Answer(chances[intact], 3, event=pi[intact])
    loglik = Answer(
        total, 2, all_events=np.log(pi).sum(), common_log=total / np.log(10), positive=-total
    )
    loss = Answer(-total / 4, 2, total=-total, negative=total / 4)
    better = Choice("guess" if total > even else "zero")
    return locals()


def newton_step(rng):
    x = np.arange(3)
    seeds = 4 * rng.integers(5, 13, 3)
    sprouted = rng.binomial(seeds, [0.3, 0.55, 0.75])
    require((np.diff(sprouted / seeds) > 0.05).all())
    gaps, weights = sprouted - seeds / 2, seeds / 4
    u0, u1 = gaps.sum(), x @ gaps
    i00, i01, i11 = weights.sum(), x @ weights, x**2 @ weights
    step = (i00 * u1 - i01 * u0) / (i00 * i11 - i01**2)
    require(u1 > 0)

    score = Answer(u1, 0, no_x=u0, no_expected=x @ sprouted)
    information = Answer(i11, 0, no_square=i01, half=2 * i11)
    slope = Answer(step, 3, diagonal=u1 / i11, backwards=-step)
    return locals()


def wald(rng):
    n = 10 * int(rng.integers(30, 61))
    # The standard errors that fees of about 55 ± 15 and about one complaint each would give.
    unit = 1 / np.sqrt(0.17 * n)
    se1, se2 = round(unit / rng.uniform(13, 17), 4), round(unit / rng.uniform(0.9, 1.2), 3)
    se0 = round(np.sqrt(unit**2 + (55 * se1) ** 2 + se2**2), 3)
    b1, b2 = round(se1 * rng.uniform(0.7, 3.4), 4), round(rng.uniform(0.3, 0.7), 3)
    b0 = round(-1.2 - 55 * b1 - b2, 3)
    more = int(rng.choice([10, 15, 20, 30]))
    end = b1 - 1.96 * se1
    require(abs(b1 / se1 - 1.96) > 0.2)

    z = Answer(b1 / se1, 2, squared=(b1 / se1) ** 2, root_n=b1 / se1 * np.sqrt(n))
    ratio = Answer(np.exp(more * b1), 2, one_unit=np.exp(b1), logit=more * b1)
    lower = Answer(
        np.exp(more * end),
        2,
        same_se=np.exp(more * b1 - 1.96 * se1),
        one_se=np.exp(more * (b1 - se1)),
    )
    verdict = Choice("reject" if end > 0 else "retain")
    return locals()
