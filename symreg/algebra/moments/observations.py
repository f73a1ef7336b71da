"""Which observation a name speaks of, and sums over the cases in which two indices are the same.

Independent observations have Cov(X_i, X_j) = δ(i, j) Var(X_i), where δ is 1 if i = j and otherwise 0. A sum over j
then keeps only its term at i.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.algebra.moments import products
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

Position = tuple[Node, ...]  # (i, j) for y_ij, and (t - 1,) for ε_{t-1}
Ranges = Mapping[str, tuple[Node | None, Node | None]]

DELTA = "δ of indices"
_SHIFTED = re.compile(r"(.)([-+]\d+)")


def position(name: str, *, is_sampled: bool) -> Position:
    """Only in a sample is y_1 the first observation; elsewhere it is a variable of its own."""
    subscript, counted = names.parts(name).subscript, operators.indices_in(name)
    if not counted:
        is_numbered = subscript.isdecimal() or subscript == "n" or subscript in letters.NEW_OBSERVATIONS
        return (_index(subscript),) if is_sampled and is_numbered else ()
    if shifted := _SHIFTED.fullmatch(subscript):
        return (tree.Sum((tree.Name(shifted[1]), tree.number(int(shifted[2])))),)
    own = indices.pieces(name)
    return () if {"+", "-"} & set(own) else tuple(tree.Name(piece) for piece in own if piece in counted)


def _index(text: str) -> Node:
    return tree.number(int(text)) if text.isdecimal() else tree.Name(text)


def _is_letter(index: Node) -> bool:
    return isinstance(index, tree.Name) and bool(operators.indices_in(f"x_{{{index.id}}}"))


def _is_new(index: Node) -> bool:
    return index == tree.ZERO or (isinstance(index, tree.Name) and index.id in letters.NEW_OBSERVATIONS)


def delta(first: Node, second: Node) -> Node:
    if first == second:
        return tree.ONE
    is_same_letter = tree.names(first) == tree.names(second)  # as in t and t - 1, or in 1 and 2
    return tree.ZERO if is_same_letter else tree.Call(DELTA, (first, second))


def at_one(factors: Sequence[Node], positions: Sequence[Position]) -> tuple[Node, list[Node]]:
    """The δ that makes some factors speak of one observation, and the factors at that observation."""
    if len(set(map(len, positions))) > 1:
        raise UndecidedError("its variables do not have the same indices")
    target = min(positions, key=lambda own: sum(map(_is_letter, own)))
    deltas, moved = [], []
    for factor, own in zip(factors, positions, strict=True):
        deltas += [delta(old, new) for old, new in zip(own, target, strict=True)]
        pairs = {old.id: new for old, new in zip(own, target, strict=True) if isinstance(old, tree.Name)}
        moved.append(renamed(factor, {old: new for old, new in pairs.items() if _is_letter(tree.Name(old))}))
    return products.product(deltas), moved


def renamed(node: Node, new: Mapping[str, Node]) -> Node:
    """A node with other indices, put in all at once."""
    spare = {old: operators.private_index(-1 - at) for at, old in enumerate(new)}
    for old, stand_in in spare.items():
        node = indices.at_index(node, old, tree.Name(stand_in))
    for old, stand_in in spare.items():
        node = indices.at_index(node, stand_in, new[old])
    return node


def _is_delta(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.head == DELTA


class Collapser:
    """Removes each δ. ``distinct`` gathers the pairs of free indices, such as i and j, that it took to differ."""

    def __init__(self, multiplier: products.Multiplier) -> None:
        self.multiplier = multiplier
        self.distinct: list[Node] = []

    def __call__(self, node: Node) -> Node:
        return _with_letters(self.multiplier.hoisted(self.collapsed(node, {})))

    def collapsed(self, node: Node, ranges: Ranges) -> Node:
        if not tree.contains(node, tree.Call):
            return node
        if _is_delta(node):
            return self.settled(*node.children, ranges=ranges)
        if not isinstance(node, tree.Series) or node.index is None:
            return node.map(lambda child: self.collapsed(child, ranges))
        index = node.index
        body = self.collapsed(node.body, {**ranges, index: (node.lower, node.upper)})

        def has_delta(part: Node) -> bool:
            is_possible = tree.contains(part, tree.Call) and index in tree.names(part)
            return is_possible and any(_is_delta(own) and index in tree.names(own) for own in tree.walk(part))

        if not has_delta(body):
            return replace(node, body=body)
        terms = []
        for term in self.multiplier.terms(body, has_delta):
            whole, deltas = term.over(products.product(term.factors)), list(filter(has_delta, term.factors))
            terms.append(self.kept_term(node, whole, deltas[0], ranges) if deltas else replace(node, body=whole))
        return products.total(terms)

    def kept_term(self, series: tree.Series, body: Node, factor: Node, ranges: Ranges) -> Node:
        """The one term of a sum at which a δ among its factors is 1."""
        index = tree.Name(str(series.index))
        if series.kind != "sum" or not _is_delta(factor) or index not in factor.children:
            raise UndecidedError("symreg does not follow the indices in this sum")
        (other,) = (each for each in factor.children if each != index)
        limits = series.lower, series.upper
        is_whole_sample = series.lower == tree.ONE and isinstance(series.upper, tree.Name)
        if isinstance(other, tree.Name) and other.id in ranges:
            is_inside = ranges[other.id] == limits
        elif is_whole_sample and _is_new(other):
            return tree.ZERO
        else:
            is_inside = is_whole_sample and (
                _is_letter(other) or isinstance(other, tree.Number) or other == series.upper
            )
        if not is_inside:
            raise UndecidedError("it is not known which observations two sums share")
        return self.collapsed(indices.at_index(body, index.id, other), ranges)

    def settled(self, first: Node, second: Node, *, ranges: Ranges) -> Node:
        value = delta(first, second)
        if not _is_delta(value) or not ranges.keys().isdisjoint(tree.names(value)):
            return value
        if not (_is_new(first) or _is_new(second)):
            self.distinct.append(tree.Comparison(tuple(sorted(value.children, key=tree.names)), ("≠",)))
        return tree.ZERO


def _with_letters(node: Node) -> Node:
    """Give each sum that was opened an ordinary index again."""
    if not tree.contains(node, tree.Series):
        return node
    if isinstance(node, tree.Series) and node.index and operators.is_private(node.index):
        free = indices.free_names(node)
        letter = next((k for k in "ijklt" if not any(indices.has_index(name, k) for name in free)), None)
        if letter is None:
            raise UndecidedError("sums are nested too deeply")
        node = replace(node, index=letter, body=indices.at_index(node.body, node.index, tree.Name(letter)))
    return node.map(_with_letters)
