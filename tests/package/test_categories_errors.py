"""Robust and clustered standard errors of `multinom` and `polr`."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from tests.package.rscript import json_from_r
from tests.package.test_flat_likelihoods import extreme
from tests.package.test_multinom_polr import MODELS, sample

DATA = sample(2, 300).assign(id=np.arange(300) % 23, w=np.linspace(0.4, 2, 300))
ERRORS = [{"cluster": "id"}, {"cluster": "id", "vcov": "HC1"}, {"vcov": "HC0"}, {"vcov": "HC1"}]


def test_polr_against_sandwich(needs_r, tmp_path):
    DATA.to_csv(tmp_path / "data.csv", index=False)
    script = """
    library(sandwich); d <- read.csv("data.csv")
    m <- MASS::polr(factor(y) ~ gappy + g, d, Hess = TRUE,
                    control = list(reltol = 1e-16))
    cat("[", toString(c(vcovCL(m, d$id), vcovCL(m, d$id, "HC1"), sandwich(m),
                        sandwich(m, adjust = TRUE))), "]")
    """
    ours = [rn.polr("y ~ gappy + g", DATA, **errors).vcov() for errors in ERRORS]
    assert_allclose(np.ravel(ours), json_from_r("-", script=script, cwd=tmp_path), 1e-4, 1e-7)


def log_probabilities(model, coef, x, y):
    if model is rn.multinom:
        odds = np.exp(np.column_stack([np.zeros(len(x)), x @ coef.reshape(3, -1).T]))
        p = odds / odds.sum(axis=1, keepdims=True)
    else:
        below = 1 / (1 + np.exp((x[:, 1:] @ coef[:-3])[:, None] - coef[-3:]))
        p = np.diff(below, prepend=0, append=1)
    return np.log(p[np.arange(len(y)), y])


@MODELS
@pytest.mark.parametrize("shift", [0, 1e4])  # far from zero, the fit uses other coordinates
def test_against_numerical_scores_with_weights_and_many_rows(model, shift):
    data = sample(3, 12_000).assign(id=np.arange(12_000) % 37, w=np.linspace(0.4, 2, 12_000))
    plain = model("y ~ x + g", data, "w")
    x, y, coef = plain.design.x, data.y - 1, plain.coef.to_numpy()
    sides = [
        [log_probabilities(model, coef + sign * step, x, y) for step in 1e-5 * np.eye(len(coef))]
        for sign in (1, -1)
    ]
    scores = pd.DataFrame(np.subtract(*sides).T / 2e-5).mul(data.w, axis=0)
    totals, bread = scores.groupby(data.id).sum().to_numpy(), plain.vcov().to_numpy()
    fit = model("y ~ x + g", data.assign(x=data.x + shift), "w", cluster="id")
    slopes = ~fit.coef.index.str.contains(r"Intercept|\|")
    for found, each in (fit.vcov(), totals * (37 / 36) ** 0.5), (fit.vcov("HC0"), scores):
        expected = bread @ np.asarray(each.T @ each) @ bread
        assert_allclose(found.loc[slopes, slopes], expected[slopes][:, slopes], 1e-6, 1e-10)
    assert_allclose(fit.vcov("classical").loc[slopes, slopes], bread[slopes][:, slopes], 1e-6)


@MODELS
@pytest.mark.parametrize("errors", ERRORS)
def test_with_two_levels_everything_is_as_in_glm(model, errors):
    data, formula = DATA.assign(y=np.where(DATA.y > 2, 1, 0)), "y ~ x * g + offset(w)"
    fits = (
        model(formula, data, "w", **errors),
        rn.glm(formula, data, "binomial", None, "w", **errors),
    )
    slopes = slice(-1) if model is rn.polr else slice(1, None)
    for table in "tidy", "confint":
        assert_allclose(getattr(fits[0], table)()[slopes], getattr(fits[1], table)()[1:], 1e-6)
    for result in (
        rn.anova,
        rn.drop1,
        lambda fit: rn.anova(fit, type=2),
        lambda fit: rn.anova(fit.update("~ g + offset(x)"), fit.update("~ . - offset(w)")).iloc[
            :, 1:
        ],
        lambda fit: rn.effects(fit).tail(3),
        lambda fit: rn.plots.effect(fit, "x").collections[-1].get_paths()[0].vertices,
        lambda fit: rn.bootstrap(fit, 20, seed=1).se.filter(like="gb"),
    ):
        assert_allclose(*map(result, fits), 1e-5, 1e-9)
    note = fits[1].summary().footer[-1]
    assert note.startswith("Standard errors")
    for printed in fits[0].summary(), rn.effects(fits[0]), rn.compare([fits[0]]):
        assert note in " ".join(str(printed).split())


@MODELS
def test_a_term_is_tested_at_every_level(model):
    fit = model("y ~ x + g", DATA, cluster="id")
    names = fit.coef.filter(regex="g[bc]").index
    coef, covariance = fit.coef[names], fit.vcov().loc[names, names]
    tables = rn.drop1(fit), rn.anova(fit), rn.anova(fit.update("~ x"), fit)
    for table in tables:
        expected = [len(names), coef @ np.linalg.solve(covariance, coef)]
        assert_allclose(table[["df", "statistic"]].iloc[-1], expected)
    assert np.isnan(rn.drop1(model("y ~ x + g", DATA, cluster=DATA.id % 2)).loc["g", "statistic"])


def test_a_cut_point_in_a_wide_gap_is_not_made_to_look_certain():
    flat = 0
    for seed in range(60):
        x, y, weights = extreme(seed)
        with suppress(rn.SeparationError):
            fit = rn.polr(x=x, y=y, weights=weights, vcov="HC0")
            vast = np.diag(fit.vcov("classical")) > 1e100
            assert (fit.se[vast] > 1e40).all(), seed
            flat += 1 if vast.any() else 0
    assert flat >= 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rn.polr("y ~ x", DATA, vcov="HC3"), "HC1"),
        (lambda: rn.multinom("y ~ x", DATA).vcov("HC2"), "HC1"),
        (lambda: rn.multinom("y ~ x", DATA, cluster=np.ones(300)), "two clusters"),
        (lambda: rn.polr("y ~ x", DATA, cluster="id").confint(method="profile"), "profile"),
        (lambda: rn.drop1(rn.polr("y ~ x", DATA, cluster="id"), "LRT"), "Wald"),
        (lambda: rn.brant(rn.polr("y ~ x", DATA, cluster="id")), "independent"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rn.RegnotesError, match=message):
        call()
