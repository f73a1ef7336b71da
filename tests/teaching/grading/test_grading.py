"""Which answers are correct. The arithmetic behind each expected value stands beside it."""

import random
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest

from symreg import Grade, Model, fit, grade
from symreg.errors import ModelError
from symreg.units import Unit

WAIT = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
FITTED = WAIT.predict(x=3)  # 20 + 3.6 + 0.72 = 24.32 minutes
SLOPE = WAIT.derivative("x")  # 1.2 + 0.16x
NESTING = Model("y = b0 + b1 x").is_nested_in(Model("y = b0 + b1 x + b2 x^2 + b3 z"))


def exactly(value):
    return Model("y = b0 + b1 x").with_coefficients(b0=0, b1=1).predict(x=Fraction(value))


def outcome(answer, target, **options):
    found = grade(answer, target, **options)
    assert bool(found) is found.correct
    return "correct" if found.correct else found.mistake or "wrong"


@pytest.mark.parametrize(
    ("value", "answer", "expected"),
    [
        *[("24.32", each, "correct") for each in ("24.32", "24.3", "24.3200", "608/25", "2.43e1", "2.43 × 10^1")],
        *[("24.32", each, "wrong") for each in ("24.4", "24.30", "24.31", "25", "20", "-24.32", "0", "243")],
        ("24.32", "24", "too_few_digits"),
        *[("2/3", each, "correct") for each in ("2/3", "4/6", "0.667", ".667", "0.666667")],
        *[("2/3", each, "wrong") for each in ("0.666", "0.6666", "0.670", "0.66")],
        ("2/3", "0.67", "too_few_digits"),
        ("-2/3", "−0.667", "correct"),
        ("0.0012345", "0.00123", "correct"),
        ("0.0012345", "0.0012", "too_few_digits"),
        ("123456", "123000", "correct"),
        ("123456", "120000", "too_few_digits"),
        ("123456", "124000", "wrong"),
        ("9.996", "10.0", "correct"),
        ("1.245", "1.25", "correct"),  # a tie may go either way
        ("1.245", "1.24", "correct"),
        ("5", "5", "correct"),
        ("0", "0.0", "correct"),
        ("0", "0.001", "wrong"),
        ("0.0001", "0", "wrong"),
    ],
)
def test_rounding(value, answer, expected):
    assert outcome(answer, exactly(value)) == expected


def test_rounding_up_to_a_power_of_ten_gains_no_digit():
    assert not grade("10.0", exactly("9.96"))  # to three digits it is 9.96


def test_rounding_agrees_with_the_decimal_module():
    generator = random.Random(0)
    for _ in range(30):
        top, bottom, digits = (
            generator.randint(1, 10**6),
            generator.choice([7, 997, 10**8 + 7]),
            generator.randint(2, 6),
        )
        rounded = Context(prec=digits, rounding=ROUND_HALF_UP).divide(Decimal(top), Decimal(bottom))
        off = rounded + 2 * Decimal(10) ** (rounded.adjusted() - digits + 1)
        target = exactly(Fraction(top, bottom))
        assert grade(f"{rounded:f}", target, digits=digits), target
        assert not grade(f"{off:f}", target, digits=digits), target


@pytest.mark.parametrize(
    ("answer", "digits", "expected"),
    [("24", 2, "correct"), ("24.3", 4, "too_few_digits"), ("24.32", 4, "correct"), ("24.32", 30, "correct")],
)
def test_digits_sets_how_far_an_answer_may_be_rounded(answer, digits, expected):
    assert outcome(f"{answer} minutes", FITTED, digits=digits) == expected


def test_one_digit_is_enough_if_one_is_asked_for():
    assert grade("0.7", exactly("2/3"), digits=1)
    assert grade("20 minutes", FITTED, digits=1)


@pytest.mark.parametrize("digits", [0, -1, 31, 2.5, "3"])
def test_digits_must_be_a_small_whole_number(digits):
    with pytest.raises(ModelError, match="digits"):
        grade("24.32 minutes", FITTED, digits=digits)


@pytest.mark.parametrize("target", [[24.32], "24.32", None])
def test_the_target_must_be_a_result(target):
    with pytest.raises(ModelError, match="cannot grade"):
        grade("24.32", target)


@pytest.mark.parametrize("answer", [0.1, Fraction(1, 10), Decimal("0.1")])
def test_an_answer_may_be_a_python_number(answer):
    assert grade(answer, exactly("0.1"))


@pytest.mark.parametrize(
    "answer",
    [
        "24.32 minutes",
        "24.3min",
        "24.32 (minutes)",
        "  The answer is about 24.3 minutes.\r\n",
        "ŷ = 24.32 min",
        "y ≈ 24.3 min",
        "1459.2 seconds",  # 24.32 × 60
        "1460 s",
        "0.405 hours",  # 0.40533...
        r"24.32 \text{ minutes}",
        r"$24.32$ minutes",
        r"$\hat{y} \approx 24.3\,\mathrm{min}$",
        r"\(\frac{608}{25}\) minutes",
        r"\[ 2.43 \times 10^{1} \text{ min} \]",
        r"$\boxed{24.32}$ minutes",
    ],
)
def test_one_answer_in_many_spellings(answer):
    assert outcome(answer, FITTED) == "correct"


def test_a_temperature_converts_with_its_offset_and_a_change_without():
    model = Model("T = 10 + 5 t", units={"T": "degrees Celsius", "t": "hours"})
    assert grade("68 °F", model.predict(t=2))  # 20 °C
    assert not grade("36 °F", model.predict(t=2))
    assert grade("9 °F", model.difference("t"))  # 5 °C more
    assert not grade("41 °F", model.difference("t"))


@pytest.mark.parametrize("answer", ["1.68 minutes per ten customers", "0.168 minutes per customer", "10.08 s/customer"])
def test_a_rate_converts(answer):
    assert grade(answer, SLOPE.at(x=3))  # 1.2 + 0.48


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("dollars per hour", "correct"),
        ("dollars/hour", "correct"),
        (r"\frac{\text{dollars}}{\text{hour}}", "correct"),
        ("dollars", "wrong_unit"),
        ("dollars per minute", "wrong_unit"),
        ("hours per dollar", "wrong_unit"),
    ],
)
def test_the_unit_of_a_coefficient(answer, expected):
    coefficient = Model("y = b0 + b1 x", units={"y": "dollars", "x": "hours"}).coefficient("b1")
    assert outcome(answer, coefficient) == outcome(answer, Unit("dollars per hour")) == expected


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        *[(each, True) for each in ("1.2 + 0.16x", "0.16*X + 1.2", "0.08(15 + 2x)", "dy/dx = 1.2 + 2(0.08)x")],
        (r"$\frac{6}{5} + \frac{4x}{25}$", True),
        *[(each, False) for each in ("1.2 - 0.16x", "1.2 + 0.2x", "1.2 + 0.16x^2", "1.68", "1.2 + 0.16z")],
    ],
)
def test_a_formula(answer, correct):
    assert grade(answer, SLOPE).correct is correct


@pytest.mark.parametrize("answer", ["b1 + 2 b2 x", "B1 + 2*B2*x", r"\beta_1 + 2\beta_2 x", "β₁ + 2β₂x"])
def test_coefficients_may_be_spelled_in_any_usual_way(answer):
    assert grade(answer, Model("y = b0 + b1 x + b2 x^2").derivative("x"))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("y = 0.667 + 0.5x", "correct"), ("y = 0.67 + 0.5x", "too_few_digits"), ("y = 0.666 + 0.5x", "wrong")],
)
def test_a_formula_is_as_good_as_its_worst_coefficient(answer, expected):
    assert outcome(answer, Model("y = 2/3 + x/2")) == expected


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        *[(each, True) for each in ("b2 = 0, b3 = 0", "b2 = b3 = 0", "b3 = 0 and b2 = 0", "b2 + b3 = 0, b2 = b3")],
        *[(each, False) for each in ("b2 = 0", "b2 = b3", "b1 = b2 = b3 = 0", "b2 b3 = 0", "b2 = b3 = 1", "0 = 0")],
    ],
)
def test_restrictions_must_be_equivalent(answer, correct):
    assert grade(answer, NESTING).correct is correct


def test_each_restriction_may_have_its_own_dollars_as_in_a_key():
    assert grade("$b_2 = 0$ and $b_3 = 0$", NESTING)


@pytest.mark.parametrize(
    "chain",
    [
        "20 + 1.2(3) + 0.08(3)^2 = 20 + 3.6 + 0.72 = 24.32 minutes",
        "ŷ = 20 + 1.2x + 0.08x² = 20 + 3.6 + 0.72 ≈ 24.3 min",
        "ŷ = 20 + 3.6 + 0.72\n= 24.32 minutes\n= 1459.2 seconds",
        r"\begin{aligned} \hat{y} &= 20 + 3.6 + 0.72 \\ &= 24.32 \text{ minutes} \end{aligned}",
    ],
)
def test_a_right_chain(chain):
    assert outcome(chain, FITTED) == "correct"


@pytest.mark.parametrize(
    ("chain", "step"),
    [
        ("20 + 1.2(3) + 0.08(9) = 20 + 3.9 + 0.72 = 24.62 minutes", "20 + 1.2(3) + 0.08(9) = 20 + 3.9 + 0.72"),
        ("20 + 1.2(3) + 0.08(9) = 20 + 3.6 + 0.72 = 25.32 minutes", "20 + 3.6 + 0.72 = 25.32"),
        ("20 + 1.2(3) + 0.08(9) = 20 + 3.9 + 0.72 = 99 minutes", "20 + 1.2(3) + 0.08(9) = 20 + 3.9 + 0.72"),
        ("20 + 1.2(4) + 0.08(16) = 26.08 minutes", "20 + 1.2(4) + 0.08(16)"),
        ("20 + 3.6 + 0.72 = 20 + 5 = 24.32 minutes", "20 + 3.6 + 0.72 = 20 + 5"),  # though it ends right
    ],
)
def test_a_wrong_chain_is_told_its_first_wrong_step(chain, step):
    found = grade(chain, FITTED)
    assert not found
    assert f"first wrong step is {step}." in found.feedback


def test_a_chain_gets_both_its_step_and_its_mistake():
    found = grade("20 + 1.2(30) + 0.08(900) = 128 minutes", FITTED)
    assert found.mistake == "unscaled_input"
    assert "first wrong step is 20 + 1.2(30) + 0.08(900)." in found.feedback


@pytest.mark.parametrize("answer", [None, "", " \n", "24.32 +", "(24.32", r"\frac{1}", "?", "1+" * 3000 + "1"])
def test_an_unreadable_answer_gets_feedback(answer):
    for target in (FITTED, SLOPE, NESTING):
        found = grade(answer, target)
        assert (found.correct, found.mistake) == (False, None)
        assert "cannot be read" in found.feedback


@pytest.mark.parametrize("answer", ["1/0", "log(-1)", "9^9^9^9", "1e999999", "(x+1)^9999", "(" * 999 + "1", "nan"])
def test_an_answer_with_no_usable_value_is_wrong(answer):
    for target in (FITTED, SLOPE, NESTING, Unit("minutes")):
        assert not grade(answer, target)


PIECES = [
    *r"0 1 3 24.32 0.16 1e9 x y ŷ b2 b3 + - * / ^ ² = = ≈ ( ) [ ] { } , ; . % $ & | ! ' _ ± ° \\ \frac \sqrt".split(),  # noqa: SIM905
    *["log(", "max(", r"\sum", r"\text{", "minutes", "hours", "per", "and", "dy/dx", "\n", "\x1b", "\0", "\ud800"],
]


@pytest.mark.parametrize("target", [FITTED, SLOPE, NESTING, Unit("minutes")], ids=["value", "slope", "nested", "unit"])
def test_any_text_gets_a_grade(target):
    generator = random.Random(0)
    starts = ["20 + 1.2 ( 3 ) + 0.08 ( 3 ) ^ 2 = 24.32 minutes", "1.2 + 0.16 x", "b2 = 0 , b3 = 0", "1"]
    for _ in range(120):
        words = generator.choice(starts).split()
        for _ in range(generator.randint(1, 4)):
            at = generator.randint(0, len(words))
            words[at : at + generator.randint(0, 1)] = [generator.choice(PIECES)]
        text = generator.choice([" ", ""]).join(words)
        found = grade(text, target)
        assert isinstance(found, Grade), text
        assert found.feedback and found.feedback.isprintable(), text
        assert not (found.correct and found.mistake), text


@pytest.mark.parametrize(
    ("typed", "is_correct"),
    [
        ("23.84 min or 24.32 min", False),
        ("23.84 min, 24.32 min", False),
        ("y = 23.84 min; y = 24.32 min", False),
        ("24.32 min or 0.405 h", True),
        ("y = 24.32 min, x = 3", True),
        ("The wait is 24.32 minutes (x = 3)", True),
        ("24.32/60 = 0.405 h", True),
        ("24.32 min ≈ 24 min", True),
    ],
)
def test_one_answer_is_found_among_the_lines(typed, is_correct):
    wait = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
    assert grade(typed, wait.predict(x=3)).correct is is_correct  # 20 + 3.6 + 0.72


def test_a_label_says_what_a_line_gives():
    line = Model("y = b0 + b1 x").with_coefficients(b0=0.8, b1=1)
    assert grade("b1 = 1, b0 = 0.8", line.coefficient("x"))
    assert not grade("slope = 0.8, intercept = 1", line.coefficient("x"))
    assert grade("b0 = 0.8, b1 = 1", line)
    assert not grade("wage = 2.5", Model("log(wage) = 2 + 0.1x").predict(x=5))


def test_a_wrong_input_is_not_hidden_by_rounding():
    assert not grade("12000 + 2(0) = 12000", Model("y = 12000 + 2x").predict(x=10))


def test_a_proportion_may_be_restated_as_a_percentage():
    assert grade("(e^0.1 - 1)*100% = 10.5%", Model("log(y) = 1 + 0.1x").percent_change("x"))  # e^0.1 = 1.10517


def test_a_slope_may_take_either_value_at_its_knot():
    slope = Model("y = 2 + 3x + 4 max(0, x - 5)").derivative("x")
    assert grade("3 + 4 I(x >= 5)", slope)
    assert grade("3 + 4 I(x > 5)", slope)
    assert not grade("3 + 4 I(x >= 4)", slope)


def test_a_coefficient_may_round_to_a_whole_number():
    slope = Model("y = 1 + 0.9995 x^2").derivative("x")  # 1.999 x
    assert grade("2.00 x", slope) and grade("2 x", slope)
    assert not grade("2 x", slope, digits=4)


def test_a_label_that_may_have_been_misread_does_not_reject_the_right_number():
    test = fit("y ~ x", {"x": [1, 2, 3, 4, 5, 6], "y": [2, 1, 4, 3, 7, 5]}).coefficient("x").test()  # R: 2.593, 0.0605
    marks = grade("t = 2.59 with 4 df", test.statistic), grade("2P(T > 2.59) = 0.0605", test.p_value)
    assert [mark.correct or mark.needs_review for mark in marks] == [True, True]
