"""A world, worked through the catalogue's entries: each symbol's value, and proofs of what holds among them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from symreg.algebra import decisions
from symreg.catalogue.entries import ENTRIES, Entry, read_formula
from symreg.catalogue.printed import floats
from symreg.catalogue.printed.spellings import World
from symreg.notation import printing, tree
from symreg.notation.tree import Node


def _with_symbols(node: Node) -> Node:
    """Var(X) and its like become names, and Γ a function."""
    if isinstance(node, tree.Call) and node.head in floats.FUNCTIONS:
        return tree.Function(node.head, tuple(map(_with_symbols, node.arguments)))
    return tree.Name(printing.text(node)) if isinstance(node, tree.Call) else tree.bare(node.map(_with_symbols))


@cache
def formula(text: str) -> Node:
    return _with_symbols(read_formula(text))


@dataclass(frozen=True)
class Step:
    """An entry, or with none an equation that gives one symbol another's value."""

    symbol: str
    right: Node
    entry: Entry | None = None


@cache
def step(text: str) -> Step:
    if (entry := ENTRIES.get(text)) is None:
        symbol, right = text.split(" = ")
        return Step(symbol, formula(right))
    left, own = map(_with_symbols, entry.sides)
    return Step(tree.names(left)[0], own, entry)


class Solved:
    def __init__(self, world: World) -> None:
        self._values = {
            name: np.array(v, float) if isinstance(v, list) else float(v) for name, v in world.given.items()
        }
        self._given = frozenset(self._values)
        self.steps: dict[str, list[Step]] = {}
        for own in map(step, world.listed("steps")):
            self.steps.setdefault(own.symbol, []).append(own)

    def value(self, text: str) -> Any:
        """Of a symbol, or of a formula in the symbols."""
        if text not in self._values:
            node = self.steps[text][0].right if text in self.steps else formula(text)
            if node == tree.Name(text):
                raise ValueError(f"{text} has no value in this world")
            self._values[text] = floats.value(node, self.value)
        return self._values[text]

    def entries(self, text: str) -> list[Entry]:
        """Those that give the symbol in a meaning, such as R² in sqrt(r_squared)."""
        steps = next((self.steps[symbol] for symbol in tree.names(formula(text)) if symbol in self.steps), [])
        renamed = (own.right.id for own in steps if own.entry is None and isinstance(own.right, tree.Name))
        return [*(entry for symbol in renamed for entry in self.entries(symbol)), *(e.entry for e in steps if e.entry)]

    def mistakes(self, text: str) -> Iterator[tuple[Entry, str, dict[str, Node]]]:
        """Each usual mistake in the symbol of a meaning, with what it puts for that symbol.

        One that leaves a quantity out is not among them, since a book may have that special case in mind.
        """
        for entry in self.entries(text):
            for mistake, right in entry.mistakes.items():
                if set(tree.names(formula(right))) == set(entry.quantities[1:]):
                    yield entry, mistake, {entry.quantities[0]: formula(right)}

    def proves(self, left: Node, right: Node) -> bool:
        """Whether an equation follows from an entry for a symbol on its left, and from the definitions."""
        symbol = tree.names(left)[0]
        forms = [tree.substitute(left, {symbol: own.right}) for own in self.steps.get(symbol, ())] or [left]
        near = (form for form in forms if set(tree.names(form)) == set(tree.names(right)))
        if any(_is_proved(form, right) for form in near):
            return True
        in_rows = any(tree.contains(form, tree.Series) for form in (*forms, right))
        return any(_is_proved(*(self._written_out(side, in_rows=in_rows) for side in (form, right))) for form in forms)

    def _written_out(self, node: Node, *, in_rows: bool) -> Node:
        """In the given symbols. Unless ``in_rows``, a symbol for a sum over the rows stays, which is far quicker."""
        if isinstance(node, tree.Name) and node.id not in self._given:
            definition = self.steps[node.id][0].right
            stays = not in_rows and tree.contains(definition, tree.Series)
            return node if stays else self._written_out(definition, in_rows=in_rows)
        return node.map(lambda child: self._written_out(child, in_rows=in_rows))


def _is_proved(left: Node, right: Node) -> bool:
    left, right = _for_the_prover(left), _for_the_prover(right)
    return left == right or decisions.is_proved(left, right)


def _for_the_prover(node: Node) -> Node:
    """With every sum over the same rows, and each symbol under a name that has no usual meaning."""
    node = tree.bare(node).map(_for_the_prover)
    match node:
        case tree.Series(kind, body):
            return tree.Series(kind, body, "i", tree.ONE, tree.Name("n"))
        case tree.Function("log", arguments):
            return tree.Function("ln", arguments)
        case tree.Function("Gamma", arguments):
            return tree.Call("Gamma", arguments)
        case tree.Name(name) if name in ("xbar", "ybar") or "(" in name:
            return tree.Name("v_" + name.encode().hex())
    return node


@cache
def solved(world: World) -> Solved:
    return Solved(world)
