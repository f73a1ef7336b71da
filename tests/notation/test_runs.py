"""Counting along a run of terms, and the sum that an ellipsis stands for."""

import pytest

from symreg.notation import runs, tree
from symreg.notation.reading.statements import read_expression
from symreg.notation.runs import Count


@pytest.mark.parametrize(
    ("dots", "as_sum"),
    [
        (r"a_1 x + \dots + a_d x^d", r"\sum_{j=1}^d a_j x^j"),
        (r"a_n x^n + a_{n-1} x^{n-1} + \dots + a_1 x + a_0", r"\sum_{j=0}^n a_j x^j"),
        (r"b_1 x_1 + \dots + b_{p-1} x_{p-1}", r"\sum_{j=1}^{p-1} b_j x_j"),
        (r"b_1 + b_2 x + \dots + b_k x^{k-1}", r"\sum_{j=1}^k b_j x^{j-1}"),
        (r"b_{k+1} z_1 + \dots + b_{k+q} z_q", r"\sum_{j=1}^q b_{k+j} z_j"),
        (r"b_1 x_1 + \dots + b_m x_m + \dots + b_p x_p", r"\sum_{j=1}^p b_j x_j"),
        (r"b_1 y_{t-1} + \dots + b_p y_{t-p}", r"\sum_{j=1}^p b_j y_{t-j}"),
        (r"b_1 x^2 + b_2 x^4 + \dots + b_d x^{2d}", r"\sum_{j=1}^d b_j x^{2j}"),
    ],
)
def test_dots_are_the_sum_that_their_ends_determine(dots, as_sum):
    assert runs.with_sums(read_expression(dots)) == read_expression(as_sum)


@pytest.mark.parametrize(
    "dots",
    [
        r"b_1 x + b_3 x^3 + \dots + b_d x^d",
        r"b_0 + b_2 x^2 + \dots + b_d x^d",
        r"b_1 x + b_2 z + \dots + b_k w",
        r"b_1 x_1 + \dots + b_n x_p",
        r"b_1 x + b_2 x^2 + \dots",
    ],
)
def test_other_dots_stay(dots):
    assert tree.contains(runs.with_sums(read_expression(dots)), tree.Dots)


def test_a_name_has_a_position_in_its_run():
    assert runs.position("x_{t-j}", "j", "x_{t-2}") == Count(2)
    assert runs.position("x_{t-j}", "j", "x_2") is None
