"""Arrays of whole numbers of any size, with NumPy's speed.

Values that fit are one row of int64. Larger ones are rows of 20-bit digits, lowest first, of which
only the last has a sign. A bound on the size is carried along, so nothing ever wraps around.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.errors import LimitError

BITS = 20
MAX_BITS = 20_000
_MASK = (1 << BITS) - 1
_NARROW = 1 << 62

Digits = NDArray[np.int64]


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
        whole = Wide.of(signed[-1])
        for word in signed[-2::-1]:
            for half in ((word >> 32) & 0xFFFFFFFF, word & 0xFFFFFFFF):
                whole = whole.times(1 << 32) + Wide.of(half)
        return whole

    @staticmethod
    def constant(value: int) -> Wide:
        return Wide.of(np.array([value], dtype=object))

    def __len__(self) -> int:
        return int(self.rows.shape[1])

    def __getitem__(self, rows: slice | NDArray[Any]) -> Wide:
        return Wide(self.rows[:, rows], self.bound)

    def item(self, at: int) -> int:
        return sum(int(digit) << (BITS * k) for k, digit in enumerate(self.rows[:, at]))

    def integers(self) -> NDArray[Any]:
        """The values as Python's integers."""
        total = self.rows[-1].astype(object)
        for row in self.rows[-2::-1]:
            total = (total << BITS) + row.astype(object)
        return total  # type: ignore[no-any-return]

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
        bound = self.bound * other.bound
        if bound == 0:
            return Wide(np.zeros((1, _length(self, other)), dtype=np.int64), 0)
        if bound < _NARROW:
            return Wide(self.rows * other.rows, bound)
        short, long = sorted((self.digits(), other.digits()), key=len)
        total = np.zeros((max(_count(bound), len(short) + len(long) - 1), _length(self, other)), dtype=np.int64)
        for k, row in enumerate(short):
            total[k : k + len(long)] += row * long
        return _carried(total, bound)

    def times(self, factor: int) -> Wide:
        return self if factor == 1 else self * Wide.constant(factor)

    def times_ten_to(self, powers: NDArray[np.integer]) -> Wide:
        """Each value times its own power of ten, which is not negative."""
        scales = Wide.of(np.array([10**k for k in range(int(powers.max(initial=0)) + 1)], dtype=object))
        return self * scales[powers]

    def signs(self) -> Digits:
        top = np.sign(self.rows[-1])
        return np.where(top == 0, self.rows.any(axis=0), top) if len(self.rows) > 1 else top

    def over(self, denominator: int) -> NDArray[np.float64]:
        """The values divided by a whole number, as floats that are right to a few units in the last place."""
        if self.bound.bit_length() > 1000 or denominator.bit_length() > 1000 or len(self) <= 4096:
            return np.array(self.integers() / denominator, dtype=np.float64)
        total = self.rows[-1].astype(np.float64)
        for row in self.rows[-2::-1]:
            total = total * (1 << BITS) + row
        return total / float(denominator)  # type: ignore[no-any-return]


def _length(first: Wide, second: Wide) -> int:
    return len(second) if len(first) == 1 else len(first)


def _carried(total: Digits, bound: int) -> Wide:
    for k in range(len(total) - 1):
        total[k + 1] += total[k] >> BITS
        total[k] &= _MASK
    return Wide(total, bound)
