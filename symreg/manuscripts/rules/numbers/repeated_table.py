"""A table of coefficients or an analysis of variance is printed twice, with one difference.

The rows and columns must be the same, and so must all the numbers but one, or but the intercept and its standard error.
A p value may differ, since it can be one-sided or adjusted. It is a warning.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from symreg.checking.verdicts import CheckedStep
from symreg.fitting.importers.headings import INTERCEPT, Role
from symreg.fitting.importers.tables import Record
from symreg.manuscripts.copies.rounded_copies import are_one, weight
from symreg.manuscripts.document import Document
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.tables import roles

_TABLE = "| Term | Estimate | SE |\n|---|---|---|\n| Constant | 8.17 | 1.53 |\n| age | {} | 0.207 |\n\n"
FAULTY = (_TABLE.format("0.846") + _TABLE.format("0.486"),)
SOUND = (_TABLE.format("0.846") + _TABLE.format("0.85"),)
_REMEMBERED = 6  # tables with the same rows
_SURE = 8  # digits that agree


def _difference(rows: Sequence[Record], earlier: Sequence[Record]) -> list[tuple[Record, Record, Role]] | None:
    """The cells in which two tables differ, or None if too few digits agree for them to be one table."""
    differing: list[tuple[Record, Record, Role]] = []
    digits = 0
    for row, other in zip(rows, earlier, strict=True):
        for role in (role for role in row.figures if role in other.figures and role is not Role.P):
            if are_one(row.figures[role], other.figures[role]):
                digits += weight(row.figures[role], other.figures[role])
            else:
                differing.append((row, other, role))
    return differing if digits >= _SURE else None


def _is_one_slip(differing: Sequence[tuple[Record, Record, Role]]) -> bool:
    """Another unit for a predictor rescales its row, but none rescales the intercept alone."""
    is_intercept = all(INTERCEPT.fullmatch(row.label) for row, _, _ in differing)
    return len(differing) == 1 or (is_intercept and {role for *_, role in differing} == {Role.ESTIMATE, Role.ERROR})


def in_document(document: Document) -> Iterator[CheckedStep]:
    seen: dict[tuple[str, ...], list[list[Record]]] = defaultdict(list)
    for table in document.tables:
        if rows := roles.coefficients(table) or roles.sources_of_variation(table):
            alike = seen[tuple(row.label for row in rows)]
            differences = [_difference(rows, earlier) for earlier in reversed(alike[-_REMEMBERED:])]
            alike.append(rows)
            slips = [own for own in differences if own and _is_one_slip(own)]
            if slips and [] not in differences:
                row, other, role = slips[0][0]
                used, given = row.figures[role], other.figures[role]
                message = f"this table was printed before, with {given} in the place of {used}"
                yield suspected(used.span, message, against=given.span)
