"""Mark one number, one pair of limits or one formula, with its unit."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import inf

from symreg.notation import numbers, tree
from symreg.notation.conversion import Conversion
from symreg.notation.tree import Node
from symreg.teaching.grading import following
from symreg.teaching.grading.grades import CORRECT, FOLLOWED_THROUGH, WRONG, Grade, named, review, wrong
from symreg.teaching.grading.key import ASTRAY, Slip
from symreg.teaching.grading.question import Question
from symreg.teaching.grading.reading.unit_words import conversion
from symreg.teaching.grading.rounding import (
    agreement,
    is_same_off_knots,
    line_of,
    padded_digits,
    printed_places,
    value_of,
)
from symreg.units import Unit

_SMALL_P = Fraction(1, 1000)  # below it, a p value is reported as a bound
_TABLE_ERROR = Fraction(1, 30)  # the share by which rounding a statistic may move its p value


def _in_key_unit(value: Fraction, scale: Conversion) -> Fraction:
    return value if scale.changes_nothing else (value - scale.offset) / scale.factor


def _digits(given: Node, right: Sequence[Fraction], scale: Conversion) -> float:
    """The most digits to which a number agrees with any of some values, which are in order."""
    if not right or (own := value_of(given)) is None:
        return 0
    places, target = printed_places(given), _in_key_unit(own, scale)
    at = bisect_left(right, target)
    nearest = scale.of_number(min(right[max(at - 1, 0) : at + 1], key=lambda each: abs(each - target)))
    gap = abs(own - nearest)
    if gap * 10**14 <= abs(nearest):
        return inf
    is_far = gap * 2 > abs(own)  # as no rounding is
    return 0 if places is None or is_far else padded_digits(own, nearest, places)


def significant(node: Node) -> float:
    """How many significant digits a number is written with. Infinity for anything else."""
    value, places = value_of(node), printed_places(node)
    return inf if not value or places is None else numbers.leading_place(value) + 1 + places


@dataclass(frozen=True)
class Marker:
    """``earlier`` holds the grades of a student's other answers, by question."""

    question: Question
    earlier: Mapping[str, Grade]

    @cached_property
    def followed(self) -> list[Fraction]:
        """The values that the student's own earlier answers lead to, if there are any."""
        return following.followed(self.question.key, self.earlier)

    def _right_digits(self, given: Node, part: int, scale: Conversion) -> float:
        """How many digits are right. A value within the tolerance, or rounded as was asked, has enough."""
        key, own = self.question.key, value_of(given)
        if own is None:
            return 0
        exact, own = key.values[part].exact, _in_key_unit(own, scale)
        if abs(own - exact) <= key.tolerated(part):
            return inf
        if key.places is not None and own == numbers.round_half_away(exact, key.places):
            return inf
        digits = _digits(given, [exact], scale)
        if digits < key.digits:
            digits = max(digits, min(_digits(given, key.excused[part], scale), significant(given)))
        return digits if key.keeps_width(part, own) else 0

    def _agreement(self, given: Sequence[Node], scale: Conversion) -> float:
        key = self.question.key
        if key.kind != "formula":
            return min(self._right_digits(own, part, scale) for part, own in enumerate(given))
        exact, *rounded = (scale.of_tree(self.question.formula(each)) for each in (key.formula, *key.rounded))
        digits = agreement(given[0], exact, tolerance=key.tolerance, pads=True)
        if not digits and self.question.quantity == "slope" and is_same_off_knots(given[0], exact):
            return inf
        return digits if digits >= key.digits else max([digits, *(agreement(given[0], each) for each in rounded)])

    def _gives(self, given: Sequence[Node], values: Sequence[Fraction], scale: Conversion) -> bool:
        digits = (_digits(own, [value], scale) for own, value in zip(given, values, strict=False))
        return len(given) == len(values) and min(digits) >= self.question.key.digits

    def slips(self, given: Sequence[Node], scale: Conversion) -> list[Slip]:
        """The named mistakes that give this answer."""

        def explains(slip: Slip) -> bool:
            if not slip.formula:
                return self._gives(given, slip.values, scale)
            return agreement(given[0], scale.of_tree(self.question.formula(slip.formula))) >= self.question.key.digits

        return list({slip.name: slip for slip in self.question.key.mistakes if explains(slip)}.values())

    def _lacks_unit(self, unit: Unit | None) -> bool:
        key, wanted = self.question.key, self.question.unit
        if unit is not None or wanted is None or key.kind != "number" or not key.require_unit:
            return False
        return conversion(wanted, Unit()) != Conversion()

    def mark(
        self, given: Sequence[Node], unit: Unit | None, scale: Conversion | None, *, is_worked: bool = False
    ) -> Grade:
        """``scale`` takes the key's values to the student's. It is None if the unit measures something else."""
        if scale is None:
            return self._in_another_unit(given, unit or Unit())
        key, lacks_unit = self.question.key, self._lacks_unit(unit)
        digits = self._agreement(given, scale)
        is_short = (
            digits < key.digits
            and key.kind != "formula"
            and all(_digits(own, excused, scale) == inf for own, excused in zip(given, key.excused, strict=True))
        )
        values = self._values(given, scale)
        is_possible = following.are_possible(key, values)
        if digits >= key.digits or (is_short and is_worked):
            grade = named("missing_unit") if lacks_unit else CORRECT
        elif self._gives(given, self.followed, scale):
            is_possible &= following.has_sound_start(key, self.earlier)
            grade = named("missing_unit") if lacks_unit else FOLLOWED_THROUGH
            if not is_possible:
                grade = review("it follows from your earlier answer, but that one is impossible or leaves no work")
        elif is_short and not lacks_unit:
            grade = review("it may be rounded too far, or follow from rounded values")
        else:
            grade = self._wrong_in_value(given, unit, scale, digits)
        return replace(grade, values=values, is_possible=is_possible)

    def _values(self, given: Sequence[Node], scale: Conversion) -> tuple[Fraction, ...]:
        """Those of a straight line are its intercept and its slope."""
        if len(names := tree.names(*given)) == 1 and self.question.key.kind == "formula":
            line = line_of(given[0], names[0])
            return (_in_key_unit(line[0], scale), line[1] / scale.factor) if line else ()
        return tuple(_in_key_unit(own, scale) for node in given if (own := value_of(node)) is not None)

    def _wrong_in_value(self, given: Sequence[Node], unit: Unit | None, scale: Conversion, digits: float) -> Grade:
        """Name the mistake if exactly one explains the value. If none does, it may be rounded too far."""
        key, lacks_unit = self.question.key, self._lacks_unit(unit)
        rough = None if digits or key.kind == "formula" else self._too_rough(given, scale)
        if rough is not None:
            return rough
        causes = [Grade(False, slip.name, slip.feedback) for slip in self.slips(given, scale)]
        if self.question.scale(unit) != Conversion() and self._agreement(given, Conversion()) >= key.digits:
            causes.append(named("wrong_unit") if key.unit is not None else review(f"it is given in {unit}"))
        if len(causes) == 1:
            return replace(causes[0], feedback=causes[0].feedback + " The answer also needs its unit." * lacks_unit)
        if causes:
            return WRONG
        if self.question.quantity == "p_value" and (doubt := self._doubtful_p(given[0], scale, digits)) is not None:
            return doubt
        if (
            key.kind == "limits"
            and digits
            and len(set(map(printed_places, given))) == 1
            and max(map(significant, given)) >= key.digits
        ):
            return review(
                f"its ends have the same decimal places, but one has fewer than {key.digits} significant digits"
            )
        if digits and not (digits == 1 and (value_of(given[0]) or 1) % 10 == 0):  # 20 is hardly a rounding of 24
            return named(
                "too_few_digits",
                f"Give at least {key.digits_to_ask} significant digits{', and the unit' * lacks_unit}.",
            )
        if key.kind == "number" and self._agreement(given, Conversion(-scale.factor, -scale.offset)) >= key.digits:
            return wrong("The size is right, but not the sign or the direction.")
        if key.kind != "formula" and self._is_close(given, scale):
            return review("it is close, and may come from values that were rounded in another way")
        if key.kind == "limits" and key.topic.is_iterated and self._is_same_interval(given, scale):
            return review("it is close, and may come from another method for limits")
        bare = self.question.scale(Unit()) if unit is None and key.unit else None
        if bare and not bare.changes_nothing and self._agreement(given, bare) >= key.digits:
            return review(f"it is right as a proportion, but {key.unit} was asked for")
        return WRONG

    def _too_rough(self, given: Sequence[Node], scale: Conversion) -> Grade | None:
        """The grade of an answer that was rounded as far as is allowed, but that this has taken far off."""
        key = self.question.key
        for own, value in zip(given, key.values, strict=True):
            carried = _digits(own, sorted(value.carried), scale)
            if max(_digits(own, [value.exact], scale), carried) < key.digits:
                return None
        if key.kind == "limits" and not self._is_same_interval(given, scale):
            return named("too_few_digits", f"Keep at least {key.digits_to_ask} significant digits at each step.")
        return review("it may follow from rounded values, but they have taken it far off")

    def _is_same_interval(self, given: Sequence[Node], scale: Conversion) -> bool:
        key, ends = self.question.key, self._values(given, scale)
        pairs = zip(ends, key.values, strict=False)
        return len(ends) == 2 and all(abs(end - value.exact) <= key.size() * ASTRAY for end, value in pairs)

    def _is_close(self, given: Sequence[Node], scale: Conversion) -> bool:
        """Whether each number lies among those that rounded values give, or within half a digit of them."""
        key = self.question.key
        for own, right, excused in zip(self._values(given, scale), key.values, key.excused, strict=False):
            half = numbers.unit_in_place(numbers.significant_places(right.exact or Fraction(1), key.digits_to_ask)) / 2
            span = [right.exact, *excused[:1], *excused[-1:]]
            if not right.carried or not min(span) - half <= own <= max(span) + half:
                return False
        return not tree.names(*given) and all(value_of(each) is not None for each in given)

    def _doubtful_p(self, given: Node, scale: Conversion, digits: float) -> Grade | None:
        """Programs and journals print p to three or four places. A bare p does not say what statistic it came from."""
        right, own = self.question.key.values[0], value_of(given)
        if own is None:
            return None
        if (digits and (printed_places(given) or 0) >= 3) or (not own and right.exact < _SMALL_P):
            return review(
                f"p is right as far as it goes, but has fewer than {self.question.key.digits} significant digits"
            )
        if not right.carried and not digits and abs(own / scale.factor - right.exact) < right.exact * _TABLE_ERROR:
            return review("p is close, and may come from a rounded statistic")
        return None

    def bound(self, sign: str, given: Node, scale: Conversion) -> Grade:
        """Only a p value may be given as a bound."""
        own, right = value_of(given), self.question.key.values
        if self.question.quantity != "p_value" or own is None or sign == "≠":
            return wrong("This gives a bound. Give the value itself.")
        if (right[0].exact < own / scale.factor) != (sign == "<"):
            return WRONG
        return (
            CORRECT
            if sign == "<" and own / scale.factor <= _SMALL_P
            else review("the bound is true, but gives no value")
        )

    def _in_another_unit(self, given: Sequence[Node], unit: Unit) -> Grade:
        key, wanted = self.question.key, self.question.unit or Unit()
        is_right = any(
            self._agreement(given, own) >= key.digits for own in (Conversion(), Conversion(wanted.scale / unit.scale))
        )
        if not is_right:
            swapped = [slip for slip in self.slips(given, Conversion()) if slip.name == "variables_swapped"]
            units = [wanted**-1, *filter(None, self.question.predictors.values())]
            if swapped and any(conversion(unit, own) for own in units):  # the line of x on y
                return Grade(False, swapped[0].name, swapped[0].feedback)
            return wrong("Neither the value nor the unit is right.")
        own, right = dict(unit._meaning.atoms), dict(wanted._meaning.atoms)
        model = {atom for each in self.question.predictors.values() if each for atom, _ in each._meaning.atoms}
        has_no_noun = all(power < 0 for power in own.values()) and own.items() <= right.items() and unit.scale >= 1
        is_rate = (
            right
            and right.items() < own.items()
            and all(own[atom] < 0 and atom not in model for atom in own.keys() - right.keys())
        )
        is_per_step = self.question.quantity == "change" and right.items() < own.items() and min(own.values()) < 0
        if has_no_noun or is_rate or is_per_step or list(own) == ["unit"]:
            return review(f"the number is right, but {unit} may not be its unit")
        return named("wrong_unit")
