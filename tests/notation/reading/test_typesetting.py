"""Braces and sizes that change only the look."""

import pytest

from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression, read_statements, whole


@pytest.mark.parametrize(
    ("typeset", "plain"),
    [
        (r"2 \big{(} a + b \big{)}", "2 (a + b)"),
        (r"E\Big{[} X \Big{]}", "E[X]"),
        (r"{\bm{B}}_0 + {{\bf X}}_{1}^2", r"\bm{B}_0 + X_1^2"),
        (r"\ensuremath{\widehat{\beta}}_0", r"\hat\beta_0"),
        (r"\frac{{x}_1}{{y}_2}", r"\frac{x_1}{y_2}"),
    ],
)
def test_a_typeset_formula_is_the_plain_one(typeset, plain):
    assert read_expression(typeset, Scope(latex=True)) == read_expression(plain, Scope(latex=True))


def test_a_side_ends_after_a_subscript_that_follows_its_power():
    (statement,) = read_statements(whole(r"\chi^2_{0.05,4} = 9.49"), Scope())
    assert statement.sides[0].span.text == r"\chi^2_{0.05,4}"
