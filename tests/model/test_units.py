"""The units of coefficients and results, and the conversion of inputs."""

from fractions import Fraction

import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from symreg import Model, Unit, UnitError


@pytest.fixture(scope="module")
def wait():
    return Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})


@pytest.fixture(scope="module")
def energy():
    return Model("y = 10 + 2T", units={"y": "kWh", "T": "degrees Celsius"})


@pytest.fixture(scope="module")
def foreign():
    """Makes quantities in a registry that is not ours."""
    return pint.UnitRegistry().Quantity


@pytest.mark.parametrize(
    ("mean", "unit"),
    [
        ("b + a x", "points"),
        ("a + b x", "points per hour"),
        ("a + b x^2", "points per squared hour"),
        ("a + b x z", "points per hour-year"),
        ("a + b/x", "point-hours"),
        ("a + b I(x > 2)", "points"),
        ("a + b max(0, x - 2)", "points per hour"),
        ("a exp(b x)", "per hour"),
        ("a x/(b + x)", "hours"),
    ],
)
def test_a_coefficient_gives_its_term_the_unit_of_the_response(mean, unit):
    units = {"y": "points", "x": "hours"} | ({"z": "years"} if "z" in mean else {})
    assert Model(f"y = {mean}", units=units).coefficient("b").unit == Unit(unit)


@pytest.mark.parametrize(
    ("ask", "shown"),
    [
        (lambda model: model.predict(x=3), "24.32 minutes"),
        (lambda model: model.predict(x="30 customers"), "24.32 minutes"),
        (lambda model: model.predict(x=3).to("seconds"), "1459.2 seconds"),
        (lambda model: model.derivative("x").at(x=3), "1.68 minutes per ten customers"),
        (lambda model: model.derivative("x").at(x=3).to("seconds per customer"), "10.08 seconds per customer"),
        (lambda model: model.difference("x", step="10 customers").at(x=3), "1.76 minutes"),
        (lambda model: model.second_difference("x"), "0.16 minutes"),
        (lambda model: model.residual(y="1500 seconds", x=3), "0.68 minutes"),
        (lambda model: model.restrict("beta_2 = 0").predict(x=3), "23.6 minutes"),
    ],
)
def test_a_result_has_its_unit_in_the_users_words(wait, ask, shown):
    assert repr(ask(wait)) == shown


def test_a_slope_of_points_on_points_keeps_both():
    assert repr(Model("y = 3 + 0.8x", units={"y": "points", "x": "points"}).derivative("x")) == "0.8 points per point"


def test_a_pint_quantity_goes_in_and_comes_out(energy, foreign):
    assert energy.predict(T=foreign(64.4, "degF")).expr == 46
    assert energy.difference("T", step=foreign(9, "delta_degF")).expr == 10
    assert energy.predict(T=18).quantity.to("joule").magnitude == 46 * 3_600_000


def test_a_temperature_step_converts_without_the_offset(energy):
    assert energy.difference("T", step="9 °F").expr == 10
    assert energy.difference("T", step="h").at(h="9 °F").expr == 10


def test_only_a_level_of_a_temperature_converts_with_the_offset():
    model = Model("y = 10 + 5x", units={"y": "°C", "x": "hours"})
    assert model.predict(x=2).to("°F").expr == 68
    assert model.coefficient("1").to("°F").expr == 50
    assert model.difference("x").to("°F").expr == 9
    assert model.residual(y="77 °F", x=2).to("°F").expr == 9
    assert model.derivative("x").to("°F per hour").expr == 9


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.predict(x="3 hours"),
        lambda model: model.difference("x", step="3 widgets"),
        lambda model: model.residual(y="25 kg", x=3),
        lambda model: model.predict(x=3).to("meters"),
        lambda model: model.derivative("x").to("minutes"),
    ],
)
def test_the_wrong_dimension_is_refused(wait, ask):
    with pytest.raises(UnitError):
        ask(wait)


def test_a_unit_that_was_not_given_is_unknown():
    model = Model("y = 1 + 2x", units={"y": "minutes"})
    assert (model.predict(x=1).unit, model.derivative("x").unit) == (Unit("minutes"), None)
    with pytest.raises(UnitError):
        model.predict(x="3 hours")
    with pytest.raises(UnitError):
        model.derivative("x").to("minutes")


# So many of the second unit make one of the first, and the first's zero reads so much on the second's scale.
SCALES = [
    ("hours", "minutes", 60, 0),
    ("inches", "cm", Fraction("2.54"), 0),
    ("tens of customers", "customers", 10, 0),
    ("$1000s", "dollars", 1000, 0),
    ("proportion", "percentage points", 100, 0),
    ("°C", "°F", Fraction(9, 5), 32),
    ("degrees Fahrenheit", "degrees Celsius", Fraction(5, 9), Fraction(-160, 9)),
    ("degrees Celsius", "kelvin", 1, Fraction("273.15")),
]
values = st.fractions(-50, 50, max_denominator=20)


@given(st.sampled_from(SCALES), values, values)
def test_answers_do_not_depend_on_the_unit_of_the_input(scale, x, step):
    own, other, factor, offset = scale
    model = Model("y = 3 - 2x + 0.25x^2", units={"y": "points", "x": own})
    reading = f"{x * factor + offset} {other}"
    assert model.predict(x=reading).expr == Rational(3 - 2 * x + x**2 / 4)
    change = model.difference("x", step=f"{step * factor} {other}").at(x=reading)
    assert change.expr == Rational(-2 * step + (2 * x * step + step**2) / 4)
