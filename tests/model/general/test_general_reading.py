"""Models with a symbolic number of terms, as books write them."""

import pickle

import pytest
import sympy

from symreg import Model, Unit, fit
from symreg.errors import LimitError, ModelError, NotationError

POLYNOMIAL = r"\hat y = \beta_0 + \beta_1 x + \beta_2 x^2 + \dots + \beta_d x^d"
PLANE = "y = β0 + β1 x1 + β2 x2 + ε"
d, k, p, q = sympy.symbols("d k p q")

CASES = [
    (POLYNOMIAL, {"d": 3}, "ŷ = β0 + β1 x + β2 x^2 + β3 x^3", d + 1),
    (r"y = \sum_{j=0}^d \beta_j x^j", {"d": 2}, "y = β0 + β1 x + β2 x^2", d + 1),
    (r"y = a_d x^d + \dots + a_1 x + a_0", {"d": 2}, "y = a0 + a1 x + a2 x^2", d + 1),
    ("y = b0 + b1*x1 + ... + bk*xk + e", {"k": 2}, "y = b0 + b1 x1 + b2 x2 + e", k + 1),
    ("y = β0 + β1x1 + … + βpxp + ε", {"p": 2}, PLANE, p + 1),
    (r"y_i = \beta_0 + \beta_1 x_{i1} + \cdots + \beta_p x_{ip} + \varepsilon_i", {"p": 2}, PLANE, p + 1),
    (r"y_i = \beta_0 + \beta_1 x_{1i} + \cdots + \beta_k x_{ki} + \varepsilon_i", {"k": 2}, PLANE, k + 1),
    (r"y_i = \beta_0 + \beta_1 x_{i,1} + \ldots + \beta_{p-1} x_{i,p-1} + \epsilon_i", {"p": 3}, PLANE, p),
    (r"y_i = \beta_0 + \beta_1 x_{i1} + ... + \beta_{(p-1)} x_{ip-1} + \epsilon_i", {"p": 3}, PLANE, p),
    (r"y_i = \beta_0 + \sum_{j=1}^p x_{ij} \beta_j + \epsilon_i", {"p": 2}, PLANE, p + 1),
    (r"y = \beta_0 + \sum_{i=1}^p \beta_i x_i + \epsilon", {"p": 2}, PLANE, p + 1),
    (r"y = \beta_0 + \sum_j \beta_j x_j + \epsilon", {"p": 2}, PLANE, p + 1),
    (r"y = \sum_{j=1}^p \beta_j x_j + \beta_{p+1} z", {"p": 1}, "y = β1 x1 + β2 z", p + 1),
    (r"y_t = b_0 x_t + \dots + b_q x_{t-q} + u_t", {"q": 1}, "y_t = b_0 x_t + b_1 x_{t-1} + u_t", q + 1),
    (r"logit(p) = b_0 + b_1 x_1 + \dots + b_k x_k", {"k": 1}, "logit(p) = b0 + b1 x_1", k + 1),
    (
        r"y = \sum_{j=1}^q (a_j \cos(jx) + b_j \sin(jx))",
        {"q": 2},
        "y = a1 cos(x) + b1 sin(x) + a2 cos(2x) + b2 sin(2x)",
        2 * q,
    ),
    (r"y = \sum_{j=1}^p \beta_j \phi_j(x)", {"phi": ["1", "x", "sin(x)"]}, "y = β1 + β2 x + β3 sin(x)", p),
    (r"y_i = \beta_0 + \beta_1 b_1(x_i) + \dots + \beta_k b_k(x_i)", {"b": ["x - 1"]}, "y = β0 + β1 (x - 1)", k + 1),
    (r"y = X\beta + \varepsilon", {"p": 2}, "y = β1 x1 + β2 x2 + ε", p),
    (r"\mathbf y = \mathbf X \boldsymbol\beta + \boldsymbol\epsilon", {"X": [1, "x"]}, "y = β1 + β2 x + ε", p),
    (r"y_i = \alpha + x_i'\beta + \varepsilon_i", {"p": 1}, "y = α + β1 x_1 + ε", p + 1),
    (r"y = X\beta + Z\gamma + u", {"p": 1, "q": 1}, "y = β1 x_1 + γ1 z_1 + u", p + q),
]


@pytest.mark.parametrize(("text", "choices", "ordinary", "count"), CASES)
def test_a_general_model_is_counted_and_written_out(text, choices, ordinary, count):
    model, expected = Model(text), Model(ordinary)
    written = model.written_out(choices)
    assert written == expected
    assert set(written.coefficients) == set(expected.coefficients)
    assert model.number_of_parameters == count
    assert Model(str(model)) == Model(model.latex()) == pickle.loads(pickle.dumps(model)) == model


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r"y = b_0 + b_1 x + b_3 x^3 + \dots + b_d x^d", "do not determine"),
        (r"y = b_0 + b_1 x + b_2 z + \dots + b_k w", "do not determine"),
        (r"y = b_0 + b_1 x + b_2 x^2 + \dots", "do not determine"),
        (r"y = \sum_j b_j x^j", "could start at 0 or at 1"),
        (r"y = b_1 z + \sum_{j=1}^p b_j x_j", "may be one of"),
        (r"y = \sum_{j=1}^p b_j x_j + \sum_{j=1}^q b_j z_j", "may be one of"),
        (r"y = \sum_{j=1}^p f_j(x_j)", "needs a coefficient"),
        (r"y = a + cz + \sum_{j=1}^p b_j x_j", "one name"),
        (r"y_t = \sum_{j=1}^q \theta_j \epsilon_{t-j} + \epsilon_t", "not observed"),
        (r"y = X\beta + Zu + \epsilon", "not a product of data"),
    ],
)
def test_what_is_no_run_of_terms_is_refused(text, problem):
    with pytest.raises((NotationError, ModelError), match=problem):
        Model(text)


@pytest.mark.parametrize("text", [r"Y = \beta X + \epsilon", r"Y = \beta_0 + X \beta_1", r"Y_i = X_i \beta + e_i"])
def test_a_capital_among_numbers_is_one_predictor(text):
    assert Model(text).predictors == (sympy.Symbol("X"),)


@pytest.mark.parametrize("choices", [{}, {"p": 2}, {"d": -1}, {"d": 2.5}, {"d": True}, {"d": 10**9}])
def test_a_size_must_be_the_models_own_and_a_count(choices):
    with pytest.raises((ModelError, LimitError)):
        Model(POLYNOMIAL).written_out(choices)


@pytest.mark.parametrize("model", [POLYNOMIAL, Model(POLYNOMIAL), r"y = X\beta + \varepsilon"])
def test_a_fit_says_to_write_it_out(model):
    with pytest.raises(ModelError, match="written_out"):
        fit(model, {"x": [1, 2, 3], "y": [1, 2, 2]})


def test_the_jth_coefficient_has_its_unit():
    model = Model(POLYNOMIAL, units={"y": "minutes", "x": "hours"})
    assert model.coefficient("beta_j").unit == Unit("minutes per hour^j") != Unit("minutes per minute^j")
    assert model.coefficient("x^2").unit == model.written_out(d=2).coefficient("x^2").unit == Unit("minutes/hour^2")


def test_a_family_holds_at_every_size():
    model = Model(r"logit(p) = x'\beta", family="binomial")
    assert model.written_out(p=1) == Model("logit(p) = β1 x_1", family="binomial")
    with pytest.raises(ModelError, match="link"):
        Model(r"logit(p) = x'\beta", family="poisson")


def test_an_ordinary_model_counts_its_parameters():
    assert Model("y = 1 + 2x + 3x^2").number_of_parameters == Model("y = a + b exp(c x)").number_of_parameters == 3
