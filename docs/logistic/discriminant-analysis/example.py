# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

pima = rn.data.load("pima")
train = pima[pima["split"] == "train"]
test = pima[pima["split"] == "test"]
x = train["glu"].to_numpy()
y = train["diabetes"].to_numpy()
print(len(train), len(test))

# %% groups
import pandas as pd
from scipy import special


def bell(at, mean, sd):
    return np.exp(-(((at - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))


groups = x[y == 0], x[y == 1]
n, n_test, n1 = len(x), len(test), len(groups[1])
s = np.sqrt(sum(len(group) * group.var() for group in groups) / (n - 2))
grid = np.linspace(40, 220, 91)
fig, ax = plt.subplots()
for group, colour, style in zip(groups, ("C0", "C1"), ("-", "--"), strict=True):
    ax.hist(group, np.arange(40, 221, 10), color=colour, alpha=0.25)
    ax.plot(grid, 10 * len(group) * bell(grid, group.mean(), s), style, color=colour)
ax.text(84, 17, "No onset", color="C0", ha="right")
ax.text(168, 10.5, "Onset", color="C1")
ax.set(xlabel="Glucose", ylabel="Women")

# %% spread
sd0, sd1 = (group.std(ddof=1) for group in groups)


def log_odds(sd):
    ratio = bell(grid, groups[1].mean(), sd) / bell(grid, groups[0].mean(), s)
    return special.logit(y.mean()) + np.log(ratio)


fig, ax = plt.subplots()
ax.axhline(0, color="C7", lw=0.7)
ax.plot(grid, log_odds(s))
ax.plot(grid, log_odds(1.5 * s), "--", color="C1")
ax.text(85, -3.6, "Equal spreads", color="C0")
ax.text(185, 3.7, "Unequal spreads", color="C1", ha="right")
ax.set(xlabel="Glucose", ylabel="Log-odds", ylim=(-6, 6), xlim=(40, 220))

# %% spread-live
import altair as alt

curves = pd.concat(
    pd.DataFrame({"x": grid, "y": log_odds(k / 10 * s).round(3), "k": k}) for k in range(5, 21)
)
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
base = alt.Chart(curves).encode(
    alt.X("x:Q", title="Glucose").scale(domain=[40, 220], nice=False),
    alt.Y("y:Q", title="Log-odds").scale(domain=[-6, 6]),
)
alt.layer(
    base.transform_filter("datum.k == 10").mark_line(clip=True),
    base.transform_filter("datum.k == round(10 * ratio)").mark_line(
        color=warm, strokeDash=[6, 3], clip=True
    ),
).add_params(alt.param("ratio", 1.5, alt.binding_range(min=0.5, max=2, step=0.1, name="SD ratio")))

# %% pencil
six = np.array([1, 2, 3, 6]), np.array([5, 7])
six_means = np.array([group.mean() for group in six])
six_squares = [((group - group.mean()) ** 2).tolist() for group in six]
assert six_squares == [[4, 1, 0, 9], [1, 1]]
six_sums = [sum(squares) for squares in six_squares]
six_s2, six_middle = sum(six_sums) / (6 - 2), six_means.mean()
six_b1 = (six_means[1] - six_means[0]) / six_s2
six_b0 = np.log(1 / 2) - six_b1 * six_middle
assert np.allclose(rn.lda(x=np.concatenate(six), y=[0, 0, 0, 0, 1, 1]).coef, [six_b0, six_b1])
six_logit, six_boundary = six_b0 + six_b1 * 5, -six_b0 / six_b1
six_posterior = special.expit(six_logit)
assert six_middle < 5 < six_boundary

# %% by-hand tags=["run"]
x0, x1 = x[y == 0], x[y == 1]
m0, m1 = x0.mean(), x1.mean()
q = y.mean()
e = np.concatenate([x0 - m0, x1 - m1])
s2 = (e**2).sum() / (len(x) - 2)
b1 = (m1 - m0) / s2
middle = (m0 + m1) / 2
b0 = np.log(q / (1 - q)) - b1 * middle
print(f"{b0 = :.4f}, {b1 = :.4f}")

# %% fit
model = "diabetes ~ glu"
lda = rn.lda(model, train)
glm = rn.glm(model, train, "binomial")
print(lda.coef.round(4))
print(glm.coef.round(4))

# %% curves
assert np.allclose(lda.coef, [b0, b1]) and np.allclose(log_odds(s), b0 + b1 * grid)
assert np.isclose(s**2, s2) and 0.8 < sd0 / sd1 < 1.25
lda_coef, glm_coef = lda.coef.to_numpy(), glm.coef.to_numpy()
fig, ax = plt.subplots()
ax.plot(x, y, "|", color="C7", ms=9)
ax.plot(grid, lda.predict({"glu": grid}))
ax.plot(grid, glm.predict({"glu": grid}), "--", color="C1")
ax.text(162, 0.76, "LDA", color="C0", ha="right")
ax.text(168, 0.62, "Logistic", color="C1")
ax.set(xlabel="Glucose", ylabel="Probability of onset")
halves = np.array([-b0 / b1, -glm_coef[0] / glm_coef[1]])
ratios = np.exp(10 * np.array([b1, glm_coef[1]]))
assert middle < halves.min() and 140 < halves.max() < 150 and abs(np.diff(halves)) < 1

# %% seven
full = "diabetes ~ . - split"
for method in (
    rn.lda(full, train),
    rn.glm(full, train, "binomial"),
):
    called = method.predict(test) > 0.5
    print(sum(called != test["diabetes"]))

# %% claims
posterior = rn.lda(full, train).predict(test).to_numpy()
direct = method.predict(test).to_numpy()
wrong = [int(((p > 0.5) != test["diabetes"]).sum()) for p in (posterior, direct)]
n_disagree = int(((posterior > 0.5) != (direct > 0.5)).sum())
first_posteriors = posterior[:5]
assert n_disagree < 10 and abs(wrong[0] - wrong[1]) < 3

# %% race
rng = np.random.default_rng(17)
replicates, each = 1000, 100
labels = np.repeat([0, 1], each)
shape = (replicates, 2 * each)
settings = {
    "Normal": (rng.normal(2.5 * labels, 1, shape), 2.5),
    "Skewed": (rng.exponential(1 + 3 * labels, shape), 1 - 1 / 4),
    "Zero or one": (rng.binomial(1, 0.2 + 0.6 * labels, shape), 2 * special.logit(0.8)),
}


def both_slopes(samples):
    """Every sample has its own x, which `refit` holds fixed, so Newton's steps are taken here."""
    low, high = samples[:, :each], samples[:, each:]
    pooled = (low.var(axis=1, ddof=1) + high.var(axis=1, ddof=1)) / 2
    rows = np.stack([np.ones(shape), samples], axis=1)
    coef = np.zeros((replicates, 1, 2))
    for _ in range(11):
        chance = special.expit(coef @ rows)
        information = (rows * (chance * (1 - chance))) @ rows.mT
        step = np.linalg.solve(information, rows @ (labels - chance).mT).mT
        coef += step
    assert abs(step).max() < 1e-4
    return np.array([(high - low).mean(axis=1) / pooled, coef[:, 0, 1]])


relative = {}
fig, axes = plt.subplots(3, figsize=(4.6, 4.8), sharex=True)
for ax, (name, (samples, truth)) in zip(axes, settings.items(), strict=True):
    slopes = both_slopes(samples)
    one = {"x": samples[0], "y": labels}
    fits = rn.lda(**one), rn.glm(**one, family="binomial")
    assert np.allclose(slopes[:, 0], [fit.coef.iloc[1] for fit in fits])
    relative[name] = slopes / truth
    bins = np.linspace(0, 2.4, 49)
    ax.hist(relative[name][0], bins, alpha=0.45, label="LDA")
    ax.hist(relative[name][1], bins, histtype="step", color="C1", lw=1.5, label="Logistic")
    ax.axvline(1, color="black", lw=0.8)
    ax.set(title=name, yticks=[])
    ax.spines["left"].set_visible(False)
axes[0].legend()
ax.set(xlabel="Estimated slope ÷ true slope")
normal_sd = relative["Normal"].std(axis=1)
near_sd = both_slopes(rng.normal(labels, 1, shape)).std(axis=1)
assert 0.95 < near_sd[0] / near_sd[1] < 1 and round((m1 - m0) / s) == 1
skewed_mean, binary_mean = relative["Skewed"].mean(axis=1), relative["Zero or one"].mean(axis=1)
assert normal_sd[0] < 0.85 * normal_sd[1] and skewed_mean[0] < 0.6 and binary_mean[0] > 1.3
assert abs(relative["Normal"][0].mean() - 1) < 0.03
assert all(abs(estimates[1].mean() - 1) < 0.07 for estimates in relative.values())

# %% exercises
small_b0 = special.logit(0.2) - 1 * (10 + 14) / 2
small_half = -small_b0
rare = rn.lda(model, train, prior=0.1)
rare_b0, rare_half = rare.coef.iloc[0], -rare.coef.iloc[0] / b1
prior_logits = special.logit([q, 0.1])
assert np.allclose(rare.coef, [b0 + prior_logits[1] - prior_logits[0], b1])
skewed_limit = (4 - 1) / ((1 + 4**2) / 2)
skewed_truth = settings["Skewed"][1]
assert abs(skewed_limit / skewed_truth - skewed_mean[0]) < 0.05

bolt_edge = np.sqrt(8 / 3 * np.log(2))
assert np.isclose(bell(bolt_edge, 0, 1), bell(bolt_edge, 0, 2))

needed_gap, one_sd_error = 2 * special.ndtri(0.95), special.ndtr(-0.5)
line = np.linspace(-8, 9, 1701)
assert np.isclose(np.minimum(bell(line, 0, 1), bell(line, 1, 1)).sum() / 200, one_sd_error, 1e-4)
within = np.array([[1, 0.8], [0.8, 1]])
direction = np.linalg.solve(within, [1, 0])
helped_gap = direction[0] / np.sqrt(direction @ within @ direction)
helped_error = special.ndtr(-helped_gap / 2)
assert np.allclose([*direction, helped_gap], [1 / 0.36, -0.8 / 0.36, 1 / 0.6])

# %% two-predictors
duo = rn.lda("diabetes ~ glu + bmi", train)
print(duo.summary())

# %% typo
typo = train.copy()
highest = typo["glu"][y == 1].idxmax()
typo.loc[highest, "glu"] *= 10
typo_lda = rn.lda(model, typo).coef["glu"]
typo_fit = rn.glm(model, typo, "binomial")
typo_glm = typo_fit.coef["glu"]
print(f"{typo_lda:.4f} {typo_glm:.4f}")

# %% penguins
birds = rn.data.load("penguins").dropna()
birds["mass"] = birds["body_mass"] / 1000
birds["male"] = birds["sex"] == "male"
adelie = birds[birds["species"] == "Adelie"]
gentoo = birds[birds["species"] == "Gentoo"]
early = adelie[adelie["year"] < 2009]
later = adelie[adelie["year"] == 2009]
predictors = ["mass", "bill_depth"]
sexes = early.groupby("sex")[predictors]
print(sexes.std().round(2))
rule = rn.lda("male ~ mass + bill_depth", early)
print(rule.coef.round(2))
for new in (later, gentoo):
    guess = rule.predict(new) > 0.5
    mistaken = guess != new["male"]
    print(round(mistaken.mean(), 2))

# %% answers
duo_coef = duo.coef.to_numpy()
duo_logit = duo_coef @ [1, 140, 40]
duo_posterior = special.expit(duo_logit)
duo_middle = train.groupby("diabetes")[["glu", "bmi"]].mean().mean().to_numpy()
duo_product = duo_middle @ duo_coef[1:]
assert duo_logit > 0 and np.isclose(prior_logits[0] - duo_product, duo_coef[0])

assert typo_lda < b1 / 5 and abs(typo_glm / glm_coef[1] - 1) < 0.05
assert glm.fitted[highest] > 0.85
other_typo = train.copy()
other_typo.loc[train.loc[train["diabetes"] == 0, "glu"].idxmax(), "glu"] *= 10
other_fits = rn.lda(model, other_typo), rn.glm(model, other_typo, "binomial")
assert all(fit.coef["glu"] < glm_coef[1] / 2 for fit in other_fits)

bird_coef, n_later = rule.coef.to_numpy(), len(later)
*bird_errors, bird_training = (
    ((rule.predict(some) > 0.5) != some["male"]).mean() for some in (later, gentoo, early)
)
bird_se = 100 * np.sqrt(bird_errors[0] * (1 - bird_errors[0]) / n_later)
bird_correlations = sexes.corr()["mass"].to_numpy()[1::2]
gentoo_females = (rule.predict(gentoo[~gentoo["male"]]) > 0.5).mean()
assert (sexes.std().max() < 1.4 * sexes.std().min()).all()
assert np.ptp(np.arctanh(bird_correlations)) < 1.96 * np.sqrt((1 / (sexes.size() - 3)).sum())
assert (sexes.skew().abs() < 1).all(axis=None) and bird_training < bird_errors[0]
assert gentoo_females > 0.5 and gentoo["mass"].mean() > adelie["mass"].mean() + 1
