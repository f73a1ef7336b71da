"""An exact column of numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data.wide import MAX_BITS, Wide
from symreg.errors import LimitError

FLOAT_NOISE = 2.0**-52
_WINDOW = 79  # bits from the largest value's first, which four digits of a Wide hold
_LEAST_BITS = 42  # of each value


@dataclass(frozen=True, eq=False)
class Column:
    """Whole numbers over one denominator.

    ``is_exact`` is false for values such as log x, which have a float's precision. ``noise`` is the
    relative error that the values may carry from floating-point arithmetic, ours or the user's.
    """

    numerators: Wide
    denominator: int = 1
    is_exact: bool = True
    noise: float = 0.0

    @staticmethod
    def constant(value: Fraction) -> Column:
        return Column(Wide.constant(value.numerator), value.denominator)

    @staticmethod
    def of_fractions(values: Sequence[Fraction]) -> Column | None:
        """A column of fractions, or None if their common denominator is too long."""
        denominator = 1
        for each in {value.denominator for value in values}:
            denominator = math.lcm(denominator, each)
            if denominator.bit_length() > MAX_BITS // 5:
                return None
        whole = [value.numerator * (denominator // value.denominator) for value in values]
        return Column(Wide.of(np.array(whole, dtype=object)), denominator)

    @staticmethod
    def approximating(values: NDArray[np.float64], *, is_only_summed: bool = False) -> Column:
        """An inexact column of floats, each to 12 digits or more. In a sum, what is tiny beside the rest needs none."""
        sizes = np.abs(values)
        largest = sizes.max(initial=0)
        least = largest if is_only_summed else sizes.min(initial=largest, where=sizes > 0)
        top, bottom = math.frexp(largest)[1], math.frexp(least)[1]
        if top - bottom <= _WINDOW - _LEAST_BITS:
            return Column.shifted(Wide.of_floats(values, _WINDOW - top), _WINDOW - top)
        mantissas, exponents = np.frexp(values)
        powers = Wide.of(np.array([1 << k for k in range(top - bottom + 1)], dtype=object))
        whole = Wide.of(np.ldexp(mantissas, 53).astype(np.int64))
        return Column.shifted(whole.times_chosen(powers, exponents - bottom, powers.bound << 53), 53 - bottom)

    @staticmethod
    def shifted(whole: Wide, shift: int) -> Column:
        """An inexact column of these numbers over 2^shift."""
        return Column(whole.times(1 << max(0, -shift)), 1 << max(0, shift), is_exact=False, noise=FLOAT_NOISE)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Column:
        return Column(self.numerators[rows], self.denominator, self.is_exact, self.noise)

    def item(self, at: int) -> Fraction:
        return Fraction(self.numerators.item(at), self.denominator)

    def floats(self, *, rounds_well: bool = True) -> NDArray[np.float64]:
        try:
            return self.numerators.over(self.denominator, rounds_well=rounds_well)
        except OverflowError:
            raise LimitError("the values in a column are limited to about 1e308", hint="Rescale it.") from None

    def extremes(self) -> tuple[Fraction, Fraction]:
        low, high = (Fraction(end, self.denominator) for end in self.numerators.extremes())
        return low, high

    @staticmethod
    def combination(columns: Sequence[Column], factors: Sequence[Fraction]) -> Column:
        """The sum of each column times its factor."""
        denominators = [column.denominator * own.denominator for column, own in zip(columns, factors, strict=True)]
        common = math.lcm(*denominators)
        whole = [own.numerator * (common // below) for own, below in zip(factors, denominators, strict=True)]
        total = Wide.combination([column.numerators for column in columns], whole)
        return Column(total, common, all(own.is_exact for own in columns), max(own.noise for own in columns))

    def __add__(self, other: Column) -> Column:
        return Column.combination([self, other], [Fraction(1), Fraction(1)])

    def __mul__(self, other: Column) -> Column:
        numerators, denominator = self.numerators * other.numerators, self.denominator * other.denominator
        return Column(numerators, denominator, self.is_exact and other.is_exact, max(self.noise, other.noise))

    def __neg__(self) -> Column:
        return replace(self, numerators=self.numerators.times(-1))

    def affine(self, factor: Fraction, offset: Fraction) -> Column:
        scaled = self if factor == 1 else self * Column.constant(factor)
        return scaled + Column.constant(offset) if offset else scaled
