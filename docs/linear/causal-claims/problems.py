import numpy as np

from regnotes_site.problems import Answer, Choice, require


def like_with_like(rng):
    many, few = 10 * rng.integers(5, 10, 2), 10 * rng.integers(1, 4, 2)
    n_took, n_skipped = rng.permutation([[many[0], few[0]], [few[1], many[1]]])
    skipped, effects = rng.integers([48, 70], [60, 82]), rng.integers([6, 1], [13, 6])
    took, n_all = skipped + effects, n_took + n_skipped
    took_mean, skipped_mean = n_took @ took / n_took.sum(), n_skipped @ skipped / n_skipped.sum()
    gap = took_mean - skipped_mean
    on_treated, on_all = n_took @ effects / n_took.sum(), n_all @ effects / n_all.sum()

    crude = Answer(gap, 2, unweighted=effects.mean())
    att = Answer(on_treated, 2, unweighted=effects.mean(), everyone=on_all)
    bias = Answer(gap - on_treated, 1, backwards=on_treated - gap)
    ate = Answer(on_all, 2, treated=on_treated)
    return locals()


def which_slope(rng):
    story = str(rng.choice(["confounder", "mediator", "collider"]))
    b0, a0 = int(rng.integers(40, 90)), round(rng.uniform(4, 9), 1)
    a, b = round(rng.uniform(0.1, 0.3), 2), round(rng.uniform(2, 6), 1)
    adjusted, hours = round(rng.uniform(0.2, 1.2), 2), int(rng.choice([10, 20]))
    if story == "collider":
        adjusted = round(-a * b * rng.uniform(0.2, 0.7), 2)
    alone = adjusted + a * b
    right, wrong = (adjusted, alone) if story == "confounder" else (alone, adjusted)

    simple = Answer(alone, 3, product=a * b, subtracted=adjusted - a * b)
    role = Choice(story)
    effect = Answer(hours * right, 2, other_slope=hours * wrong, one_hour=right)
    return locals()


def moderation(rng):
    se1, se3 = round(rng.uniform(0.8, 1.4), 2), round(rng.uniform(0.06, 0.11), 3)
    b1, b3 = round(rng.uniform(4, 8), 2), round(se3 * rng.uniform(0.8, 3.2), 3)
    cov = round(se1 * se3 * rng.choice([-1, 1]) * rng.uniform(0.15, 0.45), 3)
    w = int(rng.choice([-1, 1]) * rng.integers(8, 19))
    age, t = 50 + w, b3 / se3
    squares = se1**2 + (w * se3) ** 2
    variance = squares + 2 * w * cov
    require(abs(t - 1.96) > 0.1)

    slope = Answer(b1 + b3 * w, 2, uncentred=b1 + b3 * age, main_only=b1)
    se = Answer(
        np.sqrt(variance),
        2,
        no_covariance=np.sqrt(squares),
        one_covariance=np.sqrt(squares + w * cov),
        variance=variance,
    )
    verdict = Choice("varies" if t > 1.96 else "unclear")
    return locals()
