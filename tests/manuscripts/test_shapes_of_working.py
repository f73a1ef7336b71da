"""Numbers are put into the formula that stands before them, and into no other."""

import pytest


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [
        (r"v = E(Y^2) - E(Y)^2", "34 - (-2)^2", "34 + (-2)^2"),
        (r"P(A \cup B) = P(A) + P(B) - P(A \cap B)", "0.3 + 0.4 - 0.1", "0.3 + 0.4 + 0.1"),
        (r"q = P(A) + P(B)", "0.6 + 0.3", "0.6 - 0.3"),
        (r"u^2/40 + v^2/60", "4^2/40 + 5^2/60", r"\sqrt{4^2/40 + 5^2/60}"),
        (r"\sqrt{u/m + v/k}", r"\sqrt{4/40 + 5/60}", "4/40 + 5/60"),
    ],
)
def test_another_sign_or_root_is_a_warning(findings, formula, right, wrong):
    assert not findings(f"$${formula} = {right}$$")
    assert findings(f"$${formula} = {wrong}$$") == [("substitution", "warning")]


@pytest.mark.parametrize("step", [r"\sqrt{v/n} = 3/10", "a - b = 3 + 4", "u - v^2 = 3/5 - 9/16"])
def test_what_may_have_been_done_in_the_head_is_no_fault(findings, step):
    assert not findings(f"$$q = {step}$$")


def test_a_probability_keeps_the_value_that_was_found_for_it(findings):
    rows = r"\begin{align} P(A \cap B) &= 3/25 = 0.12 \\ q &= \frac{P(A \cap B)}{P(B)} = \frac{@}{0.4} \end{align}"
    assert not findings(rows.replace("@", "0.12"))
    assert findings(rows.replace("@", "0.21"))


def test_counts_may_stand_for_a_ratio_of_probabilities(findings):
    assert not findings(r"\begin{align} P(B) &= 116/200 \\ q &= \frac{P(A \cap B)}{P(B)} = \frac{45}{116} \end{align}")
