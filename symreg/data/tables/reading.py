"""Read a data file, whose first bytes tell what kind it is."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from symreg.data import frames
from symreg.data.cells import Cells
from symreg.data.data_file import DataFile
from symreg.data.headings import Source, matching
from symreg.data.tables import delimited
from symreg.data.tables.body import Body
from symreg.data.tables.layout import Table, as_typed
from symreg.data.tables.number_styles import Mark, Printed, StyledCells, decimal_mark
from symreg.errors import DataError, SymregError, excerpt
from symreg.files import in_utf8, read_bytes
from symreg.units import Unit

MAX_BYTES = 1024 * 2**20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"


@contextmanager
def _as_binary(file: DataFile, kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with errors of every class, and those written in Rust may panic."""
    try:
        yield
    except (SymregError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        problem = f"cannot read {file.path} as {kind}: {excerpt(str(error), 100)}"
        raise DataError(problem, hint="Save it again without a password, or as CSV.") from error


def _opened(file: DataFile, wanted: Sequence[str], *, are_all_needed: bool) -> Table | pl.DataFrame:
    data = read_bytes(Path(file.path), MAX_BYTES)
    if data.startswith(_WORKBOOKS):
        from symreg.data.tables import workbooks

        with _as_binary(file, "a workbook"):
            sheet = None if file.sheet is None else str(file.sheet)
            return workbooks.table_in(data, sheet, wanted, are_all_needed=are_all_needed)
    if file.sheet is not None:
        raise DataError(f"{file.path} is not a workbook, so it has no sheets", hint="Name no sheet.")
    if data.startswith(_PARQUET) and b"\0" in data:
        with _as_binary(file, "Parquet"):
            return pl.read_parquet(io.BytesIO(data)).select(pl.exclude(r"^__index_level_\d+__$"))
    return delimited.table_in(in_utf8(data, Path(file.path), file.encoding), wanted)


def read_columns(file: DataFile, wanted: Sequence[str], *, everything: bool = False) -> Source:
    """The header is known by the ``wanted`` names. Their columns settle the decimal mark, or all, if ``everything``."""
    table = _opened(file, wanted, are_all_needed=True)
    headings = table.header.headings if isinstance(table, Table) else tuple(table.columns)
    used = {at for name in wanted for at in matching(name, headings)}.union(range(len(headings)) if everything else ())
    usual = "," if isinstance(table, Table) and table.delimiter == ";" else "."

    rows = cache(partial(table.rows, used)) if isinstance(table, Table) else None

    @cache
    def printed() -> tuple[dict[int, Printed], Mark]:
        columns = _of_frame(table) if rows is None else _printed(headings, *rows())
        if file.decimal:
            return columns, Mark({"point": ".", "comma": ","}[file.decimal])
        unused = [column for at, column in columns.items() if at not in used]
        return columns, decimal_mark([column for at, column in columns.items() if at in used], unused, usual)

    def cells(at: int) -> tuple[Cells, Unit | None]:
        if isinstance(table, Table) and at in table.refusals:
            raise table.refusals[at]
        columns, mark = printed()
        if at not in columns and isinstance(table, pl.DataFrame):
            return frames.cells_of(headings[at], table.to_series(at))
        styled = StyledCells.of(columns[at], mark)
        return styled, styled.unit

    return Source(headings, cells, labels=None if rows is None else lambda: rows()[0].suspects)


def _of_frame(frame: Any) -> dict[int, Printed]:
    """The columns of text, by position."""
    lines = range(1, len(frame) + 1)
    return {at: Printed.of(each.name, each, lines) for at, each in enumerate(frame) if each.dtype == pl.String}


def _printed(headings: Sequence[str], body: Body, units: Sequence[str]) -> dict[int, Printed]:
    """The columns by position. An entry in a row of units joins its heading, in brackets."""
    is_unbroken = len(body) and body.lines[-1] - body.lines[0] == len(body) - 1
    lines = range(body.lines[0], body.lines[-1] + 1) if is_unbroken else body.lines.tolist()
    return {
        at: Printed.of(f"{heading} ({unit})" if unit else heading, body.frame.to_series(at), lines)
        for at, (heading, unit) in enumerate(zip(headings, units, strict=True))
    }


def read_as_typed(file: DataFile, wanted: Sequence[str]) -> tuple[tuple[str, ...], dict[int, tuple[str, ...]]]:
    """The headings, and the cells of each row by its line, as text. The header has some of the ``wanted`` names."""
    table = _opened(file, wanted, are_all_needed=False)
    if isinstance(table, Table):
        body, _ = table.rows(None)
        headings, frame, lines = table.header.headings, body.frame, body.lines.tolist()
    else:
        with _as_binary(file, "a table of text"):
            headings, frame, lines = tuple(table.columns), table.cast(pl.String), range(1, len(table) + 1)
    rows = (tuple(as_typed(cell or "").lstrip(" ") for cell in row) for row in frame.iter_rows())
    return headings, dict(zip(lines, rows, strict=True))
