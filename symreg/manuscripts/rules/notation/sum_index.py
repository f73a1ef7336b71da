"""The index of a sum, a product or a minimum does not fit its limits or what follows it.

The index may be its own limit, be taken by two nested sums, or appear nowhere while another index is left free. A sum
of a constant is not reported. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import Outline, flat, outline_of, quoted, spelling
from symreg.manuscripts.patterns.summations import Summation, letters_in, summations
from symreg.notation import names
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FAULTY = (
    r"$$T = \sum_{i = i}^{n} y_i$$",
    r"$$T = \sum_{i = 1}^{n} (y_j - \bar y)^2$$",
    r"$$\min_{b} \sum_i (y_i - \beta x_i)^2$$",
)
SOUND = (r"$$B = \sum_{i=1}^{g} \sum_{j=1}^{n_i} (\bar y_i - \bar y)^2$$",)

_HAS_LIMITS = re.compile(r"(?:sum|prod|∑|∏|min|max)\}?(?:\\limits)? ?_")
_MISTYPED_START = re.compile(r"([a-z])-([01])")
_MOST_SUMS = 40
_INDEXED = re.compile(r"[ijkt](?:,?[i-l0-9])?")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if not _HAS_LIMITS.search(formula.span.text):
        return
    outline = outline_of(formula)
    sums = list(summations(outline))
    for own in sums if len(sums) <= _MOST_SUMS else ():
        if message := _of_limits(own) or _of_body(own, sums, outline):
            yield suspected(own.sign.span, message)
    for level in outline.levels:
        for at, token in enumerate(level):
            if token.is_(Kind.FUNCTION, "min", "max") and (message := _of_optimum(token, list(level[at + 1 :]))):
                yield suspected(token.span, message)


def _of_limits(own: Summation) -> str | None:
    if own.upper and (start := _MISTYPED_START.fullmatch(own.lower)):
        return f"the lower limit is {own.lower}, where {start[1]}={start[2]} seems to be meant"
    if own.index and own.lower == f"{own.index}={own.index}":
        return f"the index starts at itself, {own.lower}"
    if own.index and spelling(own.upper) == (own.index,):
        return f"the index {own.index} is its own upper limit"
    return None


def _of_body(own: Summation, sums: list[Summation], outline: Outline) -> str | None:
    if not (own.index and own.body and "=" in own.lower):
        return None
    if any(each.sign is own.body[0] and each.index == own.index for each in sums):
        return f"two nested sums have the index {own.index}"
    indexed = [token for token in flat(own.body) if token.kind in LETTER_KINDS and _INDEXED.fullmatch(token.subscript)]
    suspects = [
        token for token in indexed if not any(token.subscript[0] in each.lower for each in sums if each.holds(token))
    ]
    if not suspects:
        return None
    outside = [token for token in flat(outline.tokens) if not any(each.holds(token) for each in sums)]
    free = letters_in(
        [token for token in outside if token.kind in LETTER_KINDS and (token.subscript or len(token.text) == 1)]
    )
    is_defined = any(sides[0].span.end <= own.sign.span.start for sides in outline.chains[:1])
    for token in (token for token in suspects if token.subscript[0] not in free):
        if own.index not in letters_in(own.reach):
            return f"the index is {own.index}, but what follows has {quoted([token])} and no {own.index}"
        if is_defined and {token.subscript, own.index} == {"i", "j"} and not _is_compared(token, indexed):
            return f"the index is {own.index}, but {quoted([token])} has one that no sum and no other side has"
    return None


def _is_compared(token: Token, indexed: list[Token]) -> bool:
    """Whether its name has the other index too, as in x_i - x_j."""
    return any(own.text == token.text and own.subscript != token.subscript for own in indexed)


def _of_optimum(sign: Token, rest: list[Token]) -> str | None:
    """The variable is missing from an objective that is written out."""
    variable = re.match(r"[A-Za-z]+?(?=$|_|,|in)", sign.subscript)
    if not variable or not names.looks_like_coefficient(variable[0]) or not rest:
        return None
    body = rest[: next((at for at, token in enumerate(rest) if token.kind in (Kind.RELATION, Kind.BREAK)), len(rest))]
    stems = {models.stem(token) for token in flat(body) if token.kind in LETTER_KINDS}
    if variable[0] in stems or variable[0] in letters_in(body):
        return None
    if any(token.text == "-" for token in flat(body)) and any(map(names.looks_like_coefficient, stems)):
        return f"{variable[0]} does not appear in what it is to {sign.text}imise"
    return None
