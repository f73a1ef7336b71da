"""What passes through floating point keeps its digits. The reference is least squares in mpmath, with 500 of them."""

import math
import random

import mpmath
import numpy as np
import pytest

from symreg import Model, fit
from symreg.errors import LimitError

mp = mpmath.mp.clone()
mp.dps = 500


def reference(columns, response):
    """The estimates, the residuals, the leverages, and the rows that give the estimates from the response."""
    X = mp.matrix([[1, *(mp.mpf(str(value)) for value in row)] for row in zip(*columns, strict=True)])
    y = mp.matrix([mp.mpf(str(value)) for value in response])
    solver = (X.T * X) ** -1 * X.T
    leverages = [(X[i, :] * solver[:, i])[0] for i in range(X.rows)]
    return list(solver * y), list(y - X * (solver * y)), leverages, solver.tolist()


def noise(count, seed=1):
    generator = random.Random(seed)
    return [generator.gauss(0, 1) for _ in range(count)]


def close(found, expected):
    np.testing.assert_allclose([float(each) for each in found], [float(each) for each in expected], rtol=1e-11)


@pytest.mark.parametrize("degree", [1, 3, 4])
def test_a_logarithm_beside_a_polynomial_in_years(degree):
    t, y = list(range(1990, 2020)), noise(30)
    fitted = fit(f"y ~ log(t) + poly(t, {degree}, raw=TRUE)", {"t": t, "y": y})
    powers = [[year**k for year in t] for k in range(1, degree + 1)]
    estimates, residuals, leverages, _ = reference([list(map(mp.log, t)), *powers], y)
    close(map(fitted.coefficient, fitted.coefficients), estimates)
    close(np.asarray(fitted.residuals), residuals)
    close(np.asarray(fitted.leverage), leverages)
    close(np.asarray(fitted.fitted({"t": t})), [own - e for own, e in zip(y, residuals, strict=True)])
    slopes = [estimates[1] / year + sum(k * b * year ** (k - 1) for k, b in enumerate(estimates[2:], 1)) for year in t]
    assert float(fitted.average_slope("t")) == pytest.approx(float(sum(slopes) / 30), rel=1e-9)


def test_too_many_values_that_need_more_digits_are_refused():
    t = np.linspace(1990, 2020, 250_001).round(5)
    with pytest.raises(LimitError, match=r"log\(t\) needs more digits"):
        fit("y ~ log(t) + poly(t, 3, raw=TRUE)", {"t": t, "y": np.sin(t).round(2)})


def test_hc3_beside_one_huge_value():
    x, z, y = [1e30, *noise(29)], noise(30, 2), noise(30, 3)
    fitted = fit("y ~ x + z", {"x": x, "z": z, "y": y}, covariance="HC3")
    _, residuals, leverages, solver = reference([x, z], y)
    deleted = [e / (1 - h) for e, h in zip(residuals, leverages, strict=True)]
    expected = [mp.norm([a * d for a, d in zip(row, deleted, strict=True)]) for row in solver]
    close((fitted.coefficient(name).standard_error for name in fitted.coefficients), expected)


@pytest.mark.parametrize("size", [1e-200, 1e-160, 1e200])
def test_diagnostics_of_a_response_whose_squares_are_no_floats(size):
    x, y = noise(110), [size * each for each in noise(110, 2)]
    fitted, (_, residuals, leverages, _) = fit("y ~ x", {"x": x, "y": y}), reference([x], y)
    mse, pairs = mp.norm(residuals) ** 2 / 108, list(zip(residuals, leverages, strict=True))
    close(np.asarray(fitted.standardized_residuals), [e / mp.sqrt(mse * (1 - h)) for e, h in pairs])
    close([mp.mpf(fitted.press.expr) / sum((e / (1 - h)) ** 2 for e, h in pairs)], [1])


def test_press_of_long_columns_has_a_value():
    columns, y = {f"x{k}": noise(100, k) for k in range(5)}, noise(100, 9)
    _, residuals, leverages, _ = reference(columns.values(), y)
    press = fit("y ~ " + " + ".join(columns), {**columns, "y": y}).press
    close([press.expr], [sum((e / (1 - h)) ** 2 for e, h in zip(residuals, leverages, strict=True))])


@pytest.mark.parametrize(
    ("model", "mean"),
    [
        ("y = 2 exp(x)", lambda x: 2 * math.exp(x)),
        ("y = 1/(1 + 3 exp(-x))", lambda x: 1 / (1 + 3 * math.exp(-x))),
        ("y = ind(exp(x) > 5)", lambda x: math.exp(x) > 5),
    ],
)
def test_small_values_are_not_lost_beside_large_ones(model, mean):
    x = [-100, 0, 1, 2, 40, 100]
    close(np.asarray(Model(model).fitted({"x": x})), map(mean, x))


def test_a_tiny_weight_is_not_zero():
    assert fit("y ~ x", {"x": [0, 1, 2, 3, 100], "y": [1, 3, 2, 5, 4]}, weights="exp(-x)").df == 3


def test_small_responses_keep_their_digits_in_a_group_of_their_own():
    fitted = fit("exp(y) ~ g", {"g": list("aaabbb"), "y": [1, 2, 3, 70, 71, 72]})
    close([fitted.coefficient("1")], [sum(map(math.exp, (1, 2, 3))) / 3])


@pytest.mark.parametrize("options", [{}, {"weights": [2] * 400, "covariance": "HC1"}])
def test_many_bell_curves_are_within_the_limit_on_digits(options):
    x, y = np.linspace(0, 80, 400).round(2), np.round(noise(400), 2)
    fitted = fit("y ~ 0 + " + " + ".join(f"exp(-(x - {c})^2)" for c in range(1, 80)), {"x": x, "y": y}, **options)
    expected = np.linalg.lstsq(np.exp(-((x[:, np.newaxis] - np.arange(1, 80)) ** 2)), y, rcond=None)[0]
    np.testing.assert_allclose([float(fitted.coefficient(name)) for name in fitted.coefficients], expected, atol=1e-12)


Y = [2, 4, 5, 4, 7, 9]


@pytest.mark.parametrize(
    ("condition", "x", "truths"),
    [
        ("x/0.2 >= 3", [0.2, 0.4, 0.6, 0.8, 0.6, 0.2], [0, 0, 1, 1, 1, 0]),
        ("0.6/x >= 3", [0.2, 0.4, 0.1, 0.8, 0.6, 0.2], [1, 0, 1, 0, 0, 1]),
        ("sin(pi*x/6) >= 0.5", [1, 2, 3, 4, 5, 6], [1, 1, 1, 1, 1, 0]),
        ("log(x)/log(10) >= 3", [10**k for k in range(1, 7)], [0, 0, 1, 1, 1, 1]),
        ("log(x)/log(10) > 3", [10**k for k in range(1, 7)], [0, 0, 0, 1, 1, 1]),
    ],
)
def test_a_row_on_a_boundary_falls_on_its_own_side(condition, x, truths):
    fitted = fit(f"y ~ I({condition})", {"x": x * 400, "y": Y * 400})
    assert np.asarray(fitted.design())[:6, 1].tolist() == truths


@pytest.mark.parametrize(
    ("term", "x", "value"),
    [
        ("I(sqrt(x^2 + 1) - x)", [10**7 * k for k in range(1, 7)], lambda x: mp.sqrt(x**2 + 1) - x),
        ("sin(x/10)", [1700000000123456 + 7 * k for k in range(6)], lambda x: mp.sin(mp.mpf(x) / 10)),
        ("exp(x)", [1, 2, 3, 4, 5, 55], mp.exp),
    ],
)
def test_a_term_that_floats_cannot_hold(term, x, value):
    fitted, (estimates, residuals, leverages, _) = fit(f"y ~ {term}", {"x": x, "y": Y}), reference([map(value, x)], Y)
    close(map(fitted.coefficient, fitted.coefficients), estimates)
    close([fitted.press], [sum((e / (1 - h)) ** 2 for e, h in zip(residuals, leverages, strict=True))])
    close([fitted.sse_on({"x": x, "y": Y})], [mp.norm(residuals) ** 2])


def test_a_response_that_hardly_varies():
    y = [f"9192631770.00{each}" for each in Y]
    estimates = reference([range(6)], [mp.log(mp.mpf(each)) for each in y])[0]
    close([fit("log(y) ~ x", {"x": range(6), "y": y}).coefficient("x")], estimates[1:])


@pytest.mark.parametrize("covariance", [None, "HC3"])
def test_a_geometric_series_fits_perfectly_on_the_log_scale(covariance):
    fitted = fit("log(y) ~ x + I(x^2)", {"x": range(6), "y": [100 * 2**k for k in range(6)]}, covariance=covariance)
    assert [float(fitted.press), *np.asarray(fitted.residuals)] == [0] * 7
    assert (float(fitted.sse), float(fitted.coefficient("x^2"))) == (0, 0)
    close(map(fitted.coefficient, ("1", "x")), [math.log(100), math.log(2)])
    assert "there is no t or p value" in str(fitted.summary())
