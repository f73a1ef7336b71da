"""Sort the conditions on a step into values to put in, and the rest that bear on it."""

from __future__ import annotations

from collections.abc import Iterable

from symreg.algebra import identities
from symreg.checking.expansion import Expander
from symreg.notation import tree
from symreg.notation.tree import Node


def bearing_on(conditions: list[Node], variables: set[str]) -> tuple[Node, ...]:
    """The conditions that hold one of the variables, or that share a variable with one that does."""
    for _ in conditions:
        variables |= set(tree.names(*(each for each in conditions if variables & set(tree.names(each)))))
    return tuple(each for each in conditions if variables & set(tree.names(each)))


def bindings(conditions: Iterable[Node], expand: Expander) -> tuple[dict[str, Node], list[Node]]:
    """Turn the conditions that are equations into values to put in, and keep the others."""
    bound: dict[str, Node] = {}
    others = []
    for condition in conditions:
        if not (isinstance(condition, tree.Comparison) and set(condition.relations) == {"="}):
            others.append(condition)
            continue
        for side in condition.sides[:-1]:
            left, right = tree.substitute(side, bound), expand(condition.sides[-1], bound)
            if isinstance(left, tree.Name) and left.id not in tree.names(right):
                solved: tuple[str, Node] | None = (left.id, tree.Group(right))
            else:
                solved = identities.solve_for_one(left, right, tree.names(left, right)[::-1])
            if solved is None:
                others.append(tree.Comparison((left, right), ("=",)))
            else:
                bound = {name: tree.substitute(value, dict([solved])) for name, value in bound.items()} | dict([solved])
    return bound, others
