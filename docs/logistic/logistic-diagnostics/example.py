# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

wells = rn.data.load("wells")
formula = "switched ~ arsenic + distance"
fit = rn.glm(formula, wells, family="binomial")
y = np.where(wells["switched"] == "yes", 1, 0)
pi = fit.fitted.to_numpy()
arsenic = wells["arsenic"].to_numpy()

# %% stripes
n = len(y)
assert (fit.pvalues.iloc[1:] < 0.001).all()
fig, ax = plt.subplots()
ax.axhline(0, color="C7", lw=0.8)
ax.scatter(pi[::10], (y - pi)[::10], s=8, alpha=0.5, lw=0)
ax.text(0.62, 0.5, "Switched")
ax.text(0.52, -0.7, "Did not switch", ha="right")
ax.set(xlabel="Fitted probability", ylabel="Residual", ylim=(-1, 1))

# %% bins
from scipy import special


def groups_of(values, count):
    """Groups of about equal size, in which tied values stay together."""
    cuts = np.quantile(values, np.arange(1, count) / count, method="inverted_cdf")
    return np.unique(cuts.searchsorted(values), return_inverse=True)[1]


def binned(values, chances, count):
    which = groups_of(values, count)
    size, place, surplus, variance = (
        np.bincount(which, each) for each in (None, values, y - chances, chances * (1 - chances))
    )
    return pd.DataFrame({"x": place, "e": surplus, "band": 2 * np.sqrt(variance)}).div(size, axis=0)


twenty = binned(arsenic, pi, 20)
beyond = twenty["e"].abs() > twenty["band"]
assert list(np.flatnonzero(beyond)) == [0]
fig, ax = plt.subplots()
ax.axhline(0, color="C7", lw=0.8)
ax.fill_between(twenty["x"], -twenty["band"], twenty["band"], color="C7", alpha=0.2, lw=0)
ax.scatter(twenty["x"][~beyond], twenty["e"][~beyond], s=18)
ax.scatter(twenty["x"][beyond], twenty["e"][beyond], s=22, marker="D", color="C1")
ax.set(xlabel="Arsenic (100 µg/L)", ylabel="Mean residual", xlim=(0, 6.5), ylim=(-0.35, 0.25))

# %% bins-live
import altair as alt

counts = [3, 5, 10, 20, 40, 60]
menu = alt.binding_select(options=counts, labels=[str(c) for c in counts], name="Bins")
frames = pd.concat([binned(arsenic, pi, c).assign(g=c) for c in counts]).round(3)
assert frames["e"].between(-0.35, 0.25).all() and frames["x"].max() < 6.5
chosen = alt.Chart(frames).transform_filter("datum.g == bins").transform_calculate(lo="-datum.band")
cool, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
across = alt.X("x:Q", title="Arsenic (100 µg/L)").scale(domain=(0, 6.5), nice=False)
scale, outside = alt.Scale(domain=(-0.35, 0.25)), "abs(datum.e) > datum.band"
band = chosen.mark_area(color="gray", opacity=0.2, clip=True).encode(
    across, alt.Y("band:Q", title="Mean residual", scale=scale), y2="lo:Q"
)
points = chosen.mark_point(filled=True, opacity=1, size=35, clip=True).encode(
    across,
    alt.Y("e:Q", title="Mean residual", scale=scale),
    color=alt.condition(outside, alt.value(warm), alt.value(cool)),
    shape=alt.condition(outside, alt.value("diamond"), alt.value("circle")),
)
(band + points).properties(width=275, height=175).add_params(alt.param("bins", 20, menu))

# %% lowest tags=["run"]
low = arsenic <= np.quantile(arsenic, 0.05)
observed = y[low].sum()
expected = pi[low].sum()
variance = (pi * (1 - pi))[low].sum()
z = (observed - expected) / np.sqrt(variance)
print(low.sum(), observed, expected.round(1))
print(f"{z = :.1f}")

# %% repair
formula = "switched ~ log(arsenic) + distance"
logged = rn.glm(formula, wells, "binomial")
old, new = fit.deviance, logged.deviance
print(f"{old:.1f} {new:.1f}")
rn.plots.binned_residuals(
    logged,
    "arsenic",
    bins=20,
)

# %% spline
formula = "switched ~ ns(arsenic, 3) + distance"
curved = rn.glm(formula, wells, "binomial")
test = rn.anova(fit, curved)
print(test[["df", "deviance", "pvalue"]])

# %% claims
low_top, low_observed, low_expected = arsenic[low].max(), y[low].mean(), pi[low].mean()
assert np.isclose(z, 2 * twenty["e"][0] / twenty["band"][0]) and z < -5
assert twenty["e"][4:17].mean() > 0 > twenty["e"][17:].mean()
deviances = [fit.deviance, logged.deviance]
gain = deviances[0] - deviances[1]
after = binned(arsenic, logged.fitted.to_numpy(), 20)
z_after = 2 * after["e"][0] / after["band"][0]
assert z < z_after < -3 and gain > 30
spline_fall, spline_p = test[["deviance", "pvalue"]].to_numpy()[1]
assert spline_p < 0.001

replicates = 300


def refitted(model, responses):
    refits = model.refit(responses)
    return special.expit(refits.coef.to_numpy() @ model.design.x.T), refits.deviance.to_numpy()


def scores(which, responses, chances):
    member = np.eye(which.max() + 1)[which]
    return (responses - chances) @ member / np.sqrt((chances * (1 - chances)) @ member)


null_y = fit.simulate(replicates, seed=1)
null_pi, null_deviance = refitted(fit, null_y)
null_z = scores(groups_of(arsenic, 20), null_y, null_pi)
null_outside, null_largest = (np.abs(null_z) > 2).mean(), np.abs(null_z).max()
assert 0.025 < null_outside < 0.05 and null_largest < abs(z)

# %% pencil
hours, passed = np.repeat([-1, 0, 1], 4), [1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0]
students = rn.glm(x=hours, y=passed, family="binomial")
lucky_pearson, lucky_deviance = students.pearson_residuals[0], students.residuals[0]
lucky_hat, lucky_cook = students.influence().loc[0, ["hat", "cooks_distance"]]
assert np.allclose([lucky_pearson**2, lucky_hat], [3, 3 / 16 * (1 / 2.5 + 1 / 1.5)])
assert np.allclose(np.linalg.inv(students.vcov()), np.diag([2.5, 1.5]))
flat_z = scores(hours + 1, np.array(passed), np.full(12, 0.5))
assert np.allclose(flat_z, [-1, 0, 1])
pencil_null, pencil_deviance = students.null_deviance, students.deviance
pencil_r2 = students.pseudo_r2.to_dict()

# %% hosmer
print(rn.hosmer_lemeshow(fit))

# %% power
hosmer, _, hosmer_p = rn.hosmer_lemeshow(fit)
by_groups = [rn.hosmer_lemeshow(fit, g)["pvalue"] for g in (14, 15)]
assert hosmer_p > 0.3 and by_groups[1] < 0.01 < 0.1 < by_groups[0]


def hosmer_statistic(responses, chances):
    which = np.quantile(chances, np.arange(1, 10) / 10).searchsorted(chances)
    size, seen, due = (np.bincount(which, each) for each in (None, responses, chances))
    return ((seen - due) ** 2 / (due * (1 - due / size))).sum()


def rejections(responses, chances, deviance):
    statistics = np.array(list(map(hosmer_statistic, responses, chances)))
    falls = deviance - curved.refit(responses).deviance
    return [(statistics > special.chdtri(8, 0.05)).mean(), (falls > special.chdtri(2, 0.05)).mean()]


assert np.isclose(hosmer_statistic(y, pi), hosmer)
middle = (pi > 0.45) & (pi < 0.55)
assert (y - pi)[middle & low].sum() < -20 and (y - pi)[middle & ~low].sum() > 0
log_y = logged.simulate(replicates, seed=2)
when_right = rejections(null_y, null_pi, null_deviance)
when_wrong = rejections(log_y, *refitted(fit, log_y))
assert 0.02 < min(when_right) <= max(when_right) < 0.08
assert when_wrong[0] < 0.5 and when_wrong[1] > 0.9
tests = ["Hosmer–Lemeshow", "Likelihood ratio"]
pd.DataFrame({"Method": tests, "Model right": when_right, "Model wrong": when_wrong})

# %% influence
cook = fit.influence()["cooks_distance"]
top = cook.nlargest(3).index
shown = ["switched", "arsenic", "distance"]
unusual = wells.loc[top, shown]
print(unusual.assign(cook=cook.round(3)))

# %% deletion
worst = top[0]
largest_cook, worst_pi, worst_times = cook.max(), pi[worst], arsenic[worst] / 0.5
worst_distance = wells["distance"][worst]
without = rn.glm("switched ~ arsenic + distance", wells.drop(worst), family="binomial")
slopes = [fit.coef["arsenic"], without.coef["arsenic"]]
shift = (slopes[1] - slopes[0]) / fit.se["arsenic"]
moved = (fit.coef - without.coef).to_numpy()
exact_cook = moved @ np.linalg.solve(fit.vcov(), moved) / 3
logged_cook = logged.influence()["cooks_distance"][worst]
assert not y[top].any() and arsenic[top].min() > 6 and 0 < shift < 0.3
assert np.isclose(exact_cook, largest_cook, rtol=0.05) and logged_cook < largest_cook / 4

# %% pseudo
print(logged.pseudo_r2)

# %% ceiling
r2 = logged.pseudo_r2.to_numpy()
share = log_y.mean(axis=1)
flat_deviance = 2 * n * (special.entr(share) + special.entr(1 - share))
true_r2 = np.quantile(1 - logged.refit(log_y).deviance / flat_deviance, [0.025, 0.975])
assert true_r2[0] < r2[0] < true_r2[1] < 0.08
middling = logged.fitted.between(0.3, 0.8).mean()
binary_phi = (fit.pearson_residuals**2).sum() / fit.df_resid
assert middling > 0.9

# %% villages
rng = np.random.default_rng(1)
n_villages, households, rho, n_trials = 40, 25, 0.1, 1000
inflation, shape = 1 + (households - 1) * rho, (1 / rho - 1) / 2
own_chances = rng.beta(shape, shape, (n_trials, n_villages))
village_shares = rng.binomial(households, own_chances) / households
trial = {"x": np.arange(n_villages) % 2, "y": village_shares[0], "weights": [households] * 40}
false_alarms = []
for family, critical in [("binomial", 1.96), ("quasibinomial", special.stdtrit(38, 0.975))]:
    trials = rn.glm(**trial, family=family).refit(village_shares)
    false_alarms.append(((trials.coef / trials.se).iloc[:, 1].abs() > critical).mean())
assert np.isclose(village_shares.var() * households * 4, inflation, rtol=0.03)
assert false_alarms[0] > 0.25 and abs(false_alarms[1] - 0.05) < 0.02

# %% quasi
ucb = rn.data.load("ucb_admissions")
response = "cbind(admitted, rejected)"
formula = response + " ~ gender + dept"
quasi = rn.glm(formula, ucb, "quasibinomial")
phi = quasi.dispersion
print(f"{phi = :.2f}")

# %% exercises
root_phi = np.sqrt(phi)
rest_phi = rn.glm(formula, ucb[ucb["dept"] != "A"], family="quasibinomial").dispersion
assert rest_phi < 1 and phi > 3

two_y, two_pi, two_hat = np.array([[0, 1], [0.9, 0.5], [0.01, 0.2]])
two_pearson = (two_y - two_pi) / np.sqrt(two_pi * (1 - two_pi))
two_deviance = np.sign(two_pearson) * np.sqrt(-2 * np.log(1 - np.abs(two_y - two_pi)))
two_cook = two_pearson**2 / 3 * two_hat / (1 - two_hat) ** 2
assert np.allclose(two_pearson, [-3, 1]) and two_cook[1] > two_cook[0]

seen, due = np.array([7, 14, 34, 35]), np.array([10, 15, 25, 40])
bin_terms = (seen - due) ** 2 / (due * (1 - due / 50))
small_hosmer, small_cutoff = bin_terms.sum(), special.chdtri(2, 0.05)
assert seen.sum() == due.sum() and small_hosmer > small_cutoff and bin_terms.argmax() == 2

tray_phi, tray_cutoff = 81.2 / (30 - 2), special.stdtrit(28, 0.975)
tray_se, tray_rho = 0.18 * np.sqrt(tray_phi), (tray_phi - 1) / 19
tray_t = 0.54 / tray_se
assert tray_t < tray_cutoff

assert np.isclose((((y - y.mean()) / y.std()) ** 2).sum(), n)

kept_x, kept_pi = np.delete(fit.design.x, worst, axis=0), np.delete(pi, worst)
kept_information = (kept_x.T * kept_pi * (1 - kept_pi)) @ kept_x
one_step = np.linalg.solve(kept_information, kept_x.T @ (np.delete(y, worst) - kept_pi))
multiple = (pi - y)[worst] / (1 - fit.influence()["hat"][worst])
assert np.allclose(one_step, multiple * fit.vcov().to_numpy() @ fit.design.x[worst])
assert np.isclose(one_step @ np.linalg.solve(fit.vcov(), one_step) / 3, largest_cook)

# %% births
births = rn.glm(
    "low ~ lwt + smoke + ht",
    rn.data.load("birthwt"),
    family="binomial",
)
print(births.summary())

# %% tidwell
term = "I(arsenic * log(arsenic))"
tidwell = fit.update(f"~ . + {term}")
tidwell_fall = fit.deviance - tidwell.deviance
tidwell_coef = tidwell.coef.iloc[-1]
print(f"{tidwell_fall:.1f} {tidwell_coef:.2f}")

# %% shuttle
flights = rn.data.load("challenger")
cold = "failure ~ temperature"
rings = rn.glm(cold, flights, "binomial")
cooks = rings.influence()["cooks_distance"]
odd = cooks.idxmax()
print(flights.assign(cook=cooks).loc[[odd]])
rest = flights.drop(odd)
fewer = rn.glm(cold, rest, "binomial")
for each in (rings, fewer):
    print(round(each.coef["temperature"], 2))

# %% education
schooled = logged.update("~ . + education")
square = "~ . + I(education^2)"
squared = schooled.update(square)
falls = rn.anova(logged, schooled, squared)
print(falls[["df", "deviance", "pvalue"]])
print(rn.hosmer_lemeshow(logged))

# %% clinic
pima = rn.data.load("pima")
onset = "diabetes ~ glu + bmi + age"
risk = rn.glm(onset, pima, "binomial")
for v in ("glu", "bmi", "age"):
    change = f"~ . - {v} + ns({v}, 3)"
    bent = risk.update(change)
    fall = risk.deviance - bent.deviance
    print(v, round(fall, 1))

# %% clinic-bands
curves = "~ glu + ns(bmi, 3) + ns(age, 3)"
repaired = risk.update(curves)
both = pima[["diabetes"]].assign(
    old=risk.fitted,
    new=repaired.fitted,
)
edges = [20, 24, 30, 40, 50, 90]
age_band = pd.cut(pima["age"], edges)
bands = both.groupby(age_band, observed=True)
print(bands.mean().round(2))

# %% answers
births_null, births_deviance, births_n = births.null_deviance, births.deviance, births.nobs
births_fall, births_cutoff = births_null - births_deviance, special.chdtri(3, 0.05)
births_r2 = births.pseudo_r2.to_numpy()
assert births_r2.max() < 0.2 and births_fall > 2 * births_cutoff

assert tidwell_coef < 0 and special.chdtrc(1, tidwell_fall) < 0.001

odd_temperature, odd_pi = flights["temperature"][odd], rings.fitted[odd]
ring_slopes = [rings.coef["temperature"], fewer.coef["temperature"]]
ring_shift = (ring_slopes[0] - ring_slopes[1]) / rings.se["temperature"]
assert flights["failure"][odd] == 1 and ring_slopes[1] < ring_slopes[0] < 0 and ring_shift > 1
assert fewer.fitted[rest["temperature"].idxmax()] < rings.fitted.min()

school_falls = falls["deviance"].to_numpy()[1:]
unaware_p = rn.hosmer_lemeshow(logged)["pvalue"]
by_years = binned(wells["education"].to_numpy(), schooled.fitted.to_numpy(), 20)
dip = by_years.loc[(by_years["e"] / by_years["band"]).idxmin()]
assert dip["e"] < -dip["band"] and round(dip["x"]) == 5 and unaware_p > 0.3
assert special.chdtrc(1, school_falls).max() < 0.01

clinic_p = rn.hosmer_lemeshow(risk)["pvalue"]
splines = [risk.update(f"~ . - {name} + ns({name}, 3)") for name in ("glu", "bmi", "age")]
assert [risk.deviance - one.deviance > small_cutoff for one in splines] == [False, True, True]
by_age, n_over_fifty = bands.mean().to_numpy(), int((pima["age"] > 50).sum())
assert list(by_age[:, 1] > by_age[:, 0]) == [True, False, False, False, True] and clinic_p > 0.3
assert np.abs(by_age[:, 2] - by_age[:, 0]).max() < 0.04
assert all(one.influence()["cooks_distance"].max() < 0.1 for one in (risk, repaired))
