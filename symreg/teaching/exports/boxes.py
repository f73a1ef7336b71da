"""What a learning platform can mark: the boxes of a question, and the numbers that each accepts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from symreg.notation import numbers, tree
from symreg.teaching.exercises.sheets import Problem, Sheet
from symreg.teaching.exports.setting import Setter
from symreg.teaching.grading.key import Key, Value
from symreg.teaching.grading.reading.scanning import read
from symreg.teaching.grading.rounding import value_of

_DIGITS = 12  # of the ends of a range, which a platform holds as floats
_LABELS = {"number": ("Answer",), "limits": ("Lower limit", "Upper limit"), "line": ("Intercept", "Slope")}

Range = tuple[Fraction, Fraction]
Exam = Sequence[Sequence[Sheet]]  # the variants of each exercise


@dataclass(frozen=True)
class Box:
    """A place for one number. ``mistakes`` holds the range of each named mistake, with its feedback."""

    label: str
    unit: str
    digits: int
    exact: Fraction
    accepted: Range
    mistakes: tuple[tuple[Range, str], ...]

    @property
    def shown(self) -> str:
        """The answer, with three digits to spare if it does not end sooner."""
        places = numbers.significant_places(self.exact, self.digits + 3)
        return decimal(min(max(numbers.round_half_away(self.exact, places), self.accepted[0]), self.accepted[1]))


def decimal(value: Fraction) -> str:
    """Plain digits with no exponent, of a value whose decimal ends."""
    return f"{Decimal(numbers.digits_of(value)):f}"


def _range(key: Key, part: int) -> Range:
    """The key's range, widened to the nearest decimals that a float holds."""
    low, high = key.range(part)
    step = numbers.unit_in_place(numbers.significant_places(max(abs(low), abs(high)), _DIGITS))
    return math.floor(low / step) * step, math.ceil(high / step) * step


def _coefficients(line: str, x: str) -> tuple[Fraction, ...]:
    """The intercept and the slope of a straight line, or nothing if it has other names."""
    node = read(line, frozenset([x]))
    start, end = (value_of(tree.substitute(node, {x: at})) for at in (tree.ZERO, tree.ONE))
    return () if start is None or end is None else (start, end - start)


def _in_coefficients(key: Key) -> Key:
    """The key of a straight line, as that of two numbers."""
    x = key.topic.predictors[0][0]
    ways = zip(*(_coefficients(line, x) for line in (key.formula, *key.rounded)), strict=True)
    return replace(
        key,
        values=tuple(Value(exact, tuple(carried)) for exact, *carried in ways),
        unit=None,
        mistakes=tuple(replace(slip, values=_coefficients(slip.formula, x)) for slip in key.mistakes if slip.formula),
    )


def boxes(problem: Problem) -> list[Box]:
    """None for a choice, and none for an answer that is not made of numbers."""
    if problem.choices:
        return []
    key = _in_coefficients(problem.key) if problem.ask == "line" else problem.key
    unit = "the units that follow from the model's" if key.unit and problem.hides_unit else key.unit or ""
    labels = _LABELS.get("line" if problem.ask == "line" else key.kind, ())
    found = []
    for part, label in enumerate(labels):
        mistakes = tuple(
            (_range(replace(key, values=tuple(map(Value, slip.values))), part), slip.feedback)
            for slip in key.mistakes
            if len(slip.values) == len(labels) and slip.values[part] != key.values[part].exact
        )
        found.append(Box(label, unit, key.digits, key.values[part].exact, _range(key, part), mistakes))
    return found


def is_by_hand(problem: Problem) -> bool:
    """A platform would compare a formula, a unit or a restriction letter by letter, and fail right answers."""
    return not problem.choices and not boxes(problem)


def instruction(box: Box, setter: Setter) -> str:
    unit = f", in {box.unit}" if box.unit else ""
    return setter.words(f"Type the number alone{unit}, exactly or to at least {box.digits} significant digits.")


def alone(sheet: Sheet, number: int, setter: Setter) -> str:
    """A question with all of its variant that it may rest on: the opening, and the questions before it."""
    *earlier, own = (setter.blocks(problem.statement) for problem in sheet.problems[:number])
    items = "".join(f"<li>{each}</li>" for each in earlier)
    context = f"<p><em>For reference, and not to be answered here:</em></p><ol>{items}</ol><hr>" if earlier else ""
    return setter.blocks(sheet.opening) + context + own


def solution(problem: Problem, setter: Setter) -> str:
    return f"{setter.blocks(problem.working)}<p>{setter.bold('Answer:')} {setter.words(problem.right.cell)}.</p>"
