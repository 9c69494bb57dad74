"""What the plots draw, in which colours, and in which language."""

import io
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_hex
from matplotlib.text import Text
from numpy.testing import assert_allclose
from scipy import stats

import regnotes as rn
from regnotes import plots
from regnotes.plots import axes as canvas

ENGEL, PIMA = rn.data.load("engel"), rn.data.load("pima")
LM = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
GLM = rn.glm("diabetes ~ glu + bmi", PIMA, family="binomial")
PLOTS = {
    "residuals": lambda **options: plots.residuals(GLM, **options),
    "qq": lambda **options: plots.qq(LM, **options),
    "scale_location": lambda **options: plots.scale_location(LM, **options),
    "leverage": lambda **options: plots.leverage(LM, **options),
    "added_variable": lambda **options: plots.added_variable(LM, "air_flow", **options),
    "roc": lambda **options: plots.roc(PIMA.diabetes, GLM.fitted, **options),
    "calibration": lambda **options: plots.calibration(PIMA.diabetes, GLM.fitted, **options),
    "cdplot": lambda **options: rn.cdplot("diabetes ~ glu", PIMA, **options),
}
needs_hangul = pytest.mark.skipif(
    not set(canvas.HANGUL_FONTS) & set(font_manager.get_font_names()),
    reason="needs a Korean font: install NanumGothic (apt install fonts-nanum)",
)


@pytest.fixture(autouse=True)
def default_style():
    with plt.style.context("default"):
        yield


def render(ax):
    """A missing glyph is a warning, and so fails the test."""
    ax.figure.savefig(io.BytesIO(), format="svg")


def points(ax):
    return np.asarray(ax.collections[0].get_offsets()).T


@pytest.mark.parametrize("name", PLOTS)
def test_plots_use_the_given_axes_and_the_current_style(name):
    plt.rcParams["font.size"] = plt.rcParams["axes.titlesize"] = 17
    ax = plt.subplots()[1]
    assert PLOTS[name](ax=ax) is ax and len(plt.get_fignums()) == 1
    colours = [line.get_color() for line in ax.lines]
    colours += [colour for part in ax.collections for colour in part.get_facecolor()]
    assert set(map(to_hex, colours)) <= set(map(to_hex, ["C0", "C1", "C2", "C3", "C7"]))
    assert {text.get_fontsize() for text in ax.findobj(Text) if text.get_text()} == {17}


@needs_hangul
@pytest.mark.parametrize("name", [name for name in PLOTS if name != "cdplot"])
def test_korean_labels_have_their_glyphs(name):
    ax = PLOTS[name](lang="ko")
    assert all(re.search("[가-힣]", t) for t in (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()))
    render(ax)


@needs_hangul
def test_korean_names_have_their_glyphs_in_an_english_plot():
    render(rn.cdplot("당뇨 ~ 혈당", {"당뇨": PIMA.diabetes, "혈당": PIMA.glu}))
    render(plots.roc(PIMA.diabetes, GLM.fitted, label="모형"))


def test_without_a_korean_font_the_error_names_one(monkeypatch):
    monkeypatch.setattr(canvas, "HANGUL_FONTS", ())
    with pytest.raises(rn.RegnotesError, match="NanumGothic"):
        plots.qq(LM, lang="ko")


def test_dollar_signs_are_not_mathematics():
    render(rn.cdplot(r"y ~ `$\nonsense{$`", {"y": PIMA.diabetes, r"$\nonsense{$": PIMA.glu}))


def test_matplotlib_is_imported_at_first_use():
    code = "import sys, regnotes; regnotes.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_diagnostic_plots_show_the_fit():
    table = LM.influence()
    panels = plots.diagnostics(LM).ravel()
    assert_allclose(points(panels[0]), [LM.fitted, LM.residuals])
    normal = stats.norm.ppf((np.arange(21) + 0.5) / 21)
    assert_allclose(points(panels[1]), [normal, np.sort(table.rstandard)])
    assert_allclose(points(panels[2]), [LM.fitted, table.rstandard.abs() ** 0.5])
    assert_allclose(points(panels[3]), [table.hat, table.rstandard])
    h, r = panels[3].lines[1].get_data()
    assert_allclose(r**2 * h / (1 - h) / 4, 0.5)


def test_each_panel_names_its_three_most_unusual_rows():
    fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss").rename(index="day {}".format))
    table = fit.influence()
    sizes = fit.residuals, table.rstandard, table.rstandard, table.cooks_distance
    for panel, size in zip(plots.diagnostics(fit).ravel(), sizes, strict=True):
        assert [t.get_text() for t in panel.texts[-3:]] == list(size.abs().sort_values().index[-3:])


def test_the_module_lists_only_plots():
    assert all(getattr(plots, name).__module__.startswith("regnotes.plots") for name in dir(plots))


def test_residuals_of_other_fits():
    weighted = rn.lm("foodexp ~ income", ENGEL, weights="1 / income^2")
    assert_allclose(points(plots.residuals(weighted))[1], weighted.residuals / ENGEL.income)
    assert_allclose(points(plots.residuals(GLM)), [GLM.predict(type="link"), GLM.residuals])
    median = rn.rq("foodexp ~ income", ENGEL)
    assert_allclose(points(plots.residuals(median))[1], median.residuals)
    with pytest.raises(rn.RegnotesError, match="lm or glm"):
        plots.diagnostics(median)


def test_the_smooth_curve_is_lowess():
    from statsmodels.nonparametric.smoothers_lowess import lowess

    fit = rn.lm("foodexp ~ income", ENGEL)
    x, y = plots.residuals(fit).lines[-1].get_data()
    assert_allclose(y, lowess(fit.residuals, fit.fitted, it=0, xvals=x), atol=1e-6)


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ g", "y ~ I(x > 3)", "y ~ x - 1"])
def test_awkward_fits_can_be_drawn(formula):
    data = {"y": [1, 3, 2, 5, 4, 9, 7], "x": range(7), "g": list("aaabbbc")}
    panels = plots.diagnostics(rn.lm(formula, data))
    assert np.isfinite(panels[0, 0].lines[-1].get_xydata()).all()


def test_added_variable_points_are_the_two_sets_of_residuals():
    data = rn.data.load("stackloss")
    fit = rn.lm("stack_loss ~ air_flow + water_temp", data, weights="acid_conc")
    parts = [
        rn.lm(f"{v} ~ water_temp", data, weights="acid_conc") for v in ("air_flow", "stack_loss")
    ]
    assert_allclose(points(plots.added_variable(fit, "air_flow")), [p.residuals for p in parts])
    with pytest.raises(rn.RegnotesError, match="Did you mean 'air_flow'"):
        plots.added_variable(fit, "airflow")


def test_roc_curves_share_one_diagonal_and_differ_in_dashes():
    ax = plots.roc(PIMA.diabetes, GLM.fitted, label="fit")
    _, first, second = plots.roc(PIMA.diabetes, PIMA.age / 100, ax, label="age").lines
    assert_allclose(first.get_xydata(), rn.roc(PIMA.diabetes, GLM.fitted)[["fpr", "tpr"]])
    assert first.get_linestyle() != second.get_linestyle()


def test_calibration_bars_are_wilson_intervals():
    ax = plots.calibration(PIMA.diabetes, GLM.fitted, bins=5)
    table = rn.calibration(PIMA.diabetes, GLM.fitted, bins=5)
    assert_allclose(ax.lines[-1].get_xydata(), table[["predicted", "observed"]])
    for bar, row in zip(ax.collections[0].get_segments(), table.itertuples(), strict=True):
        test = stats.binomtest(round(row.observed * row.n), row.n)
        assert_allclose(bar[:, 1], test.proportion_ci(method="wilson"))


def test_cdplot_draws_the_conditional_density():
    curve = rn.conditional_density("diabetes ~ glu", PIMA, bandwidth=5, event=0)
    ax = rn.cdplot(x=PIMA.glu, y=PIMA.diabetes, bandwidth=5, event=0)
    assert_allclose(ax.lines[0].get_data(), [curve.x, curve.probability])
    assert ax.get_ylabel() == "P(diabetes = 0)"


@pytest.mark.parametrize("name", ["area(㎡)", "面積"])
def test_other_korean_characters_get_a_font_or_an_error(name, monkeypatch):
    monkeypatch.setattr("regnotes.plots.axes.HANGUL_FONTS", ())
    with pytest.raises(rn.RegnotesError, match="no font"):
        rn.cdplot(x=PIMA.glu.rename(name), y=PIMA.diabetes)


def test_arguments_in_the_wrong_place():
    with pytest.raises(rn.RegnotesError, match="one matplotlib Axes"):
        plots.residuals(LM, "ko")
    with pytest.raises(rn.RegnotesError, match="fit by lm"):
        plots.added_variable(PIMA, "glu")


def test_the_smooth_curve_follows_the_units():
    fits = [rn.lm(f"I(foodexp * {scale}) ~ income", ENGEL) for scale in (1, 1e120)]
    plain, huge = (plots.residuals(fit).lines[-1].get_ydata() for fit in fits)
    assert_allclose(huge, plain * 1e120)


@pytest.mark.parametrize("plot", [plots.path, plots.cv])
def test_a_penalty_that_is_a_power_of_ten_leaves_the_axis_a_width(plot):
    plt.rcParams["axes.xmargin"] = 0
    low, high = plot(rn.ridge("stack_loss ~ .", rn.data.load("stackloss"), 1000)).get_xlim()
    assert low < high / 100
