"""Link functions: how the mean μ of a response follows from the linear predictor η."""

import math
from abc import ABC, abstractmethod

import numpy as np
from scipy import special

from regnotes.arrays import Array

LARGEST = 350.0  # e^η is cut off here, so that its square is still a float64


def bounded_exp(eta: Array) -> Array:
    """e^η, without overflow at the distant points that a solver may try."""
    return np.exp(np.minimum(eta, LARGEST))


class Link(ABC):
    """A link g, where g(μ) = η."""

    name: str
    exp_coef: str | None = None  # what exp(coefficient) is, if it has a meaning

    @abstractmethod
    def __call__(self, mean: Array) -> Array:
        """η = g(μ)."""

    @abstractmethod
    def mean(self, eta: Array) -> Array:
        """μ = g⁻¹(η)."""

    @abstractmethod
    def slope(self, eta: Array) -> Array:
        """dμ/dη."""


class Log(Link):
    """η = log μ."""

    name = "log"
    exp_coef = "rate_ratio"

    def __call__(self, mean: Array) -> Array:
        return np.log(mean)

    def mean(self, eta: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(eta)

    def slope(self, eta: Array) -> Array:
        return self.mean(eta)


class ProbabilityLink(Link):
    """A link for a probability π. It works out y log π + (1 − y) log(1 − π) and its derivatives
    from η, because π itself has no digits left near 1."""

    @abstractmethod
    def log_likelihood(self, y: Array, eta: Array) -> Array:
        """The log-likelihood of one trial."""

    @abstractmethod
    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        """Its slope in η, and its curvature with the sign turned."""

    @abstractmethod
    def information(self, eta: Array) -> Array:
        """The expected curvature, (dπ/dη)² / π(1 − π)."""

    def rough_slope(self, y: Array, eta: Array) -> Array:
        """The slope alone. It may trade its last digits for speed."""
        return self.derivatives(y, eta)[0]


class Logit(ProbabilityLink):
    """η = log(π / (1 − π))."""

    name = "logit"
    exp_coef = "odds_ratio"

    def __call__(self, mean: Array) -> Array:
        return special.logit(mean)

    def mean(self, eta: Array) -> Array:
        return special.expit(eta)

    def slope(self, eta: Array) -> Array:
        return special.expit(eta) * special.expit(-eta)

    def log_likelihood(self, y: Array, eta: Array) -> Array:
        # yη − log(1 + e^η), arranged so that nothing overflows
        return y * eta - np.maximum(eta, 0) - np.log1p(np.exp(-np.abs(eta)))

    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        odds = np.exp(np.minimum(eta, 700))
        miss = 1 / (1 + odds)
        hit = np.multiply(odds, miss, out=odds)  # π and 1 − π, each with all its digits
        slope = y * miss
        slope -= (1 - y) * hit  # y − π
        return slope, np.multiply(hit, miss, out=hit)

    def information(self, eta: Array) -> Array:
        return self.slope(eta)

    def rough_slope(self, y: Array, eta: Array) -> Array:
        with np.errstate(over="ignore"):
            inverse = np.exp(-eta)
        inverse += 1
        return y - np.divide(1, inverse, out=inverse)


class Probit(ProbabilityLink):
    """π = Φ(η), the standard normal distribution function."""

    name = "probit"

    def __call__(self, mean: Array) -> Array:
        return special.ndtri(mean)

    def mean(self, eta: Array) -> Array:
        return special.ndtr(eta)

    def slope(self, eta: Array) -> Array:
        return np.exp(-(eta**2) / 2) / math.sqrt(2 * math.pi)

    def log_likelihood(self, y: Array, eta: Array) -> Array:
        eta = eta.clip(-1e150, 1e150)
        return y * special.log_ndtr(eta) + (1 - y) * special.log_ndtr(-eta)

    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        up, down = self._mills(eta)
        curvature = y * up * (up + eta) + (1 - y) * down * (down - eta)
        return y * up - (1 - y) * down, curvature.clip(0, 1)

    def information(self, eta: Array) -> Array:
        up, down = self._mills(eta)
        return up * down

    def rough_slope(self, y: Array, eta: Array) -> Array:
        up, down = self._mills(eta)
        return y * (up + down) - down

    def _mills(self, eta: Array) -> tuple[Array, Array]:
        """φ(η)/Φ(η) and φ(η)/Φ(−η), the slopes of log π and of −log(1 − π)."""
        size = np.abs(eta)
        density, tail = self.slope(np.minimum(size, 40)), special.ndtr(-size)
        small, large = density / (1 - tail), density / np.maximum(tail, 1e-7)
        if np.count_nonzero(far := size > 5):  # erfcx is slower, but holds where the tail vanishes
            large[far] = math.sqrt(2 / math.pi) / special.erfcx(size[far] / math.sqrt(2))
        below = eta < 0
        return np.where(below, large, small), np.where(below, small, large)


class ComplementaryLogLog(ProbabilityLink):
    """η = log(−log(1 − π)): π is the chance that a Poisson count of mean e^η is not zero."""

    name = "cloglog"

    def __call__(self, mean: Array) -> Array:
        return np.log(-np.log1p(-mean))

    def mean(self, eta: Array) -> Array:
        return -np.expm1(-bounded_exp(eta))

    def slope(self, eta: Array) -> Array:
        rate = bounded_exp(eta)
        return rate * np.exp(-rate)

    def log_likelihood(self, y: Array, eta: Array) -> Array:
        log_hit: Array = np.log(self.mean(np.maximum(eta, -40))) + np.minimum(eta + 40, 0)
        return y * log_hit - (1 - y) * bounded_exp(eta)

    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        rate = bounded_exp(eta)
        up = 1 / special.exprel(rate)  # the slope of log π; that of log(1 − π) is −rate
        return y * up - (1 - y) * rate, y * up * np.maximum(up - 1 + rate, 0) + (1 - y) * rate

    def information(self, eta: Array) -> Array:
        rate = bounded_exp(eta)
        return rate / special.exprel(rate)
