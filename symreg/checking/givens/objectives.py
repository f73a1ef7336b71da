"""Sums of squares, likelihoods and other functions that a text defines and then differentiates.

Their notation is freer than that of a function's value: after log L(μ, σ² | y) come ∂ log L/∂μ and ∂ log L(μ̂, σ²)/∂σ².
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from symreg.algebra.assuming import letters
from symreg.checking.givens.context import Context, Definition
from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

_UNUSABLE = (tree.Unreadable, tree.Dots, tree.Quantity, tree.Tuple, tree.PlusMinus)


def _parts(label: Node) -> tuple[Node, tuple[str, ...]] | None:
    """The key of L, L(μ, σ² | y) or log L(μ), and the names in its brackets. None for anything else, such as L(2)."""
    match tree.bare(label):
        case tree.Function("log" | "ln", (inner,)) if found := _parts(inner):
            return tree.Derivative(tree.Function("ln", (found[0],)), ()), found[1]
        case tree.Name(head):
            return tree.Derivative(tree.Call(head, ()), ()), ()
        case tree.Call(head, primes=0) as call if head not in letters.OPERATORS and head != "hat":
            listed = tuple(map(_parameter, call.children))
            return (tree.Derivative(tree.Call(head, ()), ()), listed) if all(listed) else None
    return None


def _parameter(argument: Node) -> str:
    match argument:
        case tree.Name(name):
            return name
        case tree.Power(tree.Name(name), tree.TWO) if letters.stem(name) in names.SPREADS:
            return name
    return ""


def record(sides: Sequence[Node], base: Definition, context: Context) -> bool:
    """Remember each form in a chain of equal sides, if it defines a function. A plain name needs a sum or a matrix."""
    label, forms = sides[0], tree.Tuple(tuple(sides[1:]))
    is_function = tree.contains(label, tree.Call) or tree.contains(forms, tree.Series, tree.Transpose)
    if found := _parts(label) if is_function else None:
        context.record(found[0], replace(base, formula=forms, parameters=found[1]))
    return found is not None


def find(
    operand: Node, written: Collection[Node], context: Context, age: int
) -> list[tuple[Definition, dict[str, str]]]:
    """Each form of the function that is differentiated, with the estimates at which its statement takes it."""
    key, listed = _parts(operand) or (None, ())
    if key is None or (known := context.find(key, age)) is None:
        return []
    if (plain := context.find(tree.ungrouped(operand), age)) and plain.span != known.span:
        return []
    own = [name if name in known.parameters else names.without_hat(name) for name in listed]
    if known.parameters and own != [name for name in known.parameters if name in own]:
        return []
    forms = (form for form in known.formula.children if not tree.contains(form, *_UNUSABLE))
    return [(replace(known, formula=form), _estimates(form, written)) for form in forms]


def _estimates(form: Node, written: Collection[Node]) -> dict[str, str]:
    """The β̂ for each β of a formula that a statement writes only with its hat."""
    hats = {name: names.with_accent(name, "hat") for name in indices.free_names(form)}
    return {name: hat for name, hat in hats.items() if tree.Name(hat) in written and tree.Name(name) not in written}
