"""Races of `ridge`, `lasso`, `step`, `subsets`, `cv` and `bootstrap`. Races' p has no intercept."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from patsy import dmatrices
from sklearn import linear_model as sk
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale

import regnotes as rn
from benchmarks.contest import Array, Contest, Sections, Work
from benchmarks.core import simulate
from benchmarks.floor import floor_row

FAMILIES = {"lm": "gaussian", "glm": "binomial"}
TALL = [(10**4, 10), (10**4, 50), (10**5, 10)]
WIDE = [(100, 900), (300, 600)]
RIDGE = np.geomspace(1e3, 1e-4, 100)  # the penalties that `ridge` tries
FORMULA = "y ~ g + x1 + x2 + x3 + x4 + x5"
IN_R = """{
    smallest <- function(fit) { coef(fit, s = "lambda.min"); min(fit$cvm) };
    spread <- function(x, y, fit, count, ...) apply(boot::boot(y, function(y, i)
        fit(x[i, ], y[i], ...)$coefficients, count)$t, 2, sd);
0}""".replace("\n", " ")


def sample(contest: Contest, model: str, n: int, p: int) -> tuple[Array, Array, Array]:
    """Correlated, unscaled predictors, up to ten of which matter; y; and folds. R gets them too."""
    rng = np.random.default_rng(n + p)
    x = rng.normal(size=(n, p)) + rng.normal(0, 0.5, size=(n, 1))
    real = min(p // 2, 10)
    eta = 0.5 + x[:, :real] @ rng.normal(size=real) * 1.5 / np.sqrt(real)
    y = eta + rng.normal(size=n) if model == "lm" else np.where(eta > rng.logistic(size=n), 1.0, 0)
    x, fold = x * rng.uniform(0.5, 5, p) + rng.normal(size=p), rng.permutation(n) % 10
    contest.r.assign(X=x, y=y, fold=fold + 1.0, grid=RIDGE)
    contest.r("{d <- data.frame(y, x = X); names(d) <- sub('[.]', '', names(d)); 0}")
    contest.r(IN_R)
    return x, y, fold


def table(contest: Contest, model: str, n: int) -> tuple[pd.DataFrame, Array]:
    """The columns of FORMULA, where g has five levels, and folds. In R the table is `d`."""
    x, y, fold = sample(contest, model, n, 5)
    contest.r("{d$g <- rep_len(letters[1:5], nrow(d)); 0}")
    data = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(5)])
    return data.assign(y=y, g=np.resize(list("abcde"), n)), fold


def from_table(data: pd.DataFrame, peer: Callable[..., Any], *args: Any) -> Any:
    """Call a peer that takes no formula. pandas makes its columns sooner than patsy does."""
    x = pd.get_dummies(data.drop(columns="y"), drop_first=True).to_numpy(np.float64)
    return peer(x, data["y"].to_numpy(), *args)


def fitted(model: str, *args: Any, **arrays: Any) -> Any:
    """Our `lm` or logistic `glm`."""
    return rn.lm(*args, **arrays) if model == "lm" else rn.glm(*args, family="binomial", **arrays)


def our_loss(name: str, model: str, *args: Any, **options: Any) -> float:
    """The smallest cross-validated loss. As with the peers, the fit at that penalty is made too."""
    fit = getattr(rn, name)(*args, family=FAMILIES[model], **options)
    return float(fit._scores[0].min())  # `fit.cv` would also fit the path to count its slopes


def scikit_loss(x: Array, y: Array, name: str, model: str, fold: Array) -> float:
    """The same from scikit-learn, which scales the columns once and not in each fold."""
    z, (n, p), folds = scale(x), x.shape, PredefinedSplit(fold)
    if (name, model) == ("ridge", "lm"):  # leaving out one row at a time is by far its fastest way
        return float(-sk.RidgeCV(n * RIDGE).fit(z, y).best_score_)
    end = 1e-4 if n > p else 1e-2
    if model == "lm":
        return float(sk.LassoCV(eps=end, cv=folds).fit(z, y).mse_path_.mean(axis=1).min())
    if name == "lasso":
        grid = np.abs(y @ z).max() / n * np.geomspace(1, end, 100)
        options = {"l1_ratios": [1], "solver": "liblinear"}
    else:
        grid, options = RIDGE, {"l1_ratios": [0], "solver": "lbfgs"}
    search = sk.LogisticRegressionCV(
        Cs=1 / (0.9 * n * grid), cv=folds, scoring="neg_log_loss", use_legacy_attributes=False
    )
    return float(-2 * search.set_params(**options).fit(z, y).scores_.mean(axis=0).max())


def glmnet_loss(name: str, model: str, x: str = "X") -> str:
    """The same from glmnet. Its lasso has our penalties by default, and may stop before the end."""
    grid = "grid * sqrt(mean((y - mean(y))^2))" if model == "lm" else "grid"
    ridge = f", alpha = 0, lambda = {grid}" if name == "ridge" else ""
    call = f'glmnet::cv.glmnet({x}, y, family = "{FAMILIES[model]}", foldid = fold{ridge})'
    return f"smallest({call})"


def penalised(name: str, contest: Contest, rows: float) -> None:
    """Ten folds and 100 penalties."""
    contest.r("{loadNamespace('glmnet'); 0}")
    for model, family in FAMILIES.items():
        for n, p in [shape for shape in TALL + WIDE if shape[0] <= rows]:
            x, y, fold = sample(contest, model, n, p)
            peers: dict[str, Work] = {"R glmnet": glmnet_loss(name, model)}
            # scikit-learn's logistic paths are far slower than glmnet's.
            if model == "lm" or contest.every_peer:
                peers["scikit-learn"] = partial(scikit_loss, x, y, name, model, fold)
            ours = partial(our_loss, name, model, x=x, y=y, folds=fold)
            label = f"{family} `{name}`, n = {n:,}, p = {p:,}"
            if n < p and (name, model) == ("ridge", "lm"):  # one decomposition against our eleven
                other = {"scikit-learn (leave one out)": peers.pop("scikit-learn")}
                contest.race(label, ours, other, 1, 0.1)
            # On few rows, scikit-learn's scaling moves the loss.
            contest.race(label, ours, peers, *((3, 5e-3) if n > p else (1, 1e-2)))
        data, fold = table(contest, model, 100)
        ours = partial(our_loss, name, model, FORMULA, data, folds=fold)
        peer = partial(from_table, data, scikit_loss, name, model, fold)
        in_r = glmnet_loss(name, model, f"model.matrix({FORMULA}, d)[, -1]")
        label = f"{family} `{name}` by formula, n = 100"
        contest.race(label, ours, {"scikit-learn": peer}, 2, 0.1)
        contest.race(label, ours, {"R glmnet": in_r}, None, 2e-3)


def r_fit(model: str, formula: str) -> str:
    """R's call for the same fit as `fitted`."""
    return f"lm({formula}, d)" if model == "lm" else f"glm({formula}, binomial, d)"


def term_fits(model: str, data: pd.DataFrame) -> tuple[list[str], Callable[[Any], Any]]:
    """The terms of FORMULA, and a function that fits some of them with statsmodels.

    No Python library has `step` or `subsets`, so the peer is a loop over columns made once.
    """
    y, x = dmatrices(FORMULA, data)
    places, y, x = x.design_info.term_name_slices, np.ravel(y), np.asarray(x)

    def fit(terms: Any) -> Any:
        part = np.hstack([x[:, places[term]] for term in ("Intercept", *terms)])
        return sm.OLS(y, part).fit() if model == "lm" else sm.Logit(y, part).fit(disp=False)

    return list(places)[1:], fit


def step_loop(model: str, data: pd.DataFrame) -> Any:
    """The fitted values of the model that steps in both directions reach."""
    terms, fit = term_fits(model, data)
    current, best = set(terms), fit(terms)
    while True:
        fits = {term: fit(current ^ {term}) for term in terms}
        if fits[term := min(fits, key=lambda term: fits[term].aic)].aic >= best.aic:
            return best.predict()
        current, best = current ^ {term}, fits[term]


def our_step(model: str, *args: Any, **arrays: Any) -> Any:
    """The same from regnotes."""
    return rn.step(fitted(model, *args, **arrays)).fitted


def step(contest: Contest, rows: float) -> None:
    """From the full model, in both directions. Every time includes the first fit."""
    for model in FAMILIES:
        in_r = {"R step": f'fitted(step({r_fit(model, "y ~ .")}, direction = "both", trace = 0))'}
        shapes = [(1000, 20), (10**4, 10), (10**5, 10) if model == "lm" else (5000, 15)]
        for n, p in [shape for shape in shapes if shape[0] <= rows]:
            x, y, _ = sample(contest, model, n, p)
            label = f"`step` of `{model}`, n = {n:,}, p = {p}"
            contest.race(label, partial(our_step, model, x=x, y=y), in_r, 10)
        for n in 10**4, 100:
            data, _ = table(contest, model, n)
            label = f"`step` of `{model}` by formula, n = {n:,}"
            ours = partial(our_step, model, FORMULA, data)
            if n == 100:
                contest.race(label, ours, {"statsmodels": partial(step_loop, model, data)}, 2)
            contest.race(label, ours, in_r, None if n == 100 else 10)


def subsets_loop(data: pd.DataFrame) -> list[float]:
    """The smallest rss of each size."""
    terms, fit = term_fits("lm", data)
    best: dict[int, float] = {}
    for each in (fit(some) for k in range(len(terms)) for some in combinations(terms, k + 1)):
        best[len(each.params)] = min(each.ssr, best.get(len(each.params), np.inf))
    return [best[size] for size in sorted(best)]


def our_subsets(*args: Any, **arrays: Any) -> Any:
    """The same from regnotes."""
    return rn.subsets(rn.lm(*args, **arrays))["rss"]


def subsets(contest: Contest, rows: float) -> None:
    """Every size of model. Our time includes the first fit."""
    leaps = "summary(leaps::regsubsets({}, nvmax = 25))$rss"
    contest.r("{loadNamespace('leaps'); 0}")
    for n, p in [(n, p) for n in (100, 10**5) for p in (15, 20, 25) if n <= rows]:
        x, y, _ = sample(contest, "lm", n, p)
        label, target = f"`subsets`, n = {n:,}, p = {p}", 1 if n == 100 else 2
        ours = partial(our_subsets, x=x, y=y)
        contest.race(label, ours, {"R leaps": leaps.format("X, y")}, target)
    data, label = table(contest, "lm", 100)[0], "`subsets` by formula, n = 100"
    ours = partial(our_subsets, FORMULA, data)
    contest.race(label, ours, {"statsmodels": partial(subsets_loop, data)}, 2)
    numbers = FORMULA.replace("g + ", "")  # leaps would split the factor
    in_r = {"R leaps": leaps.format(f"{numbers}, d")}
    contest.race(label, partial(our_subsets, numbers, data), in_r, None)


def our_cv(model: str, *args: Any, **arrays: Any) -> float:
    """The mean squared error over ten random folds."""
    return rn.cv(fitted(model, *args, **arrays)).loss


def scikit_cv(x: Array, y: Array, model: str, fold: Array) -> float:
    """The same from scikit-learn, on the folds given."""
    predict = partial(cross_val_predict, X=x, y=y, cv=PredefinedSplit(fold))
    if model == "lm":
        return float(np.mean((y - predict(sk.LinearRegression())) ** 2))
    logistic = sk.LogisticRegression(C=np.inf, solver="newton-cholesky")
    return float(np.mean((y - predict(logistic, method="predict_proba")[:, 1]) ** 2))


def cv(contest: Contest, rows: float) -> None:
    """`cv.glm` draws its own folds, so its loss agrees only to within their noise."""
    for model, family in FAMILIES.items():
        call = f"boot::cv.glm(d, glm(y ~ ., {family}, d), K = 10)$delta[1]"
        in_r = {"R cv.glm": f"{{set.seed(1); {call}}}"}
        for n, p in [shape for shape in [(1000, 10), *TALL] if shape[0] <= rows]:
            x, y, _ = sample(contest, model, n, p)
            label = f"`cv` of `{model}`, n = {n:,}, p = {p}"
            contest.race(label, partial(our_cv, model, x=x, y=y), in_r, 10, 20 / n)
        for n in 10**4, 100:
            data, _ = table(contest, model, n)
            label = f"`cv` of `{model}` by formula, n = {n:,}"
            ours = partial(our_cv, model, FORMULA, data)
            if n == 100:
                fold = rn.cv(fitted(model, FORMULA, data)).folds.to_numpy()
                peer = partial(from_table, data, scikit_cv, model, fold)
                contest.race(label, ours, {"scikit-learn": peer}, 2, 1e-3)
            contest.race(label, ours, in_r, None if n == 100 else 10, 20 / n)


def our_bootstrap(model: str, count: int, *args: Any, **arrays: Any) -> Any:
    """The standard errors from `count` samples of the rows."""
    return rn.bootstrap(fitted(model, *args, **arrays), count).se


def bootstrap_loop(x: Array, y: Array, model: str, count: int) -> Any:
    """The same from statsmodels, or for least squares from NumPy, which is faster."""
    x, draws = sm.add_constant(x), np.random.default_rng(1).integers(len(y), size=(count, len(y)))
    if model == "lm":
        return np.std([np.linalg.lstsq(x[i], y[i])[0] for i in draws], axis=0, ddof=1)
    return np.std([sm.Logit(y[i], x[i]).fit(disp=False).params for i in draws], axis=0, ddof=1)


def r_bootstrap(model: str, count: int, x: str) -> dict[str, Work]:
    """`boot` at its fastest, with `.lm.fit` or `glm.fit` on a matrix made once."""
    fit = f".lm.fit, {count}" if model == "lm" else f"glm.fit, {count}, family = binomial()"
    return {"R boot": f"{{set.seed(1); spread({x}, y, {fit})}}"}


def bootstrap(contest: Contest, rows: float) -> None:
    """`boot` draws other samples, so its standard errors agree only to within their noise."""
    for model in FAMILIES:
        for n, p, count in [(1000, 5, 1000), (10**4, 10, 200)]:
            x, y, _ = sample(contest, model, n, p)
            label = f"`bootstrap` of `{model}`, n = {n:,}, p = {p}, {count:,} samples"
            ours = partial(our_bootstrap, model, count, x=x, y=y)
            contest.race(label, ours, r_bootstrap(model, count, "cbind(1, X)"), 10, 4 / count**0.5)
        data, formula = table(contest, model, 100)[0].drop(columns="g"), FORMULA.replace("g + ", "")
        label = f"`bootstrap` of `{model}` by formula, n = 100"
        ours = partial(our_bootstrap, model, 1000, formula, data)
        peer = partial(from_table, data, bootstrap_loop, model, 1000)
        contest.race(label, ours, {"NumPy" if model == "lm" else "statsmodels": peer}, 2)
        in_r = r_bootstrap(model, 1000, f"model.matrix({formula}, d)")
        contest.race(label, ours, in_r, None, 0.2)


def floor(contest: Contest, rows: float) -> None:
    """The rows of the second table. A binomial ridge holds the same arrays as the lasso."""
    for name, model in [("ridge", "lm"), ("lasso", "lm"), ("lasso", "glm")]:
        x, y, _ = simulate(model, int(min(rows, 10**6)), 5)
        label = f"{FAMILIES[model]} `{name}`, p = 5"
        floor_row(contest, label, partial(our_loss, name, model), {"x": x, "y": y})


SECTIONS: Sections = {name: partial(penalised, name) for name in ("ridge", "lasso")} | {
    f.__name__: f for f in (step, subsets, cv, bootstrap)
}
FLOORS: Sections = {"penalised-floor": floor}
