"""Time for `symreg grade` on 1,000 answers, against `python -c "import sympy"` in the same run.

Ours is the whole command, for 200 students and 30 variants of each example that has five questions. A fifth of the
answers are another variant's, and the rest are typed in several manners.
"""

import csv
import json
import random
import sys
import tempfile
import tomllib
from pathlib import Path
from statistics import median

from worksheets import EXAMPLES, theirs, timed

STUDENTS, VARIANTS, QUESTIONS, RUNS, TARGET = 200, 30, 5, 3, 5
MANNERS = ("{}", "{}.", "The answer is {}", "I get {}")


def responses(folder):
    keys = [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*-key-*.json"))]
    draw = random.Random(1)
    for student in range(STUDENTS):
        own = keys[student % VARIANTS]
        for at in range(QUESTIONS):
            answer = (draw.choice(keys) if draw.random() < 0.2 else own)["questions"][at]["answer"]
            yield student, own["variant"], at + 1, draw.choice(MANNERS).format(answer)


def report(path):
    with tempfile.TemporaryDirectory() as name:
        folder, file = Path(name), Path(name, "class.csv")
        timed("-m", "symreg", "worksheet", path, "--variants", VARIANTS, "--format", "json", "--output", folder)
        with file.open("w", encoding="utf-8", newline="") as opened:
            csv.writer(opened).writerows([("student", "variant", "question", "answer"), *responses(folder)])
        command = "-m", "symreg", "grade", folder, file, "--output", folder, "--overwrite"
        own, other = map(median, zip(*((timed(*command), theirs()) for _ in range(RUNS)), strict=True))
    print(f"{path.name:24} {own:5.2f} / {other:4.2f} s = {own / other:4.1f} times as long  (target: at most {TARGET})")
    return own / other <= TARGET


def main():
    paths = [path for path in EXAMPLES if len(tomllib.loads(path.read_text("utf-8"))["questions"]) == QUESTIONS]
    met = [report(path) for path in paths]
    return int(not (met and all(met)))


if __name__ == "__main__":
    sys.exit(main())
