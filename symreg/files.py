"""Read a text file as editors and spreadsheets save one."""

from __future__ import annotations

from pathlib import Path

from symreg.errors import DataError, LimitError

# With more to choose from, a short Windows-1252 file is often taken for something else.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")


def read_text(path: Path, limit: int) -> str:
    """A file's text, with each line end made a newline. ``limit`` is in bytes.

    A byte that is no character becomes an escape such as \\x90, so that words that differ stay different.
    """
    import chardet

    try:
        with path.open("rb") as file:
            is_too_long = path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit
    except (OSError, ValueError) as error:
        raise DataError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if is_too_long:
        raise LimitError(f"cannot read {path}: the limit is {limit // 2**20} MB", hint="Split the file.")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limit)["encoding"]
    text = data.decode(encoding or "utf-8", errors="backslashreplace")
    if "\0" in text:
        raise DataError(f"cannot read {path}: it is not a text file", hint="Save it as text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
