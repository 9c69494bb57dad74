"""The Durbin–Watson test for correlation between neighbouring errors."""

import math

import numpy as np
import pandas as pd
from scipy import special

from regnotes.analysis.reference import check_residuals, linear
from regnotes.arrays import Array
from regnotes.errors import check_choice
from regnotes.models.linear import LinearFit
from regnotes.tables.results import result_series

EXACT_BELOW = 100  # rows


def durbin_watson(fit: LinearFit, alternative: str = "greater") -> "pd.Series[float]":
    """Test whether each error is correlated with the one in the row before.

    The `statistic` is near 2 for independent errors, and smaller for positive correlation. The
    `pvalue` assumes normal errors. It is exact for fewer than 100 rows and a normal approximation
    otherwise, as in R's `lmtest::dwtest`. A weighted fit is tested on √w times its residuals.

    Args:
        fit: A fit from `lm`, to rows in order of time. Rows that it left out are skipped.
        alternative: That the correlation is `"greater"` than zero, `"less"`, or `"two.sided"`.

    >>> import regnotes as rn
    >>> fit = rn.lm("stack_loss ~ .", rn.data.load("stackloss"))
    >>> rn.durbin_watson(fit).round(3).to_dict()
    {'statistic': 1.485, 'pvalue': 0.043}
    """
    check_choice("alternative", alternative, ("greater", "less", "two.sided"))
    fit = linear(fit, "durbin_watson")
    check_residuals(fit, "durbin_watson")
    residuals, weights = fit._scaled_residuals, fit.design.weights
    statistic = float(np.sum(np.diff(residuals) ** 2) / np.sum(residuals**2))
    orthonormal = fit._basis.z @ fit._basis.root
    if weights is not None:
        orthonormal *= np.sqrt(weights)[:, None]
    method = "exact" if fit.nobs < EXACT_BELOW else "approximate"
    below, above = (_exact if method == "exact" else _approximate)(statistic, orthonormal)
    pvalues = {"greater": below, "less": above, "two.sided": min(2 * below, 2 * above, 1)}
    return result_series(
        {"statistic": statistic, "pvalue": pvalues[alternative]},
        [(f"checks.dw_{method}", {}), (f"checks.dw_{alternative.replace('.', '_')}", {})],
    )


def _exact(statistic: float, orthonormal: Array) -> tuple[float, float]:
    """The statistic is Σλᵢzᵢ² / Σzᵢ², for standard normal zᵢ that span the residuals."""
    residual_space = np.linalg.qr(orthonormal, mode="complete").Q[:, orthonormal.shape[1] :]
    gaps = np.linalg.svd(np.diff(residual_space, axis=0), compute_uv=False) ** 2
    gaps = np.append(gaps, np.zeros(residual_space.shape[1] - len(gaps))) - statistic
    return _chance_negative(gaps), _chance_negative(-gaps)


def _chance_negative(weights: Array) -> float:
    """P(Σ wᵢzᵢ² ≤ 0), by inverting the moment generating function M.

    It is the integral of −M(s)/2πis along any upright line between 0 and M's first pole on the
    left. On the line through the saddle point little cancels, so tiny chances keep their digits.
    """
    if weights.max() < 1e-12 or weights.min() > -1e-12:
        return 1.0 if weights.max() < 1e-12 else 0.0

    def log_integrand(s: Array) -> Array:
        return np.asarray(-np.log(1 - 2 * np.outer(s, weights)).sum(axis=1) / 2 - np.log(-s))

    pole = 1 / (2 * weights.min())
    candidates = pole * np.linspace(0, 1, 202)[1:-1]
    saddle = candidates[log_integrand(candidates).argmin()]
    reach, step = min(-saddle, saddle - pole), 0.05
    u = np.arange(step / 2, 40, step)  # heights of reach·sinh(u) cover the long tail in few steps
    values = np.exp(log_integrand(saddle + 1j * reach * np.sinh(u))).real * reach * np.cosh(u)
    return float(np.clip(values.sum() * step / math.pi, 0, 1))


def _approximate(statistic: float, orthonormal: Array) -> tuple[float, float]:
    """A normal distribution with the exact mean and variance, which need no n × n matrix."""
    n, p = orthonormal.shape
    steps = np.diff(orthonormal, axis=0)
    inner = steps.T @ steps
    bends = np.sum(np.diff(steps, axis=0) ** 2) + np.sum(steps[[0, -1]] ** 2)
    mean = (2 * (n - 1) - np.trace(inner)) / (n - p)
    mean_square = (2 * (3 * n - 4) - 2 * bends + np.sum(inner**2)) / (n - p)
    z = (statistic - mean) / math.sqrt(2 * (mean_square - mean**2) / (n - p + 2))
    return float(special.ndtr(z)), float(special.ndtr(-z))
