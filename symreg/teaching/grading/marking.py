"""Find the answer among a student's statements, mark it, and see that the rest agrees with it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.notation import tree
from symreg.notation.conversion import Conversion
from symreg.teaching.grading.grades import CORRECT, SEVERAL, WRONG, Grade, named, review, unreadable, wrong
from symreg.teaching.grading.offers import Offer, Offers
from symreg.teaching.grading.question import CHANGES, POINTS, RATIOS, SLOPES
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Amount
from symreg.teaching.grading.reading.statements import Statement
from symreg.teaching.grading.reading.unit_words import conversion
from symreg.teaching.grading.rounding import printed_places, value_of
from symreg.teaching.grading.student_working import follows, may_be_rounded, runs_on, wrong_start, wrong_step
from symreg.teaching.grading.values import significant
from symreg.units import Unit

_ABOUT_FORM = ("missing_unit", "wrong_unit", "too_few_digits")
_MOST_STATEMENTS = 40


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
        doubts = [word for meaning in self.meanings.values() for word in meaning.doubts()]
        return review(f"we cannot tell what '{doubts[0]}' means here") if grade and doubts else grade

    def _with_no_offer(self) -> Grade:
        if not self.answer.statements:
            return unreadable("it gives no value.", needs_review=bool(self.answer.remarks))
        if self.question.key.kind == "limits" and len(self.answer.statements) == 1:
            only = self.answer.statements[0].last
            if only.value is None or printed_places(only.value) is None:
                return unreadable("we cannot find its two ends.")
            return wrong("An interval has two ends. Give both.")
        for statement, meaning in self.meanings.items():
            offer = self._of_value(statement) if self.question.key.kind != "limits" else Offer((), WRONG)
            grade = offer.grade
            if grade.mistake == "variables_swapped":
                return grade
            is_only_p = (
                meaning.head == "p_value" and "p_value" in self.question.values and self._is_right_aside(statement)
            )
            if ((grade or self._could_be_right(offer)) and not meaning.is_plainly_aside) or is_only_p:
                return review("it may be about another quantity than the one that was asked for")
        if self.question.key.kind == "limits" and not any(each.is_plainly_aside for each in self.meanings.values()):
            return review("it may be about another quantity than the one that was asked for")
        return wrong("This is labelled as another quantity than the one that was asked for.")

    def _is_consistent(self, statement: Statement, final: Offer) -> bool:
        """Whether a statement other than the answer is a step towards it, or a value that the question has."""
        question, meaning, last = self.question, self.meanings[statement], statement.last
        asked = question.quantity
        if last.value is None:
            return False
        if last.is_step or (
            self._is_step(statement) and asked in (*CHANGES, *RATIOS) and not self._is_point(statement)
        ):
            is_first = statement is self.answer.statements[0]
            before = [] if last.is_step else statement.before if is_first else statement.before[-2:]
            after = [word.text for word in statement.trail[:1]]
            is_down = not (words.DOWN.isdisjoint(before) and words.STEP_DOWN.isdisjoint(after))
            sizes = [size for _, size in question.inputs(last)]
            is_size = (asked in SLOPES and self._per_step(final.statements[0].last)) or question.values.get(
                "step", 1
            ) in sizes
            return (
                not is_down
                and bool(is_size)
                and (asked in (*CHANGES, *RATIOS) or question.key.kind in ("limits", "unit"))
            )
        if self._is_equation(statement) or (isinstance(last.value, tree.Name) and not statement.is_labelled):
            return True
        if meaning.is_aside or meaning.bound or (question.key.kind == "limits" and statement.is_labelled):
            return self._is_right_aside(statement)
        is_earlier = self.answer.statements.index(statement) < self.answer.statements.index(final.statements[0])
        is_working = is_earlier and (len(statement.sides) > 1 or bool(tree.names(last.value)))
        if last.margin is not None:
            return is_earlier and question.key.kind == "limits" and self._is_near_limits(last)
        is_formula = question.key.kind == "formula" and bool(tree.names(last.value))
        is_same_label = meaning.head is not None and meaning.head == self.meanings[final.statements[0]].head
        if is_working and not is_formula and not (is_same_label and not tree.names(last.value) and asked not in POINTS):
            return True
        is_placed = statement.is_condition or not {"to", "on", "of", "in"}.isdisjoint(statement.before[-1:])
        is_placed &= "from" not in statement.before[-1:] or asked in CHANGES
        is_like_answer = asked not in POINTS and question.key.kind != "limits" and question.scale(last.unit)
        return question.mentions(last) and (is_placed or not is_like_answer)

    def _is_point(self, statement: Statement) -> bool:
        """True of 'at x = 1', which is no step."""
        return statement.is_labelled or statement.before[-1:] in (["at"], ["from"], ["to"])

    def _is_near_limits(self, amount: Amount) -> bool:
        low, high = (each.exact for each in self.question.key.values)
        middle, half = self.question.number(amount), value_of(amount.margin or tree.ZERO)
        if middle is None or half is None:
            return True
        return max(abs(middle - half - low), abs(middle + half - high)) <= (high - low) / 50

    def _is_right_aside(self, statement: Statement) -> bool:
        """A value that is labelled as something else must be that, where we know it."""
        question, meaning, last = self.question, self.meanings[statement], statement.last
        if meaning.head == "predictor":
            name = question.scanner.name(statement.before[-2])
            if name not in question.values:
                return name is None or question.number(last) is None or question.mentions(last)
            inputs = [value for own, value in question.inputs(last) if own == name]
            ends = (question.values[name], question.values.get("end"), question.values.get("step"))
            scaled = question.values[name] * (question.predictors[name] or Unit()).scale if name else None
            return any(value in (*ends, scaled) for value in inputs)
        name = meaning.coefficient if meaning.head in (*SLOPES, "intercept") else meaning.head
        value, own = question.values.get(name or ""), question.number(last)
        if meaning.bound and not meaning.is_aside:
            value = question.key.values[0].exact if question.key.values else None
        if value is None or own is None or last.value is None:
            return True
        if meaning.bound:
            return (value < own / (100 if last.unit else 1)) == (meaning.bound == "<")
        if not own and name == "p_value":
            return value < Fraction(1, 1000)
        if name == "df":
            return question.mentions(last)
        scales = [Conversion(), question.scale(last.unit), last.unit and Conversion(1 / last.unit.scale)]
        expected = [scale.of_number(value) for scale in scales if scale]
        return any(follows(tree.number(each), last.value) or abs(own - each) <= abs(each) / 30 for each in expected)

    def _doubts(self, final: Offer) -> Iterator[str]:
        question, meaning, last = self.question, self.meanings[final.statements[0]], final.statements[-1].last
        for statement in final.statements:
            yield from (f"we cannot tell what '{word}' means here" for word in self.meanings[statement].doubts())
        for statement in self.answer.statements:
            own = {word.text for word in (*statement.lead, *statement.trail)}
            if (
                statement not in final.statements
                and not own.isdisjoint({"not", "wrong", "instead"})
                and own.isdisjoint(words.CONCLUSIONS)
            ):
                yield "it denies a value"
        if self.answer.has_alternatives and len(final.statements) == len(self.answer.statements) == 2:
            yield "it joins its ends with 'or'"
        if meaning.wrong_extreme:
            yield f"it calls the value a {meaning.wrong_extreme}"
        if last.text.startswith("-") and (
            meaning.is_negated or meaning.way > 0 or (meaning.way and "by" in meaning.lead)
        ):
            yield "its sign and its words may disagree"
        if question.quantity in RATIOS and meaning.way and not final.scale.offset and question.key.kind == "number":
            is_above_one = question.key.values[0].exact > 1
            if (
                not meaning.is_factor
                or (meaning.way < 0 and is_above_one)
                or (meaning.way > 0) != is_above_one
                or ("times" in meaning.trail and meaning.way < 0)
            ):
                yield "a ratio multiplies, and these words may mean something else"
        if (
            last.unit
            and question.key.unit
            and last.unit.scale < 1
            and _has_points(str(last.unit)) != _has_points(question.key.unit)
        ):
            yield "a percentage and percentage points are not the same"
        if last.margin is not None and question.key.kind != "limits":
            yield "it has a margin"

    def _checked(self, final: Offer, offers: Sequence[Offer]) -> Grade:
        """The grade of the final value, in the light of all else that was written."""
        question, grade, meaning = self.question, final.grade, self.meanings[final.statements[0]]
        restated = {
            each
            for offer in offers
            if offer.is_right_in_value
            for each in offer.statements
            if offer.grade or significant(each.last.value or tree.ZERO) > 1
        }
        others = [each for each in self.answer.statements if each not in final.statements and each not in restated]
        if (step := self._wrong_working(final)) is not None:
            return step
        if grade and meaning.wrong_extreme and question.key.topic.extreme:
            return wrong(f"The value is right, but it is a {question.key.topic.extreme}.")
        if not grade and not self._could_be_right(final):
            return grade
        if doubt := next(self._doubts(final), None):
            return review(doubt)
        if grade.mistake in ("missing_unit", "wrong_unit") and meaning.hints_at_unit:
            return review("the number is right, but we cannot tell its unit")
        if not grade:
            return grade
        rivals = [each for offer in offers for each in offer.statements if each in others]
        if self.answer.has_alternatives and rivals:
            return SEVERAL
        for other in (each for each in others if not self._is_consistent(each, final)):
            is_bare = (
                all(not word.text.isalpha() or self.meanings[other].head for word in other.lead)
                and len(other.lead) <= 2
            )
            is_like = str(other.last.unit) == str(final.statements[-1].last.unit) and question.key.kind == "number"
            if (
                other in rivals
                and is_bare
                and is_like
                and not other.trail
                and other.last.value
                and not question.mentions(other.last)
            ):
                return SEVERAL
            return review(f"we cannot tell how {other.last.text} belongs to it")
        return grade

    def _could_be_right(self, final: Offer) -> bool:
        """Whether only a sign or a unit is amiss, which words could put right."""
        if final.grade.mistake in ("missing_unit", "wrong_unit"):
            return True
        rights = [abs(value.exact) for value in self.question.key.values]
        own = [abs(value) for value in final.grade.values]
        is_level = self.question.quantity not in (*CHANGES, "residual")
        return (
            not is_level
            and any(abs(value - right) <= right / 200 for value in own for right in rights)
            and final.grade.mistake != "too_few_digits"
        )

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
            if not said.isdisjoint({"none", "no", "unitless", "dimensionless"}):
                return CORRECT if conversion(wanted, Unit()) == Conversion() else named("wrong_unit")
            return unreadable("it gives no unit that we know.")
        scales = [self.question.scale(each.last.unit) or self._per_step(each.last) for each in own]
        final = Offer((own[-1],), CORRECT if Conversion() in scales else named("wrong_unit"))
        if doubt := next(self._doubts(final), None):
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
        offers = self._offers()
        if not offers:
            return self._with_no_offer()

        def merit(offer: Offer) -> tuple[bool, ...]:
            own, grade = offer.statements[0], offer.grade
            is_mentioned = self.question.mentions(own.last)
            is_condition = own.is_condition and self.question.quantity not in POINTS
            is_subject = grade.correct and own.is_labelled and not is_mentioned  # as in '2 km from the centre is $900'
            is_input = (is_condition and not is_subject) or self._is_step(own)
            is_near = grade.mistake in _ABOUT_FORM or self._could_be_right(offer)
            return not is_input, grade.correct, grade.needs_review, is_near, not is_mentioned

        final = offers[0] if len(offers) == 1 else max(reversed(offers), key=merit)
        own = final.statements[0]
        is_input = self._is_step(own) or (own.is_condition and self.question.quantity not in POINTS)
        if not final.grade and is_input and any(meaning.is_aside for meaning in self.meanings.values()):
            return self._with_no_offer()
        if not final.grade and self._is_in_parts(offers):
            return review("its value is given in several parts")
        grade = self._checked(final, offers)
        if not grade and not grade.needs_review and not final.grade and (gap := next(self._unread(final), None)):
            grade = review(gap)
        return replace(grade, values=final.grade.values, is_possible=final.grade.is_possible)

    def _unread(self, final: Offer) -> Iterator[str]:
        """Each reason why an answer that seems wrong may have been misread."""
        question, statement = self.question, final.statements[-1]
        if word := self.meanings[statement].unread_unit:
            yield f"we cannot tell whether '{word}' belongs to its unit"
        unit = statement.last.unit
        is_of_predictor = unit and any(own and conversion(unit, own) for own in question.predictors.values())
        if question.key.kind == "formula" and final.grade.mistake == "wrong_unit" and is_of_predictor:
            yield f"we cannot tell which part of it is in {unit}"
        in_full = unit and final.grade.mistake == "wrong_unit" and question.scanner.unit_words.written_out(unit)
        if in_full and question.scale(in_full) is not None:
            yield f"{unit} may stand for {in_full}"
        others = [each for each in self.answer.statements if each not in final.statements]
        is_given = bool(others) and question.mentions(statement.last)
        for other in others:
            if other.last.value is None and other.last.text:
                yield f"we cannot read {other.last.text}"
            if self.meanings[other].is_plainly_aside or other.last.is_step or question.mentions(other.last):
                continue
            is_right = question.key.kind != "limits" and self._of_value(other).grade.correct
            if is_right or (is_given and self.meanings[other].is_aside):
                yield f"we cannot tell whether {other.last.text} is meant as the answer"
            is_bare = len(other.sides) == 1 and not other.is_labelled and not other.is_condition
            if is_bare and not self.answer.has_alternatives and not question.mentions(statement.last):
                yield f"we cannot tell how {other.last.text} belongs to it"
        is_unexplained = final.grade.mistake in (None, "too_few_digits")
        if is_unexplained and question.key.kind == "number" and may_be_rounded(statement, question, final.scale):
            yield "it is close, and may come from values that were rounded in another way"

    def _is_in_parts(self, offers: Sequence[Offer]) -> bool:
        """True of '24 minutes 19 seconds', and of 'y = 24.32, so about 24 minutes'."""
        if {"missing_unit", "too_few_digits"} <= {offer.grade.mistake for offer in offers}:
            return True
        values = [offer.grade.values[0] for offer in offers if offer.grade.values and offer.statements[0].last.unit]
        right = self.question.key.values[0].exact if self.question.key.kind == "number" else None
        return right is not None and len(values) > 1 and abs(sum(values) - right) <= abs(right) / 200


def _has_points(unit: str) -> bool:
    return re.search(r"point|\bpp\b|\bpts?\b", unit) is not None
