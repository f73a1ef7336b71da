"""Time ``check`` against ``sympy.simplify`` on identities, and measure what oversized input costs.

    python benchmarks/identities.py

``check`` starts from text. ``simplify`` starts from expressions that are already built. Each gets its
best of three runs, with SymPy's cache cleared before every one. Exits 1 if the ratio of the totals is
below the target.
"""

from __future__ import annotations

import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import sympy
from sympy.core.cache import clear_cache

from symreg import Model, SymregError, check

TARGET = 5
RUNS = 3
OVERSIZED = {
    "9^9^9": "9^9^9",
    "1e999999999": "1e999999999",
    "(a+b+c+d)^200": "(a+b+c+d)^200",
    "10,000 brackets": "(" * 10_000 + "x" + ")" * 10_000,
}


def identities() -> Iterator[tuple[str, sympy.Expr, sympy.Expr]]:
    """Half polynomial and half rational, most of them of the size that a textbook prints."""
    a, b, c, d, h, k, n, r, x, z = sympy.symbols("a b c d h k n r x z")
    betas = sympy.symbols("b_0:7")

    def change(degree: int) -> tuple[sympy.Expr, sympy.Expr]:
        terms = [beta * x**power for power, beta in enumerate(betas[: degree + 1])]
        mean = sum(terms)
        return mean.subs(x, x + h) - mean, sum(sympy.factor(term.subs(x, x + h) - term) for term in terms)

    def expanded(expr: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        return expr, sympy.expand(expr)

    def over_one_denominator(expr: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        return expr, sympy.factor(expr)

    yield "square of a sum", *expanded((x + h) ** 2)
    yield "centred quadratic", *expanded(a + b * (x - k) + c * (x - k) ** 2)
    yield "difference of a quadratic", *change(2)
    yield "difference at degree 6", *change(6)
    yield "sums of two squares", (a**2 + b**2) * (c**2 + d**2), (a * c - b * d) ** 2 + (a * d + b * c) ** 2
    yield "trinomial to the 6th", *expanded((x + z + 1) ** 6)
    yield "binomial to the 20th", *expanded((x + h) ** 20)
    yield "partial fractions", *over_one_denominator(1 / x - 1 / (x + 1))
    yield "adjusted R squared", *over_one_denominator(1 - (1 - r) * (n - 1) / (n - k - 1))
    yield "completed square", a + b * x + c * x**2, c * (x + b / (2 * c)) ** 2 + a - b**2 / (4 * c)
    yield "difference of a hyperbola", *over_one_denominator(a * (x + h) / (b + x + h) - a * x / (b + x))
    yield "precision-weighted mean", *over_one_denominator((x / a + n * z / b) / (1 / a + n / b))
    yield "geometric series", (1 - r**12) / (1 - r), sum(r**power for power in range(12))
    yield "telescoping sum", *over_one_denominator(sum(1 / ((x + j) * (x + j + 1)) for j in range(6)))


def best_time(run: Callable[..., object], argument: object, expected: object) -> float:
    """Seconds for one run, which must give the right answer."""
    times = []
    for _ in range(RUNS):
        clear_cache()
        start = time.perf_counter()
        result = run(argument)
        times.append(time.perf_counter() - start)
        if result != expected:
            sys.exit(f"{argument} gave {result}, not {expected}")
    return min(times)


def compare_speeds() -> float:
    print(f"{'identity':<28}{'check':>11}{'simplify':>11}{'ratio':>8}")
    rows = []
    for name, left, right in identities():
        ours = best_time(lambda text: check(text).verdict, f"{left} = {right}", "exact")
        theirs = best_time(sympy.simplify, left - right, 0)
        rows.append((ours, theirs))
        print(f"{name:<28}{ours * 1000:8.2f} ms{theirs * 1000:8.2f} ms{theirs / ours:8.1f}")
    ours, theirs = map(sum, zip(*rows, strict=True))
    print(f"{'total':<28}{ours * 1000:8.2f} ms{theirs * 1000:8.2f} ms{theirs / ours:8.1f}  (target: {TARGET})")
    print(f"{'median':<50}{statistics.median(slow / fast for fast, slow in rows):8.1f}")
    return theirs / ours


def outcome_of(run: Callable[[], str]) -> str:
    clear_cache()
    try:
        return run()
    except SymregError as error:
        return type(error).__name__


def cost_of(run: Callable[[], str]) -> str:
    """Memory has a run of its own, because tracing it slows everything down."""
    start = time.perf_counter()
    outcome = outcome_of(run)
    seconds = time.perf_counter() - start
    tracemalloc.start()
    outcome_of(run)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{seconds * 1000:8.1f} ms{peak / 1e6:8.2f} MB  {outcome}"


def through_check(text: str) -> str:
    return check(f"{text} = 1 + x").verdict


def through_model(text: str) -> str:
    return f"read, with {len(Model(f'y = {text} + x').mean.args)} terms"


def measure_oversized() -> None:
    print(f"\n{'oversized input':<28}{'time':>11}{'peak':>11}  outcome")
    for name, text in OVERSIZED.items():
        for entry, run in (("check", through_check), ("Model", through_model)):
            print(f"{f'{entry}: {name}':<28}{cost_of(partial(run, text))}")


def main() -> int:
    ratio = compare_speeds()
    measure_oversized()
    return 0 if ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
