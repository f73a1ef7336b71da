"""A side as a row of signs, without its layout. A side that cannot be parsed can still be compared in this way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from symreg.errors import Span, SymregError
from symreg.notation import names
from symreg.notation.reading.lexing.lexer import tokenize
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import Statement
from symreg.notation.reading.tokens import Kind, Token

Signs = tuple[str, ...]
TRANSPOSE = "^T"
_LAYOUT = (Kind.TAB, Kind.BREAK, Kind.STOP)
_SAME = {"[": "(", "⦃": "(", "]": ")", "⦄": ")", "ln": "log"} | dict.fromkeys(("'", "^'", "^transpose"), TRANSPOSE)
_PIECE = re.compile(r"\\([A-Za-z]+)|([^\W_])")


@dataclass(frozen=True, eq=False)
class Spelling:
    r"""A short exponent is one sign, and so is a name with its accents and subscript.

    >>> text = r"\left[ X'X \right]^{-1} \cdot \hat{\beta}_1"
    >>> Spelling(Span(text, 0, len(text)), Scope(latex=True)).signs
    ('(', 'X', '^T', 'X', ')', '^-1', 'betahat_1')
    """

    span: Span
    scope: Scope

    @cached_property
    def outline(self) -> Signs:
        """Just its letters and digits, which are far quicker to find than its signs."""
        pieces = _PIECE.findall(self.span.text)
        return tuple([letter or command for command, letter in pieces if letter or command in names.GREEK_COMMANDS])

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        """One for each sign, which is its text. There are none if the side cannot be cut up."""
        try:
            written = tokenize(self.span, self.scope)
        except (SymregError, RecursionError):
            return ()
        found: list[Token] = []
        for token in _with_slashes(written):
            if token.kind in _LAYOUT or token.text in ("{", "}", "*"):
                continue
            kind, span = token.kind, token.span
            sign = f"_{names.tidy_subscript(token.text)}" if kind is Kind.SUBSCRIPT else token.subscripted
            if found and found[-1].text in ("^", "^-") and kind is not Kind.OPEN:
                caret = found.pop()
                kind, sign, span = caret.kind, caret.text + sign, caret.span.through(span)
            found.append(Token(kind, _SAME.get(sign, sign), span))
        return tuple(found)

    @cached_property
    def signs(self) -> Signs:
        return tuple(token.text for token in self.tokens)


def _with_slashes(tokens: Iterable[Token]) -> Iterator[Token]:
    r"""\frac{a}{b} as {a}/{b}."""
    depth, numerators = 0, []
    for token in tokens:
        if token.is_(Kind.COMMAND, "fraction"):
            numerators.append(depth)
            continue
        yield token
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "}" and numerators[-1:] == [depth]:
            numerators.pop()
            yield Token(Kind.OPERATOR, "/", token.span)


def sides_of(statement: Statement, scope: Scope) -> list[Spelling]:
    """A chain that opens with a relation has an empty side first."""
    nothing = Span("", 0, 0)
    return [Spelling(side.span if side and side.span else nothing, scope) for side in statement.sides]
