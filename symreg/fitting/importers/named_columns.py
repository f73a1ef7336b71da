"""The terms of a design that came as columns with names. Their values show which are made from others."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from symreg.errors import ModelError
from symreg.fitting.likelihood.means import Floats
from symreg.notation import tree
from symreg.notation.formulas.contrasts import Term
from symreg.notation.from_sympy import numeral
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node

_TRIED = 8  # rows, on which a guess is tried before it is on all


def terms_of(columns: Mapping[str, Floats]) -> list[Term]:
    """A column of ones is the intercept. One that is the square, product or logarithm of others is that term.

    Were it a predictor of its own, a slope would hold it fixed while what it is made from changes.
    """
    varying = {canonical_name(name): column for name, column in columns.items() if (column != 1).any()}
    made: dict[str, Node] = {}
    for name in reversed(varying):
        others = [each for each in varying if name not in (each, *tree.names(made.get(each, tree.ONE)))]
        if (found := next(_formulas_for(varying[name], {each: varying[each] for each in others}), None)) is not None:
            found = tree.substitute(found, made)
            made = {each: tree.substitute(own, {name: found}) for each, own in made.items()} | {name: found}
    for heading in columns:
        words = set(map(canonical_name, re.findall(r"\w+", heading))) & varying.keys() - {canonical_name(heading)}
        if words and canonical_name(heading) not in made and re.search(r"[\^*:/²³]|\w\(", heading):
            problem = f"the column {heading} could be made from {min(words)}, or be a predictor of its own"
            raise ModelError(problem, hint="Fit the model from a formula, or give the column a plain name.")
    names = map(canonical_name, columns)
    return [_collected(made.get(name, tree.Name(name))) if name in varying else () for name in names]


def _formulas_for(column: Floats, others: Mapping[str, Floats]) -> Iterator[Node]:
    rows = np.argsort(-np.abs(column))[np.linspace(0, np.count_nonzero(column) - 1, _TRIED).astype(int)]
    for first, second in itertools.combinations_with_replacement(others, 2):
        product = others[first][rows] * others[second][rows]
        if product[0] and abs(column[rows[-1]] * product[0] / column[rows[0]] - product[-1]) <= 1e-9 * abs(product[-1]):
            divisor = Fraction(f"{product[0] / column[rows[0]]:.6g}")
            if _agree(others[first] * others[second] / float(divisor), column):
                found = tree.Product((tree.Name(first), tree.Name(second)))
                yield found if divisor == 1 else tree.Product((found, numeral(1 / divisor)))
    for name, other in others.items():
        if other.min() > 0 and _agree(np.log(other[rows]), column[rows]) and _agree(np.log(other), column):
            yield tree.Function("log", (tree.Name(name),))


def _agree(ours: Floats, theirs: Floats) -> bool:
    return bool(np.allclose(ours, theirs, rtol=1e-9, atol=0))


def _factors(node: Node) -> list[Node]:
    return [each for part in node.factors for each in _factors(part)] if isinstance(node, tree.Product) else [node]


def _collected(node: Node) -> Term:
    """x x z as x² z, over any number that divides it."""
    factors = _factors(node)
    counts = {each: factors.count(each) for each in factors if tree.names(each)}
    term = tuple(each if count == 1 else tree.Power(each, tree.number(count)) for each, count in counts.items())
    divisor = Fraction(1) / math.prod(tree.rational(each) or Fraction(1) for each in factors)
    return term if divisor == 1 else (tree.Quotient(tree.multiplied(term), numeral(divisor)),)
