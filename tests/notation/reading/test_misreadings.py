"""Notation that is easily read as something else is read as it was meant, or refused."""

from fractions import Fraction

import pytest
from sympy import Max, Symbol, symbols

from symreg import Model, NotationError, Unit, UnitError, check

x, y, z = symbols("x y z")


@pytest.mark.parametrize(
    ("written", "term"),
    [
        ("(x-3)^2_+", Max(0, x - 3) ** 2),
        ("(x-3)_+^2", Max(0, x - 3) ** 2),
        ("(x-3)^+", Max(0, x - 3)),
        ("(x-3)^{+}", Max(0, x - 3)),
        ("x^(2)", x**2),
        ("x[1]", Symbol("x_1")),
        ("x[t-1]", Symbol("x_{t-1}")),
        ("PM2.5", Symbol("PM2.5")),
        ("lnx", Symbol("lnx")),
        ("Δx", Symbol("Δx")),
    ],
)
def test_a_term_is_read_as_it_was_meant(written, term):
    assert Model(f"y = b0 + b1 {written} + b2 z").terms == (1, term, z)


@pytest.mark.parametrize(
    "text",
    [
        r"y^{(i)} = \theta_0 + \theta_1 x^{(i)}",
        "y^{(i)} = b0 + b1 x^{(i)}",
        "y^(i) = b0 + b1 x^(i)",
        "y[i] = b0 + b1 x[i]",
        "y' = a + bx",
        "μ(y | x) = b0 + b1 x",
        "y_i = b0 + b1 x_i, i = 1, ..., n",
    ],
)
def test_a_line_is_a_line_however_its_rows_and_response_are_marked(text):
    model = Model(text)
    assert (model.response, model.terms) == (y, (1, x))


def test_a_prime_on_the_response_marks_a_fitted_value():
    assert Model("Y' = a + bX") == Model("Ŷ = a + bX")


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("y = a + bx + cx^2 + dx^3", "dx"),
        ("y = 1 + 2x + 3xz", "xz"),
        ("y = b0 + b1 x + b2 lnx", "lnx"),
        ("y = 3.2 (0.5) + 1.4 (0.2) x", "(0.5)"),
        ("y = 1 + 2x (3)", "x (3)"),
        ("y = b0 + b1 x(-1)", "x(-1)"),
        ("y = 1 + 2·5 x", "2·5"),
        ("y = 1 + 2x for x > 3", "x > 3"),
        (r"y = 1 + 2x \text{ if } x > 3", "x > 3"),
        ("y = 1.2.3 x", ".3"),
        ("y = b0 + b1 R&D", "&"),
        ("y = a e^bx", "bx"),
        ("y = log x z", "log x z"),
        ("y = sin x/2", "sin x"),
        (r"y = 2\frac{1}{2} x", r"2\frac{1}{2}"),
        ("y = LOG(x)", "LOG(x)"),
        (r"y = 2 \Delta^2 x", r"\Delta"),
        ("y = const + 3x", "const"),
        ("1 + 2x = y", "y"),
        ("y = b0 + b1 arctan(x)", "arctan"),
        (r"y = b0 + b1 \Delta \ln x", r"\Delta"),
        ("y = b0 + b1 h_1(x)", "h_1(x)"),
        ("y = b0 + b1 x ε", "ε"),
        ("y = w0 + w1 x", "w0"),
        ("y ~ x + (1 | g)", "|"),
    ],
)
def test_an_ambiguous_model_is_refused_at_the_culprit(text, culprit):
    with pytest.raises(NotationError) as caught:
        Model(text)
    assert caught.value.span.text == culprit


@pytest.mark.parametrize(
    ("text", "options", "terms"),
    [
        ("y = a + bx + cx^2 + dx^3", {"coefficients": [*"abcd"]}, (1, x, x**2, x**3)),
        ("y = w0 + w1 x", {"coefficients": ["w0", "w1"]}, (1, x)),
        ("y = 1 + 2x + 3x z", {}, (1, x, x * z)),
        ("y = 1 + 2x + 3`xz`", {}, (1, x, Symbol("xz"))),
        ("y = 1 + 2x + 3lnx", {"units": {"lnx": "points"}}, (1, x, Symbol("lnx"))),
    ],
)
def test_the_hinted_spelling_settles_the_reading(text, options, terms):
    assert Model(text, **options).terms == terms


@pytest.mark.parametrize(
    ("unit", "target", "factor"),
    [
        ("kg/m2", "kg/m^2", 1),
        ("m s-1", "m/s", 1),
        ("$000s", "dollars", 1000),
        ("'000 tonnes", "tonnes", 1000),
        ("10^3 kg", "kg", 1000),
        ("1e3 kg", "kg", 1000),
        ("thousands of 1996 dollars", "1996 dollars", 1000),
        ("decades since 1990", "years since 1990", 10),
        ("hours of study", "minutes", 60),
        ("tenths of a second", "seconds", Fraction(1, 10)),
        ("dollars per capita", "dollars per person", 1),
        ("MW", "mW", 10**9),
        ("Mg", "mg", 10**9),
        ("inHg", "mmHg", Fraction("25.4")),
        ("sqrt hours", "square root of hours", 1),
        ("log copies/mL", "log(copies/mL)", 1),
    ],
)
def test_a_unit_has_the_scale_that_was_meant(unit, target, factor):
    assert Unit(unit).factor_to(Unit(target)) == factor


@pytest.mark.parametrize(
    ("unit", "target"),
    [
        ("1996 dollars", "dollars"),
        ("1996 dollars", "2010 dollars"),
        ("years since 1990", "years"),
        ("years since 1990", "years since 2000"),
        ("mSv", "MSv"),
        ("Mbps", "mbps"),
        ("hours of study", "hours of sleep"),
    ],
)
def test_units_that_only_look_alike_do_not_convert(unit, target):
    with pytest.raises(UnitError, match="cannot convert"):
        Unit(unit).factor_to(Unit(target))


def test_a_change_in_temperature_converts_without_the_offset():
    assert Model("Δy = 2x", units={"Δy": "°C"}).predict(x=5).to("°F").expr == 18
    assert Model("y = 2 ΔT", units={"ΔT": "°C"}).predict({"ΔT": "9 °F"}).expr == 10


@pytest.mark.parametrize(
    ("chain", "verdict"),
    [
        ("2 hours + 1 hour = 3 = 180 minutes", "exact"),
        ("2 hours + 1 hour = 3 = 3 minutes", "wrong"),
        ("20 °C - 10 °C = 18 °F", "exact"),
        ("20 °C - 10 °C = 50 °F", "wrong"),
        ("1,234,567 ≈ 1.2 million", "rounded"),
    ],
)
def test_a_chain_keeps_its_unit_and_scale(chain, verdict):
    assert check(chain).verdict == verdict
