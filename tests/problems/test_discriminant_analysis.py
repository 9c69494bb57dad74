import numpy as np
from scipy import optimize, special, stats

from tests.problems.marking import solves


@solves("discriminant-analysis")
def test_two_varieties(n0, n1, m0, m1, s0, s1, x):
    pooled = np.average([s0**2, s1**2], weights=[n0 - 1, n1 - 1])

    def posterior(at):
        joint = stats.norm.pdf(at, [m0, m1], np.sqrt(pooled)) * [n0, n1]
        return joint[1] / joint.sum()

    return {
        "pooled": pooled,
        "slope": special.logit(posterior(x + 1)) - special.logit(posterior(x)),
        "boundary": optimize.brentq(lambda at: posterior(at) - 0.5, m0 - 5, m1 + 5),
        "posterior": posterior(x),
    }


@solves("discriminant-analysis")
def test_two_scores(m0, m1, v1, v2, c, x):
    points = x + np.array([[0, 0], [1, 0], [0, 1]])
    fail, succeed = (stats.multivariate_normal.pdf(points, m, [[v1, c], [c, v2]]) for m in (m0, m1))
    here, *steps = np.log(succeed / fail)
    return {
        "first": steps[0] - here,
        "second": steps[1] - here,
        "posterior": succeed[0] / (succeed[0] + fail[0]),
    }


@solves("discriminant-analysis")
def test_new_prior(n0, n1, percent, b0, b1, x):
    def town(at):
        """Bayes' rule, with each group reweighted from its share of the sample to the town's."""
        ill = special.expit(b0 + b1 * at)
        return np.log(ill * percent / n1) - np.log((1 - ill) * (100 - percent) / n0)

    names = {(True, True): "both", (True, False): "old", (False, False): "neither"}
    return {
        "intercept": town(0),
        "boundary": optimize.brentq(town, 0, 120),
        "verdict": names[b0 + b1 * x > 0, town(x) > 0],
    }
