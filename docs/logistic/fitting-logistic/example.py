# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

flights = rn.data.load("challenger")
x = flights["temperature"].to_numpy()
y = flights["failure"].to_numpy()
print(flights.head(3))

# %% flights
n, n_failed, coldest = len(y), y.sum(), x.min()
assert y[x < 65].all()
ties = flights.groupby(["temperature", "failure"]).cumcount().to_numpy()
stacked = y + 0.045 * ties * (1 - 2 * y)
fig, ax = plt.subplots(figsize=(4.6, 2.8))
ax.scatter(x, stacked, s=22)
ax.axvline(31, color="C1", ls="--")
ax.text(32.5, 0.5, "Challenger", color="C1", va="center")
ax.set(xlabel="Temperature (°F)", ylabel="O-ring failure", xlim=(28, 84), yticks=[0, 1])

# %% loss
chance = np.linspace(0.005, 0.995, 199)
fig, ax = plt.subplots(figsize=(4.6, 2.8))
ax.plot(chance, -np.log(chance), color="C0")
ax.plot(chance, -np.log(1 - chance), "--", color="C1")
ax.text(0.11, 2.6, "$y = 1$", color="C0")
ax.text(0.89, 2.6, "$y = 0$", color="C1", ha="right")
ax.set(xlabel="Predicted probability", ylabel="Loss", xlim=(0, 1), ylim=(0, 4))

# %% newton
from scipy.special import expit

climb = rn.glm("failure ~ temperature", flights, family="binomial")
path = climb.steps.to_numpy()[:6]
heights = -path[:, 2] / 2
assert (np.diff(heights) > 0).all() and np.allclose(path[4, :2], climb.coef, rtol=1e-3)
degrees = np.linspace(50, 84, 35)
curves = expit(path[:, :1] + path[:, 1:2] * degrees)

# Measured at 70 °F and not at 0 °F, the intercept gives a hill that is round enough to see.
trail = np.column_stack([path[:, 0] + 70 * path[:, 1], path[:, 1]])
level_range, slope_range = (-2.4, 0.3), (-0.45, 0.05)
levels, slopes = np.meshgrid(np.linspace(*level_range, 40), np.linspace(*slope_range, 40))
logits = levels[..., None] + slopes[..., None] * (x - 70)
hill = (y * logits - np.logaddexp(0, logits)).sum(axis=-1)

fig, (top, bottom) = plt.subplots(2, figsize=(4.6, 5.6))
top.scatter(x, stacked, s=22)
for k in (0, 1):
    top.plot(degrees, curves[k], color="C7", lw=1)
    top.text(49.5, curves[k, 0], str(k), ha="right", va="center")
top.plot(degrees, curves[2], color="C7", lw=1)
top.plot(degrees, curves[-1], color="C1")
top.set(xlabel="Temperature (°F)", ylabel="Probability", xlim=(47, 84))
drops = climb.loglik - np.array([5, 3.5, 2.2, 1.2, 0.5, 0.1])
rings = bottom.contour(levels, slopes, hill, drops, colors="C7", linewidths=0.8, linestyles="-")
bottom.plot(*trail.T, "o-", color="C1", ms=5)
for k in (0, 1, 2):
    bottom.annotate(str(k), trail[k], (-9, 4), textcoords="offset points")
bottom.set(xlabel="Logit at 70 °F", ylabel="Slope")

# %% newton-live
import altair as alt

slider = alt.param("step", 0, alt.binding_range(min=0, max=5, step=1, name="Step"))
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Temperature (°F)").scale(domain=(47, 84), nice=False)
up = alt.Y("y:Q", title="Probability").scale(domain=(0, 1))
guesses = alt.Chart(
    pd.concat(pd.DataFrame({"x": degrees, "y": c, "k": k}) for k, c in enumerate(curves))
).encode(across, up, detail="k:N")
stops = alt.Chart(pd.DataFrame({"x": trail[:, 0], "y": trail[:, 1], "k": range(6), "l": heights}))
above = alt.layer(
    guesses.transform_filter("datum.k < step").mark_line(color="gray", strokeWidth=0.8),
    guesses.transform_filter("datum.k == step").mark_line(color=warm),
    alt.Chart(pd.DataFrame({"x": x, "y": stacked})).mark_circle(opacity=1).encode(across, up),
    stops.transform_filter("datum.k == step")
    .transform_calculate(label='"ℓ = " + format(datum.l, ".4f")')
    .mark_text(align="left", x=8, y=130, fontSize=13)
    .encode(text="label:N"),
).properties(width=275, height=155)

across = alt.X("x:Q", title="Logit at 70 °F").scale(domain=level_range, nice=False)
up = alt.Y("y:Q", title="Slope").scale(domain=slope_range, nice=False)
pieces = [piece for level in rings.allsegs for piece in level]
outline = pd.concat(
    pd.DataFrame({"x": piece[:, 0], "y": piece[:, 1], "ring": k, "k": range(len(piece))})
    for k, piece in enumerate(pieces)
)
so_far = stops.transform_filter("datum.k <= step").encode(across, up, order="k:Q")
below = alt.layer(
    alt.Chart(outline)
    .mark_line(color="gray", strokeWidth=0.8)
    .encode(across, up, detail="ring:N", order="k:Q"),
    so_far.mark_line(color=warm),
    so_far.mark_circle(color=warm, size=45, opacity=1),
).properties(width=275, height=155)
alt.vconcat(above, below).add_params(slider)

# %% pencil
students = np.column_stack([np.ones(12), np.repeat([-1, 0, 1], 4)])
passed = np.array([1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0])


def evaluate(guess):
    """The twelve students' likelihood, score and information at a guess."""
    chances = expit(students @ guess)
    likelihood = np.where(passed == 1, chances, 1 - chances).prod()
    weighted = students.T * chances * (1 - chances)
    return likelihood, students.T @ (passed - chances), weighted @ students


start_likelihood, start_score, start_info = evaluate([0, 0])
one_step = np.linalg.solve(start_info, start_score)
top_slope = np.log(3)
top_likelihood, top_score, top_matrix = evaluate([0, top_slope])
start_loglik, top_loglik = np.log([start_likelihood, top_likelihood])
assert np.allclose(top_score, 0) and np.allclose(one_step, [0, 1])

# %% by-hand tags=["run"]
X = np.column_stack([np.ones(len(x)), x])
beta = np.zeros(2)
for step in range(1, 7):
    eta = X @ beta
    pi = 1 / (1 + np.exp(-eta))
    w = pi * (1 - pi)
    z = eta + (y - pi) / w
    XtW = X.T * w
    info = XtW @ X
    beta = np.linalg.solve(info, XtW @ z)
    print(step, beta.round(6))
se = np.sqrt(np.diag(np.linalg.inv(info)))
print("se", se.round(4))

# %% fit
model = "failure ~ temperature"
fit = rn.glm(model, flights, family="binomial")
print(fit.summary())

# %% claims
estimates, loglik = fit.coef, fit.loglik
assert np.allclose(estimates, beta) and np.allclose(fit.se, se)
assert np.isclose(fit.fitted.sum(), n_failed)
log_loss, z_value, p_value = -loglik / n, beta[1] / se[1], fit.pvalues["temperature"]
colder, even, root_n = np.exp(-beta[1]), -beta[0] / beta[1], np.sqrt(n)
assert beta[1] < 0 and p_value < 0.05
largest_residual, warm_failure = fit.residuals.max(), x[fit.residuals.argmax()]
losses = -np.log(np.where(y == 1, pi, 1 - pi))
assert np.allclose(fit.residuals, np.sign(y - pi) * np.sqrt(2 * losses))
assert largest_residual == fit.residuals.abs().max() and warm_failure == x[y == 1].max()

# %% predict
cold = pd.DataFrame({"temperature": [31]})
risk = fit.predict(cold, interval="confidence")
print(risk.round(4))

# %% band
cold_fit, cold_lower, _ = fit.predict(cold, interval="confidence").to_numpy()[0]
gap = coldest - 31
cold_logit = beta @ [1, 31]
cold_se = np.sqrt([1, 31] @ np.linalg.inv(info) @ [1, 31])
assert np.isclose(expit(cold_logit - 1.96 * cold_se), cold_lower, rtol=1e-3)
assert cold_fit > 0.99 and 0.4 < cold_lower < 0.6
grid = pd.DataFrame({"temperature": np.linspace(28, 84, 113)})
band = fit.predict(grid, interval="confidence")
seen = grid["temperature"].between(coldest, x.max())
fig, ax = plt.subplots()
ax.fill_between(grid["temperature"], band["lower"], band["upper"], color="C1", alpha=0.18, lw=0)
ax.plot(grid["temperature"], band["fit"], ":", color="C1")
ax.plot(grid["temperature"][seen], band["fit"][seen], color="C1")
ax.scatter(x, stacked, s=22, zorder=3)
ax.vlines(31, cold_lower, 1, color="black")
ax.text(29.5, cold_lower - 0.1, "Challenger")
ax.set(xlabel="Temperature (°F)", ylabel="Probability", xlim=(28, 84))

# %% collapse
untreated, treated = np.array([0.1, 0.5, 0.3]), np.array([0.5, 0.9, 0.7])
odds_ratios = treated / (1 - treated) / (untreated / (1 - untreated))
assert np.allclose([untreated[:2].mean(), treated[:2].mean()], [untreated[2], treated[2]])
assert np.isclose(*odds_ratios[:2]) and 1 < odds_ratios[2] < odds_ratios[0]
pd.DataFrame(
    {
        "Patients": ["Severe", "Mild", "Together"],
        "Untreated": untreated,
        "Treated": treated,
        "Odds ratio": odds_ratios,
    }
)

# %% exercises
share = y.mean()
flat_coef = np.log(share / (1 - share))
assert np.isclose(flat_coef, rn.glm("failure ~ 1", flights, family="binomial").coef.iloc[0])

swapped = rn.glm("failure ~ temperature", flights, family="binomial", event=0).coef.to_numpy()
assert np.allclose(swapped, -beta)

second_chances = expit(one_step[1] * np.array([-1, 0, 1]))
second_total = 3 - 4 * second_chances[2]
second_score, second_info = evaluate(one_step)[1][1], evaluate(one_step)[2][1, 1]
two_steps = one_step[1] + second_score / second_info
top_info = top_matrix[1, 1]
top_se = 1 / np.sqrt(top_info)
graded = rn.glm(x=students[:, 1], y=passed, family="binomial")
assert np.allclose(graded.steps.iloc[2, :2], [0, two_steps])
assert np.allclose([graded.loglik, graded.se.iloc[1]], [top_loglik, top_se])

rivals = np.array([[0.7, 0.4, 0.6, 0.3], [0.95, 0.1, 0.9, 0.9]])
rival_likelihoods = np.where([True, False, True, False], rivals, 1 - rivals).prod(axis=1)
rival_logliks, confident_loss = np.log(rival_likelihoods), -np.log(0.1)
assert rival_logliks[0] > -confident_loss > rival_logliks[1]

onset = rn.glm("diabetes ~ bmi + age + skin", rn.data.load("pima"), "binomial")
n_women = len(onset.fitted)
# Rounded as printed, so that a calculator gives the same answers.
onset_coef, onset_se = onset.coef.to_numpy()[1:].round(4), onset.se.to_numpy()[1:].round(4)
onset_z = onset_coef / onset_se
bmi_ends = onset_coef[0] + np.array([-1.96, 1.96]) * onset_se[0]
bmi_ratios = np.exp(bmi_ends)
assert min(onset_z[:2]) > 1.96 > onset_z[2] > 0

two_groups = rn.glm(x=[0, 1], y=[3 / 10, 11 / 16], weights=[10, 16], family="binomial")
assert np.isclose(two_groups.se.iloc[1] ** 2, 1 / 3 + 1 / 7 + 1 / 11 + 1 / 5)

# %% covariance
print(fit.coef.round(6).to_numpy())
print(fit.vcov().round(6))

# %% first-step
working = "I(4 * failure - 2) ~ temperature"
plain = rn.lm(working, flights)
first_step = plain.coef.to_numpy()
print(first_step.round(3))

# %% twice
copies = pd.concat([flights, flights])
model = "failure ~ temperature"
twice = rn.glm(model, copies, "binomial")
print(twice.se.round(3))


# %% halving
def log_likelihood(b):
    eta = X @ b
    return y @ eta - np.logaddexp(0, eta).sum()


guess = np.array([0, 0.1])
for _ in range(7):
    before = log_likelihood(guess)
    p = 1 / (1 + np.exp(-X @ guess))
    U = X.T @ (y - p)
    matrix = (X.T * p * (1 - p)) @ X
    d = np.linalg.solve(matrix, U)
    halved = 0
    while log_likelihood(guess + d) < before:
        d, halved = d / 2, halved + 1
    guess = guess + d
    after = log_likelihood(guess)
    print(halved, after.round(4))
print(guess.round(3))

# %% penguin-sex
penguins = rn.data.load("penguins")
adelie = penguins.query("species == 'Adelie'")
sexed = adelie.dropna(subset="sex")
model = "sex ~ I(body_mass / 100)"
sexes = rn.glm(model, sexed, "binomial")
margin = np.array([0, -1.96, 1.96])
margin *= sexes.se.iloc[1]
per_100g = sexes.coef.iloc[1]
mass_ratios = np.exp(per_100g + margin)
print(mass_ratios.round(2))
birds = {"body_mass": [3500, 4000]}
male = sexes.predict(birds, "confidence")
print(male.round(2))

# %% answers
printed = fit.vcov().round(6).to_numpy()
sixty_terms = np.array([printed[0, 0], 60**2 * printed[1, 1], 2 * 60 * printed[0, 1]])
sixty_logit, sixty_se = beta @ [1, 60], np.sqrt(sixty_terms.sum())
sixty_ends = sixty_logit + np.array([-1.96, 1.96]) * sixty_se
sixty_chances, sixty_wrong = expit([sixty_logit, *sixty_ends]), np.sqrt(sixty_terms[:2].sum())
assert np.allclose(fit.predict({"temperature": [60]}, "confidence"), sixty_chances, atol=1e-3)

assert np.allclose(first_step, path[1, :2])
twice_se, twice_p = twice.se["temperature"], twice.pvalues["temperature"]
assert np.allclose(twice.coef, beta) and np.allclose(twice.se, se / np.sqrt(2))

start = expit(0.1 * x)
lowest_start = np.floor(100 * start.min()) / 100
full_step = np.linalg.solve((X.T * start * (1 - start)) @ X, X.T @ (y - start))
assert abs(full_step[0]) > 100 and np.allclose(guess, beta, atol=1e-4) and halved == 0

n_adelie, n_sexed, male_chances = len(adelie), len(sexed), male.to_numpy()
even_mass = -sexes.coef.iloc[0] / sexes.coef.iloc[1] / 10
typical = penguins.groupby(["species", "sex"])["body_mass"].median()
assert typical["Gentoo", "female"] > typical["Adelie", "male"]
assert (sexed["sex"] == "male").mean() == 0.5 and male_chances[0, 2] < 0.5 < male_chances[1, 1]
