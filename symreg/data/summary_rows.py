"""Tell a row that sums up others by its numbers."""

from __future__ import annotations

import bisect
import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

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
_STATISTICS: dict[str, Callable[[NDArray[np.float64]], Any]] = {
    "total|subtotal|sum": np.sum,
    "mean|average|avg": np.mean,
    "median": np.median,
    "count|n": len,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "sd|std|stdev|deviation": partial(np.std, ddof=1),
    "var|variance": partial(np.var, ddof=1),
    "se|sem|error": lambda values: np.std(values, ddof=1) / math.sqrt(len(values)),
}
NAMES_A_STATISTIC = rf"(?i)\b(?:{'|'.join(_STATISTICS)})\b"


@dataclass(frozen=True, eq=False)
class _Values:
    """A column, with 0 in the rows that are ``missing``."""

    column: Column
    floats: NDArray[np.float64]
    missing: Mask
    total: float
    count: int
    low: float  # of the rows that can be no summary
    high: float

    @staticmethod
    def of(column: Column, missing: Mask | None) -> _Values:
        floats = column.floats(rounds_well=False)
        missing = np.zeros(len(floats), dtype=bool) if missing is None else missing
        inner = floats[1 : max(_FEWEST, len(floats) - _LAST)]
        low, high = float(inner.min()), float(inner.max())
        count = len(floats) - int(np.count_nonzero(missing))
        return _Values(column, floats, missing, float(floats.sum()), count, low, high)

    def chances(self, row: int, left_out: slice, *, is_alone: bool) -> dict[str, float]:
        """For each summary of the other rows that this one equals, as printed, about how likely that is by chance."""
        total = self.total - float(self.floats[left_out].sum())
        count = self.count - int(np.count_nonzero(~self.missing[left_out]))
        value, half = _as_printed(self.column, row)
        found: dict[str, float] = {}
        if self.missing[row] or count < _FEWEST:
            return found
        rounded_parts = 0 if is_alone else math.sqrt(count)  # alone, the last of 1, 2, 4, 8, 16 would pass for a total
        if (gap := abs(value - total)) <= half * (1 + rounded_parts):
            found["total"] = max(half, gap) / abs(value) if abs(value) > max(self.high, -self.low) else 1
        if abs(value - total / count) <= 1.01 * half:
            is_centre_point = abs(value - (self.low + self.high) / 2) <= abs(value) * 1e-9  # of an experiment
            found["mean"] = 1 if is_centre_point or self.low == self.high else min(1, half / (self.high - self.low))
        return found


def _as_printed(column: Column, row: int) -> tuple[float, float]:
    """A value, and the most that it may have been rounded by."""
    value, places = float(column[row : row + 1].floats()[0]), numbers.terminating_places(column.item(row)) or 0
    return value, max(10.0**-places / 2, abs(value) * 1e-9)


def _candidates(length: int) -> Iterator[tuple[int, slice]]:
    """Each row that could be a summary, with the rows that it would then leave out."""
    yield 0, slice(0, 1)
    for first in range(length - 1, max(_FEWEST, length - _LAST) - 1, -1):
        yield from ((row, slice(first, length)) for row in range(first, length))


def require_none(columns: Mapping[str, Column], missing: Mapping[str, Mask], lines: Sequence[int]) -> None:
    """Refuse a row at either end of a file in which each column holds the total or the mean of the others."""
    if len(lines) <= _FEWEST or not columns:
        return

    @cache
    def values(name: str) -> _Values:
        with np.errstate(all="ignore"):
            return _Values.of(columns[name], missing.get(name))

    for row, left_out in _candidates(len(lines)):
        chances = (values(name).chances(row, left_out, is_alone=len(columns) == 1) for name in columns)
        matches = list(itertools.takewhile(bool, chances))
        if len(matches) < len(columns):
            continue
        kind = "total" if any(own.get("total", 1) < 1 for own in matches) else "mean"
        if math.prod(min(own.values()) for own in matches) < _CHANCE[kind]:
            problem = f"row {lines[row]} holds the {kind} of the other rows, so it may be no observation"
            raise DataError(problem, hint="Delete it. If it is an observation, move it to the middle of the table.")


def require_none_named(
    columns: Mapping[str, Column], missing: Mapping[str, Mask], lines: Sequence[int], labels: Mapping[int, str]
) -> None:
    """Refuse a row that holds the statistic which its label names, of the rows since the last such label, or of all."""
    if not labels or not columns:
        return
    rows = [bisect.bisect_left(lines, line) for line in labels]
    is_plain, places = ~np.isin(np.arange(len(lines)), rows), np.arange(len(lines))
    floats = {name: column.floats(rounds_well=False) for name, column in columns.items()}

    def holds(name: str, row: int, statistic: Callable[[NDArray[np.float64]], Any], among: Mask) -> bool:
        others = floats[name][among & ~missing[name] if name in missing else among]
        value, half = _as_printed(columns[name], row)
        return len(others) > 1 and bool(abs(statistic(others) - value) <= 1.01 * half)

    for last, row, label in zip([-1, *rows], rows, labels.values(), strict=False):
        named = (own for words, own in _STATISTICS.items() if re.search(rf"(?i)\b(?:{words})\b", label))
        for statistic, among in itertools.product(named, ((last < places) & (places < row), is_plain)):
            if all(holds(name, row, statistic, among) for name in columns):
                problem = f"row {lines[row]} is labelled {label[:40]!r} and sums up others, so it may be no observation"
                raise DataError(problem, hint="Delete all such rows, or label it otherwise.")
