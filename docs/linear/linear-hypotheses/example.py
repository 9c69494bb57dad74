# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

looms = rn.data.load("warpbreaks")
y = looms["breaks"].to_numpy()
levels = ["low", "medium", "high"]
tension = looms["tension"]
dummies = [tension == t for t in levels]
X = np.column_stack(dummies).astype(float)

# %% yarn
n_looms = len(looms)
assert (looms.groupby(["wool", "tension"]).size() == 9).all()
fig, ax = plt.subplots()
for wool, shift, marker, style, name in [
    ("A", -0.13, "o", "-", "Wool A"),
    ("B", 0.13, "^", "--", "Wool B"),
]:
    counts = y[looms["wool"] == wool].reshape(3, 9)
    assert looms.loc[looms["wool"] == wool, "tension"].tolist() == np.repeat(levels, 9).tolist()
    places = np.arange(3) + shift
    spread = places[:, None] + np.linspace(-0.07, 0.07, 9)
    (drawn,) = ax.plot(places, counts.mean(axis=1), marker + style, label=name)
    ax.scatter(spread, counts, s=12, marker=marker, color=drawn.get_color(), alpha=0.4)
ax.set_xticks(range(3), ["Low", "Medium", "High"])
ax.set(xlabel="Tension", ylabel="Breaks", ylim=(0, 75))
ax.legend()

# %% pencil
from scipy import stats

students = {"x": np.arange(1, 6), "y": np.array([5, 6, 12, 18, 14])}
line = rn.lm("y ~ x", students)
five_coef, five_sse, five_mse = line.coef.to_numpy(), line.rss, line.sigma**2
five_d = five_coef - [4, 2]
five_x = np.column_stack([np.ones(5), students["x"]])
gram = five_x.T @ five_x
five_terms = [gram[0, 0] * five_d[0] ** 2, 2 * gram[0, 1] * five_d.prod(), gram[1, 1]]
five_extra, five_misses = five_d @ gram @ five_d, students["y"] - five_x @ [4, 2]
five_sse0 = five_misses @ five_misses
five_f, five_critical = five_extra / 2 / five_mse, stats.f.ppf(0.95, 2, 3)
assert np.isclose(sum(five_terms), five_extra) and np.isclose(five_sse0 - five_sse, five_extra)
assert np.isclose(rn.linear_hypothesis(line, "(Intercept) = 4", "x = 2")["statistic"], five_f)
assert five_f < five_critical and five_terms[1] < 0

# %% numpy tags=["run"]
L = np.array([[1, -1, 0], [0, 1, -1]])
c = np.array([0, 0])
n, p = X.shape
inverse = np.linalg.inv(X.T @ X)
beta = inverse @ X.T @ y
mse = np.sum((y - X @ beta) ** 2) / (n - p)
d = L @ beta - c
V = L @ inverse @ L.T
extra = d @ np.linalg.solve(V, d)
f = extra / len(d) / mse
print(beta.round(1), f"F = {f:.2f}")

# %% hypothesis
means = rn.lm("breaks ~ 0 + tension", looms)
test = rn.linear_hypothesis(
    means,
    "tensionlow = tensionmedium",
    "tensionmedium = tensionhigh",
)
print(test)

# %% classes
f_p = test["pvalue"]
assert np.isclose(test["statistic"], f) and f_p < 0.01
assert np.isclose(rn.lm("breaks ~ tension", looms).f_statistic, f)
null_y = np.random.default_rng(1).normal(size=(10_000, n))
null_beta = null_y @ X @ inverse
null_mse = ((null_y - null_beta @ X.T) ** 2).sum(axis=1) / (n - p)
null_d = null_beta @ L.T
null_f = (null_d @ np.linalg.inv(V) * null_d).sum(axis=1) / 2 / null_mse
null_share = np.mean(null_f > stats.f.ppf(0.95, 2, n - p))
assert abs(null_share - 0.05) < 0.006

scores = np.array([[4, 6, 8], [5, 7, 9], [9, 11, 13]])
classes = rn.lm("y ~ group", {"y": scores.ravel(), "group": np.repeat(list("ABC"), 3)})
class_means, grand = scores.mean(axis=1), scores.mean()
class_squares = (class_means - grand) ** 2
between, within = 3 * class_squares.sum(), np.sum((scores - class_means[:, None]) ** 2)
class_mse = within / 6
class_f, class_critical = between / 2 / class_mse, stats.f.ppf(0.95, 2, 6)
class_p, class_gap = classes.f_pvalue, np.ptp(class_means)
class_se, class_q = np.sqrt(class_mse * 2 / 3), stats.studentized_range.ppf(0.95, 3, 6)
class_t = stats.t.isf(0.05 / 6, 6)
margins = class_se * np.array([class_t, class_q / np.sqrt(2)])
assert np.isclose(classes.f_statistic, class_f) and class_f > class_critical
assert class_gap < margins[1] < margins[0]

# %% two-way
two_way = "breaks ~ wool * tension"
crossed = rn.lm(two_way, looms)
table = rn.anova(crossed)
print(table)

# %% two-way-claims
mixed_p = table["pvalue"].iloc[2]
robust = rn.lm("breaks ~ wool * tension", looms, vcov="HC3")
robust_p = rn.anova(robust, type=2)["pvalue"].iloc[2]
spreads = looms.groupby(["wool", "tension"])["breaks"].std().to_numpy()
least_sd, most_sd = spreads.min(), spreads.max()
assert mixed_p < robust_p < 0.05 and table["pvalue"].iloc[0] > 0.05

# %% alarms
import pandas as pd

sizes, runs, shown = [3, 6, 9, 12, 15], 100_000, 100
rng = np.random.default_rng(2)
largest, critical = {}, {}
for k in sizes:
    averages = rng.normal(0, 1 / 3, (k, runs))
    variances = rng.chisquare(8 * k, runs) / (8 * k)
    largest[k] = np.ptp(averages, axis=0) / np.sqrt(variances * 2 / 9)
    critical[k] = [
        stats.t.isf(0.025, 8 * k),
        stats.t.isf(0.05 / (k * (k - 1)), 8 * k),
        stats.studentized_range.ppf(0.95, k, 8 * k) / np.sqrt(2),
    ]
rates = np.array([(largest[k][:, None] > critical[k]).mean(axis=0) for k in sizes])
assert (np.diff(rates[:, 0]) > 0).all() and (rates[:, 1] < rates[:, 2]).all()
assert (rates[:, 1] < 0.05).all() and np.allclose(rates[:, 2], 0.05, atol=0.003)
trials, heights = np.arange(1, shown + 1), largest[6][:shown]
alarm = heights > critical[6][0]
fig, ax = plt.subplots()
ax.scatter(trials[~alarm], heights[~alarm], s=12, color="C7")
ax.scatter(trials[alarm], heights[alarm], s=22, color="C1", marker="^")
ax.axhline(critical[6][0], color="black", lw=1)
ax.set(xlabel="Experiment", ylabel="Largest |t|", ylim=(0, 5))
ax.set_title(f"False alarms: {alarm.sum()}")

# %% alarms-live
import altair as alt
from matplotlib.colors import to_hex

points = pd.DataFrame({"i": trials} | {str(k): largest[k][:shown].round(3) for k in sizes})
limits = pd.DataFrame(
    [
        {"k": k, "m": m, "t": round(limit, 3), "count": np.sum(largest[k][:shown] > limit)}
        for k in sizes
        for m, limit in enumerate(critical[k])
    ]
)
warm = to_hex("C1")
up = alt.Y("t:Q", title="Largest |t|").scale(domain=(0, 5))
dots = (
    alt.Chart(points)
    .transform_calculate(
        t="datum[toString(groups)]", limit=f"{limits['t'].tolist()}[groups - 3 + method]"
    )
    .encode(alt.X("i:Q", title="Experiment"), up)
)
chosen = alt.Chart(limits).transform_filter("datum.k == groups && datum.m == method")
menu = alt.binding_select(
    options=[0, 1, 2], labels=["Unadjusted", "Bonferroni", "Tukey"], name="Method"
)
alt.layer(
    dots.transform_filter("datum.t <= datum.limit").mark_circle(size=18, color="gray"),
    dots.transform_filter("datum.t > datum.limit").mark_point(
        shape="triangle-up", filled=True, size=44, color=warm, opacity=1
    ),
    chosen.mark_rule().encode(up),
    chosen.transform_calculate(label="""'False alarms' + ": " + datum.count""")
    .mark_text(align="left", x=4, y=-9, fontSize=12)
    .encode(text="label:N"),
).properties(width=275, height=160).add_params(
    alt.param("groups", 6, alt.binding_range(min=3, max=15, step=3, name="Groups")),
    alt.param("method", 0, menu),
)

# %% rates
assert max(largest[k][:shown].max() for k in sizes) < 5
pd.DataFrame(
    rates, pd.Index(sizes, name="Groups"), ["Unadjusted", "Bonferroni", "Tukey"]
).reset_index()

# %% tukey
pairs = rn.tukey(crossed, "tension", by="wool")
cols = ["estimate", "lower", "upper", "pvalue"]
print(pairs[cols])

# %% tukey-claims
low_medium = pairs.loc[("A", "low - medium")].to_dict()
assert (pairs["pvalue"] < 0.05).tolist() == [True, False, True, False, False, False]
cell_sd = looms.groupby(["wool", "tension"])["breaks"].std()
assert cell_sd["A", "low"] > 1.5 * cell_sd.drop(("A", "low")).max()
assert cell_sd["B"].max() < crossed.sigma < cell_sd["A", "low"] / np.sqrt(2)
b_lower = pairs.loc[("B", "high - low"), "lower"]

# %% order
penguins = rn.data.load("penguins")
one = "body_mass ~ species + flipper_length"
other = "body_mass ~ flipper_length + species"
a = rn.lm(one, penguins)
b = rn.lm(other, penguins)
cols = ["df", "sum_sq", "statistic"]
print(rn.anova(a)[cols])
print(rn.anova(b)[cols])

# %% type-two
last = rn.anova(a, type=2)
print(last[["df", "sum_sq", "statistic"]])

# %% adjusted
first_ss, last_ss = rn.anova(a)["sum_sq"].iloc[0], last["sum_sq"].iloc[0]
assert np.isclose(last_ss, rn.anova(b)["sum_sq"].iloc[1]) and first_ss > 20 * last_ss
assert np.allclose(a.fitted, b.fitted) and last["pvalue"].iloc[0] < 0.001
centres = penguins.groupby("species")[["body_mass", "flipper_length"]].mean()
mass_gap, flipper_gap = centres.loc["Gentoo"] - centres.loc["Adelie"]
slope = a.coef["flipper_length"]
adjusted_gap = mass_gap - slope * flipper_gap
assert np.isclose(adjusted_gap, a.coef["speciesGentoo"])
slopes = rn.lm("body_mass ~ species * flipper_length", penguins)
slopes_p = rn.anova(a, slopes)["pvalue"].iloc[1]
assert slopes_p < 0.01

# %% lack
plant = rn.data.load("stackloss")
straight = rn.lm("stack_loss ~ air_flow", plant)
by_flow = "stack_loss ~ factor(air_flow)"
free = rn.lm(by_flow, plant)
lack = rn.anova(straight, free)
print(lack)

# %% exercises
flows, pure = plant["air_flow"].nunique(), free.rss
lack_ss, lack_f, lack_p = lack.iloc[1][["sum_sq", "statistic", "pvalue"]]
assert lack_p < 0.01
exam = {"between": 200 - 128, "mse": 128 / 16, "critical": stats.f.ppf(0.95, 3, 16)}
exam["f"] = exam["between"] / 3 / exam["mse"]
assert exam["f"] < exam["critical"]
weights = np.array([-0.5, -0.5, 1])
contrast, contrast_se = weights @ class_means, np.sqrt(class_mse * weights @ weights / 3)
contrast_t, plain_t = contrast / contrast_se, stats.t.isf(0.025, 6)
scheffe = np.sqrt(2 * class_critical)
assert np.isclose(rn.linear_hypothesis(classes, "groupC = groupB / 2")["statistic"], contrast_t**2)
assert plain_t < contrast_t < scheffe
bread = {"mixed": 206 - 6 - 80 - 72, "mse": 72 / 18, "critical": stats.f.ppf(0.95, [1, 2], 18)}
bread["f"] = np.array([6, 80, bread["mixed"]]) / [1, 2, 2] / bread["mse"]
assert bread["f"][0] < bread["critical"][0] and (bread["f"][1:] > bread["critical"][1]).all()
taught = np.array([70, 76]) - 0.8 * (np.array([60, 70]) - 65)
assert taught[0] > taught[1]
is_low = (tension == "low").to_numpy()
two_groups = rn.lm(x=is_low.astype(float), y=y)
low_gap = y[is_low].mean() - y[~is_low].mean()
pair_t = low_gap / (two_groups.sigma * np.sqrt(1 / is_low.sum() + 1 / (~is_low).sum()))
assert np.isclose(pair_t**2, two_groups.f_statistic)
best = 3 * (class_means - grand)
best_t = best @ class_means / np.sqrt(class_mse * best @ best / 3)
assert np.isclose(best_t**2, 2 * class_f) and scheffe < best_t < 1.02 * scheffe

# %% galton
galton = rn.data.load("galton")
heights_line = rn.lm("child ~ parent", galton)
by_parent = "child ~ factor(parent)"
any_shape = rn.lm(by_parent, galton)
galton_lack = rn.anova(heights_line, any_shape)
print(galton_lack)
line_r2 = heights_line.r2
print(f"{line_r2:.2f} {straight.r2:.2f}")

# %% unbalanced
wool_ss = np.zeros((2, 2))
orders = ["wool + tension", "tension + wool"]
for i, rows in enumerate([looms, looms[4:]]):
    for j, terms in enumerate(orders):
        fit = rn.lm("breaks ~ " + terms, rows)
        ss = rn.anova(fit)["sum_sq"]
        wool_ss[i, j] = ss["wool"]
print(wool_ss.round(1))

# %% smoking
births = rn.data.load("birthwt")
cells = births.groupby(["race", "smoke"])
print(cells.size().unstack())
model = "bwt ~ factor(race) * smoke"
both = rn.lm(model, births)
smoke_table = rn.anova(both, type=2)
print(smoke_table[["df", "pvalue"]])
model = "bwt ~ factor(race) + smoke"
additive = rn.lm(model, births)
smoke_gap = additive.coef["smoke"]
low, high = additive.confint().loc["smoke"]
alone = rn.lm("bwt ~ smoke", births)
smoke_raw = alone.coef["smoke"]
print(np.round([smoke_gap, low, high]))
print(round(smoke_raw))

# %% exercise-claims
galton_test, galton_r2, plant_r2 = galton_lack.iloc[1].to_dict(), heights_line.r2, straight.r2
assert galton_test["pvalue"] > 0.1 and galton_r2 < plant_r2
assert np.isclose(*wool_ss[0]) and wool_ss[1, 1] > 1.1 * wool_ss[1, 0]
assert (looms.iloc[:4][["wool", "tension"]] == ["A", "low"]).all(axis=None)
smoke_mixed, smoke_limits = smoke_table["pvalue"].iloc[2], [low, high]
assert smoke_mixed > 0.05 and smoke_gap < smoke_raw < 0 and smoke_limits[1] < 0
assert (births.groupby("race")[["smoke", "bwt"]].mean().idxmax() == 1).all()
assert (cells.size() <= 12).sum() == 2
