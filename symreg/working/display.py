"""Round for display. The exact value is never touched."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

import sympy

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import Value
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof import identities
from symreg.errors import LimitError, ModelError
from symreg.notation import numbers, tree
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.working import options

_TIDY = 1000  # a fraction with a smaller denominator is shown as one inside a formula
_IN_A_FRACTION = 5  # digits, above and below the line, up to which it appears in working


def require_value(node: Node, point: Mapping[str, Value] | None = None) -> Value:
    try:
        return evaluate(node, point)
    except (UndefinedError, UndecidedError) as error:
        raise ModelError(f"the result has no value: {error}") from None


def value_of(node: Node) -> Fraction:
    """A constant's value, exact or to 70 digits."""
    if names := tree.names(node):
        raise ModelError(f"the result still depends on {', '.join(names)}", hint="Give values with .at(...).")
    value = require_value(node)
    if intervals.sign(value) is None and isinstance(identities.compare(node, tree.ZERO), identities.Proved):
        return Fraction(0)
    return intervals.middle(value)


def rounded_number(value: Fraction, places: int | None = None, digits: int | None = None) -> Node:
    if places is None:
        places = numbers.significant_places(value, digits or options.current().significant)
    places = numbers.visible_places(value, places)
    return tree.number(numbers.round_half_away(value, places), places)


def displayed(node: Node, places: int | None = None, *, exact: bool = True, digits: int | None = None) -> Node:
    """A result as it is shown. Unless it is ``exact``, no number in it appears as a fraction."""
    if not tree.names(node) and not tree.contains(node, tree.Call, tree.Series, tree.Matrix):
        found = require_value(node)
        value = value_of(node) if intervals.sign(found) is None else intervals.middle(found)
        is_rational = isinstance(found, Fraction) or not value
        if places is None and is_rational and (exact or not value) and _is_shown_in_full(value, digits):
            return tree.number(value)
        return rounded_number(value, places, digits)
    return _with_rounded_numbers(node, places, exact, digits)


def _is_shown_in_full(value: Fraction, digits: int | None) -> bool:
    return numbers.is_short(value, max(options.current().in_full, digits or 0)) or (
        value.denominator == 1 and numbers.is_short(value)
    )


def _with_rounded_numbers(node: Node, places: int | None, exact: bool, digits: int | None) -> Node:
    if isinstance(node, tree.Comparison):
        return node  # to round a knot would put the values beside it in the wrong piece
    value = None if isinstance(node, tree.Negative | tree.Group) else tree.rational(node)
    if value is not None:
        is_small = value.denominator < _TIDY and (exact or _is_shown_in_full(value, digits))
        is_kept = value.denominator == 1 or (
            places is None and (is_small or (exact and _is_shown_in_full(value, digits)))
        )
        return node if is_kept else rounded_number(value, places, digits)
    if isinstance(node, tree.Power) and is_tidy(node.exponent):
        return tree.Power(_with_rounded_numbers(node.base, places, exact, digits), node.exponent)
    return node.map(lambda child: _with_rounded_numbers(child, places, exact, digits))


def is_same_value(first: Node, second: Node) -> bool:
    if tree.names(first) or tree.contains(first, tree.Call, tree.Series, tree.Matrix):
        return first == second
    return evaluate(first) == evaluate(second) or tree.rational(second) == 0


def is_tidy(node: Node) -> bool:
    """Whether a number is fit to appear in full within working."""
    value = tree.rational(node)
    if value is None:
        return False
    if value.denominator < _TIDY and abs(value.numerator) < 10 ** (_IN_A_FRACTION - len(str(value.denominator))):
        return True
    return numbers.is_short(value, 10)


def has_only_tidy_numbers(node: Node) -> bool:
    if tree.rational(node) is not None:
        return is_tidy(node) or tree.whole_number(node) is not None
    return all(map(has_only_tidy_numbers, node.children))


def has_long_fraction(node: Node) -> bool:
    return any(isinstance(part, tree.Quotient) and is_long_number(part) for part in tree.walk(node))


def is_long_number(node: Node) -> bool:
    """True of a number, or of the root of one, that is not fit to appear in full."""
    size = tree.unsigned(node)[1]
    if isinstance(size, tree.Function) and size.name == "sqrt":
        size = size.arguments[0]
    is_as_printed = isinstance(size, tree.Number) and size.places is not None
    is_division = isinstance(size, tree.Quotient) and any(tree.whole_number(each) is None for each in size.children)
    return tree.rational(size) is not None and not (is_as_printed or is_division or is_tidy(size))


def shortened(node: Node, digits: int) -> Node:
    """A number cut to so many significant digits, unless it is a decimal with no more."""
    value = value_of(node)
    rounded = numbers.round_half_away(value, numbers.significant_places(value, digits))
    return tree.number(value) if rounded == value else rounded_number(value, digits=digits)


def as_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        hint = "Use .expr, or a format such as f'{result:.3e}'."
        raise ModelError(f"{numbers.brief(value)} is too large for a float", hint=hint) from None


def formatted(value: Fraction, spec: str) -> str:
    """As a float is formatted, at any size. A plain '.2f' rounds the exact value, and never shows it as 0.

    >>> formatted(Fraction("2.675"), ".2f"), formatted(Fraction(10**400, 3), ".2e")
    ('2.68', '3.33e+399')
    """
    if any(len(count) > 6 or int(count) > numbers.MAX_DIGITS for count in re.findall("[0-9]+", spec)):
        raise LimitError(f"a format is limited to {numbers.MAX_DIGITS} digits")
    if places := re.fullmatch(r"\.([0-9]+)f", spec):
        return numbers.digits_of(value, numbers.visible_places(value, int(places[1])))
    if not value or sys.float_info.min <= abs(value) <= sys.float_info.max:
        return format(float(value), spec)
    return format(Decimal(numbers.digits_of(value, numbers.significant_places(value, numbers.SHORT))), spec)


def as_floats(node: Node) -> sympy.Expr:
    """An approximate result, in which no number poses as an exact fraction."""
    if not tree.names(node):
        return sympy.Float(sympy.Rational(value_of(node)), 15)
    expr = to_sympy(node)
    exponents = {power.exp for power in expr.atoms(sympy.Pow)}
    return expr.xreplace({n: sympy.Float(n, 15) for n in expr.atoms(sympy.Rational) - exponents if not n.is_Integer})
