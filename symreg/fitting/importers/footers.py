"""Tell the measures of fit under a printed table, such as R² and n, from its coefficients."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from symreg.errors import DataError
from symreg.fitting.importers.cells import CELL
from symreg.fitting.importers.headings import INTERCEPT
from symreg.fitting.importers.table_rows import MEAN_OF_RESPONSE, Row, has_error, in_words, is_statistic

_COUNT = re.compile(r"n|obs|groups|clusters|df", re.IGNORECASE)
_ALSO_A_VARIABLE = re.compile(rf"(?i){_COUNT.pattern}|f|dic|icc|ser|rss|see|cv.*")  # nitrogen, female, serine
_DISPERSION = re.compile(
    r"/\w+|sigma(?:_[eu])?|σ|log\(scale\)|sd_+\S+|var\(.*\)|sd \(.*\)|residuals?|\w+ (?-i:Var|Cov)", re.IGNORECASE
)
_SAMPLED = re.compile(
    r"(?i)(?:(?:number|no\.?) of )?(?:countries|firms|individuals|subjects|participants|patients|respondents|studies)"
)


def _whole_number(row: Row) -> int | None:
    """The estimate as a count, perhaps with grouped digits."""
    is_whole = re.fullmatch(r"\d{1,12}(?:\.0+)?|[1-9]\d{0,2}(?:[,. ]\d{3}){1,3}", row.estimate)
    return int(re.sub(r"\.0{1,2}$|\D", "", row.estimate)) if is_whole else None


def _is_no_count(row: Row) -> bool:
    """Whether a row is named like a count, but holds a number that is none, such as 0.45."""
    return bool(_COUNT.fullmatch(row.label) and CELL.fullmatch(row.estimate)) and not _whole_number(row)


def _starts_footer(row: Row, above: list[Row]) -> bool:
    """Whether a row that is named like a measure of fit plainly is one, in a table with no standard errors."""
    is_in_series = row.label.upper() == "R2" and any(re.fullmatch(r"[Rr]\d", each.label) for each in above)
    if not (is_in_series or _ALSO_A_VARIABLE.fullmatch(row.label)) or not CELL.fullmatch(row.estimate):
        return True
    if row.has_more:
        return False
    if above and all(each.has_more for each in above):
        return True
    count = _whole_number(row) if _COUNT.fullmatch(row.label) else None
    if count is None or "." in row.estimate:
        return False
    sizes = [_whole_number(replace(each, estimate=each.estimate.lstrip("-"))) for each in above]
    return count > len(above) and (None in sizes or count > 2 * max(filter(None, sizes), default=0))


def _is_measure_of_fit(row: Row, *, is_in_footer: bool) -> bool:
    return is_statistic(row.label) and not has_error(row) and (is_in_footer or not _is_no_count(row))


def _doubt_about(row: Row, *, is_below_errors: bool) -> str | None:
    """Why a row that is not named like a usual measure of fit may still be no coefficient."""
    if _DISPERSION.fullmatch(row.label):
        return "it is named like the spread of the errors"
    if re.fullmatch(MEAN_OF_RESPONSE, in_words(row.label)):
        return "it is named like a summary of the response"
    if _SAMPLED.fullmatch(row.label) and _whole_number(row) and not has_error(row):
        return "it is named like a count"
    if is_below_errors and CELL.fullmatch(row.estimate):
        return "it has no standard error"
    return None


def _in_doubt(row: Row, why: str) -> DataError:
    return DataError(
        f"the row {row.label} could be a coefficient or a measure of fit, as {why}",
        hint=f'Remove it, or keep it as a predictor with terms={{"{row.label}": "{row.label}"}}.',
    )


def without_footer(rows: list[Row], given: Mapping[str, str]) -> list[Row]:
    """Leave out the measures of fit. A row that could be either one of those or a coefficient is refused."""
    kept: list[Row] = []
    footer: list[Row] = []
    with_errors = [at for at, row in enumerate(rows) if has_error(row)]
    has_errors = bool(with_errors)
    for at, row in enumerate(rows):
        is_settled = row.label in given or INTERCEPT.fullmatch(row.label) or not row.label
        if not is_settled:
            if _is_measure_of_fit(row, is_in_footer=bool(footer)):
                if not (footer or has_errors or _starts_footer(row, kept)):
                    raise _in_doubt(row, "its name and its value suit both")
                footer.append(row)
                continue
            if why := _doubt_about(row, is_below_errors=has_errors and at > with_errors[-1]):
                raise _in_doubt(row, why)
        if footer and not has_errors and CELL.fullmatch(row.estimate):
            raise _in_doubt(footer[0], f"it stands above {row.label}")
        kept.append(row)
    return kept
