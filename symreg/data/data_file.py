"""A file of data, with what the user says of how to read it."""

from __future__ import annotations

import os
from dataclasses import KW_ONLY, dataclass, replace

from symreg.errors import DataError


@dataclass(frozen=True)
class DataFile:
    """A path with options, for any call that takes data.

    ``sheet`` names a sheet of a workbook. ``encoding`` is that of a text file, such as "shift_jis". ``decimal`` is
    "point" or "comma", for a file that leaves its decimal mark unclear.
    """

    path: str | os.PathLike[str]
    _: KW_ONLY
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise DataError(f"a DataFile needs a path, not this {type(self.path).__name__}")
        if self.decimal not in (None, "point", "comma"):
            raise DataError('decimal must be "point" or "comma"')


def with_options(data: object, sheet: str | None, encoding: str | None, decimal: str | None) -> object:
    """A file with those of the options that are given. Data in memory have no use for them."""
    file = DataFile(data) if isinstance(data, str | os.PathLike) else data
    if not isinstance(file, DataFile):
        return data
    sheet = file.sheet if sheet is None else sheet
    return replace(file, sheet=sheet, encoding=encoding or file.encoding, decimal=decimal or file.decimal)
