import numpy as np
import pytest
from numpy.testing import assert_allclose

import regnotes as rn


@pytest.mark.parametrize(("columns", "link"), [(1, "logit"), (2, "cloglog"), (5, "probit")])
def test_many_refits_together_equal_a_few_at_a_time(columns, link):
    """Only many are solved side by side. The rows are so few that some replicates are separated."""
    rng = np.random.default_rng(columns)
    x = rng.lognormal(size=(12 + 3 * columns, columns)).cumsum(axis=1) * 100
    fit = rn.glm(x=x, y=np.arange(len(x)) % 3 == 0, family="binomial", link=link)
    responses = fit.simulate(400, seed=1)
    together, few = fit.refit(responses), [fit.refit(some) for some in np.split(responses, 10)]
    assert 0 < together.n_separated < 300
    assert_allclose(together.coef, np.vstack([each.coef for each in few]), rtol=1e-7, atol=1e-12)
    assert_allclose(together.se, np.vstack([each.se for each in few]), rtol=1e-7)
