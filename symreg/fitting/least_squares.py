"""Estimate a model's free coefficients from the sums of products of its terms. The rows are optional."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.gram import Gram, Vector
from symreg.algebra.numeric.intervals import Value
from symreg.data import precision
from symreg.data.products import Products, sums_of_products
from symreg.data.sources import Rows
from symreg.derive.values import as_fitted, positions, some_rows
from symreg.errors import DataError, ModelError
from symreg.fitting import collinearity
from symreg.model import terms
from symreg.model.covariances import Covariance
from symreg.model.estimates import WEIGHTED_ERRORS, Estimates, LeastSquares, LineSums, Making
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.working import stand_ins

STAND_IN_DIGITS = 40  # that the estimates of an outline share with the exact ones
_BITS = 200  # to which they are sought, since one may be far smaller than the response
_TIDY = 1000  # a fraction with a smaller denominator may be printed as one


@dataclass(frozen=True, eq=False)
class Sample:
    """The sufficient statistics of a fit. ``products`` has the terms, then the response, then a constant.

    Where the rows have weights, so has every sum, and ``n`` counts the rows whose weight is not zero.
    """

    n: int
    terms: tuple[Node, ...]
    response: Node  # less any terms whose coefficients are fixed
    products: Products
    gram: Gram  # X'WX
    effects: tuple[tuple[Node, tuple[int, ...]], ...]  # the terms that enter together, in their order of entry
    rows: Rows | None = None

    def require_rows(self) -> Rows:
        if self.rows is None:
            raise ModelError("this fit has sums, but no rows", hint="Fit the model to its data with fit().")
        return self.rows

    @cached_property
    def with_response(self) -> Vector:
        """X'Wy."""
        return self.products.column(len(self.terms), range(len(self.terms)))

    @cached_property
    def sse(self) -> Fraction:
        y = len(self.terms)
        return self.products[y, y] - self.gram.between(self.with_response, self.with_response)

    @cached_property
    def within(self) -> tuple[list[Value], Value]:
        """The coefficients and SSE, or for a wide fit bounds on them."""
        coefficients, explained = self.gram.solved_within(self.with_response, _BITS)
        return list(coefficients), self.products[len(self.terms), len(self.terms)] - explained

    @cached_property
    def has_constant(self) -> bool:
        """Whether the terms can add up to a constant."""
        if tree.ONE in self.terms:
            return True
        sums = self.products.column(len(self.terms) + 1, range(len(self.terms)))
        is_possible = intervals.ends(self.gram.squares_within([sums], _BITS)[0])[1] >= self.total_weight
        return is_possible and self.gram.between(sums, sums) == self.total_weight

    @property
    def is_made_perfect(self) -> bool:
        """Whether what the rounding of its columns leaves of its residuals counts as 0."""
        return self.rows is not None and self.rows.is_refined and not self.sse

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

    def sse_under(self, weights: list[Vector], values: list[Fraction]) -> Fraction:
        """The least SSE at which each weighted sum of the coefficients has its value, by Lagrange's multipliers."""
        y = len(self.terms)
        right = {**self.with_response, **dict(enumerate(values, start=y))}
        return self.products[y, y] - self.gram.bordered(weights).between(right, right)


def from_rows(form: Form, rows: Rows) -> tuple[Form, Sample]:
    (linear, response), counted = _regression_of(form), rows.counted
    _require_rows(len(counted), len(linear))
    columns, values = [*linear.values(), response], as_fitted(counted, list(linear.values()), response)
    products = sums_of_products(values, [*columns, tree.ONE], counted.weights)
    fitted, sample = from_sums(form, products, rows)
    if products.is_exact:
        return fitted, sample
    if rows.is_refined:
        perfect = precision.without_noise(products, sample.gram)
        return (fitted, sample) if perfect is products else from_sums(form, perfect, rows)
    if precision.needs_more_digits(columns, products, sample.gram, intervals.middle(sample.within[1]), values):
        return from_rows(form, replace(rows, is_refined=True))
    return fitted, sample


def _regression_of(form: Form) -> tuple[dict[str, Node], Node]:
    """With a family, the left side may name the mean, as in μ = b0 + b1 x."""
    if form.family is not None:
        form = replace(form, equation=replace(form.equation, response=form.family.observed))
    return terms.regression_of(form)


def from_sums(form: Form, products: Products, rows: Rows | None = None) -> tuple[Form, Sample]:
    """``products`` has the terms, then the response, then a constant. The rows add only the observed ranges.

    The form of a wide fit is an outline, with stand-ins for its estimates, until it is ``completed``.
    """
    linear, response = _regression_of(form)
    columns, y, one = tuple(linear.values()), len(linear), len(linear) + 1
    n = int(products[one, one]) if rows is None else len(rows.counted)
    _require_rows(n, y)
    gram, effects = products.of(range(y)), tuple((label, tuple(own)) for label, own in _groups(form, columns, rows))
    collinearity.require_independent([k for _, own in effects for k in own], columns, products, gram, rows)
    sample = Sample(n, columns, response, products, gram, effects, rows)
    outline = replace(form, equation=form.equation.as_fitted(), estimates=_estimates(form, sample))
    values = [] if gram.is_small else list(map(_stand_in, sample.within[0]))
    if not values or None in values or intervals.sign(sample.within[1]) != 1:
        return completed(outline, sample), sample
    return _with_estimates(outline, [tree.number(own or 0) for own in values], sample, sample.within[1]), sample


def completed(outline: Form, sample: Sample) -> Form:
    """With the exact estimates."""
    values = list(map(numeral, sample.gram.solved(sample.with_response)))
    return _with_estimates(outline, values, sample, sample.sse)


def _stand_in(estimate: Value) -> Fraction | None:
    low, high = intervals.ends(estimate)
    is_tidy = low <= low.limit_denominator(_TIDY) <= high
    return None if is_tidy else stand_ins.of(estimate, STAND_IN_DIGITS)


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
        estimates = replace(estimates, making=Making(sample.is_weighted, rows.weights_unit, is_refined=rows.is_refined))
        ranges = {name: rows.numbers[name].extremes() for name in form.predictors}
        estimates = replace(
            estimates, ranges=ranges, positions=positions(form, rows), some_rows=some_rows(rows, ranges)
        )
    if sample.df == 0:
        lack = f"the fit is saturated, as {sample.n} coefficients for {sample.n} rows leave no degrees of freedom"
        return replace(estimates, lack=lack)
    return replace(estimates, assumptions=(WEIGHTED_ERRORS,)) if sample.is_weighted else estimates


def _with_estimates(form: Form, estimated: list[Node], sample: Sample, sse: Value) -> Form:
    """The fit's values, and what follows from its SSE. With only bounds on that, the form is an outline."""
    assert form.estimates is not None
    names, estimates = form.estimates.names, replace(form.estimates, is_outline=not isinstance(sse, Fraction))
    if sample.df:
        estimates = replace(estimates, covariance=Covariance(sample.gram, sse * Fraction(1, sample.df)))
    if sample.df and isinstance(sse, Fraction):
        x = sample.slope
        line = None if x is None else LineSums(names[1 - x], names[x], sample.mean(x), sample.centred(x, x))
        variance = None if sample.is_weighted else sse / sample.df
        estimates = replace(estimates, error_variance=variance, least_squares=LeastSquares(sample.n, sse, line))
    values = form.values | dict(zip(names, estimated, strict=True))
    return replace(form, known=tuple((name, values[name]) for name in form.coefficients), estimates=estimates)
