"""Read what follows a value and applies to it: an exponent, a transpose, %, !, a unit or an evaluation bar."""

from __future__ import annotations

from symreg.errors import NotationError, UnsupportedNotationError
from symreg.notation import names, tree
from symreg.notation.reading.parsing.cursor import Cursor
from symreg.notation.reading.tokens import Kind, Token
from symreg.notation.tree import Node
from symreg.units import Unit


def applied_to(cursor: Cursor, node: Node) -> Node | None:
    """The node with the next sign applied to it, or None if no such sign follows."""
    token = cursor.token
    if cursor.accept(Kind.OPERATOR, "^"):
        return _raised(cursor, node)
    if cursor.accept(Kind.OPERATOR, "'") or cursor.accept(Kind.COMMAND, "transpose"):
        return tree.Transpose(node)
    if cursor.accept(Kind.OPERATOR, "%"):
        if isinstance(node, tree.Name) and (cursor.token.kind is Kind.NUMBER or cursor.token.text == "%"):
            raise UnsupportedNotationError("symreg does not read a remainder", token.span)
        return node if isinstance(node, tree.Name) else tree.Percent(node)
    if cursor.accept(Kind.OPERATOR, "!"):
        if cursor.token.is_(Kind.OPERATOR, "!"):
            raise UnsupportedNotationError("symreg does not read a double factorial", token.span)
        return tree.Function("factorial", (node,))
    if token.is_(Kind.UNIT, "") and token.unit:
        cursor.take()
        if isinstance(node, tree.Quantity):  # '$5 million' and '$3 per hour'
            return tree.Quantity(node.value, Unit(f"{node.unit} {token.unit}"))
        return tree.Quantity(node, token.unit)
    if cursor.accept(Kind.SUBSCRIPT, "+"):
        if isinstance(node, tree.Power):  # (x - k)^2_+ is the square of the positive part
            return tree.Power(tree.Function("max", (tree.ZERO, tree.bare(node.base))), node.exponent)
        return tree.Function("max", (tree.ZERO, tree.bare(node)))
    is_bar = token.is_(Kind.BAR, "|") and not cursor.in_bars
    script = cursor.tokens[cursor.at + is_bar]
    if script.kind is Kind.SUBSCRIPT and "=" in script.text and not starts_limits(cursor):
        cursor.at += 1 + is_bar
        return _evaluated(cursor, node, script)
    return None


def starts_limits(cursor: Cursor) -> bool:
    """Whether two limits follow, as in |_1^3, |_{x=1}^3 and, after a bracket, _{x=1}^3 or ]_1^3."""
    is_bar = cursor.token.is_(Kind.BAR, "|") and not cursor.in_bars
    script = cursor.tokens[cursor.at + is_bar]
    is_enclosed = cursor.tokens[cursor.at - 1].is_(Kind.CLOSE, "]")
    is_limit = script.kind is Kind.SUBSCRIPT and (is_bar or is_enclosed or "=" in script.text)
    return is_limit and cursor.tokens[cursor.at + is_bar + 1].is_(Kind.OPERATOR, "^")


def between_limits(cursor: Cursor, term: Node, *, is_first: bool) -> Node:
    """A term at the upper limit, less the term at the lower. After other terms, it must show where it starts."""
    start, last = cursor.at, cursor.tokens[cursor.at - 1]
    is_enclosed = last.is_(Kind.CLOSE, "]") or (last.is_(Kind.CLOSE, "}") and last.span.text == r"\right")
    has_bar = cursor.accept(Kind.BAR, "|")
    lower = cursor.setting.read(cursor.take().span)
    cursor.take()
    limits, variables = [], set()
    for limit in (cursor.exponent(), lower):
        match limit:
            case tree.Comparison((tree.Name(name), value), ("=",)) | tree.Indicator(
                (tree.Comparison((tree.Name(name), value), ("=",)),)
            ):
                variables.add(name)
                limits.append(value)
            case _:
                limits.append(limit)
    may_be_entry = tree.contains(term, tree.Transpose) or not all(name.islower() for name in tree.names(term))
    if not variables and (has_bar or not (may_be_entry or isinstance(tree.bare(term), tree.Name))):  # as [A]_{12}^2 is
        variables = set(tree.names(term)) - set(tree.names(*limits))
    is_term_over = cursor.token.kind in (Kind.STOP, Kind.CLOSE, Kind.RELATION) or cursor.token.text in ("+", "-")
    is_plain = not any(
        tree.contains(part, tree.Comparison, tree.Tuple, tree.Call, tree.Derivative) for part in (term, *limits)
    )
    if len(variables) != 1 or not (is_plain and is_term_over and (is_first or is_enclosed)):
        hint = "Write it as [...]_{x=1}^{3}."
        raise UnsupportedNotationError("it is unclear what these limits apply to", cursor.since(start), hint)
    at_upper, at_lower = (tree.At(term, tuple(variables), (limit,)) for limit in limits)
    return tree.Group(tree.difference(at_upper, at_lower))


def _raised(cursor: Cursor, base: Node) -> Node:
    """A power or a transpose, just after its ^. A base of e is the constant, unless e is a variable or a residual."""
    texts = cursor.upcoming(3)
    is_braced = texts[0] == "{" and texts[2:] == ["}"]
    sign = texts[is_braced]
    is_variable = "T" in cursor.scope.values or (base == tree.Name("e") and not cursor.setting.is_e_a_variable)
    if sign == "transpose" or (sign == "T" and not is_variable and not isinstance(base, tree.Number)):
        cursor.at += 3 if is_braced else 1
        return tree.Transpose(base)
    following = cursor.upcoming(4)
    is_inverse_transpose = following == ["{", "-", "T", "}"] and not is_variable and _looks_like_matrix(base)
    if is_inverse_transpose or following == ["{", "-", "transpose", "}"]:
        cursor.at += 4
        return tree.Transpose(tree.Power(base, tree.Negative(tree.ONE)))
    exponent = cursor.exponent()
    if base == tree.Name("e"):
        is_residual = exponent == tree.TWO and (cursor.setting.is_e_a_variable or cursor.in_series)
        if not is_residual and "e" not in cursor.scope.values:
            base = tree.Constant("e", span=base.span)
    return tree.Power(base, exponent)


def _evaluated(cursor: Cursor, node: Node, script: Token) -> Node:
    """The node at the point that a subscript such as x = 3 gives."""
    read = cursor.setting.read(script.span)
    point = {}
    for item in read.items if isinstance(read, tree.Tuple) else (read,):
        match item:
            case tree.Comparison((tree.Name(variable), value), ("=",)):
                point[variable] = value
            case _:
                raise NotationError("this is no point to evaluate at", script.span, "Write it as x = 3.")
    return tree.At(node, tuple(point), tuple(point.values()))


def _looks_like_matrix(node: Node) -> bool:
    own = [names.parts(name) for name in tree.names(node)]
    is_lettered = bool(own) and all(each.is_letter and each.stem[0].isupper() for each in own)
    return tree.contains(node, tree.Transpose) or (is_lettered and not tree.contains(node, tree.Number))
