"""The claims of a statement that could be standard formulas: labelled equations, limits and distributions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

from symreg.catalogue.printed.spellings import is_label
from symreg.errors import Span, SymregError
from symreg.manuscripts.quotations.renaming import orders, renamed
from symreg.manuscripts.quotations.symbols import NotQuotedError, Symbol, Symbols, key_of
from symreg.notation import names, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import Statement, read_expression
from symreg.notation.tree import Node

_LARGEST, _LONGEST = 80, 400  # parts and characters of a side
_SHORTEST_UNLABELLED = 5  # parts
_NEW_SYMBOLS = 2
_ONE_LESS_PI = tree.difference(tree.ONE, tree.Constant("pi"))
_IS_DISTRIBUTED = re.compile(r"\\sim(?![a-z])|[~∼]")
_FONTS = re.compile(r"\\(?:math\w+|text\w*|operatorname)\s*\{(\w)\}|\\(?:left|right|[,;! ])")
_DISTRIBUTION = re.compile(r"(t|T|F|(?:\\?chi|χ)(?:\^2|\^\{2\}|²)?)\s*(?:_\{\(?([^{}]+?)\)?\}|_(\w+)|\((.+)\))")

Pair = tuple[Node, Node]


class Place(Enum):
    WHOLE = auto()  # the quote is all of a step, so that it can be confirmed
    LABELLED = auto()  # it is a later side of a chain, an approximation, or one case
    UNLABELLED = auto()


@dataclass(frozen=True)
class Quote:
    """Equations that must hold under one reading of their symbols. Each left side is a label or a place."""

    pairs: tuple[Pair, ...]
    printed: Mapping[str, Symbol]
    span: Span
    place: Place

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tree.names(*(side for pair in self.pairs for side in pair))

    @cached_property
    def size(self) -> int:
        return tree.size(*(side for _, side in self.pairs))


def as_announced(statement: Statement, key: str) -> Iterator[Quote]:
    """A formula with no label or a plain one, as the quantity that the words before it announce."""
    *labels, side = statement.sides
    is_plain = len(labels) <= 1 and all(isinstance(label, tree.Name) and key_of(label) != key for label in labels)
    is_plain &= all(relation.sign == "=" for relation in statement.relations)
    if is_plain and side and side.span and tree.size(side) >= _SHORTEST_UNLABELLED:
        yield from _quote([(tree.Name(key), side)], side.span)


def as_defined(label: Node, formula: Node, span: Span) -> Iterator[Quote]:
    return _quote([(label, formula)], span, Place.WHOLE)


def quotes(statement: Statement) -> Iterator[Quote]:
    sides = statement.sides
    if statement.is_hypothesis:
        return
    labels = [(at, own) for at, own in enumerate(sides[: min(2, len(sides) - 1)]) if own and _is_known_label(own)]
    for at, relation in enumerate(statement.relations):
        label, side, before = sides[0], sides[at + 1], sides[at]
        if side is None or before is None:
            break
        if relation.sign == "~" and _IS_DISTRIBUTED.search(relation.span.text):
            yield from _quote(_distributed(label, before, side), relation.span)
        elif bound := _deviation(before):
            yield from _quote([(tree.Name("~tail"), side), (tree.Name("~tail1"), bound)], relation.span)
        if relation.sign not in ("=", ":=", "≈"):
            break
        is_plain = at == 0 and relation.sign != "≈" and not isinstance(tree.bare(side), tree.Cases)
        for own in (own for place, own in labels if place == at or (place < at and _is_in_new_terms(side, before))):
            yield from _quote([(own, side)], relation.span, Place.WHOLE if is_plain else Place.LABELLED)
    for limit, estimate, margin in _limits(sides):
        if limit.span:
            yield from _quote([(tree.Call("±", (tree.summed(estimate),)), margin)], limit.span)


def _is_in_new_terms(side: Node, before: Node) -> bool:
    """Otherwise a later side of a chain quotes nothing: it works on the side before it, or puts in a special case."""
    return len(set(tree.names(side)) - set(tree.names(before))) >= _NEW_SYMBOLS


def _limits(sides: Sequence[Node | None]) -> Iterator[tuple[Node, Sequence[Node], Node]]:
    """Each limit of a ± m, (a - m, a + m) and a - m < μ < a + m, with the terms of a, and m."""
    ends = [(sides[0], sides[2])] if len(sides) == 3 else []
    for side in sides:
        match side:
            case tree.Sum((*estimate, tree.PlusMinus(margin))):
                yield side, estimate, margin
            case tree.Tuple((lower, upper)):
                ends.append((lower, upper))
    for pair in ends:
        match pair:
            case tree.Sum((*centre, tree.Negative(below))) as low, tree.Sum((*same, above)) as high if centre == same:
                yield from ((low, centre, below), (high, centre, above))


def _quote(pairs: Sequence[Pair], span: Span, place: Place = Place.UNLABELLED) -> Iterator[Quote]:
    if all(isinstance(side, tree.Number) for _, side in pairs):
        return
    symbols = Symbols()
    with suppress(NotQuotedError):
        labels = [symbols.take_label(label) for label, _ in pairs]
        parts = [part for _, side in pairs for part in tree.walk(side)]
        if len(parts) > _LARGEST:
            return
        symbols.has_pi = any(isinstance(part, tree.Sum) and part == _ONE_LESS_PI for part in parts)
        sides = [symbols.take(side) for _, side in pairs]
        is_only_renamed = place is not Place.UNLABELLED and tree.size(_unsquared(sides[0])) < 3
        is_only_renamed &= not isinstance(sides[0], tree.Series)
        if not is_only_renamed and tree.names(*sides) and set(tree.names(*labels)).isdisjoint(tree.names(*sides)):
            yield Quote(tuple(zip(labels, sides, strict=True)), symbols.printed, span, place)


def _is_known_label(node: Node) -> bool:
    return _may_label(node) and _may_be_known(_unsquared(node))


@lru_cache(maxsize=4096)
def _may_be_known(node: Node) -> bool:
    """Whether a label is spelt as a world's, or may be once its variables are renamed."""
    symbols = Symbols()
    try:
        symbols.take_label(node)
    except NotQuotedError:
        return False
    label = next(iter(symbols.printed.values()), Symbol(node))
    forms = [label, *(renamed(label, order) for order in orders(label, ()))]
    if isinstance(label.node, tree.Name) and (own := names.parts(label.node.id)).subscript:
        forms += (Symbol(tree.Name(replace(own, subscript=letters).id)) for letters in ("x", "xy"))
    return any(is_label(form.key) for form in forms)


def _unsquared(node: Node) -> Node:
    return node.base if isinstance(node, tree.Power) and node.exponent == tree.TWO else node


def _may_label(node: Node) -> bool:
    match node := _unsquared(node):
        case tree.Function("logit") | tree.Function("log" | "ln", (tree.Name() | tree.Call(),)):
            return True
    return isinstance(node, tree.Name | tree.Call)


def _deviation(node: Node) -> Node | None:
    """The ε of P(|X - μ| ≥ ε)."""
    match node:
        case tree.Call("P" | "Pr", (tree.Comparison((tree.Function("abs", (inner,)), bound), (">" | "≥",)),), ()):
            is_of_one_variable = isinstance(inner, tree.Sum) and key_of(inner.terms[0]).lower() in ("x", "y")
            return bound if is_of_one_variable else None
    return None


def _distributed(label: Node | None, statistic: Node, distribution: Node) -> list[Pair]:
    """What "statistic ~ distribution" claims. The parser reads t(n - 1) as a product, so this reads the text."""
    match distribution:
        case tree.Call("N" | "Ncal", (tree.ZERO, tree.ONE)):
            return [] if _may_label(statistic) else [(tree.Name("~z"), statistic)]
        case tree.Call("N" | "Ncal", (_, spread)):
            is_transformed = isinstance(statistic, tree.Sum) and not tree.contains(statistic, tree.Transpose)
            return [(tree.Call("spread", (statistic if is_transformed else label or statistic,)), spread)]
        case tree.Name(name) | tree.Power(tree.Name(name), tree.TWO):
            text, is_latex = name, False
        case _:
            text, is_latex = distribution.span.text if distribution.span else "", True
    found = len(text) < _LONGEST and _DISTRIBUTION.fullmatch(_FONTS.sub(r"\1", text).strip())
    if not found:
        return []
    family = "~" + (found[1].lower() if len(found[1]) == 1 and found[1] != "χ" else "chi")
    try:
        texts = (found[2] or found[3] or found[4]).split(",")
        counts = [read_expression(each, Scope(latex=is_latex, units=False)) for each in texts]
    except SymregError:
        return []
    if len(counts) != (2 if family == "~f" else 1):
        return []
    if _may_label(statistic) and len(tree.names(*counts)) < 2:  # nothing shows which statistic it is
        return []
    return [
        (tree.Name(family), statistic),
        *((tree.Name(f"{family}{at}"), count) for at, count in enumerate(counts, 1)),
    ]
