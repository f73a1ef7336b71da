"""Weighted, robust and generalised fits agree with R: to 8 digits, or to 6 where the fit is iterative.

tests/reference/weighted_and_glm.R records the values, from lm, glm, sandwich, lmtest and emmeans.
"""

import csv
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from symreg import fit

REFERENCE = Path(__file__).parents[1] / "reference"
DATA = pd.read_csv(REFERENCE / "weighted_and_glm_data.csv")
CASES = list(csv.DictReader((REFERENCE / "weighted_and_glm.csv").read_text().splitlines()))
OPTIONS = ("weights", "covariance", "family", "link")


@cache
def fitted(formula, n, *options):
    return fit(formula, DATA.head(int(n)), **{name: own for name, own in zip(OPTIONS, options, strict=True) if own})


def coefficients(f, of, refit):
    each = map(f.coefficient, f.coefficients)
    return [[b, b.standard_error, b.t_value, b.p_value] for b in each]


def mean(f, of, refit):
    point = f.original_scale().predict(dict(pair.split("=") for pair in of.split()))
    return [point, *point.confidence_limits()]


def ratio(f, of, refit):
    found = f.odds_ratio(of) if f.family == "binomial" else f.rate_ratio(of)
    return [found, *found.confidence_limits()]


def average(f, of, refit):
    name, *levels = of.split()
    found = f.average_slope(name, levels=levels if name == "g" else None)
    return [found, found.standard_error]


def compare(f, of, refit):
    test = f.compare(refit(of))
    return [test.statistic, test.p_value]


def diagnostics(f, of, refit):
    each = (f.leverage, f.standardized_residuals, f.studentized_residuals, f.cooks_distance)
    np.testing.assert_allclose([float(own[3]) for own in each], [np.asarray(own)[3] for own in each], rtol=1e-8)
    return np.concatenate([np.asarray(own) for own in each])


QUANTITIES = {
    "measures": lambda f, *_: [f.n, f.df, f.sse, f.sigma, f.r_squared, f.adjusted_r_squared],
    "criteria": lambda f, *_: [f.aic, f.bic],
    "anova": lambda f, *_: [row.sum_of_squares for row in (*f.anova().terms, f.anova().residual)],
    "residuals": lambda f, *_: np.asarray(f.residuals),
    "press": lambda f, *_: [f.press],
    "deviances": lambda f, *_: [f.df, f.deviance, f.null_deviance, f.aic],
} | {each.__name__: each for each in (coefficients, mean, ratio, average, compare, diagnostics)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(filter(None, list(case.values())[:-1])))
def test_a_result_agrees_with_r(case):
    def refit(formula):
        return fitted(formula, case["n"], *map(case.get, OPTIONS))

    found = np.array(QUANTITIES[case["quantity"]](refit(case["formula"]), case["of"], refit), dtype=object).astype(
        float
    )
    expected = np.array(case["values"].split(), dtype=float)
    if case["quantity"] == "coefficients":  # R puts the terms in order of degree
        found, expected = (table[np.argsort(table[:, 0])] for table in (found, expected.reshape(4, -1).T))
        found[:, 3], expected[:, 3] = (
            np.maximum(own[:, 3], 1e-10) for own in (found, expected)
        )  # tiny p magnify errors
    size = 1e-3 if case["quantity"] in ("residuals", "diagnostics") else 0  # of which a smaller value has the digits
    digits = 1e-6 if case["family"] else 1e-8
    np.testing.assert_allclose(found, expected, rtol=digits, atol=digits * size)
