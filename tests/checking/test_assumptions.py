"""A verdict names what it rests on, and what is stated wins over what a letter suggests."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symreg import NotationError, SymregError, check

LINE = "y = β0 + β1 x + u"
MATRIX = [r"y = X\beta + \varepsilon", r"\hat\beta = (X^T X)^{-1} X^T y"]
FIXED, MEAN, COMMON = "x is fixed", "the errors have mean 0", "the errors have variance sigma^2"
INDEPENDENT = "the errors are independent"


@pytest.mark.parametrize(
    ("left", "right", "slip", "facts"),
    [
        ("Var(2X)", "4s^2", "s^2", ["Var(X) = s^2"]),
        ("SD(3X + 1)", "3s", "s", ["SD(X) = s"]),
        ("E(2X - 1)", "2m - 1", "m", ["E(X) = m"]),
        ("Cov(2X, 3Y)", "6c", "c", ["Cov(Y, X) = c"]),
        ("Var(X)", "1", "5", ["E(X) = 2", "E(X^2) = 5"]),
        ("Var(X + Y)", "19", "13", ["Var(X) = 4", "Var(Y) = 9", "Corr(X, Y) = 0.5"]),
        ("Var(ε_i/sqrt(x_i))", "σ^2", "σ^2 x_i", ["Var(ε_i) = σ^2 x_i"]),
        ("Var(sqrt(w_j) ε_j)", "σ^2", "σ^2 w_j", ["Var(ε_i) = σ^2/w_i"]),
        ("Var(Σ c_i ε_i)", "Σ c_i^2 σ_i^2", "σ^2 Σ c_i^2", ["Var(ε_i) = σ_i^2"]),
        ("Var(Σ ε_i)", "n σ^2 + n (n - 1) ρ σ^2", "n σ^2", ["Cov(ε_i, ε_j) = ρ σ^2"]),
        ("Var(Xbar)", "s^2/n", "s^2/n^2", ["Var(X_i) = s^2"]),
        ("E(Σ (X_i - Xbar)^2)", "(n - 1) σ^2", "n σ^2", ["the X_i are iid with mean μ and variance σ^2"]),
        ("E(X^4)", "3σ^4", "σ^4", ["X ~ N(0, σ^2)"]),
        ("Var(D)", "p (1 - p)", "p^2", ["D is binary; E(D) = p"]),
        ("E(x u + 1)", "1", "0", ["E(u | x) = 0"]),
        ("Cov(z, y)", "β1 Cov(z, x) + Cov(z, u)", "β0 Cov(z, x) - Cov(z, u)", [LINE]),
        ("Var(y)", "β1^2 Var(x) + σ^2", "β1 Var(x) + σ^2", [LINE, "u is independent of x"]),
        ("Var(x + y)", "Var(x) + Var(y) + 2 Cov(x, y)", "Var(y)", ["x is random"]),
        ("Var(X + a)", "Var(X) + Var(a)", "Var(X)", ["a is random", "a and X are uncorrelated"]),
        (r"E(\hat\beta)", r"\beta", r"2\beta", MATRIX),
        (r"Var(\hat\beta \mid X)", r"\sigma^2 (X^T X)^{-1}", r"\sigma^2 X^T X", MATRIX),
        (
            r"Var(\hat\beta)",
            r"(X^T X)^{-1} X^T \Omega X (X^T X)^{-1}",
            r"(X^T X)^{-1} X^T \Omega X",
            [*MATRIX, r"Var(\varepsilon) = \Omega"],
        ),
        ("(X + Y)^2", "X^2 + XY + YX + Y^2", "X^2 + 2XY + Y^2", ["X and Y are matrices"]),
        ("(p + q)(p - q)", "p^2 - p q + q p - q^2", "p^2 - q^2", ["p, q are square matrices"]),
        ("(A B)^T", "B A", "A B", ["A, B are symmetric"]),
        ("H^T H", "H H", "H", ["H is symmetric"]),
        ("Q S Q^T Q", "Q S", "2 Q S", ["Q^T Q = I"]),
        ("Q^{-1}", "Q^T", "Q", ["Q is orthogonal"]),
        ("(D + 1)^2", "3D + 1", "2D + 1", ["D is binary"]),
        ("sqrt(σ^2)", "-σ", "σ", ["σ < 0"]),
        ("Σ |x_i|", "Σ x_i", "-Σ x_i", ["x_i > 0"]),
        ("E(y | x)", "β0 + (β1 + γ) x", "β0 + β1 x", ["y = β0 + β1 x + ε", "E(ε | x) = γ x"]),
        ("Var(Xbar)", "(σ^2/n)(1 + (n - 1) ρ)", "ρ σ^2", ["Corr(X_i, X_j) = ρ", "Var(X_i) = σ^2"]),
        ("Var(ε_i + ε_j)", "4σ^2", "2σ^2", ["i = j"]),
        ("Var(2ε)", "16", "8", ["σ = 2"]),
        ("Var(2X)", "8", "4", ["Var(X) = 1", "Var(X) = 2"]),
        ("Q Q^T", "I", "2I", ["Q^T Q = I", "Q is square"]),
        ("D_i^2", "D_i", "2 D_i", ["D is binary"]),
        ("sqrt(x_1^2)", "x_1", "-x_1", ["the x_i are positive"]),
        ("π/(1 - π)", "0.25", "4", ["π = 0.2"]),
        ("|π - 1|", "1 - π", "π - 1", ["0 < π < 1"]),
    ],
)
def test_what_is_stated_decides_a_claim(left, right, slip, facts):
    assert [check(f"{left} = {side}", given=facts).verdict for side in (right, slip)] == ["exact", "wrong"]


@pytest.mark.parametrize(
    ("formula", "facts", "needed"),
    [
        ("(x + 1)^2 = x^2 + 2x + 1", ["x > 0"], []),
        ("Var(X + Y) = Var(X) + Var(Y) + 2 Cov(X, Y)", ["X, Y are independent"], []),
        ("Var(2 ε_i) = 4 Var(ε_i)", [], []),
        ("Var(X + Y) = Var(X) + Var(Y)", ["X, Y are independent", "E(X) = 0"], ["X and Y are independent"]),
        ("Var(2X) = 4s^2", ["Var(X) = s^2"], ["Var(X) = s^2"]),
        ("Var(x + y) = Var(y)", [], [FIXED]),
        ("E(β0 + β1 x_i + ε_i) = β0 + β1 x_i", [], [FIXED, MEAN]),
        ("Var(ε_1 + ε_2) = Var(ε_1) + Var(ε_2)", [], [INDEPENDENT]),
        ("Var(Σ c_i ε_i) = σ^2 Σ c_i^2", [], [COMMON, INDEPENDENT]),
        ("E[(X - μ)^2] = E(X^2) - μ^2", [], ["X has mean mu"]),
        (r"\sqrt{\sigma^2/n} = \sigma/\sqrt{n}", [], ["sigma > 0", "n > 0"]),
        ("sqrt(SSE^2/(n - 2)^2) = SSE/(n - 2)", [], ["SSE > 0", "n > 0", "n - 2 > 0"]),
        ("(a^m)^n = a^(m n)", [], ["a > 0"]),
        ("sqrt(s^2) + y = s + y", ["s > 0", "y > 0"], ["s > 0"]),
        ("Var(2θ) = 0", [], ["theta is fixed"]),
        ("Var(2ε | X) = 4σ^2", [], [COMMON, "the errors are exogenous"]),
        ("(I - H) X = 0", ["HX = X"], ["H X = X"]),
        ("p^2 + p q = p", ["p + q = 1"], ["p + q = 1"]),
    ],
)
def test_a_step_names_just_the_assumptions_that_it_needs(formula, facts, needed):
    (step,) = check(formula, given=facts).steps
    assert (step.verdict, step.assumptions) == ("exact", tuple(needed))
    assert all(sentence in repr(step) for sentence in needed if not facts)
    again = check(formula, given=needed).steps[0]
    assert again.verdict == "exact" and "assuming" not in repr(again)


@pytest.mark.parametrize(
    ("formula", "facts"),
    [
        ("Var(Σ ε_i) = n σ^2", ["the errors are correlated"]),
        ("Var(Σ ε_i) = n σ^2", ["the errors are heteroskedastic"]),
        ("Var(Σ X_i) = Σ Var(X_i)", ["the observations are not independent"]),
        ("Var(x ε) = x^2 σ^2", ["x is random"]),
        ("Var(x + y) + Var(x) = Var(y) + Var(x)", []),
        ("E(y | x) + 1 = E(y) + 1", []),
        ("E(y | x, 1) + 1 = E(y | x, 0) + 1", []),
        ("e^{A + B} = e^A e^B", ["A, B are matrices"]),
        ("sqrt(σ^2) = σ", ["σ is a real number"]),
        ("Var(ε_i) = σ_i^2, Var(Σ ε_i) = n σ^2", []),
        ("2 P(B) = 0.6", ["P(A) = 0.3"]),
        ("2 SE(b_2) = 4", ["SE(b_1) = 2"]),
        ("g(b) + 1 = 1", ["g(a) = 0"]),
        ("E(x ε) = 0", ["x is correlated with ε"]),
        ("E(2ε | x) = 0", ["Cov(x, ε) = 1"]),
        ("E(y | D = 1) - E(y | D = 0) = β1", ["y = β0 + β1 D + ε", "Cov(D, ε) = 1"]),
        ("Var(y) = σ^2", ["y = β0 + β1 x + ε", "x is normal"]),
        ("E(2ε) = 0", ["ε > 0"]),
        ("Var(Σ ε_i) = n σ^2", ["Cov(ε_i, ε_j) > 0"]),
        ("Var(Σ ε_i) = n σ^2", ["ε_1 is correlated with ε_2"]),
        ("Var(Σ ε_i) = n σ^2", [r"\sigma^2\{ε_i\} = σ^2 x_i"]),
        ("Var(Σ_{t=1}^T ε_t) = T σ^2", ["ε_t = ρ ε_{t-1} + u_t"]),
        ("E(ε_t^2 ε_{t-1}^2) = σ^4", ["the errors are uncorrelated"]),
        ("E(2 y_{t-1} ε_{t-1}) = 0", ["y_t = φ y_{t-1} + ε_t"]),
        ("Var(2 y_t | y_{t-1}, y_{t-2}, ...) = 0", []),
        ("Cov(u_t, 2 x_{t+1}) = 0", ["x_t is independent of u_t"]),
        ("Cov(ε_n, Σ_{i=1}^m ε_i) = σ^2", []),
        ("E(2y) = 0", ["y is a random vector", "E(y_1) = 0", "E(y_2) = 0"]),
        ("E(X + Y) = 2 E(X)", ["the observations are iid"]),
        ("P y = y", ["P is an orthogonal projection"]),
        ("x^T x = 1", ["x, y are orthogonal vectors"]),
        ("sqrt(σ^2) = σ", ["σ < a", "a < 0"]),
        ("log(x^2) = 2 log(x)", ["x < 0"]),
        ("Var 2X = 2 Var X", []),
        ("Corr(a X, Y) = Corr(X, Y)", ["Var(X) = s^2"]),
    ],
)
def test_a_default_or_a_fact_reaches_no_further_than_it_should(formula, facts):
    assert check(formula, given=facts).verdict in ("wrong", "unchecked")


@pytest.mark.parametrize(
    ("formula", "facts"),
    [
        ("Var(ε_i) = σ^2/w_i", []),
        ("Var(ε_i) = 2σ^2", []),
        ("E(ε_i^2) = σ^2 x_i", []),
        ("Cov(ε_i, ε_j) = ρ σ^2", []),
        ("Var(y_i) = σ^2/w_i", ["y_i = β0 + β1 x_i + ε_i"]),
        ("E(X) = μ", []),
        (r"s\{b_1\} = \sqrt{2384/19800}", ["b_1 = 3.5702"]),
    ],
)
def test_giving_a_moment_its_value_is_no_step(formula, facts):
    assert check(formula, given=facts).steps == ()


@pytest.mark.parametrize(
    ("formula", "facts"),
    [
        ("Var(2X) = 4v", []),
        ("Var(2X) = 12", []),
        ("Var(X + Y) = Var(Z)", []),
        ("E(X Y) = X E(Y)", []),
        ("Var(μ + σ Z) = σ^2", []),
        ("Var(X + b) = Var(X) + Var(b)", []),
        ("Cov(z, y) = β1 Cov(z, x)", [LINE]),
        ("E(X - E(X))^2 = Var(X)", []),
        ("Σ x_i = 5n", ["xbar = 5"]),
        ("Σ (x_i + y_i)^2 = Σ x_i^2 + Σ y_i^2", ["x^T y = 0"]),
        ("E(X Y) = E(X) E(Y)", ["ρ_{XY} = 0"]),
        ("E(X^2) = E(X)", ["P(X = 1) = p", "P(X = 0) = 1 - p"]),
        ("E[(θ̂ - θ)^2] = Var(θ̂)", []),
    ],
)
def test_a_claim_that_may_rest_on_something_unstated_is_left_open(formula, facts):
    assert [step.verdict for step in check(formula, given=facts).steps] == ["unchecked"]


@pytest.mark.parametrize(
    "sentence",
    [
        "x is purple",
        "2x is random",
        "X and Z are orthogonal",
        "X_1, ..., X_n and Y are iid",
        "x is not symmetric",
        "X ~ N(0, 4)",
        "y ~ x",
    ],
)
def test_a_sentence_that_is_not_understood_is_refused(sentence):
    with pytest.raises(NotationError):
        check("x = x", given=sentence)


def test_a_model_is_its_conditional_mean_only_if_its_error_has_none():
    (step,) = check("E(y | x = 2) = β0 + 2 β1", given="y = β0 + β1 x + ε").steps
    assert (step.verdict, step.assumptions) == ("exact", ("E(epsilon | x) = 0",))


WORDS = "x X_i A ε , and is are has the errors not random independent of with mean variance 0 σ^2 matrix iid ; ..."
WORDS += " ⊥ ~ = Var(X) ("


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9))
def test_any_sentence_gives_a_verdict_or_an_error_of_ours(words):
    try:
        report = check("Var(x + A X_i + ε) = Var(x + A X_i + ε) + 0", given=" ".join(words))
    except SymregError:
        return
    assert report.verdict in ("exact", "unchecked")
