"""Estimate a model's free coefficients from the sums of products of its terms. The rows are optional."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.algebra.numeric.sweep import Square, Sweep
from symreg.data.products import Products, sums_of_products
from symreg.data.sources import Rows
from symreg.derive.values import Values, calculator, positions, some_rows
from symreg.errors import DataError, ModelError
from symreg.fitting import collinearity
from symreg.model import terms
from symreg.model.estimates import WEIGHTED_ERRORS, Estimates, LeastSquares, LineSums, Making
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.working import display


@dataclass(frozen=True)
class Effect:
    """Terms that enter together, as the indicators of a factor do, and the fall in the residual sum of squares."""

    label: Node
    df: int
    sum_of_squares: Fraction


@dataclass(frozen=True, eq=False)
class Sample:
    """The sufficient statistics of a fit. ``products`` has the terms, then the response, then a constant.

    Where the rows have weights, so has every sum, and ``n`` counts the rows whose weight is not zero.
    """

    n: int
    terms: tuple[Node, ...]
    response: Node  # less any terms whose coefficients are fixed
    products: Products
    inverse: Square  # of X'X
    sse: Fraction
    has_constant: bool  # whether the terms can add up to a constant
    effects: tuple[Effect, ...]  # in their order of entry, without the intercept
    rows: Rows | None = None

    def require_rows(self) -> Rows:
        if self.rows is None:
            raise ModelError("this fit has sums, but no rows", hint="Fit the model to its data with fit().")
        return self.rows

    @property
    def is_weighted(self) -> bool:
        return self.rows is not None and self.rows.weights is not None

    @property
    def total_weight(self) -> Fraction:
        return self.products[len(self.terms) + 1, len(self.terms) + 1]

    @property
    def df(self) -> int:
        return self.n - len(self.terms)

    @property
    def k(self) -> int:
        """The regression's degrees of freedom."""
        return len(self.terms) - self.has_constant

    @property
    def slope(self) -> int | None:
        """The place of the one term besides the intercept, if the model is an unweighted straight line."""
        is_line = len(self.terms) == 2 and tree.ONE in self.terms and not self.is_weighted
        return 1 - self.terms.index(tree.ONE) if is_line else None

    def mean(self, j: int) -> Fraction:
        return self.products[j, len(self.terms) + 1] / self.total_weight

    def centred(self, j: int, k: int) -> Fraction:
        return self.products[j, k] - self.total_weight * self.mean(j) * self.mean(k)

    @property
    def sst(self) -> Fraction:
        """About the mean if the model has a constant, and otherwise about zero."""
        y = len(self.terms)
        return self.centred(y, y) if self.has_constant else self.products[y, y]

    def solved(self, products: Sequence[Fraction]) -> list[Fraction]:
        """The inverse of X'WX, times a vector."""
        return [sum((a * b for a, b in zip(row, products, strict=True) if b), Fraction(0)) for row in self.inverse]

    def leverage_in(self, rows: Rows, at: int) -> Fraction:
        """w x'(X'WX)⁻¹x, for one row x."""
        x = [display.value_of(Values(term, rows).node(at)) for term in self.terms]
        weight = 1 if rows.weights is None else rows.weights.item(at)
        return weight * sum((a * b for a, b in zip(x, self.solved(x), strict=True)), Fraction(0))


def from_rows(form: Form, rows: Rows) -> tuple[Form, Sample]:
    (linear, response), counted = _regression_of(form), rows.counted
    _require_rows(len(counted), len(linear))
    products = sums_of_products(calculator(counted), [*linear.values(), response, tree.ONE], counted.weights)
    return from_sums(form, products, rows)


def _regression_of(form: Form) -> tuple[dict[str, Node], Node]:
    """With a family, the left side may name the mean, as in μ = b0 + b1 x."""
    if form.family is not None:
        form = replace(form, equation=replace(form.equation, response=form.family.observed))
    return terms.regression_of(form)


def from_sums(form: Form, products: Products, rows: Rows | None = None) -> tuple[Form, Sample]:
    """``products`` has the terms, then the response, then a constant. The rows add only the observed ranges."""
    linear, response = _regression_of(form)
    columns, y, one = tuple(linear.values()), len(linear), len(linear) + 1
    n = int(products[one, one]) if rows is None else len(rows.counted)
    _require_rows(n, y)
    swept = Sweep(products.whole, products.denominators)
    entered: list[int] = []
    effects = []
    for label, group in _groups(form, columns, rows):
        before = swept.residual_product(y, y)
        for k in group:
            collinearity.require_independent(k, entered, columns, products, swept, rows)
            swept.eliminate(k)
            entered.append(k)
        if label != tree.ONE:
            effects.append(Effect(label, len(group), before - swept.residual_product(y, y)))
    sse, has_constant = swept.residual_product(y, y), swept.whole(one, one) == 0
    sample = Sample(n, columns, response, products, swept.inverse(y), sse, has_constant, tuple(effects), rows)
    values = form.values | {name: numeral(swept.coefficient(j, y)) for j, name in enumerate(linear)}
    known = tuple((name, values[name]) for name in form.coefficients)
    fitted = replace(form, equation=form.equation.as_fitted(), known=known, estimates=_estimates(form, sample))
    return fitted, sample


def _require_rows(n: int, count: int) -> None:
    if n < count:
        raise DataError(
            f"{count} coefficients need at least {count} rows, but the data have {n}", hint="Use fewer terms."
        )


def _groups(form: Form, columns: tuple[Node, ...], rows: Rows | None) -> list[tuple[Node, list[int]]]:
    """The label and the columns of each effect: those of the '~' formula if it still has them, or else as written."""
    effects = [(tree.ONE, (tree.ONE,)), *(() if rows is None else rows.effects)]
    places = {column: k for k, column in enumerate(columns)}
    groups = [(label, [places[term] for term in own if term in places]) for label, own in effects]
    if sorted(k for _, group in groups for k in group) == list(range(len(columns))):
        return [(label, group) for label, group in groups if group]
    owners = {factor.indicator(level): tree.Name(factor.name) for factor in form.factors for level in factor.levels}
    written: dict[Node, list[int]] = {tree.ONE: []}
    for k, column in enumerate(columns):
        written.setdefault(_without_contrasts(tree.substitute(column, owners)), []).append(k)
    return list(written.items())


def _without_contrasts(label: Node) -> Node:
    """g for g - g, which the difference of two of its levels has become."""
    match tree.bare(label):
        case tree.Sum((first, tree.Negative(second))) if first == second:
            return first
    return label.map(_without_contrasts)


def _estimates(form: Form, sample: Sample) -> Estimates:
    estimates = Estimates(form.free, None, sample.df, is_exact=sample.products.is_exact)
    if sample.rows is not None:
        rows = sample.rows.counted
        estimates = replace(estimates, making=Making(sample.is_weighted, rows.weights_unit))
        ranges = {name: rows.numbers[name].extremes() for name in form.predictors}
        estimates = replace(
            estimates, ranges=ranges, positions=positions(form, rows), some_rows=some_rows(rows, ranges)
        )
    if sample.df == 0:
        lack = f"the fit is saturated, as {sample.n} coefficients for {sample.n} rows leave no degrees of freedom"
        return replace(estimates, lack=lack)
    variance = sample.sse / sample.df
    covariance = tuple(tuple(variance * entry for entry in row) for row in sample.inverse)
    x = sample.slope
    line = None if x is None else LineSums(form.free[1 - x], form.free[x], sample.mean(x), sample.centred(x, x))
    sums = LeastSquares(sample.n, sample.sse, line)
    if sample.is_weighted:
        return replace(estimates, covariance=covariance, least_squares=sums, assumptions=(WEIGHTED_ERRORS,))
    return replace(estimates, covariance=covariance, error_variance=variance, least_squares=sums)
