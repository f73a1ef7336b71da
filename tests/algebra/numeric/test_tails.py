"""The areas are from pnorm, pt, pchisq and pf in R 4.2."""

import math

import pytest

from symreg.algebra.numeric.tails import Binomial, ChiSquared, FisherF, Normal, Poisson, StudentT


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


def test_counts_have_the_areas_of_pbinom_and_ppois():
    assert Binomial(12, 0.4).below(3.5) == pytest.approx(0.22534, abs=1e-5)
    assert Binomial(12, 0.4).above(3.5) == pytest.approx(1 - 0.22534, abs=1e-5)
    assert Poisson(2.5).above(4.5) == pytest.approx(0.10882, abs=1e-5)
    assert (Binomial(12, 0.4).below(12.5), Binomial(12, 0.4).below(-0.5), Poisson(2.5).above(-0.5)) == (1, 0, 1)
