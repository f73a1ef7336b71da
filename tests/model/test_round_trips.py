"""What symreg prints it reads back and confirms, and its answers agree with one another."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symreg import Model, check

EQUATIONS = [
    r"Y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \varepsilon_i",
    r"\hat{y} = \hat\beta_0 + \hat\beta_1 x",
    r"E(Y \mid x, z) = \alpha + \beta x + \gamma x z",
    "ŷ = -20 - 1.2x + 0.08x²",
    "m(x) = b0 + b1 (x - 3) + b2 (x - 3)^2",
    "y = 10 + 6(x - 50)/4",
    "y = 1/3 + (2/7) x + 2.5e-9 x^3",
    "log(wage) = 0.5 + 0.09 x - 0.361 female",
    "log(p/(1-p)) = -3 + 0.5x",
    "sqrt(y) = a + b/x",
    "y = a + b log(x) + c sqrt(x)",
    r"y = 2 + 3 \log_{10} x",
    r"y = a + b \sin(2\pi x/12) + c \cos(2\pi x/12)",
    "y = 1 + 2x + 3 max(0, x - 3)",
    "y = a + b (x - 1)_+^3 + c |x - 4|",
    "y = 5 + 2 I(1 < x <= 3) + 4 x I(x > 3)",
    "y = a exp(-b x)",
    "y = a x^b",
    "y = a x/(b + x)",
    "y = 10/(1 + exp(2 - 0.5x))",
    "y_t = b0 + b1 x + b2 y_{t-1}",
    "yield = 1 + 2x + 3 E + 4 I + 5 expense",
    "y ~ x * z + I(x^2)",
    "log(y) ~ 0 + log(x) + x:z",
    "y ~ x + a + u",
]
# Each term is some text, and its value at x and z.
TERMS = {
    "x": lambda x, z: x,
    "z": lambda x, z: z,
    "x^2": lambda x, z: x**2,
    "x^3": lambda x, z: x**3,
    "x z": lambda x, z: x * z,
    "(x - 2)^2": lambda x, z: (x - 2) ** 2,
    "(x/(1 + x^2))": lambda x, z: x / (1 + x**2),
    "max(0, x - 1)": lambda x, z: max(0, x - 1),
    "|x + z|": lambda x, z: abs(x + z),
    "I(x >= 2)": lambda x, z: int(x >= 2),
}
decimals = st.decimals(-99, 99, places=2).filter(bool)
values = st.fractions(-5, 5, max_denominator=4)
means = st.dictionaries(st.sampled_from(list(TERMS)), decimals, min_size=1, max_size=4).filter(
    lambda mean: set(mean) != {"z"}
)


def model_of(mean, **options):
    terms = (f"{'-' if size < 0 else '+'} {abs(size)} {term}" for term, size in mean.items())
    return Model(f"y = 7 {' '.join(terms)}", **options)


def point_for(model, x, others):
    return {name: x if name.name == "x" else others for name in model.predictors}


def assert_reads_back(model):
    for printed in (str(model), model.latex()):
        copy = Model(printed)
        assert (copy, copy.predictors, copy.coefficients) == (model, model.predictors, model.coefficients), printed


def assert_steps_pass(derivation, model):
    for printed in (derivation.latex(), str(derivation.steps)):
        assert (report := check(printed, given=model)), f"{printed}\n{report}"
        report = check(printed)
        is_only_a_label = len(derivation.steps) == 1 and not report.steps
        assert report or is_only_a_label, f"without the model:\n{printed}\n{report}"


@pytest.mark.parametrize("equation", EQUATIONS)
def test_a_printed_model_reads_back_equal(equation):
    assert_reads_back(Model(equation))


@pytest.mark.parametrize("restriction", ["b2 = 0", "b1 = b2", "b1 + b2 = 1", "b1 = -2 b2", "b0 = -1.5"])
def test_a_printed_special_case_reads_back_equal(restriction):
    model = Model("y = b0 + b1 x + b2 z").restrict(restriction)
    assert Model(str(model)) == Model(model.latex()) == model


@given(means)
def test_any_printed_model_reads_back_equal_in_textbook_form(mean):
    model = model_of(mean)
    assert_reads_back(model)
    assert "+-" not in (str(model) + model.latex()).replace(" ", "")


@pytest.mark.parametrize("equation", EQUATIONS)
@pytest.mark.parametrize(
    "derive",
    [
        pytest.param(lambda model: model.predict(point_for(model, 2.5, -3)), id="prediction"),
        pytest.param(lambda model: model.difference("x", step="h"), id="difference"),
        pytest.param(lambda model: model.derivative("x").at(x=2.5), id="derivative"),
    ],
)
def test_printed_steps_pass_the_check(derive, equation):
    model = Model(equation)
    assert_steps_pass(derive(model), model)


@pytest.mark.parametrize(
    "derive",
    [
        pytest.param(lambda model: model.predict(x="30 customers", T="64.4 °F"), id="converted inputs"),
        pytest.param(lambda model: model.predict(x=3, T=-4).to("hours"), id="converted result"),
        pytest.param(lambda model: model.predict(x=3.3, T=18).round(1), id="rounded result"),
        pytest.param(lambda model: model.residual(y="1500 seconds", x=3, T=18), id="residual"),
        pytest.param(lambda model: model.difference("T", step="9 °F").at(x=3), id="temperature step"),
        pytest.param(lambda model: model.difference("x", step="h", central=True), id="central difference"),
        pytest.param(lambda model: model.second_difference("x", step="h").at(h=2), id="second difference"),
        pytest.param(lambda model: model.difference("x", "T"), id="mixed difference"),
        pytest.param(lambda model: model.derivative("x", order=2), id="second derivative"),
        pytest.param(lambda model: model.derivative("x", "T"), id="mixed derivative"),
    ],
)
def test_printed_steps_with_units_pass_the_check(derive):
    units = {"y": "minutes", "x": "tens of customers", "T": "°C"}
    model = Model("ŷ = 20 + 1.2x + 0.08x² - 0.3 x T", units=units)
    assert_steps_pass(derive(model), model)


@settings(max_examples=25)
@given(means, values, values, values.filter(bool))
def test_any_printed_steps_pass_the_check(mean, x, z, step):
    model = model_of(mean, units={"y": "points", "x": "hours"})
    point = point_for(model, x, z)
    assert_steps_pass(model.predict(point), model)
    assert_steps_pass(model.difference("x", step=step).at(point), model)


@given(means, values, values, values, st.booleans())
def test_a_difference_is_two_predictions_subtracted(mean, x, z, step, central):
    model, start = model_of(mean), x - step / 2 if central else x
    before, after = (model.predict(point_for(model, at, z)).expr for at in (start, start + step))
    assert before == sympy.Rational(7 + sum(Fraction(size) * TERMS[term](start, z) for term, size in mean.items()))
    difference = model.difference("x", step="h", central=central)
    assert difference.at(point_for(model, x, z), h=step).expr == after - before
