"""Take a whole document through the rules that look at more than one step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symreg.checking.verdicts import CheckedStep, Report, Verdict
from symreg.manuscripts import merging
from symreg.manuscripts.claims import stance
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.facts.store import Store
from symreg.manuscripts.formats.documents import Passage
from symreg.manuscripts.formats.regions import Part, Region, Scan, line_starts
from symreg.manuscripts.manual import RULES, Rule
from symreg.manuscripts.observations import guarded
from symreg.manuscripts.places import Places, Source
from symreg.manuscripts.results import Result
from symreg.notation.reading.statements import whole

if TYPE_CHECKING:
    from symreg.checking.givens.given import Given


def survey(document: Document) -> Iterator[CheckedStep]:
    """What the rules observe, but for faults in what the author does not hold to be true."""
    for rule in RULES.values():
        for step in observations(rule, document):
            is_fault = step.verdict in (Verdict.WRONG, Verdict.LOOSE)
            may_be_meant = is_fault and not getattr(rule.module, "FINDS_TYPOS", False)
            if not (may_be_meant and stance.why_disowned(document.sentence_of(step.span))):
                yield replace(step, finding=replace(step.finding, rule=rule.name, is_observed=True))


def of_lone_formula(text: str, given: Given, steps: Sequence[CheckedStep]) -> Report:
    """Some steps, with what the rules observe of their formula as a document of its own."""
    region = Region(Part.DISPLAY, 0, len(text))
    passage = Passage(text, Scan(text, [region]), line_starts(text)[:-1])
    document, store = Document([passage], places=Places([Source(text, passage)])), Store(given, reach=0)
    document.formulas.append(Formula(document, 0, passage, region, whole(text), store.now(), store.given.scope()))
    document.formulas[0].steps = list(steps)
    observed = list(survey(document))
    merging.enter(result := Result(Path()), document, observed, merging.Comments())
    warnings = (f"{own.step.message} [{own.rule}]" for own in result.entries if not own.is_step)
    report = Report(tuple(own.step for own in result.steps), tuple(warnings))
    return _with_reasons(report, observed) if report.verdict is Verdict.UNCHECKED else report


def _with_reasons(report: Report, observed: Sequence[CheckedStep]) -> Report:
    """What a rule leaves undecided is only a remark in a file. Here it is an unchecked step, which says why."""
    decided = {step.span for step in report.steps if step.verdict is not Verdict.UNCHECKED}
    reasons = {step.span: step for step in observed if step.verdict is Verdict.UNCHECKED and step.span not in decided}
    steps = [*(step for step in report.steps if step.span not in reasons), *reasons.values()]
    return replace(report, steps=tuple(sorted(steps, key=lambda step: step.span.start)))


def observations(rule: Rule, document: Document) -> Iterator[CheckedStep]:
    if hasattr(rule.module, "in_document"):
        yield from guarded(rule.module.in_document(document))
    if hasattr(rule.module, "in_formula"):
        for formula in document.formulas:
            yield from guarded(rule.module.in_formula(formula))
