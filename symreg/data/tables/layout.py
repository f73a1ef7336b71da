"""Which rows of a sheet or a text file are its table: the header, a row of units, the observations, and notes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
_NOTES_WITHIN = 60  # rows from the end
_LETTER = re.compile(r"[^\W\d]")
_SUMMARY = re.compile(r"(?:grand |sub)?(?:totals?|sums?|means?|averages?|overall)\b(?: ?\(.*\))?\s*:?", re.IGNORECASE)
_TOTALS = [spell(word) for word in ("total", "subtotal") for spell in (str.lower, str.title, str.upper)]
_CAPTION = re.compile(
    r"\W*(?:data |foot)?(?:sources?|notes?|notas?|quellen?|fuentes?|fonte|bron|hinweis|anmerkung(?:en)?)\s*:",
    re.IGNORECASE,
)
# After a footnote's mark, a ruled line, two words, or three that open with a number. '3 kg' and '#REF!' are none.
_PROSE = re.compile(r"[*©†]|#+ |[-=_`~]{3,}$|\D\S* +\S|\S+ +\S+ +\S")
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

    def rows(self, *, are_observations: bool) -> tuple[Body, list[str]]:
        """The rows of the table itself, and each column's entry in the row of units, if there is one."""
        body, units = self.read(), [""] * len(self.header.headings)
        labels = body.labels()
        if labels.null_count():
            is_filled = labels.is_not_null()
            body, labels = Body(body.frame.filter(is_filled), body.lines[is_filled.to_numpy()]), labels.drop_nulls()
        start = 0
        if are_observations and (found := _units(body, self.header.headings)):
            start, units = 1, found
        end = start + _notes_start(body[start:], are_observations=are_observations)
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


def _units(body: Body, headings: Sequence[str]) -> list[str] | None:
    """What the first row says of each column, if it has no number, and has a unit above one."""
    if len(body) < 2 or any(map(is_number, first := body.cells(0))):
        return None
    is_numeric = [any(cell and is_number(cell) for cell in column) for column in body.frame[1:20]]
    notes = [_IN_BRACKETS.sub(r"\1", cell) if _IN_BRACKETS.fullmatch(cell) else cell for cell in first]
    units = [
        note if numeric and note not in (*MISSING, "-", heading) else ""
        for note, numeric, heading in zip(notes, is_numeric, headings, strict=False)
    ]
    is_plain = any(unit and (is_familiar(unit) or unit != cell) for unit, cell in zip(units, first, strict=False))
    return units if is_plain and not any(map(is_transformation, units)) else None


def _notes_start(body: Body, *, are_observations: bool) -> int:
    """The position of the first row of the notes under a table, or its length if there are none.

    Notes open with a caption such as 'Source:'. Where observations hold numbers, they may also open with a row that
    has none, if it is a phrase on its own or follows a blank row. After one, a sentence may hold a year.
    """
    start = len(body)
    if not start:
        return 0
    first = list(filter(None, body.cells(0)))
    has_numbers = are_observations and any(map(is_number, first))
    is_close = len(body) > 1 and body.lines[1] == body.lines[0] + 1  # no blank row between observations
    for at in range(len(body) - 1, max(0, len(body) - _NOTES_WITHIN), -1):
        label, *others = cells = list(filter(None, body.cells(at)))
        numbers = sum(map(is_number, cells))
        is_set_off = has_numbers and is_close and body.lines[at] > body.lines[at - 1] + 1
        is_caption = _CAPTION.match(label) and not _CAPTION.match(first[0]) and (numbers < 2 or len(cells) < len(first))
        is_words = has_numbers and not numbers and label not in MISSING and not _SUMMARY.fullmatch(label)
        is_phrase = not others and _PROSE.match(label)
        if is_caption or (is_words and (is_set_off or is_phrase)):
            start = at
        elif is_set_off and numbers == 1 and len(label.split()) > 2 and len(first[0].split()) < 3:
            if len(cells) == len(first) and not is_number(first[0]):
                problem = f"row {body.lines[at]} follows a blank row, and could be a note or an observation"
                raise DataError(problem, hint="Delete it, or delete the blank row.")
            start = at
        elif numbers or (others and not has_numbers):
            break
    return start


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
