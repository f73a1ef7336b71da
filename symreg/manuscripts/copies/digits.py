"""The ways in which a number is miscopied."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from symreg.algebra.numeric.rounding import rounded_at
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

_MOST_DIGITS = 15


class Miss(StrEnum):
    SWAP = "two digits are swapped"
    POINT = "the decimal point has moved"
    LOST = "a digit is lost or doubled"
    DIGIT = "one digit differs"
    SIGN = "the sign differs"


@dataclass(frozen=True)
class Figure:
    """A number as it is printed: ``digits`` has no point and no zeros in front, so 0.0250 has '250' and 4 places."""

    digits: str
    places: int
    is_negative: bool = False

    @classmethod
    @lru_cache(maxsize=4096)
    def of_text(cls, text: str, mark: str = ".") -> Figure | None:
        """None for zero, and for a very long number."""
        whole, _, decimals = ("".join(filter(str.isdigit, part)) for part in text.partition(mark))
        digits = (whole + decimals).lstrip("0")
        return cls(digits, len(decimals)) if digits and len(whole + decimals) <= _MOST_DIGITS else None

    @classmethod
    def of(cls, node: Node) -> Figure | None:
        """That of a lone number, with any sign and unit."""
        sign, number = tree.unsigned(node)
        if isinstance(number, tree.Quantity):
            sign, number = tree.unsigned(number.value if sign > 0 else tree.Negative(number.value))
        if not isinstance(number, tree.Number) or number.places is None or not 0 <= number.places <= _MOST_DIGITS:
            return None
        units = number.value * 10**number.places
        return cls(str(int(units)), number.places, sign < 0) if 0 < units < 10**_MOST_DIGITS else None

    @property
    def value(self) -> Fraction:
        return Fraction(int(self.digits), 10**self.places) * (-1 if self.is_negative else 1)

    @property
    def significant(self) -> int:
        return len(self.digits.rstrip("0"))

    def __str__(self) -> str:
        return numbers.digits_of(self.value, self.places)

    def agrees_with(self, other: Figure) -> bool:
        """Whether the shorter may be the longer, rounded or cut off."""
        short, long = sorted((self, other), key=lambda own: (own.places, own.significant))
        if rounded_at(short.value, long.value, short.places, zeros=len(short.digits) - short.significant) is not None:
            return True
        return short.places < long.places and numbers.truncate(long.value, short.places) == short.value


def miss_between(first: Figure, second: Figure) -> Miss | None:
    """The one slip that would turn a number into another.

    >>> miss_between(Figure("139", 2), Figure("193", 2)), miss_between(Figure("139", 2), Figure("14", 1))
    (<Miss.SWAP: 'two digits are swapped'>, None)
    """
    one, other = first.digits, second.digits
    if first.is_negative != second.is_negative:
        return Miss.SIGN if first.value == -second.value else None
    if one.rstrip("0") == other.rstrip("0"):  # a factor of 100 or 1000 is a percentage, or another unit
        return Miss.POINT if abs(len(one) - first.places - len(other) + second.places) == 1 else None
    short, long = sorted((first, second), key=lambda own: len(own.digits))
    match miss := miss_in_digits(one, other):
        case Miss.SWAP:
            is_in_place = first.places == second.places
        case Miss.DIGIT:
            is_in_place = first.places == second.places and abs(int(one) - int(other)) > 1
        case _:
            keeps_first = one[0] == other[0]
            is_in_place = keeps_first and long.places - short.places in (0, 1) and not first.agrees_with(second)
    return miss if is_in_place else None


def miss_in_digits(one: str, other: str) -> Miss | None:
    """A swap of neighbours, or one digit changed or lost."""
    short, long = sorted((one, other), key=len)
    if len(short) < len(long):
        return Miss.LOST if any(long[:at] + long[at + 1 :] == short for at in range(len(long))) else None
    match [at for at in range(len(one)) if one[at] != other[at]]:
        case [_]:
            return Miss.DIGIT
        case [at, after] if after == at + 1 and (one[at], one[after]) == (other[after], other[at]):
            return Miss.SWAP
    return None
