"""Oversized input is decided or refused, and the limits lie well above what a book needs."""

from math import comb

import pytest
import sympy

from symreg import LimitError, Model, Unit, UnitError, check

HUGE_NUMBERS = ["9^9^9", "1e999999999"]
NESTED = "(" * 10_000 + "1" + ")" * 10_000
POWER = "(a+b+c+d)^200"


def verdict_or_refusal(claim):
    try:
        return check(claim).verdict
    except LimitError:
        return "refused"


@pytest.mark.parametrize("text", [*HUGE_NUMBERS, POWER, pytest.param(NESTED, id="brackets")])
def test_an_oversized_falsehood_never_passes(text):
    assert verdict_or_refusal(f"{text} = 2 + 3") in ("wrong", "unchecked", "refused")


@pytest.mark.parametrize(
    "claim",
    [
        "9^9^9 = 9 * 9^(9^9 - 1)",
        "1e999999999 = 10 * 1e999999998",
        f"{POWER} = (a+b+c+d)^199 (a+b+c) + (a+b+c+d)^199 d",
        pytest.param(f"{NESTED} = 1", id="brackets"),
    ],
)
def test_an_oversized_truth_is_never_wrong(claim):
    assert verdict_or_refusal(claim) in ("exact", "unchecked", "refused")


@pytest.mark.parametrize("text", [*HUGE_NUMBERS, pytest.param(NESTED, id="brackets")])
@pytest.mark.parametrize("template", ["y = {} x", "y ~ I({} * x)"])
def test_a_model_refuses_what_it_cannot_hold(template, text):
    with pytest.raises(LimitError):
        Model(template.format(text)).mean  # noqa: B018


@pytest.mark.parametrize("text", HUGE_NUMBERS)
def test_a_prediction_refuses_an_oversized_value(text):
    with pytest.raises(LimitError):
        Model("y = 1 + 2x").predict(x=text)


@pytest.mark.parametrize("text", ["m^9^9^9", "1e999999999 meters", pytest.param(NESTED, id="brackets")])
def test_an_oversized_unit_is_refused(text):
    with pytest.raises((LimitError, UnitError)):
        Unit(text)


def test_a_large_power_is_kept_without_being_multiplied_out():
    model = Model("y = (w+x+v+z)^200")
    assert model.predict(w=1, x=1, v=0, z=0).expr == 2**200


def test_the_binomial_theorem_is_proved_at_degree_30():
    expansion = " + ".join(f"{comb(30, k)} x^{k}" for k in range(31))
    assert check(f"(1 + x)^30 = {expansion}").verdict == "exact"


@pytest.mark.parametrize("degree", [4, 13, 30])
def test_no_rounding_explains_a_binomial_coefficient_that_is_off_by_one(degree):
    expansion = " + ".join(f"{comb(degree, k) + (k == degree // 2)} x^{k}" for k in range(degree + 1))
    assert check(f"(1 + x)^{degree} = {expansion}").verdict == "wrong"


def test_a_model_of_degree_30():
    model = Model("y = b0 + " + " + ".join(f"b{k} x^{k}" for k in range(1, 31)))
    ones = {f"b{k}": 1 for k in range(31)}
    assert model.with_coefficients(ones).predict(x=2).expr == 2**31 - 1
    assert model.difference("x").at(ones).at(x=1).expr == 2**31 - 1 - 31
    assert model.derivative("x", order=30).expr == sympy.factorial(30) * sympy.Symbol("b_30")


def test_a_model_of_100_terms():
    model = Model("y = " + " + ".join(f"{k} x{k}" for k in range(1, 101)))
    answer = model.predict({f"x{k}": 1 for k in range(1, 101)})
    assert (len(model.terms), answer.expr, model.difference("x57").expr) == (100, 5050, 57)
    assert check(answer.latex(), given=model)
