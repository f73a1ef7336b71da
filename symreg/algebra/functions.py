"""The functions that are defined from a few others, so that the rest of algebra needs only those."""

from __future__ import annotations

from symreg.notation import tree
from symreg.notation.tree import ONE, TWO, Function, Negative, Node, Quotient, Sum, difference

HALF = Quotient(ONE, TWO)


def defined(node: Function) -> Node | None:
    """A function's definition, or None for ln, exp, sin, cos, abs, max, min and counting functions."""
    x = node.arguments[0]
    rising, falling = Function("exp", (x,)), Function("exp", (Negative(x),))
    match node.name:
        case "log" if len(node.arguments) == 2:
            return Quotient(Function("ln", (x,)), Function("ln", node.arguments[1:]))
        case "log":
            return Function("ln", (x,))
        case "sqrt":
            return tree.Power(x, HALF)
        case "tan":
            return Quotient(Function("sin", (x,)), Function("cos", (x,)))
        case "sinh":
            return Quotient(difference(rising, falling), TWO)
        case "cosh":
            return Quotient(Sum((rising, falling)), TWO)
        case "tanh":
            return Quotient(difference(rising, falling), Sum((rising, falling)))
        case "logit":
            return Function("ln", (Quotient(x, difference(ONE, x)),))
        case "expit":
            return Quotient(ONE, Sum((ONE, falling)))
    return None


def in_base_ten(node: Node) -> Node:
    """Read every log without a base as a common logarithm."""
    node = node.map(in_base_ten)
    is_plain_log = isinstance(node, Function) and node.name == "log" and len(node.arguments) == 1
    return Function("log", (*node.children, tree.number(10))) if is_plain_log else node


# The signs of left minus right for which each relation holds.
HOLDS = {"=": (0,), "<": (-1,), ">": (1,), "≤": (-1, 0), "≥": (0, 1), "≠": (-1, 1)}
