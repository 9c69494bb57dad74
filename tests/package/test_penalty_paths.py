"""The quick ways along a penalised path, against one plain fit at each penalty."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from regnotes.solvers import penalty_paths
from regnotes.solvers.fast.homotopy import lasso_by_bends
from regnotes.solvers.shrinkage import lasso_least_squares


def columns(kind, n, p):
    rng = np.random.default_rng(n + p)
    x = rng.normal(size=(n, p))
    if kind == "correlated":
        x = x.cumsum(axis=1)
    elif kind == "rare":
        x = np.where(x > 1.7, 1.0, 0)
        x[np.arange(p) % n, np.arange(p)] = 1
    elif kind == "copies":
        x[:, 1], x[:, 2] = x[:, 0], -x[:, 0]
    elif kind == "near copies":
        x[:, 1:4] = x[:, [0, 4, 5]] + [1e-2, 1e-4, 1e-6] * x[:, 1:4]
    elif kind == "outliers":
        x = x / rng.normal(size=(n, p)) ** 2
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    return z, z[:, 0] - z[:, 4] + z[:, 5] / 2 + rng.normal(size=n)


@pytest.mark.parametrize("shape", [(60, 12), (40, 70), (20, 100)])
@pytest.mark.parametrize(
    "kind", ["plain", "correlated", "rare", "copies", "near copies", "outliers"]
)
def test_following_the_bends_gives_the_minimum_at_each_penalty(kind, shape):
    z, y = columns(kind, *shape)
    z, y = z / np.sqrt(len(z)), (y - y.mean()) / np.sqrt(len(z))
    penalties = np.abs(y @ z).max() * np.geomspace(1, 1e-3, 30)
    singly = np.vstack([lasso_least_squares(z, y, each[None]) for each in penalties])
    followed = lasso_by_bends(z, y, penalties)
    if kind in ("plain", "correlated"):
        assert len(followed) == len(penalties)
        assert ((singly[:-1] != 0) & (singly[1:] == 0)).any() or shape[0] > shape[1]
    if kind == "copies":  # the minimum is not unique, which the plain solver must settle
        assert len(followed) < len(penalties)
    assert_allclose(followed, singly[: len(followed)], atol=1e-7)
    assert np.array_equal(followed == 0, singly[: len(followed)] == 0)
    assert_allclose(lasso_least_squares(z, y, penalties) @ z.T, singly @ z.T, atol=1e-7)


@pytest.mark.parametrize("shape", [(3300, 16), (45, 60)])
@pytest.mark.parametrize("kind", ["correlated", "rare", "near copies", "outliers"])
@pytest.mark.parametrize("model", [rn.ridge, rn.lasso])
def test_float32_in_the_folds_does_not_move_their_losses(model, kind, shape, monkeypatch):
    z, y = columns(kind, *shape)
    options = {"x": z + 1e4, "y": y > 0, "family": "binomial", "folds": 3}
    options["penalty"] = np.geomspace(0.3, 5e-4, 40)
    monkeypatch.setattr("regnotes.solvers.fast.columns.MANY", 0)
    quick = model(**options)._scores
    monkeypatch.setattr(penalty_paths, "ROUGH", np.inf)
    assert_allclose(quick[0], model(**options)._scores[0], rtol=1e-4)


def test_copies_among_many_columns_share_their_slope():
    z, y = columns("copies", 61, 150)
    path = rn.lasso(x=z, y=y, folds=3).path
    assert path["x1"].max() > 0.1
    assert_allclose(path[["x2", "x3"]], np.outer(path["x1"], [1, -1]), atol=0.01)
