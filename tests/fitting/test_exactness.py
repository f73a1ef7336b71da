"""Theorems and certified values, which hold with no tolerance."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Float, Matrix, Rational

from symreg import fit

DECIMALS = st.integers(-(10**12), 10**12).map(lambda k: Rational(k, 1000))


def estimates(fitted):
    return [fitted.coefficient(name).expr for name in fitted.coefficients]


@pytest.mark.parametrize("ratio", [Fraction(1), Fraction(1, 10)], ids=["Wampler1", "Wampler2"])
def test_nist_certified_values(ratio):
    y = [float(sum((ratio * x) ** k for k in range(6))) for x in range(21)]
    fitted = fit("y ~ poly(x, 5, raw=TRUE)", {"x": range(21), "y": y})
    assert estimates(fitted) == [Rational(ratio) ** k for k in range(6)]
    assert [fitted.coefficient(name).standard_error.expr for name in fitted.coefficients] == [0] * 6
    assert (fitted.sigma.expr, fitted.r_squared.expr) == (0, 1)


@settings(max_examples=20)
@given(st.lists(st.tuples(DECIMALS, DECIMALS, DECIMALS), min_size=6, max_size=9, unique_by=lambda row: row[0]))
def test_residuals_are_orthogonal_to_every_column_and_leverages_sum_to_their_count(rows):
    design = Matrix([[1, x, x**2, x * z] for x, z, _ in rows])
    assume(design.to_DM().rank() == 4)
    columns = {name: [float(row[at]) for row in rows] for at, name in enumerate("xzy")}
    fitted = fit("y ~ x + I(x^2) + x:z", columns)
    residuals = Matrix(list(fitted.residuals))
    assert (design.T * residuals).is_zero_matrix
    assert residuals == Matrix([y for *_, y in rows]) - design * Matrix(estimates(fitted))
    assert (fitted.sse.expr, sum(fitted.leverage)) == (residuals.dot(residuals), 4)


@pytest.mark.parametrize("n", [8191, 8192, 8193, 20_000])
def test_large_integers_stay_exact_across_chunks(n):
    x, y = np.random.default_rng(n).integers(-(2**62), 2**62, (2, n))
    xs, ys = x.tolist(), y.tolist()
    sxy = n * sum(a * b for a, b in zip(xs, ys, strict=True)) - sum(xs) * sum(ys)
    sxx = n * sum(a * a for a in xs) - sum(xs) ** 2
    assert fit("y ~ x", {"x": x, "y": y}).coefficient("x").expr == Rational(sxy, sxx)


@pytest.mark.parametrize("digits", [9, 16], ids=["typed", "computed"])
def test_an_ill_conditioned_polynomial_is_not_taken_for_collinear(digits):
    """Degree 10 on the range of NIST's Filip."""
    x = np.random.default_rng(0).uniform(-8.8, -3.1, 40).round(digits)
    y = [sum(Fraction(repr(value)) ** k for k in range(11)) for value in x.tolist()]
    assert estimates(fit("y ~ poly(x, 10, raw=TRUE)", {"x": x, "y": y})) == [1] * 11


def test_an_irrational_column_gives_decimals_marked_as_approximate():
    fitted = fit("y ~ log(x)", {"x": [1, 2, 4], "y": [1, 2, 4]})
    slope = fitted.coefficient("log(x)")
    assert float(slope) == pytest.approx(1.5 / math.log(2), rel=1e-14)
    assert repr(slope) == "≈ 2.16404"
    assert all(isinstance(value, Float) for value in (slope.expr, fitted.sse.expr, fitted.residuals[0]))
    assert "approximate" in repr(fitted.summary())


def test_roots_and_ratios_with_rational_values_stay_exact():
    assert estimates(fit("y = a + b sqrt(x) + c/x", {"x": [1, 4, 9, 36], "y": [39, 14, 11, 14]})) == [1, 2, 36]
