"""A general model's results, written out by SymPy, are those of the written-out model."""

import random

import pytest
import sympy

from symreg import Model, check
from symreg.cli import main
from symreg.errors import ModelError

POLYNOMIAL = Model(r"\hat y = \beta_0 + \beta_1 x + \dots + \beta_d x^d", units={"y": "minutes", "x": "hours"})
MULTIPLE = Model(r"y_i = \beta_0 + \sum_{j=1}^p \beta_j x_{ij} + \gamma z_i + \varepsilon_i")
BASIS = Model(r"\hat y = \sum_j \beta_j \phi_j(x)")
MATRIX = Model(r"y = X\beta + \varepsilon")

TERMS = {
    "x": [
        "b_j x^j",
        "b_j (x - 2)^j z",
        "b_j x^{2j}",
        r"b_j \phi_j(x)",
        r"(b_j \sin(j x) + c_j \cos(j x))",
        "b_j x^{j-1}",
    ],
    "x_2": ["b_j x_j", "(b_j x_j + c_j x_j^2)", "b_j x_j z", r"b_j \log(x_j)", "b_j x_j^j"],
}
FUNCTIONS = ["x", "x^2", "sin(x)", "exp(2*x)", "1", "x^3 - x"]


def spelled_out(expr, size, functions):
    def entry(indexed):
        return sympy.Symbol(f"{indexed.base}_{indexed.indices[0]}")

    def function(j, argument):
        return sympy.sympify(functions[j - 1]).subs("x", argument)

    def terms(total):
        index, lower, upper = total.limits[0]
        return sympy.Add(*(total.function.subs(index, k) for k in range(lower, upper + 1)))

    expr = expr.subs("n", size).replace(lambda part: isinstance(part, sympy.Sum), terms)
    return expr.replace(sympy.Function("phi"), function).doit().replace(lambda part: part.is_Indexed, entry)


@pytest.mark.parametrize("seed", range(24))
def test_results_written_out_are_those_of_the_written_out_model(seed):
    draw = random.Random(seed)
    variable, term = [(variable, term) for variable, terms in TERMS.items() for term in terms][seed % 11]
    size, order = draw.randint(2, 4), draw.randint(1, 2)
    mean = rf"a + \sum_{{j=1}}^n {term} + \gamma z"
    units = {"y": "metres", "x": "seconds", "z": "kg"}
    general = Model("y = " + draw.choice([mean, mean, rf"\exp({mean})"]), units=units)
    functions = draw.sample(FUNCTIONS, size)
    ordinary = general.written_out(phi=functions) if "phi" in term else general.written_out(n=size)
    questions = [
        lambda model: model.derivative(variable, order=order),
        lambda model: model.derivative(variable, "z"),
        lambda model: model.derivative("b_2"),
        lambda model: model.difference(variable, step="h", order=order, central=seed % 2 == 0),
        lambda model: model.difference(variable, "z", step=2),
        lambda model: model.predict().at({variable: "w", "b_1": 3}),
        lambda model: model.restrict("b_1 = b_2", "a = 0").predict(),
    ]
    for ask in questions:
        found, expected = ask(general), ask(ordinary)
        gap = spelled_out(found.expr, size, functions) - expected.expr
        point = {name: sympy.Rational(draw.randint(20, 40), 97) for name in sorted(gap.free_symbols, key=str)}
        point[sympy.Symbol("h")] = sympy.Rational(1, 9)
        assert abs(gap.xreplace(point).evalf(40)) < 1e-25
        assert found.unit == expected.unit or "phi" in term
    assert general.number_of_parameters.subs(sympy.Symbol("n"), size) == ordinary.number_of_parameters


@pytest.mark.parametrize(
    "derive",
    [
        lambda: POLYNOMIAL.derivative("x", order=2).at(x=0),
        lambda: POLYNOMIAL.derivative("beta_j"),
        lambda: POLYNOMIAL.difference("x", step="h").at(d=2),
        lambda: POLYNOMIAL.coefficient("beta_j"),
        lambda: MULTIPLE.derivative("x_j"),
        lambda: MULTIPLE.difference("x_2"),
        lambda: MULTIPLE.predict(x_j="a_j", z=1),
        lambda: BASIS.derivative("x", order=2).at(m=2),
        lambda: MATRIX.derivative("beta"),
        lambda: Model(r"y_i = a + x_i'\beta + e_i").derivative("x"),
        lambda: Model("y = a exp(b x)").with_coefficients(a=2).derivative("b"),
    ],
)
def test_the_checker_confirms_the_working(derive):
    assert check(derive().latex()).verdict == "exact"


@pytest.mark.parametrize(
    "step",
    [
        r"\frac{\partial}{\partial x_k} \sum_{j=1}^p \beta_j x_j^2 = \beta_k x_k",
        r"\frac{\partial}{\partial x_k} (\gamma x_1 + \sum_{j=1}^p \beta_j x_j) = \beta_k",
        r"\frac{d}{dx} \sum_{j=1}^m \beta_j \phi_j(2x) = \sum_{j=1}^m \beta_j \phi_j'(2x)",
        r"\sum_{j=1}^m \beta_j \phi_j(x) = \phi_j(x) \sum_{j=1}^m \beta_j",
        r"\frac{d}{dx} (b_1 x + b_3 x^3 + \dots + b_d x^d) = b_1 + 3 b_3 x^2 + d b_d x^{d-1}",
        r"\sum_{j=0}^d \beta_j 0^j = 0",
    ],
)
def test_the_checker_does_not_confirm_a_false_step_in_a_run(step):
    assert check(step).verdict != "exact"


def test_a_member_is_assumed_to_be_in_its_run():
    assert MULTIPLE.derivative("x_j").assumptions == ("1 ≤ j ≤ p",)
    assert MULTIPLE.derivative("x_3").assumptions == ("3 ≤ p",)
    with pytest.raises(ModelError, match="no x_3"):
        MULTIPLE.derivative("x_3").at(p=2)


def test_an_answer_that_depends_on_which_member_it_is_is_refused():
    model = Model(r"y = \sum_{j=1}^p \beta_j x_j + \gamma x_1 x_2")
    assert model.derivative("x_1").expr == sympy.sympify("beta_1 + g*x_2").subs("g", sympy.Symbol("gamma"))
    with pytest.raises(ModelError, match="whether x_j is x_1"):
        model.derivative("x_j")


@pytest.mark.parametrize(
    ("restriction", "kept"),
    [
        ("beta_d = 0", [0, 1, 2, 3]),
        ("x^3 = 0", [0, 1, 2, 4]),
        ("beta_2 = 0", [0, 1, 3, 4]),
        ("beta_2 = ... = beta_{d-1} = 0", [0, 1, 4]),
    ],
)
def test_a_restriction_removes_its_terms(restriction, kept):
    assert POLYNOMIAL.restrict(restriction).written_out(d=4).terms == tuple(sympy.Symbol("x") ** k for k in kept)


@pytest.mark.parametrize("restriction", ["beta_3 = ... = beta_d = 0", "beta_j = 0 for j > 2", "beta_k = 0, k >= 3"])
def test_a_restriction_of_the_rest_leaves_an_ordinary_model(restriction):
    assert POLYNOMIAL.restrict(restriction) == POLYNOMIAL.written_out(d=2)


@pytest.mark.parametrize("restriction", ["beta_1 = 0", "beta_1 = beta_2"])
def test_a_restricted_basis_keeps_the_numbers_of_its_functions(restriction):
    functions = ["1", "x", "x^2"]
    assert BASIS.restrict(restriction).written_out(phi=functions) == BASIS.written_out(phi=functions).restrict(
        restriction
    )


def test_a_restriction_of_one_or_all_is_refused():
    with pytest.raises(ModelError, match="one coefficient, or all"):
        POLYNOMIAL.restrict("beta_j = 0")


def test_nesting_names_the_restrictions_and_the_size():
    higher = Model(r"y = \sum_{k=0}^{d+1} b_k x^k")
    assert repr(POLYNOMIAL.is_nested_in(higher)) == "nested: b_{d+1} = 0"
    assert Model("y = a + b x^2").is_nested_in(POLYNOMIAL).assumptions == ("2 ≤ d", "3 ≤ j ≤ d")
    assert not higher.is_nested_in(POLYNOMIAL)
    assert not Model("y = a + b log(x)").is_nested_in(POLYNOMIAL)
    assert not POLYNOMIAL.is_nested_in(POLYNOMIAL.written_out(d=9))
    with pytest.raises(ModelError, match="left open"):
        Model("y = a + b x").is_nested_in(BASIS)


@pytest.mark.parametrize("model", [POLYNOMIAL, MATRIX])
@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.turning_point("x"),
        lambda model: model.center(x=1),
        lambda model: model.table(x=[1, 2]),
        lambda model: model.design({"x": [1, 2]}),
        lambda model: model.elasticity("x"),
        lambda model: model.residual(y=1, x=1),
    ],
)
def test_what_needs_each_term_says_to_write_it_out(model, ask):
    with pytest.raises(ModelError, match="written_out"):
        ask(model)


def test_the_command_derives_from_a_general_model(capsys):
    assert main(["derive", str(POLYNOMIAL), "--unit", "y=minutes", "--unit", "x=hours"]) == 0
    printed = capsys.readouterr().out
    assert "d + 1" in printed
    assert "minutes per hour^j" in printed
    assert "j beta_j x^(j - 1)" in printed


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"penalty": 3}])
def test_the_estimator_of_degree_d_is_that_of_each_degree(options):
    draw = random.Random(0)
    x, y, w = draw.sample(range(-9, 9), 6), draw.choices(range(9), k=6), draw.choices(range(1, 5), k=6)
    data = {"y": y} | ({"w": w} if "weights" in options else {})
    general = POLYNOMIAL.estimators(**options)["beta"]
    assert check(general.variance().latex()).verdict == check(general.latex()).verdict == "exact"
    for degree in (1, 3):
        found = general.at(data, X=[[value**k for k in range(degree + 1)] for value in x]).expr
        ordinary = POLYNOMIAL.written_out(d=degree).estimators(**options)
        assert list(found) == [each.at(data, x=x).expr for each in ordinary.values()]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r"y = \sum_{j=1}^m a_j \exp(b_j x)", "not linear"),
        (r"y = a + c x + \sum_{j=1}^d b_j x^j", "collinear"),
        (r"logit(p) = \sum_{j=1}^k b_j x_j", "likelihood"),
        (r"y_t = \sum_{j=1}^p b_j y_{t-j} + u_t", "not fixed"),
    ],
)
def test_least_squares_is_refused_where_its_formulas_fail(text, problem):
    with pytest.raises(ModelError, match=problem):
        Model(text).estimators()["b"].variance()


def test_general_models_of_two_families_are_not_nested():
    text = "log(mu) = b0 + b1 x + ... + b_d x^d"
    counts = Model(text, family="poisson")
    assert not counts.is_nested_in(Model(text, family="gaussian"))
    assert not counts.written_out(d=2).is_nested_in(Model(text, family="gaussian"))
    assert counts.written_out(d=2).is_nested_in(counts)


@pytest.mark.parametrize(
    ("text", "family", "ratio"),
    [
        ("logit(p) = b0 + b1 x + ... + b_d x^d", "binomial", "odds_ratio"),
        ("log(mu) = b0 + b1 x + ... + b_d x^d", "poisson", "rate_ratio"),
    ],
)
def test_a_ratio_is_the_exponential_of_a_difference(text, family, ratio):
    b1, b2 = sympy.symbols("b_1 b_2")
    found = getattr(Model(text, family=family), ratio)("x", step=2).at(d=2, x=1)
    assert sympy.simplify(found.expr / sympy.exp(2 * b1 + 8 * b2)) == 1


@pytest.mark.parametrize(
    ("text", "family", "link"),
    [
        ("P(y=1|x) = Φ(x'β)", "binomial", "probit"),
        ("E(y|x) = exp(x'β)", "poisson", "log"),
        ("p = exp(x'β)/(1 + exp(x'β))", "binomial", "logit"),
    ],
)
def test_a_row_may_stand_inside_an_inverse_link(text, family, link):
    model = Model(text, family=family)
    assert (model.link, model.written_out(p=2).link) == (link, link)
    assert model.written_out(p=2).coefficients == sympy.symbols("beta_1 beta_2")
    assert check(str(model.derivative("x_j").steps)).verdict == "exact"


def test_a_sentence_needs_the_model_written_out():
    with pytest.raises(ModelError, match="written_out"):
        Model("y = b0 + b1 x + ... + b_d x^d").derivative("x").at(x=1).interpret()


@pytest.mark.parametrize(
    ("text", "predictor"),
    [(r"y = \beta_0 + \sum_{j=1}^K \beta_j b_j(x)", "x"), (r"y = \sum_{j=1}^p \beta_j x_j + \gamma x_1 x_2", "x_1")],
)
def test_the_checker_confirms_a_slope_in_a_basis_or_beside_a_product(text, predictor):
    working = str(Model(text).derivative(predictor).steps)
    assert check(working).verdict == "exact"
    assert check(f"{working} + 1").verdict != "exact"


def test_a_name_that_may_be_the_variable_leaves_its_slope_unchecked():
    assert check("d/dx_1 (Σ_{j=1}^p beta_j x_j + gamma x_1 x_p) = beta_1 + gamma x_p").verdict == "unchecked"
