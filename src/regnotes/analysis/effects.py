"""Average marginal effects, with standard errors by the delta method."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from regnotes.analysis.averages import (
    LevelAverages,
    MeanAverages,
    MultinomialAverages,
    OrdinalAverages,
)
from regnotes.arrays import Array
from regnotes.design.predictors import Predictors, Slope
from regnotes.design.record import encode, has_named_event
from regnotes.errors import RegnotesError, check_fraction
from regnotes.inputs.names import level_name
from regnotes.inputs.table import Table
from regnotes.messages import say
from regnotes.models.base import Model
from regnotes.models.fit import LinearPredictor
from regnotes.models.inference import Inference, critical_value, ratio, two_sided_pvalues
from regnotes.models.multinom import MultinomialFit
from regnotes.models.polr import OrdinalFit
from regnotes.solvers.fast.threads import one_thread
from regnotes.tables.results import labels, result_table

_COLUMNS = ("estimate", "se", "lower", "upper", "pvalue")


def effects(
    fit: Model, level: float = 0.95, *, at: Mapping[str, object] | None = None
) -> pd.DataFrame:
    """Average marginal effects: how much the prediction moves with each variable, on average.

    The prediction is the mean response: for a logistic regression, the probability. A number's
    effect is the slope in it, through every term and offset that it enters. A category's is the
    change as every row goes from the first level to another, named like its coefficient. Both are
    averaged over the rows of the fit, with its weights. The columns are `estimate`, `se`, `lower`,
    `upper` and `pvalue`, by the delta method from the standard errors chosen at the fit. A fit that
    has none, such as a lasso, gives only `estimate`.

    `factor(k)`, `cut(age, …)` and `I(x > 5)` are categories, so their jumps have rows of their own
    and are no part of a slope. A column of 0s and 1s is a number unless it is put in `factor()`.

    Args:
        fit: Any fit. After `multinom` or `polr`, the rows are named "level:variable", and print
            under a heading for each level.
        level: The confidence level.
        at: Values to give every row first, as in `{"age": 40}`.

    >>> import regnotes as rn
    >>> fit = rn.glm("low ~ lwt + factor(smoke)", rn.data.load("birthwt"), family="binomial")
    >>> rn.effects(fit)[["estimate", "se"]].round(4)
                    estimate      se
    lwt              -0.0027  0.0012
    factor(smoke)1    0.1431  0.0693
    """
    averages_at = _averages_for(fit)
    check_fraction("level", level)
    design, predictors = fit.design, Predictors(fit.design)
    fixed = predictors.fix(at)
    x, offset, _ = encode(design, Table.of(predictors.columns) if fixed else None)
    with one_thread(x), np.errstate(invalid="ignore"):
        averages = averages_at(x, offset)
        found = [*_each_effect(averages, predictors)]
    if not found:
        raise RegnotesError(say("effects.no_variables"))
    names = labels(tuple(prefix + name for prefix in averages.prefixes for name, _ in found))
    values = np.concatenate([average for _, average in found], axis=1).reshape(len(names), -1)
    estimate, remarks = values[:, 0], [*fit._remarks]
    if fixed:
        remarks.insert(0, ("effects.fixed", {"values": describe_values(fixed)}))
    if np.isnan(estimate).any():
        remarks.append(("effects.blank", {}))
    if has_named_event(design):
        names = names.rename(f"{design.response} = {design.event}")
    if not isinstance(fit, Inference):
        return result_table({"estimate": estimate}, names, remarks=remarks)
    se, df = fit._se_of(values[:, 1:]), fit._df_test
    reach, pvalue = critical_value(level, df) * se, two_sided_pvalues(ratio(estimate, se), df)
    table = np.array([estimate, se, estimate - reach, estimate + reach, pvalue]).T
    if fit._errors.robust:
        remarks.insert(0, fit._errors.remark(design))
    groups = {
        f"{outcome}:{name}": (f"P({design.response} = {outcome})", name)
        for outcome in design.categories
        for name, _ in found
    }
    frame = pd.DataFrame(table, names, labels(_COLUMNS))
    return result_table(frame, remarks=remarks, groups=groups)


def describe_values(values: Mapping[str, object]) -> str:
    """Settings of variables, as "age = 40, sex = male"."""
    return ", ".join(f"{name} = {level_name(value)}" for name, value in values.items())


def _averages_for(fit: Model) -> Callable[[Array, Array | None], MeanAverages | LevelAverages]:
    """How to average this fit's predictions. Anything but a fit is refused."""
    if isinstance(fit, MultinomialFit):
        return partial(MultinomialAverages, fit)
    if isinstance(fit, OrdinalFit):
        return partial(OrdinalAverages, fit)
    if isinstance(fit, LinearPredictor):
        return partial(MeanAverages, fit)
    raise RegnotesError(say("effects.needs_fit", kind=type(fit).__name__))


def _each_effect(
    averages: MeanAverages | LevelAverages, predictors: Predictors
) -> Iterator[tuple[str, Array]]:
    for variable in predictors.variables():
        if isinstance(variable, Slope):
            yield variable.name, averages.slope(variable.derivative)
        else:
            first, *others = averages.predictions(variable.parts)
            for level, average in zip(variable.levels[1:], others, strict=True):
                yield variable.name + level, average - first
