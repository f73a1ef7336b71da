"""Diagnostics, limits and one-sided tests against R's, which tests/reference/diagnostics.R wrote."""

import csv
import math
from functools import cache
from pathlib import Path

import numpy
import pytest

from symreg import ModelError, fit

REFERENCE = Path(__file__).parent.parent / "reference"
CASES = list(csv.DictReader((REFERENCE / "diagnostics.csv").read_text().splitlines()[1:]))
BY_ROW = ("standardized_residuals", "studentized_residuals", "cooks_distance")


def cases(*quantities):
    own = [case for case in CASES if case["quantity"] in quantities]
    assert own
    return pytest.mark.parametrize("case", own, ids=lambda case: "{formula}: {quantity} {of}".format(**case))


@cache
def fitted(data, formula):
    return fit(formula, REFERENCE / f"{data}.csv")


def parts(case):
    return fitted(case["data"], case["formula"]), [float(value) for value in case["values"].split()]


def to_nine_digits(values):
    return pytest.approx(values, rel=1e-9, abs=0, nan_ok=True)


@cases("mse", "press", "aic", "bic")
def test_a_measure_of_the_whole_fit(case):
    f, (expected,) = parts(case)
    if math.isnan(expected):
        with pytest.raises(ModelError, match="leverage"):
            getattr(f, case["quantity"])
    else:
        assert float(getattr(f, case["quantity"])) == to_nine_digits(expected)


@cases("vif")
def test_a_variance_inflation_factor(case):
    f, expected = parts(case)
    assert [float(f.vif(case["of"]))] == to_nine_digits(expected)


@cases(*BY_ROW)
def test_a_diagnostic_as_an_array(case):
    f, expected = parts(case)
    assert list(numpy.asarray(getattr(f, case["quantity"]))) == to_nine_digits(expected)


@cases(*BY_ROW)
def test_a_diagnostic_by_index(case):
    f, expected = parts(case)
    diagnostic = getattr(f, case["quantity"])
    assert [float(diagnostic[row]) for row in range(f.n)] == to_nine_digits(expected)


@cases(*BY_ROW)
def test_the_working_for_the_largest_row_ends_in_its_value(case):
    f, expected = parts(case)
    row = int(numpy.nanargmax(numpy.abs(expected)))
    assert float(getattr(f, case["quantity"]).at(row)) == to_nine_digits(expected[row])


@cases("confidence_limits", "prediction_limits")
def test_limits_at_a_point(case):
    f, expected = parts(case)
    mean = f.predict(dict(pair.split("=") for pair in case["of"].split()))
    assert [float(end) for end in getattr(mean, case["quantity"])(level=0.9)] == to_nine_digits(expected)


@cases("coefficient_limits")
def test_limits_for_a_coefficient(case):
    f, expected = parts(case)
    assert [float(end) for end in f.coefficient(case["of"]).confidence_limits(level=0.9)] == to_nine_digits(expected)


@cases("one_sided")
def test_a_one_sided_test(case):
    f, expected = parts(case)
    above, below = (f.coefficient(case["of"]).test(against=-0.25, alternative=side) for side in ("greater", "less"))
    assert [float(above.statistic), above.p_value, below.p_value] == to_nine_digits(expected)


def test_analyses_of_variance_are_equal_if_their_values_are():
    first, same, other = (fit("y ~ x", {"x": [1, 2, 3], "y": [1, 2, last]}).anova() for last in (2, 2, 4))
    assert first == same != other
    assert repr(first.total) == "Row(source='total', df=2, sum_of_squares≈0.666667)"
