"""Typical formulas pass as printed and fail with one misprint."""

import numpy as np
import pytest
from scipy import special, stats

from tests.math import printed as m
from tests.math.printed import Equation, EquationError, Law

x, v = m.line_data()
b1, b0 = np.polyfit(x, v, 1)
X, y = m.matrix_data()
n, p = X.shape
b = m.least_squares(X, y)
e = y - X @ b
s2 = e @ e / (n - p)
w = np.linspace(0.5, 3, n)
H = X @ np.linalg.pinv(X)
Z, z = m.binary_data()
beta = np.array([0.3, -0.2, 0.4])
pi = special.expit(Z @ beta)
u = np.array([-3, -0.4, 0.7, 2.5])
S, mu0, mu1 = np.array([[2, 0.5], [0.5, 1.5]]), np.array([0.2, 1]), np.array([1.1, -0.4])
without = np.array([m.least_squares(np.delete(X, i, 0), np.delete(y, i)) for i in range(n)])
sse0 = n * y.var()
line = {"x_i": x, "y_i": v}
logistic = {"x_i": Z, "y_i": z, r"\pi_i": pi}


def loglik(at):
    return stats.bernoulli.logpmf(z, special.expit(Z @ at)).sum()


# The formula, a misprint as (right, wrong), and the bindings.
FORMULAS = {
    "slope": (
        r"\hat{\beta}_1=\frac{\sum_{i=1}^n(x_i-\bar x)(y_i-\bar y)}{\sum_i(x_i-\bar{x})^2}.",
        ("i=1", "i=2"),
        line | {r"\hat\beta_1": b1, r"\bar x": x.mean(), r"\bar y": v.mean(), "n": n},
    ),
    "normal equations": (
        r"""\begin{aligned} \sum_i (y_i-a-bx_i) &= 0, \\[2pt]
        -2\sum_i x_i\bigl(y_i-a-bx_i\bigr) &= 0 \end{aligned}""",
        (r"bx_i\bigr", r"b\bigr"),
        line | {"a": b0, "b": b1},
    ),
    "argmin": (
        r"(\hat a,\hat b)=\arg\min_{b_0,b_1}\sum_i(y_i-b_0-b_1x_i)^2",
        ("-b_1", "+b_1"),
        line | {r"(\hat a,\hat b)": [b0, b1], "b_0": 1, "b_1": 1},
    ),
    "argmin of a vector": (
        r"\hat\beta=\operatorname*{arg\,min}_{\beta}\lVert y-X\beta\rVert^2",
        ("y-X", "y+X"),
        {r"\hat\beta": b, r"\beta": [1, 1, 1], "y": y, "X": X},
    ),
    "variance": (
        r"\operatorname{Var}(\hat\beta_1)=\sigma^2\big/\sum_i(x_i-\bar x)^2",
        (")^2", ")^4"),
        {
            r"\mathrm{Var}(\hat\beta_1)": m.linear_covariance(
                lambda t: np.polyfit(x, t, 1)[0], [3] * n
            )
        }
        | {r"\sigma^2": 3, "x_i": x, r"\bar x": x.mean()},
    ),
    "model": (
        r"Y_i\mid x_i\sim N(a+bx_i,\ \sigma^2),\qquad i=1,\dots,n",
        (r"\sigma^2", r"\sigma"),
        {r"Y_i\mid x_i": Law("N", 2 + 3 * x, 4), "a": 2, "b": 3, "x_i": x, r"\sigma": 2},
    ),
    "t": (
        r"T=b/s\sim t_{n-2}",
        ("n-2", "n-1"),
        {"T": Law("t", 10, value=1.5), "b": 3, "s": 2, "n": 12},
    ),
    "chi": (r"Q\overset{a}{\sim}\chi^2_{n-p}", ("^2", ""), {"Q": Law("chi", 9), "n": n, "p": p}),
    "interval": (r"I=b\pm 1.96\,s", ("1.96", "1.69"), {"I": [-0.92, 6.92], "b": 3, "s": 2}),
    "likelihood": (
        r"L=\prod_{i=1}^n\frac1{\sqrt{2\pi\sigma^2}}\exp\left(-\frac{e_i^2}{2\sigma^2}\right)",
        (r"{2\sigma", r"{\sigma"),
        {"L": stats.norm.pdf(e, 0, 2).prod(), r"\sigma^2": 4, "e_i": e},
    ),
    "log-likelihood": (
        r"""\begin{aligned}\ell &= \sum_i\log f(e_i\mid\sigma) \\ &= -\tfrac n2\log(2\pi\sigma^2)
        \\ &\quad-\frac{1}{2\sigma^2}\sum_i e_i^2\end{aligned}""",
        (r"\quad-", r"\quad+"),
        {r"\ell": stats.norm.logpdf(e, 0, 2).sum(), r"\sigma": 2, "e_i": e, "n": n}
        | {"f": lambda t, sd: stats.norm.pdf(t, 0, sd)},
    ),
    "bernoulli": (
        r"\ell=\sum_i\left[y_i\log\pi_i+(1-y_i)\log(1-\pi_i)\right]"
        r"=\log\prod_i\pi_i^{y_i}(1-\pi_i)^{1-y_i}",
        ("^{1-y_i}", "^{y_i}"),
        {r"\ell": loglik(beta), "y_i": z, r"\pi_i": pi},
    ),
    "logistic": (
        r"\pi_i=\frac{e^{x_i^\top\beta}}{1+e^{x_i^\top\beta}}\iff"
        r"\log\frac{\pi_i}{1-\pi_i}=x_i^\top\beta",
        ("1+e", "1-e"),
        {r"\pi_i": pi, "x_i": Z, r"\beta": beta},
    ),
    "score": (
        r"\frac{\partial\ell}{\partial\beta}=\sum_i(y_i-\pi_i)x_i",
        (")x_i", r")x_i^\top"),
        logistic | {r"\frac{\partial\ell}{\partial\beta}": m.gradient(loglik, beta)},
    ),
    "score by element": (
        r"U_j=\sum_i(y_i-\pi_i)x_{ij}",
        ("-", "+"),
        {"U_j": m.gradient(loglik, beta), "x_{ij}": Z, "y_i": z, r"\pi_i": pi},
    ),
    "score at the MLE": (
        r"\sum_i\{y_i-\operatorname{logistic}(x_i^\top\hat\beta)\}x_i=0",
        ("logistic}(", "logistic}(-"),
        {"x_i": Z, "y_i": z, r"\hat\beta": m.logistic_mle(Z, z)},
    ),
    "hessian": (
        r"\nabla^2\ell=-\sum_i\pi_i(1-\pi_i)x_ix_i^\top",
        (r"x_ix_i^\top", r"x_i^\top x_i"),
        {r"\nabla^2\ell": m.hessian(loglik, beta), "x_i": Z, r"\pi_i": pi},
    ),
    "irls": (
        r"\beta^{(t+1)}=(X^\top WX)^{-1}X^\top W\{X\beta^{(t)}+W^{-1}(y-\pi)\}",
        ("W^{-1}", "W"),
        {
            r"\beta^{(t+1)}": beta
            - np.linalg.solve(m.hessian(loglik, beta), m.gradient(loglik, beta))
        }
        | {r"\beta^{(t)}": beta, "X": Z, "W": np.diag(pi * (1 - pi)), "y": z, r"\pi": pi},
    ),
    "wls": (
        r"\hat\beta=(X^\top WX)^{-1}X^\top Wy",
        ("Wy", "y"),
        {r"\hat\beta": m.least_squares(X, y, w), "X": X, "W": np.diag(w), "y": y},
    ),
    "sandwich": (
        r"V=(X^\top X)^{-1}\Big(\sum_i e_i^2x_ix_i^\top\Big)(X^\top X)^{-1}",
        ("e_i^2", "e_i"),
        {"V": m.linear_covariance(lambda t: m.least_squares(X, t), e**2)}
        | {"X": X, "x_i": X, "e_i": e},
    ),
    "hat matrix": (
        r"H=X(X^\top X)^{-1}X^\top,\quad H^2=H \quad\text{and}\quad 0\le h_{ii}\le 1",
        (r"\le 1", r"\ge 1"),
        {"H": H, "X": X, "h_{ii}": np.diag(H)},
    ),
    "cook": (
        r"\frac{\lVert X\hat\beta-X\hat\beta_{(i)}\rVert^2}{ps^2}"
        r"=\frac{e_i^2}{ps^2}\cdot\frac{h_{ii}}{(1-h_{ii})^2}",
        ("})^2", "})"),
        {"X": X, r"\hat\beta": b, r"\hat\beta_{(i)}": without, "p": p, "s^2": s2}
        | {"e_i": e, "h_{ii}": np.diag(H)},
    ),
    "F": (
        r"F=\frac{(\text{SSE}_0-\text{SSE}_1)/q}{\text{SSE}_1/(n-p)}\sim F_{q,\,n-p}",
        ("/q", ""),
        {"F": Law("F", 2, 9, value=np.sum((X @ b - y.mean()) ** 2) / 2 / s2), "q": 2, "n": n}
        | {r"\mathrm{SSE}_0": sse0, r"\mathrm{SSE}_1": e @ e, "p": p},
    ),
    "aic": (r"\mathrm{AIC}=-2\ell+2k", ("2k", "k"), {r"\mathrm{AIC}": 20, r"\ell": -7, "k": 3}),
    "deviance": (
        r"D=-2\sum_i\log\lvert 1-y_i-\pi_i\rvert",
        ("-2", "2"),
        {"D": -2 * loglik(beta), "y_i": z, r"\pi_i": pi},
    ),
    "huber": (
        r"""\rho(u_i)=\begin{cases}\tfrac12u_i^2, & \text{if } |u_i|\le\delta,\\
        \delta(|u_i|-\delta/2) & \text{otherwise}.\end{cases}""",
        ("/2", ""),
        {r"\rho": lambda t: special.huber(1.3, t), "u_i": u, r"\delta": 1.3},
    ),
    "check loss": (
        r"u_i(\tau-\mathbf{1}\{u_i<0\})=\max(\tau u_i,(\tau-1)u_i)",
        ("<", ">"),
        {"u_i": u, r"\tau": 0.3},
    ),
    "bayes on kernels": (
        r"P=\frac{\sum_i y_iK((x-x_i)/h)}{\sum_i K((x-x_i)/h)}",
        ("y_iK((x-", "y_iK((x+"),
        {"P": np.average(z, weights=stats.norm.pdf(Z[:, 1], 0.4, 0.7)), "K": stats.norm.pdf}
        | {"x": 0.4, "h": 0.7, "x_i": Z[:, 1], "y_i": z},
    ),
    "lda": (
        r"r=x^\top\Sigma^{-1}(\mu_1-\mu_0)-\frac12(\mu_1+\mu_0)^\top\Sigma^{-1}(\mu_1-\mu_0)",
        (r"\frac12", ""),
        {"r": np.subtract(*(stats.multivariate_normal.logpdf([1, 2], c, S) for c in (mu1, mu0)))}
        | {"x": [1, 2], r"\Sigma": S, r"\mu_0": mu0, r"\mu_1": mu1},
    ),
    "matrix": (
        r"A=\begin{pmatrix}n&\sum x_i\\\sum x_i&\sum x_i^2\end{pmatrix}",
        ("x_i^2", "x_i"),
        {"A": np.vander(x, 2, True).T @ np.vander(x, 2, True), "n": n, "x_i": x},
    ),
    "proportional": (r"w_i\propto 1/x_i", ("1/", ""), {"w_i": 3 / w, "x_i": w}),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_holds_and_its_misprint_does_not(name):
    tex, misprint, bindings = FORMULAS[name]
    Equation(tex).holds(bindings)
    with pytest.raises(EquationError, match=r"is false|limits|parameter|family"):
        Equation(tex.replace(*misprint)).holds(bindings)


@pytest.mark.parametrize(
    ("tex", "bindings", "message"),
    [
        ("a=2x_1", {"a": 2, "x": 1}, r"`x_\{1\}` is not bound"),
        ("a=2", {"a": 2, "b": 1}, "not printed: b"),
        ("a=b", {"a": x, "b": x}, "vacuous"),
        ("a=b+cd", {"a": 2, "b": 2.0, "c": 0, "d": 5}, "one `d` in it is wrong"),
        (r"a\approx 2", {"a": 2}, "tolerance"),
        ("a+1", {"a": 2}, "no relation"),
        ("a=2/n-p", {"a": 1, "n-p": 2}, "Bind the terms"),
        ("a=2=3", {"a": 2}, "is false"),
        (r"\prod_i c_i=0", {"c_i": np.full(9, 0.1)}, "nothing in it cancels"),
        (r"\frac ab\sim t_2", {r"\frac ab": Law("t", 2)}, "Bind the parts"),
        (r"a=\begin{cases}1&a<2\\1&a>0\end{cases}", {"a": 1}, "2 do"),
        (r"a=\begin{cases}1&a<1\\1&a>1\end{cases}", {"a": 1}, "0 do"),
        ("a=1/0", {"a": np.inf}, "is false"),
    ],
)
def test_a_weak_check_is_refused(tex, bindings, message):
    with pytest.raises(EquationError, match=message):
        Equation(tex).holds(bindings)


def test_a_bound_must_be_attained_and_a_test_must_evaluate():
    equation = Equation(r"0\le a\le 1")
    for a, lacking in [(0.5, "never calls"), (0, r"`0 \\le a`"), (1, r"`a \\le 1`")]:
        with pytest.raises(EquationError, match=lacking):
            equation.finish()
        equation.holds({"a": a})
    equation.finish()


def test_the_algebra_to_the_left_of_a_law_is_evaluated():
    bindings, law = {"a": 3, "b": 2, "n": 7}, Law("t", 5, value=1.5)
    Equation(r"\frac ab\sim t_{n-2}").holds(bindings, equals=law)
    Equation(r"\frac ba\sim t_{n-2}").fails(bindings, equals=law)
    with pytest.raises(pytest.fail.Exception):
        Equation(r"\frac ab\sim t_{n-2}").fails(bindings, equals=law)


def test_options():
    Equation(r"a\approx 2\quad(j=0,1)").holds({"a": 2.01}, approx=0.01, remarks=["(j=0,1)"])
    Equation(r"2x_i").holds({"x_i": x}, equals=x + x)
    Equation("a=b+cd").holds({"a": 2, "b": 2.0, "c": 0, "d": 5}, idle=["d"])
    with pytest.raises(EquationError, match="is false"):
        Equation(r"a\approx 2").holds({"a": 2.1}, approx=0.01)
