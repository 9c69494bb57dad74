# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

wells = rn.data.load("wells")
wells["dist100"] = wells["distance"] / 100
formula = "switched ~ dist100 + arsenic"
formula += " + education + association"
fit = rn.glm(formula, wells, family="binomial")
print(fit.odds_ratios())

# %% shares
moved = wells["switched"] == "yes"
n, share, middle = len(wells), moved.mean(), wells["arsenic"].median()
beyond = (wells["distance"] > 200).sum()
bands = pd.qcut(wells["distance"], 6)
high = wells["arsenic"] > middle
fig, ax = plt.subplots(figsize=(4.6, 2.9))
for rows, style, name in (high, "o-", "More arsenic"), (~high, "s--", "Less arsenic"):
    groups = wells.assign(moved=moved)[rows].groupby(bands, observed=True)
    means = groups[["distance", "moved"]].mean()
    ax.plot(means["distance"], means["moved"], style, label=name)
    assert means["moved"].iloc[-1] == means["moved"].min()
ax.set(xlabel="Distance to a safe well (m)", ylabel="Share who switched", ylim=(0, 1), xlim=0)
ax.legend(loc="lower left")
estimates = fit.coef
odds_ratio = np.exp(estimates["dist100"])
ratio_limits = fit.odds_ratios().loc["dist100"].to_numpy()[1:]

# %% predict
two = pd.DataFrame({"dist100": [0.2, 1.2]})
two["arsenic"] = 1.3
two["education"] = 5
two["association"] = "no"
print(fit.predict(two, "confidence").round(3))

# %% predicted
chances = fit.predict(two).to_numpy()
drop = 100 * (chances[0] - chances[1])
relative_fall = chances[0] * (1 - drop / 100)
poisoned = fit.predict(two.assign(arsenic=7)).to_numpy()
poisoned_drop = 100 * (poisoned[0] - poisoned[1])
assert middle == 1.3 and wells["education"].median() == 5 and poisoned_drop < drop / 2
assert (wells["association"] == "no").mean() > 0.5 and wells["arsenic"].max() > 7

# %% curves
ax = rn.plots.effect(
    fit,
    "dist100",
    by="arsenic",
)
ax.set_xlabel("Distance (100 m)")
ax.set_ylabel("Probability")

# %% slopes
from scipy.special import expit

slope = estimates["dist100"]
logits = fit.predict(type="link").to_numpy()
some = np.quantile(logits, (np.arange(25) + 0.5) / 25)
shifts = np.arange(-16, 13) / 4
moved_chances = expit(logits + shifts[:, None])
averages = slope * (moved_chances * (1 - moved_chances)).mean(axis=1)
[rare_effect], [own_effect] = averages[shifts == -3], averages[shifts == 0]
rare_share = expit(logits - 3).mean()
axis = np.linspace(-5.5, 5.5, 56)
fig, ax = plt.subplots()
ax.plot(axis, expit(axis), color="C7")
ax.plot(some, expit(some), "o", color="C0", ms=5)
ax.plot(some - 3, expit(some - 3), "s", color="C1", ms=4, mfc="none")
ax.text(0.9, 0.5, f"AME = {own_effect:.3f}".replace("-", "−"), color="C0")
ax.text(-5.4, 0.25, f"AME = {rare_effect:.3f}".replace("-", "−"), color="C1")
ax.set(xlabel="Logit", ylabel="Probability", xlim=(-5.5, 5.5), ylim=(0, 1))
each = slope * fit.fitted * (1 - fit.fitted)
steepest, flattest = each.min(), each.max()
centre = expit(logits.mean())
at_means = slope * centre * (1 - centre)
members = (wells["association"] == "yes").mean()
assert abs(rare_effect) < abs(own_effect) / 3 and abs(at_means / own_effect - 1) < 0.1

# %% slopes-live
import altair as alt

slider = alt.param(
    "shift", 0, alt.binding_range(min=-4, max=3, step=0.25, name="Change in the intercept")
)
across = alt.X("x:Q", title="Logit").scale(domain=(-5.5, 5.5), nice=False)
up = alt.Y("y:Q", title="Probability").scale(domain=(0, 1))
curve = alt.Chart(pd.DataFrame({"x": axis, "y": expit(axis)})).mark_line(color="gray")
dots = (
    alt.Chart(pd.DataFrame({"eta": some}))
    .transform_calculate(x="datum.eta + shift", y="1 / (1 + exp(-datum.eta - shift))")
    .mark_circle(size=40, opacity=1)
)
readout = (
    alt.Chart(pd.DataFrame({"k": shifts, "m": averages, "r": odds_ratio}))
    .transform_filter("datum.k == shift")
    .transform_calculate(
        first='"OR = " + format(datum.r, ".2f")', second='"AME = " + format(datum.m, ".3f")'
    )
)
alt.layer(
    curve.encode(across, up),
    dots.encode(across, up),
    readout.mark_text(align="left", x=8, y=14, fontSize=13).encode(text="first:N"),
    readout.mark_text(align="left", x=8, y=32, fontSize=13).encode(text="second:N"),
).add_params(slider).properties(width=275, height=175)

# %% pencil
students = rn.glm(
    x=np.repeat([-1, 0, 1], 4), y=[1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0], family="binomial"
)
pass_slope = students.coef["x"]
mean_weight = (3 / 16 + 1 / 4 + 3 / 16) / 3
pass_effect = pass_slope * mean_weight
pass_gradient = mean_weight - pass_slope / 16
pass_information = 1 / np.diag(students.vcov())
pass_se = pass_gradient / np.sqrt(pass_information[1])
pass_limits = pass_effect + np.array([-1.96, 1.96]) * pass_se
pass_p = rn.anova(students)["pvalue"].iloc[-1]
assert np.allclose(rn.effects(students).iloc[0, :2], [pass_effect, pass_se])
assert np.allclose(pass_information, [2.5, 1.5]) and pass_limits[0] > 0 and pass_p > 0.1

# %% arrays
X = fit.design.x
beta = fit.coef.to_numpy()
V = fit.vcov().to_numpy()

# %% in-numpy tags=["run"]
j = 1  # the column of dist100
pi = 1 / (1 + np.exp(-X @ beta))
w = pi * (1 - pi)
ame = beta[j] * w.mean()
a = beta[j] * (w * (1 - 2 * pi)) @ X / len(X)
a[j] += w.mean()
ame_se = np.sqrt(a @ V @ a)
print(round(ame, 4), round(ame_se, 4))

# %% effects
print(rn.effects(fit))

# %% coverage
found = rn.effects(fit)
points = 100 * found[["estimate", "lower", "upper"]]
assert np.allclose(found.iloc[0, :2], [ame, ame_se]) and np.isclose(ame, own_effect)
assert found["lower"]["associationyes"] < 0 < found["upper"]["associationyes"]
straight = rn.lm('I(switched == "yes") ~ dist100 + arsenic + education + association', wells)
straight_slope = straight.coef["dist100"]
assert abs(straight_slope - ame) < ame_se / 2

rng = np.random.default_rng(1)
trials, results = 1000, []
for size in 40, 200, n:
    chosen = rng.choice(n, size, replace=False)
    part = X[chosen]
    same_rows = rn.glm(x=part[:, 1:], y=moved.to_numpy()[chosen], family="binomial")
    draws = same_rows.refit(rng.random((trials, size)) < pi[chosen]).coef.dropna().to_numpy()
    fitted = expit(draws @ part.T)
    weights = fitted * (1 - fitted)
    effect = draws[:, 1] * weights.mean(axis=1)
    gradients = draws[:, [1]] * ((weights * (1 - 2 * fitted)) @ part) / size
    gradients[:, 1] += weights.mean(axis=1)
    products = (part[:, :, None] * part[:, None]).reshape(size, -1)
    solved = np.linalg.solve((weights @ products).reshape(-1, 5, 5), gradients[..., None])
    errors = np.sqrt((gradients * solved[..., 0]).sum(axis=1))
    covered = np.abs(effect - beta[1] * w[chosen].mean()) < 1.96 * errors
    results.append((size, effect.std(ddof=1), errors.mean(), covered.mean()))
    assert len(draws) == trials
small_coverage = results[0][3]
assert small_coverage < 0.93 and all(abs(row[3] - 0.95) < 0.02 for row in results[1:])
assert results[0][2] < results[0][1] and abs(results[2][2] / results[2][1] - 1) < 0.06
pd.DataFrame(results, columns=["n", "SD of estimates", "Mean SE", "Coverage"])

# %% scales
with_product = fit.update("~ . + dist100:education")
crossed_coef = with_product.coef
product, product_p = crossed_coef.iloc[-1], rn.anova(fit, with_product)["pvalue"].iloc[-1]
school_ratios = np.exp(crossed_coef["dist100"] + product * np.array([0, 12]))
school_effects = [
    rn.effects(with_product, at={"education": k})["estimate"].iloc[0] for k in (0, 12)
]
assert product > 0 and product_p < 0.001 and school_effects[0] < school_effects[1] < 0
grid = two.iloc[[0] * 41].assign(dist100=np.linspace(0, 2, 41))
fig, axes = plt.subplots(2, 2, figsize=(4.6, 4.8), sharex=True, sharey="row")
panels = (
    (fit, "arsenic", (1, 7), "No product"),
    (with_product, "education", (0, 12), "With a product"),
)
for column, (model, variable, settings, title) in zip(axes.T, panels, strict=True):
    for value, style in zip(settings, ("-", "--"), strict=True):
        line = model.predict(grid.assign(**{variable: value}), type="link")
        column[0].plot(100 * grid["dist100"], line, style)
        column[1].plot(100 * grid["dist100"], expit(line), style)
    column[0].set_title(title)
    column[1].set_xlabel("Distance (m)")
axes[0, 0].text(5, -1.5, "Arsenic 1", color="C0")
axes[0, 0].text(85, 2.9, "Arsenic 7", color="C1")
axes[0, 1].text(5, -1.9, "0 years", color="C0")
axes[0, 1].text(60, 0.9, "12 years", color="C1")
axes[0, 0].set_ylabel("Logit")
axes[1, 0].set(ylabel="Probability", ylim=(0, 1))

# %% product
crossed = fit.update("~ . + dist100:education")
for years in 0, 12:
    at = {"education": years}
    table = rn.effects(crossed, at=at)
    per_100m = table["estimate"]["dist100"]
    print(years, per_100m.round(3))

# %% compare
alone = fit.update("~ dist100")
models = rn.compare(
    {"A": alone, "B": fit},
    exponentiate=True,
    omit=["(Intercept)"],
    digits=2,
    stars=False,
)
print(models)

# %% unrelated
people = 20_000
trial = pd.DataFrame({"x": np.arange(people) % 2, "z": rng.normal(size=people)})
trial["y"] = rng.random(people) < expit(trial["x"] + 2 * trial["z"] - 0.5)
pair = [rn.glm(f, trial, family="binomial") for f in ("y ~ factor(x)", "y ~ factor(x) + z")]
pair_ratios = [np.exp(model.coef.iloc[1]) for model in pair]
pair_effects = [rn.effects(model)["estimate"].iloc[0] for model in pair]
assert pair_ratios[1] > 1.3 * pair_ratios[0] and abs(np.diff(pair_effects)[0]) < 0.01
alone_effect = rn.effects(alone)["estimate"].iloc[0]
together = wells["distance"].corr(wells["arsenic"])
assert ame < alone_effect < 0 < together
assert rn.effects(alone.update("~ . + arsenic"))["estimate"].iloc[0] < alone_effect - 0.04

# %% exercises
logit_se = np.sqrt((1 / pass_information).sum())
chance_se = 3 / 16 * logit_se
direct = 3 / 4 + np.array([-1.96, 1.96]) * chance_se
through = expit(pass_slope + np.array([-1.96, 1.96]) * logit_se)
assert np.isclose(students.predict([1], se_fit=True)["se"].iloc[0], chance_se) and direct[1] > 1

pass_at_mean = pass_slope / 4

even = -estimates.to_numpy() @ [1, 0, 1.3, 5, 0] / slope
even_gradient = -np.array([1, even, 1.3, 5, 0]) / slope
even_se = np.sqrt(even_gradient @ V @ even_gradient)
there = fit.predict(two.assign(dist100=even), type="link", se_fit=True).iloc[0]
assert np.isclose(there["fit"], 0) and np.isclose(there["se"] / -slope, even_se)
even_logit_se = there["se"]

cells = expit(np.array([0, 2, 2, 4.5]))
gains = cells[[1, 3]] - cells[[0, 2]]
cell_ratios = np.exp([2, 2.5])

without, treated = (expit(np.array([-2, 0, 2]) + shift).round(3) for shift in (0, 0.8))
helped = treated - without
treatment_effect = helped.mean()
assert helped[1] > 1.5 * treatment_effect

ratio, either_side = np.exp(1.2), np.array([-1.96, 1.96])
ratio_se = ratio * 0.6
ratio_direct, ratio_through = ratio + either_side * ratio_se, np.exp(1.2 + either_side * 0.6)
assert np.isclose((np.exp(1.2 + 1e-6) - ratio) / 1e-6 * 0.6, ratio_se)
assert ratio_direct[0] < 0 and ratio_through[0] > 1

difference_se = 3 / 8 / np.sqrt(pass_information[1])
nudged = expit((students.coef.to_numpy() + 1e-6 * np.eye(2)) @ [[1, 1], [1, -1]])
assert np.allclose((nudged[:, 0] - nudged[:, 1] - 1 / 2) / 1e-6, [0, 3 / 8], atol=1e-4)
assert difference_se > np.sqrt(2) * chance_se

# %% births
births = rn.data.load("birthwt")
model = "low ~ lwt + factor(smoke)"
small = rn.glm(model, births, "binomial")
birth_effects = rn.effects(small)
print(birth_effects[["estimate", "se"]])

# %% large-change
rises = []
for more in 1, 5:
    higher = wells["arsenic"] + more
    changed = wells.assign(arsenic=higher)
    after = fit.predict(changed)
    rises.append((after - fit.fitted).mean())
print(np.round(rises, 3))

# %% age-squared
pima = rn.data.load("pima")
pima["square"] = pima["age"] ** 2
age_effects = []
for term in "I(age^2)", "square":
    model = "diabetes ~ age + " + term
    bent = rn.glm(model, pima, "binomial")
    by_age = rn.effects(bent)["estimate"]
    age_effects.append(by_age["age"])
print(np.round(age_effects, 3))

# %% any-earnings
jobs = rn.data.load("lalonde")
jobs["earns"] = jobs["re78"] > 0
model = "earns ~ factor(treat)"
crude = rn.glm(model, jobs, "binomial")
model += " + age + educ + race + married"
model += " + re74 + re75"
adjusted = rn.glm(model, jobs, "binomial")
wanted = ["estimate", "lower", "upper"]
for one in crude, adjusted:
    row = rn.effects(one)[wanted].iloc[0]
    print(row.to_numpy().round(3))

# %% answers
birth_points = 100 * birth_effects[wanted].to_numpy()
smoke_points, weight_points = birth_points[1], -10 * birth_points[0, [0, 2, 1]]
assert smoke_points[0] > 0 and weight_points[0] > 0

naive = 5 * found["estimate"]["arsenic"]
assert share + naive > 1 and rises[1] < naive

_, linear, quadratic = bent.coef
age_weights, peak_age = bent.fitted * (1 - bent.fitted), -linear / (2 * quadratic)
below_peak = (pima["age"] < peak_age).mean()
whole_slope = (linear + 2 * quadratic * pima["age"]) * age_weights
assert np.allclose(age_effects, [whole_slope.mean(), linear * age_weights.mean()])
assert quadratic < 0 < age_effects[0] and below_peak > 0.8

n_people, earning = len(jobs), jobs["earns"].mean()
earlier = jobs.groupby("treat")["re74"].mean().to_numpy()
crude_points, adjusted_points = (
    100 * rn.effects(one)[wanted].to_numpy()[0] for one in (crude, adjusted)
)
assert crude_points[0] < 0 and adjusted_points[1] < 0 < adjusted_points[0]
