"""The words that go with a table."""

from __future__ import annotations

from symreg.fitting.importers.tables import Table
from symreg.manuscripts.formats.regions import BLANK_LINE

_REACH = 400  # characters


def lead(table: Table) -> str:
    """The paragraph just before it."""
    span = table.span
    return BLANK_LINE.split(span.source[max(0, span.start - _REACH) : span.start].rstrip())[-1]


def words_around(table: Table) -> str:
    """Its caption, and the paragraphs on either side. A program's output has only what was printed with it."""
    span, notes = table.span, table.notes.text if table.notes else ""
    if table.is_output:
        return notes
    after = BLANK_LINE.split(span.source[span.end : span.end + _REACH].lstrip())[0]
    return "\n".join((lead(table), notes, after))
