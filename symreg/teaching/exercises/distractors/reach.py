"""How far from the answer a student can come out by rounding, so that no distractor stands there."""

from __future__ import annotations

from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value
from symreg.derive.results.result import Result
from symreg.errors import SymregError
from symreg.teaching.exercises.sheets import Marking
from symreg.teaching.grading.carrying import Route, rounded, routes
from symreg.working import display
from symreg.working.formulas import bounds_at

_SPARE_DIGITS = 6


def reach(result: Result, marking: Marking) -> tuple[Fraction, Fraction]:
    """Bounds on what is accepted. They take one pass in intervals, where the key tries each way of rounding."""
    exact = display.value_of(result.answer)
    found = [exact * (1 - marking.tolerance), exact * (1 + marking.tolerance)]
    for route in routes(result):
        try:
            found += intervals.ends(_along(route, marking.digits))
        except SymregError:
            continue  # rounding can leave this route with no value
    return intervals.ends(_or_rounded(intervals.between(min(found), max(found)), marking.digits))


def _or_rounded(value: Value, digits: int) -> Value:
    """An interval with short ends that holds a value and its roundings."""
    ends = [
        rounded(end, count) if end.denominator > 1 else end
        for end in intervals.ends(value)
        for count in (digits, digits + 1, digits + _SPARE_DIGITS)
    ]
    return intervals.between(min(ends), max(ends))


def _along(route: Route, digits: int) -> Value:
    is_fitted = route.result.form.estimates is not None
    values = {name: _or_rounded(own, digits) if is_fitted else own for name, own in route.numbers.items()}
    for formula in route.formulas:
        values[formula.name] = _or_rounded(bounds_at(formula, values), digits)
    return values[route.formulas[-1].name]
