"""Steps that a careless reading would confirm though they are false, or fault though they are true."""

import pytest

from symreg import check

VERDICTS = {
    "wrong": [
        "(x^p)^(1/p) = x",
        r"\sqrt[3]{x^3} = |x|",
        "(x^a)^b = x^(a b)",
        "|x^p| = x^p",
        "Σ (x_i^3)^(1/3) = Σ |x_i|",
        "∏_i (c x_i) = |c|^n ∏_i x_i",
        "0.4/0.1 = 8",
        "0.1 + 0.2 = 0.4",
        "1.1^{30} = 50",
        "0.3 × 0.4 = 0.15",
        "0.4/0.1 = 2.0 × 4.0",
        "0.4x/0.1 = 8x",
        "exp(0.1x + 0.2x) = exp(0.4x)",
        "0.051 < 0.05",
        "0.05 < 0.05",
        "0.4/0.1 > 7.5",
        "(1 + i)^2 = 1 + i^2",
        "y = a x = x",
        r"\binom{10000}{3} = 166616670001",
    ],
    "loose": [
        "1/0.0035 = 289",
        "1/(1 - 0.9949) = 1/(1 - 0.99)",
        "12.4x - 12.1x = 12x - 12x",
        "2.5 × 4 = 10.2",
        "1.5x × 1.3 = 1.99x",
        "2.5 × 4 > 10.1",
        "10.44 - 10.06 = 10.4 - 10.1 = 0.38",
    ],
    "unchecked": [
        "100 + 10% = 110",
        "80 - 25% = 60",
        "(1 + i)(1 - i) = 2",
        "|3 + 4i| = 5",
        "1/j + j = 0",
        "π (1 - π) = 0.16",
        r"\begin{bmatrix}4\\2\end{bmatrix} = 6",
        r"2 \begin{bmatrix}1\\1\end{bmatrix} - \begin{bmatrix}2\\2\end{bmatrix} = 0",
    ],
    "exact": [
        r"\sqrt[3]{x^3} = x",
        "(-8)^(1/3) = -2",
        "x^a x^b = x^(a + b)",
        "log(x^p) = p log(x)",
        "(-1)^(n + 1) = -(-1)^n",
        "100 + 10% = 100.1",
        r"\hat y = b_0 + b_1 x = 5 - 2x",
        r"\hat y = b_0 + b_1 x = -x - 5",
        r"\hat y = b_0 - b_1 x + b_2 x^2 = 5 + 2x - 0.3x^2",
        r"\frac{d}{d\pi} (2\pi - \pi^2) = 2 - 2\pi",
        r"\binom{10000}{3} = 166616670000",
        r"\sum_{i=1}^{1000} i = 500500",
    ],
}


@pytest.mark.parametrize(("formula", "verdict"), [(formula, own) for own in VERDICTS for formula in VERDICTS[own]])
def test_the_last_step_has_its_verdict_with_nothing_assumed(formula, verdict):
    step = check(formula).steps[-1]
    assert (step.verdict, step.assumptions) == (verdict, ())


def test_a_negative_coefficient_is_read_with_its_sign():
    assert "b_1 = -2" in check(r"\hat y = b_0 + b_1 x = 5 - 2x").steps[0].message
