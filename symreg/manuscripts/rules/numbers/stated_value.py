"""One value is stated for a symbol, and another is put in for it.

The formula stands in the same chain as its numbers, or has the same label earlier in the file. Its other values
must be those that were stated, and the number put in must stand nowhere in the text just before. Two values that
have changed places are found too, and a variance that is put in for its root, or the reverse. This is a warning, since
the text may have moved on to another case.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.algebra import filled_in
from symreg.algebra.filled_in import Reading
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.copies import values
from symreg.manuscripts.copies.digits import Figure, Miss, miss_between
from symreg.manuscripts.copies.values import Value
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.observations import suspected
from symreg.notation import printing, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

FAULTY = (
    r"Here $n = 16$ and $s = 2.47$. So $SE = s/\sqrt{n} = 2.74/\sqrt{16} = 0.685$.",
    r"Take $x = 71$, $m = 64$ and $s = 5$. Then $z = (x - m)/s = (71 - 64)/4 = 1.75$.",
)
SOUND = (r"Here $n = 16$ and $s = 2.47$. With 64 cases, $SE = s/\sqrt{n} = 2.47/\sqrt{64} = 0.309$.",)

_REACH = 1500  # characters
_REMEMBERED = 6  # values of one quantity
_CONVERSIONS = frozenset({Fraction("2.54"), 3, 7, 12, 16, 24, 52, 60, 365, 3600, 5280})

Known = Mapping[Node, Sequence[Value]]


def in_document(document: Document) -> Iterator[CheckedStep]:
    known: dict[Node, deque[Value]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    formulas: dict[Node, Node] = {}
    section = 0
    for formula in document.formulas:
        if formula.section != section:
            section = formula.section
            known.clear()
        for statement in formula.statements if "=" in formula.span.text else ():
            if statement.is_hypothesis or any(own.sign not in ("=", "≈") for own in statement.relations):
                continue
            may_differ = known and not formula.is_faulted
            for general, working in _fillings(statement, formulas) if may_differ else ():
                if found := _judged(filled_in.readings(general, working, known), known, formula):
                    yield found
            if value := values.value_of(statement, formula):
                known[value.quantity].appendleft(value)
            label, *others = statement.sides
            symbolic = [side for side in others if side and side.children and not is_numeric(side)]
            if symbolic and label and filled_in.is_named(label):
                formulas[label] = symbolic[-1]


def _fillings(statement: Statement, formulas: Mapping[Node, Node]) -> Iterator[tuple[Node, Node]]:
    """Each formula with the line of numbers that follows it."""
    for general, working in pairwise(statement.sides):
        if general and working and values.is_working(working) and not is_numeric(general):
            yield formulas.get(general, general), working


def _judged(readings: Sequence[Reading], known: Known, formula: Formula) -> CheckedStep | None:
    """By the reading in which the fewest values differ from those stated."""
    compared = [(_compared(reading, known, formula), reading) for reading in readings if not reading.slips]
    if not compared:
        return None
    (agreeing, differing), reading = min(compared, key=lambda own: (len(own[0][1]), -len(own[0][0])))
    others = [pair for pair in reading.values if pair[0] not in agreeing]
    if found := _exchanged(differing) or _with_other_power(others, known, formula):
        return found
    if len({(stated.quantity, figure) for stated, figure, _ in differing}) != 1:
        return None
    stated, figure, node = differing[0]
    miss = miss_between(stated.figure, figure)
    if node.span is None or not _is_evident(miss, stated.figure, figure, len(agreeing)):
        return None
    if not miss and _may_be_converted(stated, figure):
        return None
    if miss is not Miss.SIGN and _has_source(figure, formula):
        return None
    message = f"{printing.text(stated.quantity)} is {stated.figure} above, but {figure} is put in for it"
    return suspected(
        node.span, f"{message}: {miss}" if miss and figure.significant > 1 else message, against=stated.span
    )


def _exchanged(differing: Sequence[tuple[Value, Figure, Node]]) -> CheckedStep | None:
    by_quantity = {own[0].quantity: own for own in differing}
    if len(by_quantity) != 2:
        return None
    (first, for_first, node), (second, for_second, _) = by_quantity.values()
    if node.span is None or (for_first.value, for_second.value) != (second.figure.value, first.figure.value):
        return None
    stated = " and ".join(f"{printing.text(own.quantity)} is {own.figure}" for own in (first, second))
    return suspected(node.span, f"{stated} above, but each is put in for the other", against=first.span)


def _with_other_power(filled: Sequence[tuple[Node, Node]], known: Known, formula: Formula) -> CheckedStep | None:
    """The value of s² that is put in for s, or that of s for s²."""
    for quantity, node in filled:
        is_square = isinstance(quantity, tree.Power)
        other = quantity.children[0] if is_square else tree.Power(quantity, tree.TWO)
        stated, figure = _in_reach(other, known, formula), Figure.of(node)
        if not (stated and figure and node.span) or figure.value != stated[0].figure.value:
            continue
        if not figure.agrees_with(replace(figure, digits=str(int(figure.digits) ** 2), places=2 * figure.places)):
            message = f"{printing.text(other)} is {figure} above, but that is put in for {printing.text(quantity)}"
            return suspected(node.span, message, against=stated[0].span)
    return None


def _may_be_converted(stated: Value, figure: Figure) -> bool:
    """As 6 feet are to 72 inches. A word, which may be a unit, must follow the stated value."""
    ratio = abs(figure.value / stated.figure.value)
    rest = stated.span.source[stated.span.start : stated.formula.span.end]
    has_unit = re.search(r"[^\W\d]", rest) or re.match(r"[ ~](?!and\b)[^\W\d]", stated.formula.sentence.after)
    return bool(has_unit) and max(ratio, 1 / ratio) in _CONVERSIONS


def _in_reach(quantity: Node, known: Known, formula: Formula) -> list[Value]:
    return [own for own in known.get(quantity, ()) if own.distance_to(formula) <= _REACH]


def _compared(reading: Reading, known: Known, formula: Formula) -> tuple[set[Node], list[tuple[Value, Figure, Node]]]:
    """The quantities that have a stated value, and the places where one has another."""
    agreeing, differing = set(), []
    for quantity, node in reading.values:
        stated = _in_reach(quantity, known, formula)
        if stated and (figure := Figure.of(node)):
            if any(figure.agrees_with(own.figure) for own in stated):
                agreeing.add(quantity)
            else:
                differing.append((stated[0], figure, tree.unsigned(node)[1]))
    return agreeing, differing


def _is_evident(miss: Miss | None, stated: Figure, figure: Figure, agreeing: int) -> bool:
    """The less alike the two numbers are, the more of the other values must show that the case is the same."""
    shortest = min(stated.significant, figure.significant)
    if miss in (Miss.SWAP, Miss.POINT, Miss.LOST) and shortest >= 3:
        return True
    if miss and shortest >= 2:
        return agreeing >= 1
    is_rescaled = stated.digits.rstrip("0") == figure.digits.rstrip("0") and not miss
    is_close = stated.significant > 2 and abs(figure.value / stated.value - 1) < 0.01
    return agreeing >= 2 and not (is_rescaled or is_close)


def _has_source(figure: Figure, formula: Formula) -> bool:
    """Whether the words before a formula, or the rest of its sentence, give a number."""
    text, region, sentence = formula.passage.scan.visible, formula.region, formula.sentence
    stretches = (region.start - _REACH, region.start), (region.end, sentence.formulas[sentence.last].end)
    size, commas = replace(figure, is_negative=False), formula.scope.decimal_comma
    others = (own for stretch in stretches for own, _ in values.printed(text, *stretch, decimal_comma=commas))
    return any(
        own.places >= size.places and size.agrees_with(own) and own.digits[0] == size.digits[0] for own in others
    )
