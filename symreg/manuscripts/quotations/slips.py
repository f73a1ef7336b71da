"""The small edits that may turn a quoted formula into a standard one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from symreg.notation import tree
from symreg.notation.tree import Node

FAR_FETCHED = ("a lost root", "two symbols exchanged")  # they also undo other slips, but in a roundabout way
_INVERSE = tree.Negative(tree.ONE)


@dataclass(frozen=True)
class Leeway:
    """What a world allows. ``twins`` pairs a symbol with each that it may have been typed for."""

    twins: tuple[tuple[str, str], ...]
    size: str | None  # the symbol for the number of observations
    has_fixed_counts: bool


def of_label(label: Node) -> Iterator[tuple[str, Node]]:
    if isinstance(label, tree.Power):
        yield "a stray square on the left", label.base
    else:
        yield "a lost square on the left", tree.Power(label, tree.TWO)


def of_side(side: Node, leeway: Leeway, *, is_count: bool) -> Iterator[tuple[str, Node]]:
    """Each slip in words, with the side as it would be without it. ``is_count`` marks degrees of freedom."""
    has_inverse = any(isinstance(part, tree.Power) and part.exponent == _INVERSE for part in tree.walk(side))

    def within(part: Node) -> Iterator[tuple[str, Node]]:
        yield from _of_part(part, leeway)
        if tree.contains(side, tree.Transpose):
            yield from _of_matrix(part, may_transpose=has_inverse)
        for at, child in enumerate(part.children[:1] if isinstance(part, tree.Series) else part.children):
            for slip, new in within(child):
                yield slip, tree.with_children(part, (*part.children[:at], new, *part.children[at + 1 :]))

    if is_count and leeway.has_fixed_counts and isinstance(side, tree.Name):
        yield "a count that is out by one", tree.difference(side, tree.ONE)
    if isinstance(side, tree.Quotient):
        yield "a sign", tree.Negative(side)
    for first, second in combinations(tree.names(side), 2):
        yield "two symbols exchanged", tree.substitute(side, {first: tree.Name(second), second: tree.Name(first)})
    yield from within(side)


def _of_part(part: Node, leeway: Leeway) -> Iterator[tuple[str, Node]]:
    match part:
        case tree.Sum(terms):
            yield from _of_terms(terms, leeway)
        case tree.Power(base, tree.TWO):
            yield "a stray square", base
        case tree.Power(tree.Constant("e"), exponent) | tree.Function("exp", (exponent,)):
            yield "a sign", tree.Function("exp", (tree.negated(exponent),))
            yield "a lost factor of 2", tree.Function("exp", (tree.Quotient(exponent, tree.TWO),))
        case tree.Product(factors) if leeway.size and tree.contains(part, tree.Series):
            yield "a stray factor", tree.multiplied([each for each in factors if each != tree.Name(leeway.size)])
        case tree.Function("sqrt", (inner,)):
            yield "a stray root", inner
        case tree.Quotient(top, bottom):
            yield "a fraction upside down", tree.Quotient(bottom, top)
        case tree.Name(name):
            yield from (("one symbol for another", tree.Name(twin)) for typed, twin in leeway.twins if typed == name)
    if tree.names(part) or tree.contains(part, tree.Constant):
        yield "a lost square", tree.Power(part, tree.TWO)
        yield "a lost root", tree.Function("sqrt", (part,))
    if leeway.size and isinstance(part, tree.Quotient | tree.Product) and tree.contains(part, tree.Series):
        yield "a lost factor", tree.Quotient(part, tree.Name(leeway.size))


def _of_terms(terms: Sequence[Node], leeway: Leeway) -> Iterator[tuple[str, Node]]:
    """n - 3 for n - 2 may be a model with one more term, but n_1 + n_2 - 3 is no special case."""
    may_recount = leeway.has_fixed_counts or len(tree.names(*terms)) > 1
    for at, term in enumerate(terms):
        before, after = terms[:at], terms[at + 1 :]
        yield "a sign", tree.Sum((*before, tree.negated(term), *after))
        if (count := tree.whole_number(term)) in (-3, -2, -1):
            for new in (count - 1, count + 1) if may_recount else (count - 1,):
                changed = [tree.number(new)] if new else []
                yield "a count that is out by one", tree.summed((*before, *changed, *after))
    if len(terms) == 2 and isinstance(terms[1], tree.Negative):
        yield "a difference the wrong way round", tree.difference(terms[1].operand, terms[0])


def _of_matrix(part: Node, *, may_transpose: bool) -> Iterator[tuple[str, Node]]:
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
