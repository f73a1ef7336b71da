"""The covariance of least-squares estimates, of which only the entries that are asked for are worked out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value

if TYPE_CHECKING:
    from symreg.algebra.numeric.gram import Gram, Square, Vector


@dataclass(frozen=True)
class Covariance:
    """``factor`` times A⁻¹, or with a ``middle`` times A⁻¹MA⁻¹, where A is X'WX.

    After a change of variable, ``recipes`` gives each estimate as a weighted sum of the first ones.
    """

    gram: Gram
    factor: Value  # in an outline, bounds on it
    middle: Gram | None = None
    recipes: tuple[Vector, ...] | None = None

    def between(self, first: Vector, second: Vector) -> Fraction:
        """That of two weighted sums of the estimates."""
        assert isinstance(self.factor, Fraction)
        if not self.factor:
            return self.factor
        return self.factor * self.gram.between(self._original(first), self._original(second), self.middle)

    def among(self, sums: Sequence[Vector]) -> Square:
        assert isinstance(self.factor, Fraction)
        return self.gram.among(list(map(self._original, sums)), self.middle, factor=self.factor)

    def nearly_among(self, sums: Sequence[Vector], bits: int) -> Square:
        assert isinstance(self.factor, Fraction)
        found = self.gram.nearly_among(list(map(self._original, sums)), bits, self.middle or self.gram)
        return tuple(tuple(self.factor * entry for entry in row) for row in found)

    def variances_within(self, bits: int) -> list[Value]:
        """Those of the estimates, or for a wide fit bounds on them."""
        factor = self.factor if self.gram.is_small else intervals.shortened(self.factor, bits)
        squares = self.gram.squares_within(self.gram.units if self.recipes is None else self.recipes, bits, self.middle)
        return [factor * square for square in squares]

    def of_sums(self, sums: Sequence[Vector]) -> Covariance:
        return replace(self, recipes=tuple(map(self._original, sums)))

    def _original(self, weights: Vector) -> Vector:
        if self.recipes is None:
            return weights
        found: dict[int, Fraction] = defaultdict(Fraction)
        for j, weight in weights.items():
            for k, share in self.recipes[j].items():
                found[k] += weight * share
        return found
