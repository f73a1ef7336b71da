"""Tell a label, which opens a chain and names what follows, from a side that makes a claim."""

from __future__ import annotations

from symreg.algebra.assuming import letters
from symreg.algebra.matrices.roles import is_identity, is_trace
from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

_TRANSFORMS = ("log", "ln", "logit", "expit", "sqrt")


def is_simple(node: Node) -> bool:
    """Whether a side names one quantity, as ŷ, R^2, m(x), E(Y | x), dY/dX, log(wage) and 1/y do."""
    match tree.bare(node):
        case tree.Name() | tree.Call() | tree.Constant("pi"):
            return not is_trace(tree.bare(node))
        case tree.Derivative(tree.Function("log" | "ln", (tree.Call(),))):
            return True
        case tree.Derivative(operand, variables):
            return is_simple(operand) and (
                isinstance(operand, tree.Call) or not set(variables) & set(tree.names(operand))
            )
        case tree.Power(tree.Name(), tree.Number(2)):
            return True
        case tree.Quotient(tree.Number(1), tree.Name(name)):
            return names.without_hat(name) in letters.RESPONSES or not names.parts(name).is_letter
        case tree.At(operand) | tree.Transpose(tree.Name() as operand):
            return is_simple(operand)
        case tree.Function(name, (argument, *_)) if name in _TRANSFORMS:
            return len(tree.names(argument)) == 1 and (isinstance(argument, tree.Name | tree.Quotient))
    return False


def is_label(first: Node, following: Node) -> bool:
    """Whether a chain's first side, with its definitions put in, is something that has none."""
    first = tree.bare(first)
    if isinstance(first, tree.Call | tree.Derivative) or not is_simple(first):
        unknowns = {tree.ungrouped(part) for part in outermost_unknowns(first)}
        return bool(unknowns) and not unknowns & {tree.ungrouped(part) for part in tree.walk(following)}
    return not set(tree.names(first)) & set(tree.names(following))


def stems(node: Node) -> set[str]:
    """The variables, with x_i and the vector x as one, and without indices and sizes."""
    counted = frozenset(part.index for part in tree.walk(node) if isinstance(part, tree.Series) and part.index)
    own = {indices.without_index(name, counted).replace("bm", "") for name in tree.names(node)} - counted
    return {name for name in own if not is_identity(name) and not name.startswith("1")} - {"n", "N"}


def outermost_unknowns(node: Node) -> list[Node]:
    if isinstance(node, tree.Call | tree.Derivative) and not is_trace(node):
        return [node]
    return [found for child in node.children for found in outermost_unknowns(child)]
