"""The bootstrap: how much the coefficients vary over samples drawn from the data."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regnotes.analysis.resampling import (
    check_fit,
    for_estimates,
    is_counted,
    is_serial,
    quick_refits,
)
from regnotes.arrays import Array
from regnotes.design.parts import with_counts, with_rows
from regnotes.design.record import Design
from regnotes.errors import RegnotesError, check_choice, check_fraction, check_whole
from regnotes.inputs.containers import as_matrix
from regnotes.inputs.table import is_table, read_table
from regnotes.messages import say
from regnotes.models.base import Data, Model, Seed
from regnotes.models.fit import Fit, LinearPredictor
from regnotes.models.folds import units
from regnotes.models.linear import LinearFit
from regnotes.models.pcr import PCRFit
from regnotes.models.penalised import PenalisedFit
from regnotes.models.refits import generator
from regnotes.solvers.fast.reweighted import batches
from regnotes.solvers.fast.threads import one_thread
from regnotes.tables.results import Remark, ResultTable, result_table

MAX_REPLICATES = 100_000


@dataclass(frozen=True, repr=False)
class Bootstrap:
    """What `bootstrap` returns.

    Attributes:
        estimate: The coefficients of the original fit.
        coef: A row of coefficients for each replicate; NaN for one that has no estimate.
        failures: How many replicates have no estimate, by the name of the error. `se` and
            `confint` rest on the others, and so understate the spread if many failed.

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> rn.bootstrap(fit, 200).coef.shape
    (200, 2)
    """

    estimate: "pd.Series[float]"
    coef: pd.DataFrame
    failures: dict[str, int]
    _remarks: tuple[Remark, ...]

    @property
    def n_failed(self) -> int:
        """How many replicates have no estimate: a level was not drawn, say, or they are separated.

        >>> import regnotes as rn
        >>> fit = rn.glm("failure ~ temperature", rn.data.load("challenger"), family="binomial")
        >>> 0 < rn.bootstrap(fit, 500).n_failed < 50
        True
        """
        return sum(self.failures.values())

    @property
    def se(self) -> "pd.Series[float]":
        """The standard deviation of each coefficient over the replicates.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> result = rn.bootstrap(fit)
        >>> print(result.se["parent"].round(2))
        0.04
        """
        return self.coef.std()

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Percentile intervals, in columns `lower` and `upper`.

        Among B replicates, the quantile q is the one of rank (B + 1)q, as in R's `boot.ci`.

        Args:
            level: The confidence level.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> result = rn.bootstrap(fit)
        >>> result.confint().loc["parent"].round(1).tolist()
        [0.6, 0.7]
        """
        check_fraction("level", level)
        if not self._reaches(level):
            needed = int(np.ceil(2 / (1 - level) - 1 - 1e-9))
            raise RegnotesError(say("selection.few_replicates", level=level, needed=needed))
        tails = [(1 - level) / 2, (1 + level) / 2]
        lower, upper = np.quantile(self.coef.dropna(), tails, axis=0, method="weibull")
        return result_table({"lower": lower, "upper": upper}, self.coef.columns, (), self._remarks)

    def _reaches(self, level: float) -> bool:
        return (len(self.coef) - self.n_failed + 1) * (1 - level) / 2 > 1 - 1e-9

    def _table(self) -> ResultTable:
        columns = {
            "estimate": self.estimate,
            "bias": self.coef.mean() - self.estimate,
            "se": self.se,
        }
        if not self._reaches(0.95):
            return result_table(columns, remarks=self._remarks)
        remarks = (*self._remarks, ("selection.percentile", {}))
        return result_table(columns | dict(self.confint()), remarks=remarks)

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()


def bootstrap(
    fit: Model | Data,
    replicates: int = 2000,
    seed: Seed = 1,
    *,
    method: str = "cases",
    statistic: Callable[[pd.DataFrame], Any] | None = None,
) -> Bootstrap:
    """Refit a model to many samples drawn with replacement from its own data.

    The columns stay as they are, so that each coefficient keeps its meaning: knots and scaling are
    not learned again, nor are the terms that `step` chose or the penalty of `ridge` and `lasso`.

    Args:
        fit: Any fitted model whose rows, or clusters, are independent. Or a table, for `statistic`.
        replicates: How many samples, up to 100,000.
        seed: A whole number that makes the draws repeatable.
        method: `"cases"` draws rows, each with its weight, or whole clusters if the fit has them.
            From a frequency table (see `cv`) it draws the cases that the weights count.
            `"residuals"`, for `lm`, `rlm` and `rq`, keeps the predictors and adds drawn residuals
            to the fitted values, which assumes that all errors have one distribution. Those of
            an `lm` are first divided by √(1 − leverage) and centred.
        statistic: In place of coefficients, a function that turns a DataFrame of drawn rows into
            one or more numbers. It may fit a model. The result holds its values as `coef`.

    >>> import regnotes as rn
    >>> fit = rn.lm("foodexp ~ income", rn.data.load("engel"))
    >>> print(fit.se["income"].round(2), rn.bootstrap(fit, 2000, seed=1).se["income"].round(2))
    0.01 0.05
    >>> middle = rn.bootstrap(rn.data.load("engel"), 500, statistic=lambda d: d["income"].median())
    >>> middle.se.round(-1).tolist()
    [20.0]
    """
    if is_table(fit) == (statistic is None):
        raise RegnotesError(say("selection.needs_statistic"))
    check_whole("replicates", replicates, 2, MAX_REPLICATES)
    check_choice("method", method, ("cases",) if statistic else ("cases", "residuals"))
    if statistic is not None:
        return _of_statistic(fit, statistic, replicates, generator(seed))
    check_fit(fit, "bootstrap")
    if is_serial(fit):
        raise RegnotesError(say("selection.serial_bootstrap"))
    design, rng, plain = fit.design, generator(seed), for_estimates(fit)
    remarks = list(fit._remarks)
    if isinstance(fit, PenalisedFit | PCRFit):
        plain, held = fit._as_tuned(), "components" if fit.model == "pcr" else "penalised"
        remarks.append((f"selection.boot_{held}", {}))
    coef = np.full((replicates, len(fit.coef)), np.nan)
    with one_thread(design.x):
        draw = _residuals if method == "residuals" else _counted if is_counted(fit) else _cases
        failures = _fill(coef, draw(fit, rng, coef), lambda d: plain._fit_to(d)._coef.ravel())
    drawn = method if design.cluster is None else "clusters"
    count = units(design)[1]
    if design.weights is not None and is_counted(fit):
        drawn, count = "counted", round(design.weights.sum())
    elif design.weights is not None and drawn == "cases":
        drawn = "weighted"
    heading = (f"selection.boot_{drawn}", {"replicates": replicates, "count": count})
    return _result(fit.coef, coef, failures, (heading, *remarks))


def _of_statistic(
    data: Data, statistic: Callable[[pd.DataFrame], Any], replicates: int, rng: np.random.Generator
) -> Bootstrap:
    if not callable(statistic):
        raise RegnotesError(say("selection.statistic"))
    table = read_table(data)
    frame = pd.DataFrame({table.keys[name]: table.array(name) for name in table.names})
    first = statistic(frame.copy())
    estimate, n = as_matrix(first, "statistic").astype(np.float64).ravel(), len(frame)
    names = first.index if isinstance(first, pd.Series) else pd.RangeIndex(1, len(estimate) + 1)

    def values_of(sample: pd.DataFrame) -> Array:
        found = statistic(sample)
        if isinstance(found, pd.Series) and names.is_unique and not found.index.equals(names):
            found = found.reindex(names)  # a group may be absent, or come in another order
        values: Array = as_matrix(found, "statistic").ravel()
        if len(values) != len(estimate) or not np.isfinite(values).all():
            raise RegnotesError(say("selection.statistic"))
        return values

    if not n or not np.isfinite(estimate).all():
        raise RegnotesError(say("selection.statistic"))
    coef = np.full((replicates, len(estimate)), np.nan)
    samples = (frame.take(rng.integers(n, size=n)).reset_index(drop=True) for _ in coef)
    failures = _fill(coef, enumerate(samples), values_of)
    heading = ("selection.boot_cases", {"replicates": replicates, "count": n})
    return _result(pd.Series(estimate, names), coef, failures, (heading,))


def _fill(
    coef: Array, samples: Iterator[tuple[int, Any]], estimate: Callable[[Any], Array]
) -> Counter[str]:
    """Put each sample's estimate in its row, and count those that have none."""
    failures: Counter[str] = Counter()
    for i, sample in samples:
        try:
            coef[i] = estimate(sample)
        except RegnotesError as error:
            failures[type(error).__name__] += 1
            cause = error
    if (failed := failures.total()) > len(coef) - 2:
        raise RegnotesError(say("selection.all_failed", failed=failed, cause=cause))
    return failures


def _result(
    estimate: "pd.Series[float]", coef: Array, failures: Counter[str], remarks: tuple[Remark, ...]
) -> Bootstrap:
    if failed := failures.total():
        causes = ", ".join(f"{name} {count:,}" for name, count in failures.most_common())
        warning = ("selection.failed", {"failed": failed, "causes": causes})
        remarks = (remarks[0], warning, *remarks[1:])
    return Bootstrap(estimate, pd.DataFrame(coef, columns=estimate.index), dict(failures), remarks)


def _counted(fit: Model, rng: np.random.Generator, coef: Array) -> Iterator[tuple[int, Design]]:
    weights = np.asarray(fit.design.weights)
    for i in range(len(coef)):
        counts = rng.multinomial(round(weights.sum()), weights / weights.sum())
        rows = np.flatnonzero(counts)
        yield i, with_counts(fit.design, rows, counts[rows])


def _cases(fit: Model, rng: np.random.Generator, coef: Array) -> Iterator[tuple[int, Design]]:
    """Fill in the replicates that have a quick answer, and yield the samples of the others."""
    design, refit = fit.design, quick_refits(fit, len(coef))
    unit, count = units(design)
    for run in batches(len(coef), *design.x.shape):
        drawn = rng.integers(count, size=(len(run), count))
        drawn += count * np.arange(len(run))[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        counts = counts if design.cluster is None else counts[:, unit]
        if refit and isinstance(fit, LinearPredictor):
            coef[run.start : run.stop] = fit._basis.to_x(refit(counts.astype(np.float64)).T).T
        for i in np.flatnonzero(np.isnan(coef[run.start : run.stop, 0])):
            yield run[i], with_rows(design, np.repeat(np.arange(len(unit)), counts[i]))


def _residuals(fit: Model, rng: np.random.Generator, coef: Array) -> Iterator[tuple[int, Design]]:
    design = fit.design
    if (
        fit.model not in ("lm", "rlm", "rq")
        or not isinstance(fit, Fit)
        or design.cluster is not None
    ):
        raise RegnotesError(say("selection.no_residuals"))
    pool, eta = fit._scaled_residuals, fit._eta
    root = np.ones(len(eta)) if design.weights is None else np.sqrt(design.weights)
    if isinstance(fit, LinearFit):
        pool = pool / np.sqrt(fit._leverage()[1])
        pool = pool[~np.isnan(pool)] - np.nanmean(pool)  # a row of leverage 1 shows no error
    for run in batches(len(coef), *design.x.shape):
        errors = pool[rng.integers(len(pool), size=(len(run), len(eta)))]
        if isinstance(fit, LinearFit):
            shifts = fit._basis.solve(fit._basis.z.T @ (errors * root).T)
            coef[run] = fit._coef + fit._basis.to_x(shifts).T
        else:
            for i, each in zip(run, errors, strict=True):
                yield i, replace(design, y=eta + each / root)
