"""Races of `multinom`, `polr` and `gls`, of robust standard errors, and of `effects`.

scikit-learn is absent because it gives no standard errors.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from scipy.signal import lfilter
from statsmodels.miscmodels.ordinal_model import OrderedModel

import regnotes as rn
from benchmarks.contest import Array, Contest, Sections, Work
from benchmarks.core import estimates, simulate
from benchmarks.floor import floor_row

# Rows, columns and levels. The peers of `multinom` and `polr` need minutes for anything larger.
SHAPES = [(10**4, 3, 3), (10**4, 20, 5), (10**5, 10, 4), (10**6, 3, 3)]
LINEAR_SHAPES = [(10**4, 2), (10**4, 30), (10**5, 10), (10**6, 10)]
LAG = 8
# Our options, then statsmodels' and pyfixest's, and the function of R's sandwich.
ERRORS: dict[str, tuple[dict[str, Any], str, Any, str]] = {
    "HC1": ({"vcov": "HC1"}, "HC1", "HC1", 'vcovHC(m, "HC1")'),
    "HC3": ({"vcov": "HC3"}, "HC3", "HC3", 'vcovHC(m, "HC3")'),
    "Newey–West": ({"vcov": "NW", "lag": LAG}, "HAC", "NW", f"NeweyWest(m, {LAG}, NULL, FALSE)"),
    "clustered": ({}, "cluster", {"CRV1": "id"}, "vcovCL(m, id)"),
}


def draw(model: str, n: int, p: int, levels: int = 3) -> tuple[Array, Array]:
    """Mildly correlated predictors, and a response for the model."""
    x, rng = simulate("lm", n, p)[0], np.random.default_rng(n + p + levels)
    eta = x @ rng.normal(size=(p - 1, levels)) / np.sqrt(p)
    if model == "multinom":
        return x, (eta + rng.gumbel(size=eta.shape)).argmax(axis=1).astype(np.float64)
    if model == "polr":
        cuts = np.linspace(-1, 1.5, levels - 1)
        return x, np.digitize(eta[:, 0] + rng.logistic(size=n), cuts).astype(np.float64)
    if model == "glm":
        return x, np.where(eta[:, 0] > rng.logistic(size=n), 1.0, 0.0)
    return x, 1 + eta[:, 0] + lfilter([1], [1, -0.6], rng.normal(size=n))


def our_fit(model: str, *args: Any, **options: Any) -> Any:
    """Coefficients and standard errors from regnotes."""
    fit = getattr(rn, model)(*args, **options)
    return fit.coef, fit.se


def mnlogit(build: Callable[..., Any], *args: Any) -> Any:
    """The same from statsmodels' multinomial logit, level by level."""
    return [np.ravel(each, "F") for each in estimates(build(*args).fit(disp=False))]


def ordered(build: Callable[..., Any], *args: Any) -> Any:
    """The slopes and their standard errors from statsmodels, whose cut points are of another form.

    L-BFGS is faster here than its BFGS and Newton methods.
    """
    model = build(*args, distr="logit")
    return [each[: model.k_vars] for each in estimates(model.fit(method="lbfgs", disp=False))]


def our_slopes(*args: Any, **arrays: Any) -> Any:
    """The same from regnotes."""
    fit = rn.polr(*args, **arrays)
    return [each.to_numpy()[: len(fit.design.names) - 1] for each in (fit.coef, fit.se)]


def glsar(build: Callable[..., Any], *args: Any) -> Any:
    """statsmodels' Cochrane–Orcutt estimate, which is near maximum likelihood when n is large.

    Its `ARIMA` and R's `arima` and `nlme::gls` find the maximum itself, and are far slower.
    """
    return estimates(build(*args, rho=1).iterative_fit(maxiter=20))


def in_r(model: str, formula: str, slopes: int) -> dict[str, Work]:
    """R's way to the same numbers."""
    if model == "multinom":
        fit = f"nnet::multinom({formula}, Hess = TRUE, trace = FALSE, reltol = 1e-10)"
        return {"R multinom": f"{{m <- {fit}; c(t(coef(m)), sqrt(diag(vcov(m))))}}"}
    if model == "polr":
        return {"R polr": f"estimates(polr({formula}, Hess = TRUE))[1:{slopes}, ]"}
    fit = f'nlme::gls({formula}, correlation = nlme::corAR1(), method = "ML")'
    return {"R gls": f"estimates({fit})"}


def categories(model: str, contest: Contest, rows: float) -> None:
    """`multinom` or `polr` on every shape."""
    contest.ratios.clear()
    for n, p, levels in [shape for shape in SHAPES if shape[0] <= rows]:
        x, y = draw(model, n, p, levels)
        contest.r.assign(X=x, y=y)
        peers, ours = in_r(model, "factor(y) ~ X", p - 1), partial(our_slopes, x=x, y=y)
        if model == "multinom":
            ours = partial(our_fit, model, x=x, y=y)
            python = partial(mnlogit, sm.MNLogit, y, sm.add_constant(x))
            peers = {"statsmodels": python} | (peers if n == 10**4 else {})  # R is far behind
        else:
            python = partial(ordered, OrderedModel, y, x)
            # At p = 3 R is behind on the smallest shape, and it is too slow to run on the largest.
            peers = {"statsmodels": python} | (peers if n < 10**6 else {})
        contest.race(f"`{model}`, n = {n:,}, p = {p}, {levels} levels", ours, peers, 3, 2e-3)
    contest.geometric_mean(f"`{model}`", 5)


def gls(contest: Contest, rows: float) -> None:
    """Errors with a correlation of 0.6."""
    contest.ratios.clear()
    for n, p in [shape for shape in LINEAR_SHAPES if shape[0] <= rows]:
        x, y = draw("gls", n, p)
        peers = {"statsmodels GLSAR": partial(glsar, sm.GLSAR, y, sm.add_constant(x))}
        ours = partial(our_fit, "gls", x=x, y=y)
        contest.race(f"`gls`, n = {n:,}, p = {p}", ours, peers, 3, 1e-2)
    contest.geometric_mean("`gls`", 5)


def robust_statsmodels(kind: str, ids: Any, build: Callable[..., Any], *args: Any) -> Any:
    """Coefficients and robust standard errors from statsmodels."""
    options = {"Newey–West": {"maxlags": LAG}, "clustered": {"groups": ids}}.get(kind)
    return estimates(build(*args).fit(cov_type=ERRORS[kind][1], cov_kwds=options))


def robust_fixest(kind: str, formula: str, data: pd.DataFrame) -> Any:
    """The same from pyfixest."""
    options: dict[str, Any] = {"vcov": ERRORS[kind][2], "copy_data": False}
    if kind in ("HC3", "Newey–West"):
        options["ssc"] = pyfixest.ssc(k_adj=False, G_adj=False)
    if kind == "Newey–West":
        options["vcov_kwargs"] = {"lag": LAG, "time_id": "time"}
    fit = pyfixest.feols(formula, data, **options)
    return fit.coef(), fit.se()


def robust_glum(x: Array, y: Array, ids: Any) -> Any:
    """The same from glum, which has HC1 and clustered errors."""
    fit = GeneralizedLinearRegressor(family="normal", alpha=0).fit(x, y)
    return np.r_[fit.intercept_, fit.coef_], fit.std_errors(x, y, robust=True, clusters=ids)


def sandwich(kind: str, formula: str) -> dict[str, Work]:
    """The same from R."""
    errors = f"sqrt(diag(sandwich::{ERRORS[kind][3]}))"
    return {"R sandwich": f"{{m <- lm({formula}); c(coef(m), {errors})}}"}


def robust(contest: Contest, rows: float) -> None:
    """A whole `lm` with each kind of errors. Clusters have about 20 rows, in no order."""
    contest.ratios.clear()
    for n, p in [shape for shape in LINEAR_SHAPES if shape[0] <= rows]:
        (x, y), ids = draw("lm", n, p), np.random.default_rng(p).integers(n // 20, size=n)
        names, full = [f"x{j}" for j in range(p - 1)], sm.add_constant(x)
        data = pd.DataFrame(x, columns=names).assign(y=y, id=ids, time=np.arange(n))
        if n == 10**4:  # R is far behind, here and beyond
            contest.r.assign(X=x, y=y, id=ids.astype(np.float64))
        for kind, (options, *_) in ERRORS.items():
            cluster = ids if kind == "clustered" else None
            peers = (sandwich(kind, "y ~ X") if n == 10**4 else {}) | {
                "statsmodels": partial(robust_statsmodels, kind, ids, sm.OLS, y, full),
                "pyfixest": partial(robust_fixest, kind, "y ~ " + " + ".join(names), data),
            }
            if kind in ("HC1", "clustered"):
                peers["glum"] = partial(robust_glum, x, y, cluster)
            ours = partial(our_fit, "lm", x=x, y=y, cluster=cluster, **options)
            contest.race(f"`lm`, {kind} errors, n = {n:,}, p = {p}", ours, peers, 3)
    contest.geometric_mean("robust and clustered errors", 5)


def our_effects(fit: Any) -> Any:
    """Average marginal effects and their standard errors, level by level."""
    return rn.effects(fit).to_numpy()[:, :2].T


def margeff(fit: Any, dummy: bool = False) -> Any:
    """The same from statsmodels."""
    found = fit.get_margeff(dummy=dummy)
    return np.ravel(found.margeff, "F"), np.ravel(found.margeff_se, "F")


def margeff_table(fit: Any) -> Any:
    """The same from statsmodels' table of them."""
    return fit.get_margeff(dummy=True).summary_frame().to_numpy()[:, :2].T


def effects(contest: Contest, rows: float) -> None:
    """The fits are made outside the timing. Of the peers, only statsmodels has these."""
    contest.ratios.clear()
    shapes = [("glm", n, p, 2) for n, p in LINEAR_SHAPES[:3]] + [("glm", 10**6, 3, 2)]
    shapes += [("multinom", 10**4, 3, 3), ("multinom", 10**4, 10, 4), ("multinom", 10**5, 5, 3)]
    for model, n, p, levels in [shape for shape in shapes if shape[1] <= rows]:
        x, y = draw(model, n, p, levels)
        fit = rn.glm(x=x, y=y, family="binomial") if model == "glm" else rn.multinom(x=x, y=y)
        peer = (sm.Logit if model == "glm" else sm.MNLogit)(y, sm.add_constant(x)).fit(disp=False)
        label = f"`effects` of `{model}`, n = {n:,}, p = {p}"
        contest.race(label, partial(our_effects, fit), {"statsmodels": partial(margeff, peer)}, 3)
    contest.geometric_mean("`effects`", 5)


def table(model: str, contest: Contest, n: int) -> pd.DataFrame:
    """Two numbers and a factor of three levels, here and as `d` in R."""
    (x, y), codes = draw(model, n, 3), np.random.default_rng(0).permutation(n) % 3
    ids = np.arange(n) // 10
    contest.r.assign(X=x, y=y, g=codes.astype(np.float64), id=ids.astype(np.float64))
    contest.r("{d <- data.frame(y, a = X[, 1], b = X[, 2], g = letters[g + 1]); 0}")
    groups = np.array(list("abc"))[codes]
    return pd.DataFrame(x, columns=["a", "b"]).assign(y=y, g=groups, id=ids, time=np.arange(n))


def formulas(contest: Contest, rows: float) -> None:
    """All of these by formula. At n = 100 the target is against Python, and R is only reported."""
    for n in [n for n in (100, 10**4) if n <= rows]:
        formulas_at(contest, n)


def formulas_at(contest: Contest, n: int) -> None:
    """The rows of `formulas` for one size."""
    formula = "y ~ g + a + b"

    def race(
        name: str, ours: Work, python: dict[str, Work], r: dict[str, Work], tolerance: float
    ) -> None:
        label = f"{name} by formula, n = {n:,}"
        if n > 100:
            contest.race(label, ours, python | r, 3, tolerance)
            return
        contest.race(label, ours, python, 2, tolerance)
        if r:
            contest.race(label, ours, r, None, min(tolerance, 2e-3))

    data = table("multinom", contest, n)
    python: dict[str, Work] = {"statsmodels": partial(mnlogit, smf.mnlogit, formula, data)}
    r = in_r("multinom", f"factor(y) {formula[2:]}, d", 4)
    race("`multinom`", partial(our_fit, "multinom", formula, data), python, r, 2e-3)

    # statsmodels treats a factor's columns as unrelated, so these have no factor.
    fit, peer = rn.multinom("y ~ a + b", data), smf.mnlogit("y ~ a + b", data).fit(disp=False)
    python = {"statsmodels": partial(margeff, peer)}
    race("`effects` of `multinom`", partial(our_effects, fit), python, {}, 1e-6)
    data, binary = table("glm", contest, n), "y ~ I(g == 'a') + a + b"
    logit, peer = rn.glm(binary, data, "binomial"), smf.logit(binary, data).fit(disp=False)
    python = {"statsmodels": partial(margeff, peer, dummy=True)}
    race("`effects` of `glm`", partial(our_effects, logit), python, {}, 1e-6)
    if n == 100:  # like ours, this has labels, intervals and p-values
        framed = {"statsmodels (as a table)": partial(margeff_table, peer)}
        label = "`effects` of `glm` by formula, n = 100"
        contest.race(label, partial(our_effects, logit), framed, None)

    data = table("polr", contest, n)
    python = {"statsmodels": partial(ordered, OrderedModel.from_formula, formula, data)}
    r = in_r("polr", f"factor(y) {formula[2:]}, d", 4)
    race("`polr`", partial(our_slopes, formula, data), python, r, 2e-3)

    data = table("gls", contest, n)
    python = {"statsmodels GLSAR": partial(glsar, smf.glsar, formula, data)}
    r = in_r("gls", f"{formula}, d", 4) if n == 100 else {}  # nlme makes an n × n matrix
    race("`gls`", partial(our_fit, "gls", formula, data), python, r, 0.2 if n == 100 else 1e-2)

    for kind, (options, *_) in ERRORS.items():
        cluster = "id" if kind == "clustered" else None
        python = {
            "statsmodels": partial(robust_statsmodels, kind, data["id"], smf.ols, formula, data),
            "pyfixest": partial(robust_fixest, kind, formula, data),
        }
        ours = partial(our_fit, "lm", formula, data, cluster=cluster, **options)
        race(f"`lm`, {kind} errors,", ours, python, sandwich(kind, f"{formula}, d"), 1e-6)


def floor(contest: Contest, rows: float) -> None:
    """The rows of the second table, with four n-vectors allowed for each level of the response."""
    n = int(min(rows, 10**6))
    for model, p in [(model, p) for model in ("multinom", "polr", "gls") for p in (2, 10)]:
        x, y = draw(model, n, p, 4)
        label = f"`{model}`, p = {p}" + ("" if model == "gls" else ", 4 levels")
        vectors = 8 if model == "gls" else 16
        floor_row(contest, label, partial(our_fit, model), {"x": x, "y": y}, 2, vectors)
    x, y = draw("lm", n, 10)
    for kind, (options, *_) in ERRORS.items():
        ids = {"cluster": np.arange(n) // 20.0} if kind == "clustered" else {}
        fit = partial(our_fit, "lm", **options)
        floor_row(contest, f"`lm`, {kind} errors, p = 10", fit, {"x": x, "y": y} | ids)
    for model in "glm", "multinom":
        x, y = draw(model, n, 10, 4)
        label, vectors = f"`{model}` and its `effects`, p = 10", 8 if model == "glm" else 16
        floor_row(contest, label, partial(fit_and_effects, model), {"x": x, "y": y}, 2, vectors)


def fit_and_effects(model: str, x: Array, y: Array) -> Any:
    """Both steps, so that the peak of memory is that of either."""
    fit = rn.glm(x=x, y=y, family="binomial") if model == "glm" else rn.multinom(x=x, y=y)
    return rn.effects(fit)


SECTIONS: Sections = {
    "multinom": partial(categories, "multinom"),
    "polr": partial(categories, "polr"),
    "gls": gls,
    "robust": robust,
    "effects": effects,
    "models-formulas": formulas,
}
FLOORS: Sections = {"models-floor": floor}
