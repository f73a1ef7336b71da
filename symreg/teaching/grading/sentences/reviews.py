"""Why a teacher must look at an answer, whether its value is right or wrong."""

from __future__ import annotations

from collections.abc import Iterator

from symreg.teaching.grading.question import RATIOS, Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Amount
from symreg.teaching.grading.reading.statements import Statement
from symreg.teaching.grading.reading.unit_words import conversion
from symreg.teaching.grading.sentences.doubtful_words import doubts
from symreg.teaching.grading.sentences.meaning import Meaning
from symreg.teaching.grading.sentences.offers import Offer, Offers
from symreg.teaching.grading.student_working import may_be_rounded


def of_right_value(final: Offer, offers: Offers) -> Iterator[str]:
    """Each reason why an answer that seems right may mean something else."""
    question, answer = offers.question, offers.answer
    meaning, last = offers.meanings[final.statements[0]], final.statements[-1].last
    for statement in final.statements:
        yield from doubts(offers.meanings[statement])
    if any(_is_denied(each) for each in answer.statements if each not in final.statements):
        yield "it denies a value"
    if answer.has_alternatives and len(final.statements) == len(answer.statements) == 2:
        yield "it joins its ends with 'or'"
    if meaning.wrong_extreme:
        yield f"it calls the value a {meaning.wrong_extreme}"
    if _has_two_signs(last, meaning):
        yield "its sign and its words may disagree"
    if not final.scale.offset and _adds_a_ratio(meaning, question):
        yield "a ratio multiplies, and these words may mean something else"
    if _mixes_up_points(last, question):
        yield "a percentage and percentage points are not the same"
    if last.margin is not None and question.key.kind != "limits":
        yield "it has a margin"


def _is_denied(statement: Statement) -> bool:
    """True of 'not 25', and false of 'do not reject at 5 %'."""
    own = {word.text for word in (*statement.lead, *statement.trail)}
    return not own.isdisjoint(words.DENIALS) and own.isdisjoint(words.CONCLUSIONS)


def _has_two_signs(amount: Amount, meaning: Meaning) -> bool:
    """True of 'negative -3', 'a rise of -3' and 'falls by -3'."""
    is_signed_in_words = meaning.is_negated or meaning.way > 0 or (meaning.way < 0 and "by" in meaning.lead)
    return amount.text.startswith("-") and is_signed_in_words


def _adds_a_ratio(meaning: Meaning, question: Question) -> bool:
    """True of 'the odds rise by 1.5' and '0.5 times lower', and false of 'rise by a factor of 1.5'."""
    if question.quantity not in RATIOS or question.key.kind != "number" or not meaning.way:
        return False
    is_right_way = (meaning.way > 0) == (question.key.values[0].exact > 1)
    is_times_lower = meaning.way < 0 and "times" in meaning.trail
    return not meaning.is_factor or not is_right_way or is_times_lower


def _mixes_up_points(amount: Amount, question: Question) -> bool:
    """True of '3 %' for 3 percentage points, and the reverse."""
    if not (amount.unit and question.key.unit and amount.unit.scale < 1):
        return False
    return bool(words.POINTS.search(str(amount.unit))) != bool(words.POINTS.search(question.key.unit))


def of_wrong_value(final: Offer, offers: Offers) -> Iterator[str]:
    """Each reason why an answer that seems wrong may have been misread."""
    question, statement = offers.question, final.statements[-1]
    if word := offers.meanings[statement].unread_unit:
        yield f"we cannot tell whether '{word}' belongs to its unit"
    if final.grade.mistake == "wrong_unit":
        yield from _of_wrong_unit(statement.last, question)
    for other in offers.answer.statements:
        if other not in final.statements:
            yield from _of_other_value(other, statement, offers)
    is_unexplained = final.grade.mistake in (None, "too_few_digits")
    if is_unexplained and question.key.kind == "number" and may_be_rounded(statement, question, final.scale):
        yield "it is close, and may come from values that were rounded in another way"


def _of_wrong_unit(amount: Amount, question: Question) -> Iterator[str]:
    """'y = 2 + 3x hours', where x is in hours, or '24.3 m' for minutes."""
    if not (unit := amount.unit):
        return
    if question.key.kind == "formula" and any(own and conversion(unit, own) for own in question.predictors.values()):
        yield f"we cannot tell which part of it is in {unit}"
    in_full = question.scanner.unit_words.written_out(unit)
    if in_full and question.scale(in_full) is not None:
        yield f"{unit} may stand for {in_full}"


def _of_other_value(other: Statement, final: Statement, offers: Offers) -> Iterator[str]:
    """'the residual is 24.3, so 25', where 24.3 is right."""
    question, meaning = offers.question, offers.meanings[other]
    if other.last.value is None and other.last.text:
        yield f"we cannot read {other.last.text}"
    if meaning.is_plainly_aside or other.last.is_step or question.mentions(other.last):
        return
    is_given = question.mentions(final.last)
    is_right = question.key.kind != "limits" and offers.of_value(other).grade.correct
    if is_right or (is_given and meaning.is_aside):
        yield f"we cannot tell whether {other.last.text} is meant as the answer"
    is_bare = len(other.sides) == 1 and not other.is_labelled and not other.is_condition
    if is_bare and not offers.answer.has_alternatives and not is_given:
        yield f"we cannot tell how {other.last.text} belongs to it"
