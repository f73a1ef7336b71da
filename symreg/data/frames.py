"""Columns that are in memory: lists, arrays, series and quantities, in a mapping or a data frame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.data.cells import Cells, label_of
from symreg.data.headings import Source
from symreg.errors import DataError, UnitError
from symreg.notation.conversion import Conversion
from symreg.notation.names import CHANGE
from symreg.notation.numbers import exact
from symreg.notation.reading.statements import canonical_name
from symreg.units import Unit
from symreg.units.pint_units import is_quantity

_MANY = 5000  # distinct cells of text, which Polars reads sooner than Python, counting the time to load it


def source_of(data: object) -> Source:
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        headings, columns = tuple(map(str, data)), list(data.values())
        return Source(headings, lambda at: cells_of(headings[at], columns[at]))
    import narwhals

    try:
        frame = narwhals.from_native(data, eager_only=True)  # type: ignore[call-overload]
    except (TypeError, narwhals.exceptions.DuplicateError) as error:
        hint = "Give a mapping from names to columns, a data frame with distinct headings, or a file's path."
        raise DataError(f"cannot read data from this {type(data).__name__}", hint=hint) from error
    headings = tuple(map(str, frame.columns))
    return Source(headings, lambda at: cells_of(headings[at], frame.get_column(frame.columns[at]).to_native()))


def cells_of(heading: str, column: Any) -> tuple[Cells, Unit | None]:
    unit, order, codes = None, None, None
    index = column.index if hasattr(column, "iloc") else None
    if hasattr(column, "dtype") and hasattr(column.dtype, "units"):  # a column of pint-pandas
        column = column.array.quantity
    if is_quantity(column):
        unit, column = _unit_of(heading, column), column.magnitude
    if hasattr(column, "to_series") and hasattr(column, "nlevels"):  # a pandas Index
        column = column.to_series()
    if any(kind.__name__ == "Series" for kind in type(column).__mro__):
        column, codes, order = _of_series(heading, column)
    elif hasattr(column, "categories"):  # a pandas Categorical
        (column, codes), order = _distinct(column), tuple(map(label_of, column.categories))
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
    rows = range(1, len(column if codes is None else codes) + 1)
    if column.dtype.kind in "OUT" and order is None and set(map(type, cells := column.tolist())) <= {str, type(None)}:
        if codes is None:
            column, codes = _distinct(cells)
        if len(column) > _MANY:
            from symreg.data.tables.text_cells import TextCells, series_of

            return TextCells(heading, series_of(column.tolist())[codes], rows, index=index), unit
    return Cells(heading, column, rows, order, index, codes=codes), unit


def _distinct(cells: Any) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """Each distinct cell in the order of its first row, and each row's position among them."""
    if isinstance(cells, list):
        found: Any = {cell: at for at, cell in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(found.__getitem__, cells), dtype=np.intp, count=len(cells))
    elif hasattr(cells, "factorize"):  # pandas
        codes, found = cells.factorize(use_na_sentinel=False)
        found = [None if is_null else cell for cell, is_null in zip(found.tolist(), found.isna(), strict=True)]
    else:
        from symreg.data.tables.text_cells import distinct

        return distinct(cells)
    return np.fromiter(found, dtype=object, count=len(found)), codes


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


def _of_series(heading: str, native: Any) -> tuple[Any, NDArray[np.intp] | None, tuple[str, ...] | None]:
    """Its cells, their codes if each is given once, and its declared levels."""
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
        return native.to_numpy(), None, None
    if series.implementation.is_polars() and series.dtype in (narwhals.Decimal, narwhals.Int128, narwhals.UInt128):
        native = native.cast(str)
    elif series.dtype.is_float() or (series.dtype.is_integer() and not series.null_count()):
        return series.to_numpy(), None, None
    elif series.dtype.is_integer() and ((series > -(10**14)) & (series < 10**14)).all():  # which floats hold exactly
        return series.cast(narwhals.Float64).to_numpy(), None, None
    elif order is None and series.dtype not in (narwhals.String, narwhals.Boolean):
        return [None if gap else cell for cell, gap in zip(series.to_list(), series.is_null(), strict=True)], None, None
    is_native = series.implementation.is_polars() or series.implementation.is_pandas()
    return *_distinct(native if is_native else series.to_list()), order
