"""Time for a weighted fit, as a ratio to statsmodels.WLS(...).fit().bse on the same NumPy columns, and for HC3.

Both include standard errors. statsmodels is given its design matrix ready made.
"""

import sys
import time
from functools import partial

import numpy as np
import statsmodels.api as sm

from symreg import fit

ROWS, PREDICTORS, TARGET = 10**6, 9, 0.5
FORMULA = "y ~ " + " + ".join(f"x{k}" for k in range(PREDICTORS))


def columns(places):
    generator = np.random.default_rng(0)
    data = {f"x{k}": generator.normal(50, 10, ROWS) for k in range(PREDICTORS)}
    data |= {"y": sum(data.values()) + generator.normal(0, 5, ROWS), "w": generator.uniform(0.5, 5, ROWS)}
    return {name: column.round(places) for name, column in data.items()}


def ours(data, covariance):
    fitted = fit(FORMULA, data, weights="w", covariance=covariance)
    return [float(fitted.coefficient(name).standard_error) for name in fitted.coefficients]


def theirs(design, data, covariance):
    return sm.WLS(data["y"], design, data["w"]).fit(cov_type=covariance or "nonrobust").bse


def seconds(runs, count):
    """The best time for each, taking turns. Their standard errors must agree."""
    times, answers = [[], []], [None, None]
    for _ in range(count):
        for at, run in enumerate(runs):
            start = time.perf_counter()
            answers[at] = run()
            times[at].append(time.perf_counter() - start)
    np.testing.assert_allclose(*answers, rtol=1e-8)
    return map(min, times)


def main():
    ratios = []
    for places, digits in ((3, "3 decimals"), (12, "15 digits")):
        data = columns(places)
        design = np.column_stack([np.ones(ROWS), *(data[f"x{k}"] for k in range(PREDICTORS))])
        for covariance in (None, "HC3"):
            runs = partial(ours, data, covariance), partial(theirs, design, data, covariance)
            own, other = seconds(runs, 1 if covariance else 3)
            target = "" if ratios else f"  (target: at most {TARGET})"
            ratios.append(own / other)
            print(f"{digits}, {covariance or 'classical':10} {own:7.3f} / {other:6.3f} s = {own / other:5.2f}{target}")
    return int(ratios[0] > TARGET)


if __name__ == "__main__":
    sys.exit(main())
