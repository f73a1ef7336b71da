"""Errors, and the source spans that say where they are."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_EXCERPT_MARGIN = 60
_REORDERING = frozenset({"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"})  # Unicode's bidi classes


def printable(text: str) -> str:
    """A user's text on one line, without what could drive a terminal or reorder the text after it.

    Joiners, soft hyphens and direction marks are part of ordinary spelling, and stay.
    """
    return text if text.isprintable() else "".join(map(_harmless, text))


def _harmless(letter: str) -> str:
    if letter.isspace():
        return " "
    is_control = unicodedata.category(letter) in ("Cc", "Cs") or unicodedata.bidirectional(letter) in _REORDERING
    return "\N{REPLACEMENT CHARACTER}" if is_control else letter


def excerpt(text: str, most: int = _EXCERPT_MARGIN) -> str:
    """A user's text on one line, cut if it is long.

    >>> excerpt("a +\\n  b + c + d", 10)
    'a + b +...'
    """
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 3] + "..."


def is_invisible(letter: str) -> bool:
    """Whether a character, such as a joiner, only shapes those beside it."""
    return unicodedata.category(letter) == "Cf"


def _width(text: str) -> int:
    spacing = (letter for letter in text if not (unicodedata.combining(letter) or is_invisible(letter)))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


@dataclass(frozen=True, slots=True)
class Span:
    """The characters ``source[start:end]``."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def line(self) -> int:
        """The line on which the span starts, counted from 1."""
        return self.source.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        """The character of that line at which the span starts, counted from 1."""
        return self.start - self.source.rfind("\n", 0, self.start)

    def through(self, other: Span) -> Span:
        return Span(self.source, self.start, other.end)

    def underlined(self) -> str:
        """The source line, cut if it is long, with carets under the span.

        >>> print(Span("y = b0 + * x", 9, 10).underlined())
            y = b0 + * x
                     ^
        """
        line_start = self.start - self.column + 1
        line_end = self.source.find("\n", self.start)
        if line_end < 0:
            line_end = len(self.source)
        end = min(self.end, line_end, self.start + _EXCERPT_MARGIN)
        first, last = max(line_start, self.start - _EXCERPT_MARGIN), min(line_end, end + _EXCERPT_MARGIN)
        before = ("..." if first > line_start else "") + printable(self.source[first : self.start]).lstrip()
        culprit = printable(self.source[self.start : end])
        after = printable(self.source[end:last]) + ("..." if last < line_end else "")
        carets = " " * _width(before) + "^" * max(1, _width(culprit))
        return f"    {(before + culprit + after).rstrip()}\n    {carets}"

    def __repr__(self) -> str:
        return f"Span({self.text!r} at {self.start})"


class SymregError(Exception):
    """The base of our errors: what is wrong, where, and what to write instead."""

    def __init__(self, problem: str, span: Span | None = None, hint: str = "") -> None:
        super().__init__(problem, span, hint)  # all three, so that it pickles
        self.problem, self.span, self.hint = problem, span, hint

    def __str__(self) -> str:
        lines = [printable(self.problem), self.span.underlined() if self.span else "", printable(self.hint)]
        return "\n".join(line for line in lines if line)


class NotationError(SymregError, ValueError):
    """Text that is malformed, or that has more than one reading."""


class UnsupportedNotationError(NotationError):
    """Sound mathematics that symreg does not read, such as an integral."""


class UnitError(SymregError, ValueError):
    """A unit that cannot be read, or a quantity of the wrong dimension."""


class ModelError(SymregError, ValueError):
    """A model that makes no sense, or a question that it cannot answer."""


class TooLittleError(ModelError):
    """The givens do not determine what is wanted."""


class ConflictError(ModelError):
    """The givens cannot all be true, even as rounded values."""


class DataError(SymregError, ValueError):
    """Data that are missing, malformed or unable to determine a fit."""


class LimitError(SymregError):
    """Input that is past one of the limits on size."""


def wrong_kind(name: str, wanted: str, value: object, hint: str = "") -> ModelError:
    """The error for an argument of the wrong type.

    >>> print(wrong_kind("limits", "a pair", 3))
    limits must be a pair, but got int
    """
    return ModelError(f"{name} must be {wanted}, but got {type(value).__name__}", hint=hint)


def require_mapping(name: str, value: object) -> None:
    """An optional argument that gives something for each name."""
    if value is not None and not hasattr(value, "items"):
        raise wrong_kind(name, "a mapping from names", value, f"Write {name}={{'x': ...}}.")


def require_list(name: str, value: object) -> None:
    """An optional argument that holds several things."""
    if value is not None and (isinstance(value, str | bytes) or not isinstance(value, Iterable)):
        raise wrong_kind(name, "a list", value, f"Write {name}=[...].")


class ExtrapolationWarning(UserWarning):
    """A predictor's value lies outside the range on which the model was fitted."""


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """Items as a message names them: 'a, b and c'."""
    *most, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last
