"""A table of coefficients disagrees with itself, in a t or z, a p value, a limit or its footer.

It covers written tables and the output of R, statsmodels, Stata and Minitab. R², adjusted R² and F must
agree with each other. It is an error, where other rows bear the relation out and no rounding explains it.

A p value is confirmed as two-sided, or as the heading or the caption has it. It is unchecked if it fits only another
tail, which a heading such as Pr(>|t|) or "p (two-sided)" rules out, or if neither the output nor the caption gives the
degrees of freedom. Limits are confirmed if they have the z or t of their level.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce

from symreg.algebra.numeric.tails import Distribution, FisherF, Normal, StudentT
from symreg.checking.verdicts import CheckedStep
from symreg.fitting.importers.cells import Figure
from symreg.fitting.importers.headings import Role
from symreg.fitting.importers.measures import Measures
from symreg.fitting.importers.tables import Record, Table
from symreg.manuscripts.distributions.conventions import Tail, names_another_distribution, tails_in
from symreg.manuscripts.document import Document
from symreg.manuscripts.tables import captions, limits, roles
from symreg.manuscripts.tables.arithmetic import (
    Comparison,
    before_rounding,
    compared,
    exact,
    is_established,
    kindest,
    p_value,
    quotient,
    steps,
)

_TABLE = (
    "| Term | Estimate | SE | t |\n|---|---|---|---|\n| Constant | 8.10 | 1.50 | 5.40 |\n| age | 0.84 | 0.20 | {} |"
)
FAULTY = (_TABLE.format("2.40"),)
SOUND = (_TABLE.format("4.27"),)
_SIZES = re.compile(r"(?i:absolut|unsigned)|\|[tz]\|(?!\))")


def _statistic(row: Record) -> tuple[Role, Figure] | None:
    return next(((role, row.figures[role]) for role in roles.STATISTICS if role in row.figures), None)


def _ratio(row: Record) -> Comparison | None:
    """A ratio of odds or rates may stand beside the error of its logarithm, and a slope may be tested against 1."""
    estimate, error, statistic = row.figures.get(Role.ESTIMATE), row.figures.get(Role.ERROR), _statistic(row)
    if not (estimate and error and statistic) or error.value <= 0:
        return None
    name, printed = "z" if statistic[0] is Role.Z else "t", statistic[1]
    own = compared(name, printed, "{}/{}", quotient, estimate, error)
    readings = (lambda b, s: quotient(b - 1, s), lambda b, s: quotient(math.log(max(b, 1e-100)), s))
    is_excused = own.differs and any(compared(name, printed, "", each, estimate, error).agrees for each in readings)
    return own.excused() if is_excused else own


def _with_sign(row: Record) -> Record:
    """A row whose statistic has the sign of its estimate."""
    estimate, statistic = row.figures.get(Role.ESTIMATE), _statistic(row)
    if not (estimate and statistic):
        return row
    signed = replace(statistic[1], value=math.copysign(statistic[1].value, estimate.value))
    return replace(row, figures={**row.figures, statistic[0]: signed})


def _size(*inputs: float) -> float:
    """That of a statistic, from its own size or from that of an estimate and its standard error."""
    return max(0, reduce(quotient, inputs))


def _area(distribution: Distribution, tail: Tail, *inputs: float) -> float:
    return tail.area(distribution.above(_size(*inputs)))


def _tail(row: Record, stated_df: Figure | None, said: Tail | None, *, is_sure: bool) -> Comparison | None:
    """``said`` is the tail that the table names, and ``is_sure`` rules the others out."""
    p, estimate, error = (row.figures.get(role) for role in (Role.P, Role.ESTIMATE, Role.ERROR))
    role, statistic = _statistic(row) or (Role.STATISTIC, None)
    inputs = [statistic] if statistic else [estimate, error] if estimate and error else []
    if not (p and inputs) or p.is_percent or p.value > 1:
        return None
    written, df = "/".join(own.text for own in inputs), row.figures.get(Role.DF, stated_df)
    tails: list[Distribution]
    doubt = ""
    if role is Role.Z:
        formula, tails = f"z = {written}", [Normal()]
    elif df and df.value >= 1 and role is Role.T:
        formula, tails = (
            f"t = {written} on {df} degrees of freedom",
            [StudentT(end) for end in before_rounding(exact(df))],
        )
    else:
        formula, tails = f"t = {written}, on any degrees of freedom,", [Normal(), StudentT(1)]
        doubt = "p fits some degrees of freedom, but the table does not give its own"
    sizes = [replace(own, value=abs(own.value)) for own in inputs]

    def in_tail(tail: Tail) -> Comparison:
        own = p_value(p, formula, [partial(_area, each, tail) for each in dict.fromkeys(tails)], *sizes)
        if tail is not (said or Tail.BOTH):
            return own.only_possible(f"p fits a test that is {tail}, but the table does not say so")
        return own.only_possible(doubt) if doubt else replace(own, convention="" if said else f"the test is {tail}")

    usual = in_tail(said or Tail.BOTH)
    return usual if usual.agrees or is_sure else kindest([usual, *map(in_tail, Tail)])


def _footer(measures: Measures) -> list[Comparison]:
    r2, adjusted, f = measures.r_squared, measures.adjusted_r_squared, measures.f
    if not (measures.is_classical and r2 and adjusted and f and measures.df and measures.model_df):
        return []
    k, df = int(measures.model_df.value), int(measures.df.value)
    from_r2 = [
        compared("adjusted R²", adjusted, f"1 - (1 - {{}})({k + df}/{df})", lambda r: 1 - (1 - r) * (k + df) / df, r2),
        compared("F", f, f"({{0}}/{k})/((1 - {{0}})/{df})", lambda r: quotient(r / k, (1 - r) / df), r2),
    ]
    if all(own.differs for own in from_r2):
        on = f"on {k} and {df} degrees of freedom"
        from_r2 = [compared("R²", r2, f"F = {{}} {on}", lambda x: quotient(k * x, k * x + df), f)]
    if measures.p:
        formula = f"F = {{}} on {k} and {df} degrees of freedom"
        from_r2.append(p_value(measures.p, formula, [lambda x: FisherF(k, df).above(max(x, 0))], f))
    return from_r2


def _columns(table: Table, rows: Sequence[Record]) -> Iterator[list[Comparison | None]]:
    """For each relation, what it comes to in each row."""
    words = captions.words_around(table)
    has_sizes = _gives_only_sizes(rows) or (not table.is_output and _SIZES.search(words))
    yield list(map(_ratio, map(_with_sign, rows) if has_sizes else rows))
    if column := roles.p_column(table):
        heading = table.header[column]
        headed = {Tail.BOTH} if "|" in heading else set(tails_in(heading))
        named = headed or set(tails_in(words))
        said = next(iter(named)) if len(named) == 1 else None
        found = [_tail(row, table.measures.df, said, is_sure=headed == {Tail.BOTH}) for row in rows]
        yield [own and own.excused() for own in found] if names_another_distribution(words) else found
    yield limits.compared_limits(table, rows)


def _gives_only_sizes(rows: Sequence[Record]) -> bool:
    """Whether no statistic has a minus sign, though two estimates have."""
    negatives = sum(own.value < 0 for row in rows if (own := row.figures.get(Role.ESTIMATE)))
    return negatives > 1 and all(own[1].value >= 0 for own in map(_statistic, rows) if own)


def in_document(document: Document) -> Iterator[CheckedStep]:
    for table in document.tables:
        if rows := roles.coefficients(table):
            columns = list(_columns(table, rows))
            proofs = {own for column in columns if is_established(list(filter(None, column))) for own in column}
            yield from steps((list(filter(None, row)) for row in zip(*columns, strict=True)), proofs)
            footer = _footer(table.measures)
            yield from steps([footer], footer)
