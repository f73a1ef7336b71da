"""``symreg worksheet``: write each variant's questions and its key to files of their own."""

from __future__ import annotations

import argparse
from pathlib import Path

from symreg.cli.progress import Progress
from symreg.errors import DataError, printable
from symreg.teaching import Exercise

_SUFFIXES = {"markdown": "md", "latex": "tex", "json": "json"}


def run(options: argparse.Namespace) -> int:
    source, folder, progress = Path(options.file), Path(options.output), Progress("variants")
    try:
        variants = Exercise.read(source).variants(options.variants, seed=options.seed, progress=progress)
    finally:
        progress.clear()
    width, suffix = max(2, len(str(len(variants)))), _SUFFIXES[options.format]
    pages = {
        folder / f"{source.stem}-{kind}-{variant.number:0{width}}.{suffix}": text
        for variant in variants
        for kind, text in (("questions", variant.worksheet(options.format)), ("key", variant.key(options.format)))
    }
    try:
        taken = [path for path in pages if path.exists() or path.is_symlink()]
        if taken and not options.overwrite:
            hint = "Choose another --output, or pass --overwrite."
            raise DataError(f"{taken[0]} exists, so nothing was written", hint=hint)
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in pages.items():
            with path.open("w" if options.overwrite else "x", encoding="utf-8", newline="\n") as file:
                file.write(text)
    except OSError as error:
        raise DataError(f"cannot write {error.filename or folder}: {error.strerror}") from None
    count = "1 worksheet and its key" if len(variants) == 1 else f"{len(variants)} worksheets and their keys"
    print(printable(f"Wrote {count} to {folder}"))
    return 0
