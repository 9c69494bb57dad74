import math

import numpy as np
from scipy import stats

from tests.problems.marking import solves


@solves("variable-selection")
def test_search(n, sse):
    def f(j, model):
        small, large = ("".join(sorted(subset)) for subset in (model - {j}, model | {j}))
        return (sse[small] / sse[large] - 1) * (n - 1 - len(large))

    chosen, steps = set(), []
    while len(chosen) < 3:
        best, j = max((f(j, chosen), j) for j in set("123") - chosen)
        steps.append(best)
        if best < 4:
            break
        chosen.add(j)
    return {
        "first": steps[0],
        "second": steps[1],
        "weakest": min(f(j, set("123")) for j in "123"),
        "size": ["one", "two", "three"][len(chosen) - 1],
    }


@solves("variable-selection")
def test_scores(n, sst, counts, sse):
    counts, sse = np.array(counts), np.array(sse)
    omitted, df = counts[2] - counts[0], n - counts - 1
    partial_f = (sse[0] - sse[2]) / omitted / (sse[2] / df[2])
    deviance = 2 * n * stats.norm(scale=np.sqrt(sse / n)).entropy()
    aic, r2 = deviance + 2 * counts, 1 - sse[1] / sst
    return {
        "cp": counts[0] + 1 + omitted * (partial_f - 1),
        "adjusted": r2 - (1 - r2) * counts[1] / df[1],
        "aic": aic[1] - aic[0],
        "by_bic": "abc"[np.argmin(deviance + math.log(n) * counts)],
    }


@solves("variable-selection")
def test_press(e, h, sst, rival, row):
    assert abs(sum(e)) < 0.25 and abs(sum(h) - 2) < 0.025
    # A sample pulls its own fitted value by the share h of its left-out error.
    errors = np.linalg.solve(np.eye(5) - np.diag(h), e)
    total = math.fsum(errors**2)
    return {
        "left_out": errors[row],
        "total": total,
        "predicted": (sst - total) / sst,
        "better": "parabola" if rival < total else "line",
    }
