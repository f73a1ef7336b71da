"""The small edits that may turn a quoted formula into a standard one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import combinations

from symreg.checking.mending import edits
from symreg.notation import tree
from symreg.notation.tree import Node


class Misprint(StrEnum):
    SIGN = "a sign"
    COUNT = "a count that is out by one"
    UPSIDE_DOWN = "a fraction upside down"
    REVERSED = "a difference the wrong way round"
    LOST_SQUARE = "a lost square"
    STRAY_SQUARE = "a stray square"
    SQUARE_INSIDE = "a square inside its bracket"
    LABEL_LACKS_SQUARE = "a lost square on the left"
    LABEL_HAS_SQUARE = "a stray square on the left"
    LOST_ROOT = "a lost root"
    STRAY_ROOT = "a stray root"
    LOST_FACTOR = "a lost factor"
    LOST_TWO = "a lost factor of 2"
    STRAY_FACTOR = "a stray factor"
    LOST_DIVISOR = "a lost divisor"
    OTHER_SYMBOL = "one symbol for another"
    EXCHANGED = "two symbols exchanged"
    LOST_INVERSE = "a lost inverse"
    STRAY_INVERSE = "a stray inverse"
    LOST_TRANSPOSE = "a lost transpose"
    STRAY_TRANSPOSE = "a stray transpose"
    ORDER = "a product in the wrong order"


FAR_FETCHED = (Misprint.LOST_ROOT, Misprint.EXCHANGED)  # they also undo other slips, but in a roundabout way
OF_SCALE = (Misprint.LOST_DIVISOR, Misprint.LOST_FACTOR, Misprint.STRAY_FACTOR, Misprint.COUNT)
OF_SYMBOLS = (Misprint.OTHER_SYMBOL, Misprint.EXCHANGED)
_OF_ANY_PART = {
    Misprint.STRAY_SQUARE: edits.STRAY_SQUARE,
    Misprint.STRAY_ROOT: edits.STRAY_ROOT,
    Misprint.UPSIDE_DOWN: edits.UPSIDE_DOWN,
}
_OF_SYMBOLIC_PART = {Misprint.LOST_SQUARE: edits.LOST_SQUARE, Misprint.LOST_ROOT: edits.LOST_ROOT}
_INVERSE = tree.Negative(tree.ONE)

Edit = tuple[Misprint, Node]  # a misprint, and the formula as it would be without it


@dataclass(frozen=True)
class Leeway:
    """What a world allows."""

    size: str | None  # the symbol for the number of observations
    is_in_rows: bool  # the quote has a sum over the observations
    has_fixed_counts: bool
    factors: tuple[str, ...]  # that a whole side may have lost
    divisors: tuple[str, ...]


def of_label(label: Node, *, is_letter: bool) -> Iterator[Edit]:
    """Nobody squares an abbreviation such as SER."""
    if isinstance(label, tree.Power):
        yield Misprint.LABEL_HAS_SQUARE, label.base
    elif is_letter:
        yield Misprint.LABEL_LACKS_SQUARE, tree.Power(label, tree.TWO)


@lru_cache(maxsize=64)
def of_symbols(side: Node, twins: tuple[tuple[str, str], ...]) -> tuple[Edit, ...]:
    """``twins`` pairs a symbol with each that it may have been typed for."""

    def swaps(part: Node) -> Iterator[Edit]:
        meant = (twin for typed, twin in twins if isinstance(part, tree.Name) and typed == part.id)
        return ((Misprint.OTHER_SYMBOL, tree.Name(twin)) for twin in meant)

    return tuple(edits.within(side, swaps, only_first_in=tree.Series)) if twins else ()


@lru_cache(maxsize=256)
def of_side(side: Node, leeway: Leeway, *, is_count: bool) -> tuple[Edit, ...]:
    """``is_count`` marks degrees of freedom."""
    has_inverse = any(isinstance(part, tree.Power) and part.exponent == _INVERSE for part in tree.walk(side))

    def of_part(part: Node) -> Iterator[Edit]:
        yield from _of_part(part, leeway)
        if tree.contains(side, tree.Transpose):
            yield from _of_matrix(part, may_transpose=has_inverse)

    found = (*_of_whole(side, leeway, is_count=is_count), *edits.within(side, of_part, only_first_in=tree.Series))
    most = _oddities(side)
    return tuple(edit for edit in found if _oddities(edit[1]) <= most)


def _oddities(node: Node) -> int:
    """No book prints (σ²)² or n/1, so an edit that leads to one fits only by chance."""
    return sum(
        (isinstance(part, tree.Power) and isinstance(part.base, tree.Power))
        or (isinstance(part, tree.Quotient) and part.denominator == tree.ONE)
        for part in tree.walk(node)
    )


def _of_whole(side: Node, leeway: Leeway, *, is_count: bool) -> Iterator[Edit]:
    if is_count and leeway.has_fixed_counts and isinstance(side, tree.Name):
        yield Misprint.COUNT, tree.difference(side, tree.ONE)
    if isinstance(side, tree.Quotient):
        yield Misprint.SIGN, tree.Negative(side)
    yield from ((Misprint.LOST_FACTOR, tree.Product((tree.Name(factor), side))) for factor in leeway.factors)
    yield from ((Misprint.LOST_DIVISOR, _divided(side, tree.Name(divisor))) for divisor in leeway.divisors)
    for first, second in combinations(tree.names(side), 2):
        yield Misprint.EXCHANGED, tree.substitute(side, {first: tree.Name(second), second: tree.Name(first)})


def _divided(side: Node, divisor: Node) -> Node:
    if isinstance(side, tree.Function) and side.name == "sqrt":
        return side.map(lambda inner: tree.Quotient(inner, divisor))
    return tree.Quotient(side, divisor)


def _of_part(part: Node, leeway: Leeway) -> Iterator[Edit]:
    match part:
        case tree.Sum(terms):
            yield from _of_terms(terms, leeway)
        case tree.Power(tree.Constant("e"), exponent) | tree.Function("exp", (exponent,)):
            yield Misprint.SIGN, tree.Function("exp", (tree.negated(exponent),))
            yield Misprint.LOST_TWO, tree.Function("exp", (tree.Quotient(exponent, tree.TWO),))
        case tree.Power(base, exponent) if leeway.has_fixed_counts and tree.names(exponent):
            yield Misprint.COUNT, tree.Power(base, tree.difference(exponent, tree.ONE))
        case tree.Product(factors) if leeway.size and tree.Name(leeway.size) in factors and leeway.is_in_rows:
            yield Misprint.STRAY_FACTOR, tree.multiplied([each for each in factors if each != tree.Name(leeway.size)])
    kinds = _OF_ANY_PART | _OF_SYMBOLIC_PART if tree.names(part) or tree.contains(part, tree.Constant) else _OF_ANY_PART
    yield from ((misprint, new) for misprint, kind in kinds.items() for new in kind.rewrite(part))
    if (
        leeway.size
        and isinstance(part, tree.Quotient | tree.Product | tree.Series)
        and tree.contains(part, tree.Series)
    ):
        yield Misprint.LOST_DIVISOR, tree.Quotient(part, tree.Name(leeway.size))


def _of_terms(terms: Sequence[Node], leeway: Leeway) -> Iterator[Edit]:
    """n - 3 for n - 2 may be a model with one more term, but n_1 + n_2 - 3 is no special case."""
    may_recount = leeway.has_fixed_counts or len(tree.names(*terms)) > 1
    for at, term in enumerate(terms):
        before, after = terms[:at], terms[at + 1 :]
        yield Misprint.SIGN, tree.Sum((*before, tree.negated(term), *after))
        if tree.names(term) and not leeway.is_in_rows:
            sign, size = tree.unsigned(term)
            doubled = tree.Product((tree.TWO, size))
            yield Misprint.LOST_TWO, tree.Sum((*before, doubled if sign > 0 else tree.Negative(doubled), *after))
        if (count := tree.whole_number(term)) in (-3, -2, -1):
            for new in (count - 1, count + 1) if may_recount else (count - 1,):
                changed = [tree.number(new)] if new else []
                yield Misprint.COUNT, tree.summed((*before, *changed, *after))
    if len(terms) == 2 and isinstance(terms[1], tree.Negative):
        yield Misprint.REVERSED, tree.difference(terms[1].operand, terms[0])
        if isinstance(square := terms[1].operand, tree.Power):
            yield Misprint.SQUARE_INSIDE, tree.Power(tree.difference(terms[0], square.base), square.exponent)


def _of_matrix(part: Node, *, may_transpose: bool) -> Iterator[Edit]:
    """Without an inverse, X'β may be about one observation."""
    match part:
        case tree.Power(base, exponent) if exponent == _INVERSE:
            yield Misprint.STRAY_INVERSE, base
        case tree.Transpose(operand) if may_transpose:
            yield Misprint.STRAY_TRANSPOSE, operand
        case tree.Product() | tree.Name():
            yield Misprint.LOST_INVERSE, tree.Power(part, _INVERSE)
    if isinstance(part, tree.Product) and len(part.factors) == 2:
        yield Misprint.ORDER, tree.Product(part.factors[::-1])
    if isinstance(part, tree.Name) and may_transpose:
        yield Misprint.LOST_TRANSPOSE, tree.Transpose(part)
