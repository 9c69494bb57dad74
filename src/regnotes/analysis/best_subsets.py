"""The best linear model of each size."""

import math

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from regnotes.arrays import Array
from regnotes.design.parts import Hierarchy
from regnotes.design.record import Design
from regnotes.errors import RegnotesError
from regnotes.formula.terms import label
from regnotes.messages import say
from regnotes.models.linear import LinearFit
from regnotes.solvers.subsets import Rule, best_subsets, elimination_order
from regnotes.tables.results import result_table

MAX_TERMS = 30
MAX_COLUMNS = 60
MAX_CONDITION = 1e11  # of the coefficients' correlations: past it, rounding could pick the winner


def subsets(fit: LinearFit) -> pd.DataFrame:
    """Among all subsets of a linear model's terms, the one of each size with the smallest rss.

    A row's `size` counts its coefficients besides the intercept. A factor or a spline is in or
    out as a whole, so some sizes may not occur, and an interaction needs the terms within it. The
    columns are `terms` (the right side of a formula), `rss`, Mallows' `cp`, `aic`, `bic` and
    `adj_r2`. All models use the rows of `fit`. The limit is 30 terms with 60 coefficients.
    Near it, a search among many terms of equal worth takes seconds, and may give up with an error.

    Args:
        fit: The model with every candidate term, by `lm`. Its intercept and offsets always stay.

    >>> import regnotes as rn
    >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
    >>> best = rn.subsets(fit)
    >>> best["cp"].round(1).tolist()
    [13.3, 2.9, 4.0]
    >>> best.loc[best["bic"].idxmin(), "terms"]
    'air_flow + water_temp'
    """
    if not isinstance(fit, LinearFit):
        raise RegnotesError(say("selection.subsets_model"))
    design = fit.design
    if not 0 < len(design.terms) <= MAX_TERMS or fit.df_model > MAX_COLUMNS:
        limits = {"max_terms": MAX_TERMS, "max_columns": MAX_COLUMNS}
        found = {"terms": len(design.terms), "columns": fit.df_model}
        raise RegnotesError(say("selection.subsets_limit", **found, **limits))
    if not fit.rss:
        raise RegnotesError(say("selection.perfect"))
    hierarchy = Hierarchy(design)
    if not all(hierarchy.keeps_columns([term, *more]) for term, more in hierarchy.within.items()):
        raise RegnotesError(say("selection.subsets_coding"))

    state, first = _full_model(fit), len(design.names) - fit.df_model
    rank = {j + first: place for place, j in enumerate(elimination_order(state))}
    terms = sorted(
        design.terms,
        key=lambda term: (
            len(hierarchy.within[term]),
            -max(map(rank.__getitem__, design.terms[term])),
        ),
    )
    bit: dict[str, int] = {}
    rules: list[Rule] = []
    sizes = 1  # bit k is set if some model has k columns
    for term in terms:
        bit[term], width = 1 << len(rules), len(design.terms[term])
        rules.append(Rule(sum(bit[other] for other in hierarchy.within[term]), tied=False))
        rules += [Rule(bit[term], tied=True)] * (width - 1)
        sizes |= sizes << width
    order = np.array([j - first for term in terms for j in design.terms[term]] + [-1])
    wanted = [size for size in range(1, len(order)) if sizes >> size & 1]
    best = best_subsets(state.take(order, axis=0).take(order, axis=1), rules, wanted)

    code = _as_written(design)
    written = [(code[term], bit[term]) for term in design.terms]
    chosen = [
        " + ".join([text for text, own in written if kept & own]) for kept, _ in best.values()
    ]
    shares, size = np.array([share for _, share in best.values()]), np.array([*best])
    rss, p, n = fit.rss * shares, size + float(first), fit.nobs
    misfit = n * np.log(shares) - 2 * fit.loglik
    columns = {
        "terms": chosen,
        "rss": rss,
        "cp": rss / fit.sigma**2 - n + 2 * p,
        "aic": misfit + 2 * (p + 1),
        "bic": misfit + math.log(n) * (p + 1),
        "adj_r2": 1 - rss / (n - p) * (n - first) / (fit._explained + fit.rss),
    }
    return result_table(columns, pd.Index(size, name="size"))


def _full_model(fit: LinearFit) -> Array:
    """[[V, b], [b', −rss]] for the slopes, scaled so that V has a unit diagonal and rss is 1."""
    root = fit._basis.to_x(fit._unscaled_root)[-fit.df_model :]
    lengths = np.hypot.reduce(root, axis=1, initial=0)
    root = root / lengths[:, None]
    state = np.full((len(root) + 1, len(root) + 1), -1.0)
    state[:-1, :-1] = root @ root.T
    state[-1, :-1] = state[:-1, -1] = fit._coef[-fit.df_model :] / lengths / math.sqrt(fit.rss)
    spread = lapack.dsyev(state[:-1, :-1], compute_v=False)[0]
    if spread[0] * MAX_CONDITION < spread[-1]:
        raise RegnotesError(say("selection.subsets_collinear"))
    return state


def _as_written(design: Design) -> dict[str, str]:
    """Each term as a formula must spell it, with any backticks."""
    if design.source is None:
        return {term: term for term in design.terms}
    return {label(t): ":".join(node.code for node in t) for t in design.source.terms.terms}
