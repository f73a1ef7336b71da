"""The decimals that an array of floats was typed as: 0.1 is 1/10, as ``repr`` has it."""

from __future__ import annotations

import math
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data.wide import Wide, pieces

Floats = NDArray[np.float64]

_SAFE = 1e15  # below this, different whole numbers of decimal units are different floats
_POWERS = np.array([float(10**k) for k in range(23)])  # all exact
_UPPER_HALF = np.uint64(2**64 - 2**27)  # of a float's bits, which leaves 26 significant ones
_CLOSE = 1e-5  # of a unit in a decimal place. What is computed is right to 1e-6.


def decimals_of(values: NDArray[Any]) -> tuple[Wide, int, bool] | None:
    """Whole numbers, their common decimal places, and whether some use all of a float's digits.

    Returns None if a value is not finite.
    """
    if values.dtype.itemsize > 8:
        values = values.astype(str).astype(np.float64)
    if values.dtype == np.float64 and (short := _short(values)) is not None:
        return *short, False
    if not np.isfinite(values).all():
        return None
    digits, places = np.empty(len(values), dtype=np.int64), np.empty(len(values), dtype=np.int16)
    for rows in pieces(len(values)):
        digits[rows], places[rows] = _shortest(values[rows])
    common = int(places.max(initial=0))
    return Wide.of(digits).times_ten_to(common - places), common, True


def _short(values: Floats) -> tuple[Wide, int] | None:
    """The usual case: every value has at most 15 digits at one number of decimal places."""
    whole = np.empty(len(values), dtype=np.int64)
    with np.errstate(over="ignore"):
        some = values[:: len(values) // 16 + 1, np.newaxis]
        places, largest = int((np.rint(some * _POWERS) / _POWERS == some).all(axis=0).argmax()), 0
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
    """For the first 12 bits of a float64 that holds a float of some kind: places, 10^places in two parts, and reach.

    At those places the gap between floats is from 0.1 to 1 unit, and the reach is half of it. Extremes have NaN.
    """
    info, table = np.finfo(kind), np.zeros((4, 2048))
    table[3, 1:] = np.nan
    for exponent in range(max(info.minexp, -900), min(info.maxexp, 900)):
        gap = exponent - info.nmant
        places = -1 - math.floor(gap * math.log10(2))
        top, bottom = 10 ** max(places, 0), 10 ** max(-places, 0)
        mantissa, power = math.frexp(top / bottom)
        high = math.ldexp(math.floor(mantissa * 2**26), power - 26)
        above, below = high.as_integer_ratio()
        low = (top * below - above * bottom) / (bottom * below)
        table[:, exponent + 1023] = places, high, low, math.ldexp(top / bottom, gap - 1)
    table = np.tile(table, 2)
    return table[0].astype(np.int16), table[1], table[2], table[3]


def _shortest(given: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """Each value's shortest digits, perhaps with zeros after them, and their decimal places.

    At most one whole number lies within reach of value × 10^places. If one does it is the answer, and otherwise that
    is the nearest with one more digit. Close calls go to NumPy's printing. So does a power of 2, whose reach is uneven.
    """
    values = np.ascontiguousarray(given, dtype=np.float64)
    bits = values.view(np.uint64)
    first_bits = (bits >> np.uint64(52)).view(np.int64)
    places, high, low, reach = (own.take(first_bits, mode="clip") for own in _by_exponent(given.dtype))
    upper = (bits & _UPPER_HALF).view(np.float64)
    rest = (values - upper) * high
    rest += values * low
    high *= upper  # exactly
    whole = np.rint(high)
    rest += high - whole
    whole += (carry := np.rint(rest))
    rest -= carry
    distance = np.abs(rest)
    beyond = distance - reach
    rest *= 10
    last = np.rint(rest)
    is_clear = (np.abs(beyond) > _CLOSE) & (np.abs(rest - last) < 0.5 - _CLOSE)
    is_clear &= ((bits << np.uint64(12)) != 0) | (distance < _CLOSE)
    last *= beyond > 0
    digits = whole.astype(np.int64) * 10 + last.astype(np.int64)
    places += 1
    if len(unclear := np.flatnonzero(~is_clear & (values != 0))):
        distinct, first, each = np.unique(given[unclear], return_index=True, return_inverse=True)
        printed = np.array(list(map(_printed, distinct, places[unclear][first].tolist())))
        digits[unclear], places[unclear] = printed[each].T
    return digits, places


def _printed(value: np.floating[Any], usual: int) -> tuple[int, int]:
    """Digits and places: the usual ones for a value of its size, if they serve."""
    sign, figures, exponent = Decimal(np.format_float_scientific(value, unique=True)).as_tuple()
    digits, places = (-1) ** sign * int("".join(map(str, figures))), -int(exponent)
    zeros = usual - places if 0 <= usual - places <= 18 - len(figures) else 0
    return digits * 10**zeros, places + zeros
