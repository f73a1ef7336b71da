"""Sample means and sums of squares, and the small data sets that refute a claim about sums."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.algebra import intervals, letters
from symreg.algebra.letters import is_mean
from symreg.algebra.outcomes import Refuted
from symreg.notation import indices, names, numbers, tree
from symreg.notation.tree import Node

N = tree.Name("n")
_CENTRED = re.compile(r"S{1,2}_?([t-z])([t-z])|S{1,2}_?([T-Z])([T-Z])")
_MEAN_PRODUCT = re.compile(r"([t-z])([t-z])bar")


def total(body: Node, index: str = "i", size: Node = N) -> tree.Series:
    return tree.Series("sum", body, index, tree.ONE, size)


def with_limits(node: Node, size: Node = N) -> Node:
    """Give each sum the index and the limits that its author left out: i, from 1 to n."""
    if not tree.contains(node, tree.Series):
        return node
    node = node.map(lambda child: with_limits(child, size))
    if not isinstance(node, tree.Series):
        return node
    free = indices.free_names(node.body)
    index, body = (
        node.index or next((k for k in "ijtk" if any(k in indices.pieces(name) for name in free)), None),
        node.body,
    )
    if not any(indices.has_index(name, index or "i") for name in free) and node.lower is None:  # Σxy
        data = [
            name for name in free if names.parts(name).stem in letters.SUMMED and "bar" not in names.parts(name).accents
        ]
        body = indices.with_index(body, data, index or "i")
        index = index or ("i" if data else None)
    return replace(node, body=body, index=index, lower=node.lower or tree.ONE, upper=node.upper or size)


def common_size(*nodes: Node) -> Node:
    """The upper limit that sums share, if they show one. It is the size of the sample."""
    uppers = {part.upper for node in nodes for part in tree.walk(node) if isinstance(part, tree.Series) and part.upper}
    sizes = {upper for upper in uppers if isinstance(upper, tree.Name | tree.Number)}
    return sizes.pop() if len(sizes) == 1 else N


def centred_letters(name: str) -> tuple[str, str] | None:
    match = _CENTRED.fullmatch(name)
    return (match[1] or match[3], match[2] or match[4]) if match else None


def are_related(variables: tuple[str, ...]) -> bool:
    """Whether some statistics depend on each other, as Sxy and Syx do, or Sxy and the mean of xy."""
    pairs = [frozenset(pair) for name in variables if (pair := centred_letters(name))]
    return len(set(pairs)) < len(pairs) or (bool(pairs) and any(map(_MEAN_PRODUCT.fullmatch, variables)))


def _size_of(stems: Collection[str], nodes: tuple[Node, ...]) -> Node | None:
    """The size of the sample that some variables come from, or None if their sums leave it in doubt."""
    series = [
        part
        for node in nodes
        for part in tree.walk(node)
        if isinstance(part, tree.Series) and isinstance(part.upper, tree.Name | tree.Number)
    ]
    own = [
        part
        for part in series
        if any(names.parts(name).stem in stems and part.index in indices.pieces(name) for name in tree.names(part.body))
    ]
    sizes = {part.upper for part in own or series}
    is_from_zero = any(part.lower == tree.ZERO for part in own)
    return None if len(sizes) > 1 or is_from_zero else next(iter(sizes), N)


def standard_meaning(name: str, nodes: tuple[Node, ...]) -> Node | None:
    """What x̄ or Sxy means by default, in a statement made of some nodes."""
    if not (is_mean(name) or centred_letters(name)):
        return None
    summed = {
        (variable, part.index, part.upper)
        for node in nodes
        for part in tree.walk(node)
        if isinstance(part, tree.Series) and part.index
        for variable in indices.free_names(part.body)
        if part.index in indices.pieces(variable)
    }
    if pair := centred_letters(name):
        written = {names.parts(variable).stem for variable in tree.names(*nodes)}
        own = [
            letter.swapcase() if letter not in written and letter.swapcase() in written else letter for letter in pair
        ]
        deviations = (tree.difference(tree.Name(f"{letter}_i"), tree.Name(f"{letter}bar")) for letter in own)
        size = _size_of(own, nodes)
        return size and total(tree.Product(tuple(map(tree.Group, deviations))), size=size)
    if match := _MEAN_PRODUCT.fullmatch(name):
        size, entries = _size_of(match.groups(), nodes), (tree.Name(f"{letter}_i") for letter in match.groups())
        return size and tree.Quotient(total(tree.Product(tuple(entries)), size=size), size)
    own_parts = names.parts(name)
    size = _size_of([own_parts.stem], nodes)
    if size is None or set(indices.pieces(name)) & set("ijk.·"):
        return None
    plain = replace(own_parts, accents=tuple(accent for accent in own_parts.accents if accent != "bar"))
    alike = [
        (v, k, upper) for v, k, upper in summed if replace(names.parts(v), subscript="") == replace(plain, subscript="")
    ]
    spellings = {indices.renamed(v, k, "i") for v, k, _ in alike if indices.without_index(v, frozenset(k)) == plain.id}
    if (alike and len(spellings) != 1) or (plain.subscript and not spellings):
        return None  # as for the mean of y_ij
    return tree.Quotient(total(tree.Name(min(spellings, default=replace(plain, subscript="i").id)), size=size), size)


def at_size(node: Node, size: int, sizes: dict[str, Fraction]) -> Node:
    """Write every sum out, giving each symbol in its limits a small value, which is noted in ``sizes``."""
    for _ in range(4):
        node = indices.written_out(node)
        series = next((part for part in tree.walk(node) if isinstance(part, tree.Series)), None)
        limits = [limit for limit in (series.upper, series.lower) if limit] if series else []
        for name in tree.names(*limits):
            sizes.setdefault(
                name, Fraction(size + len(sizes) % 2 if limits[0] and name in tree.names(limits[0]) else 2)
            )
        for name, value in sizes.items():
            node = indices.at_index(node, name, tree.number(value))
    return indices.written_out(node)


def for_each(conditions: Sequence[Node], size: int) -> list[Node]:
    """A condition on x_i is one on each observation of a small sample, and of the one after its last."""
    found = list(conditions)
    for index in "ij":
        general = [each for each in found if any(index in indices.pieces(name) for name in tree.names(each))]
        found += [indices.at_index(each, index, tree.number(k + 1)) for each in general for k in range(size + 1)]
    return found


def on_data(refuted: Refuted, sizes: Mapping[str, Fraction], size: int) -> Refuted:
    """A counterexample in which sums were written out, told as a data set."""
    point = {**sizes, **dict(sorted(refuted.point.items()))}
    values = f"the left side is {intervals.shown(refuted.left)} and the right is {intervals.shown(refuted.right)}"
    return replace(refuted, point=point, description=f"with {_described(point, size)}, {values}")


def _described(point: Mapping[str, Fraction], size: int) -> str:
    """A point, with x_1, x_2 and x_3 gathered as x = (2, 3, 5)."""

    def pieces() -> Iterator[str]:
        for name, value in point.items():
            stem = replace(names.parts(name), subscript="").id
            column = [f"{stem}_{k}" for k in range(1, size + 1)]
            if name not in column or not point.keys() >= set(column):
                yield f"{name} = {numbers.brief(value)}"
            elif name == column[0]:
                yield f"{stem} = ({', '.join(numbers.brief(point[each]) for each in column)})"

    return ", ".join(pieces())
