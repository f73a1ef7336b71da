"""An expectation of one power is written out as the sum or the integral of another.

This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import equations, flat, outline_of, quoted
from symreg.notation.reading.tokens import Kind

FAULTY = (r"$$E(X^2) = \sum_x x \, P(X = x)$$", r"$$E[Y] = \int_0^1 y^2 f(y) \, dy$$")
SOUND = (r"$$E(X^2) = \sum_x x^2 \, P(X = x)$$",)

_EXPECTED = re.compile(r"E\}?(?:\\left)?[(\[][A-Z](?:\^\{?\w\}?)?(?:\\right)?[)\]][\s~&]*=[\s~&]*\\(?:sum|int)")
_MOMENT = re.compile(r"E[(\[]([A-Z])(?:\^(\w))?")
_WRITTEN_OUT = re.compile(r"([a-z])(?:\^(\w))?\*?(?:[fpP]|Pr)\((?:[A-Z]=)?\1(?:d\1)?\.?")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    for left, right in equations(outline_of(formula)) if _EXPECTED.search(formula.span.text) else ():
        sign, *rest = right.tokens
        while rest and (rest[0].kind is Kind.SUBSCRIPT or rest[0].text == "^"):
            rest.pop(0)
        moment = _MOMENT.fullmatch("".join(token.text for token in flat(left.tokens)))
        body = _WRITTEN_OUT.fullmatch("".join(token.text for token in flat(rest)))
        if moment and body and sign.kind is Kind.COMMAND and moment[1].lower() == body[1] and moment[2] != body[2]:
            message = f"{quoted(left.tokens)} has the power {moment[2] or 1}, but this has {body[2] or 1}"
            yield suspected(rest[0].span, message)
