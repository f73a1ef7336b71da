"""A float stands for the decimal that ``repr`` prints."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symreg.data.floats import decimals_of


def read(values):
    whole, places, _ = decimals_of(np.asarray(values))
    return [Fraction(value, 10**places) for value in whole.integers()]


def as_printed(values):
    return [Fraction(Decimal(repr(float(value)))) for value in values]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e6, 1e6), min_size=1, max_size=6))
def test_any_floats_are_read_as_printed(values):
    assert read(values) == as_printed(values)


@pytest.mark.parametrize(
    "draw",
    [
        pytest.param(lambda random: random.normal(size=3000) * 10.0 ** random.integers(-7, 17, 3000), id="all digits"),
        pytest.param(lambda random: random.normal(size=1000).round(3), id="few digits"),
        pytest.param(lambda random: random.normal(size=1000).round(1) * 1.8 + 32, id="noise from arithmetic"),
        pytest.param(lambda random: 2.0 ** np.arange(-40, 70), id="powers of two"),
        pytest.param(lambda random: np.nextafter(10.0 ** np.arange(-8, 18), [[0], [np.inf]]).ravel(), id="near tens"),
        pytest.param(lambda random: np.array([0.0, -0.0, 5e-324, 1.7976931348623157e308]), id="extremes"),
    ],
)
def test_awkward_floats_are_read_as_printed(draw):
    values = draw(np.random.default_rng(0))
    assert read(values) == as_printed(values)


def test_a_late_value_with_more_places_rescales_the_earlier_ones():
    whole, places, _ = decimals_of(np.array([1.5] * 40_000 + [0.125]))
    assert (whole.item(0), whole.item(40_000), places) == (1500, 125, 3)


def test_a_float32_has_its_own_shortest_digits():
    assert read(np.array([0.1, 2.675], dtype=np.float32)) == [Fraction("0.1"), Fraction("2.675")]


@pytest.mark.parametrize(("kind", "bits"), [(np.float16, np.uint16), (np.float32, np.uint32), (np.float64, np.uint64)])
def test_floats_of_any_bits_have_the_digits_that_numpy_prints(kind, bits):
    values = np.random.default_rng(0).integers(np.iinfo(bits).max, size=1000, dtype=bits).view(kind)
    values = values[np.isfinite(values)]
    assert read(values) == [Fraction(str(value)) for value in values]


@pytest.mark.parametrize(("value", "uses_every_digit"), [(0.3, False), (0.1 + 0.2, True)])
def test_values_that_use_every_digit_are_flagged(value, uses_every_digit):
    assert decimals_of(np.array([1.0, value]))[2] == uses_every_digit


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_value_that_is_not_finite_has_no_decimal(value):
    assert decimals_of(np.array([1.0, value])) is None
