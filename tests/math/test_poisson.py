import numpy as np
import pytest
from scipy import special, stats

import regnotes as rn
from tests.math.printed import Law, gradient, hessian

rng = np.random.default_rng(0)
X = np.column_stack([np.ones(12), rng.uniform(0.2, 2, 12)])
t, beta = rng.uniform(2, 9, 12), np.array([0.4, 0.6])
mu = t * np.exp(X @ beta)
y = rng.poisson(mu)
# No intercept, or the deviance's last two terms would cancel and hide a misprint.
fit = rn.glm("y ~ x - 1 + offset(log(t))", {"y": y, "x": X[:, 1], "t": t}, family="poisson")

# Each member: a response, its log-density at a linear predictor, b, the mean, V and φ.
MEMBERS = {
    "normal": (
        y / 3,
        lambda y, eta: stats.norm.logpdf(y, eta, 1.5),
        lambda eta: eta**2 / 2,
        lambda eta: eta,
        np.ones_like,
        1.5**2,
    ),
    "bernoulli": (
        y % 2,
        lambda y, eta: stats.bernoulli.logpmf(y, special.expit(eta)),
        lambda eta: np.log1p(np.exp(eta)),
        special.expit,
        lambda mean: mean * (1 - mean),
        1.0,
    ),
    "poisson": (y, lambda y, eta: stats.poisson.logpmf(y, np.exp(eta)), np.exp, np.exp, abs, 1.0),
}


def loglik(b):
    return stats.poisson.logpmf(y, t * np.exp(X @ b)).sum()


def test_eq_poisson(eq):
    limit = stats.binom.pmf(4, 10**9, 2.7 / 10**9)
    eq.holds({"P(Y = y)": limit, r"\mu": 2.7, "y": 4, "y!": 24})


def test_eq_moments(eq):
    counts = np.arange(100)
    chances = stats.poisson.pmf(counts, 2.7)
    mean = chances @ counts
    eq.holds(
        {
            r"\operatorname{E}(Y)": mean,
            r"\operatorname{Var}(Y)": chances @ (counts - mean) ** 2,
            r"\mu": 2.7,
        }
    )


def test_eq_model(eq):
    two = rn.glm("y ~ x + offset(log(t))", {"y": y, "x": X[:, 1], "t": t}, family="poisson")
    means = two.fitted.to_numpy()
    assert two.simulate(4000, seed=0).var(axis=0) == pytest.approx(means, rel=0.1)
    model = {"t_i": t, "x_i": X, r"\beta": two.coef.to_numpy()}
    eq.holds(model | {"Y_i": Law("Poisson", means.copy()), r"\mu_i": means})


def test_eq_rate_ratio(eq):
    eq.holds({r"\beta_0": 0.4, r"\beta_1": 0.6, "x": 1.3})


def test_eq_log_likelihood(eq):
    eq.holds({r"\ell": loglik(beta), "y_i": y, r"\mu_i": mu, "y_i!": special.factorial(y)})


def test_eq_score(eq):
    derivatives = {"U_j": gradient(loglik, beta), "I_{jk}": -hessian(loglik, beta)}
    eq.holds(derivatives | {"y_i": y, r"\mu_i": mu, "x_{ij}": X, "x_{ik}": X}, rtol=1e-4)


def test_eq_deviance(eq):
    means = fit.fitted.to_numpy()
    lost = stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, means)
    eq.holds({"D": 2 * lost.sum(), "y_i": y, r"\hat\mu_i": means})


def test_eq_se(eq):
    groups = {"y": [7, 19], "x": [0, 1], "t": [30, 55]}
    two = rn.glm("y ~ x + offset(log(t))", groups, family="poisson")
    eq.holds({r"\operatorname{se}(\hat\beta_1)": two.se["x"], "y_0": 7, "y_1": 19})


def test_eq_negative_binomial(eq):
    theta = 2.5
    scaled = stats.gamma(theta, scale=mu / theta)
    variances = {
        r"\operatorname{Var}(Y_i)": stats.nbinom.var(theta, theta / (theta + mu)),
        r"\operatorname{E}(\mu_i Z_i)": scaled.mean(),
        r"\operatorname{Var}(\mu_i Z_i)": scaled.var(),
    }
    eq.holds(variances | {r"\mu_i": mu, r"\theta": theta})


@pytest.mark.parametrize("member", MEMBERS)
def test_eq_family(eq, member):
    response, density, b, _, _, phi = MEMBERS[member]
    eta = X @ beta
    constant = density(response, np.zeros(12)) + b(0) / phi  # found at another β
    terms = {"y_i": response, r"\eta_i": eta, "b": b, r"\phi": phi, "c_i": constant}
    eq.holds(terms | {r"\ell_i": density(response, eta)})


@pytest.mark.parametrize("member", MEMBERS)
def test_eq_glm_score(eq, member):
    response, density, _, mean, variance, phi = MEMBERS[member]

    def total(b):
        return density(response, X @ b).sum()

    derivatives = {"U_j": gradient(total, beta), "I_{jk}": -hessian(total, beta)}
    terms = {"y_i": response, r"\mu_i": mean(X @ beta), "V": variance, r"\phi": phi}
    idle = [r"\mu_i"] if member == "normal" else []  # its V is constant
    eq.holds(derivatives | terms | {"x_{ij}": X, "x_{ik}": X}, rtol=1e-4, idle=idle)
