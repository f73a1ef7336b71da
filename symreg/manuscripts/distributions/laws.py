"""The distribution of a variable, and what a reader of printed tables would take for it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from fractions import Fraction
from itertools import product

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.numeric.tails import Binomial, ChiSquared, Counts, Distribution, FisherF, Normal, Poisson, StudentT
from symreg.manuscripts.distributions.symbols import DEGREES, symbol_of, unlabelled
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

INFINITE = Fraction(10**9)  # degrees of freedom
_FAMILIES = {"z": Normal, "t": StudentT, "chi": ChiSquared, "f": FisherF}
_IN_EVERY_TABLE = (*range(1, 31), 40, 60, 120, INFINITE)
_ACROSS_A_TABLE_OF_F = (*range(1, 11), 12, 15, 20, 24, 30, 40, 60, 120, INFINITE)
_LARGE_SAMPLE = 29
_NORMAL = re.compile(r"N(?:cal|scr|orm(?:al)?)?|normal|Gaussian")
_BINOMIAL = re.compile(r"b(?:i|in|inom|inomial)?(?:cal)?", re.IGNORECASE)
_POISSON = re.compile(r"p(?:o|oi|ois|oiss|oisson)?(?:cal)?", re.IGNORECASE)


@dataclass(frozen=True)
class Law:
    """That of ``centre + scale × distribution``."""

    distribution: Distribution | Counts
    centre: Fraction = Fraction(0)
    scale: Fraction = Fraction(1)

    def __str__(self) -> str:
        if self == STANDARD:
            return "the standard normal"
        if self.distribution == Normal():
            return f"a normal with mean {numbers.brief(self.centre)} and standard deviation {numbers.brief(self.scale)}"
        own = ["∞" if each == INFINITE else numbers.brief(Fraction(each)) for each in astuple(self.distribution)]
        name = {StudentT: "t", ChiSquared: "χ²", FisherF: "F", Binomial: "binomial", Poisson: "Poisson"}
        return f"{name[type(self.distribution)]}({', '.join(own)})"


STANDARD = Law(Normal())


def value_of(node: Node) -> Fraction | None:
    if node == tree.Constant("infinity"):
        return INFINITE
    try:
        return None if tree.names(node) else intervals.middle(evaluate(node))
    except (UndecidedError, UndefinedError):
        return None


def of_family(family: str, df: Sequence[Fraction | None]) -> Distribution | None:
    is_whole = len(df) == DEGREES[family] and all(each is not None and 1 <= each <= INFINITE for each in df)
    return _FAMILIES[family](*df) if is_whole else None


def laws_named(node: Node) -> list[Law]:
    """The readings of N(3, 4), t_{18}, F(2, 10), Bin(10, 0.3) or Poisson(2)."""
    if (symbol := symbol_of(node)) and symbol.indices:
        distribution = of_family(symbol.family, [value_of(index) for index in symbol.indices])
        return [Law(distribution)] if distribution else []
    if not isinstance(node, tree.Call) or node.given:
        return []
    match [value_of(unlabelled(argument)) for argument in node.arguments]:
        case [Fraction() as mean, Fraction() as spread] if _NORMAL.fullmatch(node.head) and spread > 0:
            return [Law(Normal(), mean, scale) for scale in _deviations(node.arguments[1], spread)]
        case [Fraction() as n, Fraction() as p] if _BINOMIAL.fullmatch(node.head) and n.denominator == 1 and 0 < p < 1:
            return [Law(Binomial(n, p))]
        case [Fraction() as mean] if _POISSON.fullmatch(node.head) and mean > 0:
            return [Law(Poisson(mean))]
    return []


def _deviations(written: Node, spread: Fraction) -> list[Fraction]:
    """The standard deviations that the second argument of N can mean. A label or a square settles which."""
    root = intervals.middle(intervals.power(spread, Fraction(1, 2)))
    if written is unlabelled(written):
        return [root] if isinstance(written, tree.Power) else list(dict.fromkeys([root, spread]))
    label = written.children[0]
    name = "".join(tree.names(label)).lower()
    if isinstance(label, tree.Power) or name.startswith("v"):
        return [root]
    return [spread] if name.startswith("s") else []


def with_neighbours(distribution: Distribution) -> list[Distribution]:
    """It, those on either side if a printed table lacks it, and for t in a large sample the normal."""
    own = astuple(distribution)
    tables = (_ACROSS_A_TABLE_OF_F, _IN_EVERY_TABLE)[2 - len(own) :]
    near = [
        {max(each for each in table if each <= df), min(each for each in table if each >= df)}
        for df, table in zip(own, tables, strict=True)
    ]
    if isinstance(distribution, ChiSquared) and distribution.df > _LARGE_SAMPLE:  # it has no limit, and goes by tens
        near = [{10 * math.floor(distribution.df / 10), 10 * math.ceil(distribution.df / 10)}]
    found = [distribution, *(type(distribution)(*df) for df in product(*near))]
    is_nearly_normal = isinstance(distribution, StudentT) and distribution.df >= _LARGE_SAMPLE
    return [*found, Normal()] if is_nearly_normal else found
