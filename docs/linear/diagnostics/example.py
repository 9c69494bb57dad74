# %% data
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import regnotes as rn

bike = rn.data.load("bike_daily")
plant = rn.data.load("stackloss")
inputs = plant.iloc[:, :3].to_numpy()
y = plant["stack_loss"].to_numpy()

# %% anscombe
anscombe = rn.data.load("anscombe")
sets = [rows for _, rows in anscombe.groupby("set")]
quartet = [rn.lm("y ~ x", rows) for rows in sets]
shared_coef, shared_r2 = quartet[0].coef.to_numpy(), quartet[0].r2
fig, axes = plt.subplots(2, 2, figsize=(4.6, 3.9), sharex=True, sharey=True)
for k, (ax, rows, line) in enumerate(zip(axes.flat, sets, quartet, strict=True), 1):
    assert np.allclose([*line.coef, line.r2], [*shared_coef, shared_r2], atol=0.005)
    assert np.allclose(line.se, quartet[0].se, atol=0.005)
    ax.axline((0, line.coef.iloc[0]), slope=line.coef.iloc[1], color="C1")
    ax.scatter(rows["x"], rows["y"], s=20, zorder=3)
    ax.set(title=str(k), xlim=(2, 20), ylim=(2, 14))
fig.supxlabel("$x$")
fig.supylabel("$y$")

# %% residual-gallery
size = 80
rng = np.random.default_rng(3)
x = np.linspace(0, 10, size)
noise = rng.normal(size=size)
patterns = {
    "No pattern": noise,
    "Curve": noise + 0.25 * (x - 5) ** 2,
    "Funnel": noise * (0.1 + 0.25 * x),
    "Outlier": noise + np.where(np.arange(size) == 50, 7, 0),
}
fig, axes = plt.subplots(2, 2, figsize=(4.6, 4.2), sharex=True, sharey=True)
for ax, (title, departure) in zip(axes.flat, patterns.items(), strict=True):
    line = rn.lm(x=x, y=2 * x + departure)
    ax.axhline(0, color="C7", lw=0.8)
    ax.scatter(line.fitted, line.residuals, s=10)
    ax.set_title(title)
fig.supxlabel("Fitted value")
fig.supylabel("Residual")

# %% qq-gallery
rng = np.random.default_rng(2)
levels = (np.arange(size) + 0.5) / size
shapes = {
    "Normal errors": rng.normal(size=size),
    "Skewed to the right": rng.exponential(size=size),
    "Heavy tails": rng.permutation(stats.t.ppf(levels, 2)),
    "Light tails": rng.uniform(size=size),
}
quantiles = stats.norm.ppf(levels)
fig, axes = plt.subplots(2, 2, figsize=(4.6, 4.4), sharex=True)
for ax, (title, draws) in zip(axes.flat, shapes.items(), strict=True):
    ranked = np.sort(rn.lm(x=x, y=2 * x + draws).influence()["rstandard"])
    quartiles = zip(stats.norm.ppf([0.25, 0.75]), np.quantile(ranked, [0.25, 0.75]), strict=True)
    ax.axline(*quartiles, color="C1", lw=1.2)
    ax.scatter(quantiles, ranked, s=10, zorder=3)
    ax.set(title=title, yticks=[-4, -2, 0, 2, 4], ylim=(ranked[0] - 0.7, ranked[-1] + 0.7))
fig.supxlabel("Normal quantile")
fig.supylabel("Std. residual")

# %% bicycles
formula = "rentals ~ temperature"
formula += " + I(temperature^2)"
formula += " + log1p(wet_hours)"
formula += " + season + working_day"
rides = rn.lm(formula, bike)
rn.plots.residuals(rides)

# %% bicycles-qq
rn.plots.qq(rides)

# %% worst
bike["r"] = rides.influence()["rstandard"]
worst = bike.nsmallest(2, "r")
print(worst[["date", "rentals", "r"]].round(1))

# %% bicycle-claims
rides_coef = rides.coef.to_numpy()
standard = rides.influence()["rstandard"]
lowest, highest, days = standard.min(), standard.max(), rides.nobs
worst_hours = int(bike["hours"][standard.idxmin()])
assert worst_hours == 18 and list(worst["date"]) == ["2011-08-27", "2011-11-24"]
assert lowest < -4 and highest < 3 and rides.residuals[rides.fitted < 1000].mean() > 300

# %% lever
base = sets[0]


def with_point(x_new, y_new):
    line = rn.lm(x=[*base["x"], x_new], y=[*base["y"], y_new])
    return (*line.coef, *line.influence().iloc[-1][["hat", "cooks_distance"]])


start = (27, 6)
height, tilt, start_h, start_d = with_point(*start)
assert tilt < shared_coef[1] / 2
fig, ax = plt.subplots()
ax.scatter(base["x"], base["y"], s=24)
ax.axline((0, shared_coef[0]), slope=shared_coef[1], color="C7", ls="--", lw=1.2)
ax.axline((0, height), slope=tilt, color="C1")
ax.plot(*start, "D", color="C1", ms=8)
ax.text(1, 18.5, f"h = {start_h:.2f}, D = {start_d:.2f}")
ax.set(xlim=(0, 30), ylim=(0, 20), xlabel="$x$", ylabel="$y$")

# %% lever-live
import altair as alt
import pandas as pd

settings = pd.DataFrame(
    [(a, b, *with_point(a, b)) for a in range(9, 28, 3) for b in range(2, 19, 2)],
    columns=["x", "y", "a", "b", "h", "d"],
).round(4)
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="x").scale(domain=(0, 30))
up = alt.Y("y:Q", title="y").scale(domain=(0, 20))
now = alt.Chart(settings).transform_filter("datum.x == px && datum.y == py")
alt.layer(
    alt.Chart(base[["x", "y"]]).mark_circle(size=34, opacity=1).encode(across, up),
    alt.Chart(pd.DataFrame({"x": [0, 30], "y": shared_coef @ [[1, 1], [0, 30]]}))
    .mark_line(color="gray", strokeDash=[4, 3], strokeWidth=1.2)
    .encode(across, up),
    now.transform_calculate(x="0", y="datum.a", x2="30", y2="datum.a + 30 * datum.b")
    .mark_rule(color=warm, strokeWidth=2, clip=True)
    .encode(across, up, x2="x2:Q", y2="y2:Q"),
    now.mark_point(shape="diamond", filled=True, color=warm, size=120, opacity=1).encode(
        across, up
    ),
    now.transform_calculate(
        label='"h = " + format(datum.h, ".2f") + ", D = " + format(datum.d, ".2f")'
    )
    .mark_text(align="left", x=8, y=8, fontSize=13)
    .encode(text="label:N"),
).properties(width=275, height=175).add_params(
    alt.param("px", start[0], alt.binding_range(min=9, max=27, step=3, name="x")),
    alt.param("py", start[1], alt.binding_range(min=2, max=18, step=2, name="y")),
)

# %% five
import pandas as pd

hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
quiz, four = rn.lm(x=hours, y=score), rn.lm(x=hours[:4], y=score[:4])
five_coef, four_coef = quiz.coef.to_numpy(), four.coef.to_numpy()
five_e = quiz.residuals.to_numpy().round(10) + 0  # adding 0 turns -0 into 0
x_bar, sxx = hours.mean(), len(hours) * hours.var()
five_sse, five_s2 = five_e @ five_e, quiz.sigma**2
five_h = 1 / len(hours) + (hours - x_bar) ** 2 / sxx
five_r = five_e / np.sqrt(five_s2 * (1 - five_h))
five_cook = five_r**2 / 2 * five_h / (1 - five_h)
by_package = quiz.influence()
assert np.allclose(
    by_package[["hat", "rstandard", "cooks_distance"]].T, [five_h, five_r, five_cook]
)
assert abs(five_e).argmax() == 3 and five_cook.argmax() == 4 and five_cook[0] == 0
five_room = 1 - five_h[4]
five_d = five_e[4] / five_room
five_drop = five_e[4] * five_d
four_s2 = (five_sse - five_drop) / four.df_resid
five_t = five_e[4] / np.sqrt(four_s2 * five_room)
four_prediction = four_coef @ [1, hours[4]]
five_dffits = five_t * np.sqrt(five_h[4] / five_room)
five_dfbetas = (five_coef[1] - four_coef[1]) / np.sqrt(four_s2 / sxx)
assert np.allclose([five_d, four_s2], [score[4] - four_prediction, four.sigma**2])
assert np.isclose(five_t, by_package["rstudent"].iloc[4]) and five_dfbetas < 0
pd.DataFrame({"x": hours, "e": five_e, "h": five_h, "r": five_r, "D": five_cook})

# %% numpy tags=["run"]
X = np.column_stack([np.ones(len(y)), inputs])
n, p = X.shape
H = X @ np.linalg.solve(X.T @ X, X.T)
h = np.diag(H)
e = y - H @ y
r = e / np.sqrt(e @ e / (n - p) * (1 - h))
cook = r**2 / p * h / (1 - h)
for i in np.argsort(-cook)[:3]:
    print(f"day {i + 1:2}", end="  ")
    print(f"h {h[i]:.2f}", end="  ")
    print(f"r {r[i]:5.2f}  D {cook[i]:.2f}")

# %% influence
plant.index += 1  # number the days from 1
fit = rn.lm("stack_loss ~ .", plant)
print(fit.influence().iloc[-2:, :4].round(2))

# %% plant
measures = fit.influence()
assert np.allclose(measures[["hat", "rstandard", "cooks_distance"]].T, [h, r, cook])
assert cook.argmax() == 20 and h.argmax() == 16 and cook[16] < 0.1 and r[20] < -2
with_coef, without_coef = fit.coef, rn.lm("stack_loss ~ .", plant.drop(21)).coef
shift = without_coef - with_coef
assert shift["water_temp"] < 0 < shift["air_flow"]
rn.plots.leverage(fit).set_title("", loc="left")

# %% dfbetas tags=["run"]
i = 20  # day 21
C = np.linalg.inv(X.T @ X)
d = e[i] / (1 - h[i])
s_i = np.sqrt((e @ e - e[i] * d) / (n - p - 1))
last_dffits = d * np.sqrt(h[i]) / s_i
scale = s_i * np.sqrt(np.diag(C))
last_dfbetas = C @ X[i] * d / scale
print("DFFITS ", last_dffits.round(2))
print("DFBETAS", last_dfbetas.round(2))

# %% dfbetas-functions
dffits = fit.influence()["dffits"]
print(dffits.loc[21].round(2))
print(fit.dfbetas().loc[[21]].round(2))

# %% time
assert np.isclose(measures["dffits"].loc[21], last_dffits)
assert np.allclose(fit.dfbetas().loc[21], last_dfbetas)
assert np.allclose(last_dfbetas * scale, -shift) and (abs(shift) > fit.se).iloc[1:3].all()
daily = rides.residuals.to_numpy()
lag_one = np.corrcoef(daily[1:], daily[:-1])[0, 1]
assert lag_one > 0.4
fig, (top, bottom) = plt.subplots(2, figsize=(4.6, 5), height_ratios=[1, 1.3])
top.bar(np.arange(days) + 1, daily, width=1)
top.set(xlabel="Day of the year", ylabel="Residual")
bottom.axhline(0, color="C7", lw=0.6)
bottom.axvline(0, color="C7", lw=0.6)
bottom.scatter(daily[:-1], daily[1:], s=12, alpha=0.5)
bottom.set(xlabel="Yesterday's residual", ylabel="Today's residual")

# %% lags
lags = rides.residuals.to_frame("today")
lags["lag1"] = lags["today"].shift(1)
lags["lag2"] = lags["today"].shift(2)
ar = rn.lm("today ~ lag1 + lag2 - 1", lags)
print(ar.coef.round(3))

# %% coverage
phi, left_over = ar.coef.to_numpy(), ar.residuals.autocorr()
assert abs(left_over) < 0.05 and phi[0] > phi[1] > 0
years, warm_up = 4000, 50
shocks = np.random.default_rng(10).normal(0, ar.sigma, (days + warm_up, years))
errors = shocks.copy()
for t in range(2, len(errors)):
    errors[t] += phi[0] * errors[t - 1] + phi[1] * errors[t - 2]
truth = rides.coef["temperature"]
critical = (rides.confint().loc["temperature"].iloc[1] - truth) / rides.se["temperature"]


def simulate(noise):
    refits = rides.refit(rides.fitted.to_numpy() + noise[warm_up:].T)
    slopes, se = refits.coef["temperature"], refits.se["temperature"]
    assert abs(slopes.mean() / truth - 1) < 0.01
    return (abs(slopes - truth) < critical * se).mean(), slopes.std() / se.mean()


(independent_coverage, _), (linked_coverage, understated) = simulate(shocks), simulate(errors)
assert abs(independent_coverage - 0.95) < 0.015 and linked_coverage < 0.88

# %% tests
res = rides.residuals.to_numpy()
bike["square"] = res**2
model = formula.replace("rentals", "square")
bp = len(res) * rn.lm(model, bike).r2
dw = np.sum(np.diff(res) ** 2) / np.sum(res**2)
w, w_p = stats.shapiro(res)
print(f"BP {bp:.1f}  DW {dw:.2f}  W {w:.3f}")

# %% test-functions
print(rn.breusch_pagan(rides))
print(rn.durbin_watson(rides))

# %% test-claims
assert np.isclose(rn.breusch_pagan(rides)["statistic"], bp)
assert np.isclose(rn.durbin_watson(rides)["statistic"], dw)
bp_df = len(rides_coef) - 1
bp_p = stats.chi2.sf(bp, bp_df)
columns = np.linalg.qr(rides.design.x)[0]
null = shocks[warm_up:] - columns @ (columns.T @ shocks[warm_up:])
dw_critical = np.quantile((np.diff(null, axis=0) ** 2).sum(axis=0) / (null**2).sum(axis=0), 0.05)
assert bp_p < 0.05 and w_p < 0.05 and dw < dw_critical - 0.5
assert abs(dw - 2 * (1 - res[1:] @ res[:-1] / (res @ res))) < 0.02
sizes, rejected, covered = [15, 500], [], []
rng = np.random.default_rng(8)
for count in sizes:
    places = np.linspace(-1, 1, count)
    responses = places + rng.gamma(4, size=(2000, count))
    tilts = responses @ places / (places @ places)
    left = responses - responses.mean(axis=1, keepdims=True) - np.outer(tilts, places)
    tilt_se = np.sqrt((left**2).sum(axis=1) / (count - 2) / (places @ places))
    rejected.append(np.mean([stats.shapiro(sample).pvalue < 0.05 for sample in left]))
    covered.append(np.mean(abs(tilts - 1) < stats.t.ppf(0.975, count - 2) * tilt_se))
assert rejected[0] < 0.3 and rejected[1] > 0.99 and abs(covered[1] - 0.95) < 0.015

# %% exercises
steps = np.diff(five_e)
step_squares = steps @ steps
five_dw = step_squares / five_sse
worst_t, worst_df = rides.influence()["rstudent"].min(), int(rides.df_resid) - 1
worst_p = 2 * stats.t.cdf(worst_t, worst_df)
assert five_dw > 2 and worst_p * days < 0.05
assert np.isclose(quartet[3].influence()["hat"].max(), 1)
last_deleted = e[20] / (1 - h[20])
last_prediction = rn.lm("stack_loss ~ .", plant.drop(21)).predict(plant.loc[[21]]).iloc[0]
assert np.isclose(y[20] - last_prediction, last_deleted)
against_y = np.corrcoef(daily, bike["rentals"])[0, 1]
assert np.isclose(against_y**2, 1 - rides.r2)
beyond_two = int((abs(standard) > 2).sum())
assert abs(beyond_two - 0.05 * days) < 6
assert np.allclose(measures["rstudent"], r * np.sqrt((n - p - 1) / (n - p - r**2)))
shifted = rn.lm(x=np.column_stack([inputs, np.arange(n) == 20]), y=y)
dummy_t = shifted.statistic.iloc[-1]
assert np.allclose([shifted.coef.iloc[-1], dummy_t], [last_deleted, measures["rstudent"].loc[21]])

# %% trees
trees = rn.data.load("trees")
trees.index += 1
timber = rn.lm("volume ~ .", trees)
three = timber.influence().loc[[18, 20, 31]]
print(three.iloc[:, :3].round(3))

# %% masking
anscombe = rn.data.load("anscombe")
points = anscombe.query("set == 1")
xs, ys = list(points["x"]), list(points["y"])
masked = []
for k in [1, 2, 3]:
    m = rn.lm(x=xs + [27] * k, y=ys + [6] * k)
    last = m.influence().iloc[-1]
    masked.append(last["cooks_distance"])
    print(k, f"{m.coef.iloc[1]:.2f}", end=" ")
    print(f"{last['hat']:.2f} {masked[-1]:.2f}")

# %% engel
engel = rn.data.load("engel")
models = ["foodexp ~ income"]
models += ["log(foodexp) ~ log(income)"]
engel_bp, engel_cook = [], []
for model in models:
    food = rn.lm(model, engel)
    D = food.influence()["cooks_distance"]
    rest = rn.lm(model, engel.drop(D.idxmax()))
    BP = rn.breusch_pagan(food)["statistic"]
    engel_bp.append(BP)
    engel_cook.append(D.max())
    b = food.coef.iloc[1], rest.coef.iloc[1]
    print(np.round([BP, D.max(), *b], 3))

# %% exercise-claims
n_trees, tree_h, tree_r = len(trees), three["hat"].to_numpy(), three["rstandard"].to_numpy()
tree_cook = three["cooks_distance"].to_numpy()
tree_t, tree_dffits = three.loc[31, ["rstudent", "dffits"]]
logged = rn.lm("log(volume) ~ log(diameter) + log(height)", trees)
logged_cook = logged.influence()["cooks_distance"].loc[31]
assert list(tree_h > 6 / n_trees) == [False, True, True] and tree_dffits > 1
assert trees["diameter"].idxmax() == 31 and logged_cook < 0.05
assert masked[0] > 1 > masked[1] > masked[2] and m.coef.iloc[1] < tilt
richest, elasticity = engel["income"].idxmax(), b[0]
engel_shifts = []
for model in models:
    whole, trimmed = rn.lm(model, engel), rn.lm(model, engel.drop(richest))
    assert whole.influence()["cooks_distance"].idxmax() == richest and whole.residuals[richest] < 0
    engel_shifts.append(((trimmed.coef - whole.coef) / whole.se).iloc[1])
assert engel_shifts[0] > 3 > 1 > engel_shifts[1] > 0 and engel_bp[0] > engel_bp[1] > 3.84
