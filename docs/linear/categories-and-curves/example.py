# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

penguins = rn.data.load("penguins")
penguins = penguins.dropna(subset="body_mass")
bike = rn.data.load("bike_daily")
mass = penguins["body_mass"].to_numpy()
species = penguins["species"]
chinstrap = (species == "Chinstrap").to_numpy()
gentoo = (species == "Gentoo").to_numpy()

# %% scatter
n = len(penguins)
species = ["Adelie", "Chinstrap", "Gentoo"]
colours = ["C0", "C1", "C2"]
mass_axes = {"xlabel": "Flipper length (mm)", "ylabel": "Body mass (g)"}
mass_places = [(171, 4650), (206, 3150), (206, 5950)]


def draw_species(x, y, places, fit=None):
    _, ax = plt.subplots()
    for name, colour, marker, place in zip(species, colours, "o^s", places, strict=True):
        rows = penguins[penguins["species"] == name].sort_values(x)
        ax.scatter(rows[x], rows[y], s=13, color=colour, marker=marker, alpha=0.45)
        ax.text(*place, name, color=colour)
        if fit is not None:
            ax.plot(rows[x], fit.predict(rows), color=colour)
    return ax


draw_species("flipper_length", "body_mass", mass_places).set(**mass_axes)

# %% numpy tags=["run"]
ones = np.ones(len(mass))
X = np.column_stack([ones, chinstrap, gentoo])
beta = np.linalg.solve(X.T @ X, X.T @ mass)
print("beta ", beta.round(1))
adelie = ~chinstrap & ~gentoo
groups = [adelie, chinstrap, gentoo]
means = [mass[g].mean() for g in groups]
print("means", np.round(means, 1))

# %% dummies
formula = "body_mass ~ species"
by_species = rn.lm(formula, penguins)
print(by_species.coef.round(1))

# %% dummy-claims
counts = [int(group.sum()) for group in groups]
species_s = by_species.sigma
species_f = rn.anova(rn.lm("body_mass ~ 1", penguins), by_species)["statistic"].iloc[1]
gap_se = species_s * np.sqrt(1 / counts[0] + 1 / counts[2])
assert np.isclose(gap_se, by_species.se["speciesGentoo"])

# %% parallel
formula = "bill_depth ~ bill_length + species"
parallel = rn.lm(formula, penguins)
print(parallel.coef.round(3))

# %% bills
assert np.allclose(by_species.coef, beta)
parallel_coef = parallel.coef.to_numpy()
assert parallel_coef[1] > 0 > parallel_coef[2] > parallel_coef[3]
for _, own in penguins.groupby("species"):
    assert rn.lm("bill_depth ~ bill_length", own).confint().loc["bill_length", "lower"] > 0
places = [(31.5, 21.55), (53, 21.3), (52.5, 14.3)]
ax = draw_species("bill_length", "bill_depth", places, parallel)
ax.set(xlabel="Bill length (mm)", ylabel="Bill depth (mm)", ylim=(12.5, 22.3))

# %% interaction
formula = "body_mass ~ flipper_length * species"
crossed = rn.lm(formula, penguins)
print(crossed.coef.round(1))

# %% slopes
crossed_coef, crossed_p = crossed.coef.to_numpy(), crossed.pvalues.to_numpy()
assert crossed_p[4] > 0.05 > crossed_p[5] and crossed_coef[3] < 0 < crossed_coef[5]
alone = rn.lm("body_mass ~ flipper_length", penguins[gentoo])
gentoo_slope = alone.coef["flipper_length"]
assert np.isclose(gentoo_slope, crossed_coef[1] + crossed_coef[5])
centred = rn.lm("body_mass ~ I(flipper_length - 205) * species", penguins)
centred_gap = centred.coef["speciesGentoo"]
assert np.allclose(centred.fitted, crossed.fitted) and centred_gap > 0
assert penguins["flipper_length"][gentoo].min() < 205 < penguins["flipper_length"][groups[0]].max()
draw_species("flipper_length", "body_mass", mass_places, crossed).set(**mass_axes)

# %% pencil
hours, score = np.array([[1, 2, 3], [3, 4, 5]]), np.array([[4, 8, 6], [11, 11, 17]])
x_bar, y_bar = hours.mean(axis=1), score.mean(axis=1)
deviations = hours - x_bar[:, None]
sxx, sxy = (deviations**2).sum(axis=1), (deviations * score).sum(axis=1)
common, own_slopes = sxy.sum() / sxx.sum(), sxy / sxx
heights, own_heights = y_bar - common * x_bar, y_bar - own_slopes * x_bar
raw_gap, adjusted_gap, zero_gap, slope_gap = np.diff([y_bar, heights, own_heights, own_slopes]).flat
classes = {"x": hours.ravel(), "y": score.ravel(), "d": np.repeat([0, 1], 3)}
for model, by_pencil in {
    "y ~ d": [y_bar[0], raw_gap],
    "y ~ x + d": [heights[0], common, adjusted_gap],
    "y ~ x * d": [own_heights[0], own_slopes[0], zero_gap, slope_gap],
}.items():
    assert np.allclose(rn.lm(model, classes).coef, by_pencil)
assert zero_gap < 0 < adjusted_gap < raw_gap and own_slopes[0] == 1
at_three = rn.lm("y ~ I(x - 3) * d", classes).coef.to_numpy()

# %% quadratic
formula = "rentals ~ temperature"
formula += " + I(temperature^2)"
curve = rn.lm(formula, bike)
print(curve.coef.round(2))

# %% bend
curve_coef, curve_r2 = curve.coef.to_numpy(), curve.r2
peak = -curve_coef[1] / (2 * curve_coef[2])
slope_cold, slope_warm = curve_coef[1] + 2 * curve_coef[2] * np.array([5, 25])
line_r2 = rn.lm("rentals ~ temperature", bike).r2
cubic = rn.lm("rentals ~ poly(temperature, 3)", bike)
grid = np.linspace(-10, 40, 126)
cubic_heights = cubic.predict({"temperature": grid}).to_numpy()
cubic_peak, hottest = grid[grid > 10][cubic_heights[grid > 10].argmax()], bike["temperature"].max()
assert curve_coef[2] < 0 and cubic_peak < peak - 3 and abs(peak - hottest) < 2
assert cubic.aic < curve.aic and slope_cold > slope_warm > 0
assert rn.lm("rentals ~ poly(temperature, 10)", bike).r2 - cubic.r2 < 0.01
fig, ax = plt.subplots()
ax.scatter(bike["temperature"], bike["rentals"], s=12, alpha=0.4)
ax.plot(grid, curve.predict({"temperature": grid}), color="C1")
ax.set(xlim=(-10, 40), ylim=(0, 7000), xlabel="Temperature (°C)", ylabel="Rentals")

# %% bend-live
import altair as alt
import pandas as pd

curves = pd.DataFrame({"x": grid.round(1)})
for degree in range(1, 11):
    polynomial = rn.lm(f"rentals ~ poly(temperature, {degree})", bike)
    curves[str(degree)] = polynomial.predict({"temperature": grid}).to_numpy().round()
slider = alt.binding_range(min=1, max=10, step=1, name="Degree")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Temperature (°C)").scale(domain=(-10, 40), nice=False)
up = alt.Y("y:Q", title="Rentals").scale(domain=(0, 7000), nice=False)
alt.layer(
    alt.Chart(pd.DataFrame({"x": bike["temperature"], "y": bike["rentals"]}))
    .mark_circle(size=16, opacity=0.4)
    .encode(across, up),
    alt.Chart(curves)
    .transform_calculate(y="datum[toString(degree)]")
    .mark_line(color=warm, clip=True)
    .encode(across, up),
).properties(width=275, height=175).add_params(alt.param("degree", 2, slider))

# %% logs
formula = "log(body_mass) ~ flipper_length"
logged = rn.lm(formula, penguins)
print(logged.coef.round(4))

# %% log-claims
log_slope = logged.coef["flipper_length"]
per_mm, per_30 = np.expm1(log_slope), np.expm1(30 * log_slope)
power = rn.lm("log(body_mass) ~ log(flipper_length)", penguins).coef.iloc[1]
per_tenth = 1.1**power - 1

# %% exercises
rebased = np.linalg.lstsq(np.column_stack([X[:, 0], groups[0], chinstrap]), mass)[0]
assert np.isclose(rebased[0], means[2])
log_gap = rn.lm("log(body_mass) ~ species", penguins).coef["speciesGentoo"]
log_percent = np.expm1(log_gap)
assert round(np.expm1(round(log_gap, 4)), 3) == round(log_percent, 3)
geometric = [np.exp(np.log(mass[g]).mean()) for g in groups]
assert np.isclose(geometric[2] / geometric[0], 1 + log_percent)
coded = rn.lm(x=np.where(gentoo, 1, -1), y=mass).coef
halves = np.array([mass[~gentoo].mean(), mass[gentoo].mean()]) / 2
assert np.allclose(coded, [halves.sum(), halves[1] - halves[0]])
two_lines = rn.lm("y ~ x + d", classes)
gap_terms = [1 / 3 + 1 / 3, (x_bar[1] - x_bar[0]) ** 2 / sxx.sum()]
assert np.isclose(common, np.average(own_slopes, weights=sxx))
assert np.allclose((two_lines.se.iloc[1:] / two_lines.sigma) ** 2, [1 / sxx.sum(), sum(gap_terms)])

# %% smoking
births = rn.data.load("birthwt")
model = "bwt ~ I(lwt - 120) * smoke"
babies = rn.lm(model, births)
print(babies.summary())

# %% cone
trees = rn.data.load("trees")
cone = rn.lm(
    "log(volume) ~ log(diameter) + log(height)",
    trees,
)
print(cone.coef.round(2))
print(cone.confint().round(2))

# %% scales
bike["C"] = bike["temperature"]
bike["F"] = 1.8 * bike["C"] + 32
sides = ["I(C^2)", "I(F^2)"]
sides += ["C + I(C^2)", "F + I(F^2)"]
scale_r2 = []
for side in sides:
    fit = rn.lm("rentals ~ " + side, bike)
    scale_r2.append(fit.r2)
    print(f"{side:11}{fit.r2:.3f}")

# %% seoul
seoul = rn.data.load("seoul_bike")
days = seoul[seoul["open_hours"] == 24]
dry = {"rainfall": 0, "season": "summer"}
seoul_peaks, seoul_rain = [], []
for k in [2, 3]:
    model = "log(rentals) ~ log1p(rainfall)"
    model += " + season"
    model += f" + poly(temperature, {k})"
    fit = rn.lm(model, days)
    if_dry = fit.predict(days.assign(**dry))
    best = if_dry.idxmax()
    top = days.loc[best, "temperature"]
    rain = fit.coef["log1p(rainfall)"]
    seoul_peaks.append(top)
    seoul_rain.append(rain)
    print(k, f"{top:.1f} {rain:.3f}", end=" ")
    print(f"{fit.r2:.3f}")

# %% exercise-claims
birth_coef, birth_p = babies.coef.to_numpy(), babies.pvalues.iloc[3]
birth_gap = birth_coef[2] + 30 * birth_coef[3]
assert birth_p > 0.05 and (birth_coef[2:] < 0).all()
cone_coef, cone_limits = cone.coef.to_numpy(), cone.confint().iloc[1:]
assert (cone_limits["lower"] < [2, 1]).all() and (cone_limits["upper"] > [2, 1]).all()
celsius_r2, fahrenheit_r2 = scale_r2[:2]
assert np.allclose(scale_r2[2:], curve_r2) and fahrenheit_r2 - celsius_r2 > 0.01
n_shut = len(seoul) - len(days)
assert 20 < seoul_peaks[1] < seoul_peaks[0] - 3 < 27 and np.ptp(seoul_rain) < 0.02
assert fit.pvalues.iloc[-1] < 0.001
