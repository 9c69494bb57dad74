"""Marginal effects against R (see effects_reference.R), against identities, and in their plots."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from regnotes.data import load

EXPECTED = json.loads(Path(__file__).with_name("effects_reference.json").read_text("utf-8"))
BIRTHS, PENGUINS, LOOMS = load("birthwt"), load("penguins"), load("warpbreaks")
LOGIT = "low ~ poly(age, 2) + log(lwt) * factor(smoke) + factor(race)"
FITS = {
    "curved": lambda: rn.lm(
        "body_mass ~ ns(flipper_length, df = 3) * sex + log(bill_depth):species + species",
        PENGUINS, "bill_length", vcov="HC3"),
    "logit": lambda: rn.glm(LOGIT, BIRTHS, "binomial"),
    "clustered": lambda: rn.glm(LOGIT, BIRTHS, "binomial", cluster="age"),
    "probit": lambda: rn.glm(
        "low ~ 0 + age:lwt + bs(lwt, df = 4) + cut(ftv, c(-1, 0, 9))", BIRTHS,
        "binomial", "probit"),
    "cloglog": lambda: rn.glm("low ~ age + I(age^2) + smoke", BIRTHS, "binomial", "cloglog"),
    "rate": lambda: rn.glm("ftv ~ age + factor(smoke) + offset(log(age * lwt))", BIRTHS, "poisson"),
    "quasi": lambda: rn.glm("breaks ~ wool * tension", LOOMS, "quasipoisson"),
    "negbin": lambda: rn.glm("breaks ~ wool + tension", LOOMS, "negbin"),
    "grouped": lambda: rn.glm(
        "cbind(admitted, rejected) ~ gender * dept", load("ucb_admissions"), "binomial"),
    "ordinal": lambda: rn.polr("pmin(ftv, 2) ~ log(age) * factor(smoke)", BIRTHS),
    "nominal": lambda: rn.multinom("pmin(ftv, 2) ~ log(age) + factor(smoke)", BIRTHS),
}  # fmt: skip


def sample(seed, n=150):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.lognormal(size=n), "z": rng.normal(size=n)})
    data["g"], data["k"] = rng.choice(["a", "b", "c"], n), rng.integers(1, 4, n)
    return data.assign(y=rng.binomial(1, 1 / (1 + np.exp(-data["z"]))))


@pytest.mark.parametrize("name", FITS)
def test_against_r(name):
    table = rn.effects(FITS[name]())
    tolerance = 1e-3 if name in ("ordinal", "nominal") else 2e-6  # R's optim stops early
    assert_allclose(table[["estimate", "se"]], EXPECTED[name], tolerance)


def test_at_chosen_values():
    table = rn.effects(FITS["logit"](), at={"smoke": 1})
    assert_allclose(table[["estimate", "se"]][:2], EXPECTED["at"], 2e-6)
    assert "smoke = 1" in str(table)


@pytest.mark.parametrize("model", [rn.lm, rn.rq, rn.rlm, rn.gls])
def test_in_a_plain_linear_model_they_are_the_coefficients(model):
    formula = 'z ~ x + relevel(g, ref = "b") + factor(k) + I(x > 1) + floor(2 * x)'
    fit = model(formula, sample(1))
    table, tidy = rn.effects(fit, 0.9), fit.tidy().join(fit.confint(0.9))[1:]
    assert list(table.index) == list(tidy.index)
    assert_allclose(table, tidy[table.columns], 1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_the_coding_of_a_model_does_not_matter(seed):
    data = sample(seed)
    data.loc[::9, "z"] = np.nan
    data["year"] = 2000 + data["z"]

    def table(formula, rows=data, **options):
        return rn.effects(rn.glm(formula, rows, "binomial", **options))

    plain = table("y ~ (z + I(z^2)) * g + log(x)").loc[["z", "gb", "gc", "x"]]
    nested = table("y ~ 0 + g + g:poly(z, 2) + scale(log10(x))").loc[plain.index]
    far = table("y ~ poly(year, 2, raw = TRUE) * g + log(x)")
    tests = table('y ~ bs(z, degree = 2) * (I(g == "b") + I(g == "c")) + log(x)')
    for other in nested, far, tests:
        assert_allclose(other, plain, 1e-5)
    repeated = data.loc[data.index.repeat(data["k"])]
    assert_allclose(table("y ~ z * g", weights="k"), table("y ~ z * g", repeated), 1e-7)


def test_a_log_over_many_orders_of_magnitude():
    data = sample(2).assign(x=lambda d: d["x"] ** 8)
    fit = rn.lm("z ~ log(x)", data)
    assert_allclose(rn.effects(fit)["estimate"], fit.coef.iloc[1] * (1 / data["x"]).mean(), 1e-8)


def test_a_number_in_factor_changes_everywhere():
    data = sample(3)
    fit = rn.lm("y ~ factor(k) + k:z", data)
    means = [fit.predict(data.assign(k=k)).mean() for k in (1, 2, 3)]
    assert_allclose(rn.effects(fit)["estimate"][["k2", "k3"]], np.subtract(means[1:], means[0]))


def test_a_jump_is_no_part_of_a_slope():
    data = sample(4)
    fit = rn.lm("z ~ I(k * (k > 2))", data)
    assert_allclose(rn.effects(fit)["estimate"], fit.coef.iloc[1] * (data["k"] > 2).mean())


def test_a_missing_value_in_a_branch_not_taken():
    data = sample(5).assign(x=lambda d: d["x"].where(d["k"] > 1))
    fit = rn.lm("z ~ ifelse(k > 1, x, 0)", data)
    assert_allclose(rn.effects(fit)["estimate"]["x"], fit.coef.iloc[1] * (data["k"] > 1).mean())


def test_what_is_not_defined_is_blank():
    table = rn.effects(rn.lm("body_mass ~ species * island + flipper_length", PENGUINS))
    assert list(table.dropna().index) == ["flipper_length"] and "empty cell" in str(table)
    assert rn.effects(rn.lm("z ~ sqrt(k - 1)", sample(6)))["estimate"].isna().all()


def test_arrays_and_fits_with_no_errors():
    data = sample(7)
    for columns, x in ("x + z", data[["x", "z"]].to_numpy()), ("x + g", data[["x", "g"]]):
        named = rn.glm(f"y ~ {columns}", data, "binomial")
        bare = rn.glm(x=x, y=data["y"], family="binomial")
        assert_allclose(rn.effects(bare), rn.effects(named))
        curves = [rn.plots.effect(f, f.coef.index[1]).lines[0].get_xydata() for f in (bare, named)]
        assert_allclose(*curves)
    for fit in rn.lda("y ~ z", data), rn.lasso("y ~ z", data, 0.01, "binomial"):
        slope = (fit.fitted * (1 - fit.fitted)).mean() * fit.coef["z"]
        assert not rn.plots.effect(fit, "z").collections
        assert rn.effects(fit).to_dict() == {"estimate": {"z": pytest.approx(slope)}}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: rn.effects(BIRTHS), "not DataFrame"),
        (lambda fit: rn.effects(fit.update("~ 1")), "no predictors"),
        (lambda fit: rn.effects(fit, at={"agee": 1}), "'age'"),
        (lambda fit: rn.effects(fit, at={"age": [1, 2]}), "one finite number"),
        (lambda fit: rn.effects(fit, at={"smoke": 2}), "'2'"),
        (lambda fit: rn.plots.effect(fit, "age", by="age"), "only one"),
        (lambda fit: rn.plots.partial_residuals(fit, "lwt"), "another variable"),
        (lambda fit: rn.plots.binned_residuals(fit, bins=0), "bins"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rn.RegnotesError, match=message):
        call(FITS["logit"]())


def test_the_effect_plot_draws_predict():
    fit = rn.glm("low ~ log(lwt) * factor(smoke) + age + ht", BIRTHS, "binomial")
    ax = rn.plots.effect(fit, "lwt", by="smoke", level=0.9)
    x, y = ax.lines[1].get_xydata().T
    new = {"lwt": x, "smoke": 1, "age": BIRTHS["age"].mean(), "ht": 0}
    expected = fit.predict(new, interval="confidence", level=0.9)
    assert_allclose(y, expected["fit"])
    assert x[0] == BIRTHS["lwt"][BIRTHS["smoke"] == 1].min()
    assert_allclose(ax.collections[1].get_paths()[0].vertices[:, 1].max(), expected["upper"].max())
    assert "age = 23.24, ht = 0" in ax.get_title(loc="left")


def test_the_effect_plot_of_categories():
    ax = rn.plots.effect(rn.lm("body_mass ~ species * island", PENGUINS), "species", by="island")
    means = PENGUINS.groupby(["island", "species"], observed=True)["body_mass"].mean()
    assert_allclose(np.concatenate([line.get_ydata() for line in ax.lines]), means)
    two = rn.plots.effect(rn.multinom("low ~ lwt", BIRTHS), "lwt").collections[1]
    one = rn.plots.effect(rn.glm("low ~ lwt", BIRTHS, "binomial"), "lwt").collections[0]
    assert_allclose(two.get_paths()[0].vertices, one.get_paths()[0].vertices, 1e-6)


def test_the_legend_of_levels_names_each_thing_once_and_covers_no_curve():
    fit = rn.multinom("work ~ husband_income + children", rn.data.load("women_work"))
    ax = rn.plots.effect(fit, "husband_income", by="children")
    ax.figure.draw_without_rendering()
    legend, groups = ax.get_legend(), ["children = absent", "children = present"]
    assert [text.get_text() for text in legend.get_texts()] == [*fit.design.categories, *groups]
    assert [line.get_color() for line in ax.lines] == ["C0", "C1", "C2"] * 2
    assert [line.get_linestyle() for line in legend.get_lines()[3:]] == ["-", "--"]
    box = legend.get_window_extent()
    assert ax.bbox.x1 <= box.x0 and box.x1 <= ax.figure.bbox.x1


def test_the_effects_on_each_level_print_under_its_heading():
    table = rn.effects(rn.multinom("work ~ husband_income + children", rn.data.load("women_work")))
    assert repr(table).splitlines()[1:4] == [
        "P(work = full_time)",
        "  husband_income    -0.0129  0.0034  -0.0195  -0.0063   0.0001",
        "  childrenpresent   -0.4640  0.0581  -0.5778  -0.3501  <0.0001",
    ]
    assert repr(table.loc[["none:husband_income"]]).splitlines()[1] == "P(work = none)"
    assert table._repr_html_().count("&emsp;husband_income") == 3


def test_partial_residuals():
    fit = rn.glm("low ~ lwt + age", BIRTHS, "binomial")
    points = rn.plots.partial_residuals(fit, "lwt").collections[0].get_offsets()
    p, centred = fit.fitted, BIRTHS["lwt"] - BIRTHS["lwt"].mean()
    expected = fit.coef["lwt"] * centred + (BIRTHS["low"] - p) / (p * (1 - p))
    assert_allclose(np.sort(points[:, 1]), np.sort(expected))


def test_binned_residuals():
    fit = rn.glm("low ~ lwt + smoke", BIRTHS, "binomial")
    band, inside, outside = rn.plots.binned_residuals(fit, "smoke").collections
    variance = (fit.fitted * (1 - fit.fitted)).groupby(BIRTHS["smoke"])
    reach = 2 * variance.sum() ** 0.5 / variance.size()
    assert_allclose(np.unique(band.get_paths()[0].vertices[:, 1])[2:], sorted(reach))
    assert_allclose(inside.get_offsets(), [[0, 0], [1, 0]], atol=1e-9)
    assert len(outside.get_offsets()) == 0


@pytest.mark.parametrize("model", [rn.lm, rn.polr, rn.multinom])
def test_one_cluster_in_each_arm_gives_no_pvalue(model):
    data = {"arm": ["a", "b"] * 50, "y": np.random.default_rng(1).integers(2, size=100)}
    table = rn.effects(model("y ~ arm", data, cluster="arm"))
    assert (table["se"] == 0).all()
    assert table["pvalue"].isna().all()
