"""A quantity that is a formula in a few named values, such as R² = 1 - SSE/SST."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

from symreg.model import display
from symreg.model.derivation import Derivation
from symreg.model.form import Form
from symreg.model.steps import Rule, Step, extended
from symreg.model.working import with_point
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.scope import Scope
from symreg.notation.statements import read_expression
from symreg.notation.tree import Node
from symreg.units import Unit


def statistic(
    form: Form,
    label: str | Node,
    formula: str,
    values: Mapping[str, Fraction | int],
    unit: Unit | None,
    *,
    named: bool = True,
) -> Derivation:
    """``formula`` is our own text. Unless ``named``, it is shown only with its values put in."""
    known = frozenset(values)
    left = _read(label, known) if isinstance(label, str) else label
    work = partial(_worked, form, left, _read(formula, known), unit, named)
    point = {name: numeral(Fraction(value)) for name, value in values.items()}
    is_long = not form.is_exact or not all(map(display.is_tidy, point.values()))
    return replace(work(point), rough=partial(_roughly, work, point) if is_long else None, is_exact=form.is_exact)


@lru_cache(maxsize=128)
def _read(formula: str, known: frozenset[str]) -> Node:
    return read_expression(formula, Scope(known, units=False))


def _roughly(work: partial[Derivation], point: Mapping[str, Node], digits: int) -> Derivation:
    return work({name: display.shortened(value, digits) for name, value in point.items()})


def _worked(
    form: Form, label: Node, formula: Node, unit: Unit | None, named: bool, point: Mapping[str, Node]
) -> Derivation:
    substituted = with_point(formula, point)
    steps = [Step(Rule.DEFINE, formula, label) if named else Step(Rule.FORMULA, substituted, label)]
    if named:
        steps.append(Step(Rule.SUBSTITUTE, substituted, at=tuple((name, point[name]) for name in tree.names(formula))))
    return Derivation(extended(steps, Step(Rule.COLLECT, _simplest(substituted))), unit, form)


def _simplest(node: Node) -> Node:
    """A number, or a formula whose roots stay unevaluated."""
    value = display.require_value(node)
    if isinstance(value, Fraction):
        return numeral(value)
    return node if isinstance(node, tree.Constant) else node.map(_simplest)
