"""Selection, shrinkage and resampling against their definitions, worked the slow way."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from regnotes.language import in_language
from tests.package.test_selection_against_r import DATA, plus

SEEDS = pytest.mark.parametrize("seed", range(4))


def awkward(seed, n, p):
    """Correlated columns of very different sizes, with a copy, a constant and a 0/1 pair."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) + 2 * rng.normal(size=(n, 1))
    x[:, 3], x[:, 4], x[:, 5] = x[:, 0], 0.1, x[:, 5] > 0
    x[:, 6] = 1 - x[:, 5]
    eta = x[:, 0] - x[:, 1] + x[:, 5]
    return x * 10.0 ** rng.integers(-4, 5, p) + 7, eta + rng.normal(size=n), rng.uniform(1, 5, n)


@SEEDS
@pytest.mark.parametrize("shape", [(200, 8), (25, 60)])
@pytest.mark.parametrize("family", ["gaussian", "binomial"])
@pytest.mark.parametrize("model", [rn.ridge, rn.lasso])
def test_penalised_fits_meet_the_conditions_for_a_minimum(seed, shape, family, model):
    x, y, w = awkward(seed, *shape)
    y, penalty = y if family == "gaussian" else y > 0, 10.0 ** (-1 - seed)
    fit = model(x=x, y=y, weights=w, family=family, penalty=penalty)
    assert fit.coef["x5"] == 0
    x, w = np.delete(x, 4, axis=1), w / w.sum()
    sd = np.sqrt(w @ (x - w @ x) ** 2)
    b, residuals = fit.coef.drop(["(Intercept)", "x5"]).to_numpy() * sd, w * fit.residuals
    slopes = residuals.to_numpy() @ (x - w @ x) / sd
    assert abs(residuals.sum()) < 1e-8
    if model is rn.ridge:
        assert_allclose(slopes, penalty * b, atol=1e-8)
    else:
        assert_allclose(slopes[b != 0], penalty * np.sign(b[b != 0]), atol=1e-8)
        assert np.abs(slopes).max() < penalty + 1e-8


@pytest.mark.parametrize("model", [rn.ridge, rn.lasso])
def test_the_table_of_losses_is_cv_at_each_penalty(model):
    x, y, w = awkward(0, 900, 8)  # enough rows that each fold is merged
    fit = model(x=x, y=y, weights=w, folds=5, seed=3)
    for penalty, row in fit.cv.iloc[[10, 50, 99]].iterrows():
        single = model(x=x, y=y, weights=w, penalty=penalty)
        result = rn.cv(single, 5, seed=3)
        assert_allclose([result.loss, result.se], row[["loss", "se"]], rtol=1e-7)
        assert_allclose(fit.design.x @ fit.path.loc[penalty], single.fitted, atol=1e-6)
    assert model(x=x, y=y, weights=w, folds=5, seed=3, penalty="1se").penalty == fit.penalty_1se


@pytest.mark.parametrize("shape", [(60, 90), (150, 45)])
@pytest.mark.parametrize("family", ["gaussian", "binomial"])
@pytest.mark.parametrize("model", [rn.ridge, rn.lasso])
def test_a_path_among_many_columns_is_that_of_single_fits(model, family, shape):
    x, y, w = awkward(1, *shape)
    options = {"x": x, "y": y if family == "gaussian" else y > 0, "weights": w, "family": family}
    fit, loss = model(**options, folds=3), "squared" if family == "gaussian" else "deviance"
    for penalty, row in fit.cv.iloc[[20, 70]].iterrows():
        single = model(**options, penalty=penalty)
        assert_allclose(rn.cv(single, 3, loss=loss).loss, row["loss"], rtol=5e-4)
        assert_allclose(
            fit.design.x @ fit.path.loc[penalty], single.predict(type="link"), atol=1e-5
        )


@pytest.mark.parametrize("model", [rn.ridge, rn.lasso])
def test_the_losses_of_nearly_separated_folds_with_an_offset(model):
    rng = np.random.default_rng(0)
    a, b, o = rng.normal(size=(3, 120))
    y = a + o > rng.logistic(size=120)
    y[:6] = [False, *[True] * 5]  # the rare group is all events once its first row is left out
    data = {"y": y, "a": a, "b": b, "o": o, "rare": np.arange(120) < 6}
    options = {"formula": "y ~ a + b + rare + offset(o)", "data": data, "family": "binomial"}
    for penalty, loss in model(**options, folds=3).cv["loss"].iloc[[50, 90, 95, 99]].items():
        single = model(**options, penalty=penalty)
        assert_allclose(loss, rn.cv(single, 3, loss="deviance").loss, rtol=3e-3)


@pytest.mark.parametrize("penalty", [1e-10, 1e-4, 1])
def test_a_wide_ridge_is_that_of_the_singular_values(penalty):
    x, y, _ = awkward(2, 50, 80)
    x = np.delete(x, 4, axis=1)
    u, d, _ = np.linalg.svd((x - x.mean(axis=0)) / x.std(axis=0), full_matrices=False)
    wanted = y.mean() + u @ (d**2 / (d**2 + 50 * penalty) * (u.T @ (y - y.mean())))
    assert_allclose(rn.ridge(x=x, y=y, penalty=penalty).fitted, wanted, atol=1e-7)


def test_subsets_of_terms_of_equal_worth():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60, 13)) + rng.normal(size=(60, 1))
    y = x.sum(axis=1) + rng.normal(size=60) / 10
    both = np.cov(np.column_stack([x, y]).T) * 59
    for size, rss in rn.subsets(rn.lm(x=x, y=y))["rss"].items():
        at = np.array([(*some, 13) for some in combinations(range(13), size)])
        every = 1 / np.linalg.inv(both[at[:, :, None], at[:, None, :]])[:, -1, -1]
        assert_allclose(rss, every.min(), rtol=1e-8)


def test_no_penalty_is_the_ordinary_fit():
    assert_allclose(rn.ridge("y ~ x0 + g", DATA, 0).coef, rn.lm("y ~ x0 + g", DATA).coef)
    logit = rn.glm("b ~ x0 + g", DATA, "binomial")
    assert_allclose(rn.lasso("b ~ x0 + g", DATA, 0, "binomial").coef, logit.coef)


@pytest.mark.parametrize(
    "right", ["g * x0 + h + poly(x1, 3) + x2 + x2:h", "g + x0 + x1 + ns(x2, df = 2) + g:x1 - 1"]
)
def test_subsets_keep_terms_whole_and_respect_interactions(right):
    fit, best = rn.lm(f"y ~ {right}", DATA, "w"), {}
    end = "" if fit.design.intercept else " - 1"
    for count in range(1, len(fit.design.terms) + 1):
        for terms in combinations(fit.design.terms, count):
            if all(part in terms for term in terms for part in term.split(":")):
                small = fit.update(f"~ {' + '.join(terms)}{end}")
                row = small.rss, small.aic, small.bic, small.adj_r2, " + ".join(terms)
                best[small.df_model] = min(row, best.get(small.df_model, row))
    table = rn.subsets(fit)
    assert table.index.tolist() == sorted(best)
    assert table["terms"].tolist() == [best[size][-1] for size in table.index]
    assert_allclose(table[["rss", "aic", "bic", "adj_r2"]], [best[k][:-1] for k in table.index])


@pytest.mark.parametrize(
    ("formula", "family"),
    [("y ~ h + g + x0 + x3 + x4 + h:x4 - 1", None), ("k ~ x0 + x1 + x5 + x6 + m", "negbin")],
)
def test_each_step_reports_the_criterion_of_a_real_fit(formula, family):
    """R's step does not here: it keeps the old coding of the factors, and the old θ."""
    data = DATA.assign(k=DATA["k"] * DATA["w"])
    rows = data.dropna() if family else data
    fit, refit = (rn.glm(formula, d, family) if family else rn.lm(formula, d) for d in (data, rows))
    trail = rn.step(fit).trail
    assert len(trail) > 2
    for change, aic in zip(trail["change"], trail["aic"], strict=True):
        refit = refit.update(f"~ . {change}")
        assert_allclose(aic, refit.aic)


def test_a_chosen_fit_keeps_its_rows_its_options_and_its_warning():
    fit = rn.lm("y ~ x0 + x1 + x9 + m", DATA, vcov="HC3")
    chosen = rn.step(fit, criterion="bic")
    assert "m" not in chosen.coef
    assert chosen.design.positions.tolist() == fit.design.positions.tolist()
    assert_allclose(chosen.se, rn.lm(chosen.design.formula, DATA.dropna(), vcov="HC3").se)
    for shown in chosen.summary(), chosen.tidy(), chosen.confint(), rn.bootstrap(chosen, 50):
        assert "ignore this selection" in " ".join(repr(shown).split())


def test_step_passes_over_a_term_that_separates():
    data = DATA.assign(leak=DATA["b"] + DATA["o"] / 9)
    chosen = rn.step(rn.glm("b ~ 1", data, "binomial"), "x0 + leak")
    assert list(chosen.design.terms) == ["x0"]
    assert "leak" in repr(chosen.summary())


def test_arrays_give_what_formulas_give():
    x = DATA[["x7", "g", "x0", "x8", "x1"]]
    by_formula, by_table = rn.lm("y ~ x7 + g + x0 + x8 + x1", DATA), rn.lm(x=x, y=DATA["y"])
    bare = rn.lm(x=by_formula.design.x[:, 1:], y=DATA["y"].to_numpy())
    assert len(rn.step(by_table).trail) > 1
    assert_allclose(rn.step(by_table).predict(x), rn.step(by_formula).fitted)
    assert_allclose(rn.cv(rn.step(by_table)).loss, rn.cv(rn.step(by_formula)).loss)
    assert_allclose(rn.subsets(by_table)["rss"], rn.subsets(by_formula)["rss"])
    assert_allclose(rn.cv(bare).predictions, rn.cv(by_formula).predictions)
    assert_allclose(rn.bootstrap(bare, 20).coef, rn.bootstrap(by_formula, 20).coef)


MODELS = {
    "lm": lambda d: rn.lm("y ~ x0 + g + m + offset(o)", d, "w"),
    "knots": lambda d: rn.lm("y ~ ns(x0, df = 4) + I(x1 > median(x1))", d),
    "scaling": lambda d: rn.lm("y ~ scale(x0) + poly(x1, 2) - 1", d),
    "probit": lambda d: rn.glm("b ~ x0 + m + offset(o)", d, "binomial", "probit", "w"),
    "shares": lambda d: rn.glm("cbind(k, w) ~ x0 + m + offset(o)", d, "binomial", "probit"),
    "quasi": lambda d: rn.glm("k ~ x0 + g", d, "quasipoisson"),
    "firth": lambda d: rn.glm("h ~ x0", d, "binomial", method="firth"),
    "rq": lambda d: rn.rq("y ~ x0 + x1", d, 0.77),
    "rlm": lambda d: rn.rlm("y ~ x0 + g", d),
    "lda": lambda d: rn.lda("h ~ x0 + x1", d),
    "multinom": lambda d: rn.multinom("g ~ x0 + m", d, "w"),
    "polr": lambda d: rn.polr("factor(w, levels = c(1, 2, 3)) ~ ns(x0, df = 2)", d),
    "ridge": lambda d: rn.ridge("y ~ poly(x0, 3) + g", d, 0.3),
    "lasso": lambda d: rn.lasso(f"y ~ {plus(6)}", d),
    "pcr": lambda d: rn.pcr(f"y ~ {plus(6)} + g + m + offset(o)", d),
    "step": lambda d: rn.step(rn.lm(f"y ~ {plus(9)} + g", d)),
}


@pytest.mark.parametrize("name", MODELS)
def test_cv_is_the_whole_analysis_done_without_each_fold(name):
    make = MODELS[name]
    result = rn.cv(make(DATA), DATA["fold"].to_numpy())
    by_hand = pd.concat(
        make(DATA[DATA["fold"] != k]).predict(rows) for k, rows in DATA.groupby("fold")
    )
    assert_allclose(result.predictions, by_hand.dropna().sort_index(), atol=1e-8)


def test_losses():
    fit, folds = MODELS["probit"](DATA), DATA["fold"].to_numpy()
    y, w, p = fit.design.y, fit.design.weights, rn.cv(fit, folds).predictions
    for loss, each in {
        "squared": (y - p) ** 2,
        "absolute": abs(y - p),
        "deviance": -2 * np.log(np.where(y == 1, p, 1 - p)),
        "error": (p > 0.5) != y,
    }.items():
        assert_allclose(rn.cv(fit, folds, loss=loss).loss, np.average(each, weights=w))
    result = rn.cv(MODELS["rq"](DATA))
    miss = DATA["y"] - result.predictions
    assert_allclose(result.loss, np.mean(miss * (0.77 - (miss < 0))))


@pytest.mark.parametrize("name", ["lm", "shares", "quasi", "rq", "rlm", "lda"])
def test_each_replicate_is_the_fit_to_the_rows_drawn(name):
    fit = MODELS[name](DATA)
    drawn = fit.design.positions[np.random.default_rng(5).integers(fit.nobs, size=(8, fit.nobs))]
    by_hand = [MODELS[name](DATA.iloc[rows]).coef for rows in drawn]
    assert_allclose(rn.bootstrap(fit, 8, seed=5).coef, by_hand, atol=1e-6)


def test_the_bootstrap_of_a_statistic():
    fit, shuffled = rn.lm("y ~ x0 + g", DATA), DATA.set_axis(DATA.index[::-1])
    result = rn.bootstrap(shuffled, 20, statistic=lambda d: rn.lm("y ~ x0 + g", d).coef)
    pd.testing.assert_frame_equal(result.coef, rn.bootstrap(fit, 20).coef)
    drawn = np.random.default_rng(1).integers(4, size=(50, 4))
    means = rn.bootstrap({"x": [0, 1, 2, 3]}, 50, statistic=lambda d: d["x"].mean())
    assert_allclose(means.coef.to_numpy()[:, 0], drawn.mean(axis=1))
    counts = rn.bootstrap({"g": list("aaab")}, 50, statistic=lambda d: d["g"].value_counts())
    both = (drawn == 3).any(axis=1) & (drawn < 3).any(axis=1)
    assert_allclose(counts.coef["b"], np.where(both, (drawn == 3).sum(axis=1), np.nan))


@pytest.mark.parametrize("shape", [(60, 8), (12, 30)])
def test_pcr_is_least_squares_on_the_components(shape):
    x, y, _ = awkward(0, *shape)
    varied = np.delete(x, 4, axis=1)
    z = (varied - varied.mean(axis=0)) / varied.std(axis=0)
    variances, directions = (each[..., ::-1] for each in np.linalg.eigh(z.T @ z / len(z)))
    folds = np.arange(len(y)) % 3
    table = rn.pcr(x=x, y=y, folds=folds).cv
    assert len(table) - 1 == np.count_nonzero(variances > 1e-9)
    for m in 1, 3, 5:
        fit, by_hand = rn.pcr(x=x, y=y, components=m), rn.lm(x=z @ directions[:, :m], y=y)
        assert_allclose(fit.predict(x), by_hand.fitted, atol=1e-6)
        wanted = [rn.cv(fit, folds).loss, variances[:m].sum() / variances.sum(), by_hand.r2]
        assert_allclose(table.loc[m, ["loss", "x_explained", "r2"]], wanted, rtol=1e-6)


def test_the_residual_bootstrap_finds_the_classical_errors():
    fit = MODELS["lm"](DATA)
    assert_allclose(rn.bootstrap(fit, 5000, method="residuals").se, fit.se, rtol=0.05)


TABLES = {
    "multinom": lambda d, w: rn.multinom("g ~ h + m", d, w),
    "polr": lambda d, w: rn.polr("w ~ h + m", d, w),
    "logit": lambda d, w: rn.glm("b ~ g + m + offset(o)", d, "binomial", weights=w),
    "lasso": lambda d, w: rn.lasso("b ~ g + m + x0", d, 0.01, "binomial", w),
    "step": lambda d, w: rn.step(rn.glm("b ~ g + m + x0 + x7 + x8", d, "binomial", weights=w)),
}


@pytest.mark.parametrize("name", ["multinom", "logit"])
def test_weights_that_count_cases_are_drawn_as_cases(name):
    fit = TABLES[name](DATA, 20 * DATA["w"])
    assert_allclose(rn.bootstrap(fit, 200).se, fit.se, rtol=0.2)


@pytest.mark.parametrize("name", TABLES)
def test_cv_of_a_frequency_table_is_that_of_its_cases(name):
    cases = DATA.loc[DATA.index.repeat(DATA["w"])]
    found, wanted = (rn.cv(TABLES[name](*given), 5) for given in ((DATA, "w"), (cases, None)))
    assert_allclose([found.loss, found.se], [wanted.loss, wanted.se], rtol=1e-6)


@pytest.mark.parametrize("model", [rn.ridge, rn.lasso])
def test_a_frequency_table_gets_the_penalty_of_its_cases(model):
    table = rn.data.load("ucb_admissions").melt(["dept", "gender"], var_name="y", value_name="n")
    cases = table.loc[table.index.repeat(table["n"])]
    found, wanted = (
        model("y ~ dept + gender", data, family="binomial", weights=weights, folds=3)
        for data, weights in ((table, "n"), (cases, None))
    )
    assert_allclose(found.cv["loss"], wanted.cv["loss"], rtol=1e-4)
    assert_allclose(found.coef, wanted.coef, atol=0.02)


def test_forward_from_a_full_model_starts_from_none_of_it():
    wanted = rn.step(rn.lm("y ~ 1", DATA), f"~ {plus(6)} + g", "forward").trail
    columns = DATA[[*plus(6).split(" + "), "g"]]
    for full in lm(f"{plus(6)} + g"), rn.lm(x=columns, y=DATA["y"]):
        chosen = rn.step(full, direction="forward")
        assert chosen.trail["change"].tolist() == wanted["change"].tolist()
        assert_allclose(chosen.trail["aic"], wanted["aic"])
    bare = rn.glm(x=columns.iloc[:, :6].to_numpy(), y=DATA["k"], family="poisson")
    assert rn.step(bare, direction="forward").trail["df_resid"].iloc[0] == len(DATA) - 1


@pytest.mark.parametrize("right", ["x0", "ns(x0, df = 2)"])
def test_a_fold_leaves_a_gap_in_a_series(right):
    result = rn.cv(rn.gls(f"y ~ {right}", DATA), np.arange(90) // 30)
    without = DATA.assign(x0=DATA["x0"].mask(DATA.index // 30 == 1))
    assert_allclose(result.predictions[30:60], rn.gls(f"y ~ {right}", without).predict(DATA[30:60]))


def test_clusters_stay_whole():
    copies = DATA.loc[DATA.index.repeat(3)].reset_index()
    fit, single = rn.lm("y ~ x0", copies, cluster="index"), rn.lm("y ~ x0", DATA)
    assert_allclose(rn.bootstrap(fit, 50).coef, rn.bootstrap(single, 50).coef)
    for folds in 7, "loo":
        assert_allclose(rn.cv(fit, folds).loss, rn.cv(single, folds).loss)
    with pytest.raises(rn.RegnotesError, match="one cluster"):
        rn.cv(fit, np.arange(len(copies)) % 2)


def test_failed_replicates_are_counted():
    rare = DATA.assign(g=["z", *DATA["g"][1:]])
    result = rn.bootstrap(rn.lm("y ~ g", rare), 200, seed=2)
    missed = (np.random.default_rng(2).integers(90, size=(200, 90)) > 0).all(axis=1)
    assert result.coef.isna().all(axis=1).tolist() == missed.tolist()
    assert result.failures == {"DependentColumnsError": missed.sum()}
    assert f"no estimate: {missed.sum()}" in repr(result.confint())


def lm(right="x0 + x1", data=DATA, **options):
    return rn.lm(f"y ~ {right}", data, **options)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rn.cv(lm("g", DATA.assign(g=["z", *DATA["g"][1:]])), "loo"), "'g' is 'z'"),
        (lambda: rn.cv(lm(), 91), "folds"),
        (lambda: rn.cv(lm(), [1, 2]), "folds"),
        (lambda: rn.cv(lm(), "m"), "every row"),
        (lambda: rn.cv(lm(), loss="error"), "loss"),
        (lambda: rn.cv(lm(vcov="NW", lag=2)), "neighbouring"),
        (lambda: rn.cv(DATA), "fitted model"),
        (lambda: rn.bootstrap(DATA), "statistic="),
        (lambda: rn.pcr("y ~ x0 + x1", DATA, 3), "0 to 2"),
        (lambda: rn.pcr("y ~ x0 - 1", DATA), "intercept"),
        (lambda: rn.pcr("y ~ x0", DATA).pvalues, "on purpose"),
        (lambda: rn.step(lm(), k=4.5), "criterion"),
        (lambda: lm(subset=DATA["x0"] > 0), "only those rows"),
        (lambda: lm("s(x0)"), "spline"),
        (lambda: lm("ordered(w)"), "levels"),
        (lambda: rn.glm("k ~ x0", DATA, "poisson", offset=DATA["o"]), "in the formula"),
        (lambda: rn.glm("b ~ x0", "binomial", DATA), "not DataFrame"),
        (lambda: rn.bootstrap(lm(vcov="NW", lag=2)), "neighbouring"),
        (lambda: rn.bootstrap(lm(), 20).confint(), "39"),
        (lambda: rn.bootstrap(MODELS["quasi"](DATA), method="residuals"), "cases"),
        (lambda: rn.step(MODELS["quasi"](DATA)), "quasi"),
        (lambda: rn.step(MODELS["rq"](DATA)), "lm"),
        (lambda: rn.step(lm("1"), "~ .", "forward"), "no term to add"),
        (lambda: rn.step(lm(), ("~ x5", "~ . + x5")), "x5"),
        (lambda: rn.step(lm(), "b ~ x5"), "response"),
        (lambda: rn.subsets(lm(plus(31))), "30"),
        (lambda: rn.subsets(lm("g + h - 1")), "intercept"),
        (lambda: rn.subsets(MODELS["probit"](DATA)), "rn.step"),
        (lambda: rn.lasso("y ~ x0", DATA, -1), "penalty"),
        (lambda: rn.lasso("y ~ 1", DATA), "predictor"),
        (lambda: rn.lasso("y ~ x0", DATA, 0.1).pvalues, "on purpose"),
        (lambda: rn.lasso(f"y ~ {plus(100)}", DATA, 0), "Too few rows"),
        (lambda: rn.lasso("I(x0 == max(x0)) ~ x1", DATA, family="binomial"), "One fold"),
        (lambda: rn.plots.path(lm()), "ridge"),
    ],
)
def test_refusals_name_the_cause(call, words):
    with pytest.raises(rn.RegnotesError, match=re.escape(words)):
        call()


def test_results_print_in_korean():
    chosen, lasso = MODELS["step"](DATA), MODELS["lasso"](DATA)
    results = [chosen.trail, rn.subsets(lm()), lasso, rn.cv(chosen), rn.bootstrap(lasso, 40)]
    for result, word in zip(results, ["변화", "크기", "벌점", "교차검증", "편향"], strict=True):
        with in_language("ko"):
            assert word in repr(result)
