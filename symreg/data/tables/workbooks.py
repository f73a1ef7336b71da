"""Find the table in a workbook, and give its cells as text: each number in full, with the sign that it shows."""

from __future__ import annotations

import datetime
import io
import math
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineWorkbook, CellError, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from symreg.data.notes import multiple_in, unit_in
from symreg.data.tables.body import Body
from symreg.data.tables.cell_formats import PLAIN, Format, asks_to_be_calculated, formats_in
from symreg.data.tables.layout import Header, Table, headers
from symreg.data.tables.number_styles import STORED_POINT
from symreg.errors import DataError, LimitError, excerpt

MAX_UNPACKED = 2**30  # bytes
MAX_CELLS = 25_000_000
_FIRST_ROWS = 1000  # whose formats show whether those of the others matter

_Rows = list[list[Any]]
_Formats = dict[tuple[int, int], Format]


def table_in(data: bytes, sheet: str | None, wanted: Sequence[str], *, are_all_needed: bool) -> Table:
    """The table of the named sheet, or else of the one visible sheet that could be meant."""
    is_packed = data.startswith(b"PK")
    if is_packed and sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
        raise LimitError(f"a workbook is limited to {MAX_UNPACKED // 2**20} MB unpacked", hint="Save the sheet as CSV.")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if sheet is not None and sheet not in (names := [each.name for each in sheets]):
        raise DataError(f"the workbook has no sheet named {sheet!r}", hint=f"Its sheets are: {_listed(names)}.")
    names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible] if sheet is None else [sheet]
    found = {name: each for name in names if (each := _read(book, name, wanted))}
    if not found:
        raise DataError("the workbook is empty" if sheet is None else f"the sheet {sheet!r} is empty")
    most = max(header.named for header, _ in found.values())
    name, *rivals = (name for name, (own, _) in found.items() if own.named >= (most if are_all_needed else bool(most)))
    if rivals:
        hint = f'Name it: --sheet in a shell, or sheet="{name}" in fit() or DataFile().'
        raise DataError(f"the data could be in any of the sheets {_listed([name, *rivals])}", hint=hint)
    header, rows = found[name]
    formats = _formats(data, name, rows)
    body = _body(rows, header, formats)
    return Table(header, lambda: body, refusals=dict(_refusals(data, rows, header, formats)))


def _listed(names: Sequence[str]) -> str:
    return excerpt(", ".join(map(repr, names)), 300)


def _read(book: CalamineWorkbook, name: str, wanted: Sequence[str]) -> tuple[Header, _Rows] | None:
    """A sheet's header and all its rows from A1, unless it is empty. Words merged down a column are in every row."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # in OpenDocument
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    if math.prod(last + 1 for last in sheet.end or ()) > MAX_CELLS:
        problem = f"a sheet is limited to {MAX_CELLS:,} cells, from A1 to the last that is filled"
        raise LimitError(problem, hint=f"Clear any stray cell far out in {name!r}, or save it as CSV.")
    rows: _Rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for (top, left), (bottom, _) in merges:
        merged = [row for row in rows[top : bottom + 1] if left < len(row)]
        for row in merged[1:] if merged and isinstance(merged[0][left], str) else ():
            row[left] = merged[0][left]
    found = headers(((line, list(map(_text, row))) for line, row in enumerate(rows, 1)), wanted)
    header = max(found, key=lambda each: (each.named, each.plausibility), default=None)
    return None if header is None else (header, rows)


def _formats(data: bytes, sheet: str, rows: _Rows) -> _Formats:
    """They take ten times as long to read as the values, so a sheet that starts plainly is taken to go on so."""
    first = formats_in(data, sheet, _FIRST_ROWS)
    has_signs = any(own.sign or own.is_scaled for own in first.values())
    ends_in_zeros = not any(value for value in rows[-1] if not isinstance(value, str))
    if len(rows) >= _FIRST_ROWS and (has_signs or ends_in_zeros or _uncalculated(data, rows, first)):
        return formats_in(data, sheet, len(rows) + _FIRST_ROWS)
    return first


def _uncalculated(data: bytes, rows: _Rows, formats: _Formats) -> list[tuple[int, int]]:
    """The formulas, if no spreadsheet has worked them out. A program that writes them saves no result, or 0 for all."""
    formulas = [place for place, own in formats.items() if own.is_formula]
    cells = (rows[row][column] for row, column in formulas if row < len(rows) and column < len(rows[row]))
    results = [cell for cell in cells if cell is not None]
    return formulas if not results or (all(own == 0 for own in results) and asks_to_be_calculated(data)) else []


def _refusals(data: bytes, rows: _Rows, header: Header, formats: _Formats) -> Iterator[tuple[int, DataError]]:
    """The columns whose stored numbers may not be those that their author means."""
    for row, column in reversed(_uncalculated(data, rows, formats)):
        if row >= header.line and column < len(header.headings):
            problem = f"row {row + 1} of column {header.headings[column]} holds a formula with no saved result"
            yield column, DataError(problem, hint="Open the workbook in a spreadsheet, and save it.")
    for column in {column for (row, column), own in formats.items() if own.is_scaled and row >= header.line}:
        heading = header.headings[column] if column < len(header.headings) else ""
        if (unit_in(heading) or multiple_in(heading)).scale > 1:
            problem = f"the unit of {heading} could be that of the numbers that it shows, or of those that it stores"
            yield column, DataError(problem, hint="Give the column a format that shows its numbers in full.")


def _body(rows: _Rows, header: Header, formats: _Formats) -> Body:
    lines = range(header.line, len(rows))
    columns = {
        str(column): pl.Series(
            [_text(rows[at][column], formats.get((at, column), PLAIN)) for at in lines], dtype=pl.String
        )
        for column in range(len(header.headings))
    }
    return Body(pl.DataFrame(columns), np.arange(header.line, len(rows)) + 1)


def _text(value: object, format: Format = PLAIN) -> str:
    if type(value) in (int, float):
        digits = repr(value).removesuffix(".0")
        if format.is_hundredths:
            digits = f"{Decimal(digits).scaleb(2):f}"
        return digits.replace(".", STORED_POINT) + format.sign
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        return f"{value.days * 24 + value.seconds // 3600}:{value.seconds // 60 % 60:02}:{value.seconds % 60:02}"
    return value.value if isinstance(value, CellError) else str(value)
