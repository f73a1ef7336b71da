"""Read a name, and decide whether a bracket after it holds its arguments, as in f(x), or a factor, as in b(x + 1)."""

from __future__ import annotations

import re
from dataclasses import replace

from symreg.errors import UnsupportedNotationError
from symreg.notation import names, tree
from symreg.notation.reading.parsing import brackets
from symreg.notation.reading.parsing.cursor import Cursor
from symreg.notation.reading.tokens import Kind, Token
from symreg.notation.tree import Node

_OPERATORS = frozenset(
    {"Var", "var", "Cov", "cov", "Cor", "Corr", "cor", "tr", "Pr", "det", "trace", "Tr", "Phi", "Gamma"}
)
_BRACED_OPERATORS = _OPERATORS | {"E", "Ebm", "V", "P"}
_SPREADS = frozenset({"s", "sigma", "se", "SE", "sd", "SD"})  # s{b} is the standard error of b, and s²{b} its square
_INVERTIBLE = ("Phi", "F", "f", "g", "h", "G", "erf")


def named(cursor: Cursor) -> Node:
    """What starts with a name: an indicator, a function's value, pi, or the name alone."""
    token = cursor.take()
    head = token.text
    if head.startswith("I_{") and re.search(r"[<>=≤≥]|ge|le", head) and token.span.text:
        return brackets.indicator_of(cursor, token.span, skip=token.span.text.index("_") + 1)
    if cursor.token.is_(Kind.OPERATOR, "^") and (head == "chi" or head in cursor.scope.functions):
        _refuse_raised_function(cursor, head)
    if cursor.upcoming(6) == ["^", "{", "-", "1", "}", "("] and names.parts(head).stem in _INVERTIBLE:
        cursor.at += 5
        return _call(cursor, f"{head}^-1", cursor.take())
    if (spread := _spread(cursor, head)) is not None:
        return spread
    if _is_braced_argument(cursor, head):
        return _call(cursor, head, cursor.take())
    primes = _count_primes(cursor)
    opener = cursor.tokens[cursor.at + primes]
    if opener.is_(Kind.OPEN, "(", "[", "⦃"):
        inside = brackets.inside(cursor, cursor.at + primes)
        if head in ("I", "Ind", "ind", "Ibm") and _is_condition(inside):
            return brackets.bracketed(cursor)
        if _is_call(cursor, head, inside, primes=primes):
            cursor.at += primes + 1
            return replace(_call(cursor, head, opener), primes=primes)
    if head == "pi" and head not in cursor.scope.values | cursor.scope.functions:
        return tree.Constant("pi")
    return tree.Name(head)


def _refuse_raised_function(cursor: Cursor, head: str) -> None:
    """Refuse f^2 and χ²(3). A χ² with no bracket after it is a power, and is left to be read as one."""
    start = cursor.at - 1
    cursor.take()
    cursor.exponent()
    if head != "chi" or cursor.token.is_(Kind.OPEN, "("):
        raise UnsupportedNotationError("symreg does not read a superscript on a function", cursor.since(start))
    cursor.at = start + 1


def _count_primes(cursor: Cursor) -> int:
    primes = 0
    while cursor.tokens[cursor.at + primes].is_(Kind.OPERATOR, "'"):
        primes += 1
    return primes


def _is_call(cursor: Cursor, head: str, inside: list[Token], *, primes: int) -> bool:
    """Whether a name is a function of the bracket after it. The first rule that fits decides."""
    scope = cursor.scope
    if head in scope.functions or _can_only_be_arguments(inside):
        return True
    is_value_elsewhere = head in cursor.setting.values and (primes > 0 or head not in _OPERATORS)
    if is_value_elsewhere or (head == "n" and _is_about_a_mean(inside)):  # n(x̄ - μ)²
        return False
    if primes:
        is_transpose = head[0].isupper() and head not in scope.values  # X'(y - Xb)
        is_one_value = len(inside) == 1 and inside[0].kind in (Kind.NUMBER, Kind.NAME)
        return not is_transpose or is_one_value or head in ("F", "Phi")
    if "hat" in names.parts(head).accents and not names.looks_like_coefficient(head):
        return True  # a fitted value, such as ŷ(3)
    if head in scope.values or head == "pi":
        return False
    is_whole_side = cursor.at == 1 and len(cursor.tokens) == 6  # four tokens, as in b(t), and the two that mark the end
    if is_whole_side and inside and inside[0].kind is Kind.NAME:
        return True
    return not names.is_plainly_a_factor(head)


def _is_condition(inside: list[Token]) -> bool:
    return any(token.kind is Kind.RELATION for token in inside)


def _can_only_be_arguments(inside: list[Token]) -> bool:
    """True of (y | x) and (x, z), which are no factors."""
    bars = [token.text for token in inside if token.kind is Kind.BAR]
    is_conditional = "given" in bars or len(bars) % 2 == 1
    return is_conditional or (any(token.kind is Kind.COMMA for token in inside) and not _is_condition(inside))


def _is_about_a_mean(inside: list[Token]) -> bool:
    return len(inside) > 1 and any("bar" in names.parts(token.text).accents for token in inside)


def _call(cursor: Cursor, head: str, opener: Token) -> tree.Call:
    """Read the arguments, and any conditions after a bar, up to the partner of the bracket just taken."""
    given: list[Node] = []

    def arguments(cursor: Cursor) -> list[Node]:
        items = brackets.listed(cursor)
        if cursor.accept(Kind.BAR, "|", "given"):
            given.extend(brackets.listed(cursor))
        return items

    return tree.Call(head, tuple(brackets.enclosed(cursor, opener, arguments, call=True)), tuple(given))


def _opens_braces(cursor: Cursor, at: int) -> bool:
    """Whether braces that a reader would see open at a position. In LaTeX, bare ones only group."""
    token = cursor.tokens[at]
    return token.is_(Kind.OPEN, "⦃") or (token.is_(Kind.OPEN, "{") and not cursor.scope.latex)


def _holds_one_name(cursor: Cursor, at: int) -> bool:
    """Whether the bracket at a position holds a name alone, which a product would not need to bracket."""
    return [token.kind for token in cursor.tokens[at : at + 3]] == [Kind.OPEN, Kind.NAME, Kind.CLOSE]


def _is_braced_argument(cursor: Cursor, head: str) -> bool:
    """Whether braces follow as in E{2Y} and MSE{b}, rather than as in n{1 - p}."""
    if not _opens_braces(cursor, cursor.at):
        return False
    if _holds_one_name(cursor, cursor.at):
        return head != "pi" and not names.looks_like_coefficient(head)
    if _is_condition(brackets.inside(cursor, cursor.at)) and head[0].isupper() and head[0] != "I":
        return head not in cursor.scope.values  # an event, as in P_θ{X > 1}
    return head in _BRACED_OPERATORS and (head in _OPERATORS or head not in cursor.scope.values)


def _spread(cursor: Cursor, head: str) -> Node | None:
    """Read s{b₁}, σ²{Y} or s²(b₁) as a function's value. None for a product, such as σ²{1 + 1/n}."""
    if names.without_hat(head) not in _SPREADS or head in cursor.scope.coefficients:
        return None
    texts = cursor.upcoming(4)
    square = next((len(each) for each in (["^", "2"], ["^", "{", "2", "}"]) if texts[: len(each)] == each), 0)
    at = cursor.at + square
    if _opens_braces(cursor, at):
        is_applied = not _is_multiplier(brackets.inside(cursor, at))
    else:
        is_applied = cursor.tokens[at].is_(Kind.OPEN, "(", "[") and _holds_one_name(cursor, at)
        is_applied = is_applied and not cursor.tokens[at].spaced and cursor.tokens[at + 3].text != "^"
    if not is_applied:
        return None
    start, cursor.at = cursor.at - 1, at
    value = _call(cursor, head, cursor.take())
    return tree.Power(value.placed(cursor.since(start)), tree.TWO) if square else value


def _is_multiplier(inside: list[Token]) -> bool:
    """Whether the inside of a bracket is what multiplies a variance: 1 - h, 1/n + ..., X'X or I - H."""
    if not inside or inside[0].text in ("1", "I", "Ibm"):
        return True
    if all(token.kind in (Kind.NUMBER, Kind.OPERATOR) for token in inside):
        return True
    return any(token.text in ("/", "fraction", "'", "transpose") for token in inside)
