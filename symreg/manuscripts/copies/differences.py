"""The one small difference between a piece of maths and its copy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import takewhile

from symreg.errors import Span
from symreg.manuscripts.copies.spelling import TRANSPOSE, Signs, Spelling
from symreg.notation import names
from symreg.notation.reading.tokens import LETTER_KINDS, Token

_POWERS = frozenset({"^2", "^3", "^4", "^-1", "^-2"})
_QUOTED = 3  # signs on either side of a difference


class Slip(StrEnum):
    SIGN = "a sign"
    POWER = "a power"
    ROOT = "a root"
    TRANSPOSE = "a transpose"
    CONSTANT = "a constant"
    FACTOR = "a factor"


_ON_THEIR_OWN = {"sqrt": Slip.ROOT, TRANSPOSE: Slip.TRANSPOSE}


@dataclass(frozen=True)
class Difference:
    """The signs at ``old`` in the original stand as those at ``new`` in the copy. Either may be none."""

    original: Spelling
    copy: Spelling
    old: range
    new: range

    @property
    def removed(self) -> Sequence[Token]:
        return self.original.tokens[self.old.start : self.old.stop]

    @property
    def added(self) -> Sequence[Token]:
        return self.copy.tokens[self.new.start : self.new.stop]

    @cached_property
    def slip(self) -> Slip | None:
        """What kind of slip of the hand it could be, if any."""
        fewer, more = sorted((self.removed, self.added), key=len)
        signs = {token.text for token in (*fewer, *more)}
        if len(more) == 1 and signs <= _POWERS:
            return Slip.POWER
        if not fewer:
            return _ON_THEIR_OWN.get(" ".join(token.text for token in more)) or _as_factor(more)
        if len(more) > 1:
            return None
        if signs == {"+", "-"}:
            return Slip.SIGN
        return Slip.CONSTANT if all(sign.isdigit() for sign in signs) and self._is_in_arithmetic else None

    @property
    def _is_in_arithmetic(self) -> bool:
        """As the 2 of n - 2 and of 1/2 is. The 1 of Y(1) or of D = 1 names a case, and a 0 is a value put in."""
        before, after = self.neighbours
        is_operand = before in ("+", "-", "/") or (after in ("+", "-", "/") and before != "=")
        return is_operand and "0" not in (self.removed[0].text, self.added[0].text)

    @property
    def neighbours(self) -> tuple[str, str]:
        """The signs just before and after it."""
        signs = ("", *self.copy.signs, "")
        return signs[self.new.start], signs[self.new.stop + 1]

    def reversed(self) -> Difference:
        return Difference(self.copy, self.original, self.new, self.old)

    @property
    def span(self) -> Span:
        """Where it is in the copy. What is missing is shown by the sign before it."""
        return _at(self.copy, self.new)

    @property
    def original_span(self) -> Span:
        return _at(self.original, self.old)

    def quoted(self) -> tuple[str, str]:
        """The source around it, in the original and in the copy."""
        return _around(self.original, self.old), _around(self.copy, self.new)


def _as_factor(tokens: Sequence[Token]) -> Slip | None:
    """For a whole number, a name, a power of a name, or one over any of these."""
    rest = tokens[2:] if [token.text for token in tokens[:2]] == ["1", "/"] else tokens
    if not rest or len(rest) > 2 or any(token.text not in _POWERS for token in rest[1:]):
        return None
    is_name = rest[0].kind in LETTER_KINDS and names.parts(rest[0].text).is_letter
    return Slip.FACTOR if is_name or rest[0].text.isdigit() else None


def _at(side: Spelling, place: range) -> Span:
    return side.tokens[place.start if place else max(0, place.start - 1)].span


def _around(side: Spelling, place: range) -> str:
    near = [token.span for token in side.tokens[max(0, place.start - _QUOTED) : place.stop + _QUOTED]]
    text = side.span.source[min(own.start for own in near) : max(own.end for own in near)]
    shown = " ".join(text.split())[:80]
    return f'"{shown}"'


def shared_ends(first: Signs, second: Signs) -> tuple[int, int]:
    """How many signs two rows share at their start, and how many more at their end."""
    start = _shared(first, second)
    return start, _shared(first[start:][::-1], second[start:][::-1])


def _shared(first: Signs, second: Signs) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _may_differ_in_one_slip(original: Spelling, copy: Spelling) -> bool:
    """A quick test, by their outlines: one has a few more letters or digits, or a digit for another."""
    if abs(len(original.outline) - len(copy.outline)) > 4 or original.span.text.split() == copy.span.text.split():
        return False
    start, end = shared_ends(original.outline, copy.outline)
    fewer, more = sorted((own[start : len(own) - end] for own in (original.outline, copy.outline)), key=len)
    return len(more) <= 4 and (not fewer or "".join(fewer + more).isdigit())


def only_difference(original: Spelling, copy: Spelling) -> Difference | None:
    """None unless two sides are the same but for one slip."""
    if not _may_differ_in_one_slip(original, copy):
        return None
    if original.signs == copy.signs or not (original.signs and copy.signs):
        return None
    start, end = shared_ends(original.signs, copy.signs)
    found = Difference(original, copy, range(start, len(original.signs) - end), range(start, len(copy.signs) - end))
    return found if found.slip else None
