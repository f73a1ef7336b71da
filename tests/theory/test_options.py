"""How methods, true models and error variances are read, and what is refused."""

import pytest
import sympy

from symreg import DataError, LimitError, Model, ModelError, Unit, fit

LINE, TWO, MATRIX = Model("y = β0 + β1 x + ε"), Model("y = b0 + b1 x + b2 z"), Model(r"y = X\beta + \varepsilon")
SLOPE = LINE.estimators()["x"]
DATA = {"x": [1, 2, 4], "y": [2, 3, 7]}
sigma, S_wxx = sympy.symbols("sigma S_wxx")


@pytest.mark.parametrize(
    ("model", "options", "problem"),
    [
        (LINE, {"weights": [1, 2, 3]}, "a name or a formula"),
        (LINE, {"weights": "1/y"}, "depend on the response"),
        (LINE, {"weights": "1/(σ^2 x_i)"}, "is a parameter"),
        (LINE, {"weights": "2"}, "same in every row"),
        (LINE, {"weights": "w", "covariance": "Omega"}, "only one"),
        (LINE, {"covariance": "Omega + I"}, "one covariance matrix"),
        (LINE, {"penalty": -1}, "negative"),
        (LINE, {"penalty": "lasso"}, "size of the penalty"),
        (LINE, {"penalty": "λ |β1|"}, "belongs to the model"),
        (Model("y = μ + ε"), {"penalty": "λ"}, "not penalised"),
        (LINE, {"instrument": "x"}, "endogenous"),
        (TWO, {"instrument": "w"}, "x or z"),
        (TWO, {"instrument": {"x": "z"}}, "too few"),
        (TWO, {"instrument": {"x": "2z"}}, "collinear"),
        (Model("y ~ x + I(x^2)"), {"instrument": "z"}, "too few"),
        (MATRIX, {"instrument": "X"}, "endogenous"),
    ],
)
@pytest.mark.parametrize("method", ["estimators", "normal_equations"])
def test_an_option_with_no_formula_is_refused(model, options, problem, method):
    with pytest.raises(ModelError, match=problem):
        getattr(model, method)(**options)


@pytest.mark.parametrize(
    "given",
    [
        "Var(ε_i) = σ^2 x_i",
        "Var(u | x) = σ^2 x",
        "Var(y_t) = σ^2 x_t",
        r"E(\varepsilon_i^2 \mid x_i) = \sigma^2 x_i",
        "SD(ε_i) = σ sqrt(x_i)",
        "ε_i ~ N(0, σ^2 x_i)",
        "the errors are independent with variance σ^2 x_i",
        ["Var(ε_i) = σ^2", "Var(ε_i) = σ^2 x_i", "E(ε_i) = 0"],
    ],
)
def test_the_ways_to_state_a_variance_agree(given):
    """Through the origin, with variances σ²x, the best estimator is Σy/Σx, whose variance is σ²/Σx."""
    slope = Model("y = b x").estimators(weights="1/x")["b"]
    assert slope.variance(given=given).at(DATA).expr == sigma**2 / 7


@pytest.mark.parametrize(
    "given",
    [
        "E(ε_i) = 1",
        "x is random",
        "Cov(x, ε) = c",
        "Var(x) = 1",
        "Cov(ε_t, ε_{t-1}) = ρ",
        "Cov(ε_i, ε_j) = ρ^|i - j|",
        "ε_t = ρ ε_{t-1} + u_t",
        "Var(ε_t) = a + b ε_{t-1}^2",
        "Var(ε) = σ^2 h",
        "Var(ε_i) = -1",
        "σ = 2",
        "Var(ε_t) = t",
        "Var(ε_i) = cx_i^4",
    ],
)
def test_a_statement_that_the_formulas_would_pass_over_is_refused(given):
    with pytest.raises(ModelError):
        SLOPE.variance(given=given)


@pytest.mark.parametrize("aside", ["ε_i ~ N(0, σ^2/w_i)", "Var(ε_i) = σ^2/w_i", "E(ε_i) = 0, Var(ε_i | x_i) = σ^2/w_i"])
def test_a_model_uses_the_variance_that_it_states(aside):
    model = Model(f"y_i = β0 + β1 x_i + ε_i, {aside}")
    assert model.estimators()["x"].variance() == SLOPE.variance(given="Var(ε_i) = σ^2/w_i") != SLOPE.variance()
    assert model.estimators(weights="w")["x"].variance().expr == sigma**2 / S_wxx
    assert model.estimators()["x"].variance(given="Var(ε_i) = σ^2") == SLOPE.variance()
    with pytest.raises(ModelError, match="only if"):
        model.estimators().expected_sse()
    with pytest.raises(ModelError, match="states"):
        fit(model, DATA)


@pytest.mark.parametrize("aside", ["ε ~ N(0, σ^2)", "Var(ε) = σ^2"])
def test_weights_do_not_overrule_a_common_variance_that_the_model_states(aside):
    stated, plain = (each.estimators(weights="w")["x"] for each in (Model(f"y = β0 + β1 x + ε, {aside}"), LINE))
    assert stated.variance() == plain.variance(given="Var(ε_i) = σ^2") != plain.variance()


def test_what_a_variance_is_conditioned_on_varies():
    assert SLOPE.variance(given="Var(ε_i | size) = σ^2 size") == SLOPE.variance(given="Var(ε_i) = σ^2 size_i")


def test_a_variance_that_cannot_be_read_must_be_replaced():
    slope = Model("y = β0 + β1 x + ε, ε ~ N(0, 4)").estimators()["x"]
    with pytest.raises(ModelError, match="states"):
        slope.variance(given="x is fixed")
    assert slope.variance(given="Var(ε) = 4").at(x=[1, 2, 3]) == 2


def test_instruments_have_no_mean_and_only_a_large_sample_variance():
    slope = LINE.estimators(instrument="z")["x"]
    with pytest.raises(ModelError, match="no formula for its expectation"):
        slope.expectation(given="E(ε | z) = 0")
    for variance in (slope.variance(), slope.variance().at(DATA, z=[0, 1, 1], sigma=1)):
        assert repr(variance).startswith("≈") and not variance.is_exact
    assert slope.variance(given="x is fixed").is_exact


@pytest.mark.parametrize(
    ("under", "problem"),
    [("log(y) = a + b x", "mean of y"), ("y_t = a + b y_{t-1}", "not fixed|mean of y"), ("y = Xβ + ε", "left open")],
)
def test_a_true_model_of_something_else_is_refused(under, problem):
    with pytest.raises(ModelError, match=problem):
        SLOPE.expectation(under=Model(under))


@pytest.mark.parametrize(
    ("options", "values", "problem"),
    [
        ({"weights": "w"}, {"w": [1, -1, 2]}, "negative"),
        ({"weights": "w"}, {"w": [1, None, 2]}, "missing"),
        ({"weights": "w"}, {"w": [1, 0, 0]}, "no spread"),
        ({"instrument": "z"}, {"z": [2, -3, 1]}, "unrelated"),
        ({"covariance": "Omega"}, {}, "entries of Omega"),
        ({"covariance": "Omega"}, {"Omega": [[1, 0], [0, 1]]}, "each of the 3"),
        ({"covariance": "Omega"}, {"Omega": [[1, 2, 0], [2, 1, 0], [0, 0, 1]]}, "positive definite"),
    ],
)
def test_data_that_break_the_condition_are_refused(options, values, problem):
    with pytest.raises(DataError, match=problem):
        LINE.estimators(**options)["x"].at(DATA | values)


def test_a_symbol_for_each_row_is_limited():
    with pytest.raises(LimitError, match="100 rows"):
        SLOPE.variance(given="Var(ε_i) = σ_i^2").at(x=list(range(101)))


def test_ridge_shares_a_slope_between_equal_terms():
    """Two copies of x act as one with half the penalty."""
    twice = Model("y = a + b x + c x").estimators(penalty=2)["b"].at(DATA)
    assert 2 * twice.expr == LINE.estimators(penalty="lambda")["x"].at(λ=1).at(DATA).expr


@pytest.mark.parametrize("options", [{"weights": "w"}, {"penalty": "λ"}, {"instrument": "z"}, {"covariance": "Σ_0"}])
def test_every_method_keeps_the_units(options):
    slope = Model("y = a + b x", units={"x": "hours", "y": "points"}).estimators(**options)["b"]
    assert (slope.unit, slope.variance().unit) == (Unit("points per hour"), Unit("squared points per squared hour"))


def test_a_converted_bias_stays_converted_on_data():
    slope = Model("y = a + b x", units={"x": "hours", "y": "points"}).estimators(covariance="V")["b"]
    mean = slope.expectation(under=Model("y = 60 x^2")).to("points per minute")
    assert mean.at(x=[1, 2, 3], V=[[1, 0, 0], [0, 1, 0], [0, 0, 1]]).expr == 4


def test_a_model_in_matrices_has_no_fitted_mean_at_a_point():
    with pytest.raises(ModelError, match="each of the model's terms"):
        MATRIX.estimators().fitted_mean()
