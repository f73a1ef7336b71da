"""Indices in subscripts: find them, give them values, and write out sums and ellipses."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from math import comb

from symreg.errors import LimitError
from symreg.notation import names, tree
from symreg.notation.tree import Node

MAX_TERMS = 500  # in a model
MAX_WRITTEN_TERMS = 2_000
MAX_DEGREE = 30

_INDEX_RUN = re.compile(r"[ijklmnpqrst]{1,3}")


@lru_cache(maxsize=4096)
def pieces(name: str) -> tuple[str, ...]:
    """A name's subscript in pieces, so that the i of x_{1i} stands alone and that of x_{min} does not."""
    found: list[str] = []
    for piece in re.findall(r"\d+|[^\W\d_]+|.", names.parts(name).subscript):
        found += piece if _INDEX_RUN.fullmatch(piece) and piece != "min" else [piece]
    return tuple(found)


def has_index(name: str, index: str) -> bool:
    return name == index or index in pieces(name)


def _with_pieces(name: str, new: list[str]) -> str:
    subscript = re.sub(r"(?<!\w)(\d+)([-+]\d+)(?!\w)", lambda m: str(int(m[1]) + int(m[2])), "".join(new))
    return replace(names.parts(name), subscript=subscript).id


def renamed(name: str, index: str, value: str) -> str:
    """The name with another index, or a number, in an index's place."""
    own = pieces(name)
    return _with_pieces(name, [value if piece == index else piece for piece in own]) if index in own else name


def without_index(name: str, indices: frozenset[str]) -> str:
    """x_i is x, and x_{1i} is x_1. A shifted index, as in x_{t-1}, stays."""
    own = pieces(name)
    if not indices.intersection(own) or {"+", "-"}.intersection(own):
        return name
    return _with_pieces(
        name,
        ["".join(piece for piece in own if piece not in indices).strip(",_").replace(",,", ",").replace("^()", "")],
    )


def at_index(node: Node, index: str, value: Node) -> Node:
    """A node with a whole number, a name or n + 1 in an index's place, subscripts included."""
    if isinstance(node, tree.Name):
        return value if node.id == index else replace(node, id=renamed(node.id, index, _as_subscript(value)))
    if not any(has_index(name, index) for name in tree.names(node)) and not tree.contains(node, tree.Call):
        return node
    if isinstance(node, tree.Call):  # φ_j(x)
        node = replace(node, head=renamed(node.head, index, _as_subscript(value)))
    if isinstance(node, tree.Series) and node.index == index:  # only its limits are outside its own scope
        return replace(node.map(lambda child: at_index(child, index, value)), body=node.body)
    if isinstance(node, tree.Series) and node.index in tree.names(value):
        spare = next(k for k in "mlkqrs" if not any(has_index(name, k) for name in tree.names(node, value)))
        node = replace(node, index=spare, body=at_index(node.body, str(node.index), tree.Name(spare)))
    return node.map(lambda child: at_index(child, index, value))


def _as_subscript(value: Node) -> str:
    if isinstance(value, tree.Sum):
        return "+".join(map(_as_subscript, value.terms)).replace("+-", "-")
    return value.id if isinstance(value, tree.Name) else str(tree.whole_number(value))


def free_names(node: Node) -> tuple[str, ...]:
    """The names in a node, apart from those whose index one of its own sums binds."""
    if not tree.contains(node, tree.Series):
        return tree.names(node)
    found = (name for child in node.children for name in free_names(child))
    index = node.index if isinstance(node, tree.Series) else None
    return tuple(dict.fromkeys(name for name in found if not (index and has_index(name, index))))


def with_index(node: Node, variables: Iterable[str], index: str) -> Node:
    """Give some variables an index: x becomes x_i, and x_1 becomes x_{1i}."""
    indexed = {}
    for name in variables:
        own = names.parts(name)
        comma = "," * (bool(own.subscript) and not own.subscript.isdigit())
        indexed[name] = tree.Name(replace(own, subscript=own.subscript + comma + index).id)
    return tree.substitute(node, indexed)


def written_out(node: Node, room: int = MAX_WRITTEN_TERMS) -> Node:
    """Write out each sum or product whose limits are numbers, and each ellipsis between like terms.

    A long sum of a polynomial in its index becomes a short one with the same value.
    """
    if not tree.contains(node, tree.Series, tree.Dots):
        return node
    if isinstance(node, tree.Series) and node.index:
        lower, upper = tree.whole_number(node.lower), tree.whole_number(node.upper)
        if lower is not None and upper is not None and lower <= upper:
            count = upper - lower + 1
            is_long_sum = node.kind == "sum" and count > min(room, MAX_TERMS)
            degree = degree_in(node.body, node.index) if is_long_sum else None
            if degree is not None and degree < min(room, MAX_DEGREE + 1):
                return _polynomial_sum(node, node.index, range(lower, lower + degree + 1), count, room)
            _require_room(count, room, node)
            copies = (at_index(node.body, node.index, tree.number(k)) for k in range(lower, upper + 1))
            parts = [written_out(_without_idle_powers(copy), room // count) for copy in copies]
            return tree.Group((tree.summed if node.kind == "sum" else tree.multiplied)(parts), span=node.span)
    if isinstance(node, tree.Sum) and tree.Dots() in node.terms[1:-1]:
        at = node.terms.index(tree.Dots(), 1)
        between = _between(node.terms[max(0, at - 2) : at], node.terms[at + 1], room)
        if between is not None:
            return written_out(replace(node, terms=(*node.terms[:at], *between, *node.terms[at + 1 :])), room)
    return node.map(lambda child: written_out(child, room))


def degree_in(node: Node, index: str) -> int | None:
    """A bound on a node's degree as a polynomial in an index, or None if it is not seen to be one."""
    if not any(has_index(name, index) for name in tree.names(node)):
        return 0
    degrees = [degree_in(child, index) for child in node.children]
    known = [degree for degree in degrees if degree is not None]
    if len(known) < len(degrees):
        return None
    match node:
        case tree.Name(name) if name == index:
            return 1
        case tree.Sum() | tree.Negative() | tree.Group():
            return max(known)
        case tree.Product():
            return sum(known)
        case tree.Quotient() | tree.Series(kind="sum") if not any(known[1:]):
            return known[0]
        case tree.Power(exponent=tree.Number(power)) if power.denominator == 1:
            return known[0] * int(power)
        case tree.Integral(body, variable) if (inner := degree_in(body, variable)) is not None:
            return known[0] + (inner + 1) * max(known[1:])
    return None


def _polynomial_sum(node: tree.Series, index: str, first: range, count: int, room: int) -> Node:
    """The sum of ``count`` terms from the first few, by Newton's formula Σ C(count, k + 1) Δᵏf."""
    terms: list[Node] = []
    for j, value in enumerate(first):
        weight = sum((-1) ** (k - j) * comb(k, j) * comb(count, k + 1) for k in range(j, len(first)))
        term = written_out(at_index(node.body, index, tree.number(value)), room // len(first))
        terms.append(tree.Product((tree.Group(tree.number(weight)), tree.Group(term))))
    return tree.Group(tree.summed(terms), span=node.span)


def _without_idle_powers(node: Node) -> Node:
    """b_0 x^0 is b_0, and x^1 is x."""
    node = node.map(_without_idle_powers)
    if isinstance(node, tree.Power) and node.exponent in (tree.ZERO, tree.ONE):
        return node.base if node.exponent == tree.ONE else tree.ONE
    return tree.multiplied([f for f in node.factors if f is not tree.ONE]) if isinstance(node, tree.Product) else node


def _require_room(count: int, room: int, node: Node) -> None:
    if count > room:
        raise LimitError(f"a sum that is written out is limited to {MAX_WRITTEN_TERMS:,} terms", node.span)


def _counters(node: Node) -> set[int]:
    found = {int(p) for name in tree.names(node) for p in pieces(name) if p.isascii() and p.isdigit()}
    return found | {int(part.value) for part in tree.walk(node) if isinstance(part, tree.Number)}


def _recounted(node: Node, old: int, new: int) -> Node:
    if isinstance(node, tree.Name):
        return tree.Name(renamed(node.id, str(old), str(new)))
    if node == tree.number(old):
        return tree.number(new, 0)
    changed = node.map(lambda child: _recounted(child, old, new))
    return changed.base if isinstance(changed, tree.Power) and changed.exponent == tree.ONE else changed


def _between(before: tuple[Node, ...], last: Node, room: int) -> list[Node] | None:
    """The terms that an ellipsis stands for, if they count up by one to the last."""
    if not any(pieces(name) for name in tree.names(last)):
        return None  # 1 + 3 + ... + 9 may count by anything
    for end in _counters(last):
        for start in _counters(before[-1]):
            if start < end and _recounted(last, end, start) == before[-1]:
                if any(_recounted(last, end, start - step) == before[0] for step in (2, 3, 4, 5)):
                    return None
                _require_room(end - start, room, last)
                return [_recounted(last, end, k) for k in range(start + 1, end)]
    return None
