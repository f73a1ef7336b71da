"""Derivatives of objectives, gradients, integrals, factorials and the means of groups. Each has its textbook result."""

import random
from fractions import Fraction

import pytest

from symreg import check
from symreg.errors import LimitError
from symreg.notation import printing
from symreg.notation.reading.statements import read_expression

NORMAL = r"\log L(\mu, \sigma^2 \mid y) = -\frac{n}{2}\log \sigma^2 - \frac{1}{2\sigma^2}\sum (y_i - \mu)^2"
LINE = r"S(b_0, b_1) = \sum (y_i - b_0 - b_1 x_i)^2"
MATRIX = r"S(b) = (y - Xb)^T (y - Xb)"
# A formula, what belongs in its gap, a slip, and what is given.
STEPS = {
    "a mean": (r"\frac{\partial \log L}{\partial \mu} = \frac{@}{\sigma^2}\sum (y_i - \mu)", "1", "-2", NORMAL),
    "a variance": (
        r"\frac{\partial \log L(\mu, \sigma^2)}{\partial \sigma^2}"
        r" = -\frac{n}{2\sigma^2} + \frac{\sum (y_i - \mu)^2}{2\sigma^@}",
        "4",
        "2",
        NORMAL,
    ),
    "twice in a variance": (r"\frac{\partial^2}{\partial (\sigma^2)^2} \log \sigma^2 = -1/\sigma^@", "4", "2", None),
    "twice in a deviation": (r"\frac{\partial^2}{\partial \sigma^2} \sigma^4 = @\sigma^2", "12", "2", None),
    "a lost predictor": (r"\frac{\partial S}{\partial{b_1}} = -2\sum @(y_i - b_0 - b_1 x_i)", "x_i", "", LINE),
    "a gradient": (r"\nabla S(b) = -2X^T y + @X^T X b", "2", "", MATRIX),
    "a gradient as a row": (r"\frac{\partial S}{\partial b^T} = -2y^T X @ 2b^T X^T X", "+", "-", MATRIX),
    "a Hessian": (r"\frac{\partial^2 S}{\partial b \partial b^T} = @X^T X", "2", "4", MATRIX),
    "a quadratic form": (r"\frac{\partial}{\partial x} x^T A x = (A + @)x", "A^T", "A", None),
    "a transposed bracket": (r"\nabla_\beta (y - X\beta)^T (y - X\beta) = @2X^T (y - X\beta)", "-", "", None),
    "an integral": (r"\int_0^1 6x^2(1 - x) \, dx = 1/@", "2", "3", None),
    "a symbol as a limit": (r"\int_a^b \frac{x}{b - a} \mathrm{d}x = \frac{b @ a}{2}", "+", "-", None),
    "a double integral": (r"\int_0^1 \int_0^x @xy \, dydx = 1", "8", "16", None),
    "a variable of integration": ("F(t) = t + 1/@", "2", "3", r"F(x) = \int_0^1 (x + t) dt"),
    "limits on a bracket": (r"\int_1^2 2xdx = [@]_1^2", "x^2", "2x^2", None),
    "a factorial": (r"\frac{n!}{(n - 2)!} = n(n @ 1)", "-", "+", None),
    "Pascal's rule": (r"\binom{n}{k} + \binom{n}{k+1} = \binom{n+@}{k+1}", "1", "2", None),
    "the gamma function": (r"r = \frac{\Gamma(a + 2)}{\Gamma(a)} = a(a + @)", "1", "2", None),
    "a running mean": (r"\sum_{i=1}^n (X_i - \bar X_n)^2 = \sum_{i=1}^n X_i^2 @ n \bar X_n^2", "-", "+", None),
    "a group's mean": (
        r"\sum_{j=1}^n (y_{ij} - \bar y_{i\cdot})^2 = \sum_{j=1}^n y_{ij}^2 @ n \bar y_{i\cdot}^2",
        "-",
        "+",
        None,
    ),
    "the analysis of variance": (
        r"\sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - \bar y)^2"
        r" = \sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - \bar y_i)^2 @ \sum_{i=1}^k n_i (\bar y_i - \bar y)^2",
        "+",
        "-",
        None,
    ),
}


@pytest.mark.parametrize("kind", STEPS)
def test_a_true_step_is_confirmed_and_a_changed_one_caught(kind):
    formula, right, slip, given = STEPS[kind]
    assert [check(formula.replace("@", own), given=given).verdict for own in (right, slip)] == ["exact", "wrong"]


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        (r"\int_0^1 x f \, dx = 1", None),
        (r"\int_0^1 W \, \mathrm{d}W = 0", None),
        (r"\int_0^1 x^{3000} dx = 1", None),
        (r"\int_0^1 x^26x \, dx = 3/2", None),
        (r"\nabla y_t = y_t - y_{t-1}", None),
        (r"[(X'X)^{-1}]_{22}^{2} = 3", None),
        (r"\frac{\partial}{\partial A} x^T A x = x x^T", None),
        (r"\frac{\partial S}{\partial b} = 2b - 2\sum x_i y_i", r"S(b) = \sum (y_i - \hat y_i)^2 + b^2"),
    ],
)
def test_what_may_mean_something_else_is_unchecked(formula, given):
    assert check(formula, given=given).verdict == "unchecked"


def test_a_power_integrates_by_the_power_rule():
    generator = random.Random(1)
    for power in (0, 1, 2, 3, 8, 30):
        lower, upper = generator.randint(-9, 0), generator.randint(1, 9)
        value = Fraction(upper ** (power + 1) - lower ** (power + 1), power + 1)
        assert check(rf"\int_{{{lower}}}^{{{upper}}} x^{{{power}}} dx = {value}").verdict == "exact"


def test_a_huge_integral_is_refused():
    with pytest.raises(LimitError):
        check(r"\int_0^1 \int_0^1 \int_0^1 x^{30} y^{30} z^{30} dx dy dz = 1")


@pytest.mark.parametrize("show", [printing.text, printing.latex])
@pytest.mark.parametrize("text", [r"\int_a^2 x^2 y \, dx", r"\frac{\partial^2 l}{\partial \mu \partial \sigma^2}"])
def test_it_is_read_back_as_it_is_printed(show, text):
    assert read_expression(show(node := read_expression(text))) == node
