"""A Pint quantity has the size that its own registry gives it."""

from fractions import Fraction

import pint
import pytest

from symreg import Model, UnitError, fit

USUAL = pint.UnitRegistry()
BANKERS = pint.UnitRegistry(None)
for definition in ("day = [time]", "year = 360 day", "month = year/12", "dollar = [money]", "grand = 1000 dollar"):
    BANKERS.define(definition)


def converted(quantity, unit):
    return Model("y = x", units={"x": unit}).predict(x=quantity)


@pytest.mark.parametrize(
    ("registry", "name", "unit", "size"),
    [
        (BANKERS, "year", "days", 360),
        (BANKERS, "month", "hours", 720),
        (BANKERS, "grand/year", "dollars per day", Fraction(1000, 360)),
        (USUAL, "year", "days", Fraction("365.25")),
        (USUAL, "kilovolt", "volts", 1000),
        (USUAL, "kilovolt", "kilovolts", 1),
        (USUAL, "bar", "kPa", 100),
        (USUAL, "stone", "pounds", 14),
        (USUAL, "millikelvin", "°C", Fraction("-273.149")),
        (USUAL, "acre", "acres", 1),
        (USUAL, "point", "points", 1),
    ],
)
def test_a_quantity_converts_by_its_own_definition(registry, name, unit, size):
    assert converted(registry.Quantity(1, name), unit) == size


def test_a_column_converts_by_its_own_definition():
    data = {"x": BANKERS.Quantity([1, 2, 3], "year"), "y": [360, 720, 1080]}
    assert fit("y ~ x", data, units={"x": "days"}).coefficient("x") == 1


@pytest.mark.parametrize(("name", "unit"), [("kilovolt", "amperes"), ("point", "inches"), ("degree_Reaumur", "°C")])
def test_what_is_no_multiple_of_the_unit_is_refused(name, unit):
    with pytest.raises(UnitError):
        converted(USUAL.Quantity(1, name), unit)
