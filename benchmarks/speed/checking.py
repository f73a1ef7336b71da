"""The checker, beside Math-Verify and `sympy.simplify`."""

import itertools
import random

import sympy
from math_verify import parse, verify
from timing import Case, command, python

from symreg import check
from symreg.cli.garbage import seldom_collected
from symreg.manuscripts.manuscript import check_file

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


def identities():
    """Half polynomial and half rational, most of them of the size that a textbook prints."""
    a, b, c, d, h, k, n, r, x, z = sympy.symbols("a b c d h k n r x z")
    betas = sympy.symbols("b_0:7")

    def change(degree):
        terms = [beta * x**power for power, beta in enumerate(betas[: degree + 1])]
        mean = sum(terms)
        return mean.subs(x, x + h) - mean, sum(sympy.factor(term.subs(x, x + h) - term) for term in terms)

    def expanded(expr):
        return expr, sympy.expand(expr)

    def over_one_denominator(expr):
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


@seldom_collected()  # as the command does
def ours(path, wrong):
    verdicts = [placed.step.verdict for placed in check_file(path).steps]
    assert verdicts.count("wrong") == wrong and "unchecked" not in verdicts, verdicts


@seldom_collected()
def theirs(formulas):
    """Math-Verify is handed the sides ready split, and parses each of them once."""
    for formula in formulas:
        for left, right in itertools.pairwise([parse(f"${side.strip()}$") for side in formula.split("=")]):
            verify(left, right)


def cases(numbers, folder):
    generator, pairs = random.Random(int(numbers.integers(10**9))), [sides for _, *sides in identities()]
    texts = [f"{left} = {right}" for left, right in pairs]
    yield Case(
        "`check`: 14 identities",
        lambda: sum(check(text).verdict == "exact" for text in texts),
        "`sympy.simplify`",
        lambda: sum(sympy.simplify(left - right) == 0 for left, right in pairs),
        target=0.2,
        agree=1e-9,
    )

    def saved(name, text):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    def formulas():
        own = [chain for _ in range(3) for chain in chains(generator)]
        return saved("formulas.md", "\n\n".join(f"## Example\n\n$${formula}$$" for formula in own)), own

    yield Case(
        "A manuscript of 36 formulas",
        lambda path, _: ours(path, 6),
        "Math-Verify",
        lambda _, own: theirs(own),
        formulas,
        target=0.1,
    )
    yield Case(
        "A manuscript of 600 KB, against a tenth of it",
        lambda large, _: ours(large, 120),
        "symreg",
        lambda _, small: ours(small, 12),
        lambda: (saved("large.md", chapter(generator, 60)), saved("small.md", chapter(generator))),
        target=12,
    )
    page, whole = saved("page.md", "So $3 + 4 = 7$."), saved("chapter.md", chapter(generator))
    for number in range(20):
        saved(f"book/{number}.md", chapter(generator))
    yield Case("`symreg check`: one formula", command("check", page))
    yield Case("`symreg check`: a chapter of 60 KB", command("check", whole, status=1), target=3)
    yield Case("`symreg check`: a book of 1.2 MB", command("check", folder / "book", status=1))
    yield Case("`pytest --symreg`: one formula", lambda: python("-m", "pytest", "--symreg", page))
    yield Case("`symreg rule`", command("rule"))
