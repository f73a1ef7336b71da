"""The five verdicts on arithmetic, and the report that gathers them."""

from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from symreg import Model, NotationError, check

CLAIMS = {
    "exact": [
        "8.9 - 0.28 × 28 = 1.06",
        "0.1 + 0.2 = 0.3",
        "3(2) = 6",
        r"\frac{1}{8} = 0.125",
        "1/4 = 25%",
        r"2.5 \times 10^{-3} = 0.0025",
        "log(exp(2)) = 2",
        "1.5 hours = 90 minutes",
        "18 °C = 64.4 °F",
        r"3\text{ points per hour} \times 2\text{ hours} = 6\text{ points}",
    ],
    "rounded": [
        "1 - 18.53/25.01 = 0.2591",
        "2/3 = 0.67",
        "-1/8 = -0.13",
        "7/2 ≈ 4",
        "sqrt(2) = 1.414",
        "log(10) = 2.303",
        r"\pi \approx 3.1416",
        "100 minutes = 1.67 hours",
        "0.2441 = 0.244 = 0.24",
    ],
    "loose": ["1/0.0035 = 289", "2/3 = 0.66", "7/2 = 4", "log(100) = 2", "log(2) = 0.301"],
    "wrong": [
        "3 × 0.0173 = 0.519",
        "2 + 2 = 5",
        "3 × 4 = 13",
        "2^10 = 1000 + 23",
        "2/3 = 0.69",
        "1 - 3 = 2",
        "1/0.0035 = 300.5",
        "1.5 hours = 150 minutes",
        "3 meters = 3 seconds",
    ],
    "unchecked": [r"\int f = 1", r"\lim_{n \to \infty} 1/n = 0"],
}


@pytest.mark.parametrize(("claim", "verdict"), [(claim, verdict) for verdict in CLAIMS for claim in CLAIMS[verdict]])
def test_verdict(claim, verdict):
    report = check(claim)
    assert report.verdict == verdict
    assert bool(report) == (verdict in ("exact", "rounded"))


@pytest.mark.parametrize("count", range(1, 6))
def test_a_report_takes_its_worst_verdict(count):
    order = ["exact", "rounded", "unchecked", "loose", "wrong"][:count]
    for verdicts in (order, order[::-1]):
        report = check("; ".join(CLAIMS[verdict][0] for verdict in verdicts))
        assert ([step.verdict for step in report.steps], report.verdict) == (verdicts, order[-1])


@pytest.mark.parametrize("text", ["2 + 2", r"\hat{y} = 3", "m(x) = 1 + 2x"])
def test_a_report_without_a_step_does_not_pass(text):
    report = check(text)
    assert (report.steps, report.verdict, bool(report)) == ((), "unchecked", False)


@pytest.mark.parametrize(
    ("claim", "words"),
    [("3 × 0.0173 = 0.519", "0.0519"), ("2/3 = 0.66", "0.67"), ("log(100) = 2", "base 10"), (r"\int f = 1", "int")],
)
def test_a_step_that_fails_says_why(claim, words):
    assert words in check(claim).steps[0].message


def test_each_step_is_placed_at_its_sign():
    report = check("\\begin{aligned}\n2(3) + 4 &= 6 + 4 \\\\\n&= 11\n\\end{aligned}")
    assert [(step.verdict, step.span.line, step.span.column) for step in report.steps] == [
        ("exact", 2, 11),
        ("wrong", 3, 2),
    ]
    assert (report.steps[1].left, report.steps[1].right, report.steps[1].expected) == ("6 + 4", "11", "10")


@pytest.mark.parametrize(("text", "culprit"), [("1 + * 2 = 3", "*"), ("(1 + 2 = 3", "("), ("1 + 2) = 3", ")")])
def test_malformed_text_is_an_error_and_not_a_verdict(text, culprit):
    with pytest.raises(NotationError) as caught:
        check(text)
    assert caught.value.span.text == culprit


@given(st.integers(-99, 99), st.integers(1, 99), st.integers(2, 5))
def test_rounding_agrees_with_the_decimal_module(numerator, denominator, places):
    value, unit = Decimal(numerator) / denominator, Decimal(10) ** -places
    assume(abs(value) >= Decimal("0.1"))
    shown = value.quantize(unit, ROUND_HALF_UP)
    assert check(f"{numerator}/{denominator} = {shown}").verdict == ("exact" if shown == value else "rounded")
    for neighbour in (shown + unit, shown - unit):
        is_tie = neighbour == value.quantize(unit, ROUND_HALF_DOWN)
        assert bool(check(f"{numerator}/{denominator} = {neighbour}")) == is_tie


def test_only_a_count_is_rounded_up():
    assert check("0.999^{1000} ≈ 1").verdict == "wrong"  # it is 0.368
    assert check("(1.96 × 12/2)^2 ≈ 139").verdict == "loose"  # 138.3


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("(x^3)^(1/3) = x", "exact"),  # a negative number has odd roots
        ("0^0 = 1", "exact"),
        ("2 < 3", "exact"),
        ("5 ± 2(1.5) = (2, 8)", "exact"),
        ("2x + 1 = 7", "wrong"),
        ("12345 = 12300", "rounded"),
        ("1234 = 1200", "loose"),
        ("1/3 + 1/7 = 0.333 + 0.143", "rounded"),
        ("x/3 + 1/7 = 0.333x + 0.143", "rounded"),
        ("exp(x) ≈ 1 + x", "unchecked"),
        ("P(Z < (70 - 65)/4) = P(Z < 1.25)", "exact"),
        ("12/4000 = 3 per 1000 person-years", "exact"),
        ("0.25 × 100 = 25%", "exact"),
        ("80 + 10% = 88", "unchecked"),  # it may be a mark-up
        (r"\begin{bmatrix}4\\2\end{bmatrix} = 6", "unchecked"),
        ("4 hours × 60 points = 240 hour-points", "exact"),
        ("2 hours + 3 meters = 5 hours", "wrong"),
        ("5 °C = 9 °F", "loose"),  # it holds only for a difference
        ("3 cats = 3 dogs", "unchecked"),
        (r"\log_{10}(100) = 2", "exact"),
        (r"\log_2(8) = 3", "exact"),
        ("ln(100) = 2", "wrong"),
        (r"\int_0^1 \int_0^x 8xy \, dy \, dx = 1", "exact"),
        (r"k \binom{n}{k} = n \binom{n-1}{k-1}", "exact"),
        (r"\sum_{i=1}^n x_i = x_1 + \sum_{k=2}^n x_k", "exact"),
        (r"\prod_i \exp(x_i) = \exp(\sum_i x_i)", "exact"),
        ("Var(aX + b) = a^2 Var(X)", "exact"),
        ("Var(A X) = A Var(X) A^T", "exact"),
    ],
)
def test_notation_has_its_usual_meaning(claim, verdict):
    assert check(claim).verdict == verdict


@pytest.mark.parametrize(
    "claim",
    [
        "(I - H)(I - H) = I - 2H + H",  # a projection
        "P(X < 3) = P(X < 2.5)",  # a count
        "g(t)/8 = 0.13 g(t)",
        "Σ (x_i - xbar)^2 = (n - 1) s^2",
        r"\sum_i x_{(i)} = \sum_i x_i",
        "Σ x_i = N xbar",
        "Σ w_i (x_i + c) = Σ w_i x_i + c",  # weights that sum to 1
        "H^T X = X",
        "X^T X = Σ x_i x_i^T",
        "X^T W X b = X^T W y",
        "E(X - μ)^2 = Var(X)",
        "Var X = E X^2 - μ^2",
    ],
)
def test_a_step_that_is_true_in_a_usual_context_is_not_faulted(claim):
    assert check(claim).verdict not in ("wrong", "loose")


def test_a_model_defines_its_conditional_mean():
    score = Model("y = 12 + 3x - 0.5x^2", units={"y": "points", "x": "hours"})
    assert check(r"E(y \mid x = 2) = 16 \text{ points}", given=score).verdict == "exact"


@pytest.mark.parametrize("step", ["10 + 2 t_{0.025,14} = 14.29", "2 z_{.025} = 3.92", r"1 + \chi^2_{0.05,3} = 8.81"])
def test_a_critical_value_is_no_variable_to_give_a_counterexample_for(step):
    assert check(step).verdict != "wrong"


def test_a_step_with_a_critical_value_is_judged_once_that_is_given_or_stands_on_both_sides():
    assert check("10 + 2 t_{0.025,14} = 14.29", given="t_{0.025,14} = 2.145").verdict == "exact"
    assert check("(m + z_{0.025} s) - (m - z_{0.025} s) = z_{0.025} s").verdict == "wrong"
