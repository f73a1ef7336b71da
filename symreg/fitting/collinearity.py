"""Refuse a term that the data cannot tell from a combination of others."""

from __future__ import annotations

import bisect
import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from symreg.algebra.numeric.gram import Gram
from symreg.data.columns import Column
from symreg.data.products import Products
from symreg.data.sources import Rows
from symreg.errors import DataError, listing
from symreg.notation import printing, tree
from symreg.notation.tree import Node

_MARGIN = 8  # times the noise in a column, within which it counts as a combination of others


def require_independent(
    order: Sequence[int], columns: Sequence[Node], products: Products, gram: Gram, rows: Rows | None
) -> None:
    """``gram`` is that of all the columns. Of those that depend on earlier ones in this order, the first is named."""

    def is_in_doubt(count: int) -> bool:
        return _is_in_doubt(gram.of(order[:count]), [products.noise[j] for j in order[:count]])

    if _is_in_doubt(gram, products.noise[: len(gram)]):
        for at in range(bisect.bisect_left(range(1, len(order)), True, key=is_in_doubt), len(order)):
            _require_independent(order[at], order[:at], columns, products, rows)


def _is_in_doubt(gram: Gram, noise: Sequence[float]) -> bool:
    """A column is collinear only if some term's variance is inflated by about 1 over the square of its noise."""
    if gram.is_singular or not any(noise):
        return gram.is_singular
    limits = (math.inf if not own else (2 * _MARGIN * len(gram) * own) ** -2 for own in noise)
    return any(own > limit for own, limit in zip(gram.most_inflations, limits, strict=True))


def _require_independent(
    k: int, entered: Sequence[int], columns: Sequence[Node], products: Products, rows: Rows | None
) -> None:
    """Refuse column k if it is a combination of those that have entered, exactly or to within their noise."""
    found, rest = products.regression(k, on=entered)
    coefficients = dict(zip(entered, found, strict=True))
    if not rest:
        raise _collinear(columns[k], [columns[j] for j in entered if coefficients[j]], nearly="")
    if not any(products.noise[j] for j in (*entered, k)):
        return
    sizes = {j: 2 * _log_size(abs(coefficients.get(j, Fraction(1)))) + _log_size(products[j, j]) for j in (*entered, k)}
    noise = max(size + math.log(products.noise[j]) for j, size in sizes.items() if products.noise[j])
    blur = noise + math.log(_MARGIN * len(sizes))
    if _log_size(rest) > blur:
        return
    partners = [columns[j] for j in entered if sizes[j] > blur + math.log(1000)]
    sources = tree.names(columns[k], *partners)
    is_of_one_predictor = products.is_exact and len(sources) == 1
    if rows is not None and is_of_one_predictor and _distinct(rows.numbers[sources[0]]) > len(partners) > 1:
        return  # powers are formed exactly, so they share their predictor's noise
    raise _collinear(columns[k], partners, nearly=", to within floating-point precision")


def _collinear(column: Node, partners: list[Node], *, nearly: str) -> DataError:
    term, others = printing.text(column), [printing.text(partner) for partner in partners if partner != tree.ONE]
    if not others:
        what = "has the same value" if partners else "is zero"
        problem = f"{term} {what} in every row{nearly}, so its coefficient cannot be estimated"
        return DataError(problem, hint="Leave the term out.")
    others += ["the intercept"] * (tree.ONE in partners)
    problem = f"{term} is collinear with {listing(others)}{nearly}"
    return DataError(problem, hint="The data cannot tell their coefficients apart. Leave one of the terms out.")


def _log_size(squared: Fraction) -> float:
    """The logarithm of a square root, for values beyond a float's range."""
    return (math.log(squared.numerator) - math.log(squared.denominator)) / 2 if squared else -math.inf


def _distinct(column: Column) -> int:
    """How many of a column's values differ by more than its noise."""
    values = np.sort(column.floats())
    return 1 + int((np.diff(values) > 1000 * column.noise * np.abs(values).max()).sum())
