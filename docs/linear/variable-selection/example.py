# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

cement = rn.data.load("cement")
patients = rn.data.load("diabetes_progression")
inputs = cement.iloc[:, :4].to_numpy()
y = cement["heat"].to_numpy()

# %% mirage
import pandas as pd

outcome = patients["progression"].to_numpy()
n_all, n_seen, n_noise = len(outcome), 100, 50
made_up = pd.DataFrame(np.random.default_rng(1).normal(size=(n_all, n_noise))).add_prefix("z")
made_up["progression"] = outcome
seen, unseen = made_up[:n_seen], made_up[n_seen:]
offered = [10, 20, 30, 40, 50]
empty = rn.lm("progression ~ 1", seen)
found = [rn.step(empty, "~ " + " + ".join(made_up.columns[:m])) for m in offered]
mirage = found[-1]
kept, mirage_r2, mirage_p = mirage.df_model, mirage.r2, mirage.f_pvalue
starred = int((mirage.pvalues.iloc[1:] < 0.05).sum())
mirage_rmse, mean_rmse = (
    np.sqrt(np.mean((unseen["progression"] - model.predict(unseen)) ** 2))
    for model in (mirage, empty)
)
assert mirage_p < 0.001 and starred >= 3 and mirage_rmse > mean_rmse
fig, ax = plt.subplots()
ax.axline((0, 0), slope=1, color="C1")
ax.scatter(mirage.fitted, seen["progression"], s=14, alpha=0.7)
ax.set(xlim=(0, 300), ylim=(0, 360), xlabel="Fitted value", ylabel="Progression")
ax.set_title(f"Kept {kept}, significant {starred}, R² = {mirage_r2:.2f}")

# %% mirage-live
import altair as alt

dots = pd.DataFrame({"y": outcome[:n_seen]})
for m, model in zip(offered, found, strict=True):
    dots[str(m)] = model.fitted.to_numpy().round()
scores = pd.DataFrame(
    [
        (m, model.df_model, (model.pvalues.iloc[1:] < 0.05).sum(), round(model.r2, 2))
        for m, model in zip(offered, found, strict=True)
    ],
    columns=["m", "a", "b", "c"],
)
slider = alt.binding_range(min=10, max=50, step=10, name="Candidates")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
across = alt.X("x:Q", title="Fitted value").scale(domain=(0, 300), nice=False)
up = alt.Y("y:Q", title="Progression").scale(domain=(0, 360), nice=False)
words = """'Kept' + " " + datum.a + ", " + 'significant' + " " + datum.b"""
alt.layer(
    alt.Chart(pd.DataFrame({"x": [0, 300], "y": [0, 300]}))
    .mark_line(color=warm)
    .encode(across, up),
    alt.Chart(dots)
    .transform_calculate(x="datum[toString(candidates)]")
    .mark_circle(size=22, clip=True)
    .encode(across, up),
    alt.Chart(scores)
    .transform_filter("datum.m == candidates")
    .transform_calculate(label=words + """ + ", R² = " + format(datum.c, ".2f")""")
    .mark_text(align="left", x=4, y=-9, fontSize=12)
    .encode(text="label:N"),
).properties(width=275, height=160).add_params(alt.param("candidates", 50, slider))

# %% pencil
students = {"x": np.arange(1, 6), "y": np.array([5, 6, 12, 18, 14])}
three = [rn.lm(f"y ~ {side}", students) for side in ("1", "x", "x + I(x^2)")]
five_sse = np.array([model.rss for model in three])
five_s2 = three[-1].sigma ** 2
five_cp = five_sse / five_s2 - 5 + 2 * np.arange(1, 4)
five_press = [model.press for model in three]
five_adj = [model.adj_r2 for model in three]
five_e, five_h = three[1].residuals.to_numpy(), three[1].influence()["hat"].to_numpy()
five_d2 = (five_e / (1 - five_h)) ** 2
assert five_cp.argmin() == np.argmin(five_press) == np.argmax(five_adj) == 1
assert np.isclose(five_d2.sum(), five_press[1])

# %% all
from itertools import combinations

totals = inputs.sum(axis=1)
least_total, most_total = totals.min(), totals.max()
r24, r13 = cement["x2"].corr(cement["x4"]), cement["x1"].corr(cement["x3"])
whole = rn.lm("heat ~ .", cement)
s2, whole_r2 = whole.sigma**2, whole.r2
assert whole.pvalues.min() > 0.05
fits = {
    "".join(subset): rn.lm(" + ".join(["heat ~ 1", *(f"x{j}" for j in subset)]), cement)
    for size in range(5)
    for subset in combinations("1234", size)
}
ss = {name: model.rss for name, model in fits.items()}
sizes = {name: len(name) + 1 for name in fits}
cps = {name: ss[name] / s2 - len(y) + 2 * sizes[name] for name in fits}
assert min(cps, key=cps.get) == min(fits, key=lambda name: fits[name].bic) == "12"
assert min(fits, key=lambda name: fits[name].aic) == "124"
assert min(fits, key=lambda name: fits[name].press) == "124"
assert max(fits, key=lambda name: fits[name].adj_r2) == "124"
pd.DataFrame(
    [
        (",".join(name) or "None", model.rss, model.adj_r2, cps[name], model.aic, model.press)
        for name, model in fits.items()
    ],
    columns=["Subset", "SSE", r"$R^2_{\mathrm{adj}}$", "$C_p$", "AIC", "PRESS"],
).set_index("Subset")

# %% cp
near = [name for name in fits if cps[name] < 8]
assert len(near) == 7
fig, ax = plt.subplots()
ax.axline((0, 0), slope=1, color="C1")
ax.scatter([sizes[name] for name in near], [cps[name] for name in near], s=22, zorder=3)
for name in near:
    side = -1 if name in ("123", "1234") else 1
    ax.annotate(
        ",".join(name),
        (sizes[name] + 0.06 * side, cps[name] + (0.25 if name == "1234" else 0)),
        ha="left" if side > 0 else "right",
        va="center",
    )
ax.set(xlim=(2.5, 5.3), ylim=(2, 8), xticks=[3, 4, 5], xlabel="$p$", ylabel="$C_p$")

# %% subsets
full = rn.lm("heat ~ .", cement)
best = rn.subsets(full)
print(best[["terms", "cp", "bic"]])


# %% partial
def partial(small, large):
    return (ss[small] - ss[large]) / (ss[large] / (len(y) - sizes[large]))


cp = best["cp"].to_numpy()
assert np.allclose(cp, [cps[name] for name in ("4", "12", "124", "1234")])
enter4, enter1, enter2 = partial("", "4"), partial("4", "14"), partial("14", "124")
enter3, leave4 = partial("124", "1234"), partial("12", "124")
stay4, stay1, stay2 = partial("1", "14"), partial("2", "12"), partial("1", "12")
assert min(enter4, enter1, enter2, stay4, stay1, stay2) > 4 > max(enter3, leave4)
assert partial("12", "123") < leave4 < min(enter2, partial("24", "124"))

# %% numpy tags=["run"]
f_in, f_out, n = 4, 4, len(y)


def sse(subset):
    columns = inputs[:, [j - 1 for j in subset]]
    X = np.column_stack([np.ones(n), columns])
    return np.linalg.lstsq(X, y)[1][0]


def partial_f(j):
    small, large = chosen - {j}, chosen | {j}
    mse = sse(large) / (n - len(large) - 1)
    return (sse(small) - sse(large)) / mse


chosen = set()
for _ in range(20):
    f_old = {j: partial_f(j) for j in chosen}
    others = {1, 2, 3, 4} - chosen
    f_new = {j: partial_f(j) for j in others}
    if f_old and min(f_old.values()) < f_out:
        chosen.remove(min(f_old, key=f_old.get))
    elif f_new and max(f_new.values()) > f_in:
        chosen.add(max(f_new, key=f_new.get))
    else:
        break
    print(sorted(chosen), end=" ")
    print(f"SSE {sse(chosen):.2f}")

# %% step
start = rn.lm("heat ~ 1", cement)
scope = "~ x1 + x2 + x3 + x4"
by_aic = rn.step(start, scope, "both")
print(by_aic.trail)

# %% step-claims
assert chosen == {1, 2}
step_sse = by_aic.rss
for searched in (by_aic, rn.step(start, scope, "forward"), rn.step(full, direction="backward")):
    assert np.isclose(searched.rss, ss["124"])
assert np.isclose(rn.step(start, scope, criterion="bic").rss, ss["12"])
aic_bar, bic_bar = 9 * np.expm1(2 / n), 9 * np.expm1(np.log(n) / n)
assert aic_bar < leave4 < bic_bar
aic_shift = n * np.log(2 * np.pi) + n + 2
pair_coef = fits["12"].coef.to_numpy()
pair_se, whole_se = fits["12"].se["x2"], whole.se["x2"]

# %% noise
from scipy import stats


def sweep(A, j):
    """Move variable j into or out of the regression whose cross-products A holds."""
    column, pivot = A[:, j].copy(), A[j, j]
    A -= np.outer(column, column / pivot)
    A[:, j] = A[j, :] = column / abs(pivot)
    A[j, j] = -1 / pivot


def search(Z, response):
    """What rn.step chooses from the empty model, without building a fit at each step."""
    A = np.cov(np.column_stack([Z, response]).T)
    while True:
        pivots = A.diagonal()[:-1]  # negative for the variables in the model
        ratio = 1 - A[:-1, -1] ** 2 / pivots / A[-1, -1]
        change = len(Z) * np.log(ratio) + 2 * np.sign(pivots)
        if change.min() >= 0:
            return np.flatnonzero(pivots < 0)
        sweep(A, change.argmin())


def report(Z, response):
    """Each slope's t value with its df, and the model's R² and F test."""
    X, centred = Z - Z.mean(axis=0), response - response.mean()
    inverse, df = np.linalg.inv(X.T @ X), len(X) - X.shape[1] - 1
    slopes = inverse @ X.T @ centred
    left = np.sum((centred - X @ slopes) ** 2)
    t = slopes / np.sqrt(left / df * inverse.diagonal())
    return np.column_stack([t, np.full(len(t), df)]), (1 - left / (centred @ centred), len(t), df)


candidates = seen.iloc[:, :-1].to_numpy()
picked = search(candidates, outcome[:n_seen])
assert set(seen.columns[picked]) == set(mirage.coef.index[1:])
assert np.isclose(report(candidates[:, picked], outcome[:n_seen])[1][0], mirage_r2)
rng, studies = np.random.default_rng(2), 500
first, second = outcome[:n_seen], outcome[n_seen : 2 * n_seen]
results = {"Fixed in advance": [], "Selected": [], "Selected, new data": []}
for _ in range(studies):
    Z, fresh = rng.normal(size=(2, n_seen, n_noise))
    picked = search(Z, first)
    results["Fixed in advance"].append(report(Z[:, :10], first))
    results["Selected"].append(report(Z[:, picked], first))
    results["Selected, new data"].append(report(fresh[:, picked], second))
t_values, rates = {}, {}
for name, reports in results.items():
    t, df = np.concatenate([slopes for slopes, _ in reports]).T
    r2, k, left = np.array([model for _, model in reports]).T
    overall = stats.f.sf(r2 / k / ((1 - r2) / left), k, left)
    t_values[name] = t
    rates[name] = [r2.mean(), np.mean(2 * stats.t.sf(abs(t), df) < 0.05), np.mean(overall < 0.05)]
mean_kept, false_t = len(t_values["Selected"]) / studies, rates["Selected"][1]
any_of_fifty = 1 - 0.95**n_noise
for name in ("Fixed in advance", "Selected, new data"):
    assert abs(rates[name][1] - 0.05) < 0.01 and abs(rates[name][2] - 0.05) < 0.025
assert false_t > 0.4 and rates["Selected"][2] > 0.95 and abs(t_values["Selected"]).min() > 1.1
assert abs(mirage_r2 - rates["Selected"][0]) < 0.1  # the opening example is a typical one
fig, ax = plt.subplots()
edges = np.arange(-5, 5.1, 0.25)
ax.hist(t_values["Selected"], edges, density=True, alpha=0.6, label="Selected")
ax.hist(
    t_values["Fixed in advance"],
    edges,
    density=True,
    histtype="step",
    lw=1.5,
    label="Fixed in advance",
)
for edge in (-2, 2):
    ax.axvline(edge, ymax=0.8, color="C7", ls=":")
ax.set(xlabel="$t$", ylabel="Density", ylim=(0, 0.6))
ax.legend(loc="upper center", ncols=2)

# %% rates
pd.DataFrame(rates, index=["$R^2$", "t test", "F test"]).T.rename_axis("Variables")

# %% honest
every = rn.lm("progression ~ .", patients)
selected = rn.step(every)
frozen = selected.update("~ .")
print(selected.design.formula)
folds = np.arange(len(patients)) % 10
rmse = []
for model in (every, selected, frozen):
    mse = rn.cv(model, folds=folds).loss
    rmse.append(mse**0.5)
print(np.round(rmse, 1))

# %% honest-claims
assert abs(rmse[0] - rmse[1]) < 0.5 and rmse[2] < min(rmse[:2]) and selected.df_model == 6
noise_rmse = [
    rn.cv(model, folds=folds[:n_seen]).loss ** 0.5
    for model in (empty, mirage, mirage.update("~ ."))
]
assert noise_rmse[2] < noise_rmse[0] < noise_rmse[1]
halves = [
    set(rn.step(rn.lm("progression ~ .", half)).coef.index[1:])
    for half in (patients[: n_all // 2], patients[n_all // 2 :])
]
in_both, in_one = len(halves[0] & halves[1]), len(halves[0] ^ halves[1])
assert in_one >= 2

# %% exercises
exam = {"": 400, "1": 200, "2": 240, "3": 160, "12": 80, "13": 145, "23": 142, "123": 78}
# Six correlations fix all seven SSEs, so check that some data could give these, to rounding.
with_y = np.sqrt(1 - np.array([exam[name] for name in "123"]) / exam[""])
between = np.array([[1, 0.126, 0.747], [0.126, 1, 0.597], [0.747, 0.597, 1]])
assert np.linalg.eigvalsh(between).min() > 0
for name in list(exam)[1:]:
    used = [int(j) - 1 for j in name]
    explained = with_y[used] @ np.linalg.solve(between[np.ix_(used, used)], with_y[used])
    assert round(exam[""] * (1 - explained)) == exam[name]
exam_f = {
    f"{small}>{large}": (exam[small] - exam[large]) / (exam[large] / (19 - len(large)))
    for small, large in [("", "3"), ("3", "23"), ("12", "123"), ("1", "12")]
}
exam_s2 = exam["123"] / 16
exam_cp = {name: value / exam_s2 - 20 + 2 * (len(name) + 1) for name, value in exam.items()}
assert exam_f[">3"] > 4 > exam_f["3>23"] and exam_f["12>123"] < 4 < exam_f["1>12"]
assert min(exam_cp, key=exam_cp.get) == "12"
exam_adj = 1 - exam["12"] / 17 / (exam[""] / 19)
pair_f = (ss["12"] - ss["1234"]) / 2 / s2
assert np.isclose(2 * (pair_f - 1) + 3, cps["12"])
aic_level, bic_level = stats.chi2.sf([2, np.log(1000)], 1)

# %% plant
plant = rn.data.load("stackloss")
all_three = rn.lm("stack_loss ~ .", plant)
ranked = rn.subsets(all_three)
print(ranked[["terms"]])
print(ranked[["rss", "cp", "bic", "adj_r2"]])

# %% drill-claims
plant_cp, plant_sse = ranked["cp"].to_numpy(), ranked["rss"].to_numpy()
plant_f = (plant_sse[1] - plant_sse[2]) / (plant_sse[2] / 17)
assert plant_cp.argmin() == ranked["bic"].argmin() == ranked["adj_r2"].argmax() == 1
assert np.isclose(plant_f, rn.drop1(rn.lm("stack_loss ~ .", plant))["statistic"].min())
assert plant_f < 4 and plant_cp[0] > 10
log_hundred = np.log(100)
bars = 94 * np.expm1(np.array([2, log_hundred]) / 100)
assert 1 < bars[0] < 1.8**2 < 4 < bars[1]
assert np.isclose(five_press[0], (5 / 4) ** 2 * 120)

# %% curse
rng = np.random.default_rng(3)
b = rng.normal(1, 1, 200_000)
survivors = b[abs(b) > 2]
survive = len(survivors) / len(b)
survivor_mean = survivors.mean()
print(f"{survive:.2f} {survivor_mean:.1f}")

# %% glucose
pima = rn.data.load("pima")
train = pima[pima["split"] == "train"]
test = pima[pima["split"] == "test"]
six = rn.lm("glu ~ . - diabetes - split", train)
short = rn.step(six)
retest = rn.lm(short.design.formula, test)
print(retest.tidy())
held_out = []
for one in rn.lm("glu ~ 1", train), short, six:
    miss = test["glu"] - one.predict(test)
    held_out.append((miss**2).mean() ** 0.5)
print(np.round(held_out, 1))

# %% analysis-claims
assert abs(survive - stats.norm.sf(1) - stats.norm.cdf(-3)) < 0.005 and survivor_mean > 2.4
retest_coef, found_bp = retest.coef.to_numpy(), short.coef["bp"]
assert list(retest.coef.index[1:]) == ["bp", "bmi", "age"] and six.df_model == 6
assert retest.pvalues["bp"] > 0.05 and retest.pvalues[["bmi", "age"]].max() < 0.001
assert 0 < retest_coef[1] < found_bp / 2 and pima["glu"].max() < 200
assert 0.9 * held_out[0] < held_out[2] < held_out[1] < held_out[0]
