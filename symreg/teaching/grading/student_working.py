"""Find the first step of a student's working that is wrong."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction

from symreg.notation import numbers, tree
from symreg.notation.conversion import Conversion
from symreg.notation.tree import Node
from symreg.teaching.grading.key import EXCUSED
from symreg.teaching.grading.question import Question
from symreg.teaching.grading.reading.scanning import Amount
from symreg.teaching.grading.reading.statements import Statement
from symreg.teaching.grading.rounding import agreement, printed_places, value_of
from symreg.teaching.grading.values import significant
from symreg.units import Unit

_MOST_ROUNDED = 12  # numbers in one side
_SLACK = Fraction(1, 200)


def _play(node: Node, value: Fraction) -> Fraction:
    """How far a value moves if each decimal of two or more digits, and each whole number of three, was rounded."""
    printed = (part for part in tree.walk(node) if isinstance(part, tree.Number) and part.value)
    decimals = {part for part in printed if part.places or (part.places == 0 and significant(part) >= 3)}
    total = Fraction(0)
    for own in sorted(decimals, key=lambda each: each.value)[:_MOST_ROUNDED]:
        if numbers.leading_place(own.value) + (own.places or 0) > 0:
            moved = value_of(_with(node, own, tree.number(own.value + numbers.unit_in_place(own.places or 0) / 2)))
            total += 0 if moved is None else abs(moved - value)
    return total


def _with(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else node.map(lambda child: _with(child, old, new))


def follows(before: Node, after: Node, scale: Conversion = Conversion()) -> bool:  # noqa: B008
    """Whether a step holds, allowing for a rounded result and for rounded inputs. ``scale`` changes its unit."""
    one, other = value_of(before), value_of(after)
    if one is None or other is None:
        return bool(agreement(after, scale.of_tree(before)) or agreement(scale.of_tree(before), after))
    expected = scale.of_number(one)
    if agreement(after, tree.number(expected)) or abs(expected - other) <= abs(other) / 10**7:
        return True
    return abs(expected - other) <= _play(before, one) * abs(scale.factor) + _play(after, other)


def _scales(side: Amount, question: Question, final: Conversion) -> list[Conversion]:
    """A side with no unit may be in the key's or the final answer's, or be a proportion."""
    own = [question.scale(side.unit)] if side.unit else [Conversion(), question.scale(Unit())]
    return list(dict.fromkeys(each for each in (*own, final) if each is not None))


def _between(first: Conversion, second: Conversion) -> Conversion:
    factor = second.factor / first.factor
    return Conversion(factor, second.offset - first.offset * factor)


def _worked(statement: Statement, question: Question) -> list[tuple[Amount, Node]]:
    sides = [(each, each.value) for each in statement.sides if each.value and not each.is_mixed and not each.margin]
    return [(each, tree.substitute(value, question.given)) for each, value in sides]


def wrong_step(statement: Statement, question: Question, final: Conversion) -> str | None:
    """The first pair of sides that differ. An equation, such as 10 - 0.8x = 0, is no step."""
    for (first, before), (second, after) in itertools.pairwise(_worked(statement, question)):
        if bool(tree.names(before)) != bool(tree.names(after)) or (
            tree.names(before) and question.key.kind != "formula"
        ):
            continue
        if any(side.unit and question.scale(side.unit) is None for side in (first, second)):
            continue  # such as 30 customers = 3 tens
        pairs = itertools.product(_scales(first, question, final), _scales(second, question, final))
        if not any(follows(before, after, _between(*pair)) for pair in pairs):
            return f"{first.text} = {second.text}"
    return None


def runs_on(statement: Statement) -> bool:
    """True of '20 + 3.6 = 23.6 + 0.72', where '=' is used as on a calculator."""
    for before, after in itertools.pairwise(each.value for each in statement.sides if each.value is not None):
        first = next((part for part in tree.walk(after) if isinstance(part, tree.Number)), None)
        if first is not None and printed_places(before) is None and first in tree.walk(before):
            continue
        if (
            first is not None
            and printed_places(after) is None
            and (value := value_of(before))
            and agreement(first, tree.number(abs(value)))
        ):
            return True
    return False


def may_be_rounded(statement: Statement, question: Question, final: Conversion) -> bool:
    """True of '6.36 - 5.92 = 0.440' for 0.435: the steps hold, and rounding their numbers explains the gap."""
    worked, key = _worked(statement, question), question.key
    if len(worked) < 2 or wrong_step(statement, question, final):
        return False
    (_, start), (_, end) = worked[0], worked[-1]
    first, last, right = value_of(start), value_of(end), final.of_number(key.values[0].exact)
    if first is None or last is None or printed_places(start) is not None:
        return False
    is_rounded_too_far = abs(first - right) < abs(last - right) and significant(end) < key.digits
    return not is_rounded_too_far and abs(first - right) <= min(_play(start, first), abs(right) * EXCUSED)


def wrong_start(
    statement: Statement, question: Question, final: Conversion, right: Sequence[Fraction]
) -> tuple[str, bool] | None:
    """The first side of the final chain if it gives none of the ``right`` values, and whether it comes close."""
    worked = _worked(statement, question)
    if len(worked) < 2 or (start := value_of(worked[0][1])) is None:
        return None
    side, node = worked[0]
    expected = [scale.of_number(value) for scale in _scales(side, question, final) for value in right]
    nearest = min(expected, key=lambda value: abs(value - start))
    if follows(tree.number(nearest), node) or (printed_places(node) is not None and nearest == start):
        return None
    return side.text, abs(nearest - start) <= abs(nearest) * _SLACK
