"""The small edits that may turn a quoted formula into a standard one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from symreg.notation import tree
from symreg.notation.tree import Node

FAR_FETCHED = ("a lost root", "two symbols exchanged")  # they also undo other slips, but in a roundabout way
OF_SCALE = ("a lost divisor", "a lost factor", "a stray factor", "a count that is out by one")
OF_SYMBOLS = ("one symbol for another", "two symbols exchanged")
_INVERSE = tree.Negative(tree.ONE)

Edit = tuple[str, Node]  # a slip in words, and the formula as it would be without it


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
        yield "a stray square on the left", label.base
    elif is_letter:
        yield "a lost square on the left", tree.Power(label, tree.TWO)


@lru_cache(maxsize=64)
def of_symbols(side: Node, twins: tuple[tuple[str, str], ...]) -> tuple[Edit, ...]:
    """``twins`` pairs a symbol with each that it may have been typed for."""

    def swaps(part: Node) -> Iterator[Edit]:
        meant = (twin for typed, twin in twins if isinstance(part, tree.Name) and typed == part.id)
        return (("one symbol for another", tree.Name(twin)) for twin in meant)

    return tuple(_within(side, swaps)) if twins else ()


@lru_cache(maxsize=256)
def of_side(side: Node, leeway: Leeway, *, is_count: bool) -> tuple[Edit, ...]:
    """``is_count`` marks degrees of freedom."""
    has_inverse = any(isinstance(part, tree.Power) and part.exponent == _INVERSE for part in tree.walk(side))

    def edits(part: Node) -> Iterator[Edit]:
        yield from _of_part(part, leeway)
        if tree.contains(side, tree.Transpose):
            yield from _of_matrix(part, may_transpose=has_inverse)

    return (*_of_whole(side, leeway, is_count=is_count), *_within(side, edits))


def _within(part: Node, edits: Callable[[Node], Iterator[Edit]]) -> Iterator[Edit]:
    yield from edits(part)
    for at, child in enumerate(part.children[:1] if isinstance(part, tree.Series) else part.children):
        for slip, new in _within(child, edits):
            yield slip, tree.with_children(part, (*part.children[:at], new, *part.children[at + 1 :]))


def _of_whole(side: Node, leeway: Leeway, *, is_count: bool) -> Iterator[Edit]:
    if is_count and leeway.has_fixed_counts and isinstance(side, tree.Name):
        yield "a count that is out by one", tree.difference(side, tree.ONE)
    if isinstance(side, tree.Quotient):
        yield "a sign", tree.Negative(side)
    yield from (("a lost factor", tree.Product((tree.Name(factor), side))) for factor in leeway.factors)
    yield from (("a lost divisor", _divided(side, tree.Name(divisor))) for divisor in leeway.divisors)
    for first, second in combinations(tree.names(side), 2):
        yield "two symbols exchanged", tree.substitute(side, {first: tree.Name(second), second: tree.Name(first)})


def _divided(side: Node, divisor: Node) -> Node:
    if isinstance(side, tree.Function) and side.name == "sqrt":
        return side.map(lambda inner: tree.Quotient(inner, divisor))
    return tree.Quotient(side, divisor)


def _of_part(part: Node, leeway: Leeway) -> Iterator[Edit]:
    match part:
        case tree.Sum(terms):
            yield from _of_terms(terms, leeway)
        case tree.Power(base, tree.TWO):
            yield "a stray square", base
        case tree.Power(tree.Constant("e"), exponent) | tree.Function("exp", (exponent,)):
            yield "a sign", tree.Function("exp", (tree.negated(exponent),))
            yield "a lost factor of 2", tree.Function("exp", (tree.Quotient(exponent, tree.TWO),))
        case tree.Power(base, exponent) if leeway.has_fixed_counts and tree.names(exponent):
            yield "a count that is out by one", tree.Power(base, tree.difference(exponent, tree.ONE))
        case tree.Product(factors) if leeway.size and tree.Name(leeway.size) in factors and leeway.is_in_rows:
            yield "a stray factor", tree.multiplied([each for each in factors if each != tree.Name(leeway.size)])
        case tree.Function("sqrt", (inner,)):
            yield "a stray root", inner
        case tree.Quotient(top, bottom):
            yield "a fraction upside down", tree.Quotient(bottom, top)
    if tree.names(part) or tree.contains(part, tree.Constant):
        yield "a lost square", tree.Power(part, tree.TWO)
        yield "a lost root", tree.Function("sqrt", (part,))
    if (
        leeway.size
        and isinstance(part, tree.Quotient | tree.Product | tree.Series)
        and tree.contains(part, tree.Series)
    ):
        yield "a lost divisor", tree.Quotient(part, tree.Name(leeway.size))


def _of_terms(terms: Sequence[Node], leeway: Leeway) -> Iterator[Edit]:
    """n - 3 for n - 2 may be a model with one more term, but n_1 + n_2 - 3 is no special case."""
    may_recount = leeway.has_fixed_counts or len(tree.names(*terms)) > 1
    for at, term in enumerate(terms):
        before, after = terms[:at], terms[at + 1 :]
        yield "a sign", tree.Sum((*before, tree.negated(term), *after))
        if tree.names(term) and not leeway.is_in_rows:
            sign, size = tree.unsigned(term)
            doubled = tree.Product((tree.TWO, size))
            yield "a lost factor of 2", tree.Sum((*before, doubled if sign > 0 else tree.Negative(doubled), *after))
        if (count := tree.whole_number(term)) in (-3, -2, -1):
            for new in (count - 1, count + 1) if may_recount else (count - 1,):
                changed = [tree.number(new)] if new else []
                yield "a count that is out by one", tree.summed((*before, *changed, *after))
    if len(terms) == 2 and isinstance(terms[1], tree.Negative):
        yield "a difference the wrong way round", tree.difference(terms[1].operand, terms[0])
        if isinstance(square := terms[1].operand, tree.Power):
            yield "a square inside its bracket", tree.Power(tree.difference(terms[0], square.base), square.exponent)


def _of_matrix(part: Node, *, may_transpose: bool) -> Iterator[Edit]:
    """Without an inverse, X'β may be about one observation."""
    match part:
        case tree.Power(base, exponent) if exponent == _INVERSE:
            yield "a stray inverse", base
        case tree.Transpose(operand) if may_transpose:
            yield "a stray transpose", operand
        case tree.Product() | tree.Name():
            yield "a lost inverse", tree.Power(part, _INVERSE)
    if isinstance(part, tree.Product) and len(part.factors) == 2:
        yield "a product in the wrong order", tree.Product(part.factors[::-1])
    if isinstance(part, tree.Name) and may_transpose:
        yield "a lost transpose", tree.Transpose(part)
