# %% scatter
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

year = rn.data.load("bike_daily")
n = len(year)
fig, ax = plt.subplots()
ax.scatter(year["temperature"], year["rentals"], s=14, alpha=0.6)
ax.set(xlabel="Temperature (°C)", ylabel="Rentals")

# %% squares
few = year[year["date"].str.endswith("-15")]
n_few = len(few)
few_x, few_y = few["temperature"].to_numpy(), few["rentals"].to_numpy()
few_best = rn.lm("rentals ~ temperature", few).coef.to_numpy()
guess = np.array([2600.0, 40.0])
x_range, y_range = (-2, 40), (0, 6000)
intercept_range, slope_range = (0, 3200), (20, 280)

# SSE rises as a quadratic form about its minimum, so its contours are ellipses.
design = np.column_stack([np.ones(n_few), few_x])
angles = np.linspace(0, 2 * np.pi, 120)
circle = np.array([np.cos(angles), np.sin(angles)])
unit = np.linalg.solve(np.linalg.cholesky(design.T @ design).T, circle)
contours = [few_best[:, None] + radius * unit for radius in (700, 1400, 2100, 2800, 3500)]

fig, (top, bottom) = plt.subplots(2, figsize=(4.6, 5.6), height_ratios=[1.2, 1])
line = guess[0] + guess[1] * few_x
gaps = few_y - line
aspect = 0.62
sides = abs(gaps) * aspect * np.ptp(x_range) / np.ptp(y_range)
top.bar(few_x, gaps, sides, line, align="edge", color="C1", alpha=0.22)
top.vlines(few_x, line, few_y, color="C1", lw=1)
top.axline((0, guess[0]), slope=guess[1], color="C1")
top.scatter(few_x, few_y, s=26, zorder=3)
top.set(xlim=x_range, ylim=y_range, box_aspect=aspect)
top.set(xlabel="Temperature (°C)", ylabel="Rentals")
for contour in contours:
    bottom.plot(*contour, color="C7", lw=0.8)
bottom.plot(*few_best, "+", color="C0", ms=11, mew=2)
bottom.plot(*guess, "o", color="C1", ms=8)
bottom.set(xlim=intercept_range, ylim=slope_range, xlabel="Intercept", ylabel="Slope")

# %% squares-live
import altair as alt

sliders = [
    alt.param("b0", guess[0], alt.binding_range(min=0, max=3200, step=20, name="Intercept")),
    alt.param("b1", guess[1], alt.binding_range(min=20, max=280, step=1, name="Slope")),
]
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Temperature (°C)").scale(domain=x_range, nice=False)
up = alt.Y("y:Q", title="Rentals").scale(domain=y_range)
days = (
    alt.Chart(pd.DataFrame({"x": few_x, "y": few_y}))
    .transform_calculate(fit="b0 + b1 * datum.x")
    .transform_calculate(
        right=f"datum.x + abs(datum.y - datum.fit) * {aspect * np.ptp(x_range) / np.ptp(y_range)}",
        square="pow(datum.y - datum.fit, 2)",
    )
)
lines = alt.layer(
    days.mark_rect(color=warm, opacity=0.22, clip=True).encode(
        across, up, x2="right:Q", y2="fit:Q"
    ),
    alt.Chart(pd.DataFrame({"x": x_range}))
    .transform_calculate(y="b0 + b1 * datum.x")
    .mark_line(color=warm, clip=True)
    .encode(across, up),
    days.mark_circle(size=36, opacity=1).encode(across, up),
    days.transform_aggregate(sse="sum(square)")
    .transform_calculate(label='"SSE = " + format(round(datum.sse), ",")')
    .mark_text(align="left", x=8, y=-10, fontSize=13)
    .encode(text="label:N"),
).properties(width=275, height=round(275 * aspect))

across = alt.X("x:Q", title="Intercept").scale(domain=intercept_range, nice=False)
up = alt.Y("y:Q", title="Slope").scale(domain=slope_range, nice=False)
rings = pd.concat(
    pd.DataFrame({"x": ring[0], "y": ring[1], "ring": k, "angle": angles})
    for k, ring in enumerate(contours)
)
best = alt.Chart(pd.DataFrame({"x": few_best[:1], "y": few_best[1:]})).encode(across, up)
surface = alt.layer(
    alt.Chart(rings)
    .mark_line(color="gray", strokeWidth=0.8, clip=True)
    .encode(across, up, detail="ring:N", order="angle:Q"),
    best.mark_point(shape="M-1 0H1M0 -1V1", size=130, opacity=1),
    best.transform_calculate(x="b0", y="b1").mark_circle(color=warm, size=90, opacity=1),
).properties(width=275, height=140)
alt.vconcat(lines, surface).add_params(*sliders)

# %% data
import numpy as np

import regnotes as rn

bike = rn.data.load("bike_daily")
x = bike["temperature"].to_numpy()
y = bike["rentals"].to_numpy()
print(bike.iloc[:3, :3])

# %% by-hand tags=["run"]
dx = x - x.mean()
dy = y - y.mean()
slope = (dx * dy).sum() / (dx**2).sum()
intercept = y.mean() - slope * x.mean()
print(f"{intercept = :.2f}")
print(f"{slope = :.2f}")

# %% fit
fit = rn.lm("rentals ~ temperature", bike)
print(fit.coef.round(2))

# %% claims
assert np.allclose(fit.coef, [intercept, slope])
estimates, r2 = fit.coef, fit.r2
x_mean, y_mean, x_min, x_max = x.mean(), y.mean(), x.min(), x.max()
sxx, sxy, sst = (dx**2).sum(), (dx * dy).sum(), (dy**2).sum()
sse = (fit.residuals**2).sum()
backwards_slope = 1 / rn.lm("temperature ~ rentals", bike).coef["rentals"]
assert x_min < 0 and x_max < 40 and backwards_slope > 1.5 * slope
parabola_r2 = rn.lm(x=np.arange(1, 11), y=np.arange(1, 11) ** 2).r2
assert parabola_r2 > 0.9

# %% line
fig, ax = plt.subplots()
ax.scatter(x, y, s=14, alpha=0.45)
ends = np.array([x_min, x_max])
ax.plot(ends, intercept + slope * ends, color="C1")
ax.plot(x_mean, y_mean, "D", color="black", ms=7)
ax.set(xlabel="Temperature (°C)", ylabel="Rentals")

# %% residuals
residuals = fit.residuals.to_numpy()
fig, ax = plt.subplots(figsize=(4.6, 2.8))
ax.axhline(0, color="C1")
ax.scatter(x, residuals, s=14, alpha=0.6)
ax.set(xlabel="Temperature (°C)", ylabel="Residual")
hot_mean = residuals[x > 28].mean()
assert hot_mean < 0 and residuals[x < 3].mean() < 0 < residuals[(x > 12) & (x < 25)].mean()
assert y[x > 28].mean() < y[(x > 22) & (x <= 28)].mean()

# %% r2 tags=["run"]
e = y - (intercept + slope * x)
total = ((y - y.mean()) ** 2).sum()
share = 1 - (e**2).sum() / total
r = np.corrcoef(x, y)[0, 1]
print(f"R2 = {share:.4f}")
print(f"r2 = {r**2:.4f}")


# %% deviations
def with_sums(columns):
    table = pd.DataFrame(columns, index=list("12345"))
    table.loc["Sum"] = table.sum()
    return table.rename_axis("$i$")


hours, scores = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
quiz_sums, quiz_means = [hours.sum(), scores.sum()], [hours.mean(), scores.mean()]
u, v = hours - hours.mean(), scores - scores.mean()
quiz_sxx, quiz_sxy, quiz_sst = u @ u, u @ v, v @ v
with_sums({"$u_i$": u, "$v_i$": v, "$u_i^2$": u**2, "$u_i v_i$": u * v, "$v_i^2$": v**2})

# %% pencil
quiz_b1 = quiz_sxy / quiz_sxx
quiz_b0 = scores.mean() - quiz_b1 * hours.mean()
quiz_fitted = quiz_b0 + quiz_b1 * hours
quiz_e = scores - quiz_fitted
quiz_sse, quiz_ssr = quiz_e @ quiz_e, quiz_b1**2 * quiz_sxx
quiz_r2 = quiz_ssr / quiz_sst
quiz = rn.lm(x=hours, y=scores)
assert np.allclose([quiz_b0, quiz_b1, quiz_r2], [*quiz.coef, quiz.r2])
assert quiz_e.sum() == hours @ quiz_e == 0 and quiz_ssr + quiz_sse == quiz_sst
with_sums(
    {
        "$y_i$": scores,
        r"$\hat y_i$": quiz_fitted,
        "$e_i$": quiz_e,
        "$x_i e_i$": hours * quiz_e,
        "$e_i^2$": quiz_e**2,
    }
)

# %% exercises
small_x, small_y = np.array([1, 2, 3, 4]), np.array([2, 3, 7, 8])
small = rn.lm(x=small_x, y=small_y)
small_coef, small_e, small_r2 = small.coef.to_numpy(), small.residuals.to_numpy(), small.r2
small_sxx = ((small_x - small_x.mean()) ** 2).sum()
small_sxy = ((small_x - small_x.mean()) * small_y).sum()
small_means = [small_x.mean(), small_y.mean()]
small_sse, small_sst = (small_e**2).sum(), ((small_y - small_y.mean()) ** 2).sum()

fahrenheit = rn.lm("rentals ~ I(1.8 * temperature + 32)", bike)
fahrenheit_coef = fahrenheit.coef.to_numpy()
assert np.allclose([fahrenheit.r2, share, r**2], r2) and fahrenheit_coef[0] < 0

origin = rn.lm("rentals ~ temperature - 1", bike)
origin_slope, origin_mean = origin.coef["temperature"], origin.residuals.mean()


small_u, small_v = small_x - small_x.mean(), small_y - small_y.mean()

lost_y = np.array([7, 12])
lost = rn.lm(x=np.arange(5), y=[4, 3, 9, *lost_y])
lost_coef, lost_e = lost.coef.to_numpy(), lost.residuals.to_numpy()[3:]
assert np.allclose(lost.residuals[:3], [1, -2, 2])

given_r = -np.sqrt(0.64)
given_ratio, given_back = -2 / given_r, 0.64 / -2
assert np.isclose(given_ratio, 2.5)

warm_day = x > 15
group_means = [y[~warm_day].mean(), y[warm_day].mean()]
assert np.allclose(rn.lm(x=warm_day.astype(float), y=y).coef.cumsum(), group_means)

first, second = np.triu_indices(len(hours), 1)
runs, rises = hours[second] - hours[first], scores[second] - scores[first]
assert np.isclose(np.average(rises / runs, weights=runs**2), quiz_b1)

# %% narrow
days_kept = bike[(x >= 10) & (x <= 20)]
form = "rentals ~ temperature"
mild = rn.lm(form, days_kept)
mild_n, mild_r2 = mild.nobs, mild.r2
mild_rms = np.sqrt(mild.rss / mild_n)
print(f"R2 = {mild_r2:.2f}")
print(f"RMSE = {mild_rms:.0f}")

# %% anscombe
quartet = rn.data.load("anscombe")
quartet = quartet.sort_values(["set", "x"])
sets = quartet.groupby("set")
four = [rn.lm("y ~ x", s) for _, s in sets]
rows = [[*f.coef, f.r2] for f in four]
print(np.round(rows, 2))

# %% anscombe-residuals
left = np.array([f.residuals for f in four])
print(left.T.round(1) + 0.0)

# %% trees
trees = rn.data.load("trees")
d, h = trees["diameter"], trees["height"]
tree_r2 = []
thirds = np.arange(31) * 3 // 31
for size in h, d, d**2 * h:
    cone = rn.lm(x=size, y=trees["volume"])
    by = cone.residuals.groupby(thirds)
    tree_r2.append(cone.r2)
    means = by.mean().to_numpy().round(1)
    print(f"{cone.r2:.2f}", means)
print(cone.coef.to_numpy().round(5))

# %% analysis-claims
all_rms = np.sqrt(sse / n)
assert mild_r2 < r2 / 2 and abs(mild_rms / all_rms - 1) < 0.15
quartet_worst = left[2].max()
assert np.ptp(rows, axis=0).max() < 0.01 and (np.diff(np.sign(left[1])) != 0).sum() == 2
assert left[1, 0] < 0 and (np.diff(np.delete(left[2], left[2].argmax())) < 0).all()
assert list(quartet.query("set == 4")["x"]) == [8] * 10 + [19] and np.isclose(left[3, -1], 0)
tree_n, girths = len(trees), [d.min(), d.max()]
cone_coef, cone_rms = cone.coef.to_numpy(), np.sqrt(cone.rss / tree_n)
bent = rn.lm(x=d, y=trees["volume"]).residuals.groupby(thirds).mean()
assert d.is_monotonic_increasing and list(np.sign(bent)) == [1, -1, 1]
assert tree_r2[0] < 0.4 and abs(means).max() < abs(bent).max() / 3 and abs(cone_coef[0]) < 0.5
