"""Values that formulas look up in tables, and how a p value is printed."""

from __future__ import annotations

import re
from fractions import Fraction

from symreg.algebra.numeric.tails import ChiSquared, FisherF, Normal, StudentT
from symreg.catalogue.tables import from_table
from symreg.errors import ModelError
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.working import display, options

SMALLEST = 1e-300  # a float cannot hold the tails beyond, which are not zero
_IN_A_TABLE = 1e-4  # the smallest p value that a table gives in figures


def looked_up(node: Node) -> Node:
    """The value of a formula in numbers that holds one of ``entries.FUNCTIONS``."""

    def with_values(part: Node) -> Node:
        if not isinstance(part, tree.Call):
            return part.map(with_values)
        arguments = [display.value_of(argument) for argument in part.arguments]
        if part.head == "ceiling":
            return tree.number(-(-arguments[0] // 1))
        found = from_table(part.head, *arguments)
        if part.head.endswith(("_tail", "_below")) and found < SMALLEST:
            raise ModelError(f"the p value is below {SMALLEST}, which is too small to compute")
        if (value := numbers.exact(found)) is None:
            raise ModelError("the distribution has no such value")
        return tree.number(value)

    return numeral(display.value_of(with_values(node)))


def upper_tail_of_f(statistic: Fraction, df: int, residual_df: int | None) -> float:
    """The p value of an F statistic. With no residual degrees of freedom, df × F is chi-squared."""
    if residual_df is None:
        return ChiSquared(df).above(df * statistic)
    return FisherF(df, residual_df).above(statistic)


def upper_tail_of_t(statistic: Fraction, df: int | None) -> float:
    return (Normal() if df is None else StudentT(df)).above(statistic)


def read_level(level: object) -> Fraction:
    if isinstance(level, str) and (percent := re.fullmatch(r"(\d\d?(?:\.\d{1,9})?) ?%", level)):
        level = Fraction(percent[1]) / 100
    if not isinstance(level, float | Fraction) or not 0 < level < 1:
        raise ModelError(f"a level lies between 0 and 1, but got {level!r}", hint="Write level=0.95 for 95 %.")
    return Fraction(str(level))


def critical_value(level: float, df: int | None) -> Fraction:
    """The t, or z, that leaves (1 - level)/2 in each tail."""
    tail = (1 - read_level(level)) / 2
    return Fraction((Normal() if df is None else StudentT(df)).beyond(tail))


def p_digits() -> int:
    return min(4, options.current().significant)


def p_in_a_table(p: float) -> str:
    return f"< {_IN_A_TABLE:.4f}" if p < _IN_A_TABLE else p_text(p)


def p_in_a_sentence(p: float) -> tuple[str, Node]:
    """The sign that follows the letter p, and the number."""
    if p < _IN_A_TABLE:
        return "<", tree.number(numbers.of_float(_IN_A_TABLE))
    return "≈", display.rounded_number(Fraction(p), digits=p_digits())


def p_text(p: float) -> str:
    if p < SMALLEST:
        return f"< {SMALLEST}"
    return (
        f"{p:.{p_digits() - 1}e}"
        if p < _IN_A_TABLE
        else numbers.digits_of(Fraction(p), numbers.significant_places(Fraction(p), p_digits()))
    )
