"""A change of variable keeps the mean function, and least squares is equivariant under it."""

import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symreg import Model, ModelError, Unit, UnitError, fit

UNITS = {"y": "kWh", "x": "°C", "z": "percentage points"}
NEW_UNITS = {"y": "Wh", "x": "°F", "z": "proportion"}
TERMS = ["1", "x", "z", "x^2", "x*z", "x^3", "x^2*z"]
numbers = st.fractions(-9, 9, max_denominator=4)
scales = st.fractions(Fraction(1, 4), 9, max_denominator=4)
b0, b1, b2, b3, x, z = sympy.symbols("b_0 b_1 b_2 b_3 x z")


@st.composite
def models(draw):
    """Any of the terms may be missing, the lower-order ones too."""
    terms = [term for term in TERMS if term == "x*z" or draw(st.booleans())]
    equation = "y = " + " + ".join(f"b{k}*{term}".removesuffix("*1") for k, term in enumerate(terms))
    return Model(equation, units=UNITS).with_coefficients({f"b{k}": draw(numbers) for k in range(len(terms))})


def sample(seed):
    generator = random.Random(seed)
    return {name: [Fraction(value, 10) for value in generator.sample(range(1, 400), 9)] for name in "xzy"}


def estimates(f):
    return sympy.Matrix([f.coefficient(name).expr for name in f.coefficients])


def assert_same_fit(changed, refitted, original):
    formulas = sympy.Matrix(list(changed.change.map.values()))
    jacobian = formulas.jacobian(original.coefficients)
    mapped = formulas.xreplace(dict(zip(original.coefficients, estimates(original), strict=True)))
    assert estimates(changed) == estimates(refitted) == mapped
    assert changed.covariance == refitted.covariance == jacobian * original.covariance * jacobian.T
    assert changed.sse.expr == refitted.sse.expr


@settings(max_examples=12)
@given(models(), numbers, numbers, scales)
def test_centring_and_standardising_keep_every_prediction(model, first, second, scale):
    assert sympy.expand(model.center(x=first, z=second).mean - model.mean) == 0
    assert sympy.expand(model.standardize(x=(first, scale), z=(second, 3)).mean - model.mean) == 0


@settings(max_examples=12)
@given(models())
def test_converting_keeps_every_prediction(model):
    in_old_values = model.convert(NEW_UNITS).mean.xreplace({x: 9 * x / 5 + 32, z: z / 100})
    assert sympy.expand(in_old_values - 1000 * model.mean) == 0


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("formula", ["y ~ x + z + I(x^2)", "y ~ x + z + x:z"])
def test_refitting_on_transformed_data_gives_the_mapped_estimates_and_covariance(formula, seed):
    data = sample(seed)
    f, c = fit(formula, data, units=UNITS), data["x"][0]

    def refit(**maps):
        return fit(formula, data | {name: list(map(change, data[name])) for name, change in maps.items()})

    assert_same_fit(f.center(x=c, z=-2), refit(x=lambda v: v - c, z=lambda v: v + 2), f)
    assert_same_fit(f.standardize(x=(c, 4)), refit(x=lambda v: (v - c) / 4), f)
    assert_same_fit(
        f.convert(NEW_UNITS), refit(x=lambda v: 9 * v / 5 + 32, z=lambda v: v / 100, y=lambda v: 1000 * v), f
    )


def test_a_temperature_as_the_response_shifts_only_the_intercept():
    data = sample(0)
    f = fit("y ~ x + z", data, units={"y": "°C"})
    assert_same_fit(f.convert(y="°F"), fit("y ~ x + z", data | {"y": [9 * v / 5 + 32 for v in data["y"]]}), f)


def test_a_fit_is_standardised_by_its_own_mean_and_deviation():
    f = fit("y ~ x", {"x": [3, 5, 7], "y": [1, 2, 6]})  # mean 5, deviation 2, slope 1.25
    assert list(estimates(f.center("x"))) == [3, sympy.Rational(5, 4)]
    assert list(estimates(f.standardize("x"))) == [3, sympy.Rational(5, 2)]


def test_centring_gives_taylors_coefficients():
    change = Model("y = b0 + b1 x + b2 x^2").center(x=3).change
    assert [sympy.expand(each) for each in change.map.values()] == [b0 + 3 * b1 + 9 * b2, b1 + 6 * b2, b2]
    assert change.new_terms == ()


def test_a_product_without_its_lower_terms_gains_one_and_says_so():
    centred = Model("y = b0 + b3 x z").center(x=2)
    assert (centred.change.new_terms, centred.note) == ((z,), "new term: z")


def test_a_coefficient_takes_the_new_unit():
    slope = Model("y = 10 + 9x", units={"y": "kWh", "x": "°C"}).convert(x="°F").coefficient("x")
    assert (slope, slope.unit) == (5, Unit("kWh per degree Fahrenheit"))


@pytest.mark.parametrize("mean", ["1 + 2 log(x)", "1 + 2 max(0, x - 3)", "1 + 2 sqrt(x)", "1 + 2/x"])
def test_converting_reaches_inside_functions(mean):
    model = Model(f"y = {mean}", units={"x": "hours"})
    for hours in (2, 5):
        assert float(model.convert(x="minutes").predict(x=60 * hours)) == pytest.approx(float(model.predict(x=hours)))


def test_what_cannot_be_changed_is_refused():
    with pytest.raises(UnitError, match="unit is unknown"):
        Model("y = 1 + 2x").convert(x="minutes")
    with pytest.raises(UnitError):
        Model("y = 1 + 2x", units={"x": "hours"}).convert(x="metres")
    with pytest.raises(ModelError, match="positive"):
        Model("y = 1 + 2x").standardize(x=(5, 0))
    with pytest.raises(ModelError, match="linear in its coefficients"):
        Model("y = a exp(b x)").center(x=1)


@pytest.mark.parametrize("formula", ["k ~ x + offset(log(t))", "k ~ x + offset(x/10)"])
def test_an_offset_of_a_fit_stays_an_offset(formula):
    data = {"x": [1, 2, 3, 4, 5], "t": [2, 1, 4, 3, 5], "k": [1, 2, 6, 4, 12]}
    counts = fit(formula, data, family="poisson")
    centred = counts.center("x")
    assert len(centred.coefficients) == 2
    assert centred.change.new_terms == ()
    assert float(centred.coefficient("beta_1")) == pytest.approx(float(counts.coefficient("beta_1")))
    assert float(centred.predict(x=2, **{"t": 3} if "(t)" in formula else {})) == pytest.approx(
        float(counts.predict(x=2, **{"t": 3} if "(t)" in formula else {}))
    )


def test_another_unit_of_exposure_moves_only_the_intercept():
    hours = Model("log(mu) = b0 + b1 x + log(t)", family="poisson", units={"t": "days"}).convert(t="hours")
    b0, b1 = sympy.symbols("b_0 b_1")
    assert list(hours.change.map.values()) == [b0 - sympy.log(24), b1]
