"""Check labelled formulas, each in a file of its own, and compare the verdicts with the labels.

Usage: python benchmarks/labelled.py FILE, where each line of FILE is JSON with "latex", "kind" and "truth". The truth
is "right", "rounded" (which covers loose), "wrong" or "nothing-to-check", for the worst step that can be checked.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from symreg.manuscripts.manuscript import check_file

LABELS = {"exact": "right", "rounded": "rounded", "loose": "rounded", "wrong": "wrong"}


def label_for(latex, folder):
    path = folder / "formula.tex"
    path.write_text(latex if latex.startswith(("\\begin{align*", "\\begin{eq")) else f"\\[\n{latex}\n\\]", "utf-8")
    found = {LABELS.get(placed.step.verdict) for placed in check_file(path).steps}
    return next((label for label in ("wrong", "rounded", "right") if label in found), "nothing-to-check")


def main(name):
    totals, agreed, false_alarms = Counter(), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for case in map(json.loads, Path(name).read_text("utf-8").splitlines()):
            label = label_for(case["latex"], Path(folder))
            totals[case["kind"]] += 1
            agreed[case["kind"]] += label == case["truth"]
            false_alarms += label == "wrong" != case["truth"]
            if label != case["truth"]:
                print(f"{case.get('source', '')}: labelled {case['truth']}, found {label}")
    for kind, total in totals.items():
        print(f"{kind}: {agreed[kind]} of {total} as labelled")
    print(f"{false_alarms} false alarms")
    return int(false_alarms > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
