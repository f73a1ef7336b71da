"""In a sum with one term for each of two samples, a term has a subscript of the other sample.

The terms must have the same form, and hold a sample size n. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import Part, outline_of, quoted
from symreg.manuscripts.patterns.templates import pieces_of

FAULTY = (r"$$v = \frac{s_1^2}{n_1} + \frac{s_2^2}{n_1}$$", r"$$v = s^2 (1/n_A + 1/n_A)$$")
SOUND = (r"$$v = \frac{s_1^2}{n_1} + \frac{s_2^2}{n_2}$$", r"$$w = n_2 s_1^2 + n_1 s_2^2$$")

_SIZE = re.compile(r"(?<![A-Za-z])[nN] ?_")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if len(_SIZE.findall(formula.span.text)) < 2:
        return
    for first, second, *others in outline_of(formula).sums:
        if not second.is_negative and all(term.tokens[0].text.isdigit() for term in others):
            yield from _compared(first, second)


def _compared(first: Part, second: Part) -> Iterator[CheckedStep]:
    ours, theirs = pieces_of(first.tokens), pieces_of(second.tokens)
    if [piece.stem for piece in ours] != [piece.stem for piece in theirs]:
        return
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a.is_indexed and b.is_indexed]
    if not any(a.stem in ("n", "N") for a, _ in pairs):
        return
    own, other = {a.script for a, _ in pairs}, {b.script for _, b in pairs}
    if ours == theirs and len(own) == 1:
        yield suspected(
            second.span, f"{quoted(second.tokens)} is added to itself; one of the two is for the other sample"
        )
    elif {len(own), len(other)} == {1, 2} and len(own | other) == 2:
        mixed, pure = (first, second) if len(own) == 2 else (second, first)
        yield suspected(
            mixed.span, f"{quoted(mixed.tokens)} mixes two samples, while {quoted(pure.tokens)} is all of one"
        )
