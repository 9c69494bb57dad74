import numpy as np
from scipy import optimize, special, stats

from tests.problems.marking import solves


@solves("prediction")
def test_screening(tp, fn, fp, tn, percent):
    ill = np.repeat([True, True, False, False], [tp, fn, fp, tn])
    positive = np.repeat([True, False, True, False], [tp, fn, fp, tn])
    weights = np.where(ill, percent / ill.sum(), (100 - percent) / (~ill).sum())
    return {
        "sensitivity": positive[ill].mean(),
        "specificity": (~positive)[~ill].mean(),
        "f1": stats.hmean([positive[ill].mean(), ill[positive].mean()]),
        "precision": np.average(ill[positive], weights=weights[positive]),
    }


@solves("prediction")
def test_ranking(cases, others, threshold):
    return {
        "across": 1 - stats.percentileofscore(others, threshold, kind="strict") / 100,
        "area": stats.mannwhitneyu(cases, others, method="asymptotic").statistic / 15,
        "loss": -stats.bernoulli.logpmf([1] * 3 + [0] * 5, [*cases, *others]).mean(),
    }


@solves("prediction")
def test_inspect(c0, c1, k, reported):
    chance = special.expit(special.logit(reported) - np.log(k))
    return {
        "threshold": optimize.brentq(lambda p: p * c1 - (1 - p) * c0, 0, 1),
        "chance": chance,
        "action": "scrap" if (1 - chance) * c0 < chance * c1 else "ship",
    }
