"""Many refits of one model, for seeing a sampling distribution."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regnotes.arrays import Array
from regnotes.errors import RegnotesError, check_choice, check_whole
from regnotes.inputs.containers import as_matrix
from regnotes.messages import say
from regnotes.models.base import Seed
from regnotes.models.inference import critical_value, ratio, two_sided_pvalues
from regnotes.tables.headings import headed

MAX_DRAWS = 250_000_000  # two gigabytes


@dataclass(frozen=True)
class Refits:
    """The result of `fit.refit(responses)`: one row for each replicate.

    `coef` and `se` have a column for each coefficient. `sigma` is set for `lm` and `deviance`
    for `glm`. A replicate that is separated, or so nearly that rounding hides its maximum, has no
    estimate: its row is NaN, which pandas' `mean` and `std` skip, so report `n_separated` too.

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> refits = fit.refit(fit.simulate(2000, seed=1))
    >>> print(refits.coef["parent"].std().round(2), fit.se["parent"].round(2))
    0.04 0.04
    """

    coef: pd.DataFrame
    se: pd.DataFrame
    df: float  # of the t distribution behind tests and intervals; infinite for glm
    sigma: "pd.Series[float] | None" = field(default=None, repr=False)
    deviance: "pd.Series[float] | None" = field(default=None, repr=False)

    @property
    def separated(self) -> "pd.Series[bool]":
        """Whether each replicate is separated.

        >>> import regnotes as rn
        >>> fit = rn.glm(x=[1, 2, 3, 4], y=[0, 1, 0, 1], family="binomial")
        >>> fit.refit([[1, 0, 1, 0], [0, 0, 1, 1]]).separated.tolist()
        [False, True]
        """
        return self.coef.isna().any(axis=1)

    @property
    def n_separated(self) -> int:
        """How many replicates are separated.

        >>> import regnotes as rn
        >>> fit = rn.glm(x=[1, 2, 3, 4], y=[0, 1, 0, 1], family="binomial")
        >>> fit.refit([[1, 0, 1, 0], [0, 0, 1, 1]]).n_separated
        1
        """
        return int(self.separated.sum())

    @property
    def pvalues(self) -> pd.DataFrame:
        """Two-sided p-values for the hypotheses that each coefficient is zero.

        >>> import regnotes as rn
        >>> fit = rn.lm(x=[1, 2, 3, 4], y=[1, 3, 2, 4])
        >>> fit.refit([[1, 3, 2, 4]]).pvalues.round(2).iloc[0].tolist()
        [0.71, 0.2]
        """
        statistic = ratio(self.coef.to_numpy(), self.se.to_numpy())
        return pd.DataFrame(two_sided_pvalues(statistic, self.df), columns=self.coef.columns)

    def confint(self, name: str, level: float = 0.95) -> pd.DataFrame:
        """Each replicate's t or Wald interval for one coefficient: columns `lower`, `upper`.

        Args:
            name: The coefficient.
            level: The confidence level.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> ends = fit.refit(fit.simulate(2000, seed=1)).confint("parent")
        >>> covers = (ends.lower < fit.coef["parent"]) & (fit.coef["parent"] < ends.upper)
        >>> bool(0.93 < covers.mean() < 0.97)
        True
        """
        check_choice("name", name, list(self.coef.columns))
        reach = critical_value(level, self.df) * self.se[name]
        return headed({"lower": self.coef[name] - reach, "upper": self.coef[name] + reach})


def draw_shape(replicates: int, rows: int) -> tuple[int, int]:
    """The shape of a simulation, if it is one that can be held in memory."""
    check_whole("replicates", replicates, 1, MAX_DRAWS // rows)
    return replicates, rows


def generator(seed: Seed) -> np.random.Generator:
    """The random numbers that a seed stands for."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise RegnotesError(say("model.seed", seed=seed)) from None


def checked_responses(responses: ArrayLike, rows: int) -> Array:
    """A finite matrix with one replicate in each row."""
    values = as_matrix(responses, "responses")
    if values.ndim != 2 or values.shape[1] != rows:
        raise RegnotesError(say("model.responses_shape", rows=rows, shape=values.shape))
    if not np.isfinite(values).all():
        raise RegnotesError(say("model.responses_missing"))
    return np.asarray(values, np.float64)
