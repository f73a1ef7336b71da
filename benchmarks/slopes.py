"""Time for a slope and its standard error from an existing fit, against marginaleffects.slopes in the same run.

Needs `pip install marginaleffects "polars<2" statsmodels`. Each run asks for the slope at a new point, starting from
the fit. marginaleffects is given that point as a ready-made frame of one row.
"""

import sys
import time

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.formula.api as smf
from marginaleffects import slopes

from symreg import fit, from_statsmodels

ROWS, RUNS, TARGET = 1000, 30, 5
FORMULAS = {
    "quadratic": "y ~ x + I(x**2)",
    "product": "y ~ x + z + x:z",
    "quadratic surface": "y ~ x + z + I(x**2) + I(z**2) + x:z",
}


def columns():
    generator = np.random.default_rng(0)
    x, z = generator.uniform(0, 10, (2, ROWS)).round(3)
    y = 1 + 2 * x - 0.1 * x**2 + z + 0.3 * x * z + generator.normal(0, 2, ROWS)
    return pd.DataFrame({"x": x, "z": z, "y": y.round(3)})


def ours(fitted, point):
    slope = fitted.derivative("x").at(point)
    return float(slope), float(slope.standard_error)


def theirs(results, row):
    found = slopes(results, variables="x", newdata=row)
    return found["estimate"][0], found["std_error"][0]


def by_hand(results, x, z):
    gradient = {"x": 1, "I(x ** 2)": 2 * x, "x:z": z}
    test = results.t_test([gradient.get(name, 0) for name in results.params.index])
    return test.effect.item(), test.sd.item()


def timed(run, *arguments):
    start = time.perf_counter()
    answer = run(*arguments)
    return time.perf_counter() - start, answer


def seconds(fitted, results):
    """The median for each, taking turns. Our answers must agree with statsmodels' t test of the same slope."""
    times = []
    for x, z in np.random.default_rng(1).uniform(1, 9, (RUNS, 2)).round(2).tolist():
        point = {name: value for name, value in {"x": x, "z": z}.items() if name in map(str, fitted.predictors)}
        (own, answer), (other, expected) = timed(ours, fitted, point), timed(theirs, results, pl.DataFrame([point]))
        np.testing.assert_allclose(answer, by_hand(results, x, z), rtol=1e-8)
        np.testing.assert_allclose(answer[0], expected[0], rtol=1e-4)
        times.append((own, other))
    return np.median(times, axis=0)


def report(what, own, other):
    times = f"{other * 1000:7.2f} / {own * 1000:6.2f} ms"
    print(f"{what:40} {times} = {other / own:5.1f} times as fast  (target: at least {TARGET})")
    return other / own >= TARGET


def main():
    data, met = columns(), []
    for name, formula in FORMULAS.items():
        results = smf.ols(formula, data).fit()
        met.append(report(f"{name}, fit", *seconds(fit(formula, data), results)))
        met.append(report(f"{name}, from_statsmodels", *seconds(from_statsmodels(results), results)))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
