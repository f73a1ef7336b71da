"""The ranges of numbers that a platform must accept, so that it marks as ``grade`` does."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from symreg.notation import numbers
from symreg.teaching.grading.key import Key

_FLOAT_DIGITS = 12  # of the ends of a range, which a platform holds as floats

Range = tuple[Fraction, Fraction]


def _unit(value: Fraction, digits: int) -> Fraction:
    """One in the last of so many significant digits."""
    return numbers.unit_in_place(numbers.significant_places(value or Fraction(1), digits))


def as_floats(low: Fraction, high: Fraction) -> Range:
    """A range, widened to the nearest decimals that a float holds."""
    step = _unit(max(abs(low), abs(high)), _FLOAT_DIGITS)
    return math.floor(low / step) * step, math.ceil(high / step) * step


def _roundings(value: Fraction, digits: int) -> Iterator[Fraction]:
    """The value, and each way to round it that has enough digits. A tie goes both ways."""
    first = numbers.significant_places(value or Fraction(1), digits)
    for place in range(first, first + max(_FLOAT_DIGITS - digits, 1)):
        step = numbers.unit_in_place(place)
        steps, rest = divmod(value, step)
        if 0 < 2 * rest <= step:
            yield steps * step
        if 2 * rest >= step:
            yield (steps + 1) * step
    yield value


def accepted(key: Key, part: int) -> tuple[Range, ...]:
    """Right numbers share a range, unless a named mistake or a wrong number of the digits asked for lies between them.

    >>> from symreg.teaching.grading.key import Value
    >>> key = Key("number", "3.656", (Value(Fraction("3.656"), carried=(Fraction("3.48"),)),))
    >>> [(float(low), float(high)) for low, high in accepted(key, 0)]
    [(3.48, 3.48), (3.656, 3.66)]
    """
    exact, margin = key.values[part].exact, key.tolerated(part)
    right = {each for own in (exact, *key.excused[part]) for each in _roundings(own, key.digits)}
    if key.places is not None:
        right.add(numbers.round_half_away(exact, key.places))
    spans = [(exact - margin, exact + margin), *((each, each) for each in right if key.keeps_width(part, each))]
    mistakes = [slip.values[part] for slip in key.mistakes if len(slip.values) == len(key.values)]
    ranges: list[Range] = []
    for low, high in sorted(spans):
        if ranges:
            start, end = ranges[-1]
            step = _unit(min(abs(end), abs(low)) or low or end, key.digits_to_ask)
            next_number = (end // step + 1) * step
            if not any(end < wrong < low for wrong in (next_number, *mistakes)):
                ranges[-1] = start, max(end, high)
                continue
        ranges.append((low, high))
    return tuple(as_floats(*each) for each in ranges)
