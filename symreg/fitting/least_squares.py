"""Solve for a model's free coefficients, and refuse terms that the data cannot tell apart."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from symreg.algebra.sweep import Sweep
from symreg.data.columns import Column
from symreg.data.products import Products, sums_of_products
from symreg.data.sources import Rows
from symreg.errors import DataError
from symreg.model import terms
from symreg.model.estimates import Estimates, Square
from symreg.model.form import Form, listing
from symreg.model.values import calculator, positions, some_rows
from symreg.notation import equations, names, printing, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node

_MARGIN = 8  # times the noise in a column, within which it counts as a combination of others


@dataclass(frozen=True)
class Effect:
    """Terms that enter together, as the indicators of a factor do, and the fall in the residual sum of squares."""

    label: Node
    df: int
    sum_of_squares: Fraction


@dataclass(frozen=True, eq=False)
class Sample:
    """The data of a fit and its sums. ``products`` has the terms, then the response, then a constant."""

    rows: Rows
    terms: tuple[Node, ...]
    response: Node  # less any terms whose coefficients are fixed
    products: Products
    inverse: Square  # of X'X
    sse: Fraction
    has_constant: bool  # whether the terms can add up to a constant
    effects: tuple[Effect, ...]  # in their order of entry, without the intercept

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def df(self) -> int:
        return self.n - len(self.terms)

    @property
    def sst(self) -> Fraction:
        """About the mean if the model has a constant, and otherwise about zero."""
        y, one = len(self.terms), len(self.terms) + 1
        return self.products[y, y] - (self.products[y, one] ** 2 / self.n if self.has_constant else 0)


def solve(form: Form, rows: Rows) -> tuple[Form, Sample]:
    linear, response = terms.regression_of(form)
    columns, y = tuple(linear.values()), len(linear)
    if len(rows) < y:
        raise DataError(
            f"{y} coefficients need at least {y} rows, but the data have {len(rows)}", hint="Use fewer terms."
        )
    products = sums_of_products(calculator(rows), [*columns, response, tree.ONE])
    swept, scale = Sweep(products.whole), products.denominators
    groups = _groups(form, columns, rows)
    explained: dict[int, Fraction] = {}
    for k in (k for _, group in groups for k in group):
        _require_independent(k, list(explained), columns, products, swept, rows)
        before = swept[y, y]
        swept.sweep(k)
        explained[k] = (before - swept[y, y]) / scale[y] ** 2
    effects = tuple(
        Effect(label, len(group), sum((explained[k] for k in group), Fraction(0)))
        for label, group in groups
        if label != tree.ONE
    )
    lower = [[-swept[j, k] * scale[j] * scale[k] for k in range(j + 1)] for j in range(y)]
    inverse = tuple(tuple(lower[max(j, k)][min(j, k)] for k in range(y)) for j in range(y))
    sse = swept[y, y] / scale[y] ** 2
    has_constant = swept.whole(y + 1, y + 1) == 0
    sample = Sample(rows, columns, response, products, inverse, sse, has_constant, effects)
    values = form.values | {name: numeral(swept[j, y] * scale[j] / scale[y]) for j, name in enumerate(linear)}
    known = tuple((name, values[name]) for name in form.coefficients)
    return replace(
        form, equation=fitted_equation(form.equation), known=known, estimates=_estimates(form, sample)
    ), sample


def _groups(form: Form, columns: tuple[Node, ...], rows: Rows) -> list[tuple[Node, list[int]]]:
    """The label and the columns of each effect: those of the '~' formula if it still has them, or else as written."""
    effects = [(tree.ONE, (tree.ONE,)), *rows.effects]
    places = {column: k for k, column in enumerate(columns)}
    groups = [(label, [places[term] for term in own if term in places]) for label, own in effects]
    if sorted(k for _, group in groups for k in group) == list(range(len(columns))):
        return [(label, group) for label, group in groups if group]
    owners = {factor.indicator(level): tree.Name(factor.name) for factor in form.factors for level in factor.levels}
    written: dict[Node, list[int]] = {tree.ONE: []}
    for k, column in enumerate(columns):
        written.setdefault(tree.substitute(column, owners), []).append(k)
    return list(written.items())


def fitted_equation(equation: equations.Equation) -> equations.Equation:
    response = equation.response
    if response is None or equations.is_expectation(equation.left):
        return replace(equation, error=None)
    left = (
        tree.Name(names.with_accent(response.id, "hat"))
        if isinstance(response, tree.Name)
        else tree.Call("hat", (response,))
    )
    return replace(equation, left=left, error=None)


def _estimates(form: Form, sample: Sample) -> Estimates:
    ranges = {name: sample.rows.numbers[name].extremes() for name in form.predictors}
    estimates = Estimates(
        form.free,
        None,
        sample.df,
        ranges=ranges,
        is_exact=sample.products.is_exact,
        positions=positions(form, sample.rows),
        some_rows=some_rows(sample.rows, ranges),
    )
    if sample.df == 0:
        lack = f"the fit is saturated, as {sample.n} coefficients for {sample.n} rows leave no degrees of freedom"
        return replace(estimates, lack=lack)
    variance = sample.sse / sample.df
    covariance = tuple(tuple(variance * entry for entry in row) for row in sample.inverse)
    return replace(estimates, covariance=covariance, error_variance=variance)


def _log_size(squared: Fraction) -> float:
    """The logarithm of a square root, for values beyond a float's range."""
    return (math.log(squared.numerator) - math.log(squared.denominator)) / 2 if squared else -math.inf


def _distinct(column: Column) -> int:
    """How many of a column's values differ by more than its noise."""
    values = np.sort(column.floats())
    return 1 + int((np.diff(values) > 1000 * column.noise * np.abs(values).max()).sum())


def _require_independent(
    k: int, entered: list[int], columns: tuple[Node, ...], products: Products, swept: Sweep, rows: Rows
) -> None:
    """Refuse a column that is a combination of those that have entered, exactly or to within their noise."""
    is_exactly = swept.whole(k, k) == 0
    if not is_exactly and not any(products.noise[j] for j in (*entered, k)):
        return
    sizes = {j: _log_size(swept[j, k] ** 2 * products.whole[j][j]) for j in entered}
    sizes[k] = _log_size(Fraction(products.whole[k][k]))
    noise = max(
        (size + math.log(products.noise[j]) for j, size in sizes.items() if products.noise[j]), default=-math.inf
    )
    blur = noise + math.log(_MARGIN * len(sizes))
    if not is_exactly and _log_size(swept[k, k]) > blur:
        return
    partners = [columns[j] for j in entered if sizes[j] > (-math.inf if is_exactly else blur + math.log(1000))]
    sources = tree.names(columns[k], *partners)
    if (
        not is_exactly
        and products.is_exact
        and len(sources) == 1
        and _distinct(rows.numbers[sources[0]]) > len(partners) > 1
    ):
        return  # powers are formed exactly, so they share their predictor's noise
    term, others = printing.text(columns[k]), [printing.text(partner) for partner in partners if partner != tree.ONE]
    nearly = "" if is_exactly else ", to within floating-point precision"
    if not others:
        what = "has the same value" if partners else "is zero"
        raise DataError(
            f"{term} {what} in every row{nearly}, so its coefficient cannot be estimated", hint="Leave the term out."
        )
    others += ["the intercept"] * (tree.ONE in partners)
    problem = f"{term} is collinear with {listing(others)}{nearly}"
    raise DataError(problem, hint="The data cannot tell their coefficients apart. Leave one of the terms out.")
