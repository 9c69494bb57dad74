# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

engel = rn.data.load("engel")
x = engel["income"].to_numpy()
y = engel["foodexp"].to_numpy()
print(engel.head(3).round(1))

# %% scatter
n, richest = len(engel), x.argmax()
others = engel.drop(index=richest)
squared = rn.lm("foodexp ~ income", engel)
squared_coef = squared.coef.to_numpy()
squared_without = rn.lm("foodexp ~ income", others).coef.to_numpy()
assert squared_without[1] > 1.1 * squared_coef[1]
axis_labels = {"xlabel": "Income (francs)", "ylabel": "Food spending (francs)"}
ends = np.array([300, 5100])

fig, ax = plt.subplots()
ax.scatter(x, y, s=14, alpha=0.5)
ax.plot(x[richest], y[richest], "o", ms=10, mfc="none", color="black")
ax.plot(ends, squared_coef[0] + squared_coef[1] * ends, color="C1")
ax.plot(ends, squared_without[0] + squared_without[1] * ends, "--", color="black", lw=1.2)
ax.text(4200, 2500, "Without the richest", ha="right")
ax.text(3500, 1550, "Everyone", color="C1")
ax.set(**axis_labels)

# %% losses
from scipy import special

u = np.linspace(-3.5, 3.5, 701)
looks = {"SSE": ("C1", "-"), "SAD": ("C2", "--"), "Huber": ("C3", "-.")}
curves = {"SSE": u**2 / 2, "SAD": abs(u), "Huber": special.huber(1.345, u)}
fig, (top, bottom) = plt.subplots(2, figsize=(4.6, 4.4), sharex=True)
for name, nudge in {"SSE": 0, "SAD": -0.35, "Huber": 0.35}.items():
    colour, dashes = looks[name]
    for panel, curve in (top, curves[name]), (bottom, np.gradient(curves[name], u)):
        panel.plot(u, curve, color=colour, ls=dashes)
        panel.text(3.6, curve[-1] + nudge, name, color=colour, va="center")
bottom.axhline(0, color="C7", lw=0.6)
top.set(ylabel="Loss")
bottom.set(xlabel="Residual $u$", ylabel="Derivative", xlim=(-3.6, 4.7), xticks=range(-3, 4))

# %% flat
four = np.array([1, 2, 5, 12])
guesses = np.arange(14)
four_sad = abs(four - guesses[:, None]).sum(axis=1)
four_least = four_sad.min()
assert list(guesses[four_sad == four_least]) == [2, 3, 4, 5]
fig, ax = plt.subplots(figsize=(4.6, 2.6))
ax.plot(guesses, four_sad, color="C2")
ax.plot([2, 5], four_sad[[2, 5]], color="C2", lw=4.5)
ax.vlines(four, 10, four_sad[four], color="C7", lw=0.8, ls=":")
ax.text(3.5, 15.8, "Medians", ha="center")
ax.set(xlabel="$m$", ylabel="SAD", xticks=four, ylim=(10, 33))

# %% pairs
from itertools import combinations

import pandas as pd

hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
score_mean, score_median = score.mean(), np.median(score)
from_mean, from_median = abs(score - score_mean), abs(score - score_median)
sad_at_mean, sad_at_median = from_mean.sum(), from_median.sum()
sse_at_mean, sse_at_median = (from_mean**2).sum(), (from_median**2).sum()
assert sad_at_median < sad_at_mean and sse_at_mean < sse_at_median


def pair_lines(heights):
    """The line through each pair of the five points, and its SAD."""
    lines = {}
    for first, second in combinations(range(5), 2):
        slope = (heights[second] - heights[first]) / (hours[second] - hours[first])
        intercept = heights[first] - slope * hours[first]
        sad = abs(heights - intercept - slope * hours).sum()
        lines[f"{first + 1}, {second + 1}"] = [intercept, slope, sad]
    return pd.DataFrame(lines, index=["Intercept", "Slope", "SAD"]).T.rename_axis("Points")


pairs = pair_lines(score)
steep, shallow = pairs.loc["1, 3"].to_numpy(), pairs.loc["1, 5"].to_numpy()
steep_residuals = score - steep[0] - steep[1] * hours
steep_sizes, rises = abs(steep_residuals), score - score[0]
assert list(pairs.index[pairs["SAD"] == pairs["SAD"].min()]) == ["1, 3", "1, 5"]
five_coef = rn.lm(x=hours, y=score).coef.to_numpy()
assert np.isclose(abs(score - five_coef[0] - five_coef[1] * hours).sum(), steep[2])

mistyped = np.where(hours == 4, 81, score)
mistyped_slope = rn.lm(x=hours, y=mistyped).coef.iloc[1]
mistyped_sad = pair_lines(mistyped)["SAD"]
assert list(pairs.index[mistyped_sad == mistyped_sad.min()]) == ["1, 3", "1, 5"]
pairs.copy()

# %% search tags=["run"]
i, j = np.nonzero(x[:, None] < x)
b1 = (y[j] - y[i]) / (x[j] - x[i])
b0 = y[i] - b1 * x[i]
e = y - b0[:, None] - b1[:, None] * x
best = np.abs(e).sum(axis=1).argmin()
print(f"{len(b1)} lines")
print(f"intercept = {b0[best]:.3f}")
print(f"slope = {b1[best]:.3f}")

# %% fit
lad = rn.rq("foodexp ~ income", engel)
print(lad.coef.round(3))

# %% claims
assert np.allclose(lad.coef, [b0[best], b1[best]])
lad_coef, lad_sad = lad.coef.to_numpy(), abs(lad.residuals).sum()
lad_without = rn.rq("foodexp ~ income", others).coef.to_numpy()
n_above, n_below = (lad.residuals > 1e-6).sum(), (lad.residuals < -1e-6).sum()
assert n - n_above - n_below == 2
assert abs(lad_without - lad_coef)[1] < abs(squared_without - squared_coef)[1] / 4

# %% huber
huber = rn.rlm("foodexp ~ income", engel)
print(huber.coef.round(3))

# %% huber-claims
huber_coef, huber_scale = huber.coef.to_numpy(), huber.scale
huber_bend, n_capped = huber.k * huber.scale, (huber.robust_weights < 1).sum()
assert squared_coef[1] < huber_coef[1] < lad_coef[1]


def normal_moments(k):
    """For a standard normal error, P(|error| <= k) and the mean of min(error², k²)."""
    inside = special.erf(k / np.sqrt(2))
    return inside, special.chdtr(3, k**2) + k**2 * (1 - inside)


uncapped, capped_square = normal_moments(huber.k)
huber_efficiency, lad_efficiency = uncapped**2 / capped_square, 2 / np.pi
barely_inside, tiny_variance = normal_moments(1e-6)
assert huber.k == 1.345 and np.isclose(barely_inside**2 / tiny_variance, lad_efficiency)

# %% outliers
few = engel.sort_values("income").iloc[:220:19]
few_x, few_y = few.to_numpy().T
n_few = len(few)
methods = {"SSE": rn.lm, "SAD": rn.rq, "Huber": rn.rlm}
scenes = [
    {"title": "Ordinary income", "income": 1400, "food": 2800, "x": (0, 1800), "y": (0, 3000)},
    {"title": "Extreme income", "income": 6000, "food": 600, "x": (0, 6500), "y": (0, 4000)},
]


def lines_with(income, food):
    points = {"x": np.append(few_x, income), "y": np.append(few_y, food)}
    return {name: method(**points).coef.to_numpy() for name, method in methods.items()}


fig, panels = plt.subplots(2, figsize=(4.6, 5.6))
for ax, scene in zip(panels, scenes, strict=True):
    for name, coef in lines_with(scene["income"], scene["food"]).items():
        ax.axline((0, coef[0]), slope=coef[1], color=looks[name][0], ls=looks[name][1], label=name)
    ax.scatter(few_x, few_y, s=20, zorder=3)
    ax.plot(scene["income"], scene["food"], "D", color="black", ms=7)
    ax.set(title=scene["title"], xlim=scene["x"], ylim=scene["y"], **axis_labels)
panels[0].legend(loc="upper left")

clean_slope = rn.lm(x=few_x, y=few_y).coef.iloc[1]
in_y, in_x = (lines_with(scene["income"], scene["food"]) for scene in scenes)
assert in_y["SSE"][1] > 2 * clean_slope
assert max(abs(in_y[name][1] / clean_slope - 1) for name in ("SAD", "Huber")) < 0.25
assert max(coef[1] for coef in in_x.values()) < clean_slope / 4
# Among these few, the real richest household does capture the LAD line.
assert np.isclose(lines_with(x[richest], y[richest])["SAD"] @ [1, x[richest]], y[richest])
assert abs(lad.residuals[richest]) > 500

# %% outliers-live
import altair as alt

palette = plt.rcParams["axes.prop_cycle"].by_key()["color"]
views, sliders = [], []
for scene, letter, side in zip(scenes, "yx", ["Upper diamond", "Lower diamond"], strict=True):
    food, highest = f"food_{letter}", scene["y"][1]
    control = alt.binding_range(min=0, max=highest, step=200, name=side)
    sliders.append(alt.param(food, scene["food"], control))
    rows = [
        {"at": at, "loss": name, "x": end, "y": coef[0] + coef[1] * end}
        for at in range(0, highest + 1, 200)
        for name, coef in lines_with(scene["income"], at).items()
        for end in scene["x"]
    ]
    across = alt.X("x:Q", title=axis_labels["xlabel"]).scale(domain=scene["x"], nice=False)
    up = alt.Y("y:Q", title=axis_labels["ylabel"]).scale(domain=scene["y"])
    key = alt.Legend(title=None, orient="none", legendX=8, legendY=0, symbolSize=500)
    views.append(
        alt.layer(
            alt.Chart(pd.DataFrame(rows))
            .transform_filter(f"datum.at == {food}")
            .mark_line(clip=True)
            .encode(
                across,
                up,
                alt.Color("loss:N", legend=key).scale(domain=list(looks), range=palette[1:4]),
                alt.StrokeDash("loss:N", legend=key).scale(
                    domain=list(looks), range=[[1, 0], [6, 3], [9, 3, 2, 3]]
                ),
            ),
            alt.Chart(pd.DataFrame({"x": few_x, "y": few_y}))
            .mark_circle(size=30, opacity=1)
            .encode(across, up),
            alt.Chart(pd.DataFrame({"x": [scene["income"]]}))
            .transform_calculate(y=food)
            .mark_point(shape="diamond", filled=True, size=130, opacity=1, color="#26282b")
            .encode(across, up),
        ).properties(width=275, height=140, title=scene["title"])
    )
alt.vconcat(*views).add_params(*sliders)

# %% quantile-fits
model = "foodexp ~ income"
low = rn.rq(model, engel, tau=0.1)
high = rn.rq(model, engel, tau=0.9)
print(low.coef.round(3))
print(high.coef.round(3))

# %% quantiles
low_coef, high_coef = low.coef.to_numpy(), high.coef.to_numpy()
low_at, high_at = (c[0] + c[1] * np.array([500, 2000]) for c in (low_coef, high_coef))
assert low_coef[1] < lad_coef[1] < high_coef[1]
assert np.allclose([(low.residuals < 0).mean(), (high.residuals > 0).mean()], 0.1, atol=0.01)
assert (high_at - low_at)[1] > 4 * (high_at - low_at)[0]
fig, ax = plt.subplots()
ax.scatter(x, y, s=14, alpha=0.5)
for tau, coef in {0.1: low_coef, 0.5: lad_coef, 0.9: high_coef}.items():
    heights = coef[0] + coef[1] * ends
    ax.plot(ends, heights, color="C2", ls="-" if tau == 0.5 else "--", lw=1.4)
    ax.text(5170, heights[1], rf"$\tau = {tau}$", va="center")
ax.set(xlim=(0, 6100), xticks=range(0, 5001, 1000), **axis_labels)

# %% exercises
typed = np.array([[3, 4, 6, 7, 10], [3, 4, 6, 7, 100]])
typed_means, typed_medians = typed.mean(axis=1), np.median(typed, axis=1)
assert typed_medians[0] == typed_medians[1]


rivals = np.array([[-1, 0, 0, 1, 6], [-3, -2, -2, 1, 3]])
costs = [rivals**2, abs(rivals), special.huber(2, rivals), np.maximum(0.9 * rivals, -0.1 * rivals)]
totals = np.sum(costs, axis=2)
assert list(totals.argmin(axis=1)) == [1, 0, 0, 1]

huber_centre = (4 + 6 + 7) / 3
assert np.allclose(np.clip(typed - huber_centre, -2, 2).sum(axis=1), 0)

by_ratio = np.argsort(score / hours)
sorted_ratios, running = (score / hours)[by_ratio], hours[by_ratio].cumsum()
origin_slope = sorted_ratios[2]
assert running[1] < running[-1] / 2 < running[2]
assert np.isclose(rn.rq("y ~ 0 + x", {"x": hours, "y": score}).coef["x"], origin_slope)

# %% laplace
laplace_b = abs(lad.residuals).mean()
log_2b = np.log(2 * laplace_b)
laplace_loglik = -len(y) * (log_2b + 1)
normal_loglik = rn.lm(model, engel).loglik
print(f"b = {laplace_b:.1f}")
print(f"{laplace_loglik:.1f}")
print(f"{normal_loglik:.1f}")

# %% lift
above = lad.residuals > 1e-6
lifted = engel.copy()
lifted.loc[above, "foodexp"] += 1000
print(rn.rq(model, lifted).coef.round(3))
print(rn.lm(model, lifted).coef.round(3))

# %% allowance
upper = rn.rq(model, engel, tau=0.75)
allowance = upper.coef @ [1, 1000]
print(f"{allowance:.0f}")

# %% stackloss
plant = rn.data.load("stackloss")
leak = "stack_loss ~ air_flow"
ways = rn.lm, rn.rq, rn.rlm
full = [way(leak, plant) for way in ways]
print(np.round([f.coef for f in full], 2))
stack_e = full[1].residuals.to_numpy()
print(stack_e[[3, 20]].round(1))

# %% stackloss-without
cut = [way(leak, plant[:20]) for way in ways]
print(np.round([f.coef for f in cut], 2))

# %% earnings
people = rn.data.load("lalonde")
people = people[people["treat"] == 0]
pay = "re78 ~ re75"
pay_lines = [
    rn.lm(pay, people).coef,
    rn.rq(pay, people).coef,
    rn.rq(pay, people, tau=0.1).coef,
]
for start, rate in pay_lines:
    print(f"{start:z5.0f} {rate:z.2f}")

# %% analysis-claims
assert np.isclose(laplace_loglik, lad.loglik) and laplace_loglik > normal_loglik
assert np.allclose(rn.rq(model, lifted).coef, lad_coef)
lifted_coef = rn.lm(model, lifted).coef.to_numpy()
allowance_tau, median_allowance = 3 / (3 + 1), lad_coef @ [1, 1000]
assert allowance > median_allowance

stack_rest = abs(np.delete(stack_e, [3, 20])).max()
stack_flow, stack_mean = plant["air_flow"].iloc[20], plant["air_flow"].mean()
stack_changes = [a.coef.iloc[1] - b.coef.iloc[1] for a, b in zip(cut, full, strict=True)]
assert stack_e[3] > stack_rest and stack_e[20] < -stack_rest and stack_flow > stack_mean
assert abs(plant["air_flow"][3] - stack_mean) < 2 and stack_e[plant["air_flow"] > 70].sum() > 9
assert stack_changes[0] > stack_changes[2] > 0 and np.isclose(stack_changes[1], 0)

pay_coef, later = np.array(pay_lines), people["re78"]
no_earnings, at_ceiling = (later == 0).mean(), (later == later.max()).sum()
idle = later[people["re75"] == 0]
assert np.allclose(pay_lines[2], 0) and (later[people["re75"] > 0] == 0).mean() > 0.1
assert (idle < idle.mean()).mean() > 0.5 and at_ceiling > 10
