"""Infer the unit of each coefficient from those of the response and the predictors."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from symreg.model.dimensions import LOGARITHMS, raised, unit_of
from symreg.model.form import Form
from symreg.model.terms import linear_terms
from symreg.notation import tree
from symreg.notation.tree import Node
from symreg.units import Unit


def of(form: Form) -> dict[str, Unit]:
    """The unit of each coefficient that has a known one."""
    form = form.on_link_scale
    return _inferred(form, tuple(map(str, form.units.values())))  # equal units may differ in wording


@lru_cache(maxsize=128)
def _inferred(form: Form, wording: tuple[str, ...]) -> dict[str, Unit]:
    units, response = form.predictor_units, form.response_unit
    if (linear := linear_terms(form)) is not None:
        found = {name: unit_of(term, units) for name, term in linear.items()}
        return {name: response / unit for name, unit in found.items() if unit is not None and response is not None}
    if form.given_units:
        inference = _Inference(units, frozenset(form.coefficients))
        for _ in form.coefficients:  # each pass may use what the last one found
            inference.require(form.equation.mean, response)
    return {name: units[name] for name in form.coefficients if name in units}


@dataclass(frozen=True)
class _Inference:
    """Works down from the unit that a part of a nonlinear mean must have, and adds what it finds to ``units``."""

    units: dict[str, Unit]
    coefficients: frozenset[str]

    def require(self, node: Node, expected: Unit | None) -> None:
        match node:
            case tree.Name(name) if name in self.coefficients and expected is not None:
                self.units.setdefault(name, expected)
            case tree.Sum() | tree.Function("max" | "min" | "abs") | tree.Comparison() | tree.Negative() | tree.Group():
                self._require_alike(node, expected)
            case tree.Product() | tree.Quotient():
                self._require_product(node, expected)
            case tree.Power(base, exponent):
                self.require(base, _unit_of_base(node, expected))
                self.require(exponent, Unit())
            case tree.Function("sqrt", (base,)):
                self.require(base, raised(expected, Fraction(2)))
            case tree.Function(name, arguments):
                for argument in arguments:
                    self.require(argument, None if name in LOGARITHMS and isinstance(argument, tree.Sum) else Unit())
            case tree.Indicator(conditions):
                for condition in conditions:
                    self.require(condition, None)

    def _require_alike(self, node: Node, expected: Unit | None) -> None:
        """What is added or compared has one unit."""
        if expected is None and isinstance(node, tree.Sum) and tree.ONE in node.terms:
            expected = Unit()
        if expected is None:
            own = (unit_of(child, self.units) for child in node.children if tree.names(child))
            expected = next((unit for unit in own if unit is not None), None)
        for child in node.children:
            self.require(child, expected)

    def _require_product(self, node: Node, expected: Unit | None) -> None:
        """If one factor alone has no unit yet, it has what the others leave."""
        powers = [
            (child, -1 if isinstance(node, tree.Quotient) and at else 1) for at, child in enumerate(node.children)
        ]
        for child, _ in powers:
            self.require(child, None)
        unknown = [(child, power) for child, power in powers if unit_of(child, self.units) is None]
        if len(unknown) != 1 or expected is None:
            return
        others = math.prod(((unit_of(child, self.units) or Unit()) ** power for child, power in powers), start=Unit())
        rest, (child, power) = expected / others, unknown[0]
        self.require(child, (rest.cancelled() if str(rest.cancelled()) else rest) ** power)


def _unit_of_base(power: tree.Power, expected: Unit | None) -> Unit | None:
    if exponent := tree.rational(power.exponent):
        return raised(expected, 1 / exponent)
    return Unit() if isinstance(tree.bare(power.base), tree.Quotient) else None
