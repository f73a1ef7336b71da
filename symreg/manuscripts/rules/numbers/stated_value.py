"""One value is stated for a symbol, and another is put in for it.

The formula stands in the same chain as its numbers, or has the same label earlier in the file. Its other values
must be those that were stated, and the number put in must stand nowhere in the text just before. This is a warning,
since the text may have moved on to another case.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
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
            for general, working in _fillings(statement, formulas) if known and not values.is_faulted(formula) else ():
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
    compared = [_compared(reading, known, formula) for reading in readings if not reading.slips]
    if not compared:
        return None
    agreeing, differing = min(compared, key=lambda pair: (len(pair[1]), -len(pair[0])))
    if len({(stated.quantity, figure) for stated, figure, _ in differing}) != 1:
        return None
    stated, figure, node = differing[0]
    miss = miss_between(stated.figure, figure)
    if node.span is None or not _is_evident(miss, stated.figure, figure, len(agreeing)):
        return None
    if miss is not Miss.SIGN and _has_source(figure, formula):
        return None
    message = f"{printing.text(stated.quantity)} is {stated.figure} above, but {figure} is put in for it"
    return suspected(
        node.span, f"{message}: {miss}" if miss and figure.significant > 1 else message, against=stated.span
    )


def _compared(reading: Reading, known: Known, formula: Formula) -> tuple[set[Node], list[tuple[Value, Figure, Node]]]:
    """The quantities that have a stated value, and the places where one has another."""
    agreeing, differing = set(), []
    for quantity, node in reading.values:
        stated = [own for own in known.get(quantity, ()) if own.distance_to(formula) <= _REACH]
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
