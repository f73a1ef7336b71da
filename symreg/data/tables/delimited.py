"""Split delimited text into cells. Polars reads the rows, once the header has shown the delimiter."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import polars as pl

from symreg.data.tables.layout import MAX_CELLS, Body, Header, Table, headers
from symreg.errors import DataError, LimitError

_DELIMITERS = ",;\t| "
_DECLARED = re.compile(r'"?sep=([,;\t| :~^])"?[,;\t]*\n', re.IGNORECASE)  # Excel's first line
_SAMPLE = 100_000  # characters
_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


def _sample(text: str, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The first whole rows from a position on, each with its line."""
    end = text.rfind("\n", start, start + _SAMPLE) if len(text) > start + _SAMPLE else -1
    lines = io.StringIO(text[start : end if end > 0 else start + _SAMPLE])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def table_in(text: str, wanted: Sequence[str]) -> Table:
    """The table under the first row that names the most of the wanted columns."""
    declared = _DECLARED.match(text)
    found = [
        (header, delimiter)
        for delimiter in (declared[1] if declared else _DELIMITERS)
        for header in headers(itertools.islice(_sample(text, 0, delimiter), bool(declared), None), wanted)
    ]
    if not found:
        raise DataError("the file is empty")
    header, delimiter = max(found, key=lambda each: (each[0].named, each[1] != " ", each[0].plausibility))
    return Table(header, lambda: _body(text, header, delimiter), delimiter)


def _body(text: str, header: Header, delimiter: str) -> Body:
    start, width = 0, len(header.headings)
    for _ in range(header.line):
        start = text.find("\n", start) + 1 or len(text)
    is_named = _has_row_names(text, start, width, delimiter)
    rows, has_breaks = _with_regular_quotes(text[start:], delimiter, header)
    if delimiter == " ":
        rows = pl.Series([rows]).str.replace_all(r'(?m)("[^"]*")|^ +|( ) +', "$1$2").item()
    frame = _split(rows, delimiter, width + is_named)
    lines = np.arange(header.line + 1, header.line + 1 + len(frame))
    if has_breaks:
        breaks = frame.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)))
        lines += breaks.to_numpy().cumsum(dtype=np.int64)
    return Body(frame[:, int(is_named) :], lines)


def _split(rows: str, delimiter: str, width: int) -> pl.DataFrame:
    """At least ``width`` columns of text, with a row for each line, even a blank one.

    Polars is given bytes that open with a header of ours, so it meets no path, URL or sign of compression.
    """
    while True:
        data = (delimiter.join(f"c{at}" for at in range(width)) + "\n" + rows).encode(errors="backslashreplace")
        if len(data) * width > MAX_CELLS and data.count(b"\n") * width > MAX_CELLS:
            raise LimitError(f"a table is limited to {MAX_CELLS:,} cells", hint="Split the file.")
        with suppress(pl.exceptions.SchemaError, pl.exceptions.ComputeError):  # a row has more cells
            return pl.read_csv(data, separator=delimiter, infer_schema=False)
        lines = pl.Series([rows]).str.replace_all('"[^"]*"', "").str.split("\n").explode()
        longest = lines.str.count_matches(delimiter, literal=True).to_numpy().max() + 1
        if longest <= width:
            raise DataError("the rows of the file cannot be read", hint="Save it again as CSV.")
        width = int(longest)


def _with_regular_quotes(rows: str, delimiter: str, header: Header) -> tuple[str, bool]:
    """The rows with quotes only around whole cells, as Polars needs them, and whether a cell holds a line break.

    A quote inside a cell, as in 5" pipe, is a character, and spaces around a quoted cell are ignored.
    """
    if '"' not in rows:
        return rows, False
    inside = f"[^{re.escape(delimiter)}\n]"
    regular = re.compile(rf'(?:[^"]*+(?<!{inside})(?:"[^"\n]*+")++(?!{inside}))*+')
    quoted = re.compile(rf"({_QUOTED}){' *' * (delimiter != ' ')}(?!{inside})")
    bare = re.compile(f"{inside}*")
    pieces, at, has_breaks, width = [], 0, False, len(header.headings)
    while (quote := rows.find('"', regular.match(rows, at).end())) >= 0:  # type: ignore[union-attr]
        start = max(rows.rfind(delimiter, at, quote), rows.rfind("\n", at, quote), at - 1) + 1
        if rows[start:quote].strip(" ") and (found := bare.match(rows, start)):
            cell = '"' + found[0].replace('"', '""') + '"'
        elif found := quoted.match(rows, quote):
            cell = found[1]
        inner = cell.split("\n")[1:] if found else []
        if not found or (inner and width > 1 and all(line.count(delimiter) >= width - 1 for line in inner)):
            problem = "a quoted cell holds what look like whole rows" if found else "a quote does not close its cell"
            line = header.line + rows.count("\n", 0, quote) + 1
            raise DataError(f"row {line} cannot be read: {problem}", hint="Look for a stray quote in it.")
        pieces += [rows[at:start], cell]
        at, has_breaks = found.end(), has_breaks or bool(inner)
    return "".join([*pieces, rows[at:]]) if pieces else rows, has_breaks


def _has_row_names(text: str, start: int, width: int, delimiter: str) -> bool:
    """R's write.table starts each row with a name for which the header has no cell."""
    if any(len(row) != width + 1 for _, row in _sample(text, start, delimiter) if row):
        return False
    rows = [row for _, row in _sample(text, start, delimiter) if row]
    if not rows or len({row[0] for row in rows}) < len(rows):
        return False
    is_counted = all(row[0] == str(at) for at, row in enumerate(rows, 1))
    ends_with_delimiter = not any(row[-1] for row in rows)
    if text[start : start + _SAMPLE].lstrip().startswith('"'):
        return is_counted or not (ends_with_delimiter or delimiter == ",")
    return is_counted and not ends_with_delimiter and delimiter != ","
