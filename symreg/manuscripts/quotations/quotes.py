"""The claims of a statement that could be standard formulas: labelled equations, limits and distributions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from symreg.errors import Span, SymregError
from symreg.manuscripts.quotations.symbols import NotQuotedError, Symbols, key_of
from symreg.notation import tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import Statement, read_expression
from symreg.notation.tree import Node

_LARGEST, _LONGEST = 80, 400  # parts and characters of a side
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
    printed: Mapping[str, Node]
    span: Span
    place: Place

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tree.names(*(side for pair in self.pairs for side in pair))

    @cached_property
    def size(self) -> int:
        return tree.size(*(side for _, side in self.pairs))


def quotes(statement: Statement) -> Iterator[Quote]:
    sides = [side if side is not None and tree.size(side) <= _LARGEST else None for side in statement.sides]
    if statement.is_hypothesis:
        return
    for at, relation in enumerate(statement.relations):
        label, side, before = sides[0], sides[at + 1], sides[at]
        if side is None or before is None:
            break
        if relation.sign == "~" and _IS_DISTRIBUTED.search(relation.span.text):
            yield from _quote(_distributed(label, before, side), relation.span)
        elif bound := _deviation(before):
            yield from _quote([("~tail", side), ("~tail1", bound)], relation.span)
        if relation.sign not in ("=", ":=", "≈"):
            break
        is_plain = at == 0 and relation.sign != "≈" and not tree.contains(side, tree.Cases)
        for own in filter(_is_label, filter(None, sides[: min(at + 1, 2)])):
            yield from _quote([(own, side)], relation.span, Place.WHOLE if is_plain else Place.LABELLED)
    for side in sides:
        match side:
            case tree.Sum((*estimate, tree.PlusMinus(margin))) if side.span:
                yield from _quote([(f"±{key_of(tree.summed(estimate))}", margin)], side.span)


def _quote(pairs: Sequence[tuple[Node | str, Node]], span: Span, place: Place = Place.UNLABELLED) -> Iterator[Quote]:
    symbols = Symbols(has_pi=any(_is_one_less_pi(part) for _, side in pairs for part in tree.walk(side)))
    with suppress(NotQuotedError):
        own = tuple((tree.Name(a) if isinstance(a, str) else symbols.take_label(a), symbols.take(b)) for a, b in pairs)
        if not own:
            return
        labels, others = (set(tree.names(*(pair[at] for pair in own))) for at in (0, 1))
        is_only_renamed = place is not Place.UNLABELLED and tree.size(_unsquared(own[0][1])) < 3
        if others and labels.isdisjoint(others) and not is_only_renamed:
            yield Quote(own, symbols.printed, span, place)


def _is_one_less_pi(node: Node) -> bool:
    return node == tree.difference(tree.ONE, tree.Constant("pi"))


def _unsquared(node: Node) -> Node:
    return node.base if isinstance(node, tree.Power) and node.exponent == tree.TWO else node


def _is_label(node: Node) -> bool:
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


def _distributed(label: Node | None, statistic: Node, distribution: Node) -> list[tuple[Node | str, Node]]:
    """What "statistic ~ distribution" claims. The parser reads t(n - 1) as a product, so this reads the text."""
    match distribution:
        case tree.Call("N" | "Ncal", (tree.ZERO, tree.ONE)):
            return [] if _is_label(statistic) else [("~z", statistic)]
        case tree.Call("N" | "Ncal", (_, spread)):
            return [(f"spread:{key_of(label)}", spread)] if isinstance(label, tree.Name) else []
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
    if _is_label(statistic) and len(tree.names(*counts)) < 2:  # nothing shows which statistic it is
        return []
    return [(family, statistic), *((f"{family}{at}", count) for at, count in enumerate(counts, 1))]
