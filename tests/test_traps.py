"""Mistakes that formula software is known to make. Each expected value is worked by hand."""

import pytest
from sympy import Rational, Symbol

from symreg import DataError, Model, ModelError, Unit, check, fit


def test_a_number_before_a_bracket_multiplies():
    assert check("12 + 3(2) - 0.5(2^2) = 16").verdict == "exact"
    assert Model("y = 12 + 3(x) - 0.5(x^2)").predict(x=2).expr == 16


def test_a_coefficient_before_a_bracket_is_no_function():
    assert Model("y = b(x+1)").with_coefficients(b=2).predict(x=3).expr == 8
    assert check("b(x+1) = 8", given=["b = 2", "x = 3"]).verdict == "exact"


@pytest.mark.parametrize("name", ["expense", "logins", "I", "E", "N"])
@pytest.mark.parametrize("template", ["y = b0 + b1*{}", "y = 1 + 2 {}", "y ~ {}"])
def test_a_predictor_may_look_like_a_function_or_a_constant(template, name):
    assert Model(template.format(name)).predictors == (Symbol(name),)


def test_a_square_in_a_formula_is_neither_dropped_nor_exclusive_or():
    assert list(Model("y ~ I(x^2)").design({"x": [1, 2, 3]})["x^2"]) == [1, 4, 9]


@pytest.mark.parametrize(
    ("equation", "point", "slope"),
    [
        pytest.param("y = 5 + 2x + 0.75x²", {"x": 2}, 5, id="a square doubles"),
        pytest.param("y = x + 2x z + 3x²", {"x": 1, "z": 1}, 9, id="a square beside a product"),
        pytest.param("y = x + 2xz + 3x² + 0z", {"x": 1, "z": 1}, 9, id="a product without a space"),
        pytest.param("y = 10 + 6(x − 50)/4", {}, Rational(3, 2), id="a standardised predictor"),
    ],
)
def test_a_slope_counts_every_term(equation, point, slope):
    assert Model(equation).derivative("x").at(point).expr == slope


def test_a_derivative_is_the_central_change_of_a_quadratic_but_not_its_forward_change():
    model = Model("y = 8.57 + 8.9 BMI − 0.14 BMI²")
    assert model.derivative("BMI").at(BMI=15).expr == Rational("4.7")
    assert model.difference("BMI").at(BMI=15).expr == Rational("4.56")
    assert model.difference("BMI", central=True).at(BMI=15).expr == Rational("4.7")


def test_zero_keeps_its_unit():
    slope = Model("y = 12 + 3x − 0.5x²", units={"y": "points", "x": "hours"}).derivative("x").at(x="3 hours")
    assert repr(slope) == "0 points per hour"


@pytest.mark.parametrize("temperature", ["18 °C", "64.4 °F"])
def test_a_temperature_is_a_reading_on_the_scale_of_the_model(temperature):
    energy = Model("y = 10 + 2T", units={"y": "kWh", "T": "°C"}).predict(T=temperature)
    assert (energy.expr, energy.unit) == (46, Unit("kWh"))


def test_percentage_points_convert_to_a_proportion():
    assert Model("y = p", units={"p": "proportion"}).predict(p="50 percentage points").expr == Rational(1, 2)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("24.32 minutes = 24.32 hours", "wrong"),
        ("28 minutes = 1680 seconds", "exact"),
        ("0.0000002 = 0.0000004", "wrong"),
        ("−0.143 = −0.14", "rounded"),
        ("−0.148 = −0.14", "loose"),
        ("2.675 = 2.68", "rounded"),
        ("0.125 = 0.13", "rounded"),
    ],
)
def test_numbers_are_compared_by_their_digits_and_units(claim, verdict):
    assert check(claim).verdict == verdict


@pytest.mark.parametrize(("value", "shown"), [(2.675, "≈ 2.68"), (0.125, "≈ 0.13")])
def test_rounding_is_decimal_and_not_binary(value, shown):
    assert repr(Model("y = x").predict(x=value).round(2)) == shown


def test_right_ends_do_not_excuse_a_wrong_middle():
    first = check("2(3) + 4 = 5 + 4 = 10").steps[0]
    assert (first.verdict, first.span.start) == ("wrong", len("2(3) + 4 "))


@pytest.mark.parametrize("chain", ["0.2449 = 0.245 = 0.25", "24.32 = 24 = 24.4"])
def test_rounding_in_stages_does_not_pass(chain):
    assert check(chain).verdict in ("loose", "wrong")


def test_a_slope_at_a_knot_is_refused_with_the_slope_on_each_side():
    with pytest.raises(ModelError, match=r"0 from the left.* 1 from the right"):
        Model("y = max(0, x − 3)").derivative("x").at(x=3)


@pytest.mark.parametrize("model", ["y ~ x + I(x^2)", "y ~ poly(x, 2, raw=TRUE)", "y = a + bx + cx²"])
def test_a_fitted_quadratic_has_raw_coefficients(model):
    assert fit(model, {"x": [1, 2, 3], "y": [2, 5, 10]}).mean == 1 + Symbol("x") ** 2


def test_float_noise_does_not_hide_collinearity():
    celsius = [k / 10 for k in range(100, 300, 7)]
    data = {"C": celsius, "F": [c * 1.8 + 32 for c in celsius], "y": [k % 5 for k in range(len(celsius))]}
    with pytest.raises(DataError, match=r"F is collinear with C.*floating-point"):
        fit("y ~ C + F", data)


def test_a_slope_needs_spread_in_its_predictor():
    with pytest.raises(DataError, match="x has the same value in every row"):
        fit("y ~ x", {"x": [0.1, 0.1, 0.1], "y": [1, 2, 3]})


def test_an_f_test_needs_nested_models():
    data = {"x": [1, 2, 3, 4, 5], "z": [2, 7, 1, 8, 2], "w": [1, 4, 1, 4, 2], "y": [3, 1, 4, 1, 5]}
    with pytest.raises(ModelError, match="not nested"):
        fit("y ~ x", data).compare(fit("y ~ z + w", data))
