"""Find the d's of derivatives and of integrals, as in dY/dX and ∫ 2x dx."""

from __future__ import annotations

import re
from dataclasses import replace

from symreg.errors import Span
from symreg.notation import names
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

_CLOSING = re.compile(r"([a-ce-z]{0,2})((?:d[a-ce-z])*d[a-ce-z]?)")  # xdx, dxdy, or the d of dθ


def with_differentials(tokens: list[Token], scope: Scope) -> list[Token]:
    """The tokens, with the d of each differential made a token of its own, the same as ∂."""
    words = scope.values | {token.text for token in tokens if token.kind in LETTER_KINDS}
    marked: set[int] = set()
    for at, token in enumerate(tokens):
        if token.is_(Kind.COMMAND, "fraction"):
            top, bottom = at + 2, _after_bracket(tokens, at + 1) + 1
            stop = _after_bracket(tokens, bottom - 1) - 1
        elif token.is_(Kind.OPERATOR, "/") and at + 1 < len(tokens):
            top = _start_of_differential(tokens, at)
            is_bracketed = tokens[at + 1].kind is Kind.OPEN
            bottom = at + 1 + is_bracketed
            stop = _after_bracket(tokens, at + 1) - 1 if is_bracketed else bottom + 1
        else:
            continue
        if not (0 <= top < bottom < len(tokens) and _starts_with_d(tokens[top], scope)):
            continue
        if _is_differential(tokens, bottom, words) and _starts_with_d(tokens[bottom], scope):
            rest = [k for k in range(bottom + 1, stop) if _starts_with_d(tokens[k], scope)]
            marked |= {top, bottom, *(k for k in rest if tokens[k - 1].text != "d")}
    split: list[Token] = []
    for at, token in enumerate(tokens):
        if at in marked:
            source, start = token.span.source, token.span.start
            split.append(Token(Kind.COMMAND, "partial", Span(source, start, start + 1), token.spaced))
            if len(token.text) > 1:
                split.append(
                    replace(token, kind=Kind.NAME, text=token.text[1:], span=Span(source, start + 1, token.span.end))
                )
        else:
            split.append(token)
    return _with_integrals_closed(split)


def _with_integrals_closed(tokens: list[Token]) -> list[Token]:
    """The tokens, with the d that closes each integral made a token of its own, even in a word such as xdx."""
    found: list[Token] = []
    opened: list[int] = []  # the depth in brackets of each integral that waits for its d
    depth = 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        depth += (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE)
        while opened and (opened[-1] > depth or (opened[-1] == depth and token.kind is Kind.RELATION)):
            opened.pop()
        if token.is_(Kind.COMMAND, "integral"):
            opened.append(depth)
        is_letters = token.kind is Kind.WORD or (token.kind is Kind.NAME and token.text.startswith("d"))
        word = _CLOSING.fullmatch(token.text) if is_letters and opened[-1:] == [depth] else None
        is_bare = word is not None and word[0].endswith("d") and len(word[2]) % 2 == 1
        if word is None or (is_bare and (token.subscript or following is None or following.kind not in LETTER_KINDS)):
            found.append(token)
            continue
        pieces = [*([(Kind.WORD, word[1])] if word[1] else [])]
        for at, letter in enumerate(word[2]):
            pieces.append((Kind.NAME, letter) if at % 2 else (Kind.COMMAND, "differential"))
        found += [Token(kind, text, token.span, token.spaced) for kind, text in pieces]
        found[-1].subscript = token.subscript
        del opened[-((len(word[2]) + 1) // 2) :]
    return found


def _starts_with_d(token: Token, scope: Scope) -> bool:
    if token.text == "d":
        return token.kind in LETTER_KINDS and not token.subscript
    return token.kind is Kind.WORD and token.text[0] == "d" and token.subscripted not in scope.values


def _is_differential(tokens: list[Token], at: int, words: frozenset[str]) -> bool:
    """Whether the token below the line is d and a variable, as dx and dPrice are, and df and days are not."""
    rest = tokens[at].text[1:]
    if not rest:
        operands = (*LETTER_KINDS, Kind.FUNCTION)
        return at + 1 < len(tokens) and (tokens[at + 1].kind in operands or tokens[at + 1].is_(Kind.OPEN, "("))
    return rest != "f" and (len(rest) == 1 or rest[0].isupper() or rest in words or rest in names.GREEK)


def _after_bracket(tokens: list[Token], at: int) -> int:
    depth = 0
    for k in range(at, len(tokens)):
        depth += (tokens[k].kind is Kind.OPEN) - (tokens[k].kind is Kind.CLOSE)
        if depth <= 0:
            return k + 1
    return len(tokens)


def _start_of_differential(tokens: list[Token], slash: int) -> int:
    """Where the dy before a slash starts, or -1 if there is none."""
    depth = 0
    for at in range(slash - 1, max(-1, slash - 200), -1):
        token = tokens[at]
        depth += (token.kind is Kind.CLOSE) - (token.kind is Kind.OPEN)
        if depth < 0 or (depth == 0 and (token.kind is Kind.RELATION or token.is_(Kind.OPERATOR, "+", "-", "*", "/"))):
            break
        if depth == 0 and token.kind in LETTER_KINDS and token.text.startswith("d"):
            return at - (at > 0 and tokens[at - 1].text == "d")
    return -1
