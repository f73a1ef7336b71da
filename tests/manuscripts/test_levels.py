"""A false step is an error only if all that it rests on is in plain sight."""

import json

import pytest

from symreg import check
from symreg.cli import main

FAR = "\n\n" + "word " * 120 + "\n\n"
LEVELS = {
    "a value just after its function": ("Let $g(x) = 4 + 3x$, so that $g(5) = 21$.", "error"),
    "a value far from its function": (f"Let $g(x) = 4 + 3x$.{FAR}Then $g(5) = 21$.", None),
    "a value in the next sentence": ("Let $g(x) = 4 + 3x$. Then $g(5) = 21$.", "error"),
    "a value in the next display": ("$$g(x) = 4 + 3x$$\n\nWe put in five.\n\n$$g(5) = 21$$", "error"),
    "a value after another display": ("$$g(x) = 4 + 3x$$\n$$u = v + w$$\n$$g(5) = 21$$", None),
    "a value in a new case": ("Let $g(x) = 4 + 3x$. Suppose that a curve has $g(5) = 21$.", None),
    "a name used again in a list": ("$$Q = 0.25(n + 1)$$\n\n- A: $Q = 4 + 0.25(5 - 4) = 4.25$", None),
    "a value for one case": (r"At first $\hat S(t) = 1$. Later, $\hat S(9) = \hat S(7) = 0.807$.", None),
    "a far slope in the function's own symbols": (
        rf"Let $L(a, b) = \sum_i (y_i - a - b x_i)^2$.{FAR}"
        r"So $\frac{\partial L(a, b)}{\partial b} = 2 \sum_i x_i (y_i - a - b x_i)$.",
        "warning",
    ),
    "a product under a slash": (r"So $2 \times 60 / 3 \times 4 = 10$.", "warning"),
    "a product after a fraction": (r"So $\frac{2 \times 60}{3} \times 4 = 10$.", "error"),
    "an order of magnitude": (r"So $2^{12} \approx 10^3$.", None),
    "another order of magnitude": (r"So $2^{12} \approx 10^5$.", "error"),
    "a decision rule": (r"Reject if $T = 6.83 \geq 14.067$.", None),
    "a decision": (r"We reject, as $T = 6.83 \geq 14.067$.", "error"),
    "a value far from a comment": (f"<!-- symreg: given g(x) = 4 + 3x -->{FAR}Then $g(5) = 21$.", "error"),
    "a function with two meanings": ("Let $g(x) = 3x$. Now let $g(x) = 4 + 3x$. Then $g(5) = 21$.", "warning"),
    "a far line with the model's coefficients": (
        rf"The fit is $\hat y = 30 + 5x - 0.25x^2$.{FAR}So $\hat y = 30 + 5(6) - 0.25(6) = 58.5$.",
        "error",
    ),
    "a slope just after its function": ("Let $g(x) = 3x^2 + x$. Then $g'(x) = 3x + 1$.", "error"),
    "a far slope with one slip": (f"Let $g(x) = 3x^2 + x$.{FAR}Then $g'(x) = 6x - 1$.", None),
    "a far slope that is quite another": (f"Let $g(x) = 3x^2 + x$.{FAR}Then $g'(x) = x^3 - 7/x$.", None),
    "a bracket among plain variables": ("So $(a + b)^2 = a^2 + b^2$.", "error"),
    "a short step in matrices": ("So $(AB)^T = A^T B^T$.", "warning"),
    "a short step in sums": (r"So $\sum (x_i - \bar x) y_i = \sum x_i y_i$.", "warning"),
    "a slip in a long step": (r"So $\sum (x_i - a)^2 = \sum x_i^2 + 2 a \sum x_i + n a^2$.", "error"),
    "a slip in a variance": ("So $Var(X) = E(X^2) + E(X)^2$.", "error"),
    "two bare numbers": ("It takes $t = 16.8 = 136.8$ minutes.", "warning"),
    "a moved decimal point": (r"The share is $0.45 = 4.5\%$.", "error"),
}


@pytest.mark.parametrize("kind", LEVELS)
def test_the_level_follows_the_evidence(findings, kind):
    text, level = LEVELS[kind]
    assert [own for _, own in findings(text)] == ([level] if level else [])


def test_a_warning_is_still_a_wrong_step_but_does_not_fail_the_run(write, capsys):
    assert main(["check", str(write("So $(AB)^T = A^T B^T$.")), "--format", "json"]) == 0
    assert [step["verdict"] for step in json.loads(capsys.readouterr().out)["steps"]] == ["wrong"]


def test_a_formula_on_its_own_is_not_softened():
    (step,) = check("(AB)^T = A^T B^T").steps
    assert (step.verdict, step.finding.is_suspicion) == ("wrong", False)
