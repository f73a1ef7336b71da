"""The value of a tree at a point: exact, or with every printed number free to have been rounded."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from symreg.algebra import functions
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Interval, Value, between, bounded, ends
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.numeric.rounding import before_rounding
from symreg.errors import LimitError
from symreg.notation import elementary, printing, tree
from symreg.notation.tree import Node

_SMALL = 1000  # whole numbers below this are counts, and exact
_MAX_FACTORIAL = 2000


def evaluate(
    node: Node, point: Mapping[str, Value] | None = None, *, rounded_inputs: bool = False, odd_roots: bool = True
) -> Value:
    """The value of a tree, as a fraction or an interval that holds it.

    Without ``odd_roots`` a negative number has no cube root, as in R, NumPy and SymPy.
    """
    return _Evaluator(point or {}, rounded_inputs, odd_roots).value(node)


def holds(condition: Node, point: Mapping[str, Value]) -> bool | None:
    """Whether a condition is true at a point, or None if that is too close to call."""
    return _Evaluator(point, False).truth(condition)


def rounding_places(number: tree.Number) -> int | None:
    """The decimal place to which a printed number may have been rounded, or None if it is exact."""
    if number.places is None or number.places != 0:
        return number.places
    digits = str(number.value.numerator)
    significant = len(digits.rstrip("0"))
    if number.value < _SMALL or significant == 1:
        return None
    return significant - len(digits) if len(digits) > 4 else 0


def printed_interval(node: Node) -> Interval | None:
    """All that rounds to a printed number, or None if it shows no digits."""
    sign, number = tree.unsigned(node)
    if not isinstance(number, tree.Number) or number.places is None:
        return None
    return before_rounding(sign * number.value, number.places)


def describe(node: Node) -> str:
    return " ".join((node.span.text if node.span else printing.text(node)).split())[:60]


def _count(values: list[Value]) -> Fraction:
    """The factorial of one value, or the binomial coefficient of two."""
    counts = [int(v) for v in values if isinstance(v, Fraction) and v.denominator == 1]
    if len(counts) < len(values):
        raise UndefinedError("it counts with a number that is not whole")
    if min(counts) < 0:
        raise UndefinedError("it counts with a negative number")
    factors = min(counts[1], counts[0] - counts[1]) if len(counts) == 2 else counts[0]
    if counts[0] > _MAX_FACTORIAL and factors * counts[0].bit_length() > intervals.MAX_BITS:
        raise intervals.too_large()
    return Fraction(math.comb(*counts) if len(counts) == 2 else math.factorial(counts[0]))


class _Evaluator:
    def __init__(self, point: Mapping[str, Value], rounded_inputs: bool, odd_roots: bool = True) -> None:
        self.point, self.rounded_inputs, self.odd_roots = point, rounded_inputs, odd_roots

    def value(self, node: Node) -> Value:
        match node:
            case tree.Number(value):
                places = rounding_places(node) if self.rounded_inputs else None
                return value if places is None else before_rounding(value, places)
            case tree.Name(name) if name in self.point:
                return self.point[name]
            case tree.Sum(terms):
                total = self.value(terms[0])
                for term in terms[1:]:
                    total = bounded(total + self.value(term))
                return total
            case tree.Product(factors):
                product = self.value(factors[0])
                for factor in factors[1:]:
                    product = bounded(product * self.value(factor))
                return product
            case tree.Negative(operand):
                return -self.value(operand)
            case tree.Group(inner):
                return self.value(inner)
            case tree.Quotient(numerator, denominator):
                return bounded(self.value(numerator) * intervals.reciprocal(self.value(denominator)))
            case tree.Power(tree.Constant("e"), exponent):
                return intervals.exp(self.value(exponent))
            case tree.Power():
                return self.power(node)
            case tree.Percent(operand):
                return self.value(operand) * Fraction(1, 100)
            case tree.Constant("pi" | "e" as name):
                return intervals.pi() if name == "pi" else intervals.exp(Fraction(1))
            case tree.Function():
                return self.function(node)
            case tree.Indicator():
                truth = self.truth(node)
                return Interval(Fraction(0), Fraction(1)) if truth is None else Fraction(truth)
            case tree.Cases():
                return self.cases(node)
        raise UndecidedError(f"the value of {describe(node)} is not known")

    def power(self, node: tree.Power) -> Value:
        """A negative number has an odd root, if the exponent is written as a fraction."""
        base, written = self.value(node.base), tree.rational(node.exponent)
        size = tree.unsigned(tree.bare(node.exponent))[1]
        is_estimate = isinstance(size, tree.Number) and (size.places or 0) > 1 and intervals.sign(base) == 1
        exponent = self.value(node.exponent) if written is None or is_estimate else written
        try:
            is_odd_root = isinstance(exponent, Fraction) and exponent.denominator % 2 and exponent.denominator > 1
            is_odd_root = is_odd_root and self.odd_roots and tree.contains(node.exponent, tree.Quotient)
            if is_odd_root and intervals.sign(base) == -1:
                return intervals.power(-base, exponent) * Fraction((-1) ** (intervals.middle(exponent).numerator % 2))
            return intervals.power(base, exponent)
        except LimitError as error:
            raise LimitError(error.problem, node.span, error.hint) from None

    def function(self, node: tree.Function) -> Value:
        if node.name == "log" and len(node.arguments) == 2 and (whole := self.whole_logarithm(node)) is not None:
            return whole
        if (definition := elementary.defined(node)) is not None:
            return self.value(definition)
        values = [self.value(argument) for argument in node.arguments]
        match node.name:
            case "abs":
                return abs(values[0])
            case "max" | "min":
                pick = max if node.name == "max" else min
                return between(pick(ends(value)[0] for value in values), pick(ends(value)[1] for value in values))
            case "factorial" | "binomial":
                return _count(values)
        function: Callable[[Value], Value] = getattr(intervals, elementary.ELEMENTARY[node.name].interval)
        return function(values[0])

    def whole_logarithm(self, node: tree.Function) -> Value | None:
        value, base = map(self.value, node.arguments)
        if not (isinstance(value, Fraction) and isinstance(base, Fraction) and value > 0 and base >= 2):
            return None
        guess = round(intervals.middle(intervals.log(value)) / intervals.middle(intervals.log(base)))
        return Fraction(guess) if base**guess == value else None

    def cases(self, node: tree.Cases) -> Value:
        for value, condition in zip(node.values, node.conditions, strict=True):
            truth = self.truth(condition)
            if truth is None:
                raise UndecidedError("it is too close to a knot to tell which case applies")
            if truth:
                return self.value(value)
        if node.otherwise is None:
            raise UndefinedError("no case applies")
        return self.value(node.otherwise)

    def truth(self, condition: Node) -> bool | None:
        if isinstance(condition, tree.Indicator):
            truths = [self.truth(each) for each in condition.conditions]
        elif isinstance(condition, tree.Comparison) and set(condition.relations) <= functions.HOLDS.keys():
            exactly = _Evaluator(self.point, False)
            values = [exactly.value(side) for side in condition.sides]
            signs = [intervals.sign(left - right) for left, right in itertools.pairwise(values)]
            pairs = zip(signs, condition.relations, strict=True)
            truths = [None if sign is None else sign in functions.HOLDS[relation] for sign, relation in pairs]
        else:
            raise UndecidedError(f"the condition {describe(condition)} is not understood")
        return False if False in truths else None if None in truths else True
