"""Logistic regression by Firth's penalised likelihood."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from regnotes.arrays import Array
from regnotes.errors import ConvergenceError, RegnotesError, check_choice
from regnotes.messages import say
from regnotes.models.glm_fit import BinomialFit
from regnotes.models.inference import critical_value
from regnotes.models.refits import Refits
from regnotes.solvers.basis import Basis
from regnotes.solvers.fast.replicates import stacked
from regnotes.solvers.fast.threads import one_thread
from regnotes.solvers.firth import Firth, FirthLikelihood, PenalisedProfile, firth
from regnotes.solvers.newton import Maximum
from regnotes.tables.headings import headed


class FirthFit(BinomialFit):
    """What `glm` returns for `method="firth"`.

    Its p-values and its default intervals both come from penalised likelihood-ratio tests, so they
    agree. With few rows or skewed predictors the penalised likelihood can have several peaks. The
    estimate, each limit and each test search for the highest from many starting points, which
    very rarely misses it. Of two equally high peaks, the fit takes the smaller coefficients.

    >>> import regnotes as rn
    >>> fit = rn.glm("hg ~ nv", rn.data.load("endometrial"), family="binomial", method="firth")
    >>> fit.odds_ratios().loc["nv"].round(1).to_dict()
    {'odds_ratio': 76.4, 'lower': 9.3, 'upper': 9962.2}
    """

    method = "firth"
    _tests = ()

    @property
    def pvalues(self) -> "pd.Series[float]":
        """Penalised likelihood-ratio p-values for the hypotheses that each coefficient is zero.

        They do not come from `statistic`, whose normal approximation fails near separation.

        >>> import regnotes as rn
        >>> data = rn.data.load("endometrial")
        >>> fit = rn.glm("hg ~ nv + pi + eh", data, family="binomial", method="firth")
        >>> print(fit.pvalues["nv"].round(4))
        0.0091
        """
        with one_thread(self.design.x):
            distances = np.array([profile.distance_to_zero for profile in self._profiles])
        return self._by_name(2 * special.ndtr(-distances))

    @cached_property
    def _profiles(self) -> list[PenalisedProfile]:
        return [self._firth.profile(row) for row in self._coefficient_rows]

    def _title(self) -> str:
        return say("glm.title_firth")

    def _measures(self) -> list[str]:
        return [*super()._measures(), say("glm.firth_pvalues")]

    def _maximise(self, basis: Basis) -> Maximum:
        if not self._family.canonical:  # for other links, Firth's correction is no such penalty
            raise RegnotesError(say("glm.firth_needs_logit"))
        self._firth = firth(FirthLikelihood(basis.z, self._family, self._offset))
        return self._firth.maximum

    def _profile_limits(self, cutoff: float) -> Array:
        limits = np.array([profile.limits(cutoff) for profile in self._profiles])
        for name, profile, ends in zip(self.design.names, self._profiles, limits, strict=True):
            if ends[0] < 0 < ends[1] and profile.distance_to_zero > cutoff * (1 + 1e-4):
                raise ConvergenceError(say("glm.split_interval", name=name))
        return limits

    def _refit(self, responses: Array) -> Refits:
        likelihood = self._firth.likelihood
        fits: list[Firth | None] = []
        for y in responses:
            try:
                fits.append(firth(replace(likelihood, family=replace(self._family, y=y))))
            except ConvergenceError:  # the highest peak was not found
                fits.append(None)
        pairs = [(fit.likelihood.family, fit.maximum) if fit else None for fit in fits]
        plain = self._refits(*stacked(likelihood, pairs))
        return FirthRefits(**vars(plain), fits=fits, rows=self._coefficient_rows)


@dataclass(frozen=True, kw_only=True)
class FirthRefits(Refits):
    """Refits whose p-values and intervals are penalised likelihood-ratio ones, like the fit's.

    Each takes several more fits, so they are worked out only when asked for.
    """

    fits: list[Firth | None] = field(repr=False)
    rows: Array = field(repr=False)

    @cached_property
    def _distances(self) -> Array:
        distances = np.full(self.coef.shape, np.nan)
        for i, fit in enumerate(self.fits):
            if fit is not None:
                distances[i] = [fit.profile(row).distance_to_zero for row in self.rows]
        return distances

    @property
    def pvalues(self) -> pd.DataFrame:
        return pd.DataFrame(2 * special.ndtr(-self._distances), columns=self.coef.columns)

    def confint(self, name: str, level: float = 0.95) -> pd.DataFrame:
        check_choice("name", name, names := list(self.coef.columns))
        row, cutoff = self.rows[names.index(name)], critical_value(level, np.inf)
        limits = [fit.profile(row).limits(cutoff) if fit else (np.nan, np.nan) for fit in self.fits]
        return headed(limits, columns=["lower", "upper"])
