# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

trees = rn.data.load("trees")
y = trees["volume"].to_numpy()
sizes = trees[["diameter", "height"]].to_numpy()

# %% timber
plain = rn.lm("volume ~ diameter + height", trees)
n_trees, plain_r2 = len(trees), plain.r2
slim, slim_volume = plain.fitted.min(), y[plain.fitted.argmin()]
sapling = plain.predict({"diameter": [7], "height": [60]}).iloc[0]
assert sapling < 0 < slim < slim_volume / 2
fig, ax = plt.subplots()
ax.plot([0, 80], [0, 80], color="C7", lw=1)
ax.scatter(plain.fitted, y, s=18)
ax.set(xlabel="Fitted volume (ft³)", ylabel="Measured volume (ft³)")

# %% ladder
from scipy import special, stats

ladder = {}
for step in range(-10, 16):
    ladder[step] = rn.lm(x=sizes, y=special.boxcox(y, step / 10))
bends = {k: np.polyfit(stats.zscore(m.fitted), m.residuals, 2)[0] for k, m in ladder.items()}
assert bends[10] > 0 > bends[-10]
fig, ax = plt.subplots()
ax.axhline(0, color="C7", lw=0.6)
ax.scatter(stats.zscore(ladder[10].fitted), ladder[10].residuals / ladder[10].sigma, s=18)
ax.set(xlabel="Fitted value (standardised)", ylabel="Residual / s", ylim=(-3.2, 3.2))

# %% ladder-live
import altair as alt
import pandas as pd

points = pd.DataFrame(
    {f"x{k}": np.round(stats.zscore(m.fitted), 2) for k, m in ladder.items()}
    | {f"y{k}": np.round(m.residuals / m.sigma, 2).to_numpy() for k, m in ladder.items()}
)
up = alt.Y("y:Q", title="Residual / s").scale(domain=(-3.2, 3.2), nice=False)
across = alt.X("x:Q", title="Fitted value (standardised)").scale(domain=(-2, 3), nice=False)
alt.layer(
    alt.Chart(pd.DataFrame({"y": [0]})).mark_rule(color="gray").encode(up),
    alt.Chart(points)
    .transform_calculate(
        x='datum["x" + round(10 * power)]',
        y='datum["y" + round(10 * power)]',
    )
    .mark_circle(size=30, opacity=1)
    .encode(across, up),
).properties(width=275, height=175).add_params(
    alt.param("power", 1, alt.binding_range(min=-1, max=1.5, step=0.1, name="Power"))
)

# %% counts tags=["run"]
rng = np.random.default_rng(1)
for mean in [1, 10, 100, 1000]:
    counts = rng.poisson(mean, 20_000)
    a = counts.std()
    b = np.sqrt(counts).std()
    print(f"{mean:5} {a:6.2f} {b:5.2f}")

# %% pencil
poisson = np.random.default_rng(1).poisson([1, 10, 100, 1000], (20_000, 4))
root_sd = np.sqrt(poisson).std(axis=0)
assert np.allclose(root_sd[1:], 0.5, atol=0.02) and root_sd[0] > 0.6
hours, scores = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
logs = np.log(scores)
log_mean, five_g = logs.mean(), stats.gmean(scores)
log_sxy, log_syy = (hours - 3) @ logs, 5 * logs.var()
log_sse, five_sse = log_syy - log_sxy**2 / 10, rn.lm(x=hours, y=scores).rss
scaled_sse = five_g**2 * log_sse
five_gain = 2.5 * np.log(five_sse / scaled_sse)
five = rn.boxcox(rn.lm(x=hours, y=scores))
five_loglik = five.profile.set_index("power")["loglik"]
assert np.isclose(five_loglik[0] - five_loglik[1], five_gain) and five_gain > 0
assert five.lower < 0 and five.upper > 1
five_lower, five_upper = five.lower, five.upper

# %% numpy tags=["run"]
X = np.column_stack([np.ones(len(y)), sizes])
g = np.exp(np.log(y).mean())
for k in [-0.5, 0, 0.2, 0.3, 0.4, 0.5, 1]:
    z = (y**k - 1) / k if k else np.log(y)
    z = z / g ** (k - 1)
    sse = np.linalg.lstsq(X, z)[1][0]
    print(f"{k:4} {sse:6.1f}")

# %% boxcox
fit = rn.lm("volume ~ diameter + height", trees)
found = rn.boxcox(fit)
print(found)

# %% profile
power, lower, upper = found.power, found.lower, found.upper
assert 0 < lower < 1 / 3 < upper < 0.5 and round(power, 1) == 0.3
curve = found.profile[found.profile["power"].between(-0.3, 1.05)]
fig, ax = plt.subplots()
ax.plot(curve["power"], curve["loglik"])
ax.axhline(found.cutoff, color="C7", ls="--", lw=1)
ax.axvspan(lower, upper, color="C7", alpha=0.15, lw=0)
ax.set(xlabel=r"$\lambda$", ylabel="Log-likelihood")

# %% coverage
cube = rn.lm("I(volume^(1/3)) ~ diameter + height", trees)
forests = cube.fitted.to_numpy() + np.random.default_rng(2).normal(0, cube.sigma, (2000, n_trees))
forests = forests**3 / stats.gmean(forests**3, axis=1, keepdims=True)
annihilator = np.eye(n_trees) - X @ np.linalg.pinv(X)
sums = np.array(
    [
        np.sum((special.boxcox(forests, k) @ annihilator) ** 2, axis=1)
        for k in 1 / 3 + np.arange(-20, 21) / 50
    ]
)
covered = np.mean(n_trees * np.log(sums[20] / sums.min(axis=0)) < stats.chi2.ppf(0.95, 1))
assert 0.91 < covered < 0.95

# %% log-log
sides = "log(diameter) + log(height)"
unlogged = rn.lm("volume ~ " + sides, trees)
print(rn.boxcox(unlogged))
cone = rn.lm("log(volume) ~ " + sides, trees)
print(cone.confint())

# %% back
tree = {"diameter": [16], "height": [80]}
on_logs = cone.predict(tree, "prediction")
print(np.exp(on_logs).round(1))
smear = np.exp(cone.residuals).mean()
print(round(smear, 4))

# %% back-claims
cone_coef, again = cone.coef.to_numpy(), rn.boxcox(rn.lm("volume ~ " + sides, trees))
assert again.lower < 0 < again.upper < 1 / 3
cone_p = rn.linear_hypothesis(cone, "log(diameter) = 2", "log(height) = 1")["pvalue"]
volume = np.exp(on_logs).iloc[0].to_numpy()
assert cone_p > 0.5 and smear < 1.005 and volume[2] - volume[0] > volume[0] - volume[1]
noisy = cone.fitted.to_numpy() + np.random.default_rng(3).normal(size=(5000, n_trees))
log_x = np.column_stack([np.ones(n_trees), np.log(sizes)])
guesses = noisy @ log_x @ np.linalg.pinv(log_x)
true_total = np.exp(cone.fitted + 0.5).sum()
totals = np.exp(guesses).sum(axis=1)
naive_share = totals.mean() / true_total
smeared_share = np.mean(totals * np.exp(noisy - guesses).mean(axis=1)) / true_total
assert naive_share < 0.7 and abs(smeared_share - 1) < 0.03

# %% kink
seoul = rn.data.load("seoul_bike")
all_day = seoul.query("open_hours == 24")
dry = all_day.query("rainfall == 0")
model = "rentals ~ temperature"
model += " + pmax(temperature - 23, 0)"
kink = rn.lm(model, dry)
print(kink.tidy()[["estimate"]])

# %% heat
n_dry, kink_coef = len(dry), kink.coef.to_numpy()
assert kink_coef[1] > 0 > kink_coef[1] + kink_coef[2] and kink.fitted.min() < 0
grid = {"temperature": np.arange(-20, 39)}


def draw_days():
    ax = plt.subplots()[1]
    ax.scatter(dry["temperature"], dry["rentals"] / 1000, s=9, color="C7", alpha=0.4, lw=0)
    ax.set(xlabel="Temperature (°C)", ylabel="Rentals (thousands)", xlim=(-20, 38), ylim=(-5, 40))
    return ax


ax = draw_days()
ax.plot(grid["temperature"], kink.predict(grid) / 1000, label="Piecewise line")
parabola = rn.lm("rentals ~ poly(temperature, 2)", dry)
ax.plot(grid["temperature"], parabola.predict(grid) / 1000, "--", label="Parabola")
ax.legend(loc="upper left")

# %% splines
aics = []
for term in [
    "poly(temperature, 2)",
    "poly(temperature, 5)",
    "bs(temperature, df = 5)",
    "ns(temperature, df = 5)",
]:
    trial = rn.lm("rentals ~ " + term, dry)
    aics.append(trial.aic)
    print(f"{term:24}{trial.aic:.0f}")

# %% smooth
flexible = range(1, 13)
naturals = {k: rn.lm(f"rentals ~ ns(temperature, df = {k})", dry) for k in flexible}
polynomials = {k: rn.lm(f"rentals ~ poly(temperature, {k})", dry) for k in flexible}
ax = draw_days()
ax.plot(grid["temperature"], naturals[8].predict(grid) / 1000, label="Natural spline")
ax.plot(grid["temperature"], polynomials[8].predict(grid) / 1000, "--", label="Polynomial")
ax.legend(loc="lower right")

# %% smooth-live
from matplotlib.colors import to_hex

curves = pd.DataFrame({"x": grid["temperature"]})
for k in flexible:
    for letter, fits in [("n", naturals), ("p", polynomials)]:
        curves[f"{letter}{k}"] = (fits[k].predict(grid).to_numpy() / 1000).round(1)
blue, warm = to_hex("C0"), to_hex("C1")
axes = (
    alt.X("x:Q", title="Temperature (°C)").scale(domain=(-20, 38), nice=False),
    alt.Y("y:Q", title="Rentals (thousands)").scale(domain=(-5, 40), nice=False),
)
days = pd.DataFrame({"x": dry["temperature"], "y": (dry["rentals"] / 1000).round(1)})
lines = alt.Chart(curves).encode(*axes)
alt.layer(
    alt.Chart(days).mark_circle(size=12, color="gray", opacity=0.4).encode(*axes),
    lines.transform_calculate(y='datum["n" + columns]').mark_line(color=blue, clip=True),
    lines.transform_calculate(y='datum["p" + columns]').mark_line(
        color=warm, clip=True, strokeDash=[5, 3]
    ),
).properties(width=275, height=175).add_params(
    alt.param("columns", 8, alt.binding_range(min=1, max=12, step=1, name="Columns"))
)

# %% exercises
assert np.argmin(aics) == 3 and aics[0] > max(aics[1:]) + 100
fine = {"temperature": np.arange(15, 30, 0.1)}
peaks = [fine["temperature"][naturals[k].predict(fine).argmax()] for k in range(4, 13)]
peak_low, peak_high = min(peaks), max(peaks)
spline_rho = np.corrcoef(naturals[5].residuals[1:], naturals[5].residuals[:-1])[0, 1]
mild = dry["temperature"].between(5, 15)
autumn = dry["date"].between("2018-09", "2018-12")
assert (
    naturals[5].residuals[mild & autumn].mean() > 0 > naturals[5].residuals[mild & ~autumn].mean()
)
assert spline_rho > 0.5
# How much the fitted value just beyond the data varies from sample to sample, in units of σ
edge_se = [
    m.predict({"temperature": [38]}, se_fit=True)["se"].iloc[0] / m.sigma
    for m in (naturals[8], polynomials[8])
]
assert edge_se[1] > 5 * edge_se[0]
exam = np.exp([3, 3 + 0.8**2 / 2, 1.4, 4.6])
hinge = rn.lm(x=np.column_stack([hours, np.maximum(hours - 4, 0)]), y=scores)
hinge_coef, first_four = hinge.coef.to_numpy(), rn.lm(x=hours[:4], y=scores[:4])
hinge_four = hinge_coef[0] + 4 * hinge_coef[1]
assert np.allclose(hinge_coef[:2], first_four.coef) and abs(hinge.residuals.iloc[4]) < 1e-9

# %% pressure
pima = rn.data.load("pima")
model = "bp ~ age + pmax(age - 50, 0)"
bent = rn.lm(model, pima)
print(bent.summary())

# %% drill-claims
bent_coef, bend_p = bent.coef.to_numpy(), bent.pvalues.iloc[2]
at_sixty = bent.predict({"age": [60]}).iloc[0]
later_p = rn.linear_hypothesis(bent, "age + pmax(age - 50, 0) = 0")["pvalue"]
assert bend_p < 0.05 and later_p > 0.5
shop_mean, shop_sd = np.array([25, 100, 400]), np.array([0.5, 4, 32])
spread_a, spread_c = np.log(8) / np.log(4), 0.5 / 25**1.5
assert np.allclose(shop_sd, spread_c * shop_mean**spread_a)
table_s = np.array([3, 10.5, 60]) / 4 ** (2 * (np.array([0, 0.5, 1]) - 1))
table_drop = 20 / 2 * np.log(table_s / table_s.min())
assert table_drop[1] == 0 < table_drop[0] < 1.92 < table_drop[2]
shares = np.random.default_rng(4).binomial(200, [0.2, 0.5, 0.7], (5000, 3)) / 200
assert np.allclose(np.arcsin(np.sqrt(shares)).var(axis=0), 1 / (4 * 200), rtol=0.1)
metric = rn.boxcox(rn.lm(x=sizes, y=0.0283 * y))
assert np.allclose([metric.power, metric.lower, metric.upper], [power, lower, upper], atol=1e-5)
assert np.isclose(metric.cutoff - found.cutoff, -n_trees * np.log(0.0283))
knots, thetas = np.array([1, 2, 4]), np.array([2, -3, 1])
assert thetas.sum() == thetas @ knots == 0
assert not np.diff((np.arange(4, 9)[:, None] - knots) ** 3 @ thetas, 2).any()
assert np.allclose(naturals[1].fitted, polynomials[1].fitted)

# %% yarn
looms = rn.data.load("warpbreaks")
raw = rn.lm("breaks ~ wool * tension", looms)
yarn = rn.boxcox(raw)
print(yarn)
logged = raw.update("log(breaks) ~ .")
raw_p = rn.anova(raw)["pvalue"].iloc[2]
yarn_p = rn.anova(logged)["pvalue"].iloc[2]
print(f"{raw_p:.3f} {yarn_p:.3f}")

# %% age-curve
pima = rn.data.load("pima")
line = rn.lm("bmi ~ age", pima)
arch = rn.lm("bmi ~ ns(age, df = 3)", pima)
print(rn.anova(line, arch))
ages = {"age": [21, 30, 60]}
by_age = arch.predict(ages).to_numpy()
print(by_age.round(1), round(arch.r2, 3))

# %% food
engel = rn.data.load("engel")
half = rn.lm("foodexp ~ log(income)", engel)
print(rn.boxcox(half))
food = half.update("log(foodexp) ~ .")
rich = {"income": [2000]}
z_hat = food.predict(rich, "prediction")
print(np.exp(z_hat).round())
food_smear = np.exp(food.residuals).mean()
print(food.coef.iloc[1].round(2))
print(food_smear.round(3))
rank = engel["income"].rank(pct=True)
third = np.ceil(3 * rank)
food_sd = food.residuals.groupby(third).std()
food_sd = food_sd.to_numpy()
print(food_sd.round(2))

# %% analysis-claims
yarn_power = [yarn.power, yarn.lower, yarn.upper]
assert yarn.lower < 0 < yarn.upper < 1 and raw_p < yarn_p < 0.05
curve_f, curve_p = rn.anova(line, arch)[["statistic", "pvalue"]].iloc[1]
curve_r2, n_older = arch.r2, (pima["age"] >= 60).sum()
assert curve_p < 0.05 and by_age[0] < by_age[1] > by_age[2] and curve_r2 < 0.05
food_slope, food_at = food.coef.iloc[1], np.exp(z_hat).iloc[0].to_numpy()
n_richer, food_power = (engel["income"] > 2000).sum(), rn.boxcox(half)
assert food_power.lower < 0 < food_power.upper < 0.5 and food_sd[2] > 1.2 * food_sd[0]
