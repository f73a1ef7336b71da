"""Take a whole document through the rules that look at more than one step."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.errors import SymregError
from symreg.manuscripts.claims import stance
from symreg.manuscripts.document import Document
from symreg.manuscripts.manual import RULES, Rule


def survey(document: Document) -> Iterator[CheckedStep]:
    """What the rules observe, but for faults in what the author does not hold to be true."""
    for rule in RULES.values():
        for step in observations(rule, document):
            is_fault = step.verdict in (Verdict.WRONG, Verdict.LOOSE)
            if not (is_fault and stance.why_disowned(document.sentence_of(step.span))):
                yield replace(step, finding=replace(step.finding, rule=rule.name, is_observed=True))


def observations(rule: Rule, document: Document) -> Iterator[CheckedStep]:
    if in_document := getattr(rule.module, "in_document", None):
        yield from in_document(document)
    if in_formula := getattr(rule.module, "in_formula", None):
        for formula in document.formulas:
            with suppress(SymregError, RecursionError):
                yield from in_formula(formula)
