"""Sums that have the shape of a linear model: numbered coefficients, each with what it multiplies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symreg.manuscripts.document import Formula
from symreg.manuscripts.patterns.outline import Part, Tokens, equations, terms_of
from symreg.notation import names
from symreg.notation.equations import ERRORS
from symreg.notation.reading.tokens import LETTER_KINDS, Token

_RESTRICTION_REACH = 6  # formulas
_NUMBER = re.compile(r"[0-9]{1,2}")
_NO_COEFFICIENTS = ("epsilon", "sigma", "mu", "chi")


@dataclass(frozen=True)
class Term:
    """One that opens with a numbered coefficient, such as β_2 x."""

    part: Part
    at: int  # among all the terms of its sum

    @property
    def coefficient(self) -> Token:
        return self.part.tokens[0]

    @property
    def number(self) -> int:
        return int(self.coefficient.subscript)

    @property
    def predictor(self) -> Tokens:
        return [token for token in self.part.tokens[1:] if token.text != "*"]


def is_coefficient(token: Token) -> bool:
    if token.kind not in LETTER_KINDS or not _NUMBER.fullmatch(token.subscript):
        return False
    return names.looks_like_coefficient(token.subscripted) and stem(token) not in _NO_COEFFICIENTS


def stem(token: Token) -> str:
    """Its name without accents or subscript."""
    return names.parts(token.text).stem


def has_accent(token: Token, accent: str) -> bool:
    return token.kind in LETTER_KINDS and accent in names.parts(token.text).accents


def is_error(term: Part) -> bool:
    return len(term.tokens) == 1 and stem(term.tokens[0]) in ERRORS


def is_parameter(token: Token) -> bool:
    return token.kind in LETTER_KINDS and names.looks_like_coefficient(token.subscripted) and stem(token) != "epsilon"


def numbered_terms(terms: Sequence[Part]) -> list[Term]:
    """Those whose coefficients have the letter of the first one."""
    found = [Term(part, at) for at, part in enumerate(terms) if is_coefficient(part.tokens[0])]
    return [term for term in found if stem(term.coefficient) == stem(found[0].coefficient)]


def is_linear_model(terms: Sequence[Part]) -> bool:
    """Whether a sum opens with an intercept, and a coefficient times something."""
    if len(terms) < 2 or len(terms[0].tokens) > 1 or len(terms[1].tokens) < 2:
        return False
    slope = terms[1].tokens[0]
    return is_parameter(terms[0].tokens[0]) and (is_coefficient(slope) or stem(slope) == "beta")


def is_restricted(formula: Formula, coefficient: Token) -> bool:
    """Whether a coefficient has just been set equal to one other, so that it may stand for both."""
    near = [own for own in (formula, *formula.earlier(_RESTRICTION_REACH)) if "=" in own.span.text]
    chains = ([token for side in sides for token in side.tokens] for own in near for sides in own.outline.chains)
    pairs = (tokens for tokens in chains if len(tokens) == 2 and all(map(is_coefficient, tokens)))
    return any(coefficient.subscript in (first.subscript, second.subscript) for first, second in pairs)


def stated_models(formula: Formula) -> Iterator[tuple[Part, list[Part]]]:
    """The left side and the terms of each equation that sets something equal to a linear model."""
    if not formula.has("+"):
        return
    for left, right in equations(formula.outline):
        if is_linear_model(terms := terms_of(right.tokens)):
            yield left, terms
