"""Exact numbers from digits, and digits for display. Rounding is half away from zero."""

from __future__ import annotations

import math
import numbers
from decimal import Decimal
from fractions import Fraction

from symreg.errors import LimitError, Span

MAX_DIGITS = 1000  # in a written number, and in its power of ten
SHORT = 15  # significant digits of a decimal that is shown in full
SIGNIFICANT = 6  # significant digits shown of any other


def read_decimal(digits: str, span: Span | None = None) -> tuple[Fraction, int]:
    """The value of printed digits, and how many decimal places they show.

    >>> read_decimal("0.10"), read_decimal("2.5e3")
    ((Fraction(1, 10), 2), (Fraction(2500, 1), -2))
    """
    mantissa, _, exponent = digits.lower().partition("e")
    if len(mantissa) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise LimitError(
            f"a number is limited to {MAX_DIGITS} digits, and to powers of ten up to {MAX_DIGITS}",
            span,
            "Rescale the quantity, or give it a symbol.",
        )
    whole, _, decimals = mantissa.partition(".")
    places = len(decimals) - int(exponent or 0)
    return in_units_of(int(whole + decimals), places), places


def exact(value: object) -> Fraction | None:
    """A Python or NumPy number as a fraction, or None. The float 0.1 is 1/10."""
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real | Decimal) and Decimal(str(value)).is_finite():
        digits = str(value)
        magnitude, _ = read_decimal(digits.lstrip("+-"))
        return -magnitude if digits.startswith("-") else magnitude
    return None


def of_float(value: float) -> Fraction:
    """A finite float as the decimal that Python prints for it."""
    return Fraction(str(float(value)))


def unit_in_place(places: int) -> Fraction:
    return in_units_of(1, places)


def in_units_of(count: int, places: int) -> Fraction:
    """So many units in a decimal place."""
    return Fraction(count, 10**places) if places > 0 else Fraction(count * 10**-places)


def round_half_away(value: Fraction, places: int) -> Fraction:
    """Round as textbooks do.

    >>> round_half_away(Fraction("2.675"), 2), round_half_away(Fraction("-0.125"), 2)
    (Fraction(67, 25), Fraction(-13, 100))
    """
    return in_units_of(_units(value, places) * (-1 if value.numerator < 0 else 1), places)


def _units(value: Fraction, places: int) -> int:
    """A value's size, to the nearest unit in a decimal place."""
    top, bottom = _shifted(value, places)
    return int((2 * top + bottom) // (2 * bottom))


def _shifted(value: Fraction, places: int) -> tuple[int, int]:
    """The numerator and the denominator of a value's size, with its decimal point moved to the right."""
    top, bottom = value.as_integer_ratio()
    return (abs(top) * 10**places, bottom) if places >= 0 else (abs(top), bottom * 10**-places)


def truncate(value: Fraction, places: int) -> Fraction:
    return math.trunc(value / unit_in_place(places)) * unit_in_place(places)


def cut(value: Fraction, bits: int) -> Fraction:
    """A value rounded down to about so many significant bits."""
    shift = bits - value.numerator.bit_length() + value.denominator.bit_length()
    up, down = max(shift, 0), max(-shift, 0)
    return Fraction((value.numerator << up) // (value.denominator << down) << down, 1 << up)


def leading_place(value: Fraction) -> int:
    """The power of ten of a non-zero value's first digit."""
    top, bottom = value.as_integer_ratio()
    logarithm = math.log10(abs(top) or 1) - math.log10(bottom)
    nearest = round(logarithm)
    if abs(logarithm - nearest) > 1e-6:
        return math.floor(logarithm)
    top, bottom = _shifted(value, -nearest)  # so near a power of ten, a float cannot tell the side
    return nearest if top >= bottom else nearest - 1


def terminating_places(value: Fraction) -> int | None:
    """How many decimal places a value has, or None if they never end."""
    denominator = value.denominator
    twos = (denominator & -denominator).bit_length() - 1
    rest = denominator >> twos
    fives = round(math.log(rest, 5))
    return max(twos, fives) if 5**fives == rest else None


def is_short(value: Fraction, digits: int = SHORT) -> bool:
    """Whether a value is a terminating decimal of at most so many significant digits."""
    top, bottom = _shifted(value, digits - 1 - leading_place(value))
    return top % bottom == 0


def significant_places(value: Fraction, digits: int = SIGNIFICANT) -> int:
    """The decimal places at which a value shows so many significant digits."""
    if not value:
        return 0
    places = digits - 1 - leading_place(value)
    return places - 1 if _units(value, places) == 10**digits else places  # 9.996 is 10.0


def visible_places(value: Fraction, places: int) -> int:
    """The places asked for, or more if a value that is not zero would show as 0."""
    return significant_places(value, 1) if value and not _units(value, places) else places


def digits_of(value: Fraction, places: int | None = None) -> str:
    """Decimal digits: all of a terminating decimal's, or so many places.

    >>> digits_of(Fraction(3, 8)), digits_of(Fraction(2, 3), 2), digits_of(Fraction(1, 3 * 10**9), 12)
    ('0.375', '0.67', '3.33e-10')
    """
    if places is None:
        places = terminating_places(value) or 0
        while places <= 0 and abs(int(value)) >= 10**SHORT and value % unit_in_place(places - 1) == 0:
            places -= 1
    count = _units(value, places)
    sign, figures = "-" if value.numerator < 0 and count else "", f"{Decimal(count):f}"
    power = len(figures) - 1 - places
    if count and (power < -7 or (places < 0 and (power >= SHORT or places > -2))):
        return f"{sign}{figures[0]}{'.' * (len(figures) > 1)}{figures[1:]}e{power}"
    if places <= 0:
        return sign + (figures + "0" * -places if count else "0")
    figures = figures.rjust(places + 1, "0")
    return f"{sign}{figures[:-places]}.{figures[-places:]}"


def brief(value: Fraction) -> str:
    """A short decimal in full, and any other value to six significant digits."""
    return digits_of(value, None if is_short(value) else significant_places(value))
