"""`multinom` and `polr` against nnet and MASS, and against what must hold of any data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import softmax

import regnotes as rn
from regnotes.solvers.multinomial import Multinomial
from tests.package.rscript import json_from_r

CASES = {
    "factor": ("multinom", "factor(y) ~ x * g", None),
    "weights": ("multinom", "factor(y) ~ gappy + g", "w"),
    "origin": ("multinom", "factor(y) ~ 0 + x", None),
    "baseline": ("multinom", 'relevel(factor(y), ref = "3") ~ poly(x, 2)', None),
    "two": ("multinom", "factor(y > 2) ~ g + offset(x)", "w"),
    "ordinal_factor": ("polr", "factor(y) ~ x * g", None),
    "ordinal_weights": ("polr", "factor(y) ~ gappy + g", "w"),
    "ordinal_offset": ("polr", "factor(y) ~ g + offset(x)", "w"),
    "ordinal_reversed": ("polr", "factor(y, levels = c(4, 3, 2, 1)) ~ x + g", None),
}
SCRIPT = """
library(MASS); library(nnet)
d <- read.csv("data.csv")
multinom <- function(...) nnet::multinom(..., reltol = 0, abstol = 0, maxit = 5000, trace = FALSE)
polr <- function(...) MASS::polr(..., control = list(reltol = 1e-16, maxit = 5000))
tests <- c(car::poTest(MASS::polr(factor(y) ~ x, d))$chisq,
           car::poTest(MASS::polr(factor(y) ~ x + g, d))$chisq)
brant <- sprintf('"brant": [%s]', toString(tests))
answer <- function(name, model, formula, w) {
  hessian <- name != "two"  # nnet's fails with an offset
  m <- do.call(model, list(formula, d, weights = w, Hess = hessian))
  parts <- list(coef = c(t(coef(m)), m$zeta), vcov = if (hessian) vcov(m), fitted = fitted(m),
                measures = c(logLik(m), deviance(m), AIC(m), BIC(m)))
  texts <- sapply(parts, function(v) toString(sprintf("%.15g", v)))
  sprintf('"%s": {%s}', name, toString(sprintf('"%s": [%s]', names(parts), texts)))
}
"""
MODELS = pytest.mark.parametrize("model", [rn.multinom, rn.polr])


def sample(seed, n=200):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": rng.normal(size=n), "g": rng.choice(list("abc"), n)})
    return frame.assign(
        y=1 + np.digitize(frame.x + (frame.g == "b") + rng.logistic(size=n), [-1, 0.3, 1.5]),
        gappy=frame.x.mask(rng.random(n) < 0.1),
        w=rng.integers(0, 4, n),
    )


@pytest.fixture(scope="module")
def data():
    return sample(1)


@pytest.fixture(scope="module")
def r(needs_r, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("categories")
    data[data.w > 0].to_csv(folder / "data.csv", index=False)
    calls = ", ".join(
        f'answer("{name}", {model}, {formula}, {"d$w" if weights else "rep(1, nrow(d))"})'
        for name, (model, formula, weights) in CASES.items()
    )
    script = f'{SCRIPT}\ncat("{{", toString(c({calls}, brant)), "}}")'
    return json_from_r("-", script=script, cwd=folder)


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_r(name, data, r):
    model, formula, weights = CASES[name]
    fit = getattr(rn, model)(formula, data[data.w > 0], weights)
    assert_allclose(fit.coef, r[name]["coef"], atol=2e-6)
    if name != "two":
        assert_allclose(fit.vcov().to_numpy().ravel(), r[name]["vcov"], rtol=1e-4, atol=1e-6)
    assert_allclose([fit.loglik, fit.deviance, fit.aic, fit.bic], r[name]["measures"], rtol=1e-10)
    fitted = fit.fitted.iloc[:, 1:] if name == "two" else fit.fitted
    assert_allclose(fitted.to_numpy().ravel("F"), r[name]["fitted"], atol=1e-6)


def test_brant_agrees_with_car(data, r):
    one, several = (rn.brant(rn.polr(f, data[data.w > 0])) for f in ("y ~ x", "y ~ x + g"))
    assert one.statistic["total"] == pytest.approx(r["brant"][0], rel=1e-5)
    assert several.statistic["total"] == pytest.approx(r["brant"][1], rel=0.03)
    assert several.df.to_dict() == {"x": 2, "g": 4, "total": 6}


def test_brant_depends_on_no_coding_or_grouping(data):
    table = rn.brant(rn.polr("y ~ gappy + g", data, "w"))
    recoded = 'I(-y) ~ I(1e6 + gappy) + relevel(g, ref = "c") + offset(2 * gappy)'
    assert_allclose(rn.brant(rn.polr(recoded, data.loc[data.index.repeat(data.w)])), table, 1e-6)


def test_brant_refusals(data):
    for fit in rn.multinom("y ~ x", data), rn.polr("y ~ 1", data), rn.polr("I(y > 2) ~ x", data):
        with pytest.raises(rn.RegnotesError, match="brant needs"):
            rn.brant(fit)
    with pytest.raises(rn.SeparationError, match="above '3'"):
        rn.brant(rn.polr("y ~ g", data[(data.g != "a") | (data.y < 4)]))


@MODELS
def test_terms_are_tested_by_the_likelihood_ratio(model, data):
    small, large = model("y ~ x", data, "w"), model("y ~ x + g", data, "w")
    expected = [len(large.coef) - len(small.coef), small.deviance - large.deviance]
    for table in rn.anova(small, large), rn.anova(large), rn.drop1(large):
        assert_allclose(table[["df", "statistic"]].iloc[-1], expected)


@MODELS
@pytest.mark.parametrize("n", [150, 20_000])
def test_weights_are_frequencies(model, n):
    data = sample(n, n)
    weighted = model("y ~ gappy + g", data, "w")
    repeated = model("y ~ gappy + g", data.loc[data.index.repeat(data.w)])
    for name in ("coef", "se", "loglik", "bic", "df_resid", "null_deviance", "pseudo_r2"):
        assert_allclose(getattr(weighted, name), getattr(repeated, name), rtol=1e-7, err_msg=name)


@MODELS
def test_two_levels_are_logistic_regression(model, data):
    fit = model("I(y > 2) ~ g + offset(x)", data, "w")
    logit = rn.glm("I(y > 2) ~ g + offset(x)", data, "binomial", weights="w")
    limits = logit.confint().to_numpy()
    if model is rn.polr:
        limits = np.vstack([limits[1:], -limits[0, ::-1]])
    assert_allclose(fit.confint(method="profile"), limits, atol=1e-6)
    assert_allclose(fit.predict(data)["TRUE"], logit.predict(data))
    assert_allclose(sorted(fit.se), sorted(logit.se))
    assert fit.pseudo_r2["mcfadden"] == pytest.approx(1 - logit.deviance / logit.null_deviance)


def test_the_profile_interval_is_where_the_deviance_has_risen_enough(data):
    fit = rn.polr("y ~ x + g", data)
    for limit in fit.confint().loc["x"]:
        held = rn.polr("y ~ g + offset(held)", data.assign(held=limit * data.x))
        assert held.deviance - fit.deviance == pytest.approx(3.841459, abs=1e-5)
    assert_allclose(fit.odds_ratios()[["lower", "upper"]], np.exp(fit.confint()[:3]))


@MODELS
@pytest.mark.parametrize("n", [200, 20_000])
def test_units_change_no_test_or_prediction(model, n):
    data = sample(3, n)
    fit, other = model("y ~ x + g", data), model("y ~ I(1e3 * x + 1e9) + g", data)
    assert_allclose(other.predict(data), fit.fitted, atol=1e-8)
    slopes = fit.coef.index.str.endswith("x")
    assert_allclose(other.statistic[slopes], fit.statistic[slopes], rtol=1e-7)


@MODELS
def test_arrays_updates_and_missing_predictions(model, data):
    fit = model("y ~ gappy + g", data).update("~ . - g")
    arrays = model(x=data.gappy.to_numpy(), y=data.y.to_numpy())
    assert_allclose(arrays.tidy(), fit.tidy())
    new = fit.predict({"gappy": [-1e4, None, 1e4]})
    assert_allclose(new, [[1, 0, 0, 0], [np.nan] * 4, [0, 0, 0, 1]], atol=1e-12)
    assert list(new) == ["1", "2", "3", "4"]
    assert arrays.predict([-9, None, 9], type="class").cat.codes.tolist() == [0, -1, 3]
    assert fit.update("~ 1").deviance > fit.null_deviance  # the rows with gaps are back
    assert "이탈도" in str(fit.summary(lang="ko"))


def has_no_maximum(model, x, y):
    """By one linear programme on every constraint."""
    levels, rows = len(set(y)), []
    for values, level in zip(x, np.unique(y, return_inverse=True)[1], strict=True):
        if model is rn.multinom:
            unit = np.eye(levels)[:, 1:]
            rows += [np.kron(unit[level] - other, [1, *values]) for other in unit]
        else:
            cuts = enumerate(np.eye(levels - 1))
            rows += [np.r_[values, -cut] * (1 if k < level else -1) for k, cut in cuts]
    rows = np.array(rows)
    return -linprog(-rows.sum(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1)).fun > 1e-6


@MODELS
def test_a_fit_is_refused_exactly_when_it_has_no_maximum(model):
    rng, outcomes = np.random.default_rng(4), []
    for _ in range(40):
        x = rng.integers(-2, 3, (14, 2)).astype(float)  # ties make separation quasi-complete
        y = np.digitize(x.sum(axis=1) + rng.choice([0.4, 2]) * rng.normal(size=14), [-1, 1])
        outcomes.append(has_no_maximum(model, x, y))
        if outcomes[-1]:
            with pytest.raises(rn.SeparationError):
                model(x=x, y=y)
        else:
            limits = (fit := model(x=x, y=y)).confint(method="profile")
            assert ((limits.lower < fit.coef) & (fit.coef < limits.upper)).all()
    assert 5 < sum(outcomes) < 35


@pytest.mark.parametrize("n", [200, 30_000])
def test_separation_names_its_cause(n):
    data = sample(5, n)
    data.loc[[7, 11, 13], ["g", "y"]] = "rare", 4
    with pytest.raises(rn.SeparationError, match=r"by 'g'\. Every row with grare = 1 .* '4'"):
        rn.polr("y ~ x + g", data)
    data.loc[[7, 11], "y"] = 1, 2
    assert np.isfinite(rn.polr("y ~ x + g", data).se).all()
    with pytest.raises(rn.SeparationError, match=r"by 'g'\. No row with grare = 1 .* '3'"):
        rn.multinom("y ~ x + g", data)


@MODELS
@pytest.mark.parametrize("rare", [0, 2.5, 5])
def test_a_resample_that_loses_a_level_has_no_estimate(model, rare, data):
    fit = model(x=data.x, y=data.y.mask(data.index == data.x.abs().idxmin(), rare))
    assert list(rn.bootstrap(fit, 10).failures) == ["SeparationError"]


@MODELS
def test_terms_that_separate_only_together(model, data):
    data = data.assign(other=data.y - 5 * data.x)
    with pytest.raises(rn.SeparationError, match="'x' and 'other' together"):
        model("y ~ x + g + other", data)


@pytest.mark.parametrize(
    ("model", "formula", "message"),
    [
        (rn.multinom, "y ~ g + offset(x)", "offset"),
        (rn.multinom, "x ~ g", "200 levels"),
        (rn.polr, "x ~ g", "200 levels"),
        (rn.polr, "y ~ x - 1", "cut points"),
        (rn.polr, "g ~ x", "needs an order"),
    ],
)
def test_refusals(model, formula, message, data):
    with pytest.raises(rn.RegnotesError, match=message):
        model(formula, data)


@pytest.mark.parametrize("huge", [1e9, 1e11, 1e13])
def test_a_huge_predictor_that_agrees_with_the_rest_changes_nothing(huge):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(60, 2))
        y = np.digitize(x @ [3, 1] + rng.logistic(size=60), [-1, 1])
        fit = rn.polr(x=[*x, [huge, 0]], y=[*y, 2])
        np.testing.assert_allclose(fit.coef, rn.polr(x=x, y=y).coef, rtol=1e-6)


@pytest.mark.parametrize("largest", [1, 79, 81, 1000])
def test_the_softmax_and_its_rough_score_on_both_sides_of_overflow(largest):
    rng = np.random.default_rng(largest)
    z, gamma = rng.normal(size=(30_000, 3)), rng.normal(size=(4, 3))
    gamma *= largest / (gamma @ z.T).max()
    likelihood = Multinomial(z, rng.integers(5, size=len(z)), 5, rng.random(len(z)))
    expected = softmax(np.vstack([np.zeros(3), gamma]) @ z.T, axis=0)
    assert_allclose(likelihood.probabilities(gamma.ravel()), expected, 1e-11, 1e-300)
    score = likelihood.score(gamma.ravel())
    assert_allclose(likelihood.rough_score(gamma.ravel()), score, 0, 1e-6 * np.abs(score).max())
