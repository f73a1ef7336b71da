"""One coefficient of a fitted model lacks the hat that the others have.

This is a warning.
"""

from __future__ import annotations

from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import quoted

FAULTY = (r"$$\hat y = \hat\beta_0 + \beta_1 x$$",)
SOUND = (r"$$\hat y = \hat\beta_0 + \hat\beta_1 x$$",)


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    for _, numbered in models.simple_models(formula) if "hat" in formula.span.text else ():
        bare = [term for term in numbered if not models.has_accent(term.coefficient, "hat")]
        if len(bare) == 1 and not numbered[0].at:
            yield suspected(
                bare[0].part.span, f"{quoted([bare[0].coefficient])} lacks the hat that the rest of the model has"
            )
