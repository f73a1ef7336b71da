"""Whether one equation is another, solved for a different symbol, or would be after one edit."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symreg.algebra import decisions
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.outcomes import Proved
from symreg.checking.mending import edits
from symreg.checking.mending.edits import Edit, Kind
from symreg.errors import LimitError
from symreg.notation import printing, tree
from symreg.notation.tree import Node

_POINTS, _NEEDED = 8, 2  # points that are tried, and at how many both equations must have a value


@dataclass(frozen=True)
class Equation:
    left: Node
    right: Node

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(tree.names(self.left, self.right))

    @cached_property
    def subject(self) -> str | None:
        """The symbol that it is solved for."""
        left = tree.bare(self.left)
        return left.id if isinstance(left, tree.Name) and left.id not in tree.names(self.right) else None

    def given(self, solved: Equation) -> Equation:
        value = {solved.subject: tree.Group(solved.right)} if solved.subject else {}
        return Equation(tree.substitute(self.left, value), tree.substitute(self.right, value))


def in_symbols(left: Node, right: Node) -> Equation:
    """An equation in which each sum and each value of a function is one symbol, as is an R² with no other R."""
    both = _with_symbols(tree.Tuple((left, right)))
    parts = list(tree.walk(both))
    for name in tree.names(both):
        square = tree.Power(tree.Name(name), tree.TWO)
        if (name[0] == "R" or square == tree.bare(left)) and parts.count(square) == parts.count(square.base):
            both = _replaced(both, square, printing.text(square))
    return Equation(*both.children)


def _with_symbols(node: Node) -> Node:
    if isinstance(node, tree.Call | tree.Series):
        return tree.Name(printing.text(node), span=node.span)
    return node.map(_with_symbols)


def _replaced(node: Node, part: Node, name: str) -> Node:
    return tree.Name(name, span=node.span) if node == part else node.map(lambda child: _replaced(child, part, name))


def _consequences(first: Equation, second: Equation) -> list[Equation]:
    """Each of two equations with the other put in, as far as that is solved for a symbol."""
    return [one.given(other) for one, other in ((second, first), (first, second)) if other.subject]


def agree(first: Equation, second: Equation) -> bool | None:
    """Whether they have the same solutions at some points. None if they have no values there."""
    outcomes = [_holds(each) for each in _consequences(first, second)]
    return True if True in outcomes else False if False in outcomes else None


def proof(first: Equation, second: Equation) -> Proved | None:
    """That one of them satisfies the other, if there is a short proof."""
    for each in _consequences(first, second):
        outcome = decisions.is_proved(each.left, each.right) and decisions.decide(each.left, each.right)
        if isinstance(outcome, Proved):
            return outcome
    return None


def _holds(equation: Equation) -> bool | None:
    agreements = 0
    for number in range(_POINTS):
        point = {name: _value(number, at) for at, name in enumerate(sorted(equation.symbols))}
        with suppress(UndefinedError, UndecidedError, LimitError):
            if intervals.sign(evaluate(equation.left, point) - evaluate(equation.right, point)) in (-1, 1):
                return False
            agreements += 1
        if agreements == _NEEDED:
            return True
    return None


def _value(number: int, at: int) -> Fraction:
    """Unrelated positive values. Those of every other point are below 1, as a share must be."""
    return Fraction(pow(at + 3 * number + 2, 5, 97) + 1, 29 if number % 2 else 101)


_KINDS = (
    edits.UPSIDE_DOWN,
    edits.SIGN,
    edits.STRAY_SQUARE,
    edits.LOST_SQUARE,
    edits.STRAY_ROOT,
    edits.LOST_ROOT,
    edits.EXCHANGED,
    edits.OTHER_OPERATION,
)


def mended(original: Equation, copy: Equation) -> tuple[Edit, Equation] | None:
    """One edit with which the copy would agree with the original, and what it then is."""
    for kind in _KINDS:
        candidates = [(edit, Equation(copy.left, side)) for edit, side in _edited(copy.right, kind)]
        if not copy.subject:
            candidates += [(edit, Equation(side, copy.right)) for edit, side in _edited(copy.left, kind)]
        if found := next((own for own in candidates if agree(original, own[1])), None):
            return found
    return None


def _edited(node: Node, kind: Kind) -> Iterator[tuple[Edit, Node]]:
    return edits.within(node, lambda part: ((edit, edit.new) for edit in kind.at(part)), only_first_in=tree.Power)
