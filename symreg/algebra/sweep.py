"""The sweep operator in whole numbers, which solves and inverts the normal equations at once.

After sweeping the columns S of a matrix of sums of products, entry (j, k) over ``denominator`` is:
minus the inverse of X'X, if both are in S; the coefficient of j in the regression of k on S, if
only j is; and the sum of products of their residuals, if neither is. Every division is exact,
as in Bareiss's elimination.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symreg.errors import LimitError

MAX_COST = 4e10  # products of machine words


class Sweep:
    def __init__(self, matrix: Sequence[Sequence[int]]) -> None:
        words = sum(row[at].bit_length() for at, row in enumerate(matrix)) / 60
        if len(matrix) ** 3 * words**2 / 2 > MAX_COST:
            hint = "Use fewer terms, or round the data to fewer digits."
            raise LimitError(
                f"an exact fit of {len(matrix) - 2} terms with so many digits would take too long", hint=hint
            )
        self.rows = [list(row[: at + 1]) for at, row in enumerate(matrix)]  # the lower triangle
        self.denominator = 1

    def whole(self, j: int, k: int) -> int:
        return self.rows[max(j, k)][min(j, k)]

    def __getitem__(self, pair: tuple[int, int]) -> Fraction:
        return Fraction(self.whole(*pair), self.denominator)

    def sweep(self, k: int) -> None:
        column = [self.whole(j, k) for j in range(len(self.rows))]
        pivot, previous = column[k], self.denominator
        for j, row in enumerate(self.rows):
            if j != k:
                own = column[j]
                row[:] = [(pivot * entry - own * other) // previous for entry, other in zip(row, column, strict=False)]
                if k < j:
                    row[k] = own
        self.rows[k][k], self.denominator = -previous, pivot
