"""How good predicted probabilities are: ROC curve, confusion matrix, calibration, log loss."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from regnotes.analysis.outcomes import Outcomes, read_outcomes
from regnotes.arrays import Array, Positions
from regnotes.errors import RegnotesError, check_whole
from regnotes.inputs.names import LOGICAL
from regnotes.messages import say
from regnotes.models.base import Weights
from regnotes.models.inference import ratio
from regnotes.tables.headings import headed
from regnotes.tables.results import result_series, result_table

ROUNDING = 1e-12  # log-odds this close are tied: a matrix product can round equal rows differently


def roc(
    y: Any, probability: Any = None, *, weights: Weights = None, event: object = None
) -> pd.DataFrame:
    """The ROC curve: false and true positive rates when "event" means probability ≥ threshold.

    Args:
        y: The outcomes, in any form that `glm` takes. Or a fit, which brings its own.
        probability: The predicted probability of the event. After a fit: new data to judge it
            on, or None for the rows that it was fitted to.
        weights: How many observations each row stands for.
        event: The label that `probability` is of. By default the event of the fit that made the
            predictions, or else the one that `glm` would choose.

    >>> import regnotes as rn
    >>> rn.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
       threshold  fpr  tpr
    0        inf  0.0  0.0
    1       0.80  0.0  0.5
    2       0.40  0.5  0.5
    3       0.35  0.5  1.0
    4       0.10  1.0  1.0
    """
    outcomes = read_outcomes(y, probability, weights, event)
    if not (outcomes.events.any() and outcomes.others.any()):
        raise RegnotesError(say("classification.both"))
    values, group = _distinct(outcomes.probability)
    false, true = (
        np.r_[0, np.bincount(group, count)[::-1].cumsum()]
        for count in (outcomes.others, outcomes.events)
    )
    return headed(
        {"threshold": np.r_[np.inf, values[::-1]], "fpr": false / false[-1], "tpr": true / true[-1]}
    )


def auc(y: Any, probability: Any = None, *, weights: Weights = None, event: object = None) -> float:
    """The area under the ROC curve: the chance that an event outranks a non-event, ties as half.

    Args:
        y: The outcomes, or a fit; see `roc`.
        probability: The predicted probabilities or, after a fit, new data.
        weights: How many observations each row stands for.
        event: The label that `probability` is of.

    >>> import regnotes as rn
    >>> rn.auc(["no", "no", "yes", "yes"], [0.1, 0.4, 0.35, 0.8])
    0.75
    >>> pima = rn.data.load("pima")
    >>> fit = rn.glm("diabetes ~ glu", pima[pima.split == "train"], family="binomial")
    >>> round(rn.auc(fit), 3), round(rn.auc(fit, pima[pima.split == "test"]), 3)
    (0.789, 0.797)
    """
    return area_under(roc(y, probability, weights=weights, event=event))


def area_under(curve: pd.DataFrame) -> float:
    """The area under what `roc` returns."""
    return float(np.trapezoid(curve["tpr"], curve["fpr"]))


def confusion_matrix(
    y: Any,
    probability: Any = None,
    threshold: float = 0.5,
    *,
    weights: Weights = None,
    event: object = None,
) -> pd.DataFrame:
    """Counts of observed outcomes (rows) against predicted ones (columns). The event comes second.

    Args:
        y: The outcomes, or a fit; see `roc`.
        probability: The predicted probabilities or, after a fit, new data.
        threshold: The event is predicted where its probability is at least this.
        weights: How many observations each row stands for.
        event: The label that `probability` is of.

    >>> import regnotes as rn
    >>> rn.confusion_matrix([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).to_numpy().tolist()
    [[2, 0], [1, 1]]
    """
    outcomes = read_outcomes(y, probability, weights, event)
    names = [0, 1] if outcomes.levels in (None, ("0", "1"), LOGICAL) else outcomes.levels
    rows, columns = (pd.Index(names, name=name) for name in ("observed", "predicted"))
    counts = pd.DataFrame(_whole_if_possible(_cross(outcomes, threshold)), rows, columns)
    return result_table(counts, own_columns=False, corner="classification.corner")


def classification_metrics(
    y: Any,
    probability: Any = None,
    threshold: float = 0.5,
    *,
    weights: Weights = None,
    event: object = None,
) -> "pd.Series[float]":
    """The `accuracy`, `precision`, `recall`, `specificity` and `f1` of the confusion matrix.

    Precision is the share of predicted events that happen. Recall, or sensitivity, is the share of
    events that are predicted. F1 is their harmonic mean. A share of no rows at all is NaN.

    Args:
        y: The outcomes, or a fit; see `roc`.
        probability: The predicted probabilities or, after a fit, new data.
        threshold: The event is predicted where its probability is at least this.
        weights: How many observations each row stands for.
        event: The label that `probability` is of.

    >>> import regnotes as rn
    >>> rn.classification_metrics([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).round(2).to_dict()
    {'accuracy': 0.75, 'precision': 1.0, 'recall': 0.5, 'specificity': 1.0, 'f1': 0.67}
    """
    (tn, fp), (fn, tp) = _cross(read_outcomes(y, probability, weights, event), threshold)
    right_and_wrong = {
        "accuracy": (tp + tn, fp + fn),
        "precision": (tp, fp),
        "recall": (tp, fn),
        "specificity": (tn, fp),
        "f1": (2 * tp, fp + fn),
    }
    return result_series({k: float(ratio(a, a + b)) for k, (a, b) in right_and_wrong.items()})


def calibration(
    y: Any,
    probability: Any = None,
    bins: int = 10,
    *,
    weights: Weights = None,
    event: object = None,
) -> pd.DataFrame:
    """Mean `predicted` probability and `observed` share of events in groups of like size `n`.

    Args:
        y: The outcomes, or a fit; see `roc`.
        probability: The predicted probabilities or, after a fit, new data.
        bins: How many groups. Rows with the same probability stay together, so there may be fewer.
        weights: How many observations each row stands for.
        event: The label that `probability` is of.

    >>> import regnotes as rn
    >>> rn.calibration([0, 0, 1, 1], [0.1, 0.4, 0.3, 0.8], bins=2).round(2)
       predicted  observed  n
    0        0.2       0.5  2
    1        0.6       0.5  2
    """
    check_whole("bins", bins, 1, 10**9)
    outcomes = read_outcomes(y, probability, weights, event)
    count, tie = outcomes.events + outcomes.others, _distinct(outcomes.probability)[1]
    tied = np.bincount(tie, count)
    below = tied.cumsum() - tied
    group = np.unique(np.floor(below * bins / tied.sum() + 1e-9), return_inverse=True)[1][tie]
    size = np.bincount(group, count)
    predicted = np.bincount(group, outcomes.probability * count) / size
    observed = np.bincount(group, outcomes.events) / size
    return result_table(
        {"predicted": predicted, "observed": observed, "n": _whole_if_possible(size)}
    )


def log_loss(
    y: Any, probability: Any = None, *, weights: Weights = None, event: object = None
) -> float:
    """Minus the mean Bernoulli log-likelihood. Smaller is better; always saying ½ scores log 2.

    Args:
        y: The outcomes, or a fit; see `roc`.
        probability: The predicted probabilities or, after a fit, new data.
        weights: How many observations each row stands for.
        event: The label that `probability` is of.

    >>> import regnotes as rn
    >>> round(rn.log_loss([0, 1], [0.5, 0.5]), 4)
    0.6931
    """
    outcomes = read_outcomes(y, probability, weights, event)
    chance, events, others = outcomes.probability, outcomes.events, outcomes.others
    each = special.xlogy(events, chance) + special.xlog1py(others, -chance)
    return -float(each.sum() / (events + others).sum())


def _at_least(high: Array, low: Array | float) -> Any:
    """`high >= low`, or equal but for rounding."""
    odds, bound = special.logit(high), special.logit(low)
    return odds >= bound - ROUNDING * (1 + np.abs(bound).clip(max=1e3))


def _distinct(probability: Array) -> tuple[Array, Positions]:
    """The distinct probabilities in increasing order, and which of them each row has."""
    values, group = np.unique(probability, return_inverse=True)
    is_new = np.r_[True, ~_at_least(values[:-1], values[1:])]
    return values[is_new], (is_new.cumsum() - 1)[group]


def _cross(outcomes: Outcomes, threshold: float) -> Array:
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise RegnotesError(say("classification.threshold", value=threshold))
    alarm = _at_least(outcomes.probability, float(threshold))
    return np.array([[n[~alarm].sum(), n[alarm].sum()] for n in (outcomes.others, outcomes.events)])


def _whole_if_possible(counts: Any) -> Any:
    whole = counts.round()
    return whole.astype(np.int64) if np.allclose(counts, whole, 1e-12, 0) else counts
