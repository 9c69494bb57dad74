# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

doctors = rn.data.load("doctors")
y = doctors["deaths"].to_numpy()
t = doctors["person_years"].to_numpy()
age = doctors["age"].to_numpy()
smoker = doctors["smoker"].to_numpy()
print(doctors)

# %% rates
per_thousand = 1000 * y / t
deaths, years = np.bincount(smoker, y), np.bincount(smoker, t)
crude = deaths[1] / years[1] / (deaths[0] / years[0])
mean_ages = np.bincount(smoker, t * age) / years
assert mean_ages[1] > mean_ages[0] and years[1] > 3 * years[0]
assert list(per_thousand[5:] > per_thousand[:5]) == [True, True, True, True, False]
fig, ax = plt.subplots()
ax.plot(age[:5], per_thousand[:5], "o--", color="C0")
ax.plot(age[5:], per_thousand[5:], "D-", color="C1")
ax.text(49, 0.5, "Non-smokers", color="C0")
ax.text(52, 5, "Smokers", color="C1", ha="right")
ax.set(xlabel="Age (years)", ylabel="Deaths per 1,000 person-years", yscale="log")
ax.set_yticks([0.1, 1, 10], ["0.1", "1", "10"])
ax.set_xticks(age[:5])

# %% pencil
pair_y, pair_t = y[age == 60], t[age == 60]
pair_rates = pair_y / pair_t
pair_ratio = pair_rates[1] / pair_rates[0]
pair_slope, pair_se = np.log(pair_ratio), np.sqrt((1 / pair_y).sum())
pair_ends = pair_slope + np.array([-1.96, 1.96]) * pair_se
pair_interval = np.exp(pair_ends)
rate_model = "deaths ~ offset(log(person_years)) + smoker"
pair = rn.glm(rate_model, doctors[age == 60], family="poisson")
assert np.allclose([pair.coef["smoker"], pair.se["smoker"]], [pair_slope, pair_se])
assert 0.95 < pair_interval[0] < 1

# %% newton tags=["run"]
older = [age == a for a in (50, 60, 70, 80)]
ones = np.ones(10)
X = np.column_stack([ones, smoker, *older])
beta = np.zeros(6)
# Start from the overall rate
beta[0] = np.log(y.sum() / t.sum())
for _ in range(15):
    mu = t * np.exp(X @ beta)
    score = X.T @ (y - mu)
    info = (X.T * mu) @ X
    beta += np.linalg.solve(info, score)
se = np.sqrt(np.diag(np.linalg.inv(info)))
print(f"{beta[1] = :.4f}, {se[1] = :.4f}")

# %% fit
predictors = "smoker + factor(age)"
offset = "offset(log(person_years))"
fit = rn.glm(
    f"deaths ~ {predictors} + {offset}",
    doctors,
    family="poisson",
)
print(fit.summary())
print(fit.rate_ratios().loc[["smoker"]])

# %% interaction
varying = fit.update("~ . + smoker:age")
table = rn.anova(fit, varying)
print(table[["resid_deviance", "df", "pvalue"]])

# %% claims
from scipy import special

assert np.allclose(beta, fit.coef) and np.allclose(se, fit.se)
smoking = fit.rate_ratios().loc["smoker"].to_numpy()
baseline = 1000 * np.exp(beta[0])
deviances = [fit.deviance, varying.deviance]
fit_df, varying_df = fit.df_resid, varying.df_resid
fit_p, interaction_p = special.chdtrc(fit_df, fit.deviance), table["pvalue"].iloc[1]
assert 1 < smoking[1] < smoking[0] < crude and fit_p < 0.05 and interaction_p < 0.01
assert fit.fitted.min() > 5 and varying.deviance < varying_df
fitted_rates = (1000 * varying.fitted.to_numpy() / t).reshape(2, 5)
ratios, excess = fitted_rates[1] / fitted_rates[0], fitted_rates[1] - fitted_rates[0]
assert ratios[0] > ratios[3] > 1 > ratios[4] > 0.85 and excess[3] > 3 * excess[0]
at_eighty = varying.design.x[9] - varying.design.x[4]
oldest_se = np.sqrt(at_eighty @ varying.vcov().to_numpy() @ at_eighty)
oldest = ratios[4] * np.exp(np.array([-1.96, 1.96]) * oldest_se)
assert np.isclose(np.exp(at_eighty @ varying.coef), ratios[4]) and oldest[0] < 1 < oldest[1]

# %% states
traffic = rn.data.load("traffic")
states = traffic[traffic["year"] == 1988]
exposure = "offset(log(population))"
formula = "deaths ~ unemployment + " + exposure
plain = rn.glm(formula, states, "poisson")
pearson = plain.pearson_residuals
phi = (pearson**2).sum() / plain.df_resid
print(f"{phi = :.1f}")

# %% funnel
n_states, plain_z = plain.nobs, plain.statistic["unemployment"]
n_outside, root_phi = (pearson.abs() > 2).sum(), np.sqrt(phi)
expected = plain.fitted.to_numpy()
large = expected > np.median(expected)
assert n_outside > n_states / 2 and pearson[large].std() > 1.5 * pearson[~large].std()
fig, ax = plt.subplots()
ax.axhspan(-2, 2, color="C7", alpha=0.25, lw=0)
ax.scatter(expected, pearson, s=18)
for row in (pearson.idxmin(), pearson.idxmax()):
    place = plain.fitted[row], pearson[row]
    ax.annotate(states["state"][row], place, (5, -3), textcoords="offset points")
ax.set(xlabel="Fitted deaths", ylabel="Pearson residual", xscale="log")
ax.set_xticks([100, 300, 1000, 3000], ["100", "300", "1,000", "3,000"])
assert list(states["state"][[pearson.idxmin(), pearson.idxmax()]]) == ["NY", "FL"]

# %% intervals
rng = np.random.default_rng(1)
true_slope, replicates = plain.coef["unemployment"], 1000


def draw(relative_variance):
    """Poisson counts whose means are multiplied by gamma factors of mean 1."""
    factors = rng.gamma(1 / relative_variance, relative_variance, (replicates, n_states))
    return rng.poisson(expected * factors)


def slopes(model, counts):
    refits = model.refit(counts)
    return refits.coef["unemployment"].to_numpy(), refits.se["unemployment"].to_numpy()


def covers(estimates, errors, critical=1.96):
    return np.abs(estimates - true_slope) < critical * errors


spreads, samples, coverage = [0, 2, 5, 10, 15, 20], {}, {}
for spread in spreads:
    estimates, errors = slopes(plain, draw(max(spread / 100, 1e-6) ** 2))
    hit = covers(estimates, errors)
    assert abs(estimates.mean() - true_slope) < 0.1 * estimates.std()
    coverage[spread] = hit.mean()
    ends = {"low": estimates - 1.96 * errors, "high": estimates + 1.96 * errors}
    samples[spread] = pd.DataFrame({"k": np.arange(replicates) + 1, **ends, "hit": hit})[:25]
covered = list(coverage.values())
assert abs(covered[0] - 0.95) < 0.025 and covered[-1] < 0.3 and (np.diff(covered) < 0).all()

fig, ax = plt.subplots()
ax.axhline(true_slope, color="black", lw=0.8)
for inside, rows in samples[20].groupby("hit"):
    style = {"color": "C0", "lw": 1.5} if inside else {"color": "C1", "lw": 3.5}
    ax.vlines(rows["k"], rows["low"], rows["high"], **style)
ax.set(xlabel="Simulated study", ylabel="Slope", xlim=(0, 26), ylim=(-0.04, 0.14))

# %% intervals-live
import altair as alt

labels = [f"{s}%" for s in spreads]
menu = alt.binding_select(options=spreads, labels=labels, name="Spread of the rates")
frames = [rows.assign(s=s, c=coverage[s]) for s, rows in samples.items()]
chosen = alt.Chart(pd.concat(frames).round(4)).transform_filter("datum.s == spread")
cool, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
up = alt.Y("low:Q", title="Slope").scale(domain=(-0.04, 0.14), nice=False)
bars = chosen.mark_rule(clip=True).encode(
    alt.X("k:Q", title="Simulated study").scale(domain=(0, 26), nice=False),
    up,
    y2="high:Q",
    color=alt.condition("datum.hit", alt.value(cool), alt.value(warm)),
    strokeWidth=alt.condition("datum.hit", alt.value(1.5), alt.value(3.5)),
)
truth = alt.Chart(pd.DataFrame({"low": [true_slope]})).mark_rule(color="gray").encode(up)
caption = (
    chosen.transform_filter("datum.k == 1")
    .transform_calculate(label="""'Coverage' + " " + format(datum.c, ".1%")""")
    .mark_text(align="right", x=270, y=8, fontSize=12)
    .encode(text="label:N")
)
chart = alt.layer(truth, bars, caption).properties(width=275, height=175)
chart.add_params(alt.param("spread", 20, menu))

# %% remedies
quasi = rn.glm(formula, states, "quasipoisson")
negbin = rn.glm(formula, states, "negbin")
robust = rn.glm(
    formula,
    states,
    "poisson",
    vcov="HC3",
)
for model in (plain, quasi, negbin, robust):
    b = model.coef["unemployment"]
    s = model.se["unemployment"]
    print(f"{b:.4f} ({s:.4f})")

# %% coverage
theta, quasi_se = negbin.theta, quasi.se["unemployment"]
hidden_spread = 1 / np.sqrt(theta)
per_point = negbin.rate_ratios().loc["unemployment"].to_numpy()
assert np.isclose(quasi_se, root_phi * plain.se["unemployment"]) and per_point[1] > 1


def sandwich(counts):
    """Each replicate's slope and HC3 standard error, from weighted least-squares formulas."""
    x = states["unemployment"].to_numpy()
    coef = plain.refit(counts).coef.to_numpy()
    means = states["population"].to_numpy() * np.exp(coef[:, :1] + coef[:, 1:] * x)
    total = means.sum(axis=1, keepdims=True)
    centred = x - (means @ x)[:, None] / total
    sxx = (means * centred**2).sum(axis=1, keepdims=True)
    leverage = means * (1 / total + centred**2 / sxx)
    return coef[:, 1], np.linalg.norm(centred / sxx * (counts - means) / (1 - leverage), axis=1)


assert np.isclose(sandwich([states["deaths"].to_numpy()])[1][0], robust.se["unemployment"])
shares = np.array(
    [
        [
            covers(*slopes(plain, counts)).mean(),
            covers(*slopes(quasi, counts), special.stdtrit(quasi.df_resid, 0.975)).mean(),
            covers(*slopes(negbin, counts)).mean(),
            covers(*sandwich(counts)).mean(),
        ]
        for counts in (draw((phi - 1) / expected), draw(1 / theta))
    ]
).T
assert shares[0].max() < 0.35 and min(shares[1, 0], *shares[2], *shares[3]) > 0.9
assert shares[1, 1] < 0.9
methods = ["Poisson", "Quasi-Poisson", "Negative binomial", "Poisson, robust"]
pd.DataFrame({"Method": methods, r"$\phi\mu$": shares[:, 0], r"$\mu + \mu^2/\theta$": shares[:, 1]})


# %% family tags=["run"]
def irls(X, y, link, mean, V):
    mu = (y + y.mean()) / 2
    for _ in range(10):
        w = V(mu)
        z = link(mu) + (y - mu) / w
        XtW = X.T * w
        b = np.linalg.solve(XtW @ X, XtW @ z)
        mu = mean(X @ b)
    return b


hours = np.arange(1, 6)
line = np.column_stack([np.ones(5), hours])
quiz = np.array([5, 6, 12, 18, 14])
passed = np.array([0, 0, 1, 1, 0])
# Response, link, its inverse, variance
models = [
    (quiz, np.copy, np.copy, np.ones_like),
    (
        passed,
        lambda mu: np.log(mu / (1 - mu)),
        lambda eta: 1 / (1 + np.exp(-eta)),
        lambda mu: mu * (1 - mu),
    ),
    (quiz, np.log, np.exp, np.copy),
]
for parts in models:
    print(irls(line, *parts).round(3))

# %% exercises
members = [
    rn.lm(x=hours, y=quiz),
    rn.glm(x=hours, y=passed, family="binomial"),
    rn.glm(x=hours, y=quiz, family="poisson"),
]
assert np.allclose([irls(line, *parts) for parts in models], [each.coef for each in members])

young_y, young_t = y[age == 40], t[age == 40]
young_ratio = young_y[1] / young_t[1] / (young_y[0] / young_t[0])
young_se = np.sqrt((1 / young_y).sum())
young_interval = young_ratio * np.exp(np.array([-1.96, 1.96]) * young_se)
young_floor = np.sqrt(1 / young_y[0])

monthly = rn.glm(f"deaths ~ {predictors} + offset(log(12 * person_years))", doctors, "poisson")
assert np.allclose(fit.coef - monthly.coef, [np.log(12), 0, 0, 0, 0, 0], atol=1e-6)

after_age, cutoffs = 96.4 - 71.9, special.chdtri([2, 3, 6], 0.05)
region_fall = after_age - 7.3
assert region_fall > cutoffs[0] and cutoffs[2] > 7.3

zeros_poisson, zeros_negbin = np.exp(-2), 1 / 3
assert np.isclose(zeros_negbin, special.betainc(1, 1, 1 / (1 + 2)))

# The last derivation, on a distribution outside the chapter: a tilted die
faces = np.arange(1, 7)
die_b = special.logsumexp(np.outer(0.3 + np.array([-1e-3, 0, 1e-3]), faces), axis=1)
die = special.softmax(0.3 * faces)
assert np.isclose((die_b[2] - die_b[0]) / 2e-3, die @ faces)
assert np.isclose(np.diff(die_b, 2)[0] / 1e-6, die @ faces**2 - (die @ faces) ** 2)

# %% wealth
thousands = states["income"] / 1000
wealth = rn.glm(
    "deaths ~ income + offset(log(population))",
    states.assign(income=thousands),
    family="quasipoisson",
)
print(wealth.summary())

# %% no-offset
no_offset = "deaths ~ smoker + factor(age)"
forgot = rn.glm(no_offset, doctors, "poisson")
forgot_ratio = np.exp(forgot.coef["smoker"])
print(f"{forgot_ratio:.2f}")

# %% free-offset
term = "log(population)"
any_power = f"deaths ~ unemployment + {term}"
free = rn.glm(any_power, states, "negbin")
power, power_se = free.coef[term], free.se[term]
power_z = (power - 1) / power_se
print(f"{power:.3f} {power_se:.3f}", end=" ")
print(f"{power_z:.1f}")

# %% looms
looms = rn.data.load("warpbreaks")
nested = "breaks ~ tension / wool"
yarn = rn.glm(nested, looms, "quasipoisson")
loom_phi = yarn.dispersion
print(f"{loom_phi:.2f}")
print(yarn.rate_ratios().tail(3).round(2))
additive = yarn.update("~ tension + wool")
loom_test = rn.anova(additive, yarn)
loom_p = loom_test["pvalue"].iloc[1]
print(f"{loom_p:.3f}")

# %% answers
wealth_coef, wealth_se, wealth_phi = wealth.coef.to_numpy(), wealth.se["income"], wealth.dispersion
wealth_cutoff = special.stdtrit(wealth.df_resid, 0.975)
wealth_ratios = np.exp(2 * (wealth_coef[1] + np.array([0, -1, 1]) * wealth_cutoff * wealth_se))
wealth_eta = wealth_coef @ [1, 15]
wealth_deaths = int(round(3e6 * np.exp(wealth_eta), -1))
wealth_plain_se = wealth_se / np.sqrt(wealth_phi)
assert wealth.df_resid == 46 and wealth_ratios[2] < 1

assert np.isclose(forgot_ratio, deaths[1] / deaths[0]) and power_z < -1.96

wool_ratios = yarn.rate_ratios().tail(3).to_numpy()
assert yarn.coef.index[-2] == "tensionlow:woolB" and 3.5 < loom_phi < 4.5 and loom_p < 0.05
assert list(wool_ratios[:, 2] < 1) == [False, True, False] and (wool_ratios[:, 1] < 1).all()
