# %% again
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import beta, fdtri, ndtr, stdtr, stdtrit

import regnotes as rn

families = rn.data.load("galton")
n = len(families)
model = rn.lm("child ~ parent", families)
PARENT, CHILD = "Parents' height (inches)", "Child's height (inches)"
intercept, slope = model.coef
sigma, slope_se = model.sigma, model.se["parent"]
replicates = 4000
worlds = model.refit(model.simulate(replicates, seed=1))
slopes = worlds.coef["parent"].to_numpy()
slopes_mean, slopes_sd = slopes.mean(), slopes.std()
assert abs(slopes_mean - slope) < 0.003 and abs(slopes_sd / slope_se - 1) < 0.03

ends = np.array([64, 73])
fig, ax = plt.subplots()
for a, b in worlds.coef.to_numpy()[:30]:
    ax.plot(ends, a + b * ends, color="C0", lw=0.7, alpha=0.45)
ax.plot(ends, intercept + slope * ends, color="C1", lw=2.2)
ax.plot(ends, families["child"].mean() + ends - families["parent"].mean(), "--", color="C7", lw=1.2)
ax.text(71.3, 71.5, "Slope 1", ha="right")
assert slopes.max() < 0.85
ax.set(xlabel=PARENT, ylabel=CHILD)

# %% slopes
grid = slope + slope_se * np.linspace(-4, 4, 101)
bell = np.exp(-(((grid - slope) / slope_se) ** 2) / 2) / (slope_se * np.sqrt(2 * np.pi))
fig, ax = plt.subplots(figsize=(4.6, 2.6))
ax.hist(slopes, grid[::4], density=True, alpha=0.55, rwidth=0.92)
ax.plot(grid, bell, color="C1")
ax.set(xlabel="Estimated slope", ylabel="Density")

# %% rejection
hours, scores = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
quiz = rn.lm(x=hours, y=scores)
quiz_b0, quiz_b1 = quiz.coef
quiz_se0, quiz_se = quiz.se
quiz_t, quiz_p = quiz_b1 / quiz_se, quiz.pvalues.iloc[1]
quiz_star, quiz_one_star = stdtrit(3, 0.975), stdtrit(3, 0.95)
quiz_one_p = stdtr(3, -quiz_t)
assert quiz_one_star < quiz_t < quiz_star and quiz_one_p < 0.05 < quiz_p


def t_density(t):
    return (1 + t**2 / 3) ** -2 / (np.sqrt(3) * beta(0.5, 1.5))


panels = {
    "Two-sided rejection region": [-quiz_star, quiz_star],
    "One-sided rejection region": [quiz_one_star],
    "Two-sided p-value": [-quiz_t, quiz_t],
}
whole = np.linspace(-6, 6, 121)
fig, axes = plt.subplots(3, sharex=True, sharey=True, figsize=(4.6, 5.4))
for ax, (title, edges), colour in zip(axes, panels.items(), ("C1", "C1", "C0"), strict=True):
    ax.plot(whole, t_density(whole), color="C7", lw=1.2)
    for edge in edges:
        side = np.sign(edge)
        tail = np.linspace(edge, 6 * side, 40)
        ax.fill_between(tail, t_density(tail), color=colour, lw=0)
        ax.plot([edge, edge], [0, 0.13], color=colour, lw=1.2)
        arrow = {"arrowstyle": "->", "color": colour, "shrinkA": 0}
        ax.annotate("", (5.9 * side, 0.13), (edge, 0.13), arrowprops=arrow)
        ax.text(edge, 0.15, f"${edge:.4g}$", ha="left" if edge > 0 else "right")
    ax.plot(quiz_t, -0.025, "^", color="black", ms=8, clip_on=False, zorder=3)
    ax.set(title=title, xlim=(-6, 6), ylim=(0, 0.38), yticks=[])
    ax.spines["left"].set_visible(False)
axes[-1].set(xlabel="$t$")

# %% intervals
limits = worlds.confint("parent").to_numpy()
covers = (limits[:, 0] < slope) & (slope < limits[:, 1])
misses = (~covers[:100]).sum()
assert 1 < misses < 10
fig, ax = plt.subplots(figsize=(4.6, 2.8))
for k in range(100):
    colour, width = ("C0", 0.9) if covers[k] else ("C1", 2.4)
    ax.plot([k + 1, k + 1], limits[k], color=colour, lw=width)
ax.axhline(slope, color="black", lw=1)
ax.set(xlabel="Simulated study", ylabel="Slope")

# %% pencil
quiz_x_mean, quiz_sxx = hours.mean(), 5 * hours.var()
quiz_sse, quiz_ssr = quiz.rss, quiz_b1**2 * quiz_sxx
quiz_mse = quiz_sse / 3
quiz_f, quiz_f_star = quiz_ssr / quiz_mse, fdtri(1, 3, 0.95)
quiz_limits = quiz_b1 + np.array([-1, 1]) * quiz_star * quiz_se
assert np.allclose(
    [quiz_se**2, quiz_se0**2], quiz_mse * np.array([1 / quiz_sxx, 1 / 5 + 9 / quiz_sxx])
)
assert np.allclose([quiz.f_statistic, quiz_t**2], quiz_f) and np.isclose(quiz_f_star, quiz_star**2)
assert quiz_f < quiz_f_star and quiz_limits[0] < 0 and quiz_limits[1] > 2 * quiz_b1
quiz_guess, quiz_h = quiz_b0 + quiz_b1 * 4, 1 / 5 + (4 - quiz_x_mean) ** 2 / quiz_sxx
quiz_halves = quiz_star * np.sqrt(quiz_mse * np.array([quiz_h, 1 + quiz_h]))
pd.DataFrame(
    {
        "SS": [quiz_ssr, quiz_sse, 5 * scores.var()],
        "df": [1, 3, 4],
        "MS": [quiz_ssr, quiz_mse, None],
        "$F$": [quiz_f, None, None],
    },
    index=pd.Index(["Regression", "Residual", "Total"], name="Source"),
)

# %% data
import numpy as np

import regnotes as rn

galton = rn.data.load("galton")
x = galton["parent"].to_numpy()
y = galton["child"].to_numpy()

# %% by-hand tags=["run"]
dx = x - x.mean()
sxx = (dx**2).sum()
b1 = (dx * y).sum() / sxx
e = y - y.mean() - b1 * dx
s = np.sqrt((e**2).sum() / (len(y) - 2))
se = s / np.sqrt(sxx)
print(f"{b1 = :.4f}, {s = :.3f}")
print(f"{se = :.5f}, t = {b1 / se:.2f}")

# %% fit
fit = rn.lm("child ~ parent", galton)
print(fit.summary())

# %% anova
print(rn.anova_table(fit))

# %% confint
print(fit.confint())

# %% predict
new = {"parent": [72]}
for kind in ("confidence", "prediction"):
    span = fit.predict(new, interval=kind)
    print(kind, span.round(1), sep="\n")

# %% claims
t_value, f_value, pvalue = b1 / se, fit.f_statistic, fit.pvalues["parent"]
assert np.allclose([b1, s, se, t_value**2], [slope, sigma, slope_se, f_value])
df, r2 = n - 2, fit.r2
msr, mse = rn.anova_table(fit)["mean_sq"].iloc[:2]
assert np.allclose([msr, mse, msr / mse], [b1**2 * sxx, s**2, f_value])
t_star = stdtrit(df, 0.975)
assert np.isclose(fit.adj_r2, 1 - s**2 / y.var(ddof=1))
slope_limits = fit.confint().loc["parent"].to_numpy()
assert np.allclose(slope_limits, [b1 - t_star * se, b1 + t_star * se])
t_one = (b1 - 1) / se
p_one = 2 * stdtr(df, -abs(t_one))
assert pvalue < 0.001 and p_one < 0.001 and 0 < slope_limits[0] < slope_limits[1] < 1
mean_limits, child_limits = (
    fit.predict(new, interval=kind).to_numpy()[0, 1:] for kind in ("confidence", "prediction")
)

# %% bands
order = np.random.default_rng(5).permutation(n)
across_x = np.linspace(64, 73, 19)
sizes = [10, 20, 40, 80, 160, 320, 640, n]


def bands(size):
    part = rn.lm("child ~ parent", galton.iloc[order[:size]])
    inner, outer = (
        part.predict({"parent": across_x}, interval=kind) for kind in ("confidence", "prediction")
    )
    return inner.assign(low=outer["lower"], high=outer["upper"], x=across_x, size=size)


shake_x, shake_y = np.random.default_rng(0).uniform(-0.3, 0.3, (2, n))
dots = pd.DataFrame({"x": x[order] + shake_x, "y": y[order] + shake_y, "k": np.arange(n)})
band = bands(40)
fig, ax = plt.subplots()
ax.scatter(dots["x"][:40], dots["y"][:40], s=12, color="C7", alpha=0.7)
ax.plot(across_x, band[["low", "high"]], "--", color="C0", lw=1.3)
ax.fill_between(across_x, band["lower"], band["upper"], color="C1", alpha=0.3, lw=0)
ax.plot(across_x, band["fit"], color="C1")
ax.set(xlim=(63.5, 73.5), ylim=(56, 81), xlabel=PARENT, ylabel=CHILD)

# %% bands-live
import altair as alt

blue, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
step = alt.param("step", 2, alt.binding_range(min=0, max=7, step=1, name="Double the sample"))
across = alt.X("x:Q", title=PARENT).scale(domain=(63.5, 73.5), nice=False)


def up(field):
    return alt.Y(f"{field}:Q", title=CHILD).scale(domain=(56, 81), nice=False)


table = pd.concat(bands(size).assign(step=k) for k, size in enumerate(sizes)).round(2)
chosen = alt.Chart(table).transform_filter("datum.step == step")
dashed = chosen.mark_line(color=blue, strokeDash=[5, 3], strokeWidth=1.5, clip=True)
alt.layer(
    alt.Chart(dots.round(2))
    .transform_filter("datum.k < 10 * pow(2, step)")
    .mark_circle(size=12, color="gray", opacity=0.5)
    .encode(across, up("y")),
    chosen.mark_area(color=warm, opacity=0.3, clip=True).encode(across, up("lower"), y2="upper:Q"),
    chosen.mark_line(color=warm, strokeWidth=1.5).encode(across, up("fit")),
    dashed.encode(across, up("low")),
    dashed.encode(across, up("high")),
    chosen.transform_filter("datum.x == 64")
    .transform_calculate(label='"n = " + datum.size')
    .mark_text(align="left", x=8, y=6, fontSize=13)
    .encode(text="label:N"),
).add_params(step).properties(width=275, height=175)

# %% coverage
rng = np.random.default_rng(2)


def coverage(xs, refits):
    """The share of studies in which each 95% interval caught its target."""
    reach = stdtrit(len(xs) - 2, 0.975)
    centre = refits.coef.to_numpy() @ [1, 72]
    truth = intercept + slope * 72
    child = rng.normal(truth, sigma, replicates)
    share = 1 / len(xs) + (72 - xs.mean()) ** 2 / ((xs - xs.mean()) ** 2).sum()
    off = abs(refits.coef.iloc[:, 1] - slope) / refits.se.iloc[:, 1]
    return [
        (off < reach).mean(),
        (abs(centre - truth) < reach * refits.sigma * np.sqrt(share)).mean(),
        (abs(centre - child) < reach * refits.sigma * np.sqrt(1 + share)).mean(),
        (off < 1.96).mean(),
    ]


five = np.array([64.0, 66, 68, 70, 72])
tiny = rng.normal(intercept + slope * five, sigma, (replicates, 5))
caught = pd.DataFrame(
    {
        "n = 5": coverage(five, rn.lm(x=five, y=tiny[0]).refit(tiny)),
        f"n = {n}": coverage(x, worlds),
    },
    index=["Slope", "Mean at 72 inches", "New child at 72 inches", "Slope, with 1.96 for t"],
)
assert (abs(caught.iloc[:3] - 0.95) < 0.012).all().all()
assert caught.iloc[3, 0] < 0.88 and abs(caught.iloc[3, 1] - 0.95) < 0.012
caught

# %% bikes
bike = rn.lm("rentals ~ temperature", rn.data.load("bike_daily"))
left = bike.residuals.to_numpy()
lag_one = np.corrcoef(left[1:], left[:-1])[0, 1]
drift = np.random.default_rng(3).normal(0, bike.sigma, (replicates, len(left)))
for day in range(1, len(left)):
    drift[:, day] = lag_one * drift[:, day - 1] + np.sqrt(1 - lag_one**2) * drift[:, day]
bike_limits = bike.refit(bike.fitted.to_numpy() + drift).confint("temperature")
bike_slope = bike.coef["temperature"]
bike_coverage = ((bike_limits.lower < bike_slope) & (bike_slope < bike_limits.upper)).mean()
assert (left[:90] < 0).mean() > 0.7 and (left[243:334] > 0).mean() > 0.7
warmth = rn.data.load("bike_daily")["temperature"]
assert warmth.autocorr() > 0.5 and lag_one > 0.5 and bike_coverage < 0.8
fig, ax = plt.subplots(figsize=(4.6, 2.6))
ax.vlines(np.arange(1, len(left) + 1), 0, left, color="C0", lw=0.7)
ax.axhline(0, color="C1", lw=1)
ax.set(xlabel="Day of the year", ylabel="Residual")

# %% exercises
pencil_s = np.sqrt(40 / 10)
pencil_se = pencil_s / np.sqrt(25)
pencil_t, pencil_star = 0.8 / pencil_se, stdtrit(10, 0.975)
pencil_limits = 0.8 + np.array([-1, 1]) * pencil_star * pencil_se
assert pencil_limits[0] < 0 and pencil_limits[1] > 2 * 0.8
even, split = np.linspace(64, 73, 10), np.repeat([64, 73], 5)
even_sxx, split_sxx = 10 * even.var(), 10 * split.var()
inside = np.diff(ndtr((mean_limits - mean_limits.mean()) / sigma)).item()
exam_ssr = 0.55 * 200
exam_sse = 200 - exam_ssr
exam_mse = exam_sse / 18
exam_f, exam_star = exam_ssr / exam_mse, fdtri(1, 18, 0.95)
exam_t = -np.sqrt(exam_f)
assert exam_f > exam_star


def t_from_r(r, size):
    return r * np.sqrt((size - 2) / (1 - r**2))


r_sizes = np.array([20, 100])
r_ts, r_stars = t_from_r(0.3, r_sizes), stdtrit(r_sizes - 2, 0.975)
assert np.isclose(t_from_r(np.corrcoef(x, y)[0, 1], n), t_value)
assert r_ts[0] < r_stars[0] and r_ts[1] > r_stars[1]

parent_mean, intercept_se = x.mean(), fit.se.iloc[0]
coef_correlation = -parent_mean * se / intercept_se
assert abs(worlds.coef.corr().iloc[0, 1] - coef_correlation) < 1e-4

four_half = quiz_star * np.sqrt(quiz_mse * (1 / 4 + quiz_h))
quizzes = quiz.refit(quiz.simulate(replicates, seed=4))
four_new = rng.normal(quiz_guess, quiz.sigma, (replicates, 4)).mean(axis=1)
four_off = abs(four_new - quizzes.coef.to_numpy() @ [1, 4])
assert abs((four_off < four_half * quizzes.sigma / quiz.sigma).mean() - 0.95) < 0.012

# %% cement
cement = rn.data.load("cement")
heat = rn.lm("heat ~ x3", cement)
print(heat.summary())

# %% twice
doubled = galton.loc[galton.index.repeat(2)]
twice = rn.lm("child ~ parent", doubled)
twice_se = twice.se["parent"]
print(f"{twice.coef['parent']:.4f}")
print(f"se = {twice_se:.4f}")

# %% births
births = rn.data.load("birthwt")
birth = rn.lm("bwt ~ lwt", births)
print(birth.confint().round(2))
print(f"R2 = {birth.r2:.3f}")
babies = birth.predict(
    {"lwt": [100, 180]},
    interval="prediction",
)
print(babies.round())

# %% analysis-claims
heat_n, heat_sse, heat_r = heat.nobs, heat.rss, -np.sqrt(heat.r2)
heat_slope, heat_se, heat_p = heat.coef["x3"], heat.se["x3"], heat.pvalues["x3"]
heat_star, heat_limits = stdtrit(heat_n - 2, 0.975), heat.confint().loc["x3"].to_numpy()
assert heat_slope < 0 < heat_limits[1] and heat_p / 2 < 0.05 < heat_p
assert np.isclose(twice_se / se, np.sqrt((n - 2) / (2 * n - 2)))
birth_slope, birth_r2 = birth.coef["lwt"], birth.r2
birth_limits, low_share = birth.confint().loc["lwt"].to_numpy(), (births["bwt"] < 2500).mean()
assert birth_limits[0] > 0 and births["lwt"].min() < 100 and births["lwt"].max() > 180
assert (babies["upper"] - babies["lower"]).between(2800, 3000).all()
assert babies["lower"].max() < 2000 and babies["upper"].min() > 4000
