"""How many digits a fitted formula needs, so that it gives the fit's values when it is evaluated as printed.

Six are too few where large terms cancel, as in a cubic in calendar years. The rounded formula is tried against the
exact one at points throughout the observed ranges.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.errors import LimitError
from symreg.model.estimates import Shares
from symreg.model.form import Form, with_values
from symreg.notation import numbers, tree
from symreg.notation.tree import Node
from symreg.working import display, options

Point = Mapping[str, Fraction]

_MAY_BE_LOST = 2  # digits, of the usual six, before more are added. Then one may be lost.
_MOST = 100  # digits
_AS_GIVEN = 17  # digits, up to which those of a table count as written by its author
_EVENLY = Shares(range(17), 16)
_CORNERS = 16
_Number = TypeVar("_Number", Fraction, float)


def shown(node: Node, form: Form, *, exact: bool) -> Node:
    """A result of a model as it is displayed, with the digits that it needs."""
    exact = shows_fractions(node, form, exact=exact)
    return display.displayed(node, exact=exact, digits=for_formula(node, form, exact=exact))


def shows_fractions(node: Node, form: Form, *, exact: bool) -> bool:
    """A formula from a fit keeps its fractions only if all of them are short."""
    return exact and (form.estimates is None or not tree.names(node) or display.has_only_tidy_numbers(node))


def for_formula(node: Node, form: Form, *, exact: bool) -> int:
    """The significant digits for the numbers in a result. One in a step h, say, gets those of the estimates."""
    if form.estimates is None or not tree.names(node):
        return options.current().significant
    if not form.estimates.ranges.keys() >= set(tree.names(node)):
        return for_estimates(form)
    return _needed(lambda digits: display.displayed(node, exact=exact, digits=digits), node, form)


def for_estimates(form: Form) -> int:
    """The significant digits at which the estimates, each written as a decimal, still give the fit's values."""
    return _for_estimates(form, options.current())


@lru_cache(maxsize=32)
def _for_estimates(form: Form, _: options.Options) -> int:
    if form.estimates is None or form.parameters:
        return options.current().significant
    if not form.estimates.ranges:
        return _without_ranges(form)
    return _needed(lambda digits: with_values(form.equation.mean, dict(estimates_to(digits, form))), form.mean, form)


def estimates_to(digits: int, form: Form) -> tuple[tuple[str, Node], ...]:
    return tuple((name, display.shortened(value, digits)) for name, value in form.known)


def _without_ranges(form: Form) -> int:
    """A table gives no range to try. Where terms in one predictor may cancel, all of its digits are kept."""
    terms = Counter(name for term in tree.terms_of(form.mean) for name in tree.names(term))
    if max(terms.values(), default=0) < 2:
        return options.current().significant
    values = [display.value_of(value) for _, value in form.known]
    counts = range(options.current().significant, _AS_GIVEN)
    return next((digits for digits in counts if all(numbers.is_short(value, digits) for value in values)), _AS_GIVEN)


def _needed(rounded: Callable[[int], Node], exact: Node, form: Form) -> int:
    """The fewest digits, from the usual six up, at which ``rounded(digits)`` is close to the exact formula."""
    least = options.current().significant
    usual = rounded(least)
    if usual == exact:
        return least
    error = Fraction(1, 10 ** max(least - _MAY_BE_LOST, 1))
    trial = _Trial.of(form, tree.names(exact))
    if trial.is_plainly_within(error, usual, exact):
        return least
    reference = rounded(_MOST)  # long fractions are slow to evaluate
    points = trial.points()
    values = [_value(reference, point) for point in points]
    floor = _floor([value for value in values[: trial.rows] if value is not None])
    known = [(point, value) for point, value in zip(points, values, strict=True) if value is not None]

    def is_within(share: Fraction, formula: Node) -> bool:
        owns = ((_value(formula, point), value) for point, value in known)
        return all(own is not None and abs(own - value) <= share * max(abs(value), floor) for own, value in owns)

    if not floor or is_within(error, usual):
        return least
    return next((digits for digits in range(least + 1, _MOST) if is_within(error / 10, rounded(digits))), _MOST)


def _floor(values: Sequence[_Number]) -> _Number | int:
    """The size below which a value's error is no longer taken relative to it, since no digits do that at a root."""
    if not values:
        return 0
    sizes = [abs(value) for value in values]
    has_root = min(values) <= 0 <= max(values)
    return max(sizes) / 10 if has_root else max(min(sizes), max(sizes) / 10**4)


@dataclass(frozen=True)
class _Trial:
    """Where a formula is tried: so many ``rows`` like the data, and then some corners of the ranges.

    Collinear terms cancel only near the rows themselves. ``shares`` says where each name lies in its range.
    """

    ranges: Mapping[str, tuple[Fraction, Fraction]]
    shares: Mapping[str, Shares]
    rows: int

    @staticmethod
    def of(form: Form, names: tuple[str, ...]) -> _Trial:
        assert form.estimates is not None
        ranges, draw = form.estimates.ranges, random.Random(0)
        if len(names) == 1 and not form.is_indicator(names[0]):
            return _Trial(ranges, {names[0]: _EVENLY}, len(_EVENLY.numerators))
        corners = zip(*([draw.random() < 0.5 for _ in names] for _ in range(_CORNERS)), strict=True)
        shares, count = {}, 0
        for name, own in zip(names, corners, strict=True):
            rows, whole = form.estimates.some_rows[name]
            shares[name], count = Shares([*rows, *(whole * is_high for is_high in own)], whole), len(rows)
        return _Trial(ranges, shares, count)

    def points(self) -> list[Point]:
        columns = (
            [low + (high - low) * Fraction(share, whole) for share in own]
            for name, (own, whole) in self.shares.items()
            for low, high in [self.ranges[name]]
        )
        return [dict(zip(self.shares, row, strict=True)) for row in zip(*columns, strict=True)]

    def is_plainly_within(self, error: Fraction, formula: Node, exact: Node) -> bool:
        """Most formulas pass by so much that floats can show it. False decides nothing."""
        import numpy as np  # which only a fit needs

        from symreg.algebra.numeric.in_floats import values_with_error

        ends = [self.ranges[name] for name in self.shares]
        if not ends or any(abs(end.numerator) > 10**100 * end.denominator for own in ends for end in own):
            return False
        low, high = np.array([list(map(float, own)) for own in ends]).T[:, :, np.newaxis]
        shares = np.array([[share / whole for share in own] for own, whole in self.shares.values()])
        columns = dict(zip(self.shares, low * (1 - shares) + high * shares, strict=True))
        own, true = (values_with_error(node, columns) for node in (formula, exact))
        if own is None or true is None:
            return False
        allowed = float(error) * np.maximum(np.abs(true[0]), _floor(true[0][: self.rows].tolist()))
        return bool(np.all(np.abs(own[0] - true[0]) + own[1] + true[1] < allowed))


def _value(formula: Node, point: Point) -> Fraction | None:
    try:
        return intervals.middle(evaluate(formula, point))
    except (UndefinedError, UndecidedError, LimitError):
        return None
