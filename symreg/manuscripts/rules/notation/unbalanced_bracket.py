"""A bracket in an equation is never closed, or closes nothing.

Intervals such as (0, 1] and ]0, 1[ are allowed, and so is a bracket whose partner is in the words or the formula next
to it. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import Group, flat, outline_of
from symreg.notation.reading.tokens import Kind

FAULTY = (r"$$V = E[(X - E(X)^2]$$",)
SOUND = (r"So $A = (0, 1]$.", r"It is small (as $p = 0.01)$.")

_REVERSED_INTERVAL = re.compile(r"\][^\][]{1,30}[,;][^\][]{1,30}[\][]|\[[^\][]{1,30}[,;][^\][]{1,30}\[")
_CUT = re.compile(r"\A\)|\(\Z|\\right\.")  # it goes on in the words beside it
_EVALUATED = re.compile(r"\\(?:[Bb]igg?r?|right)\][_^]\{?[^{}]{1,12}\}?[_^]")  # an integral between its limits


def _excess(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    excess = _excess(text := formula.span.text)
    if not excess or "=" not in text or (text.count("(") == text.count(")") and _REVERSED_INTERVAL.search(text)):
        return
    near = formula.document.formulas[max(0, formula.number - 3) : formula.number + 4]
    if any(_excess(other.span.text) * excess < 0 for other in near):
        return
    is_cut = _CUT.search(text.strip()) is not None
    if not formula.is_display and (is_cut or _excess(formula.sentence.words) * excess < 0):
        return
    if excess < 0 and _EVALUATED.search(text):
        return
    tokens = list(flat(outline_of(formula).tokens))
    kind = Kind.OPEN if excess > 0 else Kind.CLOSE
    alone = [token for token in tokens if token.kind is kind and token.text in "()[]" and not isinstance(token, Group)]
    if alone and alone[0] not in tokens[1:2] * (excess < 0):  # a label, such as a)
        more, fewer = ("opens", "closes") if excess > 0 else ("closes", "opens")
        yield suspected(alone[0].span, f"the formula {more} more brackets than it {fewer}")
