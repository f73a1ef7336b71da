"""``symreg check``: report on the maths in manuscripts."""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from symreg.checking.verdicts import Verdict
from symreg.errors import SymregError, printable
from symreg.manuscripts.manuscript import check_file


def run(options: argparse.Namespace) -> int:
    counts: Counter[Verdict] = Counter()
    records, is_unreadable = [], False
    for name in options.paths:
        try:
            steps = list(check_file(Path(name)))
        except SymregError as error:
            print(f"symreg: {error}", file=sys.stderr)
            is_unreadable = True
            continue
        for placed in steps:
            step = placed.step
            counts[step.verdict] += 1
            place = {"path": name, "line": placed.line, "column": placed.column}
            records.append(
                place | {"verdict": step.verdict, "left": step.left, "right": step.right, "message": step.message}
            )
            if options.format == "text" and step.verdict in (Verdict.WRONG, Verdict.LOOSE):
                print(printable(f"{name}:{placed.line}:{placed.column}: {step.verdict}: {step.message}"))
                print(placed.excerpt.underlined())
    if options.format == "json":
        print(json.dumps({"steps": records}, indent=1))
    else:
        print(", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(Verdict)))
    is_lax = counts[Verdict.LOOSE] or counts[Verdict.UNCHECKED] or not counts
    return 2 if is_unreadable else int(bool(counts[Verdict.WRONG] or (options.strict and is_lax)))
