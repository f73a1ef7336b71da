"""``symreg worksheet``: write the variants of an exercise or an exam, as pages or as one file for a platform."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Collection
from pathlib import Path

from symreg.cli.papers import Papers
from symreg.cli.replacing import replace_files, require_free
from symreg.errors import DataError, listing, printable
from symreg.teaching.exercises.drawing import MAX_VARIANTS
from symreg.teaching.exports import pages
from symreg.teaching.exports.boxes import is_by_hand, labels
from symreg.teaching.exports.canvas import canvas
from symreg.teaching.exports.moodle import moodle

_SUFFIXES = {"markdown": "md", "latex": "tex", "json": "json"}
_PLATFORMS = {"moodle": ("xml", moodle), "canvas": ("zip", canvas)}
_OPENING = 2**19  # characters of a page, which hold the longest title


def run(options: argparse.Namespace) -> int:
    if options.together and options.format not in _PLATFORMS:
        raise DataError("--together is for --format moodle or canvas", hint="Pages always keep a variant together.")
    stem = re.sub(r"\W+", "-", options.title or "").strip("-").lower()[:80]
    stem = stem or (Path(options.files[0]).stem if len(options.files) == 1 else "exam")
    write = _write_for_platform if options.format in _PLATFORMS else _write_pages
    write(options, Path(options.output), stem)
    return 0


def _write_for_platform(options: argparse.Namespace, folder: Path, stem: str) -> None:
    suffix, writer = _PLATFORMS[options.format]
    name = f"{stem}.{suffix}"
    require_free(folder, [name], overwrite=options.overwrite)
    papers = Papers.read(options.files, options.title, options.variants, options.seed)
    exam = papers.exam()
    replace_files(folder, {name: writer(exam, papers.title, together=options.together)})
    print(printable(f"Wrote {options.variants} variant{'s' * (options.variants > 1)} to {folder / name}"))
    problems = {
        f"{place}.{number}": problem
        for place, sheets in enumerate(exam, 1)
        for number, problem in enumerate(sheets[0].problems, 1)
    }
    by_hand = [name for name, problem in problems.items() if is_by_hand(problem)]
    if following := [name for name, problem in problems.items() if labels(problem) and problem.key.earlier]:
        print(
            f"{options.format.title()} cannot follow through from a wrong earlier answer in {listing(following, 'or')}."
        )
    if by_hand:
        print(f"{options.format.title()} cannot mark {listing(by_hand, 'or')}. Each is an essay, for you to mark.")
    is_parted = (by_hand or options.format == "canvas") and any(len(sheets[0].problems) > 1 for sheets in exam)
    if is_parted and not options.together:
        drawn = "question" if options.format == "canvas" else "essay"
        print(f"Each {drawn} is drawn alone, with its own variant's opening. --together keeps variants whole.")


def _write_pages(options: argparse.Namespace, folder: Path, stem: str) -> None:
    format, width = options.format, max(2, len(str(options.variants)))
    names = [
        f"{stem}-{kind}-{number:0{width}}.{_SUFFIXES[format]}"
        for number in range(1, min(options.variants, MAX_VARIANTS) + 1)
        for kind in ("questions", "key")
    ]
    stale = _headings(folder, stem, format, besides=set(names))
    require_free(folder, [*names, *stale], overwrite=options.overwrite)
    unmatched = _of_another_seed(folder, stem, format, options.seed)
    if unmatched and not options.overwrite:
        hint = "Pass that --seed, choose another --output, or pass --overwrite."
        raise DataError(f"{unmatched}, so nothing was written", hint=hint)
    written = Papers.read(options.files, options.title, options.variants, options.seed).pages(format, stem)
    texts = written.texts
    attached = {name: text for name, text in written.attached.items() if not _holds(folder / name, text)}
    require_free(folder, attached, overwrite=options.overwrite)
    own_titles = {heading.title for text in texts[:2] if (heading := pages.heading(text, format))}
    if foreign := [name for name, heading in stale.items() if heading.title not in own_titles]:
        problem = f"{folder / foreign[0]} has another title, so it may be of another exercise, and nothing was written"
        raise DataError(problem, hint="Remove the old variants, or choose another --output.")
    replace_files(folder, dict(zip(names, texts, strict=True)) | attached, stale)
    count = "1 worksheet and its key" if options.variants == 1 else f"{options.variants} worksheets and their keys"
    removed = f", and removed {len(stale)} old file{'s' * (len(stale) > 1)}" if stale else ""
    print(printable(f"Wrote {count} to {folder}{removed}"))
    if unmatched:
        print(printable(f"{unmatched}, so the files of that format do not match these."))


def _holds(path: Path, text: str) -> bool:
    """The formats share their data files, so one may be there already."""
    return os.path.isfile(path) and os.access(path, os.R_OK) and path.read_bytes() == text.encode()


def _of_another_seed(folder: Path, stem: str, format: str, seed: int) -> str:
    """Words that name a key of another format and another seed, if there is one."""
    for other in (each for each in _SUFFIXES if each != format):
        for name, heading in _headings(folder, stem, other).items():
            if heading.seed not in (None, str(seed)):
                return f"{folder / name} has seed {heading.seed}"
    return ""


def _headings(folder: Path, stem: str, format: str, *, besides: Collection[str] = ()) -> dict[str, pages.Heading]:
    """The heading of each file that is named as a page of this exercise, and that opens as the page of that number."""
    pattern = re.compile(rf"{re.escape(stem)}-(?:questions|key)-([0-9]{{2,}})\.{_SUFFIXES[format]}")
    headings = {}
    try:
        for path in sorted(folder.iterdir()) if folder.is_dir() else ():
            named = pattern.fullmatch(path.name)
            if named and path.name not in besides and path.is_file() and not path.is_symlink():
                with path.open(encoding="utf-8", errors="replace") as file:
                    heading = pages.heading(file.read(_OPENING), format)
                if heading and heading.variant == int(named[1]):
                    headings[path.name] = heading
    except OSError as error:
        raise DataError(f"cannot read {error.filename or folder}: {error.strerror}") from None
    return headings
