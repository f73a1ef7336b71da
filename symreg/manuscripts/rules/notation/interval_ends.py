"""The two ends of an interval are the same, or in the wrong order.

Ends in symbols are compared where each is an estimate and a margin. Two numbers in brackets are compared only just
after the word "interval" or "CI". This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symreg.checking.verdicts import CheckedStep
from symreg.errors import Span
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models, outline
from symreg.manuscripts.patterns.outline import Part, spelling
from symreg.notation.reading.tokens import LETTER_KINDS, Kind

FAULTY = (
    r"The limits are $[\bar x - 2 s, \bar x - 2 s]$.",
    r"So $\bar x + 2 s < \mu < \bar x - 2 s$.",
    "The 95% confidence interval is (4.31, 2.75).",
)
SOUND = (r"The limits are $[\bar x - 2 s, \bar x + 2 s]$.", r"So $Cov(X + a Y, X + a Y) \ge 0$.")

_END = r"\s*(-?[0-9]{0,9}\.[0-9]{1,9}|-?[0-9]{1,9})\s*"
_PAIR = re.compile(rf"[(\[]{_END},\s{_END}(?:\\right)?[)\]]")
_NAMED = re.compile(r"\b(?:[Ii]nterval\w{0,2}|CI)\b[^.()\[\]\n]{0,60}\Z")
_MULTIPLIERS = frozenset("ztqckZ")


def in_document(document: Document) -> Iterator[CheckedStep]:
    for passage in document.passages:
        text = passage.scan.visible
        if "nterval" not in text and "CI" not in text:
            continue
        for found in _PAIR.finditer(text):
            low, high = float(found[1]), float(found[2])
            is_faulty = "." in found[1] + found[2] and low >= high
            if is_faulty and _NAMED.search(text, max(0, found.start() - 75), found.start()):
                problem = "are the same" if low == high else "are in the wrong order"
                yield suspected(
                    Span(text, found.start(1), found.end(2)), f"the ends {found[1]} and {found[2]} {problem}"
                )


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if not (formula.has("+", "-") and formula.has(",", ";", "<", "≤")):
        return
    for level in formula.outline.levels:
        for at, token in enumerate(level):
            is_argument = at and level[at - 1].kind in (*LETTER_KINDS, Kind.UNKNOWN, Kind.SUBSCRIPT, Kind.FUNCTION)
            if (
                token.text in ("(", "[")
                and not is_argument
                and len(ends := outline.items(outline.inside_of(token))) == 2
            ):
                yield from _compared(*ends)
        for clause in outline.clauses(level):
            sides = outline.sides_of(clause)
            if len(sides) == 3 and all(side.sign and side.sign.text in ("<", "≤") for side in sides[1:]):
                yield from _compared(sides[0], sides[2])


def _compared(low: Part, high: Part) -> Iterator[CheckedStep]:
    lower, upper = outline.terms_of(low.tokens), outline.terms_of(high.tokens)
    if (
        len(lower) != 2
        or len(upper) != 2
        or lower[0].is_negative != upper[0].is_negative
        or _spelled(lower) != _spelled(upper)
    ):
        return
    if not _is_margin(lower[1], lower[0]):
        return
    if lower[1].is_negative == upper[1].is_negative:
        yield suspected(high.span, "the two ends are the same; the lower takes the margin off, and the upper adds it")
    elif upper[1].is_negative:
        yield suspected(low.span, "the lower end adds the margin, and the upper takes it off")


def _is_margin(term: Part, centre: Part) -> bool:
    """It is a multiple of something, or stands beside an estimate. The pair (x + h, x + h) may be a point."""
    first, *others = term.tokens
    is_multiple = first.kind is Kind.NUMBER or first.text[0] in _MULTIPLIERS
    is_estimate = any(models.has_accent(centre.tokens[0], accent) for accent in ("bar", "hat"))
    return is_estimate or (is_multiple and (bool(others) or len(first.text) > 1))


def _spelled(terms: Sequence[Part]) -> list[tuple[str, ...]]:
    return [spelling(term.tokens) for term in terms]
