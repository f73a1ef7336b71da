"""Cut a printed table, in Markdown, CSV or a program's output, into rows with a label, an estimate and an error."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass, replace

from symreg.errors import DataError, Span
from symreg.fitting.importers import brackets as bracketed
from symreg.fitting.importers import program_output
from symreg.fitting.importers.cells import CELL, NUMBER, between_bars, with_exponent
from symreg.fitting.importers.headings import Role, columns_of
from symreg.fitting.importers.tables import Table

_TERM = re.compile(r"(?:terms?|variables?|predictors?|parameters?|covariates?|regressors?)(?: name)?", re.IGNORECASE)
MEAN_OF_RESPONSE = (  # of the response, which is often printed with its standard deviation
    r"(?:mean|sd|s d) (?:of )?(?:the )?(?:dep(?:endent)?|outcome|dv|y)(?: var\w*)?"
    r"|(?:control(?: group)?|dep(?:endent)?(?: var\w*)?|outcome) mean"
)
_STATISTIC = re.compile(  # of a label with spaces for its punctuation
    r"n|nobs|(?:(?:num|number|no|n) ?(?:of )?)?(?:obs|observations|groups|clusters)|sample size"
    r"|(?:(?:adj\w*|within|between|overall|pseudo|multiple|marginal|conditional|mcfadden(?:'s)?|nagelkerke) )*"
    r"r ?(?:2|²|sq|squared?)(?: (?:adj\w*|within|between|overall|pseudo|marg\w*|cond\w*))*"
    r"|f(?: ?(?:stat\w*|test|value)| \d+ \d+)?|(?:prob|p value) ?>? ?(?:f|chi2)(?: stat\w*)?"
    r"|(?:(?:wald|lr) )?chi ?(?:2|²|squared?)"
    r"|aicc?|bic|dic|waic|(?:akaike|bayesian) inf\w* crit\w*|rmse|root mse|mse|sse|rss|ser|sigma|σ|icc"
    r"|residual (?:st\w*|se|sd|df|dev\w*|sum|var\w*)\b.*|s ?e of (?:the )?(?:regression|estimate)"
    r"|(?:2 ?)?(?:log|ln) ?(?:pseudo ?)?lik(?:elihood)?|(?:null )?deviance|durbin watson(?: stat\w*)?"
    r"|df(?: resid\w*| model)?|degrees of freedom|see|cv(?: %)?|lack of fit|(?:δ|delta|change in) ?r ?[2²]"
    rf"|{MEAN_OF_RESPONSE}"
)
_REFERENCE = re.compile(
    r"(?:0(?:\.0*)? ?)?[(\[]?(?:ref|referent|reference(?: level| group| category)?|base|baseline|omitted)\.?[)\]]?"
    r"|[-—]+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    label: str
    estimate: str
    error: str  # its own cell
    under: str = ""  # the bracket under the estimate
    has_more: bool = False  # whether other cells hold numbers, such as a t statistic


def _cells(text: str) -> list[list[str]]:
    lines = [line for line in text.lstrip("\ufeff").splitlines() if re.search(r"[^\s|:+=,;-]", line)]
    is_markdown = sum(line.lstrip().startswith("|") for line in lines) > 1
    delimiter = "|" if is_markdown else max("|\t;,", key=lambda mark: sum(mark in line for line in lines))
    if delimiter == "|":
        rows = [[cell.text for cell in between_bars(Span(line, 0, len(line)))] for line in lines if "|" in line]
    else:
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise DataError(f"the table cannot be read: {error}") from None
    return [list(map(_tidy, row)) for row in rows]


def _tidy(cell: str) -> str:
    return re.sub(r"^(\*\*|[`$])(.+)\1$", r"\2", " ".join(cell.split())).replace("−", "-").replace("–", "-")


def _output_in(text: str) -> Table | None:
    """The one table of coefficients in a program's output, if all of its rows were read."""
    found = [table for table in program_output.tables_in(text) if columns_of(Role.ESTIMATE, table.header)]
    if len(found) > 1:
        raise DataError("the output has more than one table of estimates", hint="Keep that of one model.")
    if found and (line := program_output.row_left_out(found[0])):
        raise DataError(
            f"the line {line.text.strip()!r} could be a row of the table, but cannot be read as one",
            hint="Correct it, or remove it.",
        )
    return found[0] if found else None


def _column(header: list[str], role: Role, what: str) -> int | None:
    found = columns_of(role, header)
    if len(found) > 1:
        raise DataError(f"the table has more than one column of {what}", hint="Keep those of one model.")
    return found[0] if found else None


def _column_of_terms(header: list[str], body: list[list[str]], first: int) -> int:
    """The first column, unless it only numbers the rows or is the same in all of them, as pandas and R write."""
    headed = [at for at, cell in enumerate(header) if _TERM.fullmatch(cell)]
    for at in range(headed[0] if headed else first - 1):
        cells = [row[at] for row in body if row[at]]
        is_index = all(re.fullmatch(r"\d+\.?", cell) for cell in cells)
        if not is_index and (len(set(cells)) > 1 or (len(cells) == 1 and not headed)):
            if headed and header[at]:
                raise DataError(
                    f"the terms could be in the column {header[at]} or in {header[headed[0]]}",
                    hint="Keep one column of terms, and the rows of one model.",
                )
            return headed[0] if headed else at
    return headed[0] if headed else first - 1


@dataclass(frozen=True)
class Header:
    of_estimates: str
    df: int | None  # those that a program's output gives its t
    has_z: bool
    has_t: bool


def read_rows(text: str) -> tuple[list[Row], Header]:
    rows, df = _cells(text), None
    start = next((at for at, row in enumerate(rows) if _column(row, Role.ESTIMATE, "estimates")), None)
    if start is None and (output := _output_in(text)):
        rows, start = [[_tidy(cell.text) for cell in row] for row in output.rows], 0
        df = int(output.measures.df.value) if output.measures.df and Role.T in output.columns else None
    if start is None:
        raise DataError(
            "the table has no column of estimates", hint="Head it Estimate or Coefficient, after a column of terms."
        )
    header = rows[start]
    first, second = _column(header, Role.ESTIMATE, "estimates") or 0, _column(header, Role.ERROR, "standard errors")
    body = [
        row + [""] * len(header)
        for row in rows[start + 1 :]
        if len(row) > 1 and not bracketed.NOTE.search(" ".join(row))
    ]
    terms = _column_of_terms(header, body, first)
    found: list[Row] = []
    for row in body:
        estimate, error = with_exponent(row[first]), with_exponent(row[second] if second else "")
        if "".join(row[len(header) :]) and (error or not is_statistic(row[terms])):
            raise DataError(
                f"the row {row[terms]} has more cells than the header",
                hint="Put quotes around a cell that holds a comma.",
            )
        if not row[terms] and found and re.fullmatch(rf"\(\s*{NUMBER}\s*\)[*†]*", estimate):
            found[-1] = replace(found[-1], under=estimate)
        else:
            has_more = any(re.search(r"\d", cell) for cell in row[first + 1 : len(header)])
            found.append(Row(row[terms], estimate, error, has_more=has_more))
    has_z = bool(columns_of(Role.Z, header)) or any("|z|" in cell or ">z" in cell for cell in header)
    return found, Header(header[first], df, has_z, bool(columns_of(Role.T, header)))


def in_words(label: str) -> str:
    plain = re.sub(r"</?sup>|[$^{}\\]", "", label.lower())
    return " ".join(re.sub(r"[-._:(),]", " ", plain).split())


def is_statistic(label: str) -> bool:
    return bool(_STATISTIC.fullmatch(in_words(label)))


def has_error(row: Row) -> bool:
    cell = CELL.fullmatch(row.estimate)
    return bool(re.search(r"\d", row.error) or row.under or (cell and cell[4]))


def reference_rows(rows: list[Row]) -> list[Row]:
    """The rows of reference levels, with any heading just above one."""
    found = []
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        is_heading = not row.estimate and following and _REFERENCE.fullmatch(following.estimate)
        is_base = re.search(r"\db\.[^\W\d]", row.label) and row.estimate == "0"  # Stata's 1b.race
        is_marked = is_heading or _REFERENCE.fullmatch(row.estimate) or _REFERENCE.fullmatch(row.estimate + row.error)
        if is_base or (is_marked and not has_error(row)):
            found.append(row)
    return found
