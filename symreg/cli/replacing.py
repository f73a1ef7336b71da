"""Replace a set of files in one folder, all together or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from symreg.errors import DataError


def require_free(folder: Path, names: Collection[str], *, overwrite: bool) -> None:
    taken = [name for name in names if os.path.lexists(folder / name)]
    if taken and not overwrite:
        problem = f"{folder / taken[0]} exists, so nothing was written"
        raise DataError(problem, hint="Choose another --output, or pass --overwrite.")


def replace_files(folder: Path, texts: Mapping[str, str | bytes], stale: Collection[str] = ()) -> None:
    """Write each text under its name, and remove the ``stale`` files. After any failure the folder is as it was.

    The texts are written to a hidden folder first. All the old files then move out before any new one moves in, so
    that not even a process that is killed leaves the two sets mixed.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        aside = Path(tempfile.mkdtemp(prefix=".symreg-", dir=folder))
        new, old = aside / "new", aside / "old"
        arrived: list[str] = []
        try:
            _write(new, texts, like=folder)
            old.mkdir()
            for name in (name for name in (*texts, *stale) if os.path.lexists(folder / name)):
                os.replace(folder / name, old / name)
            for name in texts:
                arrived.append(name)  # first, since Ctrl-C may come between the two lines
                os.replace(new / name, folder / name)
        except BaseException:
            _restore(folder, old, arrived)
            shutil.rmtree(aside, ignore_errors=True)
            raise
        shutil.rmtree(aside, ignore_errors=True)
    except OSError as error:
        raise DataError(f"cannot write {folder}: {error.strerror or error}", hint="No file was changed.") from None


def _write(new: Path, texts: Mapping[str, str | bytes], *, like: Path) -> None:
    """Each file gets the permissions of the one that it is to replace, since a key may be private."""
    new.mkdir()
    for name, text in texts.items():
        if (like / name).is_dir():
            raise DataError(f"cannot write {like / name}: it is a folder", hint="No file was changed.")
        (new / name).write_bytes(text.encode() if isinstance(text, str) else text)
        if (like / name).exists():
            shutil.copymode(like / name, new / name)


def _restore(folder: Path, old: Path, arrived: list[str]) -> None:
    try:
        for name in arrived:
            (folder / name).unlink(missing_ok=True)
        for path in list(old.iterdir()) if old.exists() else ():
            os.replace(path, folder / path.name)
    except OSError as error:
        problem = f"cannot write {folder}, nor put its old files back: {error.strerror or error}"
        raise DataError(problem, hint=f"Those that are missing are in {old}.") from None
