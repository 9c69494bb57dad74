"""Weighted least squares."""

from typing import NamedTuple

from regnotes.arrays import Array
from regnotes.solvers.basis import Basis
from regnotes.solvers.fast.blocks import cross_products, residual_products
from regnotes.solvers.fast.refinement import is_accurate, refine


class LeastSquares(NamedTuple):
    """Coefficients of X (`coef`) and of Z (`gamma`), residuals, and their weighted squares' sum."""

    coef: Array
    gamma: Array
    residuals: Array
    rss: float


def normal_equations(basis: Basis, y: Array, weights: Array | None) -> tuple[Array, float]:
    """The solution of Z'WZ g = Z'Wy, and y'Wy."""
    right, squares = cross_products(basis.z, y, weights)
    return basis.solve(right), squares


def least_squares(x: Array, y: Array, weights: Array | None, basis: Basis) -> LeastSquares:
    """Minimise Σ wᵢ(yᵢ − xᵢ'β)²."""
    gamma, total = normal_equations(basis, y, weights)
    residuals, products, rss = residual_products(basis.z, y, weights, gamma)
    # Exact residuals are orthogonal to Z. Regressing ours on Z recovers what rounding lost.
    gamma += basis.solve(products)
    coef = basis.to_x(gamma)
    if not is_accurate(basis, coef, total, rss):
        coef, residuals, rss = refine(x, y, weights, basis, coef, total)
    return LeastSquares(coef, gamma, residuals, rss)
