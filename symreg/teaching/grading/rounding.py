"""Decide whether an answer is a value, a rounding of it, or neither."""

from __future__ import annotations

import itertools
from fractions import Fraction
from functools import lru_cache
from math import inf

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.numeric.rounding import rounded_at
from symreg.algebra.proof import identities, polynomials
from symreg.errors import SymregError
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

NO_VALUE = (UndefinedError, UndecidedError, SymregError)
_MOST_ZEROS = 60
_LARGEST_FORMULA = 200  # parts, beyond which a formula is not expanded to compare rounded coefficients


def value_of(node: Node) -> Fraction | None:
    """A constant's value, exact or to 70 digits. None for a formula, or where there is no value."""
    if (value := tree.rational(node)) is not None:
        return value
    try:
        return None if tree.names(node) else intervals.middle(evaluate(node))
    except NO_VALUE:
        return None


def line_of(node: Node, x: str) -> tuple[Fraction, ...]:
    """The intercept and the slope of a formula in x, or nothing if it is no straight line."""
    start, middle, end = (value_of(tree.substitute(node, {x: tree.number(at)})) for at in range(3))
    if start is None or middle is None or end is None:
        return ()
    is_straight = abs(start - 2 * middle + end) <= abs(middle) / 10**40
    return (start, middle - start) if is_straight else ()


def is_same(first: Node, second: Node) -> bool:
    if not tree.names(first, second):
        one, other = value_of(first), value_of(second)
        return one is not None and other is not None and abs(one - other) <= abs(other) / 10**40
    probe = {name: tree.number(Fraction(101 + 36 * at, 67)) for at, name in enumerate(tree.names(first, second))}
    one, other = (value_of(tree.substitute(node, probe)) for node in (first, second))
    if one is not None and other is not None and abs(one - other) > (1 + abs(other)) / 10**40:
        return False  # most pairs differ, and one point shows that sooner than a proof fails
    try:
        return isinstance(identities.compare(first, second), identities.Proved)
    except NO_VALUE:
        return False


def is_same_off_knots(given: Node, right: Node) -> bool:
    """A slope has no value at a knot, so I(x ≥ 5) is as right as I(x > 5)."""
    comparisons = (part for part in tree.walk(right) if isinstance(part, tree.Comparison))
    off_knots = [tree.Comparison(pair, ("≠",)) for each in comparisons for pair in itertools.pairwise(each.sides)]
    try:
        return bool(off_knots) and isinstance(identities.compare(given, right, off_knots), identities.Proved)
    except (UndecidedError, UndefinedError):
        return False


def printed_places(node: Node) -> int | None:
    """The decimal places of a number as it is written, scientific notation included. None for all else."""
    match tree.unsigned(node)[1]:
        case tree.Number(_, places):
            return places or 0
        case tree.Percent(tree.Number(_, places)):
            return (places or 0) + 2
        case tree.Product((first, tree.Power(tree.Number(base), exponent))) if base == Fraction(10):
            own, power = printed_places(first), tree.whole_number(exponent)
            return None if own is None or power is None else own - power
    return None


def digits_of(given: Fraction, right: Fraction, places: int) -> float:
    """To how many significant digits a number rounds another. Zeros that end a whole number need not be significant."""
    if not given or not right:
        return 0
    lead = numbers.leading_place(given)
    place = rounded_at(given, right, places, zeros=0 if places > 0 else min(lead + places, _MOST_ZEROS))
    if place is None:
        return 0
    has_gained_a_digit = lead > numbers.leading_place(right) and rounded_at(given, right, place + 1) is None
    return max(1, lead + place + 1 - has_gained_a_digit)  # 10.0 for 9.96 has two


def padded_digits(given: Fraction, right: Fraction, places: int) -> float:
    """The same, with the zeros that a calculator drops: 0.69 has three digits of 0.68997."""
    while places < _MOST_ZEROS and rounded_at(given, right, places + 1) is not None:
        places += 1
    return digits_of(given, right, places)


@lru_cache(maxsize=1024)
def _coefficients(node: Node) -> dict[object, Fraction]:
    """The number that multiplies each term. Arguments are multiplied out too, so log(x(x + 1)) is log(x² + x)."""
    import sympy  # which marking a number does not need

    from symreg.notation.from_sympy import fraction_of
    from symreg.notation.to_sympy import to_sympy
    from symreg.working.collecting import like_terms

    terms = like_terms(node if polynomials.is_written_as_polynomial(node) else sympy.expand(to_sympy(node)))
    return {term: fraction_of(total if total.is_Rational else total.n(40)) for term, total in terms.items()}


def _is_small(node: Node) -> bool:
    parts = list(tree.walk(node))
    powers = [
        abs(value_of(part.exponent) or Fraction(0))
        for part in parts
        if isinstance(part, tree.Power) and not isinstance(part.base, tree.Name)
    ]
    return len(parts) <= _LARGEST_FORMULA and sum(powers) <= 12


def agreement(given: Node, right: Node, *, tolerance: Fraction = Fraction(0), pads: bool = False) -> float:
    """To how many significant digits an answer is a correct rounding: infinity if exact, and 0 if none.

    A formula is judged by the worst of its coefficients, among those that are not within the ``tolerance``.
    If it ``pads``, a coefficient may have lost zeros at its end.
    """
    if is_same(given, right):
        return inf
    if not tree.names(given, right):
        own, true, places = value_of(given), value_of(right), printed_places(given)
        return 0 if own is None or true is None or places is None else digits_of(own, true, places)
    return _agreement_of_coefficients(given, right, tolerance, pads=pads)


def _agreement_of_coefficients(given: Node, right: Node, tolerance: Fraction, *, pads: bool) -> float:
    written = {part.value: part.places or 0 for part in tree.walk(given) if isinstance(part, tree.Number)}
    has_decimals = any(value.denominator > 1 or places > 0 for value, places in written.items())
    if not (has_decimals or pads) or not _is_small(given) or not _is_small(right):
        return 0
    try:
        mine, theirs = _coefficients(given), _coefficients(right)
    except (SymregError, TypeError):
        return 0
    if mine.keys() != theirs.keys():
        return 0
    inexact = [
        (own, theirs[term]) for term, own in mine.items() if abs(own - theirs[term]) > abs(theirs[term]) * tolerance
    ]
    count = padded_digits if pads else digits_of
    digits = (count(own, true, written[abs(own)]) if abs(own) in written else 0 for own, true in inexact)
    return min(digits, default=inf)
