"""The sentence in which a formula stands."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symreg.errors import SymregError
from symreg.manuscripts.formats.regions import Part, Region
from symreg.notation.reading.statements import Statement

FORMULA = "□"  # stands in the words for another formula
_MAX_GAP = 240  # characters between two formulas
_LEAD = 1200  # characters
_OPENING = re.compile(r"(?:\$\$?|\\?\\[\[(]|(?::math:|\{math\})?`|\\begin\{\w+\*?\})\Z")
_CLOSING = re.compile(r"\$\$?|\\?\\[\])]|`|\\end\{\w+\*?\}")
_END = re.compile(r"[.!?](?=[\s*_]|$)|[。！？]|\n\s*(?:\n|[-*+]\s|\d+[.)]\s)|[|&]|\\\\|\\item")
_NEW_CASE = re.compile(
    r"\\(?:item|(?:sub)?part|question|end\{(?:frame|example|exercise|problem))"
    r"|\b(?:another|different|suppose|consider)\b",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"\n[ \t>]*(?:[-*+]|\(?\w[.)]|\d+[.)])[ \t]")
_WORDS = re.compile(rf"(?<![\\\w{{])\w|{FORMULA}")
_PERCENT = re.compile(r"\s*~?\s*(?:\\,\s*)?(?:\\?%|per ?cent\b)")
_CLOSED = re.compile(r"\.\s*(?:\\\\\s*)?(?:\\end\{\w+\*?\}\s*)?$")


@dataclass(frozen=True)
class Sentence:
    """That of ``formulas[at]``. ``text`` is the ``source`` without markup, and ``read`` gives any statements."""

    REACH = 10  # formulas on either side

    text: str
    formulas: Sequence[Region]
    at: int
    read: Callable[[Region], Sequence[Statement]]
    source: str

    @property
    def region(self) -> Region:
        return self.formulas[self.at]

    def gap(self, k: int) -> str:
        """The words just before a formula, or those after the last, without delimiters."""
        start = self.formulas[k - 1].end if k else 0
        end = self.formulas[k].start if k < len(self.formulas) else len(self.text)
        start = closing.end() if k and (closing := _CLOSING.match(self.text, start, end)) else start
        if end - start > 2 * _MAX_GAP:
            words = f"{self.text[start : start + _MAX_GAP]}\n\n{self.text[end - _MAX_GAP : end]}"
        else:
            words = self.text[start:end]
        if k < len(self.formulas):
            words = _OPENING.sub("", words)
            words = words.rstrip() + " " if self.formulas[k].part is Part.DISPLAY else words
        is_closed = k and _CLOSED.search(self.text[max(0, self.formulas[k - 1].end - 40) : self.formulas[k - 1].end])
        return f". {words}" if is_closed else words

    @cached_property
    def first(self) -> int:
        """The index of its first formula."""
        earlier = range(self.at, max(0, self.at - self.REACH) - 1, -1)
        return next((k for k in earlier if _END.search(self.gap(k))), earlier[-1])

    @cached_property
    def last(self) -> int:
        later = range(self.at, min(len(self.formulas), self.at + self.REACH + 1))
        return next((k for k in later if _END.search(self.gap(k + 1))), later[-1])

    @cached_property
    def before(self) -> str:
        opening, *others = map(self.gap, range(self.first, self.at + 1))
        return FORMULA.join([_END.split(opening)[-1], *others])

    @cached_property
    def after(self) -> str:
        """With the sign that ends it."""
        *others, closing = map(self.gap, range(self.at + 1, self.last + 2))
        return FORMULA.join([*others, closing[: end.end()] if (end := _END.search(closing)) else closing])

    @property
    def has_percent_after(self) -> bool:
        """As in '$18/40 = 45$%'."""
        return _PERCENT.match(self.after) is not None

    @property
    def words(self) -> str:
        return f"{self.before}{FORMULA}{self.after}"

    @cached_property
    def lead(self) -> str:
        """The source that comes before the formula, whatever sentence it is in."""
        return _OPENING.sub("", self.text[max(0, self.region.start - _LEAD) : self.region.start])

    def around(self, characters: int) -> str:
        """So many characters before the formula, and the rest of its sentence."""
        return f"{self.lead[-characters:]} {self.after}"

    def goes_on_from(self, back: int) -> bool:
        """Whether the formula so many before is in this sentence or the last sentence or display, in one case."""
        start = max(-1, self.at - back)  # it may be in an earlier cell
        if back > self.REACH or any(own.part is Part.DISPLAY for own in self.formulas[start + 1 : self.at]):
            return False
        if back and _LIST_ITEM.search(self.source, self.formulas[start].end if start >= 0 else 0, self.region.start):
            return False
        between = FORMULA.join(map(self.gap, range(start + 1, self.at + 1)))
        sentences = sum(_WORDS.search(own) is not None for own in _END.split(between)[1:-1])
        are_displays = start >= 0 and self.formulas[start].part is self.region.part is Part.DISPLAY
        return sentences <= (1 if are_displays else 0) and not _NEW_CASE.search(between)

    def stated(self, first: int, last: int) -> Iterator[Statement]:
        """The statements of the formulas from one index to another, both included."""
        return (each for k in range(first, last + 1) for each in self.statements(k))

    def statements(self, k: int) -> Sequence[Statement]:
        """Those of one formula. There are none if it cannot be read."""
        try:
            return self.read(self.formulas[k])
        except (SymregError, RecursionError):
            return ()
