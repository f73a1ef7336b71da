"""Mark each statement that could be the answer, with the sign and the unit that its words give it."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from symreg.notation import numbers, tree
from symreg.notation.conversion import Conversion
from symreg.notation.tree import Node
from symreg.teaching.grading.grades import WRONG, Grade, review, unreadable, wrong
from symreg.teaching.grading.question import CHANGES, POINTS, RATIOS, Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Amount
from symreg.teaching.grading.reading.statements import Answer, Statement
from symreg.teaching.grading.rounding import is_same, printed_places, value_of
from symreg.teaching.grading.sentences.meaning import Meaning
from symreg.teaching.grading.values import Marker, significant
from symreg.units import Unit


@dataclass(frozen=True)
class Offer:
    """One or two statements that could be the answer, with the grade of their value."""

    statements: tuple[Statement, ...]
    grade: Grade
    scale: Conversion = Conversion()  # noqa: RUF009

    @property
    def is_right_in_value(self) -> bool:
        return self.grade.correct or self.grade.mistake in ("missing_unit", "too_few_digits")


def _reversed(scale: Conversion) -> Conversion:
    return Conversion(-scale.factor, -scale.offset)


@dataclass(frozen=True)
class Offers:
    """The statements that could be the answer. ``Marking`` chooses among them."""

    marker: Marker
    answer: Answer

    @property
    def question(self) -> Question:
        return self.marker.question

    @cached_property
    def meanings(self) -> dict[Statement, Meaning]:
        return {each: Meaning(self.question, self.answer, each) for each in self.answer.statements}

    def is_step(self, statement: Statement) -> bool:
        """True of 'each hour', 'an increase of 10 customers' and 'a 1 unit rise'."""
        around = [*statement.before[-2:], *(word.text for word in statement.trail[:1])]
        is_unit_step = statement.last.text == "1" and len(self.answer.statements) > 1
        is_of_predictor = statement.last.unit is not None and self.question.scale(statement.last.unit) is None
        is_moved = is_of_predictor and not words.UP.isdisjoint(around) and not {"from", "to"} & set(around)
        return statement.last.is_step or (bool(self.question.inputs(statement.last)) and (is_unit_step or is_moved))

    def per_step(self, amount: Amount) -> Conversion | None:
        """The scale of a rate whose denominator stands elsewhere, as in 'each hour adds 4.2 points'."""
        for step in (each.last for each in self.answer.statements if each.last is not amount and self.is_step(each)):
            own = {*self.question.key.topic.of, *map(self.question.terms.get, self.question.key.topic.of)}
            units = [unit for name, unit in self.question.predictors.items() if name in own]
            below = step.unit if step.unit and not str(step.unit).startswith("unit") else next(iter(units), None)
            scale = self.question.scale(amount.unit / below) if amount.unit and below else None
            if scale and (size := self.question.number(step)):
                return Conversion(scale.factor * size)
        return None

    def _scale(self, amount: Amount, meaning: Meaning) -> Conversion | None:
        """From the key's value to the number as it is written: 'falls by 30 %' writes -0.3 as 30."""
        question, unit = self.question, amount.unit
        scale = question.scale(unit) or self.per_step(amount)
        if scale is None and unit is not None and question.quantity in ("percent_change", *RATIOS):
            rates = (question.scale(unit * own) for own in question.predictors.values() if own)
            scale = next(filter(None, rates), None)
        if scale is None:
            return None
        if question.quantity == "elasticity" and scale.factor == 100:  # the percent change for 1 %
            scale = Conversion()
        is_signed = amount.text.startswith("-")
        if question.quantity in RATIOS:
            if (meaning.way or meaning.head in CHANGES) and scale.factor == 100:
                return Conversion(*(Fraction(100 * side * (1 if is_signed else meaning.way or 1)) for side in (1, -1)))
            return scale
        return _reversed(scale) if meaning.is_negated or (meaning.way < 0 and not is_signed) else scale

    def of_value(self, statement: Statement) -> Offer:
        question, meaning, last = self.question, self.meanings[statement], statement.last
        if last.value is None:
            return Offer((statement,), unreadable(last.error))
        if unknown := [name for name in tree.names(last.value) if name not in question.known]:
            return Offer((statement,), self._of_unknown_name(last.value, unknown[0]))
        if last.is_mixed or tree.contains(last.value, tree.Tuple):
            return Offer((statement,), unreadable("it must end in one number with one unit, or in one formula."))
        value = last.value
        if self._is_in_a_point(statement):
            last = replace(last, unit=question.unit)
        elif last.unit is None and question.unit and self.per_step(replace(last, unit=Unit())):
            last = replace(last, unit=Unit())  # as in '0.75 for each hour'
        scale = self._scale(last, meaning)
        if meaning.bound:
            return Offer((statement,), self.marker.bound(meaning.bound, value, scale or Conversion()))
        grade = self.marker.mark([value], last.unit, scale, is_worked=len(statement.sides) > 1)
        earlier = statement.sides[-2] if len(statement.sides) > 1 else last
        if (
            grade.mistake in ("too_few_digits", "missing_unit")
            and earlier.value
            and printed_places(earlier.value) is not None
        ):
            earlier = replace(earlier, unit=earlier.unit or last.unit)
            grade = self.marker.mark([earlier.value or value], earlier.unit, self._scale(earlier, meaning)) or grade
        if not grade and question.given.keys() & set(tree.names(value)):
            grade = self.marker.mark([tree.substitute(value, question.given)], last.unit, scale)
            if grade or grade.mistake == "missing_unit":
                grade = wrong("This is the right formula. Put the values in, and work it out.")
        return Offer((statement,), grade, scale or Conversion())

    def _is_in_a_point(self, statement: Statement) -> bool:
        """True of the first number in the coordinates (12.5, 102.5), which need no unit."""
        own = self.answer.statements
        if self.question.quantity not in POINTS or len(own) != 2 or own[0] is not statement or own[1].lead:
            return False
        return statement.last.unit is None and self.question.mentions(own[1].last)

    def _of_unknown_name(self, value: Node, name: str) -> Grade:
        question = self.question
        if len(question.predictors) == 1 and words.folded(name) == words.folded(question.key.topic.outcome):
            swapped = tree.substitute(value, {name: tree.Name(*question.predictors)})
            slips = [each for each in self.marker.slips([swapped], Conversion()) if each.name == "variables_swapped"]
            return Grade(False, slips[0].name, slips[0].feedback) if slips else WRONG
        return unreadable(f"{name} is neither a unit here nor a name in the model.")

    def _of_limits(self, statements: tuple[Statement, ...]) -> Offer:
        """Two ends, or one value with its margin. A unit after either end belongs to both."""
        amounts, meaning = [each.last for each in statements], self.meanings[statements[0]]
        unit = amounts[-1].unit or amounts[0].unit
        ends = [each.value for each in amounts if each.value is not None]
        if len(ends) < len(amounts):
            return Offer(statements, unreadable("".join(each.error for each in amounts)))
        if amounts[0].unit and unit and amounts[0].unit.scale != unit.scale and amounts[0].unit.scale != 1:
            return Offer(statements, review("its ends have different units"))
        scale = self._scale(replace(amounts[0], unit=unit), meaning)
        if (margin := amounts[0].margin) is not None:
            return Offer(statements, self._with_margin(ends[0], margin, unit, scale))
        is_upper_first = "upper" in meaning.lead
        if is_upper_first != bool(scale and scale.factor < 0):
            ends.reverse()
        grade = self.marker.mark(ends, unit, scale)
        if not grade and self.marker.mark(ends[::-1], unit, scale):
            grade = review("its ends are in the wrong order")
        return Offer(statements, grade, scale or Conversion())

    def _with_margin(self, centre: Node, margin: Node, unit: Unit | None, scale: Conversion | None) -> Grade:
        middle, half = value_of(centre), value_of(margin)
        if middle is None or half is None:
            return WRONG
        ends = [middle - half, middle + half][:: -1 if scale and scale.factor < 0 else 1]
        known = [own for own in (printed_places(centre), printed_places(margin)) if own is not None]
        places = min(known, default=0)
        grade = self.marker.mark([tree.number(end) for end in ends], unit, scale, is_worked=True)
        if not grade and known:  # each end is only as precise as the rougher of the two numbers
            rough = [tree.number(numbers.round_half_away(end, places), max(places, 0)) for end in ends]
            grade = self.marker.mark(rough, unit, scale)
        if grade and significant(margin) < self.question.key.digits and not is_same(margin, self._exact_margin(scale)):
            return review("its margin may be rounded too far")
        return grade

    def _exact_margin(self, scale: Conversion | None) -> Node:
        low, high = self.question.key.values
        return tree.number((high.exact - low.exact) / 2 * abs((scale or Conversion()).factor))

    def is_equation(self, statement: Statement) -> bool:
        """True of 10 - 0.8x = 0."""
        free = [each.value is not None and self.question.number(each) is None for each in statement.sides]
        return (
            self.question.key.kind != "formula"
            and len(free) > 1
            and any(free[-2:])
            and not self._is_solution(statement)
        )

    def _is_solution(self, statement: Statement) -> bool:
        names = tree.names(*(each.value for each in statement.sides if each.value is not None))
        return self.question.predictors.keys().isdisjoint(names)

    def offers(self) -> list[Offer]:
        own = [each for each in self.answer.statements if not each.last.is_step and not self.is_equation(each)]
        if self.question.key.kind != "limits":
            return [self.of_value(each) for each in own if not self.meanings[each].is_aside]
        pairs = [pair for pair in itertools.pairwise(own) if not any(each.last.margin for each in pair)]
        groups = [*((each,) for each in own if each.last.margin), *pairs]
        groups.sort(key=lambda group: own.index(group[0]))
        return [self._of_limits(group) for group in groups if not self.meanings[group[0]].is_aside]
