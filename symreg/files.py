"""Read a text file as editors and spreadsheets save one."""

from __future__ import annotations

import codecs
from pathlib import Path

from symreg.errors import DataError, LimitError

# With more to choose from, even just Shift-JIS or Windows-1251, a Windows-1252 file is often taken for something else.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            is_too_long = size > limit or len(data := file.read((size or limit) + 1)) > limit  # a pipe has no size
    except (OSError, ValueError) as error:
        raise DataError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if is_too_long:
        raise LimitError(f"cannot read {path}: the limit is {limit // 2**20} MB", hint="Split the file.")
    return data


def in_utf8(data: bytes, path: Path, encoding: str | None = None) -> bytes:
    """A text file's bytes in UTF-8, with each line end made a newline.

    Unless the encoding is named, a byte that is no character becomes an escape such as \\x90, so that words that differ
    stay different.
    """
    import chardet

    is_ascii, errors = data.isascii(), "strict" if encoding else "backslashreplace"
    examined = 4096 if is_ascii else len(data) + 1
    encoding = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=examined)["encoding"] or "utf-8"
    if not (is_ascii and encoding == "utf-8"):  # which would only be copied twice
        try:
            data = data.decode(encoding, errors).encode(errors="backslashreplace")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise DataError(f"line {line} of {path} is not in {encoding}", hint="Name another encoding.") from None
        except (LookupError, TypeError, ValueError):
            hint = "Name one such as utf-8, cp1252, shift_jis or mac_roman."
            raise DataError(f"{encoding!r} is no encoding of text", hint=hint) from None
    if b"\0" in data:
        raise DataError(f"cannot read {path}: it is not a text file", hint="Save it as text, in UTF-8.")
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def read_text(path: Path, limit: int) -> str:
    """``limit`` is in bytes."""
    return in_utf8(read_bytes(path, limit), path).decode()
