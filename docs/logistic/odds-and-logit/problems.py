import numpy as np
from scipy.special import expit, logit

from regnotes_site.problems import Answer, Choice, require


def counts(rng):
    n0, n1 = 10 * rng.integers(12, 31, 2)
    k0, k1 = rng.binomial([n0, n1], [rng.uniform(0.18, 0.35), rng.uniform(0.38, 0.62)])
    odds0, odds1 = k0 / (n0 - k0), k1 / (n1 - k1)
    ratio, risks = odds1 / odds0, (k1 / n1) / (k0 / n0)
    require(1.4 < ratio < 6)

    odds = Answer(odds1, 3, risk=k1 / n1, inverted=1 / odds1)
    odds_ratio = Answer(ratio, 2, risks=risks, inverted=1 / ratio)
    risk_ratio = Answer(risks, 2, odds=ratio, buyers=k1 / k0)
    slope = Answer(np.log(ratio), 2, common_log=np.log10(ratio), one_logit=np.log(odds1))
    return locals()


def equation(rng):
    b0, b2 = round(rng.uniform(-3.6, -2), 2), round(rng.uniform(0.4, 1.2), 2)
    b1 = round(rng.uniform(0.06, 0.13), 3)
    hours, more = int(rng.integers(10, 41)), int(rng.choice([4, 5, 8, 10]))
    target = float(rng.choice([0.6, 0.7, 0.75, 0.8, 0.9]))
    eta, goal = b0 + b1 * hours + b2, logit(target)
    require(0.2 < abs(eta) < 2.2)

    chance = Answer(expit(eta), 3, logit=eta, odds=np.exp(eta), failing=expit(-eta))
    ratio = Answer(np.exp(more * b1), 2, multiplied=more * np.exp(b1), logit=more * b1)
    needed = Answer(
        (goal - b0) / b1, 1, probability=(target - b0) / b1, course=(goal - b0 - b2) / b1
    )
    return locals()


def headline(rng):
    base = int(rng.integers(4, 10) if rng.random() < 0.4 else rng.integers(20, 56)) / 100
    ratio = round(rng.uniform(0.3, 0.7) if rng.random() < 0.4 else rng.uniform(1.5, 3.2), 2)
    odds = ratio * base / (1 - base)
    home = odds / (1 + odds)
    overstated = ratio / (home / base)
    miss = abs(overstated - 1)
    require(miss < 0.08 if base < 0.1 else miss > 0.13)

    risk = Answer(home, 3, multiplied=ratio * base, odds=odds)
    risk_ratio = Answer(home / base, 2, odds_ratio=ratio, inverted=base / home)
    verdict = Choice("close" if miss < 0.1 else "high" if overstated > 1 else "low")
    return locals()
