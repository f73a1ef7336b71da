"""Find named columns in a mapping, a data frame or a file, and read the rows that are complete."""

from __future__ import annotations

import os
from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data import frames, summary_rows
from symreg.data.cells import Cells, Levels, Mask
from symreg.data.columns import Column
from symreg.data.data_file import DataFile
from symreg.data.headings import Source
from symreg.data.notes import unit_in
from symreg.errors import DataError, UnitError
from symreg.notation.conversion import Conversion
from symreg.notation.names import CHANGE
from symreg.notation.tree import Node
from symreg.units import Unit

_LONG = 100_000  # rows, from which columns are read side by side


def source_of(data: object, wanted: Sequence[str], *, everything: bool = False) -> Source:
    """``wanted`` holds the names by which a file's header is recognised. ``everything`` wants its other columns too."""
    if isinstance(data, str | os.PathLike):
        data = DataFile(data)
    if isinstance(data, DataFile):
        from symreg.data.tables.reading import read_columns

        return read_columns(data, wanted, everything=everything)
    return data if isinstance(data, Source) else frames.source_of(data)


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
    is_refined: bool = False  # whether a term such as log x needs more digits than a float has

    def __len__(self) -> int:
        return len(self.row_numbers)

    def only(self, kept: Mask) -> Rows:
        return replace(
            self,
            numbers={name: column[kept] for name, column in self.numbers.items()},
            levels={name: column[kept] for name, column in self.levels.items()},
            row_numbers=array("q", _as_array(self.row_numbers)[kept].tobytes()),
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
    columns = {name: source.cells(at) for name, at in positions.items()}
    _require_same_rows({name: cells for name, (cells, _) in columns.items()})

    def read(name: str) -> tuple[Column | Levels, Mask | None]:
        return replace(columns[name][0], known=(known or {}).get(name, ())).read(categorical=name in categorical)

    if any(len(cells.row_numbers) > _LONG for cells, _ in columns.values()):
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            found = list(pool.map(read, columns))
    else:
        found = list(map(read, columns))
    as_read = {}
    for (name, (cells, unit)), (values, mask) in zip(columns.items(), found, strict=True):
        rows = replace(rows, row_numbers=cells.row_numbers)
        if cells.is_logical():
            rows = replace(rows, logicals=rows.logicals | {name})
        if mask is not None:
            masks[name] = mask
        if isinstance(values, Levels):
            rows.levels[name] = values
        else:
            unit = unit_in(cells.heading, units.get(name)) if unit is None else unit
            as_read[name], rows.numbers[name] = values, _converted(name, values, unit, rows.units)
    if source.labels is not None:
        summary_rows.require_none_named(as_read, masks, rows.row_numbers, source.labels())
        summary_rows.require_none(as_read, masks, rows.row_numbers)
    return _complete(rows, masks, drop=drop) if masks else rows


def count_truths(rows: Rows, names: Iterable[str]) -> None:
    """Turn those of the named columns that hold only the words TRUE and FALSE into ones and zeros."""
    for name in names:
        if name in rows.levels and {*map(str.casefold, (column := rows.levels[name]).levels)} <= {"true", "false"}:
            del rows.levels[name]
            true = next((level for level in column.levels if level.casefold() == "true"), "")
            rows.numbers[name] = column.indicator(true)


def _require_same_rows(columns: Mapping[str, Cells]) -> None:
    counts = [(name, len(cells.row_numbers)) for name, cells in columns.items()]
    for name, count in counts:
        if not count:
            raise DataError("the data have no rows")
        if count != counts[0][1]:
            raise DataError(f"column {name} has {count:,} rows, but column {counts[0][0]} has {counts[0][1]:,}")
    indexed = [cells for cells in columns.values() if cells.index is not None]
    for other in indexed[1:]:
        if not indexed[0].index.equals(other.index):
            raise DataError(
                f"{indexed[0].heading} and {other.heading} have different indexes, so rows could pair by label or by "
                "position",
                hint="Pass pandas.DataFrame(data) to pair them by label, or each series' .to_numpy() to pair by "
                "position.",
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


def _as_array(numbers: Sequence[int]) -> NDArray[np.int64]:
    if isinstance(numbers, range):
        return np.arange(numbers.start, numbers.stop, numbers.step, dtype=np.int64)
    return np.asarray(numbers, dtype=np.int64)


def _complete(rows: Rows, masks: Mapping[str, Any], *, drop: bool) -> Rows:
    numbered = _as_array(rows.row_numbers)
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
