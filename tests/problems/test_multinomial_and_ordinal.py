import numpy as np
from scipy import special, stats

import regnotes as rn
from tests.problems.marking import solves


@solves("multinomial-and-ordinal")
def test_from_counts(a, b):
    x, y, weights = np.repeat([0, 1], 3), np.tile([0, 1, 2], 2), np.r_[a, b]
    some, great = rn.multinom(x=x, y=y, weights=weights).coef_matrix.to_numpy()[:, 1]
    improved = rn.glm(x=x, y=y > 0, weights=weights, family="binomial")
    return {
        "slope": great,
        "pair": np.exp(great - some),
        "cumulative": np.exp(improved.coef.iloc[1]),
    }


@solves("multinomial-and-ordinal")
def test_three_plans(a2, a3, b2, b3, x, gap, levels, deviance, larger):
    here, there = (special.softmax([0, a2 + b2 * at, a3 + b3 * at]) for at in (x, x + gap))
    pvalue = stats.chi2.sf(deviance - larger, 2 * (levels - 1))
    return {
        "standard": here[1],
        "ratio": there[2] / there[1] / (here[2] / here[1]),
        "verdict": "reject" if pvalue < 0.05 else "keep",
    }


@solves("multinomial-and-ordinal")
def test_ratings(slope, cuts, x, gap):
    poor, fair = np.diff(stats.logistic.cdf([-np.inf, *cuts], loc=slope * x))
    good = stats.logistic.sf(cuts[1], loc=slope * np.array([x, x + gap]))
    odds = good / (1 - good)
    return {"poor": poor, "fair": fair, "ratio": odds[1] / odds[0]}
