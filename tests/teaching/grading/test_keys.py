"""Keys: what they allow, and that they can be stored. R's figures for this fit are in test_sentences.py."""

import json
import random
import subprocess
import sys
from fractions import Fraction

import pytest

from symreg import DataError, Grade, Model, ModelError, fit, grade, work_out
from symreg.teaching.grading.key import Key
from symreg.teaching.grading.keying import key_of

SCORES = {"x": [2, 3, 5, 6, 8, 12, 9, 4], "y": [55, 58, 71, 69, 78, 91, 85, 60]}
LINE = fit("y ~ x", SCORES, units={"y": "points", "x": "hours"})
SLOPE = LINE.coefficient("x")
CURVE = Model("y = 40 + 10x - 0.4x^2", units={"y": "bushels", "x": "kilograms"})
RESULTS = {
    "line": LINE,
    "prediction": LINE.predict(x=7),
    "residual": LINE.residual(x=7, y=70),
    "slope": SLOPE,
    "limits": SLOPE.confidence_limits(),
    "test": SLOPE.test(),
    "p": SLOPE.p_value,
    "unit": SLOPE.unit,
    "turning point": CURVE.turning_point("x"),
    "odds ratio": Model("logit(p) = -4 + 0.75 x").odds_ratio("x"),
    "restriction": Model("y = b0").is_nested_in(Model("y = b0 + b1 x + b2 z")),
}


def stored(key):
    return Key.from_json(json.loads(json.dumps(key.to_json())))


@pytest.mark.parametrize("name", RESULTS)
def test_a_stored_key_is_the_same_and_accepts_its_own_answer(name):
    key = key_of(RESULTS[name])
    assert stored(key) == key
    assert grade(key.answer, stored(key))


@pytest.mark.parametrize("damage", [{"format": 99}, {"kind": "essay"}, {"values": [{"exact": "x"}]}, {"topic": 3}])
def test_a_damaged_key_is_refused(damage):
    with pytest.raises(DataError):
        Key.from_json(key_of(SLOPE).to_json() | damage)


@pytest.mark.parametrize("x", range(2, 13))
def test_a_prediction_from_the_rounded_line_is_right(x):
    assert grade(f"{47.5 + 3.82 * x:.2f} points", LINE.predict(x=x))
    assert not grade(f"{47 + 4 * x + 1.5:.2f} points", LINE.predict(x=x))


def test_values_on_the_way_may_be_rounded_to_the_required_digits_only():
    assert grade("12.36", SLOPE.t_value)  # 3.82/0.309
    assert not grade("12.36", SLOPE.t_value, digits=4)
    assert not grade("12.26", SLOPE.t_value)  # 3.8/0.31
    assert grade("(3.063, 4.577)", SLOPE.confidence_limits())  # 3.82 ∓ 2.45 × 0.309
    assert grade("70 - 74.2 = -4.2 points", LINE.residual(x=7, y=70))


def test_a_number_that_the_question_gives_is_not_rounded():
    assert not grade("11.4", work_out("mse", sse=100.49, df=9), digits=4)
    assert not grade("11.11", work_out("mse", sse=100.49, df=9))  # 100/9


def test_the_range_holds_every_number_that_is_accepted():
    key = key_of(LINE.predict(x=7), require_unit=False)
    low, high = key.range()
    accepted = [own for own in (Fraction(n, 100) for n in range(7400, 7450)) if grade(f"{float(own):.2f}", key)]
    assert Fraction("74.24") in accepted
    assert low <= min(accepted) and max(accepted) <= high
    assert Fraction("74.15") <= low and high <= Fraction("74.3")


def test_a_tolerance_is_a_share_of_the_value():
    value = CURVE.predict(x=5)  # 80
    found = [grade(f"{own} bushels", value, tolerance=0.01).correct for own in (79.1, 79.2, 80.8, 80.9)]
    assert found == [False, True, True, False]
    assert grade("y = 47.3 + 3.8x", LINE, tolerance=0.01)


@pytest.mark.parametrize("tolerance", [-0.1, 1, "some"])
def test_a_tolerance_must_be_a_share(tolerance):
    with pytest.raises(ModelError, match="tolerance"):
        grade("1", SLOPE, tolerance=tolerance)


def test_a_unit_may_be_optional_but_never_wrong():
    assert grade("3.82", SLOPE, require_unit=False)
    assert grade("3.82 hours", SLOPE, require_unit=False).mistake == "wrong_unit"


def test_a_prediction_may_follow_from_the_students_own_line():
    key, earlier = stored(key_of(LINE.predict(x=7), follows={"1": LINE})), {"1": grade("y = 45 + 4.1x", LINE)}
    assert grade("45 + 4.1*7 = 73.7 points", key, earlier=earlier)
    assert grade("74.2 points", key, earlier=earlier)
    assert not grade("73.7 points", key)
    assert not grade("73.7 points", key_of(LINE.predict(x=7)), earlier=earlier)


def test_limits_may_follow_from_the_students_own_standard_error():
    key = stored(key_of(SLOPE.confidence_limits(), follows={"1": SLOPE, "2": SLOPE.standard_error}))
    earlier = {"2": grade("0.5 points per hour", SLOPE.standard_error)}
    assert grade("2.59 to 5.04", key, earlier=earlier)  # 3.81775 ∓ 2.44691 × 0.5
    assert not grade("2.59 to 5.14", key, earlier=earlier)


def test_a_p_value_may_follow_from_the_students_own_t():
    t = work_out("t", estimate=-1.2, standard_error=0.5)
    p = work_out("p_value", estimate=-1.2, standard_error=0.5, df=18, alternative="less")
    key, earlier = stored(key_of(p, follows={"1": t})), {"1": grade("1.5", t)}
    assert grade("0.925", key, earlier=earlier)  # R: pt(1.5, 18) = 0.92452
    assert not grade("0.0755", key, earlier=earlier)
    assert not grade("0.925", key)


def test_nothing_follows_from_an_impossible_value():
    key = key_of(SLOPE.t_value, follows={"1": SLOPE.standard_error})
    assert grade("-7.64", key, earlier={"1": grade("-0.5 points per hour", SLOPE.standard_error)}).needs_review


def test_nothing_follows_from_a_zero_that_leaves_no_work():
    limits = key_of(SLOPE.confidence_limits(), follows={"1": SLOPE.standard_error})
    assert grade("3.82 to 3.82", limits, earlier={"1": grade("0 points per hour", SLOPE.standard_error)}).needs_review
    prediction = key_of(LINE.predict(x=7), follows={"1": LINE})
    assert grade("0 points", prediction, earlier={"1": grade("y = 0 + 0x", LINE)}).needs_review


# The fit at x = 4 is 1004.05, and its confidence limits are 1003.82 to 1004.29 (statsmodels).
HIGH = fit("y ~ x", {"x": [1, 2, 3, 4, 5, 6], "y": [1001.2, 1002.1, 1002.9, 1004.3, 1004.8, 1006.1]})


@pytest.mark.parametrize("tolerance", [0, 0.01])
@pytest.mark.parametrize("answer", ["1000 to 1000", "1004 to 1004", "999 to 1000", "1000 ± 0.236", "1003 to 1005"])
def test_rounding_may_not_lose_an_interval(answer, tolerance):
    found = grade(answer, HIGH.predict(x=4).confidence_limits(), tolerance=tolerance)
    assert not found.correct and not found.needs_review


def test_narrow_limits_ask_for_more_digits():
    key = key_of(HIGH.predict(x=4).confidence_limits())
    assert key.digits_to_ask == 6
    assert grade("1003.82 to 1004.29", key)
    assert grade("1004 to 1004", key).mistake == "too_few_digits"
    assert Fraction("1003.79") < key.range(0)[0] < key.range(1)[1] < Fraction("1004.32")


def test_rounded_values_excuse_no_more_than_five_percent():
    key = key_of(HIGH.residual(x=4, y=1007))  # 2.946
    low, high = key.range()
    assert Fraction("2.79") <= low and high <= Fraction("3.1")
    assert grade("1007 - 1000 = 7", key).needs_review
    assert not grade("5", key).needs_review


def test_an_iterated_fit_allows_for_where_another_program_stops():
    rows = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [0, 0, 1, 0, 1, 0, 1, 1]}
    slope = fit("y ~ x", rows, family="binomial").coefficient("x")
    assert grade(f"{float(slope) * 1.0001:.7f}", slope)
    assert not grade(f"{float(slope) * 1.01:.7f}", slope)
    assert not grade(f"{float(SLOPE) * 1.0001:.7f} points per hour", SLOPE)


def test_a_conclusion_beside_a_bare_t_must_hold_for_either_number_of_tails():
    test = SLOPE.test(against=3.15, alternative="greater")  # t = 2.16, and pt(-2.16, 6) = 0.037
    assert grade("t = 2.16, do not reject H0", test.statistic).needs_review
    assert grade("t = 2.16, so reject H0", test)


def test_marking_a_number_against_a_key_loads_neither_sympy_nor_pint():
    program = (
        "import json, sys; from symreg import grade; from symreg.teaching.grading.key import Key;"
        "key = Key.from_json(json.load(sys.stdin));"
        "print([grade(a, key).correct for a in ('3.82 pts/hr', '3.82', '3.82 points per minute', '4 points per hour')],"
        " {'sympy', 'pint'} & set(sys.modules))"
    )
    text = json.dumps(key_of(SLOPE).to_json())
    run = subprocess.run([sys.executable, "-c", program], input=text, capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "[True, False, False, False] set()"


def test_a_page_of_empty_paragraphs_does_not_hide_the_answer():
    assert grade("<p></p>" * 700 + "3.82 points per hour", SLOPE)


PIECES = r"""0 1 3.82 4,57 1,000 1e400 9^9^9 95% 12.5 x y b1 t p R² + - * / ^ ± = = < > ( ) [ ] { } , ; : . $ % ° & _ '
    per each an of in to and or not is by than more less negative points hours kg k thousand times t(6) e^ ln( zero
    slope CI lower upper maximum reject \frac \text{ \\ <p> </p> <sup> <![ <!-- &#0; &lt; ٣ ½ ²"""


@pytest.mark.parametrize("name", RESULTS)
def test_any_words_get_a_grade(name):
    key, generator, pieces = key_of(RESULTS[name]), random.Random(1), [*PIECES.split(), "\n", "\0", "\ud800"]
    for _ in range(150):
        words = generator.choice([key.answer.split(), []])
        for _ in range(generator.randint(1, 6)):
            words.insert(generator.randint(0, len(words)), generator.choice(pieces))
        text = generator.choice([" ", " ", ""]).join(words)
        found = grade(text, key)
        assert isinstance(found, Grade), text
        assert found.feedback.isprintable() and ".md" not in found.feedback, text
        assert not (found.correct and (found.mistake or found.needs_review)), text
