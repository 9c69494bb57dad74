# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

data = rn.data.load("diabetes_progression")
X = data.iloc[:, :10].to_numpy(float)
n, k = X.shape
sd = X.std(axis=0)
Z = (X - X.mean(axis=0)) / sd
y = data["progression"].to_numpy(float)
y = y - y.mean()

# %% path
import pandas as pd

names = data.columns[:k]
full = rn.lm("progression ~ .", data)
plain, plain_se = full.coef.iloc[1:] * sd, full.se.iloc[1:] * sd
tc_alone = Z[:, 4] @ y / n
tc_vif = full.vif()["tc"]
leftover = data["tc"] - data["ldl"] - data["hdl"] - np.exp(data["ltg"]) / 5
adds_up = (leftover.abs() < 0.05).mean()
lowest, highest = data["progression"].min(), data["progression"].max()
assert plain.abs().idxmax() == "tc" and plain["tc"] < 0 < tc_alone and adds_up > 0.98

powers = np.linspace(2, -2, 41).round(1)
paths = [
    method("progression ~ .", data, penalty=10**powers, folds=2).path[names] * sd
    for method in (rn.lasso, rn.ridge)
]
at_ten = paths[0].iloc[10]
assert list(names[at_ten != 0]) == ["bmi", "bp", "hdl", "ltg"] and paths[1].round(4).all(axis=None)
assert (paths[0].iloc[0] == 0).all() and np.allclose(paths[0].iloc[-1], plain, atol=2)
assert (paths[0]["hdl"].iloc[10:35] == 0).any() and paths[0]["hdl"].iloc[-1] > 0
named = {"bmi": ("C0", 1), "ltg": ("C2", 4), "tc": ("C1", 0), "bp": ("C3", -3), "ldl": ("k", -3)}
fig, ax = plt.subplots()
for name in names:
    colour, lift = named.get(name, ("C7", 0))
    ax.plot(10**powers, paths[0][name], color=colour, lw=1.6 if name in named else 0.7)
    if name in named:
        ax.text(0.009, paths[0][name].iloc[-1] + lift, name, color=colour, ha="right", va="center")
ax.axvline(10, color="C7", ls="--")
ax.set(xscale="log", xlim=(0.003, 100), xlabel="Penalty λ", ylabel="Slope per SD")
ax.xaxis.set_major_formatter("{x:g}")

# %% path-live
import altair as alt

keys = [str(j) for j in range(k)]
rows = pd.concat(
    path.round(4).set_axis(keys, axis=1).assign(m=m, at=powers, count=(path != 0).sum(axis=1))
    for m, path in enumerate(paths)
)
cycle = plt.rcParams["axes.prop_cycle"].by_key()["color"]
shades = {"bmi": cycle[0], "ltg": cycle[2], "tc": cycle[1], "bp": cycle[3], "ldl": "black"}
across = (
    alt.X("x:Q", title="Penalty λ")
    .scale(type="log", domain=(0.003, 100), nice=False)
    .axis(values=[0.01, 0.1, 1, 10, 100], format="~g")
)
up = alt.Y("y:Q", title="Slope per SD").scale(domain=(-45, 45), nice=False)
colours = alt.Color("name:N", legend=None).scale(
    domain=keys, range=[shades.get(name, "gray") for name in names]
)
chosen = alt.Chart(rows).transform_filter("datum.m == method")
chosen = chosen.transform_calculate(x="pow(10, datum.at)")
slopes = chosen.transform_fold(keys, as_=["name", "y"]).encode(across, up)
here = "abs(datum.at - power) < 0.01"
ends = alt.Chart(
    pd.DataFrame(
        {"m": m, "x": 0.009, "name": name, "y": round(path[name].iloc[-1] + lift, 1)}
        for m, path in enumerate(paths)
        for name, (_, lift) in named.items()
    )
)
alt.layer(
    slopes.mark_line(strokeWidth=1.3).encode(colours),
    ends.transform_filter("datum.m == method")
    .mark_text(align="right", fontSize=11)
    .encode(across, up, text="name:N"),
    chosen.transform_filter(here).mark_rule(color="gray", strokeDash=[4, 3]).encode(across),
    slopes.transform_filter(f"{here} && datum.y != 0")
    .mark_circle(size=40, opacity=1)
    .encode(colours),
    chosen.transform_filter(here)
    .transform_calculate(
        label="""'Slopes not zero' + ": " + datum.count"""
        """ + " (λ = " + format(datum.x, ".3~r") + ")" """
    )
    .mark_text(align="left", x=4, y=-9, fontSize=12)
    .encode(text="label:N"),
).properties(width=275, height=160).add_params(
    alt.param("power", 1, alt.binding_range(min=-2, max=2, step=0.1, name="log₁₀ λ")),
    alt.param(
        "method", 0, alt.binding_select(options=[0, 1], labels=["Lasso", "Ridge"], name="Method")
    ),
)

# %% pencil
students = {"x": np.arange(1, 6), "y": np.array([5, 6, 12, 18, 14])}
five_sxy = (students["x"] - 3) @ students["y"]
five_b = five_sxy / students["x"].std() / 5
five_ridge = rn.ridge("y ~ x", students, penalty=0.5).coef.to_numpy()
five_lasso = rn.lasso("y ~ x", students, penalty=1).coef.to_numpy()
five_line = rn.lm("y ~ x", students).coef.to_numpy()
assert np.isclose(five_ridge[1], five_b / 1.5 / 2**0.5)
assert np.isclose(five_lasso[1], (five_b - 1) / 2**0.5)
assert rn.lasso("y ~ x", students, penalty=five_b + 1e-9).coef["x"] == 0

# %% ridge tags=["run"]
lam = 0.1
A = Z.T @ Z + n * lam * np.eye(k)
b_ridge = np.linalg.solve(A, Z.T @ y)
print(b_ridge.reshape(2, 5).round(1))

# %% ridge-package
ridge = rn.ridge("progression ~ .", data, 0.1)
per_sd = ridge.coef.iloc[1:] * sd
print(per_sd.round(1).to_string())

# %% directions
assert np.allclose(per_sd, b_ridge)
assert abs(b_ridge[4]) < abs(plain["tc"]) / 5 and abs(b_ridge[2] / plain["bmi"] - 1) < 0.1
r = Z[:, 4] @ Z[:, 5] / n
pair = np.linalg.svd(Z[:, 4:6], compute_uv=False) ** 2 / n
assert np.allclose(pair, [1 + r, 1 - r])
fig, ax = plt.subplots()
ax.scatter(Z[::2, 4], Z[::2, 5], s=6, color="C7", alpha=0.5, lw=0)
for label, tip in ("$v_1$", np.array([1, 1])), ("$v_2$", np.array([1, -1])):
    ax.annotate("", tip / 2**0.5, (0, 0), arrowprops={"arrowstyle": "->", "color": "C1", "lw": 2})
    ax.text(*(tip / 2**0.5 + (0.3, -0.5)), label)
ax.set(aspect="equal", xlim=(-3.6, 3.6), ylim=(-2.7, 2.7))
ax.set(xlabel="tc (standardised)", ylabel="ldl (standardised)")

# %% svd tags=["run"]
U, d, Vt = np.linalg.svd(Z, full_matrices=False)
theta = U.T @ y / d
f = d**2 / (d**2 + n * lam)
print(f.reshape(2, 5).round(2))
print(np.allclose(Vt.T @ (f * theta), b_ridge))

# %% trade-off
spread, last = d**2 / n, Vt[-1] * np.sign(Vt[-1, 4])
assert set(names[np.abs(last) > 0.2]) == {"tc", "ldl", "hdl", "ltg"} and (last[[5, 6, 8]] < 0).all()
ridge_df = f.sum()
assert f[:8].min() > 0.8 and spread[-1] < 0.01
penalties, samples = np.geomspace(1e-4, 10, 51), 2000
truth, sigma = plain.to_numpy(), full.sigma
few = 50
Zs = (X[:few] - X[:few].mean(axis=0)) / X[:few].std(axis=0)
_, ds, Vts = np.linalg.svd(Zs, full_matrices=False)
kept = ds**2 / (ds**2 + few * penalties[:, None])
bias2, variance = (1 - kept) ** 2 @ (Vts @ truth) ** 2, kept**2 @ (sigma / ds) ** 2
risk = bias2 + variance
rng = np.random.default_rng(1)
responses = (Zs @ truth)[:, None] + rng.normal(0, sigma, (few, samples))
simulated = []
for penalty in penalties[::5]:
    estimates = np.linalg.solve(Zs.T @ Zs + few * penalty * np.eye(k), Zs.T @ responses)
    simulated.append(((estimates.T - truth) ** 2).sum(axis=1).mean())
assert np.allclose(simulated, risk[::5], rtol=0.08)
plain_risk, best_risk, best_penalty = (
    np.sum((sigma / ds) ** 2),
    risk.min(),
    penalties[risk.argmin()],
)
assert best_risk < plain_risk / 2 and 0 < risk.argmin() < 50
fig, ax = plt.subplots()
ax.plot(penalties, variance, "--", label="Variance")
ax.plot(penalties, bias2, ":", label="Squared bias")
ax.plot(penalties, risk, color="k", label="Sum")
ax.plot(penalties[::5], simulated, "o", color="k", ms=4)
ax.set(xscale="log", xlabel="Penalty λ", ylabel="Mean squared error")
ax.xaxis.set_major_formatter("{x:g}")
ax.legend()

# %% components
for m in (4, 7, 10):
    scores = Z @ Vt[:m].T
    pcr = rn.lm(x=scores, y=y)
    b = Vt[:m].T @ pcr.coef.iloc[1:]
    print(m, f"{pcr.r2:.3f}", f"{b[4]:.1f}")

# %% components-package
four = rn.pcr("progression ~ .", data, 4)
print(f"{four.coef['tc'] * sd[4]:.1f}")

# %% corner
assert np.allclose(four.coef.iloc[1:] * sd, Vt[:4].T @ theta[:4])
gains = (U.T @ y) ** 2 / (y @ y)
assert (
    np.allclose(b, plain)
    and gains[:4].sum() > 0.95 * gains.sum()
    and gains[3] > gains[1] + gains[2]
)
gram, centre = np.array([[1, 0.3], [0.3, 1]]), np.array([0.45, 1.9])
angle = np.linspace(0, 2 * np.pi, 361)
circle = np.array([np.cos(angle), np.sin(angle)])
fig, axes = plt.subplots(1, 2, sharey=True)
for ax, edge, title in zip(
    axes, (circle / np.abs(circle).sum(axis=0), circle), ("Lasso", "Ridge"), strict=True
):
    root = np.linalg.cholesky(gram).T
    distance = np.linalg.norm(root @ (edge - centre[:, None]), axis=0)
    touch = edge[:, distance.argmin()]
    assert np.isclose(touch[0], 0) == (title == "Lasso")
    ax.fill(*edge[:, ::5], color="C0", alpha=0.25)
    for share in 0.5, 1:
        ring = centre[:, None] + np.linalg.solve(root, circle[:, ::5]) * distance.min() * share
        ax.plot(*ring, color="C1", lw=1)
    ax.axvline(0, color="C7", lw=0.6)
    ax.axhline(0, color="C7", lw=0.6)
    ax.plot(*centre, "k+")
    ax.plot(*touch, "ko", ms=5)
    ax.set(aspect="equal", title=title, xlabel="$b_1$", xticks=[0], yticks=[0], xlim=(-1.3, 1.8))
axes[0].set_ylabel("$b_2$")

# %% descent tags=["run"]
cut = 10  # the penalty
b_lasso = np.zeros(k)
for _ in range(100):
    for j in range(k):
        b_lasso[j] = 0
        c = Z[:, j] @ (y - Z @ b_lasso) / n
        if abs(c) > cut:
            b_lasso[j] = c - cut * np.sign(c)
print(b_lasso.reshape(2, 5).round(1))

# %% lasso
fold = np.arange(n) % 10 + 1
model = "progression ~ ."
lasso = rn.lasso(model, data, "1se", folds=fold)
print(lasso.summary())

# %% cv
rn.plots.cv(lasso)

# %% claims
assert np.allclose(b_lasso, at_ten, atol=1e-5)
top = np.abs(Z.T @ y).max() / n
assert np.isclose(top, lasso.path.index[0]) and np.abs(Z.T @ y).argmax() == 2
penalty_min, penalty_1se = lasso.penalty_min, lasso.penalty_1se
count_min, count_1se = lasso.cv["nonzero"].loc[[penalty_min, penalty_1se]].tolist()
rmse_min, rmse_1se = np.sqrt(lasso.cv["loss"].loc[[penalty_min, penalty_1se]]).tolist()
rmse_plain = rn.cv(full, fold).loss ** 0.5
bmi_slope, bmi_plain = lasso.coef["bmi"], full.coef["bmi"]
assert abs(rmse_min / rmse_plain - 1) < 0.005 and count_1se == 4 < count_min
resamples = 200
picked = (rn.bootstrap(lasso, resamples).coef[names] != 0).mean()
assert picked[["bmi", "ltg"]].min() > 0.99 and 0.05 < picked["glu"] < 0.6
assert lasso.coef["glu"] == lasso.coef["sex"] == 0 and full.pvalues["sex"] < 0.001

# %% wide
wide, splits = "progression ~ .^2", 20
errors = []
for _ in range(splits):
    order = rng.permutation(n)
    train, test = data.iloc[order[:few]], data.iloc[order[few:]]
    rivals = [
        rn.lm("progression ~ 1", train),
        rn.lm("progression ~ .", train),
        rn.ridge("progression ~ .", train),
        rn.lasso("progression ~ .", train),
        rn.ridge(wide, train),
        rn.lasso(wide, train),
    ]
    errors.append([np.mean((test["progression"] - fit.predict(test)) ** 2) for fit in rivals])
rmse, wide_p = np.sqrt(errors).mean(axis=0), len(rivals[-1].coef)
assert wide_p > few and rmse[2:4].max() < rmse[1] < rmse[0] and rmse[4:].max() < 1.05 * rmse[1]
pd.DataFrame(
    {
        "Method": ["Mean only", "Least squares", "Ridge", "Lasso", "Ridge", "Lasso"],
        "Columns": [len(fit.coef) - 1 for fit in rivals],
        "RMSE": rmse,
    }
).set_index("Method")

# %% sparse
duels, contest = 10, {}
for kind, active in ("sparse", 3), ("dense", 60):
    beta = np.r_[np.full(active, 3 / active**0.5), np.zeros(60 - active)]
    misses = []
    for _ in range(duels):
        noise = rng.normal(size=(few, 60))
        given = {"x": noise, "y": noise @ beta + rng.normal(size=few), "folds": 5}
        fits = rn.ridge(**given), rn.lasso(**given)
        misses.append([np.sum((fit.coef.to_numpy()[1:] - beta) ** 2) for fit in fits])
    contest[kind] = np.mean(misses, axis=0)
assert contest["sparse"][1] < contest["sparse"][0] / 3 and contest["dense"][0] < contest["dense"][1]

# %% logistic
pima = rn.data.load("pima")
rule = "diabetes ~ . - split"
onset = rn.lasso(rule, pima, 0.05, "binomial")
print(onset.coef.round(3).to_string())

# %% exercises
onset_coef = onset.coef.to_numpy()
assert list(onset.coef.index[onset_coef == 0]) == ["bp", "skin"]
apart = {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1], "penalty": 0.01, "family": "binomial"}
assert all(0 < method(**apart).coef.iloc[1] < 10 for method in (rn.ridge, rn.lasso))
given_b = np.array([3, -1.5, 0.4])
square = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
by_ridge, by_lasso = (
    method(x=square, y=square @ given_b, penalty=1).coef.to_numpy()[1:]
    for method in (rn.ridge, rn.lasso)
)
pair_kept = pair / (pair + 0.1)
pair_df = pair_kept.sum()
twins = rn.ridge(x=np.c_[students["x"], students["x"]], y=students["y"], penalty=0.5)
assert np.allclose(twins.coef.iloc[1:] * 2**0.5, five_b / 2.5)

# %% some-penalties
some = lasso.cv.iloc[6:66:10]
listed = some.rename_axis("penalty")
listed = listed.reset_index().round(2)
print(listed.to_string(index=False))

# %% drill-claims
low_at = some["loss"].idxmin()
low_loss, low_se, low_count = some.loc[low_at, ["loss", "se", "nonzero"]]
simple_at = some.index[some["loss"] <= low_loss + low_se].max()
simple_loss, simple_count = some.loc[simple_at, ["loss", "nonzero"]]
assert low_at < simple_at < some.index.max() and simple_count < low_count
two_gram = np.array([[1, 0.5], [0.5, 1]])
two = square[:, :2] @ np.linalg.cholesky(two_gram).T
unswept = np.linalg.solve(two_gram, [4, 2.2])
swept = rn.lasso(x=two, y=two @ unswept, penalty=1).coef.to_numpy()[1:]
assert np.allclose(swept, [3, 0])
ideal = 10**2 / (25 * 2**2)
tried = ideal * np.array([0.99, 1, 1.01])
tried_errors = (10**2 / 25 + (tried * 2) ** 2) / (1 + tried) ** 2
ideal_error = tried_errors[1]
assert tried_errors.argmin() == 1 and np.isclose(ideal_error, 2)
stacked = np.vstack([Z, np.sqrt(n * lam) * np.eye(k)])
assert np.allclose(np.linalg.lstsq(stacked, np.r_[y, np.zeros(k)])[0], b_ridge)

# %% seeds
choices = []
for s in range(1, 11):
    one = rn.lasso(model, data, seed=s)
    choices.append(one)
    count = (one.coef.iloc[1:] != 0).sum()
    print(f"{one.penalty:.2f} {count}")
fitted = [one.fitted for one in choices]
seed_r = np.corrcoef(fitted).min()
print(f"{seed_r:.3f}")

# %% cement
cement = rn.data.load("cement")
each = np.arange(13)
formula = "heat ~ ."
usual = rn.lm(formula, cement)
shrunk = rn.ridge(formula, cement, folds=each)
tuned_rmse = shrunk.cv["loss"].min() ** 0.5
print(f"{shrunk.penalty:.3f} {tuned_rmse:.2f}")
honest_rmse = []
for one in usual, shrunk:
    mse = rn.cv(one, each).loss
    honest_rmse.append(mse**0.5)
print(np.round(honest_rmse, 2))
for one in usual, shrunk:
    print(one.coef.to_numpy()[1:].round(2))

# %% analysis-claims
seed_penalty = np.sort([fit.penalty for fit in choices])
seed_count = np.sort([np.count_nonzero(fit.coef.iloc[1:]) for fit in choices])
assert seed_penalty[-1] > 5 * seed_penalty[0] and seed_count[0] < seed_count[-1] and seed_r > 0.99
assert tuned_rmse < honest_rmse[1] and abs(honest_rmse[1] / honest_rmse[0] - 1) < 0.1
assert shrunk.coef["x3"] < 0 < usual.coef["x3"]
