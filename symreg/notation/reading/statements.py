"""Read a formula: as one expression, or as statements, each a chain of sides with relations between them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from symreg.errors import LimitError, NotationError, Span, SymregError, UnitError, UnsupportedNotationError
from symreg.notation import names, tree
from symreg.notation.reading.drafts import Draft, drafts_of
from symreg.notation.reading.lexing.lexer import tokenize
from symreg.notation.reading.lexing.scanner import is_latex
from symreg.notation.reading.lexing.spelling import name_of_text
from symreg.notation.reading.limits import MAX_DEPTH, too_deep
from symreg.notation.reading.parsing.parser import parse
from symreg.notation.reading.parsing.setting import Setting, setting_of
from symreg.notation.reading.quantities import mark_units
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.tokens import Kind, Token
from symreg.notation.reading.words import resolve_words
from symreg.notation.tree import Node


@dataclass(frozen=True)
class Relation:
    """A sign between two sides, with any conditions that are written over it or after it."""

    sign: str
    span: Span
    conditions: tuple[Node, ...] = ()
    is_cited: bool = False  # something stands over it that is no condition, such as an equation's number
    is_arrow: bool = False  # it leads from a ± to the interval that it gives
    is_adrift: bool = False  # it opens a row under several statements, and may go on from another of them


@dataclass(frozen=True)
class Statement:
    """``sides[0] relations[0] sides[1] ...``. A chain that opens with a relation has None first."""

    sides: tuple[Node | None, ...]
    relations: tuple[Relation, ...]
    span: Span
    after: str = ""  # the word or sign that joins it to the statement before
    is_hypothesis: bool = False


def _tokens(span: Span, scope: Scope, lexed: Sequence[Token] | None = None) -> list[Token]:
    tokens = tokenize(span, scope) if lexed is None else list(lexed)
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE))
        if depth > MAX_DEPTH:
            raise too_deep(token.span)
    return resolve_words(mark_units(tokens, scope, latex=is_latex(span.text, scope)), scope)


def _setting(tokens: list[Token], scope: Scope, span: Span, depth: int = 0) -> Setting:
    inner = replace(scope, latex=is_latex(span.text, scope))

    def read(part: Span) -> Node:
        if depth > 5:
            raise too_deep(part)
        own = [Token(Kind.OPEN, "{", part), *_tokens(part, inner), Token(Kind.CLOSE, "}", part)]
        node = parse(own, _setting(own, inner, part, depth + 1), part)
        if isinstance(node, tree.Indicator) and not re.match(r"\s*\{?\s*(?:\\\{|\(|\[)", part.text):
            return node.conditions[0] if len(node.conditions) == 1 else tree.Tuple(node.conditions)
        return node

    return setting_of(tokens, inner, read)


def whole(text: str) -> Span:
    """The span of all of a text. Text that Python's escapes have mangled is refused."""
    if not isinstance(text, str):
        raise NotationError(f"expected a formula as text, but got {type(text).__name__}", hint="Put it in quotes.")
    if control := re.search(r"[\a\b\f\v]|\t(?=ext|imes|heta|au|ilde)|\r(?=ight|ho)", text):
        hint = "Python has read a backslash as an escape. Put r before the string's opening quote."
        raise NotationError("the formula holds a control character", Span(text, *control.span()), hint)
    return Span(text, 0, len(text))


def read_expression(text: str, scope: Scope | None = None) -> Node:
    """Read text that is one expression or one comparison."""
    span, scope = whole(text), scope or Scope()
    tokens = _tokens(span, scope)
    if not tokens:
        raise NotationError("the formula is empty", hint="Write a number, a name or an expression.")
    return parse(tokens, _setting(tokens, scope, span), span)


@lru_cache(maxsize=4096)
def canonical_name(text: str) -> str:
    r"""The one spelling of a name, so 'beta_2' for '\beta_2'. Other text is a name as it stands."""
    try:
        tokens = tokenize(whole(text), Scope())
    except SymregError:
        return names.from_words(text)
    if len(tokens) == 1 and tokens[0].kind in (Kind.WORD, Kind.NAME, Kind.TEXT):
        return names.with_subscript(name_of_text(tokens[0].text), tokens[0].subscript)
    return names.from_words(text)


def read_statements(span: Span, scope: Scope, lexed: Sequence[Token] | None = None) -> tuple[Statement, ...]:
    """Read every statement in a formula. A side that cannot be read becomes an Unreadable node.

    ``lexed`` is what ``tokenize`` gives for it, if that is at hand.

    >>> [len(each.sides) for each in read_statements(whole("a = 1 + 2 = 3, b = 4"), Scope())]
    [3, 2]
    """
    tokens = _tokens(span, scope, lexed)
    setting = replace(_setting(tokens, scope, span), is_statement=True)
    statements: list[Statement] = []
    is_hypothesis = False
    drafts = drafts_of(tokens)
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        if not draft.signs and following is not None and following.after == ":":
            is_hypothesis = re.fullmatch(r"H(?:cal)?(?:_\w+)?", draft.sides[0][-1].text) is not None
        statement = _finished(draft, setting, is_hypothesis=is_hypothesis)
        condition = _as_condition(statement) if draft.is_condition and draft.after != "where" else None
        if condition is not None and statements and statements[-1].relations:
            *earlier, last = statements[-1].relations
            last = replace(last, conditions=(*last.conditions, condition))
            statements[-1] = replace(statements[-1], relations=(*earlier, last))
        elif statement.sides[0] is None and statements and statements[-1].relations:
            old = statements[-1]
            sides, relations = old.sides + statement.sides[1:], old.relations + statement.relations
            statements[-1] = replace(old, sides=sides, relations=relations, span=old.span.through(statement.span))
        else:
            statements.append(statement)
    return tuple(statements)


def _as_condition(statement: Statement) -> Node | None:
    sides = tuple(side for side in statement.sides if side is not None and not isinstance(side, tree.Unreadable))
    if not statement.relations or len(sides) < len(statement.sides):
        return None
    return tree.Comparison(sides, tuple(relation.sign for relation in statement.relations), span=statement.span)


def _covering(tokens: list[Token]) -> Span:
    """Tokens need not be in the order of their source: the 2 of x^2_i comes after x_i."""
    spans = [token.span for token in tokens]
    return Span(spans[0].source, min(own.start for own in spans), max(own.end for own in spans))


def _finished(draft: Draft, setting: Setting, *, is_hypothesis: bool) -> Statement:
    span = _covering([*draft.signs, *(token for side in draft.sides for token in side)])
    sides: list[Node | None] = []
    for at, side in enumerate(draft.sides):
        if not side and at == 0:
            sides.append(None)
            continue
        place = _covering(side) if side else draft.signs[at - 1].span
        try:
            if (draft.is_cut_short and at == len(draft.signs)) or (draft.is_fragment and at == 0):
                raise UnsupportedNotationError("this side may run over more than one row, or past a wide space", place)
            sides.append(parse(side, setting, place).placed(place))
        except (NotationError, UnitError, LimitError) as error:
            sides.append(tree.Unreadable(error, span=place))
    relations = tuple(replace(_relation(sign, setting), is_adrift=sign is draft.adrift) for sign in draft.signs)
    return Statement(tuple(sides), relations, span, draft.after, is_hypothesis)


def _relation(sign: Token, setting: Setting) -> Relation:
    if sign.text == "→":
        return Relation("≈", sign.span, is_arrow=True)
    if sign.note is None:
        return Relation(sign.text, sign.span)
    try:
        note = setting.read(sign.note)
    except (NotationError, UnitError):
        return Relation(sign.text, sign.span, is_cited=True)
    conditions = note.items if isinstance(note, tree.Tuple) else (note,)
    if all(isinstance(condition, tree.Comparison) for condition in conditions):
        return Relation(sign.text, sign.span, conditions)
    return Relation(sign.text, sign.span, is_cited=True)
