# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

x = np.linspace(0, 10, 20)
beta0, beta1, sigma = 2, 0.5, 2
rng = np.random.default_rng(1)
errors = rng.normal(0, sigma, (2000, 20))
samples = beta0 + beta1 * x + errors

# %% lines
engel = rn.data.load("engel")
engel_slopes = [method("foodexp ~ income", engel).coef["income"] for method in (rn.lm, rn.rq)]
n, n_samples, n_drawn = len(x), len(samples), 60
drawn = samples[:n_drawn]
rules = {
    "Least squares": rn.lm(x=x, y=drawn[0]).refit(drawn).coef.to_numpy(),
    "LAD": rn.rq(x=x, y=drawn[0]).refit(drawn).coef.to_numpy(),
    "End points": np.column_stack([drawn[:, 0], (drawn[:, -1] - drawn[:, 0]) / np.ptp(x)]),
}
assert np.all(np.diff([coef[:, 1].std() for coef in rules.values()]) > 0)
fig, panels = plt.subplots(1, 3, figsize=(4.6, 2.8), sharey=True)
ends = x[[0, -1]]
for ax, (name, coef), colour in zip(panels, rules.items(), ["C1", "C2", "C3"], strict=True):
    ax.plot(ends, (coef @ [[1, 1], ends]).T, color=colour, lw=0.7, alpha=0.35)
    ax.plot(ends, beta0 + beta1 * ends, "--", color="black", lw=1.4)
    ax.set(title=name, xlabel="$x$", xticks=[0, 5, 10])
panels[0].set(ylabel="$y$")

# %% multipliers
by_squares, by_ends = (x - x.mean()) / (n * x.var()), np.zeros(n)
by_ends[[0, -1]] = np.array([-1, 1]) / np.ptp(x)
fig, ax = plt.subplots(figsize=(4.6, 2.7))
ax.axhline(0, color="C7", lw=0.6)
ax.plot(x, by_squares, "o", color="C1", ms=5)
ax.plot(x, by_ends, "x", color="C3", ms=6, mew=1.5)
ax.text(9.6, 0.1, "End points", color="C3", ha="right", va="center")
ax.text(8.8, 0.035, "Least squares", color="C1", ha="right")
ax.set(xlabel="$x_i$", ylabel="Constant multiplying $Y_i$")

# %% five
import pandas as pd

hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
five_sxx = ((hours - hours.mean()) ** 2).sum()
five_c = (hours - hours.mean()) / five_sxx
five_a = np.array([-1, 0, 0, 0, 1]) / np.ptp(hours)
five_d = five_a - five_c
five_slopes = [five_c @ score, five_a @ score]
cc, dd, aa, cd = five_c**2, five_d**2, five_a**2, five_c * five_d
sum_cc, sum_dd, sum_aa = cc.sum(), dd.sum(), aa.sum()
assert np.allclose([five_a.sum(), five_a @ hours, cd.sum(), sum_aa - sum_cc], [0, 1, 0, sum_dd])
pd.DataFrame(
    {"$c_i$": five_c, "$a_i$": five_a, "$d_i$": five_d, "$c_i d_i$": cd},
    index=pd.Index(hours, name="$x_i$"),
)

# %% from-scratch tags=["run"]
dx = x - x.mean()
c = dx / (dx**2).sum()
a = np.zeros(len(x))
a[0], a[-1] = -0.1, 0.1
for m in c, a:
    sd = sigma * np.sqrt((m**2).sum())
    row = [m.sum(), (m * x).sum(), sd]
    print(*(f"{v:z.3f}" for v in row))

# %% refit
fit = rn.lm(x=x, y=samples[0])
slopes = fit.refit(samples).coef["x"]
print(f"mean {slopes.mean():.3f}")
print(f"sd   {slopes.std():.3f}")

# %% claims
exact_sd, ends_sd = sigma / np.sqrt((dx**2).sum()), sigma * np.linalg.norm(a)
assert np.allclose(slopes, samples @ c) and np.allclose([a.sum(), a @ x], [0, 1])
assert abs(slopes.std() / exact_sd - 1) < 0.04 and abs(slopes.mean() - beta1) < 0.01

# %% bells
from scipy import special

sizes, many, fewer = [5, 10, 20, 50, 200], 40000, 2000
b = sigma / np.sqrt(2)
scores, null_fits = {"variance": {}, "slope": {}}, {}
for size in sizes:
    # Evenly spaced values would let several LAD lines tie, and breaking ties adds a bias.
    grid = 10 * np.linspace(0, 1, size) ** 1.1
    noise = rng.normal(0, sigma, (many, size))
    null_fits[size] = rn.lm(x=grid, y=noise[0]).refit(noise)
    variances = null_fits[size].sigma.to_numpy() ** 2 * (size - 2) / size
    scores["variance"][size] = (variances - sigma**2) / (sigma**2 * np.sqrt(2 / size))
    heavy = beta0 + beta1 * grid + rng.laplace(0, b, (fewer, size))
    lad_slopes = rn.rq(x=grid, y=heavy[0]).refit(heavy).coef["x"].to_numpy()
    scores["slope"][size] = (lad_slopes - beta1) * np.sqrt(size * grid.var()) / b

lad_spreads = [scores["slope"][size].std() for size in (5, 200)]
assert abs(scores["slope"][5].mean()) < 0.1
assert lad_spreads[0] > 1.3 and 1 < lad_spreads[1] < 1.15
assert np.median(scores["variance"][5]) < -0.7 and abs(np.median(scores["variance"][200])) < 0.2

edges = np.linspace(-4.2, 4.2, 22)
z = np.linspace(-4.2, 4.2, 85)
bell = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
titles = {"variance": "Variance, normal errors", "slope": "LAD slope, Laplace errors"}
tops = {"variance": 0.8, "slope": 0.5}


def density(values):
    return np.histogram(values, edges)[0] / (len(values) * np.diff(edges))


fig, panels = plt.subplots(2, figsize=(4.6, 4.8))
for ax, (name, title) in zip(panels, titles.items(), strict=True):
    ax.stairs(density(scores[name][5]), edges, fill=True, alpha=0.45, label="$n = 5$")
    ax.stairs(density(scores[name][200]), edges, color="C1", lw=1.4, label="$n = 200$")
    ax.plot(z, bell, "--", color="black", lw=1.2)
    ax.set(title=title, xlabel="Standardised estimate", ylabel="Density", ylim=(0, tops[name]))
panels[0].legend()

# %% bells-live
import altair as alt

menu = alt.param("size", 5, alt.binding_select(options=sizes, name="Sample size"))
views = []
for name, title in titles.items():
    bars = pd.concat(
        pd.DataFrame({"n": size, "z": edges[:-1], "end": edges[1:], "y": density(values)})
        for size, values in scores[name].items()
    )
    across = alt.X("z:Q", title="Standardised estimate").scale(domain=(-4.2, 4.2), nice=False)
    up = alt.Y("y:Q", title="Density").scale(domain=(0, tops[name]), nice=False)
    views.append(
        alt.layer(
            alt.Chart(bars)
            .transform_filter("datum.n == size")
            .mark_rect(opacity=0.5)
            .encode(across, up, x2="end:Q", y2=alt.datum(0)),
            alt.Chart(pd.DataFrame({"z": z, "y": bell}))
            .mark_line(color="#26282b", strokeDash=[5, 3], strokeWidth=1.3)
            .encode(across, up),
        ).properties(width=275, height=110, title=title)
    )
alt.vconcat(*views).add_params(menu)

# %% five-tests
five_fit = rn.lm(x=hours, y=score)
five_sse, five_sst = five_fit.rss, ((score - score.mean()) ** 2).sum()
five_variance = five_sse / len(hours)
five_z = five_slopes[0] / np.sqrt(five_variance / five_sxx)
five_lr = len(hours) * np.log(five_sst / five_sse)
five_t, five_t_limit = five_slopes[0] / five_fit.se["x"], special.stdtrit(len(hours) - 2, 0.975)
assert five_z > 1.96 and five_lr > 1.96**2 and five_t < five_t_limit

# %% tests
rejections = {}
for size, fits in null_fits.items():
    t = fits.coef["x"] / fits.se["x"]
    wald_squared = t**2 * size / (size - 2)
    likelihood_ratio = size * np.log1p(wald_squared / size)
    limit = special.chdtri(1, 0.05)
    rejections[size] = {
        "Wald": (wald_squared > limit).mean(),
        "Likelihood ratio": (likelihood_ratio > limit).mean(),
        "t test": (fits.pvalues["x"] < 0.05).mean(),
    }
rates = pd.DataFrame(rejections).T.rename_axis("n")
assert rates.loc[5, "Wald"] > rates.loc[5, "Likelihood ratio"] > 0.1
assert (abs(rates["t test"] - 0.05) < 0.007).all() and (abs(rates.loc[200] - 0.05) < 0.007).all()
rates.copy()

# %% contest
contest_n, rounds = 100, 1500
grid, shape = np.linspace(0, 10, contest_n), (rounds, contest_n)
laws = {
    "Uniform": rng.uniform(-1, 1, shape),
    "Normal": rng.normal(size=shape),
    "Laplace": rng.laplace(size=shape),
    "Contaminated normal": rng.normal(size=shape) * np.where(rng.random(shape) < 0.05, 10, 1),
}
efficiency, huber_efficiency = [], []
for law, disturbances in laws.items():
    responses = beta0 + beta1 * grid + disturbances
    by_squares, by_lad = (
        method(x=grid, y=responses[0]).refit(responses).coef["x"] for method in (rn.lm, rn.rq)
    )
    efficiency.append(by_squares.var() / by_lad.var())
    if law in ("Normal", "Contaminated normal"):
        by_huber = [rn.rlm(x=grid, y=row).coef["x"] for row in responses]
        huber_efficiency.append(by_squares.var() / np.var(by_huber, ddof=1))
assert 0.92 < huber_efficiency[0] < 1 and huber_efficiency[1] > efficiency[3]
assert efficiency[0] < efficiency[1] < 1 < efficiency[2] < 2 < efficiency[3]

fig, ax = plt.subplots(figsize=(4.6, 2.6))
ax.axvline(1, color="C7", lw=0.8)
for row, value in enumerate(efficiency):
    colour = "C2" if value > 1 else "C1"
    ax.plot([1, value], [row, row], color=colour, marker="o", markevery=[1], ms=7)
ax.text(0.93, -0.75, "Squares win", color="C1", ha="right")
ax.text(1.07, -0.75, "LAD wins", color="C2")
ax.set_xscale("log")
ax.set_xticks([0.25, 0.5, 1, 2, 4], ["1/4", "1/2", "1", "2", "4"])
ax.minorticks_off()
ax.set_yticks(range(len(laws)), list(laws))
ax.set(xlim=(0.22, 4.6), ylim=(3.5, -1.2), xlabel="Relative efficiency of LAD")

# %% exercises
halves = np.sign(dx) / abs(dx).sum()
assert np.allclose([halves.sum(), halves @ x], [0, 1])
halves_sd = sigma * np.linalg.norm(halves)
halves_efficiency = (exact_sd / halves_sd) ** 2
assert exact_sd < halves_sd < ends_sd

shrunk_mse, plain_mse = (0.9 * exact_sd) ** 2 + (0.1 * beta1) ** 2, exact_sd**2
steep_mse = (0.9 * exact_sd) ** 2 + (0.1 * 5) ** 2
assert shrunk_mse < plain_mse < steep_mse

variance_se = 4 * np.sqrt(2 / 200)
variance_interval = 4 + 1.96 * variance_se * np.array([-1, 1])
tiny_lower = 4 - 1.96 * 4 * np.sqrt(2 / 5)
assert tiny_lower < 0

candidates = np.array([[-1, 1, 0], [-0.5, 0, 0.5], [0, 0, 0.5]])
sums = np.column_stack(
    [candidates.sum(axis=1), candidates @ [0, 1, 2], (candidates**2).sum(axis=1)]
)
assert np.allclose(sums[:2, :2], [0, 1]) and sums[0, 2] > sums[1, 2] > sums[2, 2]
assert np.isclose(rn.lm(x=[0, 1, 2], y=score[:3]).coef["x"], candidates[1] @ score[:3])

uneven = hours / hours.sum()
assert np.isclose(uneven @ uneven, 1 / 5 + ((uneven - 1 / 5) ** 2).sum())

# %% cement
cement = rn.data.load("cement")
heat = rn.lm("heat ~ x3", cement)
print(heat.summary())

# %% skewed
rng2 = np.random.default_rng(2)
skew = rng2.exponential(2, (1000, 20)) - 2
ys = beta0 + beta1 * x + skew
skew_rows = []
for way in rn.lm, rn.rq:
    bs = way(x=x, y=ys[0]).refit(ys).coef
    skew_rows.append([*bs.mean(), *bs.std()])
print(np.round(skew_rows, 2))

# %% diabetes
ill = rn.data.load("diabetes_progression")
form = "progression ~ bmi"
line = rn.lm(form, ill)
e = line.residuals.to_numpy()
rng3 = np.random.default_rng(3)
new = rng3.choice(e, (300, len(e)))
new += line.fitted.to_numpy()
ill_sds = []
for start in line, rn.rq(form, ill):
    again = start.refit(new).coef["bmi"]
    ill_sds.append(again.std())
print(np.round(ill_sds, 2))

# %% analysis-claims
heat_n, heat_r2, heat_p = heat.nobs, heat.r2, heat.pvalues["x3"]
heat_t = heat.coef["x3"] / heat.se["x3"]
heat_z, heat_lr = heat_t * np.sqrt(heat_n / (heat_n - 2)), -heat_n * np.log(1 - heat_r2)
assert np.isclose(heat_lr, 2 * (heat.loglik - rn.lm("heat ~ 1", cement).loglik))
assert np.isclose(heat_z, heat.coef["x3"] * heat_n * cement["x3"].std(ddof=0) / np.sqrt(heat.rss))
assert abs(heat_z) > 1.96 and heat_lr > 3.84 and heat_p > 0.05

exact_sd0, skew_median = sigma * np.linalg.norm(1 / n - x.mean() * c), 2 * np.log(2) - 2
assert np.allclose(skew_rows[0], [beta0, beta1, exact_sd0, exact_sd], rtol=0.05)
assert skew_rows[1][0] < beta0 - 0.3 and abs(skew_rows[1][1] - beta1) < 0.015

ill_n, ill_slope, ill_extreme = line.nobs, line.coef["bmi"], abs(e).max() / line.sigma
assert (ill_sds[0] / ill_sds[1]) ** 2 < 0.55 and ill_extreme < 3 and line.residuals.kurt() < 0
