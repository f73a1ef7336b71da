"""The unit of a term or of a response, from those of its variables."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from symreg.notation import printing, tree
from symreg.notation.tree import Node
from symreg.units import Unit

LOGARITHMS = ("log", "ln")


def unit_of_response(response: Node, units: Mapping[str, Unit]) -> Unit | None:
    match response:
        case tree.Function("logit") | tree.Function(
            "log" | "ln", (tree.Quotient(_, tree.Group(tree.Sum()) | tree.Sum()),)
        ):
            return Unit("log odds") if len(tree.names(response)) == 1 and units else unit_of(response, units)
        case tree.Function("probit"):
            return Unit("probits") if units else None
        case tree.Function(name, (argument, *base)) if name in LOGARITHMS:
            inner = unit_of(argument, units)
            written = printing.text(base[0]) if base else ""
            return None if inner is None else inner.logarithm(written if written in ("2", "10") else "")
    return unit_of(response, units)


def unit_of(node: Node, units: Mapping[str, Unit]) -> Unit | None:
    """A term's unit, or None if it is unknown. A number added to a quantity takes the quantity's unit."""
    if not tree.names(node):
        return Unit()
    match node:
        case tree.Name(name):
            return units.get(name)
        case tree.Negative(inner) | tree.Group(inner) | tree.Percent(inner):
            return unit_of(inner, units)
        case tree.Sum() | tree.Function("max" | "min" | "abs"):
            found = (unit_of(child, units) for child in node.children if tree.names(child))
            return next((unit for unit in found if unit is not None), None)
        case tree.Product(factors):
            product = Unit()
            for factor in factors:
                if (unit := unit_of(factor, units)) is None:
                    return None
                product *= unit
            return product
        case tree.Quotient(numerator, denominator):
            top, bottom = unit_of(numerator, units), unit_of(denominator, units)
            if top is None or bottom is None:
                return None
            is_rescaled = (
                isinstance(denominator, tree.Number) and denominator.value and _is_one_variable(numerator, units)
            )
            return top.scaled(printing.text(denominator)) if is_rescaled and str(top) else top / bottom
        case tree.Function("sqrt", (base,)):
            return raised(unit_of(base, units), Fraction(1, 2))
        case tree.Power(base, exponent) if (power := tree.rational(exponent)) is not None:
            return raised(unit_of(base, units), power)
    return Unit()  # logarithms, sines, indicators and symbolic powers act on pure numbers


def _is_one_variable(node: Node, units: Mapping[str, Unit]) -> bool:
    """(x - 50)/4 counts steps of 4 units, so its coefficient is per 4 units, and not per unit."""
    parts = [tree.unsigned(term) for term in tree.terms_of(tree.bare(node))]
    added = [part for sign, part in parts if sign > 0 and isinstance(part, tree.Name)]  # (x + z)/2 is an average
    return len(added) < 2 and all(isinstance(part, tree.Name | tree.Number) for _, part in parts)


def raised(unit: Unit | None, power: Fraction) -> Unit | None:
    return None if unit is None else unit**power
