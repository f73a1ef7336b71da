"""Exact sums of products of columns, at the speed of floating-point matrix multiplication.

Each column is cut into 20-bit digits. A sum of 8,192 products of two digits is below 2^53, so a
float64 matrix product of one chunk of rows is exact. The chunks are added as integers.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.algebra.numeric.sweep import in_whole_numbers
from symreg.data.calculator import CHUNK, Calculator
from symreg.data.columns import Column
from symreg.data.wide import BITS, Digits
from symreg.errors import LimitError
from symreg.notation.tree import Node

MAX_DIGITS = 4000  # over all columns
_CHUNKS_PER_WORD = 512  # so many sums below 2^53 still fit in an int64


@dataclass(frozen=True)
class Products:
    """``whole[j][k]`` is the sum of products of columns j and k, each times its denominator."""

    whole: tuple[tuple[int, ...], ...]
    denominators: tuple[int, ...]
    noise: tuple[float, ...]
    is_exact: bool

    @staticmethod
    def of_sums(matrix: Sequence[Sequence[Fraction | int]]) -> Products:
        """From sums that are already known, exactly."""
        return Products(*in_whole_numbers(matrix), noise=(0.0,) * len(matrix), is_exact=True)

    def __getitem__(self, pair: tuple[int, int]) -> Fraction:
        j, k = pair
        return Fraction(self.whole[j][k], self.denominators[j] * self.denominators[k])


def sums_of_products(calculator: Calculator, formulas: Sequence[Node], weights: Column | None = None) -> Products:
    """The sum over the rows of each pair's product, times the row's weight if there are any."""
    for count, columns in enumerate(calculator.chunks(formulas)):
        start = count * CHUNK
        plain = [column.numerators.digits() for column in columns]
        if weights is not None:
            own = weights.numerators[start : start + CHUNK]
            weighted = [(own * column.numerators).digits() for column in columns]
        if count == 0:
            first, right = columns, _Block(plain, calculator.length)
            left = right if weights is None else _Block(weighted, calculator.length)
            recent = np.zeros((len(left.places), len(right.places)), dtype=np.int64)
            total = recent.astype(object)
        length = min(CHUNK, calculator.length - start)
        part = right.filled(plain, length)
        recent += ((part if weights is None else left.filled(weighted, length)) @ part.T).astype(np.int64)
        if (count + 1) % _CHUNKS_PER_WORD == 0:
            total, recent = total + recent.astype(object), np.zeros_like(recent)
    scale = 1 if weights is None else weights.denominator
    whole = left.joined(right.joined(total + recent.astype(object)).T) * scale
    return Products(
        tuple(map(tuple, whole.tolist())),
        tuple(column.denominator * scale for column in first),
        tuple(column.noise for column in first),
        all(column.is_exact for column in first) and (weights is None or weights.is_exact),
    )


class _Block:
    """Room for one chunk of the digits of some columns, as floats."""

    def __init__(self, digits: Sequence[Digits], length: int) -> None:
        self.starts = np.cumsum([0, *map(len, digits[:-1])])
        self.places = [k for each in digits for k in range(len(each))]
        if len(self.places) > MAX_DIGITS:
            hint = "Round the data, or use fewer terms or lower powers."
            raise LimitError(f"a row of the design is limited to {MAX_DIGITS * 6:,} digits", hint=hint)
        self.floats = np.empty((len(self.places), min(CHUNK, length)))

    def filled(self, digits: Sequence[Digits], length: int) -> NDArray[np.float64]:
        part = self.floats[:, :length]
        for each, start in zip(digits, self.starts, strict=True):
            part[start : start + len(each)] = each
        return part

    def joined(self, sums: NDArray[Any]) -> NDArray[Any]:
        """From a matrix with a column for each digit, one with a column for each number."""
        sizes = np.array([1 << (BITS * k) for k in self.places], dtype=object)
        return np.add.reduceat(sums * sizes, self.starts, axis=1)
