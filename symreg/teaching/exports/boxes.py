"""What a learning platform can mark: the boxes of a question, and the numbers that each accepts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from symreg.notation import numbers
from symreg.teaching.exercises.sheets import Problem, Sheet
from symreg.teaching.exports.setting import Setter
from symreg.teaching.exports.tolerances import Range, accepted, as_floats
from symreg.teaching.grading.key import Key, Value
from symreg.teaching.grading.reading.scanning import read
from symreg.teaching.grading.rounding import line_of

_LABELS = {"number": ("Answer",), "limits": ("Lower limit", "Upper limit"), "line": ("Intercept", "Slope")}

Exam = Sequence[Sequence[Sheet]]  # the variants of each exercise


@dataclass(frozen=True)
class Box:
    """A place for one number. ``mistakes`` holds the range of each named mistake, with its feedback."""

    label: str
    unit: str
    digits: int
    exact: Fraction
    accepted: tuple[Range, ...]
    mistakes: tuple[tuple[Range, str], ...]

    @property
    def shown(self) -> str:
        """The answer, with three digits to spare if it does not end sooner."""
        places = numbers.significant_places(self.exact, self.digits + 3)
        return decimal(numbers.round_half_away(self.exact, places))


def decimal(value: Fraction) -> str:
    """Plain digits with no exponent, of a value whose decimal ends."""
    return f"{Decimal(numbers.digits_of(value)):f}"


def _coefficients(line: str, x: str) -> tuple[Fraction, ...]:
    """The intercept and the slope of a straight line, or nothing if it has other names."""
    return line_of(read(line, frozenset([x])), x)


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


def labels(problem: Problem) -> tuple[str, ...]:
    """That of each box. A choice has none, nor has an answer that is not made of numbers."""
    return () if problem.choices else _LABELS.get("line" if problem.ask == "line" else problem.key.kind, ())


def boxes(problem: Problem) -> list[Box]:
    if not labels(problem):
        return []
    key = _in_coefficients(problem.key) if problem.ask == "line" else problem.key
    unit = "the units that follow from the model's" if key.unit and problem.hides_unit else key.unit or ""
    found = []
    for part, label in enumerate(labels(problem)):
        mistakes = tuple(
            (as_floats(*replace(key, values=tuple(map(Value, slip.values))).range(part)), slip.feedback)
            for slip in key.mistakes
            if len(slip.values) == len(key.values) and slip.values[part] != key.values[part].exact
        )
        found.append(Box(label, unit, key.digits_to_ask, key.values[part].exact, accepted(key, part), mistakes))
    return found


def is_by_hand(problem: Problem) -> bool:
    """A platform would compare a formula, a unit or a restriction letter by letter, and fail right answers."""
    return not problem.choices and not labels(problem)


def instruction(box: Box, setter: Setter) -> str:
    unit = f", in {box.unit}" if box.unit else ""
    return setter.words(f"Type the number alone{unit}, exactly or to at least {box.digits} significant digits.")


def alone(sheet: Sheet, setter: Setter) -> Iterator[str]:
    """Each question with all of its variant that it may rest on: the opening, and the questions before it."""
    opening, earlier = setter.blocks(sheet.opening), ""
    for problem in sheet.problems:
        own = setter.blocks(problem.statement)
        context = f"<p><em>For reference, and not to be answered here:</em></p><ol>{earlier}</ol><hr>"
        yield opening + context * bool(earlier) + own
        earlier += f"<li>{own}</li>"


def solution(problem: Problem, setter: Setter) -> str:
    return f"{setter.blocks(problem.working)}<p>{setter.bold('Answer:')} {setter.words(problem.right.cell)}.</p>"
