"""Short numbers that print just as exact ones do, so that a table of a wide fit needs only bounds on its values.

If an interval holds no decimal of d significant digits, then all its values round alike to fewer digits, none is a
tie, and none is short enough to be shown in full. Otherwise there is no stand-in, and the exact value is needed.
"""

from __future__ import annotations

import math
from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Interval, Value
from symreg.notation import numbers
from symreg.working import options

_SPARE_BITS = 25  # with which about one interval in ten million has no stand-in
_LASTING_DIGITS = 32
LASTING_BITS = _LASTING_DIGITS * 10 // 3 + _SPARE_BITS


def of(value: Value, digits: int) -> Fraction | None:
    """One that has the same first digits as the value. A fraction stands for itself.

    >>> around = Interval(Fraction("0.1249"), Fraction("0.1251"))
    >>> of(around, 2), of(around, 3)
    (Fraction(1249, 10000), None)
    """
    if isinstance(value, Fraction):
        return value
    if not value.low:
        return None
    places = max(0, digits - 1 - numbers.leading_place(value.low))  # a whole number is shown in full
    (low, left), (high, _) = (divmod(end.numerator * 10**places, end.denominator) for end in (value.low, value.high))
    return value.low if low == high and left else None


def printed(value: Value, places: int | None = None) -> Fraction | None:
    """One for the digits that are shown under the current options, and for so many decimal places."""
    size = intervals.ends(value)[0]
    return of(
        value, _digits() if places is None or not size else max(_digits(), places + 2 + numbers.leading_place(size))
    )


def lasting(value: Value) -> Fraction | None:
    """One for any options, and for a float."""
    return of(value, _LASTING_DIGITS)


def of_root_and_ratio(square: Value, top: Fraction) -> tuple[Fraction | None, Fraction | None]:
    """Those for √square and top/√square, where the square is positive and top is right to 40 digits or more."""
    (low, high), count = intervals.ends(square), bits()  # fewer than the bits of top that are right
    shift = max(0, count - (low.numerator.bit_length() - low.denominator.bit_length()) // 2)
    below, above = (math.isqrt((end.numerator << 2 * shift) // end.denominator) for end in (low, high))
    below, above = below - 1, above + 2  # which allows for the error in top
    root = Interval(Fraction(below, 1 << shift), Fraction(above, 1 << shift))
    ratios = (top / root.high, top / root.low)
    return printed(root), printed(Interval(*(ratios if top > 0 else ratios[::-1])))


def bits() -> int:
    """Those to which a value must be known, for ``printed`` to find one."""
    return _digits() * 10 // 3 + _SPARE_BITS


def _digits() -> int:
    return max(numbers.SHORT, options.current().significant + 1)
