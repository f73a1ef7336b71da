"""Apply the comments that skip an equation, or that say that its error is deliberate."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from symreg.checking.verdicts import Finding, Verdict
from symreg.manuscripts.comments.directives import Directive
from symreg.manuscripts.formats.documents import Passage, Place
from symreg.manuscripts.manual import RULES
from symreg.manuscripts.results import PlacedStep, Remark

_REST = re.compile(r".*(?:\n[ \t]*\S.*)*")  # the rest of a line, and of its own paragraph
_PARAGRAPH = re.compile(r".*\s*(?:[ \t]*\S.*\n?)*")  # the rest of a line, and the paragraph that follows it


@dataclass(frozen=True, eq=False)
class Mark:
    """A ``skip`` or ``wrong`` comment, which applies to the next equation or to one line of it."""

    directive: Directive
    place: Place
    passage: Passage
    table_end: int | None = None  # of a table that stands just after it

    @property
    def rules(self) -> list[str]:
        """Those that a skip comment names. Any other words after it are the author's reason."""
        words = self.passage.text[slice(*self.directive.argument)].lower().replace(",", " ").split()
        return words if self.directive.command == "skip" and set(words) <= RULES.keys() else []

    @property
    def skips_whole_formula(self) -> bool:
        return self.directive.command == "skip" and not self.directive.line and not self.rules

    @property
    def claims_whole_formula(self) -> bool:
        return self.directive.command == "wrong" and not self.directive.line

    def covered(self, found: Sequence[PlacedStep], equation: Place | None) -> tuple[int, int]:
        """Which of some ordered findings lie on its line or in the next paragraph or table, before its equation."""
        line = self.passage.lines[self.passage.line_of(self.directive.start) - 1]
        follows_text = bool(self.passage.scan.visible[line : self.directive.start].strip())
        paragraph = (_REST if follows_text else _PARAGRAPH).match(self.passage.text, self.directive.argument[1])
        end = self.passage.place(*[paragraph.end() if paragraph else self.directive.start] * 2)
        first, last = replace(self.place, column=0), min(end, equation or end)
        if self.table_end is not None:
            last = self.passage.place(self.table_end, self.table_end)
        start, stop = (bisect_left(found, place, key=lambda each: each.place) for place in (first, last))
        return start, max(start, stop)

    def _means(self, step: PlacedStep) -> bool:
        return self.directive.line in (None, self.passage.line_of(step.place.excerpt.start))

    def applied(
        self, steps: list[PlacedStep], as_claims: Callable[[], list[PlacedStep]], remarks: list[Remark]
    ) -> list[PlacedStep]:
        """``as_claims`` gives the steps if every relation is a claim, as a ``wrong`` comment shows it to be."""
        if self.directive.command == "skip":
            remarks.append(Remark(self.place, "a comment says to skip it"))
            return [step for step in steps if not (self._means(step) and step.rule in (self.rules or [step.rule]))]
        if not any(is_fault(step) and self._means(step) for step in steps):
            steps = _with_faults(steps, [step for step in as_claims() if is_fault(step) and self._means(step)])
        meant = list(filter(self._means, steps))
        if any(map(is_fault, meant)):
            return [replace(step, is_deliberate=self._means(step) and is_fault(step)) for step in steps]
        if not meant or not all(step.step.verdict.passes for step in meant):
            remarks.append(Remark(self.place, "it is marked as a deliberate error, which symreg could not confirm"))
            return steps
        finding = Finding(Verdict.WRONG, "it is marked as a deliberate error, but it is right", rule="deliberate-error")
        return [replace(own, step=replace(own.step, finding=finding)) if own is meant[-1] else own for own in steps]


def is_fault(step: PlacedStep) -> bool:
    return step.step.verdict in (Verdict.WRONG, Verdict.LOOSE)


def _with_faults(steps: list[PlacedStep], faults: list[PlacedStep]) -> list[PlacedStep]:
    """The steps in written order, with each fault added or in the place of its step, unless that step passes."""
    passing = {each.step.span for each in steps if each.step.verdict.passes}
    added = [fault for fault in faults if fault.step.span not in passing]
    replaced = {fault.step.span for fault in added}
    kept = [each for each in steps if each.step.span not in replaced]
    return sorted(kept + added, key=lambda each: each.step.span.start)
