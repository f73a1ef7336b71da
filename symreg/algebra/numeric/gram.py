"""The one solver of least squares in numbers: a symmetric matrix A of sums of products, and its inverse.

An exact solution has about as many digits as the whole diagonal of A. Where those are many, a method that ends in
``within`` gives intervals that hold it, far sooner.
"""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from flint import fmpq_mat, fmpz_mat, nmod_mat

from symreg.algebra.numeric.intervals import Value
from symreg.errors import LimitError

if TYPE_CHECKING:
    from symreg.algebra.numeric.whitening import Whitening

MAX_COST = 8e12  # the solutions, times the rows of A, times the square of the bits in its diagonal
_SMALL_COST = 2e8  # up to which the exact inverse is as quick as bounds on it
_PER_ENTRY = 3  # times the cost of solving for a matrix, for that of reducing its fractions too
_PRIME = 2**61 - 1

Square = tuple[tuple[Fraction, ...], ...]
Vector = Mapping[int, Fraction]  # the entries that are not zero


@dataclass(frozen=True)
class Gram:
    """``whole`` holds the sums of products of whole numbers. Each true column is its own over its entry in ``scales``.

    >>> Gram.of_columns([[1, 1, 1], [1, 2, 3], [1, 2, 2]]).regression(2, on=[0, 1])
    ([Fraction(2, 3), Fraction(1, 2)], Fraction(1, 6))
    """

    whole: tuple[tuple[int, ...], ...]
    scales: tuple[int, ...]

    @staticmethod
    def of_sums(matrix: Sequence[Sequence[Fraction | int]]) -> Gram:
        scale = math.lcm(*(entry.denominator for row in matrix for entry in row))
        return Gram(tuple(tuple(int(entry * scale**2) for entry in row) for row in matrix), (scale,) * len(matrix))

    @staticmethod
    def of_columns(columns: Sequence[Sequence[Fraction | int]]) -> Gram:
        """For a few rows. ``data.products`` forms the sums of many."""
        return Gram.of_sums([[sum(a * b for a, b in zip(u, v, strict=True)) for v in columns] for u in columns])

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, since FLINT's matrices do not pickle."""
        return {own.name: getattr(self, own.name) for own in fields(self)}

    def __len__(self) -> int:
        return len(self.whole)

    def __getitem__(self, pair: tuple[int, int]) -> Fraction:
        j, k = pair
        return Fraction(self.whole[j][k], self.scales[j] * self.scales[k])

    def of(self, columns: Iterable[int]) -> Gram:
        """That of some of the columns, in this order."""
        kept = list(columns)
        rows = (self.whole[j] for j in kept)
        return Gram(tuple(tuple([row[k] for k in kept]) for row in rows), tuple(self.scales[k] for k in kept))

    def of_combinations(self, vectors: Sequence[Vector]) -> Gram:
        """That of some weighted sums of the columns."""
        if tuple(vectors) == self.units:
            return self
        scaled = [{j: entry / self.scales[j] ** 2 for j, entry in vector.items()} for vector in vectors]
        whole, denominators = self._in_whole_numbers(scaled)
        found = whole.transpose() * (self.matrix * whole)
        return Gram(tuple(tuple(map(int, row)) for row in found.tolist()), tuple(denominators))

    def column(self, k: int, rows: Iterable[int]) -> Vector:
        return {at: self[j, k] for at, j in enumerate(rows)}

    def bordered(self, vectors: Sequence[Vector]) -> Gram:
        """[[A, V], [V', 0]], the matrix of least squares under restrictions V'b = r."""
        border, denominators = self._in_whole_numbers(vectors)
        rows = [tuple(map(int, row)) for row in border.tolist()]
        upper = (own + more for own, more in zip(self.whole, rows, strict=True))
        lower = (column + (0,) * len(vectors) for column in zip(*rows, strict=True))
        return Gram((*upper, *lower), (*self.scales, *denominators))

    @cached_property
    def matrix(self) -> fmpz_mat:
        upper = fmpz_mat([(0,) * j + row[j:] for j, row in enumerate(self.whole)])  # long numbers convert slowly
        found = upper + upper.transpose()
        for j in range(len(self)):
            found[j, j] = upper[j, j]
        return found

    @cached_property
    def bits(self) -> int:
        """A bound on those of the determinant, if A is positive definite."""
        return sum(row[at].bit_length() for at, row in enumerate(self.whole))

    @property
    def is_small(self) -> bool:
        return (len(self) * self.bits) ** 2 <= _SMALL_COST

    @cached_property
    def is_singular(self) -> bool:
        """A rank modulo a prime is quick, and is never above the true one."""
        return nmod_mat(self.matrix, _PRIME).rank() < len(self) and self.matrix.rank() < len(self)

    @property
    def is_positive_definite(self) -> bool:
        """A whitening proves it. Else the pivots of elimination without fractions, which are the leading minors, do."""
        if not self.is_small and not self.is_singular:
            with contextlib.suppress(LimitError):
                return bool(self.whitening)
        exchanges, _, _, upper = self.matrix.fflu()
        return exchanges.is_one() and all(upper[j, j] > 0 for j in range(len(self)))

    @cached_property
    def whitening(self) -> Whitening:
        from symreg.algebra.numeric.whitening import Whitening  # which loads NumPy

        return Whitening.of(self.matrix, self.whole)

    @cached_property
    def units(self) -> tuple[Vector, ...]:
        return tuple({j: Fraction(1)} for j in range(len(self)))

    @cached_property
    def most_inflations(self) -> list[int]:
        """For each column, a bound on its sum of squares over that of its residual on the others."""
        if self.is_small:
            inverse = self.matrix.inv()
            return [int((inverse[j, j] * row[j]).ceil()) for j, row in enumerate(self.whole)]
        squares, unit = self.whitening.row_squares, 2 * self.whitening.shift
        return [(2 * squares[j] * row[j] >> unit) + 1 for j, row in enumerate(self.whole)]

    def solved(self, vector: Vector) -> list[Fraction]:
        """A⁻¹v."""
        solution = self._solution(vector).entries()
        return [as_fraction(entry * scale) for entry, scale in zip(solution, self.scales, strict=True)]

    def regression(self, k: int, *, on: Sequence[int]) -> tuple[list[Fraction], Fraction]:
        """The coefficients of column k on others, which are independent, and its residual sum of squares."""
        return self.regressions([k], on=on)[0]

    def regressions(self, columns: Iterable[int], *, on: Sequence[int]) -> list[tuple[list[Fraction], Fraction]]:
        others, products = self.of(on), {k: self.column(k, on) for k in columns}
        return [(others.solved(own), self[k, k] - others.between(own, own)) for k, own in products.items()]

    def inverse(self) -> Square:
        return self.among(self.units)

    def between(self, first: Vector, second: Vector, middle: Gram | None = None) -> Fraction:
        """u'A⁻¹v, or with a middle u'A⁻¹MA⁻¹v."""
        if middle is None:
            left, (denominator,) = self._in_whole_numbers([first])
            return as_fraction((left.transpose() * self._solution(second))[0, 0] / denominator)
        whole, denominator = self._as_middle(middle)
        return as_fraction((self._solution(first).transpose() * (whole * self._solution(second)))[0, 0] / denominator)

    def among(self, vectors: Sequence[Vector], middle: Gram | None = None, *, factor: Fraction | int = 1) -> Square:
        """``between`` for every pair, times a factor."""
        self._require_quick(len(vectors) * _PER_ENTRY * (1 if middle is None else 3))
        whole, denominators = self._in_whole_numbers(vectors)
        solutions, common = self._solve(whole).numer_denom()
        if middle is None:
            found = whole.transpose() * solutions
        else:
            inner, denominator = self._as_middle(middle)
            found, common = solutions.transpose() * (inner * solutions), common**2 * denominator
        lower = [
            [factor * Fraction(int(found[j, k]), int(common * own * denominators[k])) for k in range(j + 1)]
            for j, own in enumerate(denominators)
        ]
        return tuple(tuple(lower[max(j, k)][min(j, k)] for k in range(len(lower))) for j in range(len(lower)))

    def solved_within(self, vector: Vector, bits: int) -> tuple[Sequence[Value], Value]:
        """A⁻¹v and v'A⁻¹v. The latter is right to so many bits."""
        if self.is_small:
            return self.solved(vector), self.between(vector, vector)
        whole, (denominator,) = self._in_whole_numbers([vector])
        entries, square = self.whitening.solved(whole, bits)
        solution = [own.over(denominator, scale) for own, scale in zip(entries, self.scales, strict=True)]
        return solution, square.over(denominator**2)

    def squares_within(self, vectors: Sequence[Vector], bits: int, middle: Gram | None = None) -> Sequence[Value]:
        """``between`` for each vector and itself."""
        if self.is_small:
            return [self.between(vector, vector, middle) for vector in vectors]
        if middle is None and tuple(vectors) == self.units:
            return [
                own.over(1, scale**2) for own, scale in zip(self.whitening.diagonal(bits), self.scales, strict=True)
            ]
        whole, denominators = self._in_whole_numbers(vectors)
        inner, common = (None, 1) if middle is None else self._as_middle(middle)
        squares = self.whitening.squares(whole, bits, inner)
        return [own.over(common * denominator**2) for own, denominator in zip(squares, denominators, strict=True)]

    def whole_squares(self, rows: list[list[int]], bits: int | None = None) -> Sequence[Value]:
        """x'A⁻¹x for some rows x of the columns of whole numbers. With ``bits``, a wide fit has bounds on them."""
        whole = fmpz_mat(rows).transpose()
        if bits is not None and not self.is_small:
            return [own.over(1) for own in self.whitening.squares(whole, bits, None)]
        self._require_quick(len(rows))
        solutions, common = self._solve(whole).numer_denom()
        pairs = zip(rows, solutions.transpose().tolist(), strict=True)
        return [Fraction(int(sum(map(operator.mul, x, own))), int(common)) for x, own in pairs]

    def nearly_among(self, vectors: Sequence[Vector], bits: int, middle: Gram) -> Square:
        """``among``, from solutions that are right to so many bits."""
        (whole, denominators), (inner, common) = self._in_whole_numbers(vectors), self._as_middle(middle)
        found, unit = self.whitening.among(whole, bits, inner)
        return tuple(
            tuple(Fraction(int(found[j, k]), unit * common * own * other) for k, other in enumerate(denominators))
            for j, own in enumerate(denominators)
        )

    def leading_square(self, vector: Vector, count: int) -> Fraction:
        """v'A⁻¹v in the first so many columns alone: the sum of squares that they explain."""
        if (key := (count, *vector.items())) not in self._known:
            first = {j: entry for j, entry in vector.items() if j < count}
            self._known[key] = self.of(range(count)).between(first, first)
        return self._known[key]  # type: ignore[no-any-return]

    def leading_squares_within(self, vector: Vector) -> Sequence[Value]:
        """``leading_square`` for each count from 0, to 90 bits or more."""
        if self.is_small:
            return [self.leading_square(vector, count) for count in range(len(self) + 1)]
        whole, (denominator,) = self._in_whole_numbers([vector])
        return [Fraction(0), *(own.over(denominator**2) for own in self.whitening.leading_squares(whole))]

    @cached_property
    def _known(self) -> dict[object, Any]:
        return {}

    def _solution(self, vector: Vector) -> fmpq_mat:
        """That for the columns of whole numbers."""
        if (key := tuple(vector.items())) not in self._known:
            self._require_quick(1)
            whole, (denominator,) = self._in_whole_numbers([vector])
            self._known[key] = self._solve(whole) / denominator
        return self._known[key]  # type: ignore[no-any-return]

    def _solve(self, whole: fmpz_mat) -> fmpq_mat:
        return cast(fmpq_mat, self.matrix.solve(whole)) if len(self) and whole.ncols() else fmpq_mat(whole)

    def require_quick_inverse(self) -> None:
        self._require_quick(len(self) * _PER_ENTRY)

    def _require_quick(self, solutions: int) -> None:
        if solutions * len(self) * self.bits**2 > MAX_COST:
            problem = f"the exact value would take too long, with {len(self)} terms of so many digits"
            raise LimitError(problem, hint="Read it from summary(), use fewer terms, or round the data.")

    def _in_whole_numbers(self, vectors: Sequence[Vector]) -> tuple[fmpz_mat, list[int]]:
        """A column for each vector, as the columns of whole numbers need it, and what each has been multiplied by."""
        whole, denominators = fmpz_mat(len(self), len(vectors)), []
        for k, vector in enumerate(vectors):
            scaled = {j: entry * self.scales[j] for j, entry in vector.items()}
            denominators.append(math.lcm(*(entry.denominator for entry in scaled.values())))
            for j, entry in scaled.items():
                whole[j, k] = entry.numerator * (denominators[k] // entry.denominator)
        return whole, denominators

    def _as_middle(self, middle: Gram) -> tuple[fmpz_mat, int]:
        """Another matrix in this one's scales, with its denominator."""
        ratios, (denominator,) = self._in_whole_numbers([{j: Fraction(1, own) for j, own in enumerate(middle.scales)}])
        diagonal = fmpz_mat(len(self), len(self))
        for j, ratio in enumerate(ratios.entries()):
            diagonal[j, j] = ratio
        return middle.matrix if diagonal.is_one() else diagonal * middle.matrix * diagonal, denominator**2


def as_fraction(value: Any) -> Fraction:
    """One of FLINT's, which does not mix with Python's."""
    return Fraction(int(value.p), int(value.q))
