# %% data
import matplotlib.pyplot as plt
import numpy as np

import regnotes as rn

seoul = rn.data.load("seoul_bike")
winter = seoul[seoul["season"] == "winter"]
weekend = winter["weekday"].isin(["sat", "sun"])
off = weekend | (winter["holiday"] == "yes")
winter = winter.assign(
    rain=np.log(1 + winter["rainfall"]),
    off=off.astype(int),
)
model = "rentals ~ temperature + rain + off"
ols = rn.lm(model, winter)
print(ols.tidy()[["estimate", "se"]])

# %% runs
import pandas as pd

days = len(winter)
assert (winter["open_hours"] == 24).all() and (np.diff(winter.index) == 1).all()
ols_coef, ols_se = ols.coef.to_numpy(), ols.se.to_numpy()
ols_interval = ols.confint().loc["temperature"].to_numpy()
e = ols.residuals.to_numpy()
fig, ax = plt.subplots(figsize=(4.6, 2.8))
ax.axhline(0, color="C1")
ax.plot(np.arange(1, days + 1), e, marker="o", ms=3, lw=0.8)
ax.set(xlabel="Day of the winter", ylabel="Residual")

# %% simulation
from scipy import special

design = np.column_stack([np.ones(days), winter[["temperature", "rain", "off"]]])
truth = rn.gls(model, winter)
true_slope, true_rho = truth.coef["temperature"], truth.rho


def ar1(shocks, rho):
    """Turn each column of standard normal values into an AR(1) series of variance 1."""
    series = shocks.copy()
    for t in range(1, len(series)):
        series[t] = rho * series[t - 1] + np.sqrt(1 - rho**2) * shocks[t]
    return series


def gls_slopes(x, ys):
    """The slope and standard error of `rn.gls` for each column, with rho on a grid."""
    n, p = x.shape
    grid = np.arange(-0.5, 1, 0.01)
    powers = np.column_stack([np.ones_like(grid), -grid, grid**2])

    def starred(a, b, product):
        """Sums of products of starred variables are quadratic in rho."""
        across = product(a[1:], b[:-1]) + product(a[:-1], b[1:])
        return np.tensordot(powers, [product(a, b), across, product(a[1:-1], b[1:-1])], 1)

    inverse = np.linalg.inv(starred(x, x, lambda a, b: a.T @ b))
    xy = starred(x, ys, lambda a, b: a.T @ b)
    coef = inverse @ xy
    sse = starred(ys, ys, lambda a, b: np.einsum("tr,tr->r", a, b)) - (coef * xy).sum(axis=1)
    best = (np.log(1 - grid**2)[:, None] - n * np.log(sse)).argmax(axis=0)
    each = np.arange(ys.shape[1])
    return coef[best, 1, each], np.sqrt(sse[best, each] / (n - p) * inverse[best, 1, 1])


def three_ways(x, ys, lag):
    """Slopes and standard errors for each column: usual, Newey-West, GLS."""
    solve = np.linalg.pinv(x)
    residuals, c = ys - x @ (solve @ ys), solve[1]
    usual = (residuals**2).sum(axis=0) / (len(x) - x.shape[1]) * (c @ c)
    v = c[:, None] * residuals
    sums = np.array([np.einsum("tr,tr->r", v[k:], v[: len(v) - k]) for k in range(lag + 1)])
    newey = 2 * (1 - np.arange(lag + 1) / (lag + 1)) @ sums - sums[0]
    return np.array([(c @ ys, np.sqrt(usual)), (c @ ys, np.sqrt(newey)), gls_slopes(x, ys)])


def simulate(x, shocks, rho, lag=7):
    """The three slopes of each simulated winter, and their intervals' half-widths."""
    ys = (x @ truth.coef.to_numpy())[:, None] + truth.sigma * ar1(shocks, rho)
    slopes, ses = three_ways(x, ys, lag).transpose(1, 0, 2)
    return slopes, special.stdtrit(len(x) - x.shape[1], 0.975) * ses


def share_covered(slopes, reaches):
    return (abs(slopes - true_slope) < reaches).mean(axis=1)


rng = np.random.default_rng(1)
winters, shown, start = 2000, 40, 0.8
shocks = rng.standard_normal((days, winters))
trials = {at: simulate(design, shocks, at) for at in (np.arange(10) / 10).tolist()}
at_start = share_covered(*trials[start])
assert at_start[0] < 0.72

# %% intervals
centres, reaches = (part[0, :shown] for part in trials[start])
hit, order, slope_range = abs(centres - true_slope) < reaches, np.arange(1, shown + 1), (-50, 450)
n_missed = (~hit).sum()
fig, ax = plt.subplots()
ax.axhline(true_slope, color="black", lw=0.8)
for rows, colour, width in (hit, "C7", 1.2), (~hit, "C1", 2.8):
    ax.vlines(order[rows], (centres - reaches)[rows], (centres + reaches)[rows], colour, lw=width)
ax.set(xlabel="Simulated winter", ylabel="Slope", xlim=(0, shown + 1), ylim=slope_range)

# %% intervals-live
import altair as alt

frames = pd.DataFrame(
    {
        "at": at,
        "way": way,
        "share": share_covered(slopes, halves)[way],
        "low": (slopes - halves)[way, :shown].round().astype(int).tolist(),
        "high": (slopes + halves)[way, :shown].round().astype(int).tolist(),
    }
    for at, (slopes, halves) in trials.items()
    for way in range(3)
)
warm = plt.rcParams["axes.prop_cycle"].by_key()["color"][1]
slider = alt.param("rho", start, alt.binding_range(min=0, max=0.9, step=0.1, name="ρ"))
ways = alt.binding_select(
    options=[0, 1, 2], labels=["Usual OLS", "Newey–West", "GLS"], name="Method"
)
chosen = alt.Chart(frames).transform_filter("abs(datum.at - rho) < 0.01 && datum.way == method")
up = alt.Y("low:Q", title="Slope").scale(domain=slope_range, nice=False)
missed = f"datum.low > {true_slope} || datum.high < {true_slope}"
alt.layer(
    chosen.transform_flatten(["low", "high"])
    .transform_window(winter="row_number()")
    .mark_rule(clip=True)
    .encode(
        alt.X("winter:Q", title="Simulated winter").scale(domain=(0, shown + 1), nice=False),
        up,
        y2="high:Q",
        color=alt.condition(missed, alt.value(warm), alt.value("gray")),
        strokeWidth=alt.condition(missed, alt.value(3), alt.value(1.3)),
    ),
    alt.Chart(pd.DataFrame({"low": [true_slope]})).mark_rule().encode(up),
    chosen.transform_calculate(label='\'Coverage\' + " " + format(datum.share, ".0%")')
    .mark_text(align="left", x=8, y=6, fontSize=13)
    .encode(text="label:N"),
).add_params(slider, alt.param("method", 0, ways)).properties(width=275, height=175)

# %% inflation
c_slope = np.linalg.pinv(design)[1]
apart = abs(np.subtract.outer(np.arange(days), np.arange(days)))
rough_factor = (1 + start**2) / (1 - start**2)
exact_factor = c_slope @ start**apart @ c_slope / (c_slope @ c_slope)
assert abs(trials[start][0][0].var() / trials[0][0][0].var() / exact_factor - 1) < 0.1
assert abs(trials[start][0][0].mean() - true_slope) < 4
worth = days * (1 - start) / (1 + start)

# %% test
test = rn.durbin_watson(ols)
dw = test["statistic"]
print(test)


# %% bounds
def lower_point(roots):
    """The 5% point of sum(roots * z**2) / sum(z**2) for normal z, by Imhof's integral."""
    candidates, u = np.linspace(1.4, 1.9, 26), np.arange(0.005, 1.5, 0.01)
    terms = (roots - candidates[:, None])[..., None] * u
    waves = np.sin(np.arctan(terms).sum(axis=1) / 2) / u / ((1 + terms**2) ** 0.25).prod(axis=1)
    return np.interp(0.05, 0.5 - 0.01 * waves.sum(axis=1) / np.pi, candidates)


roots = 2 * (1 - np.cos(np.pi * np.arange(1, days) / days))
d_lower, d_upper = lower_point(roots[:-3]), lower_point(roots[3:])
dw_p = test["pvalue"]
shuffled = rng.permuted(np.tile(e, (1000, 1)), axis=1)
shuffled_dw = (np.diff(shuffled) ** 2).sum(axis=1).mean() / (e @ e)
assert dw < d_lower < d_upper and abs(shuffled_dw - 2) < 0.03

# %% five
hours, score = np.arange(1, 6), np.array([5, 6, 12, 18, 14])
hours_star, score_star = hours[1:] - 0.5 * hours[:-1], score[1:] - 0.5 * score[:-1]
hours_mean, score_mean = hours_star.mean(), score_star.mean()
star_sxx = ((hours_star - hours_mean) ** 2).sum()
star_sxy = (hours_star - hours_mean) @ (score_star - score_mean)
star_slope = star_sxy / star_sxx
star_intercept = score_mean - star_slope * hours_mean
five_x = np.column_stack([np.ones(5), hours])
five_inverse = np.linalg.inv(0.5 ** apart[:5, :5])
five_gls = np.linalg.solve(five_x.T @ five_inverse @ five_x, five_x.T @ five_inverse @ score)
five_fit = rn.lm(x=hours, y=score)
five_ols, five_e = five_fit.coef.to_numpy(), five_fit.residuals.to_numpy()
pd.DataFrame(
    {"$x_t$": hours[1:], "$y_t$": score[1:], "$x_t^*$": hours_star, "$y_t^*$": score_star},
    index=pd.Index(hours[1:], name="$t$"),
)

# %% arrays
y = winter["rentals"].to_numpy()
columns = winter[["temperature", "rain", "off"]]
X = np.column_stack([np.ones(len(y)), columns])


# %% from-scratch tags=["run"]
def star(z, rho):
    first = np.sqrt(1 - rho**2) * z[:1]
    rest = z[1:] - rho * z[:-1]
    return np.concatenate([first, rest])


def fit_at(rho):
    Xs, ys = star(X, rho), star(y, rho)
    b = np.linalg.solve(Xs.T @ Xs, Xs.T @ ys)
    sse = ((ys - Xs @ b) ** 2).sum()
    loglik = -len(y) / 2 * np.log(sse)
    loglik += np.log(1 - rho**2) / 2
    return loglik, rho, b[1]


grid = np.arange(-0.99, 1, 0.01)
_, best, slope = max(map(fit_at, grid))
print(f"rho = {best:.2f}")
print(f"slope = {slope:.0f}")

# %% fit
gls = rn.gls(model, winter)
print(gls.tidy()[["estimate", "se"]])
print(f"rho = {gls.rho:.2f}")

# %% acf
gls_coef, gls_se, rho = gls.coef.to_numpy(), gls.se.to_numpy(), gls.rho
gls_interval = gls.confint().loc["temperature"].to_numpy()
assert abs(best - rho) < 0.005 and abs(slope - gls_coef[1]) < 0.5
lags, band = np.arange(1, 15), 2 / np.sqrt(days)
fig, axes = plt.subplots(1, 2, sharey=True, figsize=(4.6, 2.6))
acfs = []
for ax, left, name in zip(axes, [e, gls.normalized_residuals], ["OLS", "GLS"], strict=True):
    left = np.asarray(left) - left.mean()
    acfs.append(np.array([left[k:] @ left[:-k] / (left @ left) for k in lags]))
    ax.axhspan(-band, band, color="C7", alpha=0.2, lw=0)
    ax.bar(lags, acfs[-1], width=0.5)
    ax.set(title=name, xlabel="Lag (days)", xticks=[1, 7, 14])
axes[0].set_ylabel("Autocorrelation")
n_outside = (abs(acfs[1]) > band).sum()
assert (acfs[0][:7] > band).all() and n_outside <= 2 and abs(acfs[1]).max() < 0.3

# %% newey-numpy tags=["run"]
A = np.linalg.solve(X.T @ X, X.T)
v = A[1] * (y - X @ (A @ y))
q = 7
total = v @ v
for k in range(1, q + 1):
    weight = 1 - k / (q + 1)
    total += 2 * weight * (v[k:] @ v[:-k])
print(f"se = {np.sqrt(total):.1f}")

# %% newey
nw = rn.lm(model, winter, vcov="NW", lag=7)
print(nw.tidy()[["estimate", "se"]])

# %% coverage
nw_se, rule_lag = nw.se.to_numpy(), int(4 * (days / 100) ** (2 / 9))
other_lags = [rn.lm(model, winter, vcov="NW", lag=k).se["temperature"] for k in (rule_lag, 14)]
assert np.isclose(np.sqrt(total), nw_se[1]) and nw_se[1] > ols_se[1] and nw_se[2] < ols_se[2]
observed = three_ways(design, y[:, None], 7)[..., 0]
assert np.allclose(observed, [[m.coef.iloc[1], m.se.iloc[1]] for m in (ols, nw, gls)], rtol=0.003)

long_lag, long_design = 30, np.tile(design, (10, 1))
short = simulate(design, shocks, rho)
long = simulate(long_design, rng.standard_normal((10 * days, winters)), rho, long_lag)
independent, linked, longer = (share_covered(*trial) for trial in (trials[0], short, long))
ols_sd, gls_sd = short[0][[0, 2]].std(axis=1)
gap_sd = (short[0][0] - short[0][2]).std()
assert abs(independent[0] - 0.95) < 0.015 and independent[1] < 0.92
assert linked[0] < 0.7 < linked[1] < 0.87 and longer[0] < 0.75 and longer[1] > 0.9
assert min(independent[2], linked[2], longer[2]) > 0.93 and 1.7 < ols_sd / gls_sd < 2.3
assert ols_coef[1] - gls_coef[1] < 2 * gap_sd and nw_se[1] < ols_sd
pd.DataFrame(
    {"Independent": independent, "AR(1)": linked, "AR(1), long": longer},
    index=["Usual OLS", "Newey–West", "GLS"],
)

# %% states
traffic = rn.data.load("traffic")
people = traffic["population"] / 10000
traffic["rate"] = traffic["deaths"] / people
plain = rn.lm("rate ~ beer_tax", traffic)

# %% strips
by_state = plain.residuals.groupby(traffic["state"])
n_states, n_rows = by_state.ngroups, len(traffic)
years = n_rows // n_states
within = by_state.var().mean()
between = by_state.mean().var() - within / years
icc = between / (between + within)
deff = 1 + (years - 1) * icc
tax_between = traffic.groupby("state")["beer_tax"].transform("mean").var()
tax_between /= traffic["beer_tax"].var()
assert icc > 0.8 and tax_between > 0.95
fig, ax = plt.subplots(figsize=(4.6, 2.8))
ax.axhline(0, color="C1")
ax.scatter(by_state.transform("mean").rank(method="dense"), plain.residuals, s=7, alpha=0.7)
ax.set(xlabel="States, in order of mean residual", ylabel="Residual", xticks=[])

# %% cluster
f = "rate ~ beer_tax"
clustered = rn.lm(f, traffic, cluster="state")
for each in plain, clustered:
    b = each.coef["beer_tax"]
    se = each.se["beer_tax"]
    print(f"{b:.3f} ({se:.3f})")

# %% few
tax_slope, plain_se, cluster_se = b, plain.se["beer_tax"], se
assert 1.8 < cluster_se / plain_se < 2.1
taxes = traffic.pivot(index="state", columns="year", values="beer_tax").to_numpy()


def panel_slopes(x, y):
    """For arrays of samples by states by years: slope, usual and clustered standard errors."""
    groups, n, both = x.shape[1], x[0].size, {"axis": (1, 2), "keepdims": True}
    x, y = x - x.mean(**both), y - y.mean(**both)
    c = x / (x**2).sum(**both)
    slopes = (c * y).sum(**both)
    residuals = y - slopes * x
    usual = (residuals**2).sum(**both) / (n - 2) * (c**2).sum(**both)
    totals = ((c * residuals).sum(axis=2) ** 2).sum(axis=1)
    factor = groups / (groups - 1) * (n - 1) / (n - 2)
    return slopes.ravel(), np.sqrt(usual.ravel()), np.sqrt(factor * totals)


rates = traffic.pivot(index="state", columns="year", values="rate").to_numpy()
assert np.allclose(np.ravel(panel_slopes(taxes[None], rates[None])), [b, plain_se, cluster_se])
panels, covered = 2000, {}
for groups in 6, 12, 48, 192:
    errors = rng.normal(0, np.sqrt(within), (panels, groups, years))
    errors += rng.normal(0, np.sqrt(between), (panels, groups, 1))
    misses, *ses = panel_slopes(taxes[rng.integers(n_states, size=(panels, groups))], errors)
    critical = special.stdtrit([[groups * years - 2], [groups - 1]], 0.975)
    covered[groups] = (abs(misses) < critical * ses).mean(axis=1)
few = np.array(list(covered.values()))
assert (abs(few[:, 0] - 0.5) < 0.1).all() and (np.diff(few[:, 1]) > 0).all()
assert few[0, 1] > 0.75 and few[2, 1] < 0.93
pd.DataFrame(few, pd.Index(list(covered), name="$G$"), ["Usual OLS", "Clustered"])

# %% fixed
fixed = clustered.update("~ . + state")
fixed_slope = fixed.coef["beer_tax"]
fixed_se = fixed.se["beer_tax"]
print(f"{fixed_slope:.3f} ({fixed_se:.3f})")

# %% exercises
fixed_plain_se = plain.update("~ . + state").se["beer_tax"]
assert fixed_slope < 0 < tax_slope and fixed_se > 1.5 * fixed_plain_se
absorbed_se = fixed_se * np.sqrt((n_rows - n_states - 1) / (n_rows - 2))
assert np.ptp(taxes, axis=1).max() < 0.6

five_c = (hours - hours.mean()) / ((hours - hours.mean()) ** 2).sum()
five_v = five_c * five_e
five_a0, five_a1 = five_v @ five_v, five_v[1:] @ five_v[:-1]
five_nw = np.sqrt(five_a0 + five_a1)
assert np.isclose(five_nw, rn.lm(x=hours, y=score, vcov="NW", lag=1).se["x"])
five_se = five_fit.se["x"]

exam_dw = np.array([1.2, 1.65, 2.6])
assert exam_dw[0] < d_lower < exam_dw[1] < d_upper and 4 - exam_dw[2] < d_lower

class_deff = 1 + (25 - 1) * 0.1
more_pupils, more_classes = 1000 / (1 + (50 - 1) * 0.1), 1000 / class_deff

# %% jobless
jobs = "rate ~ unemployment"
for by in None, "state":
    jobless = rn.lm(jobs, traffic, cluster=by)
    print(jobless.tidy())

# %% drill-claims
jobless_b = jobless.coef["unemployment"]
jobless_se = [rn.lm("rate ~ unemployment", traffic).se.iloc[1], jobless.se.iloc[1]]
t_rows, t_states = special.stdtrit([n_rows - 2, n_states - 1], 0.975)
jobless_limits = jobless_b + np.array([-1, 1]) * t_states * jobless_se[1]
jobless_deff = (jobless_se[1] / jobless_se[0]) ** 2
jobless_within = jobless.update("~ . + state").coef["unemployment"]
assert np.allclose(jobless_limits, jobless.confint().iloc[1]) and (n_rows, n_states) == (336, 48)
assert jobless_within < 0 < jobless_limits[0] < 0.005
starred = star(np.array([[1, 5, 20], [1, 7, 26], [1, 6, 24], [1, 10, 33]]), 0.6)
for trial_rho in -0.5, 0, 0.3, 0.4, 0.9:
    changes = np.diff(np.diff(trial_rho ** apart[:3, :3], axis=0), axis=1)
    assert np.allclose(changes[0], [2 * (1 - trial_rho), -((1 - trial_rho) ** 2)])
    assert (abs(changes[0, 1] / changes[0, 0]) < abs(trial_rho)) == (trial_rho > 1 / 3)
balanced = np.array([-2, 0, 2, 3, -1, -2])
shared = np.kron(np.eye(2), 0.9 * np.eye(3) + 0.1)
assert np.isclose(balanced @ shared @ balanced, 0.9 * balanced @ balanced)

# %% weekly
bare = rn.gls("rentals ~ temperature", winter)
bare_e = bare.normalized_residuals
bare_left = bare_e.autocorr(7)
print(f"{bare_left:.2f}")

# %% walks
from scipy import stats

rng = np.random.default_rng(1)
steps = rng.normal(size=(2, 100, 2000))
spurious = []
for pair in steps.cumsum(axis=1), steps:
    one, other = stats.zscore(pair, axis=1)
    r = (one * other).mean(axis=0)
    t = r * np.sqrt(98 / (1 - r**2))
    hits = abs(t) > stats.t.ppf(0.975, 98)
    spurious.append(hits.mean())
print(np.round(spurious, 2))

# %% summer
bikes = rn.data.load("bike_daily")
summer = bikes[bikes["season"] == "summer"]
heat = "rentals ~ temperature"
heat += " + wet_hours + working_day"
ways = [
    rn.lm(heat, summer),
    rn.lm(heat, summer, vcov="NW", lag=7),
    rn.gls(heat, summer),
]
print(rn.durbin_watson(ways[0]))
for way in ways:
    row = way.tidy().loc["temperature"]
    print(f"{row.estimate:.1f} ({row.se:.1f})")
rest = ways[2].normalized_residuals
ks = [rest.autocorr(k) for k in (1, 2, 7)]
print(np.round(ks, 2))

# %% analysis-claims
assert bare_left > 1.5 * band and spurious[0] > 0.7 and abs(spurious[1] - 0.05) < 0.015
n_summer, summer_test = len(summer), rn.durbin_watson(ways[0])
summer_dw, summer_dw_p = summer_test["statistic"], summer_test["pvalue"]
summer_b, summer_se = np.array([(m.coef.iloc[1], m.se.iloc[1]) for m in ways]).T
assert (np.diff(summer.index) == 1).all() and np.abs(ks).max() < 2 / n_summer**0.5
assert summer_dw_p < 0.001 and summer_b[2] / summer_se[2] < -2 < summer_b[1] / summer_se[1] < 0
assert list(summer.loc[summer["hours"] < 22, "date"]) == ["2011-08-27", "2011-08-28"]
