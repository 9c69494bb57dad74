# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

bike = rn.data.load("bike_daily")
plant = rn.data.load("stackloss")
inputs = plant.iloc[:, :3].to_numpy()
y = plant["stack_loss"].to_numpy()

# %% overfit
counted = bike["date"].str[-2:].isin(["01", "15"])
sample, rest = bike[counted], bike[~counted]
n_few, n_rest = len(sample), len(rest)
degrees = np.arange(1, 10)
curves = [rn.lm(f"rentals ~ poly(temperature, {k})", sample) for k in degrees]


def rms(errors):
    return np.sqrt(np.mean(errors**2))


seen = np.array([rms(curve.residuals) for curve in curves])
unseen = np.array([rms(rest["rentals"] - curve.predict(rest)) for curve in curves])
assert (np.diff(seen) < 0).all() and unseen[-1] > 2 * unseen[0]
grid = np.linspace(-6, 34, 121)
fig, ax = plt.subplots()
ax.scatter(rest["temperature"], rest["rentals"], s=10, color="C7", alpha=0.25)
ax.scatter(sample["temperature"], sample["rentals"], s=26, zorder=3)
ax.plot(grid, curves[-1].predict({"temperature": grid}), color="C1")
ax.set(xlim=(-6, 34), ylim=(0, 7000), xlabel="Temperature (°C)", ylabel="Rentals")
ax.set_title(f"RMSE: {seen[-1]:.0f} seen, {unseen[-1]:.0f} unseen")

# %% overfit-live
import altair as alt
import pandas as pd

heights = pd.DataFrame({"x": grid.round(2)})
for k, curve in zip(degrees, curves, strict=True):
    heights[str(k)] = curve.predict({"temperature": grid}).to_numpy().round()
slider = alt.binding_range(min=1, max=9, step=1, name="Degree")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Temperature (°C)").scale(domain=(-6, 34), nice=False)
up = alt.Y("y:Q", title="Rentals").scale(domain=(0, 7000), nice=False)
grey, blue = (
    alt.Chart(pd.DataFrame({"x": rows["temperature"], "y": rows["rentals"]})).encode(across, up)
    for rows in (rest, sample)
)
alt.layer(
    grey.mark_circle(size=14, color="gray", opacity=0.25),
    alt.Chart(heights)
    .transform_calculate(y="datum[toString(degree)]")
    .mark_line(color=warm, clip=True)
    .encode(across, up),
    blue.mark_circle(size=36, opacity=1),
    alt.Chart(pd.DataFrame({"k": degrees, "a": seen.round(), "b": unseen.round()}))
    .transform_filter("datum.k == degree")
    .transform_calculate(label="""'Seen' + " " + datum.a + ", " + 'Unseen' + " " + datum.b""")
    .mark_text(align="left", x=4, y=-9, fontSize=12)
    .encode(text="label:N"),
).properties(width=275, height=160).add_params(alt.param("degree", 9, slider))

# %% pencil
from scipy import stats

students = {"x": np.arange(1, 6), "y": np.array([5, 6, 12, 18, 14])}
line, parabola = rn.lm("y ~ x", students), rn.lm("y ~ x + I(x^2)", students)
square = rn.lm(x=students["x"], y=students["x"] ** 2)
square_coef, u = square.coef.to_numpy(), square.residuals.to_numpy()
products = u * students["y"]
uu, uy = u @ u, products.sum()
extra, line_sse = uy**2 / uu, np.sum(line.residuals**2)
curve_sse = line_sse - extra
five_f = extra / (curve_sse / parabola.df_resid)
five_critical, five_p = stats.f.ppf(0.95, 1, 2), stats.f.sf(five_f, 1, 2)
five_aic = 5 * np.log(curve_sse / line_sse) + 2
deleted, bent = (m.residuals.to_numpy() / (1 - m.influence()["hat"]) for m in (line, parabola))
deleted, five_cv = deleted.to_numpy(), [np.mean(deleted**2), np.mean(bent**2)]
assert np.isclose(rn.anova(line, parabola)["pvalue"].iloc[1], five_p) and five_f < five_critical
assert np.isclose(five_aic, parabola.aic - line.aic) and five_aic > 0 and five_cv[0] < five_cv[1]
assert (products[1:4] < 0).all()  # the page prints them with no plus sign

# %% numpy tags=["run"]
X = np.column_stack([np.ones(len(y)), inputs])
n, p = X.shape
q = 2  # drop the last q columns
sse0 = np.linalg.lstsq(X[:, : p - q], y)[1][0]
sse1 = np.linalg.lstsq(X, y)[1][0]
f = (sse0 - sse1) / q / (sse1 / (n - p))
print(f"SSE {sse0:.1f} -> {sse1:.1f}", end=", ")
print(f"F = {f:.2f}")

# %% anova
reduced = rn.lm("stack_loss ~ air_flow", plant)
full = rn.lm("stack_loss ~ .", plant)
test = rn.anova(reduced, full)
print(test)

# %% claims
assert np.isclose(test["statistic"].iloc[1], f)
f_p = test["pvalue"].iloc[1]
trimmed = [rn.lm(f"stack_loss ~ {side}", plant.iloc[:20]) for side in ("air_flow", ".")]
trimmed_p = rn.anova(*trimmed)["pvalue"].iloc[1]
assert f_p < 0.01 and trimmed_p > 5 * f_p
noise = reduced.simulate(10_000, seed=11)
null_sse0, null_sse1 = (fit.refit(noise).sigma ** 2 * fit.df_resid for fit in (reduced, full))
null_share = ((null_sse0 - null_sse1) / q / (null_sse1 / (n - p)) >= f).mean()
assert abs(null_share - f_p) < 0.003

# %% aic
terms = [
    "temperature",
    "I(temperature^2)",
    "log1p(wet_hours)",
    "season",
    "working_day",
]
for k in range(1, 6):
    formula = "rentals ~ "
    formula += " + ".join(terms[:k])
    fit = rn.lm(formula, bike)
    print(f"{terms[k - 1]:17}", end="")
    print(f"{fit.r2:.4f} {fit.aic:.1f}")

# %% aic-claims
ladder = [rn.lm("rentals ~ " + " + ".join(terms[:k]), bike) for k in range(1, 6)]
aics = np.array([step.aic for step in ladder])
assert aics.argmin() == 3 and (np.diff([step.r2 for step in ladder]) > 0).all()
assert aics[4] - aics[3] < 2
bike_f = rn.anova(ladder[0], ladder[-1])["statistic"].iloc[1]

# %% leave-one-out
day_of_month = bike["date"].str[-2:]
chosen = day_of_month.isin(["01", "15"])
few = bike[chosen]
cv = []
for k in range(1, 6):
    model = f"rentals ~ poly(temperature, {k})"
    trial = rn.lm(model, few)
    h = trial.influence()["hat"]
    d = trial.residuals / (1 - h)
    cv.append(np.mean(d**2))
print(np.sqrt(cv).round())

# %% cv-function
loo = rn.cv(trial, folds="loo")
print(round(loo.loss**0.5))

# %% cv
assert np.isclose(loo.loss, cv[-1])
left_out = np.array([rms(curve.residuals / (1 - curve.influence()["hat"])) for curve in curves])
cv_degree = degrees[left_out.argmin()]
assert np.allclose(left_out[:5] ** 2, cv)
assert cv_degree <= 4 and unseen[cv_degree - 1] < 1.1 * unseen.min()
assert left_out.argsort()[5] == 7 and unseen[7] > 3 * left_out[7] and unseen[7] > 2000
outside = ~rest["temperature"].between(few["temperature"].min(), few["temperature"].max())
squares = (rest["rentals"] - curves[-1].predict(rest)) ** 2
assert squares[outside].sum() > 0.9 * squares.sum()
fig, ax = plt.subplots()
for errors, style, name in [
    (seen, "o-", "Days fitted"),
    (left_out, "s-", "Cross-validation"),
    (unseen, "^--", "Other days"),
]:
    ax.plot(degrees, errors, style, label=name)
ax.set(xlabel="Degree", ylabel="RMSE", xticks=degrees, ylim=(400, 2000))
ax.legend(loc="upper left")

# %% april
april = bike[bike["date"].str[5:7] == "04"]
model = "rentals ~ temperature + feels_like"
both = rn.lm(model, april)
print(both.summary())

# %% vif
other = rn.lm("temperature ~ feels_like", april)
vif = 1 / (1 - other.r2)
print(round(vif, 1))
print(both.vif().round(1).to_string())

# %% seesaw
assert np.allclose(both.vif(), vif)
april_coef, april_p, april_f_p = both.coef.to_numpy(), both.pvalues.to_numpy(), both.f_pvalue
april_r = april["temperature"].corr(april["feels_like"])
single = rn.lm("rentals ~ temperature", april)
single_se, both_se = single.se.iloc[1], both.se.iloc[1]
assert april_p[1:].min() > 0.2 and april_f_p < 0.001 and april_coef[1] < 0 < single.coef.iloc[1]
assert single.pvalues.iloc[1] < 0.001 and np.isclose(vif, 1 / (1 - april_r**2))
aprils = 300
draws = both.refit(both.simulate(aprils, seed=4)).coef
fig, ax = plt.subplots()
ax.axhline(0, color="C7", lw=0.6)
ax.axvline(0, color="C7", lw=0.6)
ax.scatter(draws["temperature"], draws["feels_like"], s=8, alpha=0.5)
ax.set(xlabel="Coefficient of temperature", ylabel="Coefficient of feels-like")

# %% rounding tags=["run"]
tiny = 1e-7
A = np.array([[1, 1], [tiny, 0], [0, tiny]])
exact = np.array([np.pi, np.e])
b = A @ exact
Q, R = np.linalg.qr(A)
by_qr = np.linalg.solve(R, Q.T @ b)
print("QR ", np.allclose(by_qr, exact, 1e-8))
normal = np.linalg.solve(A.T @ A, A.T @ b)
print("X'X", np.allclose(normal, exact, 1e-8))

# %% exercises
exam = {"df": 30 - 6, "drop": (160 - 120) / 2, "aic": 30 * np.log(160 / 120) - 4}
exam |= {"mse": 120 / exam["df"], "critical": stats.f.ppf(0.95, 2, exam["df"])}
exam["f"] = exam["drop"] / exam["mse"]
assert exam["f"] > exam["critical"] and exam["aic"] > 0
assert not np.allclose(normal, exact, rtol=1e-4) and np.allclose(by_qr, exact, rtol=1e-12)
assert np.allclose(rn.lm(x=A, y=b, intercept=False).coef, exact, rtol=1e-9)
four = {"x": [-1, -1, 1, 1], "y": [1, 5, 4, 8]}
four_fits = [rn.lm(formula, four) for formula in ("y ~ 1", "y ~ x")]
four_sse = [each.rss for each in four_fits]
four_cv = [total / 4 / (1 - size / 4) ** 2 for size, total in enumerate(four_sse, 1)]
assert np.allclose(four_cv, [rn.cv(each, folds="loo").loss for each in four_fits])
assert four_cv[0] < four_cv[1] and np.allclose(four_fits[1].fitted, [3, 3, 6, 6])
assert np.isclose(reduced.sigma**2, full.sigma**2 * (n - p + q * f) / (n - p + q))
assert np.isclose(np.linalg.cond([[1, 0.6], [0, 0.8]]) ** 2, (1 + 0.6) / (1 - 0.6))

# %% cement
batches = rn.data.load("cement")
cement = rn.lm("heat ~ .", batches)
print(cement.summary())
print(cement.vif().round(1).to_string())

# %% acid
model = "stack_loss ~ air_flow + water_temp"
acid = rn.anova(rn.lm(model, plant), full)
acid_f = acid["statistic"].iloc[1]
acid_t = full.statistic["acid_conc"]
p_of_f = acid["pvalue"].iloc[1]
p_of_t = full.pvalues["acid_conc"]
print(f"{acid_f:.3f} {p_of_f:.3f}")
print(f"{acid_t:.3f} {p_of_t:.3f}")

# %% centre
model = "rentals ~ t + I(t^2)"
celsius = bike["temperature"]
raw = rn.lm(model, bike.assign(t=celsius))
shifted = bike.assign(t=celsius - 15)
centred = rn.lm(model, shifted)
raw_vif = raw.vif().iloc[0]
centred_vif = centred.vif().iloc[0]
print(f"{raw_vif:.1f} {centred_vif:.2f}")

# %% log-response
model = "log(rentals) ~ temperature"
logged = rn.lm(model, bike)
log_aic = logged.aic
jacobian = 2 * np.log(bike["rentals"]).sum()
print(round(log_aic), round(log_aic + jacobian))

# %% blood
patients = rn.data.load("diabetes_progression")
model = "progression ~ age + sex + bmi + bp"
cheap = rn.lm(model, patients)
costly = rn.lm("progression ~ .", patients)
blood = rn.anova(cheap, costly)
print(blood)
blood_rmse = []
for m in [cheap, costly]:
    rmse = rn.cv(m, folds="loo").loss ** 0.5
    blood_rmse.append(rmse)
    print(f"AIC {m.aic:.1f}  RMSE {rmse:.1f}")

# %% exercise-claims
cement_vif, cement_se = cement.vif().to_numpy(), cement.se["x4"]
assert cement.f_pvalue < 0.05 < cement.pvalues.min()
assert np.isclose(acid_t**2, acid_f) and log_aic < aics[0] < log_aic + jacobian
assert np.allclose(centred.fitted, raw.fitted) and raw_vif > 10 and centred_vif < 1.1
assert np.isclose(centred.se.iloc[2], raw.se.iloc[2])
blood_f, blood_aic = blood["statistic"].iloc[1], cheap.aic - costly.aic
blood_vif = costly.vif().max()
assert blood["pvalue"].iloc[1] < 0.001 and blood_aic > 0 and blood_vif > 10
assert 0.85 < blood_rmse[1] / blood_rmse[0] < 1
