"""The decimals that an array of floats was typed as: 0.1 is 1/10, as ``repr`` has it."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data.wide import Wide

Floats = NDArray[np.float64]

_CHUNK = 1 << 15  # values at a time, so that the work stays in the cache
_SAFE = 1e15  # below this, different whole numbers of decimal units are different floats
_POWERS = np.array([float(10**k) for k in range(23)])  # all exact


def decimals_of(values: NDArray[Any]) -> tuple[Wide, int, bool] | None:
    """Whole numbers, their common decimal places, and whether some use all of a float's digits.

    Returns None if a value is not finite.
    """
    if values.dtype != np.float64:  # the shortest digits of a float32 are not those of its float64
        values = values.astype(str).astype(np.float64)
    if (short := _short(values)) is not None:
        return *short, False
    if not np.isfinite(values).all():
        return None
    pieces = [_shortest(values[at : at + _CHUNK]) for at in range(0, len(values), _CHUNK)]
    digits, places = (np.concatenate(part) for part in zip(*pieces, strict=True))
    common = max(0, int(places.max()))
    scales = Wide.of(np.array([10**k for k in range(common - int(places.min()) + 1)], dtype=object))
    return Wide.of(digits) * scales[common - places], common, True


def _short(values: Floats) -> tuple[Wide, int] | None:
    """The usual case: every value has at most 15 digits at one number of decimal places."""
    whole = np.empty(len(values), dtype=np.int64)
    places = at = largest = 0
    while at < len(values):
        chunk = np.ascontiguousarray(values[at : at + _CHUNK])
        with np.errstate(over="ignore"):
            scaled = np.rint(chunk * _POWERS[places])
        size = max(scaled.max(), -scaled.min())
        if not max(size, largest) < _SAFE:
            return None
        if (scaled / _POWERS[places] == chunk).all():
            whole[at : at + _CHUNK] = scaled
            at, largest = at + _CHUNK, max(largest, int(size))
        elif places == len(_POWERS) - 1:
            return None
        else:
            whole[:at] *= 10
            places, largest = places + 1, largest * 10
    return Wide(whole[np.newaxis], largest), places


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * 134217729.0
    high = spread - (spread - values)
    return high, values - high


def _shortest(values: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each value's shortest digits and decimal places.

    Dekker's product gives value × 10^places exactly, at 17 digits. The shortest of the nearest 15, 16
    and 17 digits that lies within half a unit in the last place is the one. Close calls go to ``repr``.
    """
    size = np.abs(values)
    is_usual = (size >= 1e-5) & (size < 1e15)
    size = np.where(is_usual, size, 1.5)
    places = 16 - np.floor(np.log10(size)).astype(np.int64)
    scale = _POWERS[places]
    product = size * scale
    (a, b), (c, d) = _halves(size), _halves(scale)
    error = ((a * c - product) + a * d + b * c) + b * d
    below = np.floor(error)
    whole, fraction = product.astype(np.int64) + below.astype(np.int64), error - below
    reach = np.spacing(size) * scale / 2
    is_usual &= (whole > 10**16) & (whole < 10**17 - 100) & (np.frexp(size)[0] != 0.5)
    digits = whole
    for unit in (1, 10, 100):
        excess = whole % unit + fraction
        distance = np.minimum(excess, unit - excess)
        is_usual &= (np.abs(distance - reach) > 1e-6) & (np.abs(excess - unit / 2) > 1e-6)
        digits = np.where(distance < reach, (whole // unit + (excess > unit / 2)) * unit, digits)
    digits = np.where(values < 0, -digits, digits)
    for at in np.flatnonzero(~is_usual):
        sign, figures, exponent = Decimal(repr(float(values[at]))).as_tuple()
        digits[at], places[at] = (-1) ** sign * int("".join(map(str, figures))), -int(exponent)
    return digits, places
