"""Models with one linear predictor, η = Xβ + offset."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from regnotes.arrays import Array
from regnotes.design.record import Design, encode, note_event
from regnotes.errors import RegnotesError, check_choice
from regnotes.inputs.rows import Rows
from regnotes.messages import say
from regnotes.models.base import Data, Model
from regnotes.models.inference import Inference, critical_value
from regnotes.solvers.basis import Basis
from regnotes.solvers.fast.blocks import squared_lengths
from regnotes.tables.headings import headed
from regnotes.tables.results import labels


class NewRows(NamedTuple):
    """Rows to predict for: in the coordinates of the basis, their η, and their labels."""

    z: Array
    eta: Array
    rows: Rows


class LinearPredictor(Model):
    """A model whose prediction is a function of η."""

    def __init__(self, design: Design, basis: Basis, gamma: Array) -> None:
        self.design = design
        self._basis = basis
        self._gamma = gamma  # coefficients of the basis, whose columns span those of the design
        self._coef = basis.to_x(gamma)

    @property
    def fitted(self) -> "pd.Series[float]":
        """The prediction for each row used, labelled like the data.

        >>> import regnotes as rn
        >>> rn.lm(x=[0, 1, 2], y=[1, 4, 4]).fitted.round(1).tolist()
        [1.5, 3.0, 4.5]
        """
        return self._predictions(self._new_rows(None))

    def predict(self, newdata: Data = None) -> "pd.Series[float] | pd.DataFrame":
        """One prediction for each row of `newdata`, in order; NaN where a value is missing.

        Args:
            newdata: The rows to predict. None means those of the fit.

        >>> import regnotes as rn
        >>> fit = rn.lda("diabetes ~ glu", rn.data.load("pima"))
        >>> fit.predict({"glu": [180]}).round(2).tolist()
        [0.85]
        """
        return self._predictions(self._new_rows(newdata))

    @property
    def _eta(self) -> Array:
        return self._new_rows(None).eta

    def _mean(self, eta: Array) -> Array:
        return eta

    def _slope(self, eta: Array) -> Array:
        """The derivative of `_mean`."""
        return np.ones_like(eta)

    def _new_rows(self, newdata: Data) -> NewRows:
        x, offset, rows = encode(self.design, newdata)
        z = self._basis.z if newdata is None else self._basis.to_z(x)
        return NewRows(z, z @ self._gamma if offset is None else z @ self._gamma + offset, rows)

    def _predictions(self, new: NewRows) -> "pd.Series[float]":
        return note_event(self.design, new.rows.series(self._mean(new.eta)))


class Fit(LinearPredictor, Inference):
    """A regression with standard errors: what `lm`, `glm`, `gls`, `rq` and `rlm` return.

    Its `design` holds the rows and columns that were used.

    >>> import regnotes as rn
    >>> fit = rn.rq("foodexp ~ income", rn.data.load("engel"))
    >>> isinstance(fit, rn.Fit)
    True
    """

    _eta_label = "plot.fitted"

    @property
    @abstractmethod
    def _root(self) -> Array:
        """A matrix A with AA' the covariance of the basis coefficients."""

    @property
    def residuals(self) -> "pd.Series[float]":
        """Observed minus fitted, for each row used.

        >>> import regnotes as rn
        >>> fit = rn.lm(x=[0, 1, 2], y=[1, 4, 4])
        >>> fit.residuals.round(1).tolist()
        [-0.5, 1.0, -0.5]
        """
        return self._by_row(self._residuals)

    def vif(self) -> "pd.Series[float]":
        """Each term's variance inflation factor: 1 if it is uncorrelated with the other terms.

        For a term of several columns, such as a factor, this is Fox and Monette's generalised one.

        >>> import regnotes as rn
        >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.vif().round(2).to_dict()
        {'air_flow': 2.91, 'water_temp': 2.57, 'acid_conc': 1.33}
        """
        if not self.design.intercept:
            raise RegnotesError(say("model.needs_intercept", name="vif"))
        root = self._basis.to_x(self._unscaled_root)

        def log_det(columns: Iterable[int]) -> float:
            r = np.linalg.qr(root[sorted(columns)].T).R
            return 2 * float(np.log(np.abs(r.diagonal())).sum())

        slopes = set(range(1, len(root)))
        logs = {
            term: log_det(columns) + log_det(slopes - set(columns)) - log_det(slopes)
            for term, columns in self.design.terms.items()
        }
        return pd.Series(np.exp(list(logs.values())), list(logs))

    def predict(
        self, newdata: Data = None, interval: str | None = None, level: float = 0.95
    ) -> "pd.Series[float] | pd.DataFrame":
        """One prediction for each row of `newdata`, in order; NaN where a value is missing.

        Args:
            newdata: The rows to predict. None means those of the fit.
            interval: `"confidence"` gives the columns `fit`, `lower` and `upper`.
            level: The confidence level.

        >>> import regnotes as rn
        >>> fit = rn.rq("foodexp ~ income", rn.data.load("engel"))
        >>> fit.predict({"income": [1000]}, interval="confidence").round()
             fit  lower  upper
        0  642.0  620.0  664.0
        """
        check_choice("interval", interval, (None, "confidence"))
        return self._predict(self._new_rows(newdata), interval, level)

    def _predict(
        self,
        new: NewRows,
        interval: str | None,
        level: float,
        se_fit: bool = False,
        on_link: bool = False,
        noise: Array | float = 0,
    ) -> "pd.Series[float] | pd.DataFrame":
        """An interval is found for η, with any further variance `noise`, and then transformed."""
        mean: Callable[[Array], Array] = np.asarray if on_link else self._mean
        if not interval and not se_fit:
            return new.rows.series(new.eta) if on_link else self._predictions(new)
        variance = squared_lengths(new.z, self._root)
        columns = {"fit": mean(new.eta)}
        if interval:
            reach = critical_value(level, self._df_test) * np.sqrt(variance + noise)
            columns |= {"lower": mean(new.eta - reach), "upper": mean(new.eta + reach)}
        if se_fit:
            columns["se"] = np.sqrt(variance) * (1 if on_link else self._slope(new.eta))
        table = new.rows.frame(np.array([*columns.values()]).T, labels(tuple(columns)), headed)
        return note_event(self.design, table)

    @property
    def _coef_root(self) -> Array:
        return self._basis.to_x(self._root)

    @property
    def _unscaled_root(self) -> Array:
        """The model's own `_root`, up to a constant factor."""
        return self._root

    @property
    def _residuals(self) -> Array:
        return self.design.y - self._eta

    @property
    def _scaled_residuals(self) -> Array:
        """Residuals that have the same spread in every row, if the model is right."""
        weights = self.design.weights
        return self._residuals if weights is None else self._residuals * np.sqrt(weights)

    @property
    def _residual_label(self) -> str:
        return "plot.residual" if self.design.weights is None else "plot.weighted_residual"
