"""Units as authors write them. The factors are those that define the units."""

import pickle
from fractions import Fraction

import pytest

from symreg import Unit, UnitError

SAME = [
    ("minutes per squared hour", "min/h^2"),
    ("points per hour-year", "points per hour per year"),
    ("kilowatt-hours", "kWh"),
    ("degrees Celsius", "°C"),
    ("percentage points", "percentage point"),
    ("tens of customers", "10 customers"),
    ("$1000s", "thousands of dollars"),
    ("kg/m^2", "kilograms per square meter"),
    ("kg/m²", "kg m^-2"),
    ("60 minutes", "hours"),
    ("square feet", "ft^2"),
    ("100 basis points", "percentage points"),
    ("widgets", "widget"),
    ("people", "person"),
]


@pytest.mark.parametrize(("first", "second"), SAME)
def test_units_are_equal_when_dimension_and_scale_agree(first, second):
    assert Unit(first) == Unit(second)
    assert hash(Unit(first)) == hash(Unit(second))


@pytest.mark.parametrize(
    ("first", "second"),
    [("hours", "minutes"), ("°C", "kelvin"), ("percent", "proportion"), ("tens of customers", "customers")],
)
def test_units_of_one_kind_differ_by_scale_or_origin(first, second):
    assert Unit(first) != Unit(second)


@pytest.mark.parametrize("text", [text for pair in SAME for text in pair])
def test_a_unit_keeps_its_wording(text):
    assert str(Unit(text)) == str(pickle.loads(pickle.dumps(Unit(text)))) == text


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("hours", "seconds", 3600),
        ("inches", "cm", Fraction("2.54")),
        ("miles", "km", Fraction("1.609344")),
        ("pounds", "kg", Fraction("0.45359237")),
        ("kilowatt-hours", "joules", 3_600_000),
        ("°F", "°C", Fraction(5, 9)),
        ("percentage points", "proportion", Fraction(1, 100)),
        ("tens of customers", "customers", 10),
        ("$1000s", "dollars", 1000),
        ("points per squared minute", "points per squared hour", 3600),
    ],
)
def test_factors_are_exact(source, target, factor):
    assert Unit(source).factor_to(Unit(target)) == factor


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("points", "inches"),
        ("pts", "liters"),
        ("units", "candela per square meter"),
        ("grade", "radians"),
        ("$1000s", "seconds"),
        ("customers", "widgets"),
        ("customers", "proportion"),
        ("dollars", "euros"),
        ("hours", "kg"),
    ],
)
def test_a_noun_is_a_dimension_of_its_own(source, target):
    with pytest.raises(UnitError):
        Unit(source).factor_to(Unit(target))


def test_the_same_word_above_and_below_does_not_cancel():
    assert str(Unit("points") / Unit("points")) == str(Unit("points per point")) == "points per point"


@pytest.mark.parametrize("above", ["points", "kWh", "$1000s", "kg/m^2", "tens of customers"])
@pytest.mark.parametrize(
    "below", ["hours", "degrees Celsius", "percentage points", "tens of customers", "miles per hour"]
)
def test_a_derived_unit_reads_back_equal(above, below):
    top, bottom = Unit(above), Unit(below)
    for unit in (top / bottom, top / bottom**2, top * bottom, top / (bottom * Unit("years")), top / bottom**5):
        assert Unit(str(unit)) == unit


@pytest.mark.parametrize("text", ["points per", "kg/", "m^", "(hours", "0 hours", 3])
def test_a_malformed_unit_is_refused(text):
    with pytest.raises(UnitError):
        Unit(text)


@pytest.mark.parametrize(
    ("square", "root"),
    [
        ("squared hours", "hours"),
        ("hours squared", "hours"),
        ("m²", "m"),
        ("squared square metres", "square metres"),
        ("squared thousands of dollars", "thousands of dollars"),
        ("squared points per squared hour", "points per hour"),
        ("hours", "square root hours"),
    ],
)
def test_a_root_cancels_a_written_power(square, root):
    assert str(Unit(square) ** Fraction(1, 2)) == root


@pytest.mark.parametrize(
    ("text", "other", "factor"),
    [("in thousands of dollars", "dollars", 1000), ("in hours", "minutes", 60), ("in per year", "cm per year", 2.54)],
)
def test_in_before_a_unit_is_no_inch(text, other, factor):
    assert float(Unit(text).factor_to(Unit(other))) == factor
