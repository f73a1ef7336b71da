"""Tables in LaTeX and in HTML. A cell that spans several columns or rows is followed by empty ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from symreg.errors import LimitError, Span
from symreg.fitting.importers.cells import Cell
from symreg.fitting.importers.tables import Table
from symreg.manuscripts.formats.macros import Macros, end_of_group, expanded

_OPENING = re.compile(
    r"\\begin\{(?P<name>tabular[xy*]?|array|longtable|tabu|(?:long)?tblr)\}\s*(?:\[[^\]]{0,80}\]\s*)?"
)
_GROUP = re.compile(r"\s*(?:\[\w\]\s*)?\{")
_WITH_WIDTH = ("tabularx", "tabulary", "tabular*")
_EDGE = re.compile(r"(?P<row>\\\\\*?(?:\[[^\]\n]{0,20}\])?|\\tabularnewline)|\\(?:begin|end)\b|\\.|[{}&]")
_RULES = re.compile(
    r"(?:\s|\\(?:[hH]line|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot)\b(?:\[[^\]]*\]|\(\))?"
    r"|\\(?:cline|cmidrule|hhline|noalign|rowcolor|rule)(?:\([lr]*\)|\[[^\]]*\]|\{(?:[^{}]|\{[^{}]*\})*+\})*)*+"
)
_MULTICOLUMN = re.compile(r"\\multicolumn\s*\{(\d\d?)\}\s*\{(?:[^{}]|\{[^{}]*\})*+\}")
_FLOAT = re.compile(r"\\(begin|end)\{(?:table|figure)\*?\}")
_CAPTION_REACH = 800  # characters
_TAG = re.compile(r"<(/?)(table|tr|td|th)\b([^<>]*)>", re.IGNORECASE)
_SPANS = re.compile(r"(col|row)span=\W?(\d\d?)")


def _blank(text: str, at: int) -> Cell:
    return Cell.at(text, at, at)


def _latex_cells(text: str, start: int, end: int, macros: Macros) -> list[Cell]:
    rules = _RULES.match(text, start, end)
    start = rules.end() if rules else start
    wide = _MULTICOLUMN.match(text, start, end)
    cell = Cell.at(text, wide.end() if wide else start, end)
    if macros and "\\" in cell.text:
        with suppress(LimitError):
            cell = Cell(expanded(cell.text, 0, macros)[0], cell.span)
    return [cell, *[_blank(text, end)] * (int(wide[1]) - 1 if wide else 0)]


def _latex_rows(text: str, start: int, macros: Macros) -> tuple[list[list[Cell]], int]:
    """The rows up to the end of the present environment, and where that is."""
    rows: list[list[Cell]] = [[]]
    depth = 0
    for edge in _EDGE.finditer(text, start):
        depth += (edge[0] in ("{", r"\begin")) - (edge[0] in ("}", r"\end"))
        if depth < 0 or (depth == 0 and (edge["row"] or edge[0] == "&")):
            rows[-1] += _latex_cells(text, start, edge.start(), macros)
            rows += [[]] if edge["row"] else []
            start = edge.end()
        if depth < 0:
            return [row for row in rows if any(cell.plain for cell in row)], start
    return [], len(text)


def _with_caption(span: Span) -> Span:
    """The float that holds a table and no other, or else the table."""
    text = span.source
    before = list(_FLOAT.finditer(text, max(0, span.start - _CAPTION_REACH), span.start))
    after = _FLOAT.search(text, span.end, span.end + _CAPTION_REACH)
    if not (before and before[-1][1] == "begin" and after):
        return span
    whole = Span(text, before[-1].start(), after.end())
    return whole if len(_OPENING.findall(whole.text)) == 1 else span


def latex_table(text: str, at: int, macros: Macros) -> Table:
    """The one that opens at a position which ``latex_opening`` gave."""
    opening = _OPENING.match(text, at)
    assert opening
    start = opening.end()
    for _ in range(2 if opening["name"] in _WITH_WIDTH else 1):
        if group := _GROUP.match(text, start):
            start = max(start, end_of_group(text, group.end(), _CAPTION_REACH) + 1)
    rows, end = _latex_rows(text, start, macros)
    span = Span(text, at, end)
    return Table(rows, span, _with_caption(span))


def latex_opening(text: str, at: int) -> int | None:
    """Where the next table opens."""
    return found.start() if (found := _OPENING.search(text, at)) else None


def html_tables(text: str) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    covered: dict[int, int] = {}  # for a column, how many of the rows a cell above reaches to
    start, opening = 0, None
    for tag in _TAG.finditer(text):
        name, is_closing = tag[2].lower(), bool(tag[1])
        if opening and rows:
            spans = {kind: int(count) for kind, count in _SPANS.findall(opening[3])}
            while covered.get(len(rows[-1]), 0) >= len(rows):
                rows[-1].append(_blank(text, opening.start()))
            for _ in range(max(1, spans.get("col", 1))):
                covered[len(rows[-1])] = len(rows) - 1 + spans.get("row", 1)
                rows[-1].append(_blank(text, tag.start()))
            rows[-1][-max(1, spans.get("col", 1))] = Cell.at(text, opening.end(), tag.start())
        opening = tag if name in ("td", "th") and not is_closing else None
        if name == "tr" and not is_closing:
            rows.append([])
        elif name == "table":
            if is_closing:
                yield Table(rows, Span(text, start, tag.end()))
            rows, covered, start = [], {}, tag.start()
