"""A formula as tokens nested in their brackets. Unlike a tree, it exists for a formula that is mistyped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise

from symreg.errors import Span, excerpt
from symreg.notation.reading.limits import MAX_DEPTH, too_deep
from symreg.notation.reading.tokens import FUNCTIONS, Kind, Token
from symreg.notation.reading.tokens import SIGNS as TOKENS

Tokens = Sequence[Token]
SIGNS = ("+", "-", "±")
GRIDS = ("matrix", "cases")
_STRICT_OPENERS = {"}": ("{",), "end": GRIDS}  # LaTeX itself pairs these
_LINKS = (*SIGNS, "*", "/", ",")
_SEPARATORS = (Kind.BREAK, Kind.TAB, Kind.STOP)


@dataclass(slots=True)
class Group(Token):
    """A pair of brackets, a matrix or an exponent. Its text is the sign that opens it."""

    inside: Tokens = ()
    closer: str = ""


@dataclass(slots=True)
class Part:
    """The tokens between two separators, and the separator before them."""

    sign: Token | None
    tokens: list[Token] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return span_of(self.tokens)

    @property
    def is_negative(self) -> bool:
        return self.sign is not None and self.sign.text == "-"


@dataclass
class Outline:
    """A row that carries on the one above it is joined to it. A bracket without a partner is a plain token."""

    tokens: Tokens

    @cached_property
    def texts(self) -> frozenset[str]:
        """Those of its tokens, at any depth. They show quickly whether a rule has anything to look at."""
        return frozenset(token.text for token in self.all)

    @cached_property
    def all(self) -> list[Token]:
        """Its tokens at any depth."""
        return list(flat(self.tokens))

    @cached_property
    def groups(self) -> list[Group]:
        return [token for token in self.all if isinstance(token, Group)]

    @cached_property
    def levels(self) -> list[Tokens]:
        """Its own tokens, and the inside of every group."""
        return [self.tokens, *(group.inside for group in self.groups)]

    @cached_property
    def chains(self) -> list[list[Part]]:
        """The sides of each statement."""
        return [sides for clause in clauses(self.tokens) for item in items(clause) if (sides := sides_of(item.tokens))]

    @cached_property
    def sums(self) -> list[list[Part]]:
        """The terms of each sum, at any depth."""
        signed = (level for level in self.levels if len(level) > 2 and any(map(is_sign, level)))
        ends = (*_SEPARATORS, Kind.COMMA, Kind.RELATION)
        sides = (side for level in signed for side in split(level, [token.kind in ends for token in level]))
        return [terms for side in sides if len(terms := terms_of(side.tokens)) > 1]


def outline_of(tokens: Tokens) -> Outline:
    return Outline(_nested(tokens))


@cache
def spellings_of(texts: tuple[str, ...]) -> tuple[str, ...]:
    """How the lexer's tables spell some tokens. A formula in ASCII that holds none of these need not be cut up."""
    tables = {spelt: text for spelt, (_, text) in TOKENS.items()} | FUNCTIONS
    return tuple(spelt for spelt, text in tables.items() if text in texts and spelt.isascii())


def _nested(tokens: Tokens) -> Tokens:
    found: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.kind is Kind.OPEN:
            opened.append(len(found))
            if len(opened) > MAX_DEPTH:
                raise too_deep(token.span)
        elif token.kind is Kind.CLOSE and (start := _partner(token, found, opened)) is not None:
            opener, inside = found[start], found[start + 1 :]
            inside = _tidied(inside, is_grid=opener.text in GRIDS)
            span = Span(token.span.source, opener.span.start, max(token.span.end, opener.span.end))
            found[start:] = [Group(Kind.OPEN, opener.text, span, inside=inside, closer=token.text)]
            continue
        found.append(token)
    return _tidied(found, is_grid=False)


def _partner(closer: Token, found: Tokens, opened: list[int]) -> int | None:
    """Where the bracket that a token closes stands. It is taken off the list of open ones, with any inside it."""
    if openers := _STRICT_OPENERS.get(closer.text):
        while opened and found[opened[-1]].text not in openers:
            opened.pop()
    elif opened and found[opened[-1]].text in ("{", *GRIDS):
        return None
    return opened.pop() if opened else None


def _tidied(tokens: list[Token], *, is_grid: bool) -> list[Token]:
    """With each exponent as a group, and without the braces round one name or the breaks within a statement."""
    kept: list[Token] = []
    for token in tokens:
        is_braced = isinstance(token, Group) and token.text == "{"
        if kept and kept[-1].text == "^" and not isinstance(kept[-1], Group):
            inside = inside_of(token) if is_braced else [token]
            kept[-1] = Group(Kind.OPEN, "^", span_of([kept[-1], token]), inside=inside)
        elif is_braced and len(inside_of(token)) == 1 and not any(each.text == "fraction" for each in kept[-2:]):
            kept += inside_of(token)
        elif is_grid or token.text != "&":
            while not is_grid and kept and kept[-1].kind is Kind.BREAK and _carries_on(token):
                kept.pop()
            if is_grid or not (token.kind is Kind.BREAK and kept and (_carries_on(kept[-1]) or kept[-1].text == "gap")):
                kept.append(token)
            elif kept[-1].text == "gap":
                kept[-1] = token
    return kept


def _carries_on(token: Token) -> bool:
    return token.kind is Kind.RELATION or (token.text in _LINKS and token.kind is not Kind.TEXT)


def inside_of(token: Token) -> Tokens:
    return token.inside if isinstance(token, Group) else ()


def flat(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        if isinstance(token, Group):
            yield from flat(token.inside)


def span_of(tokens: Tokens) -> Span:
    return Span(tokens[0].span.source, tokens[0].span.start, max(token.span.end for token in tokens))


def quoted(tokens: Tokens) -> str:
    """As the author typed them, on one line."""
    return excerpt(span_of(tokens).text)


def spelling(tokens: Tokens) -> tuple[str, ...]:
    """What is the same for two pieces of a formula that differ only in their layout."""
    return tuple(piece for token in tokens for piece in _spelt(token))


def _spelt(token: Token) -> tuple[str, ...]:
    """The end of a group is marked, since E(X^2) is not E(X)^2."""
    return (token.text, *spelling(token.inside), "") if isinstance(token, Group) else (token.subscripted,)


def is_sign(token: Token) -> bool:
    return token.kind is Kind.OPERATOR and token.text in SIGNS


def is_dots(token: Token) -> bool:
    return token.kind in (Kind.COMMAND, Kind.UNKNOWN) and "dots" in token.text


def split(tokens: Tokens, is_separator: Sequence[bool]) -> list[Part]:
    """The parts that are not empty."""
    parts = [Part(None)]
    for token, separates in zip(tokens, is_separator, strict=True):
        if separates:
            parts.append(Part(token))
        else:
            parts[-1].tokens.append(token)
    return [part for part in parts if part.tokens]


def clauses(tokens: Tokens) -> list[Tokens]:
    """What stands between breaks, cells and stops."""
    return [part.tokens for part in split(tokens, [token.kind in _SEPARATORS for token in tokens])]


def items(tokens: Tokens) -> list[Part]:
    return split(tokens, [token.kind is Kind.COMMA for token in tokens])


def sides_of(tokens: Tokens) -> list[Part]:
    return split(tokens, [token.kind is Kind.RELATION for token in tokens])


def terms_of(tokens: Tokens) -> list[Part]:
    return split(tokens, [is_sign(token) for token in tokens])


def rows_of(tokens: Tokens) -> list[Part]:
    return split(tokens, [token.is_(Kind.BREAK, "row") for token in tokens])


def equations(outline: Outline) -> Iterator[tuple[Part, Part]]:
    """The sides on either hand of each equals sign."""
    for sides in outline.chains:
        yield from ((left, right) for left, right in pairwise(sides) if right.sign and right.sign.text == "=")
