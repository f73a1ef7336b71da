"""Check a formula in which every relation is a claim."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from symreg.checking.chains import Chain
from symreg.checking.givens.context import Context
from symreg.checking.givens.given import add_given, factors_in, texts_of
from symreg.checking.verdicts import CheckedStep, Report, Verdict, doubted
from symreg.errors import Span, UnsupportedNotationError
from symreg.notation import tree
from symreg.notation.reading.statements import read_statements, whole

if TYPE_CHECKING:
    from symreg.checking.givens.given import Given


def check_steps(formula: str, *, given: Given = None) -> Report:
    span = whole(formula)
    steps = _steps(span, given, letters=False)
    if any(step.counterexample for step in steps):
        steps = with_doubt_about_words(steps, _steps(span, given, letters=True))
    return Report(tuple(steps))


def _steps(span: Span, given: Given, *, letters: bool) -> list[CheckedStep]:
    texts = texts_of(given)
    context = Context(factors=factors_in(span.text, *texts) if texts else frozenset())
    add_given(given, context)
    statements = read_statements(span, replace(context.scope(), letters=letters))
    for side in (side for statement in statements for side in statement.sides):
        if isinstance(side, tree.Unreadable) and not isinstance(side.error, UnsupportedNotationError) and not letters:
            raise side.error
    return [step for statement in statements for step in Chain(statement, context).steps()]


def with_doubt_about_words(steps: list[CheckedStep], as_letters: list[CheckedStep]) -> list[CheckedStep]:
    """A step is not wrong if it holds when each word is read as a product of letters."""
    passing = {step.span for step in as_letters if step.verdict.passes}
    reason = "it holds if each word is a product of letters, but not if it is one name; put spaces between factors"
    return [
        replace(step, finding=doubted(step.finding, reason))
        if step.span in passing and step.verdict is Verdict.WRONG
        else step
        for step in steps
    ]
