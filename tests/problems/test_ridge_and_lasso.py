import numpy as np
from scipy import stats

import regnotes as rn
from tests.problems.marking import solves


@solves("ridge-and-lasso")
def test_one_variable(n, x_mean, y_mean, sd, b, ridge_penalty, lasso_penalty):
    z = stats.zscore(np.arange(n))
    x = x_mean + sd * z
    y = y_mean + b * (x - x_mean)
    ridge = rn.ridge(x=x, y=y, penalty=ridge_penalty).coef
    return {
        "per_sd": np.polyfit(z, y, 1)[0],
        "ridge": ridge.iloc[1],
        "intercept": ridge.iloc[0],
        "lasso": rn.lasso(x=x, y=y, penalty=lasso_penalty).coef.iloc[1],
    }


@solves("ridge-and-lasso")
def test_two_directions(r, b1, b2, penalty):
    correlation = np.array([[1, r], [r, 1]])
    shrink = np.linalg.solve(correlation + penalty * np.eye(2), correlation)
    return {
        "factor": np.linalg.eigvalsh(shrink)[0],
        "df": np.trace(shrink),
        "waist": shrink[0] @ [b1, b2],
    }


@solves("ridge-and-lasso")
def test_choose_penalty(penalties, errors, ses):
    lowest, se = min(zip(errors, ses, strict=True))
    rows = zip(penalties, errors, strict=True)
    chosen, error = max(row for row in rows if row[1] - lowest <= se)
    return {"limit": lowest + se, "chosen": chosen, "cost": error**0.5 - lowest**0.5}
