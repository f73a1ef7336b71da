"""``check()``: a chain's steps, and what the rules can add to a formula that has no document around it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symreg.checking.check import check_steps
from symreg.checking.verdicts import Report, Verdict

if TYPE_CHECKING:
    from symreg.checking.givens.given import Given


def check(formula: str, *, given: Given = None) -> Report:
    r"""Check each step of a chain of equations, written in LaTeX, Unicode or plain text.

    ``given`` takes definitions, Models and conditions, or a list of them. Malformed or ambiguous text
    raises NotationError. Sound notation that symreg does not read makes its step ``unchecked``.

    >>> check("3 × 0.0173 = 0.519")
    wrong: 3 × 0.0173 = 0.519
      the left side is 0.0519, which rounds to 0.052, not 0.519; likely cause: a decimal point: 0.519 for 0.0519
    >>> check("m(x+h) - m(x) = b_1 h + b_2(2xh + h^2)", given="m(x) = b_0 + b_1 x + b_2 x^2").verdict
    'exact'
    """
    report = check_steps(formula, given=given)
    if report.verdict is not Verdict.UNCHECKED:
        return report
    from symreg.manuscripts.survey import of_lone_formula  # the rules take as long to load as the checker does

    return of_lone_formula(formula, given, report.steps)
