"""Read a CSV or TSV file as a spreadsheet saves it."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from symreg.data.cells import Cells
from symreg.data.headings import Source, matching
from symreg.data.notes import multiple_in, unit_in
from symreg.data.number_styles import decimal_mark, in_plain_digits
from symreg.errors import DataError
from symreg.files import read_text
from symreg.units import Unit

MAX_BYTES = 1024 * 2**20
_DELIMITERS = ",;\t| "
_HEADER_WITHIN = 60  # rows
_BATCH = 20_000  # rows
_SUMMARY = re.compile(
    r"\s*(?:grand |sub)?(?:totals?|sums?|means?|averages?|overall)\b(?: ?\(.*\))?\s*:?\s*", re.IGNORECASE
)
_TOTALS = {spell(word) for word in ("total", "subtotal") for spell in (str.lower, str.title, str.upper)}

Progress = Callable[[int, int], None]  # characters read, out of how many


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 0
    try:
        for row in reader:
            inner = max(row, key=len).split("\n")[1:] if strict and reader.line_num > line + 1 else ()
            if inner and len(row) > 1 and all(part.count(delimiter) >= len(row) - 1 for part in inner):
                raise csv.Error("a quoted cell holds what look like whole rows")
            line = reader.line_num
            yield line, row
    except csv.Error as error:
        raise DataError(f"row {line + 1} cannot be read: {error}", hint="Look for a stray quote in it.") from None


def _header(text: str, wanted: Sequence[str]) -> tuple[str, int, tuple[str, ...]]:
    """The delimiter, line and cells of the first row that names the most of the wanted columns."""
    start, candidates = text[:100_000], []
    for delimiter in _DELIMITERS:
        rows = list(
            itertools.islice(((n, row) for n, row in _rows(start, delimiter) if "".join(row).strip()), _HEADER_WITHIN)
        )
        for (line, row), following in zip(rows, [*rows[1:], None], strict=False):
            headings = tuple(" ".join(cell.split()) for cell in row)
            has_words = any(re.search(r"[^\W\d]", heading) for heading in headings)
            named = sum(bool(matching(name, headings)) for name in wanted) if has_words else 0
            is_as_wide = following is None or len(following[1]) == len(row)
            rank = named, delimiter != " ", len(row) > 1, is_as_wide, sum(map(bool, headings)) > 1, -line
            candidates.append((rank, (delimiter, line, headings)))
    if not candidates:
        raise DataError("the file is empty")
    return max(candidates, key=lambda candidate: candidate[0])[1]


@dataclass
class _Table:
    headings: tuple[str, ...]
    columns: dict[int, list[str]]
    lines: list[int] = field(default_factory=list)

    def add(self, batch: list[tuple[int, list[str]]], delimiter: str) -> None:
        width = len(self.headings)
        kept = [(line, row) for line, row in batch if any(row) and (row[0].strip() or "".join(row).strip())]
        for line, row in kept:
            if len(row) > width and "".join(row[width:]).strip():
                cause = "A decimal comma or a thousands separator needs quotes." if delimiter == "," else ""
                raise DataError(f"row {line} has {len(row)} cells, but the header has {width}", hint=cause)
            if delimiter == " " and len(row) - (not row[-1]) < width - (not self.headings[-1]):
                raise DataError(
                    f"row {line} has fewer cells than the header, and spaces do not show which are missing",
                    hint="Write NA for a missing value.",
                )
            row += [""] * (width - len(row))
        _require_observations(kept, (kept[:1] if not self.lines else []) + kept[-3:])
        self.lines += [line for line, _ in kept]
        for at, column in self.columns.items():
            column += [row[at] for _, row in kept]


def _require_observations(rows: list[tuple[int, list[str]]], ends: list[tuple[int, list[str]]]) -> None:
    """Refuse a summary row, such as a mean, at either end of the file, and a total anywhere.

    A label that occurs in several rows is a level of a factor, and is allowed.
    """
    totals = [(line, row) for line, row in rows if row[0] in _TOTALS]
    for line, row in ends + totals[:1]:
        label = next((cell for cell in row if cell.strip()), "")
        is_subtotal = label.lower().startswith("sub")
        if _SUMMARY.fullmatch(label) and (is_subtotal or sum(label in other for _, other in rows) == 1):
            raise DataError(
                f"row {line} is labelled {label.strip()!r}, so it may be no observation",
                hint="Delete it, or label it otherwise.",
            )


def _has_row_names(batch: list[tuple[int, list[str]]], width: int, body: str, delimiter: str) -> bool:
    """R's write.table starts each row with a name for which the header has no cell."""
    rows = [row for _, row in batch if row]
    if not rows or any(len(row) != width + 1 for row in rows) or len({row[0] for row in rows}) < len(rows):
        return False
    is_counted = all(row[0] == str(at) for at, row in enumerate(rows, 1))
    ends_with_delimiter = not any(row[-1] for row in rows)
    if body.lstrip().startswith('"'):
        return is_counted or not (ends_with_delimiter or delimiter == ",")
    return is_counted and not ends_with_delimiter and delimiter != ","


def _fill(table: _Table, text: str, delimiter: str, header_line: int, progress: Progress | None = None) -> None:
    *_, body = text.split("\n", header_line)  # a title above the header may hold stray quotes
    rows = _rows("\n" * header_line + body, delimiter, strict=True) if text.count("\n") >= header_line else iter(())
    total, is_named = text.count("\n") + 1, None
    while batch := list(itertools.islice(rows, _BATCH)):
        is_named = _has_row_names(batch, len(table.headings), body, delimiter) if is_named is None else is_named
        batch = [(line, row[1:]) for line, row in batch] if is_named else batch
        table.add(batch, delimiter)
        if progress:
            progress(batch[-1][0], total)


def read_as_typed(path: Path, wanted: Sequence[str]) -> tuple[tuple[str, ...], dict[int, tuple[str, ...]]]:
    """The headings, and the cells of each row by its line, as text. The header is known by the ``wanted`` names."""
    text = read_text(path, MAX_BYTES)
    delimiter, header_line, headings = _header(text, wanted)
    table = _Table(headings, {at: [] for at in range(len(headings))})
    _fill(table, text, delimiter, header_line)
    return headings, dict(zip(table.lines, zip(*table.columns.values(), strict=True), strict=True))


def read_delimited(
    path: Path,
    wanted: Sequence[str],
    *,
    everything: bool = False,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> Source:
    """Only the ``wanted`` columns are kept, unless ``everything``. ``decimal`` is 'point' or 'comma'."""
    text = read_text(path, MAX_BYTES)
    delimiter, header_line, headings = _header(text, wanted)

    def cells(at: int) -> tuple[Cells, Unit | None]:
        digits, currency = in_plain_digits(table.columns[at], mark)
        values = np.fromiter(digits, dtype=object, count=len(digits))
        unit = unit_in(headings[at]) or multiple_in(headings[at]) * Unit(currency) if currency else None
        return Cells(headings[at], values, table.lines), unit

    source = Source(headings, cells)
    positions = range(len(headings)) if everything else [source.find(name) for name in wanted] or [0]
    table = _Table(headings, {at: [] for at in positions})
    _fill(table, text, delimiter, header_line, progress)
    named = {headings[at]: column for at, column in table.columns.items()}
    mark = {"point": ".", "comma": ","}.get(decimal or "") or decimal_mark(named, table.lines, delimiter)
    return source
