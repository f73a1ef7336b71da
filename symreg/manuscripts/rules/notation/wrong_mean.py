"""A variable is centred on the mean of another variable of the same formula.

This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import flat, outline_of, quoted
from symreg.notation.reading.tokens import Kind

FAULTY = (r"$$S = \sum_i (x_i - \bar x)(y_i - \bar x)$$",)
SOUND = (r"$$S = \sum_i (\hat y_i - \bar y)^2$$",)

_OTHER_MEAN = re.compile(r"([A-Za-z])_\{?[ijt]\}?\s*-\s*\\(?:bar|overline)[ {]*(?!\1)[A-Za-z]")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if not _OTHER_MEAN.search(formula.span.text):
        return
    outline = outline_of(formula)
    indexed = {token.text for token in flat(outline.tokens) if token.subscript}
    means = {token.text.removesuffix("bar") for token in flat(outline.tokens) if token.text.endswith("bar")}
    for level in outline.levels[1:]:
        match level:
            case [value, minus, mean] if minus.is_(Kind.OPERATOR, "-") and mean.text.endswith("bar"):
                own, other = value.text, mean.text.removesuffix("bar")
                is_observed = len(own) == len(other) == 1 and value.subscript in ("i", "j", "t")
                if is_observed and own.lower() != other.lower() and (other in indexed or own in means):
                    yield suspected(mean.span, f"{quoted([value])} is centred on the mean of {other}, and not of {own}")
