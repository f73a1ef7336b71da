"""Read a text file as editors and spreadsheets save one."""

from __future__ import annotations

from pathlib import Path

from symreg.errors import DataError, LimitError


def read_text(path: Path, limit: int) -> str:
    """A file's text, with each line end made a newline. ``limit`` is in bytes."""
    from bs4.dammit import UnicodeDammit

    try:
        with path.open("rb") as file:
            is_too_long = path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit
    except (OSError, ValueError) as error:
        raise DataError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if is_too_long:
        raise LimitError(f"cannot read {path}: the limit is {limit // 2**20} MB", hint="Split the file.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise DataError(f"cannot read {path}: it is not a text file", hint="Save it as text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
