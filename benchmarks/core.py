"""Races of `lm`, `glm` and `rq`, and of what is done with their fits."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import regnotes as rn
from benchmarks.contest import Array, Contest, Sections, Work
from benchmarks.floor import floor_row
from benchmarks.timing import medians, row, timed

SHAPES = [(10**4, 2), (10**4, 10), (10**4, 50), (10**5, 10), (10**6, 2), (10**6, 10), (10**6, 50)]
MODELS = ["lm", "weighted lm", "glm", "rq"]
# The peers' default stopping rules, and statsmodels' inexact quantiles, limit the agreement.
TOLERANCE = {"lm": 1e-6, "weighted lm": 1e-6, "glm": 1e-3, "rq": 1e-3}


def simulate(model: str, n: int, p: int) -> tuple[Array, Array, Array]:
    """Mildly correlated predictors, a response for the model, and weights."""
    rng = np.random.default_rng(n + p)
    x = rng.normal(size=(n, p - 1))
    x += rng.normal(0, 0.5, size=(n, 1))
    eta = 0.5 + x @ rng.normal(size=p - 1) / np.sqrt(p)
    y = (
        np.where(eta > rng.logistic(size=n), 1.0, 0.0)
        if model == "glm"
        else eta + rng.normal(size=n)
    )
    return x, y, rng.uniform(0.5, 2, n)


def our_fit(model: str, *args: Any, weights: Any = None, **arrays: Any) -> Any:
    """Coefficients and standard errors from regnotes."""
    fit: rn.Fit
    if model == "glm":
        arrays["family"] = "binomial"
        fit = rn.glm(*args, **arrays)
    elif model == "rq":
        fit = rn.rq(*args, **arrays)
    else:
        fit = rn.lm(*args, **(arrays | {"weights": weights} if model == "weighted lm" else arrays))
    return fit.coef, fit.se


def estimates(fit: Any) -> Any:
    """Coefficients and standard errors from statsmodels."""
    return fit.params, fit.bse


def fixest(model: str, formula: str, data: pd.DataFrame) -> Any:
    """Coefficients and standard errors from pyfixest."""
    if model == "glm":
        plain = pyfixest.ssc(k_adj=False)
        fit = pyfixest.feglm(formula, data, "logit", vcov="iid", ssc=plain, copy_data=False)
    else:
        weights = "w" if model == "weighted lm" else None
        fit = pyfixest.feols(formula, data, vcov="iid", weights=weights, copy_data=False)
    return fit.coef(), fit.se()


def glum(model: str, x: Array, y: Array, w: Array) -> Any:
    """Coefficients and standard errors from glum."""
    weights = w / w.mean() if model == "weighted lm" else None  # it counts weights as rows
    family, dispersion = ("binomial", 1) if model == "glm" else ("normal", None)
    fit = GeneralizedLinearRegressor(family=family, alpha=0).fit(x, y, sample_weight=weights)
    se = fit.std_errors(x, y, sample_weight=weights, robust=False, dispersion=dispersion)
    return np.r_[fit.intercept_, fit.coef_], se * np.sqrt(1 - len(se) / len(y))  # undo n/(n − p)


def r_fits(model: str, formula: str, n: int) -> dict[str, Work]:
    """R's ways to the same coefficients and standard errors."""
    if model == "rq":
        methods = ["br"] * (n <= 10**4) + ["fn"] * (n <= 10**5) + ["pfn"] * (n >= 10**4)
        call = 'estimates(rq({}, method = "{}"), se = "nid")'
        return {f"R rq ({method})": call.format(formula, method) for method in methods}
    options = {"lm": "", "weighted lm": ", weights = w", "glm": ", family = binomial"}[model]
    function = model.split()[-1]
    return {f"R {function}": f"estimates({function}({formula}{options}))"}


def python_peers(model: str, x: Array, y: Array, w: Array) -> dict[str, Work]:
    """scikit-learn is absent because it gives no standard errors."""
    full = sm.add_constant(x)  # made outside the timing, though regnotes makes its own inside
    names = [f"x{j}" for j in range(x.shape[1])]
    frame = pd.DataFrame(x, columns=names).assign(y=y, w=w)
    peers: dict[str, Work] = {
        "glum": partial(glum, model, x, y, w),
        "pyfixest": partial(fixest, model, "y ~ " + " + ".join(names), frame),
    }
    if model == "glm":
        return peers | {"statsmodels": lambda: estimates(sm.Logit(y, full).fit(disp=False))}
    build = partial(sm.OLS, y, full) if model == "lm" else partial(sm.WLS, y, full, w)
    return peers | {
        "statsmodels": lambda: estimates(build().fit()),
        "statsmodels (QR)": lambda: estimates(build().fit(method="qr")),
    }


def on_arrays(model: str, contest: Contest, rows: float) -> None:
    """One model on every shape, then the geometric mean of its ratios."""
    contest.ratios.clear()
    for n, p in [shape for shape in SHAPES if shape[0] <= rows]:
        x, y, w = simulate(model, n, p)
        contest.r.assign(X=x, y=y, w=w)
        # statsmodels' quantile standard errors are of another kind, and it is slower than R.
        peers = r_fits(model, "y ~ X", n) | ({} if model == "rq" else python_peers(model, x, y, w))
        if x.size > 2e7 and model != "rq" and not contest.every_peer:
            peers = {name: peers[name] for name in ("glum", "statsmodels")}
        ours = partial(our_fit, model, x=x, y=y, weights=w)
        contest.race(f"`{model}`, n = {n:,}, p = {p}", ours, peers, 3, TOLERANCE[model])
    contest.geometric_mean(f"`{model}`", 5)


def small(contest: Contest, rows: float) -> None:
    """Arrays of 100 rows, where the cost is Python's."""
    for model in MODELS:
        for p in 2, 10:
            x, y, w = simulate(model, 100, p)
            ours: Work = partial(our_fit, model, x=x, y=y, weights=w)
            label = f"`{model}`, n = 100, p = {p}"
            if model == "rq":
                peer = partial(quantreg, sm.QuantReg, y, sm.add_constant(x))
                contest.race(label, partial(our_quantile, x=x, y=y), {"statsmodels": peer}, 1, 1e-3)
            else:
                contest.race(label, ours, python_peers(model, x, y, w), 1, TOLERANCE[model])


def our_quantile(*args: Any, **arrays: Any) -> Any:
    """Only the loss is compared: with a factor the minimiser need not be unique, and statsmodels
    estimates standard errors another way. Both are still computed."""
    fit = rn.rq(*args, **arrays)
    return (fit.objective, fit.coef, fit.se)[:1]


def quantreg(build: Callable[..., Any], *args: Any) -> Any:
    """The same from statsmodels."""
    fit = build(*args).fit()
    return (np.abs(fit.resid).sum() / 2, *estimates(fit))[:1]


def formulas(contest: Contest, rows: float) -> None:
    """Two numbers and a factor of five levels, with 2% of the rows incomplete."""
    formula = "y ~ g + a + b"
    for model in MODELS:
        for n in [n for n in (100, 10**4, 10**6) if n <= rows]:
            x, y, w = simulate(model, n, 3)
            codes = np.random.default_rng(0).permutation(n) % 5
            x[::50, 0] = np.nan
            groups = np.array(list("abcde"))[codes]
            data = pd.DataFrame({"y": y, "a": x[:, 0], "b": x[:, 1], "w": w, "g": groups})
            contest.r.assign(X=x, y=y, w=w, g=codes.astype(np.float64))
            contest.r("{d <- data.frame(y, a = X[, 1], b = X[, 2], w, g = letters[g + 1]); 0}")
            label, target = f"`{model}` by formula, n = {n:,}", 4 if n == 100 else 2
            ours: Work = partial(our_fit, model, formula, data, weights="w")
            peers: dict[str, Work] = {
                "statsmodels": partial(by_formula, model, formula, data),
                "pyfixest": partial(fixest, model, formula, data),
            }
            if model == "rq":
                peers = {"statsmodels": partial(quantreg, smf.quantreg, formula, data)}
                contest.race(label, partial(our_quantile, formula, data), peers, target, 1e-2)
            else:
                contest.race(label, ours, peers, target, TOLERANCE[model])
            in_r = r_fits(model, f"{formula}, data = d", n)
            if model == "rq":
                ours = partial(our_quantile, formula, data)
                in_r = {k: str(call).replace("estimates", "loss") for k, call in in_r.items()}
            contest.race(label, ours, in_r, None, TOLERANCE[model])


def by_formula(model: str, formula: str, data: pd.DataFrame) -> Any:
    """Coefficients and standard errors from statsmodels' formula interface."""
    if model == "glm":
        return estimates(smf.logit(formula, data).fit(disp=False))
    build = smf.ols if model == "lm" else partial(smf.wls, weights=data["w"])
    return estimates(build(formula, data).fit())


def ill_conditioned(contest: Contest, rows: float) -> None:
    """Raw powers of a variable far from zero. Peers with fewer than six digits are left out."""
    for n, p in [(n, p) for n in (10**4, 10**6) for p in (4, 8) if n <= rows]:
        rng = np.random.default_rng(p)
        t = rng.uniform(2000, 2030, n) if p == 4 else rng.uniform(1, 3, n)
        x, y = t[:, None] ** np.arange(1, p), np.sin(t) + rng.normal(size=n)
        contest.r.assign(X=x, y=y)
        peers = python_peers("lm", x, y, y) | r_fits("lm", "y ~ X, tol = 1e-14", n)
        del peers["glum"], peers["pyfixest"]  # they solve the normal equations, and fail
        label = f"ill-conditioned `lm`, n = {n:,}, p = {p}"
        contest.race(label, partial(our_fit, "lm", x=x, y=y), peers, 1, may_be_wrong=True)


def methods(contest: Contest, rows: float) -> None:
    """What is done with a fit, and the other models, with five coefficients."""
    for n in 100, 10**5:
        if n <= rows:
            methods_at(contest, n)


def methods_at(contest: Contest, n: int) -> None:
    """The rows of `methods` for one size."""
    (x, y, _), (z, event, _) = simulate("lm", n, 5), simulate("glm", n, 5)
    data = pd.DataFrame(x, columns=list("abce")).assign(y=y, event=event)
    contest.r.assign(X=x, y=y, event=event)
    contest.r("{d <- data.frame(a = X[, 1], b = X[, 2], c = X[, 3], e = X[, 4], y, event); 0}")
    right = "~ a + b + c + e"
    contest.r(f"{{m <- lm(y {right}, d); g <- glm(event {right}, binomial, d); 0}}")
    fit, logit = rn.lm(f"y {right}", data), rn.glm(f"event {right}", data, "binomial")
    peer, full = smf.ols(f"y {right}", data).fit(), sm.add_constant(x)

    def race(name: str, ours: Work, peers: dict[str, Work], tolerance: float = 1e-6) -> None:
        contest.race(f"{name}, n = {n:,}", ours, peers, 2, tolerance)

    race(
        "`predict`",
        lambda: fit.predict(data),
        {"statsmodels": lambda: peer.predict(data), "R": "predict(m, d)"},
    )
    race(
        "`influence`",
        lambda: fit.influence().to_numpy()[:, 3],
        {"R": "cbind(cooks.distance(m), hatvalues(m), rstandard(m), rstudent(m))[, 1]"},
    )
    race(
        "profile `confint`",
        lambda: logit.confint().to_numpy().T,
        {"R": "suppressMessages(confint(g))"},
        1e-2,
    )
    race(
        "`anova` of `lm`",
        lambda: rn.anova(fit).to_numpy()[:, 1],
        {"statsmodels": lambda: sm.stats.anova_lm(peer)["sum_sq"], "R": "anova(m)[[2]]"},
    )
    race(
        "`anova` of `glm`",
        lambda: rn.anova(logit).to_numpy()[:, 1],
        {"R": 'anova(g, test = "Chisq")[[4]]'},
    )
    race(
        "`rlm`",
        lambda: (lambda huber: (huber.coef, huber.se))(rn.rlm(x=x, y=y)),
        {"statsmodels": lambda: estimates(sm.RLM(y, full).fit()), "R": "estimates(rlm(y ~ X))"},
        1e-3,
    )
    race(
        "`lda`, fit and predict",
        lambda: rn.lda(x=z, y=event).predict(z),
        {
            "scikit-learn": lambda: (
                LinearDiscriminantAnalysis("lsqr").fit(z, event).predict_proba(z)[:, 1]
            ),
            "R": "predict(lda(X, event), X)$posterior[, 2]",
        },
        5e-2 if n == 100 else 1e-4,  # scikit-learn divides the covariance by n, not n - 2
    )
    contest.r("{at <- seq(-1, 1, length.out = 200); 0}")
    at = np.linspace(-1, 1, 200)
    race(
        "`cdplot`, the curve",
        lambda: rn.conditional_density("event ~ a", data, at=at).probability,
        {"R": "cdplot(factor(event) ~ a, d, plot = FALSE)[[1]](at)"},
        1e-2,
    )


def refits(contest: Contest, rows: float) -> None:
    """10,000 responses on 100 rows."""
    for model in "lm", "glm":
        x, y, _ = simulate(model, 100, 2)
        fit = rn.lm(x=x, y=y) if model == "lm" else rn.glm(x=x, y=y, family="binomial")
        responses, full = fit.simulate(10_000, seed=1), sm.add_constant(x)
        peer = partial(loop, sm.OLS if model == "lm" else sm.Logit, responses, full)
        ours = partial(together, fit, responses)
        contest.race(f"10,000 refits of `{model}`", ours, {"statsmodels": peer}, 100)


def together(fit: rn.LinearFit | rn.BinomialFit, responses: Array) -> Array:
    """Coefficients and standard errors of every replicate, from regnotes."""
    result = fit.refit(responses)
    return np.hstack([result.coef, result.se])


def loop(build: Any, responses: Array, x: Array) -> list[Any]:
    """The same from statsmodels."""
    return [estimates(build(y, x).fit(disp=False)) for y in responses]


def start(contest: Contest, rows: float) -> None:
    """A new process, from its first import to a printed summary."""
    data = "import pandas as pd; d = pd.DataFrame({'x': range(30), 'y': [1, 5, 2] * 10})"
    scripts = {
        "ours": f"import regnotes as rn; {data}; print(rn.lm('y ~ x', d).summary())",
        "theirs": f"import statsmodels.formula.api as smf; {data}; "
        "print(smf.ols('y ~ x', d).fit().summary())",
    }
    with tempfile.TemporaryDirectory() as cache:  # the first round compiles both to bytecode
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        run = partial(subprocess.run, check=True, capture_output=True, env=env)
        runs = {k: timed(partial(run, [sys.executable, "-c", s])) for k, s in scripts.items()}
        times = medians(runs, rounds=7)
    print(row("a new process to a printed fit", times["ours"], "statsmodels", times["theirs"], 2))


def floor(contest: Contest, rows: float) -> None:
    """The rows of the second table."""
    for model, p in [(model, p) for model in MODELS for p in (2, 10, 50)]:
        x, y, w = simulate(model, int(min(rows, 10**6)), p)
        arrays = {"x": x, "y": y} | ({"weights": w} if model == "weighted lm" else {})
        floor_row(contest, f"`{model}`, p = {p}", partial(our_fit, model), arrays, 1, 8)


SECTIONS: Sections = {model.replace(" ", "-"): partial(on_arrays, model) for model in MODELS} | {
    f.__name__.replace("_", "-"): f
    for f in (formulas, small, ill_conditioned, methods, refits, start)
}
FLOORS: Sections = {"floor": floor}
