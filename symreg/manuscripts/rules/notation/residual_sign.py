"""A residual takes the intercept from the response, but adds a slope's term.

The brackets round the model have usually been lost. This is a warning.
"""

from __future__ import annotations

from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import quoted
from symreg.notation.reading.tokens import LETTER_KINDS

FAULTY = (r"$$Q = \sum_i (y_i - \beta_0 + \beta_1 x_i)^2$$",)
SOUND = (r"$$Q = \sum_i (y_i - (\beta_0 + \beta_1 x_i))^2$$",)


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    for (response, *others), (intercept, *slopes) in models.simple_models(formula):
        is_residual = intercept.at == 1 and intercept.part.is_negative and len(others) == len(slopes) + 1
        is_response = len(response.tokens) == 1 and response.tokens[0].kind in LETTER_KINDS
        added = [term.part for term in slopes if not term.part.is_negative]
        if is_residual and is_response and added and added[0].sign:
            message = f"the intercept is taken from {quoted(response.tokens)}, but {quoted(added[0].tokens)} is added"
            yield suspected(added[0].sign.span, f"{message}; write - here, or put the model in brackets")
