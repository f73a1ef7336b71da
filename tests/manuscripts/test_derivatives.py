"""Derivatives of what the text has defined, and the steps of calculus that are no claims."""

import pytest

SQUARES = r"Minimise $$SSE = \sum e_i^2 = \sum (y_i - \beta_0 - \beta_1 x_i)^2.$$"


@pytest.mark.parametrize(
    ("result", "found"),
    [
        (r"-2\sum x_i (y_i - \beta_0 - \beta_1 x_i)", ("exact", None)),
        (r"-2\sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0", ("exact", None)),
        (r"-2\sum x_i (y_i - \beta_0 + \beta_1 x_i)", ("wrong", "warning")),
        (r"-2\sum (y_i - \beta_0 - \beta_1 x_i)", ("wrong", "warning")),
        (r"\sum x_i (y_i - \beta_0 - \beta_1 x_i) = 0", ("unchecked", None)),
    ],
)
def test_a_sum_of_squares_is_differentiated_in_the_form_that_shows_the_coefficient(verdicts, findings, result, found):
    text = rf"{SQUARES} Then $$\frac{{\partial SSE}}{{\partial \beta_1}} = {result}.$$"
    assert (verdicts(text)[-1], next((level for _, level in findings(text)), None)) == found


@pytest.mark.parametrize(
    "text",
    [
        r"So $\frac{\partial}{\partial x} x^T A x = 2Ax$.",
        r"So $\frac{d}{dx} (x^2 + y^2) = 2x + 2 y y'$.",
        r"We solve $\frac{d}{dx} (x^2 - 4x) = x - 2 = 0$.",
        r"The median has $\int_0^m 2x \, dx = 0.5$.",
        r"Let $l(p) = y \log p + (n - y) \log(1 - p)$. Then $\frac{d l(\hat p)}{dp} = 0$.",
        r"Let $S(b) = \sum (y_i - b)^2$. Now $S(b) = \int g(b)$, so $\frac{dS(b)}{db} = \sum (y_i - b)$.",
    ],
)
def test_what_may_be_true_is_not_reported(findings, text):
    assert findings(text) == []


def test_a_sum_of_errors_has_lost_its_square(findings):
    assert findings(r"So $Q = \sum_{i=1}^n \varepsilon_i = \varepsilon^T \varepsilon$.") == [("identity", "warning")]


def test_an_upper_limit_of_two_digits_without_braces_is_not_read(verdicts):
    assert verdicts(r"So $\int_0^12x \, dx = 1$ and $\int_0^{12} x \, dx = 72$.")[-1:] == ["exact"]
    assert "wrong" not in verdicts(r"So $\int_0^12x \, dx = 1$.")
