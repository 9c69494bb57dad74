import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("poisson")
def test_two_shifts(y0, y1, t0, t1):
    x = np.array([[1, 0], [1, 1]])
    slope = np.linalg.solve(x, np.log([y0 / t0, y1 / t1]))[1]
    se = np.sqrt(np.linalg.inv(x.T @ np.diag([y0, y1]) @ x)[1, 1])
    return {
        "ratio": np.exp(slope),
        "error": se,
        "lower": stats.lognorm.ppf(0.025, se, scale=np.exp(slope)),
        "verdict": "higher" if stats.norm.sf(slope / se) < 0.025 else "unclear",
    }


@solves("poisson")
def test_claims(b0, b1, b2, x, t, y):
    rural, urban = (stats.poisson(np.exp(np.log(t) + b0 + b1 * x + b2 * u)) for u in (0, 1))
    return {
        "percent": 100 * (urban.mean() - rural.mean()) / rural.mean(),
        "mean": urban.mean(),
        "residual": (y - urban.mean()) / urban.std(),
    }


@solves("poisson")
def test_too_variable(n, slopes, pearson, z, theta, mu):
    df = n - (1 + slopes)
    count = stats.nbinom(theta, theta / (theta + mu))
    variances = {"plain": mu, "quasi": mu * pearson / df, "negbin": count.var()}
    return {
        "dispersion": pearson / df,
        "statistic": np.sqrt(z**2 * df / pearson),
        "spread": count.std(),
        "wider": max(variances, key=variances.get),
    }
