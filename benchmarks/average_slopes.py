"""Time for an average slope and its standard error from an existing fit, against marginaleffects.avg_slopes.

Needs `pip install marginaleffects "polars<2" statsmodels`. Each run of ours starts from a fresh fit.
"""

import sys
import time

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from marginaleffects import avg_slopes

from symreg import fit

RUNS, TARGET = 5, 0.2
CASES = {
    "least squares": ("y ~ x + z + I(x**2) + x:z", smf.ols, None),
    "logit": ("won ~ x + z + I(x**2) + x:z", smf.logit, "binomial"),
    "Poisson": ("count ~ x + z", smf.poisson, "poisson"),
}


def columns(rows):
    generator = np.random.default_rng(0)
    x, z = generator.uniform(0, 10, (2, rows)).round(3)
    eta = -1 + 0.3 * x - 0.02 * x**2 + 0.1 * z
    y, won = (eta + generator.normal(size=rows)).round(3), generator.binomial(1, 1 / (1 + np.exp(-eta)))
    return pd.DataFrame({"x": x, "z": z, "y": y, "won": won, "count": generator.poisson(np.exp(eta))})


def ours(fitted):
    slope = fitted.average_slope("x")
    return float(slope), float(slope.standard_error)


def theirs(results):
    found = avg_slopes(results, variables="x")
    return found["estimate"][0], found["std_error"][0]


def timed(run, argument):
    start = time.perf_counter()
    answer = run(argument)
    return time.perf_counter() - start, answer


def main():
    met = []
    for rows in (1000, 50_000):
        data = columns(rows)
        for name, (formula, make, family) in CASES.items():
            results, times = make(formula, data).fit(disp=0), []
            for _ in range(RUNS):
                (own, answer), (other, expected) = (
                    timed(ours, fit(formula, data, family=family)),
                    timed(theirs, results),
                )
                np.testing.assert_allclose(answer, expected, rtol=0.01)  # theirs is by finite differences
                times.append((own, other))
            own, other = np.median(times, axis=0) * 1000
            print(
                f"{name:14}{rows:7,} rows {own:7.1f} / {other:7.1f} ms = {own / other:4.2f}  (target: at most {TARGET})"
            )
            met.append(own / other <= TARGET)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
