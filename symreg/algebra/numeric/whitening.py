"""Proven bounds on the inverse of a positive definite matrix A of whole numbers.

Floating point suggests an upper triangular R, and exact arithmetic finds R'AR = I - F, so that
A⁻¹ = R (I + F + F² + ...) R'. If the norm of F is below ε ≤ 1/2, then t terms of that series miss u'A⁻¹v by less
than 2 ε^t |R'u| |R'v|. A poor suggestion can cost time, but never a digit.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from symreg.algebra.numeric.intervals import Interval
from symreg.errors import LimitError

Floats = NDArray[np.float64]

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
    rough_flaw: Floats  # F, with each entry rounded to a float

    @staticmethod
    def of(matrix: fmpz_mat, entries: Sequence[Sequence[int]]) -> Whitening:
        factor = None
        for _ in range(_MAX_ROUNDS):
            try:
                step, shift = _suggested(entries)
            except (np.linalg.LinAlgError, OverflowError):  # which no positive definite matrix gives
                break
            factor, matrix = step if factor is None else factor * step, step.transpose() * (matrix * step)
            flaw = -matrix
            for j in range(matrix.nrows()):
                flaw[j, j] += 1 << 2 * shift
            rough = _upper_in_floats(flaw.tolist(), [2 * shift] * len(entries))
            rough += np.triu(rough, 1).T
            gain = -math.frexp(1.01 * float(np.linalg.norm(rough)) + 2.0 ** -(_MOST_GAIN + 1))[1]
            if gain >= _LEAST_GAIN:
                return Whitening(factor, flaw, shift, gain, rough)
            entries = [list(map(int, row)) for row in matrix.tolist()]
        raise LimitError("the terms are too nearly collinear to solve for", hint="Centre them, or use fewer.")

    @cached_property
    def rows(self) -> list[list[Any]]:
        """Those of ``factor``."""
        return self.factor.tolist()

    @cached_property
    def row_squares(self) -> list[int]:
        return [_dot(row[j:], row[j:]) for j, row in enumerate(self.rows)]

    @cached_property
    def _rough_rows(self) -> tuple[Floats, list[int]]:
        """Each row of ``factor`` over the power of 2 that leaves it a length near 1, and those powers."""
        powers = [square.bit_length() // 2 for square in self.row_squares]
        return _upper_in_floats(self.rows, powers), powers

    def floats(self, sizes: Sequence[Fraction]) -> Floats:
        """R (I + F/2), which whitens to a float's precision, with each row times its size."""
        rows, powers = self._rough_rows
        scales = [float(size * Fraction(2) ** (power - self.shift)) for size, power in zip(sizes, powers, strict=True)]
        return np.asarray((rows + rows @ self.rough_flaw / 2) * np.array(scales)[:, np.newaxis])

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
        lengths = (math.isqrt(square) + 1 for square in self.row_squares)
        entries = zip((self.factor * total).entries(), lengths, strict=True)
        square = Ball(int((whitened.transpose() * total)[0, 0]), _shifted(length**2, error), shift)
        return [Ball(int(entry), _shifted(own * length, error), shift) for entry, own in entries], square

    def diagonal(self, bits: int) -> list[Ball]:
        """That of A⁻¹. For a row r of R it is r'r (1 + r'Fr/r'r) by two terms, and floats will do for the second.

        With n rows they miss that by less than (n + 1) 2^-48 of ε, in whatever order they are added.
        """
        count = len(self.rows)
        known = min(2 * self.gain - 1, self.gain + 48 - count.bit_length()) - 1
        if known < bits:
            return self.squares(fmpz_mat(np.eye(count, dtype=int).tolist()), bits, None)
        rows = self._rough_rows[0]
        seconds = np.ldexp(((rows @ self.rough_flaw) * rows).sum(axis=1) / (rows * rows).sum(axis=1), known + 8)
        return [
            Ball(square * ((1 << known + 8) + int(second)), square * 257, 2 * self.shift + known + 8)
            for square, second in zip(self.row_squares, seconds.tolist(), strict=True)
        ]

    def squares(self, vectors: fmpz_mat, bits: int, middle: fmpz_mat | None) -> list[Ball]:
        """v'A⁻¹v for each column v, or v'A⁻¹MA⁻¹v with a positive semidefinite middle."""
        whitened = self.factor.transpose() * vectors
        columns, (total, shift, error) = _columns(whitened), self._series(whitened, bits)
        lengths = list(map(_length, columns))
        if middle is None:
            return [
                Ball(_dot(left, right), _shifted(length**2, error), shift + 2 * self.shift)
                for left, right, length in zip(columns, _columns(total), lengths, strict=True)
            ]
        inner = self.factor.transpose() * (middle * self.factor)
        trace, found = int(sum(inner[j, j] for j in range(inner.nrows()))), []
        for left, right, length in zip(_columns(total), _columns(inner * total), lengths, strict=True):
            square, doubt = _dot(left, right), (math.isqrt(trace) + 1) * _shifted(length, error)  # of its root
            found.append(Ball(square, doubt * (2 * math.isqrt(square) + 2 + doubt), 2 * shift + 4 * self.shift))
        return found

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


def _upper_in_floats(rows: list[list[Any]], powers: Sequence[int]) -> Floats:
    """The upper triangle, with each row over 2^power. The entries are then below 2^500, and 2^-500 counts as 0."""
    found = np.zeros((len(rows), len(rows)))
    for j, (row, power) in enumerate(zip(rows, powers, strict=True)):
        cut = max(0, power - 500)
        found[j, j:] = list(map(int, [entry >> cut for entry in row[j:]] if cut else row[j:]))
    return np.asarray(np.ldexp(found, -np.minimum(powers, 500)[:, np.newaxis]))


def _suggested(entries: Sequence[Sequence[int]]) -> tuple[fmpz_mat, int]:
    """The inverse of a Cholesky factor, times 2^shift. Where floats find none, it is that of a nearby matrix."""
    count, halves = len(entries), [row[j].bit_length() // 2 for j, row in enumerate(entries)]
    cuts = [max(0, half - 500) for half in halves]  # into the range of floats
    if any(cuts):
        entries = [[entry >> cuts[j] + cuts[k] for k, entry in enumerate(row)] for j, row in enumerate(entries)]
    sizes = np.ldexp(1.0, np.subtract(halves, cuts))
    floats = np.array(entries, dtype=np.float64) / np.outer(sizes, sizes)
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
