# %% independence
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

studies, shown, sigma = 100_000, 400, 3
rng = np.random.default_rng(1)
laws = {
    "Normal errors": lambda shape: rng.normal(0, sigma, shape),
    "Skewed errors": lambda shape: rng.exponential(sigma, shape) - sigma,
}


def repeat_study(draw, n, times):
    """Slopes and values of s from the true line 4 + 2x, and the slope's standard errors."""
    x = np.linspace(1, 5, n)
    design = np.column_stack([np.ones(n), x])
    responses = 4 + 2 * x + draw((times, n))
    coef = responses @ np.linalg.pinv(design).T
    s = np.sqrt(((responses - coef @ design.T) ** 2).sum(axis=1) / (n - 2))
    return coef[:, 1], s, s / np.sqrt(n * x.var())


fives = {name: repeat_study(draw, 5, studies) for name, draw in laws.items()}
fig, axes = plt.subplots(1, 2, figsize=(4.6, 2.7), sharex=True, sharey=True)
s_by_error = []
for ax, (name, (slopes, spreads, _)) in zip(axes, fives.items(), strict=True):
    ax.plot(slopes[:shown], spreads[:shown], ".", ms=3, alpha=0.5)
    means, edges, _ = stats.binned_statistic(slopes, spreads, bins=15, range=(-0.5, 4.5))
    ax.plot((edges[1:] + edges[:-1]) / 2, means, color="C1")
    ax.set(title=name, xlabel="Estimated slope", xticks=[0, 2, 4])
    far = abs(slopes - 2) > 1.5
    s_by_error.append([spreads[~far].mean(), spreads[far].mean()])
axes[0].set(ylabel="$s$", ylim=(0, None))
assert abs(s_by_error[0][1] - s_by_error[0][0]) < 0.06
assert s_by_error[1][1] > 1.5 * s_by_error[1][0]

# %% rotation
clouds = {
    "Normal errors": rng.normal(size=(2, 350)).round(2),
    "Uniform errors": rng.uniform(-(3**0.5), 3**0.5, (2, 350)).round(2),
}
limits = (-3.6, 3.6)
fig, axes = plt.subplots(1, 2, figsize=(4.6, 2.7), sharex=True, sharey=True)
for ax, (name, (first, second)) in zip(axes, clouds.items(), strict=True):
    along, across = (first + second) / 2**0.5, (second - first) / 2**0.5
    ax.axvspan(1.5, limits[1], color="C1", alpha=0.15, lw=0)
    ax.plot(along, across, ".", ms=3, alpha=0.7)
    ax.set(title=name, xlabel="First coordinate", xlim=limits, ylim=limits, aspect=1)
axes[0].set(ylabel="Second coordinate")
assert across[along > 1.5].std() < across.std() / 2

# %% rotation-live
import altair as alt

slider = alt.param("angle", 45, alt.binding_range(min=0, max=90, step=5, name="Angle (°)"))
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
scale = alt.Scale(domain=limits, nice=False)
horizontal = alt.X("x:Q", title="First coordinate", scale=scale).axis(values=[-2, 0, 2])
panels = []
for name, (first, second) in clouds.items():
    vertical = alt.Y("y:Q", scale=scale).axis(title="Second coordinate", values=[-2, 0, 2])
    dots = (
        alt.Chart(pd.DataFrame({"a": first, "b": second}))
        .transform_calculate(
            x="datum.a * cos(angle * PI / 180) + datum.b * sin(angle * PI / 180)",
            y="datum.b * cos(angle * PI / 180) - datum.a * sin(angle * PI / 180)",
        )
        .mark_circle(size=8, clip=True)
        .encode(horizontal, vertical.axis(None) if panels else vertical)
    )
    strip = alt.Chart(pd.DataFrame({"x": [1.5], "end": [limits[1]]}))
    strip = strip.mark_rect(color=warm, opacity=0.15).encode(horizontal, x2="end:Q")
    panels.append((strip + dots).properties(width=132, height=132, title=name))
alt.hconcat(*panels, spacing=10).add_params(slider)

# %% pencil
scores = np.array([5, 6, 12, 18, 14])
directions = np.array(
    [[1, 1, 1, 1, 1], [-2, -1, 0, 1, 2], [2, -1, -2, -1, 2], [-1, 2, 0, -2, 1], [1, -4, 6, -4, 1]]
)
lengths, products = (directions**2).sum(axis=1), directions @ scores
squares = products**2 / lengths
assert (directions @ directions.T == np.diag(lengths)).all()
five_sse, five_total = squares[2:].sum(), scores @ scores
five_s2 = five_sse / 3
five_f = squares[1] / five_s2
assert np.isclose(squares.sum(), five_total)
pd.DataFrame(
    {r"$v_k^\top y$": products, r"$\lVert v_k \rVert^2$": lengths, "$w_k^2$": squares},
    index=pd.Index(list("12345"), name="$k$"),
)

# %% axes tags=["run"]
import numpy as np

x = np.arange(1, 6)
y = np.array([5, 6, 12, 18, 14])
X = np.column_stack([np.ones(5), x])
Q = np.linalg.qr(X, mode="complete")[0]
w = Q.T @ y
ssr, sse = w[1] ** 2, (w[2:] ** 2).sum()
print(*(w**2).round(2))
print(f"{ssr = :.2f}, {sse = :.2f}")

# %% fit
import regnotes as rn

fit = rn.lm(x=x, y=y)
f_value = fit.f_statistic
print(f"{fit.rss:.2f} {f_value:.2f}")

# %% coverage
assert np.allclose([ssr, sse, fit.rss, f_value], [squares[1], five_sse, five_sse, five_f])
assert not np.allclose(w[2:] ** 2, squares[2:])
chi = stats.chi2.ppf([0.025, 0.975], 3)
five_limits = five_sse / chi[::-1]

large, large_studies = 200, 4000
runs = {
    "Normal, $n = 5$": (5, fives["Normal errors"]),
    "Skewed, $n = 5$": (5, fives["Skewed errors"]),
    "Normal, $n = 200$": (large, repeat_study(laws["Normal errors"], large, large_studies)),
    "Skewed, $n = 200$": (large, repeat_study(laws["Skewed errors"], large, large_studies)),
}
rows = []
for n, (slopes, spreads, errors) in runs.values():
    low, high = stats.chi2.ppf([0.025, 0.975], n - 2)
    pivot = (n - 2) * spreads**2 / sigma**2
    inside = abs(slopes - 2) < stats.t.ppf(0.975, n - 2) * errors
    rows.append([(spreads**2).mean(), inside.mean(), ((low < pivot) & (pivot < high)).mean()])
results = np.array(rows)
assert np.allclose(results[:, 0], sigma**2, rtol=0.03)
assert np.allclose(results[:, 1], 0.95, atol=0.015)
assert np.allclose(results[::2, 2], 0.95, atol=0.01) and results[3, 2] < 0.75 < results[1, 2] < 0.9
pd.DataFrame(results, index=list(runs), columns=["Mean $s^2$", r"$\beta_1$", r"$\sigma^2$"])

# %% exercises
parabola = x**2
curve_extra = rn.lm(x=x, y=parabola).rss
curve_product = directions[2] @ parabola
curve_mean = sigma**2 + curve_extra / 3
assert np.isclose(curve_extra, curve_product**2 / lengths[2])
assert not (directions[3:] @ parabola).any()
exam_chi = stats.chi2.ppf([0.025, 0.975], 20)
exam_limits = 200 / exam_chi[::-1]

pair_mu, pair_sigma = np.array([3, 1]), np.array([[4, 1], [1, 4]])
turn = np.array([[1, 1], [1, -1]])
pair_mean, pair_cov = turn @ pair_mu, turn @ pair_sigma @ turn.T
pair_parts = [np.trace(pair_sigma), pair_mu @ pair_mu]
assert pair_cov[0, 1] == 0

given = np.array([20, 6, -4, 1, -2, 2, 0, -1])
eight = {"ssr": given[1:3] @ given[1:3], "sse": given[3:] @ given[3:]}
eight |= {"msr": eight["ssr"] / 2, "mse": eight["sse"] / 5}
eight |= {"f": eight["msr"] / eight["mse"], "last": given[2] ** 2 / eight["mse"]}
powers = np.vander(np.arange(8.0), 3, increasing=True)
rebuilt = rn.lm(x=powers[:, 1:], y=np.linalg.qr(powers, mode="complete")[0] @ given)
assert np.isclose(rebuilt.f_statistic, eight["f"])
assert np.isclose(rebuilt.statistic.iloc[2] ** 2, eight["last"])

best, outer = np.linalg.pinv(X)[1], np.array([-1, 0, 0, 0, 1]) / 4
end_variances = [row @ row for row in (best, outer, outer - best)]
assert np.allclose(outer - best, directions[3] / 20)
assert np.isclose(end_variances[1], end_variances[0] + end_variances[2])
true_mean = 4 + 2 * x
assert np.isclose(true_mean @ (X @ np.linalg.pinv(X) - 1 / 5) @ true_mean, 2**2 * 10)

# %% power
from scipy import special, stats

rng = np.random.default_rng(5)
Y = 4 + 2 * x + rng.normal(0, 3, (20_000, 5))
W2 = (Y @ Q) ** 2
F = W2[:, 1] / W2[:, 2:].mean(axis=1)
critical = stats.f.ppf(0.95, 1, 3)
detected = np.mean(critical < F)
# The noncentral F's distribution function
below = special.ncfdtr(1, 3, 40 / 9, critical)
power = 1 - below
print(f"{detected:.3f} {power:.3f}")

# %% spread
from scipy import stats


def spread(formula, name):
    m = rn.lm(formula, rn.data.load(name))
    df = m.df_resid
    q = stats.chi2.ppf([0.975, 0.025], df)
    e = m.residuals
    ratio = np.mean(e**4) / np.mean(e**2) ** 2
    return np.append(np.sqrt(m.rss / q), ratio)


births = spread("bwt ~ lwt + age", "birthwt")
pay = "re78 ~ educ + re75"
earnings = spread(pay, "lalonde")
print(*births.round(1))
print(*earnings.round(1))

# %% exercise-claims
assert abs(detected - power) < 0.01 and power < 0.5
assert abs(births[2] - 3) < 0.3 and earnings[2] > 6
widening = np.sqrt((earnings[2] - 1) / 2)
surprises = rn.lm("re78 ~ educ + re75", rn.data.load("lalonde")).residuals
assert (surprises.nlargest(3) ** 4).sum() > (surprises**4).sum() / 2
