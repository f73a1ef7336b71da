"""The differential of an integral is missing, has no integral, or is that of the wrong variable.

A missing one is reported only where another integral of the formula has its own. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import Tokens, equations, flat, inside_of, outline_of, sides_of
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FINDS_TYPOS = True
FAULTY = (
    r"$$m = \int_0^1 y f(y) \, dx$$",
    r"$$g(x) = \int f(x, y) \, dx$$",
    r"$$m = \frac{\int t f(t)}{\int f(t) \, dt}$$",
)
SOUND = (r"$$g(x) = \int f(x, y) \, dy$$", r"$$F(x) = \int_0^x f(x) \, dx$$")

_LAST_DIFFERENTIAL = re.compile(r"\)[\s\\,;]{0,5}d[\s\\][^=()]{1,25}$|\)[\s\\,;]{0,5}d[a-z]\W*$")
_MOST_INTEGRALS = 20


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    text = formula.span.text
    count = text.count(r"\int") + text.count("∫")
    if count > _MOST_INTEGRALS or not (count or ("=" in text and _LAST_DIFFERENTIAL.search(text))):
        return
    outline = outline_of(formula)
    sides = [side.tokens for level in outline.levels for side in sides_of(level)]
    integrals = [own[at:] for own in sides for at, token in enumerate(own) if _is_integral(token)]
    lacking = [own for own in integrals if not _differentials(own)] if count > 1 else integrals
    for own in lacking if len(lacking) < len(integrals) else ():
        if not any(token.kind is Kind.UNKNOWN for token in flat(own)):
            yield suspected(own[0].span, "this integral has no differential, though another of the formula has")
    for left, right in equations(outline):
        yield from _of_variable(left.tokens, right.tokens, is_integrated=bool(count))


def _is_integral(token: Token) -> bool:
    return token.is_(Kind.COMMAND, "integral")


def _letters(tokens: Tokens) -> list[Token]:
    """With xdx as three tokens."""
    return [
        replace(token, text=letter) if token.kind is Kind.WORD else token
        for token in flat(tokens)
        for letter in (token.text if token.kind is Kind.WORD else "-")
    ]


def _differentials(tokens: Tokens) -> list[Token]:
    """What follows each d."""
    return [after for own, after in pairwise(_letters(tokens)) if own.text == "d" != after.text]


def _names(tokens: Tokens) -> list[str]:
    return [models.stem(token).lower() for token in _letters(tokens) if token.kind in LETTER_KINDS]


def _of_variable(left: Tokens, right: Tokens, *, is_integrated: bool) -> Iterator[CheckedStep]:
    """Of a side that is one integral, with a function such as f(x, y) in it."""
    differentials = _differentials(right)
    if len(differentials) != 1 or differentials[0].span.end < right[-1].span.end or _differentials(left):
        return
    (variable,) = differentials
    calls = [bracket for name, bracket in pairwise(right) if name.kind in LETTER_KINDS and bracket.text == "("]
    firsts = [_names(_before_bar(call)) for call in calls if all(map(_is_argument, inside_of(call)))]
    if variable.kind not in LETTER_KINDS or not firsts or sum(map(_is_integral, flat(right))) != is_integrated:
        return
    if message := _of_integrand(models.stem(variable).lower(), left, right, calls, firsts):
        yield suspected(variable.span, message)


def _of_integrand(name: str, left: Tokens, right: Tokens, calls: Tokens, firsts: list[list[str]]) -> str | None:
    """``firsts`` has the arguments of each function, but for those that are given."""
    outer, arguments = _names(left), [own for first in firsts for own in first]
    if not any(map(_is_integral, right)):
        is_integrated_out = name in arguments and name not in outer and not set(outer).isdisjoint(_names(calls))
        return f"there is a differential of {name}, but no integral" if is_integrated_out else None
    limits = "".join(token.span.text for token in right[1:3] if token.kind is Kind.SUBSCRIPT or token.text == "^")
    if name in limits or not arguments:
        return None
    uses = _names(right).count(name)
    if uses == 1:
        return f"the integral is over {name}, but what it integrates has no {name}"
    if uses == 2 and len(calls) == 1 and name not in arguments and name in _names(calls):
        return f"the integral is over {name}, which is given; the density is of {arguments[0]}"
    lost = [own for own in arguments if own not in (name, *outer) and own not in limits]
    if lost and any(token.text == name for bracket in left for token in inside_of(bracket)):
        return f"the integral is over {name}, but the left side has {name} and no {lost[0]}"
    return None


def _is_argument(token: Token) -> bool:
    return token.kind in (*LETTER_KINDS, Kind.COMMA, Kind.BAR)


def _before_bar(call: Token) -> Tokens:
    inside = inside_of(call)
    return inside[: next((at for at, own in enumerate(inside) if own.kind is Kind.BAR or own.text == ";"), len(inside))]
