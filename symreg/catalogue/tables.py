"""The tables of distributions, by the names that formulas call them. Nothing here loads SymPy."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from symreg.algebra.numeric.tails import ChiSquared, FisherF, Normal, StudentT
from symreg.errors import ModelError

_MOST_MEANS = 100


def _studentized_range(share: Fraction, groups: Fraction, df: Fraction) -> float:
    if groups > _MOST_MEANS or df < 2 or not Fraction("0.5") <= share <= Fraction("0.999"):
        raise ModelError(
            f"the studentized range takes up to {_MOST_MEANS} groups, 2 df or more, and levels from 50 to 99.9 %"
        )
    from scipy.stats import studentized_range  # which is slow to load

    return float(studentized_range.ppf(float(share), float(groups), float(min(df, Fraction(10**300)))))


# Each takes the arguments that it has in a formula.
TABLES: dict[str, Callable[..., float]] = {
    "t_tail": lambda x, df: StudentT(df).above(x),
    "z_tail": Normal().above,
    "f_tail": lambda x, first, second: FisherF(first, second).above(x),
    "chi_squared_tail": lambda x, df: ChiSquared(df).above(x),
    "f_below": lambda x, first, second: FisherF(first, second).below(x),
    "chi_squared_below": lambda x, df: ChiSquared(df).below(x),
    "chi_squared_beyond": lambda tail, df: ChiSquared(df).beyond(tail),
    "t_beyond": lambda tail, df: StudentT(df).beyond(tail),
    "z_beyond": Normal().beyond,
    "f_quantile": lambda share, first, second: FisherF(first, second).beyond(1 - share),
    "range_quantile": _studentized_range,
}


def from_table(name: str, *arguments: Fraction | int) -> float:
    return TABLES[name](*arguments)
