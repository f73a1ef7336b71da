"""A quote's symbols as they would be printed if its variables or events were called x and y."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from symreg.manuscripts.quotations.symbols import Symbol
from symreg.notation import names, tree
from symreg.notation.names import Parts
from symreg.notation.tree import Node

_PLAIN = (("x", ""), ("y", ""))
_ON_THE_SHEET = {"x": 0, "X": 0, "A": 0, "y": 1, "Y": 1, "B": 1}


def orders(label: Symbol, others: Sequence[Symbol]) -> list[tuple[Parts, ...]]:
    """The variables that may be x and y. The label's own come first, and if it has none, either of two may be x."""
    named = list(_variables(label.node))
    found = {_identity(own): own for own in (*named, *(own for each in others for own in _variables(each.node)))}
    if not 1 <= len(found) <= len(_PLAIN) or (not named and set(found) == set(_PLAIN)):
        return []
    return [tuple(found.values())] if named else list(permutations(found.values()))


def _identity(variable: Parts) -> tuple[str, str]:
    return variable.stem.lower(), variable.subscript


def _variables(node: Node) -> Iterator[Parts]:
    """Those with a bar, and those inside E, Var, P and their like. The c of A^c is none."""
    for name in tree.names(node):
        own = names.parts(name)
        is_residual = own.stem in ("e", "epsilon") or "hat" in own.accents
        if ("bar" in own.accents and not is_residual) or (isinstance(node, tree.Call) and name != "c"):
            yield replace(own, accents=())


@lru_cache(maxsize=4096)
def renamed(symbol: Symbol, order: tuple[Parts, ...]) -> Symbol:
    letters = dict(zip(map(_identity, order), "xy", strict=False))
    tags = {subscript or stem: letter for (stem, subscript), letter in letters.items()}
    tags |= {first + second: tags[first] + tags[second] for first, second in permutations(tags, 2)}

    def new(own: Parts) -> Parts:
        row = symbol.index if symbol.index and symbol.index in own.subscript else ""
        if letter := letters.get((own.stem.lower(), own.subscript.replace(row, ""))):
            return Parts(letter, own.accents, row)
        return replace(own, subscript=tags.get(own.subscript.lower(), own.subscript))

    return replace(symbol, node=with_names(symbol.node, new))


def restored(node: Node, order: Sequence[Parts]) -> Node:
    """A symbol of the sheet, with the author's variables."""
    theirs = {letter: order[at] for letter, at in _ON_THE_SHEET.items() if at < len(order)}

    def new(own: Parts) -> Parts:
        if variable := theirs.get(own.stem):
            return Parts(variable.stem, own.accents, variable.subscript + own.subscript)
        if own == Parts("n") and len(order) == 1 and order[0].subscript.isdigit():
            return replace(own, subscript=order[0].subscript)
        variable = theirs.get(own.subscript)
        return replace(own, subscript=variable.subscript or variable.stem) if variable else own

    return with_names(node, new)


def with_names(node: Node, new: Callable[[Parts], Parts]) -> Node:
    return tree.substitute(node, {name: tree.Name(new(names.parts(name)).id) for name in tree.names(node)})
