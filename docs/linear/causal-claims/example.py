# %% earnings
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import regnotes as rn

study = rn.data.load("lalonde")
groups = study.groupby("treat")
n_others, n_trained = groups.size()
yearly = groups[["re74", "re75", "re78"]].mean().to_numpy()
fig, ax = plt.subplots()
ax.plot([1974, 1975, 1978], yearly[0], "s--", color="C0", label="Comparison group")
ax.plot([1974, 1975, 1978], yearly[1], "o-", color="C1", label="Trainees")
ax.set(xticks=[1974, 1975, 1978], ylim=(0, 8000), xlabel="Year", ylabel="Mean earnings (dollars)")
ax.legend(loc="lower right")
assert (yearly[1] < yearly[0]).all() and yearly[0, 1] < yearly[0, 0] / 2

# %% workers
had_job = np.array([0, 0, 0, 0, 1, 1, 1, 1])
took = np.array([1, 1, 1, 0, 1, 0, 0, 0])
untrained = np.array([3, 4, 5, 4, 10, 9, 10, 11])
seen = untrained + 2 * took
seen_means = [seen[took == 0].mean(), seen[took == 1].mean()]
seen_gap = seen_means[1] - seen_means[0]
would_have = untrained[took == 1].mean()
selection = would_have - seen_means[0]
cell_means = [[seen[(had_job == z) & (took == t)].mean() for t in (0, 1)] for z in (0, 1)]
eight = rn.lm("y ~ x + z", pd.DataFrame({"y": seen, "x": took, "z": had_job})).coef.to_numpy()
job_gap = had_job[took == 1].mean() - had_job[took == 0].mean()
assert np.allclose([eight[1], seen_gap - selection, *np.diff(cell_means).ravel()], 2)
assert np.isclose(eight[2] * job_gap, selection) and seen_gap < 0
pd.DataFrame(
    {"$z_i$": had_job, "$x_i$": took, "$Y_i(0)$": untrained, "$Y_i(1)$": untrained + 2},
    index=pd.Index(list("12345678"), name="$i$"),
).assign(**{"$y_i$": seen})

# %% lottery tags=["run"]
from itertools import combinations

y0 = np.array([3, 4, 5, 4, 10, 9, 10, 11])
y1 = y0 + 2
gaps = []
for four in combinations(range(8), 4):
    won = np.isin(range(8), four)
    gap = y1[won].mean() - y0[~won].mean()
    gaps.append(gap)
print(len(gaps), min(gaps), max(gaps))
print(np.mean(gaps))

# %% experiment
draws, gap_range = len(gaps), [min(gaps), max(gaps)]
assert np.isclose(np.mean(gaps), 2) and gap_range[0] < 0
# The lottery's own control group is not in our file: these describe Dehejia and Wahba's.
n_lottery, lottery_mean, lottery_se = 260, 4554.80, 671
benchmark = yearly[1, 2] - lottery_mean
assert round(benchmark) == 1794

# %% diagrams
fig, axes = plt.subplots(1, 3, figsize=(4.6, 1.7))
places = {"X": (0, 0), "Y": (1, 0), "Z": (0.5, 1)}
shapes = {"Confounder": ["ZX", "ZY"], "Mediator": ["XZ", "ZY"], "Collider": ["XZ", "YZ"]}
for ax, (role, arrows) in zip(axes, shapes.items(), strict=True):
    for letter, place in places.items():
        ax.text(*place, f"${letter}$", ha="center", va="center", size=14)
    for start, end in [*arrows, "XY"]:
        colour = "C7" if start + end == "XY" else "C1"
        style = {"arrowstyle": "-|>", "shrinkA": 10, "shrinkB": 10, "lw": 1.6, "color": colour}
        ax.annotate("", places[end], places[start], arrowprops=style)
    ax.set(xlim=(-0.25, 1.25), ylim=(-0.2, 1.2), title=role)
    ax.axis("off")

# %% fit
import regnotes as rn

men = rn.data.load("lalonde")
rest = "educ + nodegree + married"
rest += " + race + re74 + re75"
formula = f"re78 ~ treat + age + {rest}"
crude = rn.lm("re78 ~ treat", men)
full = rn.lm(formula, men)
raw_gap = crude.coef["treat"]
adjusted_gap = full.coef["treat"]
print(round(raw_gap), round(adjusted_gap))


# %% adjustments
def with_interval(fit, weights):
    """A linear combination of coefficients, and its robust 95% interval."""
    a = pd.Series(weights).reindex(fit.coef.index, fill_value=0)
    margin = stats.t.ppf(0.975, fit.df_resid) * np.sqrt(a @ fit.vcov(kind="HC3") @ a)
    return a @ fit.coef + np.array([0, -margin, margin])


background = "age + educ + nodegree + married + race"
controls = {
    "Nothing": "",
    "Age, schooling": "+ age + educ + nodegree",
    "+ marriage, race": f"+ {background}",
    "+ past earnings": f"+ age + {rest}",
}
ladder = np.array(
    [with_interval(rn.lm(f"re78 ~ treat {z}", men), {"treat": 1}) for z in controls.values()]
)
assert ladder[1, 0] < 0 < ladder[2, 0] < ladder[3, 0] < benchmark < ladder[3, 2]
assert groups["re78"].std()[1] > groups["re78"].std()[0]
married = groups["married"].mean().to_numpy()
black = (men["race"] == "black").groupby(men["treat"]).mean().to_numpy()
no_pay = (men["re74"] == 0).groupby(men["treat"]).mean().to_numpy()
others_pay = men.loc[men["treat"] == 0, "re78"]
cap, n_capped = others_pay.max(), (others_pay == others_pay.max()).sum()
n_above = (men["re78"] > cap).sum()
capped = men.assign(re78=men["re78"].clip(upper=cap))
capped_gap = rn.lm(formula, capped).coef["treat"]
assert n_capped > 10 and 0 < capped_gap < adjusted_gap
pd.DataFrame(
    ladder,
    index=pd.Index(controls, name="Adjusted for"),
    columns=["Estimate", "Lower limit", "Upper limit"],
)

# %% collider
n_applicants = 300
maths, essay = np.random.default_rng(3).normal(50, 10, (2, n_applicants)).round(1)
standing = 100 * stats.rankdata(-(maths + essay), "ordinal") / n_applicants
school = {
    share: np.polyfit(maths[standing <= share], essay[standing <= share], 1)
    for share in range(10, 101, 10)
}
all_slope, top_slope = school[100][0], school[30][0]
top_p = rn.lm(x=maths[standing <= 30], y=essay[standing <= 30]).pvalues.iloc[1]
assert abs(all_slope) < 0.1 and top_slope < -0.4 and top_p < 0.001
limits = (15, 85)
fig, ax = plt.subplots()
ax.plot(maths[standing > 30], essay[standing > 30], ".", color="C7", ms=4, alpha=0.6)
ax.plot(maths[standing <= 30], essay[standing <= 30], "o", color="C0", ms=4.5)
ax.plot(limits, np.polyval(school[100], limits), "--", color="C7")
ax.plot(limits, np.polyval(school[30], limits), color="C1")
ax.set(xlim=limits, ylim=limits, xlabel="Maths score", ylabel="Essay score")

# %% collider-live
import altair as alt

slider = alt.param("share", 30, alt.binding_range(min=10, max=100, step=10, name="Admitted (%)"))
cool, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
across = alt.X("x:Q", title="Maths score").scale(domain=limits, nice=False)
up = alt.Y("y:Q", title="Essay score").scale(domain=limits, nice=False)
people = alt.Chart(pd.DataFrame({"x": maths, "y": essay, "top": np.ceil(standing)}))
lines = alt.Chart(
    pd.DataFrame(
        {"share": share, "x": end, "y": np.polyval(line, end), "slope": line[0]}
        for share, line in school.items()
        for end in limits
    ).round(2)
)
chosen = lines.transform_filter("datum.share == share")
alt.layer(
    people.transform_filter("datum.top > share")
    .mark_circle(size=9, color="gray", clip=True)
    .encode(across, up),
    people.transform_filter("datum.top <= share")
    .mark_circle(size=24, color=cool, opacity=0.9, clip=True)
    .encode(across, up),
    lines.transform_filter("datum.share == 100")
    .mark_line(color="gray", strokeDash=[5, 3])
    .encode(across, up),
    chosen.mark_line(color=warm, clip=True).encode(across, up),
    chosen.transform_filter(f"datum.x == {limits[0]}")
    .transform_calculate(label="""'Slope' + " = " + format(datum.slope, ".2f")""")
    .mark_text(align="left", x=8, y=-10, fontSize=13)
    .encode(text="label:N"),
).properties(width=275, height=175).add_params(slider)

# %% try-collider tags=["run"]
rng = np.random.default_rng(1)
x, y, u = rng.normal(size=(3, 10_000))
z = x + y + u
one = np.ones_like(x)
for columns in [one, x], [one, x, z]:
    X = np.column_stack(columns)
    b = np.linalg.solve(X.T @ X, X.T @ y)
    print(f"{b[1]:.2f}")


# %% studies
def regress(response, *predictors):
    """Slopes, standard errors and R² of many studies at once, one study to a row."""
    design = np.stack([v - v.mean(1, keepdims=True) for v in predictors], axis=1)
    centred = response - response.mean(1, keepdims=True)
    inverse = np.linalg.inv(design @ design.transpose(0, 2, 1))
    products = design @ centred[..., None]
    slopes = (inverse @ products)[..., 0]
    sst = (centred**2).sum(1)
    sse = sst - (slopes * products[..., 0]).sum(1)
    s2 = sse / (centred.shape[1] - len(predictors) - 1)
    return slopes, np.sqrt(s2[:, None] * inverse.diagonal(axis1=1, axis2=2)), 1 - sse / sst


assert abs(b[1] + 0.5) < 0.03
studies, size = 1000, 200
e1, e2, e3, e4 = np.random.default_rng(2).normal(size=(4, studies, size))

# %% berkeley
ucb = rn.data.load("ucb_admissions")
ucb = ucb.melt(["dept", "gender"])
rows = ucb.index.repeat(ucb["value"])
ucb = ucb.loc[rows].reset_index()
ucb["x"] = ucb["gender"] == "male"
ucb["m"] = ucb["dept"].isin(["A", "B"])
ucb["y"] = ucb["variable"] == "admitted"
ucb = ucb[["x", "m", "y"]].astype(int)
total = rn.lm("y ~ x", ucb).coef["x"]
path_a = rn.lm("m ~ x", ucb).coef["x"]
both = rn.lm("y ~ x + m", ucb).coef
direct, path_b = both["x"], both["m"]
print(f"{total:.4f}")
indirect = path_a * path_b
print(f"{direct:.4f} {indirect:.4f}")

# %% mediation
n_ucb = len(ucb)
admitted, easy = ucb.groupby("x")[["y", "m"]].mean().to_numpy().T
assert np.isclose(total, direct + indirect) and np.isclose(total, admitted[1] - admitted[0])
assert -0.05 < direct < 0 < total < indirect
counts = rn.data.load("ucb_admissions").set_index(["dept", "gender"])
rates = (counts["admitted"] / counts.sum(axis=1)).unstack()
dept_gaps = (rates["male"] - rates["female"]).to_numpy()
assert dept_gaps[0] < -0.2 and abs(dept_gaps[1:]).max() < 0.05
assert rates.iloc[:2].min().min() > rates.iloc[2:].max().max()

# X is randomised and M has no effect on Y, but the unmeasured e2 raises both M and Y.
bystander, outcome = e1 + e2 + e3, e1 + e2 + e4
a_hat, a_se, _ = regress(bystander, e1)
b_hat, b_se, _ = regress(outcome, bystander, e1)
product = a_hat[:, 0] * b_hat[:, 0]
sobel = product / np.hypot(b_hat[:, 0] * a_se[:, 0], a_hat[:, 0] * b_se[:, 0])
false_indirect, false_alarms = product.mean(), (abs(sobel) > 1.96).mean()
assert abs(false_indirect - 0.5) < 0.01 and false_alarms > 0.99

# %% moderation
men["w"] = men["age"] - 25
crossed = f"re78 ~ treat * w + {rest}"
varying = rn.lm(crossed, men)
at_25 = varying.coef["treat"]
per_year = varying.coef["treat:w"]
print(round(at_25), round(per_year))

# %% worlds
worlds = {  # X, Y, the measured Z, and the total effect of X on Y
    "Confounder": (e1 + e2, e1 + e3, e1, 0.0),
    "Mediator": (e1, e1 + e2 + e3, e1 + e2, 1.0),
    "Collider": (e1, e2, e1 + e2 + e3, 0.0),
    "Noisy confounder": (e1 + e2, e1 + e3, e1 + e4, 0.0),
}
averages = np.array(
    [
        [effect, regress(out, cause)[0].mean(), regress(out, cause, third)[0][:, 0].mean()]
        for cause, out, third, effect in worlds.values()
    ]
)
assert np.allclose(averages[:, 1:], [[0.5, 0], [1, 0], [0, -0.5], [0.5, 1 / 3]], atol=0.01)
collider_r2 = [regress(e2, e1)[2].mean(), regress(e2, e1, e1 + e2 + e3)[2].mean()]
assert collider_r2[0] < 0.01 and collider_r2[1] > 0.45
pd.DataFrame(
    averages,
    index=pd.Index(worlds, name="$Z$"),
    columns=["True effect", "Without $Z$", "With $Z$"],
)

# %% exercises
at_35 = with_interval(varying, {"treat": 1, "treat:w": 10})
change = with_interval(varying, {"treat:w": 1})
assert change[1] < 0 < change[2] and per_year > 0


exam_indirect = 0.5 * 0.8
exam_direct, exam_se = 0.1 - exam_indirect, np.hypot(0.8 * 0.1, 0.5 * 0.12)
exam_z = exam_indirect / exam_se

coins = np.array([[0, 1], [1, 0], [1, 1]])
coin_slope = rn.lm(x=coins[:, 0], y=coins[:, 1]).coef.iloc[1]
assert np.isclose(coin_slope, 1 / 2 - 1)

# %% two-rows
two = ["treat", "treat:w"]
V = varying.vcov(kind="HC3").loc[two, two]
shown = V.round().astype(int)
shown.insert(0, "estimate", varying.coef[two])
print(shown.round(1))

# %% drill-claims
without, given = np.array([[50, 60, 70, 80], [62, 68, 74, 80]])
four_ate, four_att = (given - without).mean(), (given - without)[:2].mean()
four_gap, four_bias = (first[:2].mean() - without[2:].mean() for first in (given, without))
assert four_gap == four_att + four_bias and four_ate < four_att
two_cov, simple = V.to_numpy(), []
for weights in np.array([[1, 10], [1, -5]]):
    centre, spread = weights @ varying.coef[two], np.sqrt(weights @ two_cov @ weights)
    simple.append([centre, spread, centre - 1.96 * spread, centre + 1.96 * spread])
change_z = per_year / np.sqrt(two_cov[1, 1])
assert simple[1][2] < 0 < simple[0][2] and 0 < change_z < 1.96 and two_cov.min() > 0
assert np.isclose(regress(e2 + e4, e1 + e2 + e3)[0].mean(), 1 / 3, atol=0.01)
assert np.isclose(regress(e2 + e4, e1 + e2 + e3, e1)[0][:, 0].mean(), 1 / 2, atol=0.01)

# %% placebo
before = "re74 ~ treat + age + educ"
before += " + nodegree + married + race"
earlier = rn.lm(before, men, vcov="HC3")
bounds = earlier.confint().loc["treat"]
placebo = [earlier.coef["treat"], *bounds]
print(np.round(placebo))

# %% smoking
births = rn.data.load("birthwt")
main = " + age + lwt + factor(race)"
doubtful = main + " + ptl + ht"
smoke_rows, smoke_r2 = [], []
for more in "", main, doubtful, main + " + low":
    one = rn.lm("bwt ~ smoke" + more, births)
    ends = one.confint().loc["smoke"]
    estimate = one.coef["smoke"]
    smoke_rows.append([estimate, *ends])
    smoke_r2.append(one.r2)
print(np.round(smoke_rows))
print(np.round(smoke_r2, 2))
cross = births.groupby(["race", "smoke"]).size()
print(cross.unstack())

# %% analysis-claims
assert placebo[2] < 0 < rn.lm(before, men).confint().loc["treat", "upper"] < 50
smoke_gaps = np.array(smoke_rows)[:, 0]
assert smoke_gaps[1] < smoke_gaps[0] < 0 and abs(smoke_gaps[2] / smoke_gaps[1] - 1) < 0.1
assert smoke_gaps[1] / 2 < smoke_gaps[3] < 0
assert (births.groupby("race")[["smoke", "bwt"]].mean().idxmax() == 1).all()
assert rn.lm("bwt ~ smoke + factor(race)", births).coef["smoke"] < smoke_gaps[1]
fewest, low_share = cross.unstack()[1].min(), births["low"].mean()
