"""Read factors that stand side by side with no sign, and refuse those that have two readings."""

from __future__ import annotations

from symreg.errors import NotationError, UnsupportedNotationError
from symreg.notation import tree
from symreg.notation.reading.parsing import brackets, exponents
from symreg.notation.reading.parsing.cursor import Cursor
from symreg.notation.reading.tokens import Kind, Token
from symreg.notation.tree import Node

_STARTS = (Kind.NUMBER, Kind.NAME, Kind.FUNCTION, Kind.OPEN, Kind.COMMAND, Kind.UNKNOWN)


def starts_factor(cursor: Cursor) -> bool:
    """Whether another factor starts at the next token. A bar does so only if it opens an absolute value."""
    token = cursor.token
    if cursor.in_norm and token.span.text in brackets.NORMS:
        return False
    if cursor.in_call and token.text in brackets.JOINED_EVENTS:
        return False
    if token.is_(Kind.BAR, "|"):
        if cursor.in_bars or cursor.tokens[cursor.at + 1].kind is Kind.SUBSCRIPT:
            return False
        return not cursor.in_call and any(later.kind is Kind.BAR for later in cursor.tokens[cursor.at + 1 :])
    if token.is_(Kind.COMMAND, "differential"):
        return False
    return (token.kind in _STARTS and token.text not in ("over", "choose")) or token.is_(Kind.OPERATOR, "$")


def juxtaposed(cursor: Cursor, previous: Node) -> Node:
    """The factor that follows ``previous`` with no sign between them."""
    start = cursor.at
    follows_number = cursor.tokens[start - 1].kind is Kind.NUMBER and isinstance(previous, tree.Number)
    if follows_number and cursor.token.kind is Kind.NUMBER:
        span = cursor.tokens[start - 1].span.through(cursor.token.span)
        raise NotationError("two numbers stand side by side", span, "Put a sign between them, or join them.")
    is_second_amount = isinstance(previous, tree.Quantity) and cursor.token.kind is Kind.NUMBER
    factor = cursor.power()
    exponents.require_clear(previous, factor, cursor.scope)
    if is_second_amount:
        raise UnsupportedNotationError(
            "two amounts stand side by side", cursor.since(start), "Put + or × between them."
        )
    share = factor.children[0] if isinstance(factor, tree.Percent | tree.Quantity) else factor
    if follows_number and isinstance(share, tree.Quotient) and cursor.tokens[start].text == "fraction":
        pieces = [previous, share.numerator, share.denominator]
        whole = [piece.value for piece in pieces if isinstance(piece, tree.Number) and piece.places == 0]
        if len(whole) == 3 and whole[1] < whole[2]:
            hint = "Write {0} + {1}/{2} or {0} × {1}/{2}.".format(*whole)
            raise NotationError("this could be a mixed number or a product", cursor.since(start - 1), hint)
    return factor


def ambiguous_slash(cursor: Cursor, start: int, slash: Token) -> NotationError:
    """The error for a/b c, with both of its readings."""
    source = slash.span.source
    top = source[cursor.tokens[start].span.start : slash.span.start].strip()
    bottom = source[slash.span.end : cursor.token.span.start].strip()
    following = cursor.power().span
    rest = following.text if following else ""
    hint = f"Write ({top}/{bottom}) {rest} or {top}/({bottom} {rest})."
    return NotationError("it is unclear how far the '/' reaches", cursor.since(start), hint)


def with_ones(first: Node, second: Node) -> list[Node]:
    """Two factors side by side, where the 1 of 1'x or x'1 is a vector of ones."""
    ones = tree.Name("1bm")
    if first in (tree.Transpose(tree.ONE), tree.Power(tree.ONE, tree.Name("T"))):
        first = tree.Transpose(ones, span=first.span)
    is_ones = isinstance(first, tree.Transpose) and second == tree.ONE
    return [first, ones.placed(second.span) if is_ones else second]
