"""Take Φ, φ and Φ⁻¹ for the functions of the standard normal distribution.

The parser leaves them as an author's functions, since these letters also name bases, lag polynomials and coefficients.
"""

from __future__ import annotations

from collections.abc import Set

from symreg.notation import tree
from symreg.notation.tree import Node

_FUNCTIONS = {"Phi": "Phi", "Phi^-1": "probit", "phi": "phi"}
_LAG_OPERATORS = (tree.Name("L"), tree.Name("B"))


def heads_in(*nodes: Node) -> set[str]:
    """Which of the letters Phi and phi some nodes apply as they would the normal's functions."""
    parts = (part for node in nodes if tree.contains(node, tree.Call) for part in tree.walk(node))
    calls = (part for part in parts if isinstance(part, tree.Call) and part.head in _FUNCTIONS)
    return {call.head.removesuffix("^-1") for call in calls if isinstance(with_normal(call), tree.Function)}


def with_normal(node: Node, besides: Set[str] = frozenset()) -> Node:
    """Φ(z), Φ'(z), Φ⁻¹(p) and φ(z) as known functions. ``besides`` holds the letters that mean something else.

    One with a subscript, with several arguments or of a lag operator, as in φ_j(x) and Φ(L), is left alone.
    """
    if not tree.contains(node, tree.Call):
        return node
    node = node.map(lambda child: with_normal(child, besides))
    match node:
        case tree.Call(head, (argument,), (), primes) if head in _FUNCTIONS and head.removesuffix("^-1") not in besides:
            base = argument.base if isinstance(argument, tree.Power) else argument
            if base in _LAG_OPERATORS or primes > (head == "Phi"):
                return node
            return tree.Function("phi" if primes else _FUNCTIONS[head], (argument,), span=node.span)
    return node
