"""Cross-validation: how well a model predicts rows that it was not fitted to."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from regnotes.analysis.resampling import (
    check_fit,
    for_estimates,
    is_counted,
    is_serial,
    quick_refits,
)
from regnotes.arrays import Array, Mask, Positions, weigh
from regnotes.design.build import rebuild_design
from regnotes.design.parts import columns_of, with_counts, with_rows
from regnotes.design.record import Design, note_event
from regnotes.errors import DependentColumnsError, RegnotesError, check_choice
from regnotes.formula.evaluate import Evaluator
from regnotes.inputs.columns import Factor
from regnotes.inputs.names import listing
from regnotes.messages import say
from regnotes.models.base import Model, Seed
from regnotes.models.fit import LinearPredictor
from regnotes.models.folds import (
    Folds,
    assign_folds,
    check_fold_count,
    deal_cases,
    is_labelled,
    mean_and_se,
)
from regnotes.models.glm_fit import GLMFit
from regnotes.models.linear import LinearFit
from regnotes.models.quantile import QuantileFit
from regnotes.solvers.fast.reweighted import batches
from regnotes.solvers.fast.threads import one_thread
from regnotes.tables import numbers
from regnotes.tables.layout import wrap
from regnotes.tables.results import Remark, labels


@dataclass(frozen=True, repr=False)
class CrossValidation:
    """What `cv` returns.

    Attributes:
        loss: The mean loss over the rows, with the fit's weights if it has any.
        se: Its standard error, from the spread of the folds' means. It is rough, since the folds
            share training rows.
        predictions: For each row used, the prediction of the fit that left out its fold.
        folds: The fold of each row used.
        measure: The name of the loss.

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> result = rn.cv(fit)
    >>> round(result.loss, 1), len(result.predictions), result.folds.nunique()
    (5.0, 928, 10)
    """

    loss: float
    se: float
    predictions: "pd.Series[float] | pd.DataFrame"
    folds: "pd.Series[Any]"
    measure: str
    _rows: int
    _remarks: tuple[Remark, ...]

    def __repr__(self) -> str:
        values = {"loss": numbers.number(self.loss), "se": numbers.number(self.se)}
        lines = [
            say("selection.cv", folds=self.folds.nunique(), rows=self._rows),
            say("selection.cv_loss", name=say(f"selection.loss_{self.measure}"), **values),
            *(say(key, **fields) for key, fields in self._remarks),
        ]
        return "\n".join(wrap(lines))


def cv(
    fit: Model, folds: Folds = 10, seed: Seed = 1, *, loss: str | None = None
) -> CrossValidation:
    """Estimate a model's error on new rows: leave out each fold, refit, and predict that fold.

    All that the model learns from data is learned again without the fold: knots and scaling, the
    terms that `step` chose, and a penalty or a number of components chosen by cross-validation.

    The cases of a frequency table are dealt into folds, not its cells, unless you label the folds.
    Such a table has whole weights and one category of the response in each row, and its fit has no
    clusters or robust errors. The result then lists a cell once for each of its folds.

    Args:
        fit: Any fitted model. If it has clusters, each stays whole within one fold.
        folds: How many random folds; `"loo"` to leave out one row (or cluster) at a time; or each
            row's fold, as labels or a column name. At most 10,000, except for `"loo"` on an `lm`.
        seed: The same whole number gives the same folds to every model of the same rows.
        loss: `"squared"`, the default, which for a probability is the Brier score; `"absolute"`;
            `"deviance"`, for counts and categories; `"error"`, the share classified wrongly; or,
            for `rq`, whose default it is, `"quantile"`.

    >>> import regnotes as rn
    >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
    >>> round(rn.cv(fit, "loo").loss, 2), round(fit.press / fit.nobs, 2)
    (13.9, 13.9)
    """
    check_fit(fit, "cv")
    design, rows, choices = fit.design, fit.nobs, _losses_for(fit)
    measure = choices[0] if loss is None else loss
    check_choice("loss", measure, choices)
    if is_serial(fit) and not is_labelled(folds):
        raise RegnotesError(say("selection.serial_cv"))
    if counted := is_counted(fit) and not is_labelled(folds):
        fit, fold, names = _split_cells(fit, folds, seed)
        design = fit.design
    else:
        fold, names = assign_folds(design, folds, seed)
    with one_thread(design.x):
        predicted = _out_of_fold(fit, fold, names)
    totals = np.bincount(fold, weigh(_losses(fit, measure, predicted), design.weights))
    mean, se = mean_and_se(totals.astype(float), np.bincount(fold, design.weights).astype(float))
    facts = {
        "selection.cv_counted": counted,
        "selection.cv_weighted": design.weights is not None and not counted,
        "selection.cv_clusters": design.cluster is not None,
        "selection.cv_search": hasattr(fit, "_search"),
    }
    return CrossValidation(
        float(mean),
        float(se),
        design.rows.frame(predicted, labels(design.categories))
        if design.categories
        else note_event(design, design.rows.series(predicted)),
        design.rows.series(names.to_numpy()[fold]),
        measure,
        rows,
        tuple((key, {}) for key, holds in facts.items() if holds),
    )


def _split_cells(fit: Model, folds: Folds, seed: Seed) -> tuple[Model, Positions, "pd.Index[Any]"]:
    """The same fit with a row for each cell in each fold; and those folds, with their names."""
    cell, sizes, fold, names = deal_cases(fit.design, folds, seed)

    def in_pieces(whole: Design) -> Design:
        pieces = with_counts(whole, cell, sizes)
        if whole.source is None:
            return pieces
        table = whole.source.table.take(pieces.positions)  # for a fold that reads the data anew
        source = replace(whole.source, table=table, weights=pieces.weights)
        return replace(pieces, source=source, used=None, n_dropped=0, n_zero_weight=0)

    split = fit._fit_to(in_pieces(fit.design))
    if hasattr(fit, "_search"):
        search, widest = fit._search
        vars(split)["_search"] = search, in_pieces(widest)
    return split, fold, names


def _losses_for(fit: Model) -> tuple[str, ...]:
    if fit.design.categories:
        return "squared", "deviance", "error"
    if fit.design.levels or fit.design.kind in ("binary", "share"):
        return "squared", "absolute", "deviance", "error"
    if isinstance(fit, GLMFit):
        return "squared", "absolute", "deviance"
    return ("quantile",) * (1 if isinstance(fit, QuantileFit) else 0) + ("squared", "absolute")


def _losses(fit: Model, measure: str, predicted: Array) -> Array:
    """The loss of each row. A count's deviance is Poisson's, so that families can be compared."""
    y = fit.design.y
    if fit.design.categories:
        observed = np.eye(predicted.shape[1])[y.astype(np.intp)]
    elif measure in ("deviance", "error") and "error" in _losses_for(fit):
        observed, predicted = (np.column_stack([1 - each, each]) for each in (y, predicted))
    else:
        observed, predicted = y[:, None], predicted[:, None]
    miss = observed - predicted
    if measure == "error":
        return np.asarray(1 - observed[np.arange(len(y)), predicted.argmax(axis=1)])
    if measure == "deviance":
        return np.asarray(2 * special.kl_div(observed, predicted).sum(axis=1))
    if measure == "quantile" and isinstance(fit, QuantileFit):
        return np.maximum(fit.tau * miss, (fit.tau - 1) * miss)[:, 0]
    return np.asarray((miss**2 if measure == "squared" else np.abs(miss)).sum(axis=1))


def _out_of_fold(fit: Model, fold: Positions, names: "pd.Index[Any]") -> Array:
    design, n = fit.design, len(fold)
    relearn = hasattr(fit, "_search") or _learns(fit)
    predicted = np.full((n, len(design.categories)) if design.categories else n, np.nan)
    if not relearn and isinstance(fit, LinearFit) and len(names) == n:
        free = fit._leverage()[1]
        predicted = design.y - fit._residuals / np.where(free > 1e-6, free, np.nan)
    else:
        check_fold_count(len(names))
        refit = None if relearn else quick_refits(fit, len(names))
        if refit and isinstance(fit, LinearPredictor):
            gamma = np.vstack([
                refit(np.where(fold == np.array(run)[:, None], 0.0, 1.0))
                for run in batches(len(names), *design.x.shape)
            ])  # fmt: skip
            eta = sum(z * each[fold] for z, each in zip(fit._basis.z.T, gamma.T, strict=True))
            predicted = fit._mean(eta + (np.zeros(n) if design.offset is None else design.offset))
    plain = for_estimates(fit)
    for k in np.unique(fold[np.isnan(predicted.reshape(n, -1)[:, 0])]):
        try:
            predicted[fold == k] = _predict_fold(plain, fold == k, relearn)
        except RegnotesError as error:
            problem = say("selection.fold_failed", fold=names[k], cause=error)
            raise type(error)(problem) from None
    return predicted


def _learns(fit: Model) -> bool:
    """Whether the predictions depend on something that the formula learned from the rows."""
    design = fit.design
    if design.source is None or design.encoding is None or not design.encoding.memory.learned:
        return False
    terms, evaluator = design.source.terms, Evaluator(design.source.table)
    # Beside an intercept, poly(x, 3) spans the same columns whichever rows it has seen.
    spanned = design.intercept and fit.model in ("lm", "glm")
    for term in (*terms.terms, terms.offsets):
        for node in term:
            plain = all(arg.kind in ("name", "constant") for arg in node.args)
            if not (spanned and len(term) == 1 and node.calls("poly") and plain):
                evaluator.variable(node)
    return bool(evaluator.memory.learned)


def _predict_fold(fit: Model, held_out: Mask, relearn: bool) -> Array:
    search, design = getattr(fit, "_search", (None, fit.design))
    train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    if design.categories and (absent := set(design.y[test]) - set(design.y[train])):
        levels = listing([design.categories[int(code)] for code in sorted(absent)])
        raise RegnotesError(say("selection.lone_level", name=design.response, levels=levels))
    if design.source is None or (isinstance(fit, LinearPredictor) and not relearn):
        part = with_rows(design, train)
        try:
            refit = search.run(part) if search else fit._fit_to(part)
            return _predict_rows(refit, design, test)
        except DependentColumnsError:
            if design.source is None:  # with a formula, the way below can name the level
                raise
    _check_levels(design, held_out)
    part = rebuild_design(design, None, design.positions[train])
    part = replace(part, y=design.y[train])  # every fold predicts the same response
    if fit.model == "gls":  # the fold leaves a gap in time
        part = replace(part, used=design.positions[train])
    refit = search.run(part) if search else fit._fit_to(part)
    return np.asarray(refit.predict(design.source.table.take(design.positions[test])))


def _predict_rows(refit: Model, design: Design, rows: Positions) -> Array:
    """Predict rows of the design's own matrix."""
    x = design.x[rows][:, columns_of(design, refit.design.terms)]
    if isinstance(refit, LinearPredictor):
        eta = refit._basis.to_z(x) @ refit._gamma
        return refit._mean(eta if design.offset is None else eta + design.offset[rows])
    first = 1 if design.intercept else 0
    each: dict[str, tuple[int, ...]] = {
        name: (j,) for j, name in enumerate(design.names) if j >= first
    }
    refit.design = replace(refit.design, encoding=None, terms=each)
    return np.asarray(refit.predict(x[:, first:]))


def _check_levels(design: Design, held_out: Mask) -> None:
    assert design.source is not None
    assert design.encoding is not None
    evaluator = Evaluator(design.source.table)
    for node, levels in zip(design.encoding.variables, design.encoding.levels, strict=True):
        if levels and isinstance(column := evaluator.variable(node), Factor):
            codes = column.codes[design.positions]
            if len(absent := np.setdiff1d(codes[held_out], codes[~held_out])):
                lone = listing([column.levels[code] for code in absent])
                raise RegnotesError(say("selection.lone_level", name=node.text, levels=lone))
