"""Steps that put values into a formula."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import sympy

from symreg.notation import tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.working.collecting import collected
from symreg.working.steps import Rule, Step


@dataclass(frozen=True)
class Input:
    """A value in its variable's unit, with the step that converted it, if any did."""

    value: Node
    conversion: tuple[Step, ...] = ()


def with_point(node: Node, point: Mapping[str, Node]) -> Node:
    """Put values in as a teacher does, in brackets wherever they multiply or are raised: 3(2) - 0.5(2)^2."""

    def put(part: Node, *, bracket: bool) -> Node:
        if isinstance(part, tree.Name) and part.id in point:
            value = point[part.id]
            return (
                tree.Group(value)
                if (bracket and not isinstance(value, tree.Name)) or isinstance(value, tree.Negative)
                else value
            )
        if not part.children:
            return part
        if isinstance(part, tree.Product):
            return tree.Product(tuple(put(factor, bracket=True) for factor in part.factors))
        if isinstance(part, tree.Power):
            return tree.Power(put(part.base, bracket=bracket), put(part.exponent, bracket=False))
        return part.map(lambda child: put(child, bracket=False))

    return put(node, bracket=False)


def evaluation_steps(
    formula: Node, point: Mapping[str, Node], coefficients: tuple[str, ...], order: tuple[str, ...]
) -> tuple[Step, ...]:
    """Substitution, the value of each term, and their sum."""
    substituted = with_point(formula, point)
    values = [to_sympy(term) for term in tree.terms_of(substituted)]
    total = sympy.Add(*values)
    steps = [Step(Rule.SUBSTITUTE, substituted, at=tuple(point.items()))]
    if total.is_number:
        steps.append(Step(Rule.TERMS, tree.summed([from_sympy(value) for value in values])))
    return (
        *steps,
        Step(
            Rule.COLLECT, from_sympy(total, rising=True) if total.is_number else collected(total, coefficients, order)
        ),
    )
