"""Tables that are drawn in plain text: the pipe, grid, simple and list tables of Markdown and reStructuredText."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from symreg.errors import Span
from symreg.fitting.importers.cells import Cell, between_bars
from symreg.fitting.importers.program_output import line_at, lines_above, lines_below
from symreg.fitting.importers.tables import Table

_DASHES = re.compile(r"-[-:|]|- \||==")
_RULE = re.compile(r"[-:|+= \t]*")
_COLUMN = re.compile(r"-+|=+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_CAPTION = re.compile(r"\s*(?:[Tt]able)?: .*(?:\n.+)*")
_LIST = re.compile(r"list-table(?:::|\})(?:.*\n){1,12}?(?=[ \t]*\* +-\s)((?:[ \t]*(?:\* +)?-(?: .*)?\n\n?)+)")
_ITEM = re.compile(r"(?P<row>\* +)?-(?P<cell>.*)")


def _is_rule(line: Span) -> bool:
    return bool(line.text.strip() and _RULE.fullmatch(line.text.rstrip()) and _COLUMN.search(line.text))


def _under_columns(line: Span, rule: Span) -> list[Cell]:
    """Each phrase belongs to the run of dashes that it overlaps most."""
    columns = [found.span() for found in _COLUMN.finditer(rule.text)]
    row = [Cell.at(line.source, line.start, line.start)] * len(columns)
    for phrase in _PHRASE.finditer(line.text):
        overlaps = [min(end, phrase.end()) - max(start, phrase.start()) for start, end in columns]
        at = overlaps.index(max(overlaps))
        start = row[at].span.start if row[at].text else line.start + phrase.start()
        row[at] = Cell.at(line.source, start, line.start + phrase.end())
    return row


def _around(rule: Span, *, has_bars: bool) -> list[Span]:
    def belongs(line: Span) -> bool:
        return "|" in line.text or _is_rule(line) if has_bars else bool(line.text.strip())

    return [*reversed([*takewhile(belongs, lines_above(rule))]), rule, *takewhile(belongs, lines_below(rule))]


def _table(rows: Sequence[Sequence[Cell]], span: Span) -> Table:
    caption = _CAPTION.match(span.source, span.end, span.end + 600)
    return Table(rows, span, Span(span.source, *caption.span()) if caption else None)


def drawn_tables(text: str) -> Iterator[Table]:
    """Each is found by a rule that shows its columns."""
    at = 0
    while dashes := _DASHES.search(text, at):
        rule = line_at(text, dashes.start())
        at, has_bars = rule.end, "|" in rule.text or "+" in rule.text
        if _is_rule(rule) and len(_COLUMN.findall(rule.text)) > 1:
            lines = _around(rule, has_bars=has_bars)
            at = lines[-1].end
            written = (line for line in lines if not _is_rule(line))
            rows = [between_bars(line) if has_bars else _under_columns(line, rule) for line in written]
            yield _table(rows, Span(text, lines[0].start, at))


def listed_tables(text: str) -> Iterator[Table]:
    for found in _LIST.finditer(text):
        rows: list[list[Cell]] = []
        for item in _ITEM.finditer(text, *found.span(1)):
            rows += [[]] if item["row"] else []
            rows[-1].append(Cell.at(text, *item.span("cell")))
        yield Table(rows, Span(text, *found.span()))
