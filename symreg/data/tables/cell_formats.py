"""The percent and currency signs that a workbook shows beside its numbers. Calamine reads only the numbers."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from symreg.data.tables.number_styles import CURRENCIES, OTHER_CURRENCY

_NOT_SHOWN = re.compile(r"\[(?!\$)[^]]*]|\[\$|-\w+]|[_*].")  # colours, locales and padding


@dataclass(frozen=True)
class Format:
    """How a cell shows its number. ``sign`` is that of a currency, or a percent sign."""

    sign: str = ""
    is_hundredths: bool = False  # it stores 0.05 and shows 5%
    is_scaled: bool = False  # it stores 2000 and shows 2
    is_formula: bool = False


PLAIN = Format()
_Formats = Iterator[tuple[int, int, Format]]  # with a row and a column

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def formats_in(data: bytes, sheet: str, rows: int) -> dict[tuple[int, int], Format]:
    """Those that are not plain in the first so many rows, by row and column from 0."""
    if not data.startswith(b"PK"):
        found = _of_xls(data, sheet, rows)
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        found = _of_ods(archive, sheet, rows) if "content.xml" in archive.namelist() else _of_xlsx(data, sheet, rows)
    return {(row, column): own for row, column, own in found if own != PLAIN}


def asks_to_be_calculated(data: bytes) -> bool:
    """Whether an .xlsx file is marked for a spreadsheet to work it out, as programs that cannot do so mark theirs."""
    return b"fullCalcOnLoad" in zipfile.ZipFile(io.BytesIO(data)).read("xl/workbook.xml")


def _sign_in(shown: str) -> str:
    """There is none in $2.5M, whose number is in a multiple of that unit."""
    if other := OTHER_CURRENCY.search(shown):
        return other[0]
    if re.search(r"[\d#] ?(?:[KkMmB]|[bm]n)\b", shown):
        return ""
    return next((character for character in shown if character in f"{CURRENCIES}%"), "")


@lru_cache(maxsize=256)
def _of_code(code: str, *, is_formula: bool = False) -> Format:
    """A number format, such as 0.0% or [$€-407]#,##0. A quoted % scales nothing, and _€ is a space."""
    unquoted = re.sub(r'"[^"]*"|[\\_*].', "", code)
    is_scaled = re.search(r"[0#],(?![0#?])", unquoted) is not None
    shown = re.sub(r'["\\]', "", _NOT_SHOWN.sub("", code))
    return Format(_sign_in(shown), "%" in unquoted, is_scaled, is_formula)


def _of_xlsx(data: bytes, sheet: str, rows: int) -> _Formats:
    import warnings

    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of parts that it would not save
        cells = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)[sheet]
        cells.reset_dimensions()
        found = [
            (at, column, _of_code(cell.number_format or "", is_formula=cell.data_type == "f"))
            for at, row in zip(range(rows), cells.iter_rows(), strict=False)
            for column, cell in enumerate(row)
        ]
    return iter(found)


def _of_xls(data: bytes, sheet: str, rows: int) -> _Formats:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO())
    cells = book.sheet_by_name(sheet)
    for row in range(min(cells.nrows, rows)):
        for column in range(cells.ncols):
            number_format = book.format_map[book.xf_list[cells.cell_xf_index(row, column)].format_key]
            yield row, column, _of_code(number_format.format_str or "")


def _of_ods(archive: zipfile.ZipFile, sheet: str, count: int) -> _Formats:
    """OpenDocument stores each cell's kind and the text that it shows, and stores equal neighbours once."""
    row, name = 0, None
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            name = element.get(f"{_TABLE}name")
        if event == "start" or element.tag != f"{_TABLE}table-row":
            continue
        if name == sheet:
            rows, column = range(row, min(count, row + int(element.get(f"{_TABLE}number-rows-repeated", 1)))), 0
            for cell in element:
                columns = range(column, column := column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
                shown = "".join("".join(part.itertext()) for part in cell if part.tag.endswith("}p"))
                if cell.get(_TYPE) != "string" and (sign := _sign_in(shown)):
                    own = Format(sign, is_hundredths=cell.get(_TYPE) == "percentage")
                    yield from ((down, across, own) for down in rows for across in columns)
            if (row := rows.stop) == count:
                return
        element.clear()
