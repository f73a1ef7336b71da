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


def in_degrees(node: Node) -> Node:
    node = node.map(in_degrees)
    if isinstance(node, Function) and node.name in ("sin", "cos", "tan"):
        return Function(
            node.name, (Quotient(tree.Product((node.arguments[0], tree.Constant("pi"))), tree.number(180)),)
        )
    return node


def in_base(node: Node, base: int) -> Node:
    """Give a base to every log that has none."""
    node = node.map(lambda child: in_base(child, base))
    is_plain_log = isinstance(node, Function) and node.name == "log" and len(node.arguments) == 1
    return Function("log", (*node.children, tree.number(base))) if is_plain_log else node


# The signs of left minus right for which each relation holds.
HOLDS = {"=": (0,), "<": (-1,), ">": (1,), "≤": (-1, 0), "≥": (0, 1), "≠": (-1, 1)}
