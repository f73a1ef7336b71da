"""Floating-point columns that span what some terms do, and that lose few digits however ill conditioned those are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from symreg.algebra.numeric.sweep import Sweep
from symreg.data.calculator import Calculator
from symreg.data.products import Products
from symreg.notation import tree
from symreg.notation.tree import Node

_LEAST_SHARE = Fraction(1, 10_000)  # of a term's sum of squares that earlier terms must leave, for it to stay as it is
_KEPT_BITS = 160


@dataclass(frozen=True, eq=False)
class Basis:
    """Column k is the sum over j of ``recipes[k][j]`` times term j."""

    columns: NDArray[np.float64]
    recipes: tuple[dict[int, Fraction], ...]

    def in_terms(self, coefficients: Sequence[Fraction]) -> list[Fraction]:
        """The terms' coefficients that give what the columns do with these."""
        found = [Fraction(0)] * len(self.recipes)
        for recipe, coefficient in zip(self.recipes, coefficients, strict=True):
            for j, weight in recipe.items():
                found[j] += weight * coefficient
        return found


def basis_of(calculator: Calculator, terms: Sequence[Node], products: Products) -> Basis:
    """``products`` starts with the terms, which are independent.

    A term that earlier ones nearly give, as 1 and x do the square of a year, is replaced by its residual on them,
    which is formed exactly. Each column is then scaled by a power of 2, so that its largest value is near 1.
    """
    count = len(terms)
    swept = Sweep([row[:count] for row in products.whole[:count]], products.denominators)
    recipes = []
    for k in range(count):
        earlier = range(k if swept.residual_product(k, k) < _LEAST_SHARE * products[k, k] else 0)
        recipes.append({j: -cut(swept.coefficient(j, k)) for j in earlier} | {k: Fraction(1)})
        swept.eliminate(k)
    formulas = [tree.summed([tree.Product((tree.number(c), terms[j])) for j, c in own.items()]) for own in recipes]
    columns = calculator.arrays(formulas).T
    powers = np.frexp(np.abs(columns).max(axis=0))[1]
    scaled = (
        {j: c / Fraction(2) ** int(power) for j, c in own.items()} for own, power in zip(recipes, powers, strict=True)
    )
    return Basis(np.ldexp(columns, -powers), tuple(scaled))


def cut(value: Fraction) -> Fraction:
    """A value to about 48 significant digits, over a power of 2."""
    scale = Fraction(2) ** (_KEPT_BITS - value.numerator.bit_length() + value.denominator.bit_length())
    return round(value * scale) / scale
