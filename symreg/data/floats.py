"""The decimals that an array of floats was typed as: 0.1 is 1/10, as ``repr`` has it."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data.wide import Wide, pieces, powers_of_ten

Floats = NDArray[np.float64]

_SAFE = 1e15  # below this, different whole numbers of decimal units are different floats
_POWERS = np.array([float(10**k) for k in range(23)])  # all exact
_UPPER_HALF = np.uint64(2**64 - 2**27)  # of a float's bits, which leaves 26 significant ones
_CLOSE = 3e-6  # of a unit in a decimal place, which is over twice the error in what is computed
_MOST_DIGITS = 10**18


def decimals_of(values: NDArray[Any]) -> tuple[Wide, int, bool] | None:
    """Whole numbers, their common decimal places, and whether some use all of a float's digits.

    Returns None if a value is not finite.
    """
    if values.dtype.itemsize > 8:
        values = values.astype(str).astype(np.float64)
    if values.dtype == np.float64 and (short := _short(values)) is not None:
        return *short, False
    least, largest = np.finfo(values.dtype).max, values.dtype.type(0)
    for rows in pieces(len(values)):
        sizes = np.abs(values[rows])
        if not np.isfinite(largest := np.maximum(largest, sizes.max())):
            return None
        least = min(least, sizes.min() or sizes.min(initial=least, where=sizes > 0))
    ends = np.array([np.nextafter(least, -least) if largest else 1, largest or 1], dtype=np.float64)
    most, fewest = _by_exponent(values.dtype)[0][_first_bits(ends)].tolist()
    common = max(0, most)
    scales = powers_of_ten(common - fewest)  # a zero has its own places, but any scale serves for it
    bound = int(Fraction(str(largest)) * 10**common)

    def whole(rows: slice) -> Wide:
        digits, places = _shortest(values[rows])
        powers = np.subtract(common, places, out=places)
        return Wide(digits[np.newaxis], _MOST_DIGITS).times_chosen(scales, powers, bound)

    return Wide.in_pieces(len(values), bound, lambda rows: whole(rows).rows), common, True


def _short(values: Floats) -> tuple[Wide, int] | None:
    """The usual case: every value has at most 15 digits at one number of decimal places."""
    with np.errstate(over="ignore"):
        some = values[:: len(values) // 8 + 1, np.newaxis]
        scaled = np.rint(some * _POWERS)
        is_enough = ((scaled / _POWERS == some) & (np.abs(scaled) < _SAFE)).all(axis=0)
        if not is_enough[places := int(is_enough.argmax())]:
            return None
        whole, largest = np.empty(len(values), dtype=np.int64), 0
        for rows in pieces(len(values)):
            chunk = np.ascontiguousarray(values[rows])
            while True:
                scaled = np.rint(chunk * _POWERS[places])
                size = max(scaled.max(), -scaled.min())
                if not max(size, largest) < _SAFE:
                    return None
                if (scaled / _POWERS[places] == chunk).all():
                    break
                if places == len(_POWERS) - 1:
                    return None
                whole[: rows.start] *= 10
                places, largest = places + 1, largest * 10
            whole[rows], largest = scaled, max(largest, int(size))
    return Wide(whole[np.newaxis], largest), places


@cache
def _by_exponent(kind: np.dtype[Any]) -> tuple[NDArray[Any], ...]:
    """For the first 12 bits of a float64 that holds a float of some kind: places, a scale in two parts, and reach.

    The scale is 10^(places - 1). It makes the gap between floats from 0.1 to 1, and the reach is half of that.
    At the extremes, where the work could overflow, the reach is NaN.
    """
    info, exponents = np.finfo(kind), np.arange(-1023, 1025)
    gaps = np.maximum(exponents, info.minexp) - info.nmant
    places, table = -np.floor(gaps * math.log10(2)).astype(np.int64), np.zeros((3, 2048))
    table[2] = np.nan
    for at in np.flatnonzero((exponents >= max(info.minexp, -900)) & (exponents < min(info.maxexp, 900))).tolist():
        top, bottom = 10 ** max(int(places[at]) - 1, 0), 10 ** max(1 - int(places[at]), 0)
        mantissa, power = math.frexp(top / bottom)
        high = math.ldexp(math.floor(mantissa * 2**26), power - 26)
        above, below = high.as_integer_ratio()
        low = (top * below - above * bottom) / (bottom * below)
        table[:, at] = high, low, math.ldexp(top / bottom, int(gaps[at]) - 1)
    return np.tile(places, 2), *np.tile(table, 2)


def _first_bits(values: Any) -> Any:
    return (values.view(np.uint64) >> np.uint64(52)).view(np.int64)


def _shortest(given: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each value's shortest digits, perhaps with zeros after them, and their decimal places.

    At most one whole number lies within reach of value × 10^places. If one does it is the answer, and otherwise that
    is the nearest with one more digit. Close calls go to NumPy's printing. So does a power of 2, whose reach is uneven.
    """
    values = np.ascontiguousarray(given, dtype=np.float64)
    bits, first_bits = values.view(np.uint64), _first_bits(values)
    places, high, low, reach = (own.take(first_bits) for own in _by_exponent(given.dtype))
    upper = (bits & _UPPER_HALF).view(np.float64)
    rest = values - upper
    rest *= high
    rest += np.multiply(low, values, out=low)
    high *= upper  # exactly
    whole = np.rint(high, out=upper)
    rest += np.subtract(high, whole, out=high)
    whole += (carry := np.rint(rest, out=low))
    rest -= carry
    distance = np.abs(rest, out=high)
    is_clear = (bits << np.uint64(12) != 0) | (distance < _CLOSE)
    is_beyond = np.subtract(distance, reach, out=reach) > 0
    is_clear &= np.abs(reach, out=reach) > _CLOSE
    rest *= 10
    rest -= (last := np.rint(rest, out=low))
    is_clear &= np.abs(rest, out=rest) < 0.5 - _CLOSE
    digits = whole.astype(np.int64)
    digits *= 10
    digits += last.astype(np.int8) * is_beyond
    if not is_clear.all() and len(unclear := np.flatnonzero(~is_clear & (values != 0))):
        distinct, first, each = np.unique(given[unclear], return_index=True, return_inverse=True)
        printed = np.array(list(map(_printed, distinct, places[unclear][first].tolist())))
        digits[unclear], places[unclear] = printed[each].T
    return digits, places


def _printed(value: np.floating[Any], usual: int) -> tuple[int, int]:
    """Digits and places, which are no fewer than the usual ones for a value of its size."""
    sign, figures, exponent = Decimal(np.format_float_scientific(value, unique=True)).as_tuple()
    zeros = max(0, usual + int(exponent))
    return (-1) ** sign * int("".join(map(str, figures))) * 10**zeros, zeros - int(exponent)
