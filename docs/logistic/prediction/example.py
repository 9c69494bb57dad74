# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

pima = rn.data.load("pima")
train = pima[pima["split"] == "train"]
test = pima[pima["split"] == "test"]
model = "diabetes ~ . - split"
fit = rn.glm(model, train, "binomial")
prob = fit.predict(test).to_numpy()
y = test["diabetes"].to_numpy()
print(prob[:4].round(2), y[:4])

# %% scores
n_train, n_test, n_sick, n_well = len(train), len(test), int(y.sum()), int((1 - y).sum())
fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(4.6, 3.5))
for ax, k, name in zip(axes, (0, 1), ("No onset", "Onset"), strict=True):
    ax.hist(prob[y == k], np.linspace(0, 1, 21), color=f"C{k}", alpha=0.6)
    ax.axvline(0.5, color="black", ls=":", lw=1)
    ax.text(1, 42, name, color=f"C{k}", ha="right")
    ax.set(ylabel="Women")
ax.set(xlabel="Predicted probability")

# %% held-out
import pandas as pd

seven = "npreg + glu + bp + skin + bmi + ped + age"
rivals = {"None": "1", "Glucose": "glu", "All seven": seven, "With products": f"({seven})^2"}
fits = [rn.glm(f"diabetes ~ {terms}", train, "binomial") for terms in rivals.values()]
train_loss = [rn.log_loss(train["diabetes"], rival.fitted) for rival in fits]
test_loss = [rn.log_loss(y, rival.predict(test)) for rival in fits]
sizes = [len(rival.coef) for rival in fits]
assert (np.diff(train_loss) < 0).all() and np.argmin(test_loss) == 2
assert test_loss[3] > test_loss[1] and test_loss[2] < train_loss[2]
pd.DataFrame(
    {"$p$": sizes, "Training": train_loss, "Test": test_loss}, pd.Index(rivals, name="Predictors")
)

# %% confusion
print(rn.confusion_matrix(y, prob, 0.5))

# %% by-hand tags=["run"]
t = 0.5
positive = prob >= t
sensitivity = positive[y == 1].mean()
specificity = 1 - positive[y == 0].mean()
precision = y[positive].mean()
f1 = 2 / (1 / precision + 1 / sensitivity)
print(f"{sensitivity = :.3f}")
print(f"{specificity = :.3f}")
print(f"{precision = :.3f}")
print(f"{f1 = :.3f}")

# %% metrics
print(rn.classification_metrics(fit, test))

# %% tradeoff
measures = rn.classification_metrics
cuts = np.linspace(0, 0.9, 91)
swept = pd.DataFrame([measures(y, prob, cut) for cut in cuts], cuts)
assert swept["f1"].idxmax() < 0.5 and swept["precision"].corr(swept["recall"]) < -0.8
fig, ax = plt.subplots()
ax.plot(cuts, swept["precision"], "--", color="C1")
ax.plot(cuts, swept["recall"], color="C0")
ax.plot(cuts, swept["f1"], ":", color="black")
ax.text(0.62, 0.88, "Precision", color="C1")
ax.text(0.22, 0.94, "Recall", color="C0")
ax.text(0.82, 0.41, "$F_1$")
ax.set(xlabel="Threshold", ylim=(0, 1.03))

# %% pencil
ten_y = np.repeat([1, 0], [4, 6])
ten_prob = np.array([0.9, 0.7, 0.4, 0.3, 0.6, 0.45, 0.35, 0.2, 0.1, 0.05])
(ten_tn, ten_fp), (ten_fn, ten_tp) = rn.confusion_matrix(ten_y, ten_prob).to_numpy()
ten, ten_low = measures(ten_y, ten_prob, 0.5), measures(ten_y, ten_prob, 0.25)
assert rn.confusion_matrix(ten_y, ten_prob, 0.25)[1].tolist() == [3, 4]
assert ten_low["accuracy"] == ten["accuracy"] and ten_low["f1"] > ten["f1"]
assert ten_low["precision"] < ten["precision"]
ten_wins = (ten_prob[:4, None] > ten_prob[4:]).sum(axis=1)
ten_right, ten_area = ten_wins.sum(), rn.auc(ten_y, ten_prob)
assert np.isclose(ten_area, ten_right / (4 * 6))

# %% roc
curve = rn.roc(y, prob)
fig, ax = plt.subplots(figsize=(4.6, 4.2))
ax.plot([0, 1], [0, 1], ":", color="C7", lw=1)
ax.plot(curve["fpr"], curve["tpr"])
ax.fill_between(curve["fpr"], curve["tpr"], alpha=0.1)
for cut in (0.2, 0.5, 0.8):
    point = (prob[y == 0] >= cut).mean(), (prob[y == 1] >= cut).mean()
    ax.plot(*point, "o", color="C1", ms=8)
    ax.annotate(f"$t = {cut}$", point, (9, -12), textcoords="offset points")
ax.set(xlabel="1 − specificity", ylabel="Sensitivity")

# %% roc-live
import altair as alt

stops = pd.DataFrame(
    {"k": k, "fp": (prob[y == 0] >= k / 100).sum(), "tp": (prob[y == 1] >= k / 100).sum()}
    for k in range(101)
)
chosen = alt.Chart(stops.assign(fpr=stops.fp / n_well, tpr=stops.tp / n_sick)).transform_filter(
    "datum.k == round(100 * cut)"
)
place = alt.X("fpr:Q", title="1 − specificity"), alt.Y("tpr:Q", title="Sensitivity")
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
tallies = (
    f"""'False negatives' + ": " + ({n_sick} - datum.tp)""",
    """'False positives' + ": " + datum.fp""",
)
alt.layer(
    alt.Chart(pd.DataFrame({"fpr": [0, 1], "tpr": [0, 1]}))
    .mark_line(color="gray", strokeDash=[2, 3], strokeWidth=1)
    .encode(*place),
    alt.Chart(curve[["fpr", "tpr"]].reset_index()).mark_line().encode(*place, order="index:Q"),
    chosen.mark_circle(color=warm, size=110, opacity=1).encode(*place),
    *(
        chosen.transform_calculate(label=tally)
        .mark_text(align="right", x=270, y=205 + 20 * row, fontSize=13)
        .encode(text="label:N")
        for row, tally in enumerate(tallies)
    ),
).properties(width=275, height=250).add_params(
    alt.param("cut", 0.5, alt.binding_range(min=0, max=1, step=0.01, name="Threshold"))
)

# %% pairs tags=["run"]
a, b = prob[y == 1], prob[y == 0]
gap = a[:, None] - b
ties = (gap == 0).mean()
area = (gap > 0).mean() + ties / 2
print(f"{area:.4f}")

# %% auc
print(round(rn.auc(fit, test), 4))

# %% claims
counts = rn.confusion_matrix(y, prob).to_numpy()
(tn, fp), (fn, tp) = counts
(_, low_fp), (low_fn, _) = rn.confusion_matrix(y, prob, 0.2).to_numpy()
assert np.allclose([sensitivity, specificity], [tp / n_sick, tn / n_well])
assert np.isclose(area, rn.auc(fit, test)) and area > 0.8
assert np.allclose([precision, f1], [tp / (tp + fp), measures(y, prob, 0.5)["f1"]])
accuracy, lazy, n_pairs = (tp + tn) / n_test, n_well / n_test, gap.size
assert np.allclose(measures(fit, test), [accuracy, precision, sensitivity, specificity, f1])
costs = [fp + 4 * fn, low_fp + 4 * low_fn]
assert prob[y == 1].min() < prob[y == 0].max() and accuracy > lazy
assert costs[1] < costs[0] and low_fn + low_fp > fn + fp

# %% bins
table = rn.calibration(y, prob, bins=5)
print(table.round(2))

# %% calibration
from scipy import special

observed = table["observed"].to_numpy()
share = train["diabetes"].mean()
weights = np.where(train["diabetes"] == 1, (1 - share) / share, 1)
balanced = rn.glm(model, train, "binomial", weights=weights)
inflated = balanced.predict(test).to_numpy()
other = rn.calibration(y, inflated, bins=5)
fig, ax = plt.subplots(figsize=(4.6, 3.8))
ax.plot([0, 1], [0, 1], ":", color="C7", lw=1)
ax.plot(table["predicted"], observed, "o-", ms=6)
ax.plot(other["predicted"], other["observed"], "s--", color="C1", ms=5)
ax.text(0.5, 0.6, "Our model", color="C0", ha="right")
ax.text(0.58, 0.33, "Rebalanced", color="C1")
ax.set(xlabel="Predicted probability", ylabel="Observed share")
assert (table["predicted"] - observed).abs().max() < 0.04
assert (other["predicted"] > other["observed"]).all()
boost = (1 - share) / share
shift = np.log(boost)
mean_shift = (special.logit(inflated) - special.logit(prob)).mean()
means = [y.mean(), prob.mean(), inflated.mean()]
balanced_area = rn.auc(y, inflated)
assert abs(balanced_area - area) < 0.005 and abs(mean_shift - shift) < 0.1

# %% exercises
rare_precision = 0.02 * sensitivity / (0.02 * sensitivity + 0.98 * (1 - specificity))
assert rare_precision < 0.5
everyone_f1 = 2 * y.mean() / (1 + y.mean())
assert np.isclose(everyone_f1, measures(y, prob, 0)["f1"]) and everyone_f1 < f1
small_area = rn.auc([1, 1, 0, 0, 0], [0.9, 0.4, 0.6, 0.4, 0.1])
same_cut = special.expit(-shift)
n_same = int(((inflated >= 0.5) == (prob >= same_cut)).sum())
assert np.isclose(same_cut, share) and n_same > 0.95 * n_test

mail_tp = round(0.75 * 80)
mail_fn, mail_fp = 80 - mail_tp, round(mail_tp / 0.6) - mail_tp
mail_tn = 320 - mail_fp
mail_cells = [mail_tn, mail_fp, mail_fn, mail_tp]
mail = measures(np.repeat([0, 0, 1, 1], mail_cells), np.repeat([0.1, 0.9, 0.1, 0.9], mail_cells))
assert np.allclose(mail[["recall", "precision"]], [0.75, 0.6]) and 0.8 < mail["accuracy"] < 0.9
assert np.allclose([measures(ten_y, ten_prob, at)["precision"] for at in (0.4, 0.45)], [0.6, 0.5])

reports, three_in_ten = np.arange(1, 20) / 20, np.repeat([1, 0], [3, 7])
losses = [rn.log_loss(three_in_ten, np.full(10, report)) for report in reports]
assert np.isclose(reports[np.argmin(losses)], 0.3)
assert np.allclose(np.abs(three_in_ten[:, None] - reports).mean(axis=0), 0.3 + 0.4 * reports)

# %% two-thresholds
model = "diabetes ~ glu"
simple = rn.glm(model, train, family="binomial")
risk = simple.predict(test)
print(rn.confusion_matrix(y, risk, 0.25))
print(rn.confusion_matrix(y, risk, 0.5))

# %% halve
halved = prob / 2
halved_loss = rn.log_loss(y, halved)
print(round(rn.auc(y, halved), 3))
print(round(halved_loss, 3))
print((halved >= 0.5).sum())

# %% visits
wells = rn.data.load("wells")
wells["stay"] = wells["switched"] == "no"
known, fresh = wells[::2], wells[1::2]
model = "stay ~ log(arsenic)"
model += " + distance + education"
stays = rn.glm(model, known, family="binomial")
chance = stays.predict(fresh)
stay = fresh["stay"]
visit = chance >= chance.quantile(0.75)
visit_precision = stay[visit].mean()
visit_area = rn.auc(stay, chance)
print(f"{visit_precision:.2f} {visit_area:.2f}")
fifths = rn.calibration(stay, chance, bins=5)
print(fifths.round(2))

# %% answers
two_tables = np.array([rn.confusion_matrix(y, risk, at) for at in (0.25, 0.5)])
two_fp, two_fn = two_tables[:, 0, 1], two_tables[:, 1, 0]
two_costs, two_accuracy = two_fp + 3 * two_fn, 1 - (two_fp + two_fn) / n_test
assert two_costs[0] < two_costs[1] and two_accuracy[0] < two_accuracy[1]

assert np.isclose(rn.auc(y, halved), area) and halved_loss > test_loss[2] and halved.max() < 0.5

n_visited, stay_share, visit_recall = int(visit.sum()), stay.mean(), visit[stay].mean()
visit_gap = (fifths["predicted"] - fifths["observed"]).abs().max()
visit_se = 0.5 / np.sqrt(len(fresh) / 5)
assert visit_precision > stay_share + 0.1 and visit_area < 0.7 and visit_gap < 2 * visit_se
assert fresh["arsenic"][visit].median() < fresh["arsenic"].median()
