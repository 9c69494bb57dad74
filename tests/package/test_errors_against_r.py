"""Robust standard errors, influence measures, offsets and `update` against R and its sandwich."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import toeplitz

import regnotes as rn
from tests.package.against_r import DATA, answer, both, flat

CASES = {}  # R's code, and ours
NEW = DATA[:3]


def case(model, code, ours):
    made, fit = model
    CASES[f"f <- {made}; {code}"] = lambda: ours(fit())


MODELS = [
    ("y ~ x * g + z", None, None),
    ("y ~ 0 + x + g + offset(t)", None, "w"),
    ("y ~ g * e", None, None),
    ("b ~ x + g", "binomial", "w"),
    ("cbind(s, m - s) ~ x + g", "quasibinomial", None),
    ("k ~ 0 + x + g + offset(log(t))", "poisson", None),
    ("k ~ x + g + offset(log(t))", "quasipoisson", "w"),
    ("k ~ x + g + offset(log(t))", "negbin", None),
]
ERRORS = {
    **{f'vcovHC(f, "HC{k}")': {"vcov": f"HC{k}"} for k in range(4)},
    "vcovCL(f, C$id)": {"cluster": "id"},
    'vcovCL(f, C$id, "HC1")': {"cluster": "id", "vcov": "HC1"},
    'vcovCL(f, C$id, "HC0")': {"cluster": "id", "vcov": "HC0"},
    "NeweyWest(f, lag = 4, prewhite = FALSE)": {"vcov": "NW", "lag": 4},
}
for formula, family, weights in MODELS:
    for vcov, errors in ERRORS.items():
        model = both(formula, family, weights, **errors)
        df = "13" if "cluster" in errors else "df.residual(f)"
        df = "Inf" if family in ("binomial", "poisson", "negbin") else df
        case(
            model,
            f"a <- coeftest(f, {vcov}, df = {df}); cbind(a, confint(a))[!is.na(a[, 1]), ]",
            lambda fit: np.column_stack([fit.tidy(), fit.confint()]),
        )
    model = both(formula, family, weights)
    code = (
        "cbind(hatvalues(f), rstandard(f), rstudent(f), cooks.distance(f), dffits(f), covratio(f))"
    )
    case(model, f"head({code}, 12)", lambda fit: fit.influence()[:12])
    case(model, "head(dfbetas(f), 12)", lambda fit: fit.dfbetas()[:12])
    change = "~ . - g:e + z" if "e" in formula.split() else "~ . - x + h"
    case(model, f"coef(update(f, {change}))", lambda fit, change=change: fit.update(change).coef)


for formula, _, weights in MODELS[:2]:
    model = both(formula, weights=weights)
    code = 'a <- predict(f, D[1:3, ], interval = "confidence", se.fit = TRUE); c(a$fit, a$se.fit)'
    case(model, code, lambda fit: fit.predict(NEW, "confidence", se_fit=True))
    code = 'predict(f, D[1:3, ], interval = "prediction", weights = 2)'
    case(model, code, lambda fit: fit.predict(NEW, "prediction", weights=2))
    case(model, 'sum(rstandard(f, type = "predictive")^2)', lambda fit: fit.press)
    code = "c(fitted(f)[1:5], resid(f)[1:5], sigma(f), AIC(f), BIC(f))"
    case(model, code, lambda f: [*f.fitted[:5], *f.residuals[:5], f.sigma, f.aic, f.bic])

    model = both(formula, weights=weights, cluster="id")
    code = "X <- model.matrix(f)[1:3, ]; se <- sqrt(diag(X %*% vcovCL(f, C$id) %*% t(X)))"
    code += "; p <- fitted(f)[1:3]; c(p, p - qt(0.975, 13) * se, p + qt(0.975, 13) * se, se)"
    case(model, code, lambda fit: fit.predict(NEW, "confidence", se_fit=True))

for link in "probit", "cloglog":
    model = (
        f'glm(b ~ x + g, binomial("{link}"), D, control = glm.control(1e-14, 200))',
        lambda link=link: rn.glm("b ~ x + g", DATA, "binomial", link, vcov="HC3"),
    )
    code = "X <- model.matrix(f)[1:3, ]; se <- sqrt(diag(X %*% vcovHC(f) %*% t(X)))"
    code += "; family(f)$linkinv(predict(f)[1:3] + outer(se, c(0, -1, 1) * qnorm(0.975)))"
    case(model, code, lambda fit: fit.predict(NEW, "confidence"))

code = 'waldtest(f, vcov = vcovHC(f, "HC1"))[2, 3:4]'
case(both("y ~ x * g", weights="w", vcov="HC1"), code, lambda f: [f.f_statistic, f.f_pvalue])
code = "a <- summary(lm(I(y - t) ~ x + g, D, weights = w)); c(a$r.sq, a$adj.r.sq, a$fstat[1])"
case(both("y ~ x + g + offset(t)", weights="w"), code, lambda f: [f.r2, f.adj_r2, f.f_statistic])
code = "coef(lm(scale(C$y) ~ scale(model.matrix(f)[, -1])))[-1]"
case(both("y ~ x * g"), code, lambda fit: fit.standardized_coef)
code = "R <- C[rep(seq_len(nrow(C)), C$w), ]; coef(lm(scale(y) ~ scale(x) + scale(z), R))[-1]"
case(both("y ~ x + z", weights="w"), code, lambda fit: fit.standardized_coef)
code = "g <- update(f, ~ . + z); sqrt(diag(vcovCL(g, C$id)))"
case(both("b ~ x", "binomial", cluster="id"), code, lambda fit: fit.update("~ . + z").se)


@pytest.mark.parametrize("lag", [0, 1, 2, 6, 7, 100, 1500])
def test_newey_west_over_several_blocks_of_rows(lag):
    rng = np.random.default_rng(lag)
    x = rng.normal(size=(2500, 29)).cumsum(axis=0) * 10.0 ** rng.integers(-3, 4, 29)
    fit = rn.lm(x=x, y=rng.standard_t(2, 2500), vcov="NW", lag=lag)
    shifts = np.linalg.pinv(fit.design.x) * fit.residuals.to_numpy()
    kernel = toeplitz((1 - np.arange(2500) / (lag + 1)).clip(min=0))
    np.testing.assert_allclose(fit.se**2, np.sum(shifts @ kernel * shifts, axis=1), 1e-6)


def test_clusters_over_several_blocks_of_rows_with_some_missing():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 70_000))
    ids = np.where(rng.random(70_000) < 0.01, np.nan, rng.integers(9000, size=70_000))
    fit = rn.lm(x=x, y=np.where(ids < 50, np.nan, y), cluster=ids, vcov="HC0")
    shifts = pd.DataFrame((np.linalg.pinv(fit.design.x) * fit.residuals.to_numpy()).T)
    totals = shifts.groupby(ids[ids >= 50]).sum()
    np.testing.assert_allclose(fit.se**2, (totals**2).sum() * len(totals) / (len(totals) - 1))


@pytest.mark.parametrize("code", CASES, ids=range(len(CASES)))
def test_the_answer_is_that_of_r(code):
    np.testing.assert_allclose(flat(CASES[code]()), answer(code), 1e-5, 1e-8, err_msg=code)
