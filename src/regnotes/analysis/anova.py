"""Tests that compare nested models: F, likelihood-ratio and, with robust errors, Wald tests."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regnotes.analysis.nesting import check_comparable, embed, restrictions_between
from regnotes.analysis.reference import linear, referred, remarks_on, wald_remarks, with_errors
from regnotes.arrays import Array
from regnotes.errors import RegnotesError, check_choice
from regnotes.messages import say
from regnotes.models.inference import Inference, ratio
from regnotes.models.linear import LinearFit
from regnotes.models.submodel import Submodel, TermModels
from regnotes.tables.results import Remark, result_table

Table: TypeAlias = dict[str, ArrayLike]


def anova_table(fit: LinearFit) -> pd.DataFrame:
    """Split the variation in y into `regression` and `residual`, and test all the slopes at once.

    The `total` is about the mean or, in a model with no intercept, about zero.

    Args:
        fit: A fit from `lm`. With robust standard errors, the F statistic is Wald's.

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> rn.anova_table(fit).round(1)
                 df  sum_sq  mean_sq  statistic  pvalue
    regression    1  1236.9   1236.9      246.8     0.0
    residual    926  4640.3      5.0        NaN     NaN
    total       927  5877.2      NaN        NaN     NaN
    """
    fit = linear(fit, "anova_table")
    df, sums = np.array([fit.df_model, fit.df_resid]), np.array([fit._explained, fit.rss])
    table = {
        "df": [*df, df.sum()],
        "sum_sq": [*sums, sums.sum()],
        "mean_sq": [*ratio(sums, df), np.nan],
        "statistic": [fit.f_statistic, np.nan, np.nan],
        "pvalue": [fit.f_pvalue, np.nan, np.nan],
    }
    wald = fit._errors.robust and fit.df_model
    remarks = wald_remarks(fit, "F", fit.f_statistic) if wald else remarks_on(fit)
    if not fit.design.intercept:
        remarks.append(("anova.about_zero", {}))
    rows = ["regression", "residual", "total"]
    return result_table(table, rows, rows, remarks)


def anova(*fits: Inference, test: str | None = None, type: int = 1) -> pd.DataFrame:
    """Test each fit against the one before it, or each term of one fit.

    Each row has the coefficients added (`df`), the fall in the sum of squares (`sum_sq`) or in the
    deviance (`deviance`), the `statistic` and its `pvalue`. With robust standard errors every test
    is Wald's, and has no such fall. Two negative binomial fits each have their own θ; the terms of
    one fit are tested with its θ held fixed, as in R. Fits from `gls`, `multinom` and `polr` get
    likelihood-ratio tests.

    Args:
        *fits: One fit, or several that are nested and use the same rows.
        test: `"F"`, the default for `lm` and the quasi families, or `"Chisq"`.
        type: For one fit. 1 adds the terms in the order written. 2 tests each term after all the
            others, except the interactions that contain it, as R's `car::Anova` does.

    >>> import regnotes as rn
    >>> data = rn.data.load("challenger")
    >>> null = rn.glm("failure ~ 1", data, family="binomial")
    >>> full = rn.glm("failure ~ temperature", data, family="binomial")
    >>> rn.anova(null, full, test="Chisq").round(3)
       df_resid  resid_deviance   df  deviance  statistic  pvalue
    1        22          28.267  NaN       NaN        NaN     NaN
    2        21          20.315  1.0     7.952      7.952   0.005
    >>> fit = rn.lm("breaks ~ wool * tension", rn.data.load("warpbreaks"))
    >>> rn.anova(fit, type=2).round(2)
                  df   sum_sq  mean_sq  statistic  pvalue
    wool           1   450.67   450.67       3.77    0.06
    tension        2  2034.26  1017.13       8.50    0.00
    wool:tension   2  1002.78   501.39       4.19    0.02
    Residuals     48  5745.11   119.69        NaN     NaN
    """
    test = _checked_test(fits, test, "anova")
    if type not in (1, 2):
        raise RegnotesError(say("anova.type", value=type))
    if len(fits) == 1:
        return _sequential(fits[0], test) if type == 1 else _type_two(fits[0], test)
    if type == 2:
        raise RegnotesError(say("anova.type_of_several"))
    return _chain(fits, test)


def drop1(fit: Inference, test: str | None = None) -> pd.DataFrame:
    """Test each term by removing it alone, so that the order of the terms does not matter.

    A term inside an interaction is not offered for removal. `aic` is that of the smaller model,
    where there is a likelihood. With robust standard errors the tests are Wald's. As in R, the
    other terms keep their coding: without `g`, `y ~ 0 + g + h` has no column for `h`'s first level.

    Args:
        fit: The fit whose terms are tested.
        test: `"F"`, the default for `lm` and the quasi families, or `"Chisq"`. As in R, this F
            divides by the deviance per residual df, where `anova` divides by the `dispersion`.

    >>> import regnotes as rn
    >>> fit = rn.glm("low ~ smoke + factor(race)", rn.data.load("birthwt"), family="binomial")
    >>> rn.drop1(fit)[["df", "statistic", "pvalue"]].round(3)
                  df  statistic  pvalue
    smoke          1      9.687   0.002
    factor(race)   2      9.830   0.007
    """
    test = _checked_test((fit,), test, "drop1")
    models = TermModels(fit.design)
    terms = models.outermost()
    df, rise = _differences(fit, [models.around(term) for term in terms])
    if fit._errors.robust:
        return _wald_table(fit, test, df, rise, terms)
    level, change = fit._loss_names
    table: Table = {"df": df, change: rise, level: fit._loss + rise}
    name, scale = _name(fit, test), fit._scale
    if isinstance(fit, LinearFit):
        lost = fit.nobs * np.log1p(rise / (fit.rss or np.nan))
        table["aic"] = fit.aic + lost - 2 * df
        if test != "F":  # R's drop1 takes this to mean the likelihood ratio with σ² re-estimated
            name, rise, scale = ("anova.likelihood_ratio", {}), lost, 1
    elif "F" not in fit._tests:  # the scale is known, so there is a likelihood
        table["aic"] = fit.aic + rise - 2 * df
    elif test == "F":
        name, scale = ("anova.f_deviance", {"df": fit.df_resid}), fit._loss / fit.df_resid
    table |= referred(rise / (scale if fit._scale else np.nan), df, test, fit.df_resid)
    return result_table(table, terms, remarks=remarks_on(fit, name))


def _checked_test(fits: Sequence[Inference], test: str | None, name: str) -> str:
    if not fits or not all(with_errors(fit, name)._tests for fit in fits):
        raise RegnotesError(say("anova.no_tests", name=name))
    for first, second in pairwise(fits):
        check_comparable(first, second)
    if fits[0]._errors.robust and test == "LRT":
        raise RegnotesError(say("anova.robust_ratio"))
    check_choice("test", test, (*fits[0]._tests, None))
    return test or fits[0]._tests[0]


def _chain(fits: Sequence[Inference], test: str) -> pd.DataFrame:
    pairs = [sorted(pair, key=lambda fit: fit._parameters) for pair in pairwise(fits)]
    largest = max(fits, key=lambda fit: fit._parameters)
    df = np.diff([fit._parameters for fit in fits], prepend=np.nan)
    rows = pd.RangeIndex(1, len(fits) + 1)
    table: Table = {"df_resid": [fit.df_resid for fit in fits]}
    if largest._errors.robust:
        walds = [b._wald_of_columns(*restrictions_between(a.design, b.design))[1] for a, b in pairs]
        df_test = np.array([np.nan, *(large._df_test for _, large in pairs)])
        table |= {"df": df} | referred([np.nan, *walds], abs(df), test, df_test)
        return result_table(table, rows, remarks=wald_remarks(largest, test, walds))
    for small, large in pairs:
        embed(small.design, large.design)
    level, change = largest._loss_names
    if largest._losses_compare:
        losses = np.array([fit._loss for fit in fits])
        table[level] = losses
    else:
        losses = np.array([-2 * fit.loglik for fit in fits])
        table["loglik"] = losses / -2
    fall = -np.diff(losses, prepend=np.nan)
    # A larger model listed first turns both signs.
    table |= {"df": df, change: fall} | _test(largest, test, abs(df), fall * np.sign(df))
    return result_table(table, rows, remarks=remarks_on(largest, _name(largest, test)))


def _sequential(fit: Inference, test: str) -> pd.DataFrame:
    design, terms = fit.design, list(fit.design.terms)
    order: Remark = "anova.sequential", {}
    widths = [len(columns) for columns in design.terms.values()]
    sizes = np.cumsum([1 if design.intercept else 0, *widths])
    if fit._errors.robust:  # each term in the fit that ends with it, as a chain of fits would be
        df, walds, df_test = np.empty((3, len(terms)))
        for i, (before, size) in enumerate(pairwise(sizes)):
            step = fit._fit_to(Submodel(design, range(size)).design)
            df[i], walds[i] = step._wald_of_columns(np.eye(size)[before:])
            df_test[i] = step._df_test
        table = {"df": df.astype(int)} | referred(walds, df, test, df_test)
        return result_table(table, terms, remarks=[order, *wald_remarks(fit, test, walds)])
    if isinstance(fit, LinearFit):
        sums = np.array([np.sum(fit._effects[a:b] ** 2) for a, b in pairwise(sizes)])
        return _sums_of_squares(fit, test, np.array(widths), sums, order)
    lost, rise = np.array([_rise(fit, Submodel(design, range(size))) for size in sizes]).T
    df, fall = -np.diff(lost, prepend=np.nan), -np.diff(rise, prepend=np.nan)
    level, change = fit._loss_names
    levels: Table = {"df_resid": fit.df_resid + lost.astype(int), level: fit._loss + rise}
    columns = levels | {"df": df, change: fall} | _test(fit, test, df, fall)
    remarks = remarks_on(fit, order, _name(fit, test))
    return result_table(columns, ["NULL", *terms], ["NULL"], remarks)


def _type_two(fit: Inference, test: str) -> pd.DataFrame:
    models, terms = TermModels(fit.design), list(fit.design.terms)
    order: Remark = "anova.type_two", {}
    df, fall = _differences(fit, [models.around(term) for term in terms])
    if fit._errors.robust:
        return _wald_table(fit, test, df, fall, terms, order)
    if isinstance(fit, LinearFit):
        return _sums_of_squares(fit, test, df, fall, order)
    table = {"df": df, fit._loss_names[1]: fall} | _test(fit, test, df, fall)
    return result_table(table, terms, remarks=remarks_on(fit, order, _name(fit, test)))


def _differences(fit: Inference, pairs: list[tuple[Submodel, Submodel]]) -> tuple[Array, Array]:
    """For each pair, how many more coefficients the second has, and how much better it fits."""
    both = np.array([[_rise(fit, model) for model in pair] for pair in pairs]).reshape(-1, 2, 2)
    df, fall = (both[:, 0] - both[:, 1]).T
    return df.astype(int), fall.clip(min=0)


def _rise(fit: Inference, model: Submodel) -> tuple[int, float]:
    """The coefficients that a submodel lacks, and its further loss or else its Wald statistic."""
    if not model.df:
        return 0, 0.0
    return fit._wald_of_columns(model.restrictions) if fit._errors.robust else fit._rise(model)


def _sums_of_squares(
    fit: LinearFit, test: str, df: Array, sums: Array, order: Remark
) -> pd.DataFrame:
    tests = _test(fit, test, np.append(df, np.nan), np.append(sums, np.nan))
    df, sums = np.append(df, fit.df_resid).astype(int), np.append(sums, fit.rss)
    table = {"df": df, "sum_sq": sums, "mean_sq": ratio(sums, df)} | tests
    remarks = remarks_on(fit, order, _name(fit, test))
    return result_table(table, [*fit.design.terms, "Residuals"], ["Residuals"], remarks)


def _wald_table(
    fit: Inference, test: str, df: Array, walds: Array, terms: list[str], *order: Remark
) -> pd.DataFrame:
    table = {"df": df} | referred(walds, df, test, fit._df_test)
    return result_table(table, terms, remarks=[*order, *wald_remarks(fit, test, walds)])


def _test(largest: Inference, test: str, df: Array, fall: Array) -> dict[str, Array]:
    return referred(fall / (largest._scale or np.nan), df, test, largest.df_resid)


def _name(largest: Inference, test: str) -> Remark:
    if test == "F":
        return "anova.f", {"df": largest.df_resid}
    return "anova.scaled" if "F" in largest._tests else "anova.likelihood_ratio", {}
