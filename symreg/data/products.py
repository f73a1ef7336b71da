"""Exact sums of products of columns, at the speed of floating-point matrix multiplication.

Each column is cut into 20-bit digits. A sum of 8,192 products of two digits is below 2^53, so a
float64 matrix product of one chunk of rows is exact. The chunks are added as integers.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.algebra.numeric.gram import Gram
from symreg.data.calculator import CHUNK, Calculator
from symreg.data.columns import Column
from symreg.data.wide import BITS, Digits, Wide, carry
from symreg.errors import LimitError
from symreg.notation.tree import Node

MAX_DIGITS = 4000  # over all columns
_CHUNKS_PER_WORD = 512  # so many sums below 2^53 still fit in an int64
_FEW = 2500  # sums of digits, which are quicker to join one by one


@dataclass(frozen=True)
class Products(Gram):
    """With them comes each column's noise, and whether all are exact."""

    noise: tuple[float, ...]
    is_exact: bool

    @staticmethod
    def of_sums(matrix: Sequence[Sequence[Fraction | int]]) -> Products:
        """From sums that are already known, exactly."""
        gram = Gram.of_sums(matrix)
        return Products(gram.whole, gram.scales, noise=(0.0,) * len(matrix), is_exact=True)


def sums_of_products(calculator: Calculator, formulas: Sequence[Node], weights: Column | None = None) -> Products:
    """The sum over the rows of each pair's product, times the row's weight if there are any."""
    parts = []
    for count, columns in enumerate(calculator.chunks(formulas)):
        start = count * CHUNK
        plain = [column.numerators.digits() for column in columns]
        if weights is not None:
            own = weights.numerators[start : start + CHUNK]
            weighted = [(own * column.numerators).digits() for column in columns]
        if count == 0:
            first, right = columns, _Block(plain, calculator.length)
            left = right if weights is None else _Block(weighted, calculator.length)
            recent = np.zeros((left.size, right.size), dtype=np.int64)
        length = min(CHUNK, calculator.length - start)
        part = right.filled(plain, length)
        recent += ((part if weights is None else left.filled(weighted, length)) @ part.T).astype(np.int64)
        if (count + 1) % _CHUNKS_PER_WORD == 0 or start + length == calculator.length:
            parts.append(_joined(recent, left, right))
            recent.fill(0)
    whole, scale = sum(parts[1:], parts[0]), 1 if weights is None else weights.denominator
    return Products(
        tuple(map(tuple, (whole if scale == 1 else whole * scale).tolist())),
        tuple(column.denominator * scale for column in first),
        tuple(column.noise for column in first),
        all(column.is_exact for column in first) and (weights is None or weights.is_exact),
    )


class _Block:
    """Room for one chunk of the digits of some columns, as floats."""

    def __init__(self, digits: Sequence[Digits], length: int) -> None:
        self.widths = np.array(list(map(len, digits)))
        self.starts, self.size = np.cumsum(self.widths) - self.widths, int(self.widths.sum())
        if self.size > MAX_DIGITS:
            hint = "Round the data, or use fewer terms or lower powers."
            raise LimitError(f"a row of the design is limited to {MAX_DIGITS * 6:,} digits", hint=hint)
        self.floats = np.empty((self.size, min(CHUNK, length)))

    def filled(self, digits: Sequence[Digits], length: int) -> NDArray[np.float64]:
        part = self.floats[:, :length]
        for each, start in zip(digits, self.starts.tolist(), strict=True):
            part[start : start + len(each)] = each
        return part

    def joined(self, sums: NDArray[Any]) -> NDArray[Any]:
        """From a matrix with a column for each digit, one with a column for each number."""
        sizes = np.array([1 << (BITS * k) for width in self.widths.tolist() for k in range(width)], dtype=object)
        return np.add.reduceat(sums * sizes, self.starts, axis=1)

    def alike(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Groups of columns of about one width, with a row of positions for each digit. One that is absent is last."""
        kinds, found = np.frexp(np.maximum(self.widths, 7))[1], []
        for kind in set(kinds.tolist()):
            columns = np.flatnonzero(kinds == kind)
            places = np.arange(self.widths[columns].max())[:, np.newaxis]
            found.append((columns, np.where(places < self.widths[columns], self.starts[columns] + places, self.size)))
        return found


def _joined(sums: NDArray[np.int64], left: _Block, right: _Block) -> NDArray[Any]:
    """From the sums of products of digits, those of the numbers, as Python's integers."""
    if sums.size <= _FEW:
        return right.joined(left.joined(sums.T.astype(object)).T)
    whole, padded = np.empty((len(left.widths), len(right.widths)), dtype=object), np.pad(sums, (0, 1))
    for (rows, own), (columns, other) in itertools.product(left.alike(), right.alike()):
        total = np.zeros((len(own) + len(other) + 1, len(rows), len(columns)), dtype=np.int64)
        for k, positions in enumerate(own):
            part = padded[positions][:, other].transpose(1, 0, 2)
            total[k : k + len(other)] += part & (1 << BITS) - 1  # in two steps, or the total could overflow
            total[k + 1 : k + 1 + len(other)] += part >> BITS
        digits = Wide(carry(total.reshape(len(total), -1)), 4 << BITS * len(total))  # the last row has 22 bits
        whole[np.ix_(rows, columns)] = digits.integers().reshape(len(rows), len(columns))
    return whole
