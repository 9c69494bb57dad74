# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

engel = rn.data.load("engel")
x = engel["income"].to_numpy()
y = engel["foodexp"].to_numpy()
model = "foodexp ~ income"
ols = rn.lm(model, engel)
print(ols.coef.round(3))

# %% fan
import pandas as pd

n, ols_coef, ols_se = len(x), ols.coef.to_numpy(), ols.se.to_numpy()
quarters = pd.qcut(x, 4, labels=False)
spread = np.sqrt((ols.residuals**2).groupby(quarters).mean()).to_numpy()
assert spread[3] > 3 * spread[0]
fig, ax = plt.subplots()
ax.axhline(0, color="C1")
ax.scatter(x, ols.residuals, s=14, alpha=0.6)
ax.set(xlabel="Income (francs)", ylabel="Residual")

# %% five
hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
sizes = np.array([2, 1, 3, 3, 1])
total, sum_wx, sum_wy = sizes.sum(), sizes @ hours, sizes @ score
hours_w, score_w = sum_wx / total, sum_wy / total
dx, dy = hours - hours_w, score - score_w
xx, xy = sizes * dx**2, sizes * dx * dy
five_sxx, five_sxy = xx.sum(), xy.sum()
five_slope = five_sxy / five_sxx
five_intercept = score_w - five_slope * hours_w
five_e = score - five_intercept - five_slope * hours
ee = sizes * five_e**2
five_sse = ee.sum()
five_s2 = five_sse / (len(hours) - 2)
five_se = np.sqrt(five_s2 / five_sxx)
counted_s2 = five_sse / (total - 2)
counted_se = np.sqrt(counted_s2 / five_sxx)

five_fit, five_plain = rn.lm(x=hours, y=score, weights=sizes), rn.lm(x=hours, y=score)
five_plain_coef = five_plain.coef.to_numpy()
assert np.allclose([*five_fit.coef, five_fit.se["x"]], [five_intercept, five_slope, five_se])
assert np.isclose(rn.lm(x=hours.repeat(sizes), y=score.repeat(sizes)).se["x"], counted_se)
moved = abs(five_e) - abs(five_plain.residuals.to_numpy())
assert moved[3] < 0 < moved[4] and five_slope > five_plain_coef[1] and sizes @ five_e == 0
pd.DataFrame(
    {"$y_i$": score, "$w_i$": sizes, r"$x_i - \bar x_w$": dx, r"$y_i - \bar y_w$": dy},
    index=pd.Index(hours, name="$x_i$"),
)

# %% power
income_range, food_range, start = (0, 5200), (0, 3000), 1.0


def fit_with(power):
    """The line, and its weighted residuals in units of their own spread."""
    fit = rn.lm(model, engel, weights=x**-power)
    return fit.coef.to_numpy(), fit.residuals.to_numpy() * x ** (-power / 2) / fit.sigma


line, scaled = fit_with(start)
fig, (top, bottom) = plt.subplots(2, figsize=(4.6, 5.2), height_ratios=[1.25, 1])
top.scatter(x, y, s=18 * (x / 800) ** -start, alpha=0.5)
top.axline((0, ols_coef[0]), slope=ols_coef[1], color="C7", ls="--", lw=1.2)
top.axline((0, line[0]), slope=line[1], color="C1")
top.text(3500, 1450, "Unweighted", color="C7")
top.set(xlim=income_range, ylim=food_range, ylabel="Food spending (francs)")
bottom.axhline(0, color="C1")
bottom.scatter(x, scaled, s=12, alpha=0.5)
bottom.set(xlim=income_range, ylim=(-7, 7), xlabel="Income (francs)", ylabel="Weighted residual")

# %% power-live
import altair as alt

powers = np.arange(0, 3.1, 0.25)
lines = pd.DataFrame(
    [
        {"at": at, "b0": fit.coef.iloc[0], "b1": fit.coef.iloc[1], "s": fit.sigma}
        for at in powers
        for fit in [rn.lm(model, engel, weights=x**-at)]
    ]
)
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
slider = alt.param("power", start, alt.binding_range(min=0, max=3, step=0.25, name="Power"))
across = alt.X("x:Q", title="Income (francs)").scale(domain=income_range, nice=False)
up = alt.Y("y:Q", title="Food spending (francs)").scale(domain=food_range)
left_over = alt.Y("e:Q", title="Weighted residual").scale(domain=(-7, 7), nice=False)
chosen = alt.LookupData(lines, "at", ["b0", "b1", "s"])
homes, ends = (
    alt.Chart(frame).transform_calculate(at="power").transform_lookup("at", chosen)
    for frame in (pd.DataFrame({"x": x, "y": y}), pd.DataFrame({"x": income_range}))
)
upper = alt.layer(
    homes.transform_calculate(area="22 * pow(datum.x / 800, -power)")
    .mark_circle(opacity=0.5)
    .encode(across, up, alt.Size("area:Q").scale(None)),
    ends.transform_calculate(y=f"{ols_coef[0]} + {ols_coef[1]} * datum.x")
    .mark_line(color="gray", strokeDash=[5, 3], strokeWidth=1.2)
    .encode(across, up),
    ends.transform_calculate(y="datum.b0 + datum.b1 * datum.x")
    .mark_line(color=warm, clip=True)
    .encode(across, up),
    alt.Chart(lines)
    .transform_filter("datum.at == power")
    .transform_calculate(label='\'Slope\' + " " + format(datum.b1, ".3f")')
    .mark_text(align="left", x=8, y=6, fontSize=13)
    .encode(text="label:N"),
).properties(width=275, height=150)
lower = alt.layer(
    ends.transform_calculate(e="0").mark_line(color=warm).encode(across, left_over),
    homes.transform_calculate(
        e="(datum.y - datum.b0 - datum.b1 * datum.x) * pow(datum.x, -power / 2) / datum.s"
    )
    .mark_circle(size=16, opacity=0.5, clip=True)
    .encode(across, left_over),
).properties(width=275, height=115)
alt.vconcat(upper, lower).add_params(slider)

# %% from-scratch tags=["run"]
w = 1 / x**2
x_w = (w * x).sum() / w.sum()
y_w = (w * y).sum() / w.sum()
sxx = (w * (x - x_w) ** 2).sum()
sxy = (w * (x - x_w) * (y - y_w)).sum()
slope = sxy / sxx
intercept = y_w - slope * x_w
e = y - intercept - slope * x
s2 = (w * e**2).sum() / (len(x) - 2)
print(f"{intercept = :.3f}")
print(f"{slope = :.3f}")
print(f"se = {np.sqrt(s2 / sxx):.3f}")

# %% fit
wls = rn.lm(model, engel, weights=w)
table = wls.tidy()[["estimate", "se"]]
print(table.round(3))

# %% claims
wls_coef, wls_se, wls_sigma = wls.coef.to_numpy(), wls.se.to_numpy(), wls.sigma
assert np.allclose([*wls_coef, wls_se[1]], [intercept, slope, np.sqrt(s2 / sxx)])
assert wls_se[1] > ols_se[1] and wls_coef[1] > ols_coef[1]
levelled = np.sqrt(pd.Series(fit_with(2.0)[1] ** 2).groupby(quarters).mean())
assert levelled.max() < 1.6 * levelled.min()

# %% slopes
from scipy import special

replicates = 10000
simulated = wls.simulate(replicates, seed=1)
plain, weighted = ols.refit(simulated), wls.refit(simulated)
plain_slopes, weighted_slopes = plain.coef["income"], weighted.coef["income"]
plain_sd, weighted_sd = plain_slopes.std(), weighted_slopes.std()
assert 1.8 < plain_sd / weighted_sd < 2.4
curved = rn.lm("foodexp ~ income + I(income^2)", engel, weights=w)
curve_p = curved.pvalues.iloc[2]
assert curve_p < 0.001 and curved.coef.iloc[2] < 0
assert max(abs(plain_slopes.mean() - slope), abs(weighted_slopes.mean() - slope)) < 0.003

fig, ax = plt.subplots(figsize=(4.6, 2.8))
bins = np.linspace(slope - 0.11, slope + 0.11, 61)
ax.hist(plain_slopes, bins, color="C7", alpha=0.5)
heights, *_ = ax.hist(weighted_slopes, bins, color="C1", histtype="step", lw=1.6)
ax.axvline(slope, color="black", lw=0.8, ls=":")
ax.text(slope + 0.018, 0.8 * heights.max(), "Weighted", color="C1")
ax.text(slope + 0.048, 0.2 * heights.max(), "Unweighted", color="C7")
ax.set(xlabel="Estimated slope", yticks=[])
ax.spines["left"].set_visible(False)

# %% robust
robust = rn.lm(model, engel, vcov="HC3")
print(f"usual  {ols.se['income']:.4f}")
print(f"robust {robust.se['income']:.4f}")

# %% coverage
hc3 = robust.se.to_numpy()
c = (x - x.mean()) / ((x - x.mean()) ** 2).sum()
h = 1 / n + c * (x - x.mean())
residuals = np.vstack([ols.residuals, simulated - plain.coef.to_numpy() @ [np.ones(n), x]])
observed_hc3, *plain_hc3 = np.sqrt(((c * residuals / (1 - h)) ** 2).sum(axis=1))
assert np.isclose(observed_hc3, hc3[1]) and hc3[1] > 4 * ols_se[1]
richest_part = ((c * residuals[0] / (1 - h))[x.argmax()] / observed_hc3) ** 2
assert richest_part > 0.8
reach = special.stdtrit(n - 2, 0.975)
recipes = {
    "OLS, usual": (plain_slopes, plain.se["income"]),
    "OLS, robust": (plain_slopes, np.array(plain_hc3)),
    "WLS": (weighted_slopes, weighted.se["income"]),
}
covered = [(abs(b - slope) < reach * se).mean() for b, se in recipes.values()]
wls_hc3 = rn.lm(model, engel, weights=w, vcov="HC3").se["income"]
assert abs(wls_hc3 / wls_se[1] - 1) < 0.15
assert 0.5 < covered[0] < 0.6 and 0.85 < covered[1] < 0.94 and abs(covered[2] - 0.95) < 0.01
pd.DataFrame(
    {
        "True SD": [b.std() for b, _ in recipes.values()],
        "Mean SE": [se.mean() for _, se in recipes.values()],
        "Coverage": covered,
    },
    index=list(recipes),
)

# %% survey
rng = np.random.default_rng(1)
surveys, households, reluctance = 500, 200, 4
inverse_chance = np.where(y / x > np.median(y / x), reluctance, 1)
chance = 1 / inverse_chance / (1 / inverse_chance).sum()
schemes = {"No weights": np.ones(n), "Precision weights": w, "Sampling weights": inverse_chance}
samples = rng.choice(n, (surveys, households), p=chance)
answers = np.array(
    [
        [rn.lm(x=x[s] - 1000, y=y[s], weights=weights[s]).coef.iloc[0] for s in samples]
        for weights in schemes.values()
    ]
)
census = ols_coef @ [1, 1000]
survey_bias = answers.mean(axis=1) - census
assert survey_bias[:2].max() < -25 and abs(survey_bias[2]) < 4
assert answers[2].std() > answers[0].std()

fig, ax = plt.subplots(figsize=(4.6, 3))
for row, (name, answer) in enumerate(zip(schemes, answers, strict=True)):
    ax.scatter(answer, rng.uniform(-0.16, 0.16, surveys) - row, s=6, alpha=0.4, color="C0")
    ax.text(answers.min(), 0.27 - row, name)
ax.axvline(census, color="C1")
ax.text(census + 2, 0.4, "Population", color="C1")
ax.set(xlabel="Fitted food spending at an income of 1,000", yticks=[], ylim=(-2.35, 0.65))
ax.spines["left"].set_visible(False)

# %% three
k = np.ceil(2000 / x).astype(int)
once = rn.lm(model, engel, weights=k)
copies = engel.loc[engel.index.repeat(k)]
many = rn.lm(model, copies)
sampled = rn.lm(
    model,
    engel,
    weights=k,
    vcov="HC3",
)
fits = once, many, sampled
three_se = [f.se["income"] for f in fits]
print(f"{once.coef['income']:.4f}")
print(f"{many.coef['income']:.4f}")
print(np.round(three_se, 4))

# %% exercises
n_copies = len(copies)
assert np.allclose(once.coef, many.coef) and three_se[1] < three_se[0] < three_se[2]
assert np.isclose(three_se[1] / three_se[0], np.sqrt((n - 2) / (n_copies - 2)))

readings, reading_variances = np.array([10, 15]), np.array([1, 4])
pooled = np.average(readings, weights=1 / reading_variances)
pooled_variance = 1 / (1 / reading_variances).sum()
plain_mean, plain_variance = readings.mean(), reading_variances.sum() / 4
assert pooled_variance < 1 < plain_variance

hundredfold = rn.lm(model, engel, weights=100 * w)
assert np.allclose(hundredfold.se, wls_se) and np.isclose(hundredfold.sigma, 10 * wls_sigma)

shares_coef = rn.lm(x=1 / x, y=y / x).coef.to_numpy()
assert np.allclose(shares_coef[::-1], wls_coef) and intercept > 0
share_at = slope + intercept / np.array([500, 2000])


blank_slope, blank_s2 = 120 / 80, 200 / (12 - 2)
blank_intercept, blank_se = 25 - blank_slope * 4, np.sqrt(blank_s2 / 80)

rates = [rn.lm("foodexp ~ 0 + income", engel, weights=x**-p).coef["income"] for p in (1, 2)]
assert np.allclose(rates, [y.sum() / x.sum(), (y / x).mean()])

precisions, any_shares = 1 / reading_variances, np.array([0.3, 0.7])
excess = ((any_shares - precisions / precisions.sum()) ** 2 / precisions).sum()
assert np.isclose(any_shares**2 @ reading_variances, pooled_variance + excess)

# %% group-means
galton = rn.data.load("galton")
by = galton.groupby("parent")["child"]
means = by.mean().reset_index()
m = by.size().to_numpy()
form = "child ~ parent"
trio = [
    rn.lm(form, galton),
    rn.lm(form, means),
    rn.lm(form, means, weights=m),
]
for f in trio:
    b, se = f.coef["parent"], f.se["parent"]
    print(f"{b:.4f} {se:.4f}")

# %% two-step
log_e2 = np.log(ols.residuals**2)
first = rn.lm(x=np.log(x), y=log_e2)
spread_power = first.coef.iloc[1]
guessed = 1 / x**spread_power
second = rn.lm(model, engel, weights=guessed)
two_step_slope = second.coef["income"]
print(f"{spread_power:.2f}")
print(f"{two_step_slope:.3f}")

# %% states
roads = rn.data.load("traffic")
roads = roads[roads["year"] == 1988]
roads = roads.sort_values("population")
pop = roads["population"].to_numpy()
points = {
    "x": roads["income"] / 1000,
    "y": 1e5 * roads["deaths"] / pop,
}
state_rows = []
for v in np.ones(48), pop:
    g = rn.lm(**points, weights=v, vcov="HC3")
    r2 = v * g.residuals.to_numpy() ** 2
    rms = r2.reshape(3, 16).mean(axis=1) ** 0.5
    row = [g.coef.iloc[1], g.se.iloc[1]]
    state_rows.append([*row, *rms / g.sigma])
print(np.round(state_rows, 2))

# %% analysis-claims
group_count, group_sizes = len(m), [m.min(), m.max()]
group_slopes = [each.coef["parent"] for each in trio]
assert np.isclose(group_slopes[0], group_slopes[2]) and group_slopes[1] > group_slopes[0]
assert trio[2].residuals.iloc[-1] > 1.5 and m[-1] == m.min()
assert abs(spread_power - 2) < 0.2 and abs(two_step_slope - slope) < 0.01
assert np.argmax(state_rows[0][2:]) == 0 and np.argmax(state_rows[1][2:]) == 2
assert state_rows[0][0] < 0 and abs(state_rows[0][0] - state_rows[1][0]) < 0.05
