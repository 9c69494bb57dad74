"""Several fits side by side, as a paper reports them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from regnotes.analysis.term_labels import baselines, coefficient_labels
from regnotes.errors import RegnotesError, check_choice, check_fraction, check_whole
from regnotes.inputs.names import level_name, suggestion
from regnotes.language import in_language
from regnotes.messages import language, say
from regnotes.models.base import Model, describe_coding
from regnotes.models.inference import Inference
from regnotes.tables.comparison import Cell, Comparison

STARS = (0.05, 0.01, 0.001)
_PSEUDO = ("mcfadden", "cox_snell", "nagelkerke")
_USUAL = ("nobs", "r2", "adj_r2", "mcfadden", "dispersion", "theta", "rho",
          "penalty", "components", "aic")  # fmt: skip
_MEASURES = (*_USUAL, *_PSEUDO[1:], "sigma", "f_statistic", "deviance", "loglik", "bic")
_RATIOS = {"logit": "odds_ratio", "log": "rate_ratio"}


def compare(
    models: Mapping[str, Model] | Sequence[Model],
    *,
    show: str | None = None,
    level: float = 0.95,
    exponentiate: bool = False,
    stars: bool = True,
    digits: int | None = None,
    rename: Mapping[str, str] | None = None,
    order: Sequence[str] = (),
    omit: Sequence[str] = (),
    measures: Sequence[str] = _USUAL,
    title: str = "",
    lang: str | None = None,
) -> Comparison:
    """A table with a column for each fit. It prints, and goes to HTML, Markdown, LaTeX and Word.

    Standard errors, p-values and intervals are each fit's own. The notes name each model, its
    event, its baselines and its standard errors. A level's row is labelled as in "sex: male".

    Args:
        models: Fits by their headings, or a list of fits to be numbered.
        show: What goes under an estimate: `"se"` or `"interval"`. By default ratios have intervals.
        level: The confidence level.
        exponentiate: Whether to give odds ratios for a logit link and rate ratios for a log link.
            Other models keep their coefficients. A ratio's error is by the delta method.
        stars: Whether to mark p-values below 0.05, 0.01 and 0.001.
        digits: Decimals of the estimates. By default three, or more for very small numbers.
        rename: Labels for coefficients, by their names in `coef`.
        order: Coefficients or terms to put first.
        omit: Coefficients or terms to leave out, such as a large factor. A note lists them.
        measures: The rows below the estimates, for the fits that have them. Besides those of the
            default: "cox_snell", "nagelkerke", "sigma", "f_statistic", "deviance", "loglik", "bic".
        title: The table's caption.
        lang: "en" or "ko". By default, the language that `set_language` chose.

    >>> import regnotes as rn
    >>> small = rn.lm("stack_loss ~ air_flow", rn.data.load("stackloss"))
    >>> rn.compare({"A": small, "B": small.update("~ . + water_temp")}, measures=["r2"])
    ---------------------------------
                      A          B
    ---------------------------------
    (Intercept) −44.132*** −50.359***
                 (6.106)    (5.138)
    air_flow      1.020***   0.671***
                 (0.100)    (0.127)
    water_temp               1.295**
                            (0.367)
    ---------------------------------
    R²            0.846      0.909
    ---------------------------------
    Linear regression of stack_loss
    Standard errors: classical
    Standard errors in parentheses
    * p < 0.05, ** p < 0.01, *** p < 0.001
    """
    with in_language(lang):
        fits = _named(models)
        check_choice("show", show, (None, "se", "interval"))
        check_fraction("level", level)
        if digits is not None:
            check_whole("digits", digits, 0, 15)
        for measure in (measures := _listed(measures)):
            check_choice("measures", measure, _MEASURES)
        if not isinstance(rename, Mapping | None):
            raise RegnotesError(say("compare.rename"))
        ratios = [_ratio_of(fit) if exponentiate else None for fit in fits.values()]
        if exponentiate and not any(ratios):
            raise RegnotesError(say("compare.no_ratios"))
        show = show or ("interval" if exponentiate else "se")
        columns = [
            _estimates(fit, ratio, level if show == "interval" else None, stars, digits)
            for fit, ratio in zip(fits.values(), ratios, strict=True)
        ]
        names = _row_names(fits.values(), order, omit)
        known = {name for fit in fits.values() for name in fit.coef.index}
        labels = {k: v for fit in fits.values() for k, v in coefficient_labels(fit.design).items()}
        labels |= {_known(name, known): level_name(new) for name, new in (rename or {}).items()}
        body = []
        for name in names:
            top, under = zip(*(each.get(name, (Cell(""),) * 2) for each in columns), strict=True)
            body += [(Cell(labels.get(name, name)), *top), (Cell(""), *under)]
        foot = [
            (Cell(say(f"compare.measure_{name}")), *(_measure(fit, name) for fit in fits.values()))
            for name in measures
        ]
        notes = _notes(fits, ratios, [*map(level_name, _listed(omit))])
        if any(isinstance(fit, Inference) for fit in fits.values()):
            notes.append(say(f"compare.shows_{show}", level=100 * level))
            if stars:
                notes.append(", ".join(f"{'*' * k} p < {p}" for k, p in enumerate(STARS, 1)))
        return Comparison(
            level_name(title), ("", *fits), _filled(body), _filled(foot), tuple(notes), language()
        )


def _named(models: Any) -> dict[str, Model]:
    if isinstance(models, Model):
        models = [models]
    if isinstance(models, list | tuple):
        models = {f"({k})": fit for k, fit in enumerate(models, 1)}
    fits = models.values() if isinstance(models, Mapping) else ()
    if not fits or not all(isinstance(fit, Model) for fit in fits):
        raise RegnotesError(say("compare.needs_fits"))
    return {level_name(name): fit for name, fit in models.items()}


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _filled(rows: Iterable[tuple[Cell, ...]]) -> tuple[tuple[Cell, ...], ...]:
    return tuple(row for row in rows if any(cell.text for cell in row[1:]))


def _known(name: str, known: Iterable[str]) -> str:
    if (name := level_name(name).replace("`", "")) not in (known := sorted(known)):
        raise RegnotesError(f"{say('compare.no_row', name=name)} {suggestion(name, known)}")
    return name


def _coefficients(fit: Model) -> dict[str, list[str]]:
    """What each name stands for: a coefficient for itself, and a term for all of its own."""
    design, own = fit.design, list(fit.coef.index)
    prefixes, present = ["", *(f"{level}:" for level in design.categories)], set(own)
    terms = {"(Intercept)": (0,)} | design.terms if design.intercept else design.terms
    return {name: [name] for name in own} | {
        term: [name for p in prefixes for j in columns if (name := p + design.names[j]) in present]
        for term, columns in terms.items()
    }


def _row_names(fits: Iterable[Model], order: Sequence[str], omit: Sequence[str]) -> list[str]:
    meanings = [*map(_coefficients, fits := list(fits))]

    def expand(names: Sequence[str]) -> list[str]:
        keys = [_known(name, set().union(*meanings)) for name in _listed(names)]
        return [name for key in keys for each in meanings for name in each.get(key, [])]

    names, hidden = [name for fit in fits for name in fit.coef.index], set(expand(omit))
    return [name for name in dict.fromkeys([*expand(order), *names]) if name not in hidden]


def _ratio_of(fit: Model) -> str | None:
    """What exp(coefficient) is for this fit, if anything."""
    return _RATIOS.get(getattr(fit, "link", "logit" if hasattr(fit, "odds_ratios") else ""))


def _estimates(
    fit: Model, ratio: str | None, level: float | None, stars: bool, digits: int | None
) -> dict[str, tuple[Cell, Cell]]:
    """Each coefficient's two cells. With no `level`, the second is its standard error."""
    table = pd.DataFrame({"estimate": fit.coef}).reindex(
        columns=["estimate", "se", "pvalue", "lower", "upper"]
    )
    if isinstance(fit, Inference):
        table["se"] = fit.se
        if stars:
            table["pvalue"] = fit.pvalues
        if level:
            table[["lower", "upper"]] = fit.confint(level).to_numpy()
    if ratio:
        table = table.iloc[: getattr(fit, "_log_odds_ratios", None)].copy()  # cut points are none
        with np.errstate(over="ignore"):
            table[["estimate", "lower", "upper"]] = np.exp(table[["estimate", "lower", "upper"]])
        table["se"] *= table["estimate"]
    cells = {}
    for name, (estimate, se, p, lower, upper) in zip(table.index, table.to_numpy(), strict=True):
        decimals = _decimals(estimate, se) if digits is None else digits
        under = f"({_fixed(se, decimals)})"
        if level:
            under = f"[{_fixed(lower, decimals)}, {_fixed(upper, decimals)}]"
        marks = "".join("*" for limit in STARS if p < limit)
        cells[name] = Cell(_fixed(estimate, decimals), marks), Cell("" if np.isnan(se) else under)
    return cells


def _decimals(estimate: float, se: float = math.nan) -> int:
    """Enough for one digit of the standard error, and two of whichever number is larger."""
    sizes = (se, np.fmax(abs(estimate), se) / 10)
    return max([3, *(-math.floor(math.log10(size)) for size in sizes if 1e-12 < size < math.inf)])


def _fixed(value: float, decimals: int) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return format(value, f"z.{decimals}f" if abs(value) < 1e12 else ".3e").replace("-", "−")


def _measure(fit: Any, name: str) -> Cell:
    try:
        value = fit.pseudo_r2[name] if name in _PSEUDO else getattr(fit, name)
    except (AttributeError, RegnotesError):  # such as the AIC of a quasi-likelihood
        return Cell("")
    if name in ("nobs", "components"):
        return Cell(f"{value:,}")
    if math.isnan(value) or (name == "dispersion" and value == 1):
        return Cell("")
    if name in ("deviance", "loglik", "aic", "bic"):
        return Cell(_fixed(value, 1))
    return Cell(_fixed(value, 3 if name in (*_PSEUDO, "r2", "adj_r2") else _decimals(value)))


def _notes(fits: dict[str, Model], ratios: list[str | None], omitted: list[str]) -> list[str]:
    """Each note once, after the names of the fits that it is true of unless that is all of them."""
    by_fit = [_about(fit, ratio, omitted) for fit, ratio in zip(fits.values(), ratios, strict=True)]
    notes, short = [], [re.sub(r"^\((\d+)\)$", r"\1", name) for name in fits]  # "(1)" is "[1]"
    for kind in zip(*by_fit, strict=True):
        for note in dict.fromkeys(note for own in kind for note in own):
            names = [name for name, own in zip(short, kind, strict=True) if note in own]
            shared = len(names) == len(fits)
            notes.append(note if shared else say("compare.only", names=", ".join(names), note=note))
    first, *others = (fit.design.index for fit in fits.values())
    if not all(len(rows) == len(first) and rows.isin(first).all() for rows in others):
        notes.append(say("compare.other_rows"))
    return notes


def _about(fit: Model, ratio: str | None, omitted: list[str]) -> list[list[str]]:
    """The notes on one fit, by kind."""
    design, own = fit.design, _coefficients(fit)
    hidden = ", ".join(name for name in omitted if name.replace("`", "") in own)
    against = baselines(design, {name.replace("`", "") for name in omitted})
    weights = None if design.grouped else design.weights
    return [
        [say("compare.model", title=fit._title(), response=design.response)],
        describe_coding(design),
        [say("compare.levels", levels=", ".join(design.categories))] if design.categories else [],
        [say("compare.baselines", levels=", ".join(against))] if against else [],
        [] if weights is None else [say("compare.weights", total=weights.sum())],
        [say(f"compare.{ratio}")] if ratio else [],
        [say("compare.omitted", names=hidden)] if hidden else [],
        [say(key, **fields) for key, fields in fit._remarks],
        [fit._errors.describe(design) if isinstance(fit, Inference) else say("compare.no_errors")],
    ]
