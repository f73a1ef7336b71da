"""A printed table, whatever it was written in: its cells, the roles of its columns, and its numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from symreg.errors import Span
from symreg.fitting.importers.cells import Cell, Figure, figure_in, has_decimal_commas
from symreg.fitting.importers.headings import Role, columns_of, role_of
from symreg.fitting.importers.measures import Measures, measures_in

_HEADER_ROWS = 4  # the most that stand above the numbers


@dataclass(frozen=True)
class Record:
    """A row under the header, with the numbers in those of its columns that have a role."""

    label: str
    cells: Mapping[Role, Cell]
    figures: Mapping[Role, Figure]


@dataclass(frozen=True, eq=False)
class Table:
    """``rows`` has the header too. ``notes`` is its caption, or what a program printed with it."""

    rows: Sequence[Sequence[Cell]]
    span: Span
    notes: Span | None = None
    is_output: bool = False

    @cached_property
    def decimal_comma(self) -> bool:
        return has_decimal_commas(cell.plain for row in self.rows for cell in row if "," in cell.text)

    def figure(self, cell: Cell) -> Figure | None:
        return figure_in(cell.plain, cell.span, decimal_comma=self.decimal_comma)

    @cached_property
    def header_row(self) -> int:
        """The one that names the most roles."""
        counts = [len({role_of(cell.text) for cell in row} - {None}) for row in self.rows[:_HEADER_ROWS]]
        return counts.index(max(counts))

    @cached_property
    def header(self) -> list[str]:
        """A heading may begin in the row above, as 'Sum of' does over 'Squares'."""
        own = [cell.text for cell in self.rows[self.header_row]]
        for at, above in enumerate(self.rows[self.header_row - 1][: len(own)] if self.header_row else ()):
            if role_of(joined := f"{above.text} {own[at]}"):
                own[at] = joined
        return own

    @property
    def body(self) -> Sequence[Sequence[Cell]]:
        return self.rows[self.header_row + 1 :]

    def figures_under(self, column: int) -> list[Figure]:
        return [figure for row in self.body if column < len(row) and (figure := self.figure(row[column]))]

    @cached_property
    def columns(self) -> dict[Role, int]:
        """The roles that just one column has."""
        named = dict.fromkeys(filter(None, map(role_of, self.header)))
        return {role: found[0] for role in named if len(found := columns_of(role, self.header)) == 1}

    def records(self, columns: Mapping[Role, int]) -> list[Record]:
        """The rows that hold a number. One with more cells than the header was not cut as its author meant."""
        found, first = [], min(columns.values(), default=0)
        for row in self.body:
            cells = {role: row[at] for role, at in columns.items() if at < len(row)}
            figures = {role: figure for role, cell in cells.items() if (figure := self.figure(cell))}
            if figures and not _words(row[len(self.header) :]):
                found.append(Record(_words(row[:first]), cells, figures))
        return found

    @cached_property
    def measures(self) -> Measures:
        return measures_in(self.notes, is_output=self.is_output) if self.notes else Measures()


def _words(cells: Iterable[Cell]) -> str:
    return " ".join(cell.plain for cell in cells).strip()
