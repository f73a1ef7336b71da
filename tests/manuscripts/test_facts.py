"""What the text states in maths is used by the steps after it, in any language."""

import pytest

STATED = {
    "an orthogonal matrix": ("Es gilt $Q^T Q = I$.", "$Q S Q^T Q = Q S$", "$Q S Q^T Q = 2 Q S$"),
    "a product of zero": ("若 $B'(A-B)=0$，则", "$A'A - B'B = (A-B)'(A-B)$", "$A'A + B'B = (A-B)'(A-B)$"),
    "weights": (
        r"Sea $\sum w_i = 1$.",
        r"$v = \sum w_i (x_i + c) = \sum w_i x_i + c$",
        r"$v = \sum w_i (x_i + c) = \sum w_i x_i - c$",
    ),
    "a complement": ("Soit $q = 1 - p$ et $M(t) = p/(1 - q e^t)$.", "$M'(0) = q/p$", "$M'(0) = p/q$"),
}
MODEL = "The fit is $\\hat y = 10.4 + 2.7x - 0.3x^2$.\n\n## Prediction\n\n"


@pytest.mark.parametrize("kind", STATED)
def test_a_stated_relation_confirms_what_follows_from_it_and_nothing_else(read, verdicts, kind):
    fact, follows, other = STATED[kind]
    (placed,) = read(f"{fact} {follows}").steps
    assert placed.step.verdict == "exact" and placed.step.assumptions
    assert "exact" not in verdicts(follows) + verdicts(f"{fact} {other}") + verdicts(f"{fact}\n\n# Next\n\n{follows}")


def test_a_relation_does_not_confirm_itself(verdicts):
    assert verdicts("We need $Q^T Q = I$. Again, $Q^T Q = I$.") == []


def test_a_second_case_is_no_contradiction(faults):
    assert faults(r"If it rises, $$\frac{d}{dy} F(y) = a$$ If it falls, $$\frac{d}{dy} F(y) = -a$$") == []


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        (r"\hat y = 10.4 + 2.7(4) - 0.3(4^2) = 16.4", "exact"),
        (r"\hat y = 10.4 + 2.7(4) - 0.3(4) = 20", "wrong"),
        (r"\hat y = 11.4 + 2.5(4) - 0.2(4) = 20.6", "exact"),
    ],
)
def test_a_model_of_an_earlier_section_holds_for_a_line_with_its_coefficients(verdicts, line, verdict):
    assert verdicts(f"{MODEL}$${line}$$") == [verdict]


@pytest.mark.parametrize(
    "text",
    [
        "Is $5^2 + 6^2 = 8^2$? No.",
        "Ist $5^2 + 6^2 = 8^2$?",
        "Prove or disprove these.\n\n1. $(a + b)^2 = a^2 + b^2$\n2. $(a - b)^2 = a^2 - b^2$\n",
        "The sum equals the product, so $uv = u + v$.",
        "The curve is $x^2 + y^2 = 2xy + 1$.",
        "At the crossing, $y = 2x + 1 = 3x - 4$.",
    ],
)
def test_what_is_posed_or_constrains_is_no_fault(faults, text):
    assert faults(text) == []


@pytest.mark.parametrize(
    ("text", "contradicting", "agreeing"),
    [
        (r"Here $x = 110$, $m = 100$ and $%s$. So $u = (x - m)/s = (110 - 100)/25$.", "s^2 = 25", "s^2 = 625"),
        (r"Here $%s$, $r = 0.8$. So $u = r \frac{a}{c} = 0.8 \cdot \frac{2}{10}$.", "c = 2, a = 10", "a = 2, c = 10"),
        (r"Let $u = (x - m)/s$. Here $%s$. So $u = (110 - 100)/25$.", "s = 5", "s = 25"),
    ],
)
def test_values_that_contradict_those_just_stated_are_not_confirmed(verdicts, text, contradicting, agreeing):
    assert verdicts(text % contradicting) == ["unchecked"]
    assert verdicts(text % agreeing) == ["exact"]
