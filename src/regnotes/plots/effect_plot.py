"""Predictions along one variable, with the others held still."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit, logit

from regnotes.analysis.averages import level_probabilities
from regnotes.analysis.effects import describe_values
from regnotes.arrays import Array, Mask
from regnotes.design.predictors import Predictors
from regnotes.design.record import Design, encode
from regnotes.errors import RegnotesError, check_fraction
from regnotes.inputs.columns import Column, as_factor, as_numbers, from_labels, take
from regnotes.inputs.names import level_name
from regnotes.inputs.table import Table
from regnotes.language import in_language
from regnotes.messages import say
from regnotes.models.base import Model
from regnotes.models.categorical import CategoricalFit
from regnotes.models.fit import Fit
from regnotes.models.inference import critical_value
from regnotes.plots.axes import axes_for, label, verbatim
from regnotes.tables.layout import width

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

POINTS = 101
MOST_CURVES = 12
FEW_VALUES = 5
NOTE_WIDTH = 44
_LINES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))


def effect(
    fit: Model,
    x: str,
    by: str | None = None,
    ax: Axes | None = None,
    lang: str | None = None,
    *,
    at: Mapping[str, object] | None = None,
    level: float = 0.95,
) -> Axes:
    """The prediction against one variable, with the confidence band that `predict` gives.

    Other numbers are held at their means; categories, and numbers with two values, at their most
    common value. Both use the fit's weights, and the plot lists them. Each curve covers only the
    values of `x` that its own group has. A category as `x` gives points with bars.

    Args:
        fit: Any fit. `multinom` and `polr` give a curve for each level of the response.
        x: The column of the data to put on the horizontal axis.
        by: A column with a curve for each of its values; for a number with more than five, for its
            10th, 50th and 90th percentiles.
        ax: The Axes to draw on; by default those of a new figure.
        lang: "en" or "ko". By default, the language that `set_language` chose.
        at: Other values to hold variables at, as in `{"age": 40}`.
        level: The confidence level.

    >>> import regnotes as rn
    >>> fit = rn.lm("body_mass ~ flipper_length * species + sex", rn.data.load("penguins"))
    >>> ax = rn.plots.effect(fit, "flipper_length", by="species")
    """
    with in_language(lang):
        if not isinstance(fit, Model):
            raise RegnotesError(say("effects.needs_fit", kind=type(fit).__name__))
        check_fraction("level", level)
        predictors = Predictors(fit.design)
        x, by = predictors.find(x), None if by is None else predictors.find(by)
        fixed = predictors.fix(at)
        for name in x, by:
            if name in fixed or x == by:
                raise RegnotesError(say("effects.twice", name=name))
        others = (name for name in predictors.columns if name not in (x, by))
        held = {name: fixed.get(name, _typical(predictors, name)) for name in others}
        curves, groups = [], []
        for value, rows in _groups(predictors, by):
            places, column = _grid(predictors, x, rows)
            values = held if by is None else held | {by: value}
            table = {name: predictors.constant(name, v, len(places)) for name, v in values.items()}
            groups += [] if by is None else [level_name(_rounded(value))]
            curves += [(places, y) for y in _predict(fit, Table.of(table | {x: column}), level)]
        if len(curves) > MOST_CURVES:
            raise RegnotesError(say("effects.many_curves", count=len(curves), limit=MOST_CURVES))
        ax = axes_for(ax)
        levels = predictors.levels(x) if predictors.is_category(x) else []
        lines = _draw(ax, curves, levels, len(fit.design.categories))
        if fit.design.categories:
            _legend_of_levels(ax, lines, fit.design, [f"{by} = {group}" for group in groups])
        elif len(groups) > 1:
            ax.legend(lines, [*map(verbatim, groups)], title=verbatim(by))
        notes = [say("effects.band", level=100 * level)] if len(curves[0][1]) > 1 else []
        notes += _held_lines(held)
        ax.set_title(verbatim("\n".join(notes)), loc="left", size="medium", weight="normal")
        return label(ax, verbatim(x), verbatim(_response_label(fit)))


def _typical(predictors: Predictors, name: str) -> object:
    column, weights = predictors.columns[name], predictors.design.weights
    if not predictors.is_category(name):
        values = as_numbers(column, name)
        known = ~np.isnan(values)
        if len(np.unique(values[known])) > 2:
            return np.average(values[known], weights=None if weights is None else weights[known])
    factor = as_factor(column, name)
    level = factor.levels[int(np.bincount(factor.codes + 1, weights)[1:].argmax())]
    return level if predictors.is_category(name) else float(level)


def _held_lines(held: dict[str, object]) -> list[str]:
    """The values, in lines that break only between variables."""
    lines: list[str] = []
    for name, value in held.items():
        setting = describe_values({name: _rounded(value)})
        if not lines:
            lines.append(say("effects.held", values=setting))
        elif width(f"{lines[-1]}, {setting}") <= NOTE_WIDTH:
            lines[-1] += f", {setting}"
        else:
            lines[-1:] = [f"{lines[-1]},", setting]
    return lines


def _rounded(value: object) -> object:
    """Four digits, or all those before the point."""
    if not isinstance(value, float):
        return value
    return float(round(value) if abs(value) >= 1000 else f"{value:.4g}")


def _groups(predictors: Predictors, by: str | None) -> Iterator[tuple[object, Mask]]:
    """The value of `by` for each curve, and the rows that it describes."""
    everyone = np.ones(len(predictors.design.y), bool)
    if by is None:
        yield None, everyone
    elif predictors.is_category(by):
        factor = as_factor(predictors.columns[by], by)
        yield from ((k, factor.codes == factor.levels.index(k)) for k in factor.present())
    else:
        values = as_numbers(predictors.columns[by], by)
        known = values[~np.isnan(values)]
        if len(distinct := np.unique(known)) <= FEW_VALUES:
            yield from ((value, values == value) for value in distinct)
        else:
            percentiles = np.quantile(known, [0.1, 0.5, 0.9], method="nearest")
            yield from ((value, everyone) for value in np.unique(percentiles))


def _grid(predictors: Predictors, x: str, rows: Mask) -> tuple[Array, Column]:
    """Places on the horizontal axis, and the values of `x` there."""
    column = take(predictors.columns[x], np.flatnonzero(rows))
    if predictors.is_category(x):
        factor = as_factor(column, x)
        codes = from_labels(factor.codes, factor.levels, predictors.levels(x), factor.order).codes
        places, first = np.unique(codes, return_index=True)
        return places[places >= 0].astype(float), take(column, first[places >= 0])
    values = as_numbers(column, x)
    grid = np.linspace(np.nanmin(values), np.nanmax(values), POINTS)
    return grid, grid


def _predict(fit: Model, table: Table, level: float) -> Array:
    """For each thing predicted, its values, then their lower and upper limits if there are any."""
    if isinstance(fit, CategoricalFit):  # limits are found for the log-odds, as a glm's are
        x, offset, _ = encode(fit.design, table)
        found = level_probabilities(fit, x, offset, lambda p: logit(p.clip(1e-300, 1 - 1e-16)))
        reach = critical_value(level, np.inf) * np.linalg.norm(found[..., 1:], axis=-1)
        return np.asarray(expit(found[:, None, :, 0] + reach[:, None] * [[0], [-1], [1]]))
    if isinstance(fit, Fit):
        return np.asarray(fit.predict(table, interval="confidence", level=level)).T[None]
    return np.asarray(fit.predict(table))[None, None]


def _draw(
    ax: Axes, curves: list[tuple[Array, Array]], levels: list[str], outcomes: int
) -> list[Line2D]:
    handles: list[Line2D] = []
    alpha = min(0.18, 0.55 / len(curves))  # many bands would darken into one
    for k, (places, (y, *limits)) in enumerate(curves):
        hue, style = (k % outcomes, k // outcomes) if 1 < outcomes < len(curves) else (k, k)
        colour = f"C{hue}"
        if levels:
            places = places + (k - (len(curves) - 1) / 2) * min(0.15, 0.7 / len(curves))
            handles += ax.plot(places, y, "os^Dv"[style % 5], color=colour)
            if limits:
                ax.vlines(places, limits[0], limits[1], colour)
        else:
            handles += ax.plot(places, y, color=colour, linestyle=_LINES[style % 5])
            if limits:
                ax.fill_between(
                    places, limits[0], limits[1], color=colour, alpha=alpha, linewidth=0
                )
    if levels:
        crowded = len(levels) * max(map(len, levels)) > 40
        tilt: dict[str, Any] = {"rotation": 45, "ha": "right"} if crowded else {}
        ax.set_xticks(range(len(levels)), [*map(verbatim, levels)], **tilt)
        ax.set_xlim(-0.5, len(levels) - 0.5)
    return handles


def _legend_of_levels(ax: Axes, lines: list[Line2D], design: Design, groups: list[str]) -> None:
    """Each level's colour, then each group's style in grey.

    These curves leave no corner free, so it goes beside them if the figure can make room.
    """
    count = len(design.categories)
    handles, names = lines[:count], [*design.categories]
    if groups:
        styles = [copy(line) for line in lines[::count]]
        for line in styles:
            line.set_color("C7")
        handles, names = handles + styles, names + groups
    beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    place = beside if ax.figure.figure.get_layout_engine() else {}
    ax.legend(
        handles, [*map(verbatim, names)], title=verbatim(design.response), alignment="left", **place
    )


def _response_label(fit: Model) -> str:
    design = fit.design
    if design.categories:
        return say("plot.predicted")
    if design.event is None:
        return say("effects.predicted", name=design.response)
    return f"P({design.event})" if design.grouped else f"P({design.response} = {design.event})"
