# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

shuttle = rn.data.load("challenger")
x = shuttle["temperature"].to_numpy()
y = shuttle["failure"].to_numpy()
print(shuttle.head(3))

# %% flights
n_cold = int((x < 65).sum())
assert y[x < 65].all() and 0 < y[x > 65].mean() < 0.5
fig, ax = plt.subplots(figsize=(4.6, 2.3))
for outcome, marker, colour in ((0, "o", "C7"), (1, "X", "C0")):
    degrees, counts = np.unique(x[y == outcome], return_counts=True)
    stack = np.concatenate([np.arange(count) for count in counts])
    ax.plot(np.repeat(degrees, counts), outcome + 0.16 * stack, marker, color=colour, ms=7)
ax.set_yticks([0, 1], ["No failure", "Failure"])
ax.set(xlabel="Temperature (°F)", ylim=(-0.25, 1.4))

# %% bumps
model = "failure ~ temperature"
n, n_failed = len(y), int(y.sum())
width = rn.conditional_density(model, shuttle).bandwidth
grid = np.linspace(44, 90, 185)
bumps = np.exp(-(((grid[:, None] - x) / width) ** 2) / 2) / (n * width * np.sqrt(2 * np.pi))
fig, ax = plt.subplots()
ax.stackplot(grid, bumps @ y, bumps @ (1 - y), colors=["C0", "C7"], alpha=0.25)
ax.plot(grid, bumps[:, y == 1], color="C0", lw=0.6)
ax.plot(grid, bumps @ y, color="C0")
ax.plot(grid, bumps.sum(axis=1), color="C7")
ax.text(51, 0.021, "Failure", color="C0")
ax.text(70, 0.027, "No failure", ha="center")
ax.set(xlabel="Temperature (°F)", ylabel="Density", xlim=(44, 90))

# %% weights
import pandas as pd

hours, passed = np.arange(1, 6), np.array([0, 1, 0, 1, 1])
weight = np.exp(-((4 - hours) ** 2) / 2)
pass_weight, total_weight = weight @ passed, weight.sum()
pencil_smooth = pass_weight / total_weight
students = rn.conditional_density(x=hours, y=passed, at=[4], bandwidth=1)
assert np.allclose(students.probability, pencil_smooth) and pencil_smooth < 0.8
assert weight[0] < 0.02 * weight[2]
pd.DataFrame(
    {"$y_i$": passed, "$u$": 4 - hours, "Weight": weight, "Weight × $y_i$": weight * passed},
    pd.Index(hours, name="$x_i$"),
)

# %% by-hand tags=["run"]
q1, q3 = np.percentile(x, [25, 75])
spread = min(x.std(ddof=1), (q3 - q1) / 1.34)
h = 0.9 * spread * len(x) ** -0.2
at = np.array([55, 60, 65, 70, 75])
z = (at[:, None] - x) / h
w = np.exp(-(z**2) / 2)
smooth = (w @ y) / w.sum(axis=1)
print(smooth.round(2))

# %% cdplot
model = "failure ~ temperature"
curve = rn.conditional_density(
    model,
    shuttle,
    at=[55, 60, 65, 70, 75],
)
print(curve.probability.round(2))

# %% claims
cdplot_values = curve.probability
assert np.allclose(smooth, cdplot_values, atol=1e-3) and np.isclose(width, h)
assert np.ptp(cdplot_values[2:]) < 0.05

# %% bandwidth
inside = np.linspace(x.min(), x.max(), 113)
logistic = rn.glm(model, shuttle, "binomial").predict({"temperature": inside}).to_numpy()
fig, ax = plt.subplots()
rn.cdplot(model, shuttle, ax)
ax.plot(inside, logistic, "--", color="C1")
ax.text(55, 0.12, "Failure")
ax.text(72, 0.82, "No failure")
ax.text(65.5, 0.5, "Logistic", color="C1")
ax.set(xlabel="Temperature (°F)", ylabel="Probability of failure")

# %% bandwidth-live
import altair as alt

curves = pd.concat(
    pd.DataFrame({"x": inside, "h": b, "p": c.probability.round(3)})
    for b in np.arange(0.5, 10.1, 0.5)
    for c in [rn.conditional_density(model, shuttle, at=inside, bandwidth=b)]
)
across = alt.X("x:Q", title="Temperature (°F)").scale(domain=[53, 81], nice=False)
up = alt.Y("p:Q", title="Probability of failure").scale(domain=[0, 1])
chosen = alt.Chart(curves).transform_filter("datum.h == bw")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
alt.layer(
    chosen.mark_area(opacity=0.3),
    chosen.mark_line(),
    alt.Chart(pd.DataFrame({"x": inside, "p": logistic})).mark_line(color=warm, strokeDash=[6, 3]),
    alt.Chart(pd.DataFrame({"x": x, "p": y})).mark_circle(color="gray", size=36),
).encode(across, up).add_params(
    alt.param("bw", 3, alt.binding_range(min=0.5, max=10, step=0.5, name="Bandwidth"))
)

# %% pima
pima = rn.data.load("pima")
fig, axes = plt.subplots(2, figsize=(4.6, 5))
for ax, name, title in zip(axes, ("glu", "age"), ("Glucose", "Age (years)"), strict=True):
    rn.cdplot(f"diabetes ~ {name}", pima, ax)
    along = np.linspace(pima[name].min(), pima[name].max())
    line = rn.glm(f"diabetes ~ {name}", pima, "binomial")
    ax.plot(along, line.predict({name: along}), "--", color="C1")
    ax.set(xlabel=title, ylabel="Probability of onset")
n_women, n_old = len(pima), int((pima["age"] > 65).sum())
oldest = pima[pima["age"] > 65].sort_values("age")
old_ages = oldest["age"].to_numpy()
assert oldest["diabetes"].tolist() == [1, 0]
younger = pima[pima["age"] <= 65]
straight = rn.glm("diabetes ~ age", younger, "binomial")
bent = rn.glm("diabetes ~ age + I(age^2)", younger, "binomial")
age_pvalue = rn.anova(straight, bent, test="Chisq")["pvalue"].iloc[-1]
assert age_pvalue < 0.001 and bent.coef.iloc[-1] < 0

# %% two-points
from scipy import optimize, special

two_likelihoods = special.expit([1, 2, 5]) ** 2
two_intercept, two_slope = rn.glm(x=[-1, 1], y=[0, 1], family="binomial", method="firth").coef
assert np.allclose([two_intercept, two_slope], [0, np.log(3)], atol=1e-6)

# %% separated
from textwrap import fill

tumours = rn.data.load("endometrial")
grade = "hg ~ nv + pi + eh"
try:
    rn.glm(grade, tumours, "binomial")
except rn.SeparationError as error:
    refusal = str(error)
print(fill(refusal, 42))

# %% firth
firth = rn.glm(
    grade,
    tumours,
    "binomial",
    method="firth",
)
print(firth.odds_ratios().iloc[1:])

# %% climb
design, high = firth.design.x, firth.design.y
n_tumours, n_nv = len(high), int(tumours["nv"].sum())
n_high_without = int(high[design[:, 1] == 0].sum())
assert high[design[:, 1] == 1].all()
assert rn.glm("hg ~ pi + eh", tumours[tumours["nv"] == 0], "binomial").deviance > 0
firth_coef = firth.coef.to_numpy()
nv_ratio = firth.odds_ratios().loc["nv"].to_numpy()
assert nv_ratio[1] > 1 and nv_ratio[2] > 1000
nv_p, nv_wald_p = firth.pvalues["nv"], 2 * special.ndtr(-firth.statistic["nv"])
assert nv_p < 0.05 < nv_wald_p


def loss(others, nv, penalty):
    eta = design @ np.insert(others, 1, nv)
    weights = 0.25 / np.cosh(eta / 2) ** 2
    log_det = np.linalg.slogdet((design.T * weights) @ design)[1]
    return np.logaddexp(0, (1 - 2 * high) * eta).sum() - penalty * log_det


nv_grid, start = np.linspace(0, 10, 31), np.delete(firth_coef, 1)
plain, penalised = (
    np.array([-optimize.minimize(loss, start, (nv, penalty)).fun for nv in nv_grid])
    for penalty in (0, 0.5)
)
assert (np.diff(plain) > 0).all() and abs(nv_grid[penalised.argmax()] - firth_coef[1]) < 0.2
fall = -2 * (loss(start, firth_coef[1], 0.5) + penalised[0])
assert np.isclose(special.chdtrc(1, fall), nv_p, rtol=1e-3)
fig, ax = plt.subplots()
ax.plot(nv_grid, plain - plain.max())
ax.plot(nv_grid, penalised - penalised.max(), "--", color="C1")
ax.plot(firth_coef[1], 0, "o", color="C1", ms=7)
ax.text(10, -0.45, "Ordinary", color="C0", ha="right")
ax.text(6.6, -2.1, "Penalised", color="C1", ha="center")
ax.set(xlabel="Coefficient of nv", ylabel="Log-likelihood below its top")

# %% exercises
small_w = np.exp(-np.array([1, 0, 4]) / 2)
small_smooth = small_w @ [0, 1, 1] / small_w.sum()
share = y.mean()
assert np.isclose(rn.conditional_density(model, shuttle, at=[55], bandwidth=1e6).probability, share)

overall = np.array([0.3, 0.03])
clinic_chances = overall * 0.012 / (overall * 0.012 + (1 - overall) * 0.004)
assert np.allclose(special.logit(clinic_chances) - special.logit(overall), np.log(3))


def separated(formula, non_events, events):
    points = {"x": non_events + events, "y": [0] * len(non_events) + [1] * len(events)}
    try:
        rn.glm(formula, points, "binomial")
    except rn.SeparationError:
        return True
    return False


assert separated("y ~ x", [1, 2, 3], [4, 5, 6]) and separated("y ~ x", [3, 4, 5], [1, 2, 3])
assert not separated("y ~ x", [1, 2, 4], [3, 5, 6]) and not separated("y ~ x", [1, 2, 5, 6], [3, 4])
assert separated("y ~ x + I(x^2)", [1, 2, 5, 6], [3, 4])

nv_se = firth.se["nv"]
nv_wald = np.exp(firth_coef[1] + np.array([-1.96, 1.96]) * nv_se)
assert nv_wald[0] < 1

side_effect = 0.5 / 11
risks = np.arange(1, 2200) / 2200
penalised_risks = 10 * np.log(1 - risks) + np.log(10 * risks * (1 - risks)) / 2
assert np.isclose(risks[penalised_risks.argmax()], side_effect)

squared_weight = weight @ weight
student_size = total_weight**2 / squared_weight
# With every probability 1/2, the five students' 32 possible results are equally likely.
results = np.indices([2] * 5).reshape(5, -1)
assert np.isclose((weight @ results / total_weight).var(), 0.25 / student_size)

# %% firth-summary
print(firth.summary())

# %% local-size
u = np.array([[53], [70]]) - x
K = np.exp(-((u / h) ** 2) / 2)
v = K / K.sum(axis=1, keepdims=True)
local_sizes = 1 / (v**2).sum(axis=1)
print(local_sizes.round(1))

# %% remove
kept = shuttle[(y == 0) | (x < 65)]
groups = kept.groupby("failure")["temperature"]
print(groups.agg(["min", "max"]))
split = rn.glm(
    model,
    kept,
    "binomial",
    method="firth",
)
split_slope = split.coef["temperature"]
print(round(split_slope, 2))

# %% halves
print(tumours.value_counts(["nv", "hg"]))
alone = firth.update("~ nv")
print(np.exp(alone.coef["nv"]).round(1))

# %% penguin-mass
penguins = rn.data.load("penguins")
birds = penguins.dropna(subset="sex")
by_mass = "sex ~ body_mass"
masses = [3400, 4100, 4800, 5200, 5600]
for grams in 120, None, 300:
    male = rn.conditional_density(
        by_mass,
        birds,
        at=masses,
        bandwidth=grams,
    )
    print(male.probability.round(2))
kinds = birds.groupby(["species", "sex"])
print(kinds["body_mass"].median().unstack())

# %% gentoo
penguins = rn.data.load("penguins")
known = penguins.dropna(subset="bill_depth")
gentoo = known["species"] == "Gentoo"
known = known.assign(gentoo=gentoo)
pair = ["flipper_length", "bill_depth"]
for terms in *pair, " + ".join(pair):
    formula = "gentoo ~ " + terms
    try:
        one = rn.glm(formula, known, "binomial")
        print(terms, one.coef[terms].round(2))
    except rn.SeparationError:
        print("SeparationError")
shape = rn.glm(
    formula,
    known,
    "binomial",
    method="firth",
)
shape_ratios = shape.odds_ratios().iloc[1:]
print(shape_ratios)
eta = shape.predict(type="link").round(1)
print(eta[gentoo].min(), eta[~gentoo].max())

# %% answers
split_at = [x[x < 65].max(), x[y == 0].min()]
n_low_without = n_tumours - n_nv - n_high_without
half_ratio = (n_nv + 0.5) / 0.5 / ((n_high_without + 0.5) / (n_low_without + 0.5))
assert np.isclose(np.exp(alone.coef["nv"]), half_ratio) and split_at[0] < split_at[1]

by_width = [
    rn.conditional_density(by_mass, birds, at=masses, bandwidth=g) for g in (None, 120, 300)
]
mass_width, male_chances = by_width[0].bandwidth, by_width[0].probability
assert all(c.probability[2] + 0.1 < c.probability[[1, 4]].min() for c in by_width)
lighter, heavier = (birds[(birds["body_mass"] - grams).abs() <= 300] for grams in (4100, 4800))
n_near = len(heavier)
assert lighter.eval("species != 'Gentoo' and sex == 'male'").mean() > 0.5
assert heavier.eval("species == 'Gentoo' and sex == 'female'").mean() > 0.5

n_measured, (flipper_ratio, depth_ratio) = len(known), shape_ratios.to_numpy()
assert eta[gentoo].min() > eta[~gentoo].max() and depth_ratio[2] < 1 < flipper_ratio[1]
for measure in pair:
    assert not separated("y ~ x", list(known[measure][~gentoo]), list(known[measure][gentoo]))
