"""All the tables of a passage, written or printed by a program."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from symreg.fitting.importers import program_output
from symreg.fitting.importers.tables import Table
from symreg.manuscripts.formats.documents import Passage
from symreg.manuscripts.formats.macros import Macros
from symreg.manuscripts.formats.regions import Part
from symreg.manuscripts.tables import in_markup, in_text

_LONGEST_LEAD = 3000  # characters between a comment and its table, which may be those of code
_LEAD = re.compile(  # what may stand there: a caption, and lines that only open a float, a block or a display
    r"(?:\s|(?:Table)?: .*|\\caption.*(?:\n.+){0,5}?\}$|\\(?!end|\w*section|chapter|item)(?!.*\$).*"
    r"|\$\$|<.*>|\.\. \S+::.*|```.*)*+",
    re.MULTILINE,
)


def _latex_tables(passage: Passage, macros: Macros) -> Iterator[Table]:
    text, known, at = passage.scan.visible, dict(macros), 0
    pending = sorted(passage.scan.macros, key=lambda macro: -macro.start)
    while (start := in_markup.latex_opening(text, at)) is not None:
        while pending and pending[-1].start < start:
            macro = pending.pop()
            known[macro.name] = macro
        table = in_markup.latex_table(text, start, known)
        at = table.span.end
        yield table


def tables_in(passage: Passage, macros: Macros) -> list[Table]:
    """In order, and but for those in comments. ``macros`` are those that hold where the passage starts."""
    text = passage.text
    found = [
        *_latex_tables(passage, macros),
        *in_markup.html_tables(passage.scan.visible),
        *in_text.listed_tables(text),
        *in_text.drawn_tables(text),
        *program_output.tables_in(text),
    ]
    comments = sorted((own.start, own.end) for own in passage.scan.regions if own.part is Part.COMMENT)
    kept: list[Table] = []
    for table in sorted(found, key=lambda table: table.span.start):
        start = table.span.start
        before = bisect_right(comments, (start + 1, len(text)))
        is_hidden = before > 0 and start < comments[before - 1][1]
        if len(table.rows) < 2 or is_hidden:
            continue
        if not kept or start >= kept[-1].span.end:
            kept.append(table)
        elif table.columns and not kept[-1].columns:  # Stata draws one bar, which parts few of its columns
            kept[-1] = table
    return kept


def end_of_table_after(comment: int, passage: Passage, tables: Sequence[Table]) -> int | None:
    """That of the table which follows a comment on a line of its own, or of all the output in the next block."""
    visible, line = passage.scan.visible, passage.line_of(comment)
    at, end = passage.lines[line - 1], None
    for index in range(bisect_right(tables, comment, key=lambda table: table.span.start), len(tables)):
        table = tables[index]
        is_next = end is None or (table.is_output and not visible[at : table.span.start].strip())
        if not is_next or table.span.start - at > _LONGEST_LEAD or not _LEAD.fullmatch(visible, at, table.span.start):
            break
        at = end = max(table.span.end, table.notes.end if table.notes else 0)
    return end
