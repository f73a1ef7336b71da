"""Find the tables that R, statsmodels, Stata or Minitab printed, whose columns only spaces keep apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symreg.errors import Span
from symreg.fitting.importers.cells import Cell
from symreg.fitting.importers.headings import Role, role_of
from symreg.fitting.importers.tables import Table

_LONGEST_LINE = 400
_LONGEST_HEADING = 4  # words
_NOTE_LINES = 16
_TWO_NUMBERS = re.compile(r"[0-9]\.?[ \t]++[-<.]*+[0-9].*")
_MARGIN = re.compile(r"[ \t]*+(?:#+>?|>(?= ))?")  # of a comment or a quotation
_WORD = re.compile(r"(?:< )?(?:[^\s|]|(?<=\S)\||\|(?=\S))++(?:(?<=\de[-+]) +\d+)?")  # Stata's lone bar is none
_VALUE = re.compile(r"(?:[<>] ?)?[-+−]?(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+] *\d+)?\**|NA|NaN|nan|-?[Ii]nf")
_STARS = re.compile(r"\*+|\.")
_RULE = re.compile(r"[-=_+ ]{3,}|(?: *<\w+>)+ *")  # or the types of a tibble's columns
_FOOTER = re.compile(r"\s*(?:```|~~~|>|Signif|Residual )")
_OTHER_MATTER = re.compile(r"\s*(?:```|~~~|\\end\{|>|Call:)")


def line_at(text: str, at: int) -> Span:
    """The line that holds a position, without the mark of a comment. One too long to be a row is empty."""
    start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
    end = len(text) if end < 0 else end
    margin = _MARGIN.match(text, start, end)
    if end - start > _LONGEST_LINE:
        return Span(text, end, end)
    return Span(text, margin.end() if margin and margin[0].strip() else start, end)


def _start_of(line: Span) -> int:
    return line.source.rfind("\n", 0, line.start) + 1


def lines_above(line: Span) -> Iterator[Span]:
    while start := _start_of(line):
        yield (line := line_at(line.source, start - 1))


def lines_below(line: Span) -> Iterator[Span]:
    while line.end + 1 < len(line.source):
        yield (line := line_at(line.source, line.end + 1))


def _is_rule(line: Span) -> bool:
    return _RULE.fullmatch(line.text.strip()) is not None


def _words(line: Span) -> list[Cell]:
    return [Cell.at(line.source, *word.span()) for word in _WORD.finditer(line.source, line.start, line.end)]


def _joined(words: Sequence[Cell], line: Span) -> Cell:
    start, end = (words[0].span.start, words[-1].span.end) if words else (line.start, line.start)
    return Cell.at(line.source, start, end)


def _header(line: Span) -> list[Cell] | None:
    """The heading of the labels, and then those of the numbers, of which two at least must have a role."""
    words, headings = _words(line), []
    while words:
        runs = (_joined(words[:count], line) for count in range(min(len(words), _LONGEST_HEADING), 1, -1))
        heading = next((run for run in runs if "  " not in run.text and role_of(run.text)), words[0])
        headings.append(heading)
        words = [word for word in words if word.span.start >= heading.span.end]
    known = [at for at, heading in enumerate(headings) if role_of(heading.text)]
    if len(known) > 2 and role_of(headings[known[0]].text) is role_of(headings[known[1]].text):
        del known[0]  # 'Coefficient' heads the labels, beside 'Estimate'
    if len(known) < 2 or 2 * len(known) < len(headings) - 1:
        return None
    return [_joined(headings[: known[0]], line), *headings[known[0] :]]


def _labelled(line: Span) -> tuple[list[Cell], list[Cell]]:
    """The words of a line, and the numbers that end it."""
    words = _words(line)
    if words and _STARS.fullmatch(words[-1].text):
        words.pop()
    count = next((at for at, word in enumerate(reversed(words)) if not _VALUE.fullmatch(word.text)), len(words))
    return words[: len(words) - count], words[len(words) - count :]


def _holds_numbers(line: Span, count: int) -> bool:
    return len(_labelled(line)[1]) >= count


def _by_position(line: Span, header: Sequence[Cell], top: Span) -> list[Cell] | None:
    """The row, if its label ends before the first heading and each number stands under a heading of its own."""
    label, values = _labelled(line)
    shift = line.start - top.start
    edges = [(heading.span.start + shift, heading.span.end + shift) for heading in header[1:]]
    label += [value for value in values if value.span.end < edges[0][0]]
    row = [_joined(label, line), *[_joined([], line)] * len(edges)]
    if row[0].span.end > edges[0][0] or (len(values) >= len(edges) and "  " in row[0].text):
        return None
    for value in (value for value in values if value not in label):
        under = [at for at, (start, end) in enumerate(edges, 1) if value.span.start < end and start < value.span.end]
        if len(under) != 1 or row[under[0]].text:
            return None
        row[under[0]] = value
    return row if any(cell.text for cell in row[1:]) else None


def _by_count(line: Span, header: Sequence[Cell]) -> list[Cell] | None:
    """The row, if it has a number for each heading. The last rows of an analysis of variance lack the last ones."""
    label, values = _labelled(line)
    spare = len(values) - len(header) + 1
    if spare >= 0:
        return [_joined(label + values[:spare], line), *values[spare:]]
    is_analysis = any(role_of(heading.text) is Role.SS for heading in header)
    return [_joined(label, line), *values] if is_analysis and label and len(values) > 1 else None


def _table(top: Span) -> Table | None:
    if (header := _header(top)) is None:
        return None
    rows, end = [header], top.end
    for line in lines_below(top):
        if row := _by_position(line, header, top) or _by_count(line, header):
            rows.append(row)
            end = line.end
        elif not _is_rule(line):
            break
    return Table(rows, Span(top.source, top.start, end), is_output=True) if len(rows) > 1 else None


def _with_notes(table: Table, earliest: int, latest: int) -> Table:
    """statsmodels prints its measures above a ruled table, and R below one that has no rules."""
    text, start, end = table.span.source, table.span.start, table.span.end
    above = next(lines_above(line_at(text, start)), None)
    is_ruled = above is not None and _is_rule(above)
    lines = lines_above(line_at(text, start)) if is_ruled else lines_below(line_at(text, end))
    for _, line in zip(range(_NOTE_LINES), lines, strict=False):
        if line.start < earliest or line.end > latest or _OTHER_MATTER.match(line.text):
            break
        start, end = min(start, line.start), max(end, line.end)
    notes = Span(text, start, table.span.start) if is_ruled else Span(text, table.span.end, end)
    return replace(table, notes=notes)


def tables_in(text: str) -> list[Table]:
    """Those under two or more headings that have a role."""
    found: list[Table] = []
    for numbers in _TWO_NUMBERS.finditer(text):
        line = line_at(text, numbers.start())
        if (found and line.start < found[-1].span.end) or not _holds_numbers(line, 2):
            continue
        top = next((own for own in lines_above(line) if not _is_rule(own)), None)
        if top and not _holds_numbers(top, 1) and (table := _table(top)):
            found.append(table)
    ends = [0, *(table.span.end for table in found)]
    starts = [*(table.span.start for table in found), len(text)]
    return [_with_notes(table, ends[at], starts[at + 1]) for at, table in enumerate(found)]


def row_left_out(table: Table) -> Span | None:
    """A line that breaks a table off, or that stands below it and has a number for each of its columns."""
    for at, line in enumerate(lines_below(line_at(table.span.source, table.span.end))):
        is_footer = not line.text.strip() or _is_rule(line) or _FOOTER.match(line.text)
        if not is_footer and (at == 0 or _holds_numbers(line, len(table.header) - 1)):
            return line
    return None
