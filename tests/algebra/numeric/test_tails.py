"""The areas are from pnorm, pt, pchisq and pf in R 4.2."""

import math

import pytest

from symreg.algebra.numeric.tails import ChiSquared, FisherF, Normal, StudentT


@pytest.mark.parametrize(
    ("distribution", "area"),
    [
        (Normal(), 0.09680048459),
        (StudentT(7.5), 0.1160633894),
        (ChiSquared(3), 0.7291330763),
        (FisherF(2, 10), 0.3148815934),
    ],
)
def test_areas_and_quantiles_are_those_of_r(distribution, area):
    assert distribution.above(1.3) == pytest.approx(area)
    assert distribution.below(1.3) == pytest.approx(1 - area)
    assert distribution.beyond(area) == pytest.approx(1.3)


def test_a_number_too_large_for_a_float_has_an_area():
    assert StudentT(10**400).above(10**400) == 0


def test_what_has_no_value_is_nan():
    assert math.isnan(StudentT(0).above(1))
    assert math.isnan(Normal().beyond(2))
