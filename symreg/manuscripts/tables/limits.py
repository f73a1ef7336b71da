"""The confidence limits of a table's rows, against their estimates and standard errors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symreg.algebra.numeric.tails import Distribution, Normal, StudentT
from symreg.fitting.importers.cells import Cell, Figure, plain
from symreg.fitting.importers.headings import Role
from symreg.fitting.importers.tables import Record, Table
from symreg.manuscripts.tables.arithmetic import Agreement, Comparison, before_rounding, compared, overlap, quotient

_PAIR = re.compile(r"[(\[]? ?(\S+?)(?: ?[,;] | to | ?[;] ?|,(?=-|\d+\.))(\S+?) ?[)\]]?")
_OF_LIMITS = (Role.LOW, Role.HIGH, Role.INTERVAL)
_LEVEL = re.compile(r"(?P<percent>\d\d?(?:\.\d)?) ?%|(?P<share>0\.\d{1,4})")
_GROSS = 0.15  # of a margin. Limits from a profile or a bootstrap lie a little off those from the standard error.


def _limits(table: Table, row: Record) -> tuple[Figure, Figure] | None:
    low, high = row.figures.get(Role.LOW), row.figures.get(Role.HIGH)
    if (cell := row.cells.get(Role.INTERVAL)) and (pair := _PAIR.fullmatch(cell.plain)):
        low, high = (table.figure(Cell(text, cell.span)) for text in pair.groups())
    return (low, high) if low and high else None


def _multiple(estimate: float, error: float, limit: float) -> float:
    return quotient(abs(limit - estimate), error)


def _inside(estimate: Figure, low: Figure, high: Figure) -> Comparison | None:
    """Without a standard error, all that is known is that the estimate lies between its limits."""
    between = before_rounding(low, is_lax=True)[0], before_rounding(high, is_lax=True)[1]
    agreement = Agreement.AGREES if overlap(between, before_rounding(estimate)) else Agreement.DIFFERS
    own = Comparison("the estimate", estimate, "its interval", f"{low} to {high}", agreement)
    return own.only_possible("the estimate lies between its limits, and the table gives no more to check them by")


def _side(name: str, limit: Figure, row: Record, typical: Sequence[Figure], sign: int) -> Comparison:
    def expected(estimate: float, error: float, *other: float) -> float:
        return estimate + sign * error * _multiple(*other)

    estimate, error = row.figures[Role.ESTIMATE], row.figures[Role.ERROR]
    multiple = _multiple(*(own.value for own in typical))
    formula = f"{{}} {'+' if sign > 0 else '-'} {multiple:.3g} × {{}}"
    own = compared(name, limit, formula, expected, estimate, error, *typical)
    margin = multiple * error.value
    is_slight = abs(estimate.value + sign * margin - limit.value) < _GROSS * margin
    return own.excused() if is_slight else own


def _both_sides(row: Record, low: Figure, high: Figure, typical: Sequence[Figure]) -> Comparison | None:
    """One limit is at fault only if the other is right. If neither is, the row may have a method of its own."""
    sides = [_side("the lower limit", low, row, typical, -1), _side("the upper limit", high, row, typical, 1)]
    worse, better = sorted(sides, key=lambda own: own.agreement)
    if better.agrees:
        return worse
    inside = _inside(row.figures[Role.ESTIMATE], low, high)
    return inside if inside and inside.differs else replace(worse, agreement=Agreement.NEAR)


def _level(table: Table) -> float | None:
    """The 0.95 of 'Lower 95%', '2.5 %' or '[0.025'."""
    headings = (plain(table.header[at]) for role, at in table.columns.items() if role in _OF_LIMITS)
    if not (found := _LEVEL.search(" ".join(headings))):
        return None
    share = float(found["percent"]) / 100 if found["percent"] else float(found["share"])
    return share if 0.5 <= share < 0.999 and share != 0.975 else abs(1 - 2 * share)


def _at_its_level(own: Comparison, table: Table, row: Record, limits: tuple[Figure, Figure]) -> Comparison:
    """Limits that agree with those of other rows are confirmed if their multiple is the z or the t of the level."""
    level, df = _level(table), row.figures.get(Role.DF, table.measures.df)
    distributions: list[Distribution] = [StudentT(df.value)] if df and df.value >= 1 else []
    if not (distributions and Role.T in row.figures):
        distributions.append(Normal())
    estimate, error = row.figures[Role.ESTIMATE], row.figures[Role.ERROR]
    for multiple in (each.beyond((1 - (level or 0.95)) / 2) for each in distributions):
        ends = (partial(lambda times, b, s: b + times * s, times) for times in (-multiple, multiple))
        if all(compared("", limit, "", end, estimate, error).agrees for limit, end in zip(limits, ends, strict=True)):
            formula, convention = f"{estimate} ± {multiple:.4g} × {error}", "" if level else "the level is 95 %"
            return replace(own, name="the interval", formula=formula, convention=convention)
    return own.only_possible("the limits are like those of the other rows, but no z or t of the table gives them")


def compared_limits(table: Table, rows: Sequence[Record]) -> list[Comparison | None]:
    """One for each row. The multiple of the standard error is the median of the table's own, whatever its level."""
    pairs = [_limits(table, row) if Role.ESTIMATE in row.figures else None for row in rows]
    sides = [
        (row.figures[Role.ESTIMATE], row.figures[Role.ERROR], limit)
        for row, pair in zip(rows, pairs, strict=True)
        if pair and Role.ERROR in row.figures
        for limit in pair
    ]
    sides.sort(key=lambda side: _multiple(*(own.value for own in side)))
    found: list[Comparison | None] = []
    for row, pair in zip(rows, pairs, strict=True):
        if pair and Role.ERROR in row.figures and len(sides) > 2:
            own = _both_sides(row, *pair, sides[len(sides) // 2])
            found.append(_at_its_level(own, table, row, pair) if own and own.agrees else own)
        else:
            found.append(pair and _inside(row.figures[Role.ESTIMATE], *pair))
    return found
