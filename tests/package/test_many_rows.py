"""The short cuts for long data give what the plain way gives."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regnotes as rn
from regnotes.solvers.basis import make_basis
from regnotes.solvers.fast.blocks import gram
from regnotes.solvers.fast.screening import screened_basis
from regnotes.solvers.newton import newton


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("n", "p"), [(5000, 1), (40_000, 2), (20_000, 7), (9000, 13), (9000, 20)])
def test_gram_is_the_plain_product(n, p, order):
    rng = np.random.default_rng(p)
    x, weights = np.array(rng.normal(size=(n, p)), order=order), rng.random(n)
    assert_allclose(gram(x), x.T @ x, atol=1e-8)
    assert_allclose(gram(x, weights), x.T * weights @ x, atol=1e-8)


def long_design():
    return np.asfortranarray(np.random.default_rng(0).normal(size=(30_000, 8)))


def test_a_screened_basis_has_the_root_of_all_the_rows():
    x = long_design()
    basis = screened_basis(x, None, ())
    assert "root" not in vars(basis) and basis.z is x and basis.transform is None
    assert_allclose(basis.root, make_basis(x).root)


def test_rows_outside_the_sample_can_still_make_columns_nearly_dependent():
    x = long_design()
    x[1, :2] = 1e7
    assert screened_basis(x, None, ()).transform is not None
    x[1, :2] = 1e200
    with pytest.raises(rn.RegnotesError, match="x1"):
        screened_basis(x, None, ())


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize(
    ("level", "slope", "shift"), [(-5, 1, 0), (0, 2, 0), (3, 0.3, 0), (0, 1, 40), (0, 1, -800)]
)
def test_rare_events_strong_effects_and_distant_offsets_need_one_or_two_full_steps(
    family, level, slope, shift
):
    rng = np.random.default_rng(1)
    a, b, o = rng.normal(size=(3, 8000))
    eta = level + slope * a + o
    y = rng.poisson(np.exp(eta)) if family == "poisson" else eta > rng.logistic(size=8000)
    fit = rn.glm("y ~ a + b + offset(o)", {"y": y, "a": a, "b": b, "o": o + shift}, family)
    plain = newton(fit._likelihood, np.array([-shift, 0.0, 0.0]))
    assert_allclose(fit.coef, plain.gamma, atol=1e-10)
    assert_allclose(fit.se, np.linalg.norm(plain.root, axis=1), rtol=1e-8)
    assert fit.iterations <= 2


def test_weighted_least_squares_over_several_blocks():
    rng, n = np.random.default_rng(2), 40_000
    x, w = np.column_stack([np.ones(n), rng.normal(size=n)]), rng.exponential(size=n)
    y = x @ [1, 2] + rng.normal(size=n)
    coef, [rss], *_ = np.linalg.lstsq(x * np.sqrt(w)[:, None], y * np.sqrt(w))
    fit = rn.lm(x=x[:, 1], y=y, weights=w)
    assert_allclose([*fit.coef, fit.rss], [*coef, rss], rtol=1e-11)


def test_newey_west_over_several_blocks():
    rng, n, lag = np.random.default_rng(3), 40_000, 3
    fit = rn.lm(x=rng.normal(size=n), y=rng.normal(size=n), vcov="NW", lag=lag)
    x = fit.design.x
    scores, bread = x * fit.residuals.to_numpy()[:, None], np.linalg.inv(x.T @ x)
    half = sum((1 - j / (lag + 1)) * scores[j:].T @ scores[:-j] for j in range(1, lag + 1))
    assert_allclose(fit.vcov(), bread @ (scores.T @ scores + half + half.T) @ bread, rtol=1e-9)


def test_a_weighted_multinomial_of_many_levels_is_that_of_its_table():
    rng, n = np.random.default_rng(4), 9000
    rows = pd.DataFrame({"x": rng.integers(3, size=n), "y": rng.integers(10, size=n)})
    rows["w"] = rng.exponential(size=n)
    table = rows.groupby(["x", "y"], as_index=False).sum()
    long, short = (rn.multinom("y ~ x", data, "w") for data in (rows, table))
    assert_allclose(long.tidy(), short.tidy(), atol=1e-8)


def survey(origin):
    rng, n = np.random.default_rng(5), 8000
    data = pd.DataFrame({"t": rng.integers(6, size=n), "a": rng.normal(size=n)})
    eta = 0.2 * data["t"] + data["a"] / 2
    return data.assign(
        year=data["t"] + origin,
        y=eta + rng.normal(size=n),
        event=eta > rng.logistic(size=n),
        count=rng.poisson(np.exp(eta)),
        w=rng.exponential(size=n),
    )


@pytest.mark.parametrize("origin", [2015, -50_000, 10**7])
@pytest.mark.parametrize(
    ("model", "response", "options"),
    [
        (rn.lm, "y", {}),
        (rn.lm, "y", {"weights": "w", "vcov": "HC3"}),
        (rn.rq, "y", {}),
        (rn.glm, "event", {"family": "binomial"}),
        (rn.glm, "count", {"family": "poisson"}),
    ],
)
def test_a_distant_origin_changes_only_the_intercept(origin, model, response, options):
    data = survey(origin)
    far, near = (model(f"{response} ~ a + {time}", data, **options) for time in ("year", "t"))
    assert (far._basis.z[:, 1] == data["a"]).all() == (abs(origin) < 10**7)  # centring, or QR
    assert_allclose(far.coef, near.coef - [origin * near.coef["t"], 0, 0], rtol=1e-11)
    assert_allclose(far.se[1:], near.se[1:], rtol=1e-8 if model is rn.glm else 1e-11)
    assert_allclose(far.predict(data[:9], "confidence"), near.predict(data[:9], "confidence"), 1e-8)


def test_centring_does_not_pass_off_rounding_as_a_predictor():
    data = survey(2015)
    for column in "I((a + 1000) - a)", "I(year - t + 1e-13 * a)", "I(year / 3)":
        with pytest.raises(rn.DependentColumnsError):
            rn.lm(f"y ~ year + {column}", data)
