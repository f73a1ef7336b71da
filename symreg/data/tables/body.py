"""The cells under a header."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

SAMPLE = 20  # rows, which show what a column holds


@dataclass(frozen=True, eq=False)
class Body:
    """The rows under a header, as text or nulls, each with its line. There may be more columns than headings."""

    frame: pl.DataFrame
    lines: Any  # an array of integers
    suspects: Mapping[int, str] = field(default_factory=dict)  # labels that name a statistic, by their lines

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice) -> Body:
        return Body(self.frame[rows], self.lines[rows])

    def cells(self, at: int) -> list[str]:
        return [(cell or "").strip() for cell in self.frame.row(at)]

    def labels(self, start: int = 0) -> pl.Series:
        """The first cell of each row, from a column on, that is not blank. It is null if all are."""
        found, left = pl.repeat(None, len(self), dtype=pl.String, eager=True), None
        for column in self.frame.get_columns()[start:]:
            cells = column if left is None else column.gather(left)
            if cells.null_count() < len(cells):
                cells = cells.str.strip_chars()
                cells = cells.set(is_blank, None) if (is_blank := cells == "").any() else cells
                found = cells if left is None else found.scatter(left, cells)
                left = found.is_null().arg_true()
        return found
