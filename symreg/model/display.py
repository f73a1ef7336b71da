"""Round for display. The exact value is never touched."""

from __future__ import annotations

from fractions import Fraction

import sympy

from symreg.algebra import identities, intervals
from symreg.algebra.evaluation import evaluate
from symreg.errors import ModelError
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.tree import Node

_TIDY = 1000  # a fraction with a smaller denominator is shown as one inside a formula


def value_of(node: Node) -> Fraction:
    """A constant's value, exact or to 70 digits."""
    if names := tree.names(node):
        raise ModelError(f"the result still depends on {', '.join(names)}", hint="Give values with .at(...).")
    value = evaluate(node)
    if intervals.sign(value) is None and isinstance(identities.compare(node, tree.ZERO), identities.Proved):
        return Fraction(0)
    return intervals.middle(value)


def rounded_number(value: Fraction, places: int | None = None, digits: int = numbers.SIGNIFICANT) -> Node:
    places = numbers.significant_places(value, digits) if places is None else numbers.visible_places(value, places)
    return tree.number(numbers.round_half_away(value, places), places)


def displayed(node: Node, places: int | None = None, *, exact: bool = True, digits: int = numbers.SIGNIFICANT) -> Node:
    """A result as it is shown. Unless it is ``exact``, no number in it appears as a fraction."""
    if not tree.names(node) and not tree.contains(node, tree.Call, tree.Series):
        value = value_of(node)
        is_rational = isinstance(evaluate(node), Fraction) or not value
        if places is None and numbers.is_short(value) and is_rational and (exact or value.denominator < _TIDY):
            return tree.number(value)
        return rounded_number(value, places, digits)
    return _with_rounded_numbers(node, places, exact, digits)


def _with_rounded_numbers(node: Node, places: int | None, exact: bool, digits: int) -> Node:
    value = None if isinstance(node, tree.Negative | tree.Group) else tree.rational(node)
    if value is not None:
        is_tidy = value.denominator < _TIDY and (exact or numbers.is_short(value))
        is_kept = value.denominator == 1 or (places is None and (is_tidy or (exact and numbers.is_short(value))))
        return node if is_kept else rounded_number(value, places, digits)
    if isinstance(node, tree.Power) and tree.rational(node.exponent) is not None:
        return tree.Power(_with_rounded_numbers(node.base, places, exact, digits), node.exponent)
    return node.map(lambda child: _with_rounded_numbers(child, places, exact, digits))


def is_same_value(first: Node, second: Node) -> bool:
    return first == second or (
        (not tree.names(first) and evaluate(first) == evaluate(second)) or tree.rational(second) == 0
    )


def of_expr(expr: sympy.Expr) -> Node:
    return displayed(from_sympy(expr, rising=True))
