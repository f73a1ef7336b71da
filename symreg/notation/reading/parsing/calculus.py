"""Read derivatives, integrals, and sums and products over an index."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from symreg.errors import NotationError, Span, UnsupportedNotationError
from symreg.notation import indices, names, tree
from symreg.notation.reading.parsing import factors
from symreg.notation.reading.parsing.cursor import Cursor
from symreg.notation.reading.tokens import CLOSERS, Kind
from symreg.notation.tree import Node

_TRANSPOSES = (
    ["'"],
    ["transpose"],
    ["^", "T"],
    ["^", "transpose"],
    *(["^", "{", sign, "}"] for sign in ("T", "transpose", "'")),
)


def derivative(cursor: Cursor, *, stacked: bool) -> Node:
    r"""Read ∂y/∂x or ∂/∂x (...). ``stacked`` says that it is set as a \frac."""
    start = cursor.at
    cursor.at += 1 + stacked
    order = _order(cursor)
    operand = (cursor.product() if stacked else cursor.power()) if factors.starts_factor(cursor) else None
    cursor.require(*((Kind.CLOSE, "}") if stacked else (Kind.OPERATOR, "/")))
    opener = cursor.take() if cursor.token.kind is Kind.OPEN else None
    below: list[_Differential] = []
    while len(below) < order and cursor.accept(Kind.COMMAND, "partial"):
        below.append(_differential(cursor))
        if not opener and sum(each.count for each in below) >= order:
            break
    if sum(each.count for each in below) > order:  # the 2 of ∂ℓ/∂σ² is no order
        below = [each.as_square() for each in below]
    variables = tuple(each.name for each in below for _ in range(each.count))
    squared = {each.name for each in below if each.is_squared}
    if len(variables) != order or any(each.name in squared and not each.is_squared for each in below):
        hint = "Give the same order above and below the line."
        raise UnsupportedNotationError("the order of this derivative is unclear", cursor.since(start), hint)
    if opener:
        cursor.require(Kind.CLOSE, CLOSERS[opener.text])
    return _applied(cursor, operand, variables, tuple(sorted(squared)))


def gradient(cursor: Cursor) -> Node:
    """Read on from the ∇ of ∇_β S, ∇S(β) or ∇²S(β). That of ∇y_t is a difference, and is refused."""
    start = cursor.at - 1
    named = None
    order = _order(cursor)
    if cursor.token.kind is Kind.SUBSCRIPT:
        named = cursor.setting.read(cursor.take().span)
    order = max(order, _order(cursor))
    node = _applied(cursor, None, ())
    if isinstance(node, tree.Derivative):
        calls = [part for part in tree.walk(node.operand) if isinstance(part, tree.Call)]
        is_of_one_call = len(calls) == 1 and len(calls[0].arguments) == 1 and node.operand in (*calls, *_logs(calls))
        named = named or (calls[0].arguments[0] if is_of_one_call else None)
        is_label = isinstance(node.operand, tree.Name) and not names.parts(node.operand.id).subscript
        if isinstance(named, tree.Name) and order <= 2 and (is_label or named.id in tree.names(node.operand)):
            return replace(node, variables=(named.id,) * order)
    cursor.at = start
    raise cursor.unexpected()


def _logs(calls: list[tree.Call]) -> list[Node]:
    return [tree.Function(name, (call,)) for call in calls for name in ("log", "ln")]


def _applied(cursor: Cursor, operand: Node | None, variables: tuple[str, ...], squared: tuple[str, ...] = ()) -> Node:
    """The derivative of an operand, or else of what follows."""
    bar = None
    if operand is None:
        operand, bar = _without_bar(_operand(cursor))
    node = tree.Derivative(tree.bare(operand), variables, squared=squared)
    return replace(bar, operand=node) if bar else node  # the value is put in after differentiating


def _operand(cursor: Cursor) -> Node:
    """A bracket ends it, unless that is transposed, as in (y - Xβ)ᵀ(y - Xβ)."""
    if cursor.token.kind is not Kind.OPEN:
        return cursor.product()
    start, first = cursor.at, cursor.power()
    if isinstance(first, tree.Transpose) and factors.starts_factor(cursor):
        return tree.Product((first, *tree.factors_of(cursor.product())), span=cursor.since(start))
    return first


@dataclass(frozen=True)
class _Differential:
    name: str
    count: int
    is_squared: bool

    def as_square(self) -> _Differential:
        is_variance = self.count == 2 and not self.is_squared and names.parts(self.name).stem in names.SPREADS
        return _Differential(self.name, 1, is_squared=True) if is_variance else self


def _differential(cursor: Cursor) -> _Differential:
    """Read on from the ∂ of ∂x², ∂(σ²)² or ∂βᵀ. A transpose only says how the result is laid out."""
    opener = cursor.take() if cursor.token.is_(Kind.OPEN, "(", "{") else None
    if cursor.token.kind is not Kind.NAME:
        raise UnsupportedNotationError("a derivative is taken with respect to a name", cursor.token.span)
    name = cursor.take().text
    own = _Differential(name, _order_below(cursor), is_squared=False)
    if opener is None:
        return own
    if opener.text == "(" and (own := own.as_square()).count > 1:
        raise UnsupportedNotationError("a derivative is taken with respect to a name", opener.span)
    cursor.require(Kind.CLOSE, CLOSERS[opener.text])
    if (count := _order_below(cursor)) == 1:
        return own
    own = own.as_square()
    return replace(own, count=own.count * count)


def _order_below(cursor: Cursor) -> int:
    for transpose in _TRANSPOSES:
        if cursor.upcoming(len(transpose)) == transpose:
            cursor.at += len(transpose)
            return 1
    return _order(cursor)


def integral(cursor: Cursor) -> Node:
    """Read on from the ∫ of a polynomial between two finite limits. Any other integral is refused."""
    start, depth = cursor.at - 1, cursor.depth
    lower = upper = None
    with suppress(NotationError):
        for _ in range(2):
            if cursor.token.kind is Kind.SUBSCRIPT:
                lower = cursor.setting.read(cursor.take().span)
            elif cursor.accept(Kind.OPERATOR, "^"):
                is_unclear = (
                    cursor.token.kind is Kind.NUMBER and len(cursor.token.span.text) > 1
                )  # TeX raises one digit
                upper = None if is_unclear else cursor.exponent()
        if lower and upper and all(map(_is_plain, (lower, upper))):
            body = tree.ONE if cursor.token.is_(Kind.COMMAND, "differential") else cursor.sum()
            cursor.require(Kind.COMMAND, "differential")
            variable = cursor.take()
            is_polynomial = _is_plain(body) and indices.degree_in(body, variable.text) is not None
            if variable.kind is Kind.NAME and variable.text[0].islower() and is_polynomial:  # dF and dW are measures
                return tree.Integral(body, variable.text, lower, upper)
    cursor.at, cursor.depth = start, depth
    raise UnsupportedNotationError("symreg integrates only a polynomial between two finite limits", cursor.token.span)


def _is_plain(node: Node) -> bool:
    kinds = (tree.Call, tree.Comparison, tree.Indicator, tree.Tuple, tree.Derivative, tree.Quantity, tree.Transpose)
    return not tree.contains(node, *kinds) and tree.Constant("infinity") not in tree.walk(node)


def _order(cursor: Cursor) -> int:
    """The 2 of ∂², or 1 if no exponent follows."""
    if not cursor.accept(Kind.OPERATOR, "^"):
        return 1
    start = cursor.at
    order = cursor.exponent()
    if not (isinstance(order, tree.Number) and order.value.denominator == 1 and 1 <= order.value <= 100):
        raise UnsupportedNotationError("a derivative's order is a whole number up to 100", cursor.since(start))
    return int(order.value)


def _without_bar(node: Node) -> tuple[Node, tree.At | None]:
    """A term without the evaluation bar that closes it, and that bar."""
    if isinstance(node, tree.At):
        return node.operand, node
    if isinstance(node, tree.Product | tree.Quotient | tree.Function):
        last, bar = _without_bar(node.children[-1])
        if bar and node.span and bar.span and node.span.end == bar.span.end:
            return tree.with_children(node, [*node.children[:-1], last]), bar
    return node, None


def series(cursor: Cursor, kind: str) -> Node:
    """Read the limits and the body, just after a Σ or a ∏."""
    sign = cursor.tokens[cursor.at - 1]
    limits = upper = None
    if sign.subscript:
        limits = cursor.setting.read(Span(sign.subscript, 0, len(sign.subscript)))
    for _ in range(2):
        if cursor.token.kind is Kind.SUBSCRIPT:
            script = cursor.take()
            limits = cursor.setting.read(
                script.span if script.span.text.isascii() else Span(script.text, 0, len(script.text))
            )
        elif cursor.accept(Kind.OPERATOR, "^"):
            upper = cursor.exponent()
    outer, cursor.in_series = cursor.in_series, True
    body = cursor.signed(cursor.product)
    cursor.in_series = outer
    match limits:
        case None:
            return tree.Series(kind, body, upper=upper)
        case tree.Name(index):
            return tree.Series(kind, body, index, upper=upper)
        case tree.Comparison((tree.Name(index), lower), ("=",)):
            return tree.Series(kind, body, index, lower, upper)
    raise UnsupportedNotationError(f"symreg does not read the limits of this {kind}", sign.span, "Write i = 1.")
