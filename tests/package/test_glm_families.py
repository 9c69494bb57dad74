"""Every family and link of glm: R's answers, what must hold on any data, and what is refused."""

import json
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import regnotes as rn
from regnotes.solvers.families import Binomial, Family, NegativeBinomial, Poisson
from regnotes.solvers.fast import warm_start
from regnotes.solvers.links import Log, Probit
from regnotes.solvers.newton import newton

R = json.loads(Path(__file__).with_name("glm_reference.json").read_text(encoding="utf-8"))
DATA = pd.DataFrame(R["data"])
MODELS = {
    "poisson": partial(rn.glm, family="poisson"),
    "quasipoisson": partial(rn.glm, family="quasipoisson"),
    "negbin": partial(rn.glm, family="negbin"),
    "quasibinomial": partial(rn.glm, family="quasibinomial"),
    "cloglog": partial(rn.glm, family="binomial", link="cloglog"),
}
poisson, quasipoisson, negbin = MODELS["poisson"], MODELS["quasipoisson"], MODELS["negbin"]
every_model = pytest.mark.parametrize("name", MODELS)


def problem(name, seed, n=80):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=n), "g": rng.choice(list("abc"), n)})
    data["o"], data["w"] = rng.normal(0, 0.5, n), rng.integers(1, 4, n)
    counts = rng.poisson(rng.gamma(1.5, np.exp(0.5 * data["x"] + data["o"])))
    return data.assign(y=counts.clip(max=1) if name in ("quasibinomial", "cloglog") else counts)


@pytest.mark.parametrize("case", R["cases"], ids=lambda case: " ".join(case["call"].values()))
def test_agrees_with_r(case):
    fit = rn.glm(data=DATA, **case["call"])
    influence = fit.influence()[["hat", "rstandard", "rstudent", "cooks_distance"]]
    actual = {
        "tidy": fit.tidy,
        "confint": fit.confint,
        "dispersion": lambda: fit.dispersion,
        "deviances": lambda: [fit.deviance, fit.df_resid, fit.null_deviance, fit.df_null],
        "rows": lambda: np.c_[fit.fitted, fit.residuals, fit.pearson_residuals, influence][:6],
        "predict": lambda: fit.predict(DATA[:4], se_fit=True),
        "likelihood": lambda: [fit.loglik, fit.aic, fit.bic],
        "theta": lambda: [fit.theta, fit.theta_se],
    }
    for name, expected in case["values"].items():
        assert_allclose(actual[name](), expected, rtol=5e-6, atol=1e-9, err_msg=name)


FAMILIES = [
    Binomial(np.array([0, 0.3, 1]), np.array([1, 10, 2.0]), link) for link in Binomial.links
]
FAMILIES += [Poisson(np.array([0, 1, 7.0]), np.array([1, 3, 2.0]), Log())]
FAMILIES += [NegativeBinomial(np.array([0, 1, 7.0]), np.array([1, 3, 2.0]), Log(), 1.7)]


@pytest.mark.parametrize("family", FAMILIES, ids=lambda f: f"{type(f).__name__} {f.link.name}")
@pytest.mark.parametrize("at", [-6, -0.4, 0, 1.3])
def test_a_family_s_parts_agree_with_each_other(family, at):
    def slope_of(function):
        return (function(eta + 1e-5) - function(eta - 1e-5)) / 2e-5

    eta = np.full(3, float(at))
    slope, curvature = family.derivatives(eta)
    for function in family.log_likelihood, family.kernel, lambda e: -family.deviances(e) / 2:
        assert_allclose(slope_of(function), slope, rtol=1e-6, atol=1e-8)
    assert_allclose(-slope_of(family.rough_slope), curvature, rtol=1e-5, atol=1e-8)
    assert_allclose(slope_of(family.link.mean), family.link.slope(eta), rtol=1e-6)
    assert_allclose(family.link(mean := family.link.mean(eta)), eta, atol=1e-12)
    # The curvature is linear in y, so its expectation is its value at y = μ.
    expected = type(family)(**vars(family) | {"y": mean}).derivatives(eta)[1]
    assert_allclose(family.information(eta), expected)
    assert not family.canonical or np.allclose(curvature, expected)


def test_the_probit_s_slopes_keep_their_digits_in_both_tails():
    eta = np.r_[np.linspace(-12, 12, 241), -30, 30, -1e6, 1e6, -1e200, 1e200]
    exact = np.sqrt(2 / np.pi) / special.erfcx(-eta / np.sqrt(2))
    assert_allclose(Probit().derivatives(np.ones(1), eta)[0], exact, rtol=1e-12)
    assert_allclose(Probit().derivatives(np.zeros(1), -eta)[0], -exact, rtol=1e-12)


def test_a_new_family_with_the_log_link_is_not_taken_for_poisson():
    parts = {name: getattr(NegativeBinomial, name) for name in Family.__abstractmethods__}
    family = type("Geometric", (Family,), parts)(np.ones(3), None, Log())
    assert family.name == "geometric" and not family.canonical


@every_model
@pytest.mark.parametrize("seed", range(3))
def test_an_offset_is_a_known_part_of_a_coefficient(name, seed):
    data = problem(name, seed)
    plain, moved = (
        MODELS[name](f"y ~ x + g{more}", data) for more in ("", " + offset(2 * x - 30)")
    )
    shift = np.array([-30, 2, 0, 0])
    assert_allclose(moved.coef + shift, plain.coef, atol=1e-7)
    assert_allclose(moved.confint() + shift[:, None], plain.confint(), atol=1e-6)
    assert_allclose(moved.predict(data, "confidence"), plain.predict(data, "confidence"), 1e-6)
    assert_allclose(moved.steps.iloc[-1]["deviance"], plain.deviance)


@pytest.mark.parametrize("name", ["poisson", "negbin", "cloglog"])
@pytest.mark.parametrize("seed", range(3))
def test_whole_weights_are_repeated_rows(name, seed):
    data, model = problem(name, seed), partial(MODELS[name], "y ~ x + g + offset(o)")
    fit, repeated = model(data, weights="w"), model(data.loc[data.index.repeat(data["w"])])
    assert_allclose(fit.tidy(), repeated.tidy(), rtol=1e-6)
    assert_allclose([fit.aic, fit.null_deviance], [repeated.aic, repeated.null_deviance])


@every_model
@pytest.mark.parametrize("n", [5000, 40_000])
def test_the_head_start_on_many_rows_changes_no_answer(name, n):
    assert n >= warm_start.MANY_ROWS
    fit = MODELS[name]("y ~ x + g + offset(o)", problem(name, 0, n))
    assert_allclose(fit.coef, newton(fit._likelihood, np.zeros(4)).gamma, atol=1e-10)


@every_model
def test_refit_is_a_loop_of_fits(name):
    data = problem(name, 3, n=16)
    model = partial(MODELS[name], "y ~ x + g + offset(o)")
    responses = np.array([problem(name, seed, n=16)["y"] for seed in range(25)])
    responses[0, data["g"] == "b"] = 0
    refits = model(data).refit(responses)
    assert refits.separated[0] and refits.n_separated < 25
    for i, y in enumerate(responses):
        try:
            one = model(data.assign(y=y))
        except rn.SeparationError:
            assert refits.separated[i]
            continue
        except rn.ConvergenceError:  # θ is infinite
            one = poisson("y ~ x + g + offset(o)", data.assign(y=y))
        many = [each.loc[i] for each in (refits.coef, refits.se, refits.pvalues)]
        assert_allclose(many, [one.coef, one.se, one.pvalues], rtol=1e-6, atol=1e-9)
        assert refits.deviance[i] == pytest.approx(one.deviance)


@pytest.mark.parametrize("name", ["poisson", "negbin", "cloglog"])
def test_simulated_responses_have_the_family_s_mean_and_variance(name):
    fit = MODELS[name]("y ~ x + offset(o)", problem(name, 2, n=30))
    draws, mean = fit.simulate(20_000, seed=1), fit.fitted.to_numpy()
    variance = ((fit.design.y - mean) / fit.pearson_residuals) ** 2
    assert np.abs((draws.mean(axis=0) - mean) / np.sqrt(variance / 20_000)).max() < 4
    assert_allclose(draws.var(axis=0), variance, rtol=0.1, atol=0.005)


@pytest.mark.parametrize("seed", range(30))
def test_theta_is_at_the_highest_likelihood_or_said_to_be_infinite(seed):
    rng = np.random.default_rng(seed)
    size = rng.choice([0.2, 3, 1000])
    y = np.r_[1, rng.poisson(rng.gamma(size, rng.choice([1, 20, 3000]) / size, 11))]
    # With no predictor the best mean is that of y, whatever θ.
    thetas = np.logspace(-3, 7, 400)[:, None]
    best = stats.nbinom.logpmf(y, thetas, thetas / (thetas + y.mean())).sum(axis=1).max()
    if y.var() > y.mean():
        assert best - 1e-6 < negbin("y ~ 1", {"y": y}).loglik < best + 0.01
    else:
        with pytest.raises(rn.ConvergenceError, match=r'theta goes to infinity.*"poisson"'):
            negbin("y ~ 1", {"y": y})


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_a_quasi_poisson_fit_does_not_depend_on_the_unit(scale):
    data = problem("poisson", 0)
    fit, scaled = (quasipoisson(f"I(y * {k}) ~ x + g", data) for k in (1, scale))
    assert_allclose(scaled.tidy()[1:], fit.tidy()[1:], rtol=1e-7)
    assert_allclose(scaled.confint()[1:], fit.confint()[1:], rtol=1e-6)


@pytest.mark.parametrize("name", ["poisson", "quasipoisson", "negbin"])
@pytest.mark.parametrize("n", [60, 30_000])
@pytest.mark.parametrize(("level", "named"), [("a", "g = 'a'"), ("c", "gc = 1")])
def test_a_level_of_only_zero_counts_is_named_and_the_advice_works(name, n, level, named):
    data = problem(name, 0, n)
    data.loc[data["g"] == level, "y"] = 0
    with pytest.raises(rn.SeparationError, match=f"by 'g'. Every row with {named} .* merge"):
        MODELS[name]("y ~ x + g", data)
    assert np.isfinite(MODELS[name]("y ~ x + g", data.replace({level: "b"})).se).all()


def test_counts_that_are_positive_only_at_the_largest_value_have_no_maximum():
    with pytest.raises(rn.SeparationError, match="by 'x'"):
        poisson(x=[1, 2, 3, 4, 4], y=[0, 0, 0, 2, 0])
    assert poisson(x=[1, 2, 3, 4, 5], y=[0, 0, 2, 0, 0]).coef["x"] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: rn.glm("y ~ x", d), r'family="binomial".*family="poisson".*lm\(\)'),
        (lambda d: rn.glm("y ~ x", d, "gaussian"), r"lm\(\)"),
        (lambda d: rn.glm("y ~ x", d, "Poisson"), "'poisson'"),
        (lambda d: rn.glm("y ~ x", d, rn.lm), "'poisson'"),
        (lambda d: poisson("y ~ x", d, link="logit"), "'log'"),
        (lambda d: poisson("y ~ x", d, method="firth"), 'family="binomial"'),
        (lambda d: poisson("I(y / 4) ~ x", d), "counts"),
        (lambda d: negbin("I(y - 1) ~ x", d), "counts"),
        (lambda d: quasipoisson("I(y - 1) ~ x", d), "negative"),
        (lambda d: poisson("I(0 * y) ~ x", d), "zero in every row"),
        (lambda d: poisson("y ~ x", d, event=1), "event"),
        (lambda d: poisson("y ~ x", d).odds_ratios(), "rate_ratios"),
        (lambda d: MODELS["cloglog"]("I(y > 0) ~ x", d).odds_ratios(), "logit"),
        (lambda d: MODELS["cloglog"]("I(y > 0) ~ x", d).rate_ratios(), "counts"),
        (lambda d: poisson("y ~ x", d, weights="w").simulate(1), "Repeat the rows"),
        (lambda d: poisson("y ~ x", d).refit([-d["y"]]), "negative"),
        (lambda d: poisson("y ~ x", d).refit([d["y"] / 4]), "counts"),
        (lambda d: quasipoisson("y ~ x", d).aic, "no likelihood"),
        (lambda d: quasipoisson("y ~ x", d).bic, "no likelihood"),
        (lambda d: quasipoisson("y ~ x", d).simulate(1), "no distribution"),
        (lambda d: quasipoisson("y ~ x", d[:2]), "Too few rows"),
    ],
)
def test_what_has_no_meaning_is_refused(call, message):
    with pytest.raises(rn.RegnotesError, match=message):
        call(problem("poisson", 0))


@pytest.mark.parametrize(
    ("name", "shown", "absent"),
    [
        ("poisson", ["Poisson regression", "z value", "AIC"], "Event"),
        ("quasipoisson", ["Poisson regression (quasi-likelihood)", "t value", "Dispersion"], "AIC"),
        ("negbin", ["Negative binomial regression", "Theta", "AIC"], "Dispersion"),
        ("quasibinomial", ["Logistic regression (quasi-likelihood)", "Event", "Dispersion"], "AIC"),
        ("cloglog", ["Complementary log-log regression", "Event"], "Probit"),
    ],
)
def test_the_summary_describes_the_family(name, shown, absent):
    fit = pickle.loads(pickle.dumps(MODELS[name]("y ~ x + g", problem(name, 0))))
    text = str(fit.summary())
    assert all(part in text for part in shown) and absent not in text
    assert "잔차이탈도" in str(fit.summary(lang="ko"))
    assert fit._family.canonical == (name not in ("negbin", "cloglog"))
