import json

import numpy as np
import pytest
from scipy import optimize, special, stats

import regnotes as rn
from tests.math.printed import binary_data
from tests.paths import ROOT

X, y = binary_data()
chance = special.expit(X @ [0.3, 0.2, -0.6])
positive = chance >= 0.5
TPR = {r"\mathrm{TPR}": positive[y == 1].mean()}
TNR = {r"\mathrm{TNR}": (~positive[y == 0]).mean()}
PPV = {r"\mathrm{PPV}": y[positive].mean()}


def test_eq_log_loss(eq):
    loss = -stats.bernoulli.logpmf(y, chance).mean()
    eq.holds({r"\hat\pi_i": chance, "y_i": y, "m": len(y)}, equals=loss)


def counts(*names):
    (tn, fp), (fn, tp) = rn.confusion_matrix(y, chance).to_numpy()
    found = {"TN": tn, "FP": fp, "FN": fn, "TP": tp}
    return {rf"\mathrm{{{name}}}": found[name] for name in names}


def test_eq_rates(eq):
    eq.holds(counts("TP", "FN", "TN", "FP") | TPR | TNR)


def test_eq_precision(eq):
    eq.holds(counts("TP", "FP") | PPV)


def test_eq_f1(eq):
    score = stats.hmean([*PPV.values(), *TPR.values()])
    eq.holds(counts("TP", "FP", "FN") | PPV | TPR | {"F_1": score})


def test_eq_prevalence(eq):
    eq.holds(PPV | TPR | TNR | {"q": y.mean()})


def test_eq_threshold(eq):
    costs = np.array([[0, 1.5], [4, 0]])  # rows are outcomes and columns are calls
    even = optimize.brentq(lambda pi: np.diff([1 - pi, pi] @ costs)[0], 0, 1)
    eq.holds({"t": even, "c_0": costs[0, 1], "c_1": costs[1, 0]})


def test_eq_auc(eq):
    a, b = chance[y == 1], chance[y == 0]
    eq.holds({r"\mathrm{AUC}": rn.auc(y, chance), "a_i": a, "b_j": b, "n_1": len(a), "n_0": len(b)})
    # The page adds a half for each tie, so the sum itself must count none: 3 pairs of 4 here.
    assert rn.auc([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.2]) == (3 + 0.5) / 4
    eq.holds({r"\mathrm{AUC}": 3 / 4, "a_i": [0.9, 0.5], "b_j": [0.5, 0.2], "n_1": 2, "n_0": 2})


def test_eq_rebalance(eq):
    copied = np.repeat(y, np.where(y == 1, 3, 1))
    eq.holds({r"\pi^*": copied.mean(), r"\pi": y.mean(), "k": 3})


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    assert values["area"] == pytest.approx(reference["pima"]["test_auc"])
    assert 1 - values["accuracy"] == pytest.approx(reference["pima"]["test_error"])
