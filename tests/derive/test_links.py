"""A link applies to a probability or a mean. A transformation applies to a response that is observed."""

import math

import pytest

from symreg import Model, ModelError, fit, from_table


@pytest.mark.parametrize(
    ("left", "what", "value"),
    [
        ("logit(p)", "the probability", 1 / (1 + math.exp(-2))),
        ("ln(π/(1 - π))", "the probability", 1 / (1 + math.exp(-2))),
        (r"logit(\hat p)", "the probability", 1 / (1 + math.exp(-2))),
        ("log(mu)", "the mean", math.exp(2)),
        (r"\log \lambda_i", "the mean rate", math.exp(2)),
        ("1/μ", "the mean", 0.5),
    ],
)
def test_undoing_a_link_gives_no_median(left, what, value):
    original = Model(f"{left} = 1 + 0.5 x").original_scale()
    prediction = original.predict(x=2)
    assert float(prediction) == pytest.approx(value)
    assert f"for {what} at x = 2" in prediction.interpret()
    assert "median" not in repr(original) + prediction.markdown()


def test_a_log_link_changes_the_mean_and_not_the_geometric_mean():
    model = Model("log(mu) = 0.5 + 0.3 x")
    assert model.percent_change("x").interpret().startswith("The mean is about 34.9859 percent higher")
    assert "geometric" not in model.elasticity("x").interpret()


def test_a_logistic_table_has_a_link():
    table = from_table("term,estimate\nconst,-3\nx,0.16", response="logit(p)")
    assert "the probability" in table.original_scale().predict(x=14).interpret()


@pytest.mark.parametrize("left", ["logit(p)", "log(mu)", "log(-log(1 - p))"])
@pytest.mark.parametrize("method", ["estimators", "normal_equations"])
def test_a_link_has_no_least_squares_formulas(left, method):
    with pytest.raises(ModelError, match="likelihood"):
        getattr(Model(f"{left} = b0 + b1 x"), method)()


def test_an_observed_proportion_is_transformed():
    fitted = fit("logit(p) ~ x", {"x": [1, 2, 3], "p": [0.2, 0.4, 0.7]})
    for model in (fitted, Model("logit(p) = b0 + b1 x + ε")):
        assert repr(model.estimators()["x"].variance()) == "sigma^2/S_xx"
        assert "median" in model.original_scale().note


def test_a_response_that_is_an_event_is_not_called_its_probability():
    data = {"x": [1, 2, 3, 4, 5], "won": [0, 1, 0, 1, 1]}
    assert fit("P(won = 1) = Φ(a + c x)", data, family="binomial").note == "P(won = 1) is the probability"
