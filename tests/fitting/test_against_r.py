"""Standard errors, tests, intervals and slopes against R's, which tests/reference/inference.R wrote."""

import csv
from functools import cache
from pathlib import Path

import pytest

from symreg import fit

REFERENCE = Path(__file__).parent.parent / "reference"
CASES = list(csv.DictReader((REFERENCE / "inference.csv").read_text().splitlines()[1:]))


def cases(source):
    own = [case for case in CASES if case["source"] == source]
    return pytest.mark.parametrize("case", own, ids=lambda case: "{formula}: {quantity} {of} {at}".format(**case))


@cache
def fitted(data, formula):
    return fit(formula, REFERENCE / f"{data}.csv")


def parts(case):
    point = dict(pair.split("=") for pair in case["at"].split())
    return fitted(case["data"], case["formula"]), point, [float(value) for value in case["values"].split()]


def with_error(answer):
    return [float(answer), float(answer.standard_error)]


def to_nine_digits(values):
    return pytest.approx(values, rel=1e-9, abs=0)


@cases("deltaMethod")
def test_a_derived_quantity_and_its_standard_error(case):
    f, point, expected = parts(case)
    if case["quantity"] == "median":
        answer = f.original_scale().predict(point)
    elif case["quantity"] == "crossing_point":
        predictor, group = case["of"].split()
        answer = f.crossing_point(predictor, between=group)
    else:
        answer = getattr(f, case["quantity"])(case["of"]).at(point)
    assert with_error(answer) == to_nine_digits(expected)


@cases("linearHypothesis")
def test_a_linear_hypothesis(case):
    f, _, expected = parts(case)
    test = f.test(*case["of"].split("; "))
    assert [float(test.statistic), *test.df, test.p_value] == to_nine_digits(expected)


@cases("predict.lm")
def test_an_interval_at_a_point(case):
    f, point, expected = parts(case)
    mean = f.predict(point)
    found = (mean.interval if case["quantity"] == "confidence" else mean.prediction_interval)(float(case["of"]))
    assert [float(found.inf), float(found.sup)] == to_nine_digits(expected)


@cases("emtrends")
def test_a_trend_is_our_difference_quotient_over_its_step(case):
    f, point, (*expected, step) = parts(case)
    change = f.difference(case["of"], step=step).at(point)
    assert [value / step for value in with_error(change)] == to_nine_digits(expected)


@cases("emtrends")
def test_a_slope_differs_from_a_trend_by_the_remainder_of_taylors_theorem(case):
    f, point, (trend, error, step) = parts(case)
    slope, curvature = (f.derivative(case["of"], order=order).at(point) for order in (1, 2))
    assert trend - float(slope) == pytest.approx(float(curvature) * step / 2, rel=0.01, abs=1e-9)
    assert abs(error - float(slope.standard_error)) <= 1.01 * float(curvature.standard_error) * step / 2 + 1e-9
