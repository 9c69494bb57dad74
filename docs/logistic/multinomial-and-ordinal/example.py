# %% data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

women = rn.data.load("women_work")
kinds = ["none", "part_time", "full_time"]
ranks = pd.CategoricalDtype(kinds, ordered=True)
women["work"] = women["work"].astype(ranks)
women["income"] = women["husband_income"]
y = women["work"].cat.codes.to_numpy()
income = women["income"].to_numpy()
present = women["children"] == "present"
children = present.to_numpy()

# %% shares
n, split = len(y), 15
captions = ["Not working", "Part time", "Full time"]
counts = pd.crosstab([children, income >= split], y).to_numpy()
shares = counts / counts.sum(axis=1, keepdims=True)
groups = ["No children,\nlower income", "No children,\nhigher income"]
groups += ["Children,\nlower income", "Children,\nhigher income"]
fig, ax = plt.subplots()
for k, colour in enumerate(["C7", "C1", "C0"]):
    left = shares[:, :k].sum(axis=1)
    bars = ax.barh(groups, shares[:, k], 0.7, left, color=colour, alpha=0.25 + 0.15 * k)
    ax.bar_label(bars, counts[:, k], label_type="center")
    ax.text([0, 0.42, 1][k], -0.55, captions[k], ha=["left", "center", "right"][k])
ax.set(xlabel="Share of women", xlim=(0, 1), ylim=(3.5, -0.9))
ax.grid(False)

# %% students
grades = np.array([[4, 2, 2], [2, 2, 4]])
pencil_odds = grades[:, 1:] / grades[:, :1]
pencil_ratios = pencil_odds[1] / pencil_odds[0]
pencil_intercepts, pencil_slopes = np.log(pencil_odds[0]), np.log(pencil_ratios)
pencil_cut = np.log(3)
cells = {"x": np.repeat([0, 1], 3), "y": np.tile([1, 2, 3], 2), "weights": grades.ravel()}
assert np.allclose(rn.multinom(**cells).coef_matrix.T, [pencil_intercepts, pencil_slopes])
assert np.allclose(rn.polr(**cells).coef, [pencil_cut, 0, pencil_cut])
assert np.allclose(rn.polr(**cells).fitted.iloc[[0, 3]], grades / 8)
assert np.allclose(pencil_ratios, [2, 4])
pd.DataFrame({"Group": ["No tutor", "Tutor"], **dict(zip("CBA", grades.T, strict=True))})

# %% newton tags=["run"]
X = np.c_[np.ones(len(y)), income, children]
Y = np.eye(3)[y]  # a column for each category
B = np.zeros((3, 3))  # row 0 stays zero
for _ in range(8):
    P = np.exp(X @ B.T)
    P /= P.sum(axis=1, keepdims=True)
    U = (Y - P).T[1:] @ X
    info = np.zeros((6, 6))
    for x, p in zip(X, P[:, 1:], strict=True):
        W = np.diag(p) - np.outer(p, p)
        info += np.kron(W, np.outer(x, x))
    step = np.linalg.solve(info, U.ravel())
    B[1:] += step.reshape(2, 3)
print(B[1:].round(3))

# %% multinom
model = "work ~ income + children"
fit = rn.multinom(model, women)
print(fit.summary())

# %% terms
tests = rn.drop1(fit)
print(tests[["df", "statistic", "pvalue"]])

# %% curves
coefs, se = fit.coef.to_numpy(), fit.se.to_numpy()
assert np.allclose(coefs, B[1:].ravel()) and np.allclose(se**2, np.linalg.inv(info).diagonal())
child_ratio = fit.odds_ratios().loc["full_time:childrenpresent"]
income_ratio = np.exp(B[2, 1])
term_statistics, term_p = tests["statistic"].to_numpy(), tests["pvalue"].to_numpy()
assert term_p.max() < 0.001 and fit.pvalues.iloc[1:3].min() > 0.7
assert (fit.predict(type="class") != "part_time").all()
n_part, n_rich = np.sum(y == 1), np.sum((income > 30) & ~children)

typical = fit.predict({"income": [10, 10], "children": ["absent", "present"]})
part_without, part_with = typical["part_time"]
full_without, full_with = typical["full_time"]
part_ratio = np.exp(B[1, 2])
part_limits = fit.odds_ratios().loc["part_time:childrenpresent"].to_numpy()[1:]
richest = 1000 * int(income[~children].max())
assert part_limits[0] < 0.5 and part_limits[1] > 2
assert 2 < part_with / part_without < 3.5 and abs(part_ratio - 1) < 0.05

incomes = np.linspace(1, 45, 45)
curves = fit.predict({"income": incomes, "children": ["absent"] * 45}).to_numpy()
assert (np.diff(curves[:, 1]) > 0).all() and n_rich <= 3
fig, ax = plt.subplots()
for k, (colour, dashes) in enumerate([("C7", ":"), ("C1", "--"), ("C0", "-")]):
    ax.plot(incomes, curves[:, k], dashes, color=colour)
ax.text(33, 0.72, captions[0], ha="right")
ax.text(45, 0.28, captions[1], color="C1", ha="right")
ax.text(7, 0.8, captions[2], color="C0")
ax.set(xlabel="Husband's income (thousand dollars)", ylabel="Probability", ylim=(0, 1))

# %% latent
from scipy import special

survey, steps = rn.data.load("housing"), 'levels = c("low", "medium", "high")'
sides = f"factor(satisfaction, {steps}) ~ factor(influence, {steps}) + type + contact"
drawn, n_tenants = rn.polr(sides, survey, weights="count"), survey["count"].sum()
slopes, cuts = drawn.coef.to_numpy()[:-2], drawn.coef.to_numpy()[-2:]
high_slope = slopes[1]
high_ratio = drawn.odds_ratios().iloc[1]
scale = np.linspace(-6, 7, 131)


def density(t):
    return special.expit(t) * special.expit(-t)


def chances(eta):
    return np.diff(special.expit(np.r_[-np.inf, cuts, np.inf] - eta))


tenants = {"influence": ["low", "high"], "type": ["apartment"] * 2, "contact": ["high"] * 2}
low_chances, high_chances = drawn.predict(tenants).to_numpy()
assert np.allclose([chances(0), chances(high_slope)], [low_chances, high_chances])
edges = [scale[0], *cuts, scale[-1]]
fig, ax = plt.subplots()
for k, colour in enumerate(["C7", "C1", "C0"]):
    part = np.linspace(edges[k], edges[k + 1], 40)
    ax.fill_between(part, density(part - high_slope), color=colour, alpha=0.4, lw=0)
    place = [-3.2, cuts.mean(), 4][k]
    ax.text(place, 0.28, f"{high_chances[k]:.2f}", ha="center", size="small")
ax.plot(scale, density(scale - high_slope), color="black")
ax.plot(scale, density(scale), "--", color="C7")
ax.vlines(cuts, 0, 0.32, color="black", lw=0.8)
ax.set(xlabel="Latent satisfaction", ylabel="Density", xlim=(-6, 7), ylim=(0, 0.32))

# %% latent-live
import altair as alt

slider = alt.param("eta", 1.3, alt.binding_range(min=-3, max=4, step=0.1, name="Linear predictor"))
cool, warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][:2]
across = alt.X("x:Q", title="Latent satisfaction").scale(domain=(-6, 7), nice=False)
up = alt.Y("y:Q", title="Density", stack=None).scale(domain=(0, 0.32), nice=False)
bell = "exp(eta - datum.x) / pow(1 + exp(eta - datum.x), 2)"
layers = []
for k, colour in enumerate(["gray", warm, cool]):
    part = pd.DataFrame({"x": np.linspace(edges[k], edges[k + 1], 30).round(3)})
    area = alt.Chart(part).transform_calculate(y=bell)
    layers.append(
        area.mark_area(color=colour, opacity=0.45, line={"color": colour}).encode(across, up)
    )
still = pd.DataFrame({"x": scale[::2].round(2), "y": density(scale[::2]).round(4)})
bounds = [-50, *cuts, 50]
areas = pd.DataFrame({"x": [-3.2, cuts.mean(), 4], "y": 0.29, "a": bounds[:-1], "b": bounds[1:]})
layers += [
    alt.Chart(still).mark_line(color="gray", strokeDash=[5, 3]).encode(across, up),
    alt.Chart(pd.DataFrame({"x": cuts})).mark_rule(color="gray").encode(across),
    alt.Chart(areas)
    .transform_calculate(p="1 / (1 + exp(eta - datum.b)) - 1 / (1 + exp(eta - datum.a))")
    .mark_text(fontSize=10)
    .encode(across, up, text=alt.Text("p:Q", format=".2f")),
]
alt.layer(*layers).properties(width=275, height=175).add_params(slider)

# %% housing
housing = rn.data.load("housing")
order = ["low", "medium", "high"]
ranks = pd.CategoricalDtype(order, ordered=True)
for name in ["satisfaction", "influence"]:
    housing[name] = housing[name].astype(ranks)
ordinal = rn.polr(
    "satisfaction ~ influence + type + contact",
    housing,
    weights="count",
)
print(ordinal.summary())
zeta = ordinal.coef.to_numpy()[-2:]
slope = ordinal.coef["influencehigh"]

# %% areas tags=["run"]
for eta in (0, slope):
    below = 1 / (1 + np.exp(eta - zeta))
    print(np.diff([0, *below, 1]).round(3))

# %% splits
assert np.allclose(ordinal.coef, drawn.coef) and ordinal.coef.index[1] == "influencehigh"
ranked = rn.polr(model, women)
housing_test, women_test = (rn.brant(each).loc["total"] for each in (ordinal, ranked))
assert housing_test["pvalue"] > 0.1 and women_test["pvalue"] < 0.001
free = rn.multinom(ordinal.design.formula, housing, weights="count")
aics = [ordinal.aic, free.aic, ranked.aic, fit.aic]
assert aics[0] < aics[1] and aics[2] > aics[3] + 10


def at_each_cut(model, name):
    design = model.design
    j = design.names.index(name)
    given = {"x": design.x[:, 1:], "weights": design.weights, "family": "binomial"}
    logits = [rn.glm(y=design.y > k, **given) for k in (0, 1)]
    return [*(logit.coef.iloc[j] for logit in logits), model.coef[name]]


rows = {
    "Tenants: high influence": at_each_cut(ordinal, "influencehigh"),
    "Women: children": at_each_cut(ranked, "childrenpresent"),
    "Women: income": at_each_cut(ranked, "income"),
}
gaps = {name: np.ptp(at_each_cut(ordinal, name)[:2]) for name in ordinal.design.names[1:]}
atrium = at_each_cut(ordinal, "typeatrium")
assert gaps.pop("typeatrium") > 0.3 and max(gaps.values()) < 0.15
apart = np.array(list(rows.values()))
assert abs(apart[0, 1] / apart[0, 0] - 1) < 0.1 and (apart[1:, 1] / apart[1:, 0] > 1.5).all()
pd.DataFrame(
    {"Predictor": list(rows), "$Y > 1$": apart[:, 0], "$Y > 2$": apart[:, 1], "polr": apart[:, 2]}
)


# %% brant
ranked = rn.polr(model, women)
print(rn.brant(ordinal), "\n")
print(rn.brant(ranked))


# %% power
def g_test(tables):
    """The p-value of the likelihood ratio test that two groups share their probabilities."""
    expected = tables.mean(axis=1, keepdims=True)
    statistic = 2 * special.xlogy(tables, tables / expected).sum(axis=(1, 2))
    return special.chdtrc(tables.shape[2] - 1, statistic)


def brant_test(tables):
    """Brant's p-value for each table of two groups, where the logits need no fitting."""
    below = tables.cumsum(axis=2)[..., :-1] / size
    low, high = (f(below[..., None], below[..., None, :]) for f in (np.minimum, np.maximum))
    steps = np.diff(np.eye(4), axis=0)
    covariance = steps @ (1 / (size * high * (1 - low))).sum(axis=1) @ steps.T
    gaps = np.diff(special.logit(below), axis=1)[:, 0] @ steps.T
    return special.chdtrc(3, np.einsum("ri,rij,rj->r", gaps, np.linalg.inv(covariance), gaps))


rng = np.random.default_rng(1)
size, replicates = 100, 500
fifths = special.logit(np.linspace(0, 1, 6))
layout = {"x": np.repeat([0, 1], 5), "y": np.tile(np.arange(5), 2)}
truths = {"No difference": (0, 1), "Shifted": (np.log(2), 1), "More spread": (0, 2)}
rates = {}
for truth, (shift, spread) in truths.items():
    both = np.diff(special.expit([fifths, (fifths - shift) / spread]))
    tables = rng.multinomial(size, both, (replicates, 2))
    halves = np.add.reduceat(tables, [0, 3], axis=2)
    fits = [rn.polr(**layout, weights=table.ravel()) for table in tables]
    ordered = special.chdtrc(1, [max(each.null_deviance - each.deviance, 0) for each in fits])
    pvalues = np.array([ordered, g_test(tables), g_test(halves), brant_test(tables)])
    rates[truth] = (pvalues < 0.05).mean(axis=1)
    unordered = rn.multinom(**layout, weights=tables[0].ravel())
    assert np.isclose(rn.drop1(unordered)["pvalue"].iloc[0], pvalues[1, 0])
    assert np.isclose(rn.drop1(fits[0])["pvalue"].iloc[0], pvalues[0, 0])
    assert np.isclose(rn.brant(fits[0])["pvalue"].iloc[0], pvalues[3, 0])
same, shifted, spread_out = rates.values()
assert (abs(same - 0.05) < 0.025).all() and abs(shifted[3] - 0.05) < 0.025
assert shifted[0] > max(shifted[1:3]) + 0.08
assert spread_out[0] < 0.08 and min(spread_out[1], spread_out[3]) > 0.7
pd.DataFrame({"Method": ["Ordinal", "Multinomial", "Binary", "Brant"], **rates})

# %% exercises
rebased = rn.multinom('relevel(work, ref = "part_time") ~ income + children', women)
full_part = rebased.tidy().loc["full_time:childrenpresent"]
assert np.isclose(full_part["estimate"], B[2, 2] - B[1, 2]) and np.isclose(rebased.aic, fit.aic)
full_part_ratio = np.exp(full_part["estimate"])

commute_slopes = np.array([0, 0.5, 1])
commute_odds = np.exp([0, -1, -4] + 8 * commute_slopes)
commute = commute_odds / commute_odds.sum()
mean_slope = commute @ commute_slopes
bus_change = commute[1] * (0.5 - mean_slope)
further = special.softmax(np.log(commute_odds) + 1e-6 * commute_slopes)
assert bus_change < 0 and np.isclose((further[1] - commute[1]) / 1e-6, bus_change)

tower_terms = ordinal.coef[["influencemedium", "typetower", "contactlow"]].to_numpy()
tower_eta = tower_terms.sum()
tower_below = special.expit(cuts - tower_eta)
tower = ordinal.predict({"influence": ["medium"], "type": ["tower"], "contact": ["low"]})
tower_chances = tower.to_numpy()[0]
assert np.allclose(tower_chances, np.diff([0, *tower_below, 1]))

sizes, cutoffs = [3, 3 + 3, 3 * 4], special.chdtri([2, 3, 6], 0.05)
table_aic, table_deviance = 790 + 2 * sizes[1], 807 - 2 * sizes[2]
assert table_aic < 807 and cutoffs[1] < 820 - 790

backwards = rn.polr(x=np.c_[income, children], y=2 - y)
assert np.allclose(backwards.coef, -ranked.coef.to_numpy()[[0, 1, 3, 2]])

half_gap = (cuts[1] - cuts[0]) / 2
middle_peak = 2 * special.expit(half_gap) - 1
assert np.isclose(chances(cuts.mean())[1], middle_peak)
assert max(chances(at)[1] for at in scale) < middle_peak < 1 / 3

regional = rn.anova(fit, fit.update("~ . + region")).iloc[1]
assert regional["df"] == 8 and regional["pvalue"] > 0.3

# %% two-steps
right = "~ income + children"
workers = women[women["work"] != "none"]
step1 = f'I(work != "none") {right}'
step2 = f'I(work == "full_time") {right}'
works = rn.glm(step1, women, "binomial")
hours = rn.glm(step2, workers, "binomial")
step_aic = works.aic + hours.aic
print(f"{works.aic:.1f} {hours.aic:.1f}")

# %% prenatal
births = rn.data.load("birthwt")
births["visits"] = births["ftv"].clip(upper=2)
care = "visits ~ age + smoke"
common = rn.polr(care, births)
separate = rn.multinom(care, births)
print(rn.brant(common))
print(f"{common.aic:.1f} {separate.aic:.1f}")
care_tests = rn.drop1(separate)
print(care_tests[["df", "statistic", "pvalue"]])
mothers = {
    "age": [20, 30, 20],
    "smoke": [0, 0, 1],
}
print(separate.predict(mothers).round(2))

# %% answers
step_ratios = np.exp([works.coef["childrenpresent"], hours.coef["childrenpresent"]])
n_workers = len(workers)
assert abs(step_aic - fit.aic) < 2 and step_ratios[1] < step_ratios[0] < 1

n_frequent, care_brant = int((births["ftv"] > 2).sum()), rn.brant(common)["pvalue"]["total"]
smoke_slopes, care_p = at_each_cut(common, "smoke"), care_tests["pvalue"].to_numpy()
no_visit = separate.predict(mothers).to_numpy()[:, 0]
assert 0.01 < care_brant < 0.05 and 0 < common.aic - separate.aic < 3
assert smoke_slopes[0] < 0 < smoke_slopes[1] and care_p[0] < 0.01 and 0.05 < care_p[1] < 0.1
assert no_visit[1] < no_visit[0] < no_visit[2]
