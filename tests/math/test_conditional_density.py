import json

import numpy as np
import pytest
from scipy import special, stats

import regnotes as rn
from tests.math.printed import binary_data, gradient, hessian, minimum
from tests.paths import ROOT

X, y = binary_data(p=2)
x, at, h = X[:, 1], 0.6, 0.7
beta = np.array([0.3, -0.4])
KERNELS = {"K_h": stats.norm(0, h).pdf, "x": at, "x_i": x, "y_i": y}


def loglik(b, outcomes=y):
    return stats.bernoulli.logpmf(outcomes, special.expit(X @ b)).sum()


def penalised(b):
    pi = special.expit(X @ b)
    return loglik(b) + np.log(np.linalg.svd(X.T * np.sqrt(pi * (1 - pi)))[1]).sum()


def test_eq_bayes(eq):
    laws = stats.norm(0, 1), stats.gamma(2)
    strip = np.array([law.cdf(at + 1e-5) - law.cdf(at - 1e-5) for law in laws]) * [0.7, 0.3]
    densities = {"f_0(x)": laws[0].pdf(at), "f_1(x)": laws[1].pdf(at)}
    eq.holds(densities | {"q": 0.3, r"\pi(x)": strip[1] / strip.sum()})


def test_eq_kernel(eq):
    eq.holds({"K_h(u)": stats.norm(0, h).pdf(at), "u": at, "h": h})


def test_eq_density(eq):
    f0, f1 = (stats.gaussian_kde(g, h / g.std(ddof=1))(at)[0] for g in (x[y == 0], x[y == 1]))
    sizes = {"n_0": (1 - y).sum(), "n_1": y.sum()}
    eq.holds(KERNELS | sizes | {r"\hat f_0(x)": f0, r"\hat f_1(x)": f1})


@pytest.mark.parametrize("sample", [np.linspace(1, 9, len(y)), np.exp(np.linspace(0, 9, len(y)))])
def test_eq_bandwidth(eq, sample):
    spreads = {"s": sample.std(ddof=1), r"\mathrm{IQR}": stats.iqr(sample)}
    chosen = rn.conditional_density(x=sample, y=y).bandwidth
    eq.holds(spreads | {"h": chosen, "n": len(y)})


def test_eq_smoother(eq):
    curve = rn.conditional_density(x=x, y=y, at=[at], bandwidth=h)
    eq.holds(KERNELS | {r"\hat\pi(x)": curve.probability[0]})


def test_eq_uphill(eq):
    direction = np.array([-0.5, 1.2])
    split = (X @ direction > 0).astype(float)

    def along(b, t):
        rate = gradient(lambda t: loglik(beta + t * b, split), t)
        rows = {"y_i": split, r"\pi_i": special.expit(X @ (beta + t * b)), "x_i": X}
        return rows | {"b": b, r"\frac{d}{dt} \ell(\beta + t b)": rate}

    eq.holds(along(direction, 2.0))
    eq.holds(along(direction / 100, 200.0))  # so the bound can be no more than 0
    eq.fails(along(0 * direction, 2.0))


def test_eq_firth(eq):
    sides = {r"\ell^*(\beta)": penalised(beta), r"\ell(\beta)": loglik(beta)}
    eq.holds(sides | {r"I(\beta)": -hessian(loglik, beta)})


def test_eq_firth_two(eq):
    def objective(pi):
        design, b = np.array([[1, -1], [1, 1]]), np.array([0, special.logit(pi).item()])

        def two_points(b):
            return stats.bernoulli.logpmf([0, 1], special.expit(design @ b)).sum()

        chance = special.expit(design @ b)
        information = (design.T * chance * (1 - chance)) @ design
        return two_points(b) + np.linalg.slogdet(information)[1] / 2

    rate = {r"\frac{d\ell^*}{d\pi}": gradient(objective, 0.6)}
    eq.holds(rate | {r"\ell^*": objective(0.6), r"\pi": 0.6})


def test_eq_firth_score(eq):
    pi = special.expit(X @ minimum(lambda b: -penalised(b), beta))
    leverage = (np.linalg.qr(X * np.sqrt(pi * (1 - pi))[:, None])[0] ** 2).sum(axis=1)
    eq.holds({"y_i": y, r"\pi_i": pi, "h_i": leverage, "x_i": X})


def test_key_results_are_r_s(values):
    reference = json.loads((ROOT / "tests/package/reference.json").read_text(encoding="utf-8"))
    exact = reference["challenger_cdplot"]["probability_exact"]
    assert values["cdplot_values"] == pytest.approx(exact[:5])
    firth = reference["endometrial_firth"]["coef"]
    assert values["firth_coef"] == pytest.approx(list(firth.values()))
