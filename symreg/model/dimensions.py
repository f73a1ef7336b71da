"""Infer the units of terms and coefficients from those of the response and the predictors."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from symreg.notation import printing, tree
from symreg.notation.tree import Node
from symreg.units import Unit

if TYPE_CHECKING:
    from symreg.model.form import Form

_LOGARITHMS = ("log", "ln")


def unit_of_response(response: Node, units: Mapping[str, Unit]) -> Unit | None:
    match response:
        case tree.Function("logit") | tree.Function(
            "log" | "ln", (tree.Quotient(_, tree.Group(tree.Sum()) | tree.Sum()),)
        ):
            return Unit("log odds") if len(tree.names(response)) == 1 and units else unit_of(response, units)
        case tree.Function(name, (argument, *base)) if name in _LOGARITHMS:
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
            return _raised(unit_of(base, units), Fraction(1, 2))
        case tree.Power(base, exponent) if (power := tree.rational(exponent)) is not None:
            return _raised(unit_of(base, units), power)
    return Unit()  # logarithms, sines, indicators and symbolic powers act on pure numbers


def _is_one_variable(node: Node, units: Mapping[str, Unit]) -> bool:
    """(x - 50)/4 counts steps of 4 units, so its coefficient is per 4 units, and not per unit."""
    parts = [tree.unsigned(term) for term in tree.terms_of(tree.bare(node))]
    added = [part for sign, part in parts if sign > 0 and isinstance(part, tree.Name)]  # (x + z)/2 is an average
    return len(added) < 2 and all(isinstance(part, tree.Name | tree.Number) for _, part in parts)


def _raised(unit: Unit | None, power: Fraction) -> Unit | None:
    return None if unit is None else unit**power


@lru_cache(maxsize=128)
def _inferred(form: Form, wording: tuple[str, ...]) -> dict[str, Unit]:
    from symreg.model.terms import linear_terms

    units, response = form.predictor_units, form.response_unit
    if (linear := linear_terms(form)) is not None:
        found = {name: unit_of(term, units) for name, term in linear.items()}
        return {name: response / unit for name, unit in found.items() if unit is not None and response is not None}
    if form.given_units:
        for _ in form.coefficients:
            _infer(form.equation.mean, response, units, set(form.coefficients))
    return {name: units[name] for name in form.coefficients if name in units}


def coefficient_units(form: Form) -> dict[str, Unit]:
    """The unit of each coefficient that has a known one."""
    return _inferred(form, tuple(map(str, form.units.values())))  # equal units may differ in wording


def _infer(node: Node, expected: Unit | None, units: dict[str, Unit], coefficients: set[str]) -> None:
    """Work down from the unit that a node must have to those of the coefficients in it."""

    def down(child: Node, unit: Unit | None) -> None:
        _infer(child, unit, units, coefficients)

    match node:
        case tree.Name(name) if name in coefficients and expected is not None:
            units.setdefault(name, expected)
        case tree.Sum() | tree.Function("max" | "min" | "abs") | tree.Comparison() | tree.Negative() | tree.Group():
            own = [unit_of(child, units) for child in node.children if tree.names(child)]
            shared = expected if expected is not None else next((unit for unit in own if unit is not None), None)
            has_one = isinstance(node, tree.Sum) and tree.ONE in node.terms
            for child in node.children:
                down(child, Unit() if has_one and expected is None else shared)
        case tree.Product() | tree.Quotient():
            powers = [
                (child, -1 if isinstance(node, tree.Quotient) and at else 1) for at, child in enumerate(node.children)
            ]
            for child, _ in powers:
                down(child, None)
            unknown = [(child, power) for child, power in powers if unit_of(child, units) is None]
            if len(unknown) == 1 and expected is not None:
                others = math.prod(
                    ((unit_of(child, units) or Unit()) ** power for child, power in powers), start=Unit()
                )
                rest = expected / others
                down(unknown[0][0], (rest.cancelled() if str(rest.cancelled()) else rest) ** unknown[0][1])
        case tree.Power(base, exponent):
            power = tree.rational(exponent)
            down(
                base,
                _raised(expected, 1 / power)
                if power
                else Unit()
                if isinstance(tree.bare(base), tree.Quotient)
                else None,
            )
            down(exponent, Unit())
        case tree.Function("sqrt", (base,)):
            down(base, _raised(expected, Fraction(2)))
        case tree.Function(name, arguments):
            for argument in arguments:
                down(argument, None if name in _LOGARITHMS and isinstance(argument, tree.Sum) else Unit())
        case tree.Indicator(conditions):
            for condition in conditions:
                down(condition, None)
