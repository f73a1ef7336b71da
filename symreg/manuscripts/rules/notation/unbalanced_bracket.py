r"""A bracket is never closed, closes nothing, or is closed by one of another shape.

Intervals such as (0, 1] and ]0, 1[ are allowed, and so is a bracket whose partner is in the words or the formula next
to it, or is a sized dot or bar, as in `\left[ x \right|`. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import Group, Tokens, flat
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FINDS_TYPOS = True
FAULTY = (r"$$V = E[(X - E(X)^2]$$", r"The density $f(y \mid x, \sigma$ is normal.", r"So $m = E[X + Y)$.")
SOUND = (r"So $A = (0, 1]$.", r"It is small (i.e. $p = 0.01)$.")

_REVERSED_INTERVAL = re.compile(r"\][^\][]{1,30}[,;][^\][]{1,30}[\][]|\[[^\][]{1,30}[,;][^\][]{1,30}\[")
_CUT = re.compile(r"\A[)\]]|[-+=,(\[|]\Z|\\right\.")  # it goes on in the words beside it
_EVALUATED = re.compile(r"\\(?:[Bb]igg?r?|right)\][_^]\{?[^{}]{1,12}\}?[_^]")  # an integral between its limits
_SIZED = re.compile(r"\\(?:left|right) ?[()\[\]]")
_OTHER_PARTNER = re.compile(r"\\(?:left|right) ?[^()\[\] a-z]")
_DELIMITER = re.compile(r"\\[()\[\]]")
_REACH = 300  # characters of the words on either side


def _excess(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def _excess_of_sized(text: str) -> int:
    return _excess("".join(_SIZED.findall(text)))


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    text = formula.span.text
    is_round = text.count("(") != text.count(")")
    if not is_round and (text.count("[") == text.count("]") or _REVERSED_INTERVAL.search(text)):
        return
    tokens = list(flat(formula.outline.tokens))
    if not (excess := _excess(text)):
        for group in (token for token in tokens if isinstance(token, Group)):
            is_interval = any(
                token.kind in (Kind.COMMA, Kind.UNKNOWN) or "," in token.span.text for token in group.inside
            )
            if group.text + group.closer in ("(]", "[)") and not is_interval and _is_called(group, tokens):
                yield suspected(group.span, f"this {group.text} is closed by {group.closer}")
        return
    kind = Kind.OPEN if excess > 0 else Kind.CLOSE
    alone = [token for token in tokens if token.kind is kind and token.text in "()[]" and not isinstance(token, Group)]
    if not alone or _has_partner_outside(formula, excess, "()" if is_round else "[]"):
        return
    if excess == _excess_of_sized(text) and _OTHER_PARTNER.search(text):
        return
    is_label = excess < 0 and alone[0] in tokens[1:2]  # such as a)
    is_whole = "=" in text or any(_is_called(token, tokens) for token in tokens if token.text in ("(", "["))
    if is_whole and not is_label and not (excess < 0 and _EVALUATED.search(text)):
        more, fewer = ("opens", "closes") if excess > 0 else ("closes", "opens")
        yield suspected(alone[0].span, f"the formula {more} more brackets than it {fewer}")


def _is_called(bracket: Token, tokens: Tokens) -> bool:
    return any(own is bracket and name.kind in (*LETTER_KINDS, Kind.FUNCTION) for name, own in pairwise(tokens))


def _has_partner_outside(formula: Formula, excess: int, pair: str) -> bool:
    near = formula.document.formulas[max(0, formula.number - 3) : formula.number + 4]
    if any(_excess(other.span.text) * excess < 0 for other in near):
        return True
    if formula.is_display:
        return False
    text, region = formula.passage.scan.visible, formula.region
    side = text[region.end : region.end + _REACH] if excess > 0 else text[max(0, region.start - _REACH) : region.start]
    way = 1 if excess > 0 else -1
    words = _DELIMITER.sub("", side)[::way].partition("\n\n")[0]
    depths = {pair[0]: way, pair[1]: -way}
    is_cut = _CUT.search(formula.span.text.strip()) is not None
    return is_cut or -1 in accumulate(depths.get(letter, 0) for letter in words)
