"""Read a word or a name, with the accents, subscript and label that belong to it."""

from __future__ import annotations

import re

from symreg.notation import names
from symreg.notation.reading.lexing import spelling
from symreg.notation.reading.lexing.scanner import Scanner
from symreg.notation.reading.tokens import LETTER_KINDS, Kind

_IDENTIFIER = re.compile(r"\w+(?:\.\w+)*")
_NAMING_SUPERSCRIPT = re.compile(r"\(\w{1,3}\)|[a-z]{3,}|th|\\(?:text|mathrm)\{\s*[A-Za-z][A-Za-z. ]+\}")
_SQUARE_INDEX = re.compile(r"\[([0-9]+|[ijt](?:[-+][0-9]+)?)\]")


def word(scanner: Scanner, at: int, end: int) -> int | None:
    """Letters at a position. A name in scope, such as floor.area, is taken whole."""
    if scanner.text[at] == "ⁿ" and not scanner.scope.literal:  # a letter to Unicode, but an exponent here
        return None
    if not scanner.latex and (identifier := _IDENTIFIER.match(scanner.text, at, end)):
        whole = identifier[0]
        if len(whole) > 1 and whole in scanner.scope.values and scanner.text[identifier.end() :][:1] != "{":
            return scanner.emit(Kind.NAME, whole, at, identifier.end())
    found = spelling.stem_at(scanner.text, at, end)
    if found is None:
        return None
    stem, subscript, after = found
    is_bare = stem == scanner.text[at : at + len(stem)] and stem not in names.GREEK
    return name(scanner, Kind.WORD if is_bare else Kind.NAME, stem, at, after, end, subscript)


def in_backticks(scanner: Scanner, at: int, end: int) -> int | None:
    """A name such as `floor area`. Inline code, such as `r mean(x)`, is unknown."""
    close = scanner.text.find("`", at + 1, end)
    if close <= at + 1:
        return None
    is_code = re.match(r"r\s|\{\w+\}", scanner.text[at + 1 : close])
    quoted = names.from_words(scanner.span(at + 1, close).text)
    return scanner.emit(Kind.UNKNOWN if is_code or not quoted else Kind.NAME, quoted, at, close + 1)


def name(scanner: Scanner, kind: Kind, stem: str, start: int, at: int, end: int, subscript: str = "") -> int:
    """Emit a name whose stem runs from ``start`` to ``at``, with its scripts, whichever order they come in."""
    text = scanner.text
    postponed: list[tuple[int, int]] = []  # a power or prime written before the subscript, as in x^2_i
    label = ""
    while at < end:
        here = scanner.skip_space(at, end) if scanner.latex else at
        if not scanner.latex and (accent := spelling.spelled_accent_at(text, at, end)):
            kind, stem, at = Kind.NAME, names.with_accent(stem, accent[0]), accent[1]
        elif not subscript and (found := _subscript(scanner, here, end, stem)):
            subscript, at = found
        elif kind is not Kind.FUNCTION and text.startswith("^", here, end):
            content, is_label, after = _superscript(scanner, here, end, stem)
            if content in ("*", r"\ast", r"\star"):
                kind, stem = Kind.NAME, names.with_accent(stem, "star")
            elif is_label:
                label = names.tidy_subscript(content)
            elif not subscript and text.startswith("_", after):
                postponed.append((here, after))
            else:
                break
            at = after
        elif not subscript and here < end and text.startswith("'_", here):
            postponed.append((here, here + 1))
            at = here + 1
        else:
            break
    scanner.emit(kind, stem, start, at, f"{subscript}^{label}" if label else subscript)
    for piece in postponed:
        scanner.scan(*piece)
    return at


def after_braces(scanner: Scanner, at: int, end: int) -> int | None:
    r"""A subscript on a name that stands alone in braces, as in {\bf X}_1, belongs to that name."""
    tokens, depth = scanner.tokens, 0
    while depth < len(tokens) and tokens[-1 - depth].is_(Kind.CLOSE, "}"):
        depth += 1
    first = len(tokens) - 2 * depth - 1
    if first < 0 or scanner.text[at - 1] != "}" or (first and tokens[first - 1].is_(Kind.OPERATOR, "^")):
        return None
    own, start = tokens[first + depth], tokens[first].span.start - scanner.offset
    is_alone = all(token.span.text == "{" for token in tokens[first : first + depth])  # an argument's braces have none
    if not is_alone or own.kind not in LETTER_KINDS or own.subscript or not _subscript(scanner, at, end, own.text):
        return None
    scanner.spaced = tokens[first].spaced
    del tokens[first:]
    return name(scanner, own.kind, own.text, start, at, end)


def _superscript(scanner: Scanner, at: int, end: int, stem: str) -> tuple[str, bool, int]:
    """What a superscript holds, whether that is a label as in t^{act} and x^{(1)}, and where it ends."""
    text = scanner.text
    first, last, after = scanner.script(at + 1, end)
    content = text[first:last].strip()
    is_set_apart = text[first - 1] == "{" or content.startswith("\\")
    if text[first - 1 : after] == "(i)":
        content, is_set_apart = "(i)", True
    is_variable = content in scanner.scope.values or content in names.GREEK
    if not is_set_apart or is_variable or stem == "e":
        return content, False, after
    may_be_label = scanner.latex or content.startswith("(")
    return content, may_be_label and _NAMING_SUPERSCRIPT.fullmatch(content) is not None, after


def _subscript(scanner: Scanner, at: int, end: int, stem: str) -> tuple[str, int] | None:
    """The subscript at a position, as in x_1, x_{ij}, x₁ or x[1], and where it ends."""
    if not scanner.latex and (index := _SQUARE_INDEX.match(scanner.text, at, end)):
        return index[1], index.end()
    if not scanner.text.startswith("_", at, end):
        return spelling.lowered_at(scanner.text, at, end)
    at = scanner.skip_space(at + 1, end)
    if found := spelling.bare_subscript_at(scanner.text, at, end, stem, latex=scanner.latex):
        return found
    start, stop, after = scanner.argument(at, end)
    subscript = names.tidy_subscript(scanner.text[start:stop])
    return (subscript, after) if subscript else None
