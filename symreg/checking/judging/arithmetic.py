"""Judge a relation between two sides that hold no variable."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from symreg.algebra import functions
from symreg.algebra.numeric import intervals, rounding
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import Interval, Value, ends, shown
from symreg.algebra.proof import identities
from symreg.checking.verdicts import Finding, Verdict, unchecked
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

_ROUGH = Fraction(1, 3)  # an approximation that is off by more than this share is none


@dataclass(frozen=True)
class Printed:
    """A lone number as it was printed. Its value is ``digits * scale``, as in 25% or 3.1 × 10^4."""

    digits: Fraction
    places: int
    scale: Fraction = Fraction(1)
    suffix: str = ""

    @property
    def significant(self) -> int:
        return numbers.leading_place(self.digits) + 1 + self.places if self.digits else 0

    @property
    def trailing_zeros(self) -> int:
        figures = str(self.digits.numerator)
        return len(figures) - len(figures.rstrip("0")) if self.places == 0 and self.digits else 0

    def rounded_at(self, value: Value) -> int | None:
        """The decimal place at which this number is a rounding of a value, or None."""
        unscaled = Interval(*(end / self.scale for end in ends(value)))
        return rounding.rounded_at(self.digits, unscaled, self.places, zeros=self.trailing_zeros)

    def interval(self, places: int) -> Value:
        return rounding.before_rounding(self.digits, places) * self.scale


def is_numeric(node: Node) -> bool:
    return not tree.contains(node, tree.Name, tree.Call, tree.Derivative, tree.Series, tree.Integral)


def as_printed(node: Node) -> Printed | None:
    sign, node = tree.unsigned(node)
    match node:
        case tree.Number(value, places) if places is not None:
            return Printed(sign * value, places)
        case tree.Percent(operand) if inner := as_printed(operand):
            return Printed(sign * inner.digits, inner.places, inner.scale / 100, inner.suffix + "%")
        case tree.Product((first, tree.Power(tree.Number(10), exponent))) if inner := as_printed(first):
            power = tree.whole_number(exponent)
            if power is not None and abs(power) <= numbers.MAX_DIGITS:
                return Printed(sign * inner.digits, inner.places, inner.scale * Fraction(10) ** power, f" × 10^{power}")
    return None


def judge_numbers(left: Node, right: Node, sign: str, unit: str = "") -> Finding:
    """The verdict on ``left sign right``. ``unit`` is the wording of the unit of both, with its leading space."""
    values = evaluate(left), evaluate(right)
    order = intervals.sign(values[0] - values[1])
    if order is None and isinstance(identities.compare(left, right), identities.Proved):
        order = 0
    if sign not in ("=", "≈"):
        return _judge_inequality(left, right, sign, order, values)
    if order == 0:
        return Finding(Verdict.EXACT, "the sides are equal")
    printed, printed_left = as_printed(right), as_printed(left)
    if printed_left and _is_the_result(printed_left, printed, values[1], sign):
        return _judge_result(right, values[1], printed_left, sign, unit, "right")
    if printed:
        return _judge_result(left, values[0], printed, sign, unit, "left")
    if order is None:
        return unchecked("the sides agree to 70 digits, but no proof was found")
    return _judge_two_formulas(left, right, sign, values, unit)


def _is_the_result(first: Printed, second: Printed | None, value: Value, sign: str) -> bool:
    """Whether a number on the left is the rounded one, as in 0.333 = 1/3. ``value`` is that of the right side."""
    if second:
        return sign == "≈" and first.places < second.places
    return sign == "=" or judge_rounding(value, first, sign) is not None


def _judge_two_formulas(left: Node, right: Node, sign: str, values: tuple[Value, Value], unit: str) -> Finding:
    """The verdict on two sides that differ, where neither is a rounded result."""
    if rounds_piece_by_piece(left, right, sign):
        message = "the right side rounds each piece of the left correctly"
        if intervals.are_close(*values):
            return Finding(Verdict.ROUNDED, message)
        message += f", but that makes it {shown(values[1])}{unit}, where the left side is {shown(values[0])}{unit}"
        return Finding(Verdict.LOOSE, message, shown(values[0]) + unit, is_coarse=True)
    gap, size = (abs(intervals.middle(value)) for value in (values[0] - values[1], max(values, key=_size)))
    if sign == "≈" and (gap < size * _ROUGH or not all(map(_size, values))):
        return unchecked("this approximation is no rounding")
    expected = numbers.brief(intervals.middle(values[0])) + unit
    message = f"the left side is {shown(values[0])}{unit}, and the right side is {shown(values[1])}{unit}"
    if _may_be_equal_unrounded(left, right, values):
        return Finding(Verdict.LOOSE, f"{message}; they agree only if the printed numbers were rounded", expected)
    return Finding(Verdict.WRONG, message, expected)


def _may_be_equal_unrounded(left: Node, right: Node, values: tuple[Value, Value]) -> bool:
    """Whether rounded inputs explain the gap, and it is small. 0.4/0.1 could be 8, but no reader would believe it."""
    widened = (evaluate(side, rounded_inputs=True) for side in (left, right))
    return intervals.are_close(*values) and intervals.overlap(*widened)


def _size(value: Value) -> Fraction:
    return abs(intervals.middle(value))


def _judge_result(formula: Node, value: Value, printed: Printed, sign: str, unit: str, side: str) -> Finding:
    scaled = value * (1 / printed.scale)
    unit = printed.suffix + unit
    is_at = f"the {side} side is {shown(scaled)}{unit}"
    verdict = judge_rounding(value, printed, sign)
    if verdict is Verdict.ROUNDED:
        return Finding(Verdict.ROUNDED, f"{is_at}, which rounds to the printed value")
    middle = intervals.middle(scaled)
    places = numbers.visible_places(middle, printed.places)
    expected = numbers.digits_of(middle, places) + unit
    if verdict is Verdict.LOOSE:
        return Finding(Verdict.LOOSE, f"{is_at}; '=' hides so coarse a rounding, so write '≈'", shown(scaled) + unit)
    if numbers.round_half_away(middle, places) != middle:
        is_at += f", which rounds to {expected}"
    message = f"{is_at}, not {numbers.digits_of(printed.digits, printed.places)}{unit}"
    if is_truncation(value, printed):
        return Finding(Verdict.LOOSE, f"{message}; the result was truncated", expected)
    if sign == "≈" and printed.places == 0 and is_rounded_up(middle, printed.digits):
        return Finding(Verdict.LOOSE, f"{message}; the result was rounded up", expected)
    if sign == "≈" and _is_first_order(formula, printed):
        return unchecked("this approximation is no rounding")
    widest = printed.places - (printed.trailing_zeros if sign == "≈" or abs(printed.digits) >= 10**4 else 0)
    is_close = intervals.are_close(value, printed.digits * printed.scale)
    if is_close and intervals.overlap(evaluate(formula, rounded_inputs=True), printed.interval(widest)):
        return Finding(Verdict.LOOSE, f"{message}; it holds only if the printed inputs were rounded", expected)
    return Finding(Verdict.WRONG, message, expected)


def _is_first_order(formula: Node, printed: Printed) -> bool:
    """Whether it is the usual e^x - 1 ≈ x or log(1 + x) ≈ x."""
    x = printed.digits * printed.scale
    functions_of_x = (intervals.exp(x) - Fraction(1), intervals.log(1 + x)) if abs(x) < 1 else ()
    return any(intervals.sign(evaluate(formula) - each) in (0, None) for each in functions_of_x)


def judge_rounding(value: Value, printed: Printed, sign: str) -> Verdict | None:
    """Rounded if the printed number rounds the value, loose if too coarsely for '=', and otherwise None."""
    places, zeros = printed.rounded_at(value), printed.trailing_zeros
    if places == printed.places:
        return Verdict.ROUNDED if sign == "≈" or printed.significant > 1 else Verdict.LOOSE
    if places is None or (sign == "=" and abs(printed.digits) < 1000):
        return None
    is_large = abs(printed.digits) >= 10**4 and zeros >= 2 and printed.significant + places > 1
    return Verdict.ROUNDED if sign == "≈" or is_large else Verdict.LOOSE


def is_rounded_up(value: Fraction, result: Fraction | int) -> bool:
    """Whether a result is the next whole number above a value, as a sample size is. No size is below 1."""
    return result.denominator == 1 and value > 1 and 0 < result - value < 1


def is_truncation(value: Value, printed: Printed) -> bool:
    return all(numbers.truncate(end / printed.scale, printed.places) == printed.digits for end in ends(value))


def rounds_piece_by_piece(left: Node, right: Node, sign: str) -> bool:
    """Whether the sides have one shape, and each piece on the right equals or rounds its partner."""
    left, right = tree.bare(left), tree.bare(right)
    if left == right:
        return True
    if not any(tree.contains(side, tree.Name, tree.Call, tree.Comparison) for side in (left, right)):
        value = evaluate(left)
        if intervals.sign(value - evaluate(right)) == 0:
            return True
        if printed := as_printed(right):
            return judge_rounding(value, printed, sign) is Verdict.ROUNDED
    if left.map(lambda _: tree.ZERO) != right.map(lambda _: tree.ZERO) or not left.children:
        return False
    pairs = list(zip(left.children, right.children, strict=True))
    if isinstance(left, tree.Power | tree.Comparison) and tree.names(left) and pairs[-1][0] != pairs[-1][1]:
        return (
            isinstance(left, tree.Power) and left.base == tree.Constant("e") and rounds_piece_by_piece(*pairs[-1], sign)
        )
    return all(rounds_piece_by_piece(*pair, sign) for pair in pairs)


def _judge_inequality(left: Node, right: Node, sign: str, order: int | None, values: tuple[Value, Value]) -> Finding:
    if order is None:
        return unchecked("the sides are too close to compare")
    if order in functions.HOLDS[sign]:
        return Finding(Verdict.EXACT, "the inequality holds")
    message = f"the left side is {shown(values[0])}, and the right side is {shown(values[1])}"
    expected = {-1: "<", 0: "=", 1: ">"}[order]
    is_worked_out = not (as_printed(left) and as_printed(right))
    has_rounded = any(isinstance(evaluate(side, rounded_inputs=True), Interval) for side in (left, right))
    if is_worked_out and has_rounded and _may_be_equal_unrounded(left, right, values):
        return Finding(Verdict.LOOSE, f"{message}; it holds only if the printed numbers were rounded", expected)
    return Finding(Verdict.WRONG, message, expected)
