"""The rows of a table of coefficients or of an analysis of variance, in whatever language it is headed."""

from __future__ import annotations

from symreg.fitting.importers.headings import Role, columns_of
from symreg.fitting.importers.tables import Record, Table
from symreg.manuscripts.distributions.conventions import without_tails

STATISTICS = (Role.T, Role.Z, Role.STATISTIC)


def _with_neighbours(columns: dict[Role, int], last: int, roles: tuple[Role, ...]) -> dict[Role, int]:
    """The columns, with roles for those just before one, if that contradicts no heading."""
    guessed = dict(zip(roles, range(last - len(roles), last), strict=True))
    merged = {**guessed, **columns}
    is_free = len(set(merged.values())) == len(merged) and guessed.items() <= merged.items()
    return merged if last > len(roles) and is_free else columns


def p_column(table: Table) -> int | None:
    """Its heading may name its tails, as 'Sig. (2-tailed)' does."""
    found = columns_of(Role.P, [without_tails(heading) for heading in table.header])
    return table.columns.get(Role.P, found[0] if len(found) == 1 else None)


def coefficients(table: Table) -> list[Record]:
    """Columns before a t or a z are taken for the estimate and its error, which the numbers must then bear out."""
    columns = table.columns
    if columns and Role.P not in columns and (p := p_column(table)):
        columns = {**columns, Role.P: p}
    statistic = next((role for role in STATISTICS if role in columns), None)
    if statistic and columns.keys() & {Role.ESTIMATE, Role.ERROR, Role.P}:
        return table.records(_with_neighbours(columns, columns[statistic], (Role.ESTIMATE, Role.ERROR)))
    return table.records(columns) if Role.ESTIMATE in columns else []


def _is_of_counts(table: Table, column: int) -> bool:
    return all(own.places == 0 for own in table.figures_under(column))


def sources_of_variation(table: Table) -> list[Record]:
    """Likewise, those before an F are taken for the degrees of freedom, the sums and the mean squares."""
    columns = table.columns
    if columns.get(Role.F, 0) > 3 and Role.ADJUSTED_SS not in columns:
        last = columns[Role.F]
        is_df_first = columns.get(Role.DF) != last - 2 and _is_of_counts(table, last - 3)
        order = (Role.DF, Role.SS, Role.MS) if is_df_first else (Role.SS, Role.DF, Role.MS)
        is_ambiguous = is_df_first and _is_of_counts(table, last - 2) and not columns.keys() & {Role.DF, Role.SS}
        columns = columns if is_ambiguous else _with_neighbours(columns, last, order)
    return table.records(columns) if Role.DF in columns and columns.keys() & {Role.SS, Role.MS, Role.F} else []
