"""Time for 100 variants of a five-question exercise, against `python -c "import sympy"` in the same run.

Ours is the whole `symreg worksheet` command: starting Python, drawing and checking each variant, and writing 200 pages.
It is timed for each example that has five questions.
"""

import compileall
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

VARIANTS, QUESTIONS, RUNS, TARGET = 100, 5, 3, 7
EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.toml"))


def timed(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def ours(path, seed):
    with tempfile.TemporaryDirectory() as folder:
        seconds = timed("-m", "symreg", "worksheet", path, "--seed", seed, "--variants", VARIANTS, "--output", folder)
        assert len(list(Path(folder).glob("*.md"))) == 2 * VARIANTS
    return seconds


def theirs():
    return median(timed("-c", "import sympy") for _ in range(3))


def report(path):
    """The median for each, taking turns, with a new seed each time."""
    own, other = map(median, zip(*((ours(path, seed), theirs()) for seed in range(1, RUNS + 1)), strict=True))
    print(f"{path.name:24} {own:5.2f} / {other:4.2f} s = {own / other:4.1f} times as long  (target: at most {TARGET})")
    return own / other <= TARGET


def main():
    compileall.compile_dir(Path(__file__).parents[1] / "symreg", quiet=1)  # as an installation does
    theirs()  # so that no timed run has to compile SymPy
    paths = [path for path in EXAMPLES if len(tomllib.loads(path.read_text("utf-8"))["questions"]) == QUESTIONS]
    met = [report(path) for path in paths]
    return int(not (met and all(met)))


if __name__ == "__main__":
    sys.exit(main())
