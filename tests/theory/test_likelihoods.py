"""The log-likelihood, the score and the information, against statsmodels and numerical derivatives."""

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from scipy import stats

from symreg import DataError, Model, ModelError, Unit, check, fit
from symreg.manuscripts.manuscript import check_file

DATA = {
    "x": [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4],
    "z": [1, 0, 2, 1, 3, 0, 1, 2],
    "t": [1, 2, 1, 3, 2, 1, 4, 2],
    "y": [0, 0, 1, 0, 1, 1, 0, 1],
    "k": [0, 2, 1, 4, 3, 1, 200, 6],
}
DESIGN = np.column_stack([np.ones(8), DATA["x"], DATA["z"]])
FAMILIES = {"binomial": sm.families.Binomial, "poisson": sm.families.Poisson, "gaussian": sm.families.Gaussian}
CASES = [
    ("y ~ x + z", "binomial", "logit", [-1, 0.4, 0.3]),
    ("y ~ x + z", "binomial", "probit", [-1, 0.4, 0.3]),
    ("y ~ x + z", "binomial", "log", [-2, 0.2, 0.1]),
    ("y ~ x + z", "binomial", "identity", [0.1, 0.1, 0.1]),
    ("k ~ x + z + offset(log(t))", "poisson", "log", [-1, 0.4, 0.3]),
    ("k ~ x + z", "poisson", "identity", [1, 0.4, 0.3]),
    ("k ~ x + z", "gaussian", "identity", [1, 0.4, 0.3]),
    ("k ~ x + z", "gaussian", "log", [1, 0.4, 0.3]),
]


@pytest.mark.filterwarnings("ignore:The .* link function does not respect")
@pytest.mark.parametrize(("formula", "family", "link", "beta"), CASES)
def test_the_values_are_those_of_statsmodels(formula, family, link, beta):
    offset = np.log(DATA["t"]) if "offset" in formula else None
    theirs = sm.GLM(DATA[formula[0]], DESIGN, FAMILIES[family](getattr(sm.families.links, link.title())()), offset)
    ours, scale = Model(formula, family=family, link=link), 4.0 if family == "gaussian" else 1.0
    point = {f"beta_{j}": value for j, value in enumerate(beta)} | ({"sigma": 2} if family == "gaussian" else {})
    assert float(ours.log_likelihood().at(DATA, point)) == pytest.approx(theirs.loglike(beta, scale), rel=1e-11)
    assert np.asarray(ours.score().at(DATA, point)) == pytest.approx(theirs.score(beta, scale), rel=1e-10)
    for observed in (False, True):
        found = np.asarray(ours.information(observed=observed).at(DATA, point))
        assert found == pytest.approx(-theirs.hessian(np.array(beta), scale, observed=observed), rel=1e-9)


def test_a_nonlinear_predictor_has_the_numerical_derivatives():
    model, x, y = Model("P(y = 1 | x) = Φ(a (x - b))"), np.array(DATA["x"]), DATA["y"]

    def height(point):
        return stats.bernoulli.logpmf(y, stats.norm.cdf(point[0] * (x - point[1]))).sum()

    def slopes(function, point):
        return np.array([(function(point + step) - function(point - step)) / 2e-4 for step in 1e-4 * np.eye(2)])

    point = np.array([0.7, 2.0])
    assert np.asarray(model.score().at(DATA, a=0.7, b=2)) == pytest.approx(slopes(height, point), rel=1e-6)
    found = np.asarray(model.information(observed=True).at(DATA, a=0.7, b=2))
    assert found == pytest.approx(-slopes(lambda own: slopes(height, own), point), rel=1e-5)


@pytest.mark.parametrize(("formula", "family", "link", "beta"), CASES)
def test_the_checker_confirms_every_step(formula, family, link, beta, tmp_path):
    model = Model(formula.replace(" + z", ""), family=family, link=link)
    for result, claims in ((model.log_likelihood(), 2), (model.score(), 3), (model.information()[0, 1], 2)):
        (path := tmp_path / "steps.md").write_text(result.markdown(), encoding="utf-8")
        for steps in (check(repr(result.steps)).steps, [placed.step for placed in check_file(path).steps]):
            assert len(steps) >= claims
            assert {step.verdict for step in steps} == {"exact"}


def test_the_expression_is_in_the_data_and_the_coefficients():
    model, (b0, b1, n) = Model("log(λ) = b0 + b1 x", family="poisson"), sympy.symbols("b_0 b_1 n")
    height, score = model.log_likelihood().expr.subs(n, 2).doit(), model.score().expr.subs(n, 2).doit()
    assert (sympy.Matrix([height]).jacobian([b0, b1]).T - score).expand().is_zero_matrix
    assert (score.jacobian([b0, b1]) + model.information().expr.subs(n, 2).doit()).expand().is_zero_matrix


def test_a_rational_value_is_exact_and_any_other_says_that_it_is_not():
    model = Model("logit(p) = b0 + b1 x")
    score = model.score().at({"x": [1, 2, 4], "y": [0, 1, 1]}, b0=0, b1=0)["x"]
    assert (score.expr, score.is_exact) == (sympy.Rational(5, 2), True)  # -1/2 + 1 + 2
    assert not model.log_likelihood().at(DATA, b0=1, b1=1).is_exact


def test_coefficients_that_get_no_value_stay_symbols():
    b = sympy.Symbol("b")
    found = Model("log(μ) = b x", family="poisson").score().at(x=[1, 2], y=[3, 0])["b"]
    assert found.expr.equals(3 - sympy.exp(b) - 2 * sympy.exp(2 * b))


def test_printed_numbers_are_the_point():
    found = Model("p = 1/(1 + exp(1 - 0.4 x))").log_likelihood().at(DATA)
    expected = stats.bernoulli.logpmf(DATA["y"], stats.logistic.cdf(0.4 * np.array(DATA["x"]) - 1)).sum()
    assert float(found) == pytest.approx(expected)


@pytest.mark.parametrize("options", [{"family": "binomial"}, {"family": "binomial", "link": "probit"}])
def test_the_score_of_a_fit_is_zero_at_its_estimates(options):
    assert np.asarray(fit("y ~ x", DATA, **options).score().at(DATA)) == pytest.approx([0, 0], abs=1e-7)


@pytest.mark.parametrize("options", [{}, {"covariance": "HC1"}, {"family": "poisson"}])
def test_a_weighted_fit_has_no_likelihood_that_ignores_its_weights(options):
    with pytest.raises(ModelError, match="weighted"):
        fit("k ~ x", DATA, weights="t", **options).log_likelihood()


def test_a_far_tail_keeps_its_digits():
    found = Model("probit(p) = b x").log_likelihood().at(x=[10], y=[0], b=1)
    assert float(found) == pytest.approx(stats.norm.logcdf(-10), rel=1e-12)


def test_the_information_has_the_inverse_unit_of_a_variance():
    model = Model("y = b0 + b1 x + ε", units={"y": "minutes", "x": "kg"})
    assert model.score()["x"].unit == Unit("kg per minute")
    assert model.information()["x", "x"].unit == Unit("kg per minute") ** 2


def test_the_information_says_which_it_is():
    model = Model("y ~ x", family="binomial", link="probit")
    assert model.information().assumptions[-1] == "it is the expected information"
    assert model.information(observed=True).assumptions[-1] == "it is the observed information"
    assert "y_i is 1 with probability p_i, and otherwise 0" in model.score().assumptions


@pytest.mark.parametrize(
    ("text", "family", "problem"),
    [
        ("log(μ) = b0 + b1 x", None, "needs the response's distribution"),
        ("y_t = b0 + b1 y_{t-1} + ε_t", None, "comes from other rows"),
        ("y_i = b0 + b1 x_i + ε_i, ε_i ~ N(0, σ_i^2)", None, "the model states"),
        ("logit(p) = b0 + b1 max(0, x - c)", "binomial", "not smooth in c"),
        ("logit(p) = b_0 + b_1 x_1 + ... + b_k x_k", "binomial", "written_out"),
    ],
)
def test_a_likelihood_that_would_be_another_models_is_refused(text, family, problem):
    with pytest.raises(ModelError, match=problem):
        Model(text, family=family).score()


@pytest.mark.parametrize(
    ("formula", "options", "problem"),
    [
        ("k ~ x", {"family": "binomial"}, "k is 2 in row 2"),
        ("x ~ z", {"family": "poisson"}, "x is 0.5 in row 1"),
        ("y ~ x", {"family": "binomial", "link": "identity"}, "the probability is 1 in row 4"),
    ],
)
def test_data_that_the_family_cannot_give_are_refused(formula, options, problem):
    with pytest.raises(DataError, match=problem):
        Model(formula, **options).log_likelihood().at(DATA, beta_0=0, beta_1=0.5)


@pytest.mark.parametrize("slope", [1000, -1000])
def test_a_logit_likelihood_holds_far_out_in_either_tail(slope):
    model, data = Model("logit(p) = b x"), {"x": [1, 1], "y": [0, 1]}
    assert float(model.log_likelihood().at(data, b=slope)) == pytest.approx(-1000)
    assert float(model.score().at(data, b=slope)["b"]) == pytest.approx(-slope / 1000)


def test_a_probit_likelihood_holds_far_out_in_the_tail():
    found = Model("probit(p) = b x").log_likelihood().at({"x": [1, 1], "y": [0, 1]}, b=50)
    assert float(found) == pytest.approx(float(sympy.log(sympy.erfc(50 / sympy.sqrt(2)) / 2).evalf(30)))
