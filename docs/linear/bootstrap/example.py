# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

engel = rn.data.load("engel")
x = engel["income"].to_numpy()
y = engel["foodexp"].to_numpy()
fit = rn.lm("foodexp ~ income", engel)

# %% resample
households, slope, usual_se = len(x), fit.coef["income"], fit.se["income"]
hc3 = rn.lm("foodexp ~ income", engel, vcov="HC3").se["income"]
richest, ends = x.argmax(), np.array([0, 5200])
shown = np.random.default_rng(3).multinomial(households, np.full(households, 1 / households), 20)
lines = np.array([np.polyfit(x, y, 1, w=np.sqrt(counts)) for counts in shown])
copies_shown = shown[:, richest]
assert lines[copies_shown == 0, 0].mean() > lines[copies_shown > 0, 0].mean() + 0.05
assert hc3 > 4 * usual_se
fig, ax = plt.subplots()
for line in lines:
    ax.plot(ends, np.polyval(line, ends), color="C7", lw=0.6, alpha=0.6)
for times in range(1, shown[-1].max() + 1):  # dots of one size share a path, for a lighter file
    these = shown[-1] == times
    ax.scatter(x[these], y[these], s=12 * times, color="C0", alpha=0.6, zorder=3)
left_out = shown[-1] == 0
ax.scatter(x[left_out], y[left_out], s=10, marker="x", lw=0.6, color="C7", zorder=3)
ax.plot(ends, np.polyval(lines[-1], ends), color="C1", zorder=4)
ax.set(xlim=ends, ylim=(0, 3000), xlabel="Income (francs)", ylabel="Food spending (francs)")

# %% resample-live
import altair as alt
import pandas as pd

points = pd.DataFrame({"x": x.round(), "y": y.round()})
points["counts"] = ["".join(map(str, column)) for column in shown.T]
assert shown.max() < 10  # one digit for each sample
drawn_lines = pd.DataFrame(
    [
        (k, end, round(np.polyval(line, end)), round(line[0], 3))
        for k, line in enumerate(lines, 1)
        for end in ends
    ],
    columns=["k", "x", "y", "b"],
)
slider = alt.binding_range(min=1, max=len(lines), step=1, name="Sample")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Income (francs)").scale(domain=(0, 5200), nice=False)
up = alt.Y("y:Q", title="Food spending (francs)").scale(domain=(0, 3000), nice=False)
dots = (
    alt.Chart(points)
    .transform_calculate(w="toNumber(substring(datum.counts, draw - 1, draw))")
    .encode(across, up)
)
paths = alt.Chart(drawn_lines).encode(across, up, detail="k:N")
alt.layer(
    paths.transform_filter("datum.k < draw").mark_line(
        color="gray", strokeWidth=0.6, opacity=0.6, clip=True
    ),
    dots.transform_filter("datum.w == 0").mark_point(
        shape="M-1,-1L1,1M-1,1L1,-1", size=30, color="gray", strokeWidth=1.2, filled=False
    ),
    dots.mark_circle(opacity=0.6).encode(
        size=alt.Size("w:Q", legend=None).scale(domain=(0, 9), range=(0, 180))
    ),
    paths.transform_filter("datum.k == draw").mark_line(color=warm, clip=True),
    alt.Chart(drawn_lines)
    .transform_filter("datum.k == draw && datum.x == 0")
    .transform_calculate(label="""'Slope' + " " + format(datum.b, ".3f")""")
    .mark_text(align="left", x=4, y=-9, fontSize=12)
    .encode(text="label:N"),
).properties(width=275, height=160).add_params(alt.param("draw", len(lines), slider))

# %% five
from itertools import permutations, product

import pandas as pd

hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
five = rn.lm(x=hours, y=score)
picks = np.array([[1, 2, 4, 4, 4], [1, 1, 3, 5, 5], [2, 2, 3, 3, 5]])
assert (picks.mean(axis=1) == 3).all()  # a student's number is also the hours of study
pick_sxx, pick_sxy = ((picks - 3) ** 2).sum(axis=1), ((picks - 3) * score[picks - 1]).sum(axis=1)
pick_slopes = pick_sxy / pick_sxx
pick_mean, pick_se = pick_slopes.mean(), pick_slopes.std(ddof=1)
every = np.array(list(product(hours, repeat=5)))
n_every, varied = len(every), every[every.std(axis=1) > 0]
centred = varied - varied.mean(axis=1, keepdims=True)
ideal_se = np.std((centred * score[varied - 1]).sum(axis=1) / (centred**2).sum(axis=1))
five_se, five_p, five_e = five.se.iloc[1], five.pvalues.iloc[1], five.residuals.to_numpy()
five_fitted = five.fitted.to_numpy()
errors_drawn = five_e[[3, 1, 1, 0, 2]]
rebuilt = five_fitted + errors_drawn
rebuilt_slope = (hours - 3) @ rebuilt / 10
five_sse = five.rss
residual_variance = five_sse / 5 / 10
assert np.isclose(np.var(five_e[every - 1] @ (hours - 3) / 10), residual_variance)
assert n_every - len(varied) == 5
pd.DataFrame(
    {"$S_{xx}$": pick_sxx, "$S_{xy}$": pick_sxy, "Slope": pick_slopes},
    index=pd.Index([", ".join(map(str, pick)) for pick in picks], name="Students drawn"),
)

# %% numpy tags=["run"]
rng = np.random.default_rng(1)
n, B = len(x), 1999
slopes = np.empty(B)
for b in range(B):
    i = rng.integers(n, size=n)
    u = x[i] - x[i].mean()
    slopes[b] = u @ y[i] / (u @ u)
print(f"SE {slopes.std(ddof=1):.3f}")
print(np.sort(slopes)[[49, 1949]].round(3))

# %% cases
boot = rn.bootstrap(fit, 1999, seed=1)
print(boot)

# %% histogram
assert np.allclose(boot.coef["income"], slopes)
boot_se, boot_bias = slopes.std(ddof=1), slopes.mean() - slope
percentile = boot.confint().loc["income"].to_numpy()
assert np.allclose(percentile, np.sort(slopes)[[49, 1949]])
indices = np.random.default_rng(1).integers(n, size=(B, n))
copies = (indices == richest).sum(axis=1)
absent, absent_theory = np.mean(copies == 0), (1 - 1 / n) ** n
by_copies = [slopes[copies == 0], slopes[copies == 1], slopes[copies > 1]]
centres = [group.mean() for group in by_copies]
assert centres[0] > centres[1] + 0.04 > centres[2] + 0.08 and abs(absent - absent_theory) < 0.03
assert 3 * usual_se < boot_se < hc3 and abs(boot_bias) < boot_se / 4
fig, ax = plt.subplots()
edges = np.arange(0.34, 0.65, 0.008)
ax.hist(slopes, edges, color="C7", alpha=0.3)
for group, name, style in zip(by_copies, ["0", "1", "2+"], ["-", "--", ":"], strict=True):
    ax.hist(group, edges, histtype="step", lw=1.5, ls=style, label=name)
ax.set(xlabel="Slope", ylabel="Bootstrap samples", ylim=(0, 190))
ax.legend(title="Copies of the richest household", loc="upper center", ncols=3)


# %% intervals
def robust_fit(xs, ys):
    """The slope and its robust standard error (HC0), for each row of xs and ys."""
    dx, dy = xs - xs.mean(axis=-1, keepdims=True), ys - ys.mean(axis=-1, keepdims=True)
    c = dx / (dx**2).sum(axis=-1, keepdims=True)
    b1 = (c * dy).sum(axis=-1, keepdims=True)
    return b1[..., 0], np.sqrt(((c * (dy - b1 * dx)) ** 2).sum(axis=-1))


again, each_se = robust_fit(x[indices], y[indices])
hc0 = float(robust_fit(x, y)[1])
assert np.allclose(again, slopes)
limits = {
    "Usual t": fit.confint().loc["income"].to_numpy(),
    "Normal interval": slope + np.array([-1.96, 1.96]) * boot_se,
    "Percentile": percentile,
    "Basic": 2 * slope - percentile[::-1],
    "Bootstrap-t": slope - np.sort((slopes - slope) / each_se)[[1949, 49]] * hc0,
}
widths = np.diff(list(limits.values())).ravel()
assert (widths[1:] > 3 * widths[0]).all() and widths.argmax() == 4
pd.DataFrame(limits, index=["Lower limit", "Upper limit"]).T.rename_axis("Interval")


# %% elasticity
def elasticity(i):
    b1 = np.polyfit(x[i], y[i], 1)[0]
    return b1 * x[i].mean() / y[i].mean()


rng = np.random.default_rng(1)
estimate = elasticity(np.arange(n))
draws = rng.integers(n, size=(1999, n))
values = np.sort([elasticity(i) for i in draws])
print(estimate.round(2))
print(values[[49, 1949]].round(2))

# %% residuals
pooled = rn.bootstrap(
    fit,
    1999,
    method="residuals",
)
print(pooled)

# %% wild
assert values[1949] < 1
pooled_se = pooled.se["income"]
assert abs(pooled_se / usual_se - 1) < 0.1
rng = np.random.default_rng(5)
influence = (x - x.mean()) / np.sum((x - x.mean()) ** 2) * fit.residuals.to_numpy()
wild_se = np.std(rng.choice([-1, 1], (B, n)) @ influence)
assert abs(wild_se / hc0 - 1) < 0.05
# %% orders
orders = np.array(list(permutations(score))) @ (hours - 3)
five_sxy = (hours - 3) @ score
top = np.sort(orders[orders >= five_sxy])[::-1]
as_extreme = int(np.sum(abs(orders) >= five_sxy))
exact_p = as_extreme / len(orders)
assert as_extreme == 2 * len(top) == 10 and min(exact_p, five_p) > 0.05
listed = [[5, 6, 12, 14, 18], [6, 5, 12, 14, 18], [5, 6, 14, 12, 18], [6, 5, 14, 12, 18], score]
assert (np.array(listed) @ (hours - 3) == top).all()

# %% shuffle tags=["run"]
rng = np.random.default_rng(1)
dx = x - x.mean()
observed = abs(dx @ y)
k = 0
for _ in range(999):
    new_y = rng.permutation(y)
    if abs(dx @ new_y) >= observed:
        k += 1
print(f"k = {k}, p = {(k + 1) / 1000}")

# %% level
from scipy import signal, stats

assert k == 0
rng = np.random.default_rng(6)
replicates, batch, batches = 399, 200, 20
studies, ranks = batch * batches, [9, 389]


def incomes(size):
    return np.quantile(x, (np.arange(size) + 0.5) / size) / 1000


def draw_errors(kind, xs):
    if kind == "Skew":
        return rng.exponential(size=(len(xs), batch)) - 1
    normal = rng.normal(size=(len(xs), batch))
    return normal * xs[:, None] if kind == "Unequal" else signal.lfilter([1], [1, -0.7], normal, 0)


xs = incomes(200)
dx200, rejected = xs - xs.mean(), {}
for kind in ("Skew", "Unequal"):
    verdicts = []
    for _ in range(batches):
        Y = draw_errors(kind, xs)
        shuffled = rng.permuted(np.tile(dx200, (199, 1)), axis=1)
        verdicts.append(((abs(shuffled @ Y) >= abs(dx200 @ Y)).sum(axis=0) + 1) / 200 <= 0.05)
    rejected[kind] = np.mean(verdicts)
level_skewed, level_unequal = rejected.values()
assert abs(level_skewed - 0.05) < 0.015 and level_unequal > 0.2
same_maximum = np.mean(x[indices].max(axis=1) == x.max())
assert np.isclose(same_maximum, 1 - absent)


# %% coverage
def covered(xs, Y):
    """Whether each interval holds the true slope, 0, for each column of Y.

    The columns share their resamples, so each method is a few matrix products.
    """
    size, dx = len(xs), xs - xs.mean()
    c = dx / (dx @ dx)
    b1 = c @ Y
    E = Y - Y.mean(axis=0) - np.outer(dx, b1)
    se = np.sqrt((E**2).sum(axis=0) / (size - 2) / (dx @ dx))
    pool = E / np.sqrt(1 - 1 / size - c * dx)[:, None]
    sources = rng.integers(size, size=(replicates, size))
    by_residuals = b1 + np.array([np.bincount(row, c, size) for row in sources]) @ pool
    W = np.array([np.bincount(row, minlength=size) for row in sources], dtype=float)
    U = dx - (W @ dx / size)[:, None]
    C = U / (W * U**2).sum(axis=1, keepdims=True)
    by_cases, means, K = (W * C) @ Y, W @ Y / size, W * C**2
    k0, k1, k2 = ((K * U**power).sum(axis=1, keepdims=True) for power in range(3))
    variance = K @ Y**2 - 2 * means * (K @ Y) - 2 * by_cases * ((K * U) @ Y)
    variance += means**2 * k0 + 2 * means * by_cases * k1 + by_cases**2 * k2
    assert np.isclose(variance[0, 0], robust_fit(xs[sources[0]], Y[sources[0], 0])[1] ** 2)
    t = np.sort((by_cases - b1) / np.sqrt(variance), axis=0)[ranks[::-1]]
    bounds = [
        b1 + np.outer([-1, 1], stats.t.ppf(0.975, size - 2) * se),
        np.sort(by_residuals, axis=0)[ranks],
        np.sort(by_cases, axis=0)[ranks],
        b1 - t * np.sqrt(c**2 @ E**2),
    ]
    return [(lower < 0) & (upper > 0) for lower, upper in bounds]


settings = [("Skew", 15), ("Skew", 200), ("Unequal", 15), ("Unequal", 200), ("Dependent", 200)]
coverage = np.array(
    [
        np.mean([covered(xs, draw_errors(kind, xs)) for _ in range(batches)], axis=(0, 2))
        for kind, xs in ((kind, incomes(size)) for kind, size in settings)
    ]
)
assert (abs(coverage[1] - 0.95) < 0.025).all() and abs(coverage[0, 0] - 0.95) < 0.015
assert coverage[3, :2].max() < 0.7 and coverage[3, 2] > 0.9
assert coverage[2, 2] < coverage[0, 2] < coverage[0, 0] - 0.02 and coverage[4].max() < 0.8
pd.DataFrame(
    coverage,
    index=pd.MultiIndex.from_tuples(settings, names=["Errors", "$n$"]),
    columns=["$t$", "Resid.", "Cases", "Boot-t"],
).reset_index(level=1)

# %% exercises
mean_variance = score.var() / 5
assert np.isclose(score[every - 1].mean(axis=1).var(), mean_variance)
formula_variance = score.var(ddof=1) / 5
exam = {"normal": 2 + np.array([-1.96, 1.96]) * 0.5, "basic": 2 * 2 - np.array([3.3, 1.3])}
lost = (1 - 2 / 50) ** 50
splits = np.array([np.mean(o[:2]) - np.mean(o[2:]) for o in permutations([7, 9, 2, 4])])
four_p = np.mean(abs(splits) >= 5)
assert list(np.sort(splits)[::4]) == [-5, -2, 0, 0, 2, 5]

# %% plant
plant = rn.data.load("stackloss")
loss = rn.lm("stack_loss ~ air_flow", plant)
plant_boot = rn.bootstrap(loss, 999, seed=1)
print(plant_boot)

# %% drill-claims
plant_b = loss.coef["air_flow"]
plant_bias = plant_boot.coef["air_flow"].mean() - plant_b
plant_limits = plant_boot.confint().loc["air_flow"].to_numpy()
assert np.allclose(np.sort(plant_boot.coef["air_flow"])[[24, 974]], plant_limits)
assert plant_b - plant_limits[0] > 1.5 * (plant_limits[1] - plant_b)
studentised = 1.2 - np.array([1.6, -3.0]) * 0.25
sxx = np.sum((x - x.mean()) ** 2)
together = np.cov(((x - x.mean()) / sxx) ** 2, fit.residuals**2, bias=True)[0, 1]
assert together > 0 and np.isclose(hc0**2, fit.rss / n / sxx + n * together)
orders_variance = orders.var()
assert orders.mean() == 0 and np.isclose(orders_variance, 10 * 120 / 4)

# %% median
lad = rn.rq("foodexp ~ income", engel)
lad_boot = rn.bootstrap(lad, 999, seed=1)
print(lad_boot)

# %% heavier
birds = rn.data.load("penguins")
birds = birds[birds["species"] == "Chinstrap"]
mass = rn.lm("body_mass ~ sex", birds)
b0, b1 = mass.coef
excess = 100 * b1 / b0
stars = rn.bootstrap(mass, 1999, seed=1).coef
b0_star, b1_star = stars.to_numpy().T
ratios = 100 * b1_star / b0_star
excess_limits = np.sort(ratios)[[49, 1949]]
reach = 1.96 * ratios.std(ddof=1)
print(round(excess, 1), excess_limits.round(1))
normal_limits = [excess - reach, excess + reach]
print(np.round(normal_limits, 1))

# %% analysis-claims
median_slope, median_se = lad.coef["income"], lad_boot.se["income"]
median_limits = lad_boot.confint().loc["income"].to_numpy()
n_birds = len(birds)
assert median_se < boot_se and birds["island"].nunique() == 1 and birds["sex"].notna().all()
assert np.allclose(excess_limits, [excess - reach, excess + reach], atol=0.5)
assert stars.corr().iloc[0, 1] < -0.4
