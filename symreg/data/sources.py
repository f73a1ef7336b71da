"""Find named columns in a mapping, a data frame or a file, and read the rows that are complete."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from symreg.data.cells import Cells, Levels, Mask, label_of
from symreg.data.columns import Column
from symreg.data.delimited import read_delimited
from symreg.data.headings import Source
from symreg.data.notes import unit_in
from symreg.errors import DataError, UnitError
from symreg.notation.conversion import Conversion
from symreg.notation.names import CHANGE
from symreg.notation.numbers import exact
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.units.pint_units import is_quantity


def source_of(data: object, wanted: Sequence[str]) -> Source:
    """``wanted`` holds the names by which a file's header is recognised."""
    if isinstance(data, str | os.PathLike):
        return read_delimited(Path(data), wanted)
    if isinstance(data, Source):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        headings, columns = tuple(map(str, data)), list(data.values())
        return Source(headings, lambda at: _cells(headings[at], columns[at]))
    import narwhals

    try:
        frame = narwhals.from_native(data, eager_only=True)  # type: ignore[call-overload]
    except (TypeError, narwhals.exceptions.DuplicateError) as error:
        hint = "Give a mapping from names to columns, a data frame with distinct headings, or a file's path."
        raise DataError(f"cannot read data from this {type(data).__name__}", hint=hint) from error
    headings = tuple(map(str, frame.columns))
    return Source(headings, lambda at: _cells(headings[at], frame.get_column(frame.columns[at]).to_native()))


def _cells(heading: str, column: Any) -> tuple[Cells, Unit | None]:
    unit, order = None, None
    index = column.index if hasattr(column, "iloc") else None
    if hasattr(column, "dtype") and hasattr(column.dtype, "units"):  # a column of pint-pandas
        column = column.array.quantity
    if is_quantity(column):
        unit, column = _unit_of(heading, column), column.magnitude
    if hasattr(column, "to_series") and hasattr(column, "nlevels"):  # a pandas Index
        column = column.to_series()
    if any(kind.__name__ == "Series" for kind in type(column).__mro__):
        column, order = _of_series(heading, column)
    elif hasattr(column, "categories"):  # a pandas Categorical
        column, order = list(column), tuple(map(label_of, column.categories))
    if isinstance(column, np.ma.MaskedArray):
        column = _unmasked(column)
    if not isinstance(column, np.ndarray):
        if isinstance(column, str | Mapping | set) or not hasattr(column, "__iter__"):
            raise DataError(
                f"column {heading} is not a list of values", hint="Give a list or an array for each column."
            )
        cells = list(column)
        if cells and all(map(is_quantity, cells)):
            unit = _unit_of(heading, cells[0])
            cells = [_converted_cell(heading, cell, unit) for cell in cells]
        column = np.fromiter(cells, dtype=object, count=len(cells))
    if column.ndim != 1:
        raise DataError(f"column {heading} has {column.ndim} dimensions", hint="Give a flat array for each column.")
    return Cells(heading, column, range(1, len(column) + 1), order, index), unit


def _unmasked(column: Any) -> Any:
    """A masked array's cells, with the masked ones missing. An array that we cannot read stays one."""
    if column.dtype.kind == "f":
        return column.filled(np.nan)
    return column.data if column.dtype.kind in "mM" else column.tolist()


def _unit_of(heading: str, quantity: Any) -> Unit:
    unit, is_difference = Unit.of_quantity(quantity)
    if is_difference and unit.is_temperature and not canonical_name(heading).startswith(CHANGE):
        hint = f"Name the column Δ{heading}, so that it converts without an offset."
        raise UnitError(
            f"column {heading} holds differences of temperature, but its name is that of a reading", hint=hint
        )
    return unit


def _converted_cell(heading: str, cell: Any, unit: Unit) -> object:
    own, value = _unit_of(heading, cell), exact(cell.magnitude)
    conversion = Conversion.between(own, unit, reading=not canonical_name(heading).startswith(CHANGE))
    return cell.magnitude if value is None else conversion.of_number(value)


def _of_series(heading: str, native: Any) -> tuple[Any, tuple[str, ...] | None]:
    import narwhals

    series = narwhals.from_native(native, series_only=True)
    order = None
    if series.dtype in (narwhals.Categorical, narwhals.Enum):
        declared = (
            series.dtype.categories if series.dtype == narwhals.Enum else getattr(native.dtype, "categories", None)
        )
        if series.implementation.is_polars() and series.dtype != narwhals.Enum:  # which declares no order
            declared = sorted(series.drop_nulls().unique().to_list(), key=str.casefold)
        order = tuple(map(label_of, declared if declared is not None else ()))
    elif series.dtype.is_temporal():
        raise DataError(
            f"column {heading} holds dates or times", hint="Convert it to a number, such as days since the start."
        )
    if isinstance(native.dtype, np.dtype) and native.dtype.kind != "O":
        return native.to_numpy(), None
    fits_numpy = series.dtype.is_numeric() and series.dtype not in (narwhals.Int128, narwhals.UInt128)
    if order is None and fits_numpy and (series.dtype.is_float() or not series.null_count()):
        return series.to_numpy(), None
    return [
        None if is_null else cell for cell, is_null in zip(series.to_list(), series.is_null().to_list(), strict=True)
    ], order


@dataclass(frozen=True, eq=False)
class Rows:
    """The complete rows of some columns."""

    numbers: dict[str, Column]
    levels: dict[str, Levels]
    units: dict[str, Unit]
    row_numbers: Sequence[int]
    dropped: tuple[int, ...] = ()
    logicals: frozenset[str] = frozenset()  # the columns of truth values, which count as 0 and 1
    effects: tuple[tuple[Node, tuple[Node, ...]], ...] = ()  # of a '~' formula, in R's order: a label, and its terms
    weights: Column | None = None
    weights_unit: Unit | None = field(default_factory=Unit)  # None where it is unknown

    def __len__(self) -> int:
        return len(self.row_numbers)

    def only(self, kept: Mask) -> Rows:
        return replace(
            self,
            numbers={name: column[kept] for name, column in self.numbers.items()},
            levels={name: column[kept] for name, column in self.levels.items()},
            row_numbers=np.asarray(self.row_numbers)[kept].tolist(),
            weights=None if self.weights is None else self.weights[kept],
        )

    @property
    def counted(self) -> Rows:
        """Those whose weight is not zero."""
        return self._without_zero_weights or self

    @cached_property
    def _without_zero_weights(self) -> Rows | None:
        if self.weights is None or (kept := self.weights.numerators.signs() > 0).all():
            return None
        return self.only(kept)


def read_rows(
    source: Source,
    names: Sequence[str],
    units: Mapping[str, Unit],
    *,
    categorical: Collection[str] = (),
    known: Mapping[str, Collection[str]] | None = None,
    drop: bool = False,
) -> Rows:
    """Read columns, converting those that carry a unit to the one in ``units``. ``known`` levels are never missing."""
    rows = Rows({}, {}, dict(units), ())
    masks, positions = {}, {name: source.find(name) for name in names}
    if len(set(positions.values())) < len(positions):
        shared = [name for name, at in positions.items() if list(positions.values()).count(at) > 1]
        raise DataError(
            f"{' and '.join(shared)} would be the same column", hint="Spell each name as its heading is spelled."
        )
    indexed: Cells | None = None
    for name, at in positions.items():
        cells, unit = source.cells(at)
        if not len(cells.values):
            raise DataError("the data have no rows")
        if rows.row_numbers and len(cells.values) != len(rows):
            raise DataError(f"column {name} has {len(cells.values):,} rows, but column {names[0]} has {len(rows):,}")
        if cells.index is not None:
            indexed = indexed or cells
            _require_one_index(indexed, cells)
        rows = replace(rows, row_numbers=cells.row_numbers)
        values, mask = replace(cells, known=(known or {}).get(name, ())).read(categorical=name in categorical)
        if cells.is_logical(mask):
            rows = replace(rows, logicals=rows.logicals | {name})
        if mask is not None:
            masks[name] = mask
        if isinstance(values, Levels):
            rows.levels[name] = values
        else:
            unit = unit_in(cells.heading, units.get(name)) if unit is None else unit
            rows.numbers[name] = _converted(name, values, unit, rows.units)
    return _complete(rows, masks, drop=drop) if masks else rows


def _require_one_index(first: Cells, second: Cells) -> None:
    if not first.index.equals(second.index):
        raise DataError(
            f"{first.heading} and {second.heading} have different indexes, so rows could pair by label or by position",
            hint="Pass pandas.DataFrame(data) to pair them by label, or each series' .to_numpy() to pair by position.",
        )


def _converted(name: str, column: Column, unit: Unit | None, units: dict[str, Unit]) -> Column:
    if unit is None:
        return column
    target = units.setdefault(name, unit)
    try:
        conversion = Conversion.between(unit, target, reading=not name.startswith(CHANGE))
        return column.affine(conversion.factor, conversion.offset)
    except UnitError as error:
        raise UnitError(f"{name} is measured in {target}: {error.problem}", hint=error.hint) from None


def _complete(rows: Rows, masks: Mapping[str, Any], *, drop: bool) -> Rows:
    numbered = np.asarray(rows.row_numbers)
    if not drop:
        places = []
        for name, mask in masks.items():
            first, count = numbered[mask][:10].tolist(), int(mask.sum())
            more = f" and {count - len(first):,} more" if count > len(first) else ""
            places.append(f"{name} is missing in row{'s' * (count > 1)} {', '.join(map(str, first))}{more}")
        raise DataError(
            "; ".join(places), hint='Fill them in, or fit without those rows: missing="drop", or --missing drop.'
        )
    kept = ~np.logical_or.reduce(list(masks.values()))
    if not kept.any():
        raise DataError("every row has a missing value")
    return replace(rows.only(kept), dropped=tuple(numbered[~kept].tolist()))
