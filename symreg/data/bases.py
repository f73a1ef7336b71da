"""Floating-point columns that span what some terms do, and that lose few digits however ill conditioned those are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from symreg.algebra.numeric.gram import Gram, Square, Vector, as_fraction
from symreg.data.calculator import Calculator
from symreg.notation import tree
from symreg.notation.tree import Node

Floats = NDArray[np.float64]

_MOST_CANCELLING = 10_000  # the squares of the parts of a term's residual over its own, for the term to stay as it is


@dataclass(frozen=True, eq=False)
class Basis:
    """Column k is the sum over j of ``recipes[k][j]`` times term j. Its weighted mean square is near 1.

    The columns, times ``to_orthonormal``, are orthonormal under the weights.
    """

    formulas: tuple[Node, ...]
    powers: NDArray[np.int_]  # of 2, by which the formulas are multiplied
    recipes: tuple[Vector, ...]
    to_orthonormal: Floats

    def chunks(self, calculator: Calculator) -> Iterator[Floats]:
        """A row for each column, over some rows of the data at a time."""
        for floats in calculator.chunks_of_floats(self.formulas):
            yield np.ldexp(floats, self.powers[:, np.newaxis], out=floats)

    def in_terms(self, matrix: Sequence[Sequence[Fraction]]) -> Square:
        """For each row of coefficients of the columns, those of the terms that give the same."""
        recipes = fmpq_mat(len(self.recipes), len(self.recipes))
        for k, recipe in enumerate(self.recipes):
            for j, weight in recipe.items():
                recipes[k, j] = fmpq(*weight.as_integer_ratio())
        found = fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in matrix]) * recipes
        return tuple(tuple(map(as_fraction, row)) for row in found.tolist())


def basis_of(terms: Sequence[Node], gram: Gram, total_weight: Fraction) -> Basis:
    """``gram`` is that of the terms, which are independent.

    A term that earlier ones nearly give, as 1 and x do the square of a year, is replaced by nearly its residual on
    them, which is formed exactly.
    """
    rows, unit = gram.whitening.rows, 4**gram.whitening.shift
    formulas, recipes = list(terms), list(gram.units)
    for k, scale in enumerate(gram.scales):
        pivot = int(rows[k][k])
        if sum(rows[j][k] ** 2 * gram.whole[j][j] for j in range(k + 1)) > _MOST_CANCELLING * unit:
            recipes[k] = {j: Fraction(int(rows[j][k]) * gram.scales[j], pivot * scale) for j in range(k + 1)}
            formulas[k] = tree.summed([tree.Product((tree.number(c), terms[j])) for j, c in recipes[k].items()])
    own = gram.of_combinations(recipes)
    squares = (total_weight / own[k, k] for k in range(len(own)))
    powers = [(each.numerator.bit_length() - each.denominator.bit_length()) // 2 for each in squares]
    scaled = [
        {j: c * Fraction(2) ** power for j, c in recipe.items()} for recipe, power in zip(recipes, powers, strict=True)
    ]
    sizes = [scale / Fraction(2) ** power for scale, power in zip(own.scales, powers, strict=True)]
    return Basis(tuple(formulas), np.array(powers), tuple(scaled), own.whitening.floats(sizes))
