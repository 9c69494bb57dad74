"""The families of a generalised linear model: a distribution for the response, and a link."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import special

from regnotes.arrays import Array, Mask, weigh
from regnotes.errors import RegnotesError
from regnotes.messages import say
from regnotes.solvers.links import (
    LARGEST,
    ComplementaryLogLog,
    Link,
    Log,
    Logit,
    ProbabilityLink,
    Probit,
    bounded_exp,
)


@dataclass(frozen=True)
class Family(ABC):
    """The likelihood of responses `y`, row by row, as a function of the linear predictor η."""

    y: Array
    weights: Array | None
    link: Link

    kind: ClassVar[str]  # of response, which chooses the wording of messages
    links: ClassVar[tuple[Link, ...]]  # the first is the default
    bounds: ClassVar[tuple[float, float]]  # of the mean

    def __getitem__(self, rows: slice) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, y=self.y[rows], weights=weights)

    @abstractmethod
    def start(self) -> Array | None:
        """A first guess at each η, or None to start from zero."""

    @abstractmethod
    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        """The slope of each row's log-likelihood in η, and its curvature with the sign turned."""

    @abstractmethod
    def information(self, eta: Array) -> Array:
        """Each row's expected curvature: the weights W in the covariance (X'WX)⁻¹."""

    @abstractmethod
    def deviances(self, eta: Array) -> Array:
        """Twice what each row's log-likelihood would gain if its mean were its own y."""

    @abstractmethod
    def log_likelihood(self, eta: Array) -> Array:
        """Each row's log-likelihood."""

    @abstractmethod
    def simulate(self, mean: Array, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        """New responses with these means."""

    @property
    def name(self) -> str:
        """The model's name, which chooses the summary's title."""
        return type(self).__name__.lower()

    @property
    def canonical(self) -> bool:
        """Whether the curvature does not depend on y, and so equals the information.

        False is always safe: True only spares working the information out.
        """
        return False

    def limited(self) -> tuple[Mask, Mask]:
        """The rows whose likelihood vanishes as η → −∞, and those where it does as η → +∞.

        The maximum exists if every direction in which the coefficients can go meets such a row.
        """
        return self.y > self.bounds[0], self.y < self.bounds[1]

    def kernel(self, eta: Array) -> Array:
        """The log-likelihood up to a constant, which is all that a solver needs."""
        return -self.deviances(eta) / 2

    def rough_slope(self, eta: Array) -> Array:
        """The slope alone. It may trade its last digits for speed."""
        return self.derivatives(eta)[0]

    def pearson(self, eta: Array) -> Array:
        """y − μ, over the standard deviation of y."""
        return self.derivatives(eta)[0] / np.sqrt(np.maximum(self.information(eta), 1e-305))


@dataclass(frozen=True)
class Binomial(Family):
    """Proportions of events, each out of `weights` trials (one, if None)."""

    link: ProbabilityLink

    kind = "binary"
    links = (Logit(), Probit(), ComplementaryLogLog())
    bounds = (0, 1)

    @property
    def name(self) -> str:
        return self.link.name

    @property
    def canonical(self) -> bool:
        return isinstance(self.link, Logit)

    def start(self) -> None:
        return None

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        slope, curvature = self.link.derivatives(self.y, eta)
        return weigh(slope, self.weights), weigh(curvature, self.weights)

    def information(self, eta: Array) -> Array:
        return weigh(self.link.information(eta), self.weights)

    def deviances(self, eta: Array) -> Array:
        loss = -self.kernel(eta)
        if np.any(self.y * (1 - self.y)):  # for a 0/1 response the best is zero
            loss -= weigh(special.entr(self.y) + special.entr(1 - self.y), self.weights)
        return 2 * np.maximum(loss, 0)

    def log_likelihood(self, eta: Array) -> Array:
        if (trials := self.weights) is None:
            return self.kernel(eta)
        events = trials * self.y
        orders: Array = -np.log1p(trials) - special.betaln(events + 1, trials - events + 1)
        return self.kernel(eta) + orders

    def simulate(self, mean: Array, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        trials = np.ones(len(mean)) if self.weights is None else self.weights
        if np.any(trials % 1):
            raise RegnotesError(say("solvers.simulate_trials"))
        return rng.binomial(trials.astype(int), mean, shape) / trials

    def kernel(self, eta: Array) -> Array:
        return weigh(self.link.log_likelihood(self.y, eta), self.weights)

    def rough_slope(self, eta: Array) -> Array:
        return weigh(self.link.rough_slope(self.y, eta), self.weights)


@dataclass(frozen=True)
class Poisson(Family):
    """Counts with mean and variance μ = e^η. A row of weight 2 counts twice."""

    kind = "count"
    links = (Log(),)
    bounds = (0, np.inf)

    @property
    def canonical(self) -> bool:
        return True

    def start(self) -> Array:
        return self.link(self.y + 0.1 * (min(self.y.mean(), 1) or 1))

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        mean = bounded_exp(eta)
        return weigh(self.y - mean, self.weights), weigh(mean, self.weights)

    def information(self, eta: Array) -> Array:
        return weigh(bounded_exp(eta), self.weights)

    def deviances(self, eta: Array) -> Array:
        each = self._y_log_ratio(eta) - (self.y - bounded_exp(eta))
        return 2 * weigh(np.maximum(each, 0), self.weights)

    def log_likelihood(self, eta: Array) -> Array:
        return weigh(self.y * eta - bounded_exp(eta) - special.gammaln(self.y + 1), self.weights)

    def simulate(self, mean: Array, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        if self.weights is not None and np.any(self.weights != 1):
            raise RegnotesError(say("solvers.simulate_weighted_counts"))
        return rng.poisson(mean, shape).astype(np.float64)

    def rough_slope(self, eta: Array) -> Array:
        return weigh(self.y - bounded_exp(eta), self.weights)

    def _y_log_ratio(self, eta: Array) -> Array:
        """y log(y/μ), which is zero for a count of zero."""
        log_y: Array = np.log(np.maximum(self.y, 1e-300))
        return self.y * (log_y - np.minimum(eta, LARGEST))


@dataclass(frozen=True)
class NegativeBinomial(Poisson):
    """Counts with mean μ = e^η and variance μ + μ²/θ: Poisson, with a gamma-distributed mean."""

    theta: float

    @property
    def canonical(self) -> bool:
        return False

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        mean = bounded_exp(eta)
        share = self.theta / (self.theta + mean)  # μ over the variance
        slope, curvature = (self.y - mean) * share, mean * share * share * (1 + self.y / self.theta)
        return weigh(slope, self.weights), weigh(curvature, self.weights)

    def information(self, eta: Array) -> Array:
        mean = bounded_exp(eta)
        return weigh(mean / (1 + mean / self.theta), self.weights)

    def deviances(self, eta: Array) -> Array:
        y, theta = self.y, self.theta
        log_ratio = np.log1p(y / theta) - np.log1p(bounded_exp(eta) / theta)
        each = self._y_log_ratio(eta) - (y + theta) * log_ratio
        return 2 * weigh(np.maximum(each, 0), self.weights)

    def log_likelihood(self, eta: Array) -> Array:
        y, theta = self.y, self.theta
        orders = -np.log(y + theta) - special.betaln(y + 1, theta)
        each = y * (eta - np.log(theta)) - (y + theta) * np.log1p(bounded_exp(eta) / theta)
        return weigh(orders + each, self.weights)

    def simulate(self, mean: Array, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return super().simulate(rng.gamma(self.theta, mean / self.theta, shape), rng, shape)

    def rough_slope(self, eta: Array) -> Array:
        mean = bounded_exp(eta)
        return weigh((self.y - mean) * (self.theta / (self.theta + mean)), self.weights)
