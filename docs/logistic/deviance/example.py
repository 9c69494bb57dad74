# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

flights = rn.data.load("challenger")
model = "failure ~ 1"
fit1 = rn.glm(model, flights, family="binomial")
model = "failure ~ temperature"
fit2 = rn.glm(model, flights, family="binomial")
y = flights["failure"].to_numpy()
flat = fit1.fitted.to_numpy()
curved = fit2.fitted.to_numpy()

# %% rivals
x, n = flights["temperature"].to_numpy(), len(y)
stacked = y + 0.045 * flights.groupby(["temperature", "failure"]).cumcount() * (1 - 2 * y)
degrees = pd.DataFrame({"temperature": np.linspace(52, 82, 61)})
fig, ax = plt.subplots()
ax.plot(degrees, fit1.predict(degrees), "--", color="C7")
ax.plot(degrees, fit2.predict(degrees), color="C1")
ax.scatter(x, stacked, s=22, zorder=3)
ax.text(82, 0.33, "Intercept only", ha="right")
ax.text(62.5, 0.68, "With temperature", color="C1")
ax.set(xlabel="Temperature (°F)", ylabel="Probability")

# %% shares
from scipy import optimize, special

outcome_chances, students = np.array([3 / 4, 1 / 2, 1 / 4]), np.array([6, 4, 2])
costs = -2 * np.log(outcome_chances)
pencil_null, pencil_residual = 12 * costs[1], students @ costs
pencil_fall = pencil_null - pencil_residual
pencil_p, cutoff = special.chdtrc(1, pencil_fall), special.chdtri(1, 0.05)

hours, passed = np.repeat([1, 2, 3], 4), [1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0]
singly = rn.glm(x=hours, y=passed, family="binomial")
in_groups = rn.glm(x=[1, 2, 3], y=[1 / 4, 2 / 4, 3 / 4], weights=[4, 4, 4], family="binomial")
assert np.allclose([singly.null_deviance, singly.deviance], [pencil_null, pencil_residual])
assert np.allclose([in_groups.null_deviance, in_groups.deviance], [pencil_fall, 0])
assert pencil_fall < cutoff and np.isclose(np.exp(singly.coef.iloc[1]), 3)
pd.DataFrame({"Students": students, "$P_i$": outcome_chances, r"$-2 \log P_i$": costs})

# %% by-hand tags=["run"]
from math import erfc, sqrt

p1 = np.where(y == 1, flat, 1 - flat)
p2 = np.where(y == 1, curved, 1 - curved)
D1 = -2 * np.log(p1).sum()
D2 = -2 * np.log(p2).sum()
G = D1 - D2
# Both tails of a standard normal
p_value = erfc(sqrt(G / 2))
print(f"{D1 = :.2f}, {D2 = :.2f}")
print(f"{G = :.2f}, {p_value = :.4f}")

# %% anova
table = rn.anova(fit1, fit2, test="Chisq")
shown = [
    "resid_deviance",
    "df",
    "deviance",
    "pvalue",
]
print(table[shown])

# %% claims
deviances = [fit1.deviance, fit2.deviance]
assert np.allclose([D1, D2], deviances) and np.isclose(table["pvalue"].iloc[1], p_value)
slope, se, wald_p = (row["temperature"] for row in (fit2.coef, fit2.se, fit2.pvalues))
wald_square = (slope / se) ** 2
assert p_value < wald_p < 0.05

# Separated data sets have no fitted deviance. Counting them as large falls errs on the safe side.
n_null = 10_000
null_flights = fit1.simulate(n_null, seed=1)
null_falls = fit1.refit(null_flights).deviance - fit2.refit(null_flights).deviance
simulated_p = 1 - (null_falls < G).mean()
assert p_value + 0.001 < simulated_p < 0.015 and abs(null_falls.mean() - 1) < 0.2

# %% births
births = rn.data.load("birthwt")
model = "low ~ smoke"
small = rn.glm(model, births, family="binomial")
model = "low ~ age + lwt + factor(race)"
model += " + smoke + ht + ui"
large = rn.glm(model, births, family="binomial")
joint = rn.anova(small, large, test="Chisq")
print(joint[shown])

# %% simulation
joint_drop, joint_df, joint_p = joint[["deviance", "df", "pvalue"]].to_numpy()[1]
assert joint_p < 0.001 and joint_df == 6

replicates = 2000
responses = small.simulate(replicates, seed=1)
residual = large.refit(responses).deviance
falls = (small.refit(responses).deviance - residual).dropna()
n_separated, large_df = replicates - len(falls), large.df_resid
false_alarms = (falls > special.chdtri(joint_df, 0.05)).mean()
fit_alarms = (residual.dropna() > special.chdtri(large_df, 0.05)).mean()
assert 0.05 < false_alarms < 0.08 and fit_alarms > 0.5

fig, axes = plt.subplots(2, figsize=(4.6, 4.6))
panels = [
    (falls, joint_df, (0.01, 25), "Fall in deviance"),
    (residual.dropna(), large_df, (120, 270), "Residual deviance"),
]
for ax, (draws, df, limits, title) in zip(axes, panels, strict=True):
    at = np.linspace(*limits, 200)
    density = np.exp((df / 2 - 1) * np.log(at / 2) - at / 2 - special.gammaln(df / 2)) / 2
    ax.hist(draws, np.linspace(*limits, 36), density=True, alpha=0.55)
    ax.plot(at, density, color="C1")
    peak = df - 2, density.max()
    ax.annotate(rf"$\chi^2_{{{df:.0f}}}$", peak, (-8, 7), textcoords="offset points", color="C1")
    ax.set(xlabel=title, ylabel="Density", yticks=[])
    ax.margins(y=0.25)

# %% order
columns = ["df", "statistic", "pvalue"]
in_order = rn.anova(large, test="Chisq")
one_by_one = rn.drop1(large, test="Chisq")
print(in_order[columns], "\n")
print(one_by_one[columns])


# %% valley
def lost(b):
    """The rise in deviance when the slope is held at b and the intercept is refitted."""
    shift = b * (x - x.mean())
    level = optimize.brentq(lambda a: (y - special.expit(a + shift)).sum(), -20, 20)
    return 2 * np.logaddexp(0, (1 - 2 * y) * (level + shift)).sum() - D2


candidates = np.arange(-60, 3) / 100
exact = np.array([lost(b) for b in candidates])
parabola = ((candidates - slope) / se) ** 2
profile_ends = fit2.confint().loc["temperature"]
assert np.allclose([lost(0), *map(lost, profile_ends)], [G, cutoff, cutoff])
fig, ax = plt.subplots()
ax.axhline(cutoff, color="C7", lw=0.8)
ax.plot(candidates, exact, color="C0")
ax.plot(candidates, parabola, "--", color="C1")
ax.plot(profile_ends, [cutoff] * 2, "o", color="C0")
ax.plot(fit2.confint(method="wald").loc["temperature"], [cutoff] * 2, "s", color="C1")
ax.text(-0.52, 8.3, "Wald", color="C1")
ax.text(-0.02, 8.3, "Likelihood ratio", color="C0", ha="right")
ax.set(xlabel="Slope", ylabel="Test statistic", xlim=(-0.6, 0.02), ylim=(0, 10))

# %% valley-live
import altair as alt

slider = alt.param("b", 0, alt.binding_range(min=-0.55, max=0, step=0.01, name="Slope"))
cool, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
across = alt.X("x:Q", title="Slope").scale(domain=(-0.6, 0.02), nice=False)
up = alt.Y("y:Q", title="Test statistic").scale(domain=(0, 10))
layers = [alt.Chart(pd.DataFrame({"y": [cutoff]})).mark_rule(color="gray").encode(up)]
tests = [("Likelihood ratio", exact, cool, [1, 0]), ("Wald", parabola, warm, [5, 3])]
for row, (name, statistic, colour, dash) in enumerate(tests):
    curve = alt.Chart(pd.DataFrame({"x": candidates, "y": statistic}))
    chosen = curve.transform_filter("abs(datum.x - b) < 0.005")
    layers += [
        curve.mark_line(color=colour, strokeDash=dash, clip=True).encode(across, up),
        chosen.mark_circle(color=colour, size=70, opacity=1).encode(across, up),
        chosen.transform_calculate(label=f"""'{name}' + " " + format(datum.y, ".2f")""")
        .mark_text(color=colour, align="right", x=225, y=8 + 16 * row, fontSize=12)
        .encode(text="label:N"),
    ]
alt.layer(*layers).properties(width=275, height=175).add_params(slider)

# %% intervals
profile = fit2.confint().loc["temperature"]
wald = fit2.confint(method="wald")
wald = wald.loc["temperature"]
intervals = {"profile": profile, "wald": wald}
print(pd.DataFrame(intervals).round(3))

# %% berkeley
ucb = rn.data.load("ucb_admissions")
formula = "cbind(admitted, rejected) ~ gender"
pooled = rn.glm(formula, ucb, family="binomial")
wider = formula + " + dept"
within = rn.glm(wider, ucb, family="binomial")
for fit in (pooled, within):
    print(fit.odds_ratios().loc[["gendermale"]])

# %% more-claims
race_early, race_last = (tests.loc["factor(race)", "pvalue"] for tests in (in_order, one_by_one))
assert race_last < 0.05 < race_early

assert slope - profile["lower"] > profile["upper"] - slope and profile["upper"] < 0
colder_low, colder_high = np.exp(-profile["upper"]), np.exp(-profile["lower"])

ucb_profile = np.array([f.odds_ratios().loc["gendermale"] for f in (pooled, within)])
ucb_deviance, ucb_df = within.deviance, within.df_resid
ucb_p = special.chdtrc(ucb_df, ucb_deviance)
applied = ucb["admitted"] + ucb["rejected"]
assert ucb_profile[0, 1] > 1 and ucb_profile[1, 0] < 1 < ucb_profile[1, 2] and ucb_p < 0.01
assert (applied * np.minimum(within.fitted, 1 - within.fitted)).min() > 5
worst = ucb.loc[within.residuals.abs().idxmax()]
assert (worst["dept"], worst["gender"]) == ("A", "female") and within.residuals.max() > 3

# %% departments
counts = ucb.assign(applied=applied).pivot(index="dept", columns="gender")
rates = counts["admitted"] / counts["applied"]
overall = counts["admitted"].sum() / counts["applied"].sum()
easy = counts["applied"].loc[["A", "B"]].sum() / counts["applied"].sum()
n_applied = applied.sum()
assert rates.loc[["A", "B"]].min().min() > rates.loc["C":].max().max()
assert easy["male"] > easy["female"] and overall["male"] > overall["female"]
fig, ax = plt.subplots()
for gender, nudge, colour, marker in [("male", -0.15, "C0", "o"), ("female", 0.15, "C1", "D")]:
    sizes = counts["applied"][gender] * (0.3 if marker == "o" else 0.3 * np.pi / 4)
    ax.scatter(np.arange(6) + nudge, rates[gender], sizes, colour, marker=marker, alpha=0.8)
    ax.axhline(overall[gender], color=colour, ls="--", lw=1)
ax.text(5.4, overall["male"] + 0.02, "All men", color="C0", ha="right")
ax.text(-0.5, overall["female"] - 0.07, "All women", color="C1")
ax.set(xlabel="Department", ylabel="Share admitted", xlim=(-0.6, 5.5), ylim=(0, 0.9))
ax.set_xticks(range(6), rates.index)

# %% exercises
aic1, aic2 = fit1.aic, fit2.aic
aic_level = special.chdtrc(1, 2)
assert np.allclose([aic1, aic2], [D1 + 2, D2 + 4])

fitted_only = -2 * (curved * special.logit(curved) + np.log(1 - curved)).sum()
assert np.isclose(fitted_only, D2)

three = np.array([1, -1, 1]) * np.sqrt(-2 * np.log([0.8, 0.2, 0.05]))
three_total = three @ three

women = rn.data.load("women_work")
jobs = rn.glm('I(work != "none") ~ children + husband_income + region', women, "binomial")
sequence, n_women = rn.anova(jobs), len(women)
left, left_df = sequence["resid_deviance"].to_numpy().round(2), sequence["df_resid"].to_numpy(int)
drops, critical = -np.diff(left), {df: special.chdtri(df, 0.05) for df in (1, 4, 5, 6)}
assert np.diff(left_df).tolist() == [-1, -1, -4] and drops[2] < critical[4]
assert np.isclose(in_order["pvalue"].iloc[-1], one_by_one["pvalue"].iloc[-1])

n_failed = y.sum()
assert np.isclose(D1, -2 * special.xlogy([n_failed, n - n_failed], [y.mean(), 1 - y.mean()]).sum())

passes = np.array([1, 2, 3])
regrouping = -2 * (passes @ np.log(passes / 4) + (4 - passes) @ np.log(1 - passes / 4))
assert np.isclose(regrouping, singly.deviance - in_groups.deviance)
assert np.isclose(regrouping, singly.null_deviance - in_groups.null_deviance)

# %% by-department
by_dept = pooled.update("~ dept")
print(by_dept.summary())

# %% without-a
others = ucb[ucb["dept"] != "A"]
rest = rn.glm(wider, others, "binomial")
rest_deviance = rest.deviance
rest_df = rest.df_resid
print(round(rest_deviance, 2), rest_df)
print(rest.odds_ratios().loc[["gendermale"]])

# %% hauck-donner
trial = pd.DataFrame({"treated": [0, 1]})
model = "cbind(well, 50 - well) ~ treated"
trial_wald, trial_ratio = [], []
for k in 45, 47, 49:
    trial["well"] = [25, k]
    one = rn.glm(model, trial, "binomial")
    z2 = one.statistic["treated"] ** 2
    fall = one.null_deviance - one.deviance
    trial_wald.append(z2)
    trial_ratio.append(fall)
    print(k, round(z2, 1), round(fall, 1))

# %% launch
launch = fit2.update("~ I(temperature - 31)")
logit_ends = launch.confint().iloc[0].to_numpy()
launch_profile = 1 / (1 + np.exp(-logit_ends))
print(launch_profile.round(3))

# %% tenants
homes = rn.data.load("housing").pivot(
    index=["influence", "type", "contact"],
    columns="satisfaction",
    values="count",
)
homes = homes.reset_index()
model = "cbind(high, low + medium) ~ "
model += "influence + type + contact"
content = rn.glm(model, homes, "binomial")
print(rn.drop1(content)[columns], "\n")
ratios = content.odds_ratios()
print(ratios.loc[["influencelow"]], "\n")
crossed = content.update("~ . + influence:type")
print(rn.anova(content, crossed)[shown])

# %% answers
dept_null, dept_deviance = by_dept.null_deviance, by_dept.deviance
assert by_dept.df_resid == 6 and dept_null - dept_deviance > 10 * critical[5]
assert dept_deviance > critical[6] and dept_deviance - ucb_deviance < critical[1]

rest_p, rest_ratio = special.chdtrc(rest_df, rest_deviance), rest.odds_ratios().loc["gendermale"]
assert rest_p > 0.2 and rest_ratio["lower"] < 1 < rest_ratio["upper"]
assert trial_wald[2] < min(trial_wald[:2]) and (np.diff(trial_ratio) > 0).all()

launch_lower = launch_profile[0]
launch_wald = special.expit(launch.confint(method="wald")["lower"].iloc[0])
assert launch_lower > launch_wald + 0.2

tenants = homes["high"] + homes["medium"] + homes["low"]
n_groups, n_tenants = len(homes), tenants.sum()
influence_fall = content.update("~ . - influence").deviance - content.deviance
influence_ratio = ratios.loc["influencelow"].to_numpy()
homes_deviance, homes_df = content.deviance, content.df_resid
crossed_fall = homes_deviance - crossed.deviance
homes_p, crossed_p = special.chdtrc([homes_df, 6], [homes_deviance, crossed_fall])
assert (tenants * np.minimum(content.fitted, 1 - content.fitted) < 5).sum() == 1
assert crossed_p < 0.05 < homes_p < 0.06 and homes_df - crossed.df_resid == 6
