"""Find the answer among a student's statements, mark it, and see that the rest agrees with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.notation import tree
from symreg.notation.conversion import Conversion
from symreg.teaching.grading.grades import CORRECT, SEVERAL, WRONG, Grade, named, review, unreadable, wrong
from symreg.teaching.grading.question import CHANGES, POINTS
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.statements import Statement
from symreg.teaching.grading.reading.unit_words import conversion
from symreg.teaching.grading.rounding import printed_places
from symreg.teaching.grading.sentences import consistency, doubtful_words, reviews
from symreg.teaching.grading.sentences.offers import Offer, Offers
from symreg.teaching.grading.student_working import runs_on, wrong_start, wrong_step
from symreg.teaching.grading.values import significant
from symreg.units import Unit

_ABOUT_UNIT = ("missing_unit", "wrong_unit")
_ABOUT_FORM = (*_ABOUT_UNIT, "too_few_digits")
_MOST_STATEMENTS = 40
_SLACK = Fraction(1, 200)  # of the right value, within which a wrong answer may have been misread


@dataclass(frozen=True)
class Marking(Offers):
    def _as_coefficients(self) -> Grade | None:
        """An equation may be given as the values of all its coefficients."""
        key = self.question.key
        given = {meaning.coefficient: each for each, meaning in self.meanings.items()}
        if key.kind != "formula" or key.topic.quantity in CHANGES or not key.topic.mean or not self.question.terms:
            return None
        if len(given) != len(self.meanings) or given.keys() != self.question.terms.keys():
            own = [each for each in self.meanings if each.last.value is not None and not tree.names(each.last.value)]
            is_list = len(own) == len(self.meanings) == len(self.question.terms) > 1
            return review("we cannot tell which coefficient is which") if is_list else None
        values = {name: tree.Group(each.last.value or tree.Name("?")) for name, each in given.items() if name}
        grade = self.marker.mark([tree.substitute(self.question.formula(key.topic.mean), values)], None, Conversion())
        doubts = [doubt for meaning in self.meanings.values() for doubt in doubtful_words.doubts(meaning)]
        return review(doubts[0]) if grade and doubts else grade

    def _with_no_offer(self) -> Grade:
        if not self.answer.statements:
            return unreadable("it gives no value.", needs_review=bool(self.answer.remarks))
        if self.question.key.kind == "limits" and len(self.answer.statements) == 1:
            only = self.answer.statements[0].last
            if only.value is None or printed_places(only.value) is None:
                return unreadable("we cannot find its two ends.")
            return wrong("An interval has two ends. Give both.")
        for statement, meaning in self.meanings.items():
            offer = self.of_value(statement) if self.question.key.kind != "limits" else Offer((), WRONG)
            grade = offer.grade
            if grade.mistake == "variables_swapped":
                return grade
            is_only_p = (
                meaning.head == "p_value" and "p_value" in self.question.values and consistency.is_right_aside(meaning)
            )
            if ((grade or self._could_be_right(offer)) and not meaning.is_plainly_aside) or is_only_p:
                return review("it may be about another quantity than the one that was asked for")
        if self.question.key.kind == "limits" and not any(each.is_plainly_aside for each in self.meanings.values()):
            return review("it may be about another quantity than the one that was asked for")
        return wrong("This is labelled as another quantity than the one that was asked for.")

    def _checked(self, final: Offer, offers: Sequence[Offer]) -> Grade:
        """The grade of the final value, in the light of all else that was written."""
        question, grade, meaning = self.question, final.grade, self.meanings[final.statements[0]]
        if (step := self._wrong_working(final)) is not None:
            return step
        if grade and meaning.wrong_extreme and question.key.topic.extreme:
            return wrong(f"The value is right, but it is a {question.key.topic.extreme}.")
        if not grade and not self._could_be_right(final):
            return grade
        if doubt := next(reviews.of_right_value(final, self), None):
            return review(doubt)
        if grade.mistake in _ABOUT_UNIT and meaning.hints_at_unit:
            return review("the number is right, but we cannot tell its unit")
        return self._beside_others(final, offers) if grade else grade

    def _beside_others(self, final: Offer, offers: Sequence[Offer]) -> Grade:
        """The grade of a right value, beside the statements that do not restate it."""
        restated = {
            each
            for offer in offers
            if offer.is_right_in_value
            for each in offer.statements
            if offer.grade or significant(each.last.value or tree.ZERO) > 1
        }
        others = [each for each in self.answer.statements if each not in final.statements and each not in restated]
        rivals = [each for offer in offers for each in offer.statements if each in others]
        if self.answer.has_alternatives and rivals:
            return SEVERAL
        for other in others:
            if not consistency.is_consistent(other, final.statements[0], self):
                is_second = other in rivals and self._is_second_answer(other, final)
                return SEVERAL if is_second else review(f"we cannot tell how {other.last.text} belongs to it")
        return final.grade

    def _is_second_answer(self, other: Statement, final: Offer) -> bool:
        """True of the 25 in '24.3 minutes, 25 minutes': a new number in the same unit, with a short label at most."""
        has_words = any(word.text.isalpha() for word in other.lead) and not self.meanings[other].head
        if has_words or len(other.lead) > 2 or other.trail or not other.last.value:
            return False
        is_like = self.question.key.kind == "number" and str(other.last.unit) == str(final.statements[-1].last.unit)
        return is_like and not self.question.mentions(other.last)

    def _could_be_right(self, final: Offer) -> bool:
        """Whether only a sign or a unit is amiss, which words could put right."""
        if final.grade.mistake in _ABOUT_UNIT:
            return True
        if self.question.quantity not in (*CHANGES, "residual") or final.grade.mistake == "too_few_digits":
            return False
        rights = [abs(value.exact) for value in self.question.key.values]
        own = [abs(value) for value in final.grade.values]
        return any(abs(value - right) <= right * _SLACK for value in own for right in rights)

    def _wrong_working(self, final: Offer) -> Grade | None:
        question, grade, step = self.question, final.grade, None
        for statement in self.answer.statements:
            is_final = statement in final.statements
            is_chain = is_final and len(statement.sides) > 1
            if is_chain and question.key.kind == "number" and not self.meanings[statement].bound:
                value = question.key.values[0]
                right = [value.exact, *value.carried, *self.marker.followed]
                if start := wrong_start(statement, question, final.scale, right):
                    if start[1] and grade:
                        return review(f"{start[0]} is not quite what the question gives")
                    step = step or start[0]
            step = step or wrong_step(statement, question, final.scale if is_final else Conversion())
        if step is None:
            return None
        if grade and any(map(runs_on, self.answer.statements)):
            return review(f"the value is right, but {step} is no equation")
        where = f"The first wrong step is {step}."
        if grade.correct or grade.mistake in _ABOUT_FORM:
            return wrong(f"The final {'answer' if grade else 'number'} is right, but the working is not. {where}")
        return replace(grade, feedback=wrong(f"{where} {grade.feedback}" if grade.mistake else where).feedback)

    def _of_unit(self) -> Grade:
        wanted = self.question.unit or Unit()
        own = [each for each in self.answer.statements if each.last.unit is not None and not each.last.is_step]
        if not own:
            said = {word.text for remark in self.answer.remarks for word in remark}
            if not said.isdisjoint(words.NO_UNIT):
                return CORRECT if conversion(wanted, Unit()) == Conversion() else named("wrong_unit")
            return unreadable("it gives no unit that we know.")
        scales = [self.question.scale(each.last.unit) or self.per_step(each.last) for each in own]
        final = Offer((own[-1],), CORRECT if Conversion() in scales else named("wrong_unit"))
        if doubt := next(reviews.of_right_value(final, self), None):
            return review(doubt)
        is_alone = all(scale == Conversion() for scale in scales)
        return final.grade if is_alone or not final.grade else review("it names more than one unit")

    def grade(self) -> Grade:
        if len(self.answer.statements) > _MOST_STATEMENTS:
            return unreadable("it is too long.")
        if self.question.key.kind == "unit":
            return self._of_unit()
        if (grade := self._as_coefficients()) is not None:
            return grade
        offers = self.offers()
        if not offers:
            return self._with_no_offer()

        def merit(offer: Offer) -> tuple[bool, ...]:
            own, grade = offer.statements[0], offer.grade
            is_mentioned = self.question.mentions(own.last)
            is_condition = own.is_condition and self.question.quantity not in POINTS
            is_subject = grade.correct and own.is_labelled and not is_mentioned  # as in '2 km from the centre is $900'
            is_input = (is_condition and not is_subject) or self.is_step(own)
            is_near = grade.mistake in _ABOUT_FORM or self._could_be_right(offer)
            return not is_input, grade.correct, grade.needs_review, is_near, not is_mentioned

        final = offers[0] if len(offers) == 1 else max(reversed(offers), key=merit)
        own = final.statements[0]
        is_input = self.is_step(own) or (own.is_condition and self.question.quantity not in POINTS)
        if not final.grade and is_input and any(meaning.is_aside for meaning in self.meanings.values()):
            return self._with_no_offer()
        if not final.grade and self._is_in_parts(offers):
            return review("its value is given in several parts")
        grade = self._checked(final, offers)
        is_wrong = not (grade or grade.needs_review or final.grade)
        if is_wrong and (gap := next(reviews.of_wrong_value(final, self), None)):
            grade = review(gap)
        return replace(grade, values=final.grade.values, is_possible=final.grade.is_possible)

    def _is_in_parts(self, offers: Sequence[Offer]) -> bool:
        """True of '24 minutes 19 seconds', and of 'y = 24.32, so about 24 minutes'."""
        if {"missing_unit", "too_few_digits"} <= {offer.grade.mistake for offer in offers}:
            return True
        values = [offer.grade.values[0] for offer in offers if offer.grade.values and offer.statements[0].last.unit]
        right = self.question.key.values[0].exact if self.question.key.kind == "number" else None
        return right is not None and len(values) > 1 and abs(sum(values) - right) <= abs(right) * _SLACK
