"""A row or a column does not add up to its Total, or probabilities do not add up to 1.

Each number may have been rounded, so 33 + 33 + 33 can make 100. A total is passed over if it could be a mean or a root
of summed squares, if its heading is of something that does not add, such as a ratio, or if a part is left blank. It is
an error where most totals of the table are right, some with numbers like its own, and a warning if it is the only wrong
one but is far from the sum. A table's only total gets a warning, if it is within a tenth of the sum. So do
probabilities under a heading such as p(x), if they would add up to 1 with one decimal point moved.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from symreg.checking.verdicts import CheckedStep
from symreg.fitting.importers.tables import Table
from symreg.manuscripts.document import Document
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.tables import captions, roles
from symreg.manuscripts.tables.arithmetic import before_rounding, is_established, steps
from symreg.manuscripts.tables.sums import Sum, sums_in

_TABLE = "| | Yes | No | Total |\n|---|---|---|---|\n| Men | 14 | 36 | {} |\n| Women | 22 | 41 | 63 |"
FAULTY = (_TABLE.format(56), "| x | 0 | 1 | 2 |\n|---|---|---|---|\n| p(x) | 0.62 | 0.35 | 0.3 |")
SOUND = (_TABLE.format(50), "| A | B | C | Total |\n|---|---|---|---|\n| 33 % | 33 % | 33 % | 100 % |")
_NEAR, _FAR = 0.1, 0.5  # a total that is further from the sum is probably that of something else
_NOT_ADDITIVE = re.compile(
    r"\b(?:S\.?[DE]|[OHR]R|CV|r|[tzF]|(?i:st(?:d|andard)?\.? ?(?:dev|err)\w*"
    r"|ratio|odds|rate|median|corr\w*|p.value))\b(?!\()"
)
_PROBABILITY = re.compile(r"(?:[pPqf]|\\?Pr)(?:_\w+)? ?[(\[][^<>]*[)\]]|[Pp]rob\w*\.?")


def _need_not_add(own: Sum) -> bool:
    values, total = [part.value for part in own.parts], own.comparison.printed
    low, high = before_rounding(total, is_lax=True)
    is_a_mean, is_a_root = min(values) <= total.value <= max(values), low <= math.hypot(*values) <= high
    return is_a_mean or is_a_root or _NOT_ADDITIVE.search(own.heading) is not None


def _should_add(sums: Sequence[Sum]) -> list[Sum]:
    """Counts that add up show nothing of a line with decimals, unless that is nearly right."""
    do_decimals_add = any(own.comparison.agrees and own.has_decimals for own in sums)
    return [own for own in sums if own.is_whole and (do_decimals_add or not own.has_decimals or own.gap() <= _NEAR)]


def _crossing(groups: Sequence[Sequence[Sum]]) -> list[Sum]:
    """The one row and the one column that are out, if it is by the same amount, as when their common cell is wrong."""
    faults = [[own for own in group if own.comparison.differs] for group in groups]
    if sorted(map(len, filter(None, faults))) != [1, 1]:
        return []
    both = [own for group in faults for own in group]
    first, second = (abs(own.value - own.comparison.printed.value) for own in both)
    return both if math.isclose(first, second) else []


def _of_probabilities(table: Table) -> Iterator[CheckedStep]:
    """A table may hold only part of a distribution, or a false one to be spotted, so one slip must explain the sum."""
    for heading, *cells in filter(None, (*table.rows[1:], *list(zip_longest(*table.rows))[1:])):
        if not (heading and _PROBABILITY.fullmatch(heading.plain)):
            continue
        figures = [own for cell in cells if cell and (own := table.figure(cell)) and own.places and not own.bound]
        total = math.fsum(own.value for own in figures)
        is_whole = 1 < len(figures) == len(cells)
        if not is_whole or math.isclose(total, 1, abs_tol=0.02) or captions.lead(table).endswith("?"):
            continue
        for own in figures:
            if any(math.isclose(meant := own.value * factor, 1 - total + own.value) for factor in (0.1, 10)):
                yield suspected(own.span, f"the probabilities add up to {total:g}, and would to 1 with {meant:g} here")
                break


def in_document(document: Document) -> Iterator[CheckedStep]:
    for table in document.tables:
        yield from _of_probabilities(table)
        groups = sums_in(table)
        if not any(groups) or roles.sources_of_variation(table):
            continue
        crossing, sums = _crossing(groups), (own for group in groups for own in group)
        found = [own for own in sums if own.comparison.agrees or own in crossing or not _need_not_add(own)]
        comparisons = [own.comparison for own in found]
        if is_established(comparisons):
            alike = _should_add(found)
            proofs = {own.comparison for own in (*crossing, *(own for own in alike if own.gap() <= _FAR))}
            yield from steps(([own] for own in comparisons), proofs)
            faults = [own for own in found if not own.comparison.agrees]
            if len(faults) == 1 and len(found) > 2 and faults[0] in alike and faults[0].gap() > _FAR:
                yield suspected(faults[0].comparison.printed.span, faults[0].comparison.fault)
        elif len(found) == 1 and comparisons[0].differs and found[0].is_whole and found[0].gap() <= _NEAR:
            yield suspected(comparisons[0].printed.span, comparisons[0].fault)
