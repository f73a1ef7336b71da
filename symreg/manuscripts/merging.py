"""Put together what was judged of each formula and what the rules observed afterwards, under the comments."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import partial

from symreg.checking.chains import Chain
from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.manuscripts.comments.marks import Mark, is_fault
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.formats.documents import Place
from symreg.manuscripts.results import PlacedStep, Remark, Result

_PAIRED = 3  # formulas, within which a comment on one covers a finding that compares another with it


@dataclass
class Comments:
    """Each ``skip`` and ``wrong`` with the equation that follows it, and the stretches that are not checked."""

    equations: dict[Mark, Formula | None] = field(default_factory=dict)
    spent: set[Mark] = field(default_factory=set)  # on an equation that was not read
    unread: list[tuple[Place, Place | None]] = field(default_factory=list)  # in order

    def hides(self, place: Place) -> bool:
        before = bisect_right(self.unread, place, key=lambda stretch: stretch[0])
        if not before:
            return False
        end = self.unread[before - 1][1]
        return end is None or place <= end


def enter(result: Result, document: Document, observed: Iterable[CheckedStep], comments: Comments) -> None:
    places = document.places
    found = [PlacedStep(own, place, places.of(own.definition)) for own in observed if (place := places.of(own.span))]
    found = sorted((own for own in found if not comments.hides(own.place)), key=_place)
    undecided = [Remark(own.place, own.message) for own in found if own.step.verdict is Verdict.UNCHECKED]
    found = [own for own in found if own.step.verdict is not Verdict.UNCHECKED]  # --strict asks nothing of a table
    waiting = _follow_in_prose(comments, found, result)
    entries: dict[Formula | Place, list[PlacedStep]] = {own: _placed(own, own.steps) for own in document.formulas}
    for placed in found:
        owner = _owner(placed, document, waiting.keys())
        skipped = {rule for mark in waiting.get(owner, ()) for rule in mark.rules} if owner else set()
        key = owner or placed.place
        entries[key] = _with(placed, entries.get(key, []), document.left_out | skipped)
    for formula, marks in waiting.items():
        for mark in marks:
            entries[formula] = mark.applied(entries[formula], partial(_as_claims, formula), result.skipped)
    result.problems.sort(key=_place)
    result.formulas += sorted(filter(None, entries.values()), key=lambda steps: steps[0].place)
    decided = {step.place for step in result.steps if step.step.verdict is not Verdict.UNCHECKED}
    result.no_claims[:] = [remark for remark in result.no_claims if remark.place not in decided] + undecided


def _follow_in_prose(comments: Comments, found: list[PlacedStep], result: Result) -> dict[Formula, list[Mark]]:
    """Apply the comments to what was found before their equations. Returns those that wait for each equation."""
    waiting: dict[Formula, list[Mark]] = {}
    for mark, formula in comments.equations.items():
        start, end = mark.covered(found, formula.place if formula else None)
        is_wrong = mark.directive.command == "wrong"
        is_used = any(map(is_fault, found[start:end])) if is_wrong and formula else start < end
        if is_used:
            found[start:end] = mark.applied(found[start:end], list, result.skipped)
        if formula and not (is_used and (is_wrong or mark.rules)):
            waiting.setdefault(formula, []).append(mark)
        elif not is_used and mark.table_end is not None:
            mark.applied([], list, result.skipped)
        elif not (is_used or mark in comments.spent):
            result.problems.append(Remark(mark.place, "no equation follows this comment in its section"))
    return waiting


def _owner(placed: PlacedStep, document: Document, marked: Set[Formula]) -> Formula | None:
    """The formula whose comments apply to a finding: its own, or the first of a pair such as two hypotheses."""
    own, against = document.formula_at(placed.step.span), placed.step.definition
    first = document.formula_at(against) if against and placed.is_suspicion else None
    if own and first and own not in marked and first in marked and 0 < own.number - first.number <= _PAIRED:
        return first
    return own


def _place(own: PlacedStep | Remark) -> Place:
    return own.place


def _placed(formula: Formula, steps: Iterable[CheckedStep]) -> list[PlacedStep]:
    places = formula.document.places
    return [PlacedStep(step, places.of(step.span) or formula.place, places.of(step.definition)) for step in steps]


def _as_claims(formula: Formula) -> list[PlacedStep]:
    before = formula.facts.copy()
    return _placed(formula, (step for each in formula.statements for step in Chain(each, before).steps()))


def _with(new: PlacedStep, steps: Sequence[PlacedStep], left_out: Set[str]) -> list[PlacedStep]:
    """A relation keeps the verdict that it has, unless that is `unchecked`, and a line gains no second warning."""
    reported = (own for own in steps if is_fault(own) and own.rule not in left_out)
    if new.is_suspicion and any(own.place.line == new.place.line for own in reported):
        return list(steps)
    same = [own for own in steps if own.step.span == new.step.span and own.step.verdict is not Verdict.UNCHECKED]
    if same and not new.is_suspicion:
        return list(steps)
    kept = [own for own in steps if own.step.span != new.step.span or new.is_suspicion]
    return sorted([*kept, new], key=_place)
