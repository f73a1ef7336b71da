"""Keep a number exact through square roots, so that √2 × √8 is 4 and not an interval around it."""

from __future__ import annotations

import math
from fractions import Fraction

from symreg.notation import tree
from symreg.notation.tree import Node

_HIGHEST_POWER = 12


def signed_square(node: Node) -> Fraction | None:
    """x|x|, if the tree's value x is a fraction or the root of one. That identifies x, and multiplies as x does.

    >>> signed_square(tree.Negative(tree.Function("sqrt", (tree.TWO,))))
    Fraction(-2, 1)
    """
    match node:
        case tree.Number(value):
            return value**2
        case tree.Group(inner):
            return signed_square(inner)
        case tree.Power(base, exponent):
            power, square = tree.whole_number(exponent), signed_square(base)
            return None if square is None or power is None or not 0 <= power <= _HIGHEST_POWER else square**power
        case tree.Negative() | tree.Sum() | tree.Product() | tree.Quotient() | tree.Function("sqrt" | "abs"):
            squares = [square for square in map(signed_square, node.children) if square is not None]
            return _combined(node, squares) if len(squares) == len(node.children) else None
    return None


def _combined(node: Node, squares: list[Fraction]) -> Fraction | None:
    match node:
        case tree.Negative():
            return -squares[0]
        case tree.Product():
            return math.prod(squares, start=Fraction(1))
        case tree.Quotient():
            return squares[0] / squares[1] if squares[1] else None
        case tree.Function("abs"):
            return abs(squares[0])
        case tree.Function():
            return as_fraction(squares[0]) if squares[0] >= 0 else None
    size = abs(next(filter(None, squares), Fraction(1)))  # roots add up only if they are multiples of one root
    multiples = [each for each in (as_fraction(square / size) for square in squares) if each is not None]
    total = sum(multiples, Fraction(0))
    return total * abs(total) * size if len(multiples) == len(squares) else None


def as_fraction(square: Fraction) -> Fraction | None:
    """The x with x|x| = square, if it is a fraction."""
    top, bottom = square.as_integer_ratio()
    above, below = math.isqrt(abs(top)), math.isqrt(bottom)
    return Fraction(above if top > 0 else -above, below) if (above**2, below**2) == (abs(top), bottom) else None
