"""A diagnostic for each row of a fit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sympy
from numpy.typing import NDArray

from symreg.derive.values import OnePerRow
from symreg.errors import ModelError
from symreg.fitting.diagnostics import ByRow
from symreg.fronts.derivation import Derivation
from symreg.working.grids import Cell


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostic(OnePerRow):
    """Indexing gives exact values, and ``numpy.asarray`` floats. A row of leverage 1 has NaN."""

    _by_row: ByRow

    def at(self, row: int) -> Derivation:
        """The value in one row, counted from 0, with its working."""
        if not hasattr(row, "__index__") or not -len(self) <= row < len(self):
            raise ModelError(f"a row is a whole number from 0 to {len(self) - 1}")
        return Derivation(self._by_row.worked(int(row)))

    def __len__(self) -> int:
        return self._by_row.fit.n

    def _value(self, row: int) -> sympy.Expr:
        return self._by_row.value(row)

    def _cell(self, row: int) -> Cell:
        try:
            return self._by_row.printed(row)
        except ModelError:
            return "nan"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self._by_row.floats().astype(dtype or float, copy=False)
