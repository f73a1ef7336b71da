"""Turn a column's cells into exact numbers or into levels, and find the missing ones."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data.columns import Column
from symreg.data.floats import decimals_of
from symreg.data.wide import Wide
from symreg.errors import DataError, LimitError
from symreg.notation import number_grammar, numbers

MAX_LEVELS = 200
MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", ".", "..", ":", "#N/A", "<NA>", "NaT"})

_NUMBER = re.compile("[-+]?" + number_grammar.IN_DATA)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}|Err:5\d\d")
_DECORATED = re.compile(
    r"=\"[-\d.,]+\"|(?:[A-Z]{3} )?[-+(<>~']?\s*(?:[A-Z]{0,3}[$£¥¢฿₠-₿])?\s*[-+]?"
    r"\d[\d\s.,'/:-]*(?:[%)\"$£¥¢฿₠-₿]|°[CF]?|[dD][-+]\d+|\s[^\W\d]{1,3})?"
)
_IN_ASCII = str.maketrans("−－＋．０１２３４５６７８９", "--+.0123456789")

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Levels:
    """A categorical column: each row's position among the levels."""

    levels: tuple[str, ...]
    codes: NDArray[np.intp]

    def __getitem__(self, rows: Mask) -> Levels:
        codes = self.codes[rows]
        is_present = np.bincount(codes, minlength=len(self.levels)) > 0
        return Levels(tuple(itertools.compress(self.levels, is_present)), (is_present.cumsum() - 1)[codes])

    def indicator(self, level: str) -> Column:
        is_level = np.array([own == level for own in self.levels], dtype=np.int64)
        return Column(Wide(is_level.take(self.codes)[np.newaxis], 1))


@dataclass(frozen=True, eq=False)
class Cells:
    """A column as it came. ``order`` lists the levels of one that its data frame calls categorical.

    ``index`` holds the row labels of a pandas series. ``known`` are levels, even if they are spelled like NA.
    With ``codes``, ``values`` holds each distinct cell once, and the codes give each row's position among them.
    ``among_numbers`` says that these are some rows of a column that has numbers in others.
    """

    heading: str
    values: Any
    row_numbers: Sequence[int]
    order: tuple[str, ...] | None = None
    index: Any = None
    known: Collection[str] = ()
    codes: NDArray[np.intp] | None = None
    among_numbers: bool = False

    @property
    def as_factor(self) -> str:
        """How a formula takes this column for levels."""
        return f"C({self.heading})" if self.heading.isidentifier() else f"C(`{self.heading}`)"

    def error(self, at: int, problem: str, hint: str) -> DataError:
        cell = str(self.values[at])[:40]
        row = self.row_numbers[at if self.codes is None else int((self.codes == at).argmax())]
        return DataError(f"row {row} of column {self.heading} holds {cell!r}, {problem}", hint=hint)

    def read(self, *, categorical: bool = False) -> tuple[Column | Levels, Mask | None]:
        """The values, and which rows are missing, if any is."""
        if categorical and self.codes is None and self.values.dtype.kind in "biuf":
            distinct, codes = np.unique(self.values, return_inverse=True)
            return replace(self, values=distinct, codes=codes).read(categorical=True)
        values, missing = self._read_values(categorical)
        if self.codes is None:
            return values, missing
        in_rows = Levels(values.levels, values.codes[self.codes]) if isinstance(values, Levels) else values[self.codes]
        return in_rows, None if missing is None else missing[self.codes]

    def _read_values(self, categorical: bool) -> tuple[Column | Levels, Mask | None]:
        kind = self.values.dtype.kind
        if categorical or self.order is not None:
            return self.as_levels([label_of(cell) for cell in self.values.tolist()], declared=True)
        if kind in "biu":
            return Column(Wide.of(self.values.astype(object if self.values.dtype == np.uint64 else np.int64))), None
        if kind == "f":
            return self.of_floats(self.values)
        if kind == "S":
            return self.of_objects([cell.decode(errors="backslashreplace") for cell in self.values.tolist()])
        if kind not in "OUT":
            raise DataError(
                f"column {self.heading} holds {self.values.dtype}, not numbers", hint="Convert it to numbers first."
            )
        return self.of_objects(self.values.tolist())

    def is_logical(self) -> bool:
        """Whether every cell that is not missing is true or false."""
        if self.values.dtype.kind != "O":
            return bool(self.values.dtype.kind == "b")
        return all(isinstance(cell, bool | np.bool_) or label_of(cell) in MISSING for cell in self.values)

    def of_floats(self, values: NDArray[Any]) -> tuple[Column, Mask | None]:
        missing = None
        if (found := decimals_of(values)) is None:
            if len(infinite := np.flatnonzero(np.isinf(values))):
                raise self.error(int(infinite[0]), "which is not finite", "Correct it, or leave the row out.")
            missing = np.isnan(values)
            found = decimals_of(np.where(missing, 0, values).astype(values.dtype))
        assert found is not None
        whole, places, is_full = found
        noise = float(np.finfo(values.dtype).eps) if is_full or values.dtype != np.float64 else noise_of(whole)
        return Column(whole, 10**places, noise=noise), missing

    def of_objects(self, cells: list[Any]) -> tuple[Column | Levels, Mask | None]:
        """Numbers if every cell that is not missing is one, and levels if every such cell is a word."""
        kinds = set(map(type, cells))
        if kinds == {int}:
            return Column(Wide.of(np.array(cells, dtype=object))), None
        if kinds <= {float, type(None)} or (kinds <= {float, int, type(None)} and _are_short(cells)):
            return self.of_floats(np.array(cells, dtype=np.float64))
        values = [_number(cell) for cell in cells]
        labels = {at: label_of(cells[at]) for at, value in enumerate(values) if value is None}
        words = [at for at, label in labels.items() if label not in MISSING]
        if not words:
            return self.of_fractions(values)
        for at in (at for at in words if not _is_word(cells[at])):
            hint = f"Convert the column to numbers, such as days. For levels, write {self.as_factor} in the formula."
            raise self.error(at, f"whose type, {type(cells[at]).__name__}, gives no finite number or word", hint)
        if len(labels) < len(cells) or self.among_numbers:
            hint = f"Correct it. If the column is categorical, write {self.as_factor} in the formula."
            raise self.error(words[0], "which is not a number", hint)
        return self.as_levels(list(labels.values()), declared=False)

    def of_fractions(self, values: list[Fraction | None]) -> tuple[Column, Mask | None]:
        column = Column.of_fractions([value or Fraction(0) for value in values])
        if column is None:
            raise LimitError(f"the common denominator of column {self.heading} is limited to 1,200 digits")
        noise = noise_of(column.numerators) if column.denominator % 10 == 0 else 0.0
        missing = np.array([value is None for value in values])
        return Column(column.numerators, column.denominator, noise=noise), missing if missing.any() else None

    def as_levels(self, labels: list[str], *, declared: bool) -> tuple[Levels, Mask | None]:
        for label in filter(_SPREADSHEET_ERROR.fullmatch, dict.fromkeys(labels)):
            raise self.error(labels.index(label), "which is a spreadsheet's error", "Correct it, or empty the cell.")
        found = set(labels) - (MISSING - {*(self.order or ()), *self.known})
        if not declared:
            self.require_plainly_categorical(labels, found)
        if len(found) > MAX_LEVELS:
            raise LimitError(f"column {self.heading} has {len(found):,} levels, and the limit is {MAX_LEVELS}")
        levels = tuple(level for level in self.order or _in_order(found) if level in found)
        positions = {level: at for at, level in enumerate(levels)}
        codes = np.array([positions.get(label, -1) for label in labels], dtype=np.intp)
        return Levels(levels, codes), codes < 0 if (codes < 0).any() else None

    def require_plainly_categorical(self, labels: list[str], found: set[str]) -> None:
        as_levels = f"If they are levels, write {self.as_factor} in the formula."
        if all(map(_DECORATED.fullmatch, found)):
            at = next(at for at, label in enumerate(labels) if label in found)
            raise self.error(at, "which is not a plain number", f"Save the column as plain numbers. {as_levels}")
        spellings: dict[str, str] = {}
        for label in dict.fromkeys(labels):
            first = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label, label)
            if first != label and label in found:
                how = "case" if first.casefold() == label.casefold() else "how it is typed"
                problem = f"which differs from {first!r} only in {how}"
                raise self.error(labels.index(label), problem, f"Spell them alike. {as_levels}")


def _are_short(cells: list[Any]) -> bool:
    """Whether floats hold all the whole numbers among the cells exactly."""
    return all(abs(cell) < 10**14 for cell in cells if type(cell) is int)


def noise_of(whole: Wide) -> float:
    """Values with 15 digits or more may come from floating-point arithmetic, perhaps saved with just 15."""
    return 5e-15 if whole.bound >= 10**14 else 0.0


def _in_order(levels: Collection[str]) -> list[str]:
    """By value if all are numbers, and otherwise by the alphabet."""
    is_numbered = all(map(_NUMBER.fullmatch, levels))
    return sorted(levels, key=lambda level: (float(level) if is_numbered else 0, level.casefold(), level))


def label_of(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = "" if cell is None else unicodedata.normalize("NFC", " ".join(str(cell).split()))
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _is_word(cell: object) -> bool:
    """Text, or a value that is made to be a level. A date or a duration is neither."""
    return isinstance(cell, str | Enum) or type(cell).__name__ == "Interval"


def _number(cell: object) -> Fraction | None:
    if isinstance(cell, np.timedelta64):  # which NumPy counts among its integers
        return None
    if isinstance(cell, np.bool_):
        return Fraction(int(cell))
    if not isinstance(cell, str):
        if (exact := numbers.exact(cell)) is not None or not hasattr(cell, "is_Number"):
            return exact
        cell = str(cell)
    text = cell.strip().translate(_IN_ASCII)
    if not _NUMBER.fullmatch(text):
        return None
    magnitude, _ = numbers.read_decimal(text.lstrip("+-"))
    return -magnitude if text.startswith("-") else magnitude
