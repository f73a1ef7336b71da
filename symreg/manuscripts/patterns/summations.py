"""The signs ∑ and ∏ in a formula, with their limits and what they apply to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symreg.manuscripts.patterns.outline import Outline, Tokens, flat, inside_of, is_sign
from symreg.notation import names
from symreg.notation.reading.tokens import Kind, Token

_INDEX = re.compile(r"([A-Za-z])(?:=[^=,]+)?")
_LONGEST_BODY = 60  # tokens, of which a bracket is one


@dataclass(frozen=True)
class Summation:
    """Its ``body`` is the term that follows. Authors who leave out brackets may mean all of its ``reach``."""

    sign: Token
    lower: str
    upper: Tokens
    body: Tokens
    reach: Tokens

    @property
    def index(self) -> str:
        """It is empty unless it is one letter."""
        return index[1] if (index := _INDEX.fullmatch(self.lower)) else ""

    def holds(self, token: Token) -> bool:
        return bool(self.reach) and self.sign.span.start < token.span.start < self.reach[-1].span.end


def summations(outline: Outline) -> Iterator[Summation]:
    for level in outline.levels:
        for at, token in enumerate(level):
            if token.is_(Kind.COMMAND, "sum", "product"):
                yield _summation(token, list(level[at + 1 : at + _LONGEST_BODY]))


def _summation(sign: Token, rest: list[Token]) -> Summation:
    lower, upper = "", inside_of(sign)
    while rest and (rest[0].kind is Kind.SUBSCRIPT or rest[0].text == "^"):
        limit = rest.pop(0)
        lower, upper = (lower, inside_of(limit)) if limit.text == "^" else (names.tidy_subscript(limit.text), upper)
    reach = rest[: next((at for at, token in enumerate(rest) if token.kind is Kind.RELATION), len(rest))]
    ends = (at for at, token in enumerate(reach) if is_sign(token) or token.kind in (Kind.BREAK, Kind.STOP, Kind.COMMA))
    return Summation(sign, lower, upper, reach[: next(ends, len(reach))], reach)


def letters_in(tokens: Tokens) -> set[str]:
    """Those that may be an index: in a subscript, or in a word that may be a product."""
    written = (Kind.WORD, Kind.TEXT, Kind.SUBSCRIPT)
    found = (token.subscript + token.text * (token.kind in written or len(token.text) == 1) for token in flat(tokens))
    return set("".join(found))
