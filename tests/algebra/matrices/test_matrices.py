"""Matrix identities are proved without commuting, and refuted by small exact matrices."""

import random

import pytest
import sympy

from symreg import check

HAT = "H = X (X^T X)^(-1) X^T"


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("(A B)^T = B^T A^T", "exact"),
        ("(A B)^T = A^T B^T", "wrong"),
        ("(A^T)^(-1) = (A^(-1))^T", "exact"),
        (r"(\mathbf{A} \mathbf{B})^{-1} = \mathbf{B}^{-1} \mathbf{A}^{-1}", "exact"),
        (r"(\mathbf{A} \mathbf{B})^{-1} = \mathbf{A}^{-1} \mathbf{B}^{-1}", "wrong"),
        ("(X^T X)^(-1) X^T X = I", "exact"),
        ("X (X^T X)^(-1) X^T = I", "wrong"),
        ("X^T X = X X^T", "wrong"),
        ("tr(A B C) = tr(C A B)", "exact"),
        ("tr(A B C) = tr(B A C)", "wrong"),
        ("x^T y = y^T x", "exact"),
        ("x y^T = y x^T", "wrong"),
        ("x^T x = x x^T", "wrong"),
        ("x^T y = Σ x_i y_i", "exact"),
        ("x^T y = Σ x_i^2", "wrong"),
        ("(y - X b)^T (y - X b) = y^T y - 2 b^T X^T y + b^T X^T X b", "exact"),
        ("(y - X b)^T (y - X b) = y^T y - b^T X^T y + b^T X^T X b", "wrong"),
    ],
)
def test_the_rules_of_matrix_algebra(formula, verdict):
    assert check(formula).verdict == verdict


@pytest.mark.parametrize("formula", ["H^T = H", "H H = H", "H X = X", "(I - H)(I - H) = I - H", "X^T (I - H) = 0"])
def test_the_hat_matrix_projects_on_the_columns(formula):
    assert check(formula, given=HAT).verdict == "exact"


@pytest.mark.parametrize("formula", ["H y = y", "H H = 2 H", "(I - H) X = X"])
def test_a_false_claim_about_the_hat_matrix_is_refuted(formula):
    assert check(formula, given=HAT).verdict == "wrong"


@pytest.mark.parametrize(
    ("right", "verdict"),
    [("A^2 + A B + B A + B^2", "exact"), ("A^2 + 2 A B + B^2", "unchecked"), ("A^2 + B^2", "wrong")],
)
def test_unclear_names_are_decided_only_if_both_readings_agree(right, verdict):
    assert check(f"(A + B)^2 = {right}").verdict == verdict


def test_a_condition_makes_a_number_and_bold_makes_a_matrix():
    assert check("(A + B)(A - B) = A^2 - B^2", given=["A > 0", "B > 0"]).verdict == "exact"
    assert check(r"(\mathbf{A} + \mathbf{B})(\mathbf{A} - \mathbf{B}) = \mathbf{A}^2 - \mathbf{B}^2").verdict == "wrong"


def test_shapes_that_never_conform_prove_nothing():
    assert check("x^T x + x - x = x^T x").verdict != "exact"


# A factor is a letter, whether it is transposed, and whether it is inverted.
def written(word):
    def factor(letter, transposed, inverted):
        text = rf"\mathbf{{{letter}}}" + "^T" * transposed
        return f"({text})^{{-1}}" if inverted else text

    return " ".join(factor(*each) for each in word)


def value(word, point):
    turned = [(point[letter].T if transposed else point[letter], inverted) for letter, transposed, inverted in word]
    factors = [matrix.inv() if inverted else matrix for matrix, inverted in turned]
    return sympy.prod(factors[1:], start=factors[0])


def rewriting(generator):
    """The transpose, inverse or trace of a product, with the right side changed half of the time."""
    word = [(generator.choice("ABC"), generator.random() < 0.4, generator.random() < 0.2) for _ in range(3)]
    outer, operation, other = generator.choice(
        [
            ("({})^T", sympy.Matrix.transpose, [(a, not t, i) for a, t, i in reversed(word)]),
            ("({})^{{-1}}", sympy.Matrix.inv, [(a, t, not i) for a, t, i in reversed(word)]),
            ("tr({})", sympy.Matrix.trace, [*word[1:], word[0]]),
        ]
    )
    if generator.random() < 0.5:
        (a, t, i), *rest = other
        other = generator.choice([other[::-1], [(a, not t, i), *rest], [(a, t, not i), *rest]])
    is_trace = outer.startswith("tr")

    def holds(point):
        right = value(other, point)
        return operation(value(word, point)) == (right.trace() if is_trace else right)

    return f"{outer.format(written(word))} = {(outer if is_trace else '{}').format(written(other))}", holds


@pytest.mark.parametrize("seed", range(60))
def test_the_verdict_agrees_with_random_matrices_and_a_counterexample_is_one(seed):
    generator = random.Random(seed)
    text, holds = rewriting(generator)
    dominant = {a: sympy.Matrix(3, 3, generator.choices(range(-9, 10), k=9)) + 30 * sympy.eye(3) for a in "ABC"}
    (step,) = check(text).steps
    assert step.verdict == ("exact" if holds(dominant) else "wrong"), text
    if step.verdict == "wrong":
        assert not holds({name[0]: sympy.Matrix(rows) for name, rows in step.counterexample.items()}), text


WEIGHTED = "(y - X b)^T W (y - X b) = y^T W y - 2 b^T X^T W y + b^T X^T W X b"


@pytest.mark.parametrize("given", ["W = diag(w_i)", "W = diag(0, 1, 1)", "Var(ε) = σ^2 W", "Var(ε) = σ^2 W^(-1)"])
def test_a_diagonal_matrix_and_a_variance_are_symmetric(given):
    assert check(WEIGHTED, given=given)
    assert not check(WEIGHTED)
    assert not check("X^T W X = W X^T X", given=given)


def test_the_trace_of_a_projection_is_a_count_of_its_own():
    given = ["H = X (X^T X)^(-1) X^T", "p = tr(H)"]
    assert check("E(ε^T (I_n - H) ε) = σ^2 (n - p)", given=given)
    assert not check("E(ε^T (I_n - H) ε) = σ^2 (n - p - 1)", given=given)
    assert not check("tr(H) = tr(I_n)", given=given)


def test_a_diagonal_matrix_keeps_its_place_in_an_expectation():
    assert check("E(X^T diag(w_i) y) = X^T diag(w_i) E(y)")
    assert not check("E(X^T diag(w_i) y) = diag(w_i) X^T E(y)")


def test_the_inverse_of_a_sum_cancels_a_product_that_equals_it():
    given = "M = I - Z (Z^T Z)^(-1) Z^T"
    assert check("(X^T M X)^(-1) X^T M M X b = b", given=given)
    assert check("b^T X^T M X (X^T M X)^(-1) = b^T", given=given)
    assert not check("(X^T M X)^(-1) X^T X b = b", given=given)


def test_the_bias_of_ridge_follows_from_its_inverse():
    inverse = "(X^T X + lambda I)^(-1)"
    assert check(f"{inverse} X^T X beta = beta - lambda {inverse} beta")
    assert not check(f"{inverse} X^T X beta = beta + lambda {inverse} beta")
