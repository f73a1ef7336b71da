"""The index of a sum, a product or a minimum does not fit its limits or what follows it.

The index may be its own limit, be taken by two nested sums, or appear nowhere while another index is left free. A sum
of a constant is not reported, unless it has no end. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import Outline, Tokens, flat, inside_of, is_dots, quoted, spelling
from symreg.manuscripts.patterns.summations import Summation, letters_in, summations
from symreg.notation import names
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FINDS_TYPOS = True
FAULTY = (
    r"$$T = \sum_{i = i}^{n} y_i$$",
    r"$$T = \sum_{i = 1}^{n} (y_j - \bar y)^2$$",
    r"$$\min_{b} \sum_i (y_i - \beta x_i)^2$$",
)
SOUND = (r"$$B = \sum_{i=1}^{g} \sum_{j=1}^{n_i} (\bar y_i - \bar y)^2$$",)

_MISTYPED_START = re.compile(r"([a-z])(?:-|in|==)?([01])")
_MOST_SUMS = 40
_SUBSCRIPT = re.compile(r"([h-mrst])(?:,?[i-l0-9]|[-+]\w)?")
_INDEXED = re.compile(r"[ijkt](?:,?[i-l0-9])?")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if not formula.has("sum", "product", "min", "max"):
        return
    outline = formula.outline
    sums = list(summations(outline))
    if len(sums) > _MOST_SUMS:
        return
    for own in sums:
        if message := _of_limits(own) or _of_body(own, sums, outline):
            yield suspected(own.sign.span, message)
    for level in outline.levels:
        for at, token in enumerate(level):
            if token.is_(Kind.FUNCTION, "min", "max") and (message := _of_optimum(token, list(level[at + 1 :]))):
                yield suspected(token.span, message)


def _of_limits(own: Summation) -> str | None:
    if own.upper and (start := _MISTYPED_START.fullmatch(own.lower)):
        return f"the lower limit seems to be meant for {start[1]}={start[2]}"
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
    if own.index not in letters_in(own.reach) and (message := _of_unused(own, sums, outline)):
        return message
    indexed = [token for token in flat(own.body) if token.kind in LETTER_KINDS and _INDEXED.fullmatch(token.subscript)]
    suspects = [token for token in indexed if token.subscript[0] not in _bound_letters(token, sums)]
    if not suspects:
        return None
    free = _free_letters(sums, outline)
    is_defined = any(sides[0].span.end <= own.sign.span.start for sides in outline.chains[:1])
    for token in (token for token in suspects if token.subscript[0] not in free):
        if is_defined and {token.subscript, own.index} == {"i", "j"} and not _is_compared(token, indexed):
            return f"the index is {own.index}, but {quoted([token])} has one that no sum and no other side has"
    return None


def _bound_letters(token: Token, sums: list[Summation]) -> set[str]:
    """Those in the limits of the sums that hold a token. An upper limit such as n_i binds i, but k alone does not."""
    holders = [each for each in sums if each.holds(token)]
    return set("".join(each.lower + "".join(own.subscript for own in flat(each.upper)) for each in holders))


def _free_letters(sums: list[Summation], outline: Outline) -> set[str]:
    outside = [token for token in flat(outline.tokens) if not any(each.holds(token) for each in sums)]
    return letters_in([own for own in outside if own.kind in LETTER_KINDS and (own.subscript or len(own.text) == 1)])


def _of_unused(own: Summation, sums: list[Summation], outline: Outline) -> str | None:
    """The index is not used. That is a slip if something else counts, or if the sum has no end."""
    is_vector = any(before.kind is Kind.COMMA and is_dots(token) for before, token in pairwise(flat(own.body)))
    if is_vector or any(token.kind is Kind.UNKNOWN for token in flat(own.reach)):
        return None
    free = _free_letters(sums, outline)
    for token, letters in _counting(own.body):
        is_data = bool(token.subscript) and not models.is_parameter(token) and not token.text.endswith(("bar", "hat"))
        is_data = is_data and token.text not in ("n", "N")
        unbound = set(letters) - _bound_letters(token, sums)
        is_stray = bool(unbound) or letters == "1" if is_data else not unbound <= free
        if is_stray:
            return f"the index is {own.index}, but what follows has {quoted([token])} and no {own.index}"
    return (
        f"what follows has no {own.index}, and there is no last term" if spelling(own.upper) == ("infinity",) else None
    )


def _counting(body: Tokens) -> Iterator[tuple[Token, str]]:
    """What may stand for an index, in a subscript, an exponent or a factorial, and the token that has it."""
    is_moment = any(token.text.lower() in ("e", "var", "v", "cov") for token in body[:1])
    for token, after in pairwise([*flat(body), body[0]]):
        if token.kind in LETTER_KINDS and (index := _SUBSCRIPT.fullmatch(token.subscript)):
            yield token, index[1]
        elif token.subscript == "1" and token.text in "xyXY" and not is_moment:
            yield token, "1"
        elif after.text == "!" and token.kind in LETTER_KINDS and len(token.text) == 1 and not token.subscript:
            yield token, token.text
        elif token.text == "^" and spelling(inside_of(token)) in (("i",), ("j",), ("k",)):
            yield token, inside_of(token)[0].text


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
