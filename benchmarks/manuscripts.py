"""The speed of ``symreg check``: against Math-Verify, against importing SymPy, and as the text grows.

    pip install "math-verify[antlr4_13_2]"
    python benchmarks/manuscripts.py [CHAPTER...]

Every pass has new numbers, so that neither tool gains from a cache of results. symreg's time includes reading
a file and finding its maths. Math-Verify is handed the sides ready split, and parses each of them once.
"""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from math_verify import parse, verify

from symreg.manuscripts.manuscript import check_file

PASSES = 7
PROSE = (
    "The slope $b_1$ estimates how the mean of $y$ changes with $x$, among units like those in the sample. "
    "Whether that is a cause depends on how the data were gathered, which no formula can tell us. "
)


def chains(generator):
    """Eight chains of arithmetic and four of algebra. Two have a wrong step, far more than in a book."""
    a, b = generator.randint(101, 999) / 10, generator.randint(101, 399) / 100
    n, j, k = generator.randint(21, 400), generator.randint(2, 49), generator.randint(51, 99)
    return [
        rf"{a} + {b} \times {j} = {a} + {b * j:.2f} = {a + b * j:.2f}",
        rf"{k} - ({a} - {b}) = {k - a + b:.2f}",
        rf"\frac{{{a} - 0}}{{{b}}} = {a / b:.2f}",
        rf"1 - \frac{{{a}}}{{{a + n:.1f}}} \times \frac{{{n} - 1}}{{{n} - 3}}"
        rf" = {1 - a / (a + n) * (n - 1) / (n - 3):.4f}",
        rf"\sqrt{{\frac{{{a}}}{{{n} - 2}}}} = {(a / (n - 2)) ** 0.5:.3f}",
        rf"\frac{{({k * n} - {j * n})/2}}{{{j * n}/{n}}} = \frac{{{(k - j) * n / 2}}}{{{j}}}"
        rf" = {(k - j) * n / 2 / j:.2f}",
        rf"{n} + {k}({j}) - 2({j})^2 = {n} + {k * j} - {2 * j * j} = {n + k * j - 2 * j * j}",
        rf"{a} - {b} \cdot {k} = {a + b * k:.2f}",
        rf"(x + {j})^2 - x^2 = x^2 + {2 * j}x + {j * j} - x^2 = {2 * j}x + {j * j}",
        rf"{n} + {j}(x - {k}) = {j}x {n - j * k:+}",
        rf"\beta_1 (x + {k}) + \beta_2 (x + {k})^2 - \beta_1 x - \beta_2 x^2"
        rf" = {k}\beta_1 + \beta_2 ({2 * k}x + {k * k})",
        rf"(x - {k})^2 = x^2 + {2 * k}x + {k * k}",
    ]


def chapter(generator, sections=6):
    """Each section has 9 KB of prose, 144 inline symbols, a definition with its use, and 12 displays."""
    parts = []
    for number in range(sections):
        a, b = generator.sample(range(2, 999), 2)
        parts += [f"## Section {number}", f"Let $m(x) = {a} + {b}x$, so that $m(4) = {a + 4 * b}$."]
        parts += [f"{PROSE * 4}\n\n$$\n{chain}\n$$" for chain in chains(generator)]
    return "\n\n".join(parts)


def seconds(run, *arguments):
    start = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - start


def medians(one_pass):
    """The median of each of a pass's times, after a first pass that loads what is loaded lazily."""
    times = [one_pass() for _ in range(PASSES + 1)][1:]
    return [statistics.median(own) for own in zip(*times, strict=True)]


def ours(path, wrong):
    verdicts = [placed.step.verdict for placed in check_file(path).steps]
    if verdicts.count("wrong") != wrong or "unchecked" in verdicts:
        sys.exit(f"expected {wrong} wrong steps and none unchecked, but got {verdicts}")


def theirs(formulas):
    for formula in formulas:
        for left, right in itertools.pairwise([parse(f"${side.strip()}$") for side in formula.split("=")]):
            verify(left, right)


def per_formula(path, generator):
    formulas = [chain for _ in range(3) for chain in chains(generator)]
    path.write_text("\n\n".join(f"## Example\n\n$${formula}$$" for formula in formulas))
    return [1000 * each / len(formulas) for each in (seconds(theirs, formulas), seconds(ours, path, 6))]


def python(*arguments):
    finished = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if finished.returncode > 1 or "Traceback" in finished.stderr:
        sys.exit(finished.stderr)


def from_a_shell(path):
    return seconds(python, "-m", "symreg", "check", path), seconds(python, "-c", "import sympy")


def on_new_text(path, generator, sections):
    path.write_text(chapter(generator, sections))
    return seconds(ours, path, 2 * sections)


def report(what, first, second, unit, bound, target):
    ratio = first / second
    print(f"{what:56} {first:7.3f} / {second:6.3f} {unit:2} = {ratio:5.2f}  (target: at {bound} {target})")
    return ratio >= target if bound == "least" else ratio <= target


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("chapters", nargs="*", type=Path, help="manuscripts to time; by default a generated one")
    chapters, generator = parser.parse_args().chapters, random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".git").mkdir()  # so that no macros are sought above it
        path = Path(folder, "generated.md")
        times = medians(lambda: per_formula(path, generator))
        met = [report("a formula: Math-Verify against symreg", *times, "ms", "least", 10)]
        path.write_text(chapter(generator))
        for each in chapters or [path]:
            what = f"{each.name} ({each.stat().st_size // 1000} KB) against import sympy"
            met.append(report(what, *medians(lambda each=each: from_a_shell(each)), "s", "most", 3))
        times = medians(lambda: [on_new_text(path, generator, sections) for sections in (60, 6)])
        met.append(report("ten times the text", *times, "s", "most", 12))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
