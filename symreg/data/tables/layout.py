"""Which rows of a sheet or a text file are its table: the header, a row of units, the observations, and notes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symreg.data.cells import MISSING
from symreg.data.headings import matching
from symreg.data.notes import is_transformation
from symreg.data.tables.body import SAMPLE, Body
from symreg.data.tables.closing_rows import notes_start, suspects_in
from symreg.data.tables.number_styles import STORED_POINT, is_number
from symreg.errors import DataError
from symreg.units import is_familiar

MAX_CELLS = 250_000_000
HEADER_WITHIN = 60  # rows that are not blank
_LETTER = re.compile(r"[^\W\d]")
_RULED = re.compile(r"[-=+:]{3,}")
_IN_BRACKETS = re.compile(r"[(\[](.*)[)\]]")


@dataclass(frozen=True)
class Header:
    """A row that may be the header. ``named`` counts the wanted columns that it names."""

    line: int
    headings: tuple[str, ...]
    named: int
    is_as_wide: bool  # as the row under it

    @property
    def plausibility(self) -> tuple[int, ...]:
        return len(self.headings) > 1, self.is_as_wide, sum(map(bool, self.headings)) > 1, -self.line


def headers(rows: Iterable[tuple[int, Sequence[str]]], wanted: Sequence[str]) -> Iterator[Header]:
    """Each of the first rows that are not blank, as a header. ``rows`` come with their lines."""
    filled = ((line, row) for line, row in rows if "".join(row).strip())
    first = [each for _, each in zip(range(HEADER_WITHIN), filled, strict=False)]
    for (line, row), following in zip(first, [*first[1:], None], strict=False):
        headings = tuple(unicodedata.normalize("NFC", " ".join(as_typed(cell).split())) for cell in row)
        names = [heading for heading in set(headings) if heading in wanted or not is_number(heading)]
        has_words = any(_LETTER.search(name) for name in names)
        named = sum(bool(matching(name, names)) for name in wanted) if has_words else 0
        yield Header(line, headings, named, following is None or len(following[1]) == len(row))


def as_typed(cell: str) -> str:
    return cell.replace(STORED_POINT, ".")


@dataclass(frozen=True, eq=False)
class Table:
    """A header, and how to read the rows under it. Workbooks have no delimiter."""

    header: Header
    read: Callable[[], Body]
    delimiter: str = ""
    refusals: Mapping[int, DataError] = field(default_factory=dict)  # why a column cannot be used

    def rows(self, used: Collection[int] | None) -> tuple[Body, list[str]]:
        """The rows of the table itself, and each column's entry in the row of units, if there is one.

        ``used`` holds the columns that make an observation. It is None if the rows may hold any text.
        """
        body, units = self.read(), [""] * len(self.header.headings)
        labels = body.labels()
        if labels.null_count():
            is_filled = labels.is_not_null()
            body, labels = Body(body.frame.filter(is_filled), body.lines[is_filled.to_numpy()]), labels.drop_nulls()
        start = int(len(body) > 1 and _opens_with_rule(body))
        if used is not None and (found := _units(body[start:], self.header.headings)):
            start, units = start + 1, found
        end = start + notes_start(body[start:], used)
        body, labels = body[start:end], labels[start:end]
        self._require_width(body)
        return replace(body, frame=body.frame[:, : len(units)], suspects=suspects_in(body, labels)), units

    def _require_width(self, body: Body) -> None:
        width = len(self.header.headings)
        if len(long := body.labels(width).is_not_null().arg_true()):
            count = max(at for at, cell in enumerate(body.cells(long[0]), 1) if cell)
            cause = "A decimal comma or a thousands separator needs quotes." if self.delimiter == "," else ""
            raise DataError(f"row {body.lines[long[0]]} has {count} cells, but the header has {width}", hint=cause)
        last = body.frame.to_series(width - 1 - (not self.header.headings[-1]))
        if self.delimiter == " " and len(short := last.is_null().arg_true()):
            problem = f"row {body.lines[short[0]]} has fewer cells than the header, and spaces do not show which"
            raise DataError(f"{problem} are missing", hint="Write NA for a missing value.")


def _opens_with_rule(body: Body) -> bool:
    """True of a ruled line, and of the numbers (1), (2) and so on for the columns, unless losses are written so."""
    cells = list(filter(None, body.cells(0)))
    if len(cells) > 1 and cells == [f"({at})" for at in range(1, len(cells) + 1)]:
        below = (cell for at in range(1, min(len(body), SAMPLE)) for cell in body.cells(at))
        return not any(_IN_BRACKETS.fullmatch(cell) and is_number(cell) for cell in below)
    return all(map(_RULED.fullmatch, cells))


def _units(body: Body, headings: Sequence[str]) -> list[str] | None:
    """What the first row says of each column, if it has no number, and has a unit above one."""
    if len(body) < 2 or any(map(is_number, first := body.cells(0))):
        return None
    is_numeric = [any(cell and is_number(cell) for cell in column) for column in body.frame[1:SAMPLE]]
    notes = [_IN_BRACKETS.sub(r"\1", cell) if _IN_BRACKETS.fullmatch(cell) else cell for cell in first]
    units = [
        note if numeric and note not in (*MISSING, "-", heading) else ""
        for note, numeric, heading in zip(notes, is_numeric, headings, strict=False)
    ]
    is_plain = any(unit and (is_familiar(unit) or unit != cell) for unit, cell in zip(units, first, strict=False))
    return units if is_plain and not any(map(is_transformation, units)) else None
