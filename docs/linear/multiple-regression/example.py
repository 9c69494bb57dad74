# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

penguins = rn.data.load("penguins")
penguins = penguins.dropna(subset="bill_depth")
y = penguins["bill_depth"].to_numpy()
bill = penguins["bill_length"].to_numpy()
flipper = penguins["flipper_length"].to_numpy()
print(len(penguins))

# %% scatter
n = len(y)
pooled = rn.lm("bill_depth ~ bill_length", penguins)
pooled_coef, pooled_se = pooled.coef.to_numpy(), pooled.se.to_numpy()
assert pooled_coef[1] < 0 and pooled.pvalues["bill_length"] < 0.001
ends = np.array([bill.min(), bill.max()])
bill_axes = {"xlabel": "Bill length (mm)", "ylabel": "Bill depth (mm)"}
fig, ax = plt.subplots()
ax.scatter(bill, y, s=14, alpha=0.6)
ax.plot(ends, pooled_coef[0] + pooled_coef[1] * ends, color="C1")
ax.set(**bill_axes)

# %% pencil
from scipy import stats

hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
five = np.column_stack([np.ones_like(hours), hours])
xtx, xty = five.T @ five, five.T @ score
det = xtx[0, 0] * xtx[1, 1] - xtx[0, 1] * xtx[1, 0]
inverse = np.array([[xtx[1, 1], -xtx[0, 1]], [-xtx[1, 0], xtx[0, 0]]]) / det
five_coef = inverse @ xty
five_e = score - five @ five_coef
five_sse, five_df = five_e @ five_e, len(score) - 2
five_s2 = five_sse / five_df
five_cov = five_s2 * inverse
five_se = np.sqrt(np.diag(five_cov))
new_hours = 4
five_new = five_coef @ [1, new_hours]
five_h0 = inverse[0, 0] + 2 * new_hours * inverse[0, 1] + new_hours**2 * inverse[1, 1]
five_t = stats.t.ppf(0.975, five_df)
five_margins = five_t * np.sqrt(five_s2 * np.array([five_h0, 1 + five_h0]))
quiz = rn.lm("y ~ x", {"x": hours, "y": score})
assert np.allclose([quiz.coef, quiz.se], [five_coef, five_se]) and five_cov[0, 1] < 0
assert np.allclose(five.T @ five_e, 0)
for kind, margin in zip(["confidence", "prediction"], five_margins, strict=True):
    assert np.isclose(quiz.predict({"x": [new_hours]}, kind)["upper"].iloc[0], five_new + margin)

# %% projection
fig, ax = plt.subplots(figsize=(4.6, 2.9))
origin, foot, tip, rival = np.array([[0, 0], [3.3, 0.45], [3.3, 2.9], [4.6, 0.0]])
ax.fill([-1.1, 4.7, 6.3, 0.5], [-1.05, -1.05, 1.35, 1.35], color="C0", alpha=0.13, lw=0)
for start, end, colour in [
    (origin, (1.5, -0.7), "C7"),
    (origin, (1.9, 1.0), "C7"),
    (origin, tip, "black"),
    (origin, foot, "C0"),
    (foot, tip, "C1"),
]:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=style)
ax.plot(*np.array([foot, rival, tip]).T, "--", color="C7", lw=1)
ax.plot(*rival, "o", color="C7")
ax.plot([3.0, 3.0, 3.3], [0.41, 0.71, 0.75], color="C1", lw=1)
for place, text, colour in [
    ((1.6, 1.8), "$y$", "black"),
    ((2.95, 1.6), "$e$", "C1"),
    ((2.3, -0.1), r"$\hat y = X\hat\beta$", "C0"),
    ((4.7, -0.1), "$Xb$", "C7"),
    ((-0.3, -0.15), "$0$", "black"),
]:
    ax.text(*place, text, color=colour, size=14)
ax.text(1.6, -0.85, "Columns of $X$", color="C7")
ax.set(xlim=(-1.1, 6.3), ylim=(-1.1, 3))
ax.axis("off")

# %% numpy tags=["run"]
columns = [np.ones(len(y)), bill, flipper]
X = np.column_stack(columns)
n_rows, p = X.shape
beta = np.linalg.solve(X.T @ X, X.T @ y)
e = y - X @ beta
s2 = e @ e / (n_rows - p)
XtX_inv = np.linalg.inv(X.T @ X)
se = np.sqrt(s2 * np.diag(XtX_inv))
print("beta", beta.round(4))
print("se  ", se.round(4))
print(np.allclose(X.T @ e, 0, atol=1e-5))

# %% fit
fit = rn.lm(
    "bill_depth ~ bill_length + flipper_length",
    penguins,
)
print(fit.summary())

# %% anova
print(rn.anova_table(fit))

# %% claims
assert np.allclose(fit.coef, beta) and np.allclose(fit.se, se)
interval = fit.confint().loc["bill_length"].to_numpy()
r2, pooled_r2 = fit.r2, pooled.r2
sse, ssr, sst = e @ e, np.sum((X @ beta - y.mean()) ** 2), np.sum((y - y.mean()) ** 2)
msr = ssr / (p - 1)
overall_f, f_critical = msr / s2, stats.f.ppf(0.95, p - 1, n - p)
adjusted = 1 - s2 / (sst / (n - 1))
assert np.isclose(sst, ssr + sse) and overall_f > 10 * f_critical and 0 < r2 - adjusted < 0.01
assert np.isclose(stats.f.logsf(overall_f, p - 1, n - p), np.log(fit.f_pvalue))
assert np.allclose(rn.anova_table(fit)["sum_sq"], [ssr, sse, sst])
assert interval[0] > 0 > beta[2] and r2 > pooled_r2
delta = rn.lm("flipper_length ~ bill_length", penguins).coef["bill_length"]
assert np.isclose(pooled_coef[1], beta[1] + beta[2] * delta)

# %% slices
chosen, reach = 190, 3
near = abs(flipper - chosen) <= reach
fig, ax = plt.subplots()
ax.scatter(bill[~near], y[~near], s=12, color="C7", alpha=0.25)
ax.scatter(bill[near], y[near], s=24)
ax.plot(ends, beta[0] + beta[1] * ends + beta[2] * chosen, color="C1")
ax.set(xlim=(30, 62), ylim=(12, 23), **bill_axes)
mixed, long = abs(flipper - 208) <= reach, flipper > 210
flat, steep = (np.polyfit(bill[rows], y[rows], 1)[0] for rows in (near, mixed))
assert flat < beta[1] < steep / 3 and penguins["species"][mixed].nunique() == 3
assert bill[long].mean() > bill[near].mean() and y[long].mean() < y[near].mean()
assert (penguins["species"][long] == "Gentoo").mean() > 0.9

# %% slices-live
import altair as alt
import pandas as pd

slider = alt.binding_range(min=178, max=228, step=1, name="Flipper length (mm)")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Bill length (mm)").scale(domain=(30, 62), nice=False)
up = alt.Y("y:Q", title="Bill depth (mm)").scale(domain=(12, 23), nice=False)
birds = alt.Chart(pd.DataFrame({"x": bill, "y": y, "f": flipper})).encode(across, up)
alt.layer(
    birds.mark_circle(size=16, color="gray", opacity=0.25),
    birds.transform_filter(f"abs(datum.f - held) <= {reach}").mark_circle(size=34, opacity=1),
    alt.Chart(pd.DataFrame({"x": ends}))
    .transform_calculate(y=f"{beta[0]} + {beta[1]} * datum.x + {beta[2]} * held")
    .mark_line(color=warm, clip=True)
    .encode(across, up),
).properties(width=275, height=175).add_params(alt.param("held", chosen, slider))

# %% leftovers
model = "bill_length ~ flipper_length"
u = rn.lm(model, penguins).residuals
model = "bill_depth ~ flipper_length"
v = rn.lm(model, penguins).residuals
added_slope = (u @ v) / (u @ u)
print(round(added_slope, 4))

# %% added
assert np.isclose(added_slope, beta[1])
fig, ax = plt.subplots()
ax.axhline(0, color="C7", lw=0.6)
ax.axvline(0, color="C7", lw=0.6)
ax.scatter(u, v, s=14, alpha=0.6)
span = np.array([u.min(), u.max()])
ax.plot(span, added_slope * span, color="C1")
ax.set(xlabel="Bill length, flipper removed (mm)", ylabel="Bill depth, flipper removed (mm)")

# %% predict
new = {
    "bill_length": [44, 33],
    "flipper_length": [200, 230],
}
bands = fit.predict(new, interval="prediction")
print(bands.round(2))

# %% hidden
new_rows = np.column_stack([np.ones(2), *new.values()])
bird_h = np.diag(new_rows @ np.linalg.solve(X.T @ X, new_rows.T))
bird_upper = bands["upper"].to_numpy()
margins = stats.t.ppf(0.975, n - p) * np.sqrt(s2 * (1 + bird_h))
assert np.allclose(bird_upper, new_rows @ beta + margins) and margins[1] < 1.05 * margins[0]
assert bird_h[0] < p / n and bird_h[1] > fit.influence()["hat"].max()
assert (X.min(axis=0) <= new_rows).all() and (new_rows <= X.max(axis=0)).all()

# %% exercises
exam_sst, exam_sse, exam_df = 500, 200, [3, 24 - 4]
exam = {"df": exam_df, "ssr": exam_sst - exam_sse, "mse": exam_sse / exam_df[1]}
exam |= {"msr": exam["ssr"] / exam_df[0], "r2": exam["ssr"] / exam_sst}
exam |= {"f": exam["msr"] / exam["mse"], "critical": stats.f.ppf(0.95, *exam_df)}
exam["adjusted"] = 1 - exam["mse"] / (exam_sst / sum(exam_df))
assert exam["f"] > exam["critical"]
runs = np.array([[1, 1, 1, 1, 1], [-1, 1, -1, 1, 0], [-1, -1, 1, 1, 0]]).T
yields = np.array([10, 14, 12, 20, 14])
runs_xtx, runs_xty = np.diag(runs.T @ runs), runs.T @ yields
runs_coef = runs_xty / runs_xtx
runs_e = yields - runs @ runs_coef
runs_sse = runs_e @ runs_e
runs_s2 = runs_sse / 2
runs_se = np.sqrt(runs_s2 / runs_xtx[1])
assert (runs.T @ runs == np.diag(runs_xtx)).all()
assert np.isclose(rn.lm(x=runs[:, 1:], y=yields).se.iloc[1], runs_se)

spot, spot_inverse = np.array([1, 5, 3]), np.array([[37, -8, -4], [-8, 4, -2], [-4, -2, 5]]) / 100
spot_fit, spot_product = spot @ [4, 2, 3], spot_inverse @ spot
spot_h, spot_diagonal = spot @ spot_product, spot**2 @ np.diag(spot_inverse)
spot_t = stats.t.ppf(0.975, 17)
spot_margins = spot_t * 2 * np.sqrt([spot_h, 1 + spot_h])
assert np.isclose(np.linalg.inv(spot_inverse)[0, 0], 20) and spot_diagonal > 5 * spot_h

multiple_r = np.corrcoef(y, X @ beta)[0, 1]
assert np.isclose(multiple_r**2, r2)
assert np.isclose(se[1] ** 2, s2 / (n * bill.var()) + delta**2 * se[2] ** 2)

# %% trees
trees = rn.data.load("trees")
model = "volume ~ diameter + height"
cherry = rn.lm(model, trees)
print(cherry.summary())

# %% mass
model = "body_mass ~ bill_depth"
alone = rn.lm(model, penguins)
model += " + flipper_length"
mass = rn.lm(model, penguins)
model = "flipper_length ~ bill_depth"
link = rn.lm(model, penguins)
mass_alone = alone.coef["bill_depth"]
mass_coef = mass.coef.to_numpy()
mass_delta = link.coef["bill_depth"]
print(f"{mass_alone:.1f} {mass_delta:.3f}")
print(mass_coef.round(2))
print(mass.confint().loc[["bill_depth"]])

# %% half
half = rn.lm(x=u.to_numpy(), y=y)
half_se = half.se.iloc[1]
print(f"{half.coef.iloc[1]:.4f} {half_se:.4f}")

# %% cholesterol
patients = rn.data.load("diabetes_progression")
model = "progression ~ tc"
tc_slopes = []
for more in ["", "+ age + bmi + bp", "+ ltg"]:
    model += more
    step = rn.lm(model, patients)
    tc_slopes.append(step.coef["tc"])
    low, high = step.confint().loc["tc"]
    print(f"{tc_slopes[-1]:5.2f}", end=" ")
    print(f"({low:.2f}, {high:.2f})")

# %% exercise-claims
timber_coef = cherry.coef.to_numpy()
timber = {"df": cherry.df_resid, "s": cherry.sigma, "se": cherry.se["height"], "sse": cherry.rss}
timber["t"] = stats.t.ppf(0.975, cherry.df_resid)
timber["limits"] = cherry.confint().loc["height"].to_numpy()
timber["sst"] = round(cherry.rss / (1 - cherry.r2), -2)
assert timber_coef[2] < timber_coef[1] < 30 * timber_coef[2]
mass_interval = mass.confint().loc["bill_depth"].to_numpy()
assert mass_alone < 0 < mass_coef[1] and mass_interval[0] < 0 < mass_interval[1]
assert np.isclose(mass_alone, mass_coef[1] + mass_coef[2] * mass_delta)
assert np.isclose(half.coef.iloc[1], beta[1]) and half_se > se[1]
n_patients, tc_ltg = len(patients), patients["tc"].corr(patients["ltg"])
assert rn.lm("progression ~ tc + age + bmi + bp", patients).pvalues["tc"] > 0.05
assert tc_slopes[0] > tc_slopes[1] > 0 > high and step.statistic["ltg"] > 5 and tc_ltg > 0
