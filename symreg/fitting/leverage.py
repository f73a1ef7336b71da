"""The diagonal of the hat matrix: w x'(X'WX)⁻¹x for each row x of the design."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value
from symreg.data import weights as weighting
from symreg.data.bases import Floats, basis_of
from symreg.data.calculator import Calculator
from symreg.data.sources import Rows
from symreg.derive.values import OnePerRow, as_fitted
from symreg.fitting.least_squares import Sample
from symreg.notation import tree
from symreg.working import display, stand_ins
from symreg.working.grids import Cell

_FEW = 100  # rows, up to which each float of a small fit is the exact value rounded
_NEAR_ONE = 1e-3  # within which 1 - h loses digits in floating point


@dataclass(frozen=True, eq=False, repr=False)
class Leverage(OnePerRow):
    """Indexing gives exact values, and ``numpy.asarray`` floats. As in R, a row whose weight is zero has none."""

    sample: Sample
    is_exact: bool = True
    unit: None = None

    @property
    def rows(self) -> Rows:
        return self.sample.require_rows().counted

    def __len__(self) -> int:
        return self.sample.n

    @cached_property
    def calculator(self) -> Calculator:
        return as_fitted(self.rows, self.sample.terms, self.sample.response)

    def within(self, rows: list[int], bits: int | None) -> Sequence[Value]:
        """The values in some rows, to so many bits or exactly."""
        columns = self.calculator.in_rows(self.sample.terms, np.array(rows, np.intp))
        gram, weights = self.sample.gram, self.rows.weights
        whole = (
            np.resize(column.numerators.integers() * scale // column.denominator, len(rows))
            for column, scale in zip(columns, gram.scales, strict=True)
        )
        squares = gram.whole_squares(np.column_stack(list(whole)).tolist(), bits)
        return squares if weights is None else [weights.item(row) * own for row, own in zip(rows, squares, strict=True)]

    def exactly(self, rows: list[int]) -> list[Fraction]:
        return list(map(intervals.middle, self.within(rows, None)))

    def _value(self, row: int) -> sympy.Expr:
        if self.is_exact:
            return sympy.Rational(self.exactly([row])[0])
        return display.as_floats(tree.number(self._shown(row)))

    def _shown(self, row: int) -> Fraction:
        return stand_ins.printed(self.within([row], stand_ins.bits())[0]) or self.exactly([row])[0]

    def _cell(self, row: int) -> Cell:
        return display.displayed(tree.number(self._shown(range(len(self))[row])), exact=self.is_exact)

    @cached_property
    def in_floats(self) -> tuple[Floats, Floats]:
        """h and 1 - h, each to 12 digits or more. The latter is 0 only where h is 1."""
        if len(self) <= _FEW and self.sample.gram.is_small:
            found, doubtful = np.zeros(len(self)), list(range(len(self)))
        else:
            basis = basis_of(self.sample.terms, self.sample.gram, self.sample.total_weight)
            whitened = (basis.to_orthonormal.T @ part for part in basis.chunks(self.calculator))
            found = np.concatenate([np.einsum("jk,jk->k", part, part) for part in whitened])
            found *= weighting.as_floats(self.rows)
            doubtful = np.flatnonzero(found > 1 - _NEAR_ONE).tolist()
        rest = 1 - found
        for row, value in zip(doubtful, self.within(doubtful, 200) if doubtful else (), strict=True):
            is_settled = isinstance(value, Fraction) or 1 - value.high > 2**-140
            own = intervals.middle(value) if is_settled else self.exactly([row])[0]
            found[row], rest[row] = own, 1 - own
        return found, rest

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.in_floats[0].astype(dtype or np.float64)
