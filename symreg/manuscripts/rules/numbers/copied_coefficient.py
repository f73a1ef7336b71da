"""A coefficient is used with other digits, or another sign, than its table or its fitted equation gave.

It is looked for in a fitted equation, a substitution, b_1 = ..., an estimate ± t × SE or over its SE, and a sentence
such as "the coefficient of age is ...". The other numbers must show that the model is the same, and the number must
look like a slip: a sign, a decimal point, two digits exchanged, one digit, or the value of another row. It is a
warning.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.fitting.importers.cells import Figure
from symreg.manuscripts.claims import stance
from symreg.manuscripts.copies.digits import Miss
from symreg.manuscripts.copies.estimates import CONSTANT, ERROR, ESTIMATE, Coefficient, Estimates, Kind, estimates_in
from symreg.manuscripts.copies.in_sentences import misquotations
from symreg.manuscripts.copies.rounded_copies import are_one, slip_between, weight
from symreg.manuscripts.document import Document
from symreg.manuscripts.observations import suspected

_TABLE = "| Term | Estimate | SE |\n|---|---|---|\n| Constant | 8.17 | 1.50 |\n| age | 0.846 | 0.207 |\n\n"
FAULTY = (_TABLE + r"So $\hat y = 8.17 + 0.864\,age$.", _TABLE + r"The interval is $0.846 \pm 2.1 \times 0.027$.")
SOUND = (_TABLE + r"So $\hat y = 8.2 + 0.85\,age$.",)
_BEFORE, _AFTER = 12, 3  # tables and equations
_LINES = 40  # between a table and a lone value, which has no other number to show its model
_SURE = 3  # digits that agree
_OTHER_UNITS = re.compile(
    r"(?i:\b(?:in|per) (?:\$?10|tens|hundred|thousand|[mb]illion|(?:kilo|centi|milli)\w|per ?cent)|\bunits of|rescal)"
)


@dataclass(frozen=True)
class Match:
    """``weight`` counts the digits that agree. ``odd`` has the terms that are left, and ``spare`` the coefficients."""

    source: Estimates
    weight: int
    odd: Sequence[Coefficient]
    spare: Sequence[Coefficient]


def _agreement(term: Coefficient, given: Coefficient) -> int | None:
    alike = [weight(own, given.estimate) for own in (term.estimate, *term.others) if are_one(own, given.estimate)]
    return max(alike, default=None)


def _matched(terms: Sequence[Coefficient], given: Sequence[Coefficient], source: Estimates) -> Match:
    """A term is the coefficient of its name, or else any that has its value."""
    spare, odd, total = list(given), [], 0
    for term in terms:
        named = [own for own in spare if term.name and own.name == term.name]
        alike = [(digits, own) for own in named or spare if (digits := _agreement(term, own)) is not None]
        if alike:
            digits, own = max(alike, key=lambda pair: pair[0])
            spare.remove(own)
            total += digits
        else:
            odd.append(term)
    return Match(source, total, odd, spare)


def _matches(use: Estimates, source: Estimates) -> Iterator[Match]:
    given = source.coefficients
    if use.kind in (Kind.INTERVAL, Kind.RATIO):
        for own in given:
            if own.error:
                pair = [Coefficient(ESTIMATE, own.estimate), Coefficient(ERROR, own.error)]
                yield _matched(use.coefficients, pair, source)
    elif use.kind is Kind.VALUES:
        in_order = sorted(given, key=lambda own: own.name != CONSTANT)
        start = 0 if in_order[0].name == CONSTANT or source.kind is Kind.TABLE else 1
        numbered = {str(at): own.name for at, own in enumerate(in_order, start)}
        yield _matched([replace(own, name=numbered.get(own.name, own.name)) for own in use.coefficients], given, source)
    elif len(use.coefficients) <= len(given):
        yield _matched(use.coefficients, given, source)


def _is_sum_of_two(used: Figure, source: Estimates) -> bool:
    """As the intercept or the slope of one group is."""
    pairs = combinations((own.estimate for own in source.coefficients), 2)
    return any(are_one(used, replace(a, value=a.value + b.value, places=used.places)) for a, b in pairs)


def _slips_allowed(use: Estimates, match: Match, given: Coefficient) -> set[Miss]:
    """Those that nothing innocent looks like."""
    is_table = match.source.kind is Kind.TABLE
    if match.weight < _SURE:
        is_lone_value = use.kind is Kind.VALUES and len(use.coefficients) == 1 and weight(given.estimate) >= _SURE
        is_near = is_table and 0 <= use.place.line - match.source.place.line <= _LINES
        return {Miss.SIGN, Miss.SWAP} if is_lone_value and is_near else set()
    if use.kind is Kind.RATIO:  # whose size may be all that is wanted
        return set(Miss) - {Miss.SIGN}
    if use.kind is Kind.EQUATION and not is_table:  # two groups have lines that differ only in their intercepts
        if use.response != match.source.response or (
            use.formula and stance.is_about_another_model(use.formula.sentence)
        ):
            return set()
        return set(Miss) - {Miss.DIGIT, Miss.LOST} if given.name == CONSTANT else set(Miss)
    return set(Miss)


def _from_another_row(used: Figure, given: Coefficient, source: Estimates) -> bool:
    column = (own.error if given.name == ERROR else own.estimate for own in source.coefficients)
    return any(own and weight(used, own) >= _SURE and are_one(used, own) for own in column)


def _miscopied(use: Estimates, match: Match) -> Iterator[CheckedStep]:
    term = match.odd[0]
    named = [own for own in match.spare if term.name and own.name == term.name]
    for given in named or match.spare:
        allowed = _slips_allowed(use, match, given)
        if allowed and use.formula and _OTHER_UNITS.search(use.formula.sentence.words):
            allowed.discard(Miss.POINT)
        if not allowed:
            continue
        is_whole = use.kind is not Kind.SUBSTITUTION and len(match.spare) == len(match.odd) and term.name != CONSTANT
        for used in (term.estimate, *term.others) if use.kind is Kind.INTERVAL else (term.estimate,):
            slip = slip_between(used, given.estimate)
            if named and is_whole and match.weight >= _SURE and _from_another_row(used, given, match.source):
                how = "it belongs to another term"
            elif slip and slip in allowed and len(match.odd) == 1 and not _is_sum_of_two(used, match.source):
                how = slip.value
            else:
                continue
            yield suspected(
                used.span, f"{used} stands for what was given as {given.estimate}: {how}", against=given.estimate.span
            )


def _has_fault(use: Estimates) -> bool:
    return use.formula is not None and any(step.verdict is Verdict.WRONG for step in use.formula.steps)


def in_document(document: Document) -> Iterator[CheckedStep]:
    found = estimates_in(document)
    sources = [own for own in found if own.kind in (Kind.TABLE, Kind.EQUATION)]
    for use in found if sources else ():
        if use.kind is Kind.TABLE or _has_fault(use):
            continue
        at = bisect_left(sources, use.place, key=lambda own: own.place)
        later = [own for own in sources[at : at + _BEFORE] if own.kind is Kind.TABLE][:_AFTER]
        nearby = [*reversed(sources[max(0, at - _BEFORE) : at]), *later]
        matches = [match for source in nearby for match in _matches(use, source)]
        if all(match.odd for match in matches):
            close = (match for match in matches if len(match.odd) <= 2)
            if step := next((step for match in close for step in _miscopied(use, match)), None):
                yield step
    yield from misquotations(document, sources)
