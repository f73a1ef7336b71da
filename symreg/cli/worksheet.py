"""``symreg worksheet``: write each variant's questions and its key to files of their own."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from symreg.cli.progress import Progress
from symreg.errors import DataError, printable
from symreg.teaching.exercises import MAX_VARIANTS, Exercise

_SUFFIXES = {"markdown": "md", "latex": "tex", "json": "json"}


def run(options: argparse.Namespace) -> int:
    source, folder, progress = Path(options.file), Path(options.output), Progress("variants")
    exercise = Exercise.read(source)
    width, suffix = max(2, len(str(options.variants))), _SUFFIXES[options.format]
    paths = [
        folder / f"{source.stem}-{kind}-{number:0{width}}.{suffix}"
        for number in range(1, min(options.variants, MAX_VARIANTS) + 1)
        for kind in ("questions", "key")
    ]
    if not options.overwrite and (taken := next(filter(os.path.lexists, paths), None)):
        raise DataError(f"{taken} exists, so nothing was written", hint="Choose another --output, or pass --overwrite.")
    try:
        variants = exercise.variants(options.variants, seed=options.seed, progress=progress)
    finally:
        progress.clear()
    pages = [page(options.format) for variant in variants for page in (variant.worksheet, variant.key)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in zip(paths, pages, strict=True):
            with path.open("w" if options.overwrite else "x", encoding="utf-8", newline="\n") as file:
                file.write(text)
    except OSError as error:
        raise DataError(f"cannot write {error.filename or folder}: {error.strerror}") from None
    count = "1 worksheet and its key" if len(variants) == 1 else f"{len(variants)} worksheets and their keys"
    print(printable(f"Wrote {count} to {folder}"))
    return 0
