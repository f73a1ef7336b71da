"""Which rows of a sheet or a text file are its table: the header, a row of units, the observations, and notes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import polars as pl

from symreg.data.cells import MISSING
from symreg.data.headings import matching
from symreg.data.notes import is_transformation
from symreg.data.tables.number_styles import STORED_POINT, is_number
from symreg.errors import DataError
from symreg.units import is_familiar

MAX_CELLS = 250_000_000
HEADER_WITHIN = 60  # rows that are not blank
_SAMPLE = 20  # rows, which show what a column holds
_NOTES_WITHIN = 60  # rows from the end
_LETTER = re.compile(r"[^\W\d]")
_SUMMARY = re.compile(
    r"(?:grand |sub)?(?:totals?|sums?|means?|averages?|overall|all)\b(?: ?\(.*\))?\s*:?", re.IGNORECASE
)
_TOTALS = [spell(word) for word in ("total", "subtotal") for spell in (str.lower, str.title, str.upper)]
_CAPTION = re.compile(
    r"\W*(?:data |foot)?(?:sources?|notes?|notas?|quellen?|fuentes?|fonte|bron|hinweis|anmerkung(?:en)?)\s*:",
    re.IGNORECASE,
)
# After a footnote's mark, a ruled line, two words, or three that open with a number. '3 kg' and '#REF!' are none.
_PROSE = re.compile(r"[*©†]|#+ |[-=_`~]{3,}$|\D\S* +\S|\S+ +\S+ +\S")
_RULED = re.compile(r"[-=+:]{3,}")
_LONGEST_NAME = 3  # words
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
class Body:
    """The rows under a header, as text or nulls, each with its line. There may be more columns than headings."""

    frame: pl.DataFrame
    lines: Any  # an array of integers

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
        start = int(len(body) > 1 and _is_rule(list(filter(None, body.cells(0)))))
        if used is not None and (found := _units(body[start:], self.header.headings)):
            start, units = start + 1, found
        end = start + _notes_start(body[start:], used)
        body, labels = body[start:end], labels[start:end]
        self._require_width(body)
        _require_no_summary(body, labels)
        return replace(body, frame=body.frame[:, : len(units)]), units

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


def _is_rule(cells: Sequence[str]) -> bool:
    """True of a ruled line, and of the numbers (1), (2) and so on that some tables give their columns."""
    is_numbering = len(cells) > 1 and cells == [f"({at})" for at in range(1, len(cells) + 1)]
    return is_numbering or all(map(_RULED.fullmatch, cells))


def _units(body: Body, headings: Sequence[str]) -> list[str] | None:
    """What the first row says of each column, if it has no number, and has a unit above one."""
    if len(body) < 2 or any(map(is_number, first := body.cells(0))):
        return None
    is_numeric = [any(cell and is_number(cell) for cell in column) for column in body.frame[1:_SAMPLE]]
    notes = [_IN_BRACKETS.sub(r"\1", cell) if _IN_BRACKETS.fullmatch(cell) else cell for cell in first]
    units = [
        note if numeric and note not in (*MISSING, "-", heading) else ""
        for note, numeric, heading in zip(notes, is_numeric, headings, strict=False)
    ]
    is_plain = any(unit and (is_familiar(unit) or unit != cell) for unit, cell in zip(units, first, strict=False))
    return units if is_plain and not any(map(is_transformation, units)) else None


def _notes_start(body: Body, used: Collection[int] | None) -> int:
    """The position of the first row of the notes under a table, or its length if there are none."""
    start = len(body)
    for at in range(len(body) - 1, max(0, len(body) - _NOTES_WITHIN), -1):
        row = _Row(body, at, used or ())
        if row.is_observation if used else row.is_full and not row.has_caption:
            if used and row.is_set_off and row.has_odd_level:
                problem = f"row {body.lines[at]} follows a blank row, and could be a note or an observation"
                raise DataError(problem, hint="Delete it, or delete the blank row.")
            break
        if row.has_caption or (used and row.opens_notes):
            start = at
        elif any(map(is_number, row.filled)):
            break
    return start


@dataclass(frozen=True, eq=False)
class _Row:
    """A row near the end of a table, which is judged beside the first rows."""

    body: Body
    at: int
    used: Collection[int]

    @cached_property
    def cells(self) -> list[str]:
        return self.body.cells(self.at)

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def _label_column(self) -> int:
        return self.cells.index(self.filled[0])

    def _above(self, column: int) -> list[str]:
        cells = self.body.frame.to_series(column)[: min(self.at, _SAMPLE)].drop_nulls()
        return [own for cell in cells if (own := cell.strip()) not in MISSING]

    def _is_numeric(self, column: int) -> bool:
        return any(map(is_number, self._above(column)))

    @property
    def is_full(self) -> bool:
        return len(self.filled) > 1

    @cached_property
    def has_caption(self) -> bool:
        """True of 'Source: ...', unless its whole column is of that kind."""
        return bool(_CAPTION.match(self.filled[0])) and not any(
            map(_CAPTION.match, self._above(self._label_column)[:1])
        )

    @property
    def is_set_off(self) -> bool:
        """Whether it follows a blank row, as the observations do not."""
        lines = self.body.lines
        return bool(lines[1] == lines[0] + 1 and lines[self.at] > lines[self.at - 1] + 1)

    @property
    def is_observation(self) -> bool:
        """Whether each column in use holds a value of its kind."""
        if self.has_caption and self._label_column in self.used:
            return False
        return all(self.cells[at] and (is_number(self.cells[at]) or not self._is_numeric(at)) for at in self.used)

    @property
    def has_odd_level(self) -> bool:
        """True of 'Last updated, 2024' under levels of one word."""
        longest = max((len(cell.split()) for cell in self._above(self._label_column)), default=0)
        return self._label_column in self.used and len(self.filled[0].split()) > longest

    @property
    def opens_notes(self) -> bool:
        """True of a phrase that is no name of a row, and of other words after a blank row."""
        label = self.filled[0]
        is_sentence = len(label.split()) > _LONGEST_NAME
        if label in MISSING or _SUMMARY.fullmatch(label) or is_number(label):
            return False
        if any(map(is_number, self.filled)):
            return self.is_set_off and is_sentence  # which may hold a year
        may_be_a_name = not (is_sentence or self._is_numeric(self._label_column)) and label[0].isalpha()
        if may_be_a_name:
            return self.is_set_off and label not in self._above(self._label_column) and not self.is_full
        return self.is_set_off or (not self.is_full and bool(_PROSE.match(label)))


def _require_no_summary(body: Body, labels: pl.Series) -> None:
    """Refuse a summary row, such as a mean, at either end of the table, and a total anywhere.

    A label that occurs in several rows is a level of a factor, and is allowed.
    """
    ends = range(len(body))
    worded = (labels >= "A").arg_true()  # digits sort before letters
    totals = worded.filter(body.frame.to_series().gather(worded).is_in(_TOTALS))
    for at in (*ends[:1], *ends[-3:], *totals[:1]):
        word = next((cell for cell in body.cells(at) if cell and not is_number(cell)), "")
        label = word if word in _TOTALS else labels[at]
        if not _SUMMARY.fullmatch(label):
            continue
        count = body.frame.select(pl.any_horizontal(pl.all().str.strip_chars() == label).sum()).item()
        if count == 1 or label.lower().startswith("sub"):
            problem = f"row {body.lines[at]} is labelled {label!r}, so it may be no observation"
            raise DataError(problem, hint="Delete it, or label it otherwise.")
