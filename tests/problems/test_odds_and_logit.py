import numpy as np
from scipy import optimize, stats

import regnotes as rn
from tests.problems.marking import solves


@solves("odds-and-logit")
def test_counts(n0, n1, k0, k1):
    fit = rn.glm(x=[0, 1], y=[k0 / n0, k1 / n1], weights=[n0, n1], family="binomial")
    intercept, slope = fit.coef
    return {
        "odds": np.exp(intercept + slope),
        "odds_ratio": np.exp(slope),
        "risk_ratio": stats.contingency.relative_risk(k1, n1, k0, n0).relative_risk,
        "slope": slope,
    }


@solves("odds-and-logit")
def test_equation(b0, b1, b2, hours, more, target):
    course, alone = (stats.logistic(-(b0 + b2 * z) / b1, 1 / b1) for z in (1, 0))
    before, after = (alone.cdf(x) / alone.sf(x) for x in (hours, hours + more))
    return {"chance": course.cdf(hours), "ratio": after / before, "needed": alone.ppf(target)}


@solves("odds-and-logit")
def test_headline(base, ratio):
    risk = optimize.brentq(lambda p: p * (1 - base) - ratio * base * (1 - p), 0, 1)
    right = risk / base
    verdict = "high" if ratio > 1.1 * right else "low" if ratio < 0.9 * right else "close"
    return {"risk": risk, "risk_ratio": right, "verdict": verdict}
