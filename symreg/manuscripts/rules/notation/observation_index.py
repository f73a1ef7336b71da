"""One variable of a model or a sum lacks the index that all the others have, or has another.

A model must have at least three variables, counting its response and its error. A word needs no index in the
place of the error, or in a time series, where it may be the time itself. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, zip_longest

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import Part, Tokens, inside_of, is_dots, quoted
from symreg.manuscripts.patterns.summations import summations
from symreg.notation import names
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FAULTY = (r"$$Y_i = \beta_0 + \beta_1 X_1 + u_i$$", r"$$S = \sum_{i=1}^n (x_i - \bar x)(y - \bar y)$$")
SOUND = (r"$$y_t = \beta_0 + \beta_1 t + u_t$$", r"$$y_{it} = \beta_0 + \beta_1 x_i + u_{it}$$")

_INDEXED = re.compile(r"[0-9,]*([ijt])(?:[0-9,]*|[-+]\w)")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    for left, terms in models.stated_models(formula):
        yield from _in_model(left, terms)
    if formula.has("sum", "product"):
        for own in summations(formula.outline):
            if own.index and "=" in own.lower:
                yield from _in_sum(own.body, own.index)


def _in_model(left: Part, terms: list[Part]) -> Iterator[CheckedStep]:
    places = [left.tokens, *(term.tokens for term in terms[1:] if not is_dots(term.tokens[0]))]
    variables = [_variables(tokens) for tokens in places]
    if len(variables) < 3 or not all(variables) or len(variables[0]) > 1:
        return
    indices = [{match[1] for token in own if (match := _INDEXED.fullmatch(_subscript(token)))} for own in variables]
    for index in sorted(set().union(*indices)):
        odd = [own for own, found in zip(variables, indices, strict=True) if index not in found]
        if len(odd) == 1 and len(odd[0]) == 1:
            (token,) = odd[0]
            is_constant = token.text in (index, "t", "T") or models.has_accent(token, "bar")
            is_word = len(models.stem(token)) > 1 and models.stem(token) not in names.GREEK
            may_be_time = index == "t" and token is not variables[0][0]
            is_description = is_word and (may_be_time or list(terms[-1].tokens) == [token])
            if not (is_constant or is_description) and re.fullmatch(r"[0-9]*|[ijt]", token.subscript):
                yield suspected(token.span, f"{quoted([token])} lacks the index {index} that the other variables have")


def _subscript(token: Token) -> str:
    """It is part of the name where a hat covers several words and their subscript."""
    return token.subscript or models.stem(token).rpartition("_")[2] * ("_" in token.text)


def _variables(tokens: Tokens) -> list[Token]:
    """There are none in a term with a function that has no index, such as D(τ)."""
    found = list(_with_outer_subscripts(tokens))
    calls = (name for name, after in pairwise(found) if after.text == "(" and name.kind in LETTER_KINDS)
    if any(not name.subscript for name in calls):
        return []
    return [token for token in found if token.kind in LETTER_KINDS and not models.is_parameter(token)]


def _with_outer_subscripts(tokens: Tokens, outer: str = "") -> Iterator[Token]:
    """Tokens at any depth. The subscript of (x)_i is that of x."""
    for token, after in zip_longest(tokens, tokens[1:]):
        own = after.text if after and after.kind is Kind.SUBSCRIPT else outer
        yield replace(token, subscript=token.subscript + own) if own else token
        yield from _with_outer_subscripts(inside_of(token), own)


def _in_sum(body: Tokens, index: str) -> Iterator[CheckedStep]:
    """A deviation from a mean or a fitted value, which differs from one observation to the next."""
    for token in body:
        match inside_of(token):
            case [value, minus, centre] if minus.is_(Kind.OPERATOR, "-") and value.subscript in ("", "1"):
                is_own = centre.text in (value.text + "bar", value.text + "hat") and centre.subscript in ("", index)
                if is_own and value.text != index and value.kind is Kind.WORD:
                    yield suspected(value.span, f"{quoted([value])} lacks the index {index} of its sum")
