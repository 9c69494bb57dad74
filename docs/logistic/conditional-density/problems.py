import numpy as np

from regnotes_site.problems import Answer, Choice, require


def smoother(rng):
    h, at = int(rng.choice([4, 5, 6, 8, 10])), int(rng.integers(25, 61))
    u = np.sort(rng.choice(np.arange(-2 * h, 2 * h + 1), 5, replace=False))
    x = at + u
    y = rng.binomial(1, [0.2, 0.35, 0.5, 0.65, 0.8])
    n_late, parcel = y.sum(), int(rng.integers(5))
    require(0 < n_late < 5 and u[0] < 0 < u[4])
    u = np.abs(u)
    w = np.exp(-(u**2) / (2 * h**2))
    late, total = w @ y, w.sum()

    weight = Answer(w[parcel], 3, no_half=w[parcel] ** 2, no_square=w[parcel] ** h)
    estimate = Answer(
        late / total, 2, by_n=late / 5, on_time=1 - late / total, odds=late / (total - late)
    )
    limit = Answer(n_late / 5, 2, half=0.5)
    return locals()


def bayes(rng):
    n, percent = 100 * int(rng.integers(2, 7)), int(rng.integers(15, 36))
    n1, q, rare = n * percent // 100, percent / 100, int(rng.integers(2, 9)) / 100
    s, q1 = round(rng.uniform(4, 8), 1), round(rng.uniform(20, 30), 1)
    iqr = round(1.34 * s * rng.uniform(0.75, 1.2), 1)
    q3 = round(q1 + iqr, 1)
    spread, larger = sorted([s, iqr / 1.34])
    f1, f0 = round(rng.uniform(0.2, 0.4) / s, 3), round(rng.uniform(0.03, 0.14) / s, 3)
    here, there = (share * f1 / (share * f1 + (1 - share) * f0) for share in (q, rare))

    bandwidth = Answer(
        0.9 * spread * n**-0.2, 2, larger=0.9 * larger * n**-0.2, failures=0.9 * spread * n1**-0.2
    )
    chance = Answer(here, 3, equal=f1 / (f1 + f0), odds=here / (1 - here))
    elsewhere = Answer(there, 3, unchanged=here, scaled=here * rare / q)
    return locals()


def small_trial(rng):
    case = str(rng.choice(["none", "quasi", "complete"], p=[0.35, 0.45, 0.2]))
    placebo, drug = rng.integers(8, 31, 2)
    a = 0 if case == "complete" else int(rng.integers(1, placebo // 2 + 1))
    d = int(rng.integers(1, 4)) if case == "none" else 0
    b, c = placebo - a, drug - d
    drug_odds = (c + 0.5) / (d + 0.5)
    ratio = drug_odds / ((a + 0.5) / (b + 0.5))

    kind = Choice(case)
    chance = Answer((c + 0.5) / (drug + 1), 3, observed=c / drug, ones=(c + 1) / (drug + 2))
    slope = Answer(np.log(ratio), 2, ratio=ratio, one_logit=np.log(drug_odds))
    return locals()
