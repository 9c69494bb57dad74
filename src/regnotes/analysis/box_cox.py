"""The Box–Cox method: choosing a power of the response by maximum likelihood."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from regnotes.analysis.reference import check_independent, check_residuals, linear, spans_constant
from regnotes.errors import ConvergenceError, RegnotesError, check_fraction
from regnotes.messages import say
from regnotes.models.linear import LinearFit, normal_loglik
from regnotes.solvers.least_squares import least_squares
from regnotes.tables.headings import headed
from regnotes.tables.results import result_series

MAX_EXPONENT = 150  # powers are tried while yᵏ stays within e¹⁵⁰ of its typical size


@dataclass(frozen=True, eq=False)
class BoxCox:
    """What `boxcox` returns.

    Attributes:
        power: The λ for which (y^λ − 1)/λ has the highest likelihood. Zero stands for log y.
        lower: The lower confidence limit for λ.
        upper: The upper one.
        level: Their confidence level.
        cutoff: The log-likelihood at those limits.
        profile: The curve to plot, in columns `power` and `loglik`. It covers −2 to 2 and the
            interval. At a power of 1 it is the fit's own `loglik`.

    >>> import regnotes as rn
    >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
    >>> profile = rn.boxcox(fit).profile
    >>> profile.columns.tolist()
    ['power', 'loglik']
    """

    power: float
    lower: float
    upper: float
    level: float
    cutoff: float
    profile: pd.DataFrame

    def __repr__(self) -> str:
        values = {"power": self.power, "lower": self.lower, "upper": self.upper}
        return repr(result_series(values, [("checks.boxcox", {"level": 100 * self.level})]))


def boxcox(fit: LinearFit, level: float = 0.95) -> BoxCox:
    """Find the power of y that best suits a linear model with normal errors of equal variance.

    Choose a simple power between `lower` and `upper`: 1 for y, 0.5 for √y, 0 for log y.

    Args:
        fit: A fit from `lm` to a positive response, with an intercept and no offset.
        level: The confidence level of the likelihood-ratio interval.

    >>> import regnotes as rn
    >>> fit = rn.lm("volume ~ log(height) + log(diameter)", rn.data.load("trees"))
    >>> found = rn.boxcox(fit)
    >>> round(found.power, 2), round(found.lower, 2), round(found.upper, 2)
    (-0.07, -0.24, 0.11)
    """
    from scipy import optimize  # slow to import

    check_fraction("level", level)
    loglik, limit = _profile(_checked(fit))
    grid = np.linspace(-1, 1, 41) * min(2, limit)
    best, step = grid[np.argmax([*map(loglik, grid)])], grid[1] - grid[0]
    if abs(best) == grid[-1]:  # follow the curve outwards until it falls
        while 2 * abs(best) <= limit and loglik(2 * best) > loglik(best):
            best *= 2
        step = abs(best)
        if 2 * step > limit:
            raise ConvergenceError(say("checks.no_power"))
    found = optimize.fminbound(lambda k: -loglik(k), best - step, best + step, xtol=1e-9)
    power = max(float(found), float(best), key=loglik)
    cutoff = loglik(power) - float(special.chdtri(1, 1 - level)) / 2

    def end(reach: float) -> float:
        while abs(power + reach) <= limit:
            if loglik(power + reach) < cutoff:
                return float(optimize.brentq(lambda k: loglik(k) - cutoff, power, power + reach))
            reach *= 2
        return math.copysign(math.inf, reach)

    lower, upper = end(-step / 8), end(step / 8)
    left, right = (power + 1.5 * (np.array([lower, upper]) - power)).clip(-limit, limit)
    powers = np.unique([*grid, power, *np.linspace(left, right, 31)])
    profile = headed({"power": powers, "loglik": [*map(loglik, powers)]})
    return BoxCox(power, lower, upper, level, cutoff, profile)


def _checked(fit: LinearFit) -> LinearFit:
    design = linear(fit, "boxcox").design
    check_independent(fit, "boxcox")
    if (least := design.y.min()) <= 0:
        raise RegnotesError(say("checks.positive", name=design.response, value=least))
    if design.offset is not None or not spans_constant(fit):
        raise RegnotesError(say("checks.boxcox_model"))
    check_residuals(fit, "boxcox")
    return fit


def _profile(fit: LinearFit) -> tuple[Callable[[float], float], float]:
    """The log-likelihood as a function of the power, and the largest power that it can take."""
    design, logs = fit.design, np.log(fit.design.y)
    # Over its geometric mean g, y has a Jacobian of 1. Going back multiplies the residuals by g.
    centred, units = logs - logs.mean(), float(logs.sum())

    @cache
    def loglik(power: float) -> float:
        transformed = centred * special.exprel(power * centred)
        rss = least_squares(design.x, transformed, design.weights, fit._basis).rss
        return normal_loglik(max(rss, 1e-300), design) - units

    return loglik, MAX_EXPONENT / float(np.abs(centred).max())
