"""The analysis of variance, as a user meets it."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import sympy

from symreg.catalogue import distributions
from symreg.fitting import anova
from symreg.fitting.fitted import Fitted
from symreg.fronts.derivation import Derivation, public_test
from symreg.fronts.inference import Test
from symreg.notation import numbers, tree
from symreg.working import display, options
from symreg.working.grids import Cell, Grid, Rendered, in_brackets
from symreg.working.steps import Steps


@dataclass(frozen=True, repr=False, eq=False)
class Row:
    """One source of variation."""

    source: Cell
    df: int
    _source: anova.Source

    @property
    def sum_of_squares(self) -> sympy.Expr:
        exact = sympy.Rational(self._source.sum_of_squares)
        return exact if self._source.fit.outline.is_exact else sympy.Float(exact, 15)

    @cached_property
    def test(self) -> Test[Derivation] | None:
        return None if self._source.test is None else public_test(self._source.test)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Row):
            return NotImplemented
        return (self.source, self.df, self.sum_of_squares) == (other.source, other.df, other.sum_of_squares)

    def __hash__(self) -> int:
        return hash((self.source, self.df))

    def __repr__(self) -> str:
        squares = numbers.brief(value := self._source.printed())
        sign = "=" if self._source.fit.outline.is_exact and Fraction(squares) == value else "≈"
        return f"Row(source={self.source!r}, df={self.df}, sum_of_squares{sign}{squares})"

    @property
    def mean_square(self) -> sympy.Expr | None:
        return self.sum_of_squares / self.df if self.df else None


@dataclass(frozen=True, repr=False)
class Anova(Rendered):
    """``terms`` splits the regression's sum of squares among the terms, in the order in which they enter.

    The table shows them only if they add up to it. They do not in y ~ 0 + g + x, where, as in R, they start from zero
    and so hold the mean too.
    """

    regression: Row
    residual: Row
    total: Row
    terms: tuple[Row, ...]
    _fitted: Fitted = field(compare=False)

    @staticmethod
    def _of(fit: Fitted) -> Anova:
        def row(source: anova.Source) -> Row:
            return Row(source.label, source.df, source)

        regression, residual, total, terms = anova.sources(fit)
        return Anova(row(regression), row(residual), row(total), tuple(map(row, terms)), fit)

    @property
    def steps(self) -> Steps:
        """The working of the mean squares, F and its p value."""
        return anova.working(self._fitted)

    def _cells(self, row: Row, places: int | None) -> list[Cell]:
        def number(divisor: int, places: int | None = None) -> Cell:
            value = row._source.printed(divisor, places)
            return display.displayed(tree.number(value), places, exact=self._fitted.outline.is_exact)

        found = row._source.printed_test()
        test: list[Cell] = ["", ""] if found is None else [found[0], distributions.p_in_a_table(found[1])]
        mean_square = "" if row is self.total or not row.df else number(row.df)
        return [row.source, str(row.df), number(1, places), mean_square, *test]

    def render(self, format: str) -> str:
        is_split = len(self.terms) > 1 and sum(row.df for row in self.terms) == self.regression.df
        shown = (self.regression, *(self.terms if is_split else ()), self.residual, self.total)
        squares = "weighted " * self._fitted.require_sums().is_weighted + "sum of squares"
        ratio = f"Wald F ({kind})" if (kind := self._fitted.robust) else "F"
        header = ["source", "df", squares + in_brackets(self._fitted.squared_unit), "mean square", ratio, "p"]
        places = _common_places([row._source.printed() for row in (self.regression, self.residual)])
        return Grid(header, [self._cells(row, places) for row in shown], "lrrrrr").render(format)


def _common_places(sums: list[Fraction]) -> int | None:
    """Where the print options cut the digits, a column adds up visibly only if it has the same places throughout."""
    digits = options.current().digits
    return digits and max((max(0, numbers.significant_places(each, digits)) for each in sums if each), default=None)
