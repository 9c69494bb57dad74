# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

births = rn.data.load("birthwt")
low = births["low"].to_numpy()
smoke = births["smoke"].to_numpy()
print(pd.crosstab(births.smoke, births.low))

# %% births
n, n_low = len(births), low.sum()
quarters = births.groupby(pd.qcut(births["lwt"], 4), observed=True)[["lwt", "low"]].mean()
shares = quarters["low"].to_numpy()
assert shares[0] > shares[1:].max() + 0.15 and np.ptp(shares[1:]) < 0.05
jitter = np.random.default_rng(1).uniform(-0.04, 0.04, n)
fig, ax = plt.subplots()
ax.scatter(births["lwt"], low + jitter, s=14, alpha=0.5)
ax.plot(quarters["lwt"], quarters["low"], "D", color="C1", ms=7)
ax.text(182, shares[-1], "Share in each\nquarter", color="C1", va="center")
ax.set(xlabel="Mother's weight (lb)", ylabel="Low birth weight", yticks=[0, 0.5, 1])

# %% straight
line = rn.lm("low ~ lwt + smoke", births)
lowest = line.fitted.min()
print(f"{lowest:.3f}")

# %% landmarks
from scipy.special import expit, logit

chances = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])
pd.DataFrame({"Probability": chances, "Odds": chances / (1 - chances), "Logit": logit(chances)})

# %% scales
grid = np.linspace(-4, 4, 81)
panels = [("Logit", (-4, 4)), ("Odds", (0, 10)), ("Probability", (0, 1))]
fig, axes = plt.subplots(3, figsize=(4.6, 5.4), sharex=True)
for ax, (title, limits), curve in zip(axes, panels, [np.positive, np.exp, expit], strict=True):
    ax.plot(grid, curve(0.7 * grid))
    ax.plot(np.arange(-3, 4), curve(0.7 * np.arange(-3, 4)), "o", color="C1", ms=5)
    ax.set(ylabel=title, xlim=(-4, 4), ylim=limits)
ax.set(xlabel="$x$")

# %% scales-live
import altair as alt

sliders = [
    alt.param("b0", 0, alt.binding_range(min=-2, max=2, step=0.1, name="Intercept")),
    alt.param("b1", 0.7, alt.binding_range(min=-3, max=3, step=0.1, name="Slope")),
]
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
eta = "(b0 + b1 * datum.x)"
formulas = [eta, f"min(exp{eta}, 50)", f"1 / (1 + exp(-{eta}))"]
stack = []
for (title, limits), formula in zip(panels, formulas, strict=True):
    across = alt.X("x:Q", title="x" if title == "Probability" else None).scale(domain=(-4, 4))
    up = alt.Y("y:Q", title=title).scale(domain=limits).axis(tickCount=3)
    path, dots = (
        alt.Chart(pd.DataFrame({"x": at})).transform_calculate(y=formula).encode(across, up)
        for at in (grid, np.arange(-3, 4))
    )
    marks = path.mark_line(clip=True) + dots.mark_circle(color=warm, opacity=1, clip=True)
    stack.append(marks.properties(width=275, height=88))
alt.vconcat(*stack, spacing=10).add_params(*sliders)

# %% students
centred, passed = np.array([-1, 0, 1]), np.array([1, 2, 3])
failed = 4 - passed
pass_odds = passed / failed
pass_logits = np.log(pass_odds)
pass_slope = pass_logits[2] - pass_logits[1]
pass_ratio = np.exp(pass_slope)
students = rn.glm(x=centred, y=passed / 4, weights=[4, 4, 4], family="binomial")
assert np.allclose(students.coef, [pass_logits[1], pass_slope])
assert np.allclose(pass_odds[1:] / pass_odds[:-1], pass_ratio)

far_logit = pass_logits[1] + 3 * pass_slope
far_odds, far_chance = np.exp(far_logit), expit(far_logit)
far_line = np.polyval(np.polyfit(centred, passed / 4, 1), 3)
assert far_chance < 1 < far_line
pd.DataFrame(
    {"$x$": centred, "Passed": passed, "Failed": failed, "Odds": pass_odds, "Logit": pass_logits}
)

# %% by-hand tags=["run"]
risk0 = low[smoke == 0].mean()
risk1 = low[smoke == 1].mean()
odds0 = risk0 / (1 - risk0)
odds1 = risk1 / (1 - risk1)
b0 = np.log(odds0)
b1 = np.log(odds1) - b0
print(f"{risk0 = :.3f}, {risk1 = :.3f}")
print(f"{odds0 = :.3f}, {odds1 = :.3f}")
print(f"{b0 = :.3f}, {b1 = :.3f}")

# %% fit
model = "low ~ smoke"
fit = rn.glm(model, births, family="binomial")
estimates = fit.coef
print(estimates.round(3))

# %% both
model = "low ~ lwt + smoke"
both = rn.glm(model, births, family="binomial")
ratios = np.exp(both.coef)
print(ratios.round(3))

# %% claims
counts = pd.crosstab(smoke, low).to_numpy()
assert np.allclose(counts[:, 1] / counts[:, 0], [odds0, odds1])
assert np.allclose(estimates, [b0, b1]) and lowest < 0
odds_ratio, risk_ratio = odds1 / odds0, risk1 / risk0
assert 1 < risk_ratio < odds_ratio and round(odds_ratio) == 2
beta = both.coef.to_numpy()
per_ten = np.exp(10 * beta[1])
light = expit(beta[0] + 100 * beta[1] + beta[2] * np.arange(2))
heavy = expit(beta[0] + 200 * beta[1] + beta[2] * np.arange(2))
light_gap, heavy_gap = 100 * (light[1] - light[0]), 100 * (heavy[1] - heavy[0])
assert per_ten < 1 and light_gap > heavy_gap

# %% curves
weights = np.linspace(80, 250, 100)
fig, ax = plt.subplots()
ax.axhspan(-0.1, 0, color="C7", alpha=0.2, lw=0)
for group, colour in enumerate(["C0", "C1"]):
    mothers = pd.DataFrame({"lwt": weights, "smoke": group})
    ax.plot(weights, both.predict(mothers), color=colour)
    ax.plot(weights, line.predict(mothers), "--", color=colour, lw=1)
ax.text(135, 0.42, "Smokers", color="C1")
ax.text(84, 0.12, "Non-smokers", color="C0")
ax.text(86, -0.05, "Not a probability", va="center")
ax.set(xlabel="Mother's weight (lb)", ylabel="Probability", ylim=(-0.1, 0.6), xlim=(80, 250))

# %% ratios
base = np.linspace(0, 1, 101)
fig, ax = plt.subplots(figsize=(4.6, 3))
ax.axhline(odds_ratio, color="C7", ls="--")
ax.plot(base, odds_ratio / (1 - base + base * odds_ratio))
ax.plot(risk0, risk_ratio, "D", color="C1", ms=7)
ax.text(0.98, odds_ratio + 0.03, "Odds ratio", ha="right", va="bottom")
ax.text(0.68, 1.24, "Risk ratio", color="C0")
ax.text(risk0 + 0.04, risk_ratio + 0.02, "These births", color="C1")
ax.set(xlabel="Risk in the comparison group", ylabel="Ratio", xlim=(0, 1), ylim=(0.95, 2.2))

# %% exercises
starts = np.array([0.01, 0.5, 0.9])
tripled = expit(logit(starts) + np.log(3))
tripled_ratio = tripled / starts

mother_logit = beta @ [1, 120, 1]
mother_odds, mother_risk = np.exp(mother_logit), expit(mother_logit)
kilogram_ratio = np.exp(2.2 * beta[1])

# Keeping one in ten of the other births is the same as giving each a tenth of its weight.
kept = births.assign(share=np.where(low == 1, 1, 0.1))
sampled = rn.glm("low ~ smoke", kept, family="binomial", weights="share").coef.to_numpy()
sampled_risks = expit(sampled.cumsum())
sampled_risk_ratio = sampled_risks[1] / sampled_risks[0]
assert np.allclose(sampled, [b0 + np.log(10), b1]) and sampled_risk_ratio < risk_ratio

ht_counts = pd.crosstab(births["ht"], low).to_numpy()
ht_risks, ht_odds = ht_counts[:, 1] / ht_counts.sum(axis=1), ht_counts[:, 1] / ht_counts[:, 0]
ht_logits, ht_ratio = np.log(ht_odds), ht_odds[1] / ht_odds[0]
ht_slope, ht_risk_ratio = np.log(ht_ratio), ht_risks[1] / ht_risks[0]
assert np.allclose(rn.glm("low ~ ht", births, "binomial").coef, [ht_logits[0], ht_slope])
assert ht_ratio > 1.5 * ht_risk_ratio

late_ratio, late_chances = np.exp(2 * 0.7), expit(-3 + 0.7 * np.array([0, 4, 5]))
late_variances = late_chances * (1 - late_chances)

rescaled = rn.glm("low ~ I((lwt - 120) / 10) + smoke", births, "binomial")
assert np.allclose(rescaled.coef, [beta[0] + 120 * beta[1], 10 * beta[1], beta[2]])

first_risks = np.arange(1, 300) / 300
second_risks = 4 * first_risks / (1 - first_risks + 4 * first_risks)
largest_difference = (second_risks - first_risks).max()
assert np.allclose(logit(second_risks) - logit(first_risks), np.log(4))
assert np.isclose(largest_difference, (np.sqrt(4) - 1) / (np.sqrt(4) + 1))

# %% wells
wells = rn.data.load("wells")
model = "switched ~ distance + arsenic"
moves = rn.glm(model, wells, "binomial")
print(moves.coef.round(5))

# %% observed-logits
pima = rn.data.load("pima")
fifth = pd.qcut(pima["glu"], 5, labels=False)
groups = pima.groupby(fifth.to_numpy())
bands = groups[["glu", "diabetes"]].mean()
risk = bands["diabetes"]
bands["logit"] = np.log(risk / (1 - risk))
model = "diabetes ~ glu"
onset = rn.glm(model, pima, family="binomial")
on_line = onset.predict(bands, type="link")
bands["line"] = on_line
print(bands.round(2))

# %% working-mothers
women = rn.data.load("women_work")
women["works"] = women["work"] != "none"
model = "works ~ children + husband_income"
jobs = rn.glm(model, women, "binomial")
print(np.exp(jobs.coef).round(3))
children = ["absent", "present"]
pair = pd.DataFrame({"children": children})
pair["husband_income"] = 14
work_chances = jobs.predict(pair).to_numpy()
print(work_chances.round(3))

# %% answers
well_coef = moves.coef.round(5).to_numpy()
fifty_ratio, steepest_fall = np.exp(50 * well_coef[1]), -10 * well_coef[1] / 4
even_distance = -(well_coef[0] + 2 * well_coef[2]) / well_coef[1]
assert abs(moves.predict({"distance": [even_distance], "arsenic": [2]}).iloc[0] - 0.5) < 1e-3

band_logits, band_gaps = bands["logit"].to_numpy(), bands["logit"] - bands["line"]
band_gap, glucose_ratio = band_gaps.abs().max(), np.exp(10 * onset.coef["glu"])
assert (np.diff(band_logits) > 0).all() and band_gaps.min() < 0 < band_gaps.max()
assert band_gap < 0.1 * np.ptp(band_logits)

median_income, work_ratio = women["husband_income"].median(), np.exp(jobs.coef["childrenpresent"])
full_time = rn.glm(model, women.assign(works=women["work"] == "full_time"), "binomial")
full_time_ratio = np.exp(full_time.coef["childrenpresent"])
working = women[women["works"]]
part_time_shares = (working["work"] == "part_time").groupby(working["children"]).mean().to_numpy()
assert median_income == 14 and round(1 / work_ratio) == 5 and full_time_ratio < work_ratio / 2
assert part_time_shares[1] > 3 * part_time_shares[0]
