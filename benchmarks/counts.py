"""Races of Poisson and negative binomial regression."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor

import regnotes as rn
from benchmarks.contest import Array, Contest, Sections, Work
from benchmarks.core import SHAPES, estimates
from benchmarks.floor import floor_row

LABELS = {"poisson": "Poisson `glm`", "negbin": "negative binomial `glm`"}
TOLERANCE = 1e-3  # the peers' default stopping rules limit the agreement


def simulate(family: str, n: int, p: int) -> tuple[Array, Array]:
    """Mildly correlated predictors and counts, which for the negative binomial have θ = 2."""
    rng = np.random.default_rng(n + p)
    x = rng.normal(size=(n, p - 1))
    x += rng.normal(0, 0.5, size=(n, 1))
    mean = np.exp(0.5 + x @ rng.normal(size=p - 1) / np.sqrt(p))
    return x, rng.poisson(mean if family == "poisson" else rng.gamma(2, mean / 2)).astype(float)


def ours(family: str, *args: Any, **arrays: Any) -> Any:
    """Coefficients and standard errors; or for the negative binomial, coefficients and θ.

    Its standard errors are computed by all, but not compared: statsmodels takes them from the
    observed information, and R and regnotes from the expected.
    """
    fit: Any = rn.glm(*args, **(arrays | {"family": family}))
    if family == "poisson":
        return fit.coef, fit.se
    return (np.append(fit.coef, fit.theta), fit.se, fit.theta_se)[:1]


def statsmodels(family: str, build: Any, *args: Any) -> Any:
    """The same from statsmodels, whose last parameter is 1/θ."""
    coef, se = estimates(build(*args).fit(disp=False, maxiter=200))
    coef = np.asarray(coef)
    return (coef, se) if family == "poisson" else np.append(coef[:-1], 1 / coef[-1])


def fixest(formula: str, data: pd.DataFrame) -> Any:
    """A Poisson fit by pyfixest."""
    plain = pyfixest.ssc(k_adj=False)
    fit = pyfixest.fepois(formula, data, vcov="iid", ssc=plain, copy_data=False)
    return fit.coef(), fit.se()


def glum(x: Array, y: Array) -> Any:
    """A Poisson fit by glum."""
    fit = GeneralizedLinearRegressor(family="poisson", alpha=0).fit(x, y)
    se = fit.std_errors(x, y, robust=False, dispersion=1)
    return np.r_[fit.intercept_, fit.coef_], se * np.sqrt(1 - len(se) / len(y))  # undo n/(n − p)


def in_r(family: str, formula: str) -> dict[str, Work]:
    """R's way to the same numbers."""
    if family == "poisson":
        return {"R glm": f"estimates(glm({formula}, family = poisson))"}
    return {"R glm.nb": f"{{m <- glm.nb({formula}); c(estimates(m)[, 1], m$theta)}}"}


def race(family: str, contest: Contest, n: int, p: int, note: str = "") -> None:
    """One shape, through arrays. Only statsmodels and R estimate θ."""
    x, y = simulate(family, n, p)
    build = sm.Poisson if family == "poisson" else sm.NegativeBinomial
    peers: dict[str, Work] = {
        "statsmodels": partial(statsmodels, family, build, y, sm.add_constant(x))
    }
    if family == "poisson":
        peers["glum"] = partial(glum, x, y)
    if n < 10**6 or contest.every_peer:  # R is far from the fastest on the smaller shapes
        contest.r.assign(X=x, y=y)
        peers |= in_r(family, "y ~ X")
    if family == "poisson" and (x.size < 2e7 or contest.every_peer):
        frame = pd.DataFrame(x).add_prefix("x")
        peers["pyfixest"] = partial(fixest, "y ~ " + " + ".join(frame), frame.assign(y=y))
    label = f"{LABELS[family]}, n = {n:,}, p = {p}{note}"
    contest.race(label, partial(ours, family, x=x, y=y), peers, 3, TOLERANCE)


def on_arrays(family: str, contest: Contest, rows: float) -> None:
    """Every shape, then the geometric mean."""
    contest.ratios.clear()
    for n, p in [shape for shape in SHAPES if shape[0] <= rows]:
        race(family, contest, n, p)
    contest.geometric_mean(LABELS[family], 5)


def formulas(contest: Contest, rows: float) -> None:
    """Two numbers and a factor of five levels, with 2% of the rows incomplete."""
    formula = "y ~ g + a + b"
    for family, name in LABELS.items():
        for n in [n for n in (100, 10**4, 10**5) if n <= rows]:
            x, y = simulate(family, n, 3)
            codes = np.random.default_rng(0).permutation(n) % 5
            x[::50, 0] = np.nan
            groups = np.array(list("abcde"))[codes]
            data = pd.DataFrame({"y": y, "a": x[:, 0], "b": x[:, 1], "g": groups})
            contest.r.assign(X=x, y=y, g=codes.astype(np.float64))
            contest.r("{d <- data.frame(y, a = X[, 1], b = X[, 2], g = letters[g + 1]); 0}")
            build = smf.poisson if family == "poisson" else smf.negativebinomial
            peers: dict[str, Work] = {
                "statsmodels": partial(statsmodels, family, build, formula, data)
            }
            if family == "poisson":
                peers["pyfixest"] = partial(fixest, formula, data)
            label, fit = f"{name} by formula, n = {n:,}", partial(ours, family, formula, data)
            by_r = in_r(family, f"{formula}, data = d")
            if n == 100:
                contest.race(label, fit, peers, 2, TOLERANCE)
                contest.race(label, fit, by_r, None, TOLERANCE)
            else:
                contest.race(label, fit, peers | by_r, 3, TOLERANCE)


def floor(contest: Contest, rows: float) -> None:
    """The rows of the second table."""
    for family, name in LABELS.items():
        for p in 2, 10, 50:
            x, y = simulate(family, int(min(rows, 10**6)), p)
            floor_row(contest, f"{name}, p = {p}", partial(ours, family), {"x": x, "y": y})


SECTIONS: Sections = {family: partial(on_arrays, family) for family in LABELS} | {
    "count-formulas": formulas
}
FLOORS: Sections = {"count-floor": floor}
