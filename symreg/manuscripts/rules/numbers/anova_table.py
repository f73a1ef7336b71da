"""The sums, mean squares, F or p of an analysis of variance disagree.

A mean square is its sum of squares over its degrees of freedom, and F is one mean square over that of an error. An F
over that of another effect is unchecked. The sums of squares must add up to the total if the degrees of freedom do, and
the reverse, unless the text calls them Type II or III or the design unbalanced. It is an error, where the rest of the
table agrees and no rounding explains it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from symreg.algebra.numeric.tails import FisherF
from symreg.checking.verdicts import CheckedStep
from symreg.fitting.importers.cells import Figure
from symreg.fitting.importers.headings import Role
from symreg.fitting.importers.tables import Record
from symreg.manuscripts.document import Document
from symreg.manuscripts.tables import captions, roles
from symreg.manuscripts.tables.arithmetic import Comparison, added, compared, exact, kindest, p_value, quotient, steps
from symreg.manuscripts.tables.sums import is_total

_TABLE = """| Source | df | SS | MS | F |
|---|---|---|---|---|
| Groups | 2 | 84.0 | 42.0 | {} |
| Error | 12 | 60.0 | 5.0 | |
| Total | 14 | 144.0 | | |"""
FAULTY = (_TABLE.format("4.8"),)
SOUND = (_TABLE.format("8.4"),)
_MOST_ROWS = 40
_OVER_AN_EFFECT = "it is right only if the effect is tested against another, which is then random or nested"
_NOT_SEQUENTIAL = re.compile(
    r"(?i:type[- ~]?(?:I{2,3}|IV|[234])\b(?! error)|unbalanced|(?:partial|marginal|adjusted) (?:sum|SS))"
)


def _squares(row: Record) -> Figure | None:
    return row.figures.get(Role.ADJUSTED_SS) or row.figures.get(Role.SS)


def _df(row: Record, role: Role = Role.DF) -> Figure | None:
    own = row.figures.get(role)
    return exact(own) if own and own.value > 0 and not own.bound else None


def _mean_squares(row: Record) -> Iterator[Sequence[Figure]]:
    """The ways in which a row gives its mean square: as printed, and as a sum with what it is divided by."""
    if mean := row.figures.get(Role.MS):
        yield (mean,)
    if (squares := _squares(row)) and (df := _df(row)):
        yield squares, df


def _ratio(f: Figure, top: Sequence[Figure], bottom: Sequence[Figure]) -> Comparison:
    def value(*inputs: float) -> float:
        return quotient(reduce(quotient, inputs[: len(top)]), reduce(quotient, inputs[len(top) :]))

    formula = "/".join("({}/{})" if len(own) > 1 else "{}" for own in (top, bottom))
    return compared("F", f, formula, value, *top, *bottom)


def _tail(p: Figure, f: Figure, df: Figure, residual_df: Figure) -> Comparison:
    def above(x: float, first: float, second: float) -> float:
        return FisherF(first, second).above(max(x, 0))

    return p_value(p, "F = {} on {} and {} degrees of freedom", [above], f, df, residual_df)


def _row(row: Record, errors: Sequence[Record], rows: Sequence[Record]) -> Iterator[Comparison]:
    """``errors`` are the rows that are not tested. With random effects, any other may be what F is divided by."""
    squares, df = _squares(row), _df(row)
    mean, f, p = (row.figures.get(role) for role in (Role.MS, Role.F, Role.P))
    if mean and squares and df:
        yield compared("the mean square", mean, "{}/{}", quotient, squares, df)
    if not f:
        return
    effects = [own for own in rows if own is not row and Role.F in own.figures] if errors else []
    ratios, tails = [], []
    if p and df and (stated_df := _df(row, Role.RESIDUAL_DF)):
        tails.append(_tail(p, f, df, stated_df))
    for other in (*errors, *effects):
        own = [_ratio(f, top, bottom) for top in _mean_squares(row) for bottom in _mean_squares(other)]
        ratios += own if Role.F not in other.figures else [each.only_possible(_OVER_AN_EFFECT) for each in own]
        if p and df and Role.RESIDUAL_DF not in row.cells and (residual_df := _df(other)):
            tail = _tail(p, f, df, residual_df)
            tails.append(tail if Role.F not in other.figures else tail.only_possible(_OVER_AN_EFFECT))
    yield from (kindest(readings) for readings in (ratios, tails) if readings)


def _totals(rows: Sequence[Record]) -> list[Comparison]:
    """There are none if neither column adds up, since rows may be left out or be parts of others."""
    *parts, total = rows
    found = []
    for role, name in ((Role.SS, "the total sum of squares"), (Role.DF, "the total of the degrees of freedom")):
        column = [own for row in rows if (own := _df(row) if role is Role.DF else row.figures.get(role))]
        if is_total(total.label) and len(parts) > 1 and len(column) == len(rows):
            found.append(added(name, column[-1], column[:-1]))
    return found if len(found) == 2 and any(own.agrees for own in found) else []


def _against_largest_model(rows: Sequence[Record]) -> list[Record]:
    """R compares nested models with the residuals of the largest. These rows have that as their error."""
    fits = [row for row in rows if {Role.RESIDUAL_DF, Role.RESIDUAL_SS} <= row.figures.keys()]
    if not fits:
        return list(rows)
    largest = min(fits, key=lambda row: row.figures[Role.RESIDUAL_DF].value).figures
    error = Record("", {}, {Role.DF: largest[Role.RESIDUAL_DF], Role.SS: largest[Role.RESIDUAL_SS]})
    return [*(replace(row, cells={}) for row in fits if Role.F in row.figures), error]


def in_document(document: Document) -> Iterator[CheckedStep]:
    for table in document.tables:
        rows = _against_largest_model(roles.sources_of_variation(table))
        if not 0 < len(rows) <= _MOST_ROWS:
            continue
        tested = [at for at, row in enumerate(rows) if Role.F in row.figures]
        below = rows[tested[0] :] if tested else []
        errors = [row for row in below if Role.F not in row.figures and not is_total(row.label)]
        totals = _totals(rows)
        if totals and _NOT_SEQUENTIAL.search(captions.words_around(table)):
            totals[0] = totals[0].excused()
        found = [*(list(_row(row, errors, rows)) for row in rows), totals]
        differing = [row for row in found if any(own.differs for own in row)]
        agreeing = sum(own.agrees for row in found for own in row)
        faults = {own for row in differing for own in row} if agreeing >= len(differing) else set()
        yield from steps(found, faults)
