# %% two-bells
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

families = rn.data.load("galton")
parent, child = families["parent"].to_numpy(), families["child"].to_numpy()
few = np.quantile(child[parent == 68.5], [0.1, 0.3, 0.5, 0.7, 0.9], method="nearest")
few_mean, few_sd = few.mean(), few.std()
assert len(set(few)) == 5
CHILD = "Child's height (inches)"
heights = np.linspace(60, 78, 121)


def density(value, mean, sd):
    return np.exp(-(((value - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))


def draw_bell(ax, mean, sd):
    ax.plot(heights, density(heights, mean, sd), color="C1")
    ax.vlines(few, 0, density(few, mean, sd), color="C0", lw=2)
    ax.plot(few, 0 * few, "o", color="C0", ms=6, clip_on=False, zorder=3)
    ax.set(xlim=(60, 78), xticks=range(60, 79, 3), ylabel="Density")


fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(4.6, 3.6))
for ax, mean in zip(axes, (71, 68), strict=True):
    draw_bell(ax, mean, 2)
    ax.set(title=f"Mean {mean}", ylim=(0, 0.22))
axes[1].set(xlabel=CHILD)
poor, good = density(few, 71, 2).prod(), density(few, 68, 2).prod()
assert good > 100 * poor and (few < 71).sum() == 4 and few.min() < 71 - 2.5 * 2

# %% climb
means = np.linspace(65, 72, 36)
few_loglik = np.log(density(few, means[:, None], 2)).sum(axis=1)
fig, (above, below) = plt.subplots(2, figsize=(4.6, 5.2))
draw_bell(above, 71, 2)
above.set(xlabel=CHILD, ylim=(0, 0.28))
below.plot(means, few_loglik, color="C7")
below.plot(71, np.log(poor), "o", color="C1", ms=8)
below.set(xlim=(64.5, 72.5), ylim=(-28, -7), xlabel="Mean μ", ylabel="Log-likelihood")
# The sliders can reach the summit, and cannot push the dot out of the frame.
assert np.isclose(means, few_mean).any() and 1.5 < few_sd < 4
assert np.log(density(few, means[:, None], 1.5)).sum(axis=1).min() > -28

# %% climb-live
import altair as alt

blue, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
sliders = [
    alt.param("mu", 71, alt.binding_range(min=65, max=72, step=0.2, name="Mean μ")),
    alt.param("sd", 2, alt.binding_range(min=1.5, max=4, step=0.1, name="Spread σ")),
]
bell = "exp(-pow((datum.x - mu) / sd, 2) / 2) / (sd * sqrt(2 * PI))"
across = alt.X("x:Q", title=CHILD).scale(domain=(60, 78), nice=False)
up = alt.Y("y:Q", title="Density").scale(domain=(0, 0.28), nice=False)
stems = alt.Chart(pd.DataFrame({"x": few, "zero": 0})).transform_calculate(y=bell)
upper = alt.layer(
    alt.Chart(pd.DataFrame({"x": heights.round(2)}))
    .transform_calculate(y=bell)
    .mark_line(color=warm)
    .encode(across, up),
    stems.mark_rule(color=blue, strokeWidth=2).encode(across, up, y2="zero:Q"),
    stems.transform_calculate(y="0").mark_circle(size=45, opacity=1).encode(across, up),
).properties(width=275, height=140)

across = alt.X("x:Q", title="Mean μ").scale(domain=(64.5, 72.5), nice=False)
up = alt.Y("y:Q", title="Log-likelihood").scale(domain=(-28, -7), nice=False)
squares = ((few - means[:, None]) ** 2).sum(axis=1)
hill = alt.Chart(pd.DataFrame({"x": means.round(1), "sse": squares})).transform_calculate(
    y=f"-{len(few)} / 2 * log(2 * PI * sd * sd) - datum.sse / (2 * sd * sd)"
)
here = hill.transform_filter("abs(datum.x - mu) < 0.01")
lower = alt.layer(
    hill.mark_line(color="gray", clip=True).encode(across, up),
    here.mark_circle(color=warm, size=90, opacity=1, clip=True).encode(across, up),
    here.transform_calculate(label='format(datum.y, ".2f")')
    .mark_text(align="left", x=8, y=4, fontSize=13)
    .encode(text="label:N"),
).properties(width=275, height=140)
alt.vconcat(upper, lower).add_params(*sliders)

# %% mirror
grid = np.linspace(0.4, 0.9, 101)
left_over = (child - child.mean()) - grid[:, None] * (parent - parent.mean())
grid_sse = (left_over**2).sum(axis=1)
fig, (above, below) = plt.subplots(2, sharex=True, figsize=(4.6, 4.2), height_ratios=[1, 1.4])
above.plot(grid, grid_sse)
above.set(ylabel="SSE")
for sd, style in ((2.0, "--"), (2.2, "-"), (2.7, ":")):
    curve = np.log(density(left_over, 0, sd)).sum(axis=1)
    below.plot(grid, curve, style, color="C1")
    below.text(0.91, curve[-1], rf"$\sigma={sd}$", va="center")
    assert np.argmax(curve) == np.argmin(grid_sse)
for ax in (above, below):
    ax.axvline(rn.lm("child ~ parent", families).coef["parent"], color="C7", lw=0.8)
below.set(xlim=(0.4, 1.02), xlabel="Slope", ylabel="Log-likelihood")

# %% pencil
hours, scores = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
quiz = rn.lm(x=hours, y=scores)
quiz_coef = quiz.coef.to_numpy()
quiz_means = np.array([4 + 2 * hours, quiz.fitted])
quiz_densities = density(scores, quiz_means, 3)
quiz_l = quiz_densities.prod(axis=1)
quiz_sse = ((scores - quiz_means) ** 2).sum(axis=1)
quiz_constant = -2.5 * np.log(18 * np.pi)
quiz_ell = quiz_constant - quiz_sse / 18
quiz_ratio, quiz_gap = quiz_l[1] / quiz_l[0], quiz_ell[1] - quiz_ell[0]
quiz_var, quiz_s2 = quiz_sse[1] / 5, quiz.sigma**2
quiz_best = -2.5 * (np.log(2 * np.pi * quiz_var) + 1)
assert np.allclose(np.log(quiz_l), quiz_ell) and np.isclose(quiz_best, quiz.loglik)
assert quiz_ell[0] < quiz_ell[1] < quiz_best and quiz_var < quiz_s2
pd.DataFrame(
    {
        "$y$": scores,
        r"$\mu_A$": quiz_means[0],
        "$f_A$": quiz_densities[0],
        r"$\mu_B$": quiz_means[1],
        "$f_B$": quiz_densities[1],
    }
)

# %% data
import numpy as np

import regnotes as rn

galton = rn.data.load("galton")
x = galton["parent"].to_numpy()
y = galton["child"].to_numpy()
n = len(y)
print(n)


# %% by-hand tags=["run"]
def loglik(b1, var):
    b0 = y.mean() - b1 * x.mean()
    e = y - b0 - b1 * x
    f = np.exp(-(e**2) / (2 * var))
    f /= np.sqrt(2 * np.pi * var)
    return np.log(f).sum()


slopes = np.linspace(0.5, 0.8, 61)
variances = np.linspace(4, 6, 41)
top, slope, var = max(
    (loglik(b, v), b, v)  # highest wins
    for b in slopes
    for v in variances
)
print(f"{slope = :.3f}, {var = :.2f}")
print(f"log-likelihood = {top:.2f}")

# %% fit
fit = rn.lm("child ~ parent", galton)
b1 = fit.coef["parent"]
var_mle = fit.rss / n
print(f"{b1 = :.3f}, {var_mle = :.2f}")
print(f"log-likelihood = {fit.loglik:.2f}")

# %% claims
estimates, best, s2 = fit.coef, fit.loglik, fit.sigma**2
assert abs(slope - b1) <= 0.0025 and abs(var - var_mle) <= 0.025
# The grid falls short of the top by just what the curvature there predicts.
short_by = n * x.var() * (slope - b1) ** 2 / (2 * var_mle) + n * (var / var_mle - 1) ** 2 / 4
assert np.isclose(best - top, short_by, rtol=0.05)
assert np.isclose(loglik(b1, var_mle), best)
assert density(y, fit.fitted.to_numpy(), np.sqrt(var_mle)).prod() == 0
zeros = -best / np.log(10)

# %% bias
replicates, small_x = 20_000, np.array([64.0, 66, 68, 70, 72])
rng = np.random.default_rng(4)
samples = rng.normal(estimates.iloc[0] + b1 * small_x, np.sqrt(var_mle), (replicates, 5))
small_s2 = rn.lm(x=small_x, y=samples[0]).refit(samples).sigma.to_numpy() ** 2
small_mle = small_s2 * 3 / 5
mle_mean, s2_mean = small_mle.mean(), small_s2.mean()
assert abs(mle_mean / var_mle - 0.6) < 0.02 and abs(s2_mean / var_mle - 1) < 0.02
fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(4.6, 3.4))
for ax, draws, title in zip(axes, (small_mle, small_s2), ("n", "(n-2)"), strict=True):
    ax.hist(draws, np.linspace(0, 16, 49), alpha=0.55)
    ax.axvline(var_mle, color="black", ls="--", lw=1.2)
    ax.plot(draws.mean(), 0, "^", color="C1", ms=11, clip_on=False, zorder=3)
    ax.set(yticks=[], title=rf"$\mathrm{{SSE}}/{title}$")
    ax.spines["left"].set_visible(False)
axes[0].text(var_mle + 0.3, 0.8, "True variance", transform=axes[0].get_xaxis_transform())
axes[1].set(xlabel="Estimate of the variance")

# %% exercises
in_feet = rn.lm("child ~ parent", galton / 12)
feet_loglik = in_feet.loglik
assert np.isclose(feet_loglik, best + n * np.log(12)) and feet_loglik > 0
assert np.isclose(in_feet.coef["parent"], b1)

trio = np.array([2, 3, 7])
trio_constant, trio_sse = -1.5 * np.log(8 * np.pi), ((trio - np.array([[3], [4]])) ** 2).sum(axis=1)
trio_ell = trio_constant - trio_sse / 8
trio_gap = trio_ell[1] - trio_ell[0]
trio_ratio = np.exp(trio_gap)
assert np.isclose(trio_ratio, (density(trio, 4, 2) / density(trio, 3, 2)).prod())
assert trio.mean() == 4 and (small_mle > var_mle).mean() > 0.15

job_x, job_y = np.array([1, 2, 5]), np.array([4, 2, 5])
job_mle, job_squares = (job_y / job_x).mean(), job_x @ job_y / (job_x @ job_x)
rates = np.linspace(0.5, 4, 36)
job_means = np.outer(rates, job_x)
assert np.isclose(rates[(np.exp(-job_y / job_means) / job_means).prod(axis=1).argmax()], job_mle)

risks = {c: ((3 * small_s2 / c / var_mle - 1) ** 2).mean() for c in range(2, 9)}
assert min(risks, key=risks.get) == 5
assert np.allclose([risks[5], risks[3]], [2 / 5, 2 / 3], rtol=0.05)

# %% gain
flat = rn.lm("child ~ 1", galton).loglik
gain = fit.loglik - flat
by_r2 = -n / 2 * np.log(1 - fit.r2)
print(f"{gain:.1f} {by_r2:.1f}")

# %% cement
cement = rn.data.load("cement")
heat = rn.lm("heat ~ x4", cement)
print(heat.summary())

# %% penguins
birds = rn.data.load("penguins")
birds = birds.dropna(subset="body_mass")
tops = []
for name in birds.columns[2:5]:
    m = rn.lm(f"body_mass ~ {name}", birds)
    spread = np.sqrt(m.rss / m.nobs)
    tops.append(m.loglik)
    print(name, f"{m.loglik:.1f} {spread:.0f}")

# %% trees
trees = rn.data.load("trees")
d, h, vol = trees.to_numpy().T
size = d**2 * h
beta_a = size @ vol / (size @ size)
e_a = vol - beta_a * size
sd_a = np.sqrt((e_a**2).mean())
beta_b = (vol / size).mean()
e_b = vol - beta_b * size
sigma_b = (vol / size).std()


def normal_ell(e, sd):
    logs = np.log(2 * np.pi * sd**2)
    return -(logs + (e / sd) ** 2).sum() / 2


ell_a = normal_ell(e_a, sd_a)
ell_b = normal_ell(e_b, sigma_b * size)
print(f"beta  {beta_a:.5f} {beta_b:.5f}")
print(f"sigma {sd_a:.3f} {sigma_b:.6f}")
print(f"ell   {ell_a:.1f} {ell_b:.1f}")

# %% analysis-claims
assert np.isclose(gain, by_r2)
heat_n, heat_s, heat_sse, heat_slope = heat.nobs, heat.sigma, heat.rss, heat.coef["x4"]
heat_var, heat_top = heat_sse / heat_n, heat.loglik
assert np.isclose(heat_top, -heat_n / 2 * (np.log(2 * np.pi * heat_var) + 1))
bird_gap, bird_sd = tops[2] - max(tops[:2]), spread
assert name == "flipper_length" and bird_gap > 0 and birds.iloc[:, 2:5].notna().all().all()
tree_gap, tree_share = ell_b - ell_a, sigma_b / beta_b
assert tree_gap > 2 and abs(beta_a / beta_b - 1) < 0.01
assert np.isclose(
    ell_b, rn.lm("volume ~ 0 + I(diameter^2 * height)", trees, weights=size**-2).loglik
)
