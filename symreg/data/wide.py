"""Arrays of whole numbers of any size, with NumPy's speed.

Values that fit are one row of int64. Larger ones are rows of 20-bit digits, lowest first, of which
only the last has a sign. A bound on the size is carried along, so nothing ever wraps around.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.errors import LimitError

BITS = 20
MAX_BITS = 20_000
_MASK = (1 << BITS) - 1
_NARROW = 1 << 62
_TWO_WORDS = 1 << 108  # below this, a product in floating point is off by less than 2^58
_MOST_SUMMED = 2048  # rows, each of up to four digits, whose products still add up exactly in a float
_PIECE = 32_000  # values at a time, so that the work stays in the cache
_WORD = 3  # digits that fit in an int64

Digits = NDArray[np.signedinteger[Any]]


def pieces(length: int) -> Iterator[slice]:
    return (slice(at, at + _PIECE) for at in range(0, length, _PIECE))


def _count(bound: int) -> int:
    if bound.bit_length() > MAX_BITS:
        raise LimitError("a term's values are limited to 6,000 digits", hint="Round or rescale the data.")
    return max(1, -(-bound.bit_length() // BITS))


@dataclass(frozen=True, eq=False)
class Wide:
    rows: Digits  # shape (digits, values); a constant has one value, which broadcasts
    bound: int  # no value is larger in size

    @staticmethod
    def of(values: NDArray[Any]) -> Wide:
        """From an array of integers, or of Python's integers as objects."""
        bound = max(int(values.max()), -int(values.min())) if len(values) else 0
        if bound < _NARROW:
            return Wide(values.astype(np.int64, copy=False)[np.newaxis], bound)
        values, last = values.astype(object), _count(bound) - 1
        rows = [(values >> (BITS * k)) & _MASK if k < last else values >> (BITS * k) for k in range(last + 1)]
        return Wide(np.array(rows, dtype=np.int64), bound)

    @staticmethod
    def of_words(words: NDArray[np.uint64]) -> Wide:
        """From two's complement in rows of 64 bits, lowest first. Arrow's decimals have two such words.

        >>> Wide.of_words(np.array([[5, 0], [0, 2**64 - 1]], dtype=np.uint64)).integers().tolist()
        [5, -18446744073709551616]
        """
        signed = words.view(np.int64)
        while len(signed) > 1 and (signed[-1] == signed[-2] >> 63).all():
            signed = signed[:-1]
        top = Wide.of(signed[-1])
        if len(signed) == 1:
            return top
        bound, unsigned = (top.bound + 1) << 64 * (len(signed) - 1), signed.view(np.uint64)

        def digits(rows: slice) -> Iterator[Digits]:
            for k in range(count := _count(bound)):
                at, shift = divmod(BITS * k, 64)
                if at + 1 < len(signed):
                    above = (signed[at + 1, rows] << 63 - shift) << 1
                    digit = (unsigned[at, rows] >> np.uint64(shift)).view(np.int64) | above
                else:
                    digit = signed[-1, rows] >> min(BITS * k - 64 * (len(signed) - 1), 63)
                yield digit & _MASK if k < count - 1 else digit

        return Wide.in_pieces(len(top), bound, digits)

    @staticmethod
    def in_pieces(length: int, bound: int, digits: Callable[[slice], Iterable[Digits]]) -> Wide:
        """From a function that gives the rows for some of the values."""
        is_narrow = bound < _NARROW
        found: Digits = np.empty((1 if is_narrow else _count(bound), length), np.int64 if is_narrow else np.int32)
        for rows in pieces(length):
            for own, row in zip(found, digits(rows), strict=True):
                own[rows] = row
        return Wide(found, bound)

    @staticmethod
    def of_floats(values: NDArray[np.float64], shift: int) -> Wide:
        """The values times 2^shift, which is below 2^79 in size, rounded down."""

        def digits(rows: slice) -> Digits:
            scaled = np.ldexp(values[rows], shift)
            high = np.floor(scaled * 2.0**-40)
            low = np.floor(scaled) - high * 2.0**40
            return _split(low.astype(np.int64), high.astype(np.int64), 2, count=4)

        return Wide.in_pieces(len(values), 1 << 79, digits)

    @staticmethod
    def constant(value: int) -> Wide:
        return Wide.of(np.array([value], dtype=object))

    def __len__(self) -> int:
        return int(self.rows.shape[1])

    def __getitem__(self, rows: slice | NDArray[Any]) -> Wide:
        if isinstance(rows, np.ndarray):
            return Wide(self.rows.take(np.flatnonzero(rows) if rows.dtype.kind == "b" else rows, axis=1), self.bound)
        return Wide(self.rows[:, rows], self.bound)

    def item(self, at: int) -> int:
        return sum(digit << (BITS * k) for k, digit in enumerate(self.rows[:, at].tolist()))

    def integers(self) -> NDArray[Any]:
        """The values as Python's integers."""
        total: Any = None
        for at in reversed(range(0, len(self.rows), _WORD)):
            digits = self.rows[at : at + _WORD]
            word = (digits << (BITS * np.arange(len(digits)))[:, np.newaxis]).sum(axis=0).astype(object)
            total = word if total is None else (total << BITS * _WORD) + word
        return total  # type: ignore[no-any-return]

    def extremes(self) -> tuple[int, int]:
        """The least value and the greatest."""
        return self._extreme(np.ndarray.argmin), self._extreme(np.ndarray.argmax)

    def _extreme(self, pick: Callable[[Digits], Any]) -> int:
        rows = self.rows
        for k in reversed(range(len(rows))):
            at = pick(rows[k])
            if not k or np.count_nonzero(is_tied := rows[k] == rows[k, at]) == 1:
                break
            rows = rows.compress(is_tied, axis=1)
        return Wide(rows, self.bound).item(at)

    def digits(self) -> Digits:
        """Rows of digits, none larger in size than 2^20."""
        count = _count(self.bound)
        if len(self.rows) > 1 or count == 1:
            return self.rows
        digits = self.rows >> (BITS * np.arange(count))[:, np.newaxis]
        digits[:-1] &= _MASK
        return digits

    def __add__(self, other: Wide) -> Wide:
        bound = self.bound + other.bound
        if bound < _NARROW:
            return Wide(self.rows + other.rows, bound)
        total = np.zeros((_count(bound), _length(self, other)), dtype=np.int64)
        for digits in (self.digits(), other.digits()):
            total[: len(digits)] += digits
        return _carried(total, bound)

    def __mul__(self, other: Wide) -> Wide:
        return self._product(other, self.bound * other.bound)

    def _product(self, other: Wide, bound: int) -> Wide:
        if bound == 0:
            return Wide(np.zeros((1, _length(self, other)), dtype=np.int64), 0)
        if len(self.rows) == len(other.rows) == 1 and bound < _TWO_WORDS:
            low = self.rows * other.rows  # which wraps around, and so has the lowest 64 bits
            if bound < _NARROW:
                return Wide(low, bound)
            low &= (1 << BITS * _WORD) - 1
            high = np.multiply(self.rows, other.rows, dtype=np.float64)
            high -= low
            high *= 2.0 ** (-BITS * _WORD)
            return Wide(_split(low[0], np.rint(high, out=high)[0].astype(np.int64), _WORD, _count(bound)), bound)
        short, long = sorted((self.digits(), other.digits()), key=len)
        total = np.zeros((max(_count(bound), len(short) + len(long) - 1), _length(self, other)), dtype=np.int64)
        long = long.astype(np.int64, copy=False)
        for k, row in enumerate(short):
            total[k : k + len(long)] += row * long
        return _carried(total, bound)

    def times(self, factor: int) -> Wide:
        return self if factor == 1 else self * Wide.constant(factor)

    def times_chosen(self, factors: Wide, positions: NDArray[np.integer], bound: int) -> Wide:
        """Each value times the factor at its position, or the nearest one. No product is larger than ``bound``."""
        return self._product(Wide(factors.rows.take(positions, axis=1, mode="clip"), factors.bound), bound)

    @staticmethod
    def combination(parts: Sequence[Wide], factors: Sequence[int]) -> Wide:
        """The sum of each part times its factor. Where that is wide, it is one exact product of matrices of digits."""
        bound = sum(part.bound * abs(factor) for part, factor in zip(parts, factors, strict=True))
        if bound < _NARROW or len(parts) < 3 or sum(len(part.rows) for part in parts) > _MOST_SUMMED:
            first, *rest = map(Wide.times, parts, factors)
            return sum(rest, first)
        digits, own = [part.digits() for part in parts], Wide.of(np.array(factors, dtype=object)).digits()
        shifted = np.zeros((max(_count(bound), len(own) + max(map(len, digits))), sum(map(len, digits))))
        stacked, at = np.empty((shifted.shape[1], max(map(len, parts)))), 0
        for rows, factor in zip(digits, own.T, strict=True):
            stacked[at : at + len(rows)] = rows
            for k in range(len(rows)):
                shifted[k : k + len(own), at + k] = factor
            at += len(rows)
        return _carried((shifted @ stacked).astype(np.int64), bound)

    def signs(self) -> Digits:
        top = np.sign(self.rows[-1])
        return np.where(top == 0, self.rows.any(axis=0), top) if len(self.rows) > 1 else top

    def over(self, denominator: int, *, rounds_well: bool = True) -> NDArray[np.float64]:
        """The values divided by a whole number, as floats that are right to a few units in the last place.

        A few thousand are rounded correctly, unless ``rounds_well`` is false.
        """
        if self.bound.bit_length() > 1000 or denominator.bit_length() > 1000 or (rounds_well and len(self) <= 4096):
            return np.array(self.integers() / denominator, dtype=np.float64)
        found: NDArray[np.float64] = self.rows[-1].astype(np.float64)
        for rows in pieces(len(self)):
            total = found[rows]
            for row in self.rows[-2::-1, rows]:
                total *= 1 << BITS
                total += row
            total /= float(denominator)
        return found


@lru_cache(maxsize=64)
def powers_of_ten(most: int) -> Wide:
    return Wide.of(np.array([10**k for k in range(most + 1)], dtype=object))


def _split(low: Digits, high: Digits, size: int, count: int) -> Digits:
    """So many rows of digits, from a low word of ``size`` digits and a high one that has the rest and the sign."""
    digits = np.empty((count, len(low)), dtype=np.int64)
    for k in range(count):
        np.right_shift(*((low, BITS * k) if k < size else (high, BITS * (k - size))), out=digits[k])
    digits[:-1] &= _MASK
    return digits


def _length(first: Wide, second: Wide) -> int:
    return len(second) if len(first) == 1 else len(first)


def carry(total: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same rows, changed so that all but the last are digits."""
    for k in range(len(total) - 1):
        total[k + 1] += total[k] >> BITS
        total[k] &= _MASK
    return total


def _carried(total: NDArray[np.int64], bound: int) -> Wide:
    """With no more rows than the bound needs."""
    carry(total)
    count = 1 if bound < _NARROW else _count(bound)
    for k in range(len(total) - 1, count - 1, -1):
        total[k - 1] += total[k] << BITS
    return Wide(total[:count], bound)
