"""Compare fits with NIST's certified values for linear regression.

Usage: python benchmarks/nist.py FOLDER, where FOLDER holds the .dat files of the Statistical Reference Datasets.
"""

import math
import re
import sys
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import statsmodels.api as sm

from symreg import fit

NUMBER = r"-?\d*\.\d*(?:E[-+]\d+)?"


def read(path):
    """The formula, the data as text, and the certified values."""
    text = path.read_text()
    parameters = re.findall(rf"^\s*B(\d+)\s+({NUMBER})\s+({NUMBER})", text, re.MULTILINE)
    others = [re.search(rf"{label}\s+({NUMBER})", text)[1] for label in (r"Residual\s+Standard Deviation", "R-Squared")]
    names, *rows = (line.split() for line in text.rpartition("Data:")[2].splitlines() if line.strip())
    terms = names[1:] if len(names) > 2 else [f"I(x^{k})" for k, _, _ in parameters if k != "0"]
    formula = f"y ~ {int(parameters[0][0] == '0')} + {' + '.join(terms)}"
    certified = [row[1] for row in parameters] + [row[2] for row in parameters] + others
    return formula, dict(zip(names, zip(*rows, strict=True), strict=True)), [Fraction(value) for value in certified]


def matches(value, certified):
    """Whether a value rounds to the certified one at 15 significant digits."""
    if certified == 0:
        return value.expr == 0
    last_place = Fraction(10) ** (math.floor(math.log10(abs(certified))) - 14)
    return abs(Fraction(str(value.expr.evalf(40))) - certified) <= last_place / 2


def digits_of_statsmodels(ours, data, certified):
    with warnings.catch_warnings(action="ignore"):
        estimates = sm.OLS(np.array(data["y"], dtype=float), np.asarray(ours.design())).fit().params
    worst = max(abs(estimate / float(value) - 1) for estimate, value in zip(estimates, certified, strict=False))
    return min(15.0, max(0.0, -math.log10(worst))) if worst else 15.0


def main(folder):
    paths, failures = sorted(Path(folder).glob("*.dat")), 0
    print(f"{'data set':10} {'match to 15 digits':>19} {'digits of statsmodels':>22}")
    for path in paths:
        formula, data, certified = read(path)
        ours = fit(formula, data)
        estimates = [ours.coefficient(name) for name in ours.coefficients]
        values = [*estimates, *(estimate.standard_error for estimate in estimates), ours.sigma, ours.r_squared]
        count = sum(matches(*pair) for pair in zip(values, certified, strict=True))
        failures += count < len(values)
        print(f"{path.stem:10} {f'{count} of {len(values)}':>19} {digits_of_statsmodels(ours, data, certified):22.1f}")
    return int(failures > 0 or not paths)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
