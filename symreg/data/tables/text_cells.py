"""A column of text, read into exact numbers by operations on the whole column."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symreg.data.cells import Cells, Levels, Mask, noise_of
from symreg.data.columns import Column
from symreg.data.wide import Wide

_PRECISION = 38  # the digits of a decimal in Polars


@dataclass(frozen=True, eq=False)
class TextCells(Cells):
    """``values`` is a Polars series. It gives up its plain numbers, and ``Cells`` judges each distinct cell left."""

    def read(self, *, categorical: bool = False) -> tuple[Column | Levels, Mask | None]:
        found = None if categorical else self._short_decimals() or _decimals(self.values)
        if found is None:
            values, codes = distinct(self.values)
            fields: dict[str, Any] = vars(self) | {"values": values, "codes": codes}
            return Cells(**fields).read(categorical=categorical)
        column, left = found
        if not len(left):
            return column, None
        rows = _at(self.row_numbers, left)
        others, gaps = replace(self, values=self.values.gather(left), row_numbers=rows, among_numbers=True).read()
        assert isinstance(others, Column)
        missing = np.zeros(len(column), dtype=bool)
        missing[left] = False if gaps is None else gaps
        if others.numerators.bound:
            is_left, among = np.zeros(len(column), dtype=np.int64), np.zeros(len(column), dtype=np.intp)
            is_left[left], among[left] = 1, np.arange(len(left))
            column += others[among] * Column(Wide.of(is_left))
        return column, None if gaps is None else missing

    def _short_decimals(self) -> tuple[Column, NDArray[np.intp]] | None:
        """As ``_decimals``, in half the time. With at most 15 digits, a float stands for just one decimal."""
        if (self.values.str.len_bytes().max() or 0) > 15:
            return None
        floats = self.values.cast(pl.Float64, strict=False).to_numpy()
        left = np.flatnonzero(~np.isfinite(floats))
        has_underflow = self.values.gather(np.flatnonzero(np.abs(floats) < 1e-300)).str.contains("[1-9].*[eE]").any()
        if has_underflow or len(left) == len(floats):
            return None
        return self.of_floats(np.nan_to_num(floats, posinf=0, neginf=0) if len(left) else floats)[0], left

    def is_logical(self) -> bool:
        return False


def _at(numbers: Any, positions: NDArray[np.intp]) -> Any:
    return positions + numbers.start if isinstance(numbers, range) else np.asarray(numbers)[positions]


def series_of(cells: list[str | None]) -> pl.Series:
    return pl.Series(cells, dtype=pl.String)


def distinct(series: pl.Series) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """Each distinct cell in the order of its first row, and each row's position among them."""
    found = series.unique(maintain_order=True)
    codes = series.replace_strict(found, pl.int_range(len(found), eager=True))
    return np.fromiter(found.to_list(), dtype=object, count=len(found)), codes.to_numpy().astype(np.intp, copy=False)


def _places(text: pl.Series) -> pl.Series:
    """The decimal places of each cell, if it is a number: 2 for 1.25, 5 for 1.25e-3 and 0 for 1e3."""
    end, point = text.str.len_bytes().cast(pl.Int32), text.str.find(".", literal=True).cast(pl.Int32)
    places = (end - point - 1).fill_null(0)
    if len(rows := text.str.contains("[eE]").arg_true()):
        powers = text.gather(rows).str.replace("E", "e", literal=True).str.split_exact("e", 1).struct[1]
        decimals = (places.gather(rows) - powers.str.len_bytes().cast(pl.Int32) - 1).clip(0)
        shift = powers.cast(pl.Int8, strict=False).fill_null(-_PRECISION)
        places = places.scatter(rows, (decimals - shift).clip(0))
    return places


def _decimals(text: pl.Series) -> tuple[Column, NDArray[np.intp]] | None:
    """The plain numbers that fit in Polars' decimals, with 0 in the other rows, and those rows. None if none fits."""
    own = _places(text)
    places: Any = own.max()
    if places >= _PRECISION:  # Polars would round these
        text, places = text.set(own >= _PRECISION, None), own.filter(own < _PRECISION).max() or 0
    whole = text.cast(pl.Decimal(_PRECISION, places), strict=False).to_physical()
    if whole.null_count() == len(whole):
        return None
    left, whole = whole.is_null().arg_true().to_numpy().astype(np.intp), whole.fill_null(0)
    if not (narrow := whole.cast(pl.Int64, strict=False)).null_count():
        digits = narrow.to_numpy()
        while places and not (digits[:100] % 10).any() and not (digits % 10).any():
            digits, places = digits // 10, places - 1
        numerators = Wide.of(digits)
    else:
        words = [part.cast(pl.UInt64, wrap_numerical=True).to_numpy() for part in (whole, whole // 2**64)]
        numerators = Wide.of_words(np.array(words))
    return Column(numerators, 10**places, noise=noise_of(numerators) if places else 0.0), left
