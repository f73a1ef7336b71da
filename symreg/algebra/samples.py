"""What a sum without limits, a sample mean and a centred sum of squares stand for."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from symreg.algebra.assuming import letters
from symreg.algebra.assuming.letters import is_mean
from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

N = tree.Name("n")
_CENTRED = re.compile(r"S{1,2}_?([t-z])([t-z])|S{1,2}_?([T-Z])([T-Z])")
_AVERAGED = re.compile(r"cdot|bullet|[.·•,]")  # in the place of an index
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
    """What x̄ or Sxy means by default, in a statement made of some nodes. None if that is in doubt."""
    if pair := centred_letters(name):
        return _centred_sum(pair, nodes)
    if not is_mean(name):
        return None
    if group := _mean_of_group(name, nodes):
        return group
    if match := _MEAN_PRODUCT.fullmatch(name):
        stems = list(match.groups())
        term: Node | None = tree.Product(tuple(tree.Name(f"{stem}_i") for stem in stems))
    else:
        stems, term = [names.parts(name).stem], _observation_of(name, nodes)
    size = _size_of(stems, nodes)
    return None if size is None or term is None else tree.Quotient(total(term, size=size), size)


def _centred_sum(pair: tuple[str, str], nodes: tuple[Node, ...]) -> Node | None:
    """Σ(x_i - x̄)(y_i - ȳ), in capitals if that is how the statement writes x and y."""
    written = {names.parts(variable).stem for variable in tree.names(*nodes)}
    own = [letter.swapcase() if letter not in written and letter.swapcase() in written else letter for letter in pair]
    deviations = (tree.difference(tree.Name(f"{letter}_i"), tree.Name(f"{letter}bar")) for letter in own)
    size = _size_of(own, nodes)
    return size and total(tree.Product(tuple(map(tree.Group, deviations))), size=size)


def _mean_of_group(mean: str, nodes: tuple[Node, ...]) -> Node | None:
    """The ȳ_i or ȳ_i· beside Σ_j y_ij, and the x̄_n beside a sum of x_i up to n. Their sums must agree."""
    own = names.parts(mean)
    plain = replace(own, accents=tuple(accent for accent in own.accents if accent != "bar"))
    kept = list(indices.pieces(replace(own, subscript=_AVERAGED.sub("", own.subscript)).id))
    found = set()
    for part in (part for node in nodes for part in tree.walk(node)) if kept else ():
        if not (isinstance(part, tree.Series) and part.index and part.upper):
            continue
        for name in tree.names(part.body):
            pieces = [piece for piece in indices.pieces(name) if piece != ","]
            if part.index not in pieces or replace(names.parts(name), subscript=plain.subscript) != plain:
                continue
            is_group = kept == [piece for piece in pieces if piece != part.index] and not letters.INDICES.isdisjoint(
                kept
            )
            is_running = (
                pieces == [part.index] and part.upper == tree.Name(plain.subscript) and part.upper.id in letters.SIZES
            )
            if is_group or is_running:
                found.add(replace(part, kind="sum", body=tree.Name(name), span=None))
    if len(found) != 1 or (series := found.pop()).lower != tree.ONE or series.upper is None:
        return None
    return tree.Quotient(series, series.upper)


def _observation_of(mean: str, nodes: tuple[Node, ...]) -> Node | None:
    """What a mean is the mean of, spelt as the statement's sums spell it: x_i for x̄, and x_1i for x̄_1."""
    if set(indices.pieces(mean)) & set("ijk.·"):
        return None
    own = names.parts(mean)
    plain = replace(own, accents=tuple(accent for accent in own.accents if accent != "bar"))
    family = replace(plain, subscript="")
    alike = [(name, k) for name, k in _summed(nodes) if replace(names.parts(name), subscript="") == family]
    if not alike and not plain.subscript:
        return tree.Name(replace(plain, subscript="i").id)
    spellings = {
        indices.renamed(name, k, "i") for name, k in alike if indices.without_index(name, frozenset(k)) == plain.id
    }
    return tree.Name(spellings.pop()) if len(spellings) == 1 else None  # none for the mean of y_ij


def _summed(nodes: tuple[Node, ...]) -> set[tuple[str, str]]:
    """Each variable that a sum runs over, with that sum's index."""
    return {
        (variable, part.index)
        for node in nodes
        for part in tree.walk(node)
        if isinstance(part, tree.Series) and part.index
        for variable in indices.free_names(part.body)
        if part.index in indices.pieces(variable)
    }
