"""Numbers as spreadsheets write them: decimal commas, grouped digits, currency and percent signs, bracketed losses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from symreg.data.cells import Levels, Mask
from symreg.data.columns import Column
from symreg.data.notes import multiple_in, stem_and_note, unit_in
from symreg.data.tables.text_cells import TextCells
from symreg.errors import DataError
from symreg.notation.number_grammar import ASCII, SPREADSHEET_GAPS, in_spreadsheet
from symreg.units import Unit, is_familiar

CURRENCIES = "$€£¥"
STORED_POINT = "\u2396"  # the point of a number that a workbook stores as one, and that no decimal mark affects

_NAMES = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
_MINUS = "−–"
_SIGNS = CURRENCIES + "%"
_SPACES = " \t\n\u00a0\u202f\u2009"
_ORNAMENTS = _SIGNS + _SPACES + SPREADSHEET_GAPS
_STYLES = f"{_ORNAMENTS}{_MINUS}(,"
_NOTHING = rf"^\s*(?:[{CURRENCIES}]\s*[-{_MINUS}]|[-{_MINUS}]\s*[{CURRENCIES}])\s*$"  # $- is an accountant's zero
# Currencies that are no units of ours. A column of one of them is read as plain numbers. M$ is a multiple.
OTHER_CURRENCY = re.compile(
    r"(?<![A-Z])(?![KMB]+\$)[A-Z]{1,3}\$|[฿₠-₫₭-₿]|(?<![^\W\d])(?:CHF|[kK]r\.?|zł|Kč)(?![^\W\d])"
)
_SHORT_MULTIPLE = re.compile(r"(?i)(?:in )?(?:[kmb]|m[mn]|bn|mio|mil)\.?")  # (m) above amounts is no metre
_SAMPLE = 1000  # rows


def _styled(mark: str) -> str:
    """A pattern for a whole cell, which Python and Polars read alike."""
    gap, sign, digits = f"[{_SPACES}]*", f"[-+{_MINUS}]", in_spreadsheet(mark) + ASCII.exponent
    before, after = f"(?:[{CURRENCIES}]{gap})?", f"(?:{gap}[{_SIGNS}])?"
    signed = f"(?:(?:{sign}{gap})?{before}|{before}{sign}{gap}){digits}"
    loss = rf"{before}\({gap}{before}{digits}{after}{gap}\)"
    return f"^{gap}(?:{signed}|{loss}){after}{gap}$"


_NUMBER = {mark: _styled(mark) for mark in _NAMES}
# A currency sign's place goes with a decimal mark: $1,250.50 and 1.250,50 €.
_CUSTOM = {".": rf"^[^0-9]*[{CURRENCIES}]", ",": r"[0-9][^0-9]*€"}
_EITHER = re.compile("|".join(_NUMBER.values()))


def is_number(cell: str) -> bool:
    """Whether a cell is a number under some decimal mark."""
    if len(cell) >= 1100:
        return False
    cell = cell.replace(STORED_POINT, ".")
    return bool(_EITHER.match(cell) or _EITHER.match(OTHER_CURRENCY.sub("", cell, count=1).strip()))


@dataclass(frozen=True, eq=False)
class Printed:
    """A column as its file prints it."""

    heading: str
    text: pl.Series
    lines: Sequence[int]
    currency: str = ""  # that is none of CURRENCIES, and has been taken out of the text

    @staticmethod
    def of(heading: str, text: pl.Series, lines: Sequence[int]) -> Printed:
        for cell in text[:_SAMPLE].drop_nulls()[:5]:
            if (found := OTHER_CURRENCY.search(cell)) and is_number(cell):
                return Printed(heading, text.str.replace(found[0], "", literal=True), lines, found[0])
        return Printed(heading, text, lines)

    @cached_property
    def characters(self) -> set[str]:
        """Those that occur, of all that bear on the style of a number."""
        joined = self.text.str.join().item()
        return {character for character in f"{_STYLES}.{STORED_POINT}" if character in joined}

    def place(self, at: int) -> str:
        cell = self.text[at].strip().replace(STORED_POINT, ".")
        return f"{cell[:40]!r} in row {self.lines[at]} of column {self.heading}"

    def first(self, *patterns: str, but: str | None = None, within: int | None = None) -> str | None:
        """The place of the first cell that matches every pattern, but not the last."""
        text = self.text[:within]
        matches = pl.all_horizontal(text.str.contains(pattern) for pattern in patterns)
        rows = pl.select(matches & ~text.str.contains(but) if but else matches).to_series().arg_true()
        return self.place(rows[0]) if len(rows) else None


@dataclass(frozen=True)
class Mark:
    """A file's decimal mark, and the place of a cell that shows it, if one does."""

    character: str
    shown_by: str | None = None


def _shown(columns: Sequence[Printed]) -> Mark | None:
    """The mark of a cell that can be read only one way. The first rows nearly always have one."""
    for within in (_SAMPLE, None):
        for column in (column for column in columns if column.characters & _NAMES.keys()):
            for mark in _NAMES:
                if place := column.first(_NUMBER[mark], but=_NUMBER[_OTHER[mark]], within=within):
                    return Mark(mark, place)
    return None


def decimal_mark(columns: Sequence[Printed], unused: Sequence[Printed], usual: str) -> Mark:
    """The mark that the cells show, or failing that the ``usual`` one for the delimiter, unless a cell casts doubt."""
    if shown := _shown(columns):
        return shown
    other = _OTHER[usual]

    def first(mark: str, *patterns: str) -> str | None:
        marked = (column for column in columns if mark in column.characters)
        return next(filter(None, (each.first(_NUMBER[mark], re.escape(mark), *patterns) for each in marked)), None)

    doubts = {other: first(other), usual: first(usual, _CUSTOM[other] if usual == "." else r"^[^0-9]*[$£¥]")}
    for mark, place in doubts.items():
        if place and not first(other, _CUSTOM[usual]) and (_shown(unused) or Mark(other)).character != usual:
            hint = 'Name the decimal mark: --decimal point or comma, or decimal="point" or "comma".'
            raise DataError(f"the {_NAMES[mark]} in {place} could mark decimals or thousands", hint=hint)
    return Mark(usual)


@dataclass(frozen=True, eq=False, kw_only=True)
class StyledCells(TextCells):
    """A file's column, whose numbers may be in any style that has the decimal ``mark``."""

    printed: Printed
    mark: Mark

    @staticmethod
    def of(printed: Printed, mark: Mark) -> StyledCells:
        text = printed.text
        if STORED_POINT in printed.characters:
            text = text.str.replace_all(STORED_POINT, mark.character, literal=True)
        return StyledCells(printed.heading, text, printed.lines, printed=printed, mark=mark)

    @property
    def signs(self) -> list[str]:
        return [sign for sign in _SIGNS if sign in self.printed.characters]

    @property
    def unit(self) -> Unit | None:
        """That of a currency or percent sign in the cells. The heading may say more, as in 'price ($ per kg)'."""
        if len(self.signs) > 1 or not (self.signs or self.printed.currency):
            return None
        stated, note = unit_in(self.heading), stem_and_note(self.heading)[1]
        if self.signs == ["%"]:
            return stated if stated and re.search("%|(?i:percent)", note) else Unit("percent")
        if _SHORT_MULTIPLE.fullmatch(note):
            problem = f"the amounts of column {self.heading} could be in full, or in a multiple"
            raise DataError(problem, hint="Spell the unit out in the heading, as in (millions of dollars).")
        words = {Unit(word) for word in re.findall(rf"[{CURRENCIES}]|[^\W\d]+", note) if is_familiar(word)}
        named = [sign for sign in CURRENCIES if Unit(sign) in words]
        if stated and named and (own := "".join(self.signs) or self.printed.currency)[-1] not in named:
            problem = f"the amounts of column {self.heading} are in {own}, not in the currency of its heading"
            raise DataError(problem, hint="Give the whole column one unit.")
        if not self.signs:
            return None
        if stated and stated.is_dimensionless and stated.scale > 1:
            return Unit(f"{stated} of {self.signs[0]}")
        return stated or multiple_in(self.heading) * Unit(self.signs[0])

    def read(self, *, categorical: bool = False) -> tuple[Column | Levels, Mask | None]:
        text, mark = self.values, self.mark.character
        is_plain = mark == "." and self.printed.characters.isdisjoint(_STYLES)
        if not is_plain and not (categorical and ("%" in self.signs or len(self.signs) > 1)):
            if self.signs and len(nothing := text.str.contains(_NOTHING).arg_true()):
                text = text.clone().scatter(nothing, "0")
            is_valid = text.str.contains(_NUMBER[mark]).fill_null(False)
            if not categorical:
                self._require_one_style(text, is_valid)
            text = self._in_plain_digits(text).zip_with(is_valid, text) if is_valid.any() else text
        return TextCells(self.heading, text, self.row_numbers, known=self.known).read(categorical=categorical)

    def _in_plain_digits(self, text: pl.Series) -> pl.Series:
        changes = dict.fromkeys(f"{_ORNAMENTS}.,", "") | dict.fromkeys(f"{_MINUS}(", "-")
        changes[self.mark.character] = "."
        changes = {old: new for old, new in changes.items() if old != new and old in self.printed.characters | {","}}
        changes |= {")": ""} if "(" in changes else {}
        return text.str.replace_many(list(changes), list(changes.values()))

    def _require_one_style(self, text: pl.Series, is_valid: pl.Series) -> None:
        mark, other = self.mark.character, _OTHER[self.mark.character]
        invalid: Any = (~is_valid).arg_true()
        if len(rows := invalid.filter(text.gather(invalid).str.contains(_NUMBER[other]))):
            if self.mark.shown_by is None:
                raise self.error(rows[0], f"which is not a number with a decimal {_NAMES[mark]}", "Correct it.")
            places = {mark: self.mark.shown_by, other: self.printed.place(rows[0])}
            problem = f"the file has a decimal point, as in {places['.']}, and a decimal comma, as in {places[',']}"
            raise DataError(problem, hint="Use one decimal mark throughout.")
        if len(self.signs) > 1 and is_valid.any():
            first, second = (self.printed.first(re.escape(sign)) for sign in self.signs[:2])
            raise DataError(f"{first} and {second} have different signs", hint="Give the whole column one unit.")
        if self.signs and self.printed.currency:
            problem = f"{self.printed.first(re.escape(self.signs[0]))} is among amounts in {self.printed.currency}"
            raise DataError(problem, hint="Give the whole column one unit.")
        if self.signs == ["%"] and len(bare := (is_valid & text.str.contains("^[^%]*[1-9][^%]*$")).arg_true()):
            hint = "Write % after every number of the column, or after none."
            raise self.error(bare[0], "which beside cells with % could be a percentage or a proportion", hint)
