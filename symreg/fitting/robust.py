"""The heteroskedasticity-consistent covariances: B (Σ c w² e² x x') B, where B is the inverse of X'WX.

The factor c is 1 for HC0, n/df for HC1, 1/(1 - h) for HC2 and 1/(1 - h)² for HC3. The sum and the products are always
formed exactly. But the residuals' digits grow with the rows and the terms, and each row's 1/(1 - h) lengthens the
common denominator. So past a small size, each row's w e √c is first rounded to a float.
"""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from symreg.data.columns import Column
from symreg.data.products import Products, sums_of_products
from symreg.data.sources import Rows
from symreg.derive.values import Values, as_fitted, calculator
from symreg.errors import DataError, ModelError
from symreg.fitting.least_squares import Sample
from symreg.fitting.leverage import Leverage
from symreg.model.covariances import Covariance
from symreg.model.estimates import INDEPENDENT_ROWS, LARGE_SAMPLE
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.tree import Node
from symreg.working import display

POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}  # of 1/(1 - h)
ASSUMED = (INDEPENDENT_ROWS, LARGE_SAMPLE)

_EXACT_ROWS = {"HC0": 10_000, "HC1": 10_000, "HC2": 100, "HC3": 100}
_EXACT_BITS = 1000  # in the common denominator of the residuals, and in that of 1/(1 - h)
_EXACT_WIDTH = 20_000  # those bits, over all terms
_SCORE = tree.Name("#score")


def read_kind(covariance: object) -> str | None:
    if covariance is not None and not (isinstance(covariance, str) and covariance.upper() in POWERS):
        problem = f'covariance must be "HC0", "HC1", "HC2" or "HC3", not {str(covariance)[:40]!r}'
        raise ModelError(problem, hint="Leave it out for the classical one.")
    return covariance.upper() if isinstance(covariance, str) else None


def inflation(kind: str, rest: NDArray[np.float64], rows: Rows) -> NDArray[np.float64]:
    """What each residual is multiplied by, given 1 - h."""
    if POWERS[kind] and not rest.all():
        problem = f"row {rows.row_numbers[int(rest.argmin())]} has a leverage of 1, and {kind} divides by 1 less that"
        raise DataError(problem, hint="Leave out the row and the term that it alone determines, or use HC0 or HC1.")
    return rest ** (-POWERS[kind] / 2)


def correction(kind: str, n: int, df: int) -> Fraction:
    """The factor that all rows share."""
    return Fraction(n, df) if kind == "HC1" else Fraction(1)


def with_covariance(form: Form, sample: Sample, kind: str) -> Form:
    assert form.estimates is not None
    estimates = form.estimates.under_covariance(kind, ASSUMED)
    if not sample.df:
        return replace(form, estimates=estimates)
    coefficients = [display.value_of(form.values[name]) for name in estimates.names]
    products = (tree.Product((tree.number(-b), term)) for b, term in zip(coefficients, sample.terms, strict=True))
    residual = tree.ZERO if sample.is_made_perfect else tree.Sum((sample.response, *products))
    rows = sample.require_rows().counted
    bits = math.lcm(*(b.denominator for b in coefficients)).bit_length()
    middle = _exactly(sample, rows, residual, kind, bits) or _from_floats(sample, rows, residual, kind)
    covariance = Covariance(sample.gram, correction(kind, sample.n, sample.df), middle)
    return replace(form, estimates=replace(estimates, covariance=covariance, is_covariance_exact=middle.is_exact))


def _exactly(sample: Sample, rows: Rows, residual: Node, kind: str, bits: int) -> Products | None:
    """The middle sum, or None if it is too large. ``bits`` are those of the coefficients' denominator."""
    if not sample.products.is_exact or len(rows) > _EXACT_ROWS[kind] or bits > _EXACT_BITS:
        return None
    factors = None
    if POWERS[kind]:
        rest = [1 - each for each in Leverage(sample).exactly(list(range(len(rows))))]
        inflation(kind, np.array(rest, dtype=float), rows)
        factors = Column.of_fractions([1 / each ** POWERS[kind] for each in rest])
        if factors is None or factors.denominator.bit_length() > _EXACT_BITS:
            return None
        bits += factors.denominator.bit_length()
    if bits * len(sample.terms) > _EXACT_WIDTH:
        return None
    scores = calculator(rows).value(residual)
    return _middle(sample, rows, scores if rows.weights is None else scores * rows.weights, factors)


def _from_floats(sample: Sample, rows: Rows, residual: Node, kind: str) -> Products:
    weights = 1.0 if rows.weights is None else rows.weights.floats()
    scores = weights * np.asarray(Values(residual, rows))
    if POWERS[kind]:
        scores *= inflation(kind, Leverage(sample).in_floats[1], rows)
    return _middle(sample, rows, Column.approximating(scores), None)


def _middle(sample: Sample, rows: Rows, scores: Column, factors: Column | None) -> Products:
    values = as_fitted(replace(rows, numbers=rows.numbers | {_SCORE.id: scores}), sample.terms, sample.response)
    return sums_of_products(values, [tree.Product((_SCORE, term)) for term in sample.terms], factors)
