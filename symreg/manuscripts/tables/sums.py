"""The sums that a table claims by the word Total, along its rows or down its columns."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from symreg.fitting.importers.cells import Cell, Figure
from symreg.fitting.importers.tables import Table
from symreg.manuscripts.tables.arithmetic import Comparison, added

_TOTAL = re.compile(
    r"(?:(?:grand|row|col(?:umn)?|marginal|corrected|c) ?\.? ?)?"
    r"(?:tota+l(?:s|e|es|t)?|totais|totaux|s[uo]m(?:s|a|ma|me)?|gesamt|insgesamt|ukupno|razem|toplam|итого|всего"
    r"|σ|∑|\\sum|\\sigma|[合总總][计計])(?: ?\(.*\))?:?"
)
_LABEL_LINES = 3  # the most columns of labels, or rows of headings
_MOST_COLUMNS = 100
_WORD = re.compile(r"[^\W\d_]{2}")
Line = Sequence[Cell | None]


def is_total(label: str) -> bool:
    is_sigma = label in ("σ", r"\sigma")
    return _TOTAL.fullmatch(label.lower()) is not None and not is_sigma


@dataclass(frozen=True)
class Sum:
    comparison: Comparison
    parts: Sequence[Figure]
    is_whole: bool  # no part is left out, since only words precede the first or other lines have as many
    skips_number: bool  # one before the first part is taken for a label, as a year may be
    heading: str = ""  # of its line

    @property
    def value(self) -> float:
        return math.fsum(part.value for part in self.parts)

    @property
    def has_decimals(self) -> bool:
        return any(part.places != 0 for part in self.parts)

    def gap(self) -> float:
        """As a share of the larger of the sum and its total."""
        total = self.comparison.printed.value
        return abs(total - self.value) / (max(abs(total), abs(self.value)) or 1)


def _text(cell: Cell | None) -> str:
    return cell.plain if cell else ""


def _readings(table: Table, cells: Line, total: Figure, name: str) -> Iterator[Sum]:
    """A sum for each count of labels that may open some cells."""
    figures = [table.figure(cell) if cell else None for cell in cells]
    for labels in range(min(_LABEL_LINES + 1, len(cells) - 1)):
        parts = [part for part in figures[labels:] if part and not part.bound and part.is_percent <= total.is_percent]
        if len(parts) == len(cells) - labels:
            is_labelled = all(_WORD.search(_text(cell)) for cell in cells[:labels])
            yield Sum(
                added(name, total, parts),
                parts,
                is_labelled,
                any(figures[:labels]),
                " ".join(map(_text, cells[:labels])),
            )


def _sums(table: Table, lines: Sequence[Line], first: int, end: int, name: str) -> Iterator[Sum]:
    """Those of some lines that have their total at ``end``. A number is a label if most lines add up without it."""
    totals = ((line, table.figure(cell)) for line in lines if (cell := line[end]))
    claimed = [(line, total) for line, total in totals if total and not total.bound]
    filled = [at for at in range(first, end) if any(_text(line[at]) for line, _ in claimed)]
    readings = [list(_readings(table, [line[at] for at in filled], total, name)) for line, total in claimed]
    lengths = Counter(len(each.parts) for own in readings for each in own if _is_evidence(each, len(claimed)))
    usual = {length for length, count in lengths.items() if count == max(lengths.values())}
    for own in filter(None, readings):
        like_others = [replace(each, is_whole=True) for each in own if len(each.parts) in usual]
        likely = min(like_others, key=Sum.gap, default=replace(own[0], is_whole=own[0].is_whole and not usual))
        yield next((each for each in (likely, *own) if _is_evidence(each, len(claimed))), likely)


def _is_evidence(own: Sum, lines: int) -> bool:
    is_exact = math.isclose(own.value, own.comparison.printed.value)
    return own.comparison.agrees and (is_exact or lines > 1 or not own.skips_number)


def _along(table: Table, lines: Sequence[Line], name: str) -> Iterator[list[Sum]]:
    """A total among the labels of the first lines adds up what has come since the last one."""
    width = max(map(len, lines))
    for at, labels in enumerate(lines[:_LABEL_LINES]):
        if ends := [end for end, cell in enumerate(labels) if end > 1 and is_total(_text(cell))]:
            padded = [[*line, *[None] * (width - len(line))] for line in lines[at + 1 :]]
            for first, end in zip([-1, *ends], ends, strict=False):
                yield list(_sums(table, padded, first + 1, end, name))
            return


def sums_in(table: Table) -> list[list[Sum]]:
    """Those of each column of totals, and of each row of them."""
    rows = [row for row in table.rows if 1 < len(row) <= _MOST_COLUMNS]
    if not rows:
        return []
    return [*_along(table, rows, "the row's total"), *_along(table, list(zip_longest(*rows)), "the column's total")]
