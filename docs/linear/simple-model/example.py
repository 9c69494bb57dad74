# %% scatter
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import ndtr

import regnotes as rn

families = rn.data.load("galton")
x, y = families["parent"].to_numpy(), families["child"].to_numpy()
n, x_mean, y_mean = len(x), x.mean(), y.mean()
father, mother = 75, 64
couple = (father + 1.08 * mother) / 2
assert round(couple) == 72 and couple < x.max()
PARENT, CHILD = "Parents' height (inches)", "Child's height (inches)"
shake_x, shake_y = np.random.default_rng(0).uniform(-0.4, 0.4, (2, n))
fig, ax = plt.subplots(figsize=(4.6, 3.5))
ax.scatter(x + shake_x, y + shake_y, s=9, alpha=0.5)
ax.plot([62, 75], [62, 75], "--", color="C7", lw=1.2)
ax.text(74.3, 74.8, "As tall as the parents", ha="right")
ax.set(xlabel=PARENT, ylabel=CHILD, ylim=(61, 76))

# %% slices
groups = families.groupby("parent")["child"].agg(["size", "mean", "std"])
shown = groups.loc[[70.5, 68.5, 66.5]]
slice_means, slice_sds = shown["mean"].to_numpy(), shown["std"].to_numpy()
fig, axes = plt.subplots(3, sharex=True, sharey=True, figsize=(4.6, 3.8))
for ax, (height, group) in zip(axes, shown.iterrows(), strict=True):
    ax.hist(y[x == height], np.arange(60.75, 75), density=True, alpha=0.55, rwidth=0.92)
    ax.axvline(group["mean"], color="C1")
    ax.set(yticks=[], title=f"Parents {height} in, {group['size']:.0f} children")
    ax.spines["left"].set_visible(False)
axes[-1].set(xlabel=CHILD)
assert (np.diff(slice_means) < 0).all() and abs(slice_sds - 2).max() < 0.3


# %% bells
def bell(z):
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


model = rn.lm("child ~ parent", families)
intercept, slope = model.coef
sigma = model.sigma
z = np.linspace(-3, 3, 61)
stretch = 9  # inches of width for each unit of density
x_range, y_range = (63, 77), (56, 81)
fig, ax = plt.subplots()
ax.scatter(x + shake_x, y + shake_y, s=7, color="C7", alpha=0.3)
ax.plot([64, 73], intercept + slope * np.array([64, 73]), color="C1")
for height in (65, 68, 71):
    centre = intercept + slope * height
    edge = height + stretch * bell(z) / sigma
    ax.fill_betweenx(centre + sigma * z, height, edge, color="C0", alpha=0.3, lw=0)
    ax.plot(edge, centre + sigma * z, color="C0", lw=1.3)
    ax.plot(height, centre, "o", color="C1", ms=7)
ax.set(xlim=x_range, ylim=y_range, xlabel=PARENT, ylabel=CHILD, yticks=range(60, 81, 5))

# %% bells-live
import altair as alt

blue, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
sliders = [
    alt.param("at", 68, alt.binding_range(min=64, max=73, step=0.5, name="Parents' height")),
    alt.param(
        "spread", round(sigma, 1), alt.binding_range(min=1, max=3, step=0.1, name="Spread σ")
    ),
]
across = alt.X("x:Q", title=PARENT).scale(domain=x_range, nice=False)
up = alt.Y("y:Q", title=CHILD).scale(domain=y_range, nice=False)
middle = f"({intercept} + {slope} * at)"
cloud = alt.Chart(pd.DataFrame({"x": x + shake_x, "y": y + shake_y}).round(2))
curve = alt.Chart(pd.DataFrame({"z": z, "bell": bell(z)}).round(4)).transform_calculate(
    x=f"at + {stretch} * datum.bell / spread", y=f"{middle} + spread * datum.z", base="at"
)
dot = alt.Chart(pd.DataFrame({"one": [1]})).transform_calculate(x="at", y=middle)
alt.layer(
    cloud.mark_circle(size=9, color="gray", opacity=0.3).encode(across, up),
    curve.mark_area(orient="horizontal", color=blue, opacity=0.45, clip=True).encode(
        across, up, x2="base:Q"
    ),
    alt.Chart(pd.DataFrame({"x": [64, 73], "y": [intercept + slope * 64, intercept + slope * 73]}))
    .mark_line(color=warm)
    .encode(across, up),
    dot.mark_circle(size=70, color=warm, opacity=1).encode(across, up),
    dot.transform_calculate(label='\'Mean\' + " = " + format(datum.y, ".1f")')
    .mark_text(align="left", x=8, y=6, fontSize=13)
    .encode(text="label:N"),
).add_params(*sliders).properties(width=275, height=175)

# %% data
import numpy as np

import regnotes as rn

galton = rn.data.load("galton")
print(galton.head(3))

# %% fit
fit = rn.lm("child ~ parent", galton)
b0, b1 = fit.coef
s = fit.sigma
print(f"{b0 = :.2f}, {b1 = :.3f}")
print(f"{s = :.2f}")

# %% by-hand tags=["run"]
rng = np.random.default_rng(1)
parents = 72
errors = rng.normal(0, s, size=100_000)
children = b0 + b1 * parents + errors
print(children[:5].round(1))
print(f"mean = {children.mean():.1f}")
print(f"sd   = {children.std():.1f}")

# %% predict
guess = fit.predict({"parent": [72]})
print(f"{guess.item():.1f}")

# %% claims
estimates, tall_mean = fit.coef, guess.item()
assert np.isclose(tall_mean, b0 + b1 * 72)
assert round(children.mean(), 1) == round(tall_mean, 1) and abs(children.std() - s) < 0.02
assert y_mean < tall_mean < 72 and 0 < b1 < 1
short_mean = b0 + b1 * 64
assert 64 < short_mean < y_mean
back_slope = rn.lm("parent ~ child", galton).coef["child"]
assert 0 < back_slope < 1
assert np.ptp(b0 + b1 * x) < np.ptp(x)

# %% twins
# Recorded as the real heights were: to the inch, with the two ends gathered in.
invented = np.clip(np.round(fit.simulate(1, seed=3)[0] - 0.2) + 0.2, y.min(), y.max())
fig, axes = plt.subplots(1, 2, sharex=True, sharey=True, figsize=(4.6, 2.9))
for ax, heights in zip(axes, (invented, y), strict=True):
    ax.scatter(x + shake_x, heights + shake_y, s=6, alpha=0.5)
    ax.set(xticks=[64, 68, 72])
axes[0].set(ylabel=CHILD)
fig.supxlabel(PARENT, fontsize=11)

# %% students
hours, scores = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
quiz = rn.lm(x=hours, y=scores)
quiz_coef, quiz_fitted = quiz.coef.to_numpy(), quiz.fitted.to_numpy()
true_means = 4 + 2 * hours
quiz_errors, quiz_residuals = scores - true_means, scores - quiz_fitted
quiz_error_sum = quiz_errors.sum()
assert quiz_error_sum != 0 and np.isclose(quiz_residuals.sum(), 0)
fig, ax = plt.subplots()
ax.plot(hours, true_means, "--", color="C7", label="True line")
ax.plot(hours, quiz_fitted, color="C1", label="Fitted line")
ax.scatter(hours, scores, s=40, zorder=3)
for at, start, colour in ((3.93, true_means[3], "C7"), (4.07, quiz_fitted[3], "C1")):
    arrow = {"arrowstyle": "->", "color": colour, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (at, scores[3]), (at, start), arrowprops=arrow)
ax.text(3.87, 16, r"$\epsilon_4$", ha="right")
ax.text(4.13, 16, "$e_4$")
ax.legend(loc="upper left")
ax.set(xlabel="Hours of study", ylabel="Quiz score", xticks=hours, yticks=range(0, 21, 5))

# %% pencil
pd.DataFrame(
    {"$x_i$": hours, "$y_i$": scores, "Error term": quiz_errors, "Residual": quiz_residuals}
)

# %% regression
ends = np.array([63.5, 73.5])
fig, ax = plt.subplots(figsize=(4.6, 3.6))
ax.plot(ends, ends, "--", color="C7", lw=1.2)
ax.plot(ends, b0 + b1 * ends, color="C1")
ax.scatter(groups.index, groups["mean"], s=10 + groups["size"] * 0.6, zorder=3)
ax.text(71.6, 72.2, "As tall as the parents", ha="right")
ax.text(70.8, 68.7, "Regression line", color="C1")
ax.set(xlabel=PARENT, ylabel="Children's mean height (inches)")
top_two = groups["size"].iloc[-2:].sum()
assert (groups["mean"] > b0 + b1 * groups.index).iloc[-2:].all()
bend = rn.lm("child ~ parent + I(parent^2)", galton)
assert bend.coef.iloc[2] > 0 and bend.pvalues.iloc[2] < 0.05
x_sd, y_sd = x.std(ddof=1), y.std(ddof=1)
parents_z, child_z = (72 - x_mean) / x_sd, (tall_mean - y_mean) / y_sd
assert 0 < child_z < parents_z

# %% exercises
made_mean, made_sd = 24 + 0.65 * 70, 2
made_range = [made_mean - 1.96 * made_sd, made_mean + 1.96 * made_sd]
outgrow = ndtr((tall_mean - 72) / s)
centimetres = rn.lm("child ~ parent", 2.54 * galton)
cm_coef, cm_s = centimetres.coef.to_numpy(), centimetres.sigma
assert np.allclose([*cm_coef, cm_s], [2.54 * b0, b1, 2.54 * s])

gap_x, gap_y = np.array([2, 8]), np.array([13, 30])
gap_true, gap_fitted = 10 + 2 * gap_x, 7 + 2.5 * gap_x
gap_errors, gap_residuals = gap_y - gap_true, gap_y - gap_fitted
gap_crossing = (10 - 7) / (2.5 - 2)
assert gap_errors[0] < 0 < gap_residuals[0] and 10 + 2 * gap_crossing == 7 + 2.5 * gap_crossing

sons_mean, sons_sd = 0.65 * (70 - 66), 2 * np.sqrt(2)
sons_chance = ndtr(-sons_mean / sons_sd)
sons = np.random.default_rng(2).normal(24 + 0.65 * np.array([70, 66]), 2, (100_000, 2))
assert abs((sons[:, 0] < sons[:, 1]).mean() - sons_chance) < 0.005

settled, lineage = 2**2 / (1 - 0.65**2), np.full(20_000, 68.0)
for luck in np.random.default_rng(3).normal(0, 2, (15, len(lineage))):
    lineage = 24 + 0.65 * lineage + luck
assert abs(lineage.var() / settled - 1) < 0.03

# %% births
births = rn.data.load("birthwt")
birth = rn.lm("bwt ~ lwt", births)
print(birth.coef.round(2))
print(f"s = {birth.sigma:.1f}")

# %% penguins
birds = rn.data.load("penguins")
birds = birds.dropna(subset="body_mass")
form = "body_mass ~ flipper_length"
bird = rn.lm(form, birds)
print(bird.coef.round(1))
print(f"s = {bird.sigma:.1f}")
band = birds["flipper_length"] // 10 * 10
cut = bird.residuals.groupby(band)
cut = cut.agg(["size", "mean", "std"])
print(cut.round())

# %% states
roads = rn.data.load("traffic")
roads = roads.set_index(["state", "year"])
rate = roads["deaths"] / roads["population"]
rate = 1e5 * rate.unstack()[[1982, 1988]]
z_rate = (rate - rate.mean()) / rate.std()
both = np.hstack([rate, z_rate])
first, last = np.argsort(both[:, :2].T)
picks = first[-10:], first[:10], last[-10:]
state_rows = both[np.array(picks)].mean(1)
print(state_rows.round(2))

# %% analysis-claims
birth_coef, birth_s = birth.coef.to_numpy(), birth.sigma
birth_mean, lwt_range = birth_coef @ [1, 120], [births["lwt"].min(), births["lwt"].max()]
bird_coef, bird_s, shortest = bird.coef.to_numpy(), bird.sigma, birds["flipper_length"].min()
large = cut[cut["size"] > 30]
assert len(birds) == 342 and bird_coef[0] < 0 and list(large.index) == list(cut.index[1:-1])
assert len(large) == 5 and large["std"].max() < 1.2 * large["std"].min()
assert list(np.sign(cut["mean"])) == [1, 1, -1, -1, -1, 1, 1]
assert abs(large["mean"]).max() < 0.4 * bird_s
assert state_rows[0, 0] > state_rows[0, 1] and state_rows[1, 0] < state_rows[1, 1]
assert list(abs(state_rows[:, 2:]).argmax(axis=1)) == [0, 0, 1] and np.ptp(state_rows[1, 2:]) < 0.1
assert np.ptp(rate.mean()) < 0.3 and rate[1988].std() < rate[1982].std()
