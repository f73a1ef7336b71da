"""Whether a statement other than the answer is a step towards it, or a value that the question has."""

from __future__ import annotations

from fractions import Fraction

from symreg.notation import tree
from symreg.notation.conversion import Conversion
from symreg.teaching.grading.question import CHANGES, POINTS, RATIOS, SLOPES, Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Amount
from symreg.teaching.grading.reading.statements import Statement
from symreg.teaching.grading.rounding import value_of
from symreg.teaching.grading.sentences.meaning import Meaning
from symreg.teaching.grading.sentences.offers import Offers
from symreg.teaching.grading.student_working import follows
from symreg.units import Unit

_SLACK_OF_LIMITS = Fraction(1, 50)  # of their distance
_SLACK_OF_ASIDES = Fraction(1, 30)  # of their size
_ZERO_P = Fraction(1, 1000)  # a smaller p may be written as 0


def is_consistent(statement: Statement, final: Statement, offers: Offers) -> bool:
    """What kind of statement it is decides which test it must pass."""
    question, meaning, last = offers.question, offers.meanings[statement], statement.last
    if last.value is None:
        return False
    if _is_step(statement, offers):
        return _is_right_step(statement, final, offers)
    if offers.is_equation(statement) or (isinstance(last.value, tree.Name) and not statement.is_labelled):
        return True
    if meaning.is_aside or meaning.bound or (question.key.kind == "limits" and statement.is_labelled):
        return is_right_aside(meaning)
    is_earlier = offers.answer.statements.index(statement) < offers.answer.statements.index(final)
    if last.margin is not None:
        return is_earlier and question.key.kind == "limits" and _is_near_limits(last, question)
    return (is_earlier and _is_working(meaning, offers.meanings[final])) or _is_mention(statement, question)


def _is_step(statement: Statement, offers: Offers) -> bool:
    """True of 'a rise of 2 hours' where a change is asked for, and false of 'at x = 1'."""
    if statement.last.is_step:
        return True
    is_point = statement.is_labelled or statement.before[-1:] in (["at"], ["from"], ["to"])
    return offers.question.quantity in (*CHANGES, *RATIOS) and not is_point and offers.is_step(statement)


def _is_right_step(statement: Statement, final: Statement, offers: Offers) -> bool:
    """True of 'each extra hour' beside a slope, and false of 'each hour less'."""
    question, last = offers.question, statement.last
    if question.quantity not in (*CHANGES, *RATIOS) and question.key.kind not in ("limits", "unit"):
        return False
    is_first = statement is offers.answer.statements[0]
    before = [] if last.is_step else statement.before if is_first else statement.before[-2:]
    if not words.DOWN.isdisjoint(before) or any(word.text in words.STEP_DOWN for word in statement.trail[:1]):
        return False
    if question.quantity in SLOPES and offers.per_step(final.last):
        return True
    return question.values.get("step", 1) in [size for _, size in question.inputs(last)]


def _is_near_limits(amount: Amount, question: Question) -> bool:
    """True of '3.82 ± 0.76' before the limits (3.06, 4.57)."""
    low, high = (each.exact for each in question.key.values)
    middle, half = question.number(amount), value_of(amount.margin or tree.ZERO)
    if middle is None or half is None:
        return True
    return max(abs(middle - half - low), abs(middle + half - high)) <= (high - low) * _SLACK_OF_LIMITS


def _is_working(meaning: Meaning, final: Meaning) -> bool:
    """True of '1.2 × 3 = 3.6', and false of a second formula, or a second result under the answer's own label."""
    question, statement = meaning.question, meaning.statement
    if tree.names(statement.last.value or tree.ZERO):
        return question.key.kind != "formula"
    is_same_label = meaning.head is not None and meaning.head == final.head
    return len(statement.sides) > 1 and (not is_same_label or question.quantity in POINTS)


def _is_mention(statement: Statement, question: Question) -> bool:
    """True of 'for 3 customers'. A value of the question that could pass for the answer needs such a preposition."""
    before = statement.before[-1:]
    is_placed = statement.is_condition or not words.PLACING.isdisjoint(before)
    is_placed &= before != ["from"] or question.quantity in CHANGES
    is_like_answer = (
        question.quantity not in POINTS and question.key.kind != "limits" and question.scale(statement.last.unit)
    )
    return question.mentions(statement.last) and (is_placed or not is_like_answer)


def _is_right_input(statement: Statement, question: Question) -> bool:
    """True of 'x = 3', if that is where the question starts or ends, or its step."""
    name, last = question.scanner.name(statement.before[-2]), statement.last
    if name not in question.values:
        return name is None or question.number(last) is None or question.mentions(last)
    scaled = question.values[name] * (question.predictors[name] or Unit()).scale if name else None
    right = (question.values[name], question.values.get("end"), question.values.get("step"), scaled)
    return any(value in right for own, value in question.inputs(last) if own == name)


def is_right_aside(meaning: Meaning) -> bool:
    """A value that is labelled as something else must be that, where we know it: 'df = 4', or 'p < 0.05'."""
    question, last = meaning.question, meaning.statement.last
    if meaning.head == "predictor":
        return _is_right_input(meaning.statement, question)
    name = meaning.coefficient if meaning.head in (*SLOPES, "intercept") else meaning.head
    value, own = question.values.get(name or ""), question.number(last)
    if meaning.bound and not meaning.is_aside:
        value = question.key.values[0].exact if question.key.values else None
    if value is None or own is None or last.value is None:
        return True
    if meaning.bound:
        return (value < own / (100 if last.unit else 1)) == (meaning.bound == "<")
    if not own and name == "p_value":
        return value < _ZERO_P
    if name == "df":
        return question.mentions(last)
    scales = [Conversion(), question.scale(last.unit), last.unit and Conversion(1 / last.unit.scale)]
    expected = [scale.of_number(value) for scale in scales if scale]
    is_close = any(abs(own - each) <= abs(each) * _SLACK_OF_ASIDES for each in expected)
    return is_close or any(follows(tree.number(each), last.value) for each in expected)
