"""Split visible prose into numbers, signs and words. A delimited formula is one token."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from symreg.manuscripts.formats.regions import COMPUTED, Region, Scan


class Kind(Enum):
    NUMBER = auto()
    NAME = auto()  # x, ŷ, b_1, SSE, \hat{y}
    FUNCTION = auto()  # sqrt, √, \frac
    OPERATOR = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    SUFFIX = auto()  # %, ², \,\mathrm{m}
    FORMULA = auto()
    COMPUTED = auto()  # the value of inline code
    SIGN = auto()  # an operator that is not read, such as &times;
    WORD = auto()
    STOP = auto()  # punctuation, a list marker, or the edge of a paragraph
    OTHER = auto()


class Gap(Enum):
    NONE = auto()
    SPACE = auto()
    WIDE = auto()  # between columns, or in the place of code
    LINE = auto()


class Token(NamedTuple):
    """For a formula, ``text`` is what stands between its delimiters, and ``start`` and ``end`` take them in."""

    kind: Kind
    text: str
    start: int
    end: int
    gap: Gap  # before it
    region: Region | None = None


RELATION = re.compile(r"[=≈<>≤≥]|\\(?:approx|[lg]eq?)(?![a-z])")
_LETTER = "[A-Za-zŷŶȳȲα-ωΑ-Ω]"
_GREEK = r"\\(?:alpha|beta|gamma|delta|(?:var)?epsilon|theta|lambda|mu|rho|sigma|tau)(?![A-Za-z])"
_ACCENTED = rf"\\(?:hat|bar|widehat|overline|tilde)(?:\{{(?:[A-Za-z]+|{_GREEK})\}}| ?{_GREEK}| [A-Za-z])"
_SUBSCRIPT = r"(?:_\{[\w,]{1,12}\}|_[^\W_]+|[₀-₉ᵢⱼ]+|[0-9]{1,2})"
_ALONE = r"(?![^\W²³⁴]|['’][a-z])"
_EMPHASIS = r"(?<![^\s(])(?:\*{1,3}|_{1,3})(?=[^\s*_])|(?<=[^\s*_])(?:\*{1,3}|_{1,3})(?=[.,;:)]?(?:\s|\Z))"
_PATTERNS = {  # the first that matches wins
    "WORDS": r"[A-Za-z][a-z]+(?: [a-z]+)*(?=(?: [a-z]+){3}\b)",  # one token, but for the last three, to save time
    "MARKER": r"^[ \t]*(?:[-+*•–]|#{1,6}|\(?(?:[0-9]{1,3}|[a-z]|[ivx]{2,4})[.)])(?=[ \t])",
    "EMPHASIS": _EMPHASIS,
    "FORMULA": "\x01\x02*",
    "COMPUTED": f"{COMPUTED}+",
    "STOP": r"(?<![\s.])[.,;:?](?=[*_]{0,3}(?:\s|\Z)|\\q?quad|</)|(?<=[^\W\d])!(?=\s)|—|---"
    r"|\\(?:item|q?quad|par|noindent)\b|</?(?:p|li|br) ?/?>",
    "UNREAD": r"\^\w+\^|[a-z]{2,8}://\S+|</?[A-Za-z][^<>\x01]{0,300}>|``?[^`\x01]{1,300}``?|[<>=!:~]=+|=+>"
    r"|[0-9]++(?P<mark>[-/])[0-9]++(?P=mark)[0-9]++(?![.,][0-9])|0[0-9]+",  # a date
    "NUMBER": r"(?:\\\$|[€£])?(?:[0-9]+(?:(?:,|\{,\})[0-9]+)*(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    "SIGN": r"&(?:ndash|minus|times|divide|middot|plusmn);|\\\*|--|[±∓∗⋅]|\\pm\b",
    "OPERATOR": r"\*\*|[-+−–×·*/÷^]|\\(?:times|cdot|div)(?![A-Za-z])|(?<=[0-9] )x(?= [0-9])",
    "RELATION": r"[=≈]|\\approx(?![A-Za-z])",
    "FUNCTION": r"(?:sqrt|exp|ln|log)(?=\()|√|\\(?:[dt]?frac|sqrt|exp|ln|log)(?![A-Za-z])",
    "OPEN": r"(?:\\left)?\(|\{",
    "CLOSE": r"(?:\\right)?\)|\}",
    "SUFFIX": r"\\?%|⁻?[⁰¹²³⁴-⁹]+|!(?= ?[-+×*/=)])|(?:\\[,;: ])?\\(?:mathrm|text)\{(?:[^{}]|\{[^{}]*\}){1,40}\}",
    "NAME": rf"(?![aAI] [\w\x01])(?:{_ACCENTED}|{_GREEK}|[A-Z]{{2,4}}|{_LETTER}[\u0302\u0304]?){_SUBSCRIPT}?{_ALONE}",
    "WORD": r"[^\W\d_]\w*(?:['’-][^\W\d_]{2,}|['’][a-z])*",
    "OTHER": r"\\[A-Za-z]+|\S",
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()), re.MULTILINE)
_KINDS = {**Kind.__members__, "WORDS": Kind.WORD, "MARKER": Kind.STOP, "UNREAD": Kind.OTHER}
_PARAGRAPH = re.compile(r"^ {0,3}#.*|(?:^(?! {0,3}#)[^\S\n]*\S.*\n?)+", re.MULTILINE)
_OPENER = re.compile(r"(?:\$`|\$\$?|\\?\\[(\[]|(?::math:|\{math\})?`|(?P<brace>\\ensuremath\s?\{))\Z")
_CLOSER = re.compile(r"`\$|\$\$?|\\?\\[)\]]|`(?::math:)?")


def paragraphs(scan: Scan, *, with_formulas: bool) -> Iterator[list[Token]]:
    """The tokens of each paragraph with a relation, between two stops.

    With ``with_formulas`` it must hold a delimited formula. Without, the relation must be in its prose.
    """
    masked, formulas = _masked(scan)
    for paragraph in _PARAGRAPH.finditer(masked):
        start, end = paragraph.span()
        if with_formulas:
            is_wanted = "\x01" in paragraph[0] and RELATION.search(scan.visible, start, end)
        else:
            is_wanted = re.search(r"[=≈]|\\approx", paragraph[0])
        if is_wanted:
            tokens = _tokens(scan.visible, _TOKEN.finditer(masked, start, end), formulas)
            yield [Token(Kind.STOP, "", start, start, Gap.LINE), *tokens, Token(Kind.STOP, "", end, end, Gap.LINE)]


def _masked(scan: Scan) -> tuple[str, dict[int, Region]]:
    """The text with control characters for each formula and its delimiters, and the formulas by where those start."""
    text, pieces, formulas, at = re.sub("[\x01\x02]", "?", scan.visible), [], {}, 0
    maths = (region for region in scan.regions if region.part.is_maths)
    for region in sorted(maths, key=lambda region: region.start):
        if region.start < at or region.start == region.end:
            continue
        start, end = region.start, region.end
        if opener := _OPENER.search(text, max(at, start - 13), start):
            closer = _CLOSER.match(text, end)
            start = opener.start()
            end += 1 if opener["brace"] else min(len(closer[0]), _width(opener[0])) if closer else 0
        pieces += [text[at:start], "\x01".ljust(end - start, "\x02")]
        formulas[start], at = region, end
    return "".join([*pieces, text[at:]]), formulas


def _width(opener: str) -> int:
    """The most characters that can close an opener: one dollar sign does not close with two."""
    return len("`:math:") if opener == "`" else len(opener)


def _tokens(text: str, matches: Iterator[re.Match[str]], formulas: dict[int, Region]) -> list[Token]:
    tokens: list[Token] = []
    is_list, indent = False, 0  # of the last line
    for match in matches:
        name, own, end = match.lastgroup or "", match[0].lstrip(), match.end()
        if name == "EMPHASIS":
            continue
        start, kind = end - len(own), _KINDS[name]
        gap = _gap(text[tokens[-1].end : start]) if tokens else Gap.LINE
        if gap is Gap.LINE:
            column = start - text.rfind("\n", 0, start) - 1
            if name == "MARKER":
                if own in "+-–" and not is_list and column >= indent:  # or else the bullet above has been blanked
                    kind = _kind_of_sign(tokens, column)
                is_list = kind is not Kind.SIGN
            indent = column
        region = formulas[start] if kind is Kind.FORMULA else None
        tokens.append(Token(kind, text[region.start : region.end].strip() if region else own, start, end, gap, region))
    return tokens


def _kind_of_sign(earlier: list[Token], column: int) -> Kind:
    """A '+' or '-' that starts a line is a bullet, unless a sum may have been wrapped, or code blanked, before it."""
    if earlier and earlier[-1].kind in (Kind.NUMBER, Kind.FORMULA, Kind.COMPUTED):
        return Kind.SIGN
    return Kind.OTHER if column > 2 else Kind.STOP


def _gap(between: str) -> Gap:
    if between == " ":
        return Gap.SPACE
    if "\n" in between:
        return Gap.LINE
    spaces = between.replace("*", "").replace("_", "")
    if len(spaces) > 2 or "\t" in spaces:
        return Gap.WIDE
    return Gap.SPACE if spaces else Gap.NONE
