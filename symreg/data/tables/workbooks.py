"""Find the table in a workbook, and give its cells as text: each number in full, with the sign that it shows."""

from __future__ import annotations

import datetime
import io
import zipfile
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineWorkbook, CellError, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from symreg.data.tables import cell_formats
from symreg.data.tables.layout import Body, Header, Table, headers
from symreg.data.tables.number_styles import STORED_POINT
from symreg.errors import DataError, LimitError, excerpt

MAX_UNPACKED = 2**30  # bytes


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
    body = _body(rows, header, cell_formats.signs_in(data, name))
    return Table(header, lambda: body)


def _listed(names: Sequence[str]) -> str:
    return excerpt(", ".join(map(repr, names)), 300)


def _read(book: CalamineWorkbook, name: str, wanted: Sequence[str]) -> tuple[Header, list[list[Any]]] | None:
    """A sheet's header and all its rows from A1, unless it is empty. Words merged down a column are in every row."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # in OpenDocument
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for (top, left), (bottom, _) in merges:
        merged = [row for row in rows[top : bottom + 1] if left < len(row)]
        for row in merged[1:] if merged and isinstance(merged[0][left], str) else ():
            row[left] = merged[0][left]
    found = headers(((line, list(map(_text, row))) for line, row in enumerate(rows, 1)), wanted)
    header = max(found, key=lambda each: (each.named, each.plausibility), default=None)
    return None if header is None else (header, rows)


def _body(rows: list[list[Any]], header: Header, signs: dict[tuple[int, int], str]) -> Body:
    """A number below the rows whose formats are known has the sign of the last number among them."""
    columns = {}
    for column in range(len(header.headings)):
        cells, sign = [], ""
        for at in range(header.line, len(rows)):
            value = rows[at][column]
            if at < cell_formats.ROWS and type(value) in (int, float):
                sign = signs.get((at, column), "").removesuffix(cell_formats.FORMULA)
            elif value is None and signs.get((at, column), "").endswith(cell_formats.FORMULA):
                value = "#UNCALCULATED!"  # a program wrote the formula, and no spreadsheet has saved its value
            cells.append(_text(value, sign))
        columns[str(column)] = pl.Series(cells, dtype=pl.String)
    return Body(pl.DataFrame(columns), np.arange(header.line, len(rows)) + 1)


def _text(value: object, sign: str = "") -> str:
    if type(value) in (int, float):
        digits = repr(value).removesuffix(".0")
        if sign == cell_formats.HUNDREDTHS:
            digits = f"{Decimal(digits).scaleb(2):f}"
        return digits.replace(".", STORED_POINT) + sign[:1]
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        return f"{value.days * 24 + value.seconds // 3600}:{value.seconds // 60 % 60:02}:{value.seconds % 60:02}"
    return value.value if isinstance(value, CellError) else str(value)
