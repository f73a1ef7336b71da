"""20 °C is 68 °F as a reading, and 36 °F as a difference."""

import pytest

from symreg import Model, fit

DATA = {"g": list("aabb"), "h": list("cdcd"), "d": [1, 1, 0, 0], "f": [0, 0, 1, 1], "y": [20, 20, 40, 40]}


@pytest.mark.parametrize(
    ("formula", "term", "fahrenheit"),
    [
        ("y ~ 0 + g", "g_a", 68),
        ("y ~ 0 + g + h", "g_b", 104),
        ("y ~ 0 + g + h", "h_d", 0),
        ("y ~ 0 + g:h", "g_a h_d", 68),
        ("y ~ 0 + d + f", "d", 68),
        ("y ~ g", "g_b", 36),
        ("y ~ g", "1", 68),
    ],
)
def test_a_group_mean_is_a_reading_and_a_contrast_is_not(formula, term, fahrenheit):
    units = {"y": "°C", "d": "", "f": ""} if " d" in formula else {"y": "°C"}
    assert fit(formula, DATA, units=units).coefficient(term).to("°F").expr == fahrenheit


@pytest.mark.parametrize(
    ("text", "fahrenheit"),
    [
        ("y = b I(T < 3) + a I(T >= 3)", 68),
        ("y = a + (b - a) exp(-c T)", 68),
        ("y = a + b exp(-c T)", 36),
        ("y = a + c max(0, T - b)", 68),
        ("y = b + T", 36),
        ("y - T = b + a T", 36),
    ],
)
def test_a_coefficient_is_a_reading_if_it_is_a_level(text, fahrenheit):
    model = Model(text, units={"y": "°C", "T": "°C"})
    assert model.with_coefficients(b=20).coefficient("b").to("°F").expr == fahrenheit
    assert model.with_coefficients(b=f"{fahrenheit} °F").coefficient("b").expr == 20
    assert model.coefficient("b").at(b=f"{fahrenheit} °F").expr == 20


@pytest.mark.parametrize(("response", "fahrenheit"), [("y - z", 36), ("(y + z)/2", 68)])
def test_a_response_made_of_two_readings(response, fahrenheit):
    model = Model(f"{response} = 20 + x", units={"y": "°C", "z": "°C"})
    assert model.predict(x=0).to("°F").expr == fahrenheit
