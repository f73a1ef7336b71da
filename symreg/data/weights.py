"""Read the weights of a fit: a column's name, a formula in the columns, or a value for each row."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from symreg.data.calculator import Calculator
from symreg.data.headings import Source, matching
from symreg.data.sources import Rows, source_of
from symreg.errors import DataError, Span
from symreg.notation import numbers, tree
from symreg.notation.formulas.formula_variables import IDENTIFIER, name_of, read_code
from symreg.notation.tree import Node

_HEADING = "the weight"  # under which they are read with the other columns, so that the same rows are complete


def wanted(weights: object) -> list[str]:
    """The names of the columns that a file may have to give."""
    return list(map(name_of, (weights, *re.findall(IDENTIFIER, weights)))) if isinstance(weights, str) else []


def joined(source: Source, weights: object) -> tuple[Source, Node]:
    """A source with all that the weights need, and their formula in its columns. No weights have the formula 1."""
    if weights is None:
        return source, tree.ONE
    if not isinstance(weights, str):
        cells = source_of({_HEADING: weights}, ()).cells(0)
    elif matching(name_of(weights), source.headings) or not re.search(r"[-+*/^(]", weights):
        cells = source.cells(source.find(name_of(weights)))
    else:
        formula = read_code(Span(weights, 0, len(weights)), is_pi_a_name=False)
        if not tree.names(formula):
            raise DataError("the weights name no column", hint='Write weights="w", or weights="1/x".')
        return source, formula
    last = len(source.headings)
    headings = (*source.headings, _HEADING)
    wider = replace(source, headings=headings, cells=lambda at: cells if at == last else source.cells(at))
    return wider, tree.Name(_HEADING)


def as_written(formula: Node, weights: object) -> Node:
    """The formula that ``joined`` gave, in the data's own names. Bare values name nothing, and have the formula 1."""
    if formula != tree.Name(_HEADING):
        return formula
    return tree.Name(name_of(weights)) if isinstance(weights, str) else tree.ONE


def as_floats(rows: Rows) -> NDArray[np.float64]:
    return np.ones(len(rows)) if rows.weights is None else rows.weights.floats()


def weighted(rows: Rows, formula: Node) -> Rows:
    if formula == tree.ONE:
        return rows
    if words := [name for name in tree.names(formula) if name in rows.levels]:
        raise DataError(f"{words[0]} is categorical, but weights must be numbers")
    weights = Calculator(rows.numbers, len(rows), rows.row_numbers).value(formula)
    signs = weights.numerators.signs()
    if len(negative := np.flatnonzero(signs < 0)):
        at = int(negative[0])
        problem = f"the weight in row {rows.row_numbers[at]} is negative: {numbers.brief(weights.item(at))}"
        raise DataError(problem, hint="A weight is positive, or 0 to leave its row out.")
    if not signs.any():
        raise DataError("every weight is zero")
    return replace(rows, weights=weights, numbers={name: own for name, own in rows.numbers.items() if name != _HEADING})
