"""``symreg grade``: mark a file of responses against the JSON keys that were handed out."""

from __future__ import annotations

import argparse
from pathlib import Path

from symreg.cli.progress import Progress
from symreg.cli.replacing import replace_files, require_free
from symreg.data.data_file import DataFile
from symreg.errors import DataError, excerpt, listing, printable
from symreg.teaching.marks import reports
from symreg.teaching.marks.marking import mark_class
from symreg.teaching.marks.responses import read_responses
from symreg.teaching.marks.stored_keys import read_keys


def run(options: argparse.Namespace) -> int:
    source, folder, progress = Path(options.responses), Path(options.output), Progress("students")
    digits = 3 if options.needed is None else options.needed
    keys = read_keys(Path(options.keys), digits=digits)
    if options.needed is not None and not keys.assumes_digits:
        raise DataError("these keys state their own digits", hint="Leave out --digits, or set digits in the exercise.")
    responses, unread = read_responses(DataFile(source, sheet=options.sheet, encoding=options.encoding), keys)
    try:
        students = mark_class(responses, keys, progress)
    finally:
        progress.clear()
    files = {f"{source.stem}-{kind}.csv": text for kind, text in reports.tables(students, keys).items()}
    require_free(folder, files, overwrite=options.overwrite)
    replace_files(folder, files)
    print(reports.summary(students, keys))
    if keys.assumes_digits and options.needed is None:
        print(f"Keys with no format state no digits, so {digits} significant digits were required. --digits sets them.")
    if unread:
        print(printable(f"Columns not read: {excerpt(', '.join(unread), 300)}"))
    print(printable(f"Wrote {listing(files)} to {folder}"))
    return 0
