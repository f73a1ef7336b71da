"""Estimators for any n, against the textbook, against fit, and against SymPy's matrices."""

import re

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symreg import DataError, Model, ModelError, Unit, check, fit

LINE = Model("y = β0 + β1 x + ε")
DATA = {"x": [1, 2, 3, 6, 8], "z": [2, 0, 5, 1, 1], "w": [1, 1, 0, 4, 9], "y": [2, 3, 7, 8, 4]}
n, sigma, xbar, x_0, S_xx, S_xy = sympy.symbols("n sigma xbar x_0 S_xx S_xy")

# Each model, with one row of its design and its response.
MODELS = {
    "a mean": (Model("y = β0 + ε"), lambda x, z, w, y: (1, y)),
    "a line": (LINE, lambda x, z, w, y: (1, x, y)),
    "through the origin": (Model("y = b x"), lambda x, z, w, y: (x, y)),
    "two predictors": (Model("y ~ x + z"), lambda x, z, w, y: (1, x, z, y)),
    "two through the origin": (Model("y = b_1 x + b_2 z"), lambda x, z, w, y: (x, z, y)),
    "a quadratic": (Model("y ~ x + I(x^2)"), lambda x, z, w, y: (1, x, x * x, y)),
    "restricted": (Model("y ~ x + z").restrict("beta_1 + beta_2 = 1"), lambda x, z, w, y: (1, x - z, y - z)),
    "large": (Model("y ~ x + z + w"), lambda x, z, w, y: (1, x, z, w, y)),
}


def design_and_response(kind, rows):
    table = sympy.Matrix([MODELS[kind][1](*row) for row in rows])
    return table[:, :-1], table[:, -1]


@pytest.mark.parametrize("kind", MODELS)
@settings(max_examples=8)
@given(rows=st.lists(st.tuples(*[st.integers(-30, 30)] * 4), min_size=5, max_size=8, unique=True))
def test_estimators_on_data_equal_the_fit_and_solve_the_normal_equations(kind, rows):
    X, y = design_and_response(kind, rows)
    assume((X.T * X).det() != 0)
    model, data = MODELS[kind][0], dict(zip("xzwy", map(list, zip(*rows, strict=True)), strict=True))
    estimates = {name: estimator.at(data).expr for name, estimator in model.estimators().items()}
    fitted = fit(model, data)
    assert estimates == {name: fitted.coefficient(name).expr for name in estimates}
    assert list(estimates.values()) == list((X.T * X).solve(X.T * y))


def on_data(expr, X):
    """The value of a formula in n, means and sums, whose letters are the columns of X that vary."""
    columns = [X[:, j] for j in range(X.cols) if len(set(X[:, j])) > 1]
    letters = dict(zip("xz", columns, strict=False))
    means = {a: sum(column) / X.rows for a, column in letters.items()}
    known = {f"{a}bar": mean for a, mean in means.items()} | {"sigma": 1}
    known |= {f"S_{a}{b}": letters[a].dot(letters[b]) - X.rows * means[a] * means[b] for a in letters for b in letters}
    entries = {sympy.IndexedBase(a)[k + 1]: column[k] for a, column in letters.items() for k in range(X.rows)}
    written_out = expr.subs(n, X.rows).doit().xreplace(entries)
    return written_out.xreplace({sympy.Symbol(name): value for name, value in known.items()})


@pytest.mark.parametrize("kind", ["a mean", "a line", "through the origin", "two predictors", "two through the origin"])
def test_covariances_are_the_inverse_of_the_gram_matrix(kind):
    X, _ = design_and_response(kind, zip(*DATA.values(), strict=True))
    estimators = list(MODELS[kind][0].estimators().values())
    found = [[on_data(first.covariance(second).expr, X) for second in estimators] for first in estimators]
    assert sympy.Matrix(found) == (X.T * X).inv()


@pytest.mark.parametrize("kind", ["a mean", "a line", "two predictors", "a quadratic", "restricted", "large"])
def test_every_estimator_is_unbiased(kind):
    estimators = MODELS[kind][0].estimators()
    assert [each.expectation().expr for each in estimators.values()] == list(map(sympy.Symbol, estimators))


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("what", ["estimator", "expectation", "variance"])
def test_printed_steps_pass_the_check(kind, what):
    *_, estimator = MODELS[kind][0].estimators().values()
    steps = (estimator if what == "estimator" else getattr(estimator, what)()).steps
    report = check(repr(steps))
    assert report, report


def test_a_line_has_the_textbook_formulas():
    estimators = LINE.estimators()
    assert (estimators["beta_1"].expr, estimators["x"].condition) == (S_xy / S_xx, S_xx > 0)
    assert estimators["beta_0"].expr == sympy.Symbol("ybar") - sympy.Symbol("betahat_1") * xbar
    assert estimators["x"].variance().expr == sigma**2 / S_xx
    assert (estimators.fitted_mean().variance().expr - sigma**2 * (1 / n + (x_0 - xbar) ** 2 / S_xx)).cancel() == 0


def test_the_normal_equations_of_a_line_on_three_points():
    points = {"x": [1, 2, 3], "y": [2, 3, 7]}
    entries = {sympy.IndexedBase(a)[k]: v for a, column in points.items() for k, v in enumerate(column, 1)}
    a, b = sympy.symbols("betahat_0 betahat_1")
    sides = [[side.subs(n, 3).doit().xreplace(entries) for side in each.args] for each in LINE.normal_equations()]
    assert sides == [[3 * a + 6 * b, 12], [6 * a + 14 * b, 29]]


def test_the_steps_name_their_assumptions():
    slope = LINE.estimators()["x"]
    assert "S_xx > 0" in repr(slope.steps)
    assert "mean zero" in repr(slope.expectation().steps)
    assert all(words in repr(slope.variance().steps) for words in ("independent", "common variance"))


@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ x + z + w"])
def test_a_fitted_mean_on_data_is_the_prediction(formula):
    point = {name: 2 for name in "xzw" if name in formula}
    assert Model(formula).estimators().fitted_mean(point).at(DATA).expr == fit(formula, DATA).predict(point).expr


def test_an_estimate_and_its_variance_have_units():
    slope = Model("y = a + b x", units={"x": "hours", "y": "points"}).estimators()["b"]
    assert slope.unit == slope.at(DATA).unit == Unit("points per hour")
    assert slope.variance().unit == Unit("squared points per squared hour")


def test_data_with_no_spread_are_refused():
    with pytest.raises(DataError, match="x has no spread"):
        LINE.estimators()["x"].at(x=[2, 2, 2], y=[1, 2, 4])


@pytest.mark.parametrize(("text", "problem"), [("y = a exp(b x)", "not linear in b"), ("y = a + b n", "need n")])
def test_a_model_with_no_formula_is_refused(text, problem):
    with pytest.raises(ModelError, match=problem):
        Model(text).estimators()


def test_a_covariance_across_models_is_refused():
    with pytest.raises(ModelError, match="one model"):
        LINE.estimators()["x"].covariance(Model("y = b x").estimators()["b"])


@pytest.mark.parametrize(
    "mean",
    [
        "b0 + b1 x + b2 x",
        "b0 + b1 x + b2 (2x)",
        "b0 + b1 + b2 x",
        "b1 x + b2 z + b3 w + b4 (x - z)",
        "b0 + b1 x + b2 x^2 + b3 (x - 1)^2",
        "b0 + b1 log(x) + b2 log(2x)",
        "b0 + b1 sin(x)^2 + b2 cos(x)^2",
        "b0 + b1 I(x > 3) + b2 I(x <= 3)",
        r"b0 + b1 x + b2 (x - \bar x)",
    ],
)
@pytest.mark.parametrize("method", ["estimators", "normal_equations"])
def test_collinear_terms_are_refused(mean, method):
    with pytest.raises(ModelError, match="collinear"):
        getattr(Model(f"y = {mean}"), method)()


@pytest.mark.parametrize(
    "text",
    [
        r"y_t = a + b y_{t-1} + \varepsilon_t",
        r"y_{t+1} = a + b y_t",
        r"\Delta y_t = a + b y_{t-1}",
        r"y_t - y_{t-1} = a + b y_{t-1}",
        r"\log y_t = a + b \log y_{t-1}",
        r"y_{it} = a + b y_{i,t-1}",
        r"y_{1t} = a + b y_{1,t-1}",
        r"y_t = a + b x_t + b_2 z_t + b_3 y_{t-2}",
        r"y_t = a + b u_{t-1} + u_t",
        r"y - \bar y = b x",
        "sales = a + b*sales_lag",
    ],
)
@pytest.mark.parametrize("what", ["expectation", "variance"])
def test_a_predictor_that_involves_the_response_is_not_fixed(text, what):
    estimator = Model(text).estimators()["b"]
    with pytest.raises(ModelError, match="involves the response"):
        getattr(estimator, what)()


@pytest.mark.parametrize("text", ["y_t = a + b x_{t-1}", "y_1 = a + b y_2", "y/x = a + b x", "Y = a + b X"])
def test_other_predictors_are_fixed(text):
    assert Model(text).estimators()["b"].expectation().expr == sympy.Symbol("beta")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r"y_{ij} = \mu + \alpha_i + \varepsilon_{ij}", "for each i"),
        (r"y_{ij} = \mu_j + \varepsilon_{ij}", "for each j"),
        (r"y_{ik} = \mu_k + \beta x_{ik}", "for each k"),
        (r"y_t = \alpha + \beta_t x_t", "for each t"),
        (r"y_{ij} = a + b x_{ij} + u_i + \varepsilon_{ij}", "random effect"),
        (r"y_{it} = a + b (x_{it} - \bar x_i)", "mean of a group"),
        (r"y_i = a + b (x_i - \bar x_i)", "mean of a group"),
        (r"y = a + X\beta + \varepsilon", "design matrix"),
    ],
)
def test_a_name_that_stands_for_many_numbers_is_refused(text, problem):
    with pytest.raises(ModelError, match=problem):
        Model(text).estimators()


CENTRED = Model(r"y_i = \beta_0 + \beta_1 (x_i - \bar x) + \varepsilon_i")
FIXED_TERM = Model("y = b0 + b1 x + 3z")


def test_a_centred_line_has_the_textbook_formulas():
    level, slope = CENTRED.estimators().values()
    assert (level.expr, slope.expr) == (sympy.Symbol("ybar"), S_xy / S_xx)
    assert (level.variance().expr, slope.variance().expr) == (sigma**2 / n, sigma**2 / S_xx)
    assert level.covariance(slope).expr == 0
    assert (level.expectation().expr, slope.expectation().expr) == sympy.symbols("beta_0 beta_1")
    assert "xbar_i" not in repr(level.steps) + repr(CENTRED.normal_equations())


# The means of x and y in DATA are 4 and 24/5.
WITH_MEANS = {
    r"y = b0 + b1 (x - \bar x)": lambda x, z, w, y: (1, x - 4, y),
    r"y = b0 + b1 (x - \bar x) + b2 (x - \bar x)^2": lambda x, z, w, y: (1, x - 4, (x - 4) ** 2, y),
    r"y = b0 + b1 (x - \bar x) + b2 z + b3 w": lambda x, z, w, y: (1, x - 4, z, w, y),
    r"y - \bar y = b1 (x - \bar x)": lambda x, z, w, y: (x - 4, y - sympy.Rational(24, 5)),
}


@pytest.mark.parametrize("text", WITH_MEANS)
def test_a_sample_mean_comes_from_the_data(text):
    table = sympy.Matrix([WITH_MEANS[text](*row) for row in zip(*DATA.values(), strict=True)])
    X, y = table[:, :-1], table[:, -1]
    assert [each.at(DATA).expr for each in Model(text).estimators().values()] == list((X.T * X).solve(X.T * y))


def test_centring_leaves_the_fitted_mean_as_it_was():
    centred, plain = (model.estimators().fitted_mean(x=7) for model in (CENTRED, LINE))
    assert centred.at(DATA).expr == fit(LINE, DATA).predict(x=7).expr
    assert centred.variance().at(DATA).expr == plain.variance().at(DATA).expr


@pytest.mark.parametrize("kind", MODELS)
def test_covariances_on_data_are_the_inverse_of_the_gram_matrix(kind):
    X, _ = design_and_response(kind, zip(*DATA.values(), strict=True))
    estimators = list(MODELS[kind][0].estimators().values())
    found = [[first.covariance(second).at(DATA).expr for second in estimators] for first in estimators]
    assert sympy.Matrix(found) == sigma**2 * (X.T * X).inv()


def test_a_variance_takes_data_and_values_in_either_order():
    variance, x = LINE.estimators()["x"].variance(), [1, 2, 4]  # S_xx = 14/3
    assert variance.at({"x": x, "y": [1, 3, 4]}).expr == 3 * sigma**2 / 14
    assert variance.at(x=x, sigma=2).expr == variance.at(sigma=2).at(x=x).expr == sympy.Rational(6, 7)
    assert Model("y = b x").estimators()["b"].variance().at(sigma=2).at(x=x).expr == sympy.Rational(4, 21)
    with pytest.raises(ModelError, match="already has a value"):
        variance.at(S_xx=2).at(x=x)


def test_a_converted_estimator_stays_converted():
    slope = Model("y = a + b x", units={"x": "hours", "y": "points"}).estimators()["b"].to("points per minute")
    assert slope.at(x=[1, 2, 3], y=[2, 3, 7]).expr == sympy.Rational(5, 2) / 60
    assert slope.variance().at(x=[1, 2, 3]).expr == sigma**2 / 2 / 60**2


def test_a_fitted_mean_includes_the_fixed_terms():
    mean = Model("y = b0 + 3x").estimators().fitted_mean()
    assert (mean.expectation().expr, mean.variance().expr) == (sympy.Symbol("beta_0") + 3 * x_0, sigma**2 / n)
    assert mean.at(DATA).expr == sympy.Rational(24, 5) + 3 * (x_0 - 4)


@pytest.mark.parametrize("text", ["y = b0 + 3x", "y = b0 + b1 x + 3z", "y = b0 + b1 x + b2 z + b3 w + x^2"])
def test_a_fitted_mean_with_fixed_terms_is_the_prediction(text):
    point = {name: 2 for name in "xzw" if name in text}
    assert Model(text).estimators().fitted_mean(point).at(DATA).expr == fit(Model(text), DATA).predict(point).expr


@pytest.mark.parametrize("model", [CENTRED, FIXED_TERM], ids=["centred", "fixed term"])
def test_steps_with_means_and_fixed_terms_pass_the_check(model):
    estimators = model.estimators()
    for each in (*estimators.values(), estimators.fitted_mean()):
        for result in (each, each.expectation(), each.variance(), each.variance().at(DATA)):
            report = check(repr(result.steps))
            assert report, (result.steps, report)


@pytest.mark.parametrize(
    ("model", "coefficient", "sums"),
    [
        ("y = b0 + b1 x", "b1", {"c_i": "0", "c_i x_i": "1"}),
        ("y = b0 + b1 x", "b0", {"c_i": "1", "c_i x_i": "0"}),
        ("y = b0 + b1 x", None, {"c_i": "1", "c_i x_i": "x_0"}),
        ("y = b0 + b1 x + b2 z", "b2", {"c_i": "0", "c_i x_i": "0", "c_i z_i": "1"}),
        ("y = b1 x", "b1", {"c_i x_i": "1"}),
    ],
)
def test_the_proof_of_unbiasedness_shows_the_sums_of_the_weights(model, coefficient, sums):
    estimators = Model(model).estimators()
    steps = (estimators[coefficient] if coefficient else estimators.fitted_mean()).expectation().steps
    chains = re.findall(r"^Σ_\{i=1\}\^n (.+?) =.*(?:\n +=.*)*?\n += (\w+)\n(?! )", repr(steps), re.MULTILINE)
    assert dict(chains) == sums
    assert repr(steps[-3]).count("Σ_{i=1}^n c_i") == len(sums)
