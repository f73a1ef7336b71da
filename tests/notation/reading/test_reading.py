"""What the text of a model means."""

import pytest
import sympy
from sympy import Rational, Symbol, cos, exp, log, pi, sin, sqrt

from symreg import Model, ModelError, NotationError, check

a, b, h, p, x, y, z, x1, x2 = sympy.symbols("a b h p x y z x_1 x_2")
b0, b1, b2, b3 = sympy.symbols("beta_0:4")


@pytest.mark.parametrize(
    "equation",
    [
        r"Y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \varepsilon_i",
        r"E(Y \mid x) = \beta_{0} + \beta_{1} \cdot x + \beta_{2}\,x^{2}",
        "Y = β₀ + β₁x + β₂x² + ε",
        "Y = β_0 + β_1 × x + β_2 · x^2",
        "Y = beta0 + beta1*x + beta2*x**2 + e",
        "Y = beta_0 + beta_1 x + beta_2 x^2 + u",
        "Y ~ x + I(x^2)",
        "Y ~ poly(x, 2, raw=TRUE)",
        sympy.Eq(Symbol("Y"), b0 + b1 * x + b2 * x**2),
    ],
    ids=str,
)
def test_every_notation_gives_the_same_model(equation):
    model = Model(equation)
    assert (model.response, model.mean) == (Symbol("Y"), b0 + b1 * x + b2 * x**2)
    assert (model.predictors, model.coefficients, model.terms) == ((x,), (b0, b1, b2), (1, x, x**2))


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("0.1x", x / 10),
        ("2.5e-3 x", x / 400),
        ("3(2) + x", 6 + x),
        ("-x^2", -(x**2)),
        ("2^3^2 x", 512 * x),
        ("x - 2 - 3", x - 5),
        ("x/2/5", x / 10),
        ("x⁻¹", 1 / x),
        ("a + bx", a + b * x),
        ("b(x+1)", b * (x + 1)),
        ("x + h + 2xh", x + h + 2 * x * h),
        ("x1 + x_1", 2 * x1),
        (r"\frac{x}{1 + x}", x / (1 + x)),
        (r"\left(x + 1\right)^2", (x + 1) ** 2),
        (r"\sqrt{x} + √z", sqrt(x) + sqrt(z)),
        (r"\log x + \ln(z)", log(x) + log(z)),
        (r"\log_{10} x", log(x) / log(10)),
        ("a e^{b x}", a * exp(b * x)),
        (r"\sin(2\pi x) + \cos z", sin(2 * pi * x) + cos(z)),
        ("|x - 1|", abs(x - 1)),
        (r"\lvert x \rvert", abs(x)),
        (r"x ÷ 2 + \dfrac{z}{3} + \tfrac{1}{4}", x / 2 + z / 3 + Rational(1, 4)),
        ("sinh(x) + cosh(z)", sympy.sinh(x) + sympy.cosh(z)),
        ("sin 2x", sin(2 * x)),
        ("x^23", x**23),
        ("(x - 3)_+", sympy.Max(0, x - 3)),
    ],
)
def test_the_mean_follows_the_usual_rules(text, mean):
    assert Model(f"y = {text}").mean == mean


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((spelling, "beta_2") for spelling in (r"\beta_2", "β₂", "β_2", "beta2", "beta_2")),
        ("x1", "x_1"),
        (r"\hat\beta_1", "betahat_1"),
        (r"\hat{\beta}_1", "betahat_1"),
        (r"\bar{x}", "xbar"),
        (r"\underline{x}", "xbm"),
        *((name, name) for name in ("E", "I", "S", "N", "gamma", "lambda", "yield", "BMI", "bmi", "expense")),
    ],
)
def test_a_name_is_one_plain_symbol(text, name):
    assert Model(f"y = 2 ({text} + 3 z)").mean == 2 * (Symbol(name) + 3 * z)


@pytest.mark.parametrize(
    ("equation", "options", "coefficients", "predictors"),
    [
        ("y = a + bx", {}, "a b", "x"),
        ("y = a + b bmi", {}, "a b", "bmi"),
        ("y = a + bage", {"units": {"age": "years"}}, "a b", "age"),
        ("y = c_2 z + θ + b1 x", {}, "c_2 theta b_1", "z x"),
        ("y = m x + k", {"coefficients": ["m", "k"]}, "m k", "x"),
        ("y = k a", {"coefficients": ["k"]}, "k", "a"),
        ("y = 4 + 5z + 6x", {}, "beta_0 beta_1 beta_2", "z x"),
        ("y = a + b u", {}, "a b", "u"),
        ("y = 1 + 2e", {}, "beta_0 beta_1", "e"),
    ],
)
def test_coefficients_are_told_from_predictors_in_written_order(equation, options, coefficients, predictors):
    model = Model(equation, **options)
    assert model.coefficients == sympy.symbols(coefficients, seq=True)
    assert model.predictors == sympy.symbols(predictors, seq=True)


def test_a_printed_intercept_is_beta_0_wherever_it_stands():
    model = Model("y = 5x - 6x^2 + 4")
    assert [model.coefficient(f"beta_{k}").expr for k in range(3)] == [4, 5, -6]


def test_a_lag_is_a_predictor_of_its_own():
    assert len(set(Model("y_t = b0 + b1 x_t + b2 x_{t-1} + b3 y_{t-1}").predictors)) == 3


@pytest.mark.parametrize(
    ("left", "response"),
    [
        ("ŷ", y),
        (r"\hat{y}", y),
        ("E(y | x)", y),
        ("log(wage)", log(Symbol("wage"))),
        ("log(p/(1-p))", log(p / (1 - p))),
        ("m(x)", None),
    ],
)
def test_the_response_may_be_hatted_transformed_or_absent(left, response):
    assert Model(f"{left} = 1 + 2x").response == response


@pytest.mark.parametrize("equation", ["y = b0 + b1 y", "log(y) = 1 + 2x + 3y", "y ~ x + y"])
def test_a_response_among_its_predictors_is_refused(equation):
    with pytest.raises(ModelError, match=r"\by\b"):
        Model(equation)


def test_a_sympy_float_is_read_from_its_digits():
    assert Model(sympy.Eq(y, 0.1 + 0.2 * x)).mean == Rational(1, 10) + x / 5


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("x + z", (1, x, z)),
        ("x + x", (1, x)),
        ("x:z", (1, x * z)),
        ("x * z", (1, x, z, x * z)),
        ("(x + z)^2", (1, x, z, x * z)),
        ("x * z - z", (1, x, x * z)),
        ("x - 1", (x,)),
        ("0 + x", (x,)),
        ("1", (1,)),
        ("I(x + z)", (1, x + z)),
        ("log(x) + I(z**3)", (1, log(x), z**3)),
    ],
)
def test_a_formula_has_the_terms_that_r_gives_it(right, terms):
    assert Model(f"y ~ {right}").terms == terms


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("y = b0 + * x", "*"),
        ("y = b0 + b1 (x + 1", "("),
        ("y = b0 + b1 x)", ")"),
        ("y = b0 + b1 x +", "+"),
        ("y = 2 @ x", "@"),
        (r"y = \nosuchcommand x", r"\nosuchcommand"),
        ("y = \beta x", "\b"),
        ("y ~ x + x^2", "x^2"),
        ("y ~ x:x", "x:x"),
        ("y ~ poly(x, 2)", "poly(x, 2)"),
        ("~ x", "~"),
    ],
)
def test_an_error_underlines_the_culprit(text, culprit):
    with pytest.raises(NotationError) as caught:
        Model(text)
    assert (caught.value.span.source, caught.value.span.text) == (text, culprit)


def test_the_caret_stands_under_the_culprit():
    with pytest.raises(NotationError) as caught:
        Model("y = b0 + * x")
    _, source, carets, *_ = str(caught.value).splitlines()
    assert (source.index("*"), carets.strip()) == (carets.index("^"), "^")


@pytest.mark.parametrize(("text", "hint"), [("y ~ age^2", "I(age^2)"), ("y ~ poly(x, 2)", "raw")])
def test_a_formula_that_r_would_misread_says_what_to_write(text, hint):
    with pytest.raises(NotationError) as caught:
        Model(text)
    assert hint in caught.value.hint


@pytest.mark.parametrize("read", [Model, check])
def test_an_ambiguous_quotient_is_refused_with_both_readings(read):
    with pytest.raises(NotationError) as caught:
        read("y = 1/2x")
    message = str(caught.value).replace(" ", "")
    assert "(1/2)x" in message
    assert "1/(2x)" in message


@pytest.mark.parametrize("equation", ["", "y =", None, 3])
def test_what_is_no_equation_is_refused(equation):
    with pytest.raises((NotationError, ModelError)):
        Model(equation)
