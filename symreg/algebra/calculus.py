"""Differentiate and integrate a tree. The checker uses this, and models use SymPy, so each tests the other."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache

from symreg.algebra.numeric.evaluation import describe
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.notation import elementary, indices, names, tree
from symreg.notation.tree import ONE, ZERO, Function, Negative, Node, Power, Product, Quotient

_BASES = frozenset({"phi", "psi", "h", "b", "B", "C", "N", "T", "P", "f", "g"})


def differentiate(node: Node, variable: str) -> Node:
    """The derivative. At a knot it has no value, since no case applies there."""
    if variable not in tree.names(node) and not tree.contains(node, tree.Call, tree.Derivative):
        return ZERO

    def d(part: Node) -> Node:
        return differentiate(part, variable)

    match node:
        case tree.Name():
            return ONE
        case tree.Sum(terms):
            return tree.summed([slope for slope in map(d, terms) if slope is not ZERO])
        case Negative() | tree.Group() | tree.Percent():
            return node.map(d)
        case Product((tree.Name(weight), tree.Call(head, (argument,), (), primes), *others)) if _is_basis(weight, head):
            function, rest = node.children[1], tree.multiplied([tree.ONE, *others])
            parts: list[tuple[Node, ...]] = [
                (d(tree.Name(weight)), function, rest),
                (tree.Name(weight), function, d(rest)),
            ]
            parts.append((tree.Name(weight), tree.Call(head, (argument,), (), primes + 1), d(argument), rest))
            return tree.summed([Product(term) for term in parts if ZERO not in term])
        case Product(factors):
            slopes = [(at, slope) for at, slope in enumerate(map(d, factors)) if slope is not ZERO]
            return tree.summed([Product((*factors[:at], slope, *factors[at + 1 :])) for at, slope in slopes])
        case Quotient(numerator, denominator):
            return d(Product((numerator, Power(denominator, Negative(ONE)))))
        case Power(base, exponent) if variable not in tree.names(exponent):
            whole = tree.whole_number(exponent)
            lower = tree.difference(exponent, ONE) if whole is None else tree.number(whole - 1)
            return ZERO if whole == 0 else Product((exponent, Power(base, lower), d(base)))
        case Power(base, exponent):
            return Product((node, d(Product((exponent, Function("ln", (base,)))))))
        case tree.Indicator(conditions):
            return _away_from_knots(ZERO, conditions, variable)
        case tree.Cases(values, conditions, otherwise):
            branches = tree.Cases(tuple(map(d, values)), conditions, None if otherwise is None else d(otherwise))
            return _away_from_knots(branches, conditions, variable)
        case Function():
            return _of_function(node, variable)
        case tree.Call("Gamma" | "B") if variable not in tree.names(node) and tree.names(node):
            return ZERO  # the constant of a density
        case tree.Series("sum"):
            return tree.Series("sum", d(node.body), node.index, node.lower, node.upper)
    raise UndecidedError(f"the derivative of {describe(node)} is not known")


def _is_basis(weight: str, head: str) -> bool:
    """In β_j φ_j(x) the function is fixed, so that it depends on nothing but its argument."""
    own = names.parts(head)
    return own.stem in _BASES and bool(own.subscript) and own.subscript == names.parts(weight).subscript


def _away_from_knots(slope: Node, conditions: tuple[Node, ...], variable: str) -> Node:
    knots = [
        tree.Comparison(pair, ("≠",))
        for condition in conditions
        for part in tree.walk(condition)
        if isinstance(part, tree.Comparison)
        for pair in zip(part.sides, part.sides[1:], strict=False)
        if variable in tree.names(*pair)
    ]
    return tree.Cases((slope,), (tree.Indicator(tuple(knots)),))


def _of_function(node: Function, variable: str) -> Node:
    if (definition := elementary.defined(node)) is not None:
        return differentiate(definition, variable)
    first, *others = node.arguments
    inner = differentiate(first, variable)
    if (entry := elementary.ELEMENTARY.get(node.name)) and entry.derivative:
        return entry.derivative(first, inner)
    if node.name in ("abs", "max", "min"):
        rival = Negative(first) if not others else others[0] if len(others) == 1 else Function(node.name, tuple(others))
        order = ("<", ">") if node.name == "min" else (">", "<")
        conditions = tuple(tree.Comparison((first, rival), (sign,)) for sign in order)
        return tree.Cases((inner, differentiate(rival, variable)), conditions)
    raise UndecidedError(f"the derivative of {describe(node)} is not known")


def integrate(polynomial: Node, variable: str, lower: Node, upper: Node) -> Node:
    """A definite integral, by the Newton-Cotes rule that is exact for its degree. It keeps the printed numbers."""
    degree = indices.degree_in(polynomial, variable)
    if degree is None or degree > indices.MAX_DEGREE:
        raise UndecidedError(f"the integral of {describe(polynomial)} is not known")
    width, terms = tree.Group(tree.difference(upper, lower)), []
    for k, weight in enumerate(_weights(degree)):
        point = tree.Sum((lower, Product((tree.number(Fraction(k, degree or 1)), width))))
        value = tree.substitute(polynomial, {variable: tree.Group(point)})
        terms.append(Product((tree.Group(tree.number(weight)), tree.Group(value))))
    return Product((width, tree.Group(tree.summed(terms))))


@cache
def _weights(degree: int) -> tuple[Fraction, ...]:
    """The mean over (0, degree) of each Lagrange polynomial on the points 0, 1, ..., degree."""
    found = []
    for k in range(degree + 1):
        others = [j for j in range(degree + 1) if j != k]
        product = [1]  # the coefficients of ∏(t - j), from the constant up
        for j in others:
            product = [low - j * own for low, own in zip([0, *product], [*product, 0], strict=True)]
        mean = sum(Fraction(own * degree**power, power + 1) for power, own in enumerate(product))
        found.append(Fraction(mean, math.prod(k - j for j in others)))
    return tuple(found)
