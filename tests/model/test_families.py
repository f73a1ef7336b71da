"""A model's family, and the link that its equation shows."""

from statistics import NormalDist

import pytest
import sympy

from symreg import Model, ModelError, Unit

b0, b1, x, t = sympy.symbols("b_0 b_1 x t")
ETA = b0 + b1 * x
MEANS = {"logit": 1 / (1 + sympy.exp(-ETA)), "probit": (1 + sympy.erf(ETA / sympy.sqrt(2))) / 2, "log": sympy.exp(ETA)}
POINT = {b0: -0.7, b1: 0.3, x: 1.5, t: 4}


@pytest.mark.parametrize(
    ("text", "family", "link"),
    [
        ("logit(p) = b0 + b1 x", "binomial", "logit"),
        ("logit(p) = log(p/(1 - p)) = η = b0 + b1 x", "binomial", "logit"),
        ("p = expit(b0 + b1 x) = e^(b0 + b1 x)/(1 + e^(b0 + b1 x))", "binomial", "logit"),
        ("ln(p/(1-p)) = b0 + b1 x", "binomial", "logit"),
        ("log(p) - log(1 - p) = b0 + b1 x", "binomial", "logit"),
        ("log(odds) = b0 + b1 x", "binomial", "logit"),
        ("p/(1 - p) = exp(b0 + b1 x)", "binomial", "logit"),
        ("p = exp(b0 + b1 x)/(1 + exp(b0 + b1 x))", "binomial", "logit"),
        ("p/(1 - p) = e^(b0) e^(b1 x)", "binomial", "logit"),
        ("p = 1/(1 + exp(-b0 - b1 x))", "binomial", "logit"),
        ("η = b0 + b1 x", "binomial", "logit"),
        ("P(Y=1|x) = Φ(b0 + b1 x)", "binomial", "probit"),
        ("P(Y=1|x) = 1 - Φ(-b0 - b1 x)", "binomial", "probit"),
        ("probit(p) = b0 + b1 x", "binomial", "probit"),
        (r"\Phi^{-1}(p_i) = b_0 + b_1 x_i", "binomial", "probit"),
        ("log(μ) = b0 + b1 x", "poisson", "log"),
        ("E(y|x) = exp(b0 + b1 x)", "poisson", "log"),
        ("log(E(y)) = b0 + b1 x", "gaussian", "log"),
    ],
)
def test_every_way_of_writing_a_link_gives_the_same_mean(text, family, link):
    model = Model(text, family=family)
    assert (model.family, model.link) == (family, link)
    assert float(model.original_scale().mean.subs(POINT)) == pytest.approx(float(MEANS[link].subs(POINT)))
    assert Model(str(model), family=family) == model


@pytest.mark.parametrize(
    "text",
    ["log(λ_i) = b0 + b1 x_i + log(t_i)", "log(μ/t) = b0 + b1 x", "μ = t exp(b0 + b1 x)", "μ/t = exp(b0 + b1 x)"],
)
def test_an_exposure_is_an_offset(text):
    assert Model(text, family="poisson").original_scale().mean.equals(t * sympy.exp(ETA))


def test_a_formula_takes_the_canonical_link_unless_another_is_named():
    assert str(Model("y ~ x", family="binomial")) == "logit(p) = beta_0 + beta_1 x"
    assert str(Model("y ~ x", family="binomial", link="probit")) == "probit(p) = beta_0 + beta_1 x"
    assert str(Model("y ~ x", family="poisson")) == "log(mu) = beta_0 + beta_1 x"
    assert str(Model("y ~ x", family="gaussian")) == str(Model("y ~ x"))


def test_the_numbers_inside_an_inverse_link_are_its_coefficients():
    model = Model("p = 1/(1 + exp(1 - 0.5 x))", family="binomial", units={"x": "hours"})
    assert model.coefficient("beta_1").expr == sympy.Rational(1, 2)
    assert model.coefficient("beta_1").unit == Unit("log odds per hour")


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        ("logit(p) = b0 + b1 x + ε", {"family": "binomial"}, "no error term"),
        ("logit(p) = b0 + b1 x", {"family": "poisson"}, "does not suit"),
        ("logit(p) = b0 + b1 x", {"family": "binomial", "link": "probit"}, "has the logit link"),
        ("y = b0 + b1 x", {"family": "poisson"}, "could be the mean"),
        ("log(-log(1 - p)) = b0 + b1 x", {"family": "binomial"}, "none of the links"),
        ("y ~ x", {"family": "gamma"}, "the family must be"),
        ("y ~ x", {"link": "log"}, "needs a family"),
    ],
)
def test_a_family_that_contradicts_the_equation_is_refused(text, options, problem):
    with pytest.raises(ModelError, match=problem):
        Model(text, **options)


LOGIT = Model("p = exp(-1 + 0.5 x)/(1 + exp(-1 + 0.5 x))", family="binomial", units={"x": "hours"})
PROBIT = Model("P(y = 1 | x) = Φ(-1 + 0.5 x)", family="binomial", units={"x": "hours"})
POISSON = Model("log(μ) = -1 + 0.5 x", family="poisson", units={"x": "hours", "y": "visits"})


def test_each_link_has_its_own_ratio():
    assert LOGIT.odds_ratio("x", step=2).expr == POISSON.rate_ratio("x", step=2).expr == sympy.E
    for refused in (PROBIT.odds_ratio, POISSON.odds_ratio, LOGIT.rate_ratio, PROBIT.rate_ratio):
        with pytest.raises(ModelError):
            refused("x")


def test_slopes_and_differences_on_the_scale_of_the_response():
    slope = PROBIT.derivative("x").at(x=4)
    assert (float(slope), slope.unit) == (pytest.approx(0.5 * NormalDist().pdf(1)), Unit("probability per hour"))
    assert float(PROBIT.difference("x", step=2).at(x=2)) == pytest.approx(NormalDist().cdf(1) - 0.5)
    slope = POISSON.original_scale().derivative("x").at(x=2)
    assert (slope.expr, slope.unit) == (sympy.Rational(1, 2), Unit("visits per hour"))


def test_a_mean_is_called_a_probability_or_a_rate():
    assert LOGIT.predict(x=2).interpret() == "The model gives 0.5 for the probability at x = 2 hours."
    assert POISSON.rate_ratio("x").interpret().startswith("The rate is about 1.64872 times as high")
    assert POISSON.note == "mu is the rate E(y)"


def test_a_residual_is_on_the_scale_of_the_response():
    assert POISSON.residual(x=2, y=0).expr == -1


def test_a_change_of_variable_works_through_an_inverse_link():
    changed = LOGIT.convert(x="minutes").center(x=60)
    assert changed.predict(x=120).expr == sympy.Rational(1, 2)
    assert changed.odds_ratio("x", step=120).expr == sympy.E


def test_only_models_of_one_family_link_and_response_are_nested():
    small = Model("p = 1/(1 + exp(-b0 - b1 x))", family="binomial")
    assert small.is_nested_in(Model("y ~ x + z", family="binomial"))
    assert not small.is_nested_in(Model("y ~ x + z", family="binomial", link="probit"))
    assert not Model("w ~ x", family="binomial").is_nested_in(Model("y ~ x + z", family="binomial"))


def test_the_printed_call_names_the_response():
    assert repr(Model("admit ~ x", family="binomial")).startswith("Model('logit(P(admit = 1)) = beta_0 + beta_1 x'")
