"""Notation of probability that the parser does not read, put as arithmetic of the same length, so that places hold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symreg.manuscripts.document import Formula
from symreg.notation.reading.statements import Statement, read_statements

_LONGEST = 600  # characters
_WORD = r"(?<=[\w}}])[ ~]*\\(?:text\w*|mbox|mathrm) ?\{{[ ~]*{0}[ ~]*\}}(?=[^()=]*\))"
_PARAPHRASES = {
    ",": re.compile(r"\\cap(?![a-z])|∩|" + _WORD.format("and")),
    "+": re.compile(r"\\cup(?![a-z])|∪|" + _WORD.format("or")),
    r"\sum": re.compile(
        r"\\sum(?:\\limits)?_\{(?:\\text\{all ?\}[\\ ,~]*[xy]|[xy] ?\\in[^{}]*(?:\{[^{}]*\}[^{}]*)?)\}"
        r"|\\int(?:\\limits)?_\{-\\infty\}\^(?:\{\+?\\infty\}|\\infty)"
    ),
}
_DIFFERENTIAL = re.compile(r"(?<![a-z])(?:d|\\(?:mathrm|text)\{d\}) ?[xy]\b")
_CUE = re.compile(r"[Ppf](?:[r}]|_\{?\w\}?|\\left)* ?[(\[]")  # a probability or a density


def statements(formula: Formula) -> Sequence[Statement]:
    """A formula's statements, where P(A ∩ B) is P(A, B), P(A ∪ B) is P(A + B), and a whole integral is a sum."""
    span, text = formula.span, formula.span.text
    if len(text) > _LONGEST or not _CUE.search(text):
        return formula.statements
    for plain, pattern in _PARAPHRASES.items():
        text = _put(plain, pattern, text)
    if text == span.text:
        return formula.statements
    source = span.source[: span.start] + _put("", _DIFFERENTIAL, text) + span.source[span.end :]
    return read_statements(replace(span, source=source), formula.scope)


def _put(plain: str, pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: plain.ljust(len(found[0])), text)
