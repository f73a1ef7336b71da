"""The small edits that may mend a wrong step, each named for the mistake that it undoes.

``causes`` tries them exactly, to explain a step that is known to be wrong. ``slips`` has ``repairs`` try a few kinds in
floating point, to fault a step that is in doubt. Each chooses the kinds that it wants, and where to make them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import TypeVar

from symreg.algebra.numeric.evaluation import describe
from symreg.notation import numbers, printing, tree
from symreg.notation.tree import Node

Tag = TypeVar("Tag")


@dataclass(frozen=True, eq=False)
class Kind:
    rewrite: Callable[[Node], Iterable[Node]]  # what a part may have been meant as; nothing if the kind does not apply
    cause: Callable[[Node, Node], str]  # the mistake in words, from the part and what it becomes
    rank: int  # the higher, the less usual
    scale: int = 1  # for ``repairs``: the edit turns the part's value v into scale × v^exponent
    exponent: int = 1

    def at(self, *parts: Node) -> list[Edit]:
        return [Edit(self, part, new) for part in parts for new in self.rewrite(part)]


@dataclass(frozen=True)
class Edit:
    """``part`` becomes ``new``."""

    kind: Kind
    part: Node
    new: Node

    @property
    def cause(self) -> str:
        return self.kind.cause(self.part, self.new)


def within(
    node: Node, changes: Callable[[Node], Iterable[tuple[Tag, Node]]], *, only_first_in: type[Node] | tuple[()] = ()
) -> Iterator[tuple[Tag, Node]]:
    """Each change of a node or of one of its parts, with the whole node that results. Outer parts come first.

    ``only_first_in`` is a kind of node of which only the first part may change, such as the base of a power.
    """
    yield from changes(node)
    for at, child in enumerate(node.children[:1] if isinstance(node, only_first_in) else node.children):
        for tag, new in within(child, changes, only_first_in=only_first_in):
            yield tag, with_child(node, at, new)


def with_child(node: Node, at: int, new: Node) -> Node:
    return tree.with_children(node, [*node.children[:at], new, *node.children[at + 1 :]])


def _with_negative_base(part: Node) -> Iterator[Node]:
    """-3² as (-3)²."""
    match part:
        case tree.Negative(tree.Power(base, exponent)):
            yield tree.Power(tree.Negative(base), exponent)


def _with_sign_outside(part: Node) -> Iterator[Node]:
    """(-3)² as -3²."""
    match part:
        case tree.Power(tree.Group(tree.Negative(base)), exponent):
            yield tree.Negative(tree.Power(base, exponent))


def _with_point_moved(part: Node) -> Iterator[Node]:
    if isinstance(part, tree.Number) and part.value and part.places is not None:
        for shift in (1, -1, 2, -2, 3, -3):
            value = part.value * Fraction(10) ** shift
            places = max(0, part.places - shift) if part.places else numbers.terminating_places(value)
            yield tree.Number(value, places, span=part.span)


def _moved_point(part: Node, new: Node) -> str:
    has_point = any(isinstance(number, tree.Number) and number.places for number in (part, new))
    return f"{'a decimal point' if has_point else 'a zero'}: {describe(part)} for {printing.text(new)}"


def _swaps(part: Node) -> dict[Node, str]:
    """Each number that differs from a printed one by a swap of neighbouring digits, with that swap in words."""
    if not (isinstance(part, tree.Number) and part.value and part.places is not None):
        return {}
    digits = numbers.digits_of(part.value, part.places)
    pairs = [at for at in range(len(digits) - 1) if digits[at : at + 2].isdigit() and "e" not in digits]
    swapped = (digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :] for at in pairs)
    return {
        tree.Number(Fraction(new), part.places, span=part.span): f"{digits} for {new}"
        for new in swapped
        if new != digits
    }


def _with_brackets(part: Node) -> Iterator[Node]:
    """a + b/c as (a + b)/c, a/b c as a/(b c), and the like."""
    match part:
        case tree.Sum(terms):
            yield from (replace(part, terms=new) for at in range(len(terms)) for new in _bracketings(terms, at))
        case tree.Product((tree.Quotient(numerator, denominator), *rest)):
            yield tree.Quotient(numerator, tree.Product((denominator, *rest)))


def _bracketings(terms: tuple[Node, ...], at: int) -> Iterator[tuple[Node, ...]]:
    """The ways in which one term might have been meant to reach over its neighbours."""
    before, term, after = terms[:at], terms[at], terms[at + 1 :]
    sign, magnitude = tree.unsigned(term)

    def signed(node: Node) -> Node:
        return node if sign > 0 else tree.Negative(node)

    if sign < 0 and after:
        yield (*before, tree.Negative(tree.Sum((magnitude, *after))))
    if isinstance(magnitude, tree.Quotient):
        top, bottom = magnitude.numerator, magnitude.denominator
        yield (tree.Quotient(tree.Sum((*before, signed(top))), bottom), *after)
        yield (*before, signed(tree.Quotient(top, tree.Sum((bottom, *after)))))
        yield (tree.Quotient(tree.Sum((*before, signed(top))), tree.Sum((bottom, *after))),)
    if isinstance(magnitude, tree.Product):
        first, *middle, last = magnitude.factors
        yield (*before, signed(tree.Product((first, *middle, tree.Sum((last, *after))))))
        yield (tree.Product((tree.Sum((*before, signed(first))), *middle, last)), *after)


def _upside_down(part: Node) -> Iterator[Node]:
    if isinstance(part, tree.Quotient):
        yield replace(part, numerator=part.denominator, denominator=part.numerator)


def _without_square(part: Node) -> Iterator[Node]:
    if isinstance(part, tree.Power) and part.exponent == tree.TWO:
        yield part.base


def _without_root(part: Node) -> Iterator[Node]:
    if isinstance(part, tree.Function) and part.name == "sqrt":
        yield part.arguments[0]


def _exchanged(part: Node) -> Iterator[Node]:
    """r a/b as r b/a."""
    if isinstance(part, tree.Quotient):
        for top, bottom in product(tree.names(part.numerator), tree.names(part.denominator)):
            yield tree.substitute(part, {top: tree.Name(bottom), bottom: tree.Name(top)})


def _other_operation(part: Node) -> Iterator[Node]:
    match part:
        case tree.Quotient(top, bottom):
            yield tree.Product((tree.Group(top), tree.Group(bottom)))
        case tree.Product(factors):
            for at, factor in enumerate(factors):
                yield tree.Quotient(tree.multiplied(factors[:at] + factors[at + 1 :]), factor)


def _magnitude(part: Node) -> str:
    return describe(tree.unsigned(part)[1])


NEGATIVE_BASE = Kind(_with_negative_base, lambda *_: "missing brackets around a negative number", rank=-1)
SIGN_OF_SQUARE = Kind(_with_sign_outside, lambda *_: "the sign of a square", rank=-1)
SIGN = Kind(lambda part: [tree.negated(part)], lambda part, _: f"the sign of {_magnitude(part)}", rank=0, scale=-1)
DECIMAL_POINT = Kind(_with_point_moved, _moved_point, rank=1)
BRACKETS = Kind(_with_brackets, lambda *_: "missing brackets", rank=2)
LOST_SQUARE = Kind(
    lambda part: [tree.Power(part, tree.TWO)], lambda part, _: f"a lost square on {describe(part)}", rank=2, exponent=2
)
LOST_FACTOR = Kind(
    lambda part: [tree.Product((tree.TWO, part))],
    lambda part, _: f"a lost factor of 2 on {_magnitude(part)}",
    rank=2,
    scale=2,
)
SWAPPED_DIGITS = Kind(_swaps, lambda part, new: f"swapped digits: {_swaps(part)[new]}", rank=3)
UPSIDE_DOWN = Kind(_upside_down, lambda *_: "a fraction upside down", rank=3)
STRAY_SQUARE = Kind(
    _without_square,
    lambda _, base: f"a square left out of the result, or a stray one on {describe(tree.bare(base))}",
    rank=3,
)
STRAY_ROOT = Kind(_without_root, lambda part, _: f"a stray root in {describe(part)}", rank=3)
LOST_ROOT = Kind(
    lambda part: [tree.Function("sqrt", (part,))], lambda part, _: f"a lost root on {describe(part)}", rank=3
)
EXCHANGED = Kind(_exchanged, lambda part, _: f"two symbols exchanged in {describe(part)}", rank=3)
OTHER_OPERATION = Kind(
    _other_operation, lambda part, _: f"multiplying for dividing, or the reverse, in {describe(part)}", rank=3
)
# Any number may stand for any other, so there is no list: ``repairs`` solves for the one that fits.
OTHER_NUMBER = Kind(lambda _: [], lambda part, new: f"{describe(part)} for {printing.text(new)}", rank=3)
