"""Tell a row of totals or means by its numbers, whatever it is labelled and in whichever language."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symreg.data.cells import Mask
from symreg.data.columns import Column
from symreg.errors import DataError
from symreg.notation import numbers

_LAST = 9  # rows that may sum up the others, as pandas' describe() has eight
_FEWEST = 4  # rows that are summed up. In x = 1, 2, 3 the last is no total.
# How unlikely a match must be by chance. A total is also larger than any of its parts, so it needs less.
_CHANCE = {"total": 1e-3, "mean": 1e-6}


@dataclass(frozen=True, eq=False)
class _Values:
    """A column, with 0 in the rows that are ``missing``."""

    column: Column
    floats: NDArray[np.float64]
    missing: Mask
    total: float
    count: int
    spread: float  # of the rows that can be no summary
    largest: float  # the size among them

    @staticmethod
    def of(column: Column, missing: Mask | None) -> _Values:
        floats = column.floats(rounds_well=False)
        missing = np.zeros(len(floats), dtype=bool) if missing is None else missing
        inner = floats[1 : max(_FEWEST, len(floats) - _LAST)]
        low, high = float(inner.min()), float(inner.max())
        count = len(floats) - int(np.count_nonzero(missing))
        return _Values(column, floats, missing, float(floats.sum()), count, high - low, max(high, -low))

    def chances(self, row: int, left_out: slice) -> dict[str, float]:
        """For each summary of the other rows that this one equals, as printed, about how likely that is by chance."""
        total = self.total - float(self.floats[left_out].sum())
        count = self.count - int(np.count_nonzero(~self.missing[left_out]))
        value, places = float(self.floats[row]), numbers.terminating_places(self.column.item(row)) or 0
        half = max(10.0**-places / 2, abs(value) * 1e-9)
        found: dict[str, float] = {}
        if self.missing[row] or count < _FEWEST:
            return found
        if (gap := abs(value - total)) <= half * (1 + math.sqrt(count)):  # the parts are rounded too
            found["total"] = max(half, gap) / abs(value) if abs(value) > self.largest else 1
        if abs(value - total / count) <= 1.01 * half:
            found["mean"] = min(1, half / self.spread) if self.spread else 1
        return found


def _candidates(length: int) -> Iterator[tuple[int, slice]]:
    """Each row that could be a summary, with the rows that it would then leave out."""
    yield 0, slice(0, 1)
    for first in range(length - 1, max(_FEWEST, length - _LAST) - 1, -1):
        yield from ((row, slice(first, length)) for row in range(first, length))


def require_none(columns: Mapping[str, Column], missing: Mapping[str, Mask], lines: Sequence[int]) -> None:
    """Refuse a row at either end of a file in which each column holds the total or the mean of the others."""
    if len(lines) <= _FEWEST or not columns:
        return
    with np.errstate(all="ignore"):
        values = [_Values.of(column, missing.get(name)) for name, column in columns.items()]
    for row, left_out in _candidates(len(lines)):
        matches = list(itertools.takewhile(bool, (each.chances(row, left_out) for each in values)))
        if len(matches) < len(values):
            continue
        kind = "total" if any(own.get("total", 1) < 1 for own in matches) else "mean"
        if math.prod(min(own.values()) for own in matches) < _CHANCE[kind]:
            problem = f"row {lines[row]} holds the {kind} of the other rows, so it may be no observation"
            raise DataError(problem, hint="Delete it. If it is an observation, move it to the middle of the table.")
