"""Estimators for any n, against the textbook, against fit, and against SymPy's matrices."""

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
