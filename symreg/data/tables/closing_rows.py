"""Rows whose words show that they are no observations: notes under a table, and labelled totals."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from symreg.data.cells import MISSING
from symreg.data.summary_rows import NAMES_A_STATISTIC
from symreg.data.tables.body import SAMPLE, Body
from symreg.data.tables.number_styles import is_number
from symreg.errors import DataError

_NOTES_WITHIN = 60  # rows from the end
_SUMMARY = re.compile(
    r"(?:grand |sub)?(?:totals?|sums?|means?|averages?|overall|(?-i:All))\b(?: ?\(.*\))?\s*:?", re.IGNORECASE
)
_TOTALS = [spell(word) for word in ("total", "subtotal") for spell in (str.lower, str.title, str.upper)]
_CAPTION = re.compile(
    r"\W*(?:data |foot)?(?:sources?|notes?|notas?|quellen?|fuentes?|fonte|bron|hinweis|anmerkung(?:en)?)\s*:",
    re.IGNORECASE,
)
# After a footnote's mark, a ruled line, two words, or three that open with a number. '3 kg' and '#REF!' are none.
_PROSE = re.compile(r"[*©†]|#+ |[-=_`~]{3,}$|\D\S* +\S|\S+ +\S+ +\S")
_LONGEST_NAME = 3  # words


def notes_start(body: Body, used: Collection[int] | None) -> int:
    """The position of the first row of the notes under a table, or its length if there are none."""
    start = len(body)
    for at in range(len(body) - 1, max(0, len(body) - _NOTES_WITHIN), -1):
        row = _Row(body, at, used or ())
        if row.is_observation if used else row.is_full and not row.has_caption:
            if used and (row.has_caption or (row.is_set_off and row.has_odd_level)):
                hint = "Delete it. If it is an observation, move it to the middle of the table."
                raise DataError(f"row {body.lines[at]} could be a note or an observation", hint=hint)
            break
        if row.has_caption or (used and row.opens_notes):
            start = at
        elif any(map(is_number, row.filled)):
            break
    return start


@dataclass(frozen=True, eq=False)
class _Row:
    """A row near the end of a table, which is judged beside the first rows."""

    body: Body
    at: int
    used: Collection[int]

    @cached_property
    def cells(self) -> list[str]:
        return self.body.cells(self.at)

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def _label_column(self) -> int:
        return self.cells.index(self.filled[0])

    def _above(self, column: int) -> list[str]:
        cells = self.body.frame.to_series(column)[: min(self.at, SAMPLE)].drop_nulls()
        return [own for cell in cells if (own := cell.strip()) not in MISSING]

    def _is_numeric(self, column: int) -> bool:
        return any(map(is_number, self._above(column)))

    @property
    def is_full(self) -> bool:
        return len(self.filled) > 1

    @cached_property
    def has_caption(self) -> bool:
        """True of 'Source: ...', unless its whole column is of that kind."""
        return bool(_CAPTION.match(self.filled[0])) and not any(
            map(_CAPTION.match, self._above(self._label_column)[:1])
        )

    @property
    def is_set_off(self) -> bool:
        """Whether it follows a blank row, as the observations do not."""
        lines = self.body.lines
        return bool(lines[1] == lines[0] + 1 and lines[self.at] > lines[self.at - 1] + 1)

    @property
    def is_observation(self) -> bool:
        """Whether each column in use holds a value of its kind."""
        if self.has_caption and (self._label_column in self.used or self.is_set_off):
            return False
        return all(self.cells[at] and (is_number(self.cells[at]) or not self._is_numeric(at)) for at in self.used)

    @property
    def has_odd_level(self) -> bool:
        """True of 'Last updated, 2024' under levels of one word."""
        longest = max((len(cell.split()) for cell in self._above(self._label_column)), default=0)
        return self._label_column in self.used and len(self.filled[0].split()) > longest

    @property
    def opens_notes(self) -> bool:
        """True of a phrase that is no name of a row, and of other words after a blank row."""
        label = self.filled[0]
        is_sentence = len(label.split()) > _LONGEST_NAME
        if label in MISSING or _SUMMARY.fullmatch(label) or is_number(label):
            return False
        if any(map(is_number, self.filled)):
            return self.is_set_off and is_sentence  # which may hold a year
        may_be_a_name = not (is_sentence or self._is_numeric(self._label_column)) and label[0].isalpha()
        if may_be_a_name:
            return self.is_set_off and label not in self._above(self._label_column) and not self.is_full
        return self.is_set_off or (not self.is_full and bool(_PROSE.match(label)))


def suspects_in(body: Body, labels: pl.Series) -> dict[int, str]:
    """The first labels that hold a word such as 'total' or 'SD', by their lines. One that is plainly so is refused."""
    worded = (labels >= "A").arg_true()  # digits sort before letters
    _require_no_summary(body, labels, worded)
    rows = worded.filter(labels.gather(worded).str.contains(NAMES_A_STATISTIC))[:SAMPLE]
    return {int(body.lines[at]): labels[at] for at in rows}


def _require_no_summary(body: Body, labels: pl.Series, worded: pl.Series) -> None:
    """Refuse a summary row, such as a mean, at either end of the table, and a total anywhere.

    A label that occurs in several rows is a level of a factor, and is allowed.
    """
    ends = range(len(body))
    totals = worded.filter(body.frame.to_series().gather(worded).is_in(_TOTALS))
    for at in (*ends[:1], *ends[-3:], *totals[:1]):
        word = next((cell for cell in body.cells(at) if cell and not is_number(cell)), "")
        label = word if word in _TOTALS else labels[at]
        if not _SUMMARY.fullmatch(label):
            continue
        count = body.frame.select(pl.any_horizontal(pl.all().str.strip_chars() == label).sum()).item()
        if count == 1 or label.lower().startswith("sub"):
            problem = f"row {body.lines[at]} is labelled {label!r}, so it may be no observation"
            raise DataError(problem, hint="Delete it, or label it otherwise.")
