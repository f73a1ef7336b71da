"""Read what brackets hold: a group, a list, a condition, a matrix, cases or a squared norm."""

from __future__ import annotations

import re
from collections.abc import Callable

from symreg.errors import NotationError, Span
from symreg.notation import names, tree
from symreg.notation.reading.parsing.cursor import Cursor
from symreg.notation.reading.tokens import CLOSERS, Kind, Token
from symreg.notation.tree import Node

JOINED_EVENTS = {"\\cap": "both", "∩": "both", "\\cup": "either", "∪": "either"}
NORMS = ("\\|", "‖", "\\Vert", "\\lVert", "\\rVert")


def bracketed(cursor: Cursor) -> Node:
    opener = cursor.take()
    if opener.text == "cases":
        return enclosed(cursor, opener, _cases)[0]
    if opener.text == "matrix":
        return enclosed(cursor, opener, lambda _: _matrix(cursor, is_round="pmatrix" in opener.span.text))[0]
    items = enclosed(cursor, opener, listed)
    if opener.text == "|" and len(items) == 1:
        return tree.Function("abs", tuple(items))
    if all(isinstance(item, tree.Comparison) for item in items):
        return tree.Indicator(tuple(items))
    if len(items) > 1:
        return tree.Tuple(tuple(items))
    return items[0] if opener.text == "{" or isinstance(items[0], tree.Matrix) else tree.Group(items[0])


def enclosed(cursor: Cursor, opener: Token, read: Callable[[Cursor], list[Node]], *, call: bool = False) -> list[Node]:
    """Read up to the bracket that closes the one just taken."""
    outer = cursor.in_bars, cursor.in_call
    cursor.in_bars, cursor.in_call = opener.kind is Kind.BAR, call
    items = read(cursor)
    cursor.in_bars, cursor.in_call = outer
    if not cursor.accept(Kind.BAR if opener.kind is Kind.BAR else Kind.CLOSE, CLOSERS[opener.text]):
        if cursor.token is cursor.end or cursor.token.kind is Kind.CLOSE:
            raise NotationError("this bracket is never closed", opener.span, "Add the bracket that matches it.")
        raise cursor.unexpected()
    return items


def listed(cursor: Cursor) -> list[Node]:
    items = [_condition(cursor)]
    while cursor.accept(Kind.COMMA, ",", ";"):
        items.append(_condition(cursor))
    return items


def _condition(cursor: Cursor) -> Node:
    start = cursor.at
    conditions = [cursor.comparison()]
    if cursor.in_call and (sign := cursor.token.text) in JOINED_EVENTS:
        while cursor.accept(Kind.UNKNOWN, sign):
            conditions.append(cursor.comparison())
        return tree.Call(JOINED_EVENTS[sign], tuple(conditions), span=cursor.since(start))
    while isinstance(conditions[-1], tree.Comparison) and cursor.accept(Kind.STOP, "and"):
        conditions.append(cursor.comparison())
    return tree.Indicator(tuple(conditions), span=cursor.since(start)) if len(conditions) > 1 else conditions[0]


def inside(cursor: Cursor, at: int) -> list[Token]:
    """The tokens just inside the bracket that opens at a position, without deeper ones."""
    found, depth = [], 0
    for k in range(at, len(cursor.tokens)):
        token = cursor.tokens[k]
        depth += (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE)
        if depth <= 0:
            break
        if depth == 1 and k > at:
            found.append(token)
    return found


def indicator_of(cursor: Cursor, span: Span, skip: int = 0) -> Node:
    """The indicator of the conditions in a subscript, as in 1_{x > 0}. With no condition, 1_n is a vector of ones."""
    inner = tree.bare(cursor.setting.read(Span(span.source, span.start + skip, span.end)))
    conditions = inner.conditions if isinstance(inner, tree.Indicator) else (inner,)
    if not all(isinstance(condition, tree.Comparison) for condition in conditions):
        return tree.Name("1bm_" + names.tidy_subscript(span.text[skip:]))  # a vector of ones
    return tree.Indicator(conditions)


def _matrix(cursor: Cursor, *, is_round: bool) -> list[Node]:
    start = cursor.at
    is_bare = not re.search("[bB]matrix", cursor.tokens[start - 1].span.text)
    is_round |= is_bare and cursor.tokens[start - 2].is_(Kind.OPEN, "(")
    rows = []
    while cursor.token.kind is not Kind.CLOSE:
        rows.append([cursor.sum()])
        while cursor.accept(Kind.TAB, "&"):
            rows[-1].append(cursor.sum())
        if not cursor.accept(Kind.BREAK, "row"):
            break
    if len({len(row) for row in rows}) != 1:
        raise NotationError("the rows of this matrix differ in length", cursor.since(start), "Fill in every entry.")
    return [tree.Matrix(tuple(entry for row in rows for entry in row), len(rows[0]), is_round)]


def _cases(cursor: Cursor) -> list[Node]:
    values, conditions, otherwise = [], [], None
    while cursor.token.kind is not Kind.CLOSE and otherwise is None:
        value = cursor.sum()
        words = []
        while cursor.token is not cursor.end and cursor.token.kind in (Kind.TAB, Kind.COMMA, Kind.STOP):
            words.append(cursor.take().text)
        if "otherwise" in words or "else" in words:
            otherwise = value
        else:
            values.append(value)
            conditions.append(_condition(cursor))
        while cursor.accept(Kind.COMMA, ",", ";") or cursor.accept(Kind.STOP, "."):
            pass
        if not cursor.accept(Kind.BREAK, "row"):
            break
    return [tree.Cases(tuple(values), tuple(conditions), otherwise)]


def squared_norm(cursor: Cursor) -> Node:
    """‖v‖² is v'v. Other norms, and those of matrices, are not read."""
    start = cursor.at
    cursor.take()
    cursor.in_norm = True
    try:
        vector = tree.Group(cursor.sum())
        is_closed = cursor.take().span.text in NORMS
        cursor.accept(Kind.SUBSCRIPT, "2")
        is_squared = is_closed and cursor.accept(Kind.OPERATOR, "^") and cursor.exponent() == tree.TWO
        cursor.accept(Kind.SUBSCRIPT, "2")
        ends = [tree.factors_of(tree.unsigned(term)[1])[-1] for term in tree.terms_of(vector.inner)]
        if is_squared and any(isinstance(end, tree.Name) and end.id[0].islower() for end in ends):
            cursor.in_norm = False
            return tree.Group(tree.Product((tree.Transpose(vector), vector)))
    except NotationError:
        pass  # the sign was no norm, as in KL(P ‖ Q)
    cursor.in_norm = False
    cursor.at = start
    raise cursor.unexpected()
