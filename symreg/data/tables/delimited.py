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

from symreg.data.tables.body import Body
from symreg.data.tables.layout import MAX_CELLS, Header, Table, headers
from symreg.errors import DataError, LimitError

_DELIMITERS = ",;\t| "
_DECLARED = re.compile(rb'"?sep=([,;\t| :~^])"?[,;\t]*\n', re.IGNORECASE)  # Excel's first line
_SAMPLE = 100_000  # bytes


def _sample(text: bytes, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The first whole rows from a position on, each with its line."""
    end = text.rfind(b"\n", start, start + _SAMPLE) if len(text) > start + _SAMPLE else -1
    lines = io.StringIO(text[start : end if end > 0 else start + _SAMPLE].decode(errors="replace"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def table_in(text: bytes, wanted: Sequence[str]) -> Table:
    """The table under the first row that names the most of the wanted columns. The text is in UTF-8."""
    declared = _DECLARED.match(text)
    found = [
        (header, delimiter)
        for delimiter in (declared[1].decode() if declared else _DELIMITERS)
        for header in headers(itertools.islice(_sample(text, 0, delimiter), bool(declared), None), wanted)
    ]
    if not found:
        raise DataError("the file is empty")
    header, delimiter = max(found, key=lambda each: (each[0].named, each[1] != " ", each[0].plausibility))
    return Table(header, lambda: _body(text, header, delimiter), delimiter)


def _body(text: bytes, header: Header, delimiter: str) -> Body:
    start, skipped = 0, header.line
    for _ in range(header.line):
        start = text.find(b"\n", start) + 1 or len(text)
    is_named = _has_row_names(text, start, len(header.headings), delimiter)
    text, has_breaks = _with_regular_quotes(text, start, delimiter.encode(), len(header.headings))
    if delimiter == " ":
        single = pl.Series([text[start:].decode()]).str.replace_all(r'(?m)("[^"]*")|^ +|( ) +', "$1$2")
        text, skipped = b"\n" + single.item().encode(), 1
    elif text.startswith((b"x^", b"x\x01")):  # which Polars would take for a compressed file
        text = b" " + text
    frame = _split(text, skipped, delimiter, len(header.headings) + is_named)
    lines = np.arange(header.line + 1, header.line + 1 + len(frame))
    if has_breaks:
        breaks = frame.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)))
        lines += breaks.to_numpy().cumsum(dtype=np.int64)
    return Body(frame[:, int(is_named) :], lines)


def _split(text: bytes, skipped: int, delimiter: str, width: int) -> pl.DataFrame:
    """At least ``width`` columns of text, with a row for each line after those skipped, even for a blank one."""
    while True:
        if len(text) * width > 4 * MAX_CELLS and text.count(b"\n") * width > MAX_CELLS:
            raise LimitError(f"a table is limited to {MAX_CELLS:,} cells", hint="Split the file.")
        with suppress(pl.exceptions.SchemaError, pl.exceptions.ComputeError):  # a row has more cells
            return pl.read_csv(
                text,
                separator=delimiter,
                skip_lines=skipped,
                has_header=False,
                schema={str(at): pl.String for at in range(width)},
                missing_columns="insert",
                raise_if_empty=False,
            )
        lines = pl.Series([text.split(b"\n", skipped)[-1].decode()]).str.replace_all('"[^"]*"', "").str.split("\n")
        longest = int(lines[0].str.count_matches(delimiter, literal=True).to_numpy().max()) + 1
        if longest <= width:
            raise DataError("the rows of the file cannot be read", hint="Save it again as CSV.")
        width = longest


def _with_regular_quotes(text: bytes, at: int, delimiter: bytes, width: int) -> tuple[bytes, bool]:
    """The text with quotes only around whole cells from a position on, and whether a cell holds a line break.

    Polars needs them so. A quote inside a cell, as in 5" pipe, is a character, and spaces around quotes are ignored.
    """
    if text.find(b'"', at) < 0:
        return text, False
    inside = b"[^%s\n]" % re.escape(delimiter)
    regular = re.compile(rb'(?:[^"]*+(?<!%s)(?:"[^"\n]*+")++(?!%s))*+' % (inside, inside))
    quoted = re.compile(rb'((?:"[^"]*+")++)%s(?!%s)' % (b"" if delimiter == b" " else b" *", inside))
    bare = re.compile(inside + b"*")
    pieces, has_breaks = [text[:at]], False
    while (quote := text.find(b'"', regular.match(text, at).end())) >= 0:  # type: ignore[union-attr]
        start = max(text.rfind(delimiter, at, quote), text.rfind(b"\n", at, quote), at - 1) + 1
        if text[start:quote].strip(b" ") and (found := bare.match(text, start)):
            cell = b'"%s"' % found[0].replace(b'"', b'""')
        elif found := quoted.match(text, quote):
            cell = found[1]
        if not found or _holds_rows(cell, delimiter, width):
            problem = "a quoted cell holds what look like whole rows" if found else "a quote does not close its cell"
            line = text.count(b"\n", 0, quote) + 1
            raise DataError(f"row {line} cannot be read: {problem}", hint="Look for a stray quote in it.")
        pieces += [text[at:start], cell]
        at, has_breaks = found.end(), has_breaks or b"\n" in cell
    return b"".join([*pieces, text[at:]]) if len(pieces) > 1 else text, has_breaks


def _holds_rows(cell: bytes, delimiter: bytes, width: int) -> bool:
    """Whether a quoted cell has a row's delimiters on each later line, or runs down one column past some numbers."""
    later = cell.split(b"\n")[1:]
    if not later or width == 1:
        return False
    has_number = re.search(rb"%s *[-.\d]+ *[%s\n]" % (re.escape(delimiter), re.escape(delimiter)), cell) is not None
    is_between_quotes_of_one_column = has_number and cell.count(delimiter) == len(later) * (width - 1)
    return is_between_quotes_of_one_column or all(line.count(delimiter) >= width - 1 for line in later)


def _has_row_names(text: bytes, start: int, width: int, delimiter: str) -> bool:
    """R and pandas start each row with a name for which the header has no cell."""
    rows = []
    for row in filter(None, (row for _, row in _sample(text, start, delimiter))):
        if len(row) != width + 1:
            return False
        rows.append(row)
    names = [row[0] for row in rows]
    if not rows or len(set(names)) < len(names):
        return False
    is_counted = names in ([str(first + at) for at in range(len(names))] for first in (0, 1))
    # A delimiter that ends each row gives it another cell too, and so does a comma within a number.
    has_other_cause = delimiter == "," or not any(row[-1] for row in rows)
    is_quoted = text[start : start + _SAMPLE].lstrip().startswith(b'"')
    return (is_quoted and is_counted) or ((is_quoted or is_counted) and not has_other_cause)
