"""A part that a long chain copies from row to row changes on one row.

It finds slips in steps that symreg cannot decide. Either the rows before and after agree on the part, and the row
between differs from them in one sign, power, root, transpose, constant, factor, accent or index; or a long side is
copied whole but for one sign or constant. This is a warning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.manuscripts.copies.differences import Difference, Slip, differences, only_difference
from symreg.manuscripts.copies.spelling import TRANSPOSE, Signs, Spelling, holds, sides_of
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected

FAULTY = (
    r"""
\begin{align} R &= \int (y - m(x))^2 w(x) dx + A \\
  &= \int (y - m(x)) w(x) dx + B \\
  &= \int (y - m(x))^2 w(x) dx + C \end{align}
""",
)
SOUND = (
    r"""
\begin{align} R &= \int (y - m(x)) w(x) g(x) dx \\
  &= \int (y - m(x)) w(x)^2 g(x) / w(x) dx \\
  &= \int (y - m(x)) w(x) g(x) dx + 0 \end{align}
""",
)

_SHORTEST_TEXT = 60  # characters of a formula
_SHORTEST, _LONGEST = 5, 200  # letters and digits of a side
_PART = 6  # signs that the three rows share around the slip
_WHOLE_SIDE = 14  # signs


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if formula.span.end - formula.span.start < _SHORTEST_TEXT or "=" not in formula.span.text:
        return
    decided = {step.span for step in formula.steps if step.verdict is not Verdict.UNCHECKED}
    for statement in formula.statements:
        sides = sides_of(statement, formula.scope)
        is_open = [own.sign == "=" and own.span not in decided for own in statement.relations]
        yield from _in_chain(sides, is_open)


def _in_chain(sides: Sequence[Spelling], is_open: Sequence[bool]) -> Iterator[CheckedStep]:
    """``is_open`` says of each step whether it is an equality that was left undecided."""
    is_excused = False  # the row before was the one at fault
    for at in range(1, len(sides)):
        found = None
        if is_open[at - 1] and not is_excused and _are_long(sides[at - 1 : at + 1]):
            if at < len(is_open) and is_open[at] and _are_long(sides[at + 1 : at + 2]):
                found = _between(*sides[at - 1 : at + 2])
            found = found or _copied_whole(sides[at - 1], sides[at])
        is_excused = found is not None
        if found:
            yield found


def _are_long(sides: Sequence[Spelling]) -> bool:
    return all(_SHORTEST <= len(side.outline) <= _LONGEST for side in sides)


def _between(before: Spelling, row: Spelling, after: Spelling) -> CheckedStep | None:
    found = list(differences(before, row, shared=_PART))
    for difference in found:
        is_systematic = sum(other.slip is difference.slip for other in found) > 1
        if not (is_systematic or _may_be_offset(difference)) and _is_undone(difference, after):
            there, here = difference.quoted()
            message = f"it differs in {difference.slip} from the rows before and after: {here} for {there}"
            return suspected(difference.span, message, against=difference.original_span)
    return None


def _may_be_offset(difference: Difference) -> bool:
    """Whether the row may make up for it elsewhere, as when a factor moves, or one multiplies and divides."""
    original, copy = difference.original.signs, difference.copy.signs
    if difference.slip is Slip.TRANSPOSE and TRANSPOSE in difference.neighbours:
        return True  # a second derivative
    if difference.slip is Slip.FACTOR:
        return bool(difference.added) or any(
            copy.count(own.text) >= original.count(own.text) for own in difference.removed
        )
    return not difference.removed and len(copy) - len(original) > len(difference.added)


def _is_undone(difference: Difference, after: Spelling) -> bool:
    """Whether the next row has the part as it was, and only the row between has it as it became."""
    original, copy, old, new = difference.original.signs, difference.copy.signs, difference.old, difference.new
    for left in range(_PART + 1):
        was, became = _part(original, old, left), _part(copy, new, left)
        frame = was[:left] + was[left + len(old) :]
        if len(frame) < _PART or frame != became[:left] + became[left + len(new) :] or not holds(after.signs, was):
            continue
        if left in (0, _PART):  # there is a frame on one side alone, so the other must be the end of the row
            if new.stop == len(copy) if left else new.start == 0:
                return (after.signs[-len(was) :] if left else after.signs[: len(was)]) == was
        elif not (holds(after.signs, became) or holds(original, became)):
            return True
    return False


def _part(signs: Signs, place: range, left: int) -> Signs:
    return signs[place.start - left : place.stop + _PART - left] if left <= place.start else ()


def _copied_whole(before: Spelling, row: Spelling) -> CheckedStep | None:
    difference = only_difference(before, row)
    if not difference or difference.slip not in (Slip.SIGN, Slip.CONSTANT) or len(row.signs) < _WHOLE_SIDE:
        return None
    there, here = difference.quoted()
    message = f"it is the side before it, but for {difference.slip}: {here} for {there}"
    return suspected(difference.span, message, against=difference.original_span)
