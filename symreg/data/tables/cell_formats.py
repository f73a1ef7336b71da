"""The percent and currency signs that a workbook shows beside its numbers. Calamine reads only the numbers."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from xml.etree import ElementTree

from symreg.data.tables.number_styles import CURRENCIES

ROWS = 1000  # whose formats are read
HUNDREDTHS = "%%"  # the sign of a cell that stores 0.05 and shows 5%
FORMULA = "="  # follows the sign of a cell that holds a formula

Signs = Iterator[tuple[int, int, str]]  # a row, a column, and the sign or ""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def signs_in(data: bytes, sheet: str) -> dict[tuple[int, int], str]:
    """The sign of each cell in the first rows that has one, by row and column from 0."""
    if not data.startswith(b"PK"):
        found = _of_xls(data, sheet)
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        found = _of_ods(archive, sheet) if "content.xml" in archive.namelist() else _of_xlsx(data, sheet)
    return {(row, column): sign for row, column, sign in found if sign}


def _first_sign(shown: str) -> str:
    return next((character for character in shown if character in f"{CURRENCIES}%"), "")


@lru_cache(maxsize=256)
def _of_code(code: str) -> str:
    """The sign in a number format, such as 0.0% or [$€-407]#,##0. A quoted % scales nothing, and _€ is a space."""
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code):
        return HUNDREDTHS
    return _first_sign(re.sub(r"\[\$|[_*].", "", code))


def _of_xlsx(data: bytes, sheet: str) -> Signs:
    import warnings

    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of parts that it would not save
        cells = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)[sheet]
        cells.reset_dimensions()
        rows = list(cells.iter_rows(max_row=ROWS))
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            yield at, column, _of_code(cell.number_format or "") + FORMULA * (cell.data_type == "f")


def _of_xls(data: bytes, sheet: str) -> Signs:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO())
    cells = book.sheet_by_name(sheet)
    for row in range(min(cells.nrows, ROWS)):
        for column in range(cells.ncols):
            number_format = book.format_map[book.xf_list[cells.cell_xf_index(row, column)].format_key]
            yield row, column, _of_code(number_format.format_str or "")


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Signs:
    """OpenDocument stores each cell's kind and the text that it shows, and stores equal neighbours once."""
    row, name = 0, None
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            name = element.get(f"{_TABLE}name")
        if event == "start" or element.tag != f"{_TABLE}table-row":
            continue
        if name == sheet:
            rows, column = range(row, min(ROWS, row + int(element.get(f"{_TABLE}number-rows-repeated", 1)))), 0
            for cell in element:
                columns = range(column, column := column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
                shown = "".join("".join(part.itertext()) for part in cell if part.tag.endswith("}p"))
                if sign := HUNDREDTHS if cell.get(_TYPE) == "percentage" else _first_sign(shown):
                    yield from ((down, across, sign) for down in rows for across in columns)
            if (row := rows.stop) == ROWS:
                return
        element.clear()
