"""A null hypothesis and its alternative have one label, say the same, or are about different things.

The second of two is taken for the alternative if it is the opposite of the first, or the words call it so. This is a
warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import Part, Tokens, flat, inside_of, quoted, sides_of, spelling
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FAULTY = (
    r"We test $H_0: \mu = 5$ against $H_0: \mu \ne 5$.",
    r"We test $H_0: \beta_1 = 0$ against $H_1: \beta_2 \ne 0$.",
    r"We test $H_0: p = 0.5$ against $H_A: p = 0.5$.",
)
SOUND = (r"We test $H_0: \mu = 5$ against $H_1: \mu = 6$.", r"Take $H_0: \mu = 5$ or $H_0: \mu \le 5$.")

_LABEL = re.compile(r"H\}?[_01Aa](?![a-z]{2})")
_VERSUS = re.compile(r"\W*(?:\\\w+\W+){0,2}(?:vs|versus|against)\W*(?:\\\w+\W+){0,2}", re.IGNORECASE)
_CALLED_ALTERNATIVE = re.compile(r"alternat(?:iv)?e(?: hypothesis)?(?: is)?[\s*_:,(]*\Z", re.IGNORECASE)
_NULLS, _ALTERNATIVES = ("0", "o", "O"), ("1", "a", "A")
_NEAR = 160  # characters from one hypothesis to the next, or from a label to what it says
_MOST_DIGITS = 2  # longer numbers are left to miscopied-number
_STRICT = ("≠", "<", ">")
_OPPOSITES = {"=": _STRICT, "≥": ("<",), "≤": (">",)}


@dataclass(frozen=True)
class Hypothesis:
    """Its ``sides`` are empty unless it is one relation. ``end`` is in the passage."""

    label: Token
    sides: list[Part]
    formula: Formula
    end: int

    @property
    def is_null(self) -> bool:
        return self.label.subscript in _NULLS

    @property
    def sign(self) -> str:
        return self.sides[1].sign.text if self.sides and self.sides[1].sign else ""

    def is_just_before(self, other: Hypothesis) -> bool:
        return self.formula.passage is other.formula.passage and other.formula.region.start - self.end < _NEAR


def in_document(document: Document) -> Iterator[CheckedStep]:
    found = [own for formula in document.formulas if _may_state_one(formula) for own in _stated(formula)]
    for at, (first, second) in enumerate(pairwise(found)):
        if not first.is_just_before(second):
            continue
        if first.is_null and second.is_null and _is_called_alternative(second, first):
            yield suspected(
                second.label.span,
                f"the alternative is called {quoted([second.label])}, as the null is",
                against=first.label.span,
            )
        elif not (first.sides and second.sides):
            continue
        elif first.is_null and not second.is_null:
            nulls = [own for own in found[max(0, at - 3) : at] if own.is_null and own.sides]
            is_side_by_side = at and found[at - 1].is_null and any(_spelled(own) == _spelled(second) for own in nulls)
            if not is_side_by_side:
                yield from _compared(first, second)
        elif first.is_null == second.is_null and second.sign in _OPPOSITES.get(first.sign, ()):
            later = [own for own in found[at + 2 : at + 3] if second.is_just_before(own) and not own.is_null]
            earlier = [own for own in found[max(0, at - 1) : at] if own.is_just_before(first) and own.is_null]
            has_partner = later if first.is_null else earlier
            if not has_partner and _spelled(first) == _spelled(second):
                message = f"both the null hypothesis and its alternative are called {quoted([second.label])}"
                yield suspected(second.label.span, message, against=first.label.span)


def _may_state_one(formula: Formula) -> bool:
    text, end = formula.span.text, formula.region.end
    if "H" not in text or not _LABEL.search(text):
        return False
    return ":" in text or "colon" in text or ":" in formula.passage.scan.visible[end : end + 8]


def _is_called_alternative(own: Hypothesis, before: Hypothesis) -> bool:
    """Whether the words that lead to its formula set it against the one before."""
    if own.formula is before.formula:
        return False
    words = own.formula.sentence.gap(own.formula.sentence.at)
    return bool(_VERSUS.fullmatch(words) or _CALLED_ALTERNATIVE.search(words))


def _spelled(hypothesis: Hypothesis) -> list[tuple[str, ...]]:
    return [spelling(side.tokens) for side in hypothesis.sides]


def _compared(null: Hypothesis, alternative: Hypothesis) -> Iterator[CheckedStep]:
    span = alternative.sides[0].span.through(alternative.sides[1].span)
    differing = [k for k in (0, 1) if _spelled(null)[k] != _spelled(alternative)[k]]
    if not differing and null.sign == alternative.sign:
        yield suspected(span, "the alternative says the same as the null hypothesis", against=null.label.span)
    elif len(differing) == 1 and null.sign in ("=", "≤", "≥") and alternative.sign in _STRICT:
        ours, theirs = (own.sides[differing[0]].tokens for own in (null, alternative))
        if _is_one_slip(ours, theirs):
            yield suspected(
                span,
                f"the null hypothesis has {quoted(ours)}, but its alternative has {quoted(theirs)}",
                against=null.label.span,
            )


def _is_one_slip(ours: Tokens, theirs: Tokens) -> bool:
    """Whether two sides differ in one name or in one number."""
    first, second = list(flat(ours)), list(flat(theirs))
    pairs = [(a, b) for a, b in zip(first, second, strict=False) if a.subscripted != b.subscripted]
    if len(first) != len(second) or len(pairs) != 1:
        return False
    ((a, b),) = pairs
    if a.kind is b.kind is Kind.NUMBER:
        is_short = min(len(own.text.replace(".", "").lstrip("0")) for own in (a, b)) <= _MOST_DIGITS
        return is_short and float(a.text) != float(b.text)
    return a.kind in LETTER_KINDS and b.kind in LETTER_KINDS


def _stated(formula: Formula) -> Iterator[Hypothesis]:
    """Each label with a colon. What it says follows in its own formula, or is the next one."""
    tokens = formula.outline.tokens
    labels = [
        at
        for at, token in enumerate(tokens)
        if token.text in ("H", "Hcal") and token.subscript in _NULLS + _ALTERNATIVES
    ]
    for at, end in zip(labels, [*labels[1:], len(tokens)], strict=False):
        rest, last = tokens[at + 1 : end], formula
        has_colon = bool(rest) and rest[0].text == ":"
        if not (has_colon or (not rest and formula.sentence.after.lstrip().startswith(":"))):
            continue
        if len(rest) < 2 and end == len(tokens):
            for last in formula.document.formulas[formula.number + 1 : formula.number + 2]:
                is_near = last.passage is formula.passage and last.region.start - formula.region.end < _NEAR
                is_its_own = is_near and not _LABEL.search(last.span.text)
                rest = [tokens[at], *last.outline.tokens] if is_its_own else []
            last = last if rest else formula
        yield Hypothesis(tokens[at], _relation(rest[1:]), formula, last.region.end)


def _without_remark(tokens: Tokens) -> Tokens:
    """One follows the last relation's value, after a gap or as words in brackets."""
    last = max((at for at, token in enumerate(tokens) if token.kind is Kind.RELATION), default=len(tokens))
    for at, (before, token) in enumerate(pairwise(tokens[last + 1 :]), last + 2):
        has_words = token.text in ("(", "[") and any(own.kind is Kind.TEXT for own in inside_of(token))
        if token.kind is Kind.BREAK or (has_words and (token.spaced or before.kind is Kind.NUMBER)):
            return tokens if before.kind is Kind.OPERATOR else tokens[:at]
    return tokens


def _relation(tokens: Tokens) -> list[Part]:
    """The sides of the only relation in some tokens, without the words and punctuation after it."""
    kept = [token for token in _without_remark(tokens) if token.kind is not Kind.BREAK]
    while kept and (kept[-1].kind in (Kind.STOP, Kind.COMMA, Kind.TEXT) or kept[-1].text in ("vs", "versus")):
        kept.pop()
    sides = sides_of(kept)
    is_plain = not any(token.kind in (Kind.COMMA, Kind.STOP, Kind.UNKNOWN) for token in kept)
    return sides if is_plain and len(sides) == 2 else []
