"""Time every public feature, through the library and through its command, beside its peer or `import sympy`.

    pip install ".[test]" marginaleffects "math-verify[antlr4_13_2]"
    python benchmarks/speed [--seed N] [WORD...]

Inputs are drawn anew unless a seed is given, and SymPy's cache is cleared before each run. Only the work whose name
holds one of the words is timed. It prints tables, the widest gap first, and exits with 1 if a target is missed.
marginaleffects fails with Polars 2. To time slopes, install "polars<2" over it, and give the word "slope".
"""

import argparse
import compileall
import random
import sys
import tempfile
import warnings
from pathlib import Path

import checking
import fitting
import modelling
import numpy as np
import teaching
from timing import IMPORT

import symreg

GOAL = 0.5  # of a peer's time, where no target is set


def row(case, ours, theirs):
    size = f"{ours:,.0f} MB" if case.is_memory else f"{ours:.2f} s" if ours >= 1 else f"{ours * 1000:.3g} ms"
    is_missed = case.target is not None and ours / theirs > case.target
    ratio = f"{ours / theirs:.3g}" if ours > 10 * theirs else f"{ours / theirs:.2g}"
    cells = [case.work, case.peer, size, f"**{ratio}**" if is_missed else ratio, str(case.target or "")]
    return "| " + " | ".join(cells[:1] + cells[2:] if case.peer == IMPORT else cells) + " |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    compileall.compile_dir(Path(symreg.__file__).parent, quiet=1)  # as an installation does
    warnings.simplefilter("ignore")
    found = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".git").mkdir()  # so that no settings or macros are sought above it
        for module in (modelling, fitting, checking, teaching):
            for case in module.cases(np.random.default_rng(options.seed), Path(folder)):
                if not options.words or any(word in case.work for word in options.words):
                    found.append((case, *case.measured()))
                    print(row(*found[-1]), file=sys.stderr)
    beside_peers = [each for each in found if each[0].peer != IMPORT]
    print(f"Seed {options.seed}\n\n| Work | Peer | Ours | Ratio | Target |\n|---|---|---:|---:|---:|")
    for each in sorted(beside_peers, key=lambda each: -each[1] / each[2] / (each[0].target or GOAL)):
        print(row(*each))
    print(f"\n| Work | Ours | Ratio to {IMPORT} | Target |\n|---|---:|---:|---:|")
    for each in sorted((each for each in found if each[0].peer == IMPORT), key=lambda each: -each[1] / each[2]):
        print(row(*each))
    return int(any(case.target and ours / theirs > case.target for case, ours, theirs in found))


if __name__ == "__main__":
    sys.exit(main())
