"""F tests of restrictions and of nested models."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import sympy

from symreg.errors import DataError, ModelError
from symreg.fitting.least_squares import Sample
from symreg.model import distributions, nesting, restrictions
from symreg.model.derivation import Derivation
from symreg.model.display import value_of
from symreg.model.form import Form
from symreg.model.statistics import statistic
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import fraction_of, from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.units import Unit

_BY_SUMS = "((SSE_R - SSE)/q)/(SSE/df)"


@dataclass(frozen=True, repr=False)
class FTest:
    """``statistic.steps`` shows the working. The second of ``df`` is None where df × F is chi-squared."""

    statistic: Derivation
    df: tuple[int, int | None]

    @property
    def p_value(self) -> float:
        return distributions.upper_tail_of_f(value_of(self.statistic.answer), *self.df)

    def __repr__(self) -> str:
        shown = self.statistic.shown
        value = repr(self.statistic).removeprefix("≈ ")
        p = p_text(self.p_value)
        return f"F({self.df[0]}, {self.df[1] or '∞'}) {shown.sign} {value}, p {p if p[0] == '<' else '≈ ' + p}"


def p_text(p: float) -> str:
    """Four significant digits. A float cannot hold the smallest tails, which are not zero."""
    if p < 1e-300:
        return "< 1e-300"
    return f"{p:.3e}" if p < 1e-4 else numbers.digits_of(Fraction(p), numbers.significant_places(Fraction(p), 4))


def by_sums(form: Form, restricted: Fraction, sample: Sample, count: int) -> FTest:
    if not sample.df or not sample.sse:
        raise ModelError("the larger model fits every row exactly, so there is no F statistic")
    values = {"SSE_R": restricted, "SSE": sample.sse, "q": count, "df": sample.df}
    return FTest(statistic(form, "F", _BY_SUMS, values, Unit()), (count, sample.df))  # type: ignore[arg-type]


def test(form: Form, sample: Sample | None, written: Iterable[object]) -> FTest:
    """F = (Rb - r)'(RΣR')⁻¹(Rb - r)/q, which for least squares equals the test by sums of squares."""
    estimates = form.estimates
    assert estimates is not None
    symbols = [sympy.Symbol(name) for name in estimates.names]
    fixed = {sympy.Symbol(name): to_sympy(value) for name, value in form.unfitted.known}
    gaps = [gap.xreplace(fixed) for gap in restrictions.read_restrictions(form, written)]
    if not all(gap.diff(symbol).is_number for gap in gaps for symbol in symbols):
        raise ModelError(
            "an F test needs restrictions that are linear in the coefficients", hint="Use .interval() on the quantity."
        )
    independent = [symbol - value for symbol, value in restrictions.solve(form, gaps).items()]
    if not independent:
        raise ModelError("the restriction always holds, so there is nothing to test")
    used = [symbol for symbol in symbols if any(gap.has(symbol) for gap in independent)]
    values = {symbol: to_sympy(form.values[symbol.name]) for symbol in used}
    weights = sympy.Matrix([[_rational(gap.diff(symbol)) for symbol in used] for gap in independent])
    distances = sympy.Matrix([_rational(gap.xreplace(values)) for gap in independent])
    spread = sympy.Matrix([[sympy.Rational(estimates.covariance_of(a.name, b.name)) for b in used] for a in used])
    middle = (weights * spread * weights.T).to_DM(sympy.QQ)
    if middle.rank() < len(independent):
        raise ModelError("the model fits every row exactly, or its covariance is singular, so there is no F statistic")
    wald = fraction_of(distances.dot(middle.lu_solve(distances.to_DM(sympy.QQ)).to_Matrix()))
    if sample is not None:
        return by_sums(form, sample.sse + wald * sample.sse / sample.df, sample, len(independent))
    return FTest(
        statistic(form, "F", "W/q", {"W": wald, "q": len(independent)}, Unit()),
        (len(independent), estimates.require_df()),
    )


def _rational(number: sympy.Expr) -> sympy.Rational:
    return sympy.Rational(value_of(from_sympy(number)))


def _with_levels_of(large: Form, small: Form) -> Form:
    """Where the larger model takes x as categorical, each term in x is a sum over its levels."""
    mean = small.equation.mean
    for factor in (factor for factor in large.factors if factor.name in small.predictors):
        cases = [
            tree.Product(
                (tree.Name(factor.indicator(level)), tree.substitute(mean, {factor.name: tree.number(Fraction(level))}))
            )
            for level in factor.levels
        ]
        mean, small = tree.summed(cases), replace(small, factors=(*small.factors, factor))
    return replace(small, equation=replace(small.equation, mean=mean))


def compare(first: tuple[Form, Sample], second: tuple[Form, Sample]) -> FTest:
    (small, less), (large, more) = sorted((first, second), key=lambda each: len(each[1].terms))
    if not (nested := nesting.nesting(_with_levels_of(large, small.unfitted), large.unfitted)):
        raise ModelError(
            f"the models are not nested: {nested.reason}", hint="An F test compares a model with a special case of it."
        )
    if less.n != more.n:
        raise DataError(
            f"one model was fitted to {less.n:,} rows and the other to {more.n:,}", hint="Fit both to the same rows."
        )
    shared = [(name, name) for name in less.rows.numbers.keys() & more.rows.numbers.keys()]
    for mine, theirs in sorted([*shared, (small.outcome, large.outcome)]):
        gap = less.rows.numbers[mine] + -more.rows.numbers[theirs]
        if len(unequal := np.flatnonzero(gap.numerators.signs())):
            problem = (
                f"the models were fitted to different data: {mine} differs in row {less.rows.row_numbers[unequal[0]]}"
            )
            raise DataError(problem, hint="Fit both to the same rows, in the same order.")
    if less.df == more.df:
        raise ModelError("the models are the same, so there is nothing to test")
    return by_sums(large, less.sse, more, less.df - more.df)
