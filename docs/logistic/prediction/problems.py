import numpy as np

from regnotes_site.problems import Answer, Choice, require


def screening(rng):
    tp, fn, fp, tn = rng.integers([50, 8, 20, 200], [100, 30, 70, 400]).tolist()
    by_truth, percent = bool(rng.integers(2)), int(rng.integers(1, 7))
    tpr, tnr, ppv, q = tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), percent / 100
    hits, alarms = q * tpr, (1 - q) * (1 - tnr)

    sensitivity = Answer(tpr, 3, precision=ppv)
    specificity = Answer(tnr, 3, negatives=tn / (tn + fn), false_rate=1 - tnr)
    f1 = Answer(2 * tp / (2 * tp + fp + fn), 3, arithmetic=(tpr + ppv) / 2)
    precision = Answer(hits / (hits + alarms), 3, hospital=ppv, odds=hits / alarms)
    return locals()


def ranking(rng):
    cases = np.sort(rng.choice(np.arange(5, 20), 3, replace=False))[::-1] / 20
    others = np.sort(rng.choice(np.arange(1, 15), 5, replace=False))[::-1] / 20
    threshold = int(rng.integers(5, 12)) / 20
    alarms = int(np.sum(others >= threshold))
    ties = np.sum(cases[:, None] == others, axis=1)
    wins = np.sum(cases[:, None] > others, axis=1) + ties / 2
    auc = wins.sum() / 15
    require(auc > 0.6 and ties.any())
    case_loss, other_loss = -np.log(cases).sum(), -np.log(1 - others).sum()
    total = case_loss + other_loss

    across = Answer(alarms / 5, 2, specificity=1 - alarms / 5, of_all=alarms / 8)
    area = Answer(auc, 3, reverse=1 - auc, no_ties=auc - ties.sum() / 30)
    loss = Answer(
        total / 8,
        3,
        total=total,
        unflipped=(case_loss - np.log(others).sum()) / 8,
        base_ten=total / 8 / np.log(10),
    )
    return locals()


def inspect(rng):
    c0, c1 = int(rng.integers(8, 31)), 10 * int(rng.integers(9, 31))
    k, reported = int(rng.integers(6, 21)), round(rng.uniform(0.3, 0.8), 2)
    t, odds = c0 / (c0 + c1), reported / (1 - reported) / k
    pi = odds / (1 + odds)
    require(abs(pi - t) > 0.01)

    threshold = Answer(t, 3, swapped=1 - t, odds=c0 / c1)
    chance = Answer(pi, 3, divided=reported / k, odds=odds)
    action = Choice("scrap" if pi > t else "ship")
    return locals()
