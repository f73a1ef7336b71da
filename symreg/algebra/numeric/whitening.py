"""Proven bounds on the inverse of a positive definite matrix A of whole numbers.

Floating point suggests an upper triangular R, and exact arithmetic finds R'AR = I - F, so that
A⁻¹ = R (I + F + F² + ...) R'. If the norm of F is below ε ≤ 1/2, then t terms of that series miss u'A⁻¹v by less
than 2 ε^t |R'u| |R'v|. A poor suggestion can cost time, but never a digit.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from symreg.algebra.numeric.intervals import Interval
from symreg.errors import LimitError

_LEAST_GAIN = 40  # bits from each term of the series
_MOST_GAIN = 50  # that is counted on, since the terms also lengthen the whole numbers that hold the bounds
_MAX_ROUNDS = 40  # each of which takes about 12 digits off the condition number


class Ball(NamedTuple):
    """The numbers within ``radius`` of ``middle``, over 2 to the power ``shift``."""

    middle: int
    radius: int
    shift: int

    def over(self, denominator: int, factor: int = 1) -> Interval:
        """Times factor/denominator, with ends that are no longer than their distance needs."""
        radius = (self.radius + 1) * factor
        places = denominator.bit_length() - radius.bit_length() + 2  # binary ones, that are kept
        up, down = max(places, 0), max(-places, 0)
        low, high = (((self.middle * factor + own) << up) // (denominator << down) for own in (-radius, radius))
        shift = self.shift + places
        return Interval(*(Fraction(end << max(-shift, 0), 1 << max(shift, 0)) for end in (low, high + 1)))


@dataclass(frozen=True, eq=False)
class Whitening:
    """R is ``factor`` over 2^shift, and F is ``flaw`` over 4^shift. The norm of F is below 2^-gain."""

    factor: fmpz_mat
    flaw: fmpz_mat
    shift: int
    gain: int
    _diagonals: dict[int, list[Ball]] = field(default_factory=dict)

    @staticmethod
    def of(matrix: fmpz_mat) -> Whitening:
        factor = None
        for _ in range(_MAX_ROUNDS):
            step, shift = _suggested(matrix)
            factor, matrix = step if factor is None else factor * step, step.transpose() * (matrix * step)
            flaw = -matrix
            for j in range(matrix.nrows()):
                flaw[j, j] += 1 << 2 * shift
            entries = flaw.entries()
            if (gain := 2 * shift - _length(entries).bit_length()) >= _LEAST_GAIN:
                return Whitening(factor, flaw, shift, min(gain, _MOST_GAIN))
        raise LimitError("the terms are too nearly collinear to solve for", hint="Centre them, or use fewer.")

    @cached_property
    def rows(self) -> list[list[Any]]:
        """Those of ``factor``."""
        return self.factor.tolist()

    @cached_property
    def row_lengths(self) -> list[int]:
        return [_length(row[j:]) for j, row in enumerate(self.rows)]

    def floats(self, scales: Sequence[int], powers: Sequence[int]) -> NDArray[np.float64]:
        """R (I + F/2), which whitens to a float's precision, with each row times its scale and over 2^power."""
        found = (self.factor * (2 << 2 * self.shift) + self.factor * self.flaw).tolist()
        sizes = (
            Fraction(scale) / Fraction(2) ** (power + 3 * self.shift + 1)
            for scale, power in zip(scales, powers, strict=True)
        )
        return np.array(
            [
                [int(entry) * size.numerator / size.denominator for entry in row]
                for row, size in zip(found, sizes, strict=True)
            ]
        )

    def _series(self, whitened: fmpz_mat, bits: int) -> tuple[fmpz_mat, int, int]:
        """(I + F + F² + ...) Z, times 2^shift. With it come that shift, and the one that turns |Z| into its error."""
        terms, total = -(-(bits + 1) // self.gain), whitened
        for count in range(1, terms):
            total = whitened * (1 << 2 * self.shift * count) + self.flaw * total
        shift = 2 * self.shift * (terms - 1)
        return total, shift, shift + 1 - self.gain * terms

    def solved(self, vector: fmpz_mat, bits: int) -> tuple[list[Ball], Ball]:
        """A⁻¹v and v'A⁻¹v."""
        whitened = self.factor.transpose() * vector
        total, shift, error = self._series(whitened, bits)
        length, shift = _length(whitened.entries()), shift + 2 * self.shift
        entries = zip((self.factor * total).entries(), self.row_lengths, strict=True)
        square = Ball(int((whitened.transpose() * total)[0, 0]), _shifted(length**2, error), shift)
        return [Ball(int(entry), _shifted(own * length, error), shift) for entry, own in entries], square

    def diagonal(self, bits: int) -> list[Ball]:
        """That of A⁻¹."""
        if bits not in self._diagonals:
            self._diagonals[bits] = self._squares(self.factor.transpose(), self.rows, self.row_lengths, bits)
        return self._diagonals[bits]

    def squares(self, vectors: fmpz_mat, bits: int, middle: fmpz_mat | None) -> list[Ball]:
        """v'A⁻¹v for each column v, or v'A⁻¹MA⁻¹v with a positive semidefinite middle."""
        whitened = self.factor.transpose() * vectors
        columns = _columns(whitened)
        lengths = list(map(_length, columns))
        if middle is None:
            return self._squares(whitened, columns, lengths, bits)
        total, shift, error = self._series(whitened, bits)
        inner = self.factor.transpose() * (middle * self.factor)
        trace, found = int(sum(inner[j, j] for j in range(inner.nrows()))), []
        for left, right, length in zip(_columns(total), _columns(inner * total), lengths, strict=True):
            square, doubt = _dot(left, right), (math.isqrt(trace) + 1) * _shifted(length, error)  # of its root
            found.append(Ball(square, doubt * (2 * math.isqrt(square) + 2 + doubt), 2 * shift + 4 * self.shift))
        return found

    def _squares(self, whitened: fmpz_mat, columns: list[list[Any]], lengths: list[int], bits: int) -> list[Ball]:
        total, shift, error = self._series(whitened, bits)
        return [
            Ball(_dot(left, right), _shifted(length**2, error), shift + 2 * self.shift)
            for left, right, length in zip(columns, _columns(total), lengths, strict=True)
        ]

    def among(self, vectors: fmpz_mat, bits: int, middle: fmpz_mat) -> tuple[fmpz_mat, int]:
        """Nearly V'A⁻¹MA⁻¹V, and its denominator."""
        total, shift, _ = self._series(self.factor.transpose() * vectors, bits)
        solutions = self.factor * total
        return solutions.transpose() * (middle * solutions), 1 << 2 * shift + 4 * self.shift

    def leading_squares(self, vector: fmpz_mat) -> list[Ball]:
        """v'A⁻¹v in the first column, in the first two, and so on. R is triangular, so its corner serves for each."""
        z = (self.factor.transpose() * vector).entries()
        unit, flawed, found = 2 * self.shift, [0] * len(z), []
        for k, column in enumerate(_columns(self.flaw)):
            flawed = [own + entry * z[k] for own, entry in zip(flawed, column, strict=True)]
            first, second = z[: k + 1], flawed[: k + 1]
            plain = _dot(first, first) << 2 * unit
            square = plain + (_dot(first, second) << unit) + _dot(second, second)
            found.append(Ball(square, _shifted(plain, 1 - 3 * self.gain), 3 * unit))
        return found


def _suggested(matrix: fmpz_mat) -> tuple[fmpz_mat, int]:
    """The inverse of a Cholesky factor, times 2^shift. Where floats find none, it is that of a nearby matrix."""
    count = matrix.nrows()
    halves = [int(matrix[j, j]).bit_length() // 2 for j in range(count)]
    cuts = [max(0, half - 500) for half in halves]  # into the range of floats
    entries = matrix.entries()
    if any(cuts):
        entries = [entry >> cuts[at // count] + cuts[at % count] for at, entry in enumerate(entries)]
    sizes = np.ldexp(1.0, np.subtract(halves, cuts))
    floats = np.array(list(map(int, entries)), dtype=np.float64).reshape(count, count) / np.outer(sizes, sizes)
    try:
        lower = np.linalg.cholesky(floats)
    except np.linalg.LinAlgError:
        lower = np.linalg.cholesky(floats + np.eye(count) * count * 2.0**-46)
    step: NDArray[Any] = np.triu(np.linalg.inv(lower.T))
    places, top = max(62 - math.frexp(np.abs(step).max())[1], 30), max(halves)
    rows = np.ldexp(step, places).tolist()
    lifted = [[0] * j + [int(entry) << top - halves[j] for entry in row[j:]] for j, row in enumerate(rows)]
    return fmpz_mat(lifted), places + top


def _columns(matrix: fmpz_mat) -> list[list[Any]]:
    return matrix.transpose().tolist()


def _dot(first: list[Any], second: list[Any]) -> int:
    return int(sum(map(mul, first, second)))


def _length(vector: list[Any]) -> int:
    """A bound from above."""
    return math.isqrt(_dot(vector, vector)) + 1


def _shifted(value: int, bits: int) -> int:
    """A bound from above on value × 2^bits."""
    return value << bits if bits >= 0 else (value >> -bits) + 1
