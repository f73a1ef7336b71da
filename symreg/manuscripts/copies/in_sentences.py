"""Numbers that a sentence quotes from the table or the equation just above it, as in 'the slope of age is 0.84'."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symreg.checking.verdicts import CheckedStep
from symreg.errors import Span
from symreg.fitting.importers.cells import Figure, figure_in
from symreg.fitting.importers.headings import Role, role_of
from symreg.manuscripts.copies.digits import Miss
from symreg.manuscripts.copies.estimates import Coefficient, Estimates, key_of
from symreg.manuscripts.copies.rounded_copies import are_one, slip_between, weight
from symreg.manuscripts.document import Document
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.tables.arithmetic import before_rounding, overlap, quotient, reach, shown

_LINES = 25  # between a sentence and what it quotes
_NEARLY = 0.1
_QUOTED = re.compile(
    r"[Tt]he (?:estimated )?(?P<what>\S+(?: error| statistic| value)?) (?:on|for|of) (?:the )?(?P<term>\S{1,60})"
    r"(?: variable| term| coefficient)? (?:is|was|equals) \$?(?P<number>-?\d*\.\d+)(?!\d|\$? ?(?:[-+*/×e%^]|\\[a-z%]))"
)


def _printed(role: Role | None, own: Coefficient) -> Figure | None:
    printed = {Role.ESTIMATE: own.estimate, Role.ERROR: own.error, Role.T: own.statistic, Role.Z: own.statistic}
    return printed.get(role) if role else None


def _misquoted(used: Figure, role: Role | None, own: Coefficient) -> str | None:
    """What should stand in the place of a number that is nearly that of a coefficient."""
    if given := _printed(role, own):
        is_slip = not are_one(used, given) and slip_between(used, given) not in (None, Miss.POINT)
        return given.text if is_slip else None
    if role is not Role.T or not own.error:
        return None
    size, estimate = (replace(each, value=abs(each.value)) for each in (used, own.estimate))
    t = quotient(estimate.value, own.error.value)
    is_off = not overlap(reach(quotient, (estimate, own.error)), before_rounding(size, is_lax=True))
    is_near = abs(size.value - t) < _NEARLY * t
    return f"{own.estimate}/{own.error}, of size {shown(t, used)}" if is_off and is_near else None


def misquotations(document: Document, sources: Sequence[Estimates]) -> Iterator[CheckedStep]:
    for passage in document.passages if sources else ():
        for found in _QUOTED.finditer(passage.scan.visible):
            span = Span(found.string, *found.span("number"))
            place, used = passage.place(span.start, span.end), figure_in(span.text, span)
            at = bisect_left(sources, place, key=lambda own: own.place)
            if not (used and at) or weight(used) < 3 or place.line - sources[at - 1].place.line > _LINES:
                continue
            name, nearby = key_of(found["term"]), sources[max(0, at - 5) : at + 3]
            role = Role.ESTIMATE if found["what"] == "slope" else role_of(found["what"])
            figures = (_printed(role, own) for each in nearby for own in each.coefficients if own.name == name)
            if any(given and are_one(used, given) for given in figures):
                continue
            for own in sources[at - 1].coefficients:
                if own.name == name and (right := _misquoted(used, role, own)):
                    yield suspected(span, f"{used} is quoted for what was given as {right}", against=own.estimate.span)
