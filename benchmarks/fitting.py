"""Time and memory of an exact fit, as ratios to statsmodels.OLS(...).fit().bse on the same NumPy columns.

Both include standard errors. statsmodels is given its design matrix ready made.
"""

import sys
import time
import tracemalloc
from functools import partial

import numpy as np
import statsmodels.api as sm

from symreg import fit


def columns(rows, predictors):
    generator = np.random.default_rng(0)
    data = {f"x{k}": generator.normal(50, 10, rows).round(3) for k in range(1, predictors + 1)}
    return data | {"y": (sum(data.values()) + generator.normal(0, 5, rows)).round(3)}


def ours(formula, data):
    fitted = fit(formula, data)
    return [float(fitted.coefficient(name).standard_error) for name in fitted.coefficients]


def theirs(design, response):
    return sm.OLS(response, design).fit().bse


def seconds(*runs):
    """The best of five for each, taking turns."""
    times = [[] for _ in runs]
    for _ in range(5):
        for run, own in zip(runs, times, strict=True):
            start = time.perf_counter()
            run()
            own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def peak(run):
    tracemalloc.start()
    run()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size / 2**20


def report(what, own, other, unit, target):
    print(f"{what:48} {own:8.3f} / {other:8.3f} {unit:2} = {own / other:5.2f}  (target: at most {target})")
    return own / other <= target


def main():
    data, formula = columns(10**6, 9), "y ~ " + " + ".join(f"x{k}" for k in range(1, 10))
    design = np.column_stack([np.ones(10**6), *(data[f"x{k}"] for k in range(1, 10))])
    pair = partial(ours, formula, data), partial(theirs, design, data["y"])
    np.testing.assert_allclose(pair[0](), pair[1](), rtol=1e-8)
    met = [report("10 terms, a million rows: time", *seconds(*pair), "s", 0.5)]
    met.append(report("10 terms, a million rows: peak memory", *map(peak, pair), "MB", 1))
    tenth = {name: column[: 10**5] for name, column in data.items()}
    met.append(report("a million rows against 100,000", *seconds(pair[0], partial(ours, formula, tenth)), "s", 12))
    powers = np.vander(data["x1"], 6, increasing=True)
    quintic = partial(ours, "y ~ poly(x1, 5, raw=TRUE)", data), partial(theirs, powers, data["y"])
    met.append(report("degree 5, a million rows: time", *seconds(*quintic), "s", 2))
    fitted = fit(formula, data)
    print(f"fitted values for a million rows: {seconds(lambda: np.asarray(fitted.fitted(data)))[0]:.3f} s")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
