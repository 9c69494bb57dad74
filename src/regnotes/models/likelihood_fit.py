"""What `lm` and `glm` share because both end in weighted least squares."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from regnotes.arrays import Array, weigh
from regnotes.errors import ConvergenceError, SeparationError, check_choice
from regnotes.models.fit import Fit
from regnotes.models.refits import Refits
from regnotes.models.standard_errors import KINDS, StandardErrors
from regnotes.solvers.covariance import sandwich
from regnotes.solvers.fast.blocks import squared_lengths
from regnotes.tables.headings import headed
from regnotes.tables.results import labels

FULL_LEVERAGE = 1 - 1e-10  # such a row is fitted exactly whatever its response
_INFLUENCE = ("hat", "rstandard", "rstudent", "cooks_distance", "dffits", "covratio")


class LikelihoodFit(Fit):
    """A fit with leverages, and so with influence measures and robust standard errors."""

    _losses_compare = True
    _robust_root: Array | None = None

    def influence(self) -> pd.DataFrame:
        """How unusual each row is, and how much the fit depends on it.

        `hat` is the leverage. `rstandard` is the residual over its standard error, and `rstudent`
        the same with the row left out of the fit. Without the row, `cooks_distance` measures how
        far the coefficients move, `dffits` how far its own fitted value does, and `covratio` how
        the determinant of their covariance changes. A row of leverage 1 has NaN for all but `hat`.

        >>> import regnotes as rn
        >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.influence().tail(1).round(2)
             hat  rstandard  rstudent  cooks_distance  dffits  covratio
        20  0.28      -2.64     -3.33            0.69    -2.1      0.22
        """
        (hat, free), p = self._leverage(), len(self._coef)
        residuals, sigma_without = self._leave_one_out(free)
        with np.errstate(all="ignore"):  # the other rows may fit exactly
            standard, student, pearson = self._standardize(residuals, free, sigma_without)
            deleted, odds = residuals / sigma_without, hat / free
            shrink = self.df_resid / (self.df_resid - 1 + deleted**2)
            table = np.array(
                [
                    hat,
                    standard,
                    student,
                    pearson**2 * odds / p,
                    deleted * odds**0.5,
                    shrink**p / free,
                ]
            )
        return self.design.rows.frame(table.T, labels(_INFLUENCE), headed)

    def dfbetas(self) -> pd.DataFrame:
        """How far each coefficient falls when each row is left out, in standard errors.

        For a `glm` this is R's approximation by one Newton step.

        >>> import regnotes as rn
        >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
        >>> fit.dfbetas().tail(1).round(2)
            (Intercept)  air_flow  water_temp  acid_conc
        20          0.4     -1.62        1.64      -0.36
        """
        free, root = self._leverage()[1], self._basis.to_x(self._unscaled_root)
        directions = self._unscaled_root @ (root.T / np.linalg.norm(root, axis=1))
        residuals, sigma_without = self._leave_one_out(free)
        with np.errstate(all="ignore"):
            size = np.sqrt(weigh(1 / free, self._working_weights)) * residuals / sigma_without
            return self.design.rows.frame(self._basis.z @ directions * size[:, None], self._names)

    def vcov(self, kind: str | None = None) -> pd.DataFrame:
        """The covariance matrix of the coefficients; its diagonal holds the squared `se`.

        Args:
            kind: By default, the one chosen at the fit. Otherwise `"classical"`, or `"HC0"` to
                `"HC3"`, which stay valid when the variance differs from row to row.

        >>> import regnotes as rn
        >>> fit = rn.lm("foodexp ~ income", rn.data.load("engel"))
        >>> for kind in "classical", "HC3":
        ...     print(kind, round(fit.vcov(kind).loc["income", "income"] ** 0.5, 4))
        classical 0.0144
        HC3 0.0664
        """
        check_choice("kind", kind, (None, *KINDS))
        root = self._root if kind is None else self._root_for(StandardErrors(kind))
        return self._covariance(self._basis.to_x(root))

    @property
    @abstractmethod
    def _classical_root(self) -> Array:
        """`_root` if the model's own variance is right."""

    @property
    @abstractmethod
    def _working_weights(self) -> Array | None:
        """W, where `_unscaled_root` is a root of (Z'WZ)⁻¹."""

    @property
    @abstractmethod
    def _scores(self) -> Array:
        """The slope of each row's log-likelihood in its linear predictor."""

    @abstractmethod
    def _standardize(
        self, residuals: Array, free: Array, sigma_without: Array
    ) -> tuple[Array, Array, Array]:
        """Standardised, studentised and standardised Pearson residuals, given what `_leave_one_out`
        returns and `free`, which is 1 − leverage."""

    @property
    def _root(self) -> Array:
        return self._classical_root if self._robust_root is None else self._robust_root

    @property
    def _df_test(self) -> float:
        return self._errors.df(self.design)

    def _use(self, errors: StandardErrors) -> None:
        """Let every standard error, test and interval follow this choice."""
        if errors.robust:
            self._errors, self._robust_root = errors, self._root_for(errors)

    def _root_for(self, errors: StandardErrors) -> Array:
        if not errors.robust:
            return self._classical_root
        hat = self._hat() if errors.kind in ("HC2", "HC3") else None
        meat = errors.meat(self.design, self._basis.z, self._scores, hat)
        return sandwich(self._unscaled_root, meat)

    @property
    def _classical_coef_root(self) -> Array:
        return self._basis.to_x(self._classical_root)

    def _hat(self) -> Array:
        hat = weigh(squared_lengths(self._basis.z, self._unscaled_root), self._working_weights)
        hat[hat > FULL_LEVERAGE] = 1
        return hat

    def _leverage(self) -> tuple[Array, Array]:
        """The leverages, and one minus them with NaN in place of 0."""
        hat = self._hat()
        return hat, np.where(hat < 1, 1 - hat, np.nan)

    def _leave_one_out(self, free: Array) -> tuple[Array, Array]:
        """Each residual over √(1 − leverage), and σ as the other rows estimate it."""
        scaled = self._scaled_residuals
        residuals = scaled / np.sqrt(free)
        others = np.maximum(scaled @ scaled - residuals**2, 0)
        return residuals, np.sqrt(others / (self.df_resid - 1 or np.nan))

    def _refit_singly(self, responses: Array) -> Refits:
        """For robust standard errors, which each replicate has to work out for itself."""
        coef, se = np.full((2, len(responses), len(self._coef)), np.nan)
        for i, y in enumerate(responses):
            with suppress(SeparationError, ConvergenceError):
                fit = self._fit_to(replace(self.design, y=y))
                coef[i], se[i] = fit._coef, fit._se
        frames = (pd.DataFrame(each, columns=self._names) for each in (coef, se))
        return Refits(next(frames), next(frames), self._df_test)
