"""What a float's error in a column such as log x does to a fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.gram import Gram
from symreg.data.calculator import Calculator
from symreg.data.columns import FLOAT_NOISE
from symreg.data.products import Products
from symreg.notation.tree import Node

_QUICK_ROWS = 20_000
_VISIBLE = Fraction(1, 10**8)  # an error in an estimate that is mended in any number of rows
_FAINT = Fraction(1e-12 / FLOAT_NOISE)  # times a float's error, which is mended in so few
_CLOSE = Fraction(1, 10**6)  # residuals over the response, below which they are mended in so few too
_NOTHING = Fraction(1, 10**40)  # of the response, once its values have 48 digits


def needs_more_digits(
    columns: Sequence[Node], products: Products, gram: Gram, sse: Fraction, values: Calculator
) -> bool:
    """Whether that error would show. It grows as a term nears the others, and as the response nears its fit.

    It is measured, since it may be far more than a float's last digit, as in sqrt(x^2 + 1) - x.
    ``products`` has the columns, of which the last is the response, and then a constant. ``gram`` has the terms.
    """
    y, is_quick = len(gram), values.length <= _QUICK_ROWS
    errors = {j: error for j, column in enumerate(columns) if (error := values.error_in(column)) is not None}
    if is_quick and errors and sse < _CLOSE**2 * products[y, y]:
        return True
    for j, error in errors.items():
        inflation = 1 if j == y else gram.most_inflations[j]
        is_visible = inflation * error**2 * products[y + 1, y + 1] > _VISIBLE**2 * products[j, j]
        if is_visible or (is_quick and inflation > _FAINT**2):
            return True
    return False


def without_noise(products: Products, gram: Gram) -> Products:
    """If refined columns fit to their last digits, as log y does for 1, 2, 4 and 8, the fit is made perfect.

    Otherwise what is left of their rounding would pass for residuals, and give t values.
    """
    y = len(gram)
    with_response, least = products.column(y, range(y)), _NOTHING**2 * products[y, y]
    if products[y, y] - intervals.ends(gram.squares_within([with_response], 400)[0])[1] > least:
        return products
    estimates = enumerate(gram.solved(with_response))
    fitted = {j: own for j, own in estimates if own**2 * gram[j, j] > least * gram.most_inflations[j]}
    perfect = products.of_combinations([*products.units[:y], fitted, products.units[y + 1]])
    return replace(products, whole=perfect.whole, scales=perfect.scales)
