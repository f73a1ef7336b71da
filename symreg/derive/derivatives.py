"""Derivatives of a mean function."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy

from symreg.algebra.calculus import differentiate
from symreg.derive import changing_predictors, groups
from symreg.derive.closed_forms import logistic
from symreg.derive.results import provisos
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.errors import LimitError, ModelError
from symreg.model import coefficient_units, piecewise
from symreg.model.form import Form, with_values
from symreg.notation import tree
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working.collecting import tidied
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import evaluation_steps


def derivative(form: Form, predictors: Sequence[object], order: int) -> Result:
    """As ``in_predictors``, but the slope of a logistic curve is displayed as β₁ p (1 - p)."""
    if any(_is_coefficient(form, name) for name in predictors):
        return _in_coefficients(form, predictors, order)
    slope = in_predictors(form, predictors, order)
    curve = logistic.curve_of(form, slope.differentiated[0][1]) if len(slope.differentiated) == 1 else None
    if curve is None:
        return slope
    in_p = Step(Rule.DIFFERENTIATE, curve.times(curve.height * curve.rate, curve.p))
    return logistic.InProbability.along(slope, curve, slope.working[0], in_p)


def _is_coefficient(form: Form, written: object) -> bool:
    return form.spelled(written) in (*form.coefficients, *form.parameters)


def _in_coefficients(form: Form, written: Sequence[object], order: int) -> Result:
    """The mean is differentiated in its symbols, and then any known values are put in."""
    changing_predictors.require_order(order, len(written))
    names = [form.spelled(name) if _is_coefficient(form, name) else form.predictor(name) for name in written]
    if switches := list(filter(form.is_indicator, names)):
        raise ModelError(f"{switches[0]} is an indicator, so it has no derivative", hint="Use effect().")
    own = form.flattened if set(names) & set(form.parameters) else form
    units = own.predictor_units | coefficient_units.of(own)
    variables = tuple(name for name in names for _ in range(order))
    stages, slope, unit = _differentiated(own, own.equation.mean, variables, units)
    label = form.label if isinstance(form.label, tree.Name | tree.Call) else form.mean_at({})
    steps = (
        Step(
            Rule.FORMULA, tree.Derivative(own.equation.mean, variables, True), tree.Derivative(label, variables, True)
        ),
        Step(Rule.DIFFERENTIATE, slope),
    )
    known = {name: value for name, value in own.values.items() if name in tree.names(slope)}
    values = evaluation_steps(slope, known, *own.ranking) if known else ()
    stages = tuple((with_values(function, own.values), name) for function, name in stages if name not in own.values)
    return Result(extended(steps, *values), unit and unit.cancelled(), own, differentiated=stages)


def _differentiated(
    form: Form, mean: Node, variables: Sequence[str], units: Mapping[str, Unit]
) -> tuple[tuple[tuple[Node, str], ...], Node, Unit | None]:
    """Each function that is differentiated with its variable, and the last derivative with its unit."""
    unit, result, stages = form.response_unit, mean, []
    for name in variables:
        stages.append((result, name))
        if tree.size(result) > changing_predictors.MAX_SIZE // 10:
            raise LimitError("this derivative has too many terms to write out", hint="Use a lower order.")
        result = tidied(piecewise.derivative(to_sympy(result), sympy.Symbol(name)), form.ranking[0], form.order)
        unit = None if unit is None or name not in units else unit / units[name]
    return tuple(stages), result, unit


def in_predictors(form: Form, predictors: Sequence[object], order: int) -> Result:
    if switch := changing_predictors.switch(form, predictors, order):
        return groups.effect(form, switch)
    variables = tuple(changing_predictors.counted(form, predictors, order).elements())
    stages, result, unit = _differentiated(form, form.mean, variables, form.predictor_units)
    label, is_partial = form.label, len(form.predictors) > 1
    if (
        isinstance(label, tree.Call)
        and form.equation.response is None
        and form.predictors == variables[:1]
        and len(variables) < 4
    ):
        left: Node = tree.Call(label.head, label.arguments, primes=len(variables))
    else:
        left = tree.Derivative(
            label if isinstance(label, tree.Name | tree.Call) else form.mean_at({}), variables, is_partial
        )
    steps = (
        Step(Rule.FORMULA, tree.Derivative(form.mean, variables, is_partial), left),
        Step(Rule.DIFFERENTIATE, result),
    )
    subject, provided = Subject(Kind.DERIVATIVE, variables), provisos.of_square_root(form)
    return Result(steps, unit, form, differentiated=stages, subject=subject, provisos=provided)


def slope_in_estimates(form: Form, predictors: Sequence[object], order: int) -> Node | None:
    """Σ b ∂t/∂x over the terms b t of a fitted polynomial, which needs no collecting. None for anything else."""
    if form.estimates is None or len(predictors) != 1 or order != 1 or form.parameters:
        return None
    name, mean = form.spelled(predictors[0]), form.unfitted.mean
    if name not in form.predictors or form.is_indicator(name) or not piecewise.is_polynomial(mean):
        return None
    slopes: list[Node] = []
    for term in (term for term in tree.terms_of(mean) if name in tree.names(term)):
        head, *rest = tree.factors_of(term)
        if not isinstance(head, tree.Name) or set(tree.names(term)) & set(form.coefficients) != {head.id}:
            return None
        slopes.append(tree.Product((head, tree.Group(differentiate(tree.multiplied(rest), name)))))
    used = [tree.names(slope)[0] for slope in slopes]
    return tree.summed(slopes) if len(set(used)) == len(used) else None
