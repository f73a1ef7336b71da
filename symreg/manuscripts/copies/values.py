"""The values that a text gives to named quantities, and the numbers that it prints."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symreg.algebra import filled_in
from symreg.checking.judging.arithmetic import is_numeric
from symreg.errors import Span
from symreg.manuscripts.copies.digits import Figure
from symreg.manuscripts.document import Formula
from symreg.notation import number_grammar, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

_ALONE = r"(?=[0-9.])(?<![\w.])(?:{})(?![0-9]|\.[0-9])"
_WITH_POINT = re.compile(_ALONE.format(number_grammar.IN_FORMULA))
_WITH_COMMA = re.compile(_ALONE.format(f"{number_grammar.WITH_DECIMAL_COMMA}|{number_grammar.IN_FORMULA}"))


@dataclass(frozen=True)
class Value:
    """The 1.39 of s = 1.39, or of s = √1.93 = 1.39, which is worked out."""

    formula: Formula
    quantity: Node
    figure: Figure
    span: Span
    is_worked_out: bool

    def distance_to(self, formula: Formula) -> int:
        """The characters of prose up to a later formula."""
        return formula.moment.position.distance - self.formula.moment.position.distance


def value_of(statement: Statement, formula: Formula) -> Value | None:
    """The number that ends a chain, if a name opens it."""
    label, last = statement.sides[0], statement.sides[-1]
    if label is None or last is None or last.span is None or not (figure := Figure.of(last)):
        return None
    if not (filled_in.is_named(label) or isinstance(label, tree.Series)):
        return None
    return Value(formula, filled_in.key(label), figure, last.span, is_worked_out(statement))


def is_worked_out(statement: Statement) -> bool:
    """Whether a chain ends in arithmetic and its result."""
    if len(statement.sides) < 2 or statement.relations[-1].sign not in ("=", "≈"):
        return False
    working, result = statement.sides[-2:]
    return bool(working and result and is_working(working) and Figure.of(result))


def is_working(side: Node) -> bool:
    """Whether a side is arithmetic that has yet to be done."""
    is_operation = isinstance(
        tree.unsigned(side)[1], tree.Sum | tree.Product | tree.Quotient | tree.Power | tree.Function
    )
    return is_operation and is_numeric(side)


def printed(
    text: str, start: int, end: int, *, decimal_comma: bool, shortest: int = 1
) -> Iterator[tuple[Figure, Span]]:
    """The numbers in a stretch of text, without their signs. ``shortest`` counts characters."""
    for found in (_WITH_COMMA if decimal_comma else _WITH_POINT).finditer(text, max(0, start), end):
        if len(found[0]) < shortest:
            continue
        mark = "," if decimal_comma and "," in found[0] else "."
        if "e" not in found[0].lower() and (figure := Figure.of_text(found[0], mark)):
            yield figure, Span(text, *found.span())
